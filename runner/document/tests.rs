use proptest::prelude::*;

use super::*;

fn boxes(text: &str) -> Vec<(String, Kind, String)> {
    let page = Page::parse(text);
    assert_eq!(page.diagnostics, [], "{text:?}");
    page.boxes
        .into_iter()
        .map(|found| (found.name, found.kind, script(&found.code).trim().into()))
        .collect()
}

fn html(text: &str) -> String {
    let page = Page::parse(text);
    assert_eq!(page.diagnostics, [], "{text:?}");
    page.html().trim().into()
}

const SAME_BOX: [&str; 20] = [
    "```rhai\n:::static a\nprint(1);\n```\n",
    "\u{feff}```rhai\r\n:::static a\r\nprint(1);\r\n```",
    "\u{feff}:::static a\r\nprint(1);\n:::",
    "Text\r\r```rhai\r:::static a\rprint(1);\r```\r",
    "```Rhai  \n::: static a  \nprint(1);  \n```  \n",
    "~~~rhai,editable\n:::Static a\nprint(1);\n~~~~\n",
    "`````\n:::static a\nprint(1);\n`````\n",
    "```rhai\n\n:::static\ta\nprint(1);\n:::\n```\n",
    "- item\n\n  ```rhai\n  :::static a\n  print(1);\n  ```\n- next\n",
    "10. ```rhai\n    :::static a\n    print(1);\n    ```\n",
    "-\t```rhai\n\t:::static a\n\tprint(1);\n\t```\n",
    "> ```rhai\n> :::static a\n>print(1);\n> ```\n",
    "> - :::static a\n>   print(1);\n>   :::\n",
    "- one\n  - two\n\n    :::static a\n    print(1);\n    :::\n",
    "A paragraph.\n:::static a\nprint(1);\n:::\nAnother.\n",
    "A paragraph.\n```rhai\n:::static a\nprint(1);\n```\nAnother.\n",
    ":::static a\n:::fold outer\n:::fold inner\nprint(1);\n:::endfold\n:::endfold\n:::\n",
    "A lone ` backtick\n:::static a\nprint(1);\n:::\nand ` another.\n",
    ":::fold A section\n```rhai\n:::static a\nprint(1);\n```\n:::endfold\n",
    "---\ntitle: T\n---\n:::static a\nprint(1);\n:::\n",
];

#[test]
fn every_spelling_is_the_same_box() {
    for text in SAME_BOX {
        assert_eq!(boxes(text), [("a".into(), Kind::Static, "print(1);".into())], "{text:?}");
        let html = html(text);
        assert!(
            html.contains("<div data-box=\"0\"></div>") && !html.contains("print"),
            "{text:?}: {html}"
        );
    }
}

#[test]
fn markers_in_code_and_comments_are_text() {
    let literal = [
        "```python\n:::static\nx\n:::\n```\n",
        "````markdown\n```rhai\n:::static\nx\n```\n````\n",
        "```rhai,ignore\n:::static\nx\n```\n",
        "Write `:::static` first.\n",
        "`:::static`\n",
        "Text\n\n    :::static\n    x\n",
    ];
    for text in literal {
        assert_eq!(boxes(text), [], "{text:?}");
        assert!(html(text).contains(":::static"), "{text:?}");
    }
    assert_eq!(boxes("<!--\n:::static\nx\n:::\n-->\n"), []);
}

#[test]
fn code_in_a_bare_box_cannot_swallow_the_next() {
    let text = ":::static a\n/*\n```\n<!--\n*/\n:::\n\n:::live b\n2\n:::\n\n```rhai\n3\n```\n";
    let found: Vec<_> = boxes(text).into_iter().map(|(name, kind, _)| (name, kind)).collect();
    assert_eq!(
        found,
        [("a".into(), Kind::Static), ("b".into(), Kind::Live), ("box-3".into(), Kind::Live)]
    );
}

#[test]
fn unnamed_boxes_take_their_heading_and_place() {
    let unnamed = "```rhai\n:::static\n```\n";
    let text = format!(
        "# Conway's Life\n```rhai\n:::static x\n```\n{unnamed}## Again\n{unnamed}## Again\n{unnamed}"
    );
    let page = Page::parse(&text);
    assert_eq!(page.names().collect::<Vec<_>>(), ["x", "conways-life-2", "again-1", "again-1-1"]);
    assert!(page.html().contains("<h2 id=\"again-1\">"));
}

