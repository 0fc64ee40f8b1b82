//! How much memory a run takes, reckoned before any is taken.
//!
//! The figures are rounded up from what the runtime and the judge set aside. They decide which
//! files are valid, so a later release may lower them and never raise them.

use std::collections::BTreeSet;
use std::sync::Arc;

use stakeout_ai::geometry::Tiles;
use stakeout_ai::perception::Sensor;
use stakeout_ai::yaml::keys::Key;
use stakeout_ai::{ActorType, Rate, Vec3};

use super::{Scenario, Trigger};
use crate::scenario::SCENARIO;
use crate::scenario::expect::{Condition, Expectation, Term};

/// Each share's key in the file, and the words for it.
const SHARES: [(Key, &str); 7] = [
    (SCENARIO.actors, "the actors themselves"),
    (SCENARIO.actors, "each actor's `tracks.slots`"),
    (SCENARIO.actors, "each actor's sensors, which hold every look for as long as their `delay`"),
    (SCENARIO.actors, "each actor's brain and facts"),
    (SCENARIO.actors, "each actor's `patrol`, groups and other lists"),
    (SCENARIO.script, "script entries, of which `each` makes one for every member"),
    (SCENARIO.expect, "expectations, which are checked apart for every member of a group"),
];

/// Bytes.
pub(crate) struct Footprint {
    shares: [u64; SHARES.len()],
    /// The navigator and the log of events, which have bounds of their own.
    of_world: u64,
}

impl Footprint {
    pub(crate) fn of(scenario: &Scenario) -> Self {
        let mut shares = [0; SHARES.len()];
        for alike in scenario.actors.chunk_by(|a, b| Arc::ptr_eq(&a.kind, &b.kind)) {
            for (share, each) in shares.iter_mut().zip(of_actor(&alike[0].kind, scenario.rate)) {
                *share += each * alike.len() as u64;
            }
        }
        let [.., script, expect] = &mut shares;
        *script = of_script(scenario);
        *expect = scenario.expect.iter().chain(&scenario.invariants).map(of_expectation).sum();

        let [width, depth] = scenario.world.floor.size();
        let cell = f64::from(scenario.world.navigation.cell);
        let cells = (width / cell) * (depth / cell);
        let cells = if scenario.needs_routes { (cells as u64).min(Tiles::MAX as u64) } else { 0 };
        // Each size of body that is wider than the clearance has a grid, which may be finer.
        let radii = scenario.actors.iter().map(|actor| actor.kind.radius);
        let wide = radii.filter(|&radius| radius > scenario.world.navigation.clearance);
        let sizes: BTreeSet<u32> = wide.map(|radius| (radius * 20.0).ceil() as u32).collect();
        let cells = cells + sizes.len() as u64 * cells.max((16 * cells).min(1 << 20));
        let log = (scenario.actors.len() as u64 * (512 << 10)).min(256 << 20);
        Self { shares, of_world: 32 * cells + log }
    }

    /// Adds so many expectations like this one.
    pub(crate) fn add(&mut self, entry: &Expectation, count: u64) {
        let [.., expect] = &mut self.shares;
        *expect += count * of_expectation(entry);
    }

    /// For the actors, and the script and expectations that speak of them.
    pub(crate) fn of_cast(&self) -> u64 {
        self.shares.iter().sum()
    }

    /// For a copy of a run between two ticks, which has no navigator and no log.
    pub(crate) fn of_a_copy(&self) -> u64 {
        2 * self.of_cast() + (64 << 10)
    }

    pub(crate) fn total(&self) -> u64 {
        self.of_cast() + self.of_world
    }

    /// The key of the file that accounts for most, and the words for what takes it.
    pub(crate) fn largest_share(&self) -> (Key, &'static str) {
        let shares = SHARES.into_iter().zip(self.shares);
        shares.max_by_key(|&(_, bytes)| bytes).map_or(SHARES[0], |(share, _)| share)
    }
}

fn of_script(scenario: &Scenario) -> u64 {
    // The entries that one `each` makes share their action and their trigger.
    let written = scenario.script.chunk_by(|a, b| Arc::ptr_eq(&a.action, &b.action));
    let bytes = written.map(|entries| {
        let points = entries[0].action.summary.waypoints;
        let watched = match &entries[0].trigger {
            Trigger::At(_) => 0,
            Trigger::When(condition) | Trigger::Whenever(condition) => of_condition(condition),
        };
        entries.len() as u64 * (256 + 32 * points as u64) + watched
    });
    bytes.sum()
}

fn of_expectation(entry: &Expectation) -> u64 {
    let checks = entry.each.as_ref().map_or(1, |members| members.len());
    let checks = entry.pairs.map_or(checks, |pairs| pairs.checks(checks));
    1024 + 256 * checks as u64 + entry.conditions().map(of_condition).sum::<u64>()
}

/// Its parts; and a `changed` keeps two values for each actor that it is asked of.
fn of_condition(condition: &Condition) -> u64 {
    let mut bytes = 0;
    condition.root().walk(&mut |part| {
        bytes += 128;
        if let Some(Term::Changed(Some(members), _)) = part.as_term() {
            bytes += 32 * members.len() as u64;
        }
    });
    bytes
}

/// One actor's part of the first five shares.
fn of_actor(kind: &ActorType, rate: Rate) -> [u64; 5] {
    let profile = &kind.profile;
    let slots = profile.slots as u64;
    let brain = kind.brain.as_ref();
    let parts = brain.map_or(0, |brain| brain.parts().len());
    let facts = brain.map_or(0, |brain| brain.facts().len()) + kind.facts.len();
    let queries = brain.map_or(0, |brain| brain.queries().count().min(1)) as u64;
    let points = kind.patrol.points(Vec3::ZERO).size_hint().0;
    let lists = profile.groups.len() + profile.seen_at.len() + kind.can.len();
    [
        4096,
        slots * (128 + 32 * queries),
        profile.sensors.iter().map(|sensor| of_sensor(sensor, slots, rate)).sum(),
        24 * parts as u64 + 48 * facts as u64 + 1024 * queries,
        16 * (points + lists) as u64,
    ]
}

fn of_sensor(sensor: &Sensor, slots: u64, rate: Rate) -> u64 {
    let [delay, notice, every] =
        [sensor.delay, sensor.notice, sensor.every].map(|time| time.to_ticks(rate));
    let width = 2 * slots.max(16);
    let looks = if delay == 0 { 0 } else { (delay / every.max(1)).saturating_add(2) };
    let gradual = if delay == 0 && notice == 0 { 0 } else { 48 * width };
    256 + 16 * slots + gradual + 48 * looks.saturating_mul(width).min(1 << 18)
}
