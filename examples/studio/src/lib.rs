//! The AI code of a small game, with one part of each kind that a studio can put under test.

mod aisles;
mod bat;
mod knives;
mod light;
mod tremor;
mod wind;

use stakeout::Registry;
use stakeout::ai::brain::{Call, GameTask, Reply};

/// All of the game's own parts.
pub fn registry() -> Registry {
    Registry::new()
        .task(knives::task(), knives::Throw::new)
        .task(bat::task(), bat::Bats::new)
        .task(GameTask::new("curse"), || curse)
        .sense(tremor::sense())
        .facts(light::source)
        .query_test("downwind", wind::Downwind)
        .navigator(aisles::Aisles::new)
}

/// It has a bug on purpose, to show what a panic does: see `broken/curse.yaml`.
fn curse(call: &mut Call<'_>) -> Reply {
    let percepts = call.perception().of(call.actor());
    percepts.and_then(|it| it.target()).expect("a curse has a victim");
    Reply::Done
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/your-own-code.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/saves.md")]
struct Saves;