#[test]
fn each_mistake_is_reported_at_its_line() {
    let cases = [
        ("Text\n\n:::static\nkept\n", 3, "never closed"),
        ("Text\n\n:::static\nkept\n\n:::static b\n1\n:::\n", 3, "never closed"),
        ("Text\n\n```rhai\n:::static\nkept\n", 3, "never closed"),
        ("> ```rhai\n> kept\n\nText\n", 1, "never closed"),
        ("````rhai\nkept\n```", 1, "never closed"),
        ("```rhai\n:::static\nkept\n\n```rhai\n:::static\n```\n", 6, "inside another box"),
        ("```rhai\n:::static\n:::fold x\nkept\n```\n", 3, "fold is never closed"),
        ("kept\n:::fold x\nText\n", 2, "fold is never closed"),
        ("kept\n\n:::endfold\n", 3, "no `:::fold`"),
        ("```rhai\n:::static\nkept\n:::endfold\n```\n", 4, "no `:::fold`"),
        ("\r\n:::statik\r\nkept\r\n:::\r\n", 2, "`:::statik` is not a marker"),
        ("```\n:::statik\nkept\n```\n", 2, "`:::statik` is not a marker"),
        (":::static a\n:::\n:::static a\nkept\n:::\n", 3, "two boxes are named `a`"),
        (":::static two words\nkept\n:::\n", 1, "cannot name a box"),
        ("<div>\n:::fold kept\n", 2, "inside a block of HTML"),
        ("kept\n{{ nowhere.x }}\n", 2, "no box is named `nowhere`"),
        ("---\nsummary: ok\ntitle: [a]\n---\nkept\n", 3, "front matter"),
    ];
    for (text, line, words) in cases {
        let page = Page::parse(text);
        let [found] = &page.diagnostics[..] else { panic!("{text:?}: {:?}", page.diagnostics) };
        assert!(found.line == line && found.message.contains(words), "{text:?}: {found:?}");
        assert!(
            page.html().contains("kept")
                || page.boxes.iter().any(|found| found.code.contains("kept")),
            "{text:?}"
        );
    }
}

#[test]
fn too_many_boxes_are_refused() {
    for one in [":::static\n1\n:::\n", "- :::static\n  1\n  :::\n", "```rhai\n1\n```\n"] {
        assert_eq!(Page::parse(&one.repeat(MAX_BOXES)).boxes.len(), MAX_BOXES);
        let page = Page::parse(&one.repeat(MAX_BOXES + 1));
        assert!(page.boxes.is_empty() && page.diagnostics[0].message.contains("5000 boxes"));
    }
}

#[test]
fn formulas_arrive_intact() {
    let inline = |formula: &str| format!("<span class=\"math math-inline\">{formula}</span>");
    let display = |formula: &str| format!("<span class=\"math math-display\">{formula}</span>");
    let cases = [
        (r"$$\hat{u}_{t} + \hat{v}_{t}$$", display(r"\hat{u}_{t} + \hat{v}_{t}")),
        (r"So \( a_1 * b_2 * c \).", inline("a_1 * b_2 * c")),
        (r"For $5 (\(x\)) and $y_1$", [inline("x"), inline("y_1")].join(") and ")),
        (r"\[ \{a\} \\[2pt] b < c \]", display(r"\{a\} \\[2pt] b &lt; c")),
        ("$$\r\na\r\n+ b\r\n=\r\nc\r\n$$", display("a\n+ b\n=\nc")),
        ("> \\[ a\n> - b \\]", display("a\n- b")),
        ("| a |\n|--:|\n| \\(|x|\\) |", format!("<td align=\"right\">{}</td>", inline("|x|"))),
    ];
    for (text, expected) in cases {
        assert!(html(text).contains(&expected), "{text:?}: {}", html(text));
    }
}

