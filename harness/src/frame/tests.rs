//! A game with no `Runtime` in it is judged, traced and replayed.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use serde_json::json;
use stakeout_ai::geometry::WallId;

use super::*;
use crate::Registry;
use crate::driver::{Fault, Launcher, Source};
use crate::judge::{Checks, Judge, Linting};
use crate::replay::{Subject, page, still};
use crate::run::{Outcome, play};
use crate::scenario::Loader;
use crate::trace::Recorder;

/// The thief walks west from 12 m, a metre in each tick. The guard sees 8 m, through any wall.
/// The brain is there only to declare the states.
const YARD: &str = "
duration: 6 ticks
rate: 10
world: {walls: {gate: {min: [2, -1], max: [3, 1], open: true}}}
actors:
  guard: {position: [0, 0], sight: {range: 8}, brain: {states: {idle: {}, pursue: {}}}}
  thief: {position: [12, 0]}
";

struct Game;

struct Yard<'s> {
    scenario: &'s Scenario,
    tick: Tick,
    walls: Walls,
    bodies: Vec<Option<ActorBody>>,
    seen_since: Option<Tick>,
    events: Vec<Event>,
}

const GUARD: usize = 0;

fn id(actor: usize) -> ActorId {
    ActorId::new(actor as u32, 0)
}

impl Launcher for Game {
    fn launch<'s>(&self, scenario: &'s Scenario) -> Result<Box<dyn Source + 's>, Fault> {
        let actors = scenario.actors.iter().enumerate();
        let bodies = actors.map(|(slot, it)| Some(ActorBody::new(id(slot), &it.kind, it.pose)));
        let (walls, bodies) = (scenario.world.walls.clone(), bodies.collect());
        Ok(Box::new(Yard { scenario, tick: 0, walls, bodies, seen_since: None, events: vec![] }))
    }
}

impl Source for Yard<'_> {
    /// It takes any entry of the script to close the gate.
    fn step(&mut self, now: Tick, due: &[usize]) -> Result<(), Fault> {
        self.tick = now;
        self.events.clear();
        if !due.is_empty() {
            self.walls.set_open(WallId::new(0), false)?;
        }
        let at = Vec3::xz(12.0 - now as f32, 0.0);
        self.bodies[1].as_mut().unwrap().pose = Pose::new(at, Vec3::WEST)?;
        if now == 0 {
            self.events.push(Event::entered(id(GUARD), None, "idle".into()));
        } else if at.x <= 8.0 && self.seen_since.is_none() {
            self.seen_since = Some(now);
            self.events.extend([
                Event::sighting(id(GUARD), id(1), at, true),
                Event::targeted(id(GUARD), None, Some(id(1))),
                Event::left(id(GUARD), "idle".into()),
                Event::entered(id(GUARD), Some("idle".into()), "pursue".into()),
            ]);
        }
        Ok(())
    }

    fn digest(&self) -> u64 {
        self.tick
    }
}

impl Frame for Yard<'_> {
    fn scenario(&self) -> &Scenario {
        self.scenario
    }

    fn tick(&self) -> Tick {
        self.tick
    }

    fn walls(&self) -> &Walls {
        &self.walls
    }

    fn bodies(&self) -> &[Option<ActorBody>] {
        &self.bodies
    }

    fn state(&self, actor: usize) -> Option<(Name, Tick)> {
        let (state, since) = self.seen_since.map_or(("idle", 0), |since| ("pursue", since));
        (actor == GUARD).then(|| (state.into(), self.tick - since))
    }

    fn is_active(&self, actor: usize, name: Name) -> bool {
        self.state(actor).is_some_and(|(state, _)| state == name)
    }

    fn tasks(&self, _: usize) -> Vec<(usize, String)> {
        Vec::new()
    }

    fn fact(&self, _: usize, _: Name) -> Option<Value> {
        None
    }

    fn facts(&self, _: usize) -> Vec<(Name, Value)> {
        Vec::new()
    }

    fn nth_track(&self, actor: usize, index: usize) -> Option<Track> {
        self.track(actor, self.target(actor)?).filter(|_| index == 0)
    }

    fn track(&self, actor: usize, who: ActorId) -> Option<Track> {
        let position = self.bodies[who.slot()].as_ref()?.position();
        let track = Track { who, is_seen: true, position, sensed: self.tick };
        (self.target(actor) == Some(who)).then_some(track)
    }

    fn target(&self, actor: usize) -> Option<ActorId> {
        self.seen_since.filter(|_| actor == GUARD).map(|_| id(1))
    }

    fn journey(&self, _: usize) -> (Status, Option<&[Vec3]>) {
        (Status::Idle, None)
    }

    fn actions(&self) -> &[Performed] {
        &[]
    }

    fn events(&self) -> &[Event] {
        &self.events
    }
}

