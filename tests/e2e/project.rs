//! A temporary folder of files, and commands run in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Project(TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    /// Stdout, then stderr.
    pub all: String,
}

/// A static box.
pub fn fence(name: &str, code: &str) -> String {
    format!("```rhai\n:::static {name}\n{code}\n```\n\n")
}

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.path("")).unwrap();
        project
    }

    /// With one file, `page.md`.
    pub fn page(text: impl AsRef<[u8]>) -> Self {
        let project = Self::new();
        project.write("page.md", text);
        project
    }

    /// There is room beside the project's folder for files that it must not reach.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("project").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// As editors do that save by renaming.
    pub fn replace(&self, name: &str, contents: &str) {
        self.write("saving.tmp", contents);
        fs::rename(self.path("saving.tmp"), self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_orbium"));
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env("ORBIUM_DRAFTS", self.path("../drafts"))
            .env("ORBIUM_CACHE", self.path("../cache"))
            .env("NO_COLOR", "1");
        command
    }

    pub fn orbium(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), all: format!("{stdout}{stderr}"), stdout }
    }

    /// The boxes that `run page.md --json` reports.
    pub fn boxes(&self, extra: &[&str]) -> Value {
        self.orbium(&[&["run", "page.md", "--json", "--timeout", "60"], extra].concat()).json()["boxes"].take()
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.all);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.all.contains(words), "expected {words:?} in:\n{}", self.all);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON:\n{}", self.all))
    }
}
