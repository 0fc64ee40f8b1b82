//! What script actions use to put themselves in the words of a trace.

use std::fmt::Display;

use stakeout_ai::perception::Noise;
use stakeout_ai::save::Thing;
use stakeout_ai::{ActorId, Name, Value};

use super::words::{Words, number};
use crate::frame::{Effect, Performed};
use crate::scenario::Scenario;
use crate::text::Point;

pub(crate) type Narration = Box<dyn Fn(&Narrator<'_>) -> Words>;

pub(crate) struct Narrator<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) doer: String,
}

impl Narrator<'_> {
    pub(crate) fn name(&self, actor: usize) -> Name {
        self.scenario.actors[actor].name
    }

    pub(crate) fn did(&self, what: impl Display) -> Words {
        Words::new(format!("{} {what}", self.doer))
    }

    pub(crate) fn did_to(&self, verb: impl Display, actor: ActorId) -> Words {
        self.did(format!("{verb} {}", self.name(actor.slot())))
    }
}

pub(super) fn words(scenario: &Scenario, action: &Performed) -> Words {
    let doer = action.task.map_or("script".to_owned(), |task| format!("task {task}"));
    (action.words)(&Narrator { scenario, doer })
}

/// What a `reload` did not carry over, each with its actor. A route that is planned again shows by itself.
pub(super) fn losses(scenario: &Scenario, action: &Performed) -> Vec<(Option<usize>, Words)> {
    let Some(Effect::Reloaded { changes, .. }) = &action.effect else { return Vec::new() };
    let told = changes.iter().filter(|change| change.thing != Thing::Route).map(|change| {
        let actor = change.actor.as_ref().map(|(id, _)| id.slot());
        let owner = actor.map_or("the level", |actor| scenario.actors[actor].name.as_str());
        (actor, Words::new(format!("{owner} {}", change.words().replace('`', ""))))
    });
    told.collect()
}

/// `bang`, or for a noise with no name `a noise`.
pub(super) fn noise_name(noise: &Noise) -> &'static str {
    noise.name.map_or("a noise", Name::as_str)
}

pub(crate) fn made_noise(maker: &str, noise: &Noise) -> Words {
    let kind = if noise.name.is_some() { "the noise " } else { "" };
    Words::new(format!("{maker} made {kind}{}", noise_name(noise)))
        .at(noise.position)
        .with(format!("radius {}", number(noise.radius)))
        .with((noise.category != "noise").then(|| format!("category {}", noise.category)))
}

pub(crate) fn value(scenario: &Scenario, value: Value) -> String {
    match value {
        Value::Flag(flag) => flag.to_string(),
        Value::Point(point) => Point(point).to_string(),
        Value::Actor(actor) => scenario.actors[actor.slot()].name.to_string(),
        Value::Name(name) => name.to_string(),
        _ => value.to_number(scenario.rate).map_or("none".to_owned(), number),
    }
}
