//! One tick: memories age, senses sense, brains decide, routes are planned.

use super::Runtime;
use super::actors::Actors;
use super::schedule::{Due, Schedule};
use crate::brain::executor::{Services, WakeOn};
use crate::event::{EventKind, Log};
use crate::geometry::Screen;
use crate::geometry::lanes::prefetch;
use crate::navigation::RouteEvent;
use crate::perception::{Change, PerceptionEvent};
use crate::{ActorId, Host, Phase, Tick, Work};

impl Runtime {
    /// Advances by this many ticks, and senses, decides and plans once. The first tick is tick 0.
    /// Zero ticks are a pause: there are no events, and nothing changes.
    pub fn tick(&mut self, ticks: u32, host: &mut impl Host) {
        self.services.log.open();
        if ticks == 0 {
            return;
        }
        let elapsed = Tick::from(ticks) - Tick::from(!self.started);
        let before = self.services.now;
        self.services.now = before.saturating_add(elapsed);
        self.services.meter.renew(&self.settings.budget);
        self.started = true;
        let mut recorder = self.recorder.take();
        if let Some(recorder) = &mut recorder {
            recorder.begin_tick(self.services.now);
        }
        host.phase(Phase::Decisions);
        self.cancelled.0.drain(..).for_each(|(call, task)| host.cancel(call, task));

        self.file_screens();
        self.run_queries(host, true);
        self.sense(host, before);
        let Self { services, schedule, actors, .. } = self;
        let Services { navigation, log, now, .. } = services;
        host.phase(Phase::Navigation);
        navigation.observe(*now, &mut route_sink(log, schedule, actors));
        self.settle_walks();
        host.phase(Phase::Decisions);
        match &mut recorder {
            Some(recorder) => self.decide(&mut recorder.overhear(host)),
            None => self.decide(host),
        }
        let Self { services, schedule, actors, .. } = self;
        let Services { navigation, log, meter, now, .. } = services;
        host.phase(Phase::Navigation);
        navigation.advance(*now, meter, &mut route_sink(log, schedule, actors));
        self.settle_walks();
        self.run_queries(host, false);

        self.tally.add(&self.services.meter);
        self.services.log.publish();
        if let Some(mut recorder) = recorder {
            recorder.end_tick(self);
            self.recorder = Some(recorder);
        }
    }

    #[inline]
    pub(super) fn file_screens(&mut self) {
        /// Metres by which a body is taller than its eye is high.
        const BROW: f32 = 0.3;
        let (Services { screens, perception, .. }, actors) = (&mut self.services, &self.actors);
        screens.file(actors.screens.iter().filter_map(|&slot| {
            let (actor, agent) = (actors.id(slot), &actors.agents[slot]);
            let height = perception.of(actor)?.eye() + BROW;
            Some(Screen { actor, feet: agent.pose.position(), radius: agent.screen?, height })
        }));
    }

    /// Queries run before the senses with half of the budget, so that neither starves the other,
    /// and last with whatever is left.
    #[inline]
    fn run_queries(&mut self, host: &mut impl Host, early: bool) {
        let Self { services, schedule, actors, .. } = self;
        let Services { queries, navigation, meter, screens, .. } = services;
        let wake = &mut |actor, _| schedule.wake_for(actors, actor, WakeOn::ANSWER);
        host.phase(Phase::Queries);
        let rays = &mut screens.before(host);
        if early {
            queries.tick_early(meter, rays, navigation, wake);
        } else if !queries.is_idle() {
            queries.tick(meter, rays, navigation, wake);
        }
    }

