//! Names that join one part of a scenario to another, and look misspelt: a sensor that waits for
//! `theives` senses nobody, and so passes every `never`.
//!
//! A scenario need not use all that its brains and types can, so only a name that is close to one
//! on the other side is taken for a slip.

use std::collections::BTreeSet;
use std::sync::Arc;

use stakeout_ai::expression::Op;
use stakeout_ai::perception::{Hearing, Sensor};
use stakeout_ai::yaml::{Fields, Node, Place, Reader, closest};
use stakeout_ai::{ActorType, Brain, Name};

use super::SCENARIO;
use super::facts::facts_of;
use crate::scenario::expect::{Expectation, Form, Term};
use crate::scenario::{Scenario, Thing, Trigger};

/// Looking for a close name is slow, so only so many are compared.
const MOST_NAMES: usize = 256;

type Set = BTreeSet<&'static str>;

struct Slips<'a, 'f> {
    reader: &'a mut Reader<'f>,
    file: &'a Fields,
    scenario: &'a Scenario,
    /// Each that an actor has, once for a crowd.
    kinds: Vec<&'a ActorType>,
    brains: Vec<&'a Brain>,
    is_replay: bool,
}

/// A kind of name, and the two sides that it joins.
struct Link {
    noun: &'static str,
    /// The key under which a name is asked for, and the names.
    asked: (&'static str, Set),
    /// The same for those that are given.
    given: (&'static str, Set),
    /// How to have a name that is meant as it is.
    if_meant: &'static str,
}

pub(super) fn find(reader: &mut Reader<'_>, file: &Fields, scenario: &Scenario) {
    let alike = scenario.actors.chunk_by(|a, b| Arc::ptr_eq(&a.kind, &b.kind));
    let kinds = alike.map(|alike| &*alike[0].kind).collect();
    let mut brains: Vec<_> =
        (0..scenario.actors.len()).flat_map(|actor| scenario.brains_of(actor)).collect();
    brains.dedup();
    let mut slips = Slips { reader, file, scenario, kinds, brains, is_replay: is_replay(scenario) };
    slips.groups();
    slips.categories();
    slips.tags();
    slips.capabilities();
    slips.in_brains();
    if !slips.is_replay && scenario.origin.is_runtime() {
        super::absent::refuse(reader, AsRef::<Place>::as_ref(file).path(), scenario);
    }
}

/// Whether it asks only for what a recording does: that things happen as they did in play. Its names
/// are a game's, and no slip in one could keep it from failing.
fn is_replay(scenario: &Scenario) -> bool {
    let is_timed = |entry: &Expectation| match &entry.form {
        Form::That(event, Some(_)) => matches!(event.root().as_term(), Some(Term::Event(_))),
        form => matches!(form, Form::InOrder(_)),
    };
    let others = || scenario.expect.iter().filter(|entry| !matches!(entry.form, Form::States(_)));
    // A finding of a lint has only `always: true`.
    let is_constant =
        |it: &Expectation| it.conditions().all(|it| matches!(it.root().op, Op::Constant(_)));
    scenario.invariants.iter().all(is_constant)
        && others().all(is_timed)
        && (scenario.expect.is_empty() || others().next().is_some())
}

fn set<'n>(names: impl IntoIterator<Item = &'n Name>) -> Set {
    names.into_iter().map(|name| name.as_str()).collect()
}

impl<'a> Slips<'a, '_> {
    fn sensors(&self) -> impl Iterator<Item = &'a Sensor> {
        self.kinds.iter().flat_map(|kind| &kind.profile.sensors)
    }

    fn groups(&mut self) {
        let (scenario, names) = (self.scenario, &self.scenario.names);
        let asked = set(self.sensors().flat_map(|sensor| &sensor.groups));
        let given = names.groups.keys().copied().chain(set(&names.groups_of_types)).collect();
        let if_meant = "put it in the `groups` of an actor or a type";
        let link =
            Link { noun: "group", asked: ("groups", asked), given: ("groups", given), if_meant };
        let teams = set(self.kinds.iter().flat_map(|kind| &kind.profile.team));
        self.asked(&link, |name| match names.get(name) {
            Some(Thing::Actor(_)) => Some("an actor"),
            _ => teams.contains(name).then_some("a team"),
        });
        let read: Set = groups_read(scenario).union(&link.asked.1).copied().collect();
        let unread = |name: &&str| !read.contains(name);
        // One that stands beside the name that it is close to is a name of its own.
        let own = self.kinds.iter().map(|kind| set(&kind.profile.groups));
        let lone = own.filter(|own| own.is_disjoint(&link.asked.1)).flatten();
        let is_a_crowd = |name: &str| names.get(&format!("{name}[0]")).is_some();
        let lone: Set = lone.filter(|name| unread(name) && !is_a_crowd(name)).collect();
        let met = link.asked.1.iter().copied().filter(|name| names.group(name).is_some());
        self.given(&link, &lone, &met.collect());

        let is_held = |name: &str| {
            names.group(name).is_some_and(|it| !it.is_empty())
                || names.groups_of_types.contains(&name.into())
        };
        let held = link.given.1.iter().copied().filter(|name| is_held(name));
        let known: Set = held.chain(read.iter().copied()).collect();
        let lists = scenario.actions().filter_map(|action| action.summary.groups.as_ref());
        let new = lists.flat_map(|list| list.iter().map(move |name| (name.as_str(), list)));
        let mut told = Set::new();
        let new = new.filter(|(name, _)| !known.contains(name) && told.insert(name));
        for (name, list) in new.take(MOST_NAMES) {
            if let Some(meant) = slip_for(name, known.difference(&set(list))) {
                let message = format!("`set` gives the group `{name}`, which nothing else names");
                self.report("groups", name, message, guess(meant, link.if_meant));
            }
        }
    }

    fn categories(&mut self) {
        let ears = self.sensors().filter_map(|sensor| sensor.sense_as::<Hearing>());
        let asked = set(ears.flat_map(Hearing::categories));
        let scripted = self.scenario.actions().filter_map(|action| Some(action.summary.noise?.1));
        let made = scripted.chain(self.brains.iter().flat_map(|brain| brain.noise_categories()));
        let given = made.map(Name::as_str).collect();
        let link = Link {
            noun: "category",
            asked: ("categories", asked),
            given: ("category", given),
            if_meant: "make a noise of that `category`, if only under a stand-in task",
        };
        let noises = &self.scenario.names.noises;
        // A noise with a name and no category has most likely been given the one for the other.
        let has_default = link.given.1.contains("noise");
        self.asked(&link, |name| {
            (has_default && noises.contains(&name.into())).then_some("a noise")
        });
        self.given(&link, &link.given.1, &(&link.asked.1 & &link.given.1));
    }

    fn tags(&mut self) {
        let asked = set(self.sensors().flat_map(|sensor| &sensor.ignore));
        let mut given = set(self.scenario.world.walls.list().iter().flat_map(|wall| &wall.tags));
        let legend = self.file.get(SCENARIO.world).and_then(|world| world.get("legend"));
        let unused = legend.into_iter().flat_map(|legend| written(legend, "tags"));
        given.extend(unused.filter_map(|node| Some(Name::new(node.text()?).as_str())));
        let if_meant = "put it in the `tags` of a wall, if only in the `legend`";
        let link = Link { noun: "tag", asked: ("ignore", asked), given: ("tags", given), if_meant };
        let names = &self.scenario.names;
        self.asked(&link, |name| matches!(names.get(name)?, Thing::Wall(_)).then_some("a wall"));
        self.given(&link, &link.given.1, &(&link.asked.1 & &link.given.1));
    }

    fn capabilities(&mut self) {
        let link = Link {
            noun: "capability",
            asked: (
                "needs",
                set(self
                    .scenario
                    .tasks
                    .iter()
                    .flat_map(|task| &task.needs)
                    .chain(self.scenario.world.gates().flat_map(|it| &it.needs))),
            ),
            given: ("can", set(self.kinds.iter().flat_map(|kind| &kind.can))),
            if_meant: "",
        };
        self.given(&link, &link.given.1, &link.asked.1);
    }

    /// Names that a sensor asks for and nothing has. `other_kind` says what else has the name.
    fn asked(&mut self, link: &Link, other_kind: impl Fn(&str) -> Option<&'static str>) {
        let (Link { noun, if_meant, .. }, (key, asked), (_, given)) =
            (link, &link.asked, &link.given);
        // Names that stand in one list are meant to differ.
        let lists: Vec<Set> = self.sensors().map(|sensor| filters(sensor).collect()).collect();
        for &name in asked.difference(given).take(MOST_NAMES) {
            let beside = lists.iter().find(|list| list.contains(name)).cloned().unwrap_or_default();
            let message = format!("`{key}` has `{name}`, but nothing here has that {noun}");
            let help = match (slip_for(name, given.difference(&beside)), other_kind(name)) {
                (Some(meant), _) => guess(meant, if_meant),
                (None, Some(kind)) => format!("`{name}` is the name of {kind}; {if_meant}"),
                (None, None) => continue,
            };
            self.report(key, name, message, help);
        }
    }

    /// Names that nothing asks for. That is common, so it takes more than being close to one that
    /// is `wanted`.
    fn given(&mut self, link: &Link, names: &Set, wanted: &Set) {
        for &name in names.difference(&link.asked.1).take(MOST_NAMES) {
            let meant = slip_for(name, wanted.iter()).filter(|it| is_surely_for(name, it));
            if let Some(meant) = meant {
                let message = format!("nothing here asks for the {} `{name}`", link.noun);
                let if_meant = format!("list it under some `{}`", link.asked.0);
                self.report(link.given.0, name, message, guess(meant, &if_meant));
            }
        }
    }

    fn in_brains(&mut self) {
        let senses = set(self.sensors().map(|sensor| &sensor.name));
        let facts = set(self.kinds.iter().flat_map(|kind| facts_of(kind)).map(|(name, _)| name));
        type Reads = fn(&Brain) -> &[Name];
        let sides: [(_, _, Reads); 2] =
            [("sense", senses, Brain::senses), ("fact", facts, Brain::sensed_facts)];
        for (noun, known, read_by) in sides {
            let mut told = Set::new();
            let read = self
                .brains
                .iter()
                .flat_map(|&brain| read_by(brain).iter().map(move |name| (brain, name.as_str())));
            let unknown = read.filter(|(_, name)| !known.contains(name) && told.insert(name));
            for (brain, name) in unknown.take(MOST_NAMES) {
                let Some(meant) = slip_for(name, known.iter()) else { continue };
                let holds_it = |place: &&Place| place.text().contains(name);
                let places = || brain.parts().iter().filter_map(|part| part.place.as_ref());
                let place = places().rfind(holds_it).or(places().next());
                // There are few senses, so two of a game's own are seldom close.
                let is_own_sense = noun == "sense"
                    && ![Sensor::SIGHT, Sensor::HEARING, Sensor::SHARED].contains(&name);
                let is_error = (is_own_sense || is_surely_for(name, meant)) && !self.is_replay;
                let report = if is_error { Reader::error } else { Reader::warn };
                let message = format!("the brain reads the {noun} `{name}`, which no actor has");
                report(self.reader, place.unwrap_or(self.file.as_ref()), message)
                    .fix(format!("did you mean `{meant}`?"));
            }
        }
    }

    fn report(&mut self, key: &str, name: &str, message: String, help: String) {
        let holders = [
            SCENARIO.actors,
            SCENARIO.types,
            SCENARIO.script,
            SCENARIO.tasks,
            SCENARIO.world,
            SCENARIO.params,
        ];
        let holders = holders.into_iter().filter_map(|key| self.file.get(key));
        let mut nodes = holders.flat_map(|holder| written(holder, key));
        let spells = |node: &&Node| {
            let value = node.text().and_then(|it| self.scenario.params.get(it.strip_prefix('$')?));
            items(value.unwrap_or(node)).iter().any(|item| item.text() == Some(name))
        };
        let place = nodes.find(spells).or(self.file.key(SCENARIO.actors));
        let report = if self.is_replay { Reader::warn } else { Reader::error };
        report(self.reader, place.map_or(self.file.as_ref(), Node::place), message).fix(help);
    }
}

