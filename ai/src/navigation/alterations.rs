//! The doors and terrain that the game has set, so that a restore can set them in any navigator.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::{Level, Navigator, TerrainId};
use crate::geometry::{Bounds, Shape, WallId};
use crate::saved::{self, Fate, Note, Setting, Thing};
use crate::{Error, Name};

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(super) struct Alterations {
    /// Both in the order of their indices.
    doors: Vec<Altered<bool>>,
    terrain: Vec<Altered<u8>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Altered<T> {
    index: u32,
    /// What it was before the game first set it, if that is known.
    first: Option<T>,
    now: T,
}

/// The name of each of a level's walls or patches of ground, and the box round it.
type Looks = Vec<(Option<Name>, Option<Bounds>)>;

impl Alterations {
    /// Says whether that can change any route.
    pub(super) fn set_wall_open(
        &mut self,
        navigator: &mut dyn Navigator,
        wall: WallId,
        open: bool,
    ) -> Result<bool, Error> {
        let changed = navigator.set_wall_open(wall, open)?;
        if let Some(index) = wall.index() {
            let first =
                navigator.level().map_or(open != changed, |level| level.walls.is_open(wall));
            note(&mut self.doors, index, Some(first), open);
        }
        Ok(changed)
    }

    pub(super) fn is_wall_open(&self, navigator: &dyn Navigator, wall: WallId) -> bool {
        match self.doors.binary_search_by_key(&wall.index(), |door| Some(door.index as usize)) {
            Ok(place) => self.doors[place].now,
            Err(_) => navigator.level().is_some_and(|level| level.walls.is_open(wall)),
        }
    }

    pub(super) fn set_terrain(
        &mut self,
        navigator: &mut dyn Navigator,
        terrain: TerrainId,
        cost: u8,
    ) -> Result<(), Error> {
        navigator.set_terrain(terrain, cost)?;
        let first = navigator.level().and_then(|level| level.terrain().get(terrain.index()));
        note(&mut self.terrain, terrain.index(), first.map(|(_, cost)| *cost), cost);
        Ok(())
    }

    /// Takes a navigator from these to the `wanted` ones. What it refuses now, it once took, so
    /// there is nothing better to do than to go on.
    pub(super) fn turn_into(&self, wanted: &Self, navigator: &mut dyn Navigator) {
        for (index, open) in steps(&self.doors, &wanted.doors) {
            let _ = navigator.set_wall_open(WallId::new(index), open);
        }
        for (index, cost) in steps(&self.terrain, &wanted.terrain) {
            let _ = navigator.set_terrain(TerrainId::new(index), cost);
        }
    }

    pub(super) fn describe(&self, navigator: &dyn Navigator) -> saved::Level {
        let level = navigator.level();
        saved::Level {
            doors: described(&self.doors, level.map(walls)),
            terrain: described(&self.terrain, level.map(patches)),
            navigator: if level.is_some() { Vec::new() } else { navigator.save() },
        }
    }

    /// Undoes these, and makes the saved ones.
    pub(super) fn revive(
        &mut self,
        saved: &saved::Level,
        navigator: &mut dyn Navigator,
        note: Note<'_>,
    ) {
        std::mem::take(self).turn_into(self, navigator);
        let is_its_own = navigator.level().is_none() && !saved.navigator.is_empty();
        if is_its_own && navigator.restore(&saved.navigator).is_err() {
            note(Thing::Navigator, "", Fate::Dropped);
        }
        navigator.cancel();
        let looks = navigator.level().map(walls);
        for door in &saved.doors {
            let wall = find(door, looks.as_ref()).map(WallId::new);
            if wall.is_none_or(|wall| self.set_wall_open(navigator, wall, door.value).is_err()) {
                note(Thing::Door, &label(door), Fate::Dropped);
            }
        }
        let looks = navigator.level().map(patches);
        for patch in &saved.terrain {
            let id = find(patch, looks.as_ref()).map(TerrainId::new);
            if id.is_none_or(|id| self.set_terrain(navigator, id, patch.value).is_err()) {
                note(Thing::Terrain, &label(patch), Fate::Dropped);
            }
        }
    }
}

fn note<T>(list: &mut Vec<Altered<T>>, index: usize, first: Option<T>, now: T) {
    let index = index as u32;
    match list.binary_search_by_key(&index, |it| it.index) {
        Ok(place) => list[place].now = now,
        Err(place) => list.insert(place, Altered { index, first, now }),
    }
}

fn steps<T: Copy>(from: &[Altered<T>], to: &[Altered<T>]) -> impl Iterator<Item = (u32, T)> {
    let is_undone = |it: &&Altered<T>| to.binary_search_by_key(&it.index, |it| it.index).is_err();
    let undone = from.iter().filter(is_undone).filter_map(|it| Some((it.index, it.first?)));
    undone.chain(to.iter().map(|it| (it.index, it.now)))
}

fn walls(level: &Level) -> Looks {
    let bounds = |shapes: &[Shape]| shapes.iter().map(Shape::bounds).reduce(Bounds::union);
    level.walls.list().iter().map(|wall| (wall.name, bounds(&wall.shapes))).collect()
}

fn patches(level: &Level) -> Looks {
    level.terrain().iter().map(|(shape, _)| (None, Some(shape.bounds()))).collect()
}

fn described<T: Copy>(list: &[Altered<T>], looks: Option<Looks>) -> Vec<Setting<T>> {
    let describe = |it: &Altered<T>| {
        let look = looks.as_ref().and_then(|looks| looks.get(it.index as usize));
        let (name, bounds) = look.copied().unwrap_or_default();
        Setting { index: it.index, name, bounds: bounds.map(|it| [it.min, it.max]), value: it.now }
    };
    list.iter().map(describe).collect()
}

/// Its index in a level that may have been patched: that of the one with its name. With no name, it
/// is that of the one in its very place, or else of the one that has most of its floor.
fn find<T>(setting: &Setting<T>, looks: Option<&Looks>) -> Option<u32> {
    let (Some(looks), Some([min, max])) = (looks, setting.bounds) else {
        return Some(setting.index);
    };
    let bounds = Bounds::new(min, max);
    if looks.get(setting.index as usize) == Some(&(setting.name, Some(bounds))) {
        return Some(setting.index);
    }
    let likeness = |&(name, other): &(Option<Name>, Option<Bounds>)| {
        let shared = other.map_or(0.0, |other| overlap(bounds, other));
        let fits = setting.name.map_or(shared >= 0.5, |_| setting.name == name);
        fits.then_some(if other == Some(bounds) { 2.0 } else { shared })
    };
    let candidates = (0..).zip(looks).filter_map(|(index, look)| Some((index, likeness(look)?)));
    candidates.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(index, _)| index)
}

/// From 0 to 1: the part of the floor under either box that is under both. They are grown first, so
/// that a thin door which was nudged is still mostly where it was.
fn overlap(a: Bounds, b: Bounds) -> f64 {
    let [a, b] = [a, b].map(|bounds| bounds.grown(0.25));
    let area = |bounds: Bounds| bounds.size().into_iter().product::<f64>();
    let across = f64::from(a.max.x.min(b.max.x) - a.min.x.max(b.min.x)).max(0.0);
    let both = across * f64::from(a.max.z.min(b.max.z) - a.min.z.max(b.min.z)).max(0.0);
    both / (area(a) + area(b) - both)
}

fn label<T>(setting: &Setting<T>) -> String {
    setting.name.map_or_else(|| setting.index.to_string(), |name| name.to_string())
}
