//! Checks the grid search against the shortest lengths in a folder of Moving AI `.scen` files, or
//! the mesh search against those in the folder that holds `iron-harvest`.
//!
//! Usage: `published FOLDER [ROWS]`, where `ROWS` takes an even sample of that many from each map.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use stakeout_ai::navigation::grid::{Cell, Search};
use stakeout_benches::maps::{Map, find};
use stakeout_benches::meshes::{Mesh, agree};

fn main() -> ExitCode {
    match check_folder() {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Gives how many rows differ.
fn check_folder() -> Result<usize, Box<dyn Error>> {
    const USAGE: &str = "usage: published FOLDER [ROWS]";
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or(USAGE)?;
    let sample = arguments.next().map_or(Ok(usize::MAX), |rows| rows.parse().map_err(|_| USAGE))?;
    if Path::new(&folder).join("iron-harvest").is_dir() {
        return check_mesh(&Mesh::read(folder.as_ref())?);
    }
    let mut files = Vec::new();
    for entry in std::fs::read_dir(&folder).map_err(|error| format!("{folder}: {error}"))? {
        files
            .extend(Some(entry?.path()).filter(|it| it.extension().is_some_and(|it| it == "scen")));
    }
    files.sort();
    let (mut rows, mut wrong) = (0, 0);
    for file in &files {
        let map = Map::read(file)?.sampled(sample);
        rows += map.journeys.len();
        wrong += check_map(&map)?;
    }
    if rows == 0 {
        return Err(format!("{folder} has no .scen file with any rows").into());
    }
    println!("{} of {rows} published lengths match, on {} maps", rows - wrong, files.len());
    Ok(wrong)
}

fn check_mesh(mesh: &Mesh) -> Result<usize, Box<dyn Error>> {
    let (mut navigator, rows, mut wrong) = (mesh.navigator()?, mesh.journeys.len(), 0);
    for journey in &mesh.journeys {
        let found = journey.find(&mut navigator);
        if !agree(found, journey.published) {
            println!("found {found:?} for {journey:?}");
            wrong += 1;
        }
    }
    println!("{} of {rows} published lengths match, on a mesh", rows - wrong);
    if rows == 0 { Err("the mesh has no journeys".into()) } else { Ok(wrong) }
}

fn check_map(map: &Map) -> Result<usize, Box<dyn Error>> {
    let grid = map.grid()?;
    let (mut search, mut route) = (Search::new(&grid), vec![Cell::default(); map.costs.len()]);
    let mut wrong = 0;
    for journey in &map.journeys {
        let found = find(&mut search, &grid, journey, &mut route);
        let matches = |(cost, (length, error)): (f64, (f64, f64))| (cost - length).abs() <= error;
        if !found.zip(journey.published).is_some_and(matches) {
            println!("{}: found {found:?} for {journey:?}", map.name);
            wrong += 1;
        }
    }
    Ok(wrong)
}
