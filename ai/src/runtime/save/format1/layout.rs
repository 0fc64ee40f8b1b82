//! The types of format 1, in the order in which postcard wrote their fields. They never change.
//!
//! What the named model has no use for is a tuple, and an enum with no data is its index.

#![expect(dead_code, reason = "what is not used must still be read past")]

use serde::Deserialize;

use crate::{ActorId, Name, Pose, Tick, Value, Vec3};

/// A capacity, and the items.
pub(super) type Bounded<T> = (usize, Vec<T>);
/// A name, its role, and its part.
pub(super) type Activity = (Name, u32, Option<u32>);
/// Who, where, its priority, and how far it had travelled.
pub(super) type Percept = (ActorId, Vec3, f32, f64);
/// Where, its radius, its category, its source and its name.
pub(super) type Noise = (Vec3, f32, Name, Option<ActorId>, Option<Name>);
/// Where, `within`, the speed, `nearest` and `chase`.
pub(super) type Goal = (Vec3, f32, Option<f32>, bool, bool);
type Request = (Vec3, Vec3, f32, bool, bool);
/// The sensors that remember a track, those that sense it, and those that have just found it.
type Holds = (u32, u32, u32);
type Tickets = Vec<(u32, u8)>;

/// All but the queries, which come last and start again.
#[derive(Deserialize)]
pub(super) struct State {
    pub(super) rate: u32,
    pub(super) seed: u64,
    pub(super) limits: [u64; 5],
    pub(super) queries: u32,
    pub(super) now: Tick,
    pub(super) started: bool,
    meter: [u64; 15],
    pub(super) used: [u64; 5],
    pub(super) deferred: u64,
    pub(super) dropped: u64,
    pub(super) lost_events: u64,
    pub(super) events: Vec<(ActorId, Event)>,
    pub(super) cancelled: Vec<(ActorId, u64, Name)>,
    walkers: Vec<(ActorId, Activity)>,
    schedule: (Vec<Tick>, Tick, Vec<u32>, Vec<Tick>, bool),
    pub(super) slots: Vec<Slot>,
    pub(super) shared: Shared,
    /// One for each body, in order.
    pub(super) observers: Vec<Observer>,
    pub(super) navigator: Option<Vec<u8>>,
    queue: Queue,
    routes: Vec<Vec<Vec3>>,
    pub(super) movers: Vec<Option<Mover>>,
    pace: ([Tick; 5], [u8; 8], u32, Tick, Tick),
    pub(super) out_of_room: u64,
}

/// Only those that can come about between ticks are ever there.
#[derive(Clone, Copy, Deserialize)]
pub(super) enum Event {
    Perception(PerceptionEvent),
    Decision(Decision),
}

