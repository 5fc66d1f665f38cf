//! Reading cities from a TSPLIB file (Reinelt, 1991).

use std::collections::HashMap;

use glam::DVec3;

use super::Cities;
use super::cities::MAX_CITIES;
use crate::{Error, Result};

impl Cities {
    /// A symmetric problem, with the distances that its own rule gives. North is drawn upwards.
    pub fn read_tsplib(text: &str) -> Result<Self> {
        let refuse = |problem: String| Error::new("file", format!("cannot be read: {problem}"));
        let (keys, sections) = split(text).map_err(refuse)?;
        let key = |name: &str| {
            keys.get(name).and_then(|value| value.split_whitespace().next()).unwrap_or_default()
        };
        if !["TSP", ""].contains(&key("TYPE")) {
            return Err(refuse(format!("its TYPE is {}, and only TSP is supported", key("TYPE"))));
        }
        if sections.contains_key("FIXED_EDGES_SECTION") {
            return Err(refuse("it has fixed edges, which are not supported".into()));
        }
        let count: usize =
            key("DIMENSION").parse().map_err(|_| refuse("it has no DIMENSION".into()))?;
        Error::unless_within("file", count, 2, MAX_CITIES)
            .map_err(|error| refuse(format!("its DIMENSION {}", error.problem)))?;
        let (kind, section) = (key("EDGE_WEIGHT_TYPE"), |name: &str| {
            sections.get(name).map_or(&[][..], Vec::as_slice)
        });
        let points = |name: &str, axes: usize| {
            let rows: Vec<_> = section(name)
                .chunks(1 + axes)
                .zip(1..)
                .take_while(|&(row, number)| row.len() > axes && row[0] == f64::from(number))
                .collect();
            let points = rows
                .iter()
                .map(|(row, _)| DVec3::new(row[1], row[2], row.get(3).copied().unwrap_or(0.0)));
            let is_whole = rows.len() == count && section(name).len() == count * (1 + axes);
            is_whole.then(|| points.collect::<Vec<_>>()).ok_or_else(|| {
                refuse(format!(
                    "its {name} must list cities 1 to {count} in order, and does so only up to {}",
                    rows.len().min(count)
                ))
            })
        };
        let upright = |points: &[DVec3]| {
            points
                .iter()
                .map(|&point| {
                    if kind == "GEO" {
                        DVec3::new(point.y, -point.x, 0.0)
                    } else {
                        point * DVec3::new(1.0, -1.0, 1.0)
                    }
                })
                .collect()
        };
        if kind == "EXPLICIT" {
            let matrix = matrix(key("EDGE_WEIGHT_FORMAT"), section("EDGE_WEIGHT_SECTION"), count)
                .map_err(refuse)?;
            let ring = (0..count)
                .map(|city| libm::sincos(std::f64::consts::TAU * city as f64 / count as f64))
                .map(|(y, x)| DVec3::new(x, y, 0.0));
            let places = points("DISPLAY_DATA_SECTION", 2).unwrap_or_else(|_| ring.collect());
            return Self::measured(upright(&places), "file", |from, to| matrix[from * count + to]);
        }
        let rule = distance_rule(kind).ok_or_else(|| {
            refuse(format!("its EDGE_WEIGHT_TYPE is {kind:?}, which is not supported"))
        })?;
        let points = points("NODE_COORD_SECTION", if kind.ends_with("3D") { 3 } else { 2 })?;
        Self::measured(upright(&points), "file", |from, to| rule(points[from], points[to]))
    }
}

type Parts = (HashMap<String, String>, HashMap<String, Vec<f64>>);

/// The `KEY : value` lines, and the numbers under each section's heading, all in capitals.
fn split(text: &str) -> Result<Parts, String> {
    let (mut keys, mut sections, mut section) = (HashMap::new(), HashMap::<_, Vec<_>>::new(), None);
    let text = text.to_ascii_uppercase().replace("\r\n", "\n");
    for (number, line) in
        (1..).zip(text.split(['\n', '\r']).map(str::trim)).take_while(|&(_, line)| line != "EOF")
    {
        let (key, value) =
            line.split_once(':').map_or((line, None), |(key, value)| (key.trim(), Some(value)));
        match (value, &section) {
            _ if line.is_empty() => {}
            _ if key.ends_with("_SECTION") => section = Some(key.to_owned()),
            (Some(value), _) => _ = keys.insert(key.to_owned(), value.to_owned()),
            (None, Some(name)) => {
                let numbers = line.split_whitespace().map(|word| {
                    word.parse::<f64>()
                        .map_err(|_| format!("line {number}: {word:?} is not a number"))
                });
                sections
                    .entry(name.clone())
                    .or_default()
                    .extend(numbers.collect::<Result<Vec<_>, _>>()?);
            }
            (None, None) => {
                return Err(format!("line {number} is not `KEY : value`, nor in a section"));
            }
        }
    }
    Ok((keys, sections))
}

fn distance_rule(kind: &str) -> Option<fn(DVec3, DVec3) -> f64> {
    Some(match kind {
        "EUC_2D" | "EUC_3D" => |a, b| a.distance(b).round(),
        "CEIL_2D" => |a, b| a.distance(b).ceil(),
        "MAN_2D" | "MAN_3D" => |a, b| (a - b).abs().element_sum().round(),
        "MAX_2D" | "MAX_3D" => |a, b| (a - b).abs().max_element().round(),
        "ATT" => |a, b| (a.distance_squared(b) / 10.0).sqrt().ceil(),
        "GEO" => |a, b| {
            // Degrees, then minutes after the point. The format fixes its own π, and the Earth's radius.
            #[allow(clippy::approx_constant, reason = "published lengths depend on it")]
            let [a, b] = [a, b].map(|place| {
                (place.trunc() + (place - place.trunc()) * 5.0 / 3.0) * 3.141592 / 180.0
            });
            let [across, apart, together] = [a.y - b.y, a.x - b.x, a.x + b.x].map(libm::cos);
            (6378.388
                * libm::acos((0.5 * ((1.0 + across) * apart - (1.0 - across) * together)).min(1.0))
                + 1.0)
                .trunc()
        },
        _ => return None,
    })
}

fn matrix(format: &str, numbers: &[f64], count: usize) -> Result<Vec<f64>, String> {
    let is_given: fn(usize, usize) -> bool = match format {
        "FULL_MATRIX" => |_, _| true,
        "UPPER_ROW" | "LOWER_COL" => |row, column| column > row,
        "LOWER_ROW" | "UPPER_COL" => |row, column| column < row,
        "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => |row, column| column >= row,
        "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => |row, column| column <= row,
        _ => return Err(format!("its EDGE_WEIGHT_FORMAT is {format:?}, which is not supported")),
    };
    let places = || {
        (0..count * count)
            .map(|at| (at / count, at % count))
            .filter(|&(row, column)| is_given(row, column))
    };
    if places().count() != numbers.len() {
        return Err(format!(
            "its EDGE_WEIGHT_SECTION must have {} numbers, but has {}",
            places().count(),
            numbers.len()
        ));
    }
    let mut matrix = vec![0.0; count * count];
    places().zip(numbers).for_each(|((row, column), &number)| {
        [matrix[row * count + column], matrix[column * count + row]] = [number; 2]
    });
    if format == "FULL_MATRIX" && matrix != numbers {
        Err("its distances are not the same both ways".into())
    } else {
        Ok(matrix)
    }
}
