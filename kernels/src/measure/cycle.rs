//! Exact cycle detection.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cycle {
    /// The age of the first state that comes again.
    pub start: u64,
    pub period: u64,
}

/// The first repeat of `state` within `limit` steps. Only a hash of each state is kept, and a match
/// is confirmed by computing the earlier state again, so the answer is exact.
pub fn cycle<S: Clone, K: Hash + Eq>(
    first: &S,
    limit: u64,
    later: impl Fn(&S, u64) -> S,
    state: impl Fn(&S) -> K,
) -> Option<Cycle> {
    let mut seen: HashMap<u64, Vec<u64>> = HashMap::new();
    let mut now = first.clone();
    for step in 0..=limit {
        let current = state(&now);
        let hash = seen.hasher().hash_one(&current);
        let alike = seen.entry(hash).or_default();
        if let Some(earlier) =
            alike.iter().find(|&&earlier| state(&later(first, earlier)) == current)
        {
            return Some(Cycle { start: *earlier, period: step - earlier });
        }
        alike.push(step);
        now = later(&now, 1);
    }
    None
}
