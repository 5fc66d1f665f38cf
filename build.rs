//! Bundles web/ with npm. Everything is written inside `OUT_DIR`.
//!
//! A crate made by `web/package` has the bundle already, and needs no Node.js.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const MANIFESTS: [&str; 2] = ["package.json", "package-lock.json"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let (source, work) = (Path::new("web"), out.join("web"));
    println!("cargo::rerun-if-changed=documents");
    // Cargo puts that file only in a packaged crate.
    if Path::new("Cargo.toml.orig").exists() && source.join("dist").exists() {
        return copy(&source.join("dist"), &out.join("bundle"));
    }
    fs::create_dir_all(&work)?;
    for name in MANIFESTS.into_iter().chain(["bundle.mjs", "src"]) {
        println!("cargo::rerun-if-changed=web/{name}");
        copy(&source.join(name), &work.join(name))?;
    }
    let (lock, installed) =
        (fs::read(work.join("package-lock.json"))?, work.join("installed.json"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        run(
            &work,
            if cfg!(windows) { "npm.cmd" } else { "npm" },
            &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
        );
        fs::write(installed, lock)?;
    }
    run(&work, "node", &["bundle.mjs", "../bundle"]);
    Ok(())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::write(to, fs::read(from)?);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name())))
    })
}

fn run(folder: &Path, program: &str, arguments: &[&str]) {
    match Command::new(program).args(arguments).current_dir(folder).stdout(io::stderr()).status() {
        Ok(status) if status.success() => return,
        Ok(status) => eprintln!("`{program} {}` failed ({status}).", arguments.join(" ")),
        Err(error) => eprintln!(
            "Orbium's browser view is built with Node.js 20 or later and npm, but `{program}` did not start: {error}.\n\
             Install them from https://nodejs.org or with your package manager, and build again."
        ),
    }
    std::process::exit(1);
}
