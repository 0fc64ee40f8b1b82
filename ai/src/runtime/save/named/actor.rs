//! One actor, to and from the named model.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::has_headroom;
use crate::brain::executor::{BrainInstance, Driver, Revival};
use crate::brain::pairing::Pairing;
use crate::event::EventKind;
use crate::runtime::save::DAMAGED;
use crate::runtime::walk;
use crate::saved::{self, Fate, Note, Report, Team, Thing, Times};
use crate::{ActorId, ActorType, Error, Name, Pose, Runtime, Value};

impl Runtime {
    /// `parts` is the place of its brain among the world's.
    pub(super) fn describe_actor(&self, id: ActorId, parts: u32) -> saved::Actor {
        let (agent, instance) =
            (&self.actors.agents[id.slot()], self.actors.instances[id.slot()].as_ref());
        let (perception, navigation) = (self.perception(), self.navigation());
        let (percepts, journey, set) =
            (perception.of(id), navigation.journey(id), agent.overridden);
        let mut senses = perception.describe(id);
        let read = instance.map_or(&[][..], |instance| instance.brain().sensed_facts());
        for (saved, track) in
            senses.tracks.iter_mut().zip(percepts.iter().flat_map(|it| it.tracks()))
        {
            let value = |fact| agent.sensed.get(track.slot(), read.len(), fact);
            saved.facts =
                read.iter().enumerate().map(|(fact, name)| (*name, value(fact))).collect();
        }
        saved::Actor {
            id,
            key: agent.key.clone(),
            pose: agent.pose,
            home: agent.home,
            travelled: agent.travelled,
            enabled: agent.enabled,
            velocity: navigation.velocity(id),
            plans: navigation.plans(id),
            speed: set.speed.then(|| navigation.speed(id)),
            priority: set.priority.then(|| perception.priority(id)),
            team: percepts.filter(|_| set.team).map(|it| Team { name: it.team() }),
            groups: percepts.filter(|_| set.groups).map(|it| it.groups().to_vec()),
            eye: percepts.filter(|_| set.eye).map(|it| it.eye()),
            squad: set.squad.then(|| Team { name: self.squad_of(id).map(|it| it.squad().name()) }),
            facts: agent.facts.iter(BrainInstance::flags(instance)).collect(),
            random: agent.random.clone(),
            post: agent.patrol.get(agent.next_post).map(|point| (agent.next_post as u32, *point)),
            walk: (agent.driver == Driver::Walk).then_some(journey),
            crossing: self.describe_crossing(id),
            last_failure: agent.last_failure.map(Into::into),
            calls_made: agent.calls_made,
            senses,
            brain: instance.map(|instance| saved::Brain {
                parts,
                ..instance.describe(agent, journey, self.queries().claim_of(id))
            }),
        }
    }

    /// Spawns it, with all that is its own and depends on no other actor.
    pub(super) fn admit(
        &mut self,
        saved: &saved::Actor,
        kind: &ActorType,
        report: &mut Report,
    ) -> Result<(), Error> {
        let home = Pose::new(saved.home, saved.pose.facing())?;
        let id = self.spawn_in(saved.id.slot(), &saved.key, kind, home)?;
        self.teleport(id, saved.pose)?;
        self.set_travelled(id, saved.travelled)?;
        self.set_enabled(id, saved.enabled)?;
        saved.speed.map_or(Ok(()), |speed| self.set_speed(id, speed))?;
        saved.priority.map_or(Ok(()), |priority| self.set_priority(id, priority))?;
        saved.team.map_or(Ok(()), |team| self.set_team(id, team.name))?;
        saved.groups.as_ref().map_or(Ok(()), |groups| self.set_groups(id, groups))?;
        saved.eye.map_or(Ok(()), |eye| self.set_eye(id, eye))?;
        saved.squad.map_or(Ok(()), |squad| self.set_squad(id, squad.name))?;
        self.services.navigation.set_momentum(id, saved.velocity)?;
        has_headroom([saved.plans]).then_some(()).ok_or(DAMAGED)?;
        self.services.navigation.set_plans(id, saved.plans)?;
        self.revive_facts(saved, kind, &mut report.about(Some((id, &saved.key))));

        let agent = self.actors.get_mut(id)?.0;
        (agent.random, agent.calls_made) = (saved.random.clone(), saved.calls_made);
        agent.last_failure = saved.last_failure.map(Into::into);
        if let Some((place, point)) = saved.post {
            let places = || 0..agent.patrol.len();
            let same = places().filter(|&other| agent.patrol[other] == point);
            let nearest = same.min_by_key(|other| other.abs_diff(place as usize));
            agent.next_post = nearest.or(places().nth(place as usize)).unwrap_or(0);
        }
        Ok(())
    }

