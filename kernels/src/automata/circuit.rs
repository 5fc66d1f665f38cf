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
    /// Bits 0 to 2 of an index stand for the count's, and bit 3 for the cell.
    terms: [u64; 16],
    /// How a count of 8 differs from 0, which has the same low bits: alone, and times the cell.
    eight: [u64; 2],
}

impl Polynomial {
    fn new(rule: &LifeRule) -> Self {
        let word = |alive, count| if rule.lives(alive, count) { u64::MAX } else { 0 };
        let mut terms: [u64; 16] = std::array::from_fn(|index| word(index >= 8, index % 8));
        for variable in [1, 2, 4, 8] {
            (0..16)
                .filter(|index| index & variable != 0)
                .for_each(|i| terms[i] ^= terms[i ^ variable]);
        }
        let [dead, alive] = [false, true].map(|alive| word(alive, 0) ^ word(alive, 8));
        Self { terms, eight: [dead, dead ^ alive] }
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
        let mut terms = [alive; 8];
        for (i, term) in terms.iter_mut().enumerate() {
            *term = S::u64s::splat(simd, self.terms[i]) ^ (alive & self.terms[i + 8]);
        }
        for (half, bit) in [(4, high.twos ^ carry), (2, low.twos ^ high.ones), (1, low.ones)] {
            for i in 0..half {
                terms[i] ^= bit & terms[i + half];
            }
        }
        terms[0] ^ (high.twos & carry & ((alive & self.eight[1]) ^ self.eight[0]))
    }
}