fn guess(meant: &str, if_meant: &str) -> String {
    format!("did you mean `{meant}`? If it is right as it is, {if_meant}")
}

fn filters(sensor: &Sensor) -> impl Iterator<Item = &'static str> {
    let categories = sensor.sense_as::<Hearing>().map_or(&[][..], Hearing::categories);
    sensor.groups.iter().chain(&sensor.ignore).chain(categories).map(|name| name.as_str())
}

/// The groups that an expression goes over.
fn groups_read(scenario: &Scenario) -> Set {
    let entries = scenario.script.chunk_by(|a, b| Arc::ptr_eq(&a.action, &b.action));
    let triggers = entries.filter_map(|alike| match &alike[0].trigger {
        Trigger::When(condition) | Trigger::Whenever(condition) => Some(&**condition),
        Trigger::At(_) => None,
    });
    let expected = scenario.expect.iter().chain(&scenario.invariants);
    let mut groups = Set::new();
    for condition in expected.flat_map(Expectation::conditions).chain(triggers) {
        condition.root().walk(&mut |part| {
            if let Some(Term::Quantified(_, group, _)) = part.as_term() {
                groups.insert(group.name.as_str());
            }
        });
    }
    groups
}

/// The known name that this is close to, unless the two are of a series, as `wave1` and `wave2` or
/// `team_a` and `team_b` are, or rhyme, as `cats` and `rats` do.
fn slip_for<'k>(name: &str, known: impl Iterator<Item = &'k &'static str>) -> Option<&'static str> {
    fn stem(name: &str) -> &str {
        match name.rsplit_once(['_', '-']) {
            Some((stem, mark)) if mark.chars().count() == 1 => stem,
            _ => name.trim_end_matches(char::is_numeric).trim_end_matches(['_', '-']),
        }
    }
    let rhymes = |other: &str| {
        name.chars().count() <= 4
            && name.chars().skip(1).eq(other.chars().skip(1))
            && !name.eq_ignore_ascii_case(other)
    };
    let others = known.copied().take(MOST_NAMES);
    closest(name, others.filter(|other| stem(other) != stem(name) && !rhymes(other)))
}

