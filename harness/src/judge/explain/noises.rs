//! Why an agent does or does not hear a noise.

use stakeout_ai::Name;
use stakeout_ai::perception::{Explanation, Hearing, Look, Miss, Noise, Percepts};

use super::Witness;
use super::nearness::margin;
use super::senses::{delay, inability, missed, names};
use crate::judge::Scene;
use crate::judge::wording::{apart, rounded};
use crate::text::Point;

/// The noises that a line each is given to.
const MOST_NOISES: usize = 6;

/// What each of the actor's ears would make of the noise now.
pub(in crate::judge) fn tests_of<'a>(
    scene: Scene<'a>,
    actor: usize,
    noise: &Noise,
) -> Vec<Explanation<'a>> {
    let test = |percepts: Percepts<'a>| percepts.explain_noise(noise, &mut scene.frame.walls());
    scene.frame.percepts(actor).map(test).unwrap_or_default()
}

/// Whether the noise has that name, or that source.
pub(in crate::judge) fn is_noise(noise: &Noise, name: Option<Name>, source: Option<usize>) -> bool {
    (name.is_some() && noise.name == name)
        || (source.is_some() && noise.source.map(|it| it.slot()) == source)
}

/// Why the actor does or does not hear a noise of this tick.
pub(super) fn hearing(scene: Scene<'_>, actor: usize, noise: &Noise) -> String {
    let tests = tests_of(scene, actor, noise);
    let best = tests.iter().min_by(|a, b| margin(a).total_cmp(&margin(b)));
    let (None, Some(test)) = (inability(scene, actor), best) else {
        return inability(scene, actor)
            .unwrap_or_else(|| format!("{} has no hearing", scene.name(actor)));
    };
    let (radius, ear) = (f64::from(noise.radius), test.status.sensor.sense_as::<Hearing>());
    let [distance, reach] = apart(test.distance, test.range.min(radius), 1);
    match (test.look, ear) {
        (Look::Missed(Miss::Range { .. }), _) if radius < test.range => {
            format!("too far for the noise's radius ({distance} of {reach} m)")
        }
        (Look::Missed(Miss::Range { .. }), _) => {
            format!("out of hearing range ({distance} of {reach} m)")
        }
        (Look::Missed(Miss::Category), Some(ear)) => {
            format!(
                "its category is `{}`, and {} hears only {}",
                noise.category,
                scene.name(actor),
                names(ear.categories())
            )
        }
        (Look::Missed(Miss::Blocked(hit)), Some(ear)) => {
            let [distance, left] = apart(test.distance, radius * f64::from(ear.occlusion()), 1);
            let (wall, at) = (scene.scenario().world.describe(hit.wall), Point(hit.at.with_y(0.0)));
            format!(
                "{distance} m away, but {wall} at {at} muffles its radius from {} to {left} m",
                rounded(radius, 2)
            )
        }
        (Look::Missed(miss), _) => missed(scene, miss, Some(test.status.sensor)),
        _ => format!(
            "within earshot ({distance} of {reach} m){}",
            delay(scene, &test.status).unwrap_or_default()
        ),
    }
}

impl Witness<'_> {
    /// What became of the latest noise with that name or that source; or of any, with neither.
    pub(super) fn noise(
        self,
        actor: usize,
        name: Option<Name>,
        source: Option<usize>,
    ) -> Vec<String> {
        let scene = self.scene;
        let is_it =
            |noise: &Noise| (name.is_none() && source.is_none()) || is_noise(noise, name, source);
        let called = |noise: &Noise| match (noise.name, noise.source) {
            (Some(name), _) => format!("`{name}`"),
            (None, Some(source)) => format!("a noise by {}", scene.name(source.slot())),
            (None, None) => "a noise".to_owned(),
        };
        let now = self.past.sounding.iter().filter(|noise| is_it(noise)).take(MOST_NOISES);
        let now = now.map(|noise| {
            format!(
                "{} is made at {}: {}",
                called(noise),
                Point(noise.position),
                hearing(scene, actor, noise)
            )
        });
        let mut lines: Vec<_> = now.collect();
        if lines.is_empty() {
            lines.push(match self.past.overheard(actor, is_it) {
                Some(it) => format!(
                    "{} was made at {}: {}",
                    called(&it.noise),
                    scene.instant(it.tick),
                    it.cause
                ),
                None if !self.past.follows(actor) => {
                    "no such noise is made in this tick".to_owned()
                }
                None if name.is_none() && source.is_none() => "no noise has been made".to_owned(),
                None => "no such noise has been made".to_owned(),
            });
        }
        lines
    }

    /// Why a brain's `heard_noise` is as it is.
    pub(super) fn last_noise(self, actor: usize) -> Option<String> {
        let made = self.past.overheard(actor, |_| true).map(|it| it.tick);
        match self.scene.frame.percepts(actor)?.noise().filter(|heard| Some(heard.tick) >= made) {
            Some(heard) if heard.tick == self.scene.tick() => {
                Some("it held for this tick's decision, which has used it up".to_owned())
            }
            Some(heard) => Some(format!(
                "the last was heard at {}, and counts for one decision",
                self.scene.time(heard.tick)
            )),
            None => self.noise(actor, None, None).into_iter().next(),
        }
    }
}
