//! The recorded inputs, as a scenario's `script`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::cast::Cast;
use super::entry::{RecordedStep, Setting, WorldSetting};
use super::stage::Stage;
use super::text::{Map, block, list, names, point};
use super::world;
use crate::brain::{CallId, Reply};
use crate::navigation::Goal;
use crate::perception::Attitude;
use crate::writer::Yaml;
use crate::{ActorId, Budget, Name, Pose, Tick, Vec3, Work};

enum Action {
    /// Its key and its value.
    Plain(&'static str, Yaml),
    /// The actor, and its pose in each of the ticks that follow.
    Retrace(String, Vec<Pose>),
}

pub(super) struct Script<'a> {
    cast: &'a Cast<'a>,
    stage: &'a Stage<'a>,
    actions: Vec<(Tick, Action)>,
    /// The action that each actor's next step may be added to.
    trails: BTreeMap<ActorId, usize>,
    /// The last tick with an action that ends the actor's `retrace`.
    halted: BTreeMap<ActorId, Tick>,
    /// The calls that the scenario will take to be unanswered, oldest first.
    waiting: BTreeMap<(ActorId, Name), VecDeque<CallId>>,
    tasks: BTreeMap<CallId, Name>,
    pub(super) attitudes: BTreeMap<(Name, Name), Attitude>,
    pub(super) gaps: BTreeSet<&'static str>,
}

impl<'a> Script<'a> {
    pub(super) fn new(cast: &'a Cast<'a>, stage: &'a Stage<'a>) -> Self {
        Self {
            cast,
            stage,
            actions: Vec::new(),
            trails: BTreeMap::new(),
            halted: BTreeMap::new(),
            waiting: BTreeMap::new(),
            tasks: BTreeMap::new(),
            attitudes: BTreeMap::new(),
            gaps: BTreeSet::new(),
        }
    }

    /// `None` means that the entry has nothing to add.
    pub(super) fn add(&mut self, at: Tick, entry: &RecordedStep) -> Option<()> {
        let cast = self.cast;
        let actor = |id| cast.word(id).map(|word| Map::of("actor", word));
        match *entry {
            RecordedStep::Spawn(ref life, _) if !cast.get(life.id)?.spawned => {
                self.act(at, "spawn", cast.word(life.id)?);
            }
            RecordedStep::Despawn(id) => self.act(at, "despawn", cast.word(id)?),
            RecordedStep::Step(id, pose) => self.step(at, id, pose)?,
            RecordedStep::Teleport(id, pose) => {
                self.halted.insert(id, at);
                self.act(
                    at,
                    "teleport",
                    actor(id)?.with("to", self.stage.ground.point(pose.position())),
                );
                self.act(at, "face", actor(id)?.with("toward", point(pose.facing())));
            }
            RecordedStep::Fact(id, fact, value) => {
                self.act(
                    at,
                    "set",
                    actor(id)?.with("facts", Map::of(fact, cast.value(value, self.stage.ground))),
                );
            }
            RecordedStep::Set(id, ref setting) => self.set(at, id, setting)?,
            RecordedStep::World(setting) => self.set_world(at, setting),
            RecordedStep::Noise(noise) => {
                let settings = Map::of("position", self.stage.ground.point(noise.position))
                    .with("radius", noise.radius)
                    .with("category", noise.category)
                    .maybe("by", noise.source.and_then(|id| cast.word(id)));
                let label = noise.name.filter(|label| crate::words::is_name(label.as_str()));
                self.act(at, "noise", settings.maybe("name", label));
            }
            RecordedStep::Stimulus { to, sense, by, position } => {
                let settings = Map::of("sense", sense).with("to", cast.word(to)?);
                self.act(
                    at,
                    "stimulus",
                    settings
                        .with("by", cast.word(by)?)
                        .with("position", self.stage.ground.point(position)),
                );
            }
            RecordedStep::Forget { actor: id, about } => {
                self.act(at, "forget", actor(id)?.with("about", cast.word(about)?));
            }
            RecordedStep::Walk(id, goal) => {
                if goal != Goal::new(goal.to).with_speed(goal.speed) {
                    self.gaps
                        .insert("the game sent an actor to a goal with settings that `walk` lacks");
                }
                self.halted.insert(id, at);
                self.act(
                    at,
                    "walk",
                    actor(id)?
                        .with("to", self.stage.ground.point(goal.to))
                        .maybe("speed", goal.speed),
                );
            }
            RecordedStep::Called(call, task, reply) => self.called(at, call, task, reply)?,
            RecordedStep::Stepped(call, _)
                if self.stage.own_tasks.contains(self.tasks.get(&call)?) =>
            {
                let task = self.tasks.remove(&call)?;
                self.waiting.get_mut(&(call.actor(), task))?.retain(|other| *other != call);
            }
            RecordedStep::Stepped(call, fails) | RecordedStep::Answer(call, fails) => {
                self.answer(at, call, fails)?
            }
            RecordedStep::Gap(gap) => _ = self.gaps.insert(gap),
            RecordedStep::Spawn(..)
            | RecordedStep::Opening
            | RecordedStep::Opened
            | RecordedStep::Decided(..) => return None,
        }
        Some(())
    }

    fn act(&mut self, at: Tick, key: &'static str, value: impl Into<Yaml>) {
        self.actions.push((at, Action::Plain(key, value.into())));
    }

