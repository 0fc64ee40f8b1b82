use stakeout_ai::navigation::{Navigation, RouteEvent, Status};
use stakeout_ai::{EventKind, Time};

use super::*;
use crate::game::{Field, Reports};
use crate::judge::explain::obstacle;
use crate::text::Point;

pub(super) const LINT: Lint =
    (key!(stuck = NOTHING, "An agent has a route and does not get along it."), || {
        Box::<Stuck>::default()
    });

const PATIENCE: Time = Time::secs(5);
/// Metres.
const HEADWAY: f64 = 0.05;

/// Metres within which a game's actor may think that it is at its goal, and at its quarry.
const AT_GOAL: f64 = 1.0;
const AT_QUARRY: f64 = 2.0;

/// What should have an actor moving.
pub(super) enum Errand {
    Route(Vec3),
    Goal(Vec3),
    Task(Name, Option<Vec3>),
}

/// Where each agent last made headway, and the ticks for which it has had a route since.
#[derive(Clone, Default)]
struct Stuck(Lives<Option<(Vec3, Tick)>>);

impl Detector for Stuck {
    fn cue(&self) -> Stir {
        Stir::Motion
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let patience = PATIENCE.to_ticks(view.scenario.rate);
        // One that is sent on in the tick of its arrival never has that status.
        for event in view.events {
            if let EventKind::Route(RouteEvent::Arrived { .. }) = event.kind {
                *self.0.of(event.actor) = None;
            }
        }
        view.suspects().find_map(|body| {
            let (trying, here) = (self.0.of(body.id), body.position());
            let navigation = view.runtime.map(Runtime::navigation);
            let has_no_route = navigation.is_some_and(|it| it.status(body.id) != Status::Moving);
            if has_no_route && trying.is_none() {
                return None;
            }
            view.wake.on(Stir::Time);
            let (status, route) = view.frame.journey(body.id.slot());
            let errand = view.frame.reports().map(|reports| errand(view, reports, body));
            let is_over = errand.as_ref().map_or(status == Status::Arrived, Option::is_none);
            // One that waits its turn among solid bodies is for `jam` to judge.
            let is_excused = |it: &Navigation| {
                it.crossing(body.id).is_some() || it.held_up_by(body.id).is_some()
            };
            trying.take_if(|(since, _)| {
                is_over || since.distance(here) >= HEADWAY || navigation.is_some_and(is_excused)
            });
            let goal = || route.filter(|_| status == Status::Moving)?.last().copied();
            let errand = errand.unwrap_or_else(|| goal().map(Errand::Route))?;
            let (_, ticks) = trying.get_or_insert((here, 0));
            *ticks += 1;
            (*ticks > patience).then(|| {
                let (name, span) = (view.name(body.id), view.span(patience));
                let (what, goal) = match errand {
                    Errand::Route(goal) => ("had a route".to_owned(), Some(goal)),
                    Errand::Goal(goal) => ("had a goal".to_owned(), Some(goal)),
                    Errand::Task(task, goal) => (format!("been in `{task}`"), goal),
                };
                let goal = goal.map(|it| format!(", bound for {}", Point(it))).unwrap_or_default();
                Finding::about(
                    body.id,
                    format!("{name} has {what} for {span} and has moved under 5 cm"),
                )
                .noting([format!("it stands at {}{goal}", Point(here))])
                .noting(obstacle(view.frame, body))
            })
        })
    }
}

/// A game that reports no goals is judged by what its tasks and states are called.
pub(super) fn errand(view: View<'_>, reports: &Reports, body: &ActorBody) -> Option<Errand> {
    let (actor, here) = (body.enabled.then_some(body.id.slot())?, body.position());
    let (mind, record) = (&reports.minds[actor], &reports.records[actor]);
    if !record.has(Field::Position) {
        return None;
    } else if record.has(Field::Goal) {
        return mind
            .goal
            .filter(|goal| {
                goal.floor_distance(here) > AT_GOAL
                    || view.frame.walls().has_faces() && !goal.is_level_with(here)
            })
            .map(Errand::Goal);
    }
    let is_any =
        |name: &Name, words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(name.as_str()));
    let mut names = mind.tasks.iter().copied().chain(mind.state.map(|(state, _)| state));
    let Some(chase) = names.find(|name| is_any(name, &["chase", "pursue"])) else {
        let walk =
            mind.tasks.iter().find(|it| is_any(it, &["move_to", "patrol", "wander", "flee"]));
        return walk.map(|task| Errand::Task(*task, None));
    };
    let target = mind.target.and_then(|target| Some(view.frame.body(target.slot())?.position()));
    let seen = view.frame.tracks(actor).filter(|track| track.is_seen).map(|track| track.position);
    let quarry = target.or(seen.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here))))?;
    (quarry.floor_distance(here) > AT_QUARRY).then_some(Errand::Task(chase, Some(quarry)))
}
