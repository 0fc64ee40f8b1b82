//! The keys `script` and `tasks`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, MAX_NODES, Node, Reader, grouped};
use stakeout_ai::{Brain, Name, Tick};

use super::deeds::{self, DEED, PendingDeed};
use super::scope::Scope;
use super::ticks;
use crate::scenario::brains::Library;
use crate::scenario::expect::Term;
use crate::scenario::{Scenario, ScriptEntry, StandIn, Trigger, expect};
use crate::script::{ACTIONS, Ability, Action};

keys! {
    pub(super) STAND_IN("stand_in", "a task") {
        takes = TIME.or(Schema::Keyword("never")), "How long it takes (0). `never` leaves the answer to `finish`.";
        needs = list(TEXT), "The capabilities that a caller must have.";
        fails = TEXT, "The reason that it fails with, if it does.";
        then = list(DEED), "Actions for the tick after it is done. `self` is the caller, `with.NAME` an argument, and a value may be an expression.";
    }
    TRIGGERS {
        at = TIME, "Runs the action at this time.";
        when = CONDITION, "Runs it once, in the tick after this first holds.";
        whenever = CONDITION, "Runs it in the tick after each time that this occurs.";
    }
    pub(super) ENTRY("entry", "a script entry") {
        ..TRIGGERS;
        after = TIME, "Puts the action off by this long.";
        every = TIME, "Repeats the action this often.";
        until = TIME, "The end of the repeats.";
        each = TEXT, "Makes one entry for each member of this group, as `it`.";
        ..ACTIONS;
    }
}

/// An expression that sets entries off. It may name any noise, so it is read after all actions.
pub(super) struct Pending {
    node: Node,
    is_once: bool,
    each: Option<Name>,
    /// Whether the action names `it`.
    acts_on_it: bool,
    entries: Range<usize>,
}

/// Adds each stand-in task to the scenario but for its `then`, which it gives back.
pub(super) fn declare_tasks(
    reader: &mut Reader<'_>,
    node: Option<&Node>,
    scenario: &mut Scenario,
) -> Vec<Vec<Node>> {
    let entries = node.map_or(Vec::new(), |node| reader.named(node));
    let task = |(name, entry): (Name, stakeout_ai::yaml::MapEntry)| {
        let mut task =
            StandIn { name, takes: Some(0), needs: Vec::new(), fails: None, then: Vec::new() };
        let fields = STAND_IN.fields(reader, &entry.value);
        let then = fields.and_then(|fields| {
            let takes = |reader: &mut Reader<'_>, node: &Node| match node.is("never") {
                true => Some(None),
                false => ticks(reader, node, scenario.rate).map(Some),
            };
            fields.set(reader, STAND_IN.takes, takes, &mut task.takes);
            fields.set(reader, STAND_IN.needs, Reader::names, &mut task.needs);
            task.fails = fields.read(reader, STAND_IN.fails, Reader::name);
            fields.get(STAND_IN.then).map(|node| reader.list(node))
        });
        scenario.names.reasons.extend(task.fails);
        scenario.tasks.push(task);
        then.unwrap_or_default()
    };
    entries.into_iter().map(task).collect()
}

/// Reads every action: those of the tasks, and then those of the script. The crowds that are `sized`
/// by a parameter may be empty.
pub(super) fn read(
    reader: &mut Reader<'_>,
    script: Option<&Node>,
    tasks: &[Vec<Node>],
    sized: &BTreeSet<Name>,
    library: &Library<'_>,
    scenario: &mut Scenario,
) -> (Vec<Pending>, Vec<PendingDeed>) {
    let nodes = script.map_or(Vec::new(), |node| reader.list(node));
    // Any other action may name what only a brain that is reloaded has.
    for node in nodes.iter().filter(|node| node.get("reload").is_some()) {
        let Some(fields) = ENTRY.fields(reader, node) else { continue };
        let each = fields.read(reader, ENTRY.each, |r, node| scenario.names.group_named(r, node));
        let each = each.and_then(|group| scenario.names.group(group.as_str()));
        let action = Scope { scenario, library, each, task: None }.action(reader, &fields);
        action.into_iter().for_each(|action| note(&action, scenario));
    }
    let thens =
        tasks.iter().enumerate().flat_map(|(task, nodes)| nodes.iter().map(move |it| (task, it)));
    let deeds = thens
        .filter_map(|(task, node)| deeds::read(reader, node, task, library, scenario))
        .collect();
    let mut pending = Vec::new();
    for node in &nodes {
        let Some(fields) = ENTRY.fields(reader, node) else { continue };
        let each = fields.get(ENTRY.each).map(|node| scenario.names.group_named(reader, node));
        let members = each.flatten().and_then(|group| scenario.names.group(group.as_str()));
        let is_empty = |group: &Name| members == Some(&[]) && !sized.contains(group);
        // Who is in a group is not known while a part is missing, or an actor has an error.
        let is_known = !reader.is_partial() && scenario.names.faulty.is_empty();
        if let Some(group) = each.flatten().filter(|group| is_known && is_empty(group)) {
            let help =
                format!("`each` takes those who start in a group; give an actor `groups: {group}`");
            let message = format!("nobody starts in `{group}`, so this action never runs");
            reader.error(fields.get(ENTRY.each).unwrap_or(node), message).fix(help);
        }
        let count = scenario.script.len() + members.map_or(1, <[usize]>::len);
        if count > MAX_NODES {
            let (count, limit) = (grouped(count), grouped(MAX_NODES));
            reader.error(node, format!("this makes {count} script entries; the limit is {limit}"));
            break;
        }
        if each != Some(None) {
            pending.extend(add_entries(reader, &fields, each.flatten(), library, scenario));
        }
    }
    (pending, deeds)
}

