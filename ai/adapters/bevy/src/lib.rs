//! A Bevy plugin that runs Stakeout's senses, brains and routes in `FixedUpdate`.
//!
//! Give an entity an [`Actor`], and its `Transform` is its pose. Read what it [`Wanted`], or mark
//! it [`Steered`]. Follow it through messages such as [`Noticed`] and [`Transitioned`], and tell
//! it of the world through the resource [`Ai`].
//!
//! ```no_run
//! # use bevy_app::prelude::*;
//! # use bevy_asset::prelude::*;
//! # use bevy_ecs::prelude::*;
//! # use bevy_transform::prelude::*;
//! use stakeout_bevy::{Actor, Noticed, StakeoutPlugin, Steered};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     let guard = Actor::from_file(assets.load("cast.part.yaml"), "guard");
//!     commands.spawn((Name::new("guard"), guard, Steered, Transform::from_xyz(2.0, 0.0, 2.0)));
//! }
//!
//! fn shout(mut noticed: MessageReader<Noticed>) {
//!     for Noticed { agent, who, .. } in noticed.read() {
//!         println!("{agent} has noticed {who}");
//!     }
//! }
//!
//! App::new()
//!     // `DefaultPlugins` has these three.
//!     .add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, AssetPlugin::default()))
//!     .add_plugins(StakeoutPlugin::default())
//!     .add_systems(Startup, spawn)
//!     .add_systems(Update, shout)
//!     .run();
//! ```

#![forbid(unsafe_code)]

mod assets;
mod components;
mod frame;
mod gather;
mod keys;
mod mending;
mod messages;
mod plugin;
mod report;
mod resource;

/// The runtime, at the version that this crate uses.
pub use stakeout_ai as ai;

pub use assets::{ActorTypes, BrainAsset};
pub use components::{Actor, AgentBrain, Dormant, PatrolPoints, Senses, Steered, Wanted};
pub use messages::{AiEvent, Lost, Noticed, Refused, TaskCalled, TaskCancelled, Transitioned};
pub use plugin::{StakeoutPlugin, StakeoutSystems};
pub use resource::Ai;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/in-a-game.md")]
#[doc = include_str!("../../../../docs/ship-bevy.md")]
#[doc = include_str!("../../../../docs/storeys.md")]
struct Manual;
