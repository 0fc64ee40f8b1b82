//! Solid bodies against DetourCrowd.

use std::error::Error;
use std::time::Duration;

use stakeout_ai::Vec3;
use stakeout_benches::cpu_time;
use stakeout_benches::crowds::{Crowd, RADIUS};

use crate::detour::Detour;

pub(crate) fn ratio() -> Result<f64, Box<dyn Error>> {
    for seed in 0..3 {
        race("gate", &Crowd::at_gate(seed)?, 1)?;
    }
    race("pillars", &Crowd::among_pillars(1000)?, 3)
}

fn race(name: &str, crowd: &Crowd, turns: u32) -> Result<f64, Box<dyn Error>> {
    let Crowd { speed, within, ticks, .. } = *crowd;
    let mut peer = Detour::start(&crowd.mesh)?;
    let (mut times, mut places) = ([Duration::ZERO; 2], [Vec::new(), Vec::new()]);
    for _ in 0..turns {
        let (time, numbers) = peer.ask(&format!("crowd {RADIUS} {speed} {within} {ticks}"))?;
        times[1] += time;
        places[1] = numbers.chunks(2).map(|it| Vec3::xz(it[0] as f32, it[1] as f32)).collect();
        let (mut navigation, mut result) = (crowd.navigation()?, Ok(()));
        places[0] = Vec::with_capacity(places[1].len());
        times[0] += cpu_time(|| result = crowd.walk(&mut navigation, &mut places[0]));
        result?;
    }
    let [ours, theirs] = places.map(|it| crowd.judge(&it));
    for (side, it, time) in [("Stakeout", ours, times[0]), ("DetourCrowd", theirs, times[1])] {
        let tick = time / (turns * ticks as u32);
        println!(
            "  {name}, {side}: {tick:.1?} a tick; {} pairs overlap; {} arrive, in {:.2} s",
            it.overlaps, it.arrivals, it.seconds
        );
    }
    if ours.overlaps > theirs.overlaps
        || ours.arrivals < theirs.arrivals
        || ours.seconds > theirs.seconds
    {
        return Err(format!("at the {name}, the peer does better in one of those").into());
    }
    Ok(times[1].div_duration_f64(times[0]))
}
