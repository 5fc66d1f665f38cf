//! The files that people bring: Life patterns and Lenia's catalogue.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::project::{Project, fence};

fn corpus(folder: &str) -> PathBuf {
    PathBuf::from(std::env::var("ORBIUM_CORPUS").expect("ORBIUM_CORPUS names the data folder"))
        .join(folder)
}

/// A project with a copy of every pattern file, each under `folder-name`.
fn patterns() -> (Project, Vec<String>) {
    let (project, mut names) = (Project::new(), Vec::new());
    for folder in fs::read_dir(corpus("life")).unwrap().map(Result::unwrap) {
        for file in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
            names.push(format!("{}-{}", folder.file_name().display(), file.file_name().display()));
            project.write(names.last().unwrap(), fs::read(file.path()).unwrap());
        }
    }
    (project, names)
}

fn run(project: &Project, code: &str) -> Value {
    project.write("page.md", fence("a", code)).boxes(&[])[0].take()
}

/// The populations at generations 0, 60 and 120.
fn golly(project: &Project, name: &str) -> Value {
    // Debian's Golly knows only MCell's spelling of these rules, on a bounded grid.
    let spellings = [
        ("R5,C2,S33-57,B34-45", "R5,C0,M0,S33..57,B34..45,NM:P900,900"),
        ("R1,C2,S0,B1,NN", "R1,C0,M0,S0..0,B1..1,NN:P900,900"),
        ("R4,C2,S40-80,B41-80,NM", "R4,C0,M0,S40..80,B41..80,NM"),
        ("R10,C255,S1-2,B3", "R10,C255,M0,S1..2,B3..3,NM:P2600,2600"),
    ];
    let text = String::from_utf8_lossy(&fs::read(project.path(name)).unwrap())
        .replace("rule = Life", "rule = B3/S23");
    let respelt = spellings.iter().fold(text.clone(), |text, (new, old)| {
        text.replace(&format!("= {new}"), &format!("= {old}"))
    });
    project.write("golly.txt", &respelt);
    let tried = ["QuickLife", "HashLife", "Generations", "Larger than Life"].map(|algorithm| {
        let output = Command::new("bgolly")
            .args(["-a", algorithm, "-m", "120", "-i", "60"])
            .arg(project.path("golly.txt"))
            .output()
            .unwrap();
        let lines = String::from_utf8_lossy(&output.stdout).replace(',', "");
        lines
            .lines()
            .filter_map(|line| {
                line.split_once(": ")
                    .filter(|(generation, _)| ["0", "60", "120"].contains(generation))?
                    .1
                    .parse()
                    .ok()
            })
            .collect::<Vec<u64>>()
    });
    json!(tried.into_iter().find(|populations| populations.len() == 3))
}

#[test]
#[ignore = "needs ORBIUM_CORPUS"]
fn every_pattern_file_agrees_with_golly_or_is_refused_by_name() {
    let refused = [
        ("golly-Klein-bottle.rle", "`:K40*,20` is a Klein bottle"),
        ("golly-torus-with-shift.rle", "`:T30+7,20` is a shifted torus"),
        ("golly-pulsars-in-tube.rle", "`:T0,68` is an endless tube"),
        ("golly-p42-knightship.rle", "\"B37/S2-i34q\" is non-totalistic"),
        ("golly-wolfram22.mc", "\"w22\" is one of Wolfram's"),
    ];
    let (project, names) = patterns();
    assert_eq!(names.len(), 56);
    for name in &names {
        let code = format!(
            "let board = life(#{{ file: {name:?} }}); measure(\"counts\", [0, 60, 120].map(|n| board.step(n).population));\n\
             download(\"saved.rle\", board.rle()); show(board);"
        );
        let found = run(&project, &code);
        if let Some((_, words)) = refused.iter().find(|(known, _)| known == name) {
            assert!(
                found["error"]["message"].as_str().is_some_and(|message| message.contains(words)),
                "{name}: {found}"
            );
            continue;
        }
        assert_eq!(
            (&found["error"], &found["measures"]["counts"]),
            (&Value::Null, &golly(&project, name)),
            "{name}"
        );
        project.orbium(&["run", "page.md", "--out", "."]).exits(0);
        let again = run(
            &project,
            &format!(
                "let saved = life(#{{ file: \"a-1.rle\" }}); measure(\"moved\", translation(life(#{{ file: {name:?} }}), saved) != () || saved.population == 0); measure(\"counts\", [0, 60, 120].map(|n| saved.step(n).population))"
            ),
        );
        assert_eq!(
            again["measures"],
            json!({ "moved": true, "counts": found["measures"]["counts"] }),
            "{name}, saved and read back"
        );
    }
}

