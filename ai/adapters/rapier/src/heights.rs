//! How high a solid stands over each part of its footprint. A wall in courses is as high as the
//! last of them, and a counter under a canopy no higher than itself.

use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls};
use stakeout_ai::{Error, Vec3};

use crate::footprint::Piece;

/// Metres. Pieces that are nearer than this rest on one another.
const SEAM: f32 = 0.01;

/// The outlines that stand in the slab, each with its height.
pub(crate) fn standing(pieces: Vec<Piece>) -> Result<Vec<(Shape, f32)>, Error> {
    let part = |piece: &Piece, top: f32| (piece.outline.clone(), top.max(0.0));
    if !pieces.iter().any(|piece| piece.is_overhead) {
        return Ok(pieces.iter().map(|piece| part(piece, piece.heights.end)).collect());
    }
    let index = Walls::new(pieces.iter().map(|piece| Wall::new(piece.outline.clone())))?;
    let stack = Stack { pieces: &pieces, index };
    let tops: Vec<_> = pieces.iter().map(|piece| stack.top_over(piece)).collect();
    // A tower adds to the height of its base. It must lie within one piece, to add no footprint.
    let rises = |piece: &Piece, top: f32| {
        let holds = |base: &usize| samples(piece).all(|it| pieces[*base].outline.contains(it));
        let bases = stack.at(centre(piece)).into_iter().filter(|it| !pieces[*it].is_overhead);
        let tallest = bases.filter(holds).map(|base| tops[base]).reduce(f32::max);
        tallest.is_some_and(|base| base < piece.heights.end) && top >= piece.heights.end
    };
    let kept = pieces.iter().zip(&tops).filter(|(it, top)| !it.is_overhead || rises(it, **top));
    Ok(kept.map(|(piece, top)| part(piece, *top)).collect())
}

struct Stack<'a> {
    pieces: &'a [Piece],
    /// A wall for each piece.
    index: Walls,
}

impl Stack<'_> {
    /// The pieces over a point, from the lowest.
    fn at(&self, point: Vec3) -> Vec<usize> {
        let mut found = Vec::new();
        self.index.visit_near(Bounds::new(point, point), |wall, shape| {
            found.extend(wall.index().filter(|_| shape.contains(point)));
        });
        found.sort_by(|a, b| {
            self.pieces[*a].heights.start.total_cmp(&self.pieces[*b].heights.start)
        });
        found
    }

    /// The height to which the solid rises from the slab with no gap, all over the piece.
    fn top_over(&self, piece: &Piece) -> f32 {
        let own = if piece.is_overhead { f32::NEG_INFINITY } else { piece.heights.end };
        let column = |point| {
            self.at(point).into_iter().map(|it| &self.pieces[it]).fold(own, |top, next| {
                let rests = !next.is_overhead || next.heights.start <= top + SEAM;
                if rests { top.max(next.heights.end) } else { top }
            })
        };
        samples(piece).map(column).fold(f32::INFINITY, f32::min)
    }
}

fn centre(piece: &Piece) -> Vec3 {
    let corners = piece.outline.outline();
    corners.iter().fold(Vec3::ZERO, |sum, &it| sum + it) * (1.0 / corners.len() as f32)
}

/// Its centre, and points just inside its corners.
fn samples(piece: &Piece) -> impl Iterator<Item = Vec3> {
    let centre = centre(piece);
    let corners = piece.outline.outline().iter();
    corners.map(move |&corner| centre + (corner - centre) * 0.95).chain([centre])
}
