//! Each limit refuses by name, and fails only the box that reached it.

use crate::project::{Project, fence};

#[test]
fn a_runaway_box_fails_alone() {
    let cases = [
        ("fn f(n) { f(n + 1) } f(0)", "limit of 2000"),
        ("let s = \"x\"; loop { s += s; }", "memory limit of 128 MiB"),
        ("let all = []; loop { all.push(uniform(1, 1000)); }", "memory limit of 128 MiB"),
        ("life(#{ size: 1000000000 })", "memory limit of 128 MiB"),
        ("gray_scott(#{ size: 1000000000 })", "memory limit of 128 MiB"),
        ("life(#{ size: [20000, 1] })", "16384 pixels"),
    ];
    let page: String =
        cases.iter().map(|(code, _)| [fence("", code), fence("", "print(1);")].concat()).collect();
    let boxes = Project::page(page).boxes(&["--memory", "128MiB", "--threads", "1"]);
    for (index, (code, words)) in cases.into_iter().enumerate() {
        assert!(
            boxes[2 * index]["error"]["message"]
                .as_str()
                .is_some_and(|message| message.contains(words)),
            "{code}: {}",
            boxes[2 * index]
        );
        assert_eq!(boxes[2 * index + 1]["prints"][0], "1");
    }
}

#[test]
fn a_stack_overflow_in_native_code_fails_alone() {
    let nested = "let a = 0; for n in 0..3000000 { a = Fn(\"f\").curry(take(a)); } let b = a;";
    let boxes = Project::page([fence("a", nested), fence("b", "print(1);")].concat())
        .boxes(&["--threads", "1"]);
    assert_eq!(
        [&boxes[0]["error"]["message"], &boxes[1]["status"]],
        ["this box overflowed the stack", "ok"]
    );
}

#[test]
fn a_box_past_its_time_keeps_what_it_printed() {
    let project = Project::page(fence("a", "print(1); life().step(1000000000000000)"));
    project
        .orbium(&["run", "page.md", "--timeout", "1.5"])
        .exits(1)
        .says("\n1\n")
        .says("time limit of 1.5 s")
        .says("page.md:2:1");
}

#[test]
fn the_head_and_tail_of_many_prints_are_kept() {
    let huge = "let s = \"é\"; for n in 0..22 { s += s; } print(`start${s}end`); print(\"after\");";
    let boxes = Project::page(
        [
            fence("a", "for n in 0..25000 { print(n); }"),
            fence("b", huge),
            fence("c", "for n in 0..10000 { print(n); }"),
        ]
        .concat(),
    )
    .boxes(&[]);
    let prints = |index: usize| {
        boxes[index]["prints"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line.as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (prints(0).len(), &prints(0)[4999..5002], prints(0)[10_000]),
        (10_001, &["4999", "… 15000 lines omitted …", "20000"][..], "24999")
    );
    let [line, "after"] = prints(1)[..] else { panic!("{} lines", prints(1).len()) };
    assert!(
        line.len() < 1 << 20
            && line.starts_with("start")
            && line.ends_with("end")
            && line.contains("bytes omitted")
    );
    assert_eq!(prints(2), (0..10_000).map(|n| n.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_page_past_its_limits_is_refused() {
    Project::page(vec![b'x'; (8 << 20) + 1])
        .orbium(&["run", "page.md"])
        .exits(2)
        .says("limit of 8 MiB");
    Project::page(fence("", "loop {}").repeat(5001))
        .orbium(&["run", "page.md"])
        .exits(1)
        .says("limit of 5000 boxes");
}
