//! A field for marks that spread, drift and fade: up to four channels, called `a` to `d`.
//!
//! Each step moves a channel by the wind, mixes it with its 3 × 3 mean, and scales it down. The first
//! two keep its total, so only the half-life takes anything away.

use std::f32::consts::LN_2;

use crate::draw::{ColorMap, Rgb, traced};
use crate::rules::{
    Boundary, Domain, Engine, Expr, Model, Recorder, Settings, System, Vec2, World, parameters,
};
use crate::{Error, Result, Size};

pub const CHANNELS: [&str; 4] = ["a", "b", "c", "d"];
const TINTS: [Rgb; 4] = [[255, 150, 60], [60, 190, 255], [130, 235, 110], [235, 110, 235]];
/// It keeps 0.92 a step.
const HALF_LIFE: f32 = 8.312_95;

parameters! {
    /// The steps in which each channel halves.
    half_life: [Expr; 4] = [HALF_LIFE, HALF_LIFE, HALF_LIFE, HALF_LIFE] in 0.01..=1e30,
    /// How far each cell goes towards the mean of the nine round it, along each axis.
    diffusion: Expr = [1.0] in 0.0..=1.0,
    /// Cells a step.
    wind: Vec2 = [0.0, 0.0] in -1.0..=1.0,
    /// Brightens the picture.
    glow: Expr = [1.0] in 0.0..=1e6,
}

/// A trail in the model that is being recorded, whose grid has no other channels.
pub struct Trail {
    channels: usize,
    parameters: Parameters,
}

impl Trail {
    pub fn declare(model: &Recorder, channels: usize) -> Result<Self> {
        Error::unless_within("channels", channels, 1, CHANNELS.len())?;
        CHANNELS[..channels]
            .iter()
            .try_for_each(|name| model.channel(Domain::Grid, name).map(drop))?;
        Ok(Self { channels, parameters: Parameters::declare(model) })
    }

    /// An empty one with no particles.
    pub fn alone(size: Size, channels: usize, engine: &Engine) -> Result<System> {
        let model = Model::record(World { size, count: 0, boundary: Boundary::Wrap }, |model| {
            Self::declare(model, channels).map(|trail| trail.finish(model, 0.01.into()))
        });
        System::new(model?, Settings::default(), engine)
    }

    /// Adds its pass to the step, and its picture. That is half as bright as it can be at five times
    /// what `income` a step would build up.
    pub fn finish(&self, model: &Recorder, income: Expr) {
        let (p, channels) = (self.parameters, 0..self.channels);
        let kept = |channel: usize| (-LN_2 / p.half_life[channel]).exp();
        // What comes from the cell before, the cell itself and the cell after.
        let [across, down] = p.wind.0.map(|wind| {
            let side = (1.0 - wind.abs()) * p.diffusion / 3.0;
            [side + wind.max(0.0), 1.0 - wind.abs() - 2.0 * side, side - wind.min(0.0)]
        });
        let weighed = |weights: [Expr; 3], value: &dyn Fn(i32) -> Expr| {
            value(1).fused(weights[2], value(0).fused(weights[1], value(-1) * weights[0]))
        };
        let next = |channel| {
            weighed(down.map(|weight| weight * kept(channel)), &|dy| {
                weighed(across, &|dx| Expr::tap(channel, dx, dy))
            })
        };
        model.pass(
            Domain::Grid,
            &channels.clone().map(|channel| (channel, next(channel))).collect::<Vec<_>>(),
        );

        let strength = |channel| {
            let level = Expr::tap(channel, 0, 0).max(0.0)
                * (p.glow * (1.0 - kept(channel)).max(0.001) / (5.0 * income).max(1e-9));
            level / (level + 1.0)
        };
        let light = |part: usize| {
            channels.clone().fold(0.0.into(), |sum: Expr, channel| {
                (strength(channel) * strength(channel)).fused(traced(TINTS[channel])[part], sum)
            })
        };
        model.draw_cells(if self.channels == 1 {
            ColorMap::MAGMA.traced(strength(0))
        } else {
            [0, 1, 2].map(light)
        });
    }
}
