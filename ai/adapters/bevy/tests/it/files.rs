use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoadFailedEvent, LoadState};
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use stakeout_bevy::ai::Value;
use stakeout_bevy::*;

use crate::rig::Rig;

const CAST: &str = "types: {guard: {brain: brains/guard.brain.yaml}, thief: {sight: {range: 5}}}";
const BRAIN: &str = "ai/brains/guard.brain.yaml";

struct Watcher;

impl AssetWatcher for Watcher {}

/// An app whose assets are in memory, and watched.
struct Studio {
    app: App,
    folder: Dir,
    changed: Box<dyn Fn(&str)>,
}

impl Studio {
    fn new(files: &[(&str, &str)]) -> Self {
        let (folder, mut app) = (Dir::default(), App::new());
        files.iter().for_each(|(path, text)| folder.insert_asset_text(Path::new(path), text));
        let (root, (give, take)) = (folder.clone(), mpsc::channel());
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }))
                .with_watcher(move |events| {
                    give.send(events).ok().map(|()| Box::new(Watcher) as _)
                });
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((TaskPoolPlugin::default(), assets));
        let events = take.recv().unwrap();
        let changed = move |path: &str| {
            events.try_send(AssetSourceEvent::ModifiedAsset(path.into())).unwrap()
        };
        let app = app.with_stakeout(StakeoutPlugin::default()).keep::<Refused>();
        Self {
            app: app.keep::<AssetLoadFailedEvent<ActorTypes>>(),
            folder,
            changed: Box::new(changed),
        }
    }

    fn load<A: Asset>(&self, path: &'static str) -> Handle<A> {
        self.app.world().resource::<AssetServer>().load(path)
    }

    fn save(&self, path: &str, text: &str) {
        self.folder.insert_asset_text(Path::new(path), text);
        (self.changed)(path);
    }

    #[track_caller]
    fn until(&mut self, mut holds: impl FnMut(&mut App) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds(&mut self.app) {
            assert!(Instant::now() < deadline, "it never came to pass");
            self.app.update();
        }
    }
}

#[test]
fn saving_a_brain_patches_just_the_actors_whose_type_names_it() {
    let first = "facts: {ammo: 6}\nstates: {stroll: {do: {follow: {points: [[1, 0], [2, 0]]}}, done: rest}, rest: {}}";
    let mut studio = Studio::new(&[("ai/cast.part.yaml", CAST), (BRAIN, first)]);
    let cast = studio.load("ai/cast.part.yaml");
    let guard = studio.app.add((
        Actor::from_file(cast.clone(), "guard"),
        Steered,
        Transform::from_xyz(1.0, 0.0, 0.0),
    ));
    let thief = studio.app.add(Actor::from_file(cast, "thief"));
    studio.until(|app| app.ai().state(guard) == Some("rest".into()));
    studio.app.ai().set_fact(guard, "ammo", 2).unwrap();
    let untouched = studio.app.ai().id(thief).unwrap();

    studio.save(BRAIN, "facts: {ammo: 6}\nstates: {nap: {}}");
    studio.until(|app| app.ai().state(guard) == Some("nap".into()));
    assert!(studio.app.of::<Transform>(guard).translation.abs_diff_eq(Vec3::X * 2.0, 1e-4));
    let ai = studio.app.ai();
    let agent = ai.runtime().agent(ai.id(guard).unwrap()).unwrap();
    assert_eq!((agent.fact("ammo"), agent.home().x), (Some(Value::Number(2.0)), 1.0));
    assert_eq!((ai.id(thief), ai.runtime().actors().count()), (Some(untouched), 2));
}

#[test]
fn an_edited_guard_keeps_its_handle_its_state_and_its_memory() {
    let cast = "types: {guard: {senses: {hit: {memory: 1000s}}, brain: brains/guard.brain.yaml}, thief: {}}";
    let first = "states: {calm: {}, hurt: {}}\ntransitions: {to: hurt, when: senses(hit)}";
    let mut studio = Studio::new(&[("ai/cast.part.yaml", cast), (BRAIN, first)]);
    let cast = studio.load("ai/cast.part.yaml");
    let [guard, thief] =
        ["guard", "thief"].map(|kind| studio.app.add(Actor::from_file(cast.clone(), kind)));
    studio.until(|app| app.ai().state(guard).is_some());
    studio.app.ai().stimulate(guard, "hit", thief, Vec3::X).unwrap();
    studio.until(|app| app.ai().state(guard) == Some("hurt".into()));
    let [id, other] = [guard, thief].map(|entity| studio.app.ai().id(entity).unwrap());

    studio.save(BRAIN, "states: {calm: {}, sore: {was: hurt}}");
    studio.until(|app| app.ai().state(guard) != Some("hurt".into()));
    let ai = studio.app.ai();
    assert_eq!((ai.id(guard), ai.state(guard)), (Some(id), Some("sore".into())));
    assert!(ai.runtime().perception().of(id).unwrap().knows(other));
}

