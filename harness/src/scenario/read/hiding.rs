//! Names from a level file that hide a built-in word. Whoever writes the scenario may not know of them.

use stakeout_ai::yaml::{Fields, Node, Reader, same_word};

use crate::scenario::{COMPASS, SCENARIO, Scenario, Thing};

/// The words, of expressions and actions, that stand where a name can. A call is never hidden.
#[rustfmt::skip]
const WORDS: [&str; 14] = [
    "time", "tick", "used", "total", "it", "self", "target", "noise", "home", "awareness",
    "sees_target", "sees_target_now", "knows_target", "heard_noise",
];

/// The world has been read, and no actor yet.
pub(super) fn warn(reader: &mut Reader<'_>, file: &Fields, scenario: &Scenario) {
    let Some((world, at)) =
        file.get(SCENARIO.world).and_then(|it| Some((it, it.get("map_file").or(it.get("mesh"))?)))
    else {
        return;
    };
    let own = [file.get(SCENARIO.places), file.get(SCENARIO.regions), world.get("walls")];
    let is_own = |name: &str| {
        own.iter()
            .flatten()
            .filter_map(|it| Node::entries(it))
            .flatten()
            .any(|it| it.name() == name)
    };
    for (name, thing) in &scenario.names.things {
        // Only a point can stand where a direction does.
        let is_point = matches!(thing, Thing::Place(_));
        let is_direction = is_point && COMPASS.iter().any(|(word, _)| same_word(name, word));
        if (is_direction || WORDS.contains(name)) && !is_own(name) {
            let kind = thing.kind();
            reader
                .warn(
                    at,
                    format!("the level has {kind} called `{name}`, which hides the built-in word"),
                )
                .fix("rename it in the level, or write the word in another letter case".to_owned());
        }
    }
}
