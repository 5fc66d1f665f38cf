//! A shape in three dimensions, as the browser's GPU takes it.

use orbium_kernels::geometry::{Lines, Mesh};
use serde::{Deserialize, Serialize};

/// A mesh, or else segments. All numbers are little-endian.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Solid {
    /// Three 32-bit floats for each vertex. Without triangles, each two are a segment, or a dot if
    /// they are the same.
    #[serde(with = "serde_bytes")]
    #[cfg_attr(test, ts(type = "Uint8Array<ArrayBuffer>"))]
    pub points: Vec<u8>,
    /// Three 32-bit indices for each.
    #[serde(with = "serde_bytes")]
    #[cfg_attr(test, ts(type = "Uint8Array<ArrayBuffer>"))]
    pub triangles: Vec<u8>,
    /// For each run of segments that look alike: how many there are, their colour, opacity and width.
    pub strokes: Vec<(usize, [u8; 3], f32, f32)>,
    /// The left, top, right and bottom of the picture. A mesh's holds the sphere round its bounds.
    pub window: [f64; 4],
    /// For a whole scene: the axis through the origin that it is turned round.
    pub up: Option<[f64; 3]>,
    /// Three bytes for each triangle, or for none.
    #[serde(with = "serde_bytes")]
    #[cfg_attr(test, ts(type = "Uint8Array<ArrayBuffer>"))]
    pub colors: Vec<u8>,
}

impl Solid {
    pub fn of_mesh(mesh: &Mesh) -> Self {
        let points =
            mesh.vertices().as_flattened().iter().flat_map(|at| at.to_le_bytes()).collect();
        let triangles =
            mesh.triangles().as_flattened().iter().flat_map(|at| at.to_le_bytes()).collect();
        let (centre, reach) = mesh.view();
        let ([x, y], [across, down]) = mesh
            .stage()
            .map_or(([centre.x, centre.y], [reach; 2]), |stage| ([0.0; 2], stage.reach));
        let (up, colors) = mesh.stage().map(|stage| (stage.up, stage.colors.concat())).unzip();
        let window = [x - across, y - down, x + across, y + down].map(f64::from);
        Self {
            points,
            triangles,
            strokes: Vec::new(),
            window,
            up,
            colors: colors.unwrap_or_default(),
        }
    }

    pub fn of_lines(lines: &Lines) -> Self {
        // Runs are by style, so that a tree of a few widths is a few things to draw.
        let mut sorted: Vec<_> = lines
            .polylines()
            .iter()
            .map(|line| {
                (
                    (
                        line.style.color,
                        line.style.opacity.to_bits(),
                        (4.0 * line.style.width).ceil() as u32,
                    ),
                    line,
                )
            })
            .collect();
        sorted.sort_by_key(|&(look, _)| look);
        let (mut points, mut strokes) = (Vec::new(), Vec::new());
        for run in sorted.chunk_by(|a, b| a.0 == b.0) {
            let (ends, style): (Vec<_>, _) =
                (run.iter().flat_map(|(_, line)| line.marks()).collect(), run[0].1.style);
            points.extend(
                ends.as_flattened()
                    .iter()
                    .flat_map(|end| end.as_vec3().to_array())
                    .flat_map(f32::to_le_bytes),
            );
            strokes.push((ends.len(), style.color, style.opacity, style.width));
        }
        Self {
            points,
            triangles: Vec::new(),
            strokes,
            window: lines.window(),
            up: lines.up(),
            colors: Vec::new(),
        }
    }

    pub fn mesh(&self) -> Option<Mesh> {
        fn triples<T>(bytes: &[u8], read: fn([u8; 4]) -> T) -> Vec<[T; 3]> {
            bytes
                .as_chunks::<4>()
                .0
                .as_chunks::<3>()
                .0
                .iter()
                .map(|three| three.map(read))
                .collect()
        }
        let mesh = Mesh::new(
            triples(&self.points, f32::from_le_bytes),
            triples(&self.triangles, u32::from_le_bytes),
        );
        mesh.ok().filter(|_| self.strokes.is_empty())
    }
}
