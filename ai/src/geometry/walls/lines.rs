//! What blocks a line.

use std::cell::Cell;
use std::ops::Range;

use super::{Fixed, Label, WallShape, Walls};
use crate::Name;
use crate::geometry::lattice::Run;
use crate::geometry::{Bounds, Channel, Hit, Shape, Sightline, Vec3, WallId, exact};

/// A ray, and the box round it.
struct Line<'a> {
    from: Vec3,
    to: Vec3,
    span: Bounds,
    channel: Channel,
    ignore: &'a [Name],
}

impl Walls {
    /// Whether a wall that has none of the `ignore` tags blocks the line.
    pub fn any_hit(&self, from: Vec3, to: Vec3, channel: Channel, ignore: &[Name]) -> bool {
        let Fixed { parts, index, meshes, tiles, .. } = &*self.fixed;
        let line = Line { from, to, span: Bounds::new(from, to), channel, ignore };
        let (columns, mut rows) = index.lattice.cover(&line.span, 0.0);
        // A short line has few cells beside it, and they cost less to test than to leave out.
        let walled = if parts.is_empty() {
            false
        } else if columns.len() <= 3 && rows.len() <= 3 {
            index.prefetch(rows.end - 1, columns.start);
            rows.any(|row| self.any_blocker(&line, row, columns.clone(), |_| true))
        } else {
            self.any_along(&line)
        };
        walled
            || tiles.as_ref().is_some_and(|tiles| tiles.any_along(from, to))
            || meshes.is_some() && self.any_face(from, to, channel, ignore, |_, _| true)
    }

    /// Settles the lines that are short, and that plainly miss every wall or cross a plain one.
    pub(in crate::geometry) fn settle(&self, lines: &mut [Sightline]) {
        let Fixed { index, sieve, meshes: None, tiles: None, .. } = &*self.fixed else { return };
        let blocks =
            |it: Label| it.fills_its_bounds() & self.blocks(WallId::new(it.wall), Channel::Sight);
        sieve.sift(index, lines, blocks);
    }

    /// Offers `visit` each wall whose triangles block a line, and how far along, until it answers true.
    #[inline(never)]
    pub(super) fn any_face(
        &self,
        from: Vec3,
        to: Vec3,
        channel: Channel,
        ignore: &[Name],
        mut visit: impl FnMut(WallId, f64) -> bool,
    ) -> bool {
        let Some(meshes) = &self.fixed.meshes else { return false };
        meshes.any_along(from, to, |wall| {
            let id = WallId::new(wall);
            self.blocks(id, channel)
                && !self.has_any_tag(wall, ignore)
                && self
                    .faces(wall)
                    .is_some_and(|it| it.any_crossing(from, to, |part| visit(id, part)))
        })
    }

    fn has_any_tag(&self, wall: u32, tags: &[Name]) -> bool {
        tags.iter().any(|tag| self.fixed.walls[wall as usize].tags.contains(tag))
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
        let keep = |hit| first.set(first.get().filter(|&first| first < hit).or(Some(hit)));
        let offer = |wall, shape: &Shape, base: f32, height| {
            let Some([start, end]) = exact::above(base, from, to) else { return };
            let part = exact::entry(shape, height, start, end);
            if [start, end] == [from, to] {
                return keep((part, wall));
            }
            keep(((from.distance(start) + part * start.distance(end)) / from.distance(to), wall));
        };
        self.any_face(from, to, line.channel, line.ignore, |wall, part| {
            keep((part, wall));
            false
        });
        for run in index.lattice.walk((from, to), 0.0).take_while(may_be_first) {
            self.any_blocker(line, run.row, run.columns, |label| {
                let part = &parts[label.part()];
                offer(WallId::new(part.wall), &part.shape, part.base, part.height);
                false
            });
        }
        if let Some(tiles) = tiles {
            for run in tiles.lattice.walk((from, to), tiles.slack).take_while(may_be_first) {
                for column in tiles.touched(&run, from, to) {
                    let tile = Shape::of_bounds(tiles.tile(column, run.row));
                    offer(
                        WallId::of_tile(column, run.row),
                        &tile,
                        f32::NEG_INFINITY,
                        f32::INFINITY,
                    );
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
        let WallShape { wall, base, height, ref shape, is_footprint } = self.fixed.parts[part];
        let &Line { from, to, ignore, .. } = line;
        if is_footprint || self.has_any_tag(wall, ignore) {
            false
        } else if from.y >= base && to.y >= base {
            exact::touches_within_bounds(shape, height, from, to)
        } else {
            exact::above(base, from, to).is_some_and(|[a, b]| exact::touches(shape, height, a, b))
        }
    }
}
