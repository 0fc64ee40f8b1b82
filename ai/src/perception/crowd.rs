//! Finds the actors near a point. The commonest classes each have a layer of their own, so a
//! thousand guards who look for one intruder never pass over each other. Layers affect only speed.

use super::grid::{Grid, make_room};
use super::roster::Roster;
use crate::Vec3;

/// The last layer holds every class that has none of its own.
const OWN_LAYERS: usize = 3;

/// A class with fewer members than this is cheaper to filter out than to keep apart.
const COMMON: u32 = 8;

#[derive(Debug, Default)]
struct Layer {
    class: Option<u32>,
    slots: Vec<u32>,
    grid: Grid,
    current: bool,
}

#[derive(Debug, Default)]
pub(super) struct Crowd {
    layers: [Layer; OWN_LAYERS + 1],
    /// The revision of the roster that the layers were dealt from.
    revision: u64,
    /// The sum of the binary exponents of all sensors' reaches, and how many there are.
    reaches: (i64, i64),
}

/// Which layers to search, one bit each.
pub(super) type Layers = u8;

impl Crowd {
    pub(super) fn reserve(&mut self, actors: usize) {
        let used = if actors < COMMON as usize { OWN_LAYERS } else { 0 };
        for layer in &mut self.layers[used..] {
            make_room(&mut layer.slots, actors);
            layer.grid.reserve(actors);
        }
    }

    /// Counts a sensor's reach in, with a `weight` of 1, or out again with -1.
    pub(super) fn weigh(&mut self, reach: f64, weight: i64) {
        self.reaches.0 += weight * i64::from(libm::ilogb(reach.clamp(0.5, 1024.0)));
        self.reaches.1 += weight;
    }

    /// A cell's width: about the typical reach.
    pub(super) fn cell(&self) -> f64 {
        let (sum, count) = self.reaches;
        f64::from(1_u32 << (sum / count.max(1) + 1))
    }

    /// Notes that actors may have moved. A layer is indexed again only when it is next searched.
    pub(super) fn update(&mut self, roster: &Roster) {
        self.layers.iter_mut().for_each(|layer| layer.current = false);
        if self.revision == roster.revision {
            return;
        }
        self.revision = roster.revision;
        let mut common = [None; OWN_LAYERS];
        for (number, class) in
            (0..).zip(&roster.classes).filter(|(_, class)| class.members >= COMMON)
        {
            common[0] = common[0].max(Some((class.members, number)));
            common.sort_unstable();
        }
        for (index, layer) in self.layers.iter_mut().enumerate() {
            layer.class = common.get(index).copied().flatten().map(|(_, number)| number);
            layer.slots.clear();
        }
        for body in roster.bodies.iter().flatten() {
            let own = self.layers.iter().position(|layer| layer.class == Some(body.class));
            self.layers[own.unwrap_or(OWN_LAYERS)].slots.push(body.id.slot() as u32);
        }
    }

    /// The layers that may hold a class that is `wanted`, until the roster's revision changes.
    pub(super) fn layers(&self, wanted: impl Fn(u32) -> bool) -> Layers {
        let searched = |layer: &Layer| !layer.slots.is_empty() && layer.class.is_none_or(&wanted);
        self.layers.iter().rev().fold(0, |bits, layer| bits << 1 | Layers::from(searched(layer)))
    }

    /// Adds to `found` the slots of the actors of `wanted` classes within `reach` of `centre`.
    #[inline]
    pub(super) fn gather(
        &mut self,
        roster: &Roster,
        mut layers: Layers,
        (centre, reach): (Vec3, f64),
        wanted: impl Fn(u32) -> bool,
        found: &mut Vec<u32>,
    ) {
        while layers != 0 {
            let index = layers.trailing_zeros() as usize;
            layers &= layers - 1;
            if !self.layers[index].current {
                self.index(index, roster);
            }
            let layer = &self.layers[index];
            layer.grid.within(centre, reach, |slot| {
                let body = || roster.bodies[slot as usize].as_ref();
                if layer.class.is_some() || body().is_some_and(|body| wanted(body.class)) {
                    found.push(slot);
                }
            });
        }
    }

    fn index(&mut self, layer: usize, roster: &Roster) {
        let cell = self.cell();
        let Layer { slots, grid, current, .. } = &mut self.layers[layer];
        let place =
            |&slot: &u32| Some((slot, roster.bodies[slot as usize].as_ref()?.pose.position()));
        grid.rebuild(cell, slots.iter().filter_map(place));
        *current = true;
    }
}
