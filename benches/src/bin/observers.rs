//! Prints how 10, 100 and 1,000 observers fare on small budgets. It fails if a budget is passed or
//! an observer is starved.

use std::error::Error;
use std::time::Duration;

use stakeout_ai::geometry::Walls;
use stakeout_ai::perception::Look;
use stakeout_ai::{Budget, Meter, Rate, Tick, Time, Work};
use stakeout_benches::sensing::{Floor, Watch, eye};
use stakeout_benches::{percentile, time};

const TARGETS: usize = 8;
const TICKS: Tick = 600;

/// Every run does the same work, so a tick's least time is the one with no interruption in it.
const RUNS: usize = 5;

/// An observer that goes this long without a look, or waits this long for a ray, is starved.
const STARVED: Tick = 60;

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| Observers | Candidates / rays | Mean tick | 95th percentile | Worst first detection | Longest wait |"
    );
    println!("|---:|---:|---:|---:|---:|---:|");
    for (observers, candidates, rays) in [(10, 16, 4), (100, 128, 32), (1000, 1024, 1024)] {
        let budget =
            Budget::default().with_limit(Work::Candidates, candidates).with_limit(Work::Rays, rays);
        println!("| {observers} | {candidates} / {rays} | {} |", measure(observers, &budget)?);
    }
    Ok(())
}

fn measure(observers: usize, budget: &Budget) -> Result<String, Box<dyn Error>> {
    let (mut times, mut worst) = (vec![Duration::MAX; TICKS as usize], [0; 2]);
    for _ in 0..RUNS {
        worst = run(observers, budget, &mut times)?;
    }
    let mean = times.iter().sum::<Duration>() / TICKS as u32;
    let span = |ticks| format!("{ticks} ticks ({:.0} ms)", Rate::default().seconds(ticks) * 1000.0);
    let [detection, wait] = worst.map(span);
    Ok(format!("{mean:.1?} | {:.1?} | {detection} | {wait}", percentile(&mut times, 95)))
}

/// Lowers each tick's time to this run's. Returns the worst first detection and the longest wait.
fn run(
    observers: usize,
    budget: &Budget,
    times: &mut [Duration],
) -> Result<[Tick; 2], Box<dyn Error>> {
    let mut floor = Floor::new(observers, TARGETS);
    let mut watch = Watch::new(&floor, eye()?.with(|eye| eye.every = Time::millis(100)))?;
    let (walls, mut unseen) = (floor.wall_set()?, vec![0; observers * TARGETS]);
    let (mut detection, mut wait) = (0, 0);
    for (tick, least) in times.iter_mut().enumerate() {
        floor.advance();
        let (mut meter, mut result) = (Meter::new(budget), Ok(()));
        *least = time(|| result = watch.tick(&floor, &mut meter)).min(*least);
        result?;
        if Work::ALL
            .iter()
            .any(|&work| budget.limit(work).is_some_and(|limit| meter.used(work) > limit.into()))
        {
            return Err(format!("tick {tick} passed its budget").into());
        }
        detection = detection.max(longest_unseen(&floor, &watch, &walls, &mut unseen));
        let agents =
            (0..observers).filter_map(|index| watch.perception.of(floor.observer_id(index)));
        let for_rays =
            agents.flat_map(|agent| agent.sensors()).filter_map(|status| status.awaiting_ray);
        wait = for_rays.fold(wait.max(watch.perception.oldest_check()), Tick::max);
        if wait >= STARVED {
            return Err(format!("an observer was starved in tick {tick}").into());
        }
    }
    Ok([detection, wait])
}

/// Counts, for each observer and target, the ticks for which the target has been in plain view
/// without being seen. Returns the highest count.
fn longest_unseen(floor: &Floor, watch: &Watch, mut walls: &Walls, unseen: &mut [Tick]) -> Tick {
    for (pair, ticks) in unseen.iter_mut().enumerate() {
        let target = floor.target_id(pair % TARGETS);
        let overlooked =
            watch.perception.of(floor.observer_id(pair / TARGETS)).is_some_and(|agent| {
                !agent.sees(target)
                    && agent
                        .explain(target, &mut walls)
                        .iter()
                        .any(|why| why.look == Look::Detected)
            });
        *ticks = if overlooked { *ticks + 1 } else { 0 };
    }
    unseen.iter().copied().max().unwrap_or(0)
}