#[test]
fn prices_and_code_are_not_math_or_quotes() {
    for text in [
        "costs $5 or $8",
        "costs $5-$8",
        r"`\(x\)` and `{{ a.b }}`",
        r"\\(x\\)",
        "{{ plain }}",
        r"\{{ a.b }}",
    ] {
        assert!(!html(text).contains("<span"), "{text}: {}", html(text));
    }
    assert_eq!(html("costs $5-$8"), "<p>costs $5-$8</p>");
    let text =
        ":::static\nprint(`${x}`); // {{ a.b }} \\(\n:::\n:::static\nprint(`${x}`); // \\)\n:::\n";
    assert_eq!(boxes(text)[1].2, "print(`${x}`); // \\)");
    assert!(!html(text).contains("<span"));
}

#[test]
fn a_quote_names_a_measure() {
    let html = html(":::static a_b\n:::\nIt is {{ a_b.mean_v_ \"x\":.2 }}.");
    assert!(
        html.contains(
            r#"<span data-quote="a_b" data-measure="mean_v_ &quot;x&quot;" data-digits="2">"#
        ),
        "{html}"
    );
}

#[test]
fn front_matter_gives_the_title_and_is_not_prose() {
    let page = Page::parse(
        "\u{feff}---\r\ntitle: 1.10\r\nlayout: post\r\n---\r\n# Heading\r\n\r\nFirst *words*.\r\n",
    );
    assert_eq!(
        (page.title.as_deref(), page.summary.as_deref()),
        (Some("1.10"), Some("First words."))
    );
    assert!(!page.html().contains("layout"));
}

#[test]
fn nothing_in_prose_can_run() {
    let html = html(
        "<script>a()</script>\n\n<img src=x onerror=a()> [x](javascript:a()) <a href=' JaVaScript:a()'>y</a>\n\n\
         <iframe src=x></iframe><style>*{}</style><form><input type=password></form><div class=banner style=x>z</div>\n\n\
         :::fold <img src=x onload=b()>\n- [x] done[^1]\n:::endfold\n\n[^1]: A note.",
    );
    for gone in
        ["<script", "onerror", "avascript", "<iframe", "style", "<form", "password", "banner"]
    {
        assert!(!html.contains(gone), "{gone}: {html}");
    }
    for kept in [
        "<summary>&lt;img src=x onload=b()&gt;</summary>",
        "type=\"checkbox\"",
        "footnote-definition",
    ] {
        assert!(html.contains(kept), "{kept}: {html}");
    }
}

#[test]
fn an_edit_changes_only_its_own_line() {
    for text in SAME_BOX.into_iter().filter(|text| !text.contains(">print")) {
        let page = Page::parse(text);
        assert_eq!(page.with_code(0, &page.boxes[0].code), text);
        assert_eq!(
            page.with_code(0, &page.boxes[0].code.replace("(1)", "(2)")),
            text.replace("(1)", "(2)")
        );
    }
    let page = Page::parse("> - ```rhai\r\n>   a\r\n>   ```");
    assert_eq!(page.with_code(0, "a\n\n  b"), "> - ```rhai\r\n>   a\r\n>\r\n>     b\r\n>   ```");
}

#[test]
fn a_place_in_a_box_maps_to_the_file() {
    let page = Page::parse("\u{feff}Text\r\n\r\n> ```rhai\r\n> :::static\r\n>é + x\r\n> ```\r\n");
    let found = page.locate(0, 2, 5, String::new());
    assert_eq!((found.line, found.column, found.excerpt.as_str()), (5, 6, ">é + x"));
}

