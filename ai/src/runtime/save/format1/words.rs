//! The minds of format 1: a list of words, laid out by the shape of the brain.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Agent, BrainWords, Cause, Driver, Gaze, Reply, StateEntry};
use super::reason;
use crate::brain::pairing::Outline;
use crate::saved::{self, CancelledCall, Fate, Journey, Note, STATE, Stage, Thing, Timer, World};
use crate::{ActorId, Brain, Name, Vec3};

/// In the word of a `priority`: the words after it hold its children's rests.
const RESTS: u64 = 1 << 32;

#[derive(Clone, Copy)]
pub(super) struct Old<'a> {
    pub(super) id: ActorId,
    pub(super) agent: &'a Agent,
    pub(super) mind: &'a BrainWords,
    pub(super) journey: Journey,
}

/// The plan of each brain that has been met, and its place among the world's.
#[derive(Default)]
pub(super) struct Brains(BTreeMap<usize, (Plan, u32)>);

impl Brains {
    /// A brain that has been changed is read all the same if all that was saved fits its shape, as
    /// it does after a change to a condition or a time. If not, only the top state is known.
    pub(super) fn read(
        &mut self,
        old: Old<'_>,
        brain: Option<&Brain>,
        world: &mut World,
        note: Note<'_>,
    ) -> saved::Brain {
        if let Some(brain) = brain {
            let (plan, parts) = self.0.entry(brain.identity()).or_insert_with(|| {
                world.brains.push(brain.outline());
                (Plan::new(brain), world.brains.len() as u32 - 1)
            });
            if let Some(saved) = Reader::read(old, plan) {
                if old.mind.fingerprint != brain.fingerprint() {
                    note(Thing::Progress, "", Fate::Placed);
                }
                return saved::Brain { parts: *parts, ..saved };
            }
        }
        note(Thing::Progress, "", Fate::Dropped);
        // Which task a call was of is not known, so each that the brain can call is told.
        let tasks: BTreeSet<_> =
            brain.iter().flat_map(|it| it.calls()).map(|(task, _)| task).collect();
        for &(serial, reply, _) in old.agent.calls.iter().flatten() {
            let tasks = tasks.iter().filter(|_| matches!(reply, Reply::Later | Reply::Running));
            world.cancelled.extend(tasks.map(|&task| CancelledCall {
                actor: old.id,
                serial,
                task,
            }));
        }
        let (parts, saved) = top_state_alone(old);
        world.brains.push(parts);
        saved::Brain { parts: world.brains.len() as u32 - 1, ..saved }
    }
}

/// A machine that has only the agent's state.
fn top_state_alone(old: Old<'_>) -> (Vec<saved::Part>, saved::Brain) {
    let mut saved = saved::Brain { heard: old.mind.heard, ..Default::default() };
    let is_reported = |state| old.agent.calls.iter().flatten().any(|call| call.2 == Some(state));
    let Some((state, since)) = old.agent.state.filter(|(state, _)| !is_reported(*state)) else {
        return (Vec::new(), saved);
    };
    let part = |parent, kind: &str, name| saved::Part {
        parent,
        kind: kind.into(),
        name,
        subject: String::new(),
        modifiers: Vec::new(),
        settings: 0,
    };
    saved.tasks.push(saved::Task::default());
    saved.states.push(saved::State { part: 1, since, ended: None, is_due: true });
    (vec![part(None, "states", None), part(Some(0), STATE, Some(state))], saved)
}

/// Where format 1 kept the state of one part.
#[derive(Clone, Copy, Default)]
struct Places {
    /// The first word of its modifiers, and of its own.
    modifiers: usize,
    own: usize,
    /// The number of its own node.
    node: usize,
    /// Its place among the brain's calls, or among its machines.
    index: usize,
    /// Among the lasting words: its cooldown, its score, and when its options were last scored.
    cooldown: Option<usize>,
    score: Option<usize>,
    scored: usize,
}

/// How format 1 laid a brain out. The lasting words come after all that running tasks share.
struct Plan {
    outline: Outline,
    places: Vec<Places>,
    running: usize,
    lasting: usize,
    nodes: usize,
    calls: usize,
    machines: usize,
    targeting: Option<usize>,
}

/// The next of a series.
fn take(count: &mut usize) -> usize {
    std::mem::replace(count, *count + 1)
}

impl Plan {
    fn new(brain: &Brain) -> Self {
        let outline = Outline::of(Some(brain));
        let places = vec![Places::default(); outline.parts.len()];
        let [running, lasting, nodes, calls, machines] = [0; 5];
        let mut plan =
            Self { outline, places, running, lasting, nodes, calls, machines, targeting: None };
        plan.running = plan.lay(0, 0);
        plan.targeting = brain.chooses_target().then(|| take(&mut plan.lasting));
        plan
    }

    fn has(&self, part: usize, modifier: &str) -> bool {
        self.outline.parts[part].modifiers.iter().any(|it| *it == modifier)
    }

