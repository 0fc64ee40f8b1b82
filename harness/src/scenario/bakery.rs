//! The meshes that have been baked and prepared, so that a suite does that once for each level.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use stakeout_ai::Error;
use stakeout_ai::navigation::{Level, MeshNavigator, NavMesh};

use super::World;

/// Of each kind. `explore` may vary a level without end.
const MOST_KEPT: usize = 64;

/// Each key is a hash of all that its value depends on, so none goes stale.
struct Shelf<T>(Mutex<BTreeMap<[u64; 3], Place<T>>>);
type Place<T> = Arc<OnceLock<Result<T, Error>>>;

static MESHES: Shelf<NavMesh> = Shelf(Mutex::new(BTreeMap::new()));
static NAVIGATORS: Shelf<MeshNavigator> = Shelf(Mutex::new(BTreeMap::new()));

impl<T: Clone> Shelf<T> {
    /// A thread that wants what another is making waits for it.
    fn get(&self, key: [u64; 3], make: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() >= MOST_KEPT && !kept.contains_key(&key) {
            kept.clear();
        }
        let place = Arc::clone(kept.entry(key).or_default());
        drop(kept);
        place.get_or_init(make).clone()
    }
}

impl World {
    /// A navigator for this world's level, or for one that differs from it in its bodies.
    pub(crate) fn mesh_navigator(&self, level: Level) -> Result<MeshNavigator, Error> {
        let cell = self.navigation.bake_cell;
        let [clearance, size] =
            [level.clearance, cell.unwrap_or(0.0)].map(|it| it.to_bits().into());
        let bake = || {
            MESHES.get([NavMesh::source(&level), clearance, size], || NavMesh::bake(&level, cell))
        };
        let mesh = self.navmesh.clone().map_or_else(bake, Ok)?;
        let key = [MeshNavigator::fingerprint(&level), mesh.fingerprint(), size];
        NAVIGATORS.get(key, || MeshNavigator::new(level, mesh))
    }
}
