//! Writes the plan of a town for the C and C# benchmarks, and plays it in Rust.
//!
//! usage: bindings FOLDER GUARDS TICKS

use std::error::Error;

use stakeout_benches::town::Town;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, guards, ticks] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bindings FOLDER GUARDS TICKS".into());
    };
    let (town, ticks) = (Town::new(guards.parse()?), ticks.parse()?);
    town.write_plan(folder.as_ref(), ticks)?;
    let (seconds, noticed, sum) = town.play_plan(ticks)?;
    println!("{seconds} {noticed} {sum}");
    Ok(())
}
