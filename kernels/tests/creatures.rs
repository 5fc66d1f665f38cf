//! Flat creatures against mechanics, and growing ones against their rules.

use std::sync::Arc;

use orbium_kernels::creatures::evolving::{
    Body, BodyGenes, Conditions, Creature, Foot, Habitat, Joint, Physique,
};
use orbium_kernels::creatures::growing::{
    Edge, Genome, GrowthGenes, Obstacle, Op, Organism, Setting, When,
};
use orbium_kernels::random::SplitMix;
use orbium_kernels::rules::{Domain, Expr};
use orbium_kernels::search::Genes;
use orbium_kernels::{Error, Simulation};

/// Each foot feels a push along x, and a drag.
fn habitat(push: f32, drag: f32) -> Arc<Habitat> {
    let made = Habitat::new(Conditions::default(), |model| {
        model.pass(
            Domain::Particles,
            &[(10, push - Expr::own(2) * drag), (11, Expr::own(3) * -drag)],
        );
        Ok::<_, Error>(())
    });
    Arc::new(made.unwrap())
}

/// Every body in a long line of descent.
fn bodies(count: usize) -> Vec<Body> {
    let (genes, random) = (BodyGenes::new([4, 12], 14, 0.5, 0.5).unwrap(), &mut SplitMix::new(1));
    let child = |parent: &Body| {
        Some(genes.mutate(&genes.cross([parent, &genes.random(random)], random), random))
    };
    std::iter::successors(Some(genes.random(&mut SplitMix::new(2))), child).take(count).collect()
}

#[test]
fn bred_bodies_keep_their_limits() {
    for body in bodies(1000) {
        let count = body.feet.len();
        let stepping = body.feet.iter().filter(|foot| foot.duty > 0.0).count();
        assert!(
            body.check().is_ok()
                && (4..=12).contains(&count)
                && (count - 1..=14).contains(&body.edges.len())
                && !body.joints.is_empty()
        );
        assert!(
            stepping >= count / 2
                && count - stepping >= count / 2
                && (0..count).all(|foot| (1..=4).contains(&body.neighbours(foot).len()))
        );
    }
}

#[test]
fn with_no_contact_the_centre_stays_put_while_the_body_moves() {
    for body in bodies(200).into_iter().step_by(10) {
        let start = Creature::new(body, habitat(0.0, 0.0), None).unwrap();
        let end = start.step(1000).unwrap();
        assert!(
            !end.exploded()
                && end.centre().distance(start.centre()) < 1e-9
                && end.points() != start.points()
        );
        assert!(
            end.stretch_and_effort()[0] < 0.01
                && start.step(333).unwrap().step(667).unwrap().same(&end).unwrap()
        );
    }
}

#[test]
fn a_push_reaches_the_speed_at_which_any_drag_balances_it() {
    let feet = [[0.0, 0.0], [0.0, 1.0]].map(|at| Foot { at, ..Foot::default() }).into();
    let body = Body { feet, edges: vec![[0, 1]], joints: Vec::new(), genes: Physique::default() };
    for drag in [2.0, 180.0, 4000.0] {
        let later =
            Creature::new(body.clone(), habitat(drag, drag), None).unwrap().step(1200).unwrap();
        // Each point has a mass of 0.85, and also loses 0.032 of its speed in each step.
        let (speed, expected) = (
            later.step(120).unwrap().centre().x - later.centre().x,
            f64::from(drag / (drag + 0.85 * 0.032 * 120.0)),
        );
        assert!((speed / expected - 1.0).abs() < 1e-4, "{drag}: {speed} against {expected}");
    }
}

