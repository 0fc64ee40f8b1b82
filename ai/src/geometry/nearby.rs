//! An index of moving points, cheap enough to rebuild in every tick.

use std::ops::Range;

use wide::f32x4;

use crate::Vec3;
use crate::geometry::lanes::{LANES, any_passing, load_four, ones};

/// With no more points than this, testing each is quicker than looking any up.
const FEW: usize = 2 * LANES;

/// By this a disc is widened, so that rounding leaves nothing outside it.
const WIDER: f32 = 1.0 + 1e-5;

/// A row is as high as this many columns are wide.
const COLUMNS_A_ROW: f32 = 4.0;

/// A disc on the floor, or a slice of one. It is a first sieve, and errs only by being too large.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sector {
    pub(crate) centre: Vec3,
    pub(crate) reach: f32,
    /// A level unit vector; or zero, for the whole disc.
    pub(crate) facing: Vec3,
    /// The squared cosine of half the slice's angle; or zero, for the whole disc.
    pub(crate) narrowness: f32,
    /// Metres by which the slice's edges are moved back.
    pub(crate) margin: f32,
    /// The smallest disc round it has its middle this many metres ahead.
    pub(crate) lead: f32,
    /// The radius of that disc.
    pub(crate) radius: f32,
}

impl Sector {
    /// All that is within `radius` metres.
    pub(crate) fn disc(centre: Vec3, radius: f64) -> Self {
        Self::within(centre, Self::reach(radius))
    }

    /// The same for a [reach](Self::reach).
    pub(crate) fn within(centre: Vec3, reach: f32) -> Self {
        let (radius, facing) = (reach * WIDER, Vec3::ZERO);
        Self { centre, reach, facing, narrowness: 0.0, margin: 0.0, lead: 0.0, radius }
    }

    /// The slice of a disc whose edges are at an angle with this cosine, of zero or more, from its middle.
    pub(crate) fn slice(self, cos: f64, margin: f64) -> Self {
        let reach = f64::from(self.reach);
        let lead = reach * cos.min(0.5 / cos);
        let radius = (reach * reach + lead * (lead - 2.0 * (reach * cos - margin))).sqrt();
        let (lead, radius) = if radius < reach { (lead, radius) } else { (0.0, reach) };
        let [narrowness, margin, lead, radius] =
            [cos * cos, margin, lead, radius].map(|it| it as f32);
        Self { narrowness, margin, lead, radius: radius * WIDER, ..self }
    }

    /// A radius, widened by more than rounding can take away.
    pub(crate) fn reach(radius: f64) -> f32 {
        (radius * (1.0 + 1e-6)) as f32
    }

    #[inline(always)]
    pub(crate) fn contains(&self, point: Vec3) -> bool {
        self.holds(f32x4::splat(point.x), f32x4::splat(point.z)) != 0
    }

    /// A bit for each of four points that is inside.
    #[inline(always)]
    fn holds(&self, x: f32x4, z: f32x4) -> u32 {
        let all = f32x4::splat;
        let (dx, dz) = (x - all(self.centre.x), z - all(self.centre.z));
        let squared = dx * dx + dz * dz;
        let ahead = dx * all(self.facing.x) + dz * all(self.facing.z) + all(self.margin);
        // Asking what is outside lets through whatever overflows into NaN.
        let far = all(self.reach * self.reach).simd_lt(squared);
        let aside = (ahead * ahead.abs()).simd_lt(squared * all(self.narrowness));
        (far | aside).to_bitmask() ^ 0b1111
    }
}

/// The points of one short run of a [`Grid`] that lie in a sector. It lasts until the next rebuild.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Catch {
    band: u32,
    start: u32,
    /// One for each place from `start` on.
    bits: u32,
}

impl Catch {
    /// The most points that one holds.
    pub(crate) const MOST: usize = u32::BITS as usize - 1;

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.bits == 0
    }
}

#[derive(Debug, Default)]
struct Points {
    x: Vec<f32>,
    z: Vec<f32>,
    items: Vec<u32>,
}

impl Points {
    fn reserve(&mut self, count: usize) {
        make_room(&mut self.x, count + FEW);
        make_room(&mut self.z, count + FEW);
        make_room(&mut self.items, count);
    }

    fn resize(&mut self, count: usize) {
        self.x.resize(count + FEW, 0.0);
        self.z.resize(count + FEW, 0.0);
        self.items.resize(count, 0);
    }

    /// A bit for each of the points from `start` on that is in the sector.
    #[inline(always)]
    fn test(&self, start: usize, sector: &Sector) -> u32 {
        let (x, z) = (&self.x[start..start + LANES], &self.z[start..start + LANES]);
        let four = |at| sector.holds(load_four(x, at), load_four(z, at));
        four(0) | four(4) << 4
    }

