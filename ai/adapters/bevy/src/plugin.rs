//! Puts the systems in their order.

use bevy_app::{App, FixedUpdate, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetServer};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use stakeout_ai::Settings;
use stakeout_ai::brain::Catalog;
use stakeout_ai::geometry::Plane;

use crate::assets::{BrainLoader, TypesLoader};
use crate::mending::{Bytes, BytesLoader, mender};
use crate::{
    ActorTypes, Ai, AiEvent, BrainAsset, Lost, Noticed, Refused, TaskCalled, TaskCancelled,
    Transitioned, gather, report,
};

/// Runs one tick of the AI in each `FixedUpdate`, and sets Bevy's fixed timestep to the AI's rate.
/// Add it after `AssetPlugin`. Without that one, actors can only be built in Rust.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct StakeoutPlugin {
    settings: Settings,
    plane: Plane,
    catalog: Catalog,
}

/// The steps of a tick in `FixedUpdate`, in order. Move bodies and make noises before `Gather`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StakeoutSystems {
    /// Actors spawn and despawn, and their poses are read.
    Gather,
    /// The place for a system that calls [`Ai::tick`] with the game's own rays. If there is none,
    /// the walls of [`Ai::set_walls`] answer them.
    Tick,
    /// [`Wanted`](crate::Wanted) is set, steered entities move, and messages are written.
    Report,
}

impl StakeoutPlugin {
    /// The rate, the seed, the budget and the capacities.
    pub fn with_settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// The plane that the game is played on ([`Plane::XZ`]); in 2D, [`Plane::XY_UP`]. Every vector
    /// that this crate takes or gives is then in the game's frame and units. An entity faces along
    /// its −Z in 3D, as `Transform::forward` has it, and along its +X in 2D.
    pub fn with_plane(self, plane: Plane) -> Self {
        Self { plane, ..self }
    }

    /// The game's own tasks, senses and query parts, which files are checked against.
    pub fn with_catalog(self, catalog: Catalog) -> Self {
        Self { catalog, ..self }
    }
}

impl Plugin for StakeoutPlugin {
    fn build(&self, app: &mut App) {
        let ai = Ai::new(self.settings.clone(), self.plane);
        let hertz = f64::from(ai.runtime().rate().hertz());
        let steps = (StakeoutSystems::Gather, StakeoutSystems::Tick, StakeoutSystems::Report);
        app.insert_resource(ai)
            .insert_resource(Time::<Fixed>::from_hz(hertz))
            .add_message::<AiEvent>()
            .add_message::<Noticed>()
            .add_message::<Lost>()
            .add_message::<Transitioned>()
            .add_message::<TaskCalled>()
            .add_message::<TaskCancelled>()
            .add_message::<Refused>()
            .configure_sets(FixedUpdate, steps.chain())
            .add_systems(
                FixedUpdate,
                gather::frames.pipe(gather::gather).in_set(StakeoutSystems::Gather),
            )
            .add_systems(
                FixedUpdate,
                (report::tick, report::steer, report::announce)
                    .chain()
                    .in_set(StakeoutSystems::Report),
            );
        if app.world().contains_resource::<AssetServer>() {
            let (attempts, mend) = mender();
            app.init_asset::<ActorTypes>()
                .init_asset::<BrainAsset>()
                .register_asset_loader(TypesLoader(self.catalog.clone(), attempts.clone()))
                .register_asset_loader(BrainLoader(self.catalog.clone(), attempts))
                .init_asset::<Bytes>()
                .register_asset_loader(BytesLoader)
                .add_systems(PreUpdate, mend)
                // A frame may have no fixed step, and messages don't wait for ever.
                .add_systems(PreUpdate, (gather::watch::<ActorTypes>, gather::watch::<BrainAsset>));
        }
    }
}
