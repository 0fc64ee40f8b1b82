use super::legs::{Flat, Leg, Legs};
use super::*;
use crate::navigation::{self, Failure, Goal, abreast, apart};

/// How many points one step may draw, in search of one that is worth a route.
const DRAWS_A_STEP: usize = 8;
/// How many steps in a row may get nowhere.
const TRIES: u32 = 32;
/// After this many such steps it settles for the nearest point to a draw, as in a narrow passage.
const LUCKLESS: u32 = 4;
/// The steps that a stall counts for, as it takes seconds.
const STALL: u32 = 10;
/// How far outside its circle a route may go: this part of the radius, or these metres.
const LEEWAY: (f64, f64) = (0.25, 1.0);

#[cfg(feature = "yaml")]
keys! {
    KEYS("wander", "`wander`") {
        radius: f32 = POSITIVE, "How far away the point may be, in metres." => Double;
        around = EXPRESSION, "The middle of the area.";
    }
}

#[cfg(feature = "yaml")]
pub(super) const WORD: Word = word(
    key!(wander = NUMBER.or(KEYS), "Goes to a random reachable point."),
    |reading, r, node| {
        let fields = settings(r, node, &KEYS)?;
        let around = fields.read(r, KEYS.around, |r, it| reading.text(r, it));
        Some(wander(around.unwrap_or_else(|| "self".into()), KEYS.radius.require(r, &fields)?))
    },
);

impl Task {
    /// Strolls between random points within `radius` metres of `around`, which is read once. It is
    /// never done.
    pub fn wander(around: &str, radius: f32) -> Self {
        wander(around.into(), radius)
    }
}

fn wander(around: Text, radius: f32) -> Task {
    let subject = around.gist();
    leaf("wander", move |compiler, origin| {
        let radius = compiler.amount(origin, "radius", radius).into();
        Some(Wander { around: compiler.expression(&around, Type::Point)?, radius })
    })
    .about(subject)
}

#[derive(Debug)]
struct Wander {
    around: Expression,
    radius: f64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stroll {
    centre: Flat,
    /// The centre's.
    height: f64,
    /// How many steps in a row have led nowhere.
    misses: u32,
    legs: Legs,
}

impl Leaf for Wander {
    type State = Stroll;
    const NEEDS_ROUTES: bool = true;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, stroll: &mut Stroll, fresh: bool) -> Status {
        if fresh {
            let Some(centre) = it.point(&self.around) else { return it.fail(Reason::NoPoint) };
            let centre = abreast(centre, it.scope.agent.pose.position(), it.navigator());
            (stroll.centre, stroll.height) = (Flat::new(centre), centre.y.into());
        }
        match stroll.legs.last(it, id, fresh) {
            Leg::UnderWay => return Status::Running,
            Leg::Replaced => return it.fail(Reason::Replaced),
            Leg::Arrived => stroll.misses = 0,
            Leg::Stalled => {
                stroll.misses = stroll.misses.saturating_add(STALL);
                if stroll.misses >= TRIES {
                    return it.fail(Reason::Stalled);
                }
            }
            Leg::None | Leg::Missed => {}
        }
        if stroll.misses >= TRIES {
            return it.fail(it.navigator().map_or(Reason::NoNavigator, |_| Reason::NoRoute));
        }
        stroll.misses += 1;
        let has_storeys = it.scope.services.navigation.has_storeys();
        let centre = stroll.centre.at_height(if has_storeys {
            stroll.height as f32
        } else {
            it.scope.agent.pose.position().y
        });
        let Some((goal, metres)) = self.next_goal(it, centre, stroll.misses) else {
            it.scope.alarm.stay_awake();
            return Status::Running;
        };
        let given = it.scope.services.navigation.go_near(it.scope.id, goal, centre, metres);
        stroll.legs.begin(it, id, given)
    }

    fn is_able(&self, knowledge: &Knowledge<'_>) -> bool {
        self.around.root().point(knowledge).is_some()
    }

