//! The parts that a trace's lines are made of.

use std::fmt::{self, Display};

use stakeout_ai::Vec3;
use stakeout_ai::geometry::WallId;

use crate::scenario::Scenario;
use crate::text::Point;

/// The points of a route or a move that are spelt out. Its length stands for the rest.
const POINTS_SHOWN: usize = 16;

/// Who did what, and then any details.
pub(crate) struct Words {
    gist: String,
    details: Vec<String>,
}

impl Words {
    pub(crate) fn new(gist: impl Into<String>) -> Self {
        Self { gist: gist.into(), details: Vec::new() }
    }

    pub(crate) fn with(mut self, detail: impl Into<Option<String>>) -> Self {
        self.details.extend(detail.into());
        self
    }

    pub(crate) fn at(self, point: Vec3) -> Self {
        self.with(format!("at {}", Point(point)))
    }

    /// `via (1, 2) (3, 4) to (5, 6)`
    pub(crate) fn along(self, points: &[Vec3]) -> Self {
        let Some((end, between)) = points.split_last() else { return self };
        let mut text = String::from(if between.is_empty() { "" } else { "via " });
        text.extend(between.iter().take(POINTS_SHOWN).map(|&point| format!("{} ", Point(point))));
        if between.len() > POINTS_SHOWN {
            text += &format!("and {} more ", between.len() - POINTS_SHOWN);
        }
        self.with(format!("{text}to {}", Point(*end)))
    }
}

impl Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.details.as_slice() {
            [] => f.write_str(&self.gist),
            details => write!(f, "{}: {}", self.gist, details.join(", ")),
        }
    }
}

/// A point of the compass if it is one, to the precision shown, or else the unit vector.
pub(crate) fn direction(facing: Vec3) -> String {
    [(Vec3::NORTH, "north"), (Vec3::EAST, "east"), (Vec3::SOUTH, "south"), (Vec3::WEST, "west")]
        .into_iter()
        .find(|(point, _)| point.distance(facing) < 0.005)
        .map_or_else(|| Point(facing).to_string(), |(_, name)| name.to_owned())
}

/// A number to three places at most.
pub(crate) fn number(value: impl Into<f64>) -> String {
    let value: f64 = value.into();
    let text = format!("{:.3}", if value.abs() < 0.0005 { 0.0 } else { value });
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub(crate) fn wall(scenario: &Scenario, wall: WallId) -> String {
    if let Some(actor) = wall.body() {
        return scenario.actors[actor].name.to_string();
    }
    match (wall.index(), wall.tile()) {
        (Some(index), _) => scenario.world.wall_names[index].to_string(),
        (None, tile) => format!("tile {:?}", tile.unwrap_or_default()),
    }
}
