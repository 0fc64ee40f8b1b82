use super::legs::{Flat, Leg, Legs};
use super::*;
use crate::Pose;

/// Degrees from straight away that it starts from: at first, and after each stall.
const SWERVES: [f64; 3] = [0.0, 90.0, -90.0];

#[cfg(feature = "yaml")]
keys! {
    KEYS("flee", "`flee`") {
        from = EXPRESSION, "The point to get away from.";
        distance: f32 = POSITIVE, "Metres." => Double;
    }
}

#[cfg(feature = "yaml")]
pub(super) const WORD: Word = word(
    key!(flee = EXPRESSION.or(KEYS), "Goes to a reachable point far from another."),
    |reading, r, node| {
        let fields = settings(r, node, &KEYS)?;
        let distance = KEYS.distance.require(r, &fields);
        Some(flee(fields.require(r, KEYS.from, |r, it| reading.text(r, it))?, distance?))
    },
);

impl Task {
    /// Goes to a reachable point at least `distance` metres from `from`, which is read once.
    pub fn flee(from: &str, distance: f32) -> Self {
        flee(from.into(), distance)
    }
}

fn flee(from: Text, distance: f32) -> Task {
    let subject = from.gist();
    leaf("flee", move |compiler, origin| {
        let distance = compiler.amount(origin, "distance", distance);
        Some(Flee { from: compiler.expression(&from, Type::Point)?, distance })
    })
    .about(subject)
}

#[derive(Debug)]
struct Flee {
    from: Expression,
    distance: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Flight {
    threat: Flat,
    /// The way that is tried first.
    away: Flat,
    stalls: u32,
    legs: Legs,
}

impl Flight {
    fn new(threat: Vec3, pose: Pose, legs: Legs) -> Self {
        let ahead = || Vec3::ZERO.heading_to(pose.facing());
        let away = threat.heading_to(pose.position()).or_else(ahead).unwrap_or(Vec3::EAST);
        Self { threat: Flat::new(threat), away: Flat::new(away), stalls: 0, legs }
    }
}

impl Leaf for Flee {
    type State = Flight;
    const NEEDS_ROUTES: bool = true;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, flight: &mut Flight, fresh: bool) -> Status {
        let pose = it.scope.agent.pose;
        if fresh {
            let Some(threat) = it.point(&self.from) else { return it.fail(Reason::NoPoint) };
            let storeys = it.scope.services.navigation.has_storeys() && threat.has_height();
            if crate::navigation::apart(threat, pose.position(), storeys) >= self.distance.into() {
                return Status::Done;
            }
            *flight = Flight::new(threat, pose, flight.legs);
        }
        match flight.legs.last(it, id, fresh) {
            Leg::UnderWay => return Status::Running,
            Leg::Replaced => return it.fail(Reason::Replaced),
            Leg::Arrived => return Status::Done,
            Leg::Missed => return Status::Failed,
            Leg::Stalled => flight.stalls = flight.stalls.saturating_add(1),
            Leg::None => {}
        }
        // A body that something unseen holds up may get by to one side. One with no speed won't.
        let navigation = &mut it.scope.services.navigation;
        let can_try = flight.stalls == 0 || navigation.speed(it.scope.id) > 0.0;
        let Some(&degrees) = SWERVES.get(flight.stalls as usize).filter(|_| can_try) else {
            return it.fail(Reason::Stalled);
        };
        let (threat, away) =
            (flight.threat.at_height(pose.position().y), flight.away.at_height(0.0));
        let away = if degrees == 0.0 { away } else { away.turned(degrees) };
        let given = navigation.flee(it.scope.id, threat, away, self.distance);
        flight.legs.begin(it, id, given)
    }

    fn is_able(&self, knowledge: &Knowledge<'_>) -> bool {
        self.from.root().point(knowledge).is_some()
    }

    fn describe(&self, flight: Flight, _: &Describer<'_>, _: NodeId, saved: &mut saved::Task) {
        saved.point = Some(flight.threat.at_height(0.0));
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<Flight>, Error> {
        let Some(threat) = it.point()? else { return Ok(None) };
        let flight = Flight::new(threat, it.revival.agent.pose, Legs::of(it.journey));
        if it.resume_journey(None)? {
            let (actor, away) = (it.revival.id, flight.away.at_height(0.0));
            it.revival.services.navigation.resume_flight(actor, threat, away, self.distance)?;
        }
        Ok(Some(flight))
    }
}