#[test]
#[ignore = "needs ORBIUM_CORPUS"]
fn published_patterns_do_what_their_files_say() {
    let code = r#"
        let load = |name| life(#{ file: name });
        let after = |name, n| life(#{ file: name }).step(n).population;
        check("Blom", after.call("golly-blom.rle", 23314) == 2740);
        check("Iwona", after.call("golly-iwona.rle", 28786) == 3091);
        let lidka = load.call("golly-lidka-predecessor.rle").step(29055);
        check("Lidka", [lidka.population, lidka.step().population] == [1625, 1623]);
        check("die658", after.call("golly-die658.rle", 657) > 0 && after.call("golly-die658.rle", 658) == 0);
        // Once it has settled, it is the same 60 generations on.
        let settles = |name, at, view| {
            let board = life(#{ file: name }).step(at - 1);
            let seen = [0, 60, 1, 61].map(|n| view.call(board.step(n)));
            seen[0] != seen[1] && seen[2] == seen[3]
        };
        // Edna's last change keeps its population, and Fred still has a glider among its ash.
        check("Edna", settles.call("lifewiki-edna.rle", 31192, |board| board.crop(-600, -600, 1200)));
        check("Fred", settles.call("lifewiki-fred.rle", 35426, |board| board.population));
        check("Bosco", load.call("golly-bosco.rle").cycle(200).period == 166);
        check("an agar on its torus", load.call("golly-herringbone-agar-p14.rle").cycle(20).period == 14);
        let robin = load.call("ca-formats-sirrobin.rle");
        let moved = translation(robin, robin.step(6));
        check("Sir Robin", robin.population == 282 && [abs(moved[0]), abs(moved[1])] == [1, 2]);
        check("in three formats", ["mc", "cells"].all(|kind| translation(robin, load.call(`ca-formats-sirrobin.${kind}`)) != ()));
    "#;
    patterns()
        .0
        .write("page.md", fence("a", code))
        .orbium(&["run", "page.md"])
        .exits(0)
        .says("✓ in three formats");
}

#[test]
#[ignore = "needs ORBIUM_CORPUS"]
fn every_lenia_creature_loads() {
    let project = Project::new();
    project.write("animals.json", fs::read(corpus("lenia/animals.json")).unwrap());
    let code = r#"
        let all = creatures("animals.json");
        check("548", all.len() == 548);
        check("each has mass and can step", all.all(|entry| lenia(#{ catalogue: "animals.json", index: entry.index }).step().field().max() > 0));
        let named = |name| lenia(#{ catalogue: "animals.json", creature: name, size: 128 });
        let totals = ["Gyrorbium gyrans", "S1s", "3GH2n"].map(|name| round(255 * named.call(name).field().sum()));
        check("published totals", totals == [24232, 35641, 175777]);
        check("the built-in is the catalogue's", lenia(#{ catalogue: "animals.json", index: 0 }) == lenia());
        check("they live", ["gyrorbium GYRANS", "S1s", "3GH2n"].all(|name| abs(named.call(name).step(300).mass / named.call(name).mass - 1) < 0.3));
    "#;
    project
        .write("page.md", fence("a", code))
        .orbium(&["run", "page.md"])
        .exits(0)
        .says("✓ they live");
}

#[test]
fn a_catalogue_names_its_candidates_and_its_faults() {
    let creature = |code: &str, b: &str| json!({ "code": code, "name": "Twin", "params": { "R": 5, "T": 10, "b": b, "m": 0.2, "s": 0.02 }, "cells": "2o$yO!" });
    let project = Project::new();
    project.write("c.json", json!([{ "code": ">1", "name": "heading" }, creature("A", "1/2,1"), creature("B", "1"), creature("C", "x")]).to_string());
    let message = |options: &str| {
        run(&project, &format!("lenia(#{{ catalogue: \"c.json\", {options} }});"))["error"]["message"].to_string()
    };
    assert!(
        message("creature: \"Twin\"")
            .contains("could be any of 0 (A, Twin), 1 (B, Twin), 2 (C, Twin)")
    );
    assert!(message("index: 3").contains("has 3 creatures"));
    assert!(message("creature: \"C\"").contains("`b`, `kn` or `gn` cannot be read"));
    assert_eq!(
        run(
            &project,
            "measure(\"sum\", lenia(#{ catalogue: \"c.json\", creature: \"a\" }).field().sum())"
        )["measures"]["sum"],
        3.0
    );
}

#[test]
fn a_pattern_reads_the_same_however_it_was_saved() {
    let (project, text) = (
        Project::new(),
        "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\nanything may follow",
    );
    let utf16: Vec<_> =
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let copies = [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "  \n\n").into(),
        [b"#C caf\xe9\n", text.as_bytes()].concat(),
        utf16,
        b"bo$2bo$3o".into(),
        b"X=9,Y=1,RULE=23/3\n.A$2.A$3A!".into(),
        b"!Name: Glider\n.O\n..O\nOOO".into(),
        b"\n.*.\n..*\n***\n\n".into(),
        b"#Life 1.05\n#N\n#P -1 -1\n.*\n#P 1 0\n*\n#P -1 1\n***\n".into(),
        b"#Life 1.06\n0 -1\n1\t0\n-1 1\n0 1\n1 1\n".into(),
        b"[M2] (golly 2.0)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n".into(),
    ];
    for copy in copies {
        project.write("g.rle", &copy);
        let found = run(
            &project,
            "measure(\"same\", life(#{ file: \"g.rle\" }) == life(#{ pattern: \"glider\", edges: \"open\" }))",
        );
        assert_eq!(
            found["measures"]["same"],
            true,
            "{:?}: {found}",
            String::from_utf8_lossy(&copy)
        );
    }
}

#[test]
fn a_bad_pattern_file_says_where_and_why() {
    let bomb: String =
        (4..40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let cases = [
        ("", "it is empty"),
        ("#C only this", "only comments"),
        ("x = 3, y = 3\nbo$\n2b?$3o!", "line 3: '?' is not a cell"),
        ("x = 3, y = 3\nbo$2", "line 2: it ends in the middle of a run"),
        ("x = 1, y = 1\n99999999999o!", "past the memory limit"),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", "outside its own grid of 4 × 4"),
        ("x = 1, y = 1, rule = B3/S23\nC!", "has no state 3"),
        ("x = 1, y = 1, rule = B03/S23\no!", "gives birth with no neighbours"),
        ("x = 1, y = 1, rule = LifeHistory\nA!", "\"LifeHistory\" is not supported"),
        ("!Name\n.O\n.x", "line 3: 'x' is not a cell"),
        ("#Life 1.06\n1 2 3", "line 2: expected two whole numbers"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3: this is not a square"),
        (&format!("[M2]\n*$\n{bomb}"), "past the memory limit"),
    ];
    let project = Project::new();
    for (text, words) in cases {
        let error = run(project.write("g.rle", text), "life(#{ file: \"g.rle\" })")["error"].take();
        assert!(
            error["message"].as_str().is_some_and(|message| message.contains(words)),
            "{text:?}: {error}"
        );
        assert_eq!((&error["line"], &error["column"]), (&json!(3), &json!(9)));
    }
    project.write("../secret.rle", "3o!").write(".hidden.rle", "3o!");
    for (path, words) in [
        ("../secret.rle", "outside the folder"),
        (".hidden.rle", "dotfiles"),
        ("none.rle", "no such file"),
    ] {
        assert!(
            run(&project, &format!("life(#{{ file: {path:?} }})"))["error"]["message"]
                .to_string()
                .contains(words),
            "{path}"
        );
    }
}

#[test]
fn out_writes_boards_lines_and_meshes() {
    let code = "show(life(#{ pattern: \"glider\" }));\nshow([lines([[0, 0], [3, 4]]), mesh([[[1]]])]);\ndownload(\"notes.txt\", \"hello\");";
    let project = Project::page(fence("a", code));
    project.orbium(&["run", "page.md", "--out", "out"]).exits(0);
    assert_eq!(
        project.read("out/a-1.rle"),
        "#CXRLE Pos=-2,-2\nx = 3, y = 3, rule = B3/S23:T64,64\nbo$2bo$3o!\n"
    );
    assert!(project.read("out/a-2-1.svg").contains("d=\"M 0.00000,0.00000 3.00000,4.00000\""));
    // One cell is an octahedron.
    assert_eq!(project.read("out/a-2-2.obj").lines().count(), 6 + 8);
    assert_eq!(fs::metadata(project.path("out/a-2-2.stl")).unwrap().len(), 84 + 50 * 8);
    assert_eq!(project.read("out/a-3.txt"), "hello");
}

#[test]
#[ignore = "needs ORBIUM_CORPUS"]
fn ants_come_near_the_tsplib_optima() {
    for (name, optimum, slack) in [
        ("berlin52", 7542, 1.04),
        ("eil51", 426, 1.04),
        ("att48", 10628, 1.04),
        ("kroA100", 21282, 1.08),
    ] {
        let (project, read) = (Project::new(), |end: &str| {
            fs::read_to_string(corpus("tsplib").join(format!("{name}.{end}"))).unwrap()
        });
        let published = read("opt.tour");
        let cities = published.split_once("TOUR_SECTION").unwrap().1.split_whitespace();
        let tour: Vec<_> =
            cities.map_while(|city| city.parse::<usize>().ok()).map(|city| city - 1).collect();
        project.write("map.tsp", read("tsp"));
        let code = format!(
            r#"let colony = |seed| ant_colony(#{{ file: "map.tsp", seed: seed, elitism: 20 }});
            measure("published", colony.call(1).length({tour:?}));
            measure("found", (1..=5).map(|seed| colony.call(seed).step(300).best_length));"#
        );
        let measures = run(&project, &code)["measures"].take();
        assert_eq!(measures["published"].as_f64(), Some(optimum.into()), "{name}");
        let is_near =
            |found: &Value| (1.0..=slack).contains(&(found.as_f64().unwrap() / f64::from(optimum)));
        assert!(measures["found"].as_array().unwrap().iter().all(is_near), "{name}: {measures}");
    }
}
