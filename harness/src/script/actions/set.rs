use stakeout_ai::navigation::TerrainId;
use stakeout_ai::{Value, types};

use super::squad::{self, OF_SQUAD};
use super::*;
use crate::scenario::cost;
use crate::trace::value;

pub(super) const SET: Word = (
    key!(
        set = KEYS.or(OF_TERRAIN).or(OF_SQUAD),
        "Changes an actor's facts or settings, a squad's facts, or the cost of terrain."
    ),
    set,
);
pub(super) const ADD: Word =
    (key!(add = ADDED.or(OF_SQUAD), "Adds to an actor's facts, or a squad's."), add);

keys! {
    KEYS("set", "`set`") {
        ..OF_ACTOR;
        facts = named(VALUE), "New values for its facts.";
        groups: Vec<Name> = list(TEXT).by(|r, node| r.names(node)), "Its groups from now on.";
        team: Name = NAME, "Its team from now on.";
        priority = AMOUNT, "Its rank as a target.";
        speed = AMOUNT, "Metres a second.";
        eye = AMOUNT, "The height at which it looks and is seen.";
        squad = TEXT, "Its squad from now on, or `none`.";
    }
    OF_TERRAIN("set_terrain", "a `set` of terrain") {
        terrain = TEXT, "An entry of `world.terrain`.";
        cost: u8 = WHOLE.by(cost), "Its new cost, from 1 to 255.";
    }
    ADDED("add", "`add`") {
        ..OF_ACTOR;
        facts = named(AMOUNT), "What to add to each.";
    }
}

fn set(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    if node.get(OF_TERRAIN.terrain.name).is_some() {
        return set_terrain(scope, r, node);
    }
    if squad::is_meant(node) {
        return squad::change(scope, r, node, false);
    }
    let fields = KEYS.fields(r, node)?;
    let actor = scope.actor(r, &fields, OF_ACTOR.actor);
    if fields.iter().all(|(key, _)| key == OF_ACTOR.actor.name) {
        return fields
            .missing(r, "one of `facts`, `groups`, `team`, `squad`, `priority`, `speed` or `eye`");
    }
    let facts = fields.read(r, KEYS.facts, |r, node| scope.facts(r, node, actor?, false));
    let (groups, team) = (KEYS.groups.read(r, &fields), KEYS.team.read(r, &fields));
    let priority = fields.read(r, KEYS.priority, |r, node| scope.given(r, node, SIGNED.1));
    let (speed, facts, actor) = (scope.speed(r, &fields), facts.unwrap_or_default(), actor?);
    let eye = fields.read(r, KEYS.eye, |r, node| scope.given(r, node, COORDINATE.1));
    let squad = fields.read(r, KEYS.squad, |r, node| {
        scope.require_runtime(r, node)?;
        let is_known = matches!(actor, Who::Actor(_) | Who::It);
        let kinds: Vec<_> = scope.kinds(actor).filter(|_| is_known).collect();
        Some(types::squad(r, node, &scope.scenario.squads, &kinds)?.map(|squad| squad.name()))
    });
    let items = facts.len() + groups.as_ref().map_or(0, Vec::len);
    let abilities = groups.iter().map(|_| (Ability::Regroup, actor)).collect();
    let summary =
        Summary { items, abilities, groups: groups.clone(), team, squad, ..Summary::default() };
    action(summary.needing(&[actor]), move |now| {
        let (id, tick, groups) = (now.present(actor)?, now.host.tick, groups.clone());
        let facts = facts.iter().map(|&(fact, to)| Ok((fact, now.value(to)?)));
        let facts = facts.collect::<Result<Vec<_>, Skip>>()?;
        let (priority, speed) = (priority.map(|to| now.number(to)).transpose()?, now.speed(speed)?);
        let eye = eye.map(|to| now.number(to)).transpose()?;
        speed.inspect(|&speed| now.body(id).set_pace(speed, tick));
        let runtime = &mut now.host.runtime;
        facts.iter().try_for_each(|&(fact, to)| runtime.set_fact(id, fact, to))?;
        groups.iter().try_for_each(|groups| runtime.set_groups(id, groups))?;
        team.iter().try_for_each(|&team| runtime.set_team(id, Some(team)))?;
        priority.iter().try_for_each(|&priority| runtime.set_priority(id, priority))?;
        speed.iter().try_for_each(|&speed| runtime.set_speed(id, speed))?;
        eye.iter().try_for_each(|&eye| runtime.set_eye(id, eye))?;
        squad.iter().try_for_each(|&squad| runtime.set_squad(id, squad))?;
        now.tell(|now| {
            json!({
                "actor": now.name(id),
                "facts": told(now, &facts),
                "groups": groups,
                "team": team,
                "priority": priority.map(Decimal),
                "speed": speed.map(Decimal),
                "eye": eye.map(Decimal),
            })
        });
        done(Some(Effect::Changed(id)), move |it| {
            let groups =
                groups.as_ref().map(|all| Vec::from_iter(all.iter().map(|it| it.as_str())));
            with_facts(it.did_to("changed", id), &facts, it)
                .with(groups.map(|groups| format!("groups [{}]", groups.join(", "))))
                .with(team.map(|team| format!("team {team}")))
                .with(priority.map(|priority| format!("priority {}", number(priority))))
                .with(speed.map(|speed| format!("speed {}", number(speed))))
                .with(eye.map(|eye| format!("eye {}", number(eye))))
                .with(squad.map(|squad| format!("squad {}", squad.map_or("none", Name::as_str))))
        })
    })
}

