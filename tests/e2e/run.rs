//! `orbium run` and `orbium doc`.

use serde_json::json;

use crate::project::{Project, fence};

#[test]
fn json_has_the_published_shape() {
    let first = "print(\"hi\"); measure(\"cells\", 5); measure(\"odd\", [sqrt(-1)]); check(\"c\", true); time(\"t\", || 1); life()";
    let page = [
        "Text\n\n".into(),
        fence("a", first),
        fence("b", "check(\"no\", false);"),
        fence("c", "print(1);\n  oops"),
        "```rhai\nloop {}\n```\n".into(),
    ];
    let mut found = Project::page(page.concat())
        .orbium(&["run", "page.md", "--json", "--no-cache"])
        .exits(1)
        .json();
    assert!(
        found["boxes"][0]["seconds"].take().is_f64()
            && found["boxes"][0]["timings"]["t"].take().is_f64()
    );
    assert_eq!(found["boxes"][0]["figures"][0]["digest"].take().as_str().unwrap().len(), 16);
    let expected = json!({
        "name": "a", "line": 4, "status": "ok", "seconds": null, "cached": false, "prints": ["hi"], "measures": { "cells": 5, "odd": ["NaN"] },
        "checks": [{ "claim": "c", "holds": true }], "figures": [{ "kind": "image", "digest": null }], "timings": { "t": null }, "error": null,
    });
    assert_eq!((&found["boxes"][0], &found["diagnostics"]), (&expected, &json!([])));
    assert_eq!(
        [&found["boxes"][1]["status"], &found["boxes"][2]["status"], &found["boxes"][3]],
        [&json!("failed"), &json!("error"), &json!(null)]
    );
    assert_eq!(
        found["boxes"][2]["error"],
        json!({ "line": 16, "column": 3, "message": "there is no variable `oops` here" })
    );
}

#[test]
fn named_boxes_run_alone_and_may_be_live() {
    let project = Project::page(fence("broken", "oops") + "# Try it\n```rhai\nprint(6 * 7)\n```\n");
    project.orbium(&["run", "page.md", "--box", "try-it-1"]).exits(0).says("42");
    project.orbium(&["run", "page.md", "--box", "brokn"]).exits(2).says("did you mean `broken`?");
    project.orbium(&["run", "missing.md"]).exits(2).says("missing.md");
    project.orbium(&["run", "page.md", "--timeout", "0"]).exits(2).says("above 0");
}

#[test]
fn any_line_ending_gives_the_same_output() {
    let text = fence("a", "print(`two\nlines`);\nlife(#{ pattern: \"glider\" })")
        + ":::static b\nprint(2)\n:::\n";
    let output = |text: &str| {
        let boxes = Project::page(text).boxes(&[]);
        [0, 1].map(|index| {
            ["name", "line", "prints", "figures", "status"].map(|key| boxes[index][key].clone())
        })
    };
    assert_eq!(output(&text)[0][2], json!(["two\nlines"]));
    for variant in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replacen('\n', "\r\n", 3),
        text.replace('\n', "\r"),
        text.trim_end().into(),
    ] {
        assert_eq!(output(&variant), output(&text), "{variant:?}");
    }
}

#[test]
fn a_diagnostic_fails_the_run() {
    for (mistake, line) in [
        (":::static\n1\n", 7),
        (":::endfold\n", 7),
        (":::statik\n1\n:::\n", 7),
        (&fence("a", "1"), 8),
        ("It is {{ a.cels }}.", 7),
    ] {
        let project = Project::page(fence("a", "measure(\"cells\", 5);") + "\n" + mistake);
        project
            .orbium(&["run", "page.md"])
            .exits(1)
            .says(&format!("page.md:{line}:"))
            .says("cells = 5");
    }
}

#[test]
fn an_error_has_its_file_line_and_column() {
    let third =
        "> ```rhai\n> :::static c\n> :::fold f\n> \"é\"; 1 + 1 / 2;\n> :::endfold\n> ```\n\n";
    let project = Project::page(
        [
            &fence("a", "fn bad() {\n    nothing\n}"),
            &fence("b", "import \"a\" as a; a::bad()"),
            third,
            &fence("d", "import \"lib/x\" as x;"),
        ]
        .concat(),
    );
    project.write("lib/x.rhai", "\u{feff}// A file\r\nlet y = ;\r\n");
    let boxes = project.boxes(&[]);
    let places = [1, 2, 3]
        .map(|index| ["file", "line", "column"].map(|key| boxes[index]["error"][key].clone()));
    assert_eq!(json!(places), json!([[null, 4, 5], [null, 16, 14], ["lib/x.rhai", 2, 9]]));
    project
        .orbium(&["run", "page.md"])
        .exits(1)
        .says("page.md:16:14")
        .says("> \"é\"; 1 + 1 / 2;")
        .says("div(1, 2)")
        .says("lib/x.rhai:2:9");
}

