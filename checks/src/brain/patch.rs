//! A random brain is patched at a random tick, and loses only what the patch took away.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Result, Unstructured};
use stakeout_ai::brain::{BrainBuilder, Decision, Machine, State, Task, Transition, Utility};
use stakeout_ai::save::{Fate, Thing};
use stakeout_ai::{Brain, EventKind, Name, Settings, Time};

use super::stage::{Action, Stage, types};
use super::tree;

const TICKS: usize = 32;
/// Parts that a patch adds are numbered from here.
const ADDED: u32 = 1000;

/// A brain, a patch, and what happens before and after it.
#[derive(Debug)]
pub struct Input {
    old: Part,
    new: Part,
    /// Whether the patch only adds what changes no behaviour, reorders states and renames.
    is_neutral: bool,
    tick: usize,
    actions: Vec<Action>,
}

/// A task or a state, which keeps its number through a patch.
#[derive(Clone, Debug)]
struct Part {
    number: u32,
    kind: Kind,
    is_named: bool,
    is_renamed: bool,
    /// The bytes that its modifiers, or its edges, are drawn from.
    dice: [u8; 16],
    inside: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Kind {
    Leaf(Box<Task>),
    /// By its place in [`COMPOSITES`].
    Composite(usize),
    /// With the number of the state that it starts in, and those of its states as first written.
    Machine(u32, Vec<u32>),
    State,
}

const COMPOSITES: [&str; 7] =
    ["sequence", "all", "race", "fallback", "priority", "random", "utility"];

impl Part {
    fn new(number: u32, kind: Kind, inside: Vec<Self>) -> Self {
        Self { number, kind, is_named: false, is_renamed: false, dice: [0; 16], inside }
    }

    fn task(u: &mut Unstructured<'_>, depth: u32, count: &mut u32) -> Result<Self> {
        let (mut inside, is_leaf) = (Vec::new(), depth == 0 || (depth < 3 && u.ratio(1, 3)?));
        let kind = if is_leaf {
            Kind::Leaf(Box::new(tree::leaf(u)?))
        } else {
            Kind::Composite(u.int_in_range(0..=8)?)
        };
        for _ in 0..if is_leaf { 0 } else { u.int_in_range(1..=3)? } {
            let mut child = Self::task(u, depth - 1, count)?;
            if matches!(kind, Kind::Composite(7..)) {
                *count += 1;
                child =
                    Self { dice: u.arbitrary()?, ..Self::new(*count, Kind::State, vec![child]) };
            }
            inside.push(child);
        }
        let kind = match kind {
            Kind::Composite(7..) => {
                Kind::Machine(inside[0].number, inside.iter().map(|it| it.number).collect())
            }
            kind => kind,
        };
        *count += 1;
        Ok(Self {
            is_named: u.ratio(1, 4)?,
            dice: u.arbitrary()?,
            ..Self::new(*count, kind, inside)
        })
    }

    /// Changes it, and all in it, here and there.
    fn patch(&mut self, u: &mut Unstructured<'_>, is_neutral: bool, count: &mut u32) -> Result<()> {
        self.inside.iter_mut().try_for_each(|part| part.patch(u, is_neutral, count))?;
        self.is_renamed = u.ratio(1, 4)?;
        let length = self.inside.len();
        let newcomer = match self.kind {
            Kind::Leaf(_) | Kind::State => return Ok(()),
            Kind::Machine(..) => Kind::State,
            _ if !is_neutral => Kind::Leaf(Box::new(tree::leaf(u)?)),
            Kind::Composite(0 | 1) => Kind::Leaf(Box::new(Task::check("1 < 2"))),
            Kind::Composite(2) => Kind::Leaf(Box::new(Task::wait(Time::secs(99)))),
            Kind::Composite(_) => Kind::Leaf(Box::new(tree::leaf(u)?.when("1 > 2"))),
        };
        match u.int_in_range(0..=3)? {
            1 => {
                *count += 1;
                self.inside
                    .insert(u.int_in_range(0..=length)?, Self::new(*count, newcomer, Vec::new()));
            }
            2 if !is_neutral || matches!(newcomer, Kind::State) => self.inside.rotate_left(1),
            3 if !is_neutral && length > 1 => drop(self.inside.remove(u.choose_index(length)?)),
            _ => {}
        }
        Ok(())
    }

    fn name(&self) -> String {
        format!("{}{}", if self.is_renamed { "new" } else { "old" }, self.number)
    }