fn set_terrain(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = OF_TERRAIN.fields(r, node)?;
    let names = || scope.scenario.world.terrain.iter().map(|terrain| terrain.name.as_str());
    let terrain = fields.require(r, OF_TERRAIN.terrain, |r, node| {
        let index = names().position(|name| Some(name) == node.text());
        index.or_else(|| r.unknown(node, "terrain", names()))
    });
    let (terrain, cost) = terrain.zip(OF_TERRAIN.cost.require(r, &fields))?;
    let name = scope.scenario.world.terrain[terrain].name;
    action(Summary::default(), move |now| {
        now.host.runtime.set_terrain(TerrainId::new(terrain as u32), cost)?;
        now.tell(|_| json!({"terrain": name, "cost": cost}));
        done(Some(Effect::Terrain { terrain, cost }), move |it| {
            it.did(format!("changed {name}")).with(format!("cost {cost}"))
        })
    })
}

fn add(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    if squad::is_meant(node) {
        return squad::change(scope, r, node, true);
    }
    let fields = ADDED.fields(r, node)?;
    let actor = scope.actor(r, &fields, OF_ACTOR.actor);
    let facts = fields.require(r, ADDED.facts, |r, node| scope.facts(r, node, actor?, true));
    let (actor, facts) = actor.zip(facts)?;
    action(Summary { items: facts.len(), ..Summary::default() }.needing(&[actor]), move |now| {
        let (id, mut sums) = (now.present(actor)?, Vec::new());
        let added = facts.iter().map(|&(fact, more)| Ok((fact, now.value(more)?)));
        let added = added.collect::<Result<Vec<_>, Skip>>()?;
        for &(fact, more) in &added {
            let old = now.frame().fact(id.slot(), fact);
            let old = old.ok_or_else(|| now.skip(id.slot(), format!("has no fact {fact}")))?;
            sums.push((fact, sum(fact, old, more)?));
        }
        sums.iter().try_for_each(|&(fact, to)| now.host.runtime.set_fact(id, fact, to))?;
        now.tell(|now| json!({"actor": now.name(id), "facts": told(now, &added)}));
        done(Some(Effect::Changed(id)), move |it| with_facts(it.did_to("changed", id), &sums, it))
    })
}

pub(super) fn sum(fact: Name, old: Value, more: Value) -> Result<Value, Skip> {
    match (old, more) {
        (Value::Number(old), Value::Number(more)) => Ok(Value::Number(old + more)),
        (Value::Point(old), Value::Point(more)) => Ok(Value::Point(old + more)),
        (_, Value::None) => Err(Skip::Because(format!("there is nothing to add to {fact}"))),
        _ => {
            let (old, more) = (old.kind(), more.kind());
            Err(Skip::Fault(format!("can't add {more} to `{fact}`, which is {old}")))
        }
    }
}

/// The facts as a game is told of them, if there are any.
fn told(now: &Performer<'_, '_>, facts: &[(Name, Value)]) -> Option<serde_json::Value> {
    let scenario = now.frame().scenario();
    let each = facts.iter().map(|&(fact, to)| (fact.as_str(), crate::game::value(scenario, to)));
    (!facts.is_empty()).then(|| each.collect())
}

pub(super) fn with_facts(words: Words, facts: &[(Name, Value)], it: &Narrator<'_>) -> Words {
    let facts = facts.iter().map(|&(fact, to)| format!("{fact} = {}", value(it.scenario, to)));
    facts.fold(words, Words::with)
}