    /// Lays a part out from the word `at`, and gives the first word that nothing in it uses.
    fn lay(&mut self, part: usize, at: usize) -> usize {
        let (kind, children) =
            (self.outline.parts[part].kind.as_str(), self.outline.children[part].clone());
        let count =
            |plan: &Self, keys: &[&str]| keys.iter().filter(|key| plan.has(part, key)).count();
        let own = at + 2 * count(self, &["repeat", "retry"]) + count(self, &["timeout"]);
        let mut places = Places { modifiers: at, own, ..Places::default() };
        let inside = own
            + match kind {
                "wait" | "move_to" | "look_around" | "query" | "sequence" | "fallback"
                | "random" => 1,
                "patrol" | "utility" => 2,
                "states" => 3,
                "wander" | "flee" => 4,
                "all" | "race" => children.len(),
                "priority" => 1 + children.len(),
                _ => 0,
            };
        match kind {
            "call" => places.index = take(&mut self.calls),
            "states" => places.index = take(&mut self.machines),
            _ => {}
        }
        let together = matches!(kind, "all" | "race");
        let lay = |end: usize, &child: &usize| {
            end.max(self.lay(child, if together { end } else { inside }))
        };
        let end = children.iter().fold(inside, lay);
        if kind == "utility" {
            children
                .iter()
                .for_each(|&child| self.places[child].score = Some(take(&mut self.lasting)));
            places.scored = take(&mut self.lasting);
        }
        places.node = self.nodes;
        self.nodes += match kind {
            STATE => usize::from(children.is_empty() && !self.has(part, "final")),
            saved::TRANSITION => 0,
            _ => {
                let guard = count(self, &["name", "when", "while", "cooldown"]).min(1);
                1 + count(self, &["timeout", "optional", "invert", "retry", "repeat"]) + guard
            }
        };
        places.cooldown = self.has(part, "cooldown").then(|| take(&mut self.lasting));
        self.places[part] = places;
        end
    }
}

struct Reader<'a> {
    old: Old<'a>,
    plan: &'a Plan,
    saved: saved::Brain,
}

fn timer(until: u64) -> Option<Timer> {
    Some(Timer { until, length: None })
}

