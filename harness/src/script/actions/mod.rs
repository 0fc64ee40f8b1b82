//! The actions of the script and of stand-in tasks. Each file has an action's keys, its reader, what
//! it does, and its words in a trace.

mod budget;
mod door;
mod enable;
mod face;
mod finish;
mod forget;
mod glide;
mod noise;
mod reload;
mod retrace;
mod send;
mod set;
mod spawn;
mod squad;
mod stimulus;
mod teleport;
mod walk;

use std::fmt;
use std::sync::Arc;

use serde_json::json;
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, Reader};
use stakeout_ai::{ActorType, Name, Pose, Vec3};

use super::performer::{Performer, Skip};
use crate::frame::Effect;
use crate::game::{Decimal, point};
use crate::scenario::{Given, Scope, Spot, Who};
use crate::trace::{Narration, Narrator, Words, number};

pub(crate) const ACTIONS: &[Word] = &[
    noise::NOISE,
    stimulus::STIMULUS,
    glide::MOVE,
    retrace::RETRACE,
    walk::WALK,
    teleport::TELEPORT,
    face::FACE,
    door::OPEN,
    door::CLOSE,
    spawn::SPAWN,
    spawn::DESPAWN,
    enable::DISABLE,
    enable::ENABLE,
    set::SET,
    set::ADD,
    forget::FORGET,
    finish::FINISH,
    budget::BUDGET,
    reload::RELOAD,
    send::SEND,
];

/// An action's key, and the reader of its value.
type Word = (Declaration, fn(&Scope<'_>, &mut Reader<'_>, &Node) -> Option<Action>);

/// What an action did, for observers and in words; or why it did nothing.
pub(crate) type Outcome = Result<(Option<Effect>, Narration), Skip>;

/// Something that the host does to the world.
#[derive(Clone)]
pub(crate) struct Action {
    pub(crate) key: &'static str,
    pub(crate) summary: Summary,
    pub(crate) perform: Arc<dyn Fn(&mut Performer<'_, '_>) -> Outcome + Send + Sync>,
}

/// What the checks of a file must know of an action before it runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    /// How many items its lists have, and how many of those each actor that runs it keeps.
    pub(crate) items: usize,
    pub(crate) waypoints: usize,
    /// The fixed points at which it puts something, or to which it sends someone.
    pub(crate) points: Vec<Vec3>,
    /// The actors without whom it is skipped.
    pub(crate) needs: Vec<Who>,
    pub(crate) abilities: Vec<(Ability, Who)>,
    /// The group of which it may spawn any member.
    pub(crate) spawns_from: Option<Name>,
    /// The name and the category of the noise that it makes.
    pub(crate) noise: Option<(Option<Name>, Name)>,
    pub(crate) groups: Option<Vec<Name>>,
    pub(crate) team: Option<Name>,
    /// The squad that it moves an actor to, which may be none.
    pub(crate) squad: Option<Option<Name>>,
    /// The task that it answers, and the reason that it fails it with.
    pub(crate) answers: Option<(Name, Option<Name>)>,
    pub(crate) patches: Vec<Patch>,
}

/// An actor, and a new type that an action can give it.
type Patch = (usize, Arc<ActorType>);

/// What an action makes possible for an actor, so that an expectation of it could fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ability {
    Spawn,
    Walk,
    Noise,
    Stimulus(Name),
    Regroup,
}

/// A number; or, in a stand-in task, one of the call's arguments or an expression.
const AMOUNT: Schema = Schema::Alias("amount", || NUMBER.or(Schema::BuiltIn("argument")));

keys! {
    OF_ACTOR {
        actor = TEXT, "The actor.";
    }
    OF_SPEED {
        speed = AMOUNT, "Metres a second (its own).";
    }
}

impl Scope<'_> {
    /// The one action among an entry's keys.
    pub(crate) fn action(&self, r: &mut Reader<'_>, entry: &Fields) -> Option<Action> {
        let ((key, read), node) = entry.word(r, ACTIONS)?;
        Some(Action { key: key.name, ..read(self, r, node)? })
    }

    /// For an action that is about the runtime itself.
    fn require_runtime(&self, r: &mut Reader<'_>, node: &Node) -> Option<()> {
        match self.scenario.origin.is_runtime() {
            true => Some(()),
            false => r.fail(node, "only Stakeout's runtime can do this; tell a game with `send`"),
        }
    }

    fn actor(&self, r: &mut Reader<'_>, fields: &Fields, key: impl KeyName) -> Option<Who> {
        fields.require(r, key, |r, node| self.who(r, node))
    }

    fn speed(&self, r: &mut Reader<'_>, fields: &Fields) -> Option<Given<f32>> {
        fields.read(r, OF_SPEED.speed, |r, node| self.given(r, node, Reader::length))
    }
}

impl Summary {
    fn needing(self, actors: &[Who]) -> Self {
        Self { needs: actors.to_vec(), ..self }
    }

    fn at(spots: &[Spot]) -> Self {
        let fixed = |spot: &Spot| if let Spot::Point(point) = spot { Some(*point) } else { None };
        Self { points: spots.iter().filter_map(fixed).collect(), ..Self::default() }
    }
}

fn action(
    summary: Summary,
    perform: impl Fn(&mut Performer<'_, '_>) -> Outcome + Send + Sync + 'static,
) -> Option<Action> {
    Some(Action { key: "", summary, perform: Arc::new(perform) })
}

/// The words are made only if a trace or a replay asks for them.
fn done(effect: Option<Effect>, words: impl Fn(&Narrator<'_>) -> Words + 'static) -> Outcome {
    Ok((effect, Box::new(words)))
}

fn pace(speed: Option<f32>) -> Option<String> {
    speed.map(|speed| format!("at {} m/s", number(speed)))
}

impl fmt::Debug for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key)
    }
}
