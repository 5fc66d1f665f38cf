//! Automata against the published facts about them. Life's are from the Life Lexicon.

use std::collections::HashSet;

use orbium_kernels::automata::{
    Board, Cyclic, CyclicRule, Edges, Elementary, Life, LifeRule, PatternFile, pattern,
    read_pattern,
};
use orbium_kernels::fields::Field;
use orbium_kernels::measure::Cycle;
use orbium_kernels::{Simulation, Size};

fn start(name: &str, side: usize, edges: Edges) -> Life {
    let (cells, size) = (pattern(name).unwrap(), Size::square(side).unwrap());
    let own = cells.bounds().unwrap();
    Life::of_pattern(&cells.centred(own, size, true).unwrap(), size, &LifeRule::conway(), edges)
        .unwrap()
}

#[test]
fn the_r_pentomino_peaks_at_319_and_settles_to_116() {
    for edges in [Edges::Wall, Edges::Open] {
        let (mut life, mut peak) = (start("R pentomino", 620, edges), (0, 0));
        for generation in 1..=1103 {
            life = life.step(1);
            if life.population() > peak.0 {
                peak = (life.population(), generation);
            }
        }
        assert_eq!((peak, life.population()), ((319, 821), 116));
    }
}

#[test]
fn methuselahs_settle_when_the_lexicon_says() {
    let published = [
        ("r-pentomino", 1103, Some(116)),
        ("diehard", 130, Some(0)),
        ("century", 103, Some(15)),
        ("herschel", 128, Some(24)),
        ("b-heptomino", 148, Some(28)),
        ("pi-heptomino", 173, Some(55)),
        ("thunderbird", 243, Some(46)),
        ("acorn", 5206, Some(633)),
        ("rabbits", 17331, None),
    ];
    for (name, settles, population) in published {
        let before = start(name, 64, Edges::Open).step(settles - 1);
        // Once it has settled, all that differs 60 generations on is where the gliders are.
        let unrest = |later| {
            let [now, then] = [later, later + 60].map(|n| {
                before.step(n).pattern().unwrap().cells().iter().copied().collect::<HashSet<_>>()
            });
            now.symmetric_difference(&then).count()
        };
        let counts: Vec<_> = (0..20).map(unrest).collect();
        assert!(
            counts[0] > counts[1]
                && counts[1..].iter().all(|&count| count == counts[1] && count % 10 == 0),
            "{name}: {counts:?}"
        );
        assert!(
            population.is_none_or(|population| population == before.step(1).population()),
            "{name}"
        );
    }
}

#[test]
fn a_saved_board_reads_back_the_same() {
    for (rule, edges) in
        [("Life", Edges::Wrap), ("2/13/200", Edges::Wall), ("R2,C3,S4-9,B5-6,NN", Edges::Open)]
    {
        let soup = Board::soup(Size::new(91, 30).unwrap(), 0.3, 1).unwrap();
        let life = Life::new(&soup, &rule.parse().unwrap(), edges).unwrap().step(60);
        let (text, grid) =
            (life.rle().unwrap(), (edges != Edges::Open).then_some((life.size(), edges)));
        let file = PatternFile {
            pattern: life.pattern().unwrap(),
            rule: Some(life.rule().to_string()),
            grid,
        };
        assert!(life.population() > 0 && text.lines().all(|line| line.len() <= 70));
        assert_eq!(read_pattern(&text), Ok(file));
    }
}

#[test]
fn rule_90_is_pascals_triangle_and_rule_184_keeps_its_cells() {
    let single = Field::filled(Size::row(1), 1.0).unwrap().centred(Size::row(257)).unwrap();
    let diagram = Elementary::new(90, &single).unwrap().diagram(128).unwrap();
    for (n, row) in diagram.cells().chunks(257).enumerate() {
        let odd = |x: usize| {
            (x + n)
                .checked_sub(128)
                .is_some_and(|twice| twice % 2 == 0 && n & (twice / 2) == twice / 2)
        };
        assert!(row.iter().enumerate().all(|(x, &cell)| (cell == 1) == odd(x)), "row {n}");
    }
    for width in [1, 2, 3, 63, 64, 65, 257] {
        let cells = Field::uniform(1, Size::row(width)).unwrap().map(f32::round);
        for rule in 0..=255u8 {
            let at = |x: usize| cells.values()[x % width] as u8;
            let expected: Vec<_> = (0..width)
                .map(|x| rule >> (4 * at(x + width - 1) + 2 * at(x) + at(x + 1)) & 1)
                .collect();
            assert_eq!(
                Elementary::new(rule, &cells).unwrap().step(1).unwrap().diagram(1).unwrap().cells(),
                expected
            );
        }
        assert_eq!(
            Elementary::new(184, &cells).unwrap().step(200).unwrap().population() as f64,
            cells.sum()
        );
    }
}