#[cfg(unix)]
#[test]
fn imports_stay_under_the_current_folder_or_the_pages() {
    let project = Project::new();
    project.write("../outside.rhai", "").write("shared.rhai", "export let x = 1;");
    project
        .write("sub/page.md", fence("a", "import \"../shared\" as s; s::x"))
        .write("page.md", fence("a", "import \"link\" as s;"));
    std::os::unix::fs::symlink("../outside.rhai", project.path("link.rhai")).unwrap();
    project.orbium(&["run", "sub/page.md"]).exits(0);
    project.orbium(&["run", "page.md"]).exits(1).says("outside the folder");
    let from_inside =
        project.command(&["run", "page.md"]).current_dir(project.path("sub")).output().unwrap();
    assert!(String::from_utf8(from_inside.stderr).unwrap().contains("outside the folder"));
}

#[test]
fn one_seed_gives_the_same_bits_on_any_number_of_threads() {
    let code = "let sims = [gray_scott(#{ size: [200, 150], seed: 5 }), life(#{ size: 1000, seed: 5 })];
        measure(\"v\", sims[0].step(90).field(\"v\").sum()); animate(sims, #{ steps: 90, frames: 4 });";
    let project = Project::page(fence("a", code));
    let [one, two, five] = ["1", "2", "5"].map(|threads| {
        let boxes = project.boxes(&["--threads", threads]);
        (
            boxes[0]["measures"]["v"].as_f64().unwrap(),
            boxes[0]["figures"][0]["digest"].as_str().unwrap().to_owned(),
        )
    });
    assert!(one == two && two == five);
}

#[test]
fn figures_are_written_as_files() {
    let code = "let sim = life(#{ pattern: \"glider\", size: 8 }); show(sim); animate([sim, sim], #{ steps: 3 }); plot([1, 2])";
    let project = Project::page(fence("a", code));
    project.orbium(&["run", "page.md", "--out", "out"]).exits(0);
    let still = image::open(project.path("out/a-1.png")).unwrap().into_luma8();
    assert_eq!(
        (still.dimensions(), still.iter().filter(|&&grey| grey > 128).count()),
        ((256, 256), 5 * 32 * 32)
    );
    let clip = png::Decoder::new(std::io::Cursor::new(
        std::fs::read(project.path("out/a-2.png")).unwrap(),
    ))
    .read_info()
    .unwrap();
    assert_eq!((clip.info().width, clip.info().animation_control.unwrap().num_frames), (516, 4));
    assert!(image::open(project.path("out/a-3.png")).is_ok());
}

#[test]
fn a_box_cannot_drive_the_terminal() {
    let project = Project::page(fence(
        "a",
        "print(\"\\x1b]0;title\\x07\"); check(\"\\x1b[2J\", false); throw \"\\x1b[2J\";",
    ));
    let output = project
        .command(&["run", "page.md"])
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        all.contains("]0;title")
            && !all.contains("\x1b]")
            && !all.contains("\x1b[2J")
            && !all.contains('\x07'),
        "{all:?}"
    );
}

#[test]
fn a_hint_that_quotes_a_box_cannot_drive_the_terminal() {
    let project =
        Project::page(fence("a", "measure(\"\\x1b]0;title\\x07\", 1);") + "{{ a.other }}");
    let output = project
        .command(&["run", "page.md"])
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        errors.contains("]0;title") && !errors.contains("\x1b]") && !errors.contains('\x07'),
        "{errors:?}"
    );
}

#[test]
fn doc_shows_an_entry() {
    Project::new().orbium(&["doc", "animate"]).exits(0).says("`ramp`");
    Project::new().orbium(&["doc", "animat"]).exits(2).says("did you mean `animate`?");
}

#[test]
fn the_baseline_instructions_give_the_same_results() {
    let models = ["life()", "cyclic()", "gray_scott()", "lenia()", "boids()", "slime()", "dla()"];
    let project =
        Project::page(fence("a", &models.map(|sim| format!("show({sim}.step(9));")).concat()));
    project.orbium(&["record", "page.md", "-o", "page.yaml"]).exits(0);
    let replayed = project.command(&["replay", "page.yaml"]).env("ORBIUM_BASELINE", "1").output();
    assert!(replayed.as_ref().unwrap().status.success(), "{replayed:?}");
}
