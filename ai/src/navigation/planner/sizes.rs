//! A navigator for each size of body.

use crate::navigation::Navigator;

/// The game's navigator, and those that it has made for bodies too wide for its routes.
#[derive(Default)]
pub(super) struct Sizes {
    pub(super) own: Option<Box<dyn Navigator>>,
    /// The largest radius that its routes fit.
    fits: f32,
    /// Each with the radius that it was made for.
    pub(super) wider: Vec<(f32, Box<dyn Navigator>)>,
}

impl Sizes {
    pub(super) fn new(own: Box<dyn Navigator>) -> Self {
        Self { fits: own.largest_radius(), own: Some(own), wider: Vec::new() }
    }

    /// Makes ready for bodies of this radius. It allocates for the first of each size.
    pub(super) fn admit(&mut self, radius: f32) {
        if radius > self.fits && self.place(radius).is_none() {
            let size = size(radius);
            self.wider.extend(self.own.as_ref().and_then(|own| Some((size, own.widened(size)?))));
        }
    }

    /// Whether such a body has another navigator than the game's own.
    pub(super) fn is_wide(&self, radius: f32) -> bool {
        self.place(radius).is_some()
    }

    #[inline]
    fn place(&self, radius: f32) -> Option<usize> {
        let size = (radius > self.fits).then(|| size(radius))?;
        self.wider.iter().position(|(other, _)| *other == size)
    }

    #[inline]
    pub(super) fn get(&self, radius: f32) -> Option<&dyn Navigator> {
        self.place(radius).map_or(self.own.as_deref(), |at| Some(&*self.wider[at].1))
    }

    pub(super) fn get_mut(&mut self, radius: f32) -> Option<&mut Box<dyn Navigator>> {
        match self.place(radius) {
            Some(at) => Some(&mut self.wider[at].1),
            None => self.own.as_mut(),
        }
    }
}

/// A radius rounded up, so that bodies of nearly one size share a navigator: to 5 cm, or above
/// 2 m to a twentieth at most.
fn size(radius: f32) -> f32 {
    let doublings = libm::frexp(f64::from(radius) - 1e-4).1.max(1) - 1;
    let step = libm::ldexp(0.05, doublings);
    (libm::ceil(f64::from(radius) / step - 1e-4) * step) as f32
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_size_is_never_less_than_its_radius_and_is_its_own_size() {
        let radii = [0.46, 0.5, 0.6, 0.61, 1.25, 2.0, 2.01, 3.95, 100.0];
        let sizes = [0.5, 0.5, 0.6, 0.65, 1.25, 2.0, 2.1, 4.0, 102.4];
        assert_eq!((radii.map(super::size), sizes.map(super::size)), (sizes, sizes));
    }
}
