//! TSPLIB's formats, and the Ant System against every tour of a few cities.

use orbium_kernels::Simulation;
use orbium_kernels::search::{AntColony, AntParams, Cities};

fn shortest(cities: &Cities, tour: &mut [usize], fixed: usize) -> f64 {
    let tried = (fixed..tour.len()).map(|next| {
        tour.swap(fixed, next);
        let length = shortest(cities, tour, fixed + 1);
        tour.swap(fixed, next);
        length
    });
    tried.reduce(f64::min).unwrap_or_else(|| cities.length(tour))
}

#[test]
fn the_best_tour_only_shortens_and_ends_near_the_shortest() {
    for seed in 1..=10 {
        let cities = Cities::scattered(8, [100.0, 60.0], seed).unwrap();
        let least = shortest(&cities, &mut [0, 1, 2, 3, 4, 5, 6, 7], 1);
        let first = AntColony::new(
            cities,
            AntParams { ants: Some(30), beta: 2.0, ..AntParams::default() },
            seed,
        )
        .unwrap();
        let (mut colony, mut last) = (first.clone(), f64::INFINITY);
        for _ in 0..30 {
            colony = colony.step(1).unwrap();
            let (length, tour) = colony.best().unwrap();
            assert!(
                length <= last && length >= least - 1e-9 && length == colony.cities().length(tour)
            );
            assert!((0..8).all(|city| tour.contains(&city)));
            last = length;
        }
        assert!(last < 1.01 * least && colony.same(&first.step(30).unwrap()).unwrap(), "{seed}");
    }
}

#[test]
fn each_layout_of_a_matrix_gives_the_same_distances() {
    let layouts = [
        ("FULL_MATRIX", "0 1 2 3\n1 0 4 5\n2 4 0 6\n3 5 6 0"),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1\n2 4\n3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
    ];
    for (format, numbers) in layouts {
        let text = format!(
            "DIMENSION: 4\r\nEDGE_WEIGHT_TYPE : EXPLICIT\r\nEDGE_WEIGHT_FORMAT:{format}\r\nEDGE_WEIGHT_SECTION\r\n{numbers}\r\nEOF"
        );
        let cities = Cities::read_tsplib(&text).unwrap();
        assert_eq!(
            [cities.distances_from(1), cities.distances_from(3)],
            [[1.0, 0.0, 4.0, 5.0], [3.0, 5.0, 6.0, 0.0]],
            "{format}"
        );
    }
}

#[test]
fn each_kind_of_file_has_its_own_distance_or_is_refused() {
    let file = |kind: &str, second: &str| {
        Cities::read_tsplib(&format!(
            "TYPE: TSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n1 0 0\n{second}\n"
        ))
    };
    // 1° 30′ along the equator is 166.98 km, and the format adds 1 before it rounds down.
    for (kind, place, distance) in [
        ("EUC_2D", "1 1", 1.0),
        ("CEIL_2D", "1 1", 2.0),
        ("MAN_2D", "3 4", 7.0),
        ("MAX_2D", "3 4", 4.0),
        ("ATT", "30 40", 16.0),
        ("GEO", "0 1.30", 167.0),
    ] {
        assert_eq!(
            file(kind, &format!("2 {place}")).unwrap().distances_from(0)[1],
            distance,
            "{kind}"
        );
    }
    for (kind, second, cause) in [
        ("XRAY1", "2 1 1", "XRAY1"),
        ("EUC_2D", "", "only up to 1"),
        ("EUC_2D", "2 1,5 1", "line 6"),
        ("EUC_2D", "2 nan 1", "NaN apart"),
    ] {
        let problem = file(kind, second).unwrap_err().problem;
        assert!(problem.contains(cause), "{problem}");
    }
}
