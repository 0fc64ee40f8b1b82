use super::*;
use crate::scenario::Thing;

pub(super) const SPAWN: Word = (
    key!(spawn = TEXT, "Brings in an actor afresh, or the first absent member of a group."),
    spawn,
);
pub(super) const DESPAWN: Word = (key!(despawn = TEXT, "Takes an actor out."), despawn);

fn spawn(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let (names, word) = (&scope.scenario.names, node.text().unwrap_or_default());
    if names.group(word).is_none() || matches!(names.get(word), Some(Thing::Actor(_))) {
        let who = scope.who(r, node)?;
        let summary = Summary { abilities: vec![(Ability::Spawn, who)], ..Summary::default() };
        return action(summary, move |now| bring_in(now, now.index(who)?));
    }
    let group = Name::new(word);
    action(Summary { spawns_from: Some(group), ..Summary::default() }, move |now| {
        let mut members = now.frame().scenario().names.group(group.as_str()).into_iter().flatten();
        let absent = members.find(|&&member| now.frame().body(member).is_none());
        bring_in(now, *absent.ok_or_else(|| Skip::Because(format!("all of {group} are there")))?)
    })
}

fn bring_in(now: &mut Performer<'_, '_>, actor: usize) -> Outcome {
    if now.frame().body(actor).is_some() {
        return Err(now.skip(actor, "is already there"));
    }
    now.host.spawn_late(actor)?;
    let (id, at) = (now.present(Who::Actor(actor))?, now.point(Spot::Actor(Who::Actor(actor)))?);
    now.tell(|now| json!(now.name(id)));
    done(Some(Effect::Placed(id)), move |it| it.did_to("spawned", id).at(at))
}

fn despawn(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let actor = scope.who(r, node)?;
    action(Summary::default().needing(&[actor]), move |now| {
        let (id, at) = (now.present(actor)?, now.point(Spot::Actor(actor))?);
        now.host.despawn(id)?;
        now.tell(|now| json!(now.name(id)));
        done(Some(Effect::Stopped), move |it| it.did_to("despawned", id).at(at))
    })
}
