//! Whatever befalls a squad of solid soldiers, its tokens add up, its claims and bodies stay apart,
//! no tick allocates, and a save or a rollback changes nothing.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use arbitrary::Arbitrary;
use stakeout_ai::brain::{Catalog, Squad};
use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls};
use stakeout_ai::navigation::{GridNavigator, GridSettings, Level};
use stakeout_ai::save::Checkpoint;
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::{ActorId, ActorType, Budget, Name, Pose, Rate, Runtime, Settings, Vec3, Work};

const TEXT: &str = include_str!("squad.part.yaml");
const SQUADS: [(&str, usize); 2] = [("alpha", 2), ("bravo", 1)];

static KINDS: LazyLock<BTreeMap<String, ActorType>> = LazyLock::new(|| {
    ActorType::all_from_yaml("squad.part.yaml", TEXT, &NoFiles, &Catalog::default()).unwrap()
});

/// What happens before each few ticks.
#[derive(Arbitrary, Debug)]
pub struct Input([Action; 24]);

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Action {
    Nothing,
    Calm,
    Replace(u8),
    Enable(u8, bool),
    Enlist(u8, Option<bool>),
    Tighten(u8),
    Save,
    SaveByName,
    RollBack,
}

struct Yard {
    runtime: Runtime,
    walls: Walls,
}

impl Yard {
    fn new() -> Self {
        let walls = Walls::new([Wall::new(Shape::rect([5.0, 0.0], [6.0, 6.0]).unwrap())]).unwrap();
        let level = Level::new(Bounds::new([0.0; 2], [9.0; 2]), &walls);
        let mut runtime =
            Runtime::new(Settings::default().with_rate(Rate::new(10).unwrap()).with_actors(8));
        runtime
            .set_navigator(Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()));
        for squad in Squad::all_from_yaml("squad.part.yaml", TEXT, &NoFiles).unwrap() {
            runtime.add_squad(&squad).unwrap();
        }
        let mut yard = Self { runtime, walls };
        ["thief"].into_iter().chain(["soldier"; 5]).for_each(|kind| yard.spawn(kind));
        yard
    }

    fn places(&self) -> Vec<Vec3> {
        self.runtime.actors().map(|id| self.runtime.agent(id).unwrap().pose().position()).collect()
    }

    fn spawn(&mut self, kind: &str) {
        let mut spots =
            (0..32_u8).map(|it| Vec3::xz(f32::from(it / 8) + 0.5, f32::from(it % 8) + 0.5));
        let spot = spots.find(|&spot| self.places().iter().all(|it| it.distance(spot) > 0.9));
        self.runtime
            .spawn(kind, &KINDS[kind], Pose::new(spot.unwrap(), Vec3::EAST).unwrap())
            .unwrap();
    }

    /// Only one that `is_kept` is saved and rolled back.
    fn act(&mut self, action: Action, is_kept: bool) {
        let ids: Vec<ActorId> = self.runtime.actors().skip(1).collect();
        let (soldier, runtime) = (|pick: u8| ids[usize::from(pick) % ids.len()], &mut self.runtime);
        match action {
            Action::Calm => runtime.set_squad_fact("alpha", "alarm", Name::from("calm")).unwrap(),
            Action::Replace(pick) => {
                runtime.despawn(soldier(pick)).unwrap();
                self.spawn("soldier");
            }
            Action::Enable(pick, enabled) => runtime.set_enabled(soldier(pick), enabled).unwrap(),
            Action::Enlist(pick, squad) => {
                let squad = squad.map(|it| SQUADS[usize::from(it)].0.into());
                runtime.set_squad(soldier(pick), squad).unwrap();
            }
            Action::Tighten(units) => {
                let work = [Work::Steering, Work::Steps, Work::Candidates, Work::Decisions];
                let limit = 1 + u32::from(units / 4 % 16);
                runtime
                    .set_budget(Budget::default().with_limit(work[usize::from(units % 4)], limit));
            }
            Action::SaveByName => {
                runtime.restore_by_name(&runtime.snapshot(), |key| KINDS.get(key)).unwrap()
            }
            Action::Save if is_kept => {
                runtime.restore(&runtime.snapshot(), |key| KINDS.get(key)).unwrap()
            }
            Action::RollBack if is_kept => {
                let mut checkpoint = Checkpoint::default();
                runtime.checkpoint(&mut checkpoint);
                (0..3).for_each(|_| self.tick());
                self.runtime.roll_back(&checkpoint).unwrap();
            }
            Action::Nothing | Action::Save | Action::RollBack => {}
        }
    }

    fn tick(&mut self) {
        let runtime = &mut self.runtime;
        crate::without_allocation(|| runtime.tick(1, &mut self.walls));
        for id in runtime.actors().collect::<Vec<_>>() {
            let (pose, motion) = (runtime.agent(id).unwrap().pose(), runtime.motion(id).unwrap());
            runtime.set_pose(id, motion.applied_to(pose, Rate::new(10).unwrap())).unwrap();
        }
    }

    fn audit(&self) {
        let (runtime, places, token) = (&self.runtime, self.places(), Name::from("attack"));
        for (at, place) in places.iter().enumerate() {
            assert!(places[..at].iter().all(|it| it.distance(*place) > 0.599), "{places:?}");
            assert!(self.walls.clearance(*place).unwrap() > 0.299, "{place:?} is in the wall");
        }
        for (name, tokens) in SQUADS {
            let is_member =
                |id: &ActorId| runtime.squad_of(*id).is_some_and(|it| it.squad().name() == name);
            let members: Vec<_> = runtime.actors().filter(is_member).collect();
            let squad = runtime.squad(name).unwrap();
            let holders: Vec<_> = squad.holders(token).collect();
            assert!(holders.len() <= tokens);
            assert!(holders.iter().chain(squad.waiting(token)).all(|it| members.contains(it)));
            for id in holders {
                assert!(runtime.agent(id).unwrap().is_active("fire"), "a token was not given back");
            }
            let claims: Vec<_> = members
                .iter()
                .filter_map(|&id| runtime.queries().claim_of(id))
                .map(|it| it.point)
                .collect();
            for (at, point) in claims.iter().enumerate() {
                assert!(claims[..at].iter().all(|it| it.distance(*point) > 0.999), "{claims:?}");
            }
        }
    }
}

/// Panics if the property fails.
pub fn check(Input(actions): Input) {
    let mut yards = [Yard::new(), Yard::new()];
    for action in actions {
        for (yard, is_kept) in yards.iter_mut().zip([false, true]) {
            yard.act(action, is_kept);
            for _ in 0..3 {
                yard.tick();
                yard.audit();
            }
        }
        assert_eq!(yards[0].places(), yards[1].places(), "after {action:?}");
        assert_eq!(yards[0].runtime.events(), yards[1].runtime.events(), "after {action:?}");
    }
}

#[test]
fn a_squad_keeps_its_rules_through_any_upset() {
    crate::drive(60, 300, check);
}

#[test]
fn left_alone_the_squad_raises_the_alarm_and_shoots() {
    let mut yard = Yard::new();
    (0..40).for_each(|_| yard.tick());
    let shots = yard.runtime.squad("alpha").unwrap().fact("shots");
    assert!(matches!(shots, Some(stakeout_ai::Value::Number(shots)) if shots > 10.0), "{shots:?}");
}