    /// A `was` counts where the snapshot has no fact of the new name.
    fn revive_facts(&mut self, saved: &saved::Actor, kind: &ActorType, note: Note<'_>) {
        let mut taken = BTreeSet::<Name>::new();
        let mut renames = Vec::new();
        for (name, was) in renamed_facts(kind) {
            if !saved.facts.contains_key(&name)
                && saved.facts.contains_key(&was)
                && taken.insert(name)
            {
                renames.push((was, name));
            }
        }
        for (&old, &value) in &saved.facts {
            let renamed = renames.iter().find(|(was, _)| *was == old).map(|(_, name)| *name);
            match (self.set_fact(saved.id, renamed.unwrap_or(old), value), renamed) {
                (Ok(()), None) => {}
                (Ok(()), Some(name)) => note(Thing::Fact, old.as_str(), Fate::Renamed(name)),
                (Err(_), _) => note(Thing::Fact, old.as_str(), Fate::Dropped),
            }
        }
    }

    /// Gives one that has been admitted what it knew, and what it was doing.
    pub(super) fn recall(
        &mut self,
        saved: &saved::Actor,
        pairing: &Pairing,
        others: &Types<'_>,
        times: Times,
        report: &mut Report,
    ) -> Result<(), Error> {
        let (id, note) = (saved.id, &mut report.about(Some((saved.id, &saved.key))));
        if saved.enabled {
            self.recall_tracks(saved, others, times, note)?;
        }
        let (agent, instance) = self.actors.get_mut(id)?;
        if let Some(brain) = &saved.brain {
            let (services, cancelled) = (&mut self.services, &mut self.cancelled.0);
            let velocity = saved.velocity;
            Revival {
                id,
                saved: brain,
                velocity,
                pairing,
                times,
                agent,
                services,
                cancelled,
                note,
            }
            .fill(instance)?;
        }
        if let Some(journey) = saved.walk.filter(|_| saved.enabled) {
            agent.driver = Driver::Walk;
            self.services.navigation.resume(id, journey, saved.velocity, None)?;
            self.services.navigation.ask_now(id);
            let place = self.walkers.partition_point(|(other, _)| *other < id);
            self.walkers.insert(place, (id, walk::activity()));
            note(Thing::Route, walk::activity().name.as_str(), Fate::Restarted);
        }
        self.revive_crossing(saved, times)
    }

    fn recall_tracks(
        &mut self,
        saved: &saved::Actor,
        others: &Types<'_>,
        times: Times,
        note: Note<'_>,
    ) -> Result<(), Error> {
        let Self { services, actors, .. } = self;
        let (id, tracks) = (saved.id, &saved.senses.tracks);
        let emit = &mut |event| services.log.push_between_ticks(id, EventKind::Perception(event));
        services.perception.revive(id, &saved.senses, times, emit)?;
        let percepts = services.perception.of(id).ok_or(DAMAGED)?;
        for who in tracks.iter().map(|it| it.percept.who).filter(|who| !percepts.knows(*who)) {
            actors.get(who).into_iter().for_each(|it| note(Thing::Track, &it.key, Fate::Dropped));
        }
        let read =
            actors.instances[id.slot()].as_ref().map_or(&[][..], |it| it.brain().sensed_facts());
        // A fact that only the new brain reads, or whose type has changed, is taken as it is now.
        let value = |who, fact| {
            let track = tracks.iter().find(|track| track.percept.who == who);
            let renames = others.get(&who).into_iter().flat_map(|kind| renamed_facts(kind));
            let old_names = renames.filter(|(name, _)| *name == fact).map(|(_, was)| was);
            let then = [fact].into_iter().chain(old_names).find_map(|it| track?.facts.get(&it));
            let now = actors.fact(who, fact);
            let sort = |it: &Value| (matches!(it, Value::Flag(_)), matches!(it, Value::Number(_)));
            then.filter(|then| then.is_none() || now.is_none_or(|now| sort(&now) == sort(then)))
                .copied()
                .or(now)
        };
        let mut sensed = actors.agents[id.slot()].sensed.clone();
        sensed.refresh(percepts.tracks(), read, value);
        let agent = &mut actors.agents[id.slot()];
        (agent.sensed, agent.had_target) = (sensed, percepts.target().is_some());
        Ok(())
    }
}

/// The types that a patch gives the actors.
pub(super) type Types<'a> = BTreeMap<ActorId, &'a ActorType>;

/// Each fact that has a `was`, and that old name.
fn renamed_facts(kind: &ActorType) -> impl Iterator<Item = (Name, Name)> {
    let of_brain = kind.brain.iter().flat_map(|brain| brain.renamed_facts());
    kind.renamed_facts.iter().chain(of_brain).copied()
}
