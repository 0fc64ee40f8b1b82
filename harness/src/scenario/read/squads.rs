//! The names of squads, and who is in them.

use stakeout_ai::yaml::{Fields, Reader};

use super::SCENARIO;
use super::lookup::taken;
use crate::scenario::{Scenario, Thing};

/// An expression could not tell a squad's facts from those of an actor with its name.
pub(super) fn name(reader: &mut Reader<'_>, file: &Fields, scenario: &mut Scenario) {
    for (name, entry) in
        file.get(SCENARIO.squads).map_or(Vec::new(), |it| reader.partly(|r| r.named(it)))
    {
        scenario.names.squads.insert(name.as_str(), Vec::new());
        if let Some(owner @ Thing::Actor(_)) = scenario.names.get(name.as_str()) {
            taken(reader, &entry.key, name, owner);
        }
    }
}

/// With no squad, a task that needs a token would never start, and a claim would keep nobody away.
pub(super) fn check(reader: &mut Reader<'_>, scenario: &Scenario) {
    if scenario.actions().any(|action| action.summary.squad.is_some()) {
        return;
    }
    let lone = scenario.actors.iter().find(|actor| {
        actor.kind.squad.is_none()
            && actor.kinds().flat_map(|it| &it.brain).any(|it| it.needs_squad())
    });
    if let Some(actor) = lone {
        let message = format!(
            "the brain of `{}` uses a squad's facts, tokens or claims, and it is in none",
            actor.name
        );
        let squad =
            scenario.squads.first().map(|squad| format!("give it `squad: {}`", squad.name()));
        reader
            .error(&actor.place, message)
            .fix(squad.unwrap_or("add `squads: {alpha: {}}`, and give it `squad: alpha`".into()));
    }
}
