//! Plays towns of full guards in a game loop, and prints what a tick costs.

use std::collections::BTreeMap;
use std::error::Error;

use stakeout_benches::town::{Game, Town};
use stakeout_benches::{cpu_time, percentile};

const TICKS: usize = 1800;

fn main() -> Result<(), Box<dyn Error>> {
    let sizes: Vec<usize> =
        std::env::args().skip(1).map(|word| word.parse()).collect::<Result<_, _>>()?;
    println!("| Guards | First tick | Mean | 99th percentile | Times real time | At the end |");
    println!("|---:|---:|---:|---:|---:|---|");
    for guards in if sizes.is_empty() { vec![10, 100, 1000, 10_000] } else { sizes } {
        let mut game = Game::new(Town::new(guards))?;
        let mut times = Vec::new();
        for _ in 0..TICKS {
            let mut ticked = Ok(());
            times.push(cpu_time(|| ticked = game.tick()));
            ticked?;
        }
        let mut states = BTreeMap::<_, usize>::new();
        for actor in game.runtime.actors() {
            if let Some(state) = game.runtime.agent(actor)?.state() {
                *states.entry(state.to_string()).or_default() += 1;
            }
        }
        let states: Vec<_> =
            states.iter().map(|(state, count)| format!("{count} {state}")).collect();
        let (first, mean) = (times[0], times.iter().sum::<std::time::Duration>() / TICKS as u32);
        println!(
            "| {guards} | {first:.1?} | {mean:.1?} | {:.1?} | {:.1} | {} |",
            percentile(&mut times, 99),
            game.runtime.rate().seconds(1) / mean.as_secs_f64(),
            states.join(", ")
        );
    }
    Ok(())
}
