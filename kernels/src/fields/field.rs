//! A grid of numbers: what models are read through, and what authors build start states from.

use std::sync::Arc;

use rayon::prelude::*;

use crate::draw::{ColorMap, Picture};
use crate::random::SplitMix;
use crate::{Error, Result, Size};

/// Values are row-major, and shared between copies.
#[derive(Debug, Clone)]
pub struct Field {
    size: Size,
    values: Arc<Vec<f32>>,
    scale: Scale,
}

/// How a field is coloured. It comes from what the field means, never from the values in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub name: Option<&'static str>,
    pub colors: ColorMap,
    pub low: f32,
    pub high: f32,
}

impl Scale {
    pub const UNIT: Self = Self { name: None, colors: ColorMap::VIRIDIS, low: 0.0, high: 1.0 };

    /// From 0 to `high`.
    pub const fn named(name: &'static str, colors: ColorMap, high: f32) -> Self {
        Self { name: Some(name), colors, low: 0.0, high }
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::UNIT
    }
}

/// Cells to a thread's share of element-wise work.
const GRAIN: usize = 1 << 16;

impl Field {
    pub fn new(size: Size, values: Vec<f32>) -> Result<Self> {
        if values.len() != size.cells() {
            let problem =
                format!("{size} takes {} values, but there are {}", size.cells(), values.len());
            return Err(Error::new("size", problem));
        }
        Ok(Self::of(size, values, Scale::default()))
    }

    pub fn filled(size: Size, value: f32) -> Result<Self> {
        Self::new(size, vec![value; size.fits(4.0)?.cells()])
    }

    /// Cell `i` is draw `i` of the seed's SplitMix64 stream.
    pub fn uniform(seed: u64, size: Size) -> Result<Self> {
        let cells = (0..size.fits(4.0)?.cells()).into_par_iter().with_min_len(GRAIN);
        Self::new(size, cells.map(|index| SplitMix::unit_at(seed, index as u64)).collect())
    }

