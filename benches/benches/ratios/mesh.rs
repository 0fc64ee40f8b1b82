//! The mesh search against `polyanya` and against Detour.

use std::error::Error;
use std::time::Duration;

use stakeout_benches::cpu_time;
use stakeout_benches::meshes::{Mesh, agree};

use crate::detour::Detour;

/// The two sides take turns, and in each they find every route.
const TURNS: u32 = 5;

type Lengths = Vec<Option<f64>>;

pub(crate) fn polyanya() -> Result<f64, Box<dyn Error>> {
    let mesh = Mesh::benchmark()?;
    let vertices = mesh.corners.iter().map(|&corner| corner.into()).collect();
    let triangles = mesh.triangles.clone();
    let mut peer = polyanya::Mesh::try_from(polyanya::Trimesh { vertices, triangles })?;
    peer.unbake();
    while peer.merge_polygons() {}
    peer.bake();
    let find = || {
        let mut lengths = Lengths::with_capacity(mesh.journeys.len());
        let paths = mesh.journeys.iter().map(|it| {
            let [from, to] = it.ends.map(|end| polyanya::Coords::on_mesh(end.into()));
            peer.path(from, to)
        });
        let time = cpu_time(|| lengths.extend(paths.map(|it| Some(f64::from(it?.length)))));
        Ok((time, lengths))
    };
    race(&mesh, find, agree)
}

pub(crate) fn detour() -> Result<f64, Box<dyn Error>> {
    let mesh = Mesh::benchmark()?;
    let mut peer = Detour::start(&mesh)?;
    let find = || {
        let (time, lengths) = peer.ask("routes")?;
        Ok((time, lengths.into_iter().map(|it| Some(it).filter(|&it| it >= 0.0)).collect()))
    };
    // Its routes are not always the shortest.
    race(&mesh, find, |ours, theirs| agree(ours, theirs) || ours.is_some() && ours < theirs)
}

fn race(
    mesh: &Mesh,
    mut peer: impl FnMut() -> Result<(Duration, Lengths), Box<dyn Error>>,
    is_right: fn(Option<f64>, Option<f64>) -> bool,
) -> Result<f64, Box<dyn Error>> {
    let mut navigator = None;
    let preparation = cpu_time(|| navigator = Some(mesh.navigator()));
    let mut navigator = navigator.ok_or("no navigator was made")??;
    let (mut ours, mut theirs, mut totals) = (Duration::ZERO, Duration::ZERO, [0.0; 2]);
    for _ in 0..TURNS {
        let (time, expected) = peer()?;
        let mut found = Lengths::with_capacity(expected.len());
        theirs += time;
        ours += cpu_time(|| found.extend(mesh.journeys.iter().map(|it| it.find(&mut navigator))));
        for (at, journey) in mesh.journeys.iter().enumerate() {
            let (found, expected) = (found[at], expected.get(at).copied().flatten());
            if !is_right(found, expected) {
                return Err(format!("found {found:?} against {expected:?} for {journey:?}").into());
            }
        }
        totals = [found, expected].map(|lengths| lengths.iter().flatten().sum());
    }
    let [ours, theirs] = [ours, theirs].map(|it| it / (TURNS * mesh.journeys.len() as u32));
    println!(
        "  {ours:.1?} against {theirs:.1?}; {:.0} m against {:.0} m; prepared in {preparation:.1?}",
        totals[0], totals[1]
    );
    Ok(theirs.div_duration_f64(ours))
}
