//! What snapshots and brains' fingerprints are made of.
//!
//! Postcard writes fields and variants by their order alone. So every type that the runtime
//! serializes is listed in `format.txt`, and changing one fails here before it misreads a save.

use std::fs;
use std::path::Path;

use stakeout_ai::{ActorId, Clock, Name, Pose, Rate, Value, Vec3};

/// Each item under the folder that derives one of serde's traits, on a line and with no comments.
fn declarations(folder: &Path, found: &mut Vec<String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            declarations(&path, found);
            continue;
        }
        let text = fs::read_to_string(path).unwrap();
        let mut lines = text.lines().map(str::trim_end);
        let is_serde = |line: &&str| line.starts_with("#[derive") && line.contains("erialize");
        while lines.find(is_serde).is_some() {
            let mut words = Vec::new();
            for line in lines.by_ref() {
                let code = line.split("//").next().unwrap().trim();
                if !code.starts_with("#[") || code.starts_with("#[serde") {
                    words.extend(code.split_whitespace());
                }
                if !line.starts_with(' ') && line.ends_with(['}', ';']) {
                    break;
                }
            }
            let is_visibility = |word: &&str| *word == "pub" || word.starts_with("pub(");
            words.retain(|word| !is_visibility(word));
            found.push(words.join(" "));
        }
    }
}

#[test]
fn no_serialized_type_has_changed() {
    let mut found = Vec::new();
    declarations(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../ai/src"), &mut found);
    let listed: Vec<_> = include_str!("format.txt").lines().map(String::from).collect();
    let only_in = |one: &[String], other: &[String]| {
        one.iter().filter(|line| !other.contains(line)).cloned().collect::<Vec<_>>().join("\n")
    };
    let (gone, new) = (only_in(&listed, &found), only_in(&found, &listed));
    assert!(
        gone.is_empty() && new.is_empty(),
        "A new name, or a variant after all the others, needs only a change to format.txt. \
         Anything else needs a new version of the snapshot.\n\nGone:\n{gone}\n\nNew:\n{new}"
    );
}

/// The manual lets a game store these beside a snapshot, in any format.
#[test]
fn the_types_that_games_may_store_keep_their_form() {
    let (actor, point) = (ActorId::new(3, 1), Vec3::new(1.0, 2.0, 3.0));
    let pose = Pose::new(point, Vec3::NORTH).unwrap();
    let values = [Value::None, true.into(), 1.5.into(), point.into(), actor.into()];
    let all = (Clock::new(Rate::new(30).unwrap()), Name::new("gate"), pose, values);
    let json = r#"[
        {"rate": 30, "carried": 0},
        "gate",
        {"position": {"x": 1, "y": 2, "z": 3}, "facing": {"x": 0, "y": 0, "z": -1}},
        ["None", {"Flag": true}, {"Number": 1.5}, {"Point": {"x": 1, "y": 2, "z": 3}},
         {"Actor": {"slot": 3, "generation": 1}}]
    ]"#;
    assert_eq!(all, serde_json::from_str(json).unwrap());
    let call = r#"{"actor": {"slot": 3, "generation": 1}, "serial": 7}"#;
    assert_eq!(serde_json::from_str::<stakeout_ai::brain::CallId>(call).unwrap().actor(), actor);
}

#[test]
fn a_stored_pose_is_checked_as_a_new_one_is() {
    let read = |numbers: [f32; 6]| {
        postcard::from_bytes::<Pose>(&postcard::to_allocvec(&numbers).unwrap()).ok()
    };
    assert_eq!(read([f32::NAN, 0.0, 0.0, 1.0, 0.0, 0.0]), None);
    assert_eq!(read([0.0; 6]), None);
    assert_eq!(read([0.0, 0.0, 0.0, 4.0, 0.0, 0.0]), Some(Pose::default()));
}
