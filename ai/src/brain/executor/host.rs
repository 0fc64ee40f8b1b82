//! What the game does for its agents in a tick.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::turning::Gaze;
use super::{Agent, Flags, Scope, Services};
use crate::brain::definition::NodeId;
use crate::brain::tasks::Invocation;
use crate::brain::{CallId, Cause, Decision, Entry};
use crate::geometry::{Rays, Walls};
use crate::navigation::{Goal, Status};
use crate::perception::Perception;
use crate::{ActorId, Error, Name, Pose, Rate, Tick, Value, Vec3};

/// The game, as a tick sees it. It answers rays, and carries out the tasks of its own that brains
/// `call`. [`Walls`] are a host for a game that has no such tasks.
///
/// ```
/// use stakeout_ai::brain::{Call, Catalog, GameTask, Reply, Task};
/// use stakeout_ai::geometry::{Hit, Ray, Rays, Walls};
/// use stakeout_ai::{ActorType, Brain, Host, Pose, Runtime, Settings};
///
/// #[derive(Default)]
/// struct Game {
///     walls: Walls,
///     barks: u32,
/// }
///
/// impl Rays for Game {
///     fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
///         self.walls.cast(ray)
///     }
/// }
///
/// impl Host for Game {
///     fn start(&mut self, call: &mut Call<'_>) -> Reply {
///         self.barks += u32::from(call.task() == "bark");
///         Reply::Done
///     }
/// }
///
/// let catalog = Catalog::default().task(GameTask::new("bark"));
/// let brain = Brain::builder(Task::sequence([Task::call("bark"), Task::idle()]));
/// let dog = ActorType::default().with_brain(brain.build_with(&catalog)?);
///
/// let (mut runtime, mut game) = (Runtime::new(Settings::default()), Game::default());
/// runtime.spawn("dog", &dog, Pose::default())?;
/// runtime.tick(1, &mut game);
/// assert_eq!(game.barks, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Host: Rays {
    /// A brain or a route has called a task. By default the call waits for
    /// [`Runtime::answer`](crate::Runtime::answer).
    fn start(&mut self, _call: &mut Call<'_>) -> Reply {
        Reply::Later
    }

    /// A call that last replied [`Reply::Running`] takes its next step.
    fn step(&mut self, _call: &mut Call<'_>) -> Reply {
        Reply::Running
    }

    /// A call that had not ended is no longer wanted. An answer to it will be dropped.
    fn cancel(&mut self, _call: CallId, _task: Name) {}

    /// The tick turns to another part of its work: a place to start a profiler's zone.
    fn phase(&mut self, _phase: Phase) {}
}

/// A part of a tick's work. A tick turns to some of them twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Senses, memory and the choice of targets.
    Perception,
    /// Brains, with the game's tasks and any query that they can answer at once.
    Decisions,
    /// Route planning and steering.
    Navigation,
    /// Queries that wait their turn.
    Queries,
}

impl Host for Walls {}

impl Host for &Walls {}

impl<H: Host + ?Sized> Host for &mut H {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        (**self).start(call)
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        (**self).step(call)
    }

    fn cancel(&mut self, call: CallId, task: Name) {
        (**self).cancel(call, task);
    }

    fn phase(&mut self, phase: Phase) {
        (**self).phase(phase);
    }
}

/// The host's word on a [`Call`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reply {
    /// It is done.
    Done,
    /// It has failed, for this reason.
    Failed(Name),
    /// The answer will come through [`Runtime::answer`](crate::Runtime::answer). The brain can
    /// sleep until then.
    Later,
    /// It goes on, and [`Host::step`] is to be called at each of the agent's decisions.
    Running,
}

impl Reply {
    pub(crate) fn is_an_end(self) -> bool {
        matches!(self, Self::Done | Self::Failed(_))
    }
}

/// A call of one of the game's tasks. Through it the task reads what the agent knows, and acts for
/// it. Whatever it has the body do stops when the call ends.
///
/// A route makes a call too, at a link or a door that has one. That has the arguments `from` and
/// `to`, and `link` or `door` for the name. It can only read, since the brain is at other work.
pub struct Call<'a> {
    id: CallId,
    task: Name,
    caller: Caller<'a>,
}

enum Caller<'a> {
    /// A task of the brain, with its place among the brain's calls.
    Brain(Scope<'a>, NodeId, usize),
    Route(&'a mut Agent, &'a Services, Flags),
}

const NO_BRAIN: Error =
    Error::Invalid { what: "the call", must_be: "a brain's, and not a route's" };

impl<'a> Call<'a> {
    pub(in crate::brain) fn new(
        scope: Scope<'a>,
        id: CallId,
        node: NodeId,
        invocation: &Invocation,
    ) -> Self {
        Self { id, task: invocation.task, caller: Caller::Brain(scope, node, invocation.index) }
    }

