//! Life-like rules as logic circuits, so that one instruction works on a whole vector of cells.

use fearless_simd::prelude::*;

use super::LifeRule;
use crate::lattice::bits::{Automaton, Moore, add};

/// None is Conway's rule, which has a shorter circuit of its own.
pub struct Circuit(pub Option<Polynomial>);

impl Circuit {
    pub fn new(rule: &LifeRule) -> Self {
        Self((*rule != LifeRule::conway()).then(|| Polynomial::new(rule)))
    }
}

/// Compiles `$body` for each kind of circuit.
macro_rules! with_circuit {
    ($circuit:expr, |$automaton:ident| $body:expr) => {
        match &$circuit.0 {
            Some($automaton) => $body,
            None => {
                let $automaton = &$crate::automata::circuit::Conway;
                $body
            }
        }
    };
}
pub(super) use with_circuit;

pub struct Conway;

impl Automaton for Conway {
    /// The count is 2 or 3 when exactly one of four twos is set. 3 gives life, and 2 keeps it.
    #[inline(always)]
    fn update<S: Simd>(
        &self,
        _: S,
        Moore { alive, above, beside, below }: Moore<S::u64s>,
    ) -> S::u64s {
        let low = add::<S>(above.ones, below.ones, beside.ones);
        let odd = above.twos ^ below.twos ^ beside.twos ^ low.twos;
        let in_one_pair = (above.twos | below.twos) ^ (beside.twos | low.twos);
        odd & in_one_pair & (low.ones | alive)
    }
}

/// Any rule, as a polynomial modulo 2 in the cell and the bits of its count.
pub struct Polynomial {
    /// The factor of each product of the count's low three bits, and then that of a count of 8. Bit 0
    /// is its value for a dead cell, and bit 1 for a live one.
    factors: [usize; 9],
}

impl Polynomial {
    fn new(rule: &LifeRule) -> Self {
        let outcomes = |count| {
            usize::from(rule.lives(false, count)) | usize::from(rule.lives(true, count)) << 1
        };
        let mut factors: [usize; 9] = std::array::from_fn(outcomes);
        for bit in [1, 2, 4, 8] {
            (0..9).filter(|index| index & bit != 0).for_each(|i| factors[i] ^= factors[i ^ bit]);
        }
        Self { factors }
    }
}

impl Automaton for Polynomial {
    #[inline(always)]
    fn update<S: Simd>(
        &self,
        simd: S,
        Moore { alive, above, beside, below }: Moore<S::u64s>,
    ) -> S::u64s {
        let low = add::<S>(above.ones, below.ones, beside.ones);
        let high = add::<S>(above.twos, below.twos, beside.twos);
        let carry = low.twos & high.ones;
        // Reading one of these by its place costs less than working it out.
        let (none, all) = (S::u64s::splat(simd, 0), S::u64s::splat(simd, u64::MAX));
        let choices = [none, alive ^ all, alive, all];
        let mut terms = [alive; 9];
        for (term, factor) in terms.iter_mut().zip(&self.factors) {
            *term = choices[factor & 3];
        }
        for (half, bit) in [(4, high.twos ^ carry), (2, low.twos ^ high.ones), (1, low.ones)] {
            for i in 0..half {
                terms[i] ^= bit & terms[i + half];
            }
        }
        terms[0] ^ (high.twos & carry & terms[8])
    }
}
