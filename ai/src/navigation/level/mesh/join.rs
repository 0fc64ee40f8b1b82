//! Finds which triangles share an edge.

use std::collections::BTreeMap;

use super::NavMesh;
use super::surface::{NONE, Triangle};
use crate::geometry::index::Index;
use crate::geometry::{Bounds, gap};
use crate::navigation::route::between;
use crate::{Error, Vec3};

/// Metres, across and in height, within which two corners are one. Engines round each tile of a
/// navmesh by itself.
const SAME: f64 = 0.002;
const SAME_HEIGHT: f32 = 0.15;

/// Each corner once.
#[derive(Default)]
struct Corners {
    points: Vec<Vec3>,
    /// By the square that each is in.
    filed: BTreeMap<[i64; 2], Vec<u32>>,
}

impl Corners {
    fn number(&mut self, point: Vec3) -> u32 {
        let square = |dx: f64, dz: f64| {
            [f64::from(point.x) + dx, f64::from(point.z) + dz]
                .map(|it| libm::floor(it / (2.0 * SAME)) as i64)
        };
        let near = [(0.0, 0.0), (-SAME, -SAME), (-SAME, SAME), (SAME, -SAME), (SAME, SAME)];
        let filed = near.into_iter().filter_map(|(dx, dz)| self.filed.get(&square(dx, dz)));
        let known = filed.flatten().copied().find(|&it| is_same(self.points[it as usize], point));
        known.unwrap_or_else(|| {
            self.filed.entry(square(0.0, 0.0)).or_default().push(self.points.len() as u32);
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }

    fn triangle(&self, corners: [u32; 3]) -> Triangle {
        Triangle { corners: corners.map(|it| self.points[it as usize]), beyond: [NONE; 3] }
    }
}

fn is_same(a: Vec3, b: Vec3) -> bool {
    a.floor_distance(b) <= SAME && (a.y - b.y).abs() <= SAME_HEIGHT
}

/// The triangles with their neighbours, each with the label of the one that it was cut from.
pub(super) fn join<T: Copy>(given: Vec<([Vec3; 3], T)>) -> Result<Vec<(Triangle, T)>, Error> {
    if given.len() > NavMesh::MAX_TRIANGLES {
        return Err(Error::Full {
            what: "triangles in a navmesh",
            capacity: NavMesh::MAX_TRIANGLES,
        });
    }
    let (mut corners, mut faces, mut seen) = (Corners::default(), Vec::new(), BTreeMap::new());
    for (points, label) in given {
        let [a, b, c] = points.map(|point| corners.number(point));
        let face = [[a, b, c], [a, c, b]].into_iter().find(|&it| corners.triangle(it).has_area());
        let mut sorted = [a, b, c];
        sorted.sort_unstable();
        // A file may have each face twice, for its two sides.
        faces.extend(face.filter(|_| seen.insert(sorted, ()).is_none()).map(|face| (face, label)));
    }
    // A cut mends one edge of a triangle.
    for _ in 0..3 {
        faces = cut(&faces, &corners);
    }
    let joined = faces.iter().zip(neighbours(&faces));
    Ok(joined
        .map(|(&(face, label), beyond)| (Triangle { beyond, ..corners.triangle(face) }, label))
        .collect())
}

fn neighbours<T>(faces: &[([u32; 3], T)]) -> Vec<[u32; 3]> {
    let (mut beyond, mut open) = (vec![[NONE; 3]; faces.len()], BTreeMap::new());
    for edge in 0..3 * faces.len() {
        let [from, to] = [edge, edge + 1].map(|corner| faces[edge / 3].0[corner % 3]);
        match open.remove(&(to, from)) {
            Some(other) => {
                beyond[edge / 3][edge % 3] = other;
                beyond[other as usize / 3][other as usize % 3] = edge as u32;
            }
            None => _ = open.insert((from, to), edge as u32),
        }
    }
    beyond
}

/// Cuts triangles where another's corner lies along an edge that has no neighbour.
fn cut<T: Copy>(faces: &[([u32; 3], T)], corners: &Corners) -> Vec<([u32; 3], T)> {
    let (beyond, at) = (neighbours(faces), |corner: u32| corners.points[corner as usize]);
    let open = |face: usize| {
        let ([a, b, c], beyond) = (faces[face].0, beyond[face]);
        let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter().zip(beyond);
        turns.filter(|(_, beyond)| *beyond == NONE).map(|(turned, _)| turned)
    };
    let loose: Vec<u32> = (0..faces.len()).flat_map(open).map(|[from, ..]| from).collect();
    let boxes: Vec<_> = loose.iter().map(|&it| Bounds::around(at(it), SAME)).collect();
    let index = Index::new(&boxes, |it| loose[it]);
    let fan = |[from, to, apex]: [u32; 3]| {
        let (start, end, mut along) = (at(from), at(to), vec![from, to]);
        index.touching(&Bounds::new(start, end), |corner| {
            let part = start.floor_distance(at(corner)) / start.floor_distance(end);
            let is_on_it = gap(at(corner), start, end) <= SAME / 2.0
                && (between(start, end, part).y - at(corner).y).abs() <= SAME_HEIGHT;
            along.extend(Some(corner).filter(|&it| is_on_it && part < 1.0 && it != apex));
        });
        along.sort_by(|&a, &b| start.floor_distance(at(a)).total_cmp(&start.floor_distance(at(b))));
        along.dedup();
        let pieces: Vec<_> = along.windows(2).map(|ends| [ends[0], ends[1], apex]).collect();
        (pieces.len() > 1 && pieces.iter().all(|&it| corners.triangle(it).has_area()))
            .then_some(pieces)
    };
    let pieces = faces.iter().enumerate().flat_map(|(face, &(whole, label))| {
        open(face).find_map(fan).unwrap_or(vec![whole]).into_iter().map(move |it| (it, label))
    });
    pieces.collect()
}
