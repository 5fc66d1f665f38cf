//! Runs the cases in `cases/`. Each starts with `--- name ---`, and its comments say what it must do:
//! `//> text` is its next line of output, `//! words` marks the line of an error with those words,
//! `//? words` is in its hint, and `//^ text` is what it points at. An error in an import is marked
//! `//here` there. Every `check` must hold, and a case can import another. `//live` makes it a live
//! box that gets three frames.

use std::cell::RefCell;
use std::rc::Rc;

use super::*;
use crate::events::Output;

fn run(interpreter: &Interpreter, script: &str, boxes: &[(&str, &str)]) -> Output {
    let base = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("runner/script/cases");
    let access = Arc::new(Access { root: Folder::new(&base).unwrap(), base });
    let boxes = boxes.iter().map(|&(name, script)| (name.into(), script.into())).collect();
    let output = Rc::new(RefCell::new(Output::default()));
    let (sink, policy) =
        (output.clone(), Policy { live: script.contains("//live"), ..Policy::default() });
    interpreter.run(
        Job { script: script.into(), boxes, access, policy, frames: Some(3), films: false },
        Remote::default(),
        move |event| sink.borrow_mut().push(event),
    );
    output.take()
}

fn on_a_worker_stack(test: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .stack_size(STACK_BYTES)
        .build()
        .unwrap()
        .install(test);
}

fn problems(script: &str, output: &Output, cases: &[(&str, &str)]) -> Vec<String> {
    let marked =
        |mark| script.lines().filter_map(move |line| Some(line.split_once(mark)?.1.trim()));
    let shown = output.iter().filter_map(|event| match event {
        Event::Print { text } => Some(text.clone()),
        Event::Measure { name, value } => Some(format!("{name} = {value}")),
        Event::Timing { label, .. } => Some(format!("timed {label}")),
        Event::Figure { figure, legend, .. } => {
            Some([&[figure.kind().into()], &legend[..]].concat().join("; "))
        }
        _ => None,
    });
    let mut problems: Vec<_> = output
        .checks()
        .filter(|check| !check.1)
        .map(|check| format!("fails: {}", check.0))
        .collect();
    let (shown, expected): (Vec<_>, Vec<_>) = (shown.collect(), marked("//>").collect());
    if shown != expected {
        problems.push(format!("shows {shown:?}"));
    }
    let is_right = |fault: &Fault, words: &str| {
        let holder = match &fault.at.origin {
            Origin::Box(name) => cases.iter().find(|case| case.0 == name).unwrap().1,
            _ => script,
        };
        let line = holder.lines().nth(fault.at.line - 1).unwrap_or_default();
        let points = marked("//^").all(|start| {
            line.chars().skip(fault.at.column - 1).collect::<String>().starts_with(start)
        });
        let hints =
            marked("//?").all(|words| fault.hint.as_ref().is_some_and(|hint| hint.contains(words)));
        fault.message.contains(words)
            && (line.contains("//!") || line.contains("//here"))
            && points
            && hints
    };
    match (output.fault(), marked("//!").next()) {
        (None, None)
            if expected.is_empty()
                && output.checks().next().is_none()
                && !script.contains("//module") =>
        {
            problems.push("asserts nothing".into());
        }
        (None, None) => {}
        (Some(fault), Some(words)) if is_right(fault, words) => {}
        (fault, _) => problems.push(format!("ends with {fault:?}")),
    }
    problems
}

#[test]
fn cases() {
    on_a_worker_stack(|| {
        let (interpreter, mut failures, mut count) = (Interpreter::new(), Vec::new(), 0);
        for path in crate::files::find(
            &PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("runner/script/cases"),
            &["rhai"],
        ) {
            let text = format!("\n{}", crate::files::read_text(&path).unwrap());
            let cases: Vec<_> = text
                .split("\n--- ")
                .skip(1)
                .map(|case| case.split_once(" ---\n").unwrap())
                .collect();
            // Twice, since nothing may be left over from the first time.
            for (name, script) in cases.iter().chain(&cases) {
                count += 1;
                let mut found = problems(script, &run(&interpreter, script, &cases), &cases);
                if !script.contains("//!") && !script.contains("//here") {
                    found.extend(
                        check(Origin::Own, script)
                            .faults
                            .iter()
                            .map(|fault| format!("is wrongly found to have {fault:?}")),
                    );
                }
                failures.extend(
                    found.iter().map(|problem| {
                        format!("{:?} {name}: {problem}", path.file_stem().unwrap())
                    }),
                );
            }
        }
        failures.sort();
        failures.dedup();
        assert!(count > 0 && failures.is_empty(), "\n{}", failures.join("\n"));
    });
}

#[test]
fn every_example_in_the_reference_runs() {
    on_a_worker_stack(|| {
        let interpreter = Interpreter::new();
        for topic in &Reference::get().topics {
            let script = format!(
                "{}{}",
                if topic.example.contains("frame(") { "//live\n" } else { "" },
                topic.example
            );
            let output = run(&interpreter, &script, &[]);
            assert!(
                output.fault().is_none() && !output.events.is_empty(),
                "{}: {:?}",
                topic.title,
                output.fault()
            );
            assert!(
                output.checks().all(|check| check.1)
                    && check(Origin::Own, &script).faults.is_empty(),
                "{}",
                topic.title
            );
        }
    });
}

#[test]
fn an_import_is_kept_until_any_text_in_it_changes() {
    on_a_worker_stack(|| {
        let interpreter = Interpreter::new();
        let value = |inner: &str| {
            let boxes =
                [("outer", "import \"inner\" as i; export let x = i::x;"), ("inner", inner)];
            let prints = run(&interpreter, "import \"outer\" as o; o::x", &boxes).prints();
            (prints, interpreter.modules.module_of("outer"))
        };
        let [first, again, changed] =
            ["export let x = 1;", "export let x = 1;", "export let x = 2;"].map(value);
        assert_eq!([&first.0[0], &again.0[0], &changed.0[0]], ["1", "1", "2"]);
        assert!(Arc::ptr_eq(&first.1, &again.1) && !Arc::ptr_eq(&first.1, &changed.1));
    });
}

#[test]
fn a_clip_shows_the_states_that_stepping_gives() {
    on_a_worker_stack(|| {
        let script = "let s = gray_scott(#{ size: 32 }); animate(s, #{ steps: 300, frames: 9, ramp: 5 }); show(s); s.step(300)";
        let output = run(&Interpreter::new(), script, &[]);
        let figures: Vec<_> =
            output.figures().iter().map(|figure| figure.panels().unwrap().0).collect();
        assert_eq!(figures[0].len(), 9);
        assert_eq!([figures[0][0], figures[0][8]], [figures[1][0], figures[2][0]]);
        assert_ne!(figures[1], figures[2]);
    });
}

#[test]
fn the_reference_is_current() {
    let look_up = |name| Reference::get().look_up(name);
    crate::assert_generated("docs/reference.md", &Reference::get().markdown());
    assert!(look_up("patch_size").unwrap().starts_with("### `gray_scott(options)`"));
    assert!(
        orbium_kernels::automata::pattern_names()
            .all(|name| look_up("life").unwrap().contains(name))
    );
}