    /// The same for those of `count` points that come after the first [`LANES`].
    #[inline(always)]
    fn test_rest(&self, start: usize, count: usize, sector: Sector) -> u32 {
        (LANES..count)
            .step_by(LANES)
            .fold(0, |bits, from| bits | self.test(start + from, &sector) << from)
    }

    #[inline(always)]
    fn inside(&self, places: Range<u32>, sector: &Sector, mut visit: impl FnMut(usize)) {
        let each = |place| {
            visit(place);
            false
        };
        any_passing(places, |start| self.test(start, sector), each);
    }
}

/// An endless grid, wrapped onto a ring of buckets so that empty space costs nothing.
///
/// Each pair of neighbouring rows is a band, so a point is filed in two. The columns of a band
/// fall in consecutive buckets, so a typical search reads just one short run of points.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    given: Points,
    filed: Points,
    /// The band that each point of `filed` is filed in.
    bands: Vec<u32>,
    /// Where each bucket's points start. It is empty while there are few.
    starts: Vec<u32>,
    /// Columns and rows a metre, twice over.
    scale: [f32; 4],
    /// One less than the number of buckets, which is a power of two.
    mask: u32,
    /// Buckets from one band to the next.
    stride: u32,
}

impl Grid {
    /// Makes room, so that rebuilding with this many points allocates nothing.
    pub(crate) fn reserve(&mut self, points: usize) {
        self.given.reserve(points);
        if points > FEW {
            self.filed.reserve(2 * points);
            make_room(&mut self.bands, 2 * points);
            make_room(&mut self.starts, buckets(points) + 2);
        }
    }

    /// Indexes items at these points, for searches that mostly reach `reach` metres.
    pub(crate) fn rebuild(
        &mut self,
        reach: f32,
        points: impl ExactSizeIterator<Item = (u32, Vec3)>,
    ) {
        self.scale = [1.0; 4];
        self.given.resize(points.len());
        for (place, (item, at)) in points.enumerate() {
            (self.given.items[place], self.given.x[place], self.given.z[place]) =
                (item, at.x, at.z);
        }
        self.starts.clear();
        if self.given.items.len() > FEW {
            self.scale =
                [COLUMNS_A_ROW, 1.0, COLUMNS_A_ROW, 1.0].map(|cells| cells / (2.01 * reach));
            self.file();
        }
    }

