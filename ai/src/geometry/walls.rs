//! The set of a level's walls.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use super::index::Index;
use super::lattice::Run;
use super::{Bounds, Channel, Hit, Shape, Tiles, Vec3, Wall, WallId, exact};
use crate::{Error, Name};

/// A level's walls and solid tiles, indexed. Only whether a wall is open can change, and a clone
/// shares all the rest. No question allocates.
///
/// A wall includes its surface, and lines are tested with no rounding. So a line that grazes a
/// wall is blocked, none slips between two that touch, and both ends get the same answer.
///
/// ```
/// use stakeout_ai::Vec3;
/// use stakeout_ai::geometry::{Channel, Shape, Wall, WallId, Walls};
///
/// let mut walls = Walls::new([Wall::new(Shape::rect([4.0, -1.0], [5.0, 1.0])?)])?;
/// let (from, to) = (Vec3::ZERO, Vec3::xz(9.0, 0.0));
/// assert_eq!(walls.first_hit(from, to, Channel::Sight, &[]).unwrap().at, Vec3::xz(4.0, 0.0));
/// walls.set_open(WallId::new(0), true)?;
/// assert!(!walls.any_hit(from, to, Channel::Sight, &[]));
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walls {
    fixed: Arc<Fixed>,
    /// For each wall, the bits of the channels that it blocks when closed, and [`OPEN`].
    states: Vec<u8>,
    revision: u64,
}

const OPEN: u8 = 1 << 7;

#[derive(Debug)]
struct Fixed {
    walls: Vec<Wall>,
    parts: Vec<Part>,
    index: Index<Label>,
    tiles: Option<Tiles>,
    bounds: Option<Bounds>,
}

/// What a ray needs to know of a part, so that most rays never read the part itself.
#[derive(Clone, Copy, Debug, Default)]
struct Label {
    /// The part's number, doubled; and one more if it is a box of unlimited height.
    part: u32,
    wall: u32,
}

impl Label {
    fn part(self) -> usize {
        self.part as usize / 2
    }

    fn fills_its_bounds(self) -> bool {
        self.part % 2 == 1
    }
}

/// One shape of a wall.
#[derive(Debug)]
struct Part {
    wall: u32,
    height: f32,
    shape: Shape,
}

/// A ray, and the box round it.
struct Line<'a> {
    from: Vec3,
    to: Vec3,
    span: Bounds,
    channel: Channel,
    ignore: &'a [Name],
}

impl Default for Walls {
    fn default() -> Self {
        Self::build(Vec::new(), None)
    }
}

impl Walls {
    /// The set of these walls, whose [`WallId`]s count from 0.
    pub fn new(walls: impl IntoIterator<Item = Wall>) -> Result<Self, Error> {
        Self::with_tiles(walls, None)
    }

    /// The same, with the solid tiles of a map too.
    pub fn with_tiles(
        walls: impl IntoIterator<Item = Wall>,
        tiles: impl Into<Option<Tiles>>,
    ) -> Result<Self, Error> {
        let walls: Vec<Wall> = walls.into_iter().collect();
        if !walls.iter().all(|wall| wall.height >= 0.0) {
            return Err(Error::Invalid { what: "a wall's height", must_be: "zero or more" });
        }
        Ok(Self::build(walls, tiles.into()))
    }

    fn build(walls: Vec<Wall>, tiles: Option<Tiles>) -> Self {
        let mut parts = Vec::new();
        for (wall, Wall { shapes, height, .. }) in (0..).zip(&walls) {
            parts.extend(shapes.iter().cloned().map(|shape| Part { wall, height: *height, shape }));
        }
        let boxes: Vec<Bounds> = parts.iter().map(|part| part.shape.bounds()).collect();
        let index = Index::new(&boxes, |part| {
            let Part { wall, height, ref shape } = parts[part];
            let plain = shape.is_rect() && height == f32::INFINITY;
            Label { part: 2 * part as u32 + u32::from(plain), wall }
        });
        let bounds = boxes.into_iter().chain(tiles.iter().map(Tiles::bounds)).reduce(Bounds::union);
        let state = |wall: &Wall| {
            let open = if wall.open { OPEN } else { 0 };
            wall.blocks.iter().fold(open, |bits, channel| bits | channel.bit())
        };
        let states = walls.iter().map(state).collect();
        Self { fixed: Arc::new(Fixed { walls, parts, index, tiles, bounds }), states, revision: 0 }
    }

