//! All that the page shows of a run. `page/types.d.ts` describes the same JSON.
//!
//! Lengths are whole centimetres and angles whole degrees. An actor is its place in `actors`.

use serde::Serialize;
use stakeout_ai::query::Report;
use stakeout_ai::{Name, Tick, Vec3};

use super::curve::Curve;
use super::graph::Graph;
use crate::judge::Comment;
use crate::run::Problem;

pub(super) type Spot = [i32; 2];

pub(super) fn centimetres(metres: f32) -> i32 {
    (f64::from(metres) * 100.0).round() as i32
}

pub(super) fn spot(point: Vec3) -> Spot {
    [point.x, point.z].map(centimetres)
}

/// A value, at each tick in which it changed.
#[derive(Serialize)]
pub(super) struct Series<T>(pub(super) Vec<(Tick, T)>);

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq + Default> Series<T> {
    /// Says whether that was a change. Before its first, a series holds the default.
    pub(super) fn set(&mut self, tick: Tick, value: T) -> bool {
        let is_change = self.last().map_or_else(|| value != T::default(), |last| *last != value);
        if is_change {
            self.0.push((tick, value));
        }
        is_change
    }

    pub(super) fn last(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }
}

#[derive(Serialize)]
pub(crate) struct Film {
    pub(super) title: String,
    pub(super) file: String,
    pub(super) rate: u32,
    /// The last tick that was run.
    pub(super) end: Tick,
    /// The tick to open at.
    pub(super) moment: Tick,
    /// The actor to open with.
    pub(super) suspect: Option<usize>,
    /// Whether an `index.html` stands beside the page.
    pub(super) has_index: bool,
    pub(super) brains: Vec<Graph>,
    pub(super) set: Set,
    pub(super) actors: Vec<Actor>,
    pub(super) events: Vec<Line>,
    pub(super) noises: Vec<Noise>,
    pub(super) failures: Vec<Failure>,
    /// The golden trace beside this run's, if they differ.
    pub(super) sides: Vec<Row>,
    /// What was left out to keep the page small.
    pub(super) omissions: Vec<String>,
}

/// What does not move.
#[derive(Serialize)]
pub(super) struct Set {
    /// The north-west and south-east corners.
    pub(super) floor: [Spot; 2],
    pub(super) tiles: Option<Tiles>,
    pub(super) walls: Vec<Wall>,
    pub(super) terrain: Vec<Terrain>,
    pub(super) regions: Vec<(Name, Vec<Spot>)>,
    pub(super) places: Vec<(Name, Spot)>,
    /// Lowest first.
    pub(super) storeys: Vec<Storey>,
    pub(super) links: Vec<Link>,
}

impl Set {
    /// The storey that a height is nearest to.
    pub(super) fn storey(&self, y: i32) -> Option<&Storey> {
        self.storeys.iter().min_by_key(|storey| storey.y.abs_diff(y))
    }
}

#[derive(Serialize)]
pub(super) struct Storey {
    pub(super) y: i32,
    /// The triangles of its floors, and of the mesh that routes are planned on.
    pub(super) ground: Vec<[Spot; 3]>,
    pub(super) mesh: Vec<[Spot; 3]>,
    /// The lines along which the walls of a mesh stand.
    pub(super) cuts: Vec<[Spot; 2]>,
}

#[derive(Serialize)]
pub(super) struct Link {
    pub(super) name: Name,
    /// Each with its height.
    pub(super) ends: [(Spot, i32); 2],
}

#[derive(Serialize)]
pub(super) struct Tiles {
    pub(super) origin: Spot,
    /// Not rounded, as a tile may be smaller than its error would allow.
    pub(super) size: f64,
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// Row by row: a cost, or 0 for a wall, and how many tiles in a row have it.
    pub(super) runs: Vec<(u8, usize)>,
}

#[derive(Serialize)]
pub(super) struct Wall {
    pub(super) name: Name,
    pub(super) outlines: Vec<Vec<Spot>>,
    pub(super) height: Option<i32>,
    /// The heights of the storeys that it stands on, unless it is on all.
    pub(super) storeys: Option<Vec<i32>>,
    pub(super) opaque: bool,
    pub(super) open: Series<bool>,
}

