//! Bevy's names need not be unique, and the keys of random streams must be.

use std::collections::{HashMap, HashSet};

use stakeout_ai::{ActorId, Error};

#[derive(Debug, Default)]
pub(crate) struct Keys {
    taken: HashSet<String>,
    /// The last number that was put after each name.
    numbers: HashMap<String, u64>,
}

impl Keys {
    /// Spawns an actor under its name, or while another has that, under `name#2`, `name#3`…
    pub(crate) fn take(
        &mut self,
        name: String,
        spawn: impl FnOnce(&str) -> Result<ActorId, Error>,
    ) -> Result<(ActorId, String), Error> {
        let (mut key, mut number) = (name.clone(), self.numbers.get(&name).copied().unwrap_or(1));
        while self.taken.contains(&key) {
            number += 1;
            key = format!("{name}#{number}");
        }
        let id = spawn(&key)?;
        if key != name {
            self.numbers.insert(name, number);
        }
        self.taken.insert(key.clone());
        Ok((id, key))
    }

    pub(crate) fn release(&mut self, key: &str) {
        self.taken.remove(key);
    }
}
