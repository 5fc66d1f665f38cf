//! Lenia against what is known of Orbium, and against Life.

use orbium_kernels::Size;
use orbium_kernels::automata::{Board, Edges, Life, LifeRule};
use orbium_kernels::fields::lenia::{Core, Creature, Growth, Lenia, LeniaRule, Outcome, Run};
use orbium_kernels::measure::morphology;

fn orbium(mu: f64) -> Lenia {
    let creature = Creature::orbium();
    Lenia::new(
        &LeniaRule { mu, ..creature.rule.clone() },
        &creature.cells,
        creature.room().unwrap(),
    )
    .unwrap()
}

#[test]
fn orbium_has_its_published_cells_mass_and_velocity() {
    let (Creature { rule, cells }, start) = (Creature::orbium(), orbium(0.15));
    assert_eq!(
        (cells.size(), (255.0 * cells.sum()).round()),
        (Size::square(20).unwrap(), 19_600.0)
    );
    assert_eq!(
        (cells.values().iter().filter(|&&value| value > 0.0).count(), rule.taps().unwrap().len()),
        (222, 516)
    );
    for (steps, total) in [(0, 76.863), (1, 74.943), (10, 73.854)] {
        assert!((start.step(steps).field().sum() - total).abs() < 0.002, "step {steps}");
    }
    let run = Run::new(&start.step(50), 1000).unwrap();
    assert!(run.masses.iter().all(|mass| (73.0..74.2).contains(&(mass * 4096.0))));
    assert!((run.drift() / 1000.0 - 0.62).abs() < 0.005, "{:?}", run.displacement);
    let [across, down] =
        Run::new(&start.step(50), 150).unwrap().displacement.map(|way| way / 150.0);
    assert!((across - 0.232).abs() < 0.005 && (down - 0.578).abs() < 0.005, "{across} {down}");
}

#[test]
fn orbium_lives_only_in_its_shape_and_in_a_band_of_rules() {
    let run = |lenia: Lenia| Run::new(&lenia, 300).unwrap();
    for mu in [0.13, 0.14, 0.15, 0.16] {
        let run = run(orbium(mu));
        assert!(
            run.outcome() == Outcome::Bounded && run.mass() < 0.02 && run.drift() > 150.0,
            "mu {mu}"
        );
    }
    assert!(morphology(&run(orbium(0.12)).end.field(), None).unwrap().features > 15);
    assert_eq!(run(orbium(0.17)).outcome(), Outcome::Death);
    for seed in 1..=20 {
        let shuffled = orbium(0.15).shuffled(seed).unwrap();
        assert!((shuffled.field().sum() - 76.863).abs() < 0.001);
        assert_eq!(run(shuffled).outcome(), Outcome::Death, "seed {seed}");
    }
}

#[test]
fn the_discrete_limit_is_life() {
    let rule = LeniaRule {
        radius: 2.0,
        t: 1.0,
        mu: 0.35,
        sigma: 0.07,
        shells: vec![1.0],
        core: Core::Staircase,
        growth: Growth::Step,
    };
    for (width, height) in [(32, 32), (37, 61), (3, 100), (256, 150)] {
        let size = Size::new(width, height).unwrap();
        let life = Life::new(&Board::soup(size, 0.4, 1).unwrap(), &LifeRule::conway(), Edges::Wrap)
            .unwrap();
        assert!(
            Lenia::new(&rule, &life.field().unwrap(), size).unwrap().step(200).field()
                == life.step(200).field().unwrap(),
            "{size}"
        );
    }
}
