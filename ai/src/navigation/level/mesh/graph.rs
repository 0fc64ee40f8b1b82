//! Which nodes a taut route can go straight between, and how far each is from a few landmarks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use wide::f32x4;

use super::look::Look;
use super::nodes::Node;
use super::surface::{NONE, Surface};
use crate::Error;

/// The most pairs of nodes that may see each other.
const MOST_SIGHTS: usize = 1 << 24;
const LANDMARKS: usize = 16;

/// Metres from each landmark, as seen from above and with every door and link free.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Bearings([f32x4; LANDMARKS / 4]);

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) to: u32,
    pub(super) length: f32,
}

#[derive(Debug)]
pub(super) struct Graph {
    /// In the order of their triangles.
    pub(super) nodes: Vec<Node>,
    /// Where each triangle's nodes start.
    node_starts: Vec<u32>,
    /// In the order of the nodes that they leave, and where each node's start.
    pub(super) edges: Vec<Edge>,
    edge_starts: Vec<u32>,
    /// The node at each end of each link, unless the link is not on the mesh.
    pub(super) link_nodes: Vec<u32>,
    pub(super) bearings: Vec<Bearings>,
    /// For each triangle, a number that it shares with all that a route could ever join it to.
    pub(super) islands: Vec<u32>,
}

impl Bearings {
    pub(super) const UNKNOWN: Self = Self([f32x4::from_array([f32::INFINITY; 4]); LANDMARKS / 4]);

    /// Takes in a way from a point with those bearings.
    #[inline]
    pub(super) fn shorten(&mut self, other: &Self, metres: f32) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.fast_min(other + f32x4::splat(metres));
        }
    }

    /// Metres that no route between the two points is shorter than.
    #[inline]
    pub(super) fn gap(&self, other: &Self) -> f32 {
        let gaps = self.0.iter().zip(other.0).map(|(own, other)| (*own - other).abs());
        let [a, b, c, d] = gaps.fold(f32x4::ZERO, f32x4::fast_max).to_array();
        a.max(b).max(c.max(d))
    }

    pub(super) fn is_known(&self) -> bool {
        self.0[0].to_array()[0].is_finite()
    }
}

impl Graph {
    pub(super) fn new(
        surface: &Surface,
        mut nodes: Vec<Node>,
        links: usize,
    ) -> Result<Self, Error> {
        nodes.sort_by_key(|node| node.spot.triangle);
        let triangles = 0..=surface.triangles.len() as u32;
        let node_starts = triangles
            .map(|it| nodes.partition_point(|node| node.spot.triangle < it) as u32)
            .collect();
        let mut link_nodes = vec![NONE; 2 * links];
        for (number, node) in (0..).zip(&nodes).filter(|(_, node)| node.link != NONE) {
            link_nodes[node.link as usize] = number;
        }
        let (edges, bearings, islands) = Default::default();
        let mut graph =
            Self { nodes, node_starts, edges, edge_starts: vec![0], link_nodes, bearings, islands };
        graph.islands = graph.find_islands(surface);
        // A route to a node need not be taut at that node itself, and landmarks measure such routes.
        let (mut look, mut onward, mut count) = (Look::new(surface), Vec::new(), 0);
        for number in 0..graph.nodes.len() {
            let (node, mut seen) =
                (graph.nodes[number], graph.seen_from(number, surface, &mut look));
            seen.retain(|&other| node.is_tangent(graph.nodes[other as usize].spot.at));
            let taut = seen
                .iter()
                .map(|&to| (to, &graph.nodes[to as usize]))
                .filter(|(_, it)| it.is_tangent(node.spot.at));
            graph.edges.extend(
                taut.map(|(to, it)| Edge { to, length: node.spot.at.distance(it.spot.at) as f32 }),
            );
            graph.edge_starts.push(graph.edges.len() as u32);
            count += seen.len();
            if count > MOST_SIGHTS {
                return Err(Error::Full {
                    what: "pairs of corners in view of each other",
                    capacity: MOST_SIGHTS,
                });
            }
            onward.push(seen);
        }
        graph.bearings = graph.survey(surface, &onward);
        Ok(graph)
    }

