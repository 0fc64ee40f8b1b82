//! Snapshots that are restored after a patch. Every run is at ten ticks a second.

use stakeout_ai::brain::{Call, CallId, Catalog, Decision, GameTask, Outcome, Reply, Role};
use stakeout_ai::geometry::{Bounds, Hit, Ray, Rays, Shape, Wall, WallId, Walls};
use stakeout_ai::navigation::{GridNavigator, GridSettings, Level, TerrainId};
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::*;

const GUARD: ActorId = ActorId::new(0, 0);
const THIEF: ActorId = ActorId::new(1, 0);

#[derive(Default)]
struct Game {
    calls: Vec<CallId>,
    cancelled: Vec<(CallId, Name)>,
}

impl Rays for Game {
    fn cast(&mut self, _: &Ray<'_>) -> Option<Hit> {
        None
    }
}

impl Host for Game {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        self.calls.push(call.id());
        if call.task() == "count" { self.step(call) } else { Reply::Later }
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        let (steps, _): (u32, Name) = call.kept().unwrap_or((0, call.task()));
        assert!(call.keep(&[u64::MAX; 2]).is_err());
        call.keep(&(steps + 1, call.task())).unwrap();
        if steps == 12 { Reply::Done } else { Reply::Running }
    }

    fn cancel(&mut self, call: CallId, task: Name) {
        self.cancelled.push((call, task));
    }
}

fn kind(settings: &str) -> ActorType {
    let tasks = [GameTask::new("shoot"), GameTask::new("wave"), GameTask::new("count").keeps(16)];
    let catalog = tasks.into_iter().fold(Catalog::default(), Catalog::task);
    let text = format!("types: {{it: {{{settings}}}}}");
    ActorType::all_from_yaml("a.part.yaml", text, &NoFiles, &catalog).unwrap().remove("it").unwrap()
}

struct Yard {
    runtime: Runtime,
    game: Game,
}

impl Yard {
    fn empty(hertz: u32, level: Level) -> Self {
        let mut runtime = Runtime::new(Settings::default().with_rate(Rate::new(hertz).unwrap()));
        runtime
            .set_navigator(Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()));
        Self { runtime, game: Game::default() }
    }

    /// Ticks 0 to 9 have been run.
    fn after_a_second(guard: &str) -> Self {
        let mut yard = Self::empty(10, level([]));
        for (key, kind, at) in
            [("guard", kind(guard), 1.0), ("thief", kind("facts: {loot: 1}"), 5.0)]
        {
            yard.runtime.spawn(key, &kind, Pose::new([at, 1.0], Vec3::EAST).unwrap()).unwrap();
        }
        yard.run(10);
        yard
    }

    /// Saves, and loads into another runtime. Gives the report.
    fn patch(&mut self, guard: &str) -> Vec<String> {
        let (saved, kinds) = (self.runtime.snapshot(), [kind(guard), kind("facts: {loot: 1}")]);
        self.runtime = Self::empty(10, level([])).runtime;
        self.runtime.restore(&saved, |key| Some(&kinds[usize::from(key == "thief")])).unwrap();
        self.report()
    }

    fn report(&self) -> Vec<String> {
        self.runtime.restore_report().changes.iter().map(ToString::to_string).collect()
    }

    /// Each state that is entered, and each leaf and named task that ends, with its tick.
    fn run(&mut self, ticks: u32) -> String {
        let mut told = Vec::new();
        for _ in 0..ticks {
            self.runtime.tick(1, &mut self.game);
            for event in self.runtime.events() {
                let words = match event.kind {
                    EventKind::Decision(Decision::Entered(entry)) => format!("in {}", entry.state),
                    EventKind::Decision(Decision::Ended(task, _))
                        if task.role == Role::Composite =>
                    {
                        continue;
                    }
                    EventKind::Decision(Decision::Ended(task, Outcome::Done)) => {
                        task.name.to_string()
                    }
                    EventKind::Decision(Decision::Ended(task, _)) => format!("no {}", task.name),
                    _ => continue,
                };
                told.push(format!("{} {words}", self.runtime.now()));
            }
            let (pose, motion) = (self.agent().pose(), self.runtime.motion(GUARD).unwrap());
            self.runtime.set_pose(GUARD, motion.applied_to(pose, self.runtime.rate())).unwrap();
        }
        told.join(", ")
    }

    fn agent(&self) -> AgentView<'_> {
        self.runtime.agent(GUARD).unwrap()
    }
}

