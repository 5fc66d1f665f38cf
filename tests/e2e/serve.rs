//! Running and saving through the server.

use serde_json::json;

use crate::client::{Server, eventually};
use crate::project::{Project, fence};

fn open(text: &str) -> (Project, Server, crate::client::Reader) {
    let project = Project::page(text);
    let server = Server::start(&project);
    let reader = server.open("page.md");
    (project, server, reader)
}

#[test]
fn a_save_changes_no_byte_outside_the_edit() {
    let text = "\u{feff}Text  \r\n\n> - ```Rhai\r\n>   ::: static a \n>   print(1);\r\n>   ```\r\nNo final newline";
    let (project, _server, mut reader) = open(text);
    reader.prints(0, &["1"]);
    reader.edit(0, "(1)", "(2)");
    assert_eq!(project.read("page.md"), text);
    reader.save();
    assert_eq!(project.read("page.md"), text.replace("(1)", "(2)"));
    reader.prints(0, &["2"]);
}

#[test]
fn a_closing_fence_typed_into_a_box_reloads_as_the_same_box() {
    let (project, _server, mut reader) =
        open(&[fence("a", "print(1);"), fence("b", "print(3);")].concat());
    reader.edit(0, "print(1);", "/*\n```\n*/ print(2);");
    reader.save();
    let boxes = project.boxes(&[]);
    assert_eq!([&boxes[0]["prints"], &boxes[1]["prints"]], [&json!(["2"]), &json!(["3"])]);
}

#[test]
fn a_draft_survives_the_server_and_merges_with_what_changed_meanwhile() {
    let text = [fence("a", "print(1);"), fence("b", "print(2);")].concat();
    let (project, server, mut reader) = open(&text);
    reader.edit(0, "(1)", "(10)");
    drop(server);
    project.write("page.md", text.replace("(2)", "(20)"));
    let server = Server::start(&project);
    let mut reader = server.open("page.md");
    reader.prints(0, &["10"]);
    reader.prints(1, &["20"]);
    assert_eq!(reader.page["unsaved"], true);
    reader.save();
    assert_eq!(std::fs::read_dir(project.path("../drafts")).unwrap().count(), 0);
}

#[test]
fn typing_after_a_save_is_not_undone_by_the_watcher() {
    let (project, _server, mut reader) =
        open(&[fence("a", "print(0);"), fence("b", "print(\"old\");")].concat());
    for number in 0..10 {
        reader.edit(0, &format!("({number})"), &format!("({number}.5)"));
        reader.save();
        reader.edit(0, &format!("({number}.5)"), &format!("({})", number + 1));
    }
    project.replace("page.md", &project.read("page.md").replace("old", "new"));
    reader.prints(1, &["new"]);
    assert_eq!(reader.code(0), ":::static a\nprint(10);");
}

#[test]
fn three_saves_by_rename_are_three_updates_and_a_conflict_keeps_both() {
    let page = |number: &str| fence("a", &format!("print({number});"));
    let (project, _server, mut reader) = open(&page("0"));
    for number in ["1", "2", "3"] {
        project.replace("page.md", &page(number));
        reader.prints(0, &[number]);
    }
    reader.edit(0, "3", "4");
    project.replace("page.md", &page("5"));
    reader.send(json!({ "type": "save" }));
    reader.until(|reader| reader.page["conflict"].is_string());
    assert_eq!(project.read("page.md"), page("5"));
    reader.send(json!({ "type": "resolve", "keep_mine": true }));
    reader.until(|reader| reader.page["unsaved"] == false);
    assert_eq!(
        [project.read("page.md"), project.read("page.conflict-1.md")],
        [page("4"), page("5")]
    );
}

#[test]
fn a_changed_or_deleted_import_reruns_its_users() {
    let text = [
        fence("user", "import \"near\" as n; import \"lib/far\" as f; print(n::x + f::y);"),
        fence("near", "export let x = 1;"),
    ];
    let (project, _server, mut reader) = open(&text.concat());
    reader.fails(0, "no file `lib/far.rhai`");
    project
        .write("lib/inner.rhai", "export let y = 10;")
        .write("lib/far.rhai", "import \"inner\" as i; export let y = i::y;");
    reader.prints(0, &["11"]);
    project.replace("lib/inner.rhai", "export let y = 20;");
    reader.prints(0, &["21"]);
    reader.edit(1, "= 1", "= 2");
    reader.ask("run", 1);
    reader.prints(0, &["22"]);
    std::fs::remove_file(project.path("lib/inner.rhai")).unwrap();
    reader.fails(0, "no file `lib/inner.rhai`");
    project.replace("page.md", &text[0]);
    reader.send(json!({ "type": "revert" }));
    reader.fails(0, "no file `near.rhai`");
}

#[test]
fn a_folder_that_is_replaced_is_still_followed() {
    let project = Project::page(fence("a", "import \"lib/deep/x\" as x; print(x::n);"));
    project
        .write("lib/deep/x.rhai", "export let n = 1;")
        .write("new/deep/x.rhai", "export let n = 2;");
    let server = Server::start(&project);
    let mut reader = server.open("page.md");
    reader.prints(0, &["1"]);
    for (from, to) in [("lib", "old"), ("new", "lib")] {
        std::fs::rename(project.path(from), project.path(to)).unwrap();
    }
    reader.prints(0, &["2"]);
    for number in ["3", "4"] {
        project.write("lib/deep/x.rhai", format!("export let n = {number};"));
        reader.prints(0, &[number]);
    }
}

