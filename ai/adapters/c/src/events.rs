//! The runtime's events, all in one flat shape.

use std::ffi::c_char;

use stakeout_ai::brain::{Activity, Decision, Outcome, Role};
use stakeout_ai::geometry::WallId;
use stakeout_ai::navigation::{RouteEvent, Way};
use stakeout_ai::perception::PerceptionEvent;
use stakeout_ai::{Event, EventKind, Name, Runtime};

use crate::edge::{ArrayOut, StakeoutStatus, word};
use crate::values::{StakeoutActor, StakeoutVec3, handle};
use crate::world::{StakeoutWorld, World, with};

/// What happened. Each kind names the fields that it fills, and the rest are 0 or NULL. A later
/// release may add kinds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StakeoutEventKind {
    /// The sense `name` gained `other`, `at` a point.
    #[default]
    Noticed,
    /// The sense `name` lost `other`, which was last `at` a point.
    Lost,
    /// The sense `name` no longer remembers `other`. When no sense does, this comes with no name.
    Forgot,
    /// It heard a noise of the category `name` and the radius `amount`, `at` a point, made by `other`.
    /// `flag` says that a wall was in the way.
    Heard,
    /// Its target is now `other`, or nobody.
    Targeted,
    /// A machine entered the state `name`, from `detail` unless it has just begun. `flag` says that it
    /// is the top machine.
    Entered,
    /// A machine left the state `name`. `flag` says that it is the top machine.
    Left,
    /// The task `name` started. For this and the next four, `flag` says that `name` is one that the
    /// brain's author gave, and not a kind of task such as `move_to` or a game task.
    Started,
    /// The task `name` is done.
    Finished,
    /// The task `name` failed, for the reason `detail`.
    Failed,
    /// The task `name` was stopped from outside.
    Cancelled,
    /// The `timeout` of the task `name` passed.
    TimedOut,
    /// It called the game task `name`. `index` is the call's serial.
    Called,
    /// A utility set chose the option `name`, which scored `amount`.
    Chose,
    /// The query `name` was answered. If `flag` is set, the best point is `at` and scored `amount`.
    Answered,
    /// It made a noise of the category `name` and the radius `amount`, `at` a point.
    MadeNoise,
    /// It has a new route, of `amount` metres, that ends `at` a point.
    Planned,
    /// It is `at` the point that it was sent to.
    Arrived,
    /// It stepped onto the link `name`, whose far end is `at`.
    TookLink,
    /// It stopped to open the wall `index`.
    ReachedDoor,
    /// It has opened the wall `index`. The game must now call `stakeout_set_wall_open()`.
    OpenedDoor,
    /// It gave up its way to the point `at`, for the reason `detail`.
    GaveUp,
}

/// One thing that happened in a tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StakeoutEvent {
    /// Whom it happened to. That may have despawned since.
    pub actor: StakeoutActor,
    /// The other actor.
    pub other: StakeoutActor,
    /// A wall's place in the level, or a call's serial.
    pub index: u64,
    /// A sense, a state, a task or the like.
    pub name: *const c_char,
    /// The state before, or a reason.
    pub detail: *const c_char,
    /// A point.
    pub at: StakeoutVec3,
    /// A length or a score.
    pub amount: f32,
    /// What happened.
    pub kind: StakeoutEventKind,
    /// See the kind.
    pub flag: bool,
}

use StakeoutEvent as Flat;
use StakeoutEventKind as Kind;

fn of(kind: Kind, name: impl Into<Option<Name>>) -> Flat {
    Flat { kind, name: word(name), ..Flat::default() }
}

fn flat(runtime: &Runtime, event: &Event) -> Option<Flat> {
    let flat = match event.kind {
        EventKind::Perception(event) => perception(event),
        EventKind::Decision(Decision::Chose { option, score, .. }) => {
            let brain = runtime.agent(event.actor).ok().and_then(|agent| agent.brain());
            let name = brain.and_then(|brain| brain.part(option)?.names().next());
            Some(Flat { amount: score, ..of(Kind::Chose, name) })
        }
        EventKind::Decision(event) => decision(event),
        EventKind::Route(event) => route(event),
        _ => None,
    };
    Some(Flat { actor: handle(event.actor), ..flat? })
}

