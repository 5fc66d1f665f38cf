//! What the built-in particle models share: how they declare their parameters, and how they start.

use crate::Result;
use crate::Size;
use crate::rules::{
    Boundary, Domain, Engine, Expr, Model, Recorder, Settings, System, Vec2, World,
};

/// A number, or a few, that a built-in rule reads. It can change at any step.
#[derive(Debug, Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub usual: &'static [f32],
    /// The least and the most that each number may be.
    pub bounds: [f32; 2],
    pub doc: &'static str,
}

/// What is fixed when a crowd is made. Whatever is left out is the model's own default.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub count: Option<usize>,
    pub size: Option<Size>,
    pub seed: u64,
    pub engine: &'a Engine,
}

impl Start<'_> {
    pub(super) fn world(&self, count: usize, side: usize, boundary: Boundary) -> Result<World> {
        Ok(World {
            size: self.size.map_or(Size::square(side), Ok)?,
            count: self.count.unwrap_or(count),
            boundary,
        })
    }

    /// Records a model, whose particles have these channels after `x` and `y`, and starts it.
    pub(super) fn system(
        &self,
        (name, channels): (&'static str, &[&str]),
        world: World,
        settings: Settings,
        record: impl FnOnce(&Recorder) -> Result<()>,
    ) -> Result<System> {
        let model = Model::record(world, |model| {
            model.name(name);
            ["x", "y"]
                .iter()
                .chain(channels)
                .try_for_each(|name| model.channel(Domain::Particles, name).map(drop))?;
            record(model)
        });
        System::new(model?, Settings { seed: self.seed, ..settings }, self.engine)
    }
}

/// What a parameter is inside a rule.
pub(super) trait Read {
    fn read(entry: impl Fn(f32) -> Expr) -> Self;
}

impl Read for Expr {
    fn read(entry: impl Fn(f32) -> Expr) -> Self {
        entry(0.0)
    }
}

impl Read for Vec2 {
    fn read(entry: impl Fn(f32) -> Expr) -> Self {
        Self([entry(0.0), entry(1.0)])
    }
}

impl Parameter {
    pub(super) fn declared<T: Read>(&self, model: &Recorder) -> T {
        let table = model.bounded(self.name, self.usual, self.bounds);
        T::read(|index| table.entry(index))
    }
}

/// Declares `PARAMETERS`, and a struct `Parameters` that holds them while a rule is recorded.
macro_rules! parameters {
    ($($(#[doc = $doc:literal])+ $name:ident: $type:ty = [$($usual:expr),+] in $bounds:expr,)+) => {
        pub const PARAMETERS: &[$crate::particles::Parameter] = &[$($crate::particles::Parameter {
            name: stringify!($name),
            usual: &[$($usual),+],
            bounds: [*$bounds.start(), *$bounds.end()],
            doc: concat!($($doc),+),
        }),+];

        #[derive(Clone, Copy)]
        struct Parameters {
            $($name: $type),+
        }

        impl Parameters {
            fn declare(model: &$crate::rules::Recorder) -> Self {
                let [$($name),+] = PARAMETERS else { unreachable!("they are the same list") };
                Self { $($name: $name.declared(model)),+ }
            }
        }
    };
}
pub(super) use parameters;
