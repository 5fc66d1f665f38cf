//! Runs one box of Rhai against the kernels, and reports what happens as events.

mod callback;
mod check;
mod data;
mod declare;
mod device;
mod explain;
mod host;
mod imports;
mod library;
mod lints;
mod problem;
mod progress;
pub mod reference;
mod remote;
mod switch;
#[cfg(test)]
mod tests;
mod unit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhai::{Dynamic, Engine, OptimizationLevel};
use serde::{Deserialize, Serialize};

use crate::events::{Event, Fault, Origin};
use crate::files::{self, Folder};
pub use check::check;
pub use device::{Device, Policy};
pub use imports::{Needs, module_path, module_text};
pub use reference::Reference;
pub use remote::{Controls, Inputs, Remote};
use unit::Unit;

/// Scripts recurse on the native stack, which must have room for [`MAX_CALL_DEPTH`].
pub const STACK_BYTES: usize = 256 << 20;
const MAX_CALL_DEPTH: usize = 2000;
const MAX_EXPRESSION_DEPTH: usize = 512;

/// Everything that a box's result may depend on, apart from its inputs and the files that it reads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub script: Arc<str>,
    /// The scripts of the boxes that it may import, by name.
    pub boxes: BTreeMap<String, Arc<str>>,
    pub access: Arc<Access>,
    pub policy: Policy,
    /// If no one is watching, a live loop ends after so many frames.
    pub frames: Option<u64>,
    /// Those frames are kept as a clip.
    pub films: bool,
}

/// Which files a page may read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Access {
    /// Where relative paths start.
    pub base: PathBuf,
    pub root: Folder,
}

impl Access {
    /// On the command line, a page may read under the current folder if it lies there, and else under its own.
    pub fn for_page(path: &Path) -> std::io::Result<Self> {
        let (own, current) = (Folder::new(files::parent(path))?, Folder::new(Path::new("."))?);
        let base = own.path().to_owned();
        Ok(Self { root: if current.resolve(&base).is_ok() { current } else { own }, base })
    }

    /// Of a file as it now is, if it can be read.
    pub fn digest(&self, path: &str) -> Option<String> {
        self.read(path.as_ref()).ok().map(files::digest)
    }

    /// Where a path from the page leads, if the page may read that.
    pub fn resolve(&self, path: &Path) -> std::io::Result<PathBuf> {
        self.root.resolve(&self.base.join(path))
    }

    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        files::read_bytes(&self.resolve(path)?, files::MAX_DATA_BYTES)
    }
}

pub struct Interpreter {
    engine: Arc<Engine>,
    modules: imports::Resolver,
}

impl Interpreter {
    pub fn new() -> Self {
        // Closures are named by a hash, and can be printed. Setting the seed twice is harmless.
        let _ = rhai::config::hashing::set_hashing_seed(Some([1, 2, 3, 4]));
        let (mut engine, modules) = (Engine::new(), imports::Resolver::default());
        engine
            // The lints read the tree as it was written, and `/` and `**` are our own.
            .set_optimization_level(OptimizationLevel::None)
            .set_fast_operators(false)
            .set_fail_on_invalid_map_property(true)
            .set_max_call_levels(MAX_CALL_DEPTH)
            .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
            .set_module_resolver(modules.clone())
            .on_progress(library::burn_fuel)
            .on_print(host::print)
            .on_debug(|text, _, _| host::print(text))
            .disable_symbol("eval");
        unit::record_tokens(&mut engine);
        library::api().install(&mut engine);
        // A closure that is kept for later finds the engine by its tag.
        let engine = Arc::new_cyclic(|itself| {
            engine.set_default_tag(Dynamic::from(itself.clone()));
            engine
        });
        Self { engine, modules }
    }

    /// Sends every event but the last, [`Event::Done`].
    pub fn run(&self, job: Job, remote: Remote, sink: impl Fn(Event) + 'static) {
        let script = job.script.clone();
        host::run(job, remote, Box::new(sink), || {
            library::outside_programs(|| self.evaluate(script).err())
        });
    }

    /// Frees the imports that were kept for later runs.
    pub fn forget_imports(&self) {
        self.modules.clear();
    }

    fn evaluate(&self, script: Arc<str>) -> Result<(), Fault> {
        let unit = Unit::compile(&self.engine, Origin::Own, script)?;
        let explain = |error| explain::runtime(&self.engine, &unit, error);
        let result = self.engine.eval_ast::<Dynamic>(&unit.ast);
        let shown = library::show_pending()
            .map_err(|failure| explain(failure.thrown(rhai::Position::START)));
        let value = match result {
            // A loop has had its frames.
            Err(error) if matches!(*error, rhai::EvalAltResult::ErrorTerminated(..)) => {
                Dynamic::UNIT
            }
            other => other.map_err(explain)?,
        };
        shown?;
        if unit.ends_in_value {
            let at =
                unit.ast.statements().last().map_or(rhai::Position::START, rhai::Stmt::position);
            library::show_last(&self.engine, value)
                .map_err(|failure| explain(failure.thrown(at)))?;
        }
        Ok(())
    }
}