/// A cause of 6 is that the agent was disabled.
#[derive(Clone, Copy, Deserialize)]
pub(super) enum PerceptionEvent {
    Noticed,
    Lost(ActorId, Name, Vec3, u32),
    Forgot(ActorId, Option<Name>, u32),
    Heard,
    Targeted(Option<ActorId>, Option<ActorId>),
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Decision {
    Entered,
    Left(Name, bool),
    Started(Activity),
    Ended(Activity, Outcome),
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Outcome {
    Done,
    Failed(Reason),
    Cancelled,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[rustfmt::skip]
pub(super) enum Reason {
    NoPoint, NoValue, StartBlocked, GoalBlocked, NoRoute, TooLong, NoRoom, Stalled, NoNavigator,
    Replaced, Timeout, NotCapable, Condition, Cooldown, Inverted, NoOption, Final, Game(Name),
}

#[derive(Deserialize)]
pub(super) struct Slot {
    pub(super) generation: u32,
    pub(super) actor: Option<(Agent, Option<BrainWords>)>,
}

#[derive(Deserialize)]
pub(super) struct Agent {
    pub(super) key: String,
    pub(super) pose: Pose,
    pub(super) travelled: f64,
    pub(super) enabled: bool,
    turn_rate: f32,
    pub(super) driver: Driver,
    pub(super) gaze: Option<(usize, Gaze)>,
    /// The value of a fact that holds 4 is its bit of the mind's flags.
    pub(super) facts: Vec<(Name, u32, Value)>,
    pub(super) home: Vec3,
    pub(super) patrol: Vec<Vec3>,
    pub(super) next_post: usize,
    can: Vec<Name>,
    pub(super) random: crate::base::Random,
    pub(super) state: Option<(Name, Tick)>,
    pub(super) last_failure: Option<Reason>,
    pub(super) history: Bounded<StateEntry>,
    /// By machine.
    pub(super) failures: Vec<Reason>,
    /// By `call` task: its serial, the reply, and the state reported.
    pub(super) calls: Vec<Option<(u64, Reply, Option<Name>)>>,
    pub(super) calls_made: u64,
    pub(super) asker: Option<usize>,
    /// By track slot, and for each a value of each fact that the brain reads of others.
    pub(super) observations: Vec<Option<(ActorId, Tick)>>,
    pub(super) sensed: Vec<Value>,
    had_target: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum Driver {
    Nobody,
    Task(usize),
    Walk,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Gaze {
    Toward(Vec3),
    Circle(Vec3, Tick, Tick),
}

#[derive(Deserialize)]
pub(super) struct StateEntry {
    pub(super) tick: Tick,
    pub(super) state: Name,
    pub(super) from: Option<Name>,
    pub(super) part: Option<u32>,
    pub(super) top: bool,
    pub(super) cause: Cause,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Cause {
    Start,
    Transition(u32),
    Done,
    Failed(Reason),
    Reported,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Reply {
    Done,
    Failed(Name),
    Later,
    Running,
}

#[derive(Deserialize)]
pub(super) struct BrainWords {
    pub(super) fingerprint: u64,
    pub(super) words: Vec<u64>,
    pub(super) flags: u64,
    pub(super) heard: bool,
    keep_heard: bool,
    pub(super) running: bool,
    watch: u8,
}

#[derive(Deserialize)]
pub(super) struct Shared {
    now: Option<Tick>,
    pub(super) bodies: Vec<Option<Perceivable>>,
    /// A team, its groups, and a count of members.
    pub(super) classes: Vec<(Option<Name>, Vec<Name>, u32)>,
    numbers: Vec<(Option<Name>, Vec<Name>, u32)>,
    pub(super) attitudes: Vec<(Name, Name, u32)>,
    revision: u64,
    pub(super) noises: Vec<Waiting>,
    pub(super) first_noise: u64,
    noisy_since: Tick,
    queues: (Tickets, Tickets, bool),
    pub(super) stimuli: Vec<(ActorId, Name, Percept)>,
    /// As stimuli, and whether it is from sight, and the tick of the look.
    pub(super) reports: Vec<(ActorId, Name, Percept, bool, Tick)>,
    pub(super) metrics: [u64; 8],
}

#[derive(Deserialize)]
pub(super) struct Waiting {
    pub(super) noise: Noise,
    /// With its class.
    pub(super) source: Option<(Percept, u32)>,
    pub(super) since: Option<Tick>,
}

#[derive(Deserialize)]
pub(super) struct Perceivable {
    id: ActorId,
    pose: Pose,
    eye: f32,
    pub(super) priority: f32,
    travelled: f64,
    pub(super) class: u32,
    seen_at: Vec<f32>,
}

#[derive(Deserialize)]
pub(super) struct Observer {
    rest: (Tick, u64, u64),
    pub(super) first_sensor: Sensor,
    pub(super) other_sensors: Vec<Sensor>,
    aged: Option<Tick>,
    pub(super) target: Option<ActorId>,
    flags: (bool, bool),
    memory: (Tick, u16, u16, Option<u32>),
    pub(super) tracks: Bounded<Track>,
    /// By track slot, the tick in which each sensor but the first last sensed it.
    pub(super) last: Bounded<Tick>,
    /// By track slot, when a teammate's word is forgotten, and the tick of the look behind it.
    pub(super) notes: Bounded<(Tick, Tick, Option<Miss>)>,
    born: Option<Tick>,
    /// With the ticks in which it was heard, and is forgotten.
    pub(super) noise: Option<(Noise, Tick, Tick)>,
}

#[derive(Deserialize)]
pub(super) struct Sensor {
    turns: (Tick, Option<Tick>, Option<Tick>, u32, u32, Option<Tick>, Tick),
    /// For a listener, the number of the next noise to test.
    pub(super) cursor: u64,
    line: Option<(ActorId, u32)>,
    pub(super) gradual: Option<Gradual>,
}

#[derive(Deserialize)]
pub(super) struct Gradual {
    pub(super) looks: Vec<(Tick, Look)>,
    capacity: usize,
    pub(super) in_view: Bounded<ActorId>,
    /// With its level in ticks, the tick counted to, that of the last find, and whether it was passed on.
    pub(super) glimpses: Bounded<(Percept, Tick, Tick, Option<Tick>, bool)>,
}

#[derive(Deserialize)]
pub(super) enum Look {
    Found(Percept),
    Missed(ActorId, Miss),
}

#[derive(Deserialize)]
pub(super) enum Miss {
    Own,
    Group,
    Attitude(u32),
    Category,
    Range(f32, f32),
    Cone(f32, f32),
    Blocked(Wall, Vec3),
    Sense,
}

#[derive(Deserialize)]
pub(super) enum Wall {
    Listed(u32),
    Tile(u32, u32),
}

#[derive(Deserialize)]
pub(super) struct Track {
    pub(super) percept: Percept,
    pub(super) sensed: Tick,
    pub(super) last: Tick,
    pub(super) holds: Holds,
    reported: Holds,
    pub(super) slot: u8,
    /// A teammate, a teammate's sight, a sense, or sight.
    pub(super) source: u32,
    pub(super) hostile: bool,
    seen: bool,
}

#[derive(Deserialize)]
struct Queue {
    agents: Vec<Option<ActorId>>,
    places: Vec<Place>,
    ends: (Option<u32>, Option<u32>, usize, [bool; 3]),
    moved: (Vec<(Wall, bool)>, bool),
}

#[derive(Deserialize)]
enum Place {
    Empty,
    Queued(Request, Option<u32>, Option<u32>),
    Answered(Result<Option<f64>, u32>),
}

#[derive(Deserialize)]
pub(super) struct Mover {
    place: (ActorId, Vec3),
    pub(super) speed: f32,
    body: (f32, Option<(f32, usize)>, bool),
    pub(super) order: Order,
    pub(super) status: Status,
    pub(super) velocity: Vec3,
    heading: Option<Vec3>,
    pub(super) plans: u64,
    pushed: (bool, Vec3),
    untold: [Option<RouteEvent>; 2],
    headway: (Option<(Vec3, f64)>, f64, Tick),
}

#[derive(Deserialize)]
pub(super) enum Order {
    None,
    Go { goal: Goal, route: Planning, told_arrival: bool },
    Follow { points: Vec<Vec3>, speed: Option<f32>, along: f64, start: Vec3 },
}

type Planning = (Option<u32>, Option<(u32, Vec3, Tick)>, u32, bool, Option<Vec3>);

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Status {
    Idle,
    Planning,
    Moving,
    Arrived,
    Failed(u32),
}

#[derive(Deserialize)]
enum RouteEvent {
    Planned(u32, Vec3, Vec3, f64, Option<f64>),
    Arrived(Vec3),
    Failed(u32, Vec3),
}

/// What the two navigators of this crate saved.
#[derive(Deserialize)]
pub(super) struct Journal {
    fingerprint: u64,
    planned: (Vec<u32>, Vec<u8>),
    pub(super) open: Vec<u32>,
    pub(super) terrain: Vec<u8>,
    search: (Option<(Request, u64)>, bool),
}
