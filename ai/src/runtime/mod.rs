//! The whole AI behind one call.

mod actor_type;
mod actors;
mod inputs;
mod lives;
mod lull;
mod passages;
#[cfg(feature = "yaml")]
pub mod read;
pub mod record;
pub mod save;
mod schedule;
mod settings;
mod squads;
mod tick;
mod view;
mod walk;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use actor_type::{ActorType, Patrol};
pub use settings::Settings;
pub use squads::SquadView;
pub use view::{AgentView, Motion, Totals};

use crate::base::Bounded;
use crate::brain::Activity;
use crate::brain::executor::{Planning, Program, Services, Squads};
use crate::event::Log;
use crate::geometry::Screens;
use crate::navigation::Navigation;
use crate::perception::Perception;
use crate::query::Queries;
use crate::{ActorId, Meter};
use actors::Actors;
use lives::Cancelled;
use record::Recorder;
use schedule::Schedule;

/// Senses, brains, queries and routes for all actors, on one budget.
///
/// In each tick the host gives poses, facts and noises, calls [`tick`](Self::tick), and reads each
/// agent's [`motion`](Self::motion) and the [`events`](Self::events). The runtime never moves a
/// body. Spawning may allocate; a tick never does.
///
/// ```
/// use stakeout_ai::brain::Task;
/// use stakeout_ai::geometry::{Bounds, Walls};
/// use stakeout_ai::navigation::{GridNavigator, GridSettings, Level};
/// use stakeout_ai::perception::{Hearing, Noise, Sensor};
/// use stakeout_ai::{ActorType, Brain, Pose, Runtime, Settings, Vec3};
///
/// let mut walls = Walls::default();
/// let level = Level::new(Bounds::new([0.0, 0.0], [20.0, 20.0]), &walls);
/// let mut runtime = Runtime::new(Settings::default());
/// runtime.set_navigator(Box::new(GridNavigator::new(level, GridSettings::default())?));
///
/// let brain = Brain::builder(Task::move_to("noise").when("heard_noise")).build()?;
/// let ears = Sensor::hearing(20.0, Hearing::default());
/// let mut pose = Pose::new([2.0, 2.0], Vec3::EAST)?;
/// let guard = runtime.spawn("guard", &ActorType::default().with_brain(brain).with_sensor(ears), pose)?;
///
/// runtime.make_noise(Noise::new([8.0, 10.0], 15.0, "bang"))?;
/// for _ in 0..240 {
///     runtime.tick(1, &mut walls);
///     pose = runtime.motion(guard)?.applied_to(pose, runtime.rate());
///     runtime.set_pose(guard, pose)?;
/// }
/// assert!(pose.position().distance(Vec3::xz(8.0, 10.0)) < 0.011);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Runtime {
    settings: Settings,
    services: Services,
    actors: Actors,
    schedule: Schedule,
    /// By the brain's identity. It holds the brains of the living, and perhaps a few more.
    programs: BTreeMap<usize, Arc<Program>>,
    /// The actors that the host has sent walking, lowest id first.
    walkers: Vec<(ActorId, Activity)>,
    /// Calls that were cancelled between ticks, which the host has not been told of.
    cancelled: Cancelled,
    arguments: passages::Arguments,
    /// Whether the first tick has been.
    started: bool,
    tally: view::Tally,
    recorder: Option<Box<Recorder>>,
    report: save::Report,
}

impl Runtime {
    /// A runtime with no actors, and no navigator.
    pub fn new(settings: Settings) -> Self {
        let mut queries = Queries::default();
        queries.set_budget(&settings.budget);
        let services = Services {
            now: 0,
            rate: settings.rate,
            meter: Meter::new(&settings.budget),
            perception: Perception::new(settings.rate, settings.actors)
                .with_noises(settings.noises),
            navigation: Navigation::new(settings.rate),
            queries,
            squads: Squads::default(),
            planning: Planning::default(),
            screens: Screens::default(),
            log: Log::default(),
            dropped: 0,
            arguments: Bounded::new(passages::Arguments::MOST),
        };
        let recorder = (settings.record > 0)
            .then(|| Box::new(Recorder::new(settings.record, settings.budget)));
        Self {
            settings,
            services,
            actors: Actors::default(),
            schedule: Schedule::default(),
            programs: BTreeMap::new(),
            walkers: Vec::new(),
            cancelled: Cancelled::default(),
            arguments: passages::Arguments::new(),
            started: false,
            tally: view::Tally::default(),
            recorder,
            report: save::Report::default(),
        }
    }
}

impl fmt::Debug for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime")
            .field("settings", &self.settings)
            .field("now", &self.services.now)
            .field("actors", &self.actors().count())
            .finish_non_exhaustive()
    }
}
