//! What the fluid and the soft bodies share: weight, a hand to grab with, and walls to bounce off.

use super::built_in::sides;
use crate::rules::{Expr, Vec2, World, parameters};

pub const VELOCITY: usize = 2;

parameters! {
    /// In units a second squared.
    gravity: Vec2 = [0.0, 1500.0] in -1e5..=1e5,
    /// The share of its speed into a wall that a particle leaves it with.
    bounce: Expr = [0.25] in 0.0..=1.0,
    /// Whether the hand is closed.
    grab: Expr = [0.0] in 0.0..=1.0 => ["false", "true"],
    /// Where the hand is.
    target: Vec2 = [0.0, 0.0] in -1e9..=1e9,
    /// How hard it pulls at its middle, in units a second squared.
    pull: Expr = [6000.0] in -1e5..=1e5,
    /// How far it reaches.
    reach: Expr = [140.0] in 1e-3..=1e6,
}

/// The new position and velocity, from the velocity that a particle's neighbours have left it with. No
/// step is longer than `stride`, so that none passes through another.
pub(super) fn moved(
    p: Parameters,
    velocity: Vec2,
    stride: Expr,
    world: World,
) -> Vec<(usize, Expr)> {
    let (position, dt) = (Vec2::position(), Expr::dt());
    let grip = (1.0 - (p.target - position).length() / p.reach).max(0.0) * p.grab;
    // The hand also drags, or what it holds would swing through it for ever.
    let held = (p.target - position).unit() * (grip * p.pull) - velocity * (grip * 8.0);
    let velocity = (velocity + (p.gravity + held) * dt).capped(stride / dt.max(1e-9));
    let free = position + velocity * dt;
    // Each is put a little off the wall by chance, or those on it would lie in one line for good.
    let gap = Expr::random() * stride * 0.02;
    let walled = free
        .zip(sides(world), |at, side| at.lt(0.0).select(gap, side.lt(at).select(side - gap, at)));
    let bounced = velocity.zip(free.zip(walled, Expr::equals), |speed, is_free| {
        is_free.select(speed, -speed * p.bounce)
    });
    [walled.to(0), bounced.to(VELOCITY)].concat()
}
