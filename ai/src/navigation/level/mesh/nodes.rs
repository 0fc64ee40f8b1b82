//! The points at which a shortest route may turn, and the edges of the ground at which one may end.

use super::obstacles::Obstacles;
use super::surface::{NONE, Spot, Surface, cross, flat, minus};
use crate::geometry::{Bounds, Shape, Wall, maths};
use crate::navigation::level::Level;
use crate::navigation::route::{between, rounding};
use crate::{Error, Vec3};

/// Metres beyond the clearance at which a route passes a wall that is not baked in.
const BERTH: f64 = 0.01;
/// The most that a route turns at one node as it rounds such a wall, in degrees.
const ARC: f64 = 50.0;
/// The most nodes that such walls and terrain may bring. They hide nothing from each other, since
/// they may open, so the work grows with the square.
const MOST_LAID: usize = 4096;
/// Metres to a piece of shore that a wall may cut off.
const PIECE: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) spot: Spot,
    /// The directions in which its obstacle runs off. They are zero if a route may turn any way here.
    pub(super) sides: [[f32; 2]; 2],
    /// Whether that is the mesh's own edge. A route may start inside the clearance of any other.
    pub(super) is_baked: bool,
    /// Twice the number of the link that ends here, and one more for its far end.
    pub(super) link: u32,
}

/// A stretch of the edge of the ground, as it is while some wall is closed or always.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shore {
    pub(super) ends: [Vec3; 2],
    pub(super) triangle: u32,
}

/// Metres by which a corner's node stands inside the mesh, so that no route runs along its very edge.
#[inline]
fn inset(point: Vec3) -> f64 {
    (4.0 * rounding(point)).max(1e-4)
}

impl Node {
    pub(super) fn free(spot: Spot) -> Self {
        Self { spot, sides: [[0.0; 2]; 2], is_baked: false, link: NONE }
    }

    /// Whether the line through it and a point only grazes its obstacle, as a taut route does.
    #[inline]
    pub(super) fn is_tangent(&self, point: Vec3) -> bool {
        let (way, slack) = (minus(flat(point), flat(self.spot.at)), 4.0 * inset(self.spot.at));
        let [one, other] = self.sides.map(|side| cross(way, side.map(f64::from)));
        !(one > slack && other < -slack || one < -slack && other > slack)
    }

    /// Whether a taut route could come here straight from one of its ends.
    #[inline]
    pub(super) fn suits_end(&self, end: Vec3) -> bool {
        !self.is_baked || self.is_tangent(end)
    }
}

/// A node at each corner of the mesh that juts into it.
pub(super) fn corners(surface: &Surface) -> impl Iterator<Item = Node> {
    let edges = 0..3 * surface.triangles.len() as u32;
    let starts = edges
        .filter(|&edge| surface.triangles[edge as usize / 3].beyond[edge as usize % 3] == NONE);
    starts.filter_map(|first| {
        let corner = |edge: u32, on: u32| {
            surface.triangles[edge as usize / 3].corners[(edge + on) as usize % 3]
        };
        let (at, before) = (corner(first, 0), |edge: u32| {
            surface.triangles[edge as usize / 3].beyond[(edge as usize + 2) % 3]
        });
        // The triangles round the corner, each by its edge that starts there.
        let fan =
            std::iter::successors(Some(first), |&edge| Some(before(edge)).filter(|&it| it != NONE));
        let angle = |edge| {
            let [one, other] = [1, 2].map(|on| minus(flat(corner(edge, on)), flat(at)));
            maths::degrees(maths::atan2(cross(one, other), one[0] * other[0] + one[1] * other[1]))
        };
        let whole = Some(fan.clone().map(angle).sum::<f64>()).filter(|&it| it > 180.0 + 1e-7)?;
        let mut turned = 0.0;
        let middle = fan.clone().find(|&edge| {
            turned += angle(edge);
            turned >= whole / 2.0
        })?;
        let sides = [at.heading_to(corner(first, 1))?, at.heading_to(corner(fan.last()?, 2))?];
        let spot = surface.spot(middle / 3, at + sides[0].turned(whole / 2.0) * inset(at) as f32);
        let sides = if whole < 360.0 { sides.map(Into::into) } else { [[0.0; 2]; 2] };
        Some(Node { spot, sides, is_baked: true, link: NONE })
    })
}

/// The corners of a polygon that holds all within `away` of a shape, in order. Each comes with the
/// directions of the polygon's sides there, or none at a hollow corner.
fn grown(shape: &Shape, away: f64) -> Vec<(Vec3, Option<[Vec3; 2]>)> {
    let mut outline = shape.outline().to_vec();
    if shape.edges().map(|(a, b)| cross(flat(a), flat(b))).sum::<f64>() < 0.0 && !shape.is_rect() {
        outline.reverse();
    }
    let heading = |side: usize| match shape.is_rect() {
        true => Vec3::EAST.turned(90.0 * side as f64),
        false => outline[side % outline.len()]
            .heading_to(outline[(side + 1) % outline.len()])
            .unwrap_or(Vec3::EAST),
    };
    let mut points = Vec::new();
    for side in 0..outline.len() {
        let (corner, coming) = (outline[(side + 1) % outline.len()], heading(side));
        let turn = coming.turn_to(heading(side + 1));
        if turn <= 0.0 {
            points.extend(
                [coming, heading(side + 1)]
                    .map(|it| (corner + it.turned(-90.0) * away as f32, None)),
            );
            continue;
        }
        let count = libm::ceil(turn / ARC);
        let (each, stretch) = (turn / count, maths::sin_cos_degrees(turn / count / 2.0).1);
        points.extend((0..count as u32).map(|step| {
            let before = coming.turned(each * f64::from(step));
            (
                corner + before.turned(each / 2.0 - 90.0) * (away / stretch) as f32,
                Some([-before, before.turned(each)]),
            )
        }));
    }
    points
}

