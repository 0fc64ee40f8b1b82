//! What a recording must be told, since the runtime doesn't know it.

use std::collections::BTreeMap;

use super::text::list;
use crate::geometry::Walls;
use crate::navigation::{GridSettings, Level};
use crate::writer::Yaml;
use crate::{ActorType, Brain, Name, Vec3};

/// The level that was played, and the files that the actors came from. Each path is written as it
/// is given, so it must be relative to the folder in which the scenario will be saved.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Stage<'a> {
    pub(super) name: Option<&'a str>,
    pub(super) types: Vec<(&'a str, &'a BTreeMap<String, ActorType>)>,
    pub(super) brains: Vec<(&'a str, &'a Brain)>,
    pub(super) ground: Ground<'a>,
    pub(super) own_tasks: Vec<Name>,
    pub(super) steered: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Ground<'a> {
    #[default]
    Open,
    Walls(&'a Walls),
    Grid(&'a Level, GridSettings),
    Corners(&'a Level),
    /// With the paths of its mesh and of its navmesh.
    Mesh(&'a Level, [Option<&'a str>; 2]),
}

impl<'a> Ground<'a> {
    /// A point as a scenario must write it: with storeys, a height of 0 is not the same as none.
    pub(super) fn point(self, point: Vec3) -> Yaml {
        match self {
            Self::Mesh(..) if point.has_height() => list(<[f32; 3]>::from(point)),
            _ => super::text::point(point),
        }
    }

    pub(super) fn level(self) -> Option<&'a Level> {
        match self {
            Self::Grid(level, _) | Self::Corners(level) | Self::Mesh(level, _) => Some(level),
            Self::Open | Self::Walls(_) => None,
        }
    }

    pub(super) fn walls(self) -> Option<&'a Walls> {
        if let Self::Walls(walls) = self { Some(walls) } else { Some(&self.level()?.walls) }
    }
}

impl<'a> Stage<'a> {
    /// The scenario's name (its file's stem).
    pub fn name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// A part that the scenario includes, and the types that were read from it. Each actor takes
    /// the type that has its senses and its brain, and says where else it differed.
    pub fn types(mut self, path: &'a str, types: &'a BTreeMap<String, ActorType>) -> Self {
        self.types.push((path, types));
        self
    }

    /// A brain file, for actors that were given its brain in place of their type's.
    pub fn brain(mut self, path: &'a str, brain: &'a Brain) -> Self {
        self.brains.push((path, brain));
        self
    }

    /// The level, and the grid that routes were planned on.
    pub fn grid(self, level: &'a Level, settings: GridSettings) -> Self {
        Self { ground: Ground::Grid(level, settings), ..self }
    }

    /// The level, in which routes were planned by corner search.
    pub fn corners(self, level: &'a Level) -> Self {
        Self { ground: Ground::Corners(level), ..self }
    }

    /// The level, in which routes were planned on a mesh. `mesh` is the glTF or OBJ file that holds
    /// its triangles, if it has any, and `navmesh` the one that an engine baked, if one did.
    pub fn mesh(self, level: &'a Level, mesh: Option<&'a str>, navmesh: Option<&'a str>) -> Self {
        Self { ground: Ground::Mesh(level, [mesh, navmesh]), ..self }
    }

    /// The walls, in a game that plans no routes.
    pub fn walls(self, walls: &'a Walls) -> Self {
        Self { ground: Ground::Walls(walls), ..self }
    }

    /// Leaves a task to the game's own code, which the harness that runs the scenario must then
    /// have. A task that moves its agent, sets facts or reports states needs this. Any other gets
    /// a stand-in that gives the recorded answers.
    pub fn own_task(mut self, task: &str) -> Self {
        self.own_tasks.push(task.into());
        self
    }

    /// Leaves out the steps of the actor with this key, so that it goes where its brain wants.
    /// The replay is then no longer exact, but it follows a change to that brain.
    pub fn steered(mut self, key: &'a str) -> Self {
        self.steered.push(key);
        self
    }
}
