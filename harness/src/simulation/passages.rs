//! The game's side of links and doors: it opens a door, and a stand-in task carries a body.

use std::collections::BTreeMap;

use serde_json::json;
use stakeout_ai::navigation::{Crossing, Ending, Passage, Way};
use stakeout_ai::{ActorId, Error, Tick, Vec3};

use super::Simulation;
use crate::body::ActorBody;
use crate::frame::{Effect, Performed};
use crate::scenario::Scenario;
use crate::trace::{self, Words};

/// Each body that a task is carrying, with its crossing and where it was last put.
#[derive(Clone, Default)]
pub(super) struct Rides(BTreeMap<ActorId, (Crossing, Vec3)>);

impl Rides {
    /// Where the body is carried to. One whose ride has been cancelled between ticks is let down.
    #[inline]
    pub(super) fn carry(
        &mut self,
        scenario: &Scenario,
        body: &ActorBody,
        crossing: Option<&Crossing>,
        now: Tick,
    ) -> Option<Vec3> {
        if crossing.is_none() && self.0.is_empty() {
            return None;
        }
        let last = self.0.remove(&body.id).filter(|(_, at)| *at == body.position());
        let crossing = crossing.copied().or(last.map(|(mut crossing, _)| {
            crossing.ending = Some(Ending::Cancelled);
            crossing
        }))?;
        let at = carried(scenario, body, &crossing, now)?;
        self.0.extend(crossing.ending.is_none().then_some((body.id, (crossing, at))));
        Some(at)
    }
}

/// Where a game's task has taken a body by `now`, if one is carrying it or has just let it go.
///
/// It goes straight across in the time of its stand-in. One that is to fail gets halfway.
fn carried(scenario: &Scenario, body: &ActorBody, crossing: &Crossing, now: Tick) -> Option<Vec3> {
    let Passage { way: Way::Link(_), from, to, call: Some(task), .. } = crossing.passage else {
        return None;
    };
    let stand_in = scenario.tasks.iter().find(|it| it.name == task);
    Some(match crossing.ending {
        Some(Ending::Done) => to,
        Some(_) => {
            let (here, world) = (body.position(), &scenario.world);
            let mut below = None;
            world.walls.heights_at(here, |it| {
                below = Some(it)
                    .filter(|&it| it <= here.y + 0.01)
                    .into_iter()
                    .chain(below)
                    .reduce(f32::max)
            });
            let is_clear = |it: &Vec3| world.walls.can_sweep(*it, *it, 0.0);
            let ground = below.or(world.has_floor.then_some(0.0)).map(|y| here.with_y(y));
            // With a chasm or a wall under it, it is put back where it set out.
            ground.filter(is_clear).unwrap_or(from)
        }
        None => {
            let lasts = stand_in.and_then(|it| it.takes).unwrap_or(crossing.lasts).max(1);
            let part = ((now - crossing.since - 1) as f32 / lasts as f32).min(1.0);
            from + (to - from)
                * if stand_in.is_some_and(|it| it.fails.is_some()) { part / 2.0 } else { part }
        }
    })
}

impl Simulation<'_> {
    /// Opens each door that an actor finished with in the last tick.
    pub(super) fn open_doors(&mut self) -> Result<(), Error> {
        for (actor, wall) in std::mem::take(&mut self.opened) {
            if !self.walls.set_open(wall, true)? {
                continue;
            }
            self.runtime.set_wall_open(wall, true)?;
            let (name, door) =
                (self.scenario.actors[actor.slot()].name, trace::wall(self.scenario, wall));
            self.outbox.iter_mut().for_each(|all| all.push(json!({"open": door})));
            let (effect, text) =
                (Some(Effect::Door { wall, open: true }), format!("{name} opened {door}"));
            self.actions.push(Performed {
                task: None,
                effect,
                words: Box::new(move |_| Words::new(text.clone())),
            });
        }
        Ok(())
    }
}
