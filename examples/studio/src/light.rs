//! A source of facts: who stands in the light.

use stakeout::World;
use stakeout::ai::geometry::Channel;
use stakeout::ai::{Error, Name};

/// Metres that the torch lights.
const GLOW: f64 = 4.0;

/// Keeps the fact `lit` of every actor that has it, by where the actor `torch` is.
pub(crate) fn source() -> impl FnMut(&mut World<'_>) -> Result<(), Error> {
    let lit = Name::new("lit");
    move |world| {
        let torch = world.actor("torch").and_then(|torch| world.pose(torch));
        for actor in world.actors() {
            let agent = world.runtime().agent(actor)?;
            let (at, has_fact) = (agent.pose().position(), agent.fact(lit).is_some());
            let shines = |from| {
                at.distance(from) <= GLOW && !world.walls().any_hit(from, at, Channel::Sight, &[])
            };
            if has_fact {
                world.set_fact(actor, lit, torch.is_some_and(|torch| shines(torch.position())))?;
            }
        }
        Ok(())
    }
}
