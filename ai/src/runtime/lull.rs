//! Passing over ticks in which nothing can happen.

use super::Runtime;
use crate::{Budget, Tick};

impl Runtime {
    /// Moves the clock on over ticks that would change nothing but dates, and gives how many that
    /// was. The host vouches that nothing has moved or been reported in the last two ticks, and that
    /// it will change nothing before the tick that `until` gives.
    ///
    /// It stops so that one more such tick is still to be run, which brings the dates up to date.
    #[doc(hidden)]
    pub fn pass_lull(&mut self, until: impl FnOnce(&Self) -> Tick) -> Tick {
        let services = &self.services;
        let is_idle = self.schedule.earliest() > services.now.saturating_add(2)
            && services.navigation.is_idle()
            && services.queries.is_idle()
            && self.recorder.is_none()
            && self.settings.budget == Budget::default();
        if !is_idle {
            return 0;
        }
        let end = until(self).min(self.schedule.earliest()).min(services.perception.idle_until());
        let ticks = end.saturating_sub(services.now).saturating_sub(2);
        let services = &mut self.services;
        services.now += ticks;
        services.navigation.pass_lull(ticks);
        services.perception.pass_lull(ticks);
        ticks
    }
}