    fn file(&mut self) {
        let (count, buckets) = (self.given.items.len(), buckets(self.given.items.len()));
        self.mask = buckets as u32 - 1;
        // The golden ratio spreads any run of bands evenly round the ring.
        self.stride = (buckets as f64 * 0.618_033_988_7) as u32 | 1;
        self.starts.resize(buckets + 2, 0);
        self.filed.resize(2 * count);
        self.bands.resize(2 * count, 0);
        for place in 0..count {
            for (_, bucket) in self.homes(place) {
                self.starts[bucket + 2] += 1;
            }
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        // Filling a bucket moves its entry from its start to its end, which is the next one's start.
        for place in 0..count {
            for (band, bucket) in self.homes(place) {
                let (given, filed, to) =
                    (&self.given, &mut self.filed, self.starts[bucket + 1] as usize);
                (filed.items[to], filed.x[to], filed.z[to]) =
                    (given.items[place], given.x[place], given.z[place]);
                self.bands[to] = band;
                self.starts[bucket + 1] += 1;
            }
        }
    }

    /// The two bands that a given point is filed in, and its bucket in each.
    #[inline(always)]
    fn homes(&self, place: usize) -> [(u32, usize); 2] {
        let [column, row, ..] = self.cells([self.given.x[place], self.given.z[place], 0.0, 0.0]);
        [row, row.wrapping_sub(1)].map(|band| (band, self.bucket(column, band)))
    }

    /// The items in a sector, if one short run holds them all. No branch depends on what it finds,
    /// so the CPU can work on several searches at once.
    #[inline(always)]
    pub(crate) fn catch(&self, sector: &Sector) -> Option<Catch> {
        Some(self.narrow(self.run(sector)?, sector))
    }

    /// The first half of a catch: all the points of that run.
    #[inline(always)]
    pub(crate) fn run(&self, sector: &Sector) -> Option<Catch> {
        let [west, north, east, south] = self.cover(sector);
        let first = self.bucket(west, north);
        let end = first + (east - west) as usize + 1;
        if south - north >= 2 || end + 1 >= self.starts.len() {
            return None;
        }
        let (start, count) = (self.starts[first], self.starts[end] - self.starts[first]);
        let is_short = count as usize <= Catch::MOST;
        is_short.then(|| Catch { band: north, start, bits: (1 << count) - 1 })
    }

    /// The second half: those of them that are in the sector.
    #[inline(always)]
    pub(crate) fn narrow(&self, run: Catch, sector: &Sector) -> Catch {
        let start = run.start as usize;
        let mut bits = self.filed.test(start, sector);
        if run.bits >> LANES != 0 {
            bits |= self.filed.test_rest(start, run.bits.trailing_ones() as usize, *sector);
        }
        Catch { bits: bits & run.bits, ..run }
    }

    /// Visits, once each, the items of a catch.
    #[inline(always)]
    pub(crate) fn caught(&self, catch: Catch, mut visit: impl FnMut(u32)) {
        for place in ones(catch.bits).map(|lane| catch.start as usize + lane) {
            if self.bands[place] == catch.band {
                visit(self.filed.items[place]);
            }
        }
    }

    /// Visits, once each, the items in a sector.
    #[inline(always)]
    pub(crate) fn within(&self, sector: &Sector, mut visit: impl FnMut(u32)) {
        if self.starts.is_empty() {
            self.scan_all(sector, &mut visit);
        } else {
            self.scan_bands(sector, &mut visit);
        }
    }

    #[inline(always)]
    fn scan_all(&self, sector: &Sector, visit: &mut impl FnMut(u32)) {
        let places = 0..self.given.items.len() as u32;
        self.given.inside(places, sector, |place| visit(self.given.items[place]));
    }

    #[inline(never)]
    fn scan_bands(&self, sector: &Sector, visit: &mut impl FnMut(u32)) {
        let [west, north, east, south] = self.cover(sector);
        let columns = (east - west) as usize + 1;
        let (count, ring) = (self.given.items.len(), self.mask as usize + 1);
        if columns.saturating_mul((south - north) as usize / 2 + 1) >= count {
            return self.scan_all(sector, visit);
        }
        for band in (north..=south).step_by(2) {
            let first = self.bucket(west, band);
            self.scan(first..ring.min(first + columns), band, sector, visit);
            if first + columns > ring {
                self.scan(0..first + columns - ring, band, sector, visit);
            }
        }
    }

    #[inline(always)]
    fn scan(&self, buckets: Range<usize>, band: u32, sector: &Sector, visit: &mut impl FnMut(u32)) {
        let places = self.starts[buckets.start]..self.starts[buckets.end];
        self.filed.inside(places, sector, |place| {
            if self.bands[place] == band {
                visit(self.filed.items[place]);
            }
        });
    }

    /// The westmost column, northmost row, eastmost column and southmost row that a sector touches.
    #[inline(always)]
    fn cover(&self, sector: &Sector) -> [u32; 4] {
        let &Sector { centre, facing, lead, radius, .. } = sector;
        let [centre, facing] =
            [centre, facing].map(|it| f32x4::from_array([it.x, it.z, it.x, it.z]));
        let corners = f32x4::from_array([-radius, -radius, radius, radius]);
        self.cells((centre + (facing * lead + corners)).to_array())
    }

    /// The column and the row of two points. Neither falls as its coordinate rises, which is all
    /// that a search needs.
    #[inline(always)]
    fn cells(&self, coordinates: [f32; 4]) -> [u32; 4] {
        const LIMIT: i32 = 1 << 29;
        let (cells, limit) = (
            f32x4::from_array(coordinates) * f32x4::from_array(self.scale),
            f32x4::splat(LIMIT as f32),
        );
        (cells.fast_min(limit).fast_max(-limit).fast_round_int() + LIMIT)
            .to_array()
            .map(i32::cast_unsigned)
    }

    #[inline(always)]
    fn bucket(&self, column: u32, band: u32) -> usize {
        (band.wrapping_mul(self.stride).wrapping_add(column) & self.mask) as usize
    }
}

fn buckets(points: usize) -> usize {
    (4 * points).next_power_of_two()
}

/// Lets a list hold this many items without allocating.
pub(crate) fn make_room<T>(list: &mut Vec<T>, items: usize) {
    list.reserve(items.saturating_sub(list.len()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::maths;

    #[test]
    fn a_slice_of_any_angle_finds_what_a_test_of_every_point_does() {
        let points = (0..1600).map(|it| Vec3::xz((it % 40) as f32 * 0.7, (it / 40) as f32 * 0.7));
        let (points, mut grid) = (Vec::from_iter((0..).zip(points)), Grid::default());
        for (fov, margin) in (0..=180).step_by(15).flat_map(|fov| [(fov, 0.0), (fov, 1.5)]) {
            let cos = maths::sin_cos_degrees(f64::from(fov) / 2.0).1;
            let cone = Sector::disc(Vec3::xz(14.0, 14.0), 7.0).slice(cos, margin);
            grid.rebuild(cone.radius / 8.0, points.iter().copied());
            for facing in (0..360).step_by(9).map(|turn| Vec3::EAST.turned(turn.into())) {
                let (sector, mut found) = (Sector { facing, ..cone }, Vec::new());
                grid.within(&sector, |item| found.push(item));
                found.sort_unstable();
                let inside = points.iter().filter(|it| sector.contains(it.1)).map(|it| it.0);
                assert_eq!(found, Vec::from_iter(inside), "{sector:?}");
            }
        }
    }
}
