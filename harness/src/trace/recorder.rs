//! Writes a run's trace as it goes.

use super::words::{Words, direction};
use super::{Trace, actions, events};
use crate::frame::Frame;
use crate::scenario::Scenario;

/// The observer that makes one case's part of a trace.
pub(crate) struct Recorder(Trace);

impl Recorder {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let mut trace = Trace::new();
        scenario.case.iter().for_each(|label| trace.case(label));
        Self(trace)
    }

    pub(crate) fn observe(&mut self, frame: &dyn Frame) {
        let (scenario, tick) = (frame.scenario(), frame.tick());
        if scenario.matters.time.is_some() {
            let speeds = frame.bodies().iter().flatten().map(|body| body.speed);
            self.0.top_speed = speeds.fold(self.0.top_speed, f64::max);
        }
        let is_quiet = frame.actions().is_empty() && frame.events().is_empty();
        if is_quiet && tick != scenario.duration {
            return;
        }
        let mut write = |words| self.0.event(tick, scenario.rate, words);
        told(frame).map(|(_, words)| words).for_each(&mut write);
        if tick == scenario.duration {
            (0..scenario.actors.len()).filter_map(|actor| ending(frame, actor)).for_each(write);
        }
    }

    pub(crate) fn finish(self) -> Trace {
        self.0
    }
}

/// The last tick's script actions and events as a trace puts them, each with its actor if it is
/// an event.
pub(crate) fn describe(frame: &dyn Frame) -> impl Iterator<Item = (Option<usize>, String)> {
    told(frame).map(|(actor, words)| (actor, words.to_string()))
}

fn told(frame: &dyn Frame) -> impl Iterator<Item = (Option<usize>, Words)> {
    let (actions, all) = (frame.actions().iter(), frame.events());
    let event = |at: usize| Some((Some(all[at].actor.slot()), events::words(frame, &all[at..])?));
    let scenario = frame.scenario();
    let actions = actions.flat_map(|action| {
        [(None, actions::words(scenario, action))]
            .into_iter()
            .chain(actions::losses(scenario, action))
    });
    actions.chain((0..all.len()).filter_map(event))
}

fn ending(frame: &dyn Frame, actor: usize) -> Option<Words> {
    let body = frame.body(actor)?;
    let words = Words::new(format!("{} ended", frame.scenario().actors[actor].name));
    Some(words.at(body.position()).with(format!("facing {}", direction(body.pose.facing()))))
}
