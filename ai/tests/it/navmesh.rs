//! A mesh that is baked ahead of time.

use stakeout_ai::geometry::{Faces, Walls};
use stakeout_ai::navigation::{Level, MeshNavigator, NavMesh, Navigator};

/// Three squares of 4 m that make an L, at a height of 2 m.
const STORED: &[u8] = include_bytes!("../stored/1-bend.navmesh");

fn bend() -> Faces {
    let square = |[x, z]: [f32; 2]| {
        let [a, b, c, d] = [[x, z], [x + 4.0, z], [x + 4.0, z + 4.0], [x, z + 4.0]];
        [[a, b, c], [a, c, d]].map(|corners| corners.map(|[x, z]| [x, 2.0, z]))
    };
    Faces::new([[0.0, 0.0], [0.0, 4.0], [4.0, 4.0]].into_iter().flat_map(square)).unwrap()
}

#[test]
fn a_stored_mesh_opens_and_gives_the_same_routes() {
    for bytes in [STORED, &NavMesh::new(&bend()).unwrap().to_bytes()] {
        let mut level = Level::new(bend().bounds(), &Walls::default());
        level.has_floor = false;
        let navigator = MeshNavigator::new(level, NavMesh::from_bytes(bytes).unwrap()).unwrap();
        // The route turns at (4, 4), which is 3.75 m from one end and 2.5 m from the other.
        let cost = navigator.path_cost([1.75, 2.0, 1.0].into(), [6.4, 2.0, 4.7].into());
        assert!(cost.is_some_and(|it| (it - 6.25).abs() < 1e-3), "{cost:?}");
    }
}

#[test]
fn damaged_bytes_and_later_formats_are_refused() {
    for at in 0..STORED.len() {
        let mut changed = STORED.to_vec();
        changed[at] ^= 2;
        let error = NavMesh::from_bytes(&changed).unwrap_err().to_string();
        assert_eq!(error.contains("this release"), at == "stakeout navmesh".len(), "{error}");
        assert!(NavMesh::from_bytes(&STORED[..at]).is_err());
    }
}