#[test]
fn a_joint_and_a_foot_follow_their_curves() {
    let joint = Joint { pivot: 1, ends: [0, 2], knots: [0.1, 0.5, -0.3, 0.2] };
    assert!(
        (0..8).all(|knot| (joint.signal(knot as f64 / 4.0) - joint.knots[knot % 4]).abs() < 1e-12)
    );
    let foot = Foot { phase: 0.95, duty: 0.4, smooth: 0.5, ..Foot::default() };
    assert!(
        [(0.95, 1.0), (0.1, 0.5), (0.2, 0.0), (0.8, 0.5)].iter().all(|&(phase, contact)| (foot
            .contact(phase)
            - contact)
            .abs()
            < 1e-9)
    );

    let feet = [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]].map(|at| Foot { at, ..Foot::default() }).into();
    let body = Body {
        feet,
        edges: vec![[0, 1], [1, 2]],
        joints: vec![Joint { knots: [0.4; 4], ..joint }],
        genes: Physique::default(),
    };
    let end = Creature::new(body, habitat(0.0, 0.0), None).unwrap().step(1200).unwrap();
    let [from, to] = [0, 2].map(|foot| end.points()[foot] - end.points()[1]);
    assert!(
        (libm::atan2(from.perp_dot(to), from.dot(to)) - std::f64::consts::FRAC_PI_2 - 0.4).abs()
            < 1e-3
    );
}

fn crawler(generations: u32) -> Genome {
    let divide = Edge {
        when: When { generation: Some([0, generations - 1]), ..When::default() },
        ..Edge::new("back", "back", Op::Divide)
    };
    let edges = vec![
        divide,
        Edge { bilateral: true, ..Edge::new("back", "leg", Op::Bud) },
        Edge::new("back", "tail", Op::Bud),
    ];
    Genome { edges, ..Genome::default() }
}

fn count(organism: &Organism, role: &str) -> usize {
    organism.parts().iter().filter(|part| part.role == role).count()
}

#[test]
fn division_doubles_and_every_tail_but_the_last_is_refused() {
    for generations in 1..=3 {
        let adult = Organism::new(crawler(generations), Setting::default()).unwrap().grown();
        let segments = 1 << generations;
        assert_eq!(
            ["back", "leg", "tail"].map(|role| count(&adult, role)),
            [segments, 2 * segments, 1]
        );
        let is_behind = |obstacle, part| matches!(obstacle, Obstacle::Part(other) if adult.parts()[other].parent() == Some(part));
        assert!(
            adult.refusals().len() == segments - 1
                && adult
                    .refusals()
                    .iter()
                    .all(|refusal| refusal.edge == Some(2)
                        && is_behind(refusal.obstacle, refusal.part))
        );
        // What is not body is still in store. The first cube was free.
        let total: f32 = adult.parts().iter().map(|part| part.material + part.volume()).sum();
        assert!((total - 2.0).abs() < 0.01, "{total}");
    }
}

#[test]
fn steps_add_up_and_the_motors_wait_for_growth_to_end() {
    let [on, off] = [true, false]
        .map(|motors| Organism::new(crawler(2), Setting { motors, ..Setting::default() }).unwrap());
    assert!(on.grown().with(false, 1.0).unwrap().same(&off.grown()).unwrap());
    let by_steps = (0..40).fold(on.clone(), |organism, _| organism.step(9).unwrap());
    assert!(by_steps.same(&on.step(360).unwrap()).unwrap());
    assert!(on.step(600).unwrap().travel() > 1.0 && off.step(600).unwrap().travel() < 0.05);
}

#[test]
fn endless_division_stops_at_the_limit_and_a_small_yolk_stunts() {
    let limited =
        Organism::new(crawler(99), Setting { limit: 24, ..Setting::default() }).unwrap().grown();
    assert!(limited.parts().len() == 24 && limited.refusals()[0].obstacle == Obstacle::Limit);
    let stunted =
        Organism::new(Genome { yolk: 0.005, ..crawler(2) }, Setting::default()).unwrap().grown();
    assert!(stunted.parts().len() == 1 && stunted.steps() < 120);
}

#[test]
fn bred_genomes_are_valid_and_none_gains_energy_with_its_motors_off() {
    let random = &mut SplitMix::new(1);
    for _ in 0..25 {
        let parents = [GrowthGenes.random(random), GrowthGenes.mutate(&crawler(1), random)];
        let genome = (0..20).fold(GrowthGenes.cross(parents.each_ref(), random), |genome, _| {
            GrowthGenes.mutate(&genome, random)
        });
        let settled =
            Organism::new(genome, Setting { motors: false, limit: 12, ..Setting::default() })
                .unwrap()
                .grown()
                .step(120)
                .unwrap();
        let (before, after) = (settled.energy(), settled.step(300).unwrap().energy());
        assert!(after < 1.01 * before, "{before} to {after}: {:?}", settled.genome());
    }
}
