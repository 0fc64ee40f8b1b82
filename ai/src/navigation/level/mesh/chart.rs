//! A level and its mesh, made ready for searches. It never changes, so navigators share it.

use std::sync::{Arc, Mutex, PoisonError};

use super::NavMesh;
use super::graph::Graph;
use super::nodes::{self, Node, Shore};
use super::obstacles::{Leg, Obstacles};
use super::surface::{Spot, Surface};
use crate::geometry::STOREY;
use crate::navigation::level::Level;
use crate::navigation::level::journal::Moment;
use crate::navigation::{Abilities, Failure, Link, Request};
use crate::{Error, Vec3};

/// A point at which a route starts or ends, or leaves the mesh by a link. One that is too near a
/// wall or a drop to be on the mesh is joined to it by a short straight line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct End {
    pub(super) at: Vec3,
    pub(super) spot: Spot,
}

/// Which ground a point stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Seek {
    /// That of its own storey.
    Storey,
    /// That which it would fall to.
    Below,
    /// That which is nearest in height.
    Nearest,
}

#[derive(Debug)]
pub(super) struct Chart {
    pub(super) level: Level,
    pub(super) mesh: NavMesh,
    pub(super) obstacles: Obstacles,
    pub(super) graph: Graph,
    pub(super) shores: Vec<Shore>,
    /// The two ends of each link that is on the mesh, and the abilities that it needs.
    pub(super) links: Vec<Option<([End; 2], Abilities)>>,
    /// For each node, metres to the nearest end of a link as seen from above.
    pub(super) to_link: Vec<f32>,
    /// The panels that each edge meets, doubled and one more where it starts clear of them; and
    /// where each edge's start. Both are empty if there are no panels.
    met: Vec<u32>,
    met_starts: Vec<u32>,
    pub(super) has_terrain: bool,
    /// Those that have been made for wider bodies.
    wider: Mutex<Vec<Arc<Chart>>>,
}

impl End {
    pub(super) fn lead(&self) -> f64 {
        self.at.distance(self.spot.at)
    }
}

impl Chart {
    pub(super) fn new(mut level: Level, mesh: NavMesh) -> Result<Self, Error> {
        level.validate()?;
        level.walls = level.walls.for_bodies(level.height, Some(level.step));
        let (obstacles, surface) = (Obstacles::new(&level)?, &*mesh.0);
        let mut nodes = nodes::laid(surface, &level, &obstacles)?;
        nodes.extend(nodes::corners(surface));
        let mut links = Vec::new();
        for (number, link) in (0..).step_by(2).zip(&level.links) {
            let ends = link_ends(link, surface, &level);
            // A wide body may not fit where a link ends.
            let ends = if level.is_tight { ends.ok() } else { Some(ends?) };
            nodes.extend(
                (number..)
                    .zip(ends.iter().flatten())
                    .map(|(link, end)| Node { link, ..Node::free(end.spot) }),
            );
            links.push(ends.map(|ends| (ends, obstacles.abilities(&link.gate.needs))));
        }
        let graph = Graph::new(surface, nodes, links.len())?;
        let (mut met, mut met_starts) = (Vec::new(), Vec::new());
        for (number, node) in (0..).zip(&graph.nodes).filter(|_| !obstacles.panels.is_empty()) {
            for edge in &graph.edges[graph.edges_from(number)] {
                let leg = Leg {
                    from: node.spot,
                    to: graph.nodes[edge.to as usize].spot.at,
                    is_free: [false; 2],
                };
                met_starts.push(met.len() as u32);
                obstacles.visit_met(leg, &level, surface, |panel, enters| {
                    met.push(2 * panel as u32 + u32::from(enters));
                });
            }
        }
        met_starts.extend(met_starts.last().map(|_| met.len() as u32));
        let mut chart = Self {
            shores: nodes::shores(surface, &level, &obstacles),
            has_terrain: !(obstacles.tiles.is_empty() && level.terrain.is_empty()),
            to_link: Vec::new(),
            wider: Mutex::default(),
            level,
            mesh,
            obstacles,
            graph,
            links,
            met,
            met_starts,
        };
        chart.to_link =
            chart.graph.nodes.iter().map(|node| chart.nearest_link(node.spot.at)).collect();
        Ok(chart)
    }

