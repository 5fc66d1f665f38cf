//! Results that are kept on disk between commands.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::project::{Project, fence};

fn entries(project: &Project) -> Vec<PathBuf> {
    fs::read_dir(project.path("../cache")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Whether the first box came from the cache, and what it printed.
fn first(project: &Project, extra: &[&str]) -> Value {
    let found = &project.boxes(extra)[0];
    json!([found["cached"], found["prints"][0]])
}

#[test]
fn a_result_is_kept_until_anything_that_it_depends_on_changes() {
    let code = r#"import "b" as b; import "tools" as t;
        print(b::n + t::n + life(#{ file: "p.rle" }).population + slider("s", #{ min: 0, max: 9, step: 1 })); show(life());"#;
    let page = |n: u32| fence("a", code) + &fence("b", &format!("export const n = {n};"));
    let project = Project::page(page(1000));
    project.write("tools.rhai", "export const n = 100;").write("p.rle", "x = 1, y = 1\no!");
    let fresh = project.boxes(&[]);
    assert_eq!(first(&project, &[]), json!([true, "1101"]));
    assert_eq!(project.boxes(&[])[0]["figures"], fresh[0]["figures"]);
    project.orbium(&["run", "page.md", "--timeout", "60"]).says("cached");
    assert_eq!(first(&project, &["--no-cache"]), json!([false, "1101"]));
    assert_eq!(first(&project, &["--set", "s=5"]), json!([false, "1106"]));

    let changes = [
        ("page.md", &*page(2000), "2101"),
        ("tools.rhai", "export const n = 200;", "2201"),
        ("p.rle", "x = 2, y = 1\n2o!", "2202"),
    ];
    for (name, text, printed) in changes {
        project.write(name, text);
        assert_eq!(
            [first(&project, &[]), first(&project, &[])],
            [json!([false, printed]), json!([true, printed])]
        );
    }
    project.write("page.md", format!("More prose.\n\n{}", page(2000)));
    assert_eq!(first(&project, &[]), json!([true, "2202"]));
    fs::remove_file(project.path("p.rle")).unwrap();
    project.orbium(&["run", "page.md"]).exits(1).says("no such file");
}

#[test]
fn errors_timings_and_replays_are_always_fresh() {
    for code in ["print(1); nonsense()", "print(1); time(\"t\", || 1);"] {
        let project = Project::page(fence("a", code));
        assert_eq!(
            [first(&project, &[]), first(&project, &[])],
            [json!([false, "1"]), json!([false, "1"])]
        );
    }
    let project = Project::page(fence("a", "print(1)"));
    project.orbium(&["record", "page.md", "-o", "page.yaml"]).exits(0);
    project.orbium(&["replay", "page.yaml"]).exits(0);
    assert!(!project.path("../cache").exists());
}

#[test]
fn a_damaged_entry_is_a_miss() {
    let project = Project::page(fence("a", "print(\"hello\")"));
    project.boxes(&[]);
    let entry = entries(&project).remove(0);
    let whole = fs::read(&entry).unwrap();
    let at = whole.windows(5).position(|bytes| bytes == b"hello").unwrap();
    let flipped = [&whole[..at], b"j", &whole[at + 1..]].concat();
    for bytes in [&[][..], &whole[..whole.len() - 1], &flipped] {
        fs::write(&entry, bytes).unwrap();
        assert_eq!(
            [first(&project, &[]), first(&project, &[])],
            [json!([false, "hello"]), json!([true, "hello"])]
        );
    }
}

#[test]
fn processes_share_it_and_it_keeps_to_its_size() {
    let project = Project::page(
        (0..60).map(|n| fence(&format!("b{n}"), &format!("print({n})"))).collect::<String>(),
    );
    project.write("../cache/theirs.run", "not ours");
    let run = || {
        project
            .command(&["run", "page.md", "--json"])
            .env("ORBIUM_CACHE_SIZE", "128 KiB")
            .output()
            .unwrap()
    };
    let outputs = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(run)).map(|thread| thread.join().unwrap())
    });
    for output in outputs.into_iter().chain([run()]) {
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!((0..60).all(|n| found["boxes"][n]["prints"] == json!([n.to_string()])));
    }
    // Each takes a block of 4 KiB.
    assert!((2..=33).contains(&entries(&project).len()), "{}", entries(&project).len());
    assert_eq!(project.read("../cache/theirs.run"), "not ours");
}
