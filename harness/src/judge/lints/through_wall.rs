use stakeout_ai::brain::{Decision, PartId, PartKind};
use stakeout_ai::geometry::{Channel, WallId};
use stakeout_ai::navigation::Status;
use stakeout_ai::{Brain, EventKind, Value};

use super::*;

pub(super) const LINT: Lint = (
    key!(
        through_wall = NOTHING,
        "An agent acts on a target, or follows its true position, through a wall."
    ),
    || Box::<ThroughWall>::default(),
);

/// Metres to each side by which a wall must cover the target. Just round a corner is not behind it.
const COVER: f32 = 0.3;
/// How long after losing sight an agent may still act.
const LATE: Time = Time::millis(250);
/// Metres that a hidden target may go, and still be followed.
const TRAILED: f64 = 3.0;
/// Metres within which a sense such as smell may fairly go through a wall.
const CLOSE: f64 = 10.0;

#[derive(Clone, Default)]
struct ThroughWall {
    hidings: Lives<Option<Hiding>>,
    /// Whether each has a brain that calls the game.
    callers: Lives<Option<bool>>,
}

#[derive(Clone, Copy)]
struct Hiding {
    who: ActorId,
    since: Tick,
    /// Where the target was when the agent last had its position wrong, or could have seen it.
    from: Vec3,
}

impl Detector for ThroughWall {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        if view.frame.effects().any(|effect| matches!(effect, Effect::Reloaded { .. })) {
            self.callers = Lives::default();
        }
        view.suspects().find_map(|body| {
            let (now, actor, hiding) = (view.tick(), body.id.slot(), self.hidings.of(body.id));
            let Some((track, other)) = view.quarry(actor) else { return hiding.take().and(None) };
            view.wake.on(Stir::Motion);
            let trails = trails(view, body, track, other);
            let calls = self.callers.of(body.id).get_or_insert_with(|| calls(view, actor));
            if !(*calls || trails) {
                *hiding = Some(Hiding { who: other.id, since: now, from: other.position() });
                return None;
            }
            let Some(wall) = cover(view, body, other) else { return hiding.take().and(None) };
            let (there, is_exact) =
                (other.position(), track.position.distance(other.position()) < COVER.into());
            hiding.take_if(|it| it.who != other.id);
            let hiding = hiding.get_or_insert(Hiding { who: other.id, since: now, from: there });
            let (name, whom, wall) =
                (view.name(body.id), view.name(other.id), || view.scenario.world.describe(wall));
            // It may have walked up to a wall that the target was behind all along.
            let is_overdue = now - hiding.since >= view.ticks(LATE)
                || is_exact && track.sensed == now && !track.is_seen;
            if let Some(task) = act(view, body.id, other.id, is_exact).filter(|_| is_overdue) {
                let note = format!(
                    "{} is between them; `sees_target_now` holds only while it has a clear line",
                    wall()
                );
                return Some(
                    Finding::about(
                        body.id,
                        format!("{name} uses `{task}` on {whom} through a wall"),
                    )
                    .noting([note]),
                );
            }
            if !trails
                || other.speed == 0.0 && hiding.from.distance(there) > TRAILED
                || is_seen_by_a_mate(view, body, other.id)
            {
                hiding.from = there;
            }
            (hiding.from.distance(there) > TRAILED).then(|| {
                let note = format!(
                    "{} hides it, and the goal has kept up with it for {TRAILED} m",
                    wall()
                );
                Finding::about(
                    body.id,
                    format!("{name} follows {whom} through a wall, where it can't see it"),
                )
                .noting([note])
            })
        })
    }
}

/// Whether it is bound for where the other truly is, and could not fairly know where that is.
fn trails(view: View<'_>, body: &ActorBody, track: Track, other: &ActorBody) -> bool {
    let is_fair = !track.is_seen && body.position().distance(other.position()) < CLOSE;
    let (status, route) = view.frame.journey(body.id.slot());
    let goal = route.filter(|_| status == Status::Moving).and_then(|route| route.last());
    !is_fair && goal.is_some_and(|goal| goal.distance(other.position()) <= 1.5)
}

fn calls(view: View<'_>, actor: usize) -> bool {
    let mut parts = view.frame.brain(actor).into_iter().flat_map(|brain| brain.parts());
    parts.any(|part| matches!(part.kind, PartKind::Task { calls: Some(_), .. }))
}

/// Such a one may be telling it where the target is.
fn is_seen_by_a_mate(view: View<'_>, body: &ActorBody, target: ActorId) -> bool {
    let team = |body: &ActorBody| view.scenario.actors[body.id.slot()].kind.profile.team;
    let others = view.frame.bodies().iter().flatten().filter(|it| it.id != body.id);
    let mut tracks =
        others.filter(|it| team(it) == team(body)).flat_map(|it| view.frame.tracks(it.id.slot()));
    tracks.any(|track| track.who == target && track.is_seen)
}

/// A solid wall that is well between the two.
fn cover(view: View<'_>, one: &ActorBody, other: &ActorBody) -> Option<WallId> {
    let (from, to, walls) = (view.eye(one), view.eye(other), view.frame.walls());
    let wall = walls.first_hit(from, to, Channel::Sight, &[])?.wall;
    let right = from.heading_to(to)?.turned(90.0) * COVER;
    let is_covered = [right, -right]
        .iter()
        .all(|&side| walls.any_hit(from + side, to + side, Channel::Sight, &[]));
    let is_in_a_wall = || [from, to].iter().any(|&at| walls.any_hit(at, at, Channel::Sight, &[]));
    (is_covered && !is_in_a_wall() && walls.blocks(wall, Channel::Movement)).then_some(wall)
}

/// A call in this tick that is given the target; or that waited for a target whose position is
/// known to be near.
fn act(view: View<'_>, actor: ActorId, target: ActorId, is_exact: bool) -> Option<Name> {
    let (internals, brain) = (view.frame.internals()?, view.frame.brain(actor.slot())?);
    let mut part = None;
    view.events.iter().filter(|event| event.actor == actor).find_map(|event| match event.kind {
        EventKind::Decision(Decision::Started(task)) => {
            std::mem::replace(&mut part, task.part).and(None)
        }
        EventKind::Decision(Decision::Called { task, call, .. }) => {
            let is_given =
                internals.arguments(call).iter().any(|(_, it)| *it == Value::Actor(target));
            (is_given || is_exact && waits_for_reach(brain, part?)).then_some(task)
        }
        _ => None,
    })
}

fn waits_for_reach(brain: &Brain, call: PartId) -> bool {
    let own = written::lineage(brain, call).map(|(_, part)| part);
    let states =
        own.clone().filter(|part| written::kind(part).is_none()).filter_map(|part| part.name);
    let mut rules = own.chain(states.flat_map(|state| written::ways_into(brain, state)));
    rules.any(|rule| rule.condition.as_ref().is_some_and(|it| it.contains("target.distance <")))
}
