//! The choice of a target among an agent's tracks.

use std::cmp::Reverse;

use super::Track;
use crate::{ActorId, Pose, Tick};

/// What a [`TargetPolicy`] chooses from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Choice<'a> {
    /// Who chooses.
    pub agent: ActorId,
    /// Where it is.
    pub pose: Pose,
    /// Its target so far.
    pub current: Option<ActorId>,
    /// The tick.
    pub now: Tick,
    pub(super) tracks: &'a [Track],
}

impl<'a> Choice<'a> {
    /// The tracks that may be chosen, lowest id first.
    #[inline]
    pub fn hostiles(&self) -> impl Iterator<Item = &'a Track> + use<'a> {
        self.tracks.iter().filter(|track| track.is_hostile())
    }

    /// The usual choice. Among those seen: the highest priority, then the current target, then
    /// the nearest. With none seen: the current target, then the most recently sensed.
    #[inline]
    pub fn usual(&self) -> Option<ActorId> {
        let is_current = |track: &Track| Some(track.who()) == self.current;
        let distance = |track: &Track| self.pose.position().distance(track.position());
        let seen = self.hostiles().filter(|track| track.is_seen()).min_by(|a, b| {
            (b.priority().total_cmp(&a.priority()))
                .then_with(|| is_current(b).cmp(&is_current(a)))
                .then_with(|| distance(a).total_cmp(&distance(b)))
        });
        let remembered =
            || self.hostiles().min_by_key(|track| Reverse((is_current(track), track.sensed())));
        seen.or_else(remembered).map(Track::who)
    }
}

/// A game's own way to choose targets. It is asked in every tick, for each agent that has a track.
/// Its answer must depend only on what it is asked, and it must not allocate.
///
/// ```
/// use std::sync::Arc;
/// use stakeout_ai::perception::{Choice, Track};
/// use stakeout_ai::{Runtime, Settings};
///
/// fn furthest_along(choice: &Choice<'_>) -> Option<stakeout_ai::ActorId> {
///     choice.hostiles().max_by(|a, b| a.travelled().total_cmp(&b.travelled())).map(Track::who)
/// }
///
/// Runtime::new(Settings::default()).set_target_policy(Arc::new(furthest_along));
/// ```
pub trait TargetPolicy: Send + Sync {
    /// One of the [`hostiles`](Choice::hostiles), or none. Anyone else counts as none.
    fn choose(&self, choice: &Choice<'_>) -> Option<ActorId>;
}

impl<F: Fn(&Choice<'_>) -> Option<ActorId> + Send + Sync> TargetPolicy for F {
    fn choose(&self, choice: &Choice<'_>) -> Option<ActorId> {
        self(choice)
    }
}
