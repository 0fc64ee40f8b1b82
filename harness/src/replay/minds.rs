//! The part of a film that shows brains, and the causes of what they do not do.

use std::collections::BTreeMap;

use stakeout_ai::{Brain, Tick};

use super::Subject;
use super::film::Film;
use super::graph::Graph;
use crate::frame::Frame;
use crate::judge::comment;

/// The most brains that are drawn.
const GRAPHS: usize = 64;
/// The agents whose causes are followed through a run, and those that have them at its opening moment.
const FOLLOWED: usize = 16;
const GLIMPSED: usize = 100;
/// About how many times a film explains what an agent is not doing, and how many a sketch does.
const COMMENTS: u64 = 4000;
const SKETCHED: u64 = 40;

/// The brains that have been met, by where their first part is in memory.
#[derive(Default)]
pub(super) struct Brains(BTreeMap<*const stakeout_ai::brain::Part, usize>);

impl Brains {
    /// Its place among the graphs, to which it is added if it is new.
    pub(super) fn place(&mut self, brain: &Brain, graphs: &mut Vec<Graph>) -> Option<usize> {
        let key = std::ptr::from_ref(brain.part(brain.part_ids().next()?)?);
        if !self.0.contains_key(&key) && graphs.len() < GRAPHS {
            self.0.insert(key, graphs.len());
            graphs.push(Graph::new(brain));
        }
        self.0.get(&key).copied()
    }
}

/// The actor that the first failure is about: the first that it names, and one with a mind if it can.
pub(super) fn suspect(film: &Film) -> Option<usize> {
    let failure = film.failures.iter().min_by_key(|it| it.tick.unwrap_or(u64::MAX))?;
    let changed = film.sides.iter().filter(|[old, new]| old != new).flatten().flatten();
    let texts = [&failure.message].into_iter().chain(&failure.notes).chain(changed.take(2));
    let places: BTreeMap<_, _> =
        (0..).zip(&film.actors).map(|(at, it)| (it.name.as_str(), at)).collect();
    let words =
        texts.flat_map(|it| it.split(|it: char| !(it.is_alphanumeric() || "_[]".contains(it))));
    words
        .filter_map(|word| places.get(word).copied())
        .min_by_key(|&it: &usize| !film.actors[it].thinks)
}

/// Adds comments: at each event of an agent, and evenly between.
pub(super) fn add_causes(film: &mut Film, subject: Subject<'_>, sketch: Option<Tick>) {
    let scenario = subject.scenario;
    let has_mind = |&it: &usize| {
        film.actors[it].thinks || !scenario.actors[it].kind.profile.sensors.is_empty()
    };
    let others = (0..film.actors.len()).filter(|&it| Some(it) != film.suspect);
    let actors: Vec<_> =
        film.suspect.into_iter().chain(others).filter(has_mind).take(GLIMPSED).collect();
    if actors.is_empty() || !scenario.origin.is_runtime() {
        return;
    }
    let followed = &actors[..actors.len().min(FOLLOWED)];
    // A comment looks at every actor.
    let comments =
        (sketch.map_or(COMMENTS, |_| SKETCHED) * 20 / (20 + film.actors.len() as u64)).max(1);
    let stride = (film.end * followed.len() as u64).div_ceil(comments).max(1);
    let (moment, mut spare) = (sketch.unwrap_or(film.moment), comments);
    let is_due = |frame: &dyn Frame, actor: usize| {
        let is_eventful = || spare > 0 && frame.events().iter().any(|it| it.actor.slot() == actor);
        let is_regular = frame.tick().is_multiple_of(stride);
        let is_due =
            frame.tick() == moment || followed.contains(&actor) && (is_regular || is_eventful());
        spare = spare.saturating_sub((is_due && !is_regular).into());
        is_due
    };
    // Each is kept, even if it is the same as the last, so that the page can say how old it is.
    let note = |tick, actor: usize, comment| film.actors[actor].causes.0.push((tick, comment));
    let _ = crate::run::guarded(|| comment(scenario, subject.launcher, &actors, is_due, note));
}
