//! Script actions that are sure to be skipped, because they come before their actor does.

use std::collections::BTreeMap;
use std::path::Path;

use stakeout_ai::yaml::Reader;

use crate::scenario::{Scenario, Trigger, Who};
use crate::script::Ability;

/// An entry in a part, or in a file with cases, may be there for other runs. What `explore` writes
/// has no `expect`, and may well act on an absent actor.
pub(super) fn refuse(reader: &mut Reader<'_>, path: &Path, scenario: &Scenario) {
    if scenario.cases > 1 || scenario.expect.is_empty() {
        return;
    }
    // When each action first runs, as its tick and its place in the script, if that is known.
    let script = scenario.script.iter().enumerate().map(|(index, entry)| match entry.trigger {
        Trigger::At(tick) => (Some((tick.saturating_add(entry.after), index)), entry),
        _ => (None, entry),
    });
    let of_tasks = scenario.tasks.iter().flat_map(|task| &task.then);
    let actions = (script.clone().map(|(turn, entry)| (turn, &*entry.action, entry.it)))
        .chain(of_tasks.map(|deed| (None, &deed.action, None)));
    let (mut spawns, mut groups) = (Vec::new(), BTreeMap::new());
    for (turn, action, it) in actions {
        if let Some(group) = action.summary.spawns_from {
            let first = groups.entry(group).or_insert(turn);
            *first = turn.min(*first);
        }
        for (_, who) in action.summary.abilities.iter().filter(|it| it.0 == Ability::Spawn) {
            match (*who, it) {
                (Who::Actor(actor), _) | (Who::It, Some(actor)) => spawns.push((actor, turn)),
                // A task may bring in anyone.
                (Who::Argument(_), _) => return,
                _ => {}
            }
        }
    }
    for (group, turn) in groups {
        let members = scenario.names.group(group.as_str()).unwrap_or_default();
        spawns.extend(members.iter().map(|&actor| (actor, turn)));
    }
    spawns.sort_unstable();
    spawns.dedup_by_key(|(actor, _)| *actor);
    let first_spawn = BTreeMap::from_iter(spawns);
    for (turn, entry) in script.filter(|(_, it)| it.every.is_none() && it.place.path() == path) {
        let is_early = |who: &Who| {
            let &Who::Actor(actor) = who else { return None };
            let may_have_come = first_spawn.get(&actor).is_some_and(|first| *first < turn);
            let actor = &scenario.actors[actor];
            (turn.is_some() && !actor.spawned && !may_have_come).then_some(actor.name)
        };
        if let Some(name) = entry.action.summary.needs.iter().find_map(is_early) {
            let message = format!("`{name}` has not spawned by then, so this action never runs");
            let help = "`spawn` it first; the actions of one tick run in the order of the file";
            reader.error(&entry.place, message).fix(help.to_owned());
        }
    }
}