fn level(walls: impl IntoIterator<Item = Wall>) -> Level {
    Level::new(Bounds::new([0.0, 0.0], [20.0, 10.0]), &Walls::new(walls).unwrap())
}

/// The brain is patched after tick 9, and run to tick 39.
#[track_caller]
fn check(old: &str, new: &str, then: &str, report: &[&str]) {
    let [old, new] = [old, new].map(|brain| format!("speed: 2, brain: {{{brain}}}"));
    let wanted: Vec<_> = report.iter().map(|change| format!("guard: {change}")).collect();
    for again in [false, true] {
        let mut yard = Yard::after_a_second(&old);
        assert_eq!(yard.patch(&new), wanted);
        if again {
            // A save that is made before the next tick holds what is yet to start.
            let (saved, kinds) = (yard.runtime.snapshot(), [kind(&new), kind("facts: {loot: 1}")]);
            yard.runtime
                .restore_by_name(&saved, |key| Some(&kinds[usize::from(key == "thief")]))
                .unwrap();
        }
        assert_eq!(yard.run(30), then);
    }
    let mut yard = Yard::after_a_second(&old);
    yard.runtime.set_type(GUARD, &kind(&new)).unwrap();
    assert_eq!((yard.report(), yard.run(30)), (wanted, then.to_owned()));
}

#[test]
fn a_sibling_of_the_same_kind_disturbs_nothing_wherever_it_is_added() {
    let old = "do: {sequence: [{wait: 0.5s}, {wait: 1.5s}, idle]}";
    check(old, "do: {sequence: [{wait: 9s}, {wait: 0.5s}, {wait: 1.5s}, idle]}", "20 wait", &[]);
    check(old, "do: {sequence: [{wait: 0.5s}, {wait: 9s}, {wait: 1.5s}, idle]}", "20 wait", &[]);
    check(
        old,
        "do: {sequence: [{wait: 0.5s}, {wait: 1.5s}, {wait: 1s}, idle]}",
        "20 wait, 30 wait",
        &[],
    );
    let twins = "do: {sequence: [{wait: 0.8s}, {check: true}, {wait: 0.8s}, idle]}";
    check(twins, &twins.replace("[", "[{wait: 0.8s}, "), "16 wait", &[]);
}

#[test]
fn a_timer_keeps_its_start_and_takes_its_new_length() {
    check(
        "do: {sequence: [{wait: 2s}, idle]}",
        "do: {sequence: [{wait: 3s}, idle]}",
        "30 wait",
        &[],
    );
    check(
        "do: {sequence: [{wait: 2s}, idle]}",
        "do: {sequence: [{wait: 0.1s}, idle]}",
        "10 wait",
        &[],
    );
    let timed = "do: {fallback: [{timeout: 2s, idle: {}}, {wait: 9s}]}";
    check(timed, &timed.replace("2s", "2.5s"), "25 no idle", &[]);
    let cooling = "do: {cooldown: 2s, wait: 0.5s}";
    check(cooling, &cooling.replace("2s", "2.5s"), "35 wait", &[]);
}

#[test]
fn a_task_goes_on_when_it_is_wrapped_unwrapped_or_its_parent_changes_kind() {
    let (bare, wrapped) = ("do: {wait: 3s}", "do: {sequence: [{check: true}, {wait: 3s}, idle]}");
    check(bare, wrapped, "30 wait", &[]);
    check(wrapped, bare, "30 wait", &[]);
    check(wrapped, &wrapped.replace("sequence", "all"), "10 check, 30 wait", &[]);
    let machine = "states: {a: {do: {wait: 0.5s}, done: b}, b: {do: {wait: 2s}}}";
    check(
        machine,
        &format!("do: {{priority: [{{when: false, idle: {{}}}}, {{{machine}}}]}}"),
        "25 wait",
        &[],
    );
}

#[test]
fn a_parent_goes_on_from_where_its_running_child_was() {
    let old = "do: {sequence: [{sequence: [{wait: 0.1s}, {look_around: 9s}]}, {wait: 2s}, idle]}";
    let dropped = ["dropped the task `look_around`"];
    check(old, &old.replace(", {look_around: 9s}", ""), "10 no look_around, 30 wait", &dropped);
    let replaced = old.replace("look_around: 9s", "wait: 0.5s");
    check(old, &replaced, "10 no look_around, 15 wait, 35 wait", &dropped);
    let all = "do: {sequence: [{all: [{wait: 0.1s}, {look_around: 9s}]}, idle]}";
    check(all, &all.replace("look_around: 9s", "wait: 1s"), "10 no look_around, 20 wait", &dropped);
    let priority = "do: {priority: [{look_around: 9s}, {wait: 2s}]}";
    check(priority, "do: {priority: [{wait: 2s}]}", "10 no look_around, 30 wait", &dropped);
}

