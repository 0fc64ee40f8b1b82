//! A game task's code, in a form that both the game and its scenarios can run.

use super::{Call, CallId, Reply};

/// Carries out one of the game's tasks, for all agents. A closure that takes the [`Call`] is one:
/// it is called to start, and again for as long as it replies [`Reply::Running`].
///
/// The `stakeout` crate runs it in scenarios, and the game's [`Host`](super::Host) passes each call
/// of the task on to it, so the code that was tested is the code that ships.
///
/// ```
/// use stakeout_ai::brain::{Call, CallId, Reply, TaskCode};
/// use stakeout_ai::geometry::{Hit, Ray, Rays, Walls};
/// use stakeout_ai::{Host, Name};
///
/// struct Game {
///     walls: Walls,
///     tasks: Vec<(Name, Box<dyn TaskCode>)>,
/// }
///
/// impl Game {
///     fn code(&mut self, task: Name) -> &mut dyn TaskCode {
///         let found = self.tasks.iter_mut().find(|(name, _)| *name == task);
///         &mut *found.expect("each task in the catalog has code").1
///     }
/// }
///
/// impl Host for Game {
///     fn start(&mut self, call: &mut Call<'_>) -> Reply {
///         self.code(call.task()).start(call)
///     }
///
///     fn step(&mut self, call: &mut Call<'_>) -> Reply {
///         self.code(call.task()).step(call)
///     }
///
///     fn cancel(&mut self, call: CallId, task: Name) {
///         self.code(task).cancel(call);
///     }
/// }
/// # impl Rays for Game {
/// #     fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
/// #         self.walls.cast(ray)
/// #     }
/// # }
/// ```
pub trait TaskCode {
    /// A brain has called the task.
    fn start(&mut self, call: &mut Call<'_>) -> Reply;

    /// A call that last replied [`Reply::Running`] takes its next step.
    fn step(&mut self, _call: &mut Call<'_>) -> Reply {
        Reply::Running
    }

    /// A call that had not ended is no longer wanted.
    fn cancel(&mut self, _call: CallId) {}
}

impl<F: FnMut(&mut Call<'_>) -> Reply> TaskCode for F {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        self(call)
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        self(call)
    }
}
