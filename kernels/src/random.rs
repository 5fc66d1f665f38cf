//! Seeded generators whose streams are part of Orbium's contract: transcripts depend on them.

/// SplitMix64 (Steele, Lea and Flood, 2014). Any draw can be computed from its index alone.
#[derive(Debug, Clone, PartialEq)]
pub struct SplitMix {
    seed: u64,
    drawn: u64,
}

impl SplitMix {
    pub fn new(seed: u64) -> Self {
        Self { seed, drawn: 0 }
    }

    /// Draw number `index` of the stream, as a multiple of 2⁻²⁴ in `[0, 1)`.
    #[inline]
    pub fn unit_at(seed: u64, index: u64) -> f32 {
        unit((Self::bits_at(seed, index) >> 32) as u32)
    }

    /// The next draw, as [`Self::unit_at`] gives it.
    pub fn unit(&mut self) -> f32 {
        unit((self.bits() >> 32) as u32)
    }

    /// A whole number in `0..bound`. The bias is under `bound` / 2⁶⁴.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }

    /// A place in something of this length, which is not 0.
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    pub fn chance(&mut self, share: f64) -> bool {
        f64::from(self.unit()) < share
    }

    /// From `low` up to `high`.
    pub fn within(&mut self, [low, high]: [f64; 2]) -> f64 {
        low + (high - low) * f64::from(self.unit())
    }

    /// A standard normal draw, by the Box–Muller transform.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - f64::from(self.unit()))).sqrt();
        radius * libm::cos(std::f64::consts::TAU * f64::from(self.unit()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.drawn += 1;
        Self::bits_at(self.seed, self.drawn - 1)
    }

    #[inline]
    pub(crate) fn bits_at(seed: u64, index: u64) -> u64 {
        let z = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }
}

/// Marsaglia's xorwow (2003), seeded as Kotlin seeds it. Gray–Scott patches are drawn from it, so
/// that a seed gives the start state, and the feature counts, that Field publishes for that seed.
pub(crate) struct Xorwow {
    state: [u32; 5],
    counter: u32,
}

impl Xorwow {
    pub fn new(seed: u64) -> Self {
        let (low, high) = (seed as u32, (seed >> 32) as u32);
        let mut new = Self { state: [low, high, 0, 0, !low], counter: (low << 10) ^ (high >> 4) };
        for _ in 0..64 {
            new.bits();
        }
        new
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.bits()) * bound as u64) >> 32) as usize
    }

    pub fn unit(&mut self) -> f32 {
        unit(self.bits())
    }

    fn bits(&mut self) -> u32 {
        let [x, y, z, w, v] = self.state;
        let t = x ^ (x >> 2);
        let next = t ^ (t << 1) ^ v ^ (v << 4);
        self.state = [y, z, w, v, next];
        self.counter = self.counter.wrapping_add(362_437);
        next.wrapping_add(self.counter)
    }
}

#[inline]
fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitmix_matches_the_reference_stream() {
        // The first outputs of Vigna's splitmix64.c for seed 0.
        let mut stream = SplitMix::new(0);
        assert_eq!([stream.bits(), stream.bits()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
        assert_eq!(SplitMix::unit_at(1, 0), 0.566_561_5);
    }

    #[test]
    fn normal_draws_have_unit_variance() {
        let (mut stream, count) = (SplitMix::new(1), 100_000.0_f64);
        let draws: Vec<f64> = (0..count as usize).map(|_| stream.normal()).collect();
        let five_sigma = 5.0 / count.sqrt();
        assert!((draws.iter().sum::<f64>() / count).abs() < five_sigma);
        let variance = draws.iter().map(|x| x * x).sum::<f64>() / count;
        assert!((variance - 1.0).abs() < five_sigma * 2f64.sqrt());
    }

    #[test]
    fn every_order_of_three_is_equally_likely() {
        let mut stream = SplitMix::new(1);
        let mut seen = std::collections::BTreeMap::new();
        for _ in 0..6000 {
            let mut items = [0, 1, 2];
            stream.shuffle(&mut items);
            *seen.entry(items).or_insert(0) += 1;
        }
        assert_eq!(seen.len(), 6);
        assert!(seen.values().all(|count| (855..1145).contains(count)), "{seen:?}");
    }
}
