//! The search engine on problems whose answers are known, and the built-in genes and objectives.

use std::sync::Arc;

use orbium_kernels::automata::{Edges, Life, LifeRule, pattern};
use orbium_kernels::fields::lenia::LeniaRule;
use orbium_kernels::random::SplitMix;
use orbium_kernels::search::genes::{LSystemGenes, LeniaGenes, LifeGenes, Production, VectorGenes};
use orbium_kernels::search::objectives::{EdgeOfChaos, TargetDimension};
use orbium_kernels::search::{
    Archive, Axis, Comparison, Evolution, Genes, Method, Objective, Plan, Score, Search, Selection,
};
use orbium_kernels::{Result, Size};

/// Best at the origin, with a case for each axis.
struct Bowl;

impl Objective for Bowl {
    type Genome = Vec<f64>;

    fn score(&self, genome: &Vec<f64>) -> Result<Score> {
        let cases: Vec<_> = genome.iter().map(|x| -x * x).collect();
        Ok(Score { fitness: cases.iter().sum(), cases, behaviour: genome[..2].into() })
    }
}

fn bowl() -> Arc<(VectorGenes, Bowl)> {
    Arc::new((VectorGenes::new(vec![[-1.0, 1.0]; 6], 0.3).unwrap(), Bowl))
}

fn methods() -> Vec<Method> {
    let selections = [Selection::Tournament(3), Selection::Lexicase, Selection::EpsilonLexicase];
    let evolutions = selections.map(|selection| {
        Method::Evolve(Evolution { selection, immigrants: 0.1, ..Evolution::default() })
    });
    let others = [
        Method::Random { lambda: 12 },
        Method::Climb { lambda: 1, patience: 50 },
        Method::MapElites { lambda: 12, initial: 40, crossover: 0.3 },
    ];
    [others, evolutions].concat()
}

fn plan(method: Method, budget: usize, seed: u64) -> Plan<Vec<f64>> {
    let archive = Archive::new(vec![Axis { low: -1.0, high: 1.0, bins: 3 }; 2]).ok();
    Plan { method, budget, seed, start: Vec::new(), archive }
}

#[test]
fn every_method_beats_random_on_a_bowl_and_a_smaller_budget_is_the_start_of_a_larger() {
    let arms = |budget| {
        methods()
            .into_iter()
            .map(|method| (1..=10).map(|seed| plan(method, budget, seed)).collect())
            .collect()
    };
    let whole = Comparison::new(&bowl(), arms(600), &|| ()).unwrap();
    for arm in 1..methods().len() {
        assert!(whole.wins(arm, 600) >= 9, "{:?}: {:?}", methods()[arm], whole.spread(arm, 600));
    }
    for budget in [1, 7, 41, 250] {
        let part = Comparison::new(&bowl(), arms(budget), &|| ()).unwrap();
        assert!(
            (0..methods().len()).all(|arm| part.bests(arm, budget) == whole.bests(arm, budget))
        );
    }
}

#[test]
fn a_search_spends_just_its_budget_whatever_the_threads_and_steps() {
    for method in methods() {
        let (start, counted) = (
            Search::new(bowl(), plan(method, 157, 3)).unwrap(),
            std::sync::atomic::AtomicUsize::new(0),
        );
        let end = start
            .step(u64::MAX, &|| _ = counted.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
            .unwrap();
        assert_eq!((end.evaluations(), counted.into_inner()), (157, 157));
        assert!(end.records().windows(2).all(|pair| pair[0].score.fitness < pair[1].score.fitness));
        for threads in [1, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let again = pool.install(|| start.step(3, &|| ()).unwrap().finish().unwrap());
            assert!(
                (again.records(), again.history(), again.archive())
                    == (end.records(), end.history(), end.archive()),
                "{method:?}"
            );
        }
    }
}

#[test]
fn a_climber_restarts_on_a_plateau() {
    struct Flat;
    impl Objective for Flat {
        type Genome = Vec<f64>;
        fn score(&self, _: &Vec<f64>) -> Result<Score> {
            Ok(Score::of(0.0))
        }
    }
    let problem = Arc::new((VectorGenes::new(vec![[0.0, 1.0]], 0.1).unwrap(), Flat));
    let start = Search::new(
        problem,
        Plan { archive: None, ..plan(Method::Climb { lambda: 1, patience: 4 }, 20, 1) },
    )
    .unwrap();
    let restarts: Vec<_> =
        (1..=15).filter(|&steps| start.step(steps, &|| ()).unwrap().parents().is_empty()).collect();
    assert_eq!(restarts, [5, 10, 15]);
}

#[test]
fn lexicase_picks_specialists_and_a_tournament_follows_its_closed_form() {
    let scores = [[1.0, 0.0], [0.0, 1.0], [0.9, 0.9]].map(|cases| Score {
        fitness: cases[0] + 1.01 * cases[1],
        cases: cases.into(),
        ..Score::default()
    });
    let shares = |selection: Selection| {
        let (mut counts, random) = ([0.0; 3], &mut SplitMix::new(1));
        (0..20_000)
            .for_each(|_| counts[selection.choose(&scores.each_ref(), random)] += 1.0 / 20_000.0);
        counts
    };
    let is_near = |found: [f64; 3], expected: [f64; 3]| {
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.02)
    };
    assert!(
        is_near(shares(Selection::Lexicase), [0.5, 0.5, 0.0])
            && shares(Selection::Lexicase)[2] == 0.0
    );
    assert!(is_near(shares(Selection::Tournament(2)), [1.0 / 9.0, 3.0 / 9.0, 5.0 / 9.0]));
    assert!(shares(Selection::EpsilonLexicase)[2] > 0.99);
}