fn lines_of(
    choices: &'static [&'static str],
    ending: &'static str,
) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(choices), 0..12)
        .prop_map(move |lines| lines.join(ending))
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn any_code_reloads_as_the_same_box(
        text in prop::sample::select(&SAME_BOX[..]),
        code in lines_of(&[":::static a", ":::", "```", "````", "~~~~", " ```", "", "  ", "\tx", "> y", "- é", "<!--"], "\n"),
    ) {
        let page = Page::parse(&format!("{text}\n\nThe end.\n\n:::live last\n:::\n"));
        let saved = Page::parse(&page.with_code(0, &code));
        let codes: Vec<_> = saved.boxes.iter().map(|found| found.code.as_str()).collect();
        assert_eq!(codes, [&code, ":::live last"], "{:?}", saved.text());
    }

    #[test]
    fn arranging_keeps_every_other_box_and_every_word(
        blocks in prop::collection::vec(prop::sample::select(&["# Title", "Two\nlines", "- item", "> quote", "```rhai\nN\n```", ":::static\nN\n:::", "> ```rhai\n> N\n> ```"][..]), 0..7),
        ending in prop::sample::select(&["\n", "\r\n"][..]),
        up: bool,
    ) {
        let blocks: Vec<_> = blocks.iter().enumerate().map(|(n, block)| block.replace('N', &n.to_string())).collect();
        let page = Page::parse(&blocks.join("\n\n").replace('\n', ending));
        let parts = |text: &str| {
            assert!(ending == "\n" || !page.text().contains('\n') || !text.replace(ending, "").contains('\n'), "{text:?}");
            let page = Page::parse(text);
            let mut codes: Vec<_> = page.boxes.iter().map(|found| script(&found.code).trim().to_owned()).collect();
            codes.sort();
            (codes, (0..=page.boxes.len()).map(|gap| page.prose(gap)).collect::<String>().replace(|c: char| !c.is_alphabetic(), ""))
        };
        let (codes, words) = parts(page.text());
        for index in 0..page.boxes.len() {
            let mut fewer = codes.clone();
            fewer.remove(index);
            assert_eq!(parts(&page.without_box(index)), (fewer, words.clone()));
            assert_eq!(parts(&page.with_new_box(Some(index), "new")), ([&codes[..], &["new".into()]].concat(), words.clone()));
            let renamed = page.with_box_named(index, "fresh").unwrap();
            assert_eq!(Page::parse(&renamed).find("fresh"), Some(index));
            for text in page.with_box_moved(index, up).into_iter().chain([renamed]) {
                assert_eq!(parts(&text), (codes.clone(), words.clone()), "{text:?}");
            }
        }
        for gap in 0..=page.boxes.len() {
            let text = page.with_prose(gap, "New\n\nwords");
            assert_eq!((parts(&text).0, Page::parse(&text).prose(gap)), (codes.clone(), "New\n\nwords".into()));
            assert!(page.prose(gap).is_empty() || page.with_prose(gap, &page.prose(gap)) == page.text());
        }
    }

    #[test]
    fn any_text_parses_renders_and_saves(text in lines_of(&[
        "\n", "\n", "\n", "\r", "\r\n", "\u{feff}", ":::", ":::static", ":::fold", ":::endfold", "```", "```rhai", "~~~",
        "> ", "- ", "\t", "    ", "\\(", "\\)", "\\[", "\\]", "$$", "$", "{{", "a.b", "}}", "é", "---", "#", "`", "\\", "[^a]:", "\0",
    ], "")) {
        let page = Page::parse(&text);
        assert_eq!(page.unsanitised_html().matches("data-box").count(), page.boxes.len());
        for (index, found) in page.boxes.iter().enumerate() {
            assert!(page.locate(index, 9, 9, String::new()).line >= found.line());
            assert_eq!(Page::parse(&page.with_code(index, "edited")).boxes[index].code, "edited");
        }
    }
}

/// Run with the public data in `ORBIUM_CORPUS`.
#[test]
#[ignore = "needs ORBIUM_CORPUS"]
fn corpus_prose_renders_as_the_commonmark_examples_say() {
    let folder = std::env::var("ORBIUM_CORPUS").expect("ORBIUM_CORPUS names the data folder");
    let examples = std::fs::read_to_string(format!("{folder}/commonmark/spec.json")).unwrap();
    let examples: Vec<serde_json::Value> = serde_json::from_str(&examples).unwrap();
    assert_eq!(examples.len(), 652);
    let normal = |html: &str| html.replace("&quot;", "\"").replace(">\n<", "><").trim().to_owned();
    let wrong = examples.iter().filter_map(|example| {
        let page = Page::parse(example["markdown"].as_str().unwrap());
        let without_ids = |html: String, heading: &Heading| {
            html.replace(&format!(" id=\"{}\"", heading.slug), "")
        };
        let found = normal(&page.headings.iter().fold(page.unsanitised_html(), without_ids));
        let right =
            found == normal(example["html"].as_str().unwrap()) && page.diagnostics.is_empty();
        (!right).then(|| format!("example {}: {found}", example["example"]))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), Vec::<String>::new());
}
