//! A town that a program in any language can play from a plan, since its thieves have brains too.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use stakeout_ai::brain::Catalog;
use stakeout_ai::perception::PerceptionEvent;
use stakeout_ai::{ActorType, EventKind, Patrol, Pose, Vec3};

use super::{BRAIN, BRAIN_FILE, Game, NOISE_EVERY, NOISE_RADIUS, THIEF_SPEED, TYPES, Town};

/// Ticks that are run before the clock starts, in which .NET compiles its code.
const WARM_UP: usize = 120;

impl Town {
    fn types() -> String {
        format!("{TYPES}  runner: {{type: thief, speed: {THIEF_SPEED}, brain: {{do: patrol}}}}\n")
    }

    /// Writes `town.txt`, and the types and the brain beside it. The plan is all numbers and words:
    /// the settings, the tiles, each actor with the far end of its run, and each noise.
    pub fn write_plan(&self, folder: &Path, ticks: usize) -> Result<(), Box<dyn Error>> {
        let (side, actors) = (self.side(), self.guards().count() + self.thieves().count());
        let noises = self.noises().count();
        let mut plan =
            format!("{WARM_UP} {ticks} {side} {actors} {noises} {NOISE_EVERY} {NOISE_RADIUS}\n");
        for row in 0..side {
            let tile = |column| if self.is_solid(column, row) { "0 " } else { "1 " };
            writeln!(plan, "{}", String::from_iter((0..side).map(tile)))?;
        }
        for (index, (kind, at)) in self.guards().enumerate() {
            writeln!(plan, "guard{index} {kind} {} {} 0", at.x, at.z)?;
        }
        for (index, [from, to]) in self.thieves().enumerate() {
            writeln!(plan, "thief{index} runner {} {} {}", from.x, from.z, to.x)?;
        }
        let mut noises = Vec::from_iter(self.noises());
        noises.sort_by_key(|(first, _)| *first);
        noises.iter().try_for_each(|(first, at)| writeln!(plan, "{first} {} {}", at.x, at.z))?;
        fs::write(folder.join("town.txt"), plan)?;
        fs::write(folder.join("town.part.yaml"), Self::types())?;
        Ok(fs::write(folder.join(BRAIN_FILE), BRAIN)?)
    }

    /// Plays that plan through the Rust interface. Gives the seconds of CPU time, how often somebody
    /// was noticed, and a sum of where everybody ends.
    pub fn play_plan(&self, ticks: usize) -> Result<(f64, u64, u64), Box<dyn Error>> {
        let Game { mut runtime, mut walls, mut guards, thieves, noises, .. } = Game::new(*self)?;
        let files = |_: &Path| Ok(BRAIN.into());
        let types =
            ActorType::all_from_yaml("town.yaml", Self::types(), &files, &Catalog::default())?;
        for (thief, [from, to]) in thieves {
            let mut runner = types["runner"].clone();
            runner.patrol = Patrol::Points(vec![to, from]);
            let (key, pose) =
                (runtime.agent(thief)?.key().to_owned(), Pose::new(from, Vec3::EAST)?);
            runtime.despawn(thief)?;
            guards.push((runtime.spawn(&key, &runner, pose)?, pose));
        }
        let (rate, mut noticed, mut started) = (runtime.rate(), 0, cpu_time::ThreadTime::now());
        for tick in 0..WARM_UP + ticks {
            if tick == WARM_UP {
                started = cpu_time::ThreadTime::now();
            }
            noises[tick % noises.len()].iter().try_for_each(|&noise| runtime.make_noise(noise))?;
            runtime.tick(1, &mut walls);
            for event in runtime.events() {
                noticed += u64::from(matches!(
                    event.kind,
                    EventKind::Perception(PerceptionEvent::Noticed { .. })
                ));
            }
            for (actor, pose) in &mut guards {
                *pose = runtime.motion(*actor)?.applied_to(*pose, rate);
                runtime.set_pose(*actor, *pose)?;
            }
        }
        let seconds = started.elapsed().as_secs_f64();
        let bits = |pose: Pose| {
            u64::from(pose.position().x.to_bits()) + u64::from(pose.position().z.to_bits())
        };
        Ok((seconds, noticed, guards.iter().map(|(_, pose)| bits(*pose)).sum()))
    }
}