fn panels<'a>(
    level: &'a Level,
    obstacles: &'a Obstacles,
) -> impl Iterator<Item = (&'a Wall, &'a Shape)> {
    let walls = obstacles.panels.iter().filter_map(|it| level.walls.list().get(it.wall.index()?));
    walls.flat_map(|wall| wall.shapes.iter().map(move |shape| (wall, shape)))
}

/// Nodes round the walls that are not baked in, and round terrain, on each storey that they are on.
pub(super) fn laid(
    surface: &Surface,
    level: &Level,
    obstacles: &Obstacles,
) -> Result<Vec<Node>, Error> {
    let (mut nodes, away) = (Vec::<Node>::new(), f64::from(level.clearance) + BERTH);
    let mut add = |point: Vec3, sides: [Vec3; 2], suits: &dyn Fn(Vec3) -> bool| {
        let first = nodes.len();
        surface.any_at(point, |spot| {
            // A point on an edge is in two triangles.
            if suits(spot.at) && !nodes[first..].iter().any(|it| it.spot.at.is_level_with(spot.at))
            {
                nodes.push(Node { sides: sides.map(Into::into), ..Node::free(spot) });
            }
            false
        });
        let what = "turns round terrain and walls that may open";
        if nodes.len() > MOST_LAID {
            Err(Error::Full { what, capacity: MOST_LAID })
        } else {
            Ok(())
        }
    };
    for (wall, shape) in panels(level, obstacles) {
        let suits = |at: Vec3| {
            wall.is_level_with(at.y, level.height, level.step)
                && wall.shapes.iter().all(|it| it.distance(at) >= level.keep())
        };
        grown(shape, away)
            .into_iter()
            .try_for_each(|(point, sides)| sides.map_or(Ok(()), |it| add(point, it, &suits)))?;
    }
    let patches = obstacles.tiles.iter().chain(&level.terrain).map(|(shape, _)| shape);
    for (index, shape) in patches.clone().enumerate() {
        // One that lies over another may be the cheaper, so routes may turn inside it too.
        let is_over = index >= obstacles.tiles.len()
            && patches.clone().take(index).any(|it| it.bounds().touches(&shape.bounds()));
        let corners = shape.outline();
        for (at, &corner) in corners.iter().enumerate() {
            let [back, on] = [corners.len() - 1, 1].map(|step| {
                corner.heading_to(corners[(at + step) % corners.len()]).unwrap_or_default()
            });
            let across = Vec3::ZERO.heading_to(back + on).unwrap_or(on.turned(90.0)) * BERTH as f32;
            for point in [corner + across, corner - across]
                .into_iter()
                .filter(|&it| is_over || !shape.covers(it))
            {
                add(point, [Vec3::ZERO; 2], &|at| shape.contains(corner.with_y(at.y)))?;
            }
        }
    }
    Ok(nodes)
}

pub(super) fn shores(surface: &Surface, level: &Level, obstacles: &Obstacles) -> Vec<Shore> {
    let pieces = |[from, to]: [Vec3; 2], is_cut: bool| {
        let count = if is_cut {
            libm::ceil(from.floor_distance(to) / PIECE).clamp(1.0, 256.0)
        } else {
            1.0
        };
        (0..count as u32)
            .map(move |it| [it, it + 1].map(|end| between(from, to, f64::from(end) / count)))
    };
    let mut shores = Vec::new();
    for (triangle, it) in (0..).zip(&surface.triangles) {
        for edge in (0..3).filter(|&edge| it.beyond[edge] == NONE).map(|edge| it.edge(edge)) {
            let mut is_cut = false;
            obstacles.visit_near(Bounds::new(edge[0], edge[1]), |_| is_cut = true);
            shores.extend(pieces(edge, is_cut).map(|ends| Shore { ends, triangle }));
        }
    }
    for (wall, shape) in panels(level, obstacles) {
        let round = grown(shape, f64::from(level.clearance) + BERTH);
        let sides = round.iter().zip(round.iter().cycle().skip(1)).map(|(a, b)| [a.0, b.0]);
        for ends in sides.flat_map(|side| pieces(side, true)) {
            surface.any_at(between(ends[0], ends[1], 0.5), |Spot { at, triangle }| {
                if wall.is_level_with(at.y, level.height, level.step) {
                    shores.push(Shore { ends: ends.map(|end| end.with_y(at.y)), triangle });
                }
                false
            });
        }
    }
    shores
}