    fn to_task(&self) -> Result<Task> {
        let inside = self.inside.iter().filter(|it| !matches!(it.kind, Kind::State));
        let inside = inside.map(Self::to_task).collect::<Result<Vec<_>>>()?;
        let task = match &self.kind {
            // So that no two are written alike, which would leave it open which is which.
            Kind::Leaf(task) => task.clone().when(&format!("n != {}.5", self.number)),
            Kind::Machine(start, first) => self.to_machine(*start, first)?.into(),
            Kind::Composite(index) => match COMPOSITES[*index] {
                "sequence" => Task::sequence(inside),
                "all" => Task::all(inside),
                "race" => Task::race(inside),
                "fallback" => Task::fallback(inside),
                "priority" => Task::priority(inside),
                "random" => Task::random(inside),
                _ => {
                    let scored = inside.into_iter().zip(&self.inside).map(|(task, part)| {
                        task.score(
                            tree::READINGS[part.number as usize % tree::READINGS.len()],
                            Default::default(),
                        )
                    });
                    Utility::new(scored).every(Time::ticks((self.number % 3).into())).into()
                }
            },
            Kind::State => unreachable!("a machine builds its states"),
        };
        let task = tree::modified(&mut Unstructured::new(&self.dice), task)?;
        Ok(if self.is_named {
            task.name(&self.name()).was(&format!("old{}", self.number))
        } else {
            task
        })
    }

    fn to_machine(&self, start: u32, first: &[u32]) -> Result<Machine> {
        let find = |number: u32| self.inside.iter().find(|it| it.number == number);
        let mut machine = Machine::default().start(&find(start).unwrap_or(&self.inside[0]).name());
        let towards = |part: &Self, die: usize| {
            find(*first.get(usize::from(part.dice[die] % 4))?).map(Self::name)
        };
        for part in &self.inside {
            let mut state = State::new(&part.name()).was(&format!("old{}", part.number));
            for task in &part.inside {
                state = state.task(task.to_task()?);
            }
            state = towards(part, 0).into_iter().fold(state, |it, to| it.done(&to));
            machine =
                machine.state(towards(part, 1).into_iter().fold(state, |it, to| it.failed(&to)));
        }
        for part in first.iter().filter_map(|number| find(*number)) {
            let when = tree::condition(&mut Unstructured::new(&part.dice[2..]))?;
            let [after, cooldown] = [3, 4].map(|die| Time::ticks((part.dice[die] % 8).into()));
            machine = machine.transition(
                Transition::to(&part.name()).when(when).after(after).cooldown(cooldown),
            );
        }
        Ok(machine)
    }

    /// It and all in it, in the order of a brain's parts. A transition is nothing.
    fn listed<'a>(&'a self, list: &mut Vec<Option<&'a Self>>) {
        list.push(Some(self));
        self.inside.iter().for_each(|part| part.listed(list));
        if matches!(self.kind, Kind::Machine(..)) {
            list.extend(self.inside.iter().filter(|it| it.number < ADDED).map(|_| None));
        }
    }

    fn brain(&self, first_fact: &str) -> (BrainBuilder, Vec<Option<&Self>>) {
        let mut list = Vec::new();
        self.listed(&mut list);
        (Brain::builder(self.to_task().unwrap()).fact(first_fact, true), list)
    }
}

impl<'a> Arbitrary<'a> for Input {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Self> {
        let (is_neutral, tick) = (u.arbitrary()?, u.int_in_range(0..=TICKS / 2)?);
        let actions = (0..TICKS).map(|_| u.arbitrary()).collect::<Result<_>>()?;
        let old = Part::task(u, 3, &mut 0)?;
        let mut new = old.clone();
        new.patch(u, is_neutral, &mut { ADDED })?;
        Ok(Self { old, new, is_neutral, tick, actions })
    }
}