fn perception(event: PerceptionEvent) -> Option<Flat> {
    Some(match event {
        PerceptionEvent::Noticed { who, sense, at, .. } => {
            Flat { other: handle(who), at: at.into(), ..of(Kind::Noticed, sense) }
        }
        PerceptionEvent::Lost { who, sense, at, .. } => {
            Flat { other: handle(who), at: at.into(), ..of(Kind::Lost, sense) }
        }
        PerceptionEvent::Forgot { who, sense, .. } => {
            Flat { other: handle(who), ..of(Kind::Forgot, sense) }
        }
        PerceptionEvent::Heard { noise, muffled, .. } => Flat {
            other: handle(noise.source),
            at: noise.position.into(),
            amount: noise.radius,
            flag: muffled,
            ..of(Kind::Heard, noise.category)
        },
        PerceptionEvent::Targeted { to, .. } => {
            Flat { other: handle(to), ..of(Kind::Targeted, None) }
        }
        _ => return None,
    })
}

fn decision(event: Decision) -> Option<Flat> {
    // A composite's start and end follow from its children's.
    let task = |kind, task: Activity| {
        let flat = Flat { flag: task.role == Role::Name, ..of(kind, task.name) };
        (task.role != Role::Composite).then_some(flat)
    };
    Some(match event {
        Decision::Entered(entry) => {
            Flat { detail: word(entry.from), flag: entry.top, ..of(Kind::Entered, entry.state) }
        }
        Decision::Left { state, top, .. } => Flat { flag: top, ..of(Kind::Left, state) },
        Decision::Started(it) => task(Kind::Started, it)?,
        Decision::Ended(it, Outcome::Done) => task(Kind::Finished, it)?,
        Decision::Ended(it, Outcome::Cancelled) => task(Kind::Cancelled, it)?,
        Decision::Ended(it, Outcome::Failed(reason)) => {
            Flat { detail: word(Name::new(reason.name())), ..task(Kind::Failed, it)? }
        }
        Decision::TimedOut(it) => {
            Flat { flag: it.role == Role::Name, ..of(Kind::TimedOut, it.name) }
        }
        Decision::Called { task, call, .. } => {
            Flat { index: call.serial(), ..of(Kind::Called, task) }
        }
        Decision::Answered { query, answer, .. } => match answer.best {
            Some(best) => Flat {
                at: best.point.into(),
                amount: best.score as f32,
                flag: true,
                ..of(Kind::Answered, query)
            },
            None => of(Kind::Answered, query),
        },
        Decision::Noise { at, radius, category, .. } => {
            Flat { at: at.into(), amount: radius, ..of(Kind::MadeNoise, category) }
        }
        _ => return None,
    })
}

fn route(event: RouteEvent) -> Option<Flat> {
    let door = |kind, wall: WallId| Some(Flat { index: wall.index()? as u64, ..of(kind, None) });
    Some(match event {
        RouteEvent::Planned { to, length, .. } => {
            Flat { at: to.into(), amount: length as f32, ..of(Kind::Planned, None) }
        }
        RouteEvent::Arrived { at, .. } => Flat { at: at.into(), ..of(Kind::Arrived, None) },
        RouteEvent::Passing { way: Way::Link(link), to, .. } => {
            Flat { at: to.into(), ..of(Kind::TookLink, link) }
        }
        RouteEvent::Passing { way: Way::Door(wall), .. } => door(Kind::ReachedDoor, wall)?,
        RouteEvent::Opened { wall, .. } => door(Kind::OpenedDoor, wall)?,
        RouteEvent::Failed { reason, to, .. } => {
            Flat { at: to.into(), detail: word(Name::new(reason.name())), ..of(Kind::GaveUp, None) }
        }
        _ => return None,
    })
}

/// Lists what happened in the last tick, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_events(
    world: StakeoutWorld,
    events: *mut *const StakeoutEvent,
    count: *mut usize,
) -> StakeoutStatus {
    with(world, |World { runtime, given, .. }| {
        let events = unsafe { ArrayOut::new(events, count, "events") }?;
        events.give(&mut given.events, runtime.events().iter().filter_map(|it| flat(runtime, it)))
    })
}