/// Whether two close names are hardly two words, as `shot` and `shout` are: they have the same
/// letters, or one of a long name is left out or added.
fn is_surely_for(name: &str, meant: &str) -> bool {
    let [mut short, mut long] =
        [name, meant].map(|name| name.to_lowercase().chars().collect::<Vec<_>>());
    if short.len() > long.len() {
        std::mem::swap(&mut short, &mut long);
    }
    let alike = short.iter().zip(&long).take_while(|(a, b)| a == b).count();
    let lacks_one = long.len() == short.len() + 1 && short[alike..] == long[alike + 1..];
    let is_long = long.len() >= 6;
    short.sort_unstable();
    long.sort_unstable();
    short == long || (is_long && lacks_one)
}

/// One item may stand for its list.
pub(super) fn items(node: &Node) -> &[Node] {
    node.items().unwrap_or(std::slice::from_ref(node))
}

/// Every value that stands under this key, at any depth.
fn written<'n>(node: &'n Node, key: &str) -> Vec<&'n Node> {
    let values = node.entries().unwrap_or_default().iter().map(|entry| &entry.value);
    let inside = values.chain(node.items().unwrap_or_default()).flat_map(|it| written(it, key));
    node.get(key).into_iter().flat_map(items).chain(inside).collect()
}
