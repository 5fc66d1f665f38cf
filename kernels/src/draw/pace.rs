//! Which steps of a run a clip shows.

use crate::{Error, Result};

/// The step that each frame shows, rising from 0 to `steps`. The gaps grow geometrically, the last
/// being `ramp` times the first. No step is shown twice, so there may be fewer than `frames`.
pub fn pace(steps: usize, frames: usize, ramp: f64) -> Result<Vec<usize>> {
    Error::unless_within("frames", frames as f64, 2.0, 10_000.0)?;
    Error::unless_within("ramp", ramp, 0.000_001, 1_000_000.0)?;
    let gaps = (frames - 1).min(steps);
    let growth = libm::log(ramp) / (gaps.max(2) - 1) as f64;
    let share = |frame: f64| match growth {
        0.0 => frame / gaps as f64,
        _ => libm::expm1(growth * frame) / libm::expm1(growth * gaps as f64),
    };
    let mut moments = vec![0];
    for frame in 1..=gaps {
        let ideal = if frame == gaps {
            steps
        } else {
            (steps as f64 * share(frame as f64)).round() as usize
        };
        moments.push(ideal.clamp(moments[frame - 1] + 1, steps - (gaps - frame)));
    }
    Ok(moments)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_ramp_spends_the_frames_early() {
        let moments = pace(6000, 141, 40.0).unwrap();
        assert!((moments[70] as f64 / (6000.0 / (1.0 + 40f64.sqrt())) - 1.0).abs() < 0.015);
        let fine = pace(6_000_000, 141, 40.0).unwrap();
        assert!(((fine[140] - fine[139]) as f64 / fine[1] as f64 - 40.0).abs() < 0.01);
        assert_eq!(pace(8, 5, 1.0).unwrap(), [0, 2, 4, 6, 8]);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn frames_rise_from_the_first_step_to_the_last(steps in 1..500usize, frames in 2..300usize, power in -13.0..13.0) {
            let moments = pace(steps, frames, libm::exp(power)).unwrap();
            assert_eq!((moments[0], moments[moments.len() - 1], moments.len()), (0, steps, frames.min(steps + 1)));
            assert!(moments.is_sorted_by(|a, b| a < b));
        }
    }
}