/// Checks that:
///
/// - every restore succeeds, and keeps the facts and the tracks;
/// - each running leaf, state and named task that the patch leaves is still running;
/// - every task that started ends once, and the host is told of each call that is cancelled;
/// - after a patch that changes no behaviour, all goes as it does with no patch.
pub fn check(input: Input) {
    let ((old, old_parts), (new, new_parts)) = (input.old.brain("kept"), input.new.brain("fresh"));
    let (old, new) =
        (types(&old, false), types(&new.fact("renamed", false).fact_was("renamed", "kept"), false));
    let settings = Settings::default().with_rate(Stage::rate());
    let (mut plain, mut patched) = (Stage::new(settings.clone(), &old), Stage::new(settings, &new));
    let mut open = Open::default();
    for &action in &input.actions[..input.tick] {
        plain.step(action);
        open.enter(&plain);
    }

    let (saved, before) = (plain.saved(), running(&plain, &old_parts));
    let known = knowledge(&plain);
    let age = |stage: &Stage<'_>| stage.runtime.agent(Stage::AGENT).unwrap().time_in_state();
    patched.become_copy_of(&saved);
    assert_eq!(knowledge(&patched), known, "{input:?}");
    let agent = patched.runtime.agent(Stage::AGENT).unwrap();
    assert_eq!(agent.fact("renamed"), Some(true.into()));
    let after = running(&patched, &new_parts);
    let is_left = |number: &&u32| new_parts.iter().flatten().any(|part| part.number == **number);
    let lost: Vec<_> = before.iter().filter(is_left).filter(|it| !after.contains(it)).collect();
    assert!(lost.is_empty(), "{lost:?} stopped: {input:?}");
    if matches!(input.old.kind, Kind::Machine(..))
        && input.old.inside.iter().any(|it| after.contains(&it.number))
    {
        assert_eq!(age(&patched), age(&plain), "{input:?}");
    }
    for change in &patched.runtime.restore_report().changes {
        match (change.fate, change.thing) {
            (Fate::Renamed(to), _) => open.rename(change.name.as_str().into(), to),
            (_, Thing::Route | Thing::Query) => {}
            _ => assert!(!input.is_neutral, "{change}: {input:?}"),
        }
    }

    plain.restore_by_name(&saved.0).unwrap();
    for &action in &input.actions[input.tick..] {
        plain.step(action);
        patched.step(action);
        open.enter(&patched);
        if input.is_neutral {
            let [ours, theirs] =
                [(&patched, &new_parts), (&plain, &old_parts)].map(|(stage, parts)| {
                    (running(stage, parts), knowledge(stage), age(stage), stage.motion())
                });
            assert_eq!(ours, theirs, "{input:?}");
        }
    }
    patched.interrupt(true);
    open.enter(&patched);
    assert!(open.0.values().all(|count| *count == 0), "{open:?} never ended: {input:?}");
    assert!(patched.game.open.iter().all(Option::is_none), "a call was left open: {input:?}");
}

/// The numbers of the leaves, states and named tasks that run, but for those that a patch added.
fn running(stage: &Stage<'_>, parts: &[Option<&Part>]) -> Vec<u32> {
    let active = stage.runtime.agent(Stage::AGENT).unwrap().active_parts();
    let active = active.into_iter().map(|id| parts[id.index()].unwrap());
    let is_known = |part: &&Part| part.is_named || matches!(part.kind, Kind::Leaf(_) | Kind::State);
    active.filter(is_known).map(|part| part.number).filter(|number| *number < ADDED).collect()
}

fn knowledge(stage: &Stage<'_>) -> String {
    let (agent, percepts) =
        (stage.runtime.agent(Stage::AGENT), stage.runtime.perception().of(Stage::AGENT));
    let (agent, percepts) = (agent.unwrap(), percepts.unwrap());
    let facts = ["a", "b", "n", "spot", "foe"].map(|fact| agent.fact(fact));
    let tracks =
        percepts.tracks().iter().map(|it| (it.who(), it.position(), it.sensed(), it.is_seen()));
    let target = percepts.target().map(|it| it.who());
    format!("{facts:?} {:?} {target:?}", tracks.collect::<Vec<_>>())
}

/// By name, how many tasks and states have started and not ended.
#[derive(Debug, Default)]
struct Open(BTreeMap<Name, u32>);

impl Open {
    fn enter(&mut self, stage: &Stage<'_>) {
        for event in stage.events() {
            let (name, change) = match event.kind {
                EventKind::Decision(Decision::Started(task)) => (task.name, 1),
                EventKind::Decision(Decision::Entered(entry)) => (entry.state, 1),
                EventKind::Decision(Decision::Ended(task, _)) => (task.name, -1),
                EventKind::Decision(Decision::Left { state, .. }) => (state, -1),
                _ => continue,
            };
            let count = self.0.entry(name).or_default();
            *count =
                count.checked_add_signed(change).unwrap_or_else(|| panic!("{name} ended twice"));
        }
    }

    fn rename(&mut self, from: Name, to: Name) {
        if let Some(count) = self.0.remove(&from) {
            self.0.insert(to, count);
        }
    }
}

#[test]
fn a_patched_brain_loses_only_what_the_patch_took_away() {
    crate::drive(300, 1500, check);
}
