//! Bodies that hide what is behind them.

use super::discs::Discs;
use super::nearby::make_room;
use super::{Channel, Hit, Ray, Rays, Vec3, WallId};
use crate::ActorId;

/// An upright cylinder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub(crate) actor: ActorId,
    pub(crate) feet: Vec3,
    pub(crate) radius: f32,
    pub(crate) height: f32,
}

/// All such bodies, as they stood when the tick began.
#[derive(Debug, Default)]
pub(crate) struct Screens {
    all: Vec<Screen>,
    discs: Discs,
}

/// Metres of a ray for which the bodies near it are looked up at once.
const PIECE: f64 = 8.0;
/// The most pieces of one ray.
const PIECES: f64 = 64.0;

impl Screens {
    pub(crate) fn reserve(&mut self, count: usize) {
        if count > 0 {
            make_room(&mut self.all, count);
            self.discs.reserve(count);
        }
    }

    pub(crate) fn file(&mut self, screens: impl Iterator<Item = Screen>) {
        self.all.clear();
        self.all.extend(screens);
        if self.all.is_empty() {
            return;
        }
        let discs = (0..).zip(&self.all).map(|(place, it)| (place, it.feet, it.radius));
        self.discs.rebuild(PIECE as f32 / 2.0, discs);
    }

    /// The host's rays, with these bodies in their way too.
    pub(crate) fn before<R: Rays>(&self, rays: R) -> Screened<'_, R> {
        Screened { screens: self, rays }
    }

    #[inline]
    fn first_hit(&self, ray: &Ray<'_>) -> Option<Hit> {
        if self.all.is_empty() || ray.channel != Channel::Sight { None } else { self.search(ray) }
    }

    #[inline(never)]
    fn search(&self, ray: &Ray<'_>) -> Option<Hit> {
        let at = |part: f64| ray.from + (ray.to - ray.from) * part as f32;
        let length = ray.from.floor_distance(ray.to);
        let pieces = libm::ceil(length / PIECE).clamp(1.0, PIECES);
        let mut first = (f64::INFINITY, 0);
        for piece in 0..pieces as u32 {
            let middle = at((f64::from(piece) + 0.5) / pieces);
            self.discs.near(middle, length / pieces / 2.0 + 0.01, |place| {
                let screen = &self.all[place as usize];
                let met = screen.entry(ray).map(|part| (part, screen.actor.slot()));
                first = met.filter(|met| *met < first).unwrap_or(first);
            });
            if first.0 <= f64::from(piece + 1) / pieces {
                return Some(Hit::new(WallId::of_body(first.1), at(first.0)));
            }
        }
        None
    }
}

impl Screen {
    /// The part of the ray at which it enters the body. One that holds either end hides nothing.
    fn entry(&self, ray: &Ray<'_>) -> Option<f64> {
        let [x, y, z] = (ray.from - self.feet).to_f64();
        let [dx, dy, dz] = (ray.to - ray.from).to_f64();
        let (square, toward) = (dx * dx + dz * dz, -(x * dx + z * dz));
        let outside = x * x + z * z - f64::from(self.radius) * f64::from(self.radius);
        let half = Some(toward * toward - square * outside).filter(|it| *it > 0.0)?.sqrt();
        let (enters, leaves) = ((toward - half) / square, (toward + half) / square);
        let [low, high] = match [-y / dy, (f64::from(self.height) - y) / dy] {
            _ if dy == 0.0 && (0.0..=self.height.into()).contains(&y) => [enters, leaves],
            _ if dy == 0.0 => return None,
            [one, other] => [enters.max(one.min(other)), leaves.min(one.max(other))],
        };
        let is_party = [ray.observer, ray.target].contains(&Some(self.actor));
        (0.0 < low && low < high && high < 1.0 && !is_party).then_some(low)
    }
}

pub(crate) struct Screened<'a, R> {
    screens: &'a Screens,
    rays: R,
}

impl<R: Rays> Rays for Screened<'_, R> {
    #[inline]
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        let wall = self.rays.cast(ray);
        let is_nearer = |body: &Hit| {
            wall.is_none_or(|it| ray.from.distance(body.at) < ray.from.distance(it.at))
        };
        self.screens.first_hit(ray).filter(is_nearer).or(wall)
    }

    #[inline]
    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        self.rays.is_blocked(ray) || self.screens.first_hit(ray).is_some()
    }

    #[inline]
    fn foresee(&mut self, lines: &mut [super::Sightline]) {
        if self.screens.all.is_empty() {
            self.rays.foresee(lines);
        }
    }
}
