//! An index of moving points, cheap enough to rebuild in every tick.

use crate::Vec3;

/// With no more points than this, testing each is quicker than looking any up.
const FEW: usize = 12;

#[derive(Clone, Copy, Debug, Default)]
struct Spot {
    x: f32,
    z: f32,
    row: u32,
    item: u32,
}

/// An endless grid, wrapped onto a ring of buckets so that empty space costs nothing. The cells
/// of a row fall in consecutive buckets.
#[derive(Debug, Default)]
pub(super) struct Grid {
    spots: Vec<Spot>,
    unsorted: Vec<Spot>,
    /// Where each bucket's spots start. It is empty while there are few.
    starts: Vec<u32>,
    /// Cells a metre.
    scale: f64,
    /// One less than the number of buckets, which is a power of two.
    mask: u32,
    /// Buckets from one row to the next.
    stride: u32,
}

impl Grid {
    /// Makes room, so that rebuilding with this many points allocates nothing.
    pub(super) fn reserve(&mut self, points: usize) {
        make_room(&mut self.spots, points);
        if points > FEW {
            make_room(&mut self.unsorted, points);
            make_room(&mut self.starts, buckets(points) + 2);
        }
    }

    pub(super) fn rebuild(&mut self, cell: f64, points: impl Iterator<Item = (u32, Vec3)>) {
        self.spots.clear();
        self.starts.clear();
        self.scale = 1.0 / cell;
        for (item, Vec3 { x, z, .. }) in points {
            self.spots.push(Spot { x, z, row: self.cell(z.into()), item });
        }
        if self.spots.len() <= FEW {
            return;
        }
        let buckets = buckets(self.spots.len());
        self.mask = buckets as u32 - 1;
        // The golden ratio spreads any run of rows evenly round the ring.
        self.stride = (buckets as f64 * 0.618_033_988_7) as u32 | 1;
        self.unsorted.clear();
        self.unsorted.extend_from_slice(&self.spots);
        self.starts.resize(buckets + 2, 0);
        for spot in &self.unsorted {
            let bucket = self.bucket(self.cell(spot.x.into()), spot.row);
            self.starts[bucket + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        // Filling a bucket moves its entry from its start to its end, which is the next one's start.
        for spot in &self.unsorted {
            let bucket = self.bucket(self.cell(spot.x.into()), spot.row);
            self.spots[self.starts[bucket + 1] as usize] = *spot;
            self.starts[bucket + 1] += 1;
        }
    }

    /// Visits, once each, the items within `reach` metres of `centre` over the floor.
    #[inline]
    pub(super) fn within(&self, centre: Vec3, reach: f64, mut visit: impl FnMut(u32)) {
        let [x, _, z] = centre.to_f64();
        let near = |spot: &Spot| {
            let (dx, dz) = (f64::from(spot.x) - x, f64::from(spot.z) - z);
            dx * dx + dz * dz <= reach * reach
        };
        let (west, north) = (self.cell(x - reach), self.cell(z - reach));
        let (columns, rows) = (self.cell(x + reach) - west, self.cell(z + reach) - north);
        if self.starts.is_empty() || columns >= self.mask || rows as usize >= self.spots.len() / 2 {
            return self.spots.iter().filter(|spot| near(spot)).for_each(|spot| visit(spot.item));
        }
        let ring = self.mask as usize + 1;
        for row in (0..rows + 1).map(|step| north + step) {
            let mut scan = |first: usize, end: usize| {
                for spot in &self.spots[self.starts[first] as usize..self.starts[end] as usize] {
                    if near(spot) & (spot.row == row) {
                        visit(spot.item);
                    }
                }
            };
            let first = self.bucket(west, row);
            let end = first + columns as usize + 1;
            scan(first, end.min(ring));
            if end > ring {
                scan(0, end - ring);
            }
        }
    }

    /// It never falls as the coordinate rises, which is all that a search relies on.
    #[inline]
    fn cell(&self, coordinate: f64) -> u32 {
        (coordinate * self.scale + f64::from(1_u32 << 31)) as u32
    }

    #[inline]
    fn bucket(&self, column: u32, row: u32) -> usize {
        (row.wrapping_mul(self.stride).wrapping_add(column) & self.mask) as usize
    }
}

fn buckets(points: usize) -> usize {
    (4 * points).next_power_of_two()
}

/// Lets a list hold this many items without allocating.
pub(super) fn make_room<T>(list: &mut Vec<T>, items: usize) {
    list.reserve(items.saturating_sub(list.len()));
}
