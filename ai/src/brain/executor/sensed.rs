//! Other actors' facts, as an agent last sensed them.

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::perception::Track;
use crate::{ActorId, Name, Tick, Value};

/// Stands beside an agent's tracks. It holds only the facts that the agent's brain reads.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Sensed {
    /// For each track slot, the observation that its values came with.
    observations: Box<[Option<(ActorId, Tick)>]>,
    /// For each track slot in turn, a value for each fact.
    values: Box<[Value]>,
}

impl Sensed {
    pub(super) fn new(track_slots: usize, facts: usize) -> Self {
        let slots = if facts == 0 { 0 } else { track_slots };
        Self {
            observations: vec![None; slots].into(),
            values: vec![Value::None; slots * facts].into(),
        }
    }

    pub(crate) fn get(&self, slot: usize, facts: usize, fact: usize) -> Value {
        self.values.get(slot * facts + fact).copied().unwrap_or_default()
    }

    /// Reads the facts of each actor that has been observed anew.
    pub(crate) fn refresh(
        &mut self,
        tracks: &[Track],
        facts: &[Name],
        read: impl Fn(ActorId, Name) -> Option<Value>,
    ) {
        for track in tracks {
            let observation = Some((track.who(), track.sensed()));
            let Some(last) = self.observations.get_mut(track.slot()) else { continue };
            if std::mem::replace(last, observation) != observation {
                let values = self.values.iter_mut().skip(track.slot() * facts.len());
                for (value, &fact) in values.zip(facts) {
                    *value = read(track.who(), fact).unwrap_or_default();
                }
            }
        }
    }
}
