//! Reading and writing users' files: inside one folder, as UTF-8, and never half-way.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The most that a document, an imported file or a transcript may hold.
pub const MAX_TEXT_BYTES: usize = 8 << 20;
/// The most that a file of patterns or other data may hold.
pub const MAX_DATA_BYTES: usize = 64 << 20;

pub const PAGE_EXTENSIONS: [&str; 2] = ["md", "markdown"];

/// A folder that reads are confined to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(path: &Path) -> io::Result<Self> {
        path.canonicalize().map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where `path` really is, once links are followed. It need not exist. It is refused if it lies
    /// outside the folder, or in a dotfile or dot-folder, either as written or as resolved.
    pub fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let written = self.0.join(path);
        // Only what exists can be a link. Judging the rest as written keeps a refusal from telling
        // whether a file outside is there.
        let (real, rest) = written
            .ancestors()
            .find_map(|part| Some((part.canonicalize().ok()?, written.strip_prefix(part).ok()?)))
            .ok_or(ErrorKind::NotFound)?;
        let real: PathBuf = real.join(rest).components().collect();
        let refuse = |why: &str| Err(io::Error::new(ErrorKind::PermissionDenied, why));
        let inside = match real.strip_prefix(&self.0) {
            Ok(inside) if !inside.components().any(|part| part == Component::ParentDir) => inside,
            _ => return refuse("it is outside the folder that pages may read"),
        };
        let hidden = |part: Component| matches!(part, Component::Normal(name) if is_hidden(name));
        if inside
            .components()
            .chain(written.strip_prefix(&self.0).unwrap_or(inside).components())
            .any(hidden)
        {
            return refuse("pages may not read dotfiles");
        }
        Ok(real)
    }

    /// `path` from this folder, with forward slashes.
    pub fn relative(&self, path: &Path) -> String {
        let parts =
            path.strip_prefix(&self.0).unwrap_or(path).iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    }
}

pub fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The files under `folder` that have one of the extensions, in order of name.
pub fn find(folder: &Path, extensions: &[&str]) -> impl Iterator<Item = PathBuf> {
    let searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0 || !(is_hidden(name) || name == "node_modules" || name == "target")
    };
    let entries =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(searched);
    entries
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(|path| has_extension(path, extensions) && path.is_file())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

pub fn is_page(path: &Path) -> bool {
    has_extension(path, &PAGE_EXTENSIONS)
}

pub fn require_page(path: &Path) -> io::Result<()> {
    if is_page(path) { Ok(()) } else { Err(io::Error::other("a page's name must end in .md")) }
}

pub fn read_text(path: &Path) -> io::Result<String> {
    read_bytes(path, MAX_TEXT_BYTES).and_then(text)
}

pub fn read_bytes(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    within(metadata.len(), most)?;
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64 + 1).read_to_end(&mut bytes)?;
    within(bytes.len() as u64, most).map(|()| bytes)
}

fn within(bytes: u64, most: usize) -> io::Result<()> {
    if bytes > most as u64 {
        return Err(io::Error::other(format!("it is past the limit of {} MiB", most >> 20)));
    }
    Ok(())
}

pub fn text(bytes: Vec<u8>) -> io::Result<String> {
    within(bytes.len() as u64, MAX_TEXT_BYTES)?;
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        io::Error::new(
            ErrorKind::InvalidData,
            format!("line {line} is not UTF-8; save the file as UTF-8"),
        )
    })
}

/// Replaces a file's contents in one step, keeping its permissions and any link to it.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let Ok(real) = path.canonicalize() else { return create(path, contents) };
    let permissions = fs::metadata(&real)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let staged = stage(&real, contents, tempfile::Builder::new())?;
    staged.as_file().set_permissions(permissions)?;
    Ok(staged.persist(real).map(drop)?)
}

/// Makes a whole new file in one step. It fails if there is one already.
pub fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    Ok(stage(path, contents, builder)?.persist_noclobber(path).map(drop)?)
}

/// The folder that holds `path`.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn stage(
    path: &Path,
    contents: &[u8],
    builder: tempfile::Builder,
) -> io::Result<tempfile::NamedTempFile> {
    let mut file = builder.tempfile_in(parent(path))?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Tells one version of a file from another.
pub fn digest(contents: impl AsRef<[u8]>) -> String {
    crate::events::digest(blake3::hash(contents.as_ref()))
}

/// The way from a folder to a file, with forward slashes.
pub fn route(from: &Path, to: &Path) -> io::Result<String> {
    let to = parent(to).canonicalize()?.join(to.file_name().unwrap_or_default());
    let route = pathdiff::diff_paths(&to, from.canonicalize()?).unwrap_or(to);
    Ok(route.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The same file, without a detour such as `transcripts/../documents`, for messages.
pub fn tidy(path: &Path) -> PathBuf {
    let from_here =
        route(Path::new("."), path).ok().filter(|route| route.len() < path.as_os_str().len());
    from_here.map_or_else(|| path.into(), PathBuf::from)
}
