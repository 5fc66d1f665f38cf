//! Cellular automata with a few discrete states.

mod board;
mod circuit;
mod cyclic;
mod elementary;
pub(crate) mod formats;
mod life;
mod life3d;
mod life_rule;
mod named;
mod neighbourhood;
mod pattern;
mod plane;
mod states;
mod tiles;

pub use board::Board;
pub(crate) use board::ones;
pub use cyclic::{Cyclic, CyclicRule};
pub use elementary::Elementary;
pub use formats::{PatternFile, read_pattern};
pub use life::Life;
pub use life_rule::LifeRule;
pub use life3d::{Life3d, Life3dRule};
pub use named::{pattern, pattern_names};
pub use neighbourhood::{Neighbourhood, Shape};
pub use pattern::{Bounds, Pattern};
pub use states::States;

/// What lies past the edge of a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Edges {
    /// The opposite edge: the board is a torus.
    #[default]
    Wrap,
    /// Cells that are always dead.
    Wall,
    /// More board, without end.
    Open,
}
