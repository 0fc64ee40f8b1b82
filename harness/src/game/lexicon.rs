//! What the names in a game's lines stand for.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use stakeout_ai::geometry::WallId;
use stakeout_ai::words::{grouped, is_active, quoted, suggest};
use stakeout_ai::{Name, Value, Vec3};

use super::VERSION;
use super::answer::{Answer, Fact, Fields, Greeting, Text, parse};
use crate::scenario::expect::handle;
use crate::scenario::{Scenario, Thing};
use crate::text::printable;

pub(super) const MOST_STRANGERS: usize = 1000;
const LONGEST_TEXT: usize = 1024;
/// Each is kept until the process ends.
const MOST_TEXTS: usize = 100_000;

/// What a game says that it may report.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    pub(crate) states: BTreeSet<Name>,
    pub(crate) events: BTreeSet<Name>,
    pub(crate) tasks: BTreeSet<Name>,
    pub(super) can_reset: bool,
}

/// One line, with its names resolved. An actor is its index in the scenario.
#[derive(Default)]
pub(super) struct Report {
    /// With nothing for one that has despawned.
    pub(super) updates: Vec<(usize, Option<Update>)>,
    pub(super) deeds: Vec<(usize, Name)>,
    pub(super) doors: Vec<(WallId, bool)>,
}

/// The fields that were given.
pub(super) struct Update {
    pub(super) position: Option<Vec3>,
    pub(super) facing: Option<Vec3>,
    pub(super) goal: Option<Option<Vec3>>,
    pub(super) state: Option<Option<Name>>,
    pub(super) target: Option<Option<usize>>,
    pub(super) tasks: Option<Vec<Name>>,
    pub(super) sees: Option<Vec<usize>>,
    pub(super) knows: Option<Vec<usize>>,
    pub(super) facts: Vec<(Name, Value)>,
}

pub(super) struct Lexicon<'s> {
    scenario: &'s Scenario,
    declared: Declared,
    texts: HashMap<&'static str, Name>,
    actors: HashMap<&'static str, usize>,
    /// The actors at the end of the scenario's list that are still free for a new name.
    spare: Range<usize>,
    /// The names that those before them have been given.
    pub(super) strangers: Vec<Name>,
}

impl Declared {
    pub(super) fn read(line: &[u8]) -> Result<Self, String> {
        let greeting: Greeting = parse(line).map_err(|flaw| flaw.cause)?;
        let names = |list: Option<Vec<String>>| -> Result<_, String> {
            let list = list.unwrap_or_default();
            (list.len() <= MOST_TEXTS).then_some(()).ok_or_else(too_many)?;
            list.iter().map(|text| name(text)).collect()
        };
        match greeting.stakeout {
            Some(version) if version == f64::from(VERSION) => Ok(Self {
                states: names(greeting.states)?,
                events: names(greeting.events)?,
                tasks: names(greeting.tasks)?,
                can_reset: greeting.reset,
            }),
            Some(version) => Err(format!(
                "it is of version {version}, and this Stakeout reads version {VERSION}"
            )),
            None => Err(format!(
                "the first line must have `\"stakeout\": {VERSION}`, with the `states` and `events`"
            )),
        }
    }
}

fn too_many() -> String {
    format!("there are over {} different names and texts", grouped(MOST_TEXTS))
}

/// A name goes into traces and messages as it is.
pub(super) fn name(text: &str) -> Result<Name, String> {
    match text {
        "" => Err("a name is empty".to_owned()),
        _ if text.contains(is_active) => Err(format!("{} holds a control character", quoted(text))),
        _ => short(text),
    }
}

fn short(text: &str) -> Result<Name, String> {
    let refusal = || format!("{} is over {} bytes long", quoted(text), grouped(LONGEST_TEXT));
    (text.len() <= LONGEST_TEXT).then(|| Name::new(text)).ok_or_else(refusal)
}

impl<'s> Lexicon<'s> {
    /// The last `spare` of the scenario's actors stand for nobody yet.
    pub(super) fn new(scenario: &'s Scenario, declared: Declared, spare: usize) -> Self {
        let spare = scenario.actors.len() - spare..scenario.actors.len();
        let named = scenario.actors[..spare.start].iter().map(|actor| actor.name.as_str());
        let (actors, texts) = (named.zip(0..).collect(), HashMap::new());
        Self { scenario, declared, texts, actors, spare, strangers: Vec::new() }
    }

