//! What the tasks that pick their own places share: they travel one leg after another.

use super::*;
use crate::navigation::{self, Failure};
use crate::saved::Journey;

/// How the last leg stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leg {
    None,
    UnderWay,
    Arrived,
    Missed,
    Stalled,
    Replaced,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Legs {
    is_under_way: u32,
}

impl Legs {
    pub(super) fn of(journey: Option<Journey>) -> Self {
        let goes = journey.is_some_and(|it| !matches!(it, Journey::Idle | Journey::Failed(_)));
        Self { is_under_way: goes.into() }
    }

    /// A task that has just started takes the body, and has no leg.
    pub(super) fn last(&mut self, it: &mut Executor<'_>, id: NodeId, fresh: bool) -> Leg {
        if fresh {
            it.scope.take_body(id);
            it.scope.halt();
        }
        it.scope.alarm.watch(WakeOn::ROUTE);
        if !it.scope.has_body(id) {
            return Leg::Replaced;
        }
        if self.is_under_way == 0 {
            return Leg::None;
        }
        let leg = match it.progress(id) {
            Status::Running => return Leg::UnderWay,
            Status::Done => Leg::Arrived,
            Status::Failed => match it.scope.services.navigation.status(it.scope.id) {
                navigation::Status::Failed(Failure::Stalled) => Leg::Stalled,
                _ => Leg::Missed,
            },
        };
        self.is_under_way = 0;
        leg
    }

    /// A leg that ends at once is dealt with in the next tick, so a step begins at most one.
    pub(super) fn begin(
        &mut self,
        it: &mut Executor<'_>,
        id: NodeId,
        given: Result<navigation::Status, Error>,
    ) -> Status {
        self.is_under_way = 1;
        if it.after_order(id, given) != Status::Running {
            it.scope.alarm.stay_awake();
        }
        Status::Running
    }
}

/// A point or a direction on the floor.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Flat {
    x: f32,
    z: f32,
}

impl Flat {
    pub(super) fn new(Vec3 { x, z, .. }: Vec3) -> Self {
        Self { x, z }
    }

    pub(super) fn at_height(self, y: f32) -> Vec3 {
        Vec3::xz(self.x, self.z).with_y(y)
    }
}