    #[inline]
    pub(super) fn nodes_in(&self, triangle: u32) -> Range<u32> {
        self.node_starts[triangle as usize]..self.node_starts[triangle as usize + 1]
    }

    #[inline]
    pub(super) fn edges_from(&self, node: u32) -> Range<usize> {
        self.edge_starts[node as usize] as usize..self.edge_starts[node as usize + 1] as usize
    }

    /// The node at the other end of the link that ends at this one.
    #[inline]
    pub(super) fn across(&self, node: u32) -> Option<u32> {
        self.link_nodes.get(self.nodes[node as usize].link as usize ^ 1).copied()
    }

    fn seen_from(&self, node: usize, surface: &Surface, look: &mut Look) -> Vec<u32> {
        let mut seen = Vec::new();
        look.begin(surface, self, self.nodes[node].spot, |other| seen.push(other));
        look.go_on(surface, self, usize::MAX, |other| seen.push(other));
        seen.retain(|&other| other as usize != node);
        seen
    }

    fn find_islands(&self, surface: &Surface) -> Vec<u32> {
        let mut islands = vec![NONE; surface.triangles.len()];
        for island in 0..islands.len() as u32 {
            let mut open = vec![island];
            while let Some(triangle) = open.pop() {
                if islands[triangle as usize] == NONE {
                    islands[triangle as usize] = island;
                    let beside = surface.triangles[triangle as usize]
                        .beyond
                        .into_iter()
                        .filter(|&it| it != NONE);
                    let linked = self.nodes_in(triangle).filter_map(|node| self.across(node));
                    open.extend(
                        beside
                            .map(|edge| edge / 3)
                            .chain(linked.map(|it| self.nodes[it as usize].spot.triangle)),
                    );
                }
            }
        }
        islands
    }

    /// Each island's next landmark is its node that is farthest from those before.
    fn survey(&self, surface: &Surface, onward: &[Vec<u32>]) -> Vec<Bearings> {
        let mut table = vec![[f32::INFINITY; LANDMARKS]; self.nodes.len()];
        let (mut look, at) = (Look::new(surface), |node: u32| self.nodes[node as usize].spot.at);
        for landmark in 0..LANDMARKS {
            let mut farthest = BTreeMap::<u32, (f32, u32)>::new();
            for (node, row) in (0..).zip(&table) {
                let nearest = row.iter().copied().fold(f32::INFINITY, f32::min);
                let best = farthest
                    .entry(self.islands[self.nodes[node as usize].spot.triangle as usize])
                    .or_insert((nearest, node));
                *best = if nearest > best.0 { (nearest, node) } else { *best };
            }
            let mut open: BinaryHeap<_> =
                farthest.values().map(|&(_, node)| Reverse((0_u32, node, true))).collect();
            farthest.values().for_each(|&(_, node)| table[node as usize][landmark] = 0.0);
            while let Some(Reverse((bits, node, is_landmark))) = open.pop() {
                let metres = f32::from_bits(bits);
                if metres > table[node as usize][landmark] {
                    continue;
                }
                let all_round = if is_landmark {
                    self.seen_from(node as usize, surface, &mut look)
                } else {
                    Vec::new()
                };
                let walks = onward[node as usize]
                    .iter()
                    .chain(&all_round)
                    .map(|&to| (to, at(node).floor_distance(at(to)) as f32));
                for (to, length) in walks.chain(self.across(node).map(|to| (to, 0.0))) {
                    if metres + length < table[to as usize][landmark] {
                        table[to as usize][landmark] = metres + length;
                        open.push(Reverse(((metres + length).to_bits(), to, false)));
                    }
                }
            }
        }
        let four = |row: &[f32], at: usize| {
            f32x4::from_array([0, 1, 2, 3].map(|lane| row[4 * at + lane].min(1e9)))
        };
        table.iter().map(|row| Bearings(std::array::from_fn(|at| four(row, at)))).collect()
    }
}