    /// A copy as route planning knows it, in which unmapped walls block nothing.
    #[must_use]
    pub fn mapped(&self) -> Self {
        let mut copy = self.clone();
        for (state, _) in copy.states.iter_mut().zip(self.list()).filter(|(_, wall)| wall.unmapped)
        {
            *state &= OPEN;
        }
        copy
    }

    /// The walls as they were given. [`is_open`](Self::is_open) says which are open now.
    pub fn list(&self) -> &[Wall] {
        &self.fixed.walls
    }

    /// The map's tiles, if there is a map.
    pub fn tiles(&self) -> Option<&Tiles> {
        self.fixed.tiles.as_ref()
    }

    /// The box round every wall and the whole map, if there is any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.fixed.bounds
    }

    /// Opens or closes a wall, and says whether that changed it.
    pub fn set_open(&mut self, wall: WallId, open: bool) -> Result<bool, Error> {
        let unknown = Error::Invalid { what: "the wall", must_be: "one of the listed walls" };
        let state = wall.index().and_then(|index| self.states.get_mut(index)).ok_or(unknown)?;
        let changed = (*state & OPEN != 0) != open;
        if changed {
            *state ^= OPEN;
            self.revision += 1;
        }
        Ok(changed)
    }

    /// Whether the wall is open now.
    pub fn is_open(&self, wall: WallId) -> bool {
        self.state(wall) & OPEN != 0
    }

    /// Whether the wall is closed now, and of a kind that blocks the channel.
    #[inline]
    pub fn blocks(&self, wall: WallId, channel: Channel) -> bool {
        self.state(wall) & (OPEN | channel.bit()) == channel.bit()
    }

    #[inline]
    fn state(&self, wall: WallId) -> u8 {
        wall.index().map_or(!OPEN, |index| self.states.get(index).copied().unwrap_or(0))
    }

    /// How many times a wall has opened or closed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether a wall that has none of the `ignore` tags blocks the line.
    pub fn any_hit(&self, from: Vec3, to: Vec3, channel: Channel, ignore: &[Name]) -> bool {
        let Fixed { index, tiles, .. } = &*self.fixed;
        let line = Line { from, to, span: Bounds::new(from, to), channel, ignore };
        let (columns, mut rows) = index.lattice.cover(&line.span, 0.0);
        // A short line has few cells beside it, and they cost less to test than to leave out.
        let walled = if columns.len() <= 3 && rows.len() <= 3 {
            index.prefetch(rows.end - 1, columns.start);
            rows.any(|row| self.any_blocker(&line, row, columns.clone(), |_| true))
        } else {
            self.any_along(&line)
        };
        walled || tiles.as_ref().is_some_and(|tiles| tiles.any_along(from, to))
    }

    #[inline(never)]
    fn any_along(&self, line: &Line<'_>) -> bool {
        let mut runs = self.fixed.index.lattice.walk((line.from, line.to), 0.0);
        runs.any(|run| self.any_blocker(line, run.row, run.columns, |_| true))
    }

    /// The first such wall along the line. Of two that it meets at once, the lower id.
    #[inline]
    pub fn first_hit(
        &self,
        from: Vec3,
        to: Vec3,
        channel: Channel,
        ignore: &[Name],
    ) -> Option<Hit> {
        if !self.any_hit(from, to, channel, ignore) {
            return None;
        }
        let (part, wall) =
            self.first_along(&Line { from, to, span: Bounds::new(from, to), channel, ignore })?;
        Some(Hit { wall, at: exact::along(from, to, part) })
    }

    /// How far along the line, from 0 to 1, the first wall is.
    fn first_along(&self, line: &Line<'_>) -> Option<(f64, WallId)> {
        let (Fixed { parts, index, tiles, .. }, &Line { from, to, .. }) = (&*self.fixed, line);
        let first: Cell<Option<(f64, WallId)>> = Cell::new(None);
        let may_be_first = |run: &Run| first.get().is_none_or(|(part, _)| run.reached <= part);
        let offer = |wall, shape: &Shape, height| {
            let hit = (exact::entry(shape, height, from, to), wall);
            first.set(first.get().filter(|&first| first < hit).or(Some(hit)));
        };
        for run in index.lattice.walk((from, to), 0.0).take_while(may_be_first) {
            self.any_blocker(line, run.row, run.columns, |label| {
                let part = &parts[label.part()];
                offer(WallId::new(part.wall), &part.shape, part.height);
                false
            });
        }
        if let Some(tiles) = tiles {
            for run in tiles.lattice.walk((from, to), tiles.slack).take_while(may_be_first) {
                for column in tiles.touched(&run, from, to) {
                    let tile = Shape::of_bounds(tiles.tile(column, run.row));
                    offer(WallId::of_tile(column, run.row), &tile, f32::INFINITY);
                }
            }
        }
        first.get()
    }

    /// Offers `visit` the parts in some cells of a row that block a line, until it answers true.
    #[inline(always)]
    fn any_blocker(
        &self,
        line: &Line<'_>,
        row: usize,
        columns: Range<usize>,
        mut visit: impl FnMut(Label) -> bool,
    ) -> bool {
        self.fixed.index.any(row, columns, &line.span, |bounds, label| {
            exact::line_touches(&bounds, line.from, line.to)
                && self.blocks(WallId::new(label.wall), line.channel)
                && ((label.fills_its_bounds() && line.ignore.is_empty())
                    || self.part_blocks(line, label.part()))
                && visit(*label)
        })
    }

    fn part_blocks(&self, line: &Line<'_>, part: usize) -> bool {
        let Part { wall, height, ref shape } = self.fixed.parts[part];
        !line.ignore.iter().any(|tag| self.fixed.walls[wall as usize].tags.contains(tag))
            && exact::touches_within_bounds(shape, height, line.from, line.to)
    }

    /// Visits, once each, every solid tile and every shape of a wall whose bounds touch `area`.
    /// Open walls come too: ask [`blocks`](Self::blocks).
    pub fn visit_near(&self, area: Bounds, mut visit: impl FnMut(WallId, &Shape)) {
        let Fixed { parts, index, tiles, .. } = &*self.fixed;
        index.touching(&area, |label| {
            let part = &parts[label.part()];
            visit(WallId::new(part.wall), &part.shape);
        });
        let Some(tiles) = tiles else { return };
        let (columns, rows) = tiles.lattice.cover(&area, tiles.slack);
        for row in rows {
            for column in tiles.solid_in(row, columns.clone()) {
                let tile = tiles.tile(column, row);
                if tile.touches(&area) {
                    visit(WallId::of_tile(column, row), &Shape::of_bounds(tile));
                }
            }
        }
    }

    /// The distance over the floor to the nearest closed wall, if there is one. It is 0 inside.
    pub fn clearance(&self, point: Vec3) -> Option<f64> {
        self.nearest(point, f64::INFINITY, |wall| !self.is_open(wall)).map(|(_, distance)| distance)
    }

    /// The nearest wall that `counts` and is at most `within` metres away, and its distance.
    pub fn nearest(
        &self,
        point: Vec3,
        within: f64,
        counts: impl Fn(WallId) -> bool,
    ) -> Option<(WallId, f64)> {
        let all = self.fixed.bounds.filter(|_| point.is_finite())?;
        let mut reach = point.floor_distance(all.nearest(point)) + 1.0;
        loop {
            let area = Bounds::around(point, reach.min(within));
            let mut nearest = None;
            self.visit_near(area, |wall, shape| {
                let found = counts(wall).then(|| (shape.distance(point), wall));
                if found.is_some() && (nearest.is_none() || found < nearest) {
                    nearest = found;
                }
            });
            let last = reach >= within || (area.contains(all.min) && area.contains(all.max));
            if last || nearest.is_some_and(|(distance, _)| distance <= reach) {
                return nearest.filter(|near| near.0 <= within).map(|near| (near.1, near.0));
            }
            reach = nearest.map_or(reach * 2.0, |(distance, _)| distance);
        }
    }

    /// Whether a disc can slide from one point to another with its centre never on a wall that
    /// blocks movement, and never nearer to one than `radius`.
    pub fn can_sweep(&self, from: Vec3, to: Vec3, radius: f64) -> bool {
        let Fixed { parts, index, tiles, .. } = &*self.fixed;
        let span = Bounds::around(from, radius).union(Bounds::around(to, radius));
        let stops = |shape: &Shape| {
            shape.bounds().touches(&span) && {
                let gap = shape.segment_distance(from, to);
                gap < radius || gap == 0.0
            }
        };
        let walled = index.lattice.walk((from, to), radius).any(|run| {
            index.any(run.row, run.columns, &span, |_, label| {
                let part = &parts[label.part()];
                self.blocks(WallId::new(part.wall), Channel::Movement) && stops(&part.shape)
            })
        });
        let tiled = |tiles: &Tiles| {
            tiles.lattice.walk((from, to), radius + tiles.slack).any(|run| {
                let mut solid = tiles.solid_in(run.row, run.columns);
                solid.any(|column| stops(&Shape::of_bounds(tiles.tile(column, run.row))))
            })
        };
        !walled && !tiles.as_ref().is_some_and(tiled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rect(a: [f32; 2], b: [f32; 2]) -> Wall {
        Wall::new(Shape::rect(a, b).unwrap())
    }

    /// Where the line is stopped, after checking that both ends agree on whether it is.
    fn stop(walls: &Walls, from: [f32; 3], to: [f32; 3]) -> Option<[f32; 3]> {
        let hit = walls.first_hit(from.into(), to.into(), Channel::Sight, &[]);
        assert_eq!(hit.is_some(), walls.any_hit(to.into(), from.into(), Channel::Sight, &[]));
        hit.map(|hit| hit.at.into())
    }

    fn two_tiles_that_meet_at_a_corner() -> Walls {
        let tiles = Tiles::new([0.0, 0.0], 1.0, [2, 2], |column, row| column != row).unwrap();
        Walls::with_tiles([], tiles).unwrap()
    }

    #[test]
    fn nothing_slips_between_tiles_that_meet_at_a_corner() {
        let walls = two_tiles_that_meet_at_a_corner();
        assert_eq!(stop(&walls, [0.5, 1.0, 0.5], [1.5, 1.0, 1.5]), Some([1.0; 3]));
        assert_eq!(stop(&walls, [0.5, 1.0, 0.5], [-9.0, 1.0, -9.0]), None);
    }

    #[test]
    fn a_low_wall_blocks_up_to_its_top() {
        let walls = Walls::new([rect([4.0, -1.0], [6.0, 1.0]).with_height(1.0)]).unwrap();
        for way in [1.0, -1.0] {
            let (near, far) = (5.0 - 5.0 * way, 5.0 + 7.0 * way);
            let edge = [5.0 + way, 1.0, 0.0];
            assert_eq!(stop(&walls, [near, 2.0, 0.0], [far, 0.0, 0.0]), Some(edge));
            assert_eq!(stop(&walls, [near, 2.0, 0.0], [far, 1e-30, 0.0]), None);
            assert!(stop(&walls, [near, 2.0, 1.0], [far, -0.1, 1.0]).is_some());
        }
        assert_eq!(stop(&walls, [5.0, 3.0, 0.0], [5.0, 0.0, 0.0]), Some([5.0, 1.0, 0.0]));
    }

    #[test]
    fn a_wall_as_thin_as_a_line_blocks_even_end_on() {
        let walls = Walls::new([rect([2.0, 0.0], [4.0, 0.0]).with_height(1.0)]).unwrap();
        assert_eq!(stop(&walls, [0.0; 3], [8.0, 4.0, 0.0]), Some([2.0, 1.0, 0.0]));
        assert_eq!(stop(&walls, [0.0; 3], [8.0, 4.1, 0.0]), None);
    }

    #[test]
    fn glass_tags_and_unmapped_walls_block_only_what_they_should() {
        let mut hedge = rect([3.0, -1.0], [4.0, 1.0]).with_tag("foliage");
        hedge.unmapped = true;
        let glass = rect([1.0, -1.0], [2.0, 1.0]).with_blocks([Channel::Movement]);
        let walls = Walls::new([glass, hedge]).unwrap();
        let (from, to) = (Vec3::xz(2.5, 0.0), Vec3::xz(9.0, 0.0));
        assert_eq!(stop(&walls, [0.0; 3], to.into()), Some([3.0, 0.0, 0.0]));
        assert!(!walls.any_hit(Vec3::ZERO, to, Channel::Sight, &["foliage".into()]));
        assert!(!walls.can_sweep(from, to, 0.5) && walls.mapped().can_sweep(from, to, 0.5));
        assert!(!walls.mapped().can_sweep(from, to, 0.51));
    }

    #[test]
    fn clearance_reaches_any_distance() {
        let walls = two_tiles_that_meet_at_a_corner();
        assert_eq!(walls.clearance(Vec3::xz(0.25, 0.5)), Some(0.5));
        assert_eq!(walls.clearance(Vec3::xz(302.0, -400.0)), Some(500.0));
        assert_eq!(Walls::default().clearance(Vec3::ZERO), None);
    }
}