    /// A step into one tick is scripted in the tick before.
    fn step(&mut self, into: Tick, id: ActorId, pose: Pose) -> Option<()> {
        if self.stage.steered.contains(&self.cast.get(id)?.life.key.as_str()) {
            self.gaps.insert("the steps of a steered actor are left out");
            return None;
        }
        let (at, halted) = (into.checked_sub(1)?, self.halted.get(&id).copied().unwrap_or(0));
        match self.trails.get(&id).map(|&index| &mut self.actions[index]) {
            Some((start, Action::Retrace(_, poses)))
                if halted <= *start && *start + poses.len() as Tick == at =>
            {
                poses.push(pose);
            }
            _ => {
                self.trails.insert(id, self.actions.len());
                self.actions.push((at, Action::Retrace(self.cast.word(id)?, vec![pose])));
            }
        }
        Some(())
    }

    fn set(&mut self, at: Tick, id: ActorId, setting: &Setting) -> Option<()> {
        let actor = self.cast.word(id)?;
        let change = match *setting {
            Setting::Enabled(enabled) => {
                self.halted.insert(id, at);
                self.act(at, if enabled { "enable" } else { "disable" }, actor);
                return Some(());
            }
            Setting::Team(None) => {
                self.gaps.insert("the game left an actor with no team, which a script can't do");
                return None;
            }
            Setting::Team(Some(team)) => Map::of("team", team),
            Setting::Groups(ref groups) => Map::of("groups", names(groups)),
            Setting::Priority(priority) => Map::of("priority", priority),
            Setting::Speed(speed) => Map::of("speed", speed),
            Setting::Eye(eye) => Map::of("eye", eye),
            Setting::Squad(squad) => Map::of("squad", squad.unwrap_or("none".into())),
        };
        self.act(at, "set", Map::of("actor", actor).and(change));
        Some(())
    }

    fn set_world(&mut self, at: Tick, setting: WorldSetting) {
        match setting {
            WorldSetting::Wall(wall, open) => {
                let walls = world::wall_names(self.stage.ground, wall);
                if walls.is_empty() {
                    self.gaps.insert("the game opened or closed a wall that is not on the stage");
                }
                walls
                    .into_iter()
                    .for_each(|wall| self.act(at, if open { "open" } else { "close" }, wall));
            }
            WorldSetting::Terrain(terrain, cost) => {
                self.act(
                    at,
                    "set",
                    Map::of("terrain", world::terrain_name(terrain)).with("cost", cost),
                );
            }
            WorldSetting::SquadFact(squad, fact, to) => {
                let facts = Map::of(fact, self.cast.value(to, self.stage.ground));
                self.act(at, "set", Map::of("squad", squad).with("facts", facts));
            }
            WorldSetting::Attitude(a, b, attitude) if at == 0 => {
                self.attitudes.insert((a.min(b), a.max(b)), attitude);
            }
            WorldSetting::Attitude(..) => {
                self.gaps.insert(
                    "the game changed how two teams regard each other, which a script can't do",
                );
            }
            WorldSetting::Budget(budget) => self.act(at, "budget", limits(budget)),
        }
    }

    fn called(&mut self, at: Tick, call: CallId, task: Name, reply: Reply) -> Option<()> {
        let fails = match reply {
            Reply::Later | Reply::Running => {
                self.tasks.insert(call, task);
                self.waiting.entry((call.actor(), task)).or_default().push_back(call);
                return Some(());
            }
            _ if self.stage.own_tasks.contains(&task) => return None,
            Reply::Failed(reason) => Some(reason),
            Reply::Done => None,
        };
        self.act(at, "finish", self.finish(call, task, fails)?.with("next", true));
        Some(())
    }

    /// `finish` answers the oldest call, so those that were cancelled unanswered go first.
    fn answer(&mut self, at: Tick, call: CallId, fails: Option<Name>) -> Option<()> {
        let task = self.tasks.remove(&call)?;
        let waiting = self.waiting.get_mut(&(call.actor(), task))?;
        let Some(older) = waiting.iter().position(|other| *other == call) else {
            self.gaps.insert("the game answered an agent's calls of one task out of order");
            return None;
        };
        waiting.drain(..=older);
        for fails in std::iter::repeat_n(None, older).chain([fails]) {
            self.act(at, "finish", self.finish(call, task, fails)?);
        }
        Some(())
    }

    fn finish(&self, call: CallId, task: Name, fails: Option<Name>) -> Option<Map> {
        let actor = Map::of("actor", self.cast.word(call.actor())?);
        Some(actor.with("task", task).maybe("fails", fails))
    }

    pub(super) fn write(mut self) -> Yaml {
        self.actions.sort_by_key(|(at, _)| *at);
        list(self.actions.into_iter().map(|(at, action)| {
            let when = Map::of("at", format!("{at} ticks"));
            match action {
                Action::Plain(key, value) => when.with(key, value),
                Action::Retrace(actor, poses) => {
                    let poses = block(list(poses.into_iter().map(pose)));
                    when.with("retrace", Map::of("actor", actor).maybe("poses", poses))
                }
            }
        }))
    }
}

fn pose(pose: Pose) -> Yaml {
    let (Vec3 { x, y, z }, facing) = (pose.position(), pose.facing());
    match y == 0.0 && facing.y == 0.0 {
        true => list([x, z, facing.x, facing.z]),
        false => list([x, y, z, facing.x, facing.y, facing.z]),
    }
}

fn limits(budget: Budget) -> Map {
    let limited = |map: Map, work: &Work| map.maybe(work.name(), budget.limit(*work));
    Work::ALL.iter().fold(Map::default(), limited).with("queries", budget.queries())
}
