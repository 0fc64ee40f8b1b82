//! What became of each point of a query.

use std::fmt;

use super::claims::Claims;
use super::run::Run;
use super::scene::{Ground, Knowledge, Scene};
use super::test::Keep;
use super::{Anchor, Answer, Query, Test, layout};
use crate::geometry::Rays;
use crate::{ActorId, Vec3};

/// How many of the best points the text of a report lists.
const LISTED: usize = 4;

/// A query's answer, and how it came about. It prints as a few lines for a designer.
#[derive(Clone, Debug)]
pub struct Report {
    query: Query,
    answer: Answer,
    points: Vec<Tried>,
    /// Each generator that gave nothing, and the point that it lacked.
    lost: Vec<(&'static str, Anchor)>,
}

/// One point's way through the tests.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tried {
    /// The point.
    pub point: Vec3,
    /// The index of the generator that gave it.
    pub generator: usize,
    /// One for each test that it met, in order.
    pub readings: Vec<Reading>,
    /// Its score, unless the last test that it met rejected it.
    pub score: Option<f64>,
    /// The squadmate whose claim kept it from meeting any test.
    pub claimed_by: Option<ActorId>,
}

/// What one test made of one point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// What it read, if it could.
    pub value: Option<f64>,
    /// Its part in the score, if it scores and kept the point.
    pub factor: Option<f64>,
}

impl Tried {
    /// The index of the test that rejected it, if one did.
    pub fn rejected_by(&self) -> Option<usize> {
        self.readings.len().checked_sub(1).filter(|_| self.score.is_none())
    }
}

impl Query {
    /// Answers it at once, as [`run`](Self::run) does, and records every reading.
    pub fn explain(
        &self,
        agent: ActorId,
        knowledge: &impl Knowledge,
        rays: &mut impl Rays,
        ground: &impl Ground,
    ) -> Report {
        Report::new(self, (&Scene::of(agent, self, knowledge), &Claims::default()), rays, ground)
    }
}

impl Report {
    pub(super) fn new(
        query: &Query,
        (scene, claims): (&Scene, &Claims),
        rays: &mut impl Rays,
        ground: &impl Ground,
    ) -> Self {
        let mut points = Vec::new();
        let answer = Run::at_once(query, (scene, claims), rays, ground, &mut points);
        let lost = query
            .generators()
            .iter()
            .filter_map(|it| Some((it.name(), layout::missing(it, query, scene)?)));
        Self { query: query.clone(), answer, points, lost: lost.collect() }
    }

    /// The query, whose generators and tests the points refer to by index.
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// What it found.
    pub fn answer(&self) -> Answer {
        self.answer
    }

    /// Every point, in the order generated.
    pub fn points(&self) -> &[Tried] {
        &self.points
    }

    /// The points that score above 0: the winner, then the runners-up.
    pub fn ranking(&self) -> Vec<&Tried> {
        let score = |tried: &Tried| tried.score.unwrap_or(0.0);
        let mut ranking: Vec<_> = self.points.iter().filter(|tried| score(tried) > 0.0).collect();
        // The winner may trail a later point by a rounding error.
        let best = self.answer.best.map_or(0.0, |best| best.score);
        ranking.sort_by(|a, b| score(b).min(best).total_cmp(&score(a).min(best)));
        ranking
    }

    fn write_test(&self, f: &mut fmt::Formatter<'_>, index: usize, test: &Test) -> fmt::Result {
        let met = self.points.iter().filter_map(|tried| Some((tried, tried.readings.get(index)?)));
        let rejected = met.clone().filter(|(tried, _)| tried.rejected_by() == Some(index));
        let (all, lost) = (met.clone().count(), rejected.clone().count());
        if all == 0 {
            return write!(f, "\n{test} met no point");
        }
        write!(f, "\n{test} rejected {lost} of {all}")?;
        let unread = rejected.clone().filter(|(_, reading)| reading.value.is_none()).count();
        if unread > 0 {
            write!(f, " ({unread} with no reading)")?;
        }
        if let (true, Some(Keep::Between(low, high))) = (lost == all, test.keep) {
            let miss = |value: &f64| (low - value).max(value - high);
            let values = rejected.filter_map(|(_, reading)| reading.value);
            if let Some(nearest) = values.min_by(|a, b| miss(a).total_cmp(&miss(b))) {
                write!(f, "; the nearest read {nearest:.2}")?;
            }
        }
        match met.filter(|(_, reading)| reading.factor == Some(0.0)).count() {
            0 => Ok(()),
            vetoed => write!(f, " and scored {vetoed} zero"),
        }
    }

    fn write_point(&self, f: &mut fmt::Formatter<'_>, tried: &Tried) -> fmt::Result {
        let Vec3 { x, z, .. } = tried.point;
        write!(f, " ({x:.2}, {z:.2}) scores {:.3}", tried.score.unwrap_or(0.0))?;
        let mut separator = ':';
        for (test, reading) in self.query.tests().iter().zip(&tried.readings) {
            if let Reading { value: Some(value), factor: Some(factor) } = *reading {
                write!(f, "{separator} {} ", test.name())?;
                match test.reads_flag() {
                    true => write!(f, "{} gives {factor:.3}", value != 0.0)?,
                    false => write!(f, "{value:.2} gives {factor:.3}")?,
                }
                separator = ',';
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Answer { generated, kept, .. } = self.answer;
        let noun = if generated == 1 { "point" } else { "points" };
        write!(f, "{generated} {noun} generated, {kept} kept")?;
        for (generator, anchor) in &self.lost {
            write!(
                f,
                "\n{generator} gave no point, as the agent does not know where {} is",
                spelt(*anchor)
            )?;
        }
        match self.points.iter().filter(|tried| tried.claimed_by.is_some()).count() {
            0 => {}
            claimed => write!(f, "\nsquadmates' claims rejected {claimed} of {generated}")?,
        }
        for (index, test) in self.query.tests().iter().enumerate() {
            self.write_test(f, index, test)?;
        }
        let ranking = self.ranking();
        if ranking.is_empty() {
            return write!(f, "\nno point scores above 0");
        }
        for (rank, tried) in ranking.into_iter().take(LISTED).enumerate() {
            write!(f, "\n{}", if rank == 0 { "best" } else { "then" })?;
            self.write_point(f, tried)?;
        }
        Ok(())
    }
}

/// As a designer would say it: `distance to target (keep 3 to 12)`.
impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if self.to != Anchor::Agent {
            write!(f, " to {}", spelt(self.to))?;
        }
        match self.keep {
            None => Ok(()),
            Some(Keep::Flag(flag)) => write!(f, " (keep {flag})"),
            Some(Keep::Between(low, f64::INFINITY)) => write!(f, " (keep at least {low})"),
            Some(Keep::Between(f64::NEG_INFINITY, high)) => write!(f, " (keep at most {high})"),
            Some(Keep::Between(low, high)) => write!(f, " (keep {low} to {high})"),
        }
    }
}

fn spelt(anchor: Anchor) -> String {
    match anchor {
        Anchor::Agent => "self".to_owned(),
        Anchor::Target => "target".to_owned(),
        Anchor::Noise => "noise".to_owned(),
        Anchor::Home => "home".to_owned(),
        Anchor::Named(name) => name.to_string(),
        Anchor::Point(Vec3 { x, z, .. }) => format!("({x:.2}, {z:.2})"),
    }
}
