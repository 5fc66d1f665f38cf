//! A server that is used hard: many tabs, many stops, killed workers, and commands in any order.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::client::{Reader, Server};
use crate::project::{Project, fence};

#[cfg(unix)]
#[test]
fn fifty_tabs_and_a_thousand_stops_lose_nothing_and_leave_no_worker() {
    let project = Project::page(
        fence("a", "print(1); loop {}") + &fence("b", "show(life(#{ size: 200 })); 0"),
    );
    let server = Server::start(&project);
    let _never_read = server.open("page.md");
    let mut tabs: Vec<_> = (0..50).map(|_| server.open("page.md")).collect();
    let mut reader = server.open("page.md");
    let mut sizes = Vec::new();
    for turn in 1..=1000 {
        let last = reader.run(0).number;
        reader.ask("run", 0);
        reader.until(|reader| {
            reader.run(0).number != last && (turn % 20 != 0 || reader.run(0).prints() == ["1"])
        });
        if turn % 100 == 0 {
            reader.edit(1, &format!("; {}", turn - 100), &format!("; {turn}"));
            tabs.iter_mut().for_each(|tab| tab.until(|tab| tab.code(1) == reader.code(1)));
            sizes.push(server.resident_kib());
            std::process::Command::new("kill")
                .arg("-KILL")
                .args(server.workers())
                .output()
                .unwrap();
        }
        reader.ask("stop", 0);
        reader.until(|reader| ["stopped", "done"].contains(&&*reader.run(0).status));
    }
    reader.save();
    tabs.iter_mut().for_each(|tab| tab.prints(1, &["1000"]));
    assert!(project.read("page.md").contains("; 1000\n"));
    crate::client::eventually(|| server.workers().len() <= 3);
    // A leak of 8 KiB a run, or of one figure for each tab and edit, would be more than this.
    let [early, late] = [&sizes[2..5], &sizes[7..]].map(|sizes| *sizes.iter().min().unwrap());
    assert!(late < early + 4096, "memory does not level off: {sizes:?} KiB");
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_boxes_run_and_the_text_is_saved_once_there_is_room() {
    let text = fence("a", "print(1);");
    let project = Project::page(&text);
    let mut command = std::process::Command::new("sh");
    let usual = project.command(&[]);
    // No file can take a byte.
    command
        .args(["-c", "trap '' XFSZ; ulimit -S -f 0; exec \"$0\" serve --no-open --port 0"])
        .arg(usual.get_program())
        .current_dir(project.path(""))
        .envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let server = Server::spawn(command);
    let mut reader = server.open("page.md");
    reader.prints(0, &["1"]);
    let says = |reader: &Reader, words: &str| {
        reader.page["notice"].as_str().is_some_and(|notice| notice.starts_with(words))
    };
    reader.edit(0, "1", "2");
    reader.until(|reader| says(reader, "The draft is not stored"));
    reader.send(json!({ "type": "save" }));
    reader.until(|reader| says(reader, "Not saved"));
    reader.ask("run", 0);
    reader.prints(0, &["2"]);
    assert!(project.read("page.md") == text && server.open("page.md").code(0).contains("(2)"));

    let pid = server.child.id().to_string();
    let freed =
        std::process::Command::new("prlimit").args(["--pid", &pid, "--fsize=unlimited"]).status();
    assert!(freed.unwrap().success());
    reader.save();
    assert_eq!(project.read("page.md"), text.replace('1', "2"));
}

proptest! {
    #![proptest_config(Config { cases: 25, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn any_commands_end_as_a_fresh_run_does(commands in prop::collection::vec((0..7, 0..3usize, 0..10u32), 1..25)) {
        let codes = [
            "export const n = 0 + 0; print(n);",
            "import \"a\" as a; export const n = 10 * a::n + 0; let later = life().step(2000); print(n);",
            "import \"b\" as b; print(100 * b::n + 10 * slider(\"s\", #{ min: 0, max: 9, step: 1 }) + 0);",
        ];
        let project = Project::page(["a", "b", "c"].iter().zip(codes).map(|(name, code)| fence(name, code)).collect::<String>());
        let server = Server::start(&project);
        let (mut reader, mut terms, mut input) = (server.open("page.md"), [0; 3], 0);
        // Running other code starts the inputs afresh.
        let mut may_have_reset = false;
        for (command, index, value) in commands {
            match command {
                0 | 1 => {
                    may_have_reset = true;
                    let end = if index == 2 { ")" } else { ";" };
                    let old = std::mem::replace(&mut terms[index], value);
                    reader.edit(index, &format!("+ {old}{end}"), &format!("+ {value}{end}"));
                }
                2 => {
                    (input, may_have_reset) = (value, false);
                    reader.send(json!({ "type": "set", "id": reader.id(2), "name": "s", "value": value }));
                }
                3 => reader.ask("run", index),
                4 => reader.ask("stop", index),
                5 => reader.send(json!({ "type": "save" })),
                _ => {
                    // An edit that changes nothing is answered once all before it is taken in.
                    reader.edit(0, "", "");
                    reader = server.open("page.md");
                }
            }
        }
        reader.edit(0, "", "");
        reader.save();
        reader.edit(0, "", "");
        let fresh = [input, if may_have_reset { 0 } else { input }]
            .map(|input| project.boxes(&["--no-cache", "--set", &format!("s={input}")]));
        for index in 0..3 {
            if reader.run(index).status == "stopped" {
                reader.ask("run", index);
            }
            reader.until(|reader| {
                let run = reader.run(index);
                run.status == "done" && fresh.iter().any(|boxes| boxes[index]["prints"] == json!(run.prints()))
            });
        }
    }
}
