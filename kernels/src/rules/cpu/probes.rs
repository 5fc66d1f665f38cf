//! Reads of a large grid by particles, done ahead of the rest of their pass.
//!
//! In one plain loop, many reads wait for memory at once. Inside the pass, each would hold up the next.

use super::super::graph::{Graph, Id, Node};
use super::is_stored;
use super::kernel::{Kernel, Target};

pub struct Probes {
    /// The nodes, and the channel that each reads.
    pub cells: Vec<(Id, usize)>,
    /// Its even outputs are their places.
    pub kernel: Kernel,
}

impl Probes {
    pub fn new(graph: &Graph, roots: &[Id], target: Target) -> Option<Self> {
        let (given, mut cells, mut places) =
            (|id| is_stored(graph.node(id)), Vec::new(), Vec::new());
        for id in graph.needed(roots.iter().copied(), given) {
            if let Node::Cell(channel, column, row) = graph.node(id) {
                cells.push((id, channel));
                places.extend([column, row]);
            }
        }
        let even = (0..places.len()).step_by(2).collect();
        (!cells.is_empty())
            .then(|| Self { cells, kernel: Kernel::locating(graph, &places, even, given, target) })
    }

    pub fn find(&self, node: Id) -> Option<usize> {
        self.cells.iter().position(|cell| cell.0 == node)
    }
}

/// Replaces each place with what is there.
#[inline(never)]
pub fn fetch(table: &[f32], places: &mut [f32]) {
    for group in places.as_chunks_mut::<8>().0 {
        for place in group {
            *place = table[place.to_bits() as usize];
        }
    }
}
