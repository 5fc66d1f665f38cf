use std::collections::BTreeMap;

use proptest::prelude::*;

use super::view::{Cursor, Update};
use super::*;
use crate::files::Folder;

/// A session with pretend workers, which print their job, and a pretend file.
struct Bench {
    session: Session,
    running: BTreeMap<RunId, Request>,
    disk: Arc<str>,
    copies: Vec<Arc<str>>,
    draft: Option<Draft>,
}

impl Bench {
    fn new(text: &str) -> Self {
        let access =
            Arc::new(Access { base: ".".into(), root: Folder::new(".".as_ref()).unwrap() });
        let session = Session::new(
            Draft { base: text.into(), text: text.into() },
            Settings { access, cores: 2, frames: None, films: false },
        );
        let mut bench = Self {
            session,
            running: BTreeMap::new(),
            disk: text.into(),
            copies: Vec::new(),
            draft: None,
        };
        bench.ask(Command::RunAll);
        bench
    }

    fn apply(&mut self, action: Action) {
        for effect in self.session.apply(action) {
            match effect {
                Effect::Start { run, request, .. } => drop(self.running.insert(run, request)),
                Effect::Kill(run) => drop(self.running.remove(&run).unwrap()),
                Effect::Tell(run, controls) => {
                    self.running.get_mut(&run).unwrap().inputs = controls.inputs
                }
                Effect::Draft(draft) => self.draft = draft,
                Effect::Save { expected, text } => {
                    assert_eq!(expected, Disk::Text(self.disk.clone()));
                    self.disk = text.clone();
                    self.apply(Action::Saved(text));
                }
                Effect::KeepCopy { text, keep_mine } => {
                    self.copies.push(text);
                    self.apply(Action::CopyKept { name: "copy.md".into(), keep_mine });
                }
            }
        }
    }

    fn ask(&mut self, command: Command) {
        self.apply(Action::Command(command));
    }

    fn id(&self, index: usize) -> BoxId {
        self.session.boxes.slots[index].id
    }

    fn edit(&mut self, index: usize, from: &str, to: &str) {
        let base = self.session.page.boxes[index].code.clone();
        self.ask(Command::Edit { id: self.id(index), code: base.replace(from, to), base });
    }

    fn outside(&mut self, from: &str, to: &str) {
        self.disk = self.disk.replace(from, to).into();
        self.apply(Action::Disk(Disk::Text(self.disk.clone())));
    }

    fn finish_one(&mut self) -> Option<String> {
        let (run, Request { job, .. }) = self.running.pop_first()?;
        self.apply(Action::Event(
            run,
            Event::Print { text: format!("{} {:?}", job.script, job.boxes) },
        ));
        self.apply(Action::Event(run, Event::Done { seconds: 0.0, cached: false }));
        Some(job.script.split_whitespace().last()?.into())
    }

    /// The last word of each script, in the order in which they ran.
    fn finish(&mut self) -> Vec<String> {
        std::iter::from_fn(|| self.finish_one()).collect()
    }

    fn prints(&self) -> Vec<Vec<String>> {
        self.session.boxes.slots.iter().map(|slot| slot.output.prints()).collect()
    }
}

const PAGE: &str = "Top\n\n:::static a\nA0\n:::\n\n:::static b\nimport \"a\"; B0\n:::\n\n:::static c\nimport \"b\"; C0\n:::\n\n:::static\nD0\n:::\n";

#[test]
fn as_many_run_as_there_are_cores_and_the_visible_go_first() {
    let mut bench = Bench::new(&format!("{PAGE}:::live\nL0\n:::\n"));
    assert_eq!(bench.running.values().map(|request| request.threads).collect::<Vec<_>>(), [1, 1]);
    bench.ask(Command::Visible { ids: vec![bench.id(3)] });
    assert_eq!(bench.finish(), ["A0", "B0", "D0", "C0"]);
    bench.ask(Command::Run { id: bench.id(4) });
    assert_eq!(bench.running.values().map(|request| request.threads).collect::<Vec<_>>(), [2]);
    bench.ask(Command::RunAll);
    assert_eq!(bench.running.len(), 3, "a live box takes no one's turn");
}

