//! `orbium record` and `orbium replay`.

use crate::project::{Project, Ran, fence};

const GLIDER: &str = "let sim = life(#{ pattern: \"glider\", size: 40 });
print(\"period 4\");
measure(\"cells\", sim.population);
measure(\"order\", 0.7);
check(\"it lives\", sim.population == 5);
show(sim);";

fn glider() -> Project {
    Project::page(format!("# Title\n\n{}", fence("glider", GLIDER)))
}

fn replay(project: &Project, steps: &str) -> Ran {
    project
        .write("t.yaml", format!("document: page.md\nsteps:\n{steps}"))
        .orbium(&["replay", "t.yaml"])
}

#[test]
fn a_changed_number_print_or_picture_fails_with_its_place() {
    let (project, text) = (glider(), glider().read("page.md"));
    project.orbium(&["record", "page.md", "-o", "checks/t.yaml"]).exits(0);
    assert!(project.read("checks/t.yaml").starts_with("document: ../page.md\n"));
    project.orbium(&["replay", "checks"]).exits(0).says("1 passed, 0 failed");
    let changes = [
        ("0.7", "0.8", "measures `order` as 0.8, where 0.7 is expected", "t.yaml:8:14"),
        ("period 4", "period 5", "+\"period 5\"", "t.yaml:5:9"),
        ("show(sim)", "show(sim.step(4))", "draws figure 1 (image) differently", "t.yaml:9:15"),
        ("show(sim);", "", "draws 0 figures, where 1 are expected", "t.yaml:9:14"),
    ];
    for (from, to, words, place) in changes {
        project.write("page.md", text.replace(from, to));
        project
            .orbium(&["replay", "checks"])
            .exits(1)
            .says(words)
            .says(place)
            .says("`glider` (page.md:4)");
    }
}

#[test]
fn every_static_box_runs_whether_listed_or_not() {
    let project = Project::page(
        [fence("a", "print(1);"), fence("b", "check(\"so\", false);"), fence("c", "oops")].concat(),
    );
    replay(&project, "- { box: a, prints: [1] }")
        .exits(1)
        .says("page.md:8:1")
        .says("page.md:13:1")
        .says("1 passed, 2 failed");
    project.orbium(&["record", "page.md", "-o", "new.yaml"]).exits(1).says("not written");
    assert!(!project.path("new.yaml").exists());
}

#[test]
fn a_step_can_edit_its_box_and_expect_it_to_fail() {
    let step = |edit: &str, rest: &str| {
        format!(
            "- box: glider\n  edit: {edit}\n  {rest}\n- {{ box: glider, measures: {{ cells: 5 }} }}\n"
        )
    };
    let (zero, block) = (
        "{ find: 'size: 40', replace: 'size: 0' }",
        "{ find: '\"glider\"', replace: '\"block\"' }",
    );
    let project = glider();
    replay(&project, &step(zero, "error: size")).exits(0).says("2 passed");
    replay(&project, &step(zero, "error: other"))
        .exits(1)
        .says("where an error with \"other\" is expected");
    replay(&project, &step(zero, "measures: { cells: 5 }")).exits(1).says("page.md:5:38");
    replay(&project, &step(block, "measures: { cells: 4 }"))
        .exits(1)
        .says("a check failed: it lives");
    replay(&project, &step(block, "checks: { it lives: false }")).exits(0);
    replay(&project, &step("{ find: sim, replace: x }", "error: x")).exits(1).says("exactly once");
    replay(&project, "- { box: glider, error: size }").exits(1).says("does not fail");
}

#[test]
fn numbers_are_numbers_however_they_are_written() {
    let project = Project::page(fence(
        "a",
        "measure(\"a\", 1000); measure(\"b\", 0.000000001); measure(\"c\", 5.0); measure(\"d\", [1, 2.0]); measure(\"e\", 0.74);",
    ));
    replay(&project, "- { box: a, measures: { a: 1e3, b: 1e-9, c: 5, d: [1.0, 2], e: { near: 0.69, within: 0.05 } } }").exits(0);
    for wrong in [
        "c: '5'",
        "c: 5.000001",
        "c: { near: 5.1, within: 0.05 }",
        "c: { min: 5.1 }",
        "c: { min: 1, max: 4.9 }",
        "d: { min: 0 }",
    ] {
        replay(&project, &format!("- {{ box: a, measures: {{ {wrong} }} }}"))
            .exits(1)
            .says("is expected");
    }
}

#[test]
fn nan_fails_every_bound() {
    let project = Project::page(fence("a", "measure(\"x\", sqrt(-1));"));
    for bound in [".nan", "0", "{ min: -.inf }", "{ max: .inf }", "{ near: 0, within: .inf }"] {
        replay(&project, &format!("- {{ box: a, measures: {{ x: {bound} }} }}"))
            .exits(1)
            .says("as .nan");
    }
    project.orbium(&["record", "page.md", "-o", "new.yaml"]).exits(1).says("NaN");
}

#[test]
fn any_text_is_exact_after_record_and_replay() {
    let code = r##"let all = ["no", "null", "1.10", "a: b", "# c", " d ", "", "'\"\\", "e\nf", "\u0085\u2028\x7f\x00\ufeff", "生命", "- g", "1e3", "~"];
        for text in all { print(text); measure(text, #{ "no": text, min: [text, (), 1.0 / 0, 1e-9, 1e300] }); }"##;
    let project = Project::new();
    project.write("生命 50% #1.md", fence("123", code));
    project.orbium(&["record", "生命 50% #1.md", "-o", "生命 50% #1.yaml"]).exits(0);
    project.orbium(&["replay", "."]).exits(0);
    project.orbium(&["export", ".", "-o", "../site", "--frames", "0"]).exits(0);
    assert!(project.path("../site/生命 50% #1.html").exists());
    project.write("page.md", fence("a", "print(\"no\"); print(\"null\"); print(\"1.10\");"));
    replay(&project, "- { box: a, prints: [no, null, 1.10] }").exits(0);
    replay(&project, "- { box: a, prints: [no, null, 1.1] }").exits(1);
}

#[test]
fn a_mistake_in_a_transcript_is_a_located_failure() {
    let mistakes = [
        (
            "- box: glider\n  measures:\n    cells: 6\n    cells: 5\n",
            "t.yaml:6:5",
            "`cells` is given twice",
        ),
        (
            "- box: glider\n  prints: [x]\n  prints: [period 4]\n",
            "t.yaml:5:3",
            "`prints` is given twice",
        ),
        ("- box: glider\n\tmeasures: { cells: 5 }\n", "t.yaml:4:1", "not tabs"),
        ("- box:\u{a0}glider\n", "t.yaml:3:3", "no-break space"),
        ("- box: glider\n  measure: { cells: 6 }\n", "t.yaml:4:3", "did you mean `measures`?"),
        (
            "- box: glider\n  measures: { cells: { neer: 5, within: 1 } }\n",
            "t.yaml:4:24",
            "did you mean `near`?",
        ),
        ("- box: glider\n  measures: { cells: { near: 5 } }\n", "t.yaml:4:22", "a bound is"),
        ("- box: glider\n  measures: { cels: 5 }\n", "t.yaml:4:21", "did you mean `cells`?"),
        ("- box: glidr\n  measures: { cells: 5 }\n", "t.yaml:3:8", "did you mean `glider`?"),
        ("- box: glider\n  checks: { it dies: true }\n", "t.yaml:4:22", "makes no claim"),
        ("- box: glider\n  prints:\n", "t.yaml:4:", "prints something else"),
        ("- box: glider\n  prints: [\n", "t.yaml:5:", "did not find expected"),
        ("- box: glider\n", "t.yaml:3:1", "checks nothing"),
        ("  []", "t.yaml:3:3", "checks nothing"),
        ("", "t.yaml:2:", "checks nothing"),
    ];
    let project = glider();
    for (steps, place, words) in mistakes {
        replay(&project, steps).exits(1).says(place).says(words);
    }
    project
        .write("t.yaml", "document: gone.md\nsteps: [{ box: a, prints: [] }]")
        .orbium(&["replay", "t.yaml"])
        .exits(2)
        .says("gone.md");
    Project::new().orbium(&["replay", "."]).exits(2).says("no transcripts");
}

#[test]
fn update_keeps_comments_bounds_and_line_endings() {
    let project = glider();
    let digest = project.boxes(&[])[0]["figures"][0]["digest"].as_str().unwrap().to_owned();
    let text = |[print, cells, figure]: [&str; 3], bound: &str| {
        let lines = format!(
            "\u{feff}# Écrit à la main\ndocument: page.md\nsteps:\n  - box: glider # the first\n    prints:\n      - {print} # why\n    \
             measures:\n      cells: {cells}   # exact\n      order: {{ min: {bound}, max: 0.9 }}\n    figures: [{figure}]\n"
        );
        lines.replace('\n', "\r\n")
    };
    for (bound, code) in [("0.5", 0), ("0.8", 1)] {
        project.write("t.yaml", text(["'old'", "6", "0123456789012345"], bound));
        project.orbium(&["replay", "t.yaml", "--update"]).exits(code).says("updated");
        assert_eq!(project.read("t.yaml"), text(["\"period 4\"", "5", &digest], bound));
        project.orbium(&["record", "page.md", "-o", "t.yaml"]).exits(2).says("--update");
    }
    project.write("t.yaml", "document: page.md\nsteps:\n- box: glider\n  prints:\n  figures: []\n");
    project.orbium(&["replay", "t.yaml", "--update"]).exits(0);
    assert!(
        project
            .read("t.yaml")
            .ends_with(&format!("prints: [\"period 4\"]\n  figures: [{digest}]\n"))
    );
    project.orbium(&["record", "page.md", "-o", "t.yaml"]).exits(0);
    project.orbium(&["record", "page.md", "-o", "page.md"]).exits(2);
}

#[test]
fn a_picture_can_be_held_near_a_reference() {
    let project = Project::page(fence(
        "a",
        "let sim = life(#{ pattern: \"glider\", size: 16 }); show(sim); animate(sim, #{ steps: 2 });",
    ));
    project.orbium(&["run", "page.md", "--out", "."]).exits(0);
    let like = |within: &str| {
        format!(
            "- {{ box: a, figures: [{{ like: a-1.png{within} }}, {{ like: a-2.png{within} }}] }}"
        )
    };
    replay(&project, &like("")).exits(0);
    project.write("page.md", project.read("page.md").replace("glider", "toad"));
    replay(&project, &like(", within: 0.001")).exits(1).says("from a-1.png").says("from a-2.png");
    replay(&project, &like(", within: 0.05")).exits(0);
}

#[test]
fn junit_has_a_case_for_each_box_and_text_stays_text() {
    let project = Project::page(
        [fence("a", "print(1);"), fence("b", "check(\"]]><x y=\\\"&\\x01\", false);")].concat(),
    );
    replay(&project, "- { box: a, prints: [1] }");
    project.orbium(&["replay", "t.yaml", "--junit", "out/junit.xml"]).exits(1);
    let xml = project.read("out/junit.xml");
    assert_eq!([xml.matches("<testcase ").count(), xml.matches("<failure").count()], [2, 1]);
    assert!(
        xml.contains("&lt;x")
            && !xml.contains("<x")
            && !xml.contains('\x01')
            && xml.contains("page.md:8:1"),
        "{xml}"
    );
}

#[test]
fn shards_share_the_transcripts_out() {
    let project = glider();
    for name in ["a.yaml", "b.yml", "c.yaml"] {
        project.orbium(&["record", "page.md", "-o", name]).exits(0);
    }
    project
        .orbium(&["replay", ".", "--shard", "1/2"])
        .says("a.yaml")
        .says("c.yaml")
        .says("2 passed");
    project.orbium(&["replay", ".", "--shard", "2/2"]).says("b.yml").says("1 passed");
    project.orbium(&["replay", ".", "--shard", "3/2"]).exits(2);
}

#[test]
fn a_page_is_not_taken_for_a_transcript() {
    for name in ["page.md", "page.markdown"] {
        Project::new().write(name, "Text").orbium(&["replay", name]).exits(2).says("is a page");
    }
}