#[test]
fn an_archive_never_loses_a_cell_or_any_fitness() {
    let mut search = Search::new(bowl(), plan(methods()[2], 400, 1)).unwrap();
    while !search.is_done() {
        let next = search.step(1, &|| ()).unwrap();
        let [before, after] = [&search, &next].map(|search| search.archive().unwrap().elites());
        assert!(
            before.iter().all(|(cell, elite)| after[cell].score.fitness >= elite.score.fitness)
        );
        assert!(
            after
                .iter()
                .all(|(cell, elite)| cell[0] == (((elite.genome[0] + 1.0) * 1.5) as usize).min(2))
        );
        search = next;
    }
    assert_eq!(search.archive().unwrap().coverage(), 1.0);
}

/// Every genome in a long line of descent.
fn lineage<G: Genes>(genes: &G) -> Vec<G::Genome> {
    let random = &mut SplitMix::new(1);
    let mut line = vec![genes.random(random)];
    for _ in 0..300 {
        let crossed = genes.cross([&line[line.len() - 1], &genes.random(random)], random);
        line.push(genes.mutate(&crossed, random));
    }
    assert!(line.iter().all(|genome| genes.check(genome).is_ok()));
    line
}

#[test]
fn genomes_stay_within_their_kinds() {
    for radius in [1, 2, 6] {
        let (genes, random) = (LifeGenes::new(radius).unwrap(), &mut SplitMix::new(2));
        for rule in lineage(&genes) {
            let mutant = genes.mutate(&rule, random);
            let entries = (0..=rule.neighbourhood().cells())
                .flat_map(|count| [(false, count), (true, count)]);
            let flips = entries
                .filter(|&(alive, count)| rule.lives(alive, count) != mutant.lives(alive, count))
                .count();
            assert!(
                (1..=2).contains(&flips)
                    && !rule.lives(false, 0)
                    && rule.to_string().parse() == Ok(rule)
            );
        }
    }
    let lenia = lineage(
        &LeniaGenes::new(LeniaRule { shells: vec![1.0; 3], ..LeniaRule::default() }).unwrap(),
    );
    assert!(
        lenia
            .iter()
            .all(|rule| (0.05..=0.4).contains(&rule.mu) && (0.006..=0.07).contains(&rule.sigma))
    );
    let judge = TargetDimension { target: 1.7, generations: 2 };
    for genome in lineage(&LSystemGenes::new(9, 25.0).unwrap()) {
        assert!(
            genome.rules.len() <= "F -> ".len() + 9
                && genome.rules.matches('[').count() == genome.rules.matches(']').count()
        );
        assert!(judge.score(&genome).is_ok());
    }
}

#[test]
fn the_edge_of_chaos_of_a_blinker_is_its_closed_form() {
    let board = Life::of_pattern(
        &pattern("blinker").unwrap(),
        Size::square(5).unwrap(),
        &LifeRule::conway(),
        Edges::Wrap,
    )
    .unwrap();
    let judge = EdgeOfChaos::new(vec![board.clone()], 2, 6).unwrap();
    let score = judge.score(&LifeRule::conway()).unwrap();
    assert_eq!(score.behaviour, [0.12, 0.16]);
    assert!((score.fitness - 0.16 * libm::exp(-0.5 * 4.0 / 9.0)).abs() < 1e-12);
    assert_eq!(judge.score(&"B/S".parse().unwrap()).unwrap().fitness, -1.0);
    // On a board of 5², a cell at radius 2 sees all the rest: every cell flips in each generation.
    assert_eq!(
        board
            .with_rule(&"R2,C2,S,B1-24".parse().unwrap(), Edges::Wrap)
            .unwrap()
            .activity(4)
            .unwrap()
            .1,
        1.0
    );
}

#[test]
fn a_line_has_dimension_one_and_a_filled_square_two() {
    let dimension = |axiom: &str, rules: &str, generations| {
        let genome = Production { axiom: axiom.into(), rules: rules.into(), angle: 90.0 };
        TargetDimension { target: 1.7, generations }.score(&genome).unwrap().behaviour[0]
    };
    assert!((dimension("F", "F -> FF", 6) - 1.0).abs() < 0.1);
    assert!((dimension("A", "A -> +BF-AFA-FB+; B -> -AF+BFB+FA-", 7) - 2.0).abs() < 0.03);
}
