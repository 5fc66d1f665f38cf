//! Static boxes' events on disk, under a key that holds all that they depend on.
//!
//! An entry is written whole and renamed into place, so processes need no lock. One that cannot be
//! read, or whose checksum or data files do not match, is a miss.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::Request;
use crate::events::Event;
use crate::files;
use crate::script::Access;

const EXTENSION: &str = "run";
const USUAL_LIMIT: u64 = 1 << 30;

pub struct Cache {
    folder: PathBuf,
    limit: u64,
    /// Tells this binary from any other.
    build: String,
    /// Bytes that may be written before the folder is next trimmed.
    credit: Mutex<u64>,
}

impl Cache {
    /// There is none if the system has no folder for it.
    pub fn new() -> io::Result<Option<Self>> {
        let folder = std::env::var_os("ORBIUM_CACHE")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("orbium")));
        let size = |text: String| parse_size::Config::new().with_binary().parse_size(text);
        let limit = std::env::var("ORBIUM_CACHE_SIZE").map_or(Ok(USUAL_LIMIT), size);
        let limit = limit.map_err(|error| {
            io::Error::other(format!("ORBIUM_CACHE_SIZE is not a size: {error}"))
        })?;
        let program = std::env::current_exe()?.metadata()?;
        let build =
            format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), program.len(), program.modified()?);
        Ok(folder.map(|folder| Self { folder, limit, build, credit: Mutex::new(0) }))
    }

    /// The limit on memory counts, since a lower one can turn a result into an error.
    pub fn entry(&self, request: &Request, memory: usize) -> PathBuf {
        let mut job = request.job.clone();
        // Neither changes a static box that stays on the CPU, and no other is kept.
        (job.frames, job.films, job.policy.no_hardware) = (None, false, false);
        let key = blake3::hash(&super::frame(&(&self.build, memory, job, &request.inputs)));
        self.folder.join(key.to_hex().as_str()).with_extension(EXTENSION)
    }

    pub fn load(entry: &Path, access: &Access) -> Option<Vec<Event>> {
        let bytes = fs::read(entry).ok()?;
        let (_, body) =
            bytes.split_first_chunk::<32>().filter(|(sum, body)| blake3::hash(body) == **sum)?;
        let events: Vec<Event> = rmp_serde::from_slice(body).ok()?;
        let is_current = |event: &Event| !matches!(event, Event::Read { path, digest } if access.digest(path) != *digest);
        events.iter().all(is_current).then(|| {
            let _ = File::options()
                .append(true)
                .open(entry)
                .and_then(|file| file.set_modified(SystemTime::now()));
            events
        })
    }

    /// Adds an event to what will be stored of a run. Some rule the whole run out: a time would be
    /// out of date, and an error may be the machine's.
    pub fn keep(kept: &mut Option<Vec<Event>>, event: &Event) {
        let Some(events) = kept else { return };
        match event {
            Event::Error(_) | Event::Timing { .. } | Event::Device { .. } => *kept = None,
            Event::Progress { .. } => {}
            Event::Tail { .. } => {
                events.pop_if(|last| matches!(last, Event::Tail { .. }));
                events.push(event.clone());
            }
            Event::Done { seconds, .. } => {
                events.push(Event::Done { seconds: *seconds, cached: true })
            }
            _ => events.push(event.clone()),
        }
    }

    /// A failure costs only the entry.
    pub fn store(&self, entry: &Path, events: &[Event]) -> io::Result<()> {
        let body = rmp_serde::to_vec_named(events).map_err(io::Error::other)?;
        let (size, margin) = (Self::footprint(body.len() as u64), self.limit / 8);
        if size > self.limit / 2 {
            return Ok(());
        }
        fs::create_dir_all(&self.folder)?;
        // The lock is held to the end, so that no entry lands uncounted behind a trim.
        let mut credit = self.credit.lock().unwrap_or_else(PoisonError::into_inner);
        if size <= *credit {
            *credit -= size;
        } else {
            self.trim(self.limit - margin - size)?;
            *credit = margin;
        }
        // A temporary file is private to its owner, and stays so.
        let mut file =
            tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(&self.folder)?;
        file.write_all(blake3::hash(&body).as_bytes()).and_then(|()| file.write_all(&body))?;
        Ok(file.persist(entry).map(drop)?)
    }

    fn footprint(bytes: u64) -> u64 {
        (bytes + 32).next_multiple_of(4096)
    }

    /// Removes the entries that were used longest ago, and any that a killed process left half written.
    fn trim(&self, most: u64) -> io::Result<()> {
        let is_ours = |path: &Path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            files::has_extension(path, &[EXTENSION])
                && (stem.starts_with(".tmp") || blake3::Hash::from_hex(&*stem).is_ok())
        };
        let paths = fs::read_dir(&self.folder)?
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| is_ours(path));
        let mut entries: Vec<_> = paths
            .filter_map(|path| {
                path.metadata().and_then(|file| Ok((file.modified()?, file.len(), path))).ok()
            })
            .collect();
        entries.sort_unstable();
        let mut total = 0;
        for (_, len, path) in entries.into_iter().rev() {
            total += Self::footprint(len);
            if total > most {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}
