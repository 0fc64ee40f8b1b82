//! Finds the actors near a point, with none of the runtime's index.

use stakeout_ai::Vec3;

/// Metres from the north edge of a band to its south edge.
const BAND: f32 = 16.0;

/// Each actor's band, place and number: by band, and within each from west to east.
#[derive(Clone, Default)]
pub(crate) struct Whereabouts(Vec<(i32, Vec3, usize)>);

impl Whereabouts {
    pub(crate) fn renew(&mut self, actors: impl Iterator<Item = (Vec3, usize)>) {
        self.0.clear();
        self.0.extend(actors.map(|(at, actor)| (band(at.z), at, actor)));
        self.sort();
    }

    fn sort(&mut self) {
        self.0.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.x.total_cmp(&b.1.x)));
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Those in the square that reaches this far from a point.
    pub(crate) fn near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = usize> {
        let (west, east, last) = (point.x - reach, point.x + reach, band(point.z + reach));
        let (mut rest, mut from) = (&self.0[..], band(point.z - reach));
        std::iter::from_fn(move || {
            loop {
                let &(band, at, actor) = rest.first().filter(|it| it.0 <= last)?;
                from = from.max(band + i32::from(at.x > east));
                if (band, at.x) < (from, west) {
                    rest = &rest[rest.partition_point(|it| (it.0, it.1.x) < (from, west))..];
                    continue;
                }
                rest = &rest[1..];
                if (at.z - point.z).abs() <= reach {
                    return Some(actor);
                }
            }
        })
    }
}

/// The same for bodies of any width. Each class of size is kept apart with its largest radius, so
/// that a wide one does not widen the search for the rest.
#[derive(Default, Clone)]
pub(crate) struct Discs([(Whereabouts, f32); SIZES]);

pub(crate) const SIZES: usize = 6;

/// Radii up to 1 m share a class, then those up to 4 m, and so on. The last has no limit.
pub(crate) fn size(radius: f32) -> usize {
    let limits: [f32; SIZES - 1] = [1.0, 4.0, 16.0, 64.0, 256.0];
    limits.iter().take_while(|&&limit| radius > limit).count()
}

impl Discs {
    /// Each actor comes with its place and its radius.
    pub(crate) fn renew(&mut self, actors: impl Iterator<Item = (Vec3, f32, usize)>) {
        for (whereabouts, widest) in &mut self.0 {
            whereabouts.0.clear();
            *widest = 0.0;
        }
        for (at, radius, actor) in actors {
            let (whereabouts, widest) = &mut self.0[size(radius)];
            whereabouts.0.push((band(at.z), at, actor));
            *widest = widest.max(radius);
        }
        self.0.iter_mut().for_each(|(whereabouts, _)| whereabouts.sort());
    }

    /// Those whose edges may be this near to a point.
    pub(crate) fn near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = usize> {
        let used = self.0.iter().filter(|(whereabouts, _)| whereabouts.len() > 0);
        used.flat_map(move |(whereabouts, widest)| whereabouts.near(point, reach + widest))
    }
}

/// The outermost bands reach out for ever.
fn band(z: f32) -> i32 {
    ((z / BAND) as i32).clamp(-1024, 1024)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_those_in_the_square_across_bands_and_no_others() {
        let places =
            [[0.0, -20.0], [5.0, -1.0], [-21.0, 0.0], [20.0, 17.0], [0.0, 20.5], [1.0, 1e9]];
        let mut whereabouts = Whereabouts::default();
        whereabouts.renew(places.map(Vec3::from).into_iter().zip(0..));
        assert_eq!(whereabouts.near(Vec3::ZERO, 20.0).collect::<Vec<_>>(), [0, 1, 3]);
        assert_eq!(whereabouts.near(Vec3::ZERO, f32::MAX).count(), 6);
    }

    #[test]
    fn a_wide_disc_is_found_from_its_edge_and_brings_no_far_small_ones() {
        let mut discs = Discs::default();
        let bodies = [(1.0, 0.5, 0), (9.0, 0.5, 1), (30.5, 30.0, 2)];
        discs.renew(bodies.map(|(x, radius, actor)| (Vec3::xz(x, 0.0), radius, actor)).into_iter());
        assert_eq!(discs.near(Vec3::ZERO, 1.0).collect::<Vec<_>>(), [0, 2]);
    }
}