impl Reader<'_> {
    /// Nothing, if what was saved does not fit the plan.
    fn read(old: Old<'_>, plan: &Plan) -> Option<saved::Brain> {
        let Old { agent, mind, .. } = old;
        let sizes = (mind.words.len(), agent.failures.len(), agent.calls.len());
        (sizes == (plan.running + plan.lasting, plan.machines, plan.calls)).then_some(())?;
        let lasting =
            |word: Option<usize>| Some(mind.words[plan.running + word?]).filter(|it| *it != 0);
        let mut saved = saved::Brain {
            heard: mind.heard,
            targeting: lasting(plan.targeting).and_then(timer),
            history: agent.history.1.iter().map(|it| entry(it, plan)).collect::<Option<_>>()?,
            ..Default::default()
        };
        for (part, places) in (0..).zip(&plan.places) {
            saved.cooldowns.extend(lasting(places.cooldown).and_then(timer).map(|it| (part, it)));
            if let Some((bits, set)) = lasting(places.score).zip(plan.outline.parent(part as usize))
            {
                let tick = lasting(Some(plan.places[set].scored)).unwrap_or(0);
                saved.scores.push(saved::Score { part, score: f64::from_bits(!bits), tick });
            }
        }
        let mut reader = Reader { old, plan, saved };
        if mind.running {
            reader.task(0)?;
        }
        let tasks = &reader.saved.tasks;
        let count = |has: fn(&saved::Task) -> bool| tasks.iter().filter(|task| has(task)).count();
        let accounts_for_all = count(|it| it.call.is_some())
            == agent.calls.iter().flatten().count()
            && count(|it| it.journey.is_some())
                == usize::from(matches!(agent.driver, Driver::Task(_)))
            && count(|it| it.gaze.is_some()) == usize::from(agent.gaze.is_some());
        accounts_for_all.then_some(reader.saved)
    }

    fn task(&mut self, part: usize) -> Option<()> {
        let (plan, words) = (self.plan, &self.old.mind.words);
        let mut task = saved::Task { part: part as u32, ..Default::default() };
        let mut at = plan.places[part].modifiers;
        for (key, count) in [("repeat", &mut task.passes), ("retry", &mut task.tries)] {
            if plan.has(part, key) && task.stage == Stage::Running {
                *count = words[at];
                task.stage =
                    *[Stage::Running, Stage::Between].get(usize::try_from(words[at + 1]).ok()?)?;
                at += 2;
            }
        }
        let runs = task.stage == Stage::Running;
        if runs {
            task.timeout = plan.has(part, "timeout").then(|| words[at]).and_then(timer);
            self.progress(part, &mut task)?;
        }
        self.saved.tasks.push(task);
        if runs { self.inside(part) } else { Some(()) }
    }

    fn progress(&self, part: usize, task: &mut saved::Task) -> Option<()> {
        let (Old { agent, mind, journey, .. }, places) = (self.old, self.plan.places[part]);
        let (kind, words) =
            (self.plan.outline.parts[part].kind.as_str(), &mind.words[places.own..]);
        let halves = |word: u64| ((word >> 32) as u32, word as u32);
        match kind {
            "wait" | "look_around" => task.timer = timer(words[0]),
            "utility" => task.timer = timer(words[1]),
            "query" if agent.asker != Some(places.node) && words[0] != 0 => {
                task.timer = timer(words[0])
            }
            "move_to" if words[0] != u64::MAX => {
                let (slot, generation) = halves(words[0]);
                task.follows = Some(ActorId::new(slot, generation));
            }
            "wander" | "flee" => {
                let (x, z) = halves(words[0]);
                task.point = Some(Vec3::xz(f32::from_bits(x), f32::from_bits(z)));
            }
            "call" => {
                let (serial, reply, state) = agent.calls[places.index]?;
                let reply = match reply {
                    Reply::Done => saved::Reply::Done,
                    Reply::Failed(reason) => saved::Reply::Failed(reason),
                    Reply::Later => saved::Reply::Later,
                    Reply::Running => saved::Reply::Running,
                };
                let dated = |name: Name| agent.state.filter(|it| it.0 == name).unwrap_or((name, 0));
                task.call =
                    Some(saved::Call { serial, reply, state: state.map(dated), kept: Vec::new() });
            }
            _ => {}
        }
        let moves =
            matches!(kind, "move_to" | "chase" | "patrol" | "follow" | "wander" | "flee" | "call");
        task.journey = (moves && agent.driver == Driver::Task(places.node)).then_some(journey);
        let turns = matches!(kind, "face" | "look_around" | "call");
        task.gaze =
            agent.gaze.filter(|(node, _)| turns && *node == places.node).map(|it| match it.1 {
                Gaze::Toward(point) => saved::Gaze::Toward(point),
                Gaze::Circle(facing, since, _) => saved::Gaze::Circle { facing, since },
            });
        Some(())
    }

    fn inside(&mut self, part: usize) -> Option<()> {
        let (plan, places) = (self.plan, self.plan.places[part]);
        let (children, words) = (&plan.outline.children[part], &self.old.mind.words[places.own..]);
        let child = |word: u64| children.get(usize::try_from(word).ok()?).copied();
        match plan.outline.parts[part].kind.as_str() {
            "use" => self.task(child(0)?),
            "sequence" | "fallback" | "random" | "utility" => self.task(child(words[0])?),
            "all" | "race" => {
                children.iter().zip(words).try_for_each(|(&child, &runs)| match runs {
                    0 => Some(()),
                    1 => self.task(child),
                    _ => None,
                })
            }
            "priority" => {
                let rests = children
                    .iter()
                    .zip(&words[1..])
                    .filter(|it| words[0] & RESTS != 0 && *it.1 != 0);
                self.saved.rests.extend(rests.map(|(&child, &until)| (child as u32, until)));
                self.task(child(words[0] & !RESTS)?)
            }
            "states" => self.state(child(words[0])?, words, places.index),
            _ => Some(()),
        }
    }

    fn state(&mut self, state: usize, words: &[u64], machine: usize) -> Option<()> {
        let (plan, agent, since) = (self.plan, self.old.agent, words[1]);
        let written = &plan.outline.parts[state];
        let is_top = machine == 0 && plan.outline.is_top(state);
        (written.kind == STATE && (!is_top || agent.state == written.name.zip(Some(since))))
            .then_some(())?;
        let failed = saved::Outcome::Failed(reason(agent.failures[machine]));
        let ended = match words[2] {
            0 => None,
            1 => Some(saved::Outcome::Done),
            2 => Some(failed),
            // It does not say how the task ended, but the state had no edge for that.
            3 if plan.has(state, "done") => Some(failed),
            3 => Some(saved::Outcome::Done),
            _ => return None,
        };
        self.saved.states.push(saved::State { part: state as u32, since, ended, is_due: false });
        let task = plan.outline.children[state].first().filter(|_| ended.is_none());
        task.map_or(Some(()), |&task| self.task(task))
    }
}

/// Nothing, if the plan's part of that number is not that state.
fn entry(
    &StateEntry { tick, state, from, part, top, cause }: &StateEntry,
    plan: &Plan,
) -> Option<saved::Entry> {
    let is_it =
        |part: u32| plan.outline.parts.get(part as usize).is_some_and(|it| it.name == Some(state));
    let cause = match cause {
        Cause::Start => saved::Cause::Start,
        Cause::Transition(part) => saved::Cause::Transition(part),
        Cause::Done => saved::Cause::Done,
        Cause::Failed(why) => saved::Cause::Failed(reason(why)),
        Cause::Reported => saved::Cause::Reported,
    };
    part.is_none_or(is_it).then_some(saved::Entry { tick, state, from, part, top, cause })
}
