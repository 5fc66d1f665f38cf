//! `import "water" as w;`: a box on the page, or else a `.rhai` file.
//!
//! A module is evaluated once and kept, for as long as every text that went into it is unchanged.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rhai::{Engine, EvalAltResult, Module, ModuleResolver, Position, Scope};

use super::host::{self, Host, Mode};
use super::library::holds_state;
use super::problem::{Failure, Outcome};
use super::unit::Unit;
use super::{Policy, data};
use crate::events::Origin;
use crate::files;

/// What can be told of a script without compiling it. It may list too much, never too little.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    pub imports: Vec<String>,
    /// It calls `time`, so it should have the machine to itself.
    pub quiet: bool,
}

impl Needs {
    pub fn of(script: &str) -> Self {
        let after = |word: &'static str| {
            let starts_word =
                |at: usize| !script[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            script
                .match_indices(word)
                .filter(move |(at, _)| starts_word(*at))
                .map(move |(at, _)| script[at + word.len()..].trim_start())
        };
        let name = |rest: &str| {
            Some(rest.strip_prefix(['"', '`'])?.split_once(['"', '`', '\n'])?.0.to_owned())
        };
        Self {
            imports: after("import").filter_map(name).collect(),
            quiet: after("time").any(|rest| rest.starts_with('(')),
        }
    }
}

/// The scripts and modules of one run.
#[derive(Default)]
pub struct Loaded {
    pub units: Vec<Arc<Unit>>,
    pub data_reads: usize,
    modules: HashMap<Origin, Arc<Evaluated>>,
    /// The imports in progress, outermost first, each with what it has imported so far.
    pending: Vec<(Origin, Vec<Import>)>,
}

struct Evaluated {
    module: Arc<Module>,
    unit: Arc<Unit>,
    imports: Vec<Import>,
    /// It may hold something that a caller can change, or a file's contents, so no later run may share it.
    stateful: bool,
}

type Import = (String, Arc<Evaluated>);
type Kept = HashMap<(PathBuf, Origin, Policy), Arc<Evaluated>>;

#[derive(Clone, Default)]
pub struct Resolver(Arc<Mutex<Kept>>);

impl ModuleResolver for Resolver {
    fn resolve(
        &self,
        engine: &Engine,
        source: Option<&str>,
        name: &str,
        at: Position,
    ) -> Result<Arc<Module>, Box<EvalAltResult>> {
        let importer =
            Unit::find("", source).map_or(Origin::Own, |unit| unit.source.origin.clone());
        let import = || {
            let evaluated = self.import(engine, &importer, name)?;
            host::with(|host| {
                if let Some((_, imports)) = host.loaded.pending.last_mut() {
                    imports.push((name.into(), evaluated.clone()));
                }
                evaluated.module.clone()
            })
        };
        import().map_err(|failure| failure.thrown(at))
    }
}

impl Resolver {
    pub fn clear(&self) {
        self.kept().clear();
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn import(&self, engine: &Engine, importer: &Origin, name: &str) -> Outcome<Arc<Evaluated>> {
        let (origin, text) = host::with(|host| read(host, importer, name))??;
        let (key, known, circular) = host::with(|host| {
            let circular = host.loaded.pending.iter().any(|(pending, _)| *pending == origin);
            (
                (host.job.access.base.clone(), origin.clone(), host.job.policy),
                host.loaded.modules.get(&origin).cloned(),
                circular,
            )
        })?;
        if circular {
            return Err(Failure::new(format!(
                "`{name}` imports itself, directly or by way of another import"
            )));
        }
        if let Some(known) = known {
            return Ok(known);
        }
        host::with(|host| host.loaded.pending.push((origin.clone(), Vec::new())))?;
        let kept = self.kept().get(&key).filter(|kept| kept.unit.source.text == text).cloned();
        let evaluated = match kept.filter(|kept| self.is_current(engine, kept)) {
            Some(kept) => {
                host::with(|host| host.loaded.units.push(kept.unit.clone())).map(|()| kept)
            }
            None => evaluate(engine, origin.clone(), text),
        };
        host::with(|host| host.loaded.pending.pop())?;
        let evaluated = evaluated?;
        if !evaluated.stateful {
            self.kept().insert(key, evaluated.clone());
        }
        host::with(|host| host.loaded.modules.insert(origin, evaluated.clone()))?;
        Ok(evaluated)
    }

    fn is_current(&self, engine: &Engine, kept: &Evaluated) -> bool {
        let now = |name| self.import(engine, &kept.unit.source.origin, name);
        kept.imports.iter().all(|(name, then)| now(name).is_ok_and(|now| Arc::ptr_eq(&now, then)))
    }
}

fn evaluate(engine: &Engine, origin: Origin, text: Arc<str>) -> Outcome<Arc<Evaluated>> {
    let unit = Unit::compile(engine, origin, text)?;
    let data_reads = || host::loaded(|loaded| loaded.data_reads);
    let reads_before = data_reads();
    let module =
        host::in_mode(Mode::Muted, || Module::eval_ast_as_new(Scope::new(), &unit.ast, engine))
            .map_err(|error| super::explain::runtime(engine, &unit, error))?;
    let imports =
        host::with(|host| host.loaded.pending.last().map(|(_, imports)| imports.clone()))?
            .unwrap_or_default();
    // A function reaches its module's constants, which cannot be listed, through `global::`.
    let stateful = module.iter_var().any(|(_, value)| holds_state(value))
        || data_reads() != reads_before
        || unit.source.text.contains("global")
        || imports.iter().any(|(_, import)| import.stateful);
    Ok(Arc::new(Evaluated { module: module.into(), unit, imports, stateful }))
}

/// A file is a library for any page, so it sees only other files.
fn read(host: &Host, importer: &Origin, name: &str) -> Outcome<(Origin, Arc<str>)> {
    let folder = match (importer, host.job.boxes.get(name)) {
        (Origin::File(path), _) => Path::new(path).parent().unwrap_or(Path::new("")),
        (_, Some(script)) => return Ok((Origin::Box(name.into()), script.clone())),
        _ => Path::new(""),
    };
    let path = module_path(folder, name);
    let (text, path) = (data::reported(host, &path).and_then(files::text), data::slashed(&path));
    match text {
        Ok(text) => Ok((Origin::File(path), module_text(&text).into())),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(Failure::new(format!(
            "cannot import `{name}`: there is no box of that name, and no file `{path}`"
        ))),
        Err(error) => Err(Failure::new(format!("cannot import `{path}`: {error}"))),
    }
}

pub fn module_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{}.rhai", name.strip_suffix(".rhai").unwrap_or(name)))
}

pub fn module_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

#[cfg(test)]
impl Resolver {
    pub fn module_of(&self, name: &str) -> Arc<Module> {
        self.kept()
            .iter()
            .find(|((_, origin, _), _)| *origin == Origin::Box(name.into()))
            .unwrap()
            .1
            .module
            .clone()
    }
}