#[test]
fn was_follows_a_rename_and_without_it_a_machine_starts_again() {
    let old = "states: {a: {do: {wait: 0.5s}, done: b}, b: {do: {name: nap, wait: 3s}}}";
    let renamed = "states: {a: {done: c}, c: {was: b, do: {name: doze, was: [x, nap], wait: 3s}}}";
    let report = ["renamed the task `nap` to `doze`", "renamed the state `b` to `c`"];
    check(old, renamed, "35 wait, 35 doze", &report);
    let report = ["dropped the task `nap`", "dropped the state `b`"];
    check(
        old,
        "states: {a: {}, c: {do: {name: nap, wait: 3s}}}",
        "10 no wait, 10 no nap, 10 in a",
        &report,
    );
}

#[test]
fn a_state_whose_task_has_ended_takes_a_new_edge_or_starts_a_new_task() {
    let old = "states: {a: {do: {check: false}}, b: {}}";
    check(old, &old.replace("false}", "false}, failed: b"), "10 in b", &[]);
    check(old, &old.replace("false}", "false}, done: b"), "", &[]);
    check(old, &old.replace("check: false", "wait: 1s"), "20 wait", &[]);
    check("states: {a: {}}", "states: {a: {do: {wait: 1s}}}", "10 no idle, 20 wait", &[]);
}

#[test]
fn a_cooldown_follows_its_task_or_transition_and_is_reported_when_that_is_gone() {
    let old = "do: {priority: [{name: shot, cooldown: 3s, wait: 0.1s}, idle]}";
    let moved = "do: {priority: [{when: false, wait: 1s}, {fallback: [{name: shot, cooldown: 3s, wait: 0.1s}]}, idle]}";
    let mut yard = Yard::after_a_second(&format!("brain: {{{old}}}"));
    assert_eq!(yard.patch(&format!("brain: {{{moved}}}")), [""; 0]);
    assert!(!yard.run(21).contains(" shot"));
    assert!(yard.run(12).contains(" shot"));
    check(old, "do: {priority: [idle]}", "", &["dropped the cooldown of `shot`"]);
    let old =
        "states: {a: {}, b: {do: {wait: 0.1s}, done: a}}, transitions: [{to: b, cooldown: 3s}]";
    let new = "states: {a: {}, c: {was: b, do: {wait: 9s}}}, transitions: [{to: a, when: false}, {to: c, cooldown: 3s}]";
    check(old, new, "31 no idle, 31 in c", &[]);
}

#[test]
fn a_journey_takes_its_new_speed_and_starts_again_for_a_new_point() {
    let old = "do: {sequence: [{move_to: [7, 1]}, idle]}";
    // It has 4 m to go.
    check(
        old,
        &old.replace("[7, 1]", "{to: [7, 1], speed: 4}"),
        "20 move_to",
        &["restarted the route of `move_to`"],
    );
    check(
        old,
        &old.replace("[7, 1]", "[5, 1]"),
        "10 no move_to, 20 move_to",
        &["restarted the task `move_to`"],
    );
}

#[test]
fn a_call_that_is_still_there_can_be_answered_and_one_that_is_gone_is_cancelled() {
    let mut yard = Yard::after_a_second("brain: {do: {all: [{call: wave}, {call: shoot}]}}");
    let [wave, shoot] = yard.game.calls[..] else { panic!() };
    let report = yard.patch("brain: {do: {sequence: [{all: [{call: shoot}]}, idle]}}");
    assert_eq!(report, ["guard: dropped the task `wave`"]);
    assert!(yard.runtime.answer(shoot, Ok(())) && !yard.runtime.answer(wave, Ok(())));
    assert_eq!(yard.run(2), "10 no wave, 10 shoot");
    assert_eq!((yard.game.cancelled, yard.game.calls.len()), (vec![(wave, "wave".into())], 2));
}

#[test]
fn what_a_task_keeps_with_its_call_is_saved_and_goes_when_the_call_ends() {
    let old = "do: {sequence: [{call: count}, {call: count}, idle]}";
    check(old, old, "12 count, 24 count", &[]);
    check(old, &old.replace("[", "[{wait: 9s}, "), "12 count, 24 count", &[]);
}

