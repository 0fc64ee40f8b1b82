//! The keys `script` and `tasks`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use stakeout_ai::yaml::{Fields, MAX_NODES, Node, Reader, grouped};
use stakeout_ai::{Brain, Name, Tick};

use super::actions::ACTIONS;
use super::scope::Scope;
use super::ticks;
use crate::scenario::brains::Library;
use crate::scenario::expect::Term;
use crate::scenario::{Action, Scenario, ScriptEntry, StandIn, Trigger, expect};

const TRIGGERS: &[&str] = &["at", "when", "whenever"];
const TIMING: &[&str] = &["after", "every", "until", "each"];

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
    let task = |(name, entry): (Name, stakeout_ai::yaml::Entry)| {
        let mut task =
            StandIn { name, takes: Some(0), needs: Vec::new(), fails: None, then: Vec::new() };
        let fields = reader.fields(&entry.value, "a task", &["takes", "needs", "fails", "then"]);
        let then = fields.and_then(|fields| {
            let takes = |reader: &mut Reader<'_>, node: &Node| match node.is("never") {
                true => Some(None),
                false => ticks(reader, node, scenario.rate).map(Some),
            };
            fields.set(reader, "takes", takes, &mut task.takes);
            fields.set(reader, "needs", Reader::names, &mut task.needs);
            task.fails = fields.read(reader, "fails", Reader::name);
            fields.get("then").map(|node| reader.list(node))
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
) -> Vec<Pending> {
    let keys = [TRIGGERS, TIMING, ACTIONS].concat();
    let nodes = script.map_or(Vec::new(), |node| reader.list(node));
    // Any other action may name what only a brain that is reloaded has.
    for node in nodes.iter().filter(|node| node.get("reload").is_some()) {
        let Some(fields) = reader.fields(node, "a script entry", &keys) else { continue };
        let each = fields.read(reader, "each", |r, node| scenario.names.group_named(r, node));
        let each = each.and_then(|group| scenario.names.group(group.as_str()));
        let action = Scope { scenario, library, each, task: None }.action(reader, &fields);
        action.into_iter().for_each(|action| note(&action, scenario));
    }
    for (index, nodes) in tasks.iter().enumerate() {
        for node in nodes {
            let scope =
                Scope { scenario, library, each: None, task: Some(scenario.tasks[index].name) };
            let fields = reader.fields(node, "an action", ACTIONS);
            if let Some(action) = fields.and_then(|fields| scope.action(reader, &fields)) {
                note(&action, scenario);
                scenario.tasks[index].then.push((node.place().clone(), action));
            }
        }
    }
    let mut pending = Vec::new();
    for node in &nodes {
        let Some(fields) = reader.fields(node, "a script entry", &keys) else { continue };
        let each = fields.get("each").map(|node| scenario.names.group_named(reader, node));
        let members = each.flatten().and_then(|group| scenario.names.group(group.as_str()));
        let is_empty = |group: &Name| members == Some(&[]) && !sized.contains(group);
        // Who is in a group is not known while a part is missing, or an actor has an error.
        let is_known = !reader.is_partial() && scenario.names.faulty.is_empty();
        if let Some(group) = each.flatten().filter(|group| is_known && is_empty(group)) {
            let help =
                format!("`each` takes those who start in a group; give an actor `groups: {group}`");
            let message = format!("nobody starts in `{group}`, so this action never runs");
            reader.error(fields.get("each").unwrap_or(node), message).fix(help);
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
    pending
}

/// Adds the names that an action gives.
fn note(action: &Action, scenario: &mut Scenario) {
    let names = &mut scenario.names;
    match action {
        Action::Noise { name, .. } => names.noises.extend(*name),
        Action::Finish { fails, .. } => names.reasons.extend(*fails),
        Action::Walk { .. } => scenario.needs_routes = true,
        Action::Reload { patches, .. } => {
            for (actor, kind) in patches {
                scenario.needs_routes |= kind.brain.as_ref().is_some_and(Brain::needs_routes);
                let known = &mut scenario.actors[*actor].patches;
                known.extend(known.iter().all(|it| it.brain != kind.brain).then(|| kind.clone()));
            }
        }
        Action::Set { changes, .. } => {
            for group in changes.groups.iter().flatten() {
                names.groups.entry(group.as_str()).or_default();
            }
        }
        _ => {}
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
    let (trigger, node) = fields.one_of(reader, TRIGGERS).unzip();
    let at = node.filter(|_| trigger == Some("at")).and_then(|node| start(reader, node, scenario));
    let (after, every, until) = timing(reader, fields, at, scenario);
    let action = action.filter(|action| reader.spend(fields, action.items() * its.len()));
    if let Some(action) = action.map(Arc::new) {
        note(&action, scenario);
        let (place, trigger) = (fields.as_ref().clone(), Trigger::At(at.unwrap_or(0)));
        let entry = ScriptEntry { place, trigger, after, every, until, it: None, action };
        scenario.script.extend(its.into_iter().map(|it| ScriptEntry { it, ..entry.clone() }));
    }
    let (node, entries) =
        (node.filter(|_| trigger != Some("at"))?.clone(), first..scenario.script.len());
    let acts_on_it = fields.iter().any(|(key, node)| ACTIONS.contains(&key) && names_it(node));
    Some(Pending { node, is_once: trigger == Some("when"), each, acts_on_it, entries })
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
    let every = fields.read(reader, "every", |reader, node| match time(reader, node)? {
        0 => reader.expected(node, "above zero (`1 tick` is every tick)"),
        every => Some(every),
    });
    let until = fields.read(reader, "until", |reader, node| match time(reader, node)? {
        until if at.is_some_and(|at| until < at) => reader.expected(node, "no earlier than `at`"),
        until => Some(until),
    });
    if !fields.has("every") {
        fields.refuse(reader, &["until"], "ends the repeats of `every`, and there is none");
    }
    let until = until.map_or(scenario.duration, |until| until.min(scenario.duration));
    (fields.read(reader, "after", time).unwrap_or(0), every, until)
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