#[test]
fn a_box_that_times_itself_runs_alone() {
    let mut bench = Bench::new(&PAGE.replace("B0", "time(1) B0"));
    let mut counts = Vec::new();
    while let Some(request) = bench.running.values().next() {
        counts.push((bench.running.len(), request.threads));
        bench.finish_one();
    }
    assert_eq!(counts, [(1, 1), (1, 2), (1, 2), (1, 2)], "and so does what imports it");
}

#[test]
fn running_an_edited_box_reruns_what_imports_it() {
    let mut bench = Bench::new(PAGE);
    bench.finish();
    bench.edit(0, "A0", "A1");
    assert!(bench.running.is_empty(), "typing runs nothing");
    bench.ask(Command::Run { id: bench.id(0) });
    assert_eq!(bench.finish(), ["A1", "B0", "C0"]);
    bench.ask(Command::Run { id: bench.id(0) });
    assert_eq!(bench.finish(), ["A1"]);
}

#[test]
fn an_outside_edit_reruns_only_what_it_changes() {
    let mut bench = Bench::new(PAGE);
    bench.finish();
    bench.outside("Top", "# A heading that renames the last box\n:::static\nN0\n:::");
    assert_eq!(bench.finish(), ["N0"]);
    bench.outside(":::static a\nA0\n:::\n", "");
    assert_eq!(bench.finish(), ["B0", "C0"]);
}

#[test]
fn a_changed_file_reruns_its_readers() {
    let mut bench = Bench::new(PAGE);
    bench.apply(Action::Event(2, Event::Read { path: "x.rhai".into(), digest: Some("1".into()) }));
    bench.finish();
    bench.apply(Action::Data { path: "x.rhai".into(), digest: Some("1".into()) });
    assert!(bench.running.is_empty());
    bench.apply(Action::Data { path: "x.rhai".into(), digest: None });
    assert_eq!(bench.finish(), ["B0"]);
}

#[test]
fn typing_after_a_save_is_not_undone_when_the_watcher_sees_it() {
    let mut bench = Bench::new(PAGE);
    bench.edit(0, "A0", "A1");
    bench.ask(Command::Save);
    assert_eq!((&*bench.disk, &bench.draft), (&*PAGE.replace("A0", "A1"), &None));
    bench.edit(0, "A1", "A2");
    bench.outside("nothing", "");
    assert_eq!(*bench.draft.unwrap().text, PAGE.replace("A0", "A2"));
}

#[test]
fn edits_in_two_places_merge() {
    let mut bench = Bench::new(PAGE);
    bench.edit(0, "A0", "A1");
    bench.outside("D0", "D1");
    bench.ask(Command::Save);
    assert_eq!(*bench.disk, PAGE.replace("A0", "A1").replace("D0", "D1"));
}

#[test]
fn a_conflict_keeps_both_texts() {
    let [mine, theirs] = ["mine", "theirs"].map(|word| PAGE.replace("A0", word));
    for keep_mine in [true, false] {
        let mut bench = Bench::new(PAGE);
        bench.edit(0, "A0", "mine");
        bench.outside("A0", "theirs");
        bench.ask(Command::Save);
        assert_eq!((&*bench.disk, bench.session.page.text()), (&*theirs, &*mine));
        bench.ask(Command::Resolve { keep_mine });
        let (kept, copied) = if keep_mine { (&*mine, &*theirs) } else { (&*theirs, &*mine) };
        assert_eq!(
            [&*bench.disk, bench.session.page.text(), &*bench.copies[0]],
            [kept, kept, copied]
        );
        assert_eq!(bench.draft, None);
    }
}

