//! Runs one workload for `.ci/instructions` to count under callgrind.

use std::error::Error;

use stakeout_ai::Meter;
use stakeout_benches::sensing::{Floor, Watch, eye};

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["sensing", observers] => sensing(observers.parse()?),
        _ => Err("usage: instructions sensing OBSERVERS".into()),
    }
}

/// Callgrind counts only inside this function, which it finds by name.
#[inline(never)]
fn counted<T>(work: &mut dyn FnMut() -> T) -> T {
    std::hint::black_box(work())
}

fn sensing(observers: usize) -> Result<(), Box<dyn Error>> {
    let mut floor = Floor::new(observers, observers / 10);
    let mut watch = Watch::new(&floor, eye()?)?;
    for _ in 0..100 {
        floor.advance();
        counted(&mut || watch.tick(&floor, &mut Meter::default()))?;
    }
    Ok(())
}