#[test]
fn a_reader_who_drops_out_gets_every_line_once() {
    let (_project, server, mut reader) =
        open(&fence("a", "for n in 0..100 { print(n); life(#{ size: 256 }).step(2000).steps; }"));
    reader.until(|reader| reader.run(0).prints().len() >= 10);
    let number = reader.run(0).number;
    drop(reader);
    let (mut again, lines) =
        (server.open("page.md"), (0..100).map(|n| n.to_string()).collect::<Vec<_>>());
    again.prints(0, &lines.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(again.run(0).number, number);
}

#[test]
fn stop_ends_endless_prints_and_a_long_kernel_call() {
    let endless = [
        fence("a", "let n = 0; loop { print(n); n += 1; }"),
        fence("b", "print(1); life().step(1000000000000000)"),
    ];
    let (_project, _server, mut reader) = open(&endless.concat());
    reader.ask("run", 1);
    reader.until(|reader| {
        reader.run(0).tail["omitted"].as_u64() > Some(20_000) && reader.run(1).prints() == ["1"]
    });
    assert_eq!(
        [reader.run(0).events.len(), reader.run(0).tail["lines"].as_array().unwrap().len()],
        [5000; 2]
    );
    for index in [0, 1] {
        reader.ask("stop", index);
        reader.until(|reader| reader.run(index).status == "stopped");
    }
    reader.edit(1, "life().step(1000000000000000)", "2");
    reader.ask("run", 1);
    reader.prints(1, &["1", "2"]);
}

#[cfg(unix)]
#[test]
fn a_crashed_worker_fails_one_box_and_workers_die_with_the_server() {
    use std::process::Command;
    let (_project, mut server, mut reader) =
        open(&[fence("a", "print(1); loop {}"), "```rhai\nprint(2)\n```\n".into()].concat());
    reader.until(|reader| reader.run(0).prints() == ["1"]);
    Command::new("kill").arg("-KILL").args(server.workers()).status().unwrap();
    reader.fails(0, "crashed");
    reader.ask("run", 0);
    reader.until(|reader| reader.run(0).status == "running" && reader.run(0).prints() == ["1"]);
    reader.ask("run", 1);
    reader.prints(1, &["2"]);

    let workers = server.workers();
    assert!(workers.len() >= 2);
    server.child.kill().unwrap();
    let state = || {
        Command::new("ps").args(["-o", "stat=", "-p", &workers.join(",")]).output().unwrap().stdout
    };
    eventually(|| String::from_utf8(state()).unwrap().lines().all(|state| state.starts_with('Z')));
}

#[cfg(unix)]
#[test]
fn a_save_that_fails_midway_leaves_the_old_file_whole() {
    let text = fence("a", "print(1);") + "prose ".repeat(10_000).as_str();
    let project = Project::page(&text);
    // Writes past 8 KiB fail, as on a full disk.
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 16; exec \"$0\" serve --no-open --port 0",
        env!("CARGO_BIN_EXE_orbium"),
    ]);
    limited.current_dir(project.path("")).env("ORBIUM_DRAFTS", project.path("../drafts"));
    let server = Server::spawn(limited);
    let mut reader = server.open("page.md");
    reader.edit(0, "1", "2");
    reader.send(json!({ "type": "save" }));
    reader.until(|reader| {
        reader.page["notice"].as_str().is_some_and(|notice| notice.starts_with("Not saved"))
    });
    assert!(
        project.read("page.md") == text
            && reader.code(0).contains("(2)")
            && reader.page["unsaved"] == true
    );
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn a_server_killed_in_a_save_leaves_the_old_file_or_the_new() {
    let text = fence("a", "print(1);") + "prose\n\n".repeat(30_000).as_str();
    for wait in 0..6 {
        let (project, server, mut reader) = open(&text);
        reader.edit(0, "1", "2");
        reader.send(json!({ "type": "save" }));
        std::thread::sleep(std::time::Duration::from_micros(400 * wait));
        drop(server);
        assert!([text.clone(), text.replace('1', "2")].contains(&project.read("page.md")));
        assert!(Server::start(&project).open("page.md").code(0).contains("(2)"));
    }
}

#[cfg(unix)]
#[test]
fn a_save_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::page(fence("a", "print(1);"));
    std::fs::set_permissions(project.path("page.md"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("page.md", project.path("link.md")).unwrap();
    let server = Server::start(&project);
    let mut reader = server.open("link.md");
    reader.edit(0, "1", "2");
    reader.save();
    assert!(project.read("page.md").contains("(2)") && project.path("link.md").is_symlink());
    assert_eq!(project.path("page.md").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_file_that_is_not_utf8_is_named_as_such_and_never_rewritten() {
    let latin1 = b"Text\ncaf\xe9\n";
    let (project, server, mut reader) = open(&fence("a", "print(1);"));
    reader.edit(0, "1", "2");
    project.write("page.md", latin1).write("other.md", latin1);
    reader.send(json!({ "type": "save" }));
    reader.until(|reader| {
        reader.page["notice"]
            .as_str()
            .is_some_and(|notice| notice.starts_with("Not saved") && notice.contains("not UTF-8"))
    });
    assert_eq!(std::fs::read(project.path("page.md")).unwrap(), latin1);
    assert!(server.open("other.md").refusal.unwrap().contains("line 2 is not UTF-8"));
    assert!(server.get("/gallery").1.contains("not UTF-8"));
    project.orbium(&["run", "page.md"]).exits(2).says("line 2 is not UTF-8");
}

#[test]
fn a_built_in_example_is_saved_into_the_folder() {
    let project = Project::new();
    let server = Server::start(&project);
    assert!(server.get("/gallery").1.contains(r#""path":"spatial-life.md""#));
    let mut reader = server.open("spatial-life.md");
    assert_eq!(reader.page["on_disk"], false);
    reader.save();
    assert_eq!(project.read("spatial-life.md"), include_str!("../../documents/spatial-life.md"));
}
