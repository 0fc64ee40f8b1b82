use std::sync::Arc;

use super::*;
use crate::brain::author::spelt;
use crate::navigation::Route;

#[cfg(feature = "yaml")]
keys! {
    KEYS("follow", "`follow`") {
        points: Vec<Vec3> = POINTS, "The points, in order.";
        speed: f32 = LENGTH, "Metres a second (the agent's own)." => Double;
    }
}

#[cfg(feature = "yaml")]
pub(super) const WORD: Word = word(
    key!(follow = POINTS.or(KEYS), "Travels along straight lines between points."),
    |_, r, node| {
        let fields = settings(r, node, &KEYS)?;
        let speed = KEYS.speed.read(r, &fields);
        Some(Task::follow(KEYS.points.require(r, &fields)?, speed))
    },
);

impl Task {
    /// Travels a polyline by exact distance, at this speed or else the agent's own.
    pub fn follow(points: impl IntoIterator<Item = impl Into<Vec3>>, speed: Option<f32>) -> Self {
        let points: Vec<Vec3> = points.into_iter().map(Into::into).collect();
        let subject = points.iter().copied().map(spelt).collect();
        leaf("follow", move |compiler, origin| {
            compiler.note(&points);
            let speed = speed.map(|speed| compiler.amount(origin, "speed", speed));
            let route = Route::new(points.iter().copied())
                .map_err(|error| _ = compiler.error(origin, format!("in `follow`, {error}")));
            Some(Follow { points: route.ok()?.into(), speed })
        })
        .about(subject)
    }
}

#[derive(Debug)]
struct Follow {
    points: Arc<Route>,
    speed: Option<f32>,
}

impl Leaf for Follow {
    type State = ();
    const NEEDS_ROUTES: bool = false;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, (): &mut (), fresh: bool) -> Status {
        if !fresh {
            return it.progress(id);
        }
        it.scope.take_body(id);
        let navigation = &mut it.scope.services.navigation;
        let given = navigation.follow(it.scope.id, self.points.clone(), self.speed);
        it.after_order(id, given)
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<()>, Error> {
        it.resume_journey(Some((self.points.clone(), self.speed))).map(|_| Some(()))
    }
}
