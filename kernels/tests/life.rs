//! Life against the published facts about it (the Life Lexicon).

use orbium_kernels::Size;
use orbium_kernels::automata::{Board, Edges, Life, LifeRule, pattern};
use orbium_kernels::measure::Cycle;

fn start(name: &str, side: usize, edges: Edges) -> Life {
    let board = Board::centred(&pattern(name).unwrap(), Size::square(side).unwrap()).unwrap();
    Life::new(&board, LifeRule::CONWAY, edges)
}

#[test]
fn the_r_pentomino_peaks_at_319_and_settles_to_116() {
    let (mut life, mut peak) = (start("R pentomino", 620, Edges::Wall), (0, 0));
    for generation in 1..=1103 {
        life = life.step(1);
        if life.population() > peak.0 {
            peak = (life.population(), generation);
        }
    }
    assert_eq!((peak, life.population()), ((319, 821), 116));
    let bounds = life.board().bounds().unwrap();
    assert!(bounds.left > 0 && bounds.top > 0 && bounds.right < 619 && bounds.bottom < 619);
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
        assert_eq!(glider.translation(&glider.step(4)), Some([1, 1]));
        assert_eq!(glider.step(4).translation(&glider), Some([-1, -1]));
        assert_eq!(glider.translation(&glider.step(2)), None);
        glider = glider.step(1);
    }
    let ship = start("lwss", 100, Edges::Wall);
    assert_eq!(ship.translation(&ship.step(80)), Some([40, 0]));
    let control = glider.with_rule("B34/S23".parse().unwrap());
    assert_eq!(control.translation(&control.step(4)), None);
}

#[test]
fn soups_end_where_other_programs_do() {
    for (side, generations, population) in [(64, 100_000, 134), (2048, 1000, 183_370)] {
        let soup = Board::soup(Size::square(side).unwrap(), 0.35, 1).unwrap();
        assert_eq!(
            Life::new(&soup, LifeRule::CONWAY, Edges::Wrap).step(generations).population(),
            population
        );
    }
}

#[test]
fn what_cannot_fit_is_refused() {
    let refusal = |result: orbium_kernels::Result<Board>| result.unwrap_err().to_string();
    assert!(
        refusal(Board::soup(Size::square(1_000_000_000).unwrap(), 0.5, 1))
            .contains("memory limit of 4 GiB")
    );
    assert!(refusal(pattern("999999999o999999999$o")).contains("memory limit"));
    assert!(
        refusal(Board::centred(&pattern("pulsar").unwrap(), Size::square(12).unwrap()))
            .contains("13 × 13")
    );
}