    /// `before` is the tick that ran last.
    fn sense(&mut self, host: &mut impl Host, before: Tick) {
        let Self { services, schedule, actors, .. } = self;
        let Services { perception, log, meter, now, rate, screens, .. } = services;
        host.phase(Phase::Perception);
        perception.tick(*now, meter, &mut screens.before(host), &mut |actor, event| {
            log.push(actor, EventKind::Perception(event));
            if let (PerceptionEvent::Heard { .. }, Some(instance)) =
                (event, &mut actors.instances[actor.slot()])
            {
                instance.note_noise();
                schedule.wake(actor.slot());
            }
        });
        let speed = |actor: ActorId| match &actors.agents[actor.slot()] {
            agent if agent.set_off.0 != before || *now == before => 0.0,
            agent => (agent.travelled - agent.set_off.1) / rate.seconds(*now - before),
        };
        perception.weigh(|actor, fact| actors.fact(actor, fact), speed);
        for &(actor, change) in perception.changed() {
            let watch = if change == Change::Flags { WakeOn::PERCEPTS } else { WakeOn::NUMBERS };
            schedule.wake_for(actors, actor, watch);
            let Some(instance) = &actors.instances[actor.slot()] else { continue };
            if instance.brain().suspects()
                && let Some((point, memory)) = perception.of(actor).and_then(|it| it.suspect())
            {
                actors.agents[actor.slot()].suspect =
                    Some((point, now.saturating_add(memory.max(1))));
            }
            let facts = instance.brain().sensed_facts();
            if !facts.is_empty()
                && let Some(percepts) = perception.of(actor)
            {
                let mut sensed = std::mem::take(&mut actors.agents[actor.slot()].sensed);
                let read = |who, fact| actors.fact(who, fact);
                sensed.refresh(percepts.tracks(), facts, read);
                actors.agents[actor.slot()].sensed = sensed;
            }
        }
    }

    // It takes the host by reference to a trait, so that the executor is compiled only once.
    fn decide(&mut self, host: &mut dyn Host) {
        let Self { services, schedule, actors, settings, .. } = self;
        if std::mem::take(&mut schedule.has_lost_one) {
            actors.ids().for_each(|actor| schedule.wake_for(actors, actor, WakeOn::DESPAWNS));
        }
        let (now, allowance) = (services.now, services.meter.left(Work::Decisions));
        let mut decide = |due: Due<'_>| {
            let slots = actors.instances.len();
            let (instances, agents) = (&mut actors.instances[..], &mut actors.agents[..slots]);
            let (generations, sleep) = (&actors.generations[..slots], settings.sleep);
            due.for_each(|slot| {
                // Brains are served by slot, and those that are due are a few apart.
                if let Some(ahead) = instances.get(slot + 16..slot + 20) {
                    ahead.iter().for_each(prefetch);
                }
                let Some(instance) = &mut instances[slot] else { return Tick::MAX };
                if instance.watches(WakeOn::ROUTE) {
                    services.navigation.prefetch_after(slot);
                    services.perception.prefetch(slot + 3);
                    agents.get(slot + 3).inspect(|ahead| ahead.prefetch());
                }
                let id = ActorId::new(slot as u32, generations[slot]);
                let due = instance.decide(id, &mut agents[slot], services, host);
                if sleep { due } else { 0 }
            });
        };
        let (served, waiting) = schedule.serve(now, allowance, &mut decide);
        services.meter.charge(Work::Decisions, served);
        services.meter.defer(Work::Decisions, waiting);
        if services.navigation.has_storeys() {
            self.serve_passages(host);
        }
    }
}

fn route_sink<'a>(
    log: &'a mut Log,
    schedule: &'a mut Schedule,
    actors: &'a Actors,
) -> impl FnMut(ActorId, RouteEvent) + 'a {
    move |actor, event| {
        log.push(actor, EventKind::Route(event));
        if matches!(event, RouteEvent::Arrived { .. } | RouteEvent::Failed { .. }) {
            schedule.wake_for(actors, actor, WakeOn::ROUTE);
        }
    }
}

impl Schedule {
    /// Wakes a living actor's brain, if it is waiting for this.
    #[inline]
    pub(super) fn wake_for(&mut self, actors: &Actors, actor: ActorId, watch: WakeOn) {
        if actors.instances[actor.slot()].as_ref().is_some_and(|instance| instance.watches(watch)) {
            self.wake(actor.slot());
        }
    }
}
