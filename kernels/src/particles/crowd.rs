//! Any system's particles, read back to be measured or drawn as lines.

use glam::DVec3;

use crate::geometry::{Lines, Polyline, Style};
use crate::rules::{Boundary, Domain, System};
use crate::{Error, Result, Size, measure};

pub struct Crowd<'a>(pub &'a System);

impl Crowd<'_> {
    pub fn positions(&self) -> Result<Vec<DVec3>> {
        self.vectors("")
    }

    pub fn velocities(&self) -> Result<Vec<DVec3>> {
        self.vectors("velocity.")
    }

    pub fn mean_speed(&self) -> Result<f64> {
        self.velocities().map(|velocities| {
            velocities.iter().map(|velocity| velocity.length()).sum::<f64>()
                / velocities.len() as f64
        })
    }

    /// Over the whole crowd, or between those within a radius of each other.
    pub fn polarization(&self, within: Option<f64>) -> Result<f64> {
        let Some(radius) = within else { return Ok(measure::polarization(&self.velocities()?)) };
        Error::unless_within("radius", radius, 0.0, 1e15)?;
        Ok(measure::local_polarization(
            &self.positions()?,
            &self.velocities()?,
            radius,
            self.torus(),
        ))
    }

    pub fn neighbour_distances(&self) -> Result<Vec<f64>> {
        Ok(measure::neighbour_distances(&self.positions()?, self.torus()))
    }

    /// A dot for each particle, with a fainter tail behind it, in the window of the world.
    pub fn streaks(&self, tail: f64) -> Result<Lines> {
        Error::unless_within("length", tail, 0.0, 1e15)?;
        let (size, style) = (self.0.model().world.size, Style::default());
        let streak = |(at, velocity): (DVec3, DVec3)| {
            let behind = at - velocity.normalize_or_zero() * tail;
            [
                Polyline::open(vec![behind.into(), at.into()], Style { opacity: 0.4, ..style }),
                Polyline::open(vec![at.into()], Style { width: 2.5, ..style }),
            ]
        };
        let lines = self.positions()?.into_iter().zip(self.velocities()?).flat_map(streak);
        Lines::new(lines.collect())?.framed([0.0, 0.0, size.width() as f64, size.height() as f64])
    }

    fn torus(&self) -> Option<Size> {
        Some(self.0.model().world)
            .filter(|world| world.boundary == Boundary::Wrap)
            .map(|world| world.size)
    }

    /// From the channels whose names are `prefix` and an axis. There need be no z.
    fn vectors(&self, prefix: &str) -> Result<Vec<DVec3>> {
        let mut vectors = vec![DVec3::ZERO; self.0.model().world.count];
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            match self.0.model().find(Domain::Particles, &format!("{prefix}{name}")) {
                Some(channel) => {
                    let values = self.0.channel(Domain::Particles, channel)?;
                    vectors
                        .iter_mut()
                        .zip(values.values())
                        .for_each(|(vector, &value)| vector[axis] = value.into());
                }
                None if axis == 2 => {}
                None => {
                    return Err(Error::new(
                        "system",
                        format!("has no particles with a channel `{prefix}{name}`"),
                    ));
                }
            }
        }
        Ok(vectors)
    }
}
