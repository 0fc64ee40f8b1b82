//! `set` and `add`, for a squad's facts.

use stakeout_ai::types;

use super::set::{sum, with_facts};
use super::*;

keys! {
    pub(super) OF_SQUAD("set_squad", "a change to a squad") {
        squad = TEXT, "An entry of `squads`.";
        facts = named(VALUE), "New values for its facts, or what to add to them.";
    }
}

pub(super) fn is_meant(node: &Node) -> bool {
    node.get(OF_SQUAD.squad.name).is_some() && node.get(OF_ACTOR.actor.name).is_none()
}

pub(super) fn change(
    scope: &Scope<'_>,
    r: &mut Reader<'_>,
    node: &Node,
    adds: bool,
) -> Option<Action> {
    scope.require_runtime(r, node)?;
    let fields = OF_SQUAD.fields(r, node)?;
    let squad = fields.require(r, OF_SQUAD.squad, |r, node| {
        let squad = types::squad(r, node, &scope.scenario.squads, &[])?;
        squad.or_else(|| if r.is_partial() { None } else { r.expected(node, "a squad") })
    })?;
    let facts =
        fields.require(r, OF_SQUAD.facts, |r, node| scope.squad_facts(r, node, &squad, adds))?;
    let name = squad.name();
    action(Summary { items: facts.len(), ..Summary::default() }, move |now| {
        let changes = facts.iter().map(|&(fact, to)| {
            let (old, to) =
                (now.host.runtime.squad(name).and_then(|it| it.fact(fact)), now.value(to)?);
            Ok((fact, if adds { sum(fact, old.unwrap_or_default(), to)? } else { to }))
        });
        let changes = changes.collect::<Result<Vec<_>, Skip>>()?;
        changes
            .iter()
            .try_for_each(|&(fact, to)| now.host.runtime.set_squad_fact(name, fact, to))?;
        done(None, move |it| with_facts(it.did(format!("changed {name}")), &changes, it))
    })
}
