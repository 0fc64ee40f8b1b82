//! What a restore by name has lost.

use stakeout_ai::save::{Fate, Thing};
use stakeout_ai::{ActorId, Runtime};

/// The first fact, track or state that `restored` does not have as `original` does, in words.
pub(super) fn first_loss(original: &Runtime, restored: &Runtime) -> Option<String> {
    let lost = |id| {
        let kept = holdings(restored, id).unwrap_or_default();
        let (thing, _) = holdings(original, id)?.into_iter().find(|held| !kept.contains(held))?;
        Some(format!("{} lost {thing}", original.agent(id).ok()?.key()))
    };
    let changes = restored.restore_report().changes.iter();
    let mut dropped = changes.filter(|it| {
        (it.fate, it.thing) != (Fate::Restarted, Thing::Route) && it.thing != Thing::Query
    });
    original.actors().find_map(lost).or_else(|| dropped.next().map(ToString::to_string))
}

/// Each thing that an actor holds, and its value.
fn holdings(runtime: &Runtime, id: ActorId) -> Option<Vec<(String, String)>> {
    let (agent, percepts) = (runtime.agent(id).ok()?, runtime.perception().of(id)?);
    let key = |who| runtime.agent(who).map_or("one who is gone", |other| other.key());
    let facts =
        agent.facts().map(|(name, value)| (format!("the fact `{name}`"), format!("{value:?}")));
    let tracks = percepts.tracks().iter().map(|track| {
        let is_target = percepts.target() == Some(track);
        let value = (track.who(), track.position(), track.sensed(), track.is_seen(), is_target);
        (format!("its track of {}", key(track.who())), format!("{value:?}"))
    });
    let state = agent
        .state()
        .map(|state| (format!("the state `{state}`"), format!("{:?}", agent.time_in_state())));
    let parts = agent.active_parts().into_iter().filter_map(|id| {
        let name = agent.brain()?.part(id)?.names().next()?;
        Some((format!("its place in `{name}`"), id.index().to_string()))
    });
    Some(facts.chain(tracks).chain(state).chain(parts).collect())
}

#[cfg(test)]
mod tests {
    use stakeout_ai::brain::{Machine, State};
    use stakeout_ai::geometry::Walls;
    use stakeout_ai::perception::Sensor;
    use stakeout_ai::{ActorType, Brain, Pose, Settings};

    use super::*;

    #[test]
    fn a_lost_fact_track_or_state_is_named() {
        let kind = |fact, sense: &str, state| {
            let brain = Brain::builder(Machine::default().state(State::new(state))).fact(fact, 1);
            let sensor = Sensor::plain(sense).with_range(5.0);
            ActorType::default().with_brain(brain.build().unwrap()).with_sensor(sensor)
        };
        let mut original = Runtime::new(Settings::default());
        for key in ["ann", "bob"] {
            original.spawn(key, &kind("ammo", "smell", "calm"), Pose::default()).unwrap();
        }
        original.tick(1, &mut Walls::default());
        let loss = |kind: ActorType| {
            let mut restored = Runtime::new(Settings::default());
            restored.restore_by_name(&original.snapshot(), |_| Some(&kind)).unwrap();
            first_loss(&original, &restored).unwrap_or_default()
        };
        assert_eq!(loss(kind("ammo", "smell", "calm")), "");
        assert_eq!(loss(kind("gold", "smell", "calm")), "ann lost the fact `ammo`");
        assert_eq!(loss(kind("ammo", "touch", "calm")), "ann lost its track of bob");
        assert_eq!(loss(kind("ammo", "smell", "wild")), "ann lost the state `calm`");
    }
}
