//! What `init` writes, each by its path in a project.

type Files = &'static [(&'static str, &'static str)];

macro_rules! embedded {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!($folder, $name)))),*]
    };
}

pub(super) const STARTER: Files = embedded!("starter/":
    "brains/guard.brain.yaml",
    "scenarios/intruder.yaml",
    "scenarios/noise.yaml",
    "scenarios/out-of-reach.yaml",
    "scenarios/guard.part.yaml",
);

/// What a Godot project that exists gets.
pub(super) const ADDON: Files = embedded!("../../../clients/godot/":
    "addons/stakeout/actor.gd",
    "addons/stakeout/cast.gd",
    "addons/stakeout/clock.gd",
    "addons/stakeout/colliders.gd",
    "addons/stakeout/export.gd",
    "addons/stakeout/level.gd",
    "addons/stakeout/member.gd",
    "addons/stakeout/names.gd",
    "addons/stakeout/part.gd",
    "addons/stakeout/plugin.cfg",
    "addons/stakeout/plugin.gd",
    "addons/stakeout/probe.gd",
    "addons/stakeout/recorder.gd",
    "addons/stakeout/run.gd",
    "addons/stakeout/shapes.gd",
    "addons/stakeout/shipped.gd",
    "addons/stakeout/stage.gd",
    "addons/stakeout/units.gd",
    "addons/stakeout/walls.gd",
    "stakeout.toml",
);

/// What a new one gets too.
pub(super) const GAME: Files = embedded!("../../../clients/godot/":
    ".gitignore",
    "game/block.gd",
    "game/door.gd",
    "game/guard.gd",
    "game/guard.tscn",
    "game/thief.gd",
    "game/vault.gd",
    "game/vault.tscn",
    "golden/chase.trace",
    "golden/door.trace",
    "golden/hiding.trace",
    "golden/knock.trace",
    "golden/round.trace",
    "project.godot",
    "scenarios/chase.yaml",
    "scenarios/door.yaml",
    "scenarios/hiding.yaml",
    "scenarios/knock.yaml",
    "scenarios/play.rules.yaml",
    "scenarios/round.yaml",
    "scenarios/vault.part.yaml",
    "scenarios/walls.part.yaml",
);

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn no_file_of_the_godot_example_is_left_out() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("clients/godot");
        for folder in ["addons/stakeout", "game", "golden", "scenarios"] {
            for entry in root.join(folder).read_dir().unwrap() {
                let name = format!("{folder}/{}", entry.unwrap().file_name().display());
                let is_listed = ADDON.iter().chain(GAME).any(|(it, _)| *it == name);
                assert!(is_listed || name.ends_with(".uid"), "{name}");
            }
        }
    }
}
