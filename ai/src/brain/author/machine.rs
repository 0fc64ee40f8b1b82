//! State machines.

use super::{Origin, Reference, Task, TaskKind, Text};
use crate::{Name, Time};

/// A task that is in one state at a time, and makes at most one transition a tick.
///
/// ```
/// use stakeout_ai::brain::{Brain, Machine, State, Task, Transition};
///
/// let machine = Machine::default()
///     .state(State::new("patrol").task(Task::patrol()))
///     .state(State::new("investigate").task(Task::move_to("noise")).done("patrol"))
///     .transition(Transition::to("investigate").when("heard_noise").restart());
/// assert!(Brain::builder(machine).build().is_ok());
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Machine {
    pub(in crate::brain) states: Vec<State>,
    pub(in crate::brain) start: Option<Reference>,
    pub(in crate::brain) transitions: Vec<Transition>,
}

impl Machine {
    /// Adds a state, up to 64.
    pub fn state(mut self, state: State) -> Self {
        self.states.push(state);
        self
    }

    /// The state to start in (the first).
    pub fn start(self, state: &str) -> Self {
        Self { start: Some(state.into()), ..self }
    }

    /// Adds a transition, up to 256. In each tick the first that matches wins.
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }
}

impl From<Machine> for Task {
    fn from(machine: Machine) -> Self {
        TaskKind::Machine(machine).into()
    }
}

/// One state of a [`Machine`].
#[derive(Clone, Debug)]
#[must_use]
pub struct State {
    pub(in crate::brain) name: Name,
    pub(in crate::brain) was: Vec<Name>,
    pub(in crate::brain) task: Option<Task>,
    pub(in crate::brain) done: Option<Reference>,
    pub(in crate::brain) failed: Option<Reference>,
    /// Whether it ends its machine as done, or as failed.
    pub(in crate::brain) ends_done: Option<bool>,
    pub(in crate::brain) origin: Origin,
}

impl State {
    /// A state that idles.
    pub fn new(name: &str) -> Self {
        let (name, was) = (name.into(), Vec::new());
        Self { name, was, task: None, done: None, failed: None, ends_done: None, origin: None }
    }

    /// A state that ends its machine as done.
    pub fn final_done(name: &str) -> Self {
        Self { ends_done: Some(true), ..Self::new(name) }
    }

    /// A state that ends its machine as failed.
    pub fn final_failed(name: &str) -> Self {
        Self { ends_done: Some(false), ..Self::new(name) }
    }

    /// Adds a name that it had before, by which an older snapshot knows it.
    pub fn was(mut self, old_name: &str) -> Self {
        self.was.push(old_name.into());
        self
    }

    /// What it does, which may be another machine.
    pub fn task(self, task: impl Into<Task>) -> Self {
        Self { task: Some(task.into()), ..self }
    }

    /// The state to enter when its task is done.
    pub fn done(self, state: &str) -> Self {
        Self { done: Some(state.into()), ..self }
    }

    /// The state to enter when its task fails.
    pub fn failed(self, state: &str) -> Self {
        Self { failed: Some(state.into()), ..self }
    }
}

/// A rule that moves a [`Machine`] to a state. One that matches in that very state holds the
/// machine there: later transitions are not tried.
#[derive(Clone, Debug)]
#[must_use]
pub struct Transition {
    pub(in crate::brain) name: Option<Name>,
    pub(in crate::brain) from: Vec<Reference>,
    pub(in crate::brain) to: Reference,
    pub(in crate::brain) when: Vec<Text>,
    pub(in crate::brain) after: Option<Time>,
    pub(in crate::brain) cooldown: Option<Time>,
    pub(in crate::brain) restart: bool,
    pub(in crate::brain) origin: Origin,
}

impl Transition {
    /// A transition to this state from any, at any time.
    pub fn to(state: &str) -> Self {
        Self {
            name: None,
            from: Vec::new(),
            to: state.into(),
            when: Vec::new(),
            after: None,
            cooldown: None,
            restart: false,
            origin: None,
        }
    }

    /// Names it for traces.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Adds a state that it matches in. With none it matches in all.
    pub fn from(mut self, state: &str) -> Self {
        self.from.push(state.into());
        self
    }

    /// Adds a condition that must hold.
    pub fn when(mut self, condition: &str) -> Self {
        self.when.push(condition.into());
        self
    }

    /// Matches only once the current state is this old.
    pub fn after(self, time: Time) -> Self {
        Self { after: Some(time), ..self }
    }

    /// Keeps it from firing for this long after it has fired. It can still hold.
    pub fn cooldown(self, time: Time) -> Self {
        Self { cooldown: Some(time), ..self }
    }

    /// Starts its state anew where it would otherwise hold.
    pub fn restart(self) -> Self {
        Self { restart: true, ..self }
    }
}
