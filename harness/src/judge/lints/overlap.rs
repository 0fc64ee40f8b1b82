use super::*;
use crate::judge::wording::rounded;
use crate::text::Point;
use crate::whereabouts::Discs;

pub(super) const LINT: Lint =
    (key!(overlap = NOTHING, "Two solid actors walk into each other."), || {
        Box::<Overlap>::default()
    });

/// The share of the distance at which two touch by which a game's physics may let them sink in.
const GIVE: f64 = 0.25;

#[derive(Clone, Default)]
struct Overlap {
    /// Whether each has stood clear of the others since it was last put somewhere.
    is_clear: Lives<bool>,
    whereabouts: Discs,
}

impl Detector for Overlap {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let solids = || view.bodies().filter(|body| body.is_solid);
        solids().next()?;
        view.wake.on(Stir::Motion);
        self.whereabouts.renew(solids().map(|body| (body.position(), body.radius, body.id.slot())));
        let is_carried = |body: &&ActorBody| body.speed > 0.0 && body.sweep.is_none();
        let placed = view
            .frame
            .effects()
            .filter_map(|it| if let Effect::Placed(id) = it { Some(*id) } else { None });
        placed
            .chain(solids().filter(is_carried).map(|body| body.id))
            .for_each(|id| *self.is_clear.of(id) = false);
        let mut clear = Vec::new();
        for body in solids() {
            let near = self
                .whereabouts
                .near(body.position(), body.radius)
                .filter_map(|it| view.frame.body(it));
            let is_inside = |other: &&ActorBody| {
                let reach = f64::from(body.radius + other.radius);
                other.id != body.id
                    && other.position().distance(body.position()) < reach * (1.0 - GIVE)
            };
            let mut inside = near.filter(is_inside).peekable();
            clear.extend(inside.peek().is_none().then_some(body.id));
            if *self.is_clear.of(body.id)
                && !view.allows(body.id, None)
                && let Some(other) = inside.find(|other| *self.is_clear.of(other.id))
            {
                let metres = rounded(other.position().distance(body.position()), 2);
                let message = format!(
                    "{} and {} are inside each other",
                    view.name(body.id),
                    view.name(other.id)
                );
                let note =
                    format!("their centres are {metres} m apart, at {}", Point(body.position()));
                return Some(Finding::about(body.id, message).noting([note]));
            }
        }
        clear.into_iter().for_each(|id| *self.is_clear.of(id) = true);
        None
    }
}
