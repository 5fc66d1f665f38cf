//! Archives of elites, and the file that they are saved as.

use std::sync::Arc;

use orbium_kernels::Size;
use orbium_kernels::fields::Field;
use orbium_kernels::search::{self, Axis, Candidate};
use rhai::Dynamic;
use serde::{Deserialize, Serialize};

use super::super::json::{self, Json};
use super::{Scored, candidate};
use crate::script::declare::{Api, Object, Unused, options};
use crate::script::problem::{Failure, Outcome};

/// Of the file. Every later release must read it.
const FORMAT: u32 = 1;

options! {
    struct Start {
        /// `[low, high]` for each number of the objective's behaviour.
        axes: Vec<[f64; 2]>,
        /// How many cells lie along each axis. 10 by default.
        bins: Vec<usize>,
        /// In place of those: a file of what `archive.json()` gives.
        file: String,
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Archives", "An archive keeps the fittest genome in each cell of a grid over behaviour. One that lies off the grid counts as in the nearest cell.");
    api.declare("archive(options)", "An empty archive, or a saved one.", start);
    api.declare("archive.add(genome, score)", "The archive, with this genome in it if it is the best in its cell. `score` is as `evaluate` gives it.", |archive: Archive, genome: Json, Scored(score)| {
        let mut archive = archive.into_inner();
        archive.offer(Arc::new(Candidate { genome, score: score.checked()?, generation: 0, evaluation: 0 })).map(|()| Archive::new(archive))
    })
    .when_unused(Unused::Assign);
    api.declare(
        "archive.elites",
        "In order of cell, each as `search.best` is, with its `cell` as an array of bins.",
        |archive: Archive| {
            let elite = |(cell, elite): (&Vec<usize>, &Arc<_>)| {
                let cell =
                    Dynamic::from_array(cell.iter().map(|&bin| (bin as i64).into()).collect());
                candidate(elite).into_iter().chain([("cell".into(), cell)]).collect::<rhai::Map>()
            };
            archive.0.elites().iter().map(elite).collect::<Vec<_>>()
        },
    )
    .with_keys(&["cell"]);
    api.declare("archive.cells", "How many cells it has, the share that are filled, the sum of their fitness, and how many genomes lay off the grid.", |archive: Archive| archive.0.cells());
    api.declare("archive.coverage", "", |archive: Archive| archive.0.coverage());
    api.declare("archive.qd_score", "", |archive: Archive| archive.0.qd_score());
    api.declare("archive.off_grid", "", |archive: Archive| archive.0.off_grid);
    api.declare(
        "archive.field()",
        "For one axis or two: each cell's fitness, or NaN. The first axis runs across.",
        field,
    );
    api.declare("archive.json()", "The text of a file for `download`.", |Archive(archive)| {
        let (axes, elites) = (archive.axes().into(), archive.elites().values().cloned().collect());
        format!(
            "{:#}\n",
            json::plain(&Saved { format: FORMAT, axes, off_grid: archive.off_grid, elites })
        )
    });
    api.object::<Archive>();
}

#[derive(Clone)]
pub struct Archive(Arc<search::Archive<Json>>);

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    axes: Vec<Axis>,
    off_grid: usize,
    elites: Vec<Arc<Candidate<Json>>>,
}

impl Archive {
    pub fn new(archive: search::Archive<Json>) -> Self {
        Self(Arc::new(archive))
    }

    pub fn into_inner(self) -> search::Archive<Json> {
        Arc::unwrap_or_clone(self.0)
    }
}

fn start(Start { axes, bins, file }: Start) -> Outcome<Archive> {
    let (ranges, bins) = match (axes, bins, file) {
        (None, None, Some(path)) => return load(&json::read("file", &path)?),
        (Some(ranges), bins, None) => (ranges.clone(), bins.unwrap_or(vec![10; ranges.len()])),
        _ => {
            return Err(Failure::new("an archive needs `axes`, with any `bins`, or else a `file`"));
        }
    };
    if bins.len() != ranges.len() {
        return Err(Failure::about(
            "bins",
            format!("must have a number for each of the {} axes", ranges.len()),
        ));
    }
    Ok(Archive::new(search::Archive::new(
        ranges.into_iter().zip(bins).map(|([low, high], bins)| Axis { low, high, bins }).collect(),
    )?))
}

fn load(json: &Json) -> Outcome<Archive> {
    if let Some(format) = json["format"].as_u64().filter(|&format| format != u64::from(FORMAT)) {
        return Err(Failure::about(
            "file",
            format!("is an archive in format {format}, but this Orbium reads format {FORMAT}"),
        ));
    }
    let Saved { axes, off_grid, elites, .. } = json::typed("file", json)?;
    let mut archive = search::Archive::new(axes)?;
    elites.into_iter().try_for_each(|elite| archive.offer(elite))?;
    archive.off_grid = off_grid;
    Ok(Archive::new(archive))
}

fn field(Archive(archive): Archive) -> Outcome<Field> {
    let size = match archive.axes() {
        [across] => Size::new(across.bins, 1)?,
        [across, down] => Size::new(across.bins, down.bins)?,
        axes => {
            return Err(Failure::new(format!(
                "an archive with {} axes is not a field",
                axes.len()
            )));
        }
    };
    let mut values = vec![f32::NAN; size.fits(4.0)?.cells()];
    for (cell, elite) in archive.elites() {
        values[cell[0] + cell.get(1).unwrap_or(&0) * size.width()] = elite.score.fitness as f32;
    }
    Ok(Field::new(size, values)?)
}

impl Object for Archive {
    const NAME: &'static str = "Archive";

    fn describe(&self) -> String {
        format!(
            "Archive({} of {} cells, QD score {:.3})",
            self.0.elites().len(),
            self.0.cells(),
            self.0.qd_score()
        )
    }
}
