//! Choices that are made by score: among tasks, and among targets.

use super::{Origin, Task, TaskKind, Text};
use crate::Time;
use crate::scoring::Factor;

pub(in crate::brain) const DEFAULT_INERTIA: f64 = 0.1;

#[derive(Clone, Debug)]
pub(in crate::brain) enum Scoring {
    Constant(f64),
    Factors(Vec<(Text, Factor)>),
}

impl Scoring {
    pub(super) fn with(before: Option<Self>, of: &str, factor: Factor) -> Self {
        let mut factors = match before {
            Some(Self::Factors(factors)) => factors,
            _ => Vec::new(),
        };
        factors.push((of.into(), factor));
        Self::Factors(factors)
    }
}

/// A task that runs whichever option has the highest [`score`](Task::score).
///
/// ```
/// use stakeout_ai::brain::{Brain, Task, Utility};
/// use stakeout_ai::geometry::Walls;
/// use stakeout_ai::scoring::Factor;
/// use stakeout_ai::{ActorType, Pose, Runtime, Settings};
///
/// let options = Utility::new([
///     Task::idle().name("watch").constant_score(0.5),
///     Task::idle().name("doze").score("fatigue", Factor::default()),
/// ]);
/// let kind = ActorType::default().with_brain(Brain::builder(options).fact("fatigue", 0.2).build()?);
/// let mut runtime = Runtime::new(Settings::default());
/// let guard = runtime.spawn("guard", &kind, Pose::default())?;
///
/// runtime.tick(1, &mut Walls::default());
/// assert!(runtime.agent(guard)?.is_active("watch"));
/// runtime.set_fact(guard, "fatigue", 0.9)?;
/// runtime.tick(1, &mut Walls::default());
/// assert!(runtime.agent(guard)?.is_active("doze"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Utility {
    pub(in crate::brain) options: Vec<Task>,
    pub(in crate::brain) inertia: f64,
    pub(in crate::brain) every: Time,
}

impl Utility {
    /// A set of these options, scored in every tick.
    pub fn new(options: impl IntoIterator<Item = Task>) -> Self {
        Self { options: Vec::from_iter(options), inertia: DEFAULT_INERTIA, every: Time::ZERO }
    }

    /// What is added to the running option's score (0.1). Raising it makes the agent stubborn.
    pub fn inertia(self, inertia: f64) -> Self {
        Self { inertia, ..self }
    }

    /// Scores only this often.
    pub fn every(self, every: Time) -> Self {
        Self { every, ..self }
    }
}

impl From<Utility> for Task {
    fn from(utility: Utility) -> Self {
        TaskKind::Utility(utility).into()
    }
}

/// A brain's own choice of target. Each hostile track in turn stands as `target` in its
/// expressions, and the best score above 0 wins.
#[derive(Clone, Debug)]
#[must_use]
pub struct Targeting {
    pub(in crate::brain) when: Vec<Text>,
    pub(in crate::brain) score: Option<Scoring>,
    pub(in crate::brain) inertia: f64,
    pub(in crate::brain) every: Time,
    pub(in crate::brain) origin: Origin,
}

impl Default for Targeting {
    fn default() -> Self {
        let inertia = DEFAULT_INERTIA;
        Self { when: Vec::new(), score: None, inertia, every: Time::ZERO, origin: None }
    }
}

impl Targeting {
    /// Adds a condition that a target must meet.
    pub fn when(mut self, condition: &str) -> Self {
        self.when.push(condition.into());
        self
    }

    /// Adds a factor that reads the expression `of`. With none, every target scores 1.
    pub fn score(self, of: &str, factor: Factor) -> Self {
        Self { score: Some(Scoring::with(self.score, of, factor)), ..self }
    }

    /// What is added to the current target's score (0.1).
    pub fn inertia(self, inertia: f64) -> Self {
        Self { inertia, ..self }
    }

    /// Chooses only this often, and as soon as the target is forgotten.
    pub fn every(self, every: Time) -> Self {
        Self { every, ..self }
    }
}
