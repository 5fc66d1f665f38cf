//! The "never knows" column of docs/architecture.md.

use std::path::Path;

/// Each folder, and the names that its code may not use.
const FORBIDDEN: [(&str, &[&str]); 9] = [
    ("kernels/src", &["rhai::", "pulldown_cmark", "tokio::", "std::fs"]),
    ("runner/document", &["rhai::", "worker::", "session::", "transcript::", "crate::script"]),
    ("runner/script", &["axum::", "server::", "transcript::", "session::"]),
    ("runner/worker", &["document::", "session::"]),
    ("runner/events", &["axum::", "server::", "transcript::", "session::", "cli::"]),
    ("runner/session", &["axum::", "server::"]),
    ("runner/server", &["rhai::", "orbium_kernels"]),
    ("runner/transcript", &["axum::", "server::"]),
    ("runner/export", &["rhai::", "worker::"]),
];

#[test]
fn no_part_knows_what_it_should_not() {
    let mut found = Vec::new();
    for (folder, names) in FORBIDDEN {
        for entry in walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "rs")
                && !path.ends_with("tests.rs")
            {
                let code = std::fs::read_to_string(&path).unwrap();
                found.extend(
                    names
                        .iter()
                        .filter(|name| code.contains(**name))
                        .map(|name| format!("{}: {name}", path.display())),
                );
            }
        }
    }
    assert_eq!(found, [""; 0]);
}
