//! A genome that passes its check can be built, and can take its first steps.
#![no_main]

use std::sync::{Arc, LazyLock};

use orbium_kernels::creatures::evolving::{Body, Conditions, Creature, Habitat};
use orbium_kernels::creatures::growing::{Genome, Organism, Setting};
use orbium_kernels::rules::{Domain, Expr};
use orbium_kernels::{Error, Simulation};

static HABITAT: LazyLock<Arc<Habitat>> = LazyLock::new(|| {
    let habitat = Habitat::new(Conditions::default(), |model| {
        model.pass(Domain::Particles, &[(10, Expr::own(2) * -0.5)]);
        Ok::<_, Error>(())
    });
    Arc::new(habitat.unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(genome) = serde_json::from_str::<Genome>(text) {
        let setting = Setting { limit: 6, ..Setting::default() };
        let _ = Organism::new(genome, setting).and_then(|egg| egg.step(3));
    }
    if let Ok(body) = serde_json::from_str::<Body>(text) {
        let _ = Creature::new(body, HABITAT.clone(), None).and_then(|creature| creature.step(3));
    }
});
