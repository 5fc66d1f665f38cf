//! A block of numbers, and the surface on which it passes a level.
//!
//! The surface is found by marching cubes. A cube's polygons are chained from the contours on its six
//! faces, and two cubes cut the face that they share alike, so there are never any holes.

use std::sync::LazyLock;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Mesh;
use super::contours::crossings;
use crate::fields::Field;
use crate::{Error, Result, memory};

pub struct Volume {
    sides: [usize; 3],
    /// Slice by slice, and in each row by row.
    values: Vec<f32>,
}

impl Volume {
    pub fn new(sides: [usize; 3], values: impl Iterator<Item = f32>) -> Result<Self> {
        Self::ensure(sides).map(|()| Self { sides, values: values.collect() })
    }

    /// Slice `z` holds the cells at that depth.
    pub fn of_slices(slices: &[Field]) -> Result<Self> {
        slices.iter().try_for_each(|slice| slice.require("slices", "finite", f32::is_finite))?;
        Self::new(Self::sides_of(slices, "slices")?, slices.iter().flat_map(Field::values).copied())
    }

    pub(crate) fn sides_of(slices: &[Field], parameter: &'static str) -> Result<[usize; 3]> {
        let first =
            slices.first().ok_or_else(|| Error::new(parameter, "must have at least one slice"))?;
        slices.iter().try_for_each(|slice| first.same_size(slice, parameter))?;
        Ok([first.size().width(), first.size().height(), slices.len()])
    }

    /// The closed surface round the cells above `level`, with cell `(x, y, z)`'s value at its middle.
    /// Each is first averaged with those within `smooth` along each axis. Outside, all is at most 0.
    pub fn mesh(&self, level: f32, smooth: usize) -> Result<Mesh> {
        Error::unless_within("level", level.into(), -1e30, 1e30)?;
        Error::unless_within("smooth", smooth as f64, 0.0, 32.0)?;
        let margin = smooth + 1;
        let sides = self.sides.map(|side| side + 2 * margin);
        Self::ensure(sides)?;
        let strides = [1, sides[0], sides[0] * sides[1]];
        let outside = if level > 0.0 { 0.0 } else { level - level.abs().max(1.0) };
        let mut values = vec![outside; strides[2] * sides[2]];
        for (row, cells) in self.values.chunks_exact(self.sides[0]).enumerate() {
            let start = margin
                + (row % self.sides[1] + margin) * strides[1]
                + (row / self.sides[1] + margin) * strides[2];
            values[start..][..cells.len()].copy_from_slice(cells);
        }
        // The margin is wider than the blur, so nothing is carried from one row into the next.
        for stride in strides.into_iter().filter(|_| smooth > 0) {
            let from: Vec<_> =
                values.iter().map(|value| (value - outside) / (2 * smooth + 1) as f32).collect();
            values.fill(outside);
            for shift in 0..=2 * smooth {
                let [to, start] = [shift.saturating_sub(smooth), smooth.saturating_sub(shift)]
                    .map(|cells| cells * stride);
                values[to..]
                    .iter_mut()
                    .zip(&from[start..])
                    .for_each(|(value, more)| *value += more);
            }
        }
        march(&values, strides, level, margin)
    }

    fn ensure(sides: [usize; 3]) -> Result<()> {
        memory::ensure(
            "size",
            &format_args!("{sides:?}"),
            12.0 * sides.iter().map(|&side| side as f64).product::<f64>(),
        )
    }
}

/// No value on the outside of the block is above the level.
fn march(values: &[f32], strides: [usize; 3], level: f32, margin: usize) -> Result<Mesh> {
    let corners: [usize; 8] =
        std::array::from_fn(|corner| (0..3).map(|axis| (corner >> axis & 1) * strides[axis]).sum());
    let (mut vertices, mut triangles, mut known) =
        (Vec::<Vec3>::new(), Vec::new(), FxHashMap::default());
    for at in 0..values.len() - corners[7] {
        let case = (0..8).fold(0, |case, corner| {
            case | usize::from(values[at + corners[corner]] > level) << corner
        });
        for polygon in &POLYGONS[case] {
            let mut vertex = |&(corner, axis): &Edge| {
                let start = at + corners[corner];
                *known.entry(3 * start + axis).or_insert_with(|| {
                    let cell =
                        [start % strides[1], start % strides[2] / strides[1], start / strides[2]];
                    let mut point = Vec3::from(cell.map(|at| at as f32 + 0.5 - margin as f32));
                    // Kept off the corners, so that no two vertices meet when a file is read back.
                    point[axis] += ((level - values[start])
                        / (values[start + strides[axis]] - values[start]))
                        .clamp(0.002, 0.998);
                    vertices.push(point);
                    vertices.len() as u32 - 1
                })
            };
            let mut rim: Vec<_> = polygon.iter().map(&mut vertex).collect();
            // A diagonal of a long polygon could lie in a face, where the next cube has one too.
            if rim.len() > 5 {
                vertices.push(
                    rim.iter().map(|&index| vertices[index as usize]).sum::<Vec3>()
                        / rim.len() as f32,
                );
                rim = [&[vertices.len() as u32 - 1], &rim[..], &rim[..1]].concat();
            }
            triangles.extend(rim[1..].windows(2).map(|pair| [rim[0], pair[0], pair[1]]));
        }
    }
    Mesh::new(vertices.into_iter().map(Into::into).collect(), triangles)
}

/// A cube's corner, whose bits are its x, y and z, and the axis that an edge runs along from it.
type Edge = (usize, usize);

/// For each set of corners that are inside: the polygons, each anticlockwise from outside.
static POLYGONS: LazyLock<Vec<Vec<Vec<Edge>>>> = LazyLock::new(|| {
    let polygons = |case: usize| {
        let mut ways: Vec<[Edge; 2]> = Vec::new();
        for (axis, far) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let [u, v] = [1 + far, 2 - far].map(|turn| 1 << ((axis + turn) % 3));
            let corners = [0, u, u | v, v].map(|corner: usize| corner | far << axis);
            let edge = |side: usize| {
                (
                    corners[side] & corners[(side + 1) % 4],
                    (corners[side] ^ corners[(side + 1) % 4]).trailing_zeros() as usize,
                )
            };
            ways.extend(
                crossings(corners.map(|corner| case >> corner & 1 == 1)).map(|way| way.map(edge)),
            );
        }
        let mut polygons = Vec::new();
        while let Some([first, second]) = ways.pop() {
            let follow = |edge: &Edge| {
                Some(ways.swap_remove(ways.iter().position(|way| way[0] == *edge)?)[1])
            };
            polygons.push(std::iter::successors(Some(second), follow).collect::<Vec<_>>());
            debug_assert_eq!(polygons.last().and_then(|polygon| polygon.last()), Some(&first));
        }
        polygons
    };
    (0..256).map(polygons).collect()
});
