//! The brain files that have been compiled, shared by all the scenarios that use them alike.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use stakeout_ai::brain::{self, Brain, Catalog};
use stakeout_ai::yaml::{Inputs, Node, Reader};
use stakeout_ai::{Name, Time};

use super::Scenario;

/// The tasks, states and transitions of all the brains that are kept.
const PARTS_KEPT: usize = 100_000;

/// All that a brain's file is compiled against, but for places.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    path: PathBuf,
    params: String,
    is_patch: bool,
    stand_ins: StandIns,
}

/// The name of each stand-in task, and what it needs.
type StandIns = Arc<[(Name, Vec<Name>)]>;

#[derive(Default)]
pub(super) struct Brains(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    brains: BTreeMap<Key, Arc<(Brain, Inputs)>>,
    parts: usize,
}

/// The way to [`Brains`] for one case.
pub(crate) struct Library<'a> {
    brains: &'a Brains,
    /// The game's, with the case's stand-in tasks and queries.
    pub(crate) catalog: &'a Catalog,
    /// None for a case with queries or squads, since a brain may use those.
    stand_ins: Option<StandIns>,
}

impl Brains {
    pub(super) fn library<'a>(&'a self, catalog: &'a Catalog, scenario: &Scenario) -> Library<'a> {
        let stand_ins = scenario.tasks.iter().map(|task| (task.name, task.needs.clone()));
        let stand_ins = (scenario.queries.is_empty() && scenario.squads.is_empty())
            .then(|| stand_ins.collect());
        Library { brains: self, catalog, stand_ins }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, key: Key, brain: Brain, inputs: Inputs) {
        let mut kept = self.kept();
        if kept.parts > PARTS_KEPT {
            *kept = Kept::default();
        }
        kept.parts += brain.parts().len();
        kept.brains.insert(key, Arc::new((brain, inputs)));
    }
}

impl Library<'_> {
    /// The brain in a node, with an actor's `params`, which have been filled in. One that `is_patch`
    /// may lack some of those.
    pub(crate) fn read(
        &self,
        r: &mut Reader<'_>,
        node: &Node,
        params: Option<&Node>,
        is_patch: bool,
    ) -> Option<Brain> {
        let read = |r: &mut Reader<'_>| brain::read(r, node, params, is_patch, self.catalog);
        let Some(key) = self.key(r, node, params, is_patch) else { return read(r) };
        let known = self.brains.kept().brains.get(&key).cloned();
        if let Some(known) = known.filter(|known| r.repeats(node, &known.1)) {
            return Some(known.0.clone());
        }
        let (brain, inputs) = r.noting(read);
        if let (Some(brain), Some(inputs)) = (&brain, inputs) {
            self.brains.keep(key, brain.clone(), inputs);
        }
        brain
    }

    /// Nothing for a brain that may hold text of the scenario's own, whose parts would point there.
    fn key(
        &self,
        r: &mut Reader<'_>,
        node: &Node,
        params: Option<&Node>,
        is_patch: bool,
    ) -> Option<Key> {
        let stand_ins = self.stand_ins.clone()?;
        node.text().filter(|text| !text.is_empty() && !node.is_null())?;
        let values = params.map_or(Some(&[][..]), Node::entries)?;
        if !values.iter().all(|entry| is_amount(&entry.value)) {
            return None;
        }
        let params = params.map_or(String::new(), |params| params.to_string());
        Some(Key { path: r.path(node)?, params, is_patch, stand_ins })
    }
}

fn is_amount(node: &Node) -> bool {
    node.to_number().is_some() || node.text().is_some_and(|text| text.parse::<Time>().is_ok())
}