    fn describe(&self, stroll: Stroll, _: &Describer<'_>, _: NodeId, saved: &mut saved::Task) {
        saved.point = Some(stroll.centre.at_height(stroll.height as f32));
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<Stroll>, Error> {
        let Some(centre) = it.point()? else { return Ok(None) };
        let (height, legs) = (it.saved.point.map_or(0.0, |saved| saved.y), Legs::of(it.journey));
        let (stroll, centre) = (
            Stroll { centre: Flat::new(centre), height: height.into(), misses: 0, legs },
            centre.with_y(height),
        );
        if it.resume_journey(None)? {
            let metres = self.range(it.revival.agent.pose.position().floor_distance(centre));
            it.revival.services.navigation.resume_near(it.revival.id, centre, metres)?;
        }
        Ok(Some(stroll))
    }
}

impl Wander {
    /// Metres from its centre that a route may reach, if it starts `away` from there.
    fn range(&self, away: f64) -> f64 {
        self.radius.max(away) + (self.radius * LEEWAY.0).max(LEEWAY.1)
    }

    /// Where it goes on this try, and the metres from the centre that the route may reach.
    fn next_goal(&self, it: &mut Executor<'_>, centre: Vec3, tries: u32) -> Option<(Goal, f64)> {
        let here = it.scope.agent.pose.position();
        let away = apart(here, centre, true);
        let is_outside = away > self.radius + 2.0 * f64::from(Goal::new(here).within);
        let mut metres = self.range(away);
        if is_outside && tries > LUCKLESS {
            // It must get to its area, by whatever way there is.
            metres = f64::MAX;
            let last = it.scope.services.navigation.status(it.scope.id);
            if last == navigation::Status::Failed(Failure::TooFar) && may_reach(it, centre) {
                return Some((Goal::new(centre), metres));
            }
        }
        // Most of the circle may be past a fence, so in the end it looks ever closer by.
        let is_hemmed_in = !is_outside && tries > TRIES / 2;
        for drawn in 1..=DRAWS_A_STEP {
            let mut to = draw(it, centre, self.radius);
            if is_hemmed_in {
                to = here + (to - here) * (1.0 / drawn as f32);
            }
            let is_clear = || it.navigator().is_some_and(|level| level.is_clear(here, to));
            if may_reach(it, to) && (!is_hemmed_in || is_clear()) {
                return Some((Goal::new(to), metres));
            }
        }
        // If the centre can be reached, the nearest point is no farther from the draw than that
        // is, and so in the circle. Where the navigator can't tell, a route must.
        (tries > LUCKLESS && may_reach(it, centre)).then(|| match surely_reaches(it, centre) {
            true => (Goal::new(draw(it, centre, self.radius / 2.0)).with_nearest(true), metres),
            false => (Goal::new(centre), metres),
        })
    }
}

/// A random point of a disc.
fn draw(it: &mut Executor<'_>, centre: Vec3, radius: f64) -> Vec3 {
    let random = &mut it.scope.agent.random;
    let (degrees, area) = (random.fraction() * 360.0, random.fraction());
    let (from, way) = (centre.to_f64(), Vec3::EAST.turned(degrees).to_f64());
    let point =
        Vec3::from_f64([0, 1, 2].map(|axis| from[axis] + way[axis] * (radius * area.sqrt())));
    abreast(point, centre, it.navigator())
}

/// Whether nothing that is known without a search rules the point out.
fn may_reach(it: &Executor<'_>, point: Vec3) -> bool {
    let here = it.scope.agent.pose.position();
    point.is_finite()
        && it.navigator().is_some_and(|navigator| {
            navigator.is_walkable(point) && navigator.connects(here, point) != Some(false)
        })
}

/// Whether the point is known without a search to be within reach.
fn surely_reaches(it: &Executor<'_>, point: Vec3) -> bool {
    let here = it.scope.agent.pose.position();
    it.navigator().is_some_and(|navigator| {
        navigator.connects(here, point).unwrap_or_else(|| navigator.is_clear(here, point))
    })
}
