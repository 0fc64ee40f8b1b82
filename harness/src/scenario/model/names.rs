//! What each name in a scenario stands for.

use std::collections::{BTreeMap, BTreeSet};

use stakeout_ai::geometry::WallId;
use stakeout_ai::{Name, Vec3};

/// The words for directions, where a scenario gives them to nothing of its own.
pub(crate) const COMPASS: [(&str, Vec3); 4] =
    [("north", Vec3::NORTH), ("south", Vec3::SOUTH), ("east", Vec3::EAST), ("west", Vec3::WEST)];

/// A member of the one namespace. Each index is into the scenario's list of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Thing {
    Actor(usize),
    Place(usize),
    Wall(WallId),
    Region(usize),
}

impl Thing {
    /// Its kind, with an article.
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::Actor(_) => "an actor",
            Self::Place(_) => "a place",
            Self::Wall(_) => "a wall",
            Self::Region(_) => "a region",
        }
    }
}

/// Every name that a scenario gives. One of several is spelt with its number: `guards[3]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub(crate) things: BTreeMap<&'static str, Thing>,
    /// The actors that start in each group, in order. A group that only `set` names has none.
    pub(crate) groups: BTreeMap<&'static str, Vec<usize>>,
    /// The actors that start in each squad. It serves as a group, unless one has its name.
    pub(crate) squads: BTreeMap<&'static str, Vec<usize>>,
    /// The groups that `types` give, whether or not an actor takes them.
    pub(crate) groups_of_types: BTreeSet<Name>,
    /// The `name` of every noise in the script and in stand-in tasks.
    pub(crate) noises: BTreeSet<Name>,
    /// Every reason that `finish` or a stand-in task fails with.
    pub(crate) reasons: BTreeSet<Name>,
    /// The actors whose settings have an error. What one of them seems to lack is no second error.
    pub(crate) faulty: BTreeSet<usize>,
}

impl Names {
    /// The actor, place, wall or region of that name.
    pub(crate) fn get(&self, name: &str) -> Option<Thing> {
        self.things.get(name).copied()
    }

    /// The members of a group.
    pub(crate) fn group(&self, name: &str) -> Option<&[usize]> {
        self.groups.get(name).or_else(|| self.squads.get(name)).map(Vec::as_slice)
    }

    /// Whether an actor, a type or a `set` gives the group.
    pub(crate) fn has_group(&self, group: Name) -> bool {
        self.groups.contains_key(group.as_str()) || self.groups_of_types.contains(&group)
    }

    /// `name[0]`, `name[1]` and so on, for as long as there are any.
    pub(crate) fn numbered(&self, name: &str) -> impl Iterator<Item = Thing> {
        (0..).map_while(move |index| self.get(&format!("{name}[{index}]")))
    }
}