fn load(text: &str) -> Arc<Scenario> {
    let (registry, store) = (Registry::new(), |_: &Path| Ok(text.as_bytes().to_vec()));
    let loader = Loader::with_store(registry.catalog(), &store);
    let file = loader.load(Path::new("a.yaml"));
    assert!(!file.diagnostics.has_errors(), "{}", file.diagnostics);
    loader.case(&file, 0).unwrap()
}

/// Each failure's tick and words, and the trace.
fn run(text: &str) -> (Vec<(Option<Tick>, String)>, String) {
    let scenario = load(text);
    let mut judge =
        Judge::new(&scenario, Checks { expect: true, lints: Linting::Named, margins: false });
    let mut recorder = Recorder::new(&scenario);
    let played = play(&scenario, Path::new("a.yaml"), &Game, |frame| {
        judge.observe(frame);
        recorder.observe(frame);
        ControlFlow::Continue(())
    });
    let failures = judge.finish(played.unwrap().frame(), &Game).into_iter();
    let failures = failures.map(|it| (it.tick, [vec![it.message], it.notes].concat().join("\n")));
    let mut trace = String::new();
    recorder.finish().read().unwrap().read_to_string(&mut trace).unwrap();
    (failures.collect(), trace)
}

#[test]
fn expectations_and_triggers_read_its_frames() {
    let (failures, _) = run(&format!(
        "{YARD}
script: [{{when: guard.noticed(thief), after: 1 ticks, close: gate}}]
expect:
  - {{first: guard.sees(thief), at: 4 ticks}}
  - {{whenever: guard.noticed(thief), then: guard.state == pursue, within: 1 ticks}}
  - {{that: guard.target == thief and guard.time_in_state == 2 ticks}}
  - {{states: {{guard: [idle, pursue]}}}}
  - {{first: 'not line_of_sight(guard, thief)', at: 6 ticks}}"
    ));
    assert_eq!(failures, []);
}

#[test]
fn a_failure_is_explained_from_its_frames() {
    let (failures, _) = run(&format!("{YARD}expect: [{{always: 'distance(guard, thief) > 9'}}]"));
    let [(Some(3), words)] = &failures[..] else { panic!("{failures:?}") };
    assert!(words.contains("thief is at (9.00, 0.00)"), "{words}");
}

#[test]
fn x_ray_holds_its_sightings_to_the_walls() {
    let (failures, _) = run(&format!("{}expect: golden", YARD.replace("true", "false")));
    let [(Some(4), words)] = &failures[..] else { panic!("{failures:?}") };
    assert!(words.contains("guard sees thief, though wall `gate` is in the way"), "{words}");
}

#[test]
fn its_trace_is_in_the_same_words() {
    let (_, trace) = run(&format!("{YARD}expect: golden"));
    let expected = [
        "guard began in idle",
        "guard noticed thief: by sight, at (8.00, 0.00)",
        "guard targeted thief",
        "guard went from idle to pursue",
        "guard ended: at (0.00, 0.00), facing east",
        "thief ended: at (6.00, 0.00), facing west",
    ];
    assert_eq!(trace.lines().count(), expected.len(), "{trace}");
    assert!(trace.lines().zip(expected).all(|(line, words)| line.ends_with(words)), "{trace}");
}

#[test]
fn it_is_replayed() {
    let (scenario, outcome) = (load(&format!("{YARD}expect: golden")), Outcome::default());
    let (path, outcome) = (Path::new("a.yaml"), &outcome);
    let subject = Subject { scenario: &scenario, path, launcher: &Game, outcome, at: None };
    assert!(still(subject).contains("pursue"));
    let page = page(subject, false).unwrap();
    // Every gzip stream starts so in base64.
    let packed = page[page.find("H4sI").unwrap()..].split(['<', '"', '\n']).next().unwrap();
    let packed = base64::engine::general_purpose::STANDARD.decode(packed).unwrap();
    let film: serde_json::Value =
        serde_json::from_reader(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    let guard = &film["actors"][0];
    assert_eq!(guard["state"], json!([[0, "idle"], [4, "pursue"]]));
    assert_eq!(
        guard["tracks"],
        json!([[4, [{"who": 1, "seen": true, "target": true, "at": null}]]])
    );
}