    /// Each cell's column, and each cell's row.
    pub fn coordinates(size: Size) -> Result<[Self; 2]> {
        let (width, cells) = (size.width(), 0..size.fits(8.0)?.cells());
        let (x, y) = cells.map(|index| ((index % width) as f32, (index / width) as f32)).unzip();
        Ok([Self::new(size, x)?, Self::new(size, y)?])
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn scale(&self) -> Scale {
        self.scale
    }

    pub fn get(&self, x: usize, y: usize) -> Result<f32> {
        self.holds(x, y, Size::square(1)?).map(|()| self.values[y * self.size.width() + x])
    }

    /// Summed in `f64`, in eight interleaved parts so that the order is fixed and still fast.
    pub fn sum(&self) -> f64 {
        let mut parts = [0.0; 8];
        let (whole, rest) = self.values.as_chunks::<8>();
        let mut add = |chunk: &[f32]| {
            parts.iter_mut().zip(chunk).for_each(|(part, &v)| *part += f64::from(v))
        };
        whole.iter().for_each(|chunk| add(chunk));
        add(rest);
        parts.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.sum() / self.size.cells() as f64
    }

    /// The least and the greatest value. Both are NaN if any value is.
    pub fn range(&self) -> [f32; 2] {
        // Flipping a negative number's other bits makes floats sort as integers, which vectorises.
        let order = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
        let keys = self.values.iter().map(|value| order(value.to_bits().cast_signed()));
        let (low, high) =
            keys.fold((i32::MAX, i32::MIN), |(low, high), key| (low.min(key), high.max(key)));
        let ends = [low, high].map(|key| f32::from_bits(order(key).cast_unsigned()));
        if ends.iter().any(|end| end.is_nan()) { [f32::NAN; 2] } else { ends }
    }

    pub fn map(&self, each: impl Fn(f32) -> f32 + Sync) -> Self {
        let values = self.values.par_iter().with_min_len(GRAIN).map(|&value| each(value));
        Self::of(self.size, values.collect(), Scale::default())
    }

    pub fn zip(&self, other: &Self, each: impl Fn(f32, f32) -> f32 + Sync) -> Result<Self> {
        self.same_size(other, "size")?;
        let pairs = self.values.par_iter().zip(other.values()).with_min_len(GRAIN);
        Self::new(self.size, pairs.map(|(&a, &b)| each(a, b)).collect())
    }

    /// Writes `patch` with its top-left corner at `(x, y)`. It must lie wholly inside.
    pub fn paste(&mut self, patch: &Self, x: usize, y: usize) -> Result<()> {
        self.holds(x, y, patch.size)?;
        let rows = Arc::make_mut(&mut self.values).chunks_exact_mut(self.size.width()).skip(y);
        for (row, from) in rows.zip(patch.values.chunks_exact(patch.size.width())) {
            row[x..x + from.len()].copy_from_slice(from);
        }
        Ok(())
    }

    /// In the middle of a field of 0s.
    pub fn centred(&self, size: Size) -> Result<Self> {
        let spare = size
            .width()
            .checked_sub(self.size.width())
            .zip(size.height().checked_sub(self.size.height()));
        let (across, down) = spare.ok_or_else(|| {
            Error::new("size", format!("{size} is too small for cells of {}", self.size))
        })?;
        let mut whole = Self::filled(size, 0.0)?;
        whole.paste(self, across / 2, down / 2).map(|()| whole)
    }

    pub fn crop(&self, x: usize, y: usize, size: Size) -> Result<Self> {
        self.holds(x, y, size)?;
        let rows = self.values.chunks_exact(self.size.width()).skip(y).take(size.height());
        Ok(Self::of(
            size,
            rows.map(|row| &row[x..x + size.width()]).collect::<Vec<_>>().concat(),
            self.scale,
        ))
    }

    pub fn picture(&self, scale: Scale) -> Result<Picture> {
        Picture::of_field(self, scale)
    }

    pub(crate) fn with_scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    pub(crate) fn of(size: Size, values: Vec<f32>, scale: Scale) -> Self {
        Self { size, values: Arc::new(values), scale }
    }

    /// Refuses the field, as `parameter`, at its first value that is not `wanted`.
    pub(crate) fn require(
        &self,
        parameter: &'static str,
        wanted: &str,
        accepts: impl Fn(f32) -> bool,
    ) -> Result<()> {
        let Some(index) = self.values.iter().position(|&value| !accepts(value)) else {
            return Ok(());
        };
        let (value, x, y) =
            (self.values[index], index % self.size.width(), index / self.size.width());
        Err(Error::new(
            parameter,
            format!("must be {wanted} everywhere, but is {value} at ({x}, {y})"),
        ))
    }

    pub(crate) fn same_size(&self, other: &Self, parameter: &'static str) -> Result<()> {
        if self.size == other.size {
            return Ok(());
        }
        Err(Error::new(
            parameter,
            format!("must match: one field is {} and the other {}", self.size, other.size),
        ))
    }

    fn holds(&self, x: usize, y: usize, part: Size) -> Result<()> {
        let axes = [
            ("x", x, part.width(), self.size.width()),
            ("y", y, part.height(), self.size.height()),
        ];
        match axes.into_iter().find(|&(_, start, length, side)| start.saturating_add(length) > side)
        {
            Some((axis, ..)) => Err(Error::new(
                axis,
                format!("puts {part} at ({x}, {y}), outside a field of {}", self.size),
            )),
            None => Ok(()),
        }
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.values() == other.values()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn reductions_equal_plain_ones(values in prop::collection::vec(-1000..1000i16, 1..100)) {
            let size = Size::new(values.len(), 1).unwrap();
            let field = Field::new(size, values.iter().map(|&v| f32::from(v)).collect()).unwrap();
            assert_eq!(field.sum(), values.iter().map(|&v| f64::from(v)).sum::<f64>());
            assert_eq!(field.range(), [values.iter().min(), values.iter().max()].map(|v| f32::from(*v.unwrap())));
        }

        #[test]
        fn a_crop_returns_what_was_pasted(x in 0..9usize, y in 0..5usize, seed: u64) {
            let blank = Field::filled(Size::new(11, 8).unwrap(), 0.0).unwrap();
            let (patch, mut pasted) = (Field::uniform(seed, Size::new(3, 4).unwrap()).unwrap(), blank.clone());
            pasted.paste(&patch, x, y).unwrap();
            assert_eq!(pasted.crop(x, y, patch.size()).unwrap(), patch);
            assert_eq!((pasted.sum(), blank.sum()), (patch.sum(), 0.0));
        }
    }

    #[test]
    fn nan_is_never_hidden_from_the_range() {
        for nan in [f32::NAN, -f32::NAN] {
            let field = Field::new(Size::new(3, 1).unwrap(), vec![1.0, nan, -1.0]).unwrap();
            assert!(field.range().iter().all(|end| end.is_nan()));
        }
    }
}