#[test]
fn facts_go_by_name_and_one_of_another_type_is_dropped() {
    let mut yard = Yard::after_a_second(
        "facts: {gold: 0}, brain: {facts: {a: false, b: 0, c: 0, d: 0}, do: idle}",
    );
    for (fact, value) in
        [("a", Value::from(true)), ("b", 2.into()), ("c", 3.into()), ("gold", 4.into())]
    {
        yard.runtime.set_fact(GUARD, fact, value).unwrap();
    }
    let facts = "{z: false, e: {value: 0, was: b}, b: 7, a: false, c: false}";
    let report = yard.patch(&format!(
        "facts: {{coin: {{value: 0, was: gold}}}}, brain: {{facts: {facts}, do: idle}}"
    ));
    let wanted = [
        "renamed the fact `b` to `e`",
        "dropped the fact `c`",
        "dropped the fact `d`",
        "renamed the fact `gold` to `coin`",
    ];
    assert_eq!(report, wanted.map(|change| format!("guard: {change}")));
    let values: Vec<_> = yard.agent().facts().map(|(_, value)| value).collect();
    assert_eq!(values, [false.into(), 2.into(), 7.into(), true.into(), false.into(), 4.into()]);
}

#[test]
fn a_type_gives_its_new_settings_but_for_those_that_the_game_has_set() {
    let team = |yard: &Yard| yard.runtime.perception().of(GUARD).unwrap().team();
    let mut yard =
        Yard::after_a_second("speed: 1, team: red, patrol: [[9, 1], [1, 9]], brain: {do: patrol}");
    yard.runtime.set_team(GUARD, None).unwrap();
    yard.patch("speed: 2, team: blue, patrol: [[1, 1], [9, 1]], brain: {do: patrol}");
    yard.run(1);
    assert_eq!(
        (yard.runtime.motion(GUARD).unwrap().velocity, team(&yard)),
        (Vec3::xz(2.0, 0.0), None)
    );
}

#[test]
fn a_track_lasts_as_long_as_a_sense_of_its_name_does() {
    let mut yard = Yard::after_a_second("sight: {range: 9}");
    assert_eq!(yard.patch("senses: {smell: {range: 1}}, sight: {range: 9, notice: 5s}"), [""; 0]);
    for _ in 0..10 {
        assert!(yard.runtime.perception().of(GUARD).unwrap().sees(THIEF));
        yard.run(1);
        assert_eq!(yard.runtime.events(), []);
    }
    assert_eq!(yard.patch("hearing: {range: 9}"), ["guard: dropped the track of `thief`"]);
    yard.run(1);
    // It is lost, forgotten by sight, forgotten wholly, and no longer the target.
    assert_eq!(yard.runtime.events().len(), 4);
}

#[test]
fn an_actor_with_no_type_is_dropped_and_the_rest_are_kept() {
    let mut yard = Yard::after_a_second("brain: {do: {call: shoot}}");
    let thief = kind("facts: {loot: 0}");
    yard.runtime
        .restore(&yard.runtime.snapshot(), |key| (key == "thief").then_some(&thief))
        .unwrap();
    assert_eq!(yard.report(), ["guard: dropped the actor"]);
    assert_eq!(yard.runtime.actors().collect::<Vec<_>>(), [THIEF]);
    assert_eq!(yard.runtime.agent(THIEF).unwrap().fact("loot"), Some(1.into()));
    yard.runtime.tick(1, &mut yard.game);
    assert_eq!(yard.game.cancelled, [(yard.game.calls[0], "shoot".into())]);
}

#[test]
fn times_are_converted_to_another_rate() {
    let guard = "brain: {states: {a: {do: {wait: 2s}}}}";
    let (saved, guard) = (Yard::after_a_second(guard).runtime.snapshot(), kind(guard));
    let mut yard = Yard::empty(30, level([]));
    yard.runtime.restore(&saved, |key| (key == "guard").then_some(&guard)).unwrap();
    assert_eq!((yard.agent().time_in_state(), yard.run(40)), (Some(27), "60 wait".to_owned()));
}