/// Adds the names that an action gives.
pub(super) fn note(action: &Action, scenario: &mut Scenario) {
    let (names, summary) = (&mut scenario.names, &action.summary);
    names.noises.extend(summary.noise.and_then(|(name, _)| name));
    names.reasons.extend(summary.answers.and_then(|(_, reason)| reason));
    for group in summary.groups.iter().flatten() {
        names.groups.entry(group.as_str()).or_default();
    }
    scenario.needs_routes |= summary.abilities.iter().any(|it| it.0 == Ability::Walk);
    for (actor, kind) in &summary.patches {
        scenario.needs_routes |= kind.brain.as_ref().is_some_and(Brain::needs_routes);
        let known = &mut scenario.actors[*actor].patches;
        known.extend(known.iter().all(|it| it.brain != kind.brain).then(|| kind.clone()));
    }
}

/// Adds an entry, or one for each member of its group.
fn add_entries(
    reader: &mut Reader<'_>,
    fields: &Fields,
    each: Option<Name>,
    library: &Library<'_>,
    scenario: &mut Scenario,
) -> Option<Pending> {
    let members = each.and_then(|group| scenario.names.group(group.as_str()));
    let first = scenario.script.len();
    let action = Scope { scenario, library, each: members, task: None }.action(reader, fields);
    let its: Vec<_> =
        members.map_or(vec![None], |members| members.iter().copied().map(Some).collect());
    let (trigger, node) = fields.one_of(reader, &TRIGGERS.keys()).unzip();
    let at = node
        .filter(|_| trigger == Some(TRIGGERS.at.name))
        .and_then(|node| start(reader, node, scenario));
    let (after, every, until) = timing(reader, fields, at, scenario);
    let action = action.filter(|action| reader.spend(fields, action.summary.items * its.len()));
    if let Some(action) = action.map(Arc::new) {
        note(&action, scenario);
        let (place, trigger) = (fields.as_ref().clone(), Trigger::At(at.unwrap_or(0)));
        let entry = ScriptEntry { place, trigger, after, every, until, it: None, action };
        scenario.script.extend(its.into_iter().map(|it| ScriptEntry { it, ..entry.clone() }));
    }
    let (node, entries) =
        (node.filter(|_| trigger != Some(TRIGGERS.at.name))?.clone(), first..scenario.script.len());
    let acts_on_it = ACTIONS.iter().filter_map(|word| fields.get(word)).any(names_it);
    Some(Pending { node, is_once: trigger == Some(TRIGGERS.when.name), each, acts_on_it, entries })
}

/// A parameter may stand for it too.
fn names_it(node: &Node) -> bool {
    let values = node.entries().unwrap_or_default().iter().map(|entry| &entry.value);
    node.is("it")
        || node.text().is_some_and(|text| text.starts_with('$'))
        || values.chain(node.items().unwrap_or_default()).any(names_it)
}

fn start(reader: &mut Reader<'_>, node: &Node, scenario: &Scenario) -> Option<Tick> {
    let tick = ticks(reader, node, scenario.rate)?;
    if tick > scenario.duration {
        reader.warn(node, "this is past `duration`, so the action never runs");
    }
    Some(tick)
}

/// `after`, `every` and `until`.
fn timing(
    reader: &mut Reader<'_>,
    fields: &Fields,
    at: Option<Tick>,
    scenario: &Scenario,
) -> (Tick, Option<Tick>, Tick) {
    let time = |reader: &mut Reader<'_>, node: &Node| ticks(reader, node, scenario.rate);
    let every = fields.read(reader, ENTRY.every, |reader, node| match time(reader, node)? {
        0 => reader.expected(node, "above zero (`1 tick` is every tick)"),
        every => Some(every),
    });
    let until = fields.read(reader, ENTRY.until, |reader, node| match time(reader, node)? {
        until if at.is_some_and(|at| until < at) => reader.expected(node, "no earlier than `at`"),
        until => Some(until),
    });
    if !fields.has(ENTRY.every) {
        fields.refuse(reader, &[ENTRY.until], "ends the repeats of `every`, and there is none");
    }
    let until = until.unwrap_or(Tick::MAX);
    (fields.read(reader, ENTRY.after, time).unwrap_or(0), every, until)
}

impl Pending {
    /// Reads the expression, and makes it the trigger of its entries.
    pub(super) fn resolve(
        self,
        reader: &mut Reader<'_>,
        names: &expect::Names,
        scenario: &mut Scenario,
    ) {
        if reader.has_enough_errors() {
            return;
        }
        let members = self.each.and_then(|group| scenario.names.group(group.as_str()));
        let Some(condition) = expect::condition(reader, &self.node, names, members) else { return };
        let root = condition.root();
        let hides_it = root.has_term(&|term| *term == Term::It) && !expect::mentions_it(root);
        if self.each.is_some() && hides_it && !self.acts_on_it {
            expect::refuse_unused_it(reader, self.node.place(), true);
        }
        let trigger =
            if self.is_once { Trigger::When } else { Trigger::Whenever }(Arc::new(condition));
        scenario.script[self.entries].iter_mut().for_each(|entry| entry.trigger = trigger.clone());
    }
}
