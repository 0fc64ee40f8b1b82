//! What keeps an agent from other things, tick by tick, for a replay to show.

use serde::Serialize;
use stakeout_ai::Tick;
use stakeout_ai::brain::PartId;
use stakeout_ai::query::Report;

use super::brain::BrainView;
use super::past::Past;
use super::{Witness, looks};
use crate::driver::Launcher;
use crate::frame::Frame;
use crate::judge::asker::Asker;
use crate::judge::playback::Playback;
use crate::scenario::Scenario;
use crate::scenario::expect::{Condition, Term};

/// Of other actors, so many of the nearest are explained.
const NEAREST: usize = 6;

#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Comment {
    /// Each transition that applies and each task that can't start, with how it stands.
    rules: Vec<(usize, String)>,
    /// Other actors, each with what the senses make of it.
    looks: Vec<(usize, Vec<String>)>,
}

impl Comment {
    fn new(witness: Witness<'_>, actor: usize) -> Self {
        let scene = witness.scene;
        let Some(body) = scene.body(actor) else { return Self::default() };
        let rules = BrainView::new(witness, actor).map_or(Vec::new(), |mind| mind.rules());
        let others = (0..scene.scenario().actors.len()).filter(|&other| other != actor);
        let mut others: Vec<_> = others
            .filter_map(|it| Some((scene.body(it)?.position().distance(body.position()), it)))
            .collect();
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut others: Vec<_> = others.into_iter().take(NEAREST).map(|(_, it)| it).collect();
        others.retain(|&other| !looks(scene, actor, other, None).is_empty());
        others.sort_unstable();
        Self {
            rules: rules.into_iter().map(|(part, words)| (PartId::index(part), words)).collect(),
            looks: others.into_iter().map(|it| (it, witness.sensing(actor, it, None))).collect(),
        }
    }
}

/// Runs the scenario again, and comments on each of the actors in the ticks in which it `is_due`.
pub(crate) fn comment(
    scenario: &Scenario,
    launcher: &dyn Launcher,
    actors: &[usize],
    mut is_due: impl FnMut(&dyn Frame, usize) -> bool,
    mut note: impl FnMut(Tick, usize, Comment),
) {
    let Some(mut playback) = Playback::new(scenario, launcher, std::iter::empty()) else { return };
    let mut past = Past::following(actors.iter().copied());
    while let Some(scene) = playback.step() {
        past.observe(scene);
        for &actor in actors.iter().filter(|&&actor| is_due(scene.frame, actor)) {
            note(scene.tick(), actor, Comment::new(Witness { scene, past: &past }, actor));
        }
    }
}

/// What became of each point, if the expression is a `best(…)`.
pub(crate) fn points_of(
    scenario: &Scenario,
    launcher: &dyn Launcher,
    condition: &Condition,
    tick: Tick,
) -> Option<Report> {
    let Some(&Term::Best(query)) = condition.root().as_term() else { return None };
    let mut playback = Playback::new(scenario, launcher, [condition].into_iter())?;
    (0..=tick).try_for_each(|_| playback.step().map(drop))?;
    Some(Asker::new(playback.scene(), query, &condition.root().operands)?.report())
}
