//! Reads snapshots of format 1 into the named model.
//!
//! That format is the runtime's types of its day, in postcard. It has no names for tasks, sensors or
//! doors, so those come from the types and the level that it is restored with.

mod layout;
mod senses;
mod words;

use std::collections::BTreeMap;

use self::layout::{
    Decision, Driver, Event, Journal, Mover, Order, PerceptionEvent, State, Status,
};
use super::{DAMAGED, TypeOf};
use crate::navigation::Level;
use crate::saved::{self, CancelledCall, Journey, Report, Setting, Team, World};
use crate::{ActorId, Error, Name, Rate, Value};

const WORK: [&str; 5] = ["sensors", "candidates", "rays", "steps", "decisions"];
#[rustfmt::skip]
const METRICS: [&str; 8] = [
    "checks", "sensor_rays", "deferred_looks", "evicted", "rejected", "overflowed", "expired", "longest_wait",
];
#[rustfmt::skip]
const FAILURES: [&str; 7] = [
    "start_blocked", "goal_blocked", "no_route", "too_long", "no_room", "stalled", "no_navigator",
];

pub(super) fn read(
    body: &[u8],
    type_of: TypeOf<'_, '_>,
    level: Option<&Level>,
    report: &mut Report,
) -> Result<World, Error> {
    let (state, _queries): (State, _) = postcard::take_from_bytes(body).map_err(|_| DAMAGED)?;
    let limits = WORK.into_iter().zip(state.limits).filter(|(_, limit)| *limit != u64::MAX);
    let totals =
        WORK.into_iter().zip(state.used).chain(METRICS.into_iter().zip(state.shared.metrics));
    let totals = totals.chain([
        ("deferred", state.deferred),
        ("dropped", state.dropped),
        ("lost_events", state.lost_events),
        ("out_of_room", state.out_of_room),
    ]);
    let named = |(name, count): (&str, u64)| (Name::new(name), count);
    let call = |&(actor, serial, task)| CancelledCall { actor, serial, task };
    let mut world = World {
        squads: Vec::new(),
        rate: state.rate,
        seed: state.seed,
        now: state.started.then_some(state.now),
        budget: limits.chain([("queries", state.queries.into())]).map(named).collect(),
        totals: totals.map(named).collect(),
        generations: state.slots.iter().map(|slot| slot.generation).collect(),
        actors: Vec::new(),
        brains: Vec::new(),
        news: senses::news(&state.shared).ok_or(DAMAGED)?,
        level: alterations(state.navigator.as_deref().unwrap_or_default(), level),
        cancelled: state.cancelled.iter().map(call).collect(),
        events: state.events.iter().filter_map(|&(actor, it)| Some((actor, event(it)?))).collect(),
    };
    add_actors(&state, type_of, &mut world, report).ok_or(DAMAGED)?;
    Ok(world)
}

fn add_actors(
    state: &State,
    type_of: TypeOf<'_, '_>,
    world: &mut World,
    report: &mut Report,
) -> Option<()> {
    let (rate, mut observers) = (Rate::new(state.rate).ok()?, state.observers.iter());
    let mut brains = words::Brains::default();
    for (slot, layout::Slot { generation, actor }) in state.slots.iter().enumerate() {
        let Some((agent, mind)) = actor else { continue };
        let (id, kind) = (ActorId::new(slot as u32, *generation), type_of(slot, &agent.key));
        let (body, mover) =
            (state.shared.bodies.get(slot)?.as_ref()?, state.movers.get(slot)?.as_ref()?);
        let (team, groups, _) = state.shared.classes.get(body.class as usize)?;
        let (new, journey) = (kind.and_then(|kind| kind.brain.as_ref()), journey(mover)?);
        let brain = mind.as_ref().map(|mind| {
            let report = if kind.is_some() { &mut *report } else { &mut Report::default() };
            let note = &mut report.about(Some((id, &agent.key)));
            brains.read(words::Old { id, agent, mind, journey }, new, world, note)
        });
        let mut senses = senses::senses(observers.next()?, &state.shared, kind, rate)?;
        let is_the_same =
            mind.as_ref().zip(new).is_some_and(|(old, new)| old.fingerprint == new.fingerprint());
        let read = new.filter(|_| is_the_same).map_or(&[][..], |brain| brain.sensed_facts());
        for track in &mut senses.tracks {
            let is_its = |it: &Option<(ActorId, _)>| {
                it.is_some_and(|it| it == (track.percept.who, track.sensed))
            };
            let values = agent
                .observations
                .iter()
                .position(is_its)
                .and_then(|slot| agent.sensed.get(slot * read.len()..));
            track.facts =
                read.iter().copied().zip(values.unwrap_or_default().iter().copied()).collect();
        }
        let flags = mind.as_ref().map_or(0, |mind| mind.flags);
        let fact = |(place, &(name, holds, value)): (usize, &(Name, u32, Value))| {
            (name, if holds == 4 { Value::Flag(flags >> (place % 64) & 1 == 1) } else { value })
        };
        // It does not say what the game had set, so that is taken to be whatever is not the type's.
        let profile = kind.map(|kind| &kind.profile);
        world.actors.push(saved::Actor {
            crossing: None,
            eye: None,
            squad: None,
            id,
            key: agent.key.clone(),
            pose: agent.pose,
            home: agent.home,
            travelled: agent.travelled,
            enabled: agent.enabled,
            velocity: mover.velocity,
            plans: mover.plans,
            speed: Some(mover.speed).filter(|it| kind.is_none_or(|kind| kind.speed != *it)),
            priority: Some(body.priority)
                .filter(|it| profile.is_none_or(|own| own.priority != *it)),
            team: profile.is_none_or(|own| own.team != *team).then_some(Team { name: *team }),
            groups: profile.is_none_or(|own| own.groups != *groups).then(|| groups.clone()),
            facts: agent.facts.iter().enumerate().map(fact).collect::<BTreeMap<_, _>>(),
            random: agent.random.clone(),
            post: agent.patrol.get(agent.next_post).map(|point| (agent.next_post as u32, *point)),
            walk: (agent.driver == Driver::Walk).then_some(journey),
            last_failure: agent.last_failure.map(reason),
            calls_made: agent.calls_made,
            senses,
            brain,
        });
    }
    Some(())
}

