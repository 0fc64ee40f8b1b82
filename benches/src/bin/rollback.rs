//! Times each way of going back, for 1,000 guards, beside a tick of the same town.

use std::error::Error;

use stakeout_ai::save::Checkpoint;
use stakeout_benches::town::{Game, Town};
use stakeout_benches::{cpu_time, percentile};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut game, mut checkpoint) = (Game::new(Town::new(1000))?, Checkpoint::default());
    let mut times = [const { Vec::new() }; 3];
    for tick in 0..1200 {
        let mut result = Ok(());
        times[0].push(cpu_time(|| result = game.tick()));
        // The first ten seconds bring the town to life.
        if tick >= 600 && tick % 10 == 0 {
            times[1].push(cpu_time(|| {
                game.runtime.checkpoint(&mut checkpoint);
                result = result.and(game.runtime.roll_back(&checkpoint));
            }));
            times[2].push(cpu_time(|| result = result.and(game.save_and_load())));
        }
        result?;
    }
    times[0].drain(..600);
    let medians = times.map(|mut times| percentile(&mut times, 50));
    let names = ["tick", "checkpoint and roll_back", "snapshot and restore"];
    for (name, time) in names.into_iter().zip(medians) {
        println!("{name}: {time:.2?}, {:.1} ticks", time.div_duration_f64(medians[0]));
    }
    Ok(())
}