    /// One for a body that is wider than the clearance. A mesh that can't be baked again stays as it is.
    pub(super) fn widened(&self, radius: f32) -> Result<Arc<Self>, Error> {
        let mut known = self.wider.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(chart) = known.iter().find(|it| it.level.clearance == radius) {
            return Ok(Arc::clone(chart));
        }
        let (level, mesh) = (self.level.widened(radius), self.mesh.clone());
        // Where the body fits nowhere, it is better to have no route than those of a smaller body.
        #[cfg(feature = "bake")]
        let mesh =
            mesh.widened(&level).map_or(mesh, |baked| baked.unwrap_or_else(|_| NavMesh::empty()));
        Self::new(level, mesh).map(Arc::new).inspect(|chart| known.push(Arc::clone(chart)))
    }

    #[inline]
    pub(super) fn surface(&self) -> &Surface {
        &self.mesh.0
    }

    pub(super) fn nearest_link(&self, point: Vec3) -> f32 {
        let ends = self.links.iter().flatten().flat_map(|(ends, _)| ends);
        ends.map(|end| end.spot.at.floor_distance(point) as f32).fold(f32::INFINITY, f32::min)
    }

    pub(super) fn island(&self, spot: Spot) -> u32 {
        self.graph.islands[spot.triangle as usize]
    }

    /// Where a point is, if a body can get from there onto the mesh. One with no height is nearest to `near`.
    pub(super) fn place(
        &self,
        point: Vec3,
        near: Vec3,
        seek: Seek,
        moment: &Moment,
    ) -> Option<End> {
        let (point, seek) =
            if point.has_height() { (point, seek) } else { (point.with_y(near.y), Seek::Nearest) };
        let is_clear = |from, to| moment.walls.can_sweep(from, to, 0.0);
        place(point, seek, self.surface(), &self.level, is_clear)
            .filter(|end| is_clear(end.at, end.at))
    }

    /// The ends of a route. A start in the air is taken to fall.
    pub(super) fn ends(
        &self,
        request: &Request,
        moment: &Moment,
    ) -> (Result<End, Failure>, Result<End, Failure>) {
        let start = self.place(request.from, request.to, Seek::Below, moment);
        let goal =
            self.place(request.to, start.map_or(request.from, |it| it.at), Seek::Storey, moment);
        (start.ok_or(Failure::StartBlocked), goal.ok_or(Failure::GoalBlocked))
    }

    /// The cost of a leg that stays on the mesh, unless a wall stops it.
    pub(super) fn cost(&self, leg: Leg, moment: &Moment, request: &Request) -> Option<f64> {
        let mut tolls = Some(0.0);
        self.obstacles.visit_met(leg, &self.level, self.surface(), |panel, enters| {
            let toll = self.obstacles.panels[panel].toll(enters, moment, request);
            tolls = tolls.zip(toll).map(|(tolls, toll)| tolls + toll);
        });
        Some(tolls? + leg.from.at.distance(leg.to) * self.ground(leg.from.at, leg.to, moment))
    }

    /// The same for an edge of the graph.
    #[inline]
    pub(super) fn edge_cost(
        &self,
        from: u32,
        index: usize,
        moment: &Moment,
        request: &Request,
    ) -> Option<f64> {
        let (edge, mut tolls) = (self.graph.edges[index], 0.0);
        if let Some(&[start, end]) = self.met_starts.get(index..index + 2) {
            for &met in &self.met[start as usize..end as usize] {
                tolls +=
                    self.obstacles.panels[met as usize / 2].toll(met % 2 == 1, moment, request)?;
            }
        }
        let at = |node: u32| self.graph.nodes[node as usize].spot.at;
        let ground =
            if self.has_terrain { self.ground(at(from), at(edge.to), moment) } else { 1.0 };
        Some(tolls + f64::from(edge.length) * ground)
    }

