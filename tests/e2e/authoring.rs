//! `orbium new` and `orbium check`, and the routes that write files for an author.

use crate::client::Server;
use crate::project::{Project, fence};

#[test]
fn a_new_page_runs_and_no_file_is_written_over() {
    let project = Project::new();
    project.orbium(&["new", "notes/first try.md"]).exits(0);
    assert!(project.read("notes/first try.md").starts_with("# First try\n"));
    project.orbium(&["run", "notes/first try.md"]).exits(0).says("✓");

    project.write("mine.md", "mine");
    project.orbium(&["new", "mine.md"]).exits(2).says("already");
    assert_eq!(project.read("mine.md"), "mine");
    project.orbium(&["new", "copy.md", "--from", "ising"]).exits(0);
    assert_eq!(project.read("copy.md"), include_str!("../../documents/ising.md"));
    project.orbium(&["new", "other.md", "--from", "isnig"]).exits(2).says("`ising`");
}

#[test]
fn check_finds_mistakes_and_runs_nothing() {
    let mistakes = [
        ("let x = ;", "page.md:3:9"),
        ("loop {} lief()", "`life`"),
        ("life(#{ sise: 4 })", "`size`"),
        ("let speed = 1; sped", "`speed`"),
        ("life().stpe(1)", "`step`"),
        ("import \"nowhere\" as n;", "nowhere.rhai"),
        ("import \"tools\" as t;", "tools.rhai:2"),
    ];
    for (code, words) in mistakes {
        let project = Project::page(fence("a", code));
        project.write("tools.rhai", "\nfn f() { nonsense() }");
        project.orbium(&["check", "page.md"]).exits(1).says(words).says("1 problem in 1 page");
    }
    let quoted = fence("a", "measure(\"cells\", 1); loop {}") + "{{ a.cell }}";
    Project::page(quoted).orbium(&["check", "."]).exits(1).says("`cells`");
}

#[test]
fn check_finds_nothing_in_pages_that_run() {
    let root = env!("CARGO_MANIFEST_DIR");
    let paths = ["documents", "docs/reference.md", "tests/bench/workloads.md"]
        .map(|path| format!("{root}/{path}"));
    Project::new().orbium(&["check", &paths[0], &paths[1], &paths[2]]).exits(0).says("0 problems");
}

#[test]
fn files_are_made_only_inside_the_folder_and_only_for_our_own_pages() {
    let project = Project::page("# Page");
    let server = Server::start(&project);
    let new = |name: &str, is_ours| {
        server.post("/new", &serde_json::json!({ "name": name }).to_string(), is_ours).0
    };
    assert_eq!(
        [new("../out", true), new(".hidden", true), new("page", true), new("foreign", false)],
        [422, 422, 422, 403]
    );
    assert_eq!(new("fresh", true), 200);
    assert!(
        project.path("fresh.md").exists()
            && !project.path("../out.md").exists()
            && !project.path("foreign.md").exists()
    );

    let drop =
        |name: &str, contents| server.post(&format!("/file/page.md?name={name}"), contents, true);
    assert!(drop("..%2Fa%22b.rle", "o!").1.contains("\"a-b.rle\""));
    assert!(drop("a-b.rle", "2o!").1.contains("\"a-b-2.rle\""));
    assert_eq!([project.read("a-b.rle"), project.read("a-b-2.rle")], ["o!", "2o!"]);
    assert_eq!(drop("page.md", "gone").0, 422);
    assert_eq!(project.read("page.md"), "# Page");
}