#[derive(Serialize)]
pub(super) struct Terrain {
    pub(super) name: Name,
    pub(super) outline: Vec<Spot>,
    pub(super) cost: Series<u8>,
}

#[derive(Serialize)]
pub(super) struct Actor {
    pub(super) name: Name,
    pub(super) team: Option<Name>,
    pub(super) radius: i32,
    pub(super) thinks: bool,
    pub(super) cones: Vec<Cone>,
    /// x, z, and the degrees to the right of east that it faces.
    pub(super) poses: Curve,
    /// To the nearest ten centimetres.
    pub(super) y: Series<i32>,
    pub(super) presence: Series<Presence>,
    pub(super) state: Series<Option<Name>>,
    pub(super) route: Series<Vec<Spot>>,
    pub(super) tracks: Series<Vec<Track>>,
    pub(super) facts: Series<Vec<(Name, String)>>,
    /// Each running task and current state, after how deep it stands.
    pub(super) tasks: Series<Vec<(usize, String)>>,
    /// Its brain's place in `brains`, and the parts of that which are active.
    pub(super) brain: Series<Option<usize>>,
    pub(super) active: Series<Vec<usize>>,
    pub(super) causes: Series<Comment>,
    pub(super) query: Series<Query>,
    /// The centre and the radius of what it has claimed.
    pub(super) claim: Series<Option<(Spot, i32)>>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Presence {
    #[default]
    Absent,
    Present,
    Disabled,
}

#[derive(Serialize)]
pub(super) struct Cone {
    pub(super) range: i32,
    pub(super) fov: f32,
    pub(super) turn: f32,
    /// Ahead, and to the right.
    pub(super) offset: Spot,
    /// The outlines of what walls hide from it.
    pub(super) shadows: Series<Vec<Vec<Spot>>>,
}

#[derive(PartialEq, Serialize)]
pub(super) struct Track {
    pub(super) who: usize,
    pub(super) seen: bool,
    pub(super) target: bool,
    /// None while that is just where the actor is.
    pub(super) at: Option<Spot>,
}

/// What became of a query's points.
#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Query {
    tests: Vec<String>,
    /// Each with its score in thousandths unless it was rejected, and what each test that it met read.
    pub(super) points: Vec<(Spot, Option<u16>, Vec<Option<f64>>)>,
}

impl From<&Report> for Query {
    fn from(report: &Report) -> Self {
        let points = report.points().iter().map(|it| {
            let readings = it.readings.iter().map(|it| Some((it.value? * 100.0).round() / 100.0));
            (spot(it.point), it.score.map(|it| (it * 1000.0).round() as u16), readings.collect())
        });
        let tests = report.query().tests().iter().map(ToString::to_string).collect();
        Self { tests, points: points.collect() }
    }
}

/// A file, a line and a column.
pub(super) type At = (String, usize, usize);

/// An event or a script action in a trace's words, with its tick and its actor.
pub(super) type Line = (Tick, Option<usize>, String);

/// Its tick, place, radius and name.
pub(super) type Noise = (Tick, Spot, i32, Name);

#[derive(Serialize)]
pub(crate) struct Failure {
    pub(super) tick: Option<Tick>,
    pub(super) message: String,
    /// The line is 0 if it is about the whole file.
    at: At,
    pub(super) source: Option<String>,
    pub(super) notes: Vec<String>,
}

impl From<&Problem> for Failure {
    fn from(problem: &Problem) -> Self {
        let (line, column) = problem.excerpt.as_ref().map_or((0, 0), |at| (at.line, at.column));
        Self {
            tick: problem.tick,
            message: problem.message.clone(),
            at: (problem.file.clone(), line, column),
            source: problem
                .excerpt
                .as_ref()
                .and_then(|at| Some(at.text.as_ref()?.trim().to_owned())),
            notes: problem.notes.iter().chain(&problem.help).cloned().collect(),
        }
    }
}

/// A line of the golden trace, and the line of this run that stands for it.
pub(super) type Row = [Option<String>; 2];
