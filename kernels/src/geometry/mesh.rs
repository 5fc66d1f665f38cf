//! A surface of triangles.

use std::fmt::Write;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::draw::{Picture, Rgb, shading};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub struct Mesh {
    vertices: Arc<Vec<[f32; 3]>>,
    /// Each is anticlockwise from outside.
    triangles: Arc<Vec<[u32; 3]>>,
    stage: Option<Arc<Stage>>,
}

/// How a mesh that is a whole scene is shown. The view is centred on the origin.
#[derive(Debug, Clone, PartialEq)]
pub struct Stage {
    /// Of each triangle, with the lighting in it.
    pub colors: Vec<Rgb>,
    /// Half of the view's width and height.
    pub reach: [f32; 2],
    /// What it is turned round.
    pub up: [f64; 3],
    pub legend: Option<String>,
}

impl Mesh {
    pub fn new(vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        vertices
            .as_flattened()
            .iter()
            .try_for_each(|&at| Error::unless_within("vertices", at.into(), -1e15, 1e15))?;
        if let Some(index) =
            triangles.as_flattened().iter().find(|&&index| index as usize >= vertices.len())
        {
            return Err(Error::new(
                "triangles",
                format!("name vertex {index}, but there are {}", vertices.len()),
            ));
        }
        Ok(Self { vertices: Arc::new(vertices), triangles: Arc::new(triangles), stage: None })
    }

    pub(crate) fn staged(self, stage: Stage) -> Self {
        Self { stage: Some(Arc::new(stage)), ..self }
    }

    pub fn stage(&self) -> Option<&Stage> {
        self.stage.as_deref()
    }

    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.vertices
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Whether each edge is between exactly two triangles, which run along it opposite ways. That is
    /// so of an empty mesh.
    pub fn is_watertight(&self) -> bool {
        self.edges().chunk_by(|a, b| a.0 == b.0).all(|uses| matches!(uses, [(_, false), (_, true)]))
    }

    /// Vertices − edges + triangles: 2 for each closed piece, less 2 for each handle.
    pub fn euler(&self) -> i64 {
        (self.vertices.len() + self.triangles.len()) as i64
            - self.edges().chunk_by(|a, b| a.0 == b.0).count() as i64
    }

    pub fn area(&self) -> f64 {
        self.corners().fold(0.0, |sum, [a, b, c]| sum + (b - a).cross(c - a).length() / 2.0)
    }

    /// What a watertight mesh encloses.
    pub fn volume(&self) -> f64 {
        self.corners().fold(0.0, |sum, [a, b, c]| sum + a.dot(b.cross(c)) / 6.0)
    }

    /// The middle of its bounds, and a radius round that which holds it however it is turned.
    pub fn view(&self) -> (Vec3, f32) {
        let points = || self.vertices.iter().map(|&point| Vec3::from(point));
        let centre =
            (points().fold(Vec3::MAX, Vec3::min) + points().fold(Vec3::MIN, Vec3::max)) / 2.0;
        (centre, 1.05 * points().map(|point| point.distance(centre)).fold(1e-9, f32::max))
    }

    /// Seen along z, and lit.
    pub fn picture(&self) -> Result<Picture> {
        shading::draw(self)
    }

    /// The binary form.
    pub fn stl(&self) -> Vec<u8> {
        let mut bytes = [&[0; 80][..], &(self.triangles.len() as u32).to_le_bytes()].concat();
        for [a, b, c] in self.corners() {
            let vectors = [(b - a).cross(c - a).normalize_or_zero(), a, b, c];
            bytes.extend(
                vectors
                    .iter()
                    .flat_map(|vector| vector.as_vec3().to_array())
                    .flat_map(f32::to_le_bytes)
                    .chain([0; 2]),
            );
        }
        bytes
    }

    pub fn obj(&self) -> String {
        let mut text = String::new();
        let _ = self.vertices.iter().try_for_each(|[x, y, z]| writeln!(text, "v {x} {y} {z}"));
        let _ = self
            .triangles
            .iter()
            .try_for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1));
        text
    }

    fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| {
            triangle.map(|index| Vec3::from(self.vertices[index as usize]).as_dvec3())
        })
    }

    /// Each triangle's sides in order, as their ends, lower first, and whether they run that way.
    fn edges(&self) -> Vec<(u64, bool)> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut edges: Vec<_> = sides
            .map(|(from, to)| (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), from < to))
            .collect();
        edges.sort_unstable();
        edges
    }
}
