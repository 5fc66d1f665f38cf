//! Seeded random numbers, one at a time.

use std::sync::{Arc, Mutex, PoisonError};

use orbium_kernels::random::SplitMix;
use rhai::Dynamic;

use crate::script::declare::{Api, Finite, Object, arg};
use crate::script::problem::{Failure, Outcome};

pub fn declare(api: &mut Api) {
    api.topic(
        "Random numbers",
        "Nothing is random without a seed. A generator is the one value that changes: its copies share one stream, so passing it \
         to a function does not repeat its draws.",
    );
    api.declare(
        "rng(seed)",
        "A SplitMix64 generator. The seed is 1 by default.",
        |seed: Option<Seed>| {
            Generator(Arc::new(Mutex::new(SplitMix::new(seed.unwrap_or_default().0))))
        },
    );
    api.declare(
        "rng.float()",
        "A float from 0 up to 1, as `uniform` would give it, or from `low` up to `high`.",
        |rng: Generator| rng.draw(SplitMix::unit),
    );
    api.declare("rng.float(low, high)", "", |rng: Generator, Finite(low), Finite(high)| {
        ordered(low <= high).map(|()| low + (high - low) * f64::from(rng.draw(SplitMix::unit)))
    });
    api.declare(
        "rng.int(high)",
        "A whole number from 0, or from `low`, up to but not including `high`.",
        |rng, high| int(rng, 0, high),
    );
    api.declare("rng.int(low, high)", "", int);
    api.declare(
        "rng.normal()",
        "A draw from the normal distribution with mean 0 and variance 1.",
        |rng: Generator| rng.draw(SplitMix::normal),
    );
    api.declare(
        "rng.pick(items)",
        "One item of an array.",
        |rng: Generator, mut items: Vec<Dynamic>| match items.len() as u64 {
            0 => Err(Failure::about("items", "is empty")),
            count => Ok(items.swap_remove(rng.draw(|stream| stream.below(count)) as usize)),
        },
    );
    api.declare(
        "rng.shuffled(items)",
        "The items in a random order.",
        |rng: Generator, mut items: Vec<Dynamic>| {
            rng.draw(|stream| stream.shuffle(&mut items));
            items
        },
    );
    api.object::<Generator>();
}

fn int(rng: Generator, low: i64, high: i64) -> Outcome<i64> {
    ordered(low < high)
        .map(|()| low.wrapping_add_unsigned(rng.draw(|stream| stream.below(high.abs_diff(low)))))
}

fn ordered(holds: bool) -> Outcome<()> {
    if holds {
        Ok(())
    } else {
        Err(Failure::about("high", "must be above the lowest value that can be drawn"))
    }
}

#[derive(Clone, Copy)]
pub struct Seed(pub u64);
arg!(Seed, i64::expects(), [i64, f64], |value| i64::take(value)
    .map(|seed| Seed(seed.cast_unsigned())));

impl Default for Seed {
    fn default() -> Self {
        Self(1)
    }
}

#[derive(Clone)]
pub struct Generator(Arc<Mutex<SplitMix>>);

impl Generator {
    /// A script's generator, seeded by a draw from a kernel's.
    pub fn split(random: &mut SplitMix) -> Dynamic {
        Dynamic::from(Self(Arc::new(Mutex::new(SplitMix::new(random.below(u64::MAX))))))
    }

    /// As [`Self::draw`], for draws that may call back into the script.
    pub fn lend<T>(&self, draw: impl FnOnce(&mut SplitMix) -> T) -> T {
        draw(&mut SplitMix::new(self.draw(|stream| stream.below(u64::MAX))))
    }

    fn draw<T>(&self, draw: impl FnOnce(&mut SplitMix) -> T) -> T {
        draw(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Object for Generator {
    const NAME: &'static str = "Generator";

    fn describe(&self) -> String {
        Self::NAME.into()
    }
}