    pub(crate) fn of_route(
        id: CallId,
        task: Name,
        (agent, flags): (&'a mut Agent, Flags),
        services: &'a Services,
    ) -> Self {
        Self { id, task, caller: Caller::Route(agent, services, flags) }
    }

    fn known(&self) -> (&Agent, &Services, Flags) {
        match &self.caller {
            Caller::Brain(scope, ..) => (scope.agent, scope.services, scope.signals.flags),
            Caller::Route(agent, services, flags) => (agent, services, *flags),
        }
    }

    fn brain(&mut self) -> Result<(&mut Scope<'a>, NodeId, usize), Error> {
        let Caller::Brain(scope, node, index) = &mut self.caller else { return Err(NO_BRAIN) };
        Ok((scope, *node, *index))
    }

    /// Tells this call from every other.
    pub fn id(&self) -> CallId {
        self.id
    }

    /// The task that is called.
    pub fn task(&self) -> Name {
        self.task
    }

    /// The agent that calls it.
    pub fn actor(&self) -> ActorId {
        self.id.actor
    }

    /// The arguments, with the values that they have in this tick.
    pub fn arguments(&self) -> &[(Name, Value)] {
        &self.known().1.arguments
    }

    /// One argument, or [`Value::None`] if it was not given.
    pub fn argument(&self, name: &str) -> Value {
        let found = self.arguments().iter().find(|(given, _)| *given == name);
        found.map_or(Value::None, |(_, value)| *value)
    }

    /// The tick under way.
    pub fn now(&self) -> Tick {
        self.known().1.now
    }

    /// The runtime's rate.
    pub fn rate(&self) -> Rate {
        self.known().1.rate
    }

    /// Where the agent stands.
    pub fn pose(&self) -> Pose {
        self.known().0.pose
    }

    /// What agents sense and remember: ask it about [`actor`](Self::actor).
    pub fn perception(&self) -> &Perception {
        &self.known().1.perception
    }

    /// The next number of the agent's own random stream, from 0 up to but never 1.
    pub fn random(&mut self) -> f64 {
        match &mut self.caller {
            Caller::Brain(Scope { agent, .. }, ..) | Caller::Route(agent, ..) => {
                agent.random.fraction()
            }
        }
    }

    /// One of the agent's facts, if it has it.
    pub fn fact(&self, name: Name) -> Option<Value> {
        let (agent, services, flags) = self.known();
        Some(super::unless_gone(agent.facts.named(name, flags)?, &services.perception))
    }

    /// Changes one of the agent's facts.
    pub fn set_fact(&mut self, name: Name, value: impl Into<Value>) -> Result<(), Error> {
        let (scope, ..) = self.brain()?;
        scope.set_fact(crate::brain::Term::Fact(scope.agent.facts.index(name)?), value.into())
    }

    /// Takes the body, as a movement task does, and sends it to the goal by a planned route.
    pub fn go(&mut self, goal: Goal) -> Result<Status, Error> {
        let (scope, node, _) = self.brain()?;
        let status = scope.services.navigation.go(scope.id, goal)?;
        scope.take_body(node);
        Ok(status)
    }

    /// Moves the goal that this call gave. It plans again only as often as a chase does.
    pub fn retarget(&mut self, to: Vec3) -> Result<(), Error> {
        let (scope, node, _) = self.brain()?;
        if !scope.has_body(node) {
            return Ok(());
        }
        scope.services.navigation.retarget(scope.id, to)
    }

    /// How the goal that this call gave stands. It is idle once another task has taken the body.
    pub fn movement(&self) -> Status {
        match &self.caller {
            Caller::Brain(scope, node, _) if scope.has_body(*node) => {
                scope.services.navigation.status(scope.id)
            }
            _ => Status::Idle,
        }
    }

    /// Stops the body, if this call is moving it.
    pub fn stop(&mut self) {
        if let Ok((scope, node, _)) = self.brain() {
            scope.release_body(node);
        }
    }

    /// Turns the agent toward a point, or with `None` lets it face its travel again.
    pub fn face(&mut self, toward: Option<Vec3>) -> Result<(), Error> {
        let (scope, node, _) = self.brain()?;
        match toward {
            Some(point) => scope.aim(node, Gaze::Toward(point.finite("the point")?), true),
            None => scope.release_gaze(node),
        }
        Ok(())
    }

    /// Keeps the task's own state with this call, in place of any before. It is then in snapshots
    /// and checkpoints, and goes when the call ends. It is stored as CBOR, with the names of its
    /// fields, and must fit the room that [`GameTask::keeps`](crate::brain::GameTask::keeps) gave.
    pub fn keep(&mut self, state: &impl Serialize) -> Result<(), Error> {
        let (scope, _, index) = self.brain()?;
        super::kept::write(state, &mut scope.agent.kept[index])
    }

    /// What this call last [kept](Self::keep), if that is a `T`. After a patch it may be an earlier
    /// version's. It allocates only if a `T` does.
    pub fn kept<T: DeserializeOwned>(&self) -> Option<T> {
        let Caller::Brain(scope, _, index) = &self.caller else { return None };
        let bytes = Some(&scope.agent.kept[*index]).filter(|it| !it.is_empty())?;
        cbor4ii::serde::from_slice(bytes).ok()
    }

    /// Says which state the task is in. Where the brain has no top machine, that is the agent's
    /// state, so a game's own AI can be tested as a brain is.
    pub fn report_state(&mut self, state: Name) {
        let Ok((scope, _, index)) = self.brain() else { return };
        let Some(call) = &mut scope.agent.calls[index] else { return };
        let from = call.reported.replace(state);
        if from == Some(state) {
            return;
        }
        let top = !scope.program.definition().has_top_machine;
        if let Some(state) = from {
            scope.emit(Decision::Left { state, top });
        }
        let cause = if from.is_some() { Cause::Reported } else { Cause::Start };
        let entry = Entry { state, from, part: None, top, cause };
        scope.emit(Decision::Entered(entry));
        scope.agent.remember(scope.services.now, entry);
    }
}

impl std::fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Call")
            .field("id", &self.id)
            .field("task", &self.task())
            .field("arguments", &self.arguments())
            .finish_non_exhaustive()
    }
}
