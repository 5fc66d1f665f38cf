//! Live boxes, their inputs, and machines with no GPU.

use serde_json::json;

use crate::client::{Reader, Server};
use crate::project::{Project, fence};

const COUNTER: &str = r#"
let total = 0;
loop {
    total += slider("by", #{ max: 9, value: 1, step: 1 });
    measure("total", total);
    measure("by", slider("by", #{ max: 9, value: 1, step: 1 }));
    frame(field(4, total));
}"#;

fn live(name: &str, code: &str) -> String {
    fence(name, code).replace(":::static", ":::live")
}

#[test]
fn the_command_line_sets_inputs_and_counts_frames() {
    let project = Project::page(live("count", COUNTER));
    let run =
        |extra: &[&str]| project.orbium(&[&["run", "page.md", "--box", "count"], extra].concat());
    run(&[]).exits(0).says("total = 60");
    run(&["--frames", "5", "--set", "by=3"]).exits(0).says("total = 15");
    run(&["--set", "by=12"]).exits(1).says("from 0 to 9");
    assert_ne!(run(&["--set", "bye=3"]).says("bye").code, 0);
}

#[test]
fn a_transcript_sets_inputs_and_counts_frames() {
    let project = Project::page(live("count", COUNTER));
    let replay = |step: &str| {
        project.write("page.yaml", format!("document: page.md\nsteps:\n  - box: count\n{step}"));
        project.orbium(&["replay", "page.yaml"])
    };
    replay("    set: { by: 4 }\n    frames: 3\n    measures: { total: 12 }\n").exits(0);
    replay("    frames: 3\n    measures: { total: 12 }\n").exits(1);
    replay("    set: { bye: 4 }\n    measures: { total: 60 }\n").exits(1).says("bye");
}

/// Shows each frame as it comes, until one has this reading.
fn watch(reader: &mut Reader, name: &str, value: i64) {
    for _ in 0..1000 {
        let run = reader.run(0);
        if let Some(frame) = run.frames.last() {
            let readings = frame["readings"].as_array().unwrap();
            if readings.iter().any(|reading| reading["name"] == name && reading["value"] == value) {
                return;
            }
            reader.send(json!({ "type": "shown", "id": reader.id(0), "run": run.number, "number": frame["number"] }));
        }
        reader.until(|reader| reader.run(0).frames.len() > run.frames.len());
    }
    panic!("`{name}` never came to {value}");
}

#[test]
fn a_slider_reaches_its_loop_and_a_slow_reader_has_no_queue() {
    let project = Project::page(live("count", COUNTER));
    let server = Server::start(&project);
    let (mut slow, mut quick) = (server.open("page.md"), server.open("page.md"));
    quick.ask("run", 0);
    watch(&mut quick, "by", 1);
    let run = quick.run(0).number;
    for value in 2..=7 {
        quick.send(json!({ "type": "set", "id": quick.id(0), "name": "by", "value": value }));
        watch(&mut quick, "by", value);
    }
    assert_eq!(quick.run(0).number, run, "the loop was not restarted");
    quick.ask("stop", 0);
    slow.until(|reader| reader.run(0).status == "stopped");
    assert!(quick.run(0).frames.len() >= 7 && slow.run(0).frames.len() <= 3);
}

#[test]
fn a_slider_that_no_loop_reads_runs_its_box_again() {
    let project = Project::page(fence("a", r#"print(slider("n", #{ max: 9, step: 1 }));"#));
    let server = Server::start(&project);
    let mut reader = server.open("page.md");
    reader.prints(0, &["0"]);
    for value in 1..=9 {
        reader.send(json!({ "type": "set", "id": reader.id(0), "name": "n", "value": value }));
    }
    reader.prints(0, &["9"]);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn with_no_adapter_only_hand_written_wgsl_fails() {
    let rule = "init: |c| #{ t: 1 }, size: 8";
    let page = [
        fence(
            "plain",
            &format!("grid(#{{ {rule}, rule: |c| #{{ t: c.t + 1 }} }}).step().field(\"t\").mean()"),
        ),
        fence("wish", "gray_scott(#{ device: \"gpu\" }).step(2).steps"),
        live("shader", &format!("grid(#{{ {rule}, wgsl: `t += 1.0;` }}).step()")),
    ];
    let project = Project::page(page.concat());
    // glibc's loader logs each library that a process opens.
    let run = |name: &str| {
        let (mut command, logs) =
            (project.command(&["run", "page.md", "--box", name]), tempfile::tempdir().unwrap());
        command.env("LD_DEBUG", "libs").env("LD_DEBUG_OUTPUT", logs.path().join("log"));
        let output = command.env("VK_DRIVER_FILES", project.path("none.json")).output().unwrap();
        let mut logs = std::fs::read_dir(&logs)
            .unwrap()
            .map(|log| std::fs::read_to_string(log.unwrap().path()).unwrap());
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.success(), logs.any(|log| log.contains("libvulkan")), said)
    };
    assert!(matches!(run("plain"), (true, false, _)));
    assert!(matches!(run("wish"), (true, true, said) if said.contains("no GPU adapter")));
    assert!(matches!(run("shader"), (false, true, said) if said.contains("mesa-vulkan-drivers")));
}
