//! Meshes.

use orbium_kernels::geometry::{Mesh, Volume};

use super::fields::Grid;
use crate::script::declare::{Api, Object, Unused, options};

options! {
    pub struct Surface {
        /// The surface encloses the values above this. 0.5 by default.
        level: f64,
        /// Each value is first averaged with those this many cells each way. 0 by default.
        smooth: usize,
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Meshes", "A closed surface of triangles. It is drawn as seen along z. In a still figure it can be turned round, and saved as STL or OBJ.");
    api.declare("mesh(slices, options)", "The surface of a volume, which is given as a field for each z. It closes over the volume's sides.", |slices: Vec<Grid>, surface: Surface| {
        surface.of(&Volume::of_slices(&slices.into_iter().map(|slice| slice.0).collect::<Vec<_>>())?)
    })
    .when_unused(Unused::Show);
    api.declare("mesh.triangles", "How many triangles and vertices it has.", |mesh: Mesh| {
        mesh.triangles().len()
    });
    api.declare("mesh.vertices", "", |mesh: Mesh| mesh.vertices().len());
    api.declare("mesh.watertight", "Whether each edge is between exactly two triangles that face the same way. So is an empty mesh.", |mesh: Mesh| mesh.is_watertight());
    api.declare(
        "mesh.euler",
        "Vertices − edges + triangles: 2 for each closed piece, less 2 for each handle.",
        |mesh: Mesh| mesh.euler(),
    );
    api.declare("mesh.area", "Its area, and the volume that it encloses.", |mesh: Mesh| {
        mesh.area()
    });
    api.declare("mesh.volume", "", |mesh: Mesh| mesh.volume());
    api.object::<Mesh>();
}

impl Surface {
    pub fn of(&self, volume: &Volume) -> orbium_kernels::Result<Mesh> {
        volume.mesh(self.level.unwrap_or(0.5) as f32, self.smooth.unwrap_or(0))
    }
}

impl Object for Mesh {
    const NAME: &'static str = "Mesh";

    fn describe(&self) -> String {
        format!("Mesh({} triangles)", self.triangles().len())
    }
}
