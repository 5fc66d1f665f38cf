//! Cellular automata with a few discrete states.

mod board;
mod life;
mod life_rule;
mod patterns;

pub use board::{Board, Bounds};
pub use life::Life;
pub use life_rule::LifeRule;
pub use patterns::{pattern, pattern_names};

/// What lies past the edge of a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Edges {
    /// The opposite edge: the board is a torus.
    #[default]
    Wrap,
    /// Cells that are always dead.
    Wall,
}
