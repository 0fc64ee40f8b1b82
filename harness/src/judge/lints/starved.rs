use stakeout_ai::brain::Decision;
use stakeout_ai::navigation::RouteEvent;
use stakeout_ai::{EventKind, Time, Work};

use super::*;
use crate::text::counted;

pub(super) const LINT: Lint =
    (key!(starved = KEYS, "Work waits too long."), || Box::<Starved>::default());

keys! {
    KEYS("starved", "`starved`") {
        longer_than: Time = TIME, or Time::secs(5), "How long work may wait ({}).";
    }
}

pub(crate) fn longest_wait(scenario: &Scenario) -> Tick {
    scenario.span_of(LINT, KEYS.longer_than)
}

/// Each actor's waits, and how many sensors and brains there are.
#[derive(Clone, Default)]
struct Starved(Lives<Waits>, Option<(usize, usize)>);

#[derive(Clone, Default)]
struct Waits {
    /// For each sensor: for its turn, and for a ray.
    sensors: Vec<[Wait; 2]>,
    brain: Wait,
    route: Wait,
    query: Wait,
}

/// One piece of work's present wait.
#[derive(Clone, Copy, Default)]
struct Wait {
    /// Those in which its allowance was above zero.
    ticks: Tick,
    /// The turns that others have had since it began.
    passed: u64,
}

/// What a wait is for.
#[derive(Clone, Copy)]
struct Queue {
    what: &'static str,
    /// It is nobody's fault while any of these is zero.
    needs: &'static [Work],
    /// The work whose turns go round, and how many there can be in a round.
    round: Option<(Work, usize)>,
}

impl Detector for Starved {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        for event in view.events {
            match event.kind {
                EventKind::Route(RouteEvent::Planned { .. } | RouteEvent::Failed { .. }) => {
                    self.0.of(event.actor).route = Wait::default();
                }
                EventKind::Decision(Decision::Answered { .. }) => {
                    let waits = self.0.of(event.actor);
                    (waits.query, waits.route) = Default::default();
                }
                _ => {}
            }
        }
        if view.frame.effects().any(|effect| matches!(effect, Effect::Reloaded { .. })) {
            self.1 = None;
        }
        let (sensors, brains) = *self.1.get_or_insert_with(|| {
            let actors = &view.scenario.actors;
            let sensors = actors.iter().map(|actor| actor.kind.profile.sensors.len()).sum();
            (sensors, (0..actors.len()).filter_map(|it| view.frame.brain(it)).count())
        });
        view.suspects().find_map(|body| self.0.of(body.id).observe(body.id, sensors, brains, view))
    }
}

impl Waits {
    fn observe(
        &mut self,
        id: ActorId,
        sensors: usize,
        brains: usize,
        view: View<'_>,
    ) -> Option<Finding> {
        use Work::{Candidates, Decisions, Rays, Sensors, Steps};
        let runtime = view.frame.runtime()?;
        let queue = |what, needs, round| Queue { what, needs, round };
        let turn = queue("a sensor's turn", &[Sensors, Candidates], Some((Sensors, sensors)));
        let ray = queue("a ray", &[Sensors, Candidates, Rays], None);
        for (index, status) in runtime.perception().of(id)?.sensors().enumerate() {
            self.sensors.resize(self.sensors.len().max(index + 1), Default::default());
            let [for_turn, for_ray] = &mut self.sensors[index];
            let finding = for_turn.observe(status.awaiting_turn, turn, id, view);
            if let found @ Some(_) =
                finding.or_else(|| for_ray.observe(status.awaiting_ray, ray, id, view))
            {
                return found;
            }
        }
        let deciding = runtime.agent(id).ok().and_then(|agent| agent.awaiting_turn());
        let planning = runtime.navigation().is_waiting(id).then_some(Tick::MAX);
        let asking =
            (runtime.queries().is_pending(id) && view.budget.queries() > 0).then_some(Tick::MAX);
        if deciding.or(planning).or(asking).is_none() {
            (self.brain, self.route, self.query) = Default::default();
            return None;
        }
        [
            (
                &mut self.brain,
                deciding,
                queue("a decision", &[Decisions], Some((Decisions, brains))),
            ),
            (&mut self.route, planning, queue("a route", &[Steps], None)),
            (&mut self.query, asking, queue("a query", &[Candidates, Rays, Steps], None)),
        ]
        .into_iter()
        .find_map(|(wait, waited, queue)| wait.observe(waited, queue, id, view))
    }
}

impl Wait {
    /// `waited` is the ticks since the runtime says that the wait began, if it goes on.
    #[inline]
    fn observe(
        &mut self,
        waited: Option<Tick>,
        queue: Queue,
        id: ActorId,
        view: View<'_>,
    ) -> Option<Finding> {
        waited.inspect(|_| view.wake.on(Stir::Time));
        if waited.unwrap_or(0) == 0 {
            *self = Self::default();
            return None;
        }
        self.lengthen(queue, id, view)
    }

    fn lengthen(&mut self, queue: Queue, id: ActorId, view: View<'_>) -> Option<Finding> {
        let meter = view.frame.runtime()?.meter();
        self.ticks +=
            Tick::from(queue.needs.iter().all(|work| view.budget.limit(*work) != Some(0)));
        self.passed += queue.round.map_or(0, |(work, _)| meter.used(work));
        let (name, what, span) = (view.name(id), queue.what, || view.span(self.ticks));
        let message = match queue.round {
            Some((_, round)) if self.passed >= round as u64 => {
                format!(
                    "{name} has waited for {what} while others had {}",
                    counted(self.passed, "turn")
                )
            }
            _ if self.ticks > longest_wait(view.scenario) => {
                format!("{name} has waited {} for {what}", span())
            }
            _ => return None,
        };
        let limits =
            queue.needs.iter().filter_map(|&work| Some((work.name(), view.budget.limit(work)?)));
        let limits =
            limits.map(|(work, limit)| format!("the budget allows `{work}: {limit}` a tick"));
        Some(Finding::about(id, message).noting(limits))
    }
}
