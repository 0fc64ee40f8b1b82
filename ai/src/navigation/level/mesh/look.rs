//! Finds the nodes that a straight line over the mesh reaches from one spot, a triangle at a time.

use super::graph::Graph;
use super::surface::{Flat, NONE, Spot, Surface, cross, flat, minus};

/// The directions, from `first` round to `last`, in which the look goes in at an edge.
#[derive(Clone, Copy, Debug)]
struct Cone {
    edge: u32,
    first: Flat,
    last: Flat,
}

#[derive(Debug)]
pub(super) struct Look {
    root: Flat,
    cones: Vec<Cone>,
}

impl Look {
    pub(super) fn new(surface: &Surface) -> Self {
        // A cone waits only at a triangle that the one in hand has come through.
        Self { root: [0.0; 2], cones: Vec::with_capacity(surface.triangles.len() + 3) }
    }

    /// Starts from a spot, and visits the nodes of its own triangle.
    pub(super) fn begin(
        &mut self,
        surface: &Surface,
        graph: &Graph,
        from: Spot,
        visit: impl FnMut(u32),
    ) {
        let triangle = &surface.triangles[from.triangle as usize];
        self.root = surface.root(from);
        self.cones.clear();
        for edge in (0..3).filter(|&edge| triangle.beyond[edge] != NONE) {
            let [first, last] = triangle.edge(edge).map(|corner| minus(flat(corner), self.root));
            self.cones.push(Cone { edge: triangle.beyond[edge], first, last });
        }
        graph.nodes_in(from.triangle).for_each(visit);
    }

    /// Goes through at most so many triangles, and says whether that was all.
    #[inline]
    pub(super) fn go_on(
        &mut self,
        surface: &Surface,
        graph: &Graph,
        most: usize,
        mut visit: impl FnMut(u32),
    ) -> bool {
        let (root, mut next) = (self.root, None);
        for _ in 0..most {
            let Some(Cone { edge, first, last }) = next.take().or_else(|| self.cones.pop()) else {
                break;
            };
            for node in graph.nodes_in(edge / 3) {
                let way = minus(flat(graph.nodes[node as usize].spot.at), root);
                if (cross(first, way) >= 0.0) & (cross(way, last) >= 0.0) {
                    visit(node);
                }
            }
            let (triangle, entry) = (&surface.triangles[edge as usize / 3], edge as usize % 3);
            let (near, far) = ([1, 2, 0][entry], [2, 0, 1][entry]);
            let apex = minus(flat(triangle.corners[far]), root);
            let (is_after_first, is_before_last) =
                (cross(first, apex) > 0.0, cross(apex, last) > 0.0);
            if is_after_first && triangle.beyond[near] != NONE {
                next = Some(Cone {
                    edge: triangle.beyond[near],
                    first,
                    last: if is_before_last { apex } else { last },
                });
            }
            if is_before_last && triangle.beyond[far] != NONE {
                let cone = Cone {
                    edge: triangle.beyond[far],
                    first: if is_after_first { apex } else { first },
                    last,
                };
                self.cones.extend(next.replace(cone));
            }
        }
        self.cones.extend(next);
        self.cones.is_empty()
    }
}
