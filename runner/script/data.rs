//! The files that a box reads. Each read is reported, so that a change to the file reruns the box.

use std::io;
use std::path::Path;

use super::host::{self, Host};
use super::problem::{Failure, Outcome};
use crate::events::Event;
use crate::files;

/// A data file, which the option `option` names. Comments in old pattern files are in any encoding,
/// so bytes that are not text are replaced.
pub fn read(option: &str, path: &str) -> Outcome<String> {
    let bytes = host::with(|host| {
        host.loaded.data_reads += 1;
        reported(host, path.as_ref())
    })?;
    let bytes = bytes.map_err(|error| {
        let problem = if error.kind() == io::ErrorKind::NotFound {
            "there is no such file beside the page".into()
        } else {
            error.to_string()
        };
        Failure::about(option, format!("{path:?} cannot be read: {problem}"))
    })?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// `path` starts at the page's folder.
pub fn reported(host: &Host, path: &Path) -> io::Result<Vec<u8>> {
    let bytes = host.job.access.read(path);
    host.send(Event::Read {
        path: slashed(path),
        digest: bytes.as_deref().ok().map(files::digest),
    });
    bytes
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}