    pub(super) fn resolve(&mut self, answer: Answer<'_, Fields<'_>>) -> Result<Report, String> {
        // One may see another that is new in the same line.
        let names = answer.actors.0.iter().map(|(name, _)| self.admit(&name.0));
        let actors: Vec<usize> = names.collect::<Result<_, _>>()?;
        let mut report = Report { updates: Vec::with_capacity(actors.len()), ..Report::default() };
        for (actor, (name, fields)) in actors.into_iter().zip(answer.actors.0) {
            let update = fields.map(|fields| self.update(fields)).transpose();
            let about = |cause| format!("for the actor {}, {cause}", quoted(&name.0));
            report.updates.push((actor, update.map_err(about)?));
        }
        for deed in answer.events.unwrap_or_default() {
            let name = self.declared_as("events", |it| &it.events, &deed.name)?;
            report.deeds.push((self.actor("an event", &deed.actor)?, name));
        }
        // A scenario need not describe all of the game's level.
        let doors = answer.walls.0.iter().filter_map(|(name, door)| {
            let Thing::Wall(wall) = self.scenario.names.get(&name.0)? else { return None };
            Some((wall, door.open?))
        });
        report.doors.extend(doors);
        Ok(report)
    }

    fn update(&mut self, fields: Fields<'_>) -> Result<Update, String> {
        let facing = fields.facing.map(|facing| facing.0);
        if facing.is_some_and(|facing| facing.length() == 0.0) {
            return Err("`facing` is zero".to_owned());
        }
        let actors = |field, names: Option<Vec<Text<'_>>>| {
            let each = |names: Vec<_>| names.iter().map(|name| self.actor(field, name)).collect();
            names.map(each).transpose()
        };
        let (sees, knows) = (actors("`sees`", fields.sees)?, actors("`knows`", fields.knows)?);
        let target =
            |name: Option<Text<'_>>| name.map(|it| self.actor("`target`", &it)).transpose();
        let target = fields.target.map(target).transpose()?;
        let state = fields.state.map(|state| {
            state.map(|state| self.declared_as("states", |it| &it.states, &state)).transpose()
        });
        let tasks = fields.tasks.map(|tasks| {
            tasks.iter().map(|task| self.declared_as("tasks", |it| &it.tasks, task)).collect()
        });
        let facts = fields.facts.0.into_iter();
        let facts = facts.map(|(fact, value)| Ok((self.text(&fact.0, name)?, self.value(value)?)));
        Ok(Update {
            position: fields.position.map(|point| point.0),
            goal: fields.goal.map(|goal| goal.map(|point| point.0)),
            facts: facts.collect::<Result<_, String>>()?,
            state: state.transpose()?,
            tasks: tasks.transpose()?,
            facing,
            target,
            sees,
            knows,
        })
    }

    fn value(&mut self, fact: Fact<'_>) -> Result<Value, String> {
        Ok(match fact {
            Fact::None => Value::None,
            Fact::Flag(flag) => flag.into(),
            Fact::Number(number) => number.into(),
            Fact::Point(point) => point.into(),
            Fact::Text(text) => match self.scenario.names.get(&text) {
                Some(Thing::Actor(actor)) => handle(actor).into(),
                _ => self.text(&printable(&text), short)?.into(),
            },
        })
    }

    fn text(&mut self, text: &str, new: fn(&str) -> Result<Name, String>) -> Result<Name, String> {
        if let Some(name) = self.texts.get(text) {
            return Ok(*name);
        }
        let name = if self.texts.len() < MOST_TEXTS { new(text)? } else { Err(too_many())? };
        self.texts.insert(name.as_str(), name);
        Ok(name)
    }

    /// A game that has declared none of a kind may report any, though no entry can name them.
    fn declared_as(
        &mut self,
        kind: &str,
        list: fn(&Declared) -> &BTreeSet<Name>,
        text: &Text<'_>,
    ) -> Result<Name, String> {
        let name = self.text(&text.0, name)?;
        let list = list(&self.declared);
        if list.is_empty() || list.contains(&name) {
            return Ok(name);
        }
        let help = suggest(&text.0, list.iter().map(|it| it.as_str())).unwrap_or_default();
        Err(format!("{} is not among the `{kind}` of the first line; {help}", quoted(&text.0)))
    }

    fn admit(&mut self, text: &str) -> Result<usize, String> {
        if let Some(actor) = self.actors.get(text) {
            return Ok(*actor);
        }
        let name = name(text)?;
        let Some(actor) = self.spare.next() else {
            let limit = grouped(MOST_STRANGERS);
            return Err(format!(
                "there are over {limit} actors that the scenario does not name; \
                 list them, with `count` and `spawned: false`"
            ));
        };
        self.actors.insert(name.as_str(), actor);
        self.strangers.push(name);
        Ok(actor)
    }

    fn actor(&self, field: &str, Text(text): &Text<'_>) -> Result<usize, String> {
        self.actors.get(&**text).copied().ok_or_else(|| {
            let known: BTreeSet<_> = self.actors.keys().copied().collect();
            let help = suggest(text, known).map(|help| format!("; {help}")).unwrap_or_default();
            format!("{field} names {}, which is no actor{help}", quoted(text))
        })
    }
}