#[test]
fn a_late_edit_loses_nothing() {
    let mut bench = Bench::new(PAGE);
    let late = |id, word: &str| Command::Edit {
        id,
        base: ":::static a\nA0".into(),
        code: format!(":::static a\n{word}"),
    };
    let id = bench.id(0);
    bench.ask(late(id, "first_tab"));
    bench.ask(late(id, "second_tab"));
    assert!(
        ["first_tab", "second_tab"]
            .iter()
            .all(|word| bench.session.page.boxes[0].code.contains(word))
    );
    bench.ask(Command::Revert);
    bench.outside(":::static a\nA0\n:::\n", "");
    bench.ask(late(id, "orphan"));
    assert_eq!(
        (bench.id(3), bench.session.page.boxes[3].code.as_str()),
        (id, ":::static a\norphan")
    );
}

#[test]
fn a_file_that_cannot_be_read_is_never_written() {
    let mut bench = Bench::new(PAGE);
    bench.edit(0, "A0", "A1");
    bench.apply(Action::Disk(Disk::Unreadable("line 1 is not UTF-8".into())));
    bench.ask(Command::Save);
    assert!(
        *bench.disk == *PAGE
            && bench.session.notice.unwrap().contains("not UTF-8")
            && bench.draft.is_some()
    );
}

#[test]
fn a_new_reader_gets_what_is_on_screen_first_and_the_rest_once_it_settles() {
    let mut bench = Bench::new(":::static a\n:::\n\n:::static b\n:::\n");
    let line = Event::Print { text: "x".repeat(1000) };
    for run in bench.running.keys().copied().collect::<Vec<_>>() {
        (0..300).for_each(|_| bench.apply(Action::Event(run, line.clone())));
    }
    let ids: Vec<_> = bench.session.boxes.slots.iter().map(|slot| slot.id).collect();
    bench.ask(Command::Visible { ids: vec![ids[1]] });
    let (mut cursor, mut counts) = (Cursor::opening(), [0, 0]);
    let mut read = |cursor: &mut Cursor| {
        let batches = std::iter::repeat_with(|| cursor.catch_up(&bench.session));
        for update in batches.take_while(|batch| !batch.is_empty()).flatten() {
            if let Update::Run { id, events, .. } = update {
                counts[usize::from(id == ids[1])] += events.len();
            }
        }
        counts
    };
    assert!(matches!(read(&mut cursor), [1..100, 300]));
    cursor.settle();
    assert_eq!(read(&mut cursor), [300, 300]);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    /// A reader who looks now and then ends up with the same, too.
    #[test]
    fn any_history_ends_as_a_fresh_page_would(steps in prop::collection::vec((0..8, 0..4usize), 0..30)) {
        let (mut bench, mut cursor, mut seen) = (Bench::new(PAGE), Cursor::default(), BTreeMap::<BoxId, Vec<Arc<Event>>>::new());
        let mut look = |bench: &Bench| {
            for update in cursor.catch_up(&bench.session) {
                if let Update::Run { id, from, events, .. } = update {
                    seen.entry(id).or_default().splice(from.., events);
                }
            }
        };
        for (number, (step, index)) in steps.into_iter().enumerate() {
            let letter = ["A", "B", "C", "D"][index];
            match step {
                0 => bench.edit(index, letter, &format!("{letter}{number}")),
                1 => bench.outside(letter, &format!("{letter}x{number}")),
                2 => bench.ask(Command::Run { id: bench.id(index) }),
                3 => bench.ask(Command::Save),
                4 => bench.ask(Command::Resolve { keep_mine: index < 2 }),
                5 => look(&bench),
                _ => drop(bench.finish_one()),
            }
        }
        bench.ask(Command::Resolve { keep_mine: true });
        bench.ask(Command::Save);
        bench.finish();
        look(&bench);
        let mut fresh = Bench::new(&bench.disk);
        fresh.finish();
        assert_eq!(bench.prints(), fresh.prints());
        assert!(bench.session.boxes.slots.iter().all(|slot| seen[&slot.id] == slot.output.events));
    }
}
