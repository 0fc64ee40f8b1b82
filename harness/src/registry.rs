//! A game's own code, put under test.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use stakeout_ai::brain::{Catalog, GameTask, TaskCode};
use stakeout_ai::navigation::{Level, Navigator};
use stakeout_ai::perception::{SenseKind, TargetPolicy};
use stakeout_ai::query::{Generate, Measure};
use stakeout_ai::{Error, Name};

use crate::driver::{Fault, Launcher, Source};
use crate::game::{Games, Start};
use crate::scenario::{Origin, Scenario};
use crate::simulation::{Simulation, World};

type Factory<T> = Box<dyn Fn() -> Box<T> + Send + Sync>;
type NavigatorFactory = Box<dyn Fn(Level) -> Result<Box<dyn Navigator>, Error> + Send + Sync>;
pub(crate) type FactSource = dyn FnMut(&mut World<'_>) -> Result<(), Error>;

/// The game's own tasks, senses, fact sources, query parts, target policy and navigator. Hand it to
/// [`main`](crate::main) or [`test`](crate::test()).
///
/// Runs share nothing and may be on any thread, so whatever has a state is registered as a factory,
/// which is called once for each run. A scenario may be run more than once, and its parts must do
/// the same each time. A panic fails the one scenario, with its tick.
///
/// ```
/// use stakeout::Registry;
/// use stakeout::ai::Name;
/// use stakeout::ai::brain::{Call, GameTask, ParameterType, Reply};
///
/// let shoot = GameTask::new("shoot").parameter("at", ParameterType::Actor);
/// let registry = Registry::new().task(shoot, || {
///     let (mut rounds, empty) = (6, Name::new("empty"));
///     move |_: &mut Call<'_>| {
///         rounds -= 1;
///         if rounds >= 0 { Reply::Done } else { Reply::Failed(empty) }
///     }
/// });
/// ```
#[derive(Default)]
#[must_use]
pub struct Registry {
    catalog: Catalog,
    tasks: Vec<(Name, Factory<dyn TaskCode>)>,
    fact_sources: Vec<Factory<FactSource>>,
    target_policy: Option<Arc<dyn TargetPolicy>>,
    navigator: Option<NavigatorFactory>,
    pub(crate) games: Games,
}

impl Registry {
    /// A registry with nothing in it, as the `stakeout` command has.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a task that brains may `call`. A scenario's stand-in of the same name takes its place.
    /// If it replies `Later`, the answer is left to the script's `finish`.
    pub fn task<T: TaskCode + 'static>(
        mut self,
        task: GameTask,
        factory: impl Fn() -> T + Send + Sync + 'static,
    ) -> Self {
        self.tasks.retain(|(name, _)| *name != task.name());
        self.tasks.push((task.name(), Box::new(move || Box::new(factory()))));
        Self { catalog: self.catalog.task(task), ..self }
    }

    /// Adds a sense that actors may list under `senses`.
    pub fn sense(self, sense: SenseKind) -> Self {
        Self { catalog: self.catalog.sense(sense), ..self }
    }

    /// Adds a source of facts. It is called in each tick, after the script and before the AI. An
    /// error fails the run.
    ///
    /// ```
    /// use stakeout::ai::Name;
    /// use stakeout::{Registry, World};
    ///
    /// let registry = Registry::new().facts(|| {
    ///     let night = Name::new("night");
    ///     move |world: &mut World<'_>| {
    ///         let Some(guard) = world.actor("guard") else { return Ok(()) };
    ///         world.set_fact(guard, night, world.rate().seconds(world.now()) > 30.0)
    ///     }
    /// });
    /// ```
    pub fn facts<S>(mut self, factory: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: FnMut(&mut World<'_>) -> Result<(), Error> + 'static,
    {
        self.fact_sources.push(Box::new(move || Box::new(factory())));
        self
    }

    /// Adds a generator that queries may name.
    pub fn query_generator(self, name: &str, generator: impl Generate + 'static) -> Self {
        let parts = self.catalog.parts().clone().with_generator(name, generator);
        Self { catalog: self.catalog.query_parts(parts), ..self }
    }

    /// Adds a test that queries may name.
    pub fn query_test(self, name: &str, test: impl Measure + 'static) -> Self {
        let parts = self.catalog.parts().clone().with_test(name, test);
        Self { catalog: self.catalog.query_parts(parts), ..self }
    }

    /// Replaces the usual choice of target, for agents whose brain has no `targeting`.
    pub fn target_policy(self, policy: impl TargetPolicy + 'static) -> Self {
        Self { target_policy: Some(Arc::new(policy)), ..self }
    }

    /// Replaces the built-in navigators. The factory is given the scenario's floor, walls and
    /// terrain, and is called only for a run that needs routes.
    pub fn navigator<N: Navigator + 'static>(
        self,
        factory: impl Fn(Level) -> Result<N, Error> + Send + Sync + 'static,
    ) -> Self {
        let boxed = move |level| Ok(Box::new(factory(level)?) as Box<dyn Navigator>);
        Self { navigator: Some(Box::new(boxed)), ..self }
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(crate) fn new_tasks(&self) -> Vec<(Name, Box<dyn TaskCode>)> {
        self.tasks.iter().map(|(name, factory)| (*name, factory())).collect()
    }

    pub(crate) fn new_fact_sources(&self) -> Vec<Box<FactSource>> {
        self.fact_sources.iter().map(|factory| factory()).collect()
    }

    /// Whether a run may hold some of the game's code whose state can't be copied.
    pub(crate) fn has_stateful_parts(&self) -> bool {
        !(self.tasks.is_empty() && self.fact_sources.is_empty() && self.navigator.is_none())
    }

    pub(crate) fn own_target_policy(&self) -> Option<Arc<dyn TargetPolicy>> {
        self.target_policy.clone()
    }

    pub(crate) fn own_navigator(&self) -> Option<&NavigatorFactory> {
        self.navigator.as_ref()
    }
}

impl Launcher for Registry {
    fn settle<'s>(&self, scenario: &'s Scenario) -> Cow<'s, Scenario> {
        self.games.play(scenario, Start::Any)
    }

    fn launch<'s>(&self, scenario: &'s Scenario) -> Result<Box<dyn Source + 's>, Fault> {
        match &scenario.origin {
            Origin::Runtime => Ok(Box::new(Simulation::new(scenario, self)?)),
            Origin::Take(take, _) => take.launch(scenario),
            Origin::Log(Some(log)) => log.launch(scenario),
            Origin::Log(None) => {
                Err(Fault::new("these are rules for logs").with_help("name one with `--log`"))
            }
            Origin::Game(_) => Err(Fault::new("its game has not been run")),
        }
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry").field("catalog", &self.catalog).finish_non_exhaustive()
    }
}
