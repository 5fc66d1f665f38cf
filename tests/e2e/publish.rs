//! Clips as video, the report of a replay, and the recipes for CI. The browser tests open the exports.

use std::process::Command;

use crate::project::{Project, fence};

#[test]
fn a_clip_saves_as_gif_and_mp4_with_every_frame() {
    let project =
        Project::page(fence("a", "animate(life(#{ size: [33, 21] }), #{ steps: 9, frames: 10 });"));
    project.orbium(&["run", "page.md", "--out", "out", "--clips", "apng,gif,mp4"]).exits(0);
    for name in ["a-1.png", "a-1.gif", "a-1.mp4"] {
        let count = [
            "-v",
            "error",
            "-count_frames",
            "-show_entries",
            "stream=nb_read_frames",
            "-of",
            "csv=p=0",
        ];
        let probed = Command::new("ffprobe")
            .args(count)
            .arg(project.path("out").join(name))
            .output()
            .unwrap();
        assert_eq!(String::from_utf8(probed.stdout).unwrap().trim(), "10", "{name}");
    }
    let without = project
        .command(&["run", "page.md", "--out", "out", "--clips", "mp4"])
        .env("PATH", "")
        .output()
        .unwrap();
    assert!(
        without.status.code() == Some(2)
            && String::from_utf8(without.stderr).unwrap().contains("ffmpeg")
    );
}

#[test]
fn the_report_has_what_was_expected_beside_what_was_found() {
    let page = |n: u32| {
        fence(
            "a",
            &format!("print(\"<b>{n}\"); measure(\"n\", {n}000); show(life(#{{ seed: {n} }}));"),
        )
    };
    let project = Project::page(page(7));
    project.orbium(&["run", "page.md", "--out", "."]).exits(0);
    let steps = "[{ box: a, prints: ['<b>7'], measures: { n: 7000 }, figures: [{ like: a-1.png, within: 0.01 }] }]";
    project.write("page.yaml", format!("document: page.md\nsteps: {steps}"));
    project.orbium(&["replay", "page.yaml", "--report", "report"]).exits(0);
    assert!(project.read("report/index.html").contains("1 passed, 0 failed"));

    project.write("page.md", page(8));
    project.orbium(&["replay", "page.yaml", "--report", "report"]).exits(1);
    let html = project.read("report/index.html");
    assert!(
        ["&lt;b&gt;7", "&lt;b&gt;8", "7000", "8000"].iter().all(|text| html.contains(text)),
        "{html}"
    );
    let sources = html.split("<img src=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    let pictures: Vec<_> = sources
        .map(|name| image::open(project.path("report").join(name)).unwrap().into_rgb8())
        .collect();
    assert!(
        pictures[0] == image::open(project.path("a-1.png")).unwrap().into_rgb8()
            && pictures[0] != pictures[1]
    );
}

#[cfg(unix)]
#[test]
fn the_recipes_in_the_docs_replay_each_transcript_once() {
    let lines =
        include_str!("../../docs/transcripts.md").lines().filter(|line| line.contains("--shard"));
    let recipes: Vec<_> =
        lines.filter_map(|line| Some(&line[line.find("orbium replay")?..])).collect();
    assert_eq!(recipes.len(), 2);
    for recipe in recipes {
        let project = Project::page(fence("a", "1"));
        (0..5).for_each(|n| {
            _ = project.write(
                &format!("transcripts/t{n}.yaml"),
                "document: ../page.md\nsteps: [{ box: a, prints: ['1'] }]",
            )
        });
        let reports: String = (1..=4)
            .map(|shard: u32| {
                let script = recipe
                    .replacen("orbium", env!("CARGO_BIN_EXE_orbium"), 1)
                    .replace("${{ matrix.shard }}", &shard.to_string());
                let mut shell = Command::new("sh");
                shell
                    .args(["-c", &script])
                    .current_dir(project.path(""))
                    .env("SLURM_ARRAY_TASK_ID", shard.to_string());
                assert!(shell.output().unwrap().status.success());
                project.read(&format!("report-{shard}/index.html"))
            })
            .collect();
        assert!((0..5).all(|n| reports.matches(&format!("t{n}.yaml")).count() == 1));
    }
}

#[test]
fn an_export_says_what_failed_and_never_replaces_a_page() {
    let project = Project::page(fence("a", "check(\"no\", false);"));
    project.orbium(&["export", "page.md", "-o", "page.html"]).exits(1).says("page.md:3");
    assert!(project.read("page.html").contains("id=\"recording\""));
    project.orbium(&["export", "page.md", "-o", "page.md"]).exits(2).says(".html");
}
