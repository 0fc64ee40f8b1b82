//! Finds the actors near a point. The commonest classes each have a layer of their own, so a
//! thousand guards who look for one intruder never pass over each other. Layers affect only speed.

use super::roster::Roster;
use crate::Vec3;
use crate::geometry::lanes::ones;
use crate::geometry::nearby::{Catch, Grid, Sector, make_room};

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
    /// The sum of the bits of all sensors' reaches, and how many there are.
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

    /// Takes the other's sensors to be its own, and has its layers dealt again.
    pub(super) fn start_as(&mut self, other: &Self) {
        (self.reaches, self.revision) = (other.reaches, u64::MAX);
    }

    /// Counts a sensor's reach in, with a `weight` of 1, or out again with -1.
    pub(super) fn weigh(&mut self, reach: f32, weight: i64) {
        self.reaches.0 += weight * i64::from(reach.clamp(0.5, 1024.0).to_bits());
        self.reaches.1 += weight;
    }

    /// A float's bits grow as its logarithm does, so this is near the geometric mean.
    pub(super) fn typical_reach(&self) -> f32 {
        let (sum, count) = self.reaches;
        sum.checked_div(count).map_or(8.0, |bits| f32::from_bits(bits as u32))
    }

    /// Notes that actors may have moved. A layer is indexed again only when it is next searched.
    #[inline]
    pub(super) fn update(&mut self, roster: &Roster) {
        self.layers.iter_mut().for_each(|layer| layer.current = false);
        if self.revision != roster.revision {
            self.deal(roster);
        }
    }

    #[cold]
    fn deal(&mut self, roster: &Roster) {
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

    /// Visits the slots of the actors of `wanted` classes in a sector, but for the searcher's `own`.
    #[inline(always)]
    pub(super) fn visit(
        &mut self,
        roster: &Roster,
        (layers, own): (Layers, Option<usize>),
        sector: &Sector,
        wanted: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32),
    ) {
        let is_other = |slot: u32| Some(slot as usize) != own;
        for index in ones(layers.into()) {
            if let slots @ ([_] | [_, _] | [_, _, _]) = &self.layers[index].slots[..] {
                // So few are quicker to test than to index.
                let others = slots.iter().filter(|&&slot| is_other(slot));
                let bodies = others.filter_map(|&slot| roster.bodies[slot as usize].as_ref());
                for body in
                    bodies.filter(|it| sector.contains(it.pose.position()) && wanted(it.class))
                {
                    visit(body.id.slot() as u32);
                }
                continue;
            }
            if !self.layers[index].current {
                self.index(index, roster);
            }
            let layer = &self.layers[index];
            layer.grid.within(sector, |slot| {
                let body = || roster.bodies[slot as usize].as_ref();
                if is_other(slot)
                    && (layer.class.is_some() || body().is_some_and(|body| wanted(body.class)))
                {
                    visit(slot);
                }
            });
        }
    }

    /// The actors in a sector, if the layers are just one, which is indexed and holds a single
    /// class other than the searcher's `own`, and the search is a short one.
    #[inline(always)]
    pub(super) fn catch(&self, layers: Layers, own: u32, sector: &Sector) -> Option<Catch> {
        self.only(layers).filter(|&(class, _)| class != own)?.1.catch(sector)
    }

    /// The class and the grid of some layers, if they are just one, which is indexed and holds one class.
    #[inline(always)]
    pub(super) fn only(&self, layers: Layers) -> Option<(u32, &Grid)> {
        let layer = self.layers.get(layers.trailing_zeros() as usize)?;
        let is_alone = layers & (layers - 1) == 0 && layer.current;
        Some((layer.class.filter(|_| is_alone)?, &layer.grid))
    }

    /// The grid that a catch from those layers is of.
    #[inline(always)]
    pub(super) fn grid(&self, layers: Layers) -> &Grid {
        &self.layers[layers.trailing_zeros() as usize].grid
    }

    #[cold]
    fn index(&mut self, layer: usize, roster: &Roster) {
        let reach = self.typical_reach();
        let Layer { slots, grid, current, .. } = &mut self.layers[layer];
        let place = |slot: u32| {
            roster.bodies[slot as usize].as_ref().map_or(Vec3::ZERO, |body| body.pose.position())
        };
        grid.rebuild(reach, slots.iter().map(|&slot| (slot, place(slot))));
        *current = true;
    }
}