#[test]
fn a_cyclic_soup_moves_as_chance_says_and_then_everywhere() {
    let (rule, size) = (CyclicRule::PRESETS[0].1, Size::square(200).unwrap());
    for seed in 1..=5 {
        let soup = Cyclic::soup(rule, size, seed).unwrap();
        assert!(
            (soup.advancing() - 0.4473).abs() < 0.01 && soup.step(600).unwrap().advancing() > 0.999,
            "seed {seed}"
        );
    }
    let end = Cyclic::soup(rule, Size::square(512).unwrap(), 1).unwrap().step(400).unwrap();
    assert_eq!(end.states().field().unwrap().sum(), 1_714_741.0);
}

#[test]
fn oscillators_have_their_periods() {
    let periods = [
        ("block", 1),
        ("beehive", 1),
        ("blinker", 2),
        ("toad", 2),
        ("beacon", 2),
        ("pulsar", 3),
        ("figure-eight", 8),
        ("pentadecathlon", 15),
    ];
    for (name, period) in periods {
        assert_eq!(
            start(name, 30, Edges::Wall).cycle(period),
            Some(Cycle { start: 0, period }),
            "{name}"
        );
        assert_eq!(start(name, 30, Edges::Wall).cycle(period - 1), None, "{name}");
    }
}

#[test]
fn methuselahs_and_the_gun_reach_their_populations() {
    assert_eq!(
        start("diehard", 64, Edges::Wall).step(7).cycle(500),
        Some(Cycle { start: 130, period: 1 })
    );
    assert_eq!(start("acorn", 2800, Edges::Wall).step(5206).population(), 633);
    assert_eq!(start("ob2o$3o$bo!", 200, Edges::Wall).step(148).population(), 28);
    let gun = start("gosper_gun", 200, Edges::Wall);
    assert_eq!([gun.population(), gun.step(300).population()], [36, 86]);
}

#[test]
fn ships_move_at_their_speeds_even_across_the_seam() {
    let mut glider = start("glider", 16, Edges::Wrap);
    assert_eq!(glider.cycle(100), Some(Cycle { start: 0, period: 64 }));
    for _ in 0..64 {
        assert_eq!(glider.translation(&glider.step(4)), Ok(Some([1, 1])));
        assert_eq!(glider.step(4).translation(&glider), Ok(Some([-1, -1])));
        assert_eq!(glider.translation(&glider.step(2)), Ok(None));
        glider = glider.step(1);
    }
    for name in ["lwss", "mwss", "hwss"] {
        let ship = start(name, 16, Edges::Open);
        assert_eq!(ship.translation(&ship.step(8000)), Ok(Some([4000, 0])), "{name}");
    }
    let control = glider.with_rule(&"B34/S23".parse().unwrap(), Edges::Wrap).unwrap();
    assert_eq!(control.translation(&control.step(4)), Ok(None));
}

#[test]
fn soups_end_where_other_programs_do() {
    for (side, generations, population) in [(64, 100_000, 134), (2048, 1000, 183_370)] {
        let soup = Board::soup(Size::square(side).unwrap(), 0.35, 1).unwrap();
        assert_eq!(
            Life::new(&soup, &LifeRule::conway(), Edges::Wrap)
                .unwrap()
                .step(generations)
                .population(),
            population
        );
    }
}

#[test]
fn what_cannot_fit_is_refused() {
    let soup = Board::soup(Size::square(1_000_000_000).unwrap(), 0.5, 1);
    assert!(soup.unwrap_err().problem.contains("memory limit of 4 GiB"));
    assert!(pattern("999999999o999999999$o").unwrap_err().problem.contains("memory limit"));
    let pulsar = pattern("pulsar").unwrap();
    let own = pulsar.bounds().unwrap();
    assert!(
        pulsar
            .centred(own, Size::square(12).unwrap(), true)
            .unwrap_err()
            .problem
            .contains("13 × 13")
    );
}