#[test]
fn doors_and_terrain_are_found_again_in_a_patched_level() {
    let wall = |x: f32| Wall::new(Shape::rect([x, 0.0], [x + 1.0, 10.0]).unwrap());
    let with_marsh = |walls: Vec<Wall>| {
        let mut level = level(walls);
        level.add_terrain(Shape::rect([0.0, 0.0], [3.0, 10.0]).unwrap(), 1);
        Yard::empty(10, level)
    };
    let mut old = with_marsh(vec![wall(4.0), wall(8.0).with_name("gate"), wall(16.0)]);
    (0..3).for_each(|index| old.runtime.set_wall_open(WallId::new(index), true).unwrap());
    old.runtime.set_terrain(TerrainId::new(0), 5).unwrap();

    let mut new = with_marsh(vec![wall(14.0), wall(11.0).with_name("gate"), wall(4.0)]);
    new.runtime.set_wall_open(WallId::new(0), true).unwrap();
    new.runtime.restore(&old.runtime.snapshot(), |_| None).unwrap();
    assert_eq!(new.report(), ["the level: dropped the door `2`"]);
    let level = new.runtime.navigation().navigator().unwrap();
    assert_eq!([4.5, 11.5, 14.5].map(|x| level.is_walkable(Vec3::xz(x, 5.0))), [true, true, false]);
    assert_eq!(level.path_cost(Vec3::xz(1.5, 2.5), Vec3::xz(1.5, 4.5)), Some(10.0));
}

#[test]
fn a_patch_to_a_first_cost_or_a_door_that_the_game_never_set_is_not_undone() {
    let yard = |cost, is_open| {
        let mut walls =
            Walls::new([Wall::new(Shape::rect([8.0, 0.0], [9.0, 10.0]).unwrap())]).unwrap();
        walls.set_open(WallId::new(0), is_open).unwrap();
        let mut level = Level::new(Bounds::new([0.0, 0.0], [20.0, 10.0]), &walls);
        level.add_terrain(Shape::rect([0.0, 0.0], [3.0, 10.0]).unwrap(), cost);
        Yard::empty(10, level).runtime
    };
    for (cost, is_open) in [(8, false), (1, true)] {
        let mut new = yard(cost, is_open);
        new.restore(&yard(1, false).snapshot(), |_| None).unwrap();
        let level = new.navigation().navigator().unwrap();
        let two_metres = level.path_cost(Vec3::xz(1.5, 2.5), Vec3::xz(1.5, 4.5));
        assert_eq!(two_metres, Some(2.0 * f64::from(cost)));
        assert_eq!(level.is_walkable(Vec3::xz(8.5, 5.0)), is_open);
    }
}

#[test]
fn a_door_with_a_name_is_not_taken_for_the_wall_that_has_replaced_it() {
    let wall = Wall::new(Shape::rect([8.0, 0.0], [9.0, 10.0]).unwrap());
    let [mut old, mut new] =
        [wall.clone().with_name("gate"), wall].map(|it| Yard::empty(10, level([it])));
    old.runtime.set_wall_open(WallId::new(0), true).unwrap();
    new.runtime.restore_by_name(&old.runtime.snapshot(), |_| None).unwrap();
    assert_eq!(new.report(), ["the level: dropped the door `gate`"]);
}

#[test]
fn a_task_goes_on_when_the_fact_that_it_goes_by_is_renamed() {
    // Four metres at 2 m/s. One that started again would be reported, and cancelled first.
    let mut yard = Yard::after_a_second(
        "speed: 2, brain: {facts: {spot: [5, 1]}, do: {sequence: [{move_to: spot}, idle]}}",
    );
    yard.patch("speed: 2, brain: {facts: {post: {value: [0, 0], was: spot}}, do: {sequence: [{move_to: post}, idle]}}");
    assert_eq!(yard.run(30), "20 move_to");
}

#[test]
fn what_an_agent_remembers_of_another_follows_that_ones_rename() {
    let guard = |fact: &str| {
        let brain = format!(
            "{{states: {{a: {{}}, b: {{}}}}, transitions: [{{to: b, when: target.facts.{fact} > 1}}]}}"
        );
        format!("sight: {{range: 9}}, brain: {brain}")
    };
    let mut yard = Yard::after_a_second(&guard("loot"));
    yard.runtime.set_pose(THIEF, Pose::new([19.0, 1.0], Vec3::EAST).unwrap()).unwrap();
    yard.run(5);
    yard.runtime.set_fact(THIEF, "loot", 5.0).unwrap();
    let kinds = [kind(&guard("gold")), kind("facts: {gold: {value: 0, was: loot}}")];
    let saved = yard.runtime.snapshot();
    yard.runtime.restore(&saved, |key| Some(&kinds[usize::from(key == "thief")])).unwrap();
    yard.run(5);
    assert!(yard.agent().state().is_some_and(|state| state == "a"), "it last saw 1");
    yard.runtime.set_pose(THIEF, Pose::new([5.0, 1.0], Vec3::EAST).unwrap()).unwrap();
    yard.run(5);
    assert!(yard.agent().state().is_some_and(|state| state == "b"));
}