#[test]
fn a_brain_file_reloads_on_its_own_too() {
    let mut studio = Studio::new(&[(BRAIN, "states: {first: {}}")]);
    let guard = studio.app.add(AgentBrain::from_file(studio.load(BRAIN)));
    studio.until(|app| app.ai().state(guard).is_some());
    studio.save(BRAIN, "states: {second: {}}");
    studio.until(|app| app.ai().state(guard) != Some("first".into()));
    assert_eq!(studio.app.states(), ["first", "second"]);
}

#[test]
fn a_mistake_is_told_with_its_place_and_the_old_brain_runs_on() {
    let mut studio = Studio::new(&[("ai/cast.part.yaml", CAST), (BRAIN, "states: {watch: {}}")]);
    let guard = studio.app.add(Actor::from_file(studio.load("ai/cast.part.yaml"), "guard"));
    studio.until(|app| app.ai().state(guard).is_some());
    studio.save(BRAIN, "states:\n  watch: {do: patorl}");
    let mut failures = Vec::new();
    studio.until(|app| {
        failures = app.take::<AssetLoadFailedEvent<ActorTypes>>();
        !failures.is_empty()
    });
    let message = failures[0].error.to_string().replace('\\', "/");
    assert!(message.contains("ai/brains/guard.brain.yaml:2:15"), "{message}");
    studio.app.ticks(3);
    assert_eq!(
        (studio.app.states(), studio.app.ai().state(guard)),
        (vec!["watch"], Some("watch".into()))
    );

    studio.save(BRAIN, "states: {mended: {}}");
    studio.until(|app| app.ai().state(guard) == Some("mended".into()));
}

#[test]
fn a_file_that_is_missing_or_outside_the_assets_fails_the_load() {
    for (brain, cause) in
        [("gone.brain.yaml", "not found"), ("../up.brain.yaml", "outside the folder")]
    {
        let mut studio =
            Studio::new(&[("cast.part.yaml", &format!("types: {{guard: {{brain: {brain}}}}}"))]);
        let cast = studio.load::<ActorTypes>("cast.part.yaml");
        let state = |app: &App| app.world().resource::<AssetServer>().load_state(&cast);
        studio.until(|app| state(app).is_failed());
        let LoadState::Failed(error) = state(&studio.app) else { unreachable!() };
        assert!(error.to_string().contains(brain) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_type_that_the_file_lacks_is_refused() {
    let mut studio = Studio::new(&[("cast.part.yaml", "types: {guard: {}}")]);
    studio.app.add(Actor::from_file(studio.load("cast.part.yaml"), "gaurd"));
    studio.until(|app| {
        app.take::<Refused>()
            .iter()
            .any(|it| it.error.to_string() == "there is no type called `gaurd`")
    });
}

#[test]
fn mending_a_file_that_has_never_loaded_starts_its_actors() {
    const BROKEN: &str = "states: {watch: {do: patorl}}";
    for files in
        [&[("ai/cast.part.yaml", CAST), (BRAIN, BROKEN)][..], &[("ai/cast.part.yaml", CAST)]]
    {
        let mut studio = Studio::new(files);
        let guard = studio.app.add(Actor::from_file(studio.load("ai/cast.part.yaml"), "guard"));
        let has_failed = |app: &mut App| !app.take::<AssetLoadFailedEvent<ActorTypes>>().is_empty();
        studio.until(has_failed);
        studio.save(BRAIN, "states: {watch: {do: ptarol}}");
        studio.until(has_failed);
        studio.save(BRAIN, "states: {mended: {}}");
        studio.until(|app| app.ai().state(guard) == Some("mended".into()));
    }
}