    fn ground(&self, from: Vec3, to: Vec3, moment: &Moment) -> f64 {
        1.0 + if self.has_terrain {
            self.obstacles.surcharge(from, to, &self.level, moment)
        } else {
            0.0
        }
    }

    /// A link by the number of the end that it is taken from, with its ends in that order, if a body can take it.
    pub(super) fn link(&self, end: u32, can: Abilities) -> Option<(&Link, [End; 2])> {
        let (ends, needs) = (*self.links.get(end as usize / 2)?)?;
        let (link, first) = (&self.level.links[end as usize / 2], end as usize % 2);
        (can.0 & needs.0 == needs.0 && (first == 0 || !link.one_way))
            .then(|| (link, [ends[first], ends[1 - first]]))
    }

    /// The node that a link leads to from this one, and its cost.
    pub(super) fn jump(&self, node: u32, request: &Request) -> Option<(u32, f64)> {
        let (link, [from, to]) = self.link(self.graph.nodes[node as usize].link, request.can)?;
        let across = link
            .gate
            .takes
            .map_or(from.at.distance(to.at), |it| it.seconds() * f64::from(request.speed));
        Some((self.graph.across(node)?, from.lead() + across + to.lead()))
    }
}

/// Metres from the mesh, as seen from above, within which a point may be joined to it.
pub(super) fn reach(level: &Level) -> f64 {
    1.5 * f64::from(level.clearance) + 0.5
}

/// Whether a point stands for ground at this height.
pub(super) fn is_sought(point: Vec3, height: f32, seek: Seek, level: &Level) -> bool {
    // A mesh may lie a little above the ground that it stands for.
    seek == Seek::Nearest
        || height <= point.y + level.step.max(0.6)
            && (seek == Seek::Below || point.y - height < STOREY)
}

fn place(
    point: Vec3,
    seek: Seek,
    surface: &Surface,
    level: &Level,
    is_clear: impl Fn(Vec3, Vec3) -> bool,
) -> Option<End> {
    let suits = |on_mesh: Vec3, needs_ground: bool| {
        let at = point.with_y(on_mesh.y);
        // An engine's mesh may come with no other ground to go by.
        let mut is_borne = !needs_ground
            || surface.baked.is_none()
            || !level.walls.has_faces() && !level.has_floor;
        let mut is_joined = || {
            is_borne |= level.has_floor
                && at.floor_distance(level.floor.nearest(at)) <= level.slack()
                && at.y.abs() <= level.step;
            level.walls.heights_at(at, |it| {
                is_borne |= (it - at.y).abs() <= level.step + at.floor_distance(on_mesh) as f32
                    && is_sought(point, it, seek, level)
            });
            is_borne
                && is_clear(at, on_mesh)
                && !level.walls.has_faces_between(at, on_mesh, level.height / 2.0)
        };
        is_sought(point, at.y, seek, level) && (at == on_mesh || is_joined())
    };
    let find = |needs_ground| surface.find(point, reach(level), |it| suits(it, needs_ground));
    // A body may stand with its centre just past an edge.
    let spot = find(true).or_else(|| (seek == Seek::Below).then(|| find(false))?);
    spot.map(|spot| End { at: point.with_y(spot.at.y), spot })
}

/// An end may be just past an edge, as the top of a ladder is.
fn link_ends(link: &Link, surface: &Surface, level: &Level) -> Result<[End; 2], Error> {
    let end = |point: Vec3, near: Vec3| {
        point.finite("an end of a link")?;
        let (point, seek) = if point.has_height() {
            (point, Seek::Storey)
        } else {
            (point.with_y(near.y), Seek::Nearest)
        };
        let loosely =
            || surface.find(point, reach(level), |at| is_sought(point, at.y, seek, level));
        let end = place(point, seek, surface, level, |_, _| true)
            .or_else(|| loosely().map(|spot| End { at: spot.at, spot }));
        end.ok_or(Error::Unknown {
            what: "ground to stand on at an end of the link",
            name: link.name,
        })
    };
    let from = end(link.from, link.to)?;
    Ok([from, end(link.to, from.at)?])
}
