//! Builds the runtime that a scenario asks for.

use stakeout_ai::navigation::{
    CornerNavigator, GridNavigator, GridSettings, Navigator, Neighbours,
};
use stakeout_ai::{Error, Runtime, Settings};

use crate::Registry;
use crate::scenario::{Scenario, Search, World};

pub(super) fn runtime(scenario: &Scenario, registry: &Registry) -> Result<Runtime, Error> {
    let settings = Settings::default()
        .with_rate(scenario.rate)
        .with_seed(scenario.seed)
        .with_actors(scenario.actors.len())
        .with_budget(scenario.budget);
    let mut runtime = Runtime::new(settings);
    for &(one, other, attitude) in &scenario.teams {
        runtime.set_attitude(one, other, attitude);
    }
    scenario.squads.iter().try_for_each(|squad| runtime.add_squad(squad))?;
    if let Some(policy) = registry.own_target_policy() {
        runtime.set_target_policy(policy);
    }
    // A game's task may ask for a route, and nothing in the file would say so.
    if scenario.needs_routes || calls_registered_task(scenario, registry) {
        runtime.set_navigator(navigator(&scenario.world, registry)?);
    }
    Ok(runtime)
}

fn calls_registered_task(scenario: &Scenario, registry: &Registry) -> bool {
    let registered = registry.catalog().tasks().iter().map(|task| task.name());
    let mut in_use = registered.filter(|name| scenario.tasks.iter().all(|task| task.name != *name));
    in_use.any(|name| {
        let mut brains = (0..scenario.actors.len()).flat_map(|actor| scenario.brains_of(actor));
        brains.any(|brain| brain.calls().any(|(task, _)| task == name))
    })
}

fn navigator(world: &World, registry: &Registry) -> Result<Box<dyn Navigator>, Error> {
    let (wanted, level) = (world.navigation, world.level());
    if let Some(own) = registry.own_navigator() {
        return own(level);
    }
    Ok(match wanted.kind {
        Search::Corners => Box::new(CornerNavigator::new(level)?),
        Search::Mesh => Box::new(world.mesh_navigator(level)?),
        Search::Grid => {
            let settings = GridSettings::default()
                .with_cell(wanted.cell)
                .with_neighbours(if wanted.diagonals {
                    Neighbours::Eight
                } else {
                    Neighbours::Four
                })
                .with_smoothing(wanted.smooth);
            Box::new(GridNavigator::new(level, settings)?)
        }
    })
}
