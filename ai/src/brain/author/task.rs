//! Tasks and their modifiers.

use std::sync::Arc;

use educe::Educe;

use super::{BrainBuilder, Machine, Origin, Reference, Scoring, Text, Utility, given};
use crate::brain::compile::Compiler;
use crate::brain::definition::Op;
use crate::scoring::Factor;
use crate::{Name, Time};

/// Something that an agent does. Trees, machines and utility sets are all tasks, so they nest.
///
/// Conditions, points and values are written as in a brain file: `"sees_target and ammo > 0"`,
/// `"noise"`, `"[4, 2]"`. They are checked when the brain is built.
///
/// ```
/// use stakeout_ai::brain::{Brain, Task, Travel};
///
/// let tree = Task::priority([
///     Task::chase(Travel::to("target").within(2.0)).only_while("sees_target"),
///     Task::move_to("noise").when("heard_noise"),
///     Task::patrol(),
/// ]);
/// assert!(Brain::builder(tree).build().is_ok());
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Task {
    pub(in crate::brain) kind: TaskKind,
    pub(in crate::brain) modifiers: Modifiers,
    pub(in crate::brain) origin: Origin,
}

#[derive(Clone, Debug)]
pub(in crate::brain) enum TaskKind {
    Leaf(WrittenLeaf),
    Use(Box<BrainBuilder>),
    Sequence(Vec<Task>),
    Fallback(Vec<Task>),
    Priority(Vec<Task>),
    All(Vec<Task>),
    Race(Vec<Task>),
    Random(Vec<Task>),
    Utility(Utility),
    Machine(Machine),
    /// With its goal.
    Plan(Vec<Text>, Vec<Task>),
}

/// A task with no children, as one of [`tasks`](crate::brain::tasks) has made it.
#[derive(Clone, Educe)]
#[educe(Debug)]
pub(in crate::brain) struct WrittenLeaf {
    word: &'static str,
    /// What it is about. One that a patch gives another subject starts again.
    pub(in crate::brain) subject: String,
    /// The game task that it calls.
    pub(in crate::brain) calls: Option<Name>,
    #[educe(Debug(ignore))]
    pub(in crate::brain) compile: Arc<Compile>,
}

