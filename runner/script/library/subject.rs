//! The values that can be drawn as a picture.

use std::any::TypeId;
use std::sync::Arc;

use orbium_kernels::Result;
use orbium_kernels::draw::{Canvas, Picture};
use orbium_kernels::fields::Field;
use orbium_kernels::fields::lenia::Run;
use orbium_kernels::geometry::{Lines, Mesh};
use rhai::Dynamic;

use super::figures::Image;
use super::simulation::AnySimulation;
use crate::events::{Saved, Solid};
use crate::script::declare::{Arg, Mismatch};
use crate::script::problem::Outcome;

/// A still figure carries its board or its lines as a file, if it has no more cells or segments.
const MAX_SAVED: usize = 200_000;

macro_rules! subjects {
    ($($kind:ident),+) => {
        pub enum Subject {
            Simulation(AnySimulation),
            $($kind($kind)),+
        }

        impl Arg for Subject {
            fn expects() -> String {
                "a simulation, a field, an image, lines or a mesh".into()
            }

            fn types() -> Vec<TypeId> {
                [AnySimulation::types(), vec![$(TypeId::of::<$kind>()),+]].concat()
            }

            fn take(value: Dynamic) -> std::result::Result<Self, Mismatch> {
                $(if value.is::<$kind>() {
                    return Ok(Self::$kind(value.cast()));
                })+
                AnySimulation::take(value).map(Self::Simulation)
            }
        }
    };
}

subjects!(Image, Field, Canvas, Lines, Mesh, Run);

impl Subject {
    pub fn picture(self) -> Outcome<Picture> {
        Ok(match self {
            Self::Simulation(sim) => sim.picture()?,
            Self::Image(image) => Arc::unwrap_or_clone(image.0),
            Self::Field(field) => field.picture(field.scale())?,
            Self::Canvas(canvas) => canvas.picture()?,
            Self::Lines(lines) => lines.picture()?,
            Self::Mesh(mesh) => mesh.picture()?,
            Self::Run(run) => run.picture()?,
        })
    }

    /// If it is a whole scene, that as a shape to turn round. Even the frames of a clip carry it.
    pub fn scene(&self) -> Result<Option<Solid>> {
        Ok(match self {
            Self::Simulation(AnySimulation::Organism(organism)) => {
                Some(Solid::of_mesh(&organism.scene(None, None, None)?))
            }
            Self::Mesh(mesh) => mesh.stage().map(|_| Solid::of_mesh(mesh)),
            Self::Lines(lines) => lines.up().map(|_| Solid::of_lines(lines)),
            _ => None,
        })
    }

    /// What goes with its picture in a still figure: a file to save, and a shape to turn round.
    pub fn extras(&self) -> Result<(Option<Saved>, Option<Solid>)> {
        let lines = match self {
            Self::Simulation(AnySimulation::Life(life))
                if life.population() <= MAX_SAVED as u64 =>
            {
                return Ok((Some(Saved { extension: "rle".into(), text: life.rle()? }), None));
            }
            Self::Mesh(mesh) => return Ok((None, Some(Solid::of_mesh(mesh)))),
            Self::Simulation(AnySimulation::LSystem(system)) => system.lines()?,
            Self::Simulation(AnySimulation::Colonization(tree)) => tree.lines()?,
            Self::Lines(lines) => lines.clone(),
            _ => return Ok((None, self.scene()?)),
        };
        if lines.polylines().iter().map(|line| line.points.len()).sum::<usize>() > 2 * MAX_SAVED {
            return Ok((None, None));
        }
        let solid =
            (lines.has_depth() && lines.backdrop().is_none()).then(|| Solid::of_lines(&lines));
        Ok((Some(Saved { extension: "svg".into(), text: lines.svg() }), solid))
    }
}