fn journey(mover: &Mover) -> Option<Journey> {
    Some(match (&mover.order, mover.status) {
        (&Order::Go { goal: (to, within, speed, nearest, chase), told_arrival, .. }, _) => {
            let goal = saved::Goal { to, within, across: false, speed, nearest, chase };
            Journey::Going { goal, arrived: told_arrival }
        }
        (&Order::Follow { along, start, .. }, _) => Journey::Following { along, start },
        (Order::None, Status::Arrived) => Journey::Arrived,
        (Order::None, Status::Failed(why)) => {
            Journey::Failed(Name::new(FAILURES.get(why as usize)?))
        }
        (Order::None, _) => Journey::Idle,
    })
}

/// It lists the walls that are open, so any other that the level begins with open has been closed.
fn alterations(navigator: &[u8], level: Option<&Level>) -> saved::Level {
    fn numbered<T>((index, value): (u32, T)) -> Setting<T> {
        Setting { index, name: None, bounds: None, value }
    }
    let Ok((Journal { open, terrain, .. }, [])) = postcard::take_from_bytes(navigator) else {
        return saved::Level { navigator: navigator.to_vec(), ..Default::default() };
    };
    let walls = level.iter().flat_map(|level| {
        (0..level.walls.list().len() as u32)
            .filter(|&it| level.walls.is_open(crate::geometry::WallId::new(it)))
    });
    let mut doors: BTreeMap<_, _> = walls.map(|index| (index, false)).collect();
    doors.extend(open.into_iter().map(|index| (index, true)));
    let doors = doors.into_iter().map(numbered).collect();
    saved::Level {
        doors,
        terrain: (0..).zip(terrain).map(numbered).collect(),
        navigator: Vec::new(),
    }
}

fn event(event: Event) -> Option<saved::Event> {
    use saved::Role::{Call, Composite, Leaf};
    let role = |index: u32| [saved::Role::Name, Call, Leaf, Composite].get(index as usize).copied();
    Some(match event {
        Event::Perception(PerceptionEvent::Lost(who, sense, at, cause)) => {
            saved::Event::Lost { who, sense, at, disabled: cause == 6 }
        }
        Event::Perception(PerceptionEvent::Forgot(who, sense, cause)) => {
            saved::Event::Forgot { who, sense, disabled: cause == 6 }
        }
        Event::Perception(PerceptionEvent::Targeted(from, to)) => {
            saved::Event::Targeted { from, to }
        }
        Event::Decision(Decision::Left(state, top)) => saved::Event::Left { state, top },
        Event::Decision(Decision::Started((task, index, _))) => {
            saved::Event::Started { task, role: role(index)? }
        }
        Event::Decision(Decision::Ended((task, index, _), outcome)) => {
            let outcome = match outcome {
                layout::Outcome::Done => saved::Outcome::Done,
                layout::Outcome::Failed(why) => saved::Outcome::Failed(reason(why)),
                layout::Outcome::Cancelled => saved::Outcome::Cancelled,
            };
            saved::Event::Ended { task, role: role(index)?, outcome }
        }
        _ => return None,
    })
}

/// Its word is its variant's name in snake case.
fn reason(reason: layout::Reason) -> saved::Reason {
    if let layout::Reason::Game(name) = reason {
        return saved::Reason::Game(name);
    }
    let mut word = String::new();
    for letter in format!("{reason:?}").chars() {
        word.extend((letter.is_uppercase() && !word.is_empty()).then_some('_'));
        word.push(letter.to_ascii_lowercase());
    }
    saved::Reason::BuiltIn(Name::new(&word))
}