type Compile = dyn Fn(&mut Compiler<'_>, Origin) -> Option<Op> + Send + Sync;

impl Task {
    pub(in crate::brain) fn of_leaf(
        word: &'static str,
        compile: impl Fn(&mut Compiler<'_>, Origin) -> Option<Op> + Send + Sync + 'static,
    ) -> Self {
        let (subject, compile) = (String::new(), Arc::new(compile));
        TaskKind::Leaf(WrittenLeaf { word, subject, calls: None, compile }).into()
    }

    /// Gives a leaf its [subject](WrittenLeaf::subject).
    pub(in crate::brain) fn about(mut self, subject: String) -> Self {
        if let TaskKind::Leaf(leaf) = &mut self.kind {
            leaf.subject = subject;
        }
        self
    }

    pub(in crate::brain) fn calling(mut self, game_task: Name) -> Self {
        if let TaskKind::Leaf(leaf) = &mut self.kind {
            leaf.calls = Some(game_task);
        }
        self.about(game_task.to_string())
    }
}

impl TaskKind {
    /// The key that stands for it in a brain file.
    pub(in crate::brain) fn word(&self) -> &'static str {
        match self {
            Self::Leaf(leaf) => leaf.word,
            Self::Use(_) => "use",
            Self::Sequence(_) => "sequence",
            Self::Fallback(_) => "fallback",
            Self::Priority(_) => "priority",
            Self::All(_) => "all",
            Self::Race(_) => "race",
            Self::Random(_) => "random",
            Self::Utility(_) => "utility",
            Self::Machine(_) => "states",
            Self::Plan(..) => "plan",
        }
    }

    pub(in crate::brain) fn leaf(&self) -> Option<&WrittenLeaf> {
        if let Self::Leaf(leaf) = self { Some(leaf) } else { None }
    }

    /// The tasks directly inside it.
    pub(in crate::brain) fn children(&self) -> Vec<&Task> {
        match self {
            Self::Sequence(children)
            | Self::Fallback(children)
            | Self::Priority(children)
            | Self::All(children)
            | Self::Race(children)
            | Self::Random(children)
            | Self::Plan(_, children)
            | Self::Utility(Utility { options: children, .. }) => children.iter().collect(),
            Self::Machine(machine) => {
                machine.states.iter().filter_map(|state| state.task.as_ref()).collect()
            }
            Self::Use(brain) => vec![&brain.root],
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::brain) struct Modifiers {
    pub(in crate::brain) name: Option<Name>,
    pub(in crate::brain) was: Vec<Name>,
    pub(in crate::brain) when: Vec<Text>,
    pub(in crate::brain) only_while: Vec<Text>,
    pub(in crate::brain) cooldown: Option<Time>,
    /// The inner `None` is for ever.
    pub(in crate::brain) repeat: Option<Option<u32>>,
    pub(in crate::brain) retry: Option<u32>,
    pub(in crate::brain) invert: bool,
    pub(in crate::brain) optional: bool,
    pub(in crate::brain) timeout: Option<Time>,
    pub(in crate::brain) weight: Option<f64>,
    pub(in crate::brain) score: Option<Scoring>,
    pub(in crate::brain) holding: Option<Reference>,
    pub(in crate::brain) requires: Vec<Text>,
    pub(in crate::brain) gives: Vec<(Reference, Text)>,
    pub(in crate::brain) cost: Option<Text>,
}

impl Modifiers {
    /// The keys of those that wrap the task.
    pub(in crate::brain) fn keys(&self) -> Vec<&'static str> {
        given([
            ("name", self.name.is_some()),
            ("when", !self.when.is_empty()),
            ("while", !self.only_while.is_empty()),
            ("cooldown", self.cooldown.is_some()),
            ("holding", self.holding.is_some()),
            ("repeat", self.repeat.is_some()),
            ("retry", self.retry.is_some()),
            ("invert", self.invert),
            ("optional", self.optional),
            ("timeout", self.timeout.is_some()),
        ])
    }
}

impl From<TaskKind> for Task {
    fn from(kind: TaskKind) -> Self {
        Self { kind, modifiers: Modifiers::default(), origin: None }
    }
}

/// Composites.
impl Task {
    /// Runs the children in order, until one fails.
    pub fn sequence(children: impl IntoIterator<Item = Self>) -> Self {
        TaskKind::Sequence(Vec::from_iter(children)).into()
    }

    /// Runs the children in order, until one is done.
    pub fn fallback(children: impl IntoIterator<Item = Self>) -> Self {
        TaskKind::Fallback(Vec::from_iter(children)).into()
    }

    /// As [`fallback`](Self::fallback), but an earlier child takes over as soon as it can start.
    pub fn priority(children: impl IntoIterator<Item = Self>) -> Self {
        TaskKind::Priority(Vec::from_iter(children)).into()
    }

    /// Runs the children together, until all are done or one fails.
    pub fn all(children: impl IntoIterator<Item = Self>) -> Self {
        TaskKind::All(Vec::from_iter(children)).into()
    }

    /// Runs the children together, and ends as the first to end does.
    pub fn race(children: impl IntoIterator<Item = Self>) -> Self {
        TaskKind::Race(Vec::from_iter(children)).into()
    }

    /// Runs one child, drawn by [`weight`](Self::weight) from the agent's own random stream.
    pub fn random(children: impl IntoIterator<Item = Self>) -> Self {
        TaskKind::Random(Vec::from_iter(children)).into()
    }

    /// Runs the cheapest sequence of the actions after which the goal holds. Each says what it
    /// [`requires`](Self::requires) and [`gives`](Self::gives).
    pub fn plan(goal: &str, actions: impl IntoIterator<Item = Self>) -> Self {
        TaskKind::Plan(vec![goal.into()], Vec::from_iter(actions)).into()
    }

    /// Runs another brain as a part of this one. Its facts become this brain's too.
    pub fn subtree(brain: BrainBuilder) -> Self {
        TaskKind::Use(Box::new(brain)).into()
    }
}

/// Modifiers. They apply in the order listed here, outermost first, whatever the order of the calls.
impl Task {
    /// Names it for events.
    pub fn name(self, name: &str) -> Self {
        self.modified(|it| it.name = Some(name.into()))
    }

    /// Adds a name that it had before, by which an older snapshot knows it.
    pub fn was(self, old_name: &str) -> Self {
        self.modified(|it| it.was.push(old_name.into()))
    }

    /// Starts it only when the condition holds.
    pub fn when(self, condition: &str) -> Self {
        self.modified(|it| it.when.push(condition.into()))
    }

    /// Starts it only when the condition holds, and fails it as soon as that stops holding.
    pub fn only_while(self, condition: &str) -> Self {
        self.modified(|it| it.only_while.push(condition.into()))
    }

    /// Keeps it from starting until this long after it last ended, in any way.
    pub fn cooldown(self, time: Time) -> Self {
        self.modified(|it| it.cooldown = Some(time))
    }

    /// Starts it only with one of its squad's tokens, which it gives back however it ends.
    pub fn holding(self, token: &str) -> Self {
        self.modified(|it| it.holding = Some(token.into()))
    }

    /// Runs it this many times, unless it fails. Each further pass starts in the next tick.
    pub fn repeat(self, passes: u32) -> Self {
        self.modified(|it| it.repeat = Some(Some(passes)))
    }

    /// Runs it again and again, until it fails.
    pub fn repeat_forever(self) -> Self {
        self.modified(|it| it.repeat = Some(None))
    }

    /// Tries it up to this many times in all, until it is done.
    pub fn retry(self, tries: u32) -> Self {
        self.modified(|it| it.retry = Some(tries))
    }

    /// Swaps done and failed.
    pub fn invert(self) -> Self {
        self.modified(|it| it.invert = true)
    }

    /// Counts a failure as done.
    pub fn optional(self) -> Self {
        self.modified(|it| it.optional = true)
    }

    /// Fails it if it has not ended after this long.
    pub fn timeout(self, time: Time) -> Self {
        self.modified(|it| it.timeout = Some(time))
    }

    /// Its share of the draws, as a child of [`random`](Self::random) (1).
    pub fn weight(self, weight: f64) -> Self {
        self.modified(|it| it.weight = Some(weight))
    }

    /// Adds a factor that reads the expression `of` to its score, as an option of a [`Utility`].
    pub fn score(self, of: &str, factor: Factor) -> Self {
        self.modified(|it| it.score = Some(Scoring::with(it.score.take(), of, factor)))
    }

    /// Gives it a score that never changes, as an option of a [`Utility`].
    pub fn constant_score(self, score: f64) -> Self {
        self.modified(|it| it.score = Some(Scoring::Constant(score)))
    }

    /// Adds to what must hold while it runs, as an action of a [`plan`](Self::plan).
    pub fn requires(self, condition: &str) -> Self {
        self.modified(|it| it.requires.push(condition.into()))
    }

    /// Has it give a fact the value of an expression when it is done, as an action of a plan.
    pub fn gives(self, fact: &str, value: &str) -> Self {
        self.modified(|it| it.gives.push((fact.into(), value.into())))
    }

    /// Sets the expression for its cost, as an action of a plan (1).
    pub fn cost(self, cost: &str) -> Self {
        self.modified(|it| it.cost = Some(cost.into()))
    }

    fn modified(mut self, change: impl FnOnce(&mut Modifiers)) -> Self {
        change(&mut self.modifiers);
        self
    }
}
