//! What a game offers to its brains, which they are checked against when they load.

use super::Squad;
use super::compile::fact_type;
use crate::expression::Type;
use crate::perception::SenseKind;
use crate::query::{self, Query};
use crate::{Name, Value};

/// The game's own tasks, senses, query parts and queries that its files may name.
///
/// ```
/// use stakeout_ai::brain::{Brain, Catalog, GameCall, GameTask, ParameterType, Task};
///
/// let shoot = GameTask::new("shoot")
///     .parameter("at", ParameterType::Actor)
///     .optional_parameter("rounds", ParameterType::Number)
///     .needs("gun");
/// let catalog = Catalog::default().task(shoot);
/// let brain = Brain::builder(Task::call(GameCall::new("shoot").with("at", "target")));
/// assert!(brain.build_with(&catalog).is_ok());
/// assert!(brain.build().is_err());
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Catalog {
    pub(super) tasks: Vec<GameTask>,
    pub(super) queries: Vec<(Name, Query)>,
    pub(super) parts: query::Parts,
    senses: Vec<SenseKind>,
    pub(crate) squads: Vec<Squad>,
    pub(super) any_task: bool,
}

impl Catalog {
    /// Adds a task, in place of any other with its name.
    pub fn task(mut self, task: GameTask) -> Self {
        self.tasks.retain(|other| other.name != task.name);
        self.tasks.push(task);
        self
    }

    /// Adds a query that any brain may run, unless it has its own of that name.
    pub fn query(mut self, name: &str, query: Query) -> Self {
        self.queries.insert(0, (name.into(), query));
        self
    }

    /// Adds a sense that actor types may name, in place of any other with its name.
    pub fn sense(mut self, sense: SenseKind) -> Self {
        self.senses.push(sense);
        self
    }

    /// Adds a squad that types may name, and whose facts and tokens brains may use. It takes the
    /// place of any other with its name.
    pub fn squad(mut self, squad: Squad) -> Self {
        self.squads.retain(|other| other.name != squad.name);
        self.squads.push(squad);
        self
    }

    /// The squads, in the order added.
    #[doc(hidden)]
    pub fn squads(&self) -> &[Squad] {
        &self.squads
    }

    pub(super) fn squad_facts(&self) -> impl Iterator<Item = (Name, Value)> {
        self.squads.iter().flat_map(|squad| &squad.facts).copied()
    }

    /// The type of a fact that any squad has.
    pub(super) fn squad_fact(&self, fact: Name) -> Option<Type> {
        let kinds = self.squad_facts().filter(|(name, _)| *name == fact).map(|it| fact_type(it.1));
        let kind = kinds.reduce(|one, other| if one == other { one } else { Type::Any });
        kind.or(self.any_task.then_some(Type::Any))
    }

    /// The game's own senses, in the order added.
    #[doc(hidden)]
    pub fn senses(&self) -> &[SenseKind] {
        &self.senses
    }

    /// Sets the game's own generators and tests.
    pub fn query_parts(self, parts: query::Parts) -> Self {
        Self { parts, ..self }
    }

    /// The game's own generators and tests.
    #[doc(hidden)]
    pub fn parts(&self) -> &query::Parts {
        &self.parts
    }

    /// Takes a call of an unknown task on trust: for checking a brain apart from its game.
    #[doc(hidden)]
    pub fn with_any_task(self) -> Self {
        Self { any_task: true, ..self }
    }

    /// The tasks, in the order added.
    #[doc(hidden)]
    pub fn tasks(&self) -> &[GameTask] {
        &self.tasks
    }
}

/// A task that the game carries out, through [`Host::start`](super::Host::start).
#[derive(Clone, Debug)]
#[must_use]
pub struct GameTask {
    pub(super) name: Name,
    pub(super) parameters: Vec<Parameter>,
    pub(super) any_parameters: bool,
    pub(super) needs: Vec<Name>,
    pub(super) keeps: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Parameter {
    pub(super) name: Name,
    pub(super) kind: ParameterType,
    pub(super) required: bool,
}

impl GameTask {
    /// A task that takes nothing and that any agent can do.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            parameters: Vec::new(),
            any_parameters: false,
            needs: Vec::new(),
            keeps: 0,
        }
    }

    /// Adds a parameter that every call must give.
    pub fn parameter(mut self, name: &str, kind: ParameterType) -> Self {
        self.parameters.push(Parameter { name: name.into(), kind, required: true });
        self
    }

    /// Adds a parameter that a call may leave out.
    pub fn optional_parameter(mut self, name: &str, kind: ParameterType) -> Self {
        self.parameters.push(Parameter { name: name.into(), kind, required: false });
        self
    }

    /// Accepts any arguments, as a stand-in does.
    #[doc(hidden)]
    pub fn with_any_parameters(self) -> Self {
        Self { any_parameters: true, ..self }
    }

    /// Adds a capability that an agent must have. One that lacks it fails with `not_capable`.
    pub fn needs(mut self, capability: &str) -> Self {
        self.needs.push(capability.into());
        self
    }

    /// Gives each call room to [keep](super::Call::keep) this many bytes of state (0; at most
    /// 65,536). An agent takes that room for each `call` of the task in its brain.
    pub fn keeps(self, bytes: usize) -> Self {
        Self { keeps: bytes.min(crate::base::MOST_SAVED), ..self }
    }

    /// What brains call it.
    pub fn name(&self) -> Name {
        self.name
    }
}

/// The type of a [`GameTask`]'s parameter. An argument of any type may be
/// [`Value::None`](crate::Value::None), as `target` is when there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterType {
    /// True or false.
    Flag,
    /// A number. A time arrives as seconds.
    Number,
    /// A point. An actor arrives as its last known position.
    Point,
    /// An actor.
    Actor,
    /// A word, such as the name of an animation.
    Name,
}

impl From<ParameterType> for Type {
    fn from(kind: ParameterType) -> Self {
        match kind {
            ParameterType::Flag => Self::Flag,
            ParameterType::Number => Self::Number,
            ParameterType::Point => Self::Point,
            ParameterType::Actor => Self::Actor,
            ParameterType::Name => Self::Name,
        }
    }
}
