//! Gives a new instance the progress of a saved one, whose brain may have been another.
//!
//! Whatever runs in the new brain either goes on, is started here because something in it goes on,
//! or is left [unstarted](Agent::unstarted) for the next decision.

use std::collections::{BTreeMap, BTreeSet};

use super::layers;
use crate::brain::definition::{Machine, Node, NodeId, Op, Span, StateBody};
use crate::brain::executor::machine::{Phase, Position};
use crate::brain::executor::planning::RESTORED;
use crate::brain::executor::{Agent, BrainInstance, Program, Services, Status};
use crate::brain::pairing::Pairing;
use crate::brain::plan::Action;
use crate::brain::state::{
    Deadline, Passes, PlanState, PriorityState, RunningChild, UtilityState, write,
};
use crate::brain::{Activity, CallId, Cause, Decision, Entry, PartId};
use crate::event::EventKind;
use crate::saved::{self, Note, Stage, Timer, Times};
use crate::{ActorId, Error, Name, SnapshotFault, Tick, Vec3};

/// One agent's saved brain, on its way into the agent.
pub(crate) struct Revival<'a> {
    pub(crate) id: ActorId,
    pub(crate) saved: &'a saved::Brain,
    pub(crate) velocity: Vec3,
    pub(crate) pairing: &'a Pairing,
    pub(crate) times: Times,
    pub(crate) agent: &'a mut Agent,
    pub(crate) services: &'a mut Services,
    /// The calls that the host must be told are cancelled.
    pub(crate) cancelled: &'a mut Vec<(CallId, Name)>,
    pub(crate) note: Note<'a>,
}

/// The parts of the old brain that go on.
#[derive(Default)]
pub(super) struct Kept {
    /// The tasks whose modifiers do, and those that do inside their modifiers.
    pub(super) outsides: BTreeSet<usize>,
    pub(super) insides: BTreeSet<usize>,
    pub(super) states: BTreeSet<usize>,
    /// The states with no task, whose idling does.
    pub(super) idlers: BTreeSet<usize>,
    /// The parts of the new brain that start at the next decision.
    pub(super) due: BTreeSet<usize>,
}

struct Builder<'a, 'r> {
    revival: &'r mut Revival<'a>,
    program: &'r Program,
    words: &'r mut [u64],
    /// By the parts of the new brain.
    tasks: BTreeMap<usize, &'a saved::Task>,
    states: BTreeMap<usize, &'a saved::State>,
    /// Those that run, or in which something does.
    live: BTreeSet<usize>,
    kept: Kept,
    started: Vec<Activity>,
}

impl Revival<'_> {
    /// Fills the instance that the agent has just spawned with, if it has one.
    pub(crate) fn fill(mut self, instance: Option<&mut BrainInstance>) -> Result<(), Error> {
        let (saved, parts) = (self.saved, self.pairing.old.parts.len());
        let listed =
            saved.tasks.iter().map(|it| it.part).chain(saved.states.iter().map(|it| it.part));
        if listed.chain(saved.cooldowns.iter().map(|it| it.0)).any(|part| part as usize >= parts) {
            return Err(SnapshotFault::Damaged.into());
        }
        let Some(BrainInstance { program, words, signals }) = instance else {
            self.farewell(&Kept::default());
            return Ok(());
        };
        let mut builder = Builder::new(&mut self, program, words);
        builder.recall();
        if !saved.tasks.is_empty() && builder.revival.agent.enabled {
            builder.task(0)?;
            signals.running = true;
        }
        builder.cool_down();
        let Builder { kept, started, .. } = builder;
        let root = program.definition().root;
        // The top task starts as it does after it has ended.
        signals.running &= self.agent.take_unstarted(root).is_none();
        (signals.heard, signals.has_unstarted) = (saved.heard, !self.agent.unstarted.is_empty());
        signals.may_be_in_line = true;
        self.agent.suspect = saved.suspect.map(|(point, until)| (point, self.times.at(until)));
        self.claim(program, &kept)?;
        self.farewell(&kept);
        started.into_iter().for_each(|task| self.emit(Decision::Started(task)));
        Ok(())
    }

    /// A claim goes on if the task round its query does, and still has such a query.
    fn claim(&mut self, program: &Program, kept: &Kept) -> Result<(), Error> {
        let definition = program.definition();
        let Some(claim) = self.saved.claim.filter(|_| definition.claims) else { return Ok(()) };
        let goes_on = claim.part.filter(|old| kept.outsides.contains(&(*old as usize)));
        let task = goes_on.and_then(|old| self.new_of(old)).map(|new| PartId(new as u32));
        if claim.part.is_none() || task.is_some_and(|task| definition.claimants.contains(&task)) {
            self.services.queries.claim(self.id, claim.point.finite("the claim")?, claim.radius);
            self.agent.claimant = task;
        }
        Ok(())
    }

    pub(super) fn emit(&mut self, decision: Decision) {
        self.services.log.push_between_ticks(self.id, EventKind::Decision(decision));
    }

    fn new_of(&self, old: u32) -> Option<usize> {
        self.pairing.new_of.get(old as usize).copied().flatten()
    }
}

impl<'a, 'r> Builder<'a, 'r> {
    fn new(revival: &'r mut Revival<'a>, program: &'r Program, words: &'r mut [u64]) -> Self {
        let (saved, new) = (revival.saved, &revival.pairing.new);
        let tasks: BTreeMap<_, _> =
            saved.tasks.iter().filter_map(|it| Some((revival.new_of(it.part)?, it))).collect();
        let states: BTreeMap<_, _> =
            saved.states.iter().filter_map(|it| Some((revival.new_of(it.part)?, it))).collect();
        let mut live = BTreeSet::new();
        for &part in tasks.keys().chain(states.keys()) {
            // A task that has moved into another state does not take its machine there.
            let leads_on =
                |part: &usize| new.parts[*part].kind != saved::STATE || states.contains_key(part);
            let above = std::iter::successors(Some(part), |&part| new.parent(part));
            above.take_while(leads_on).take_while(|&part| live.insert(part)).for_each(drop);
        }
        let (kept, started) = Default::default();
        Self { revival, program, words, tasks, states, live, kept, started }
    }

    fn nodes(&self) -> &'r [Node] {
        &self.program.definition().nodes
    }

    fn end(&self, timer: Timer, span: Span) -> Tick {
        self.revival.times.end(timer, self.program.ticks(span))
    }

    /// What outlives a run of its task.
    fn recall(&mut self) {
        let (revival, program) = (&*self.revival, self.program);
        let (saved, times) = (revival.saved, revival.times);
        let cooldowns: BTreeMap<_, _> = saved
            .cooldowns
            .iter()
            .filter_map(|&(part, timer)| Some((revival.new_of(part)?, timer)))
            .collect();
        let scores: BTreeMap<_, _> =
            saved.scores.iter().filter_map(|it| Some((revival.new_of(it.part)?, it))).collect();
        let mut set = |word, value| self.words[program.lasting(word)] = value;
        for (part, (span, word)) in program.definition().cooldowns() {
            let timer = cooldowns.get(&part.index());
            set(word, timer.map_or(0, |timer| times.end(*timer, program.ticks(span))));
        }
        for node in &program.definition().nodes {
            let Op::Utility(utility) = &node.op else { continue };
            for option in &utility.options {
                let Some(saved) = scores.get(&option.part.index()) else { continue };
                set(option.last_score, !saved.score.to_bits());
                set(utility.scored, times.past(saved.tick).saturating_add(1));
            }
        }
        if let Some((targeting, timer)) =
            program.definition().targeting.as_ref().zip(saved.targeting)
        {
            set(targeting.due, times.end(timer, program.ticks(targeting.every)));
        }
        let history: Vec<_> = saved.history.iter().filter_map(|entry| self.entry(entry)).collect();
        let agent = &mut *self.revival.agent;
        history.into_iter().for_each(|(tick, entry)| agent.remember(tick, entry));
        (agent.state, agent.heard_at) = (None, saved.heard_at.map(|tick| times.past(tick)));
    }

    /// Starts the cooldown of each task that ran and is still there, but can't go on where it is now.
    fn cool_down(&mut self) {
        for (part, (span, word)) in self.program.definition().cooldowns() {
            let ran = self.tasks.get(&part.index()).filter(|task| task.stage != Stage::Due);
            if ran.is_some_and(|task| !self.kept.outsides.contains(&(task.part as usize))) {
                let ready = self.revival.times.next().saturating_add(self.program.ticks(span));
                self.words[self.program.lasting(word)] = ready;
            }
        }
    }

    /// An entry of the history, unless it tells of a part that is gone.
    fn entry(&self, saved: &saved::Entry) -> Option<(Tick, Entry)> {
        let (revival, new) = (&*self.revival, &self.revival.pairing.new);
        let find =
            |old, kind: &str| revival.new_of(old).filter(|&part| new.parts[part].kind == kind);
        let cause = match saved.cause {
            saved::Cause::Start => Cause::Start,
            saved::Cause::Transition(old) => {
                Cause::Transition(PartId(find(old, saved::TRANSITION)? as u32))
            }
            saved::Cause::Done => Cause::Done,
            saved::Cause::Failed(reason) => Cause::Failed(reason.into()),
            saved::Cause::Reported => Cause::Reported,
        };
        let (state, part) = match saved.part {
            Some(old) => find(old, saved::STATE)
                .and_then(|it| Some((new.parts[it].name?, Some(PartId(it as u32)))))?,
            None => (saved.state, None),
        };
        Some((
            revival.times.past(saved.tick),
            Entry { state, from: saved.from, part, top: saved.top, cause },
        ))
    }

    fn leave_unstarted(&mut self, part: usize, node: NodeId, status: Status) {
        self.revival.agent.unstarted.push((node, status));
        self.kept.due.insert(part);
        // So that the game can read the state of a top machine that starts again.
        let own = &self.nodes()[self.program.brain.parts()[part].nodes.start];
        if let Op::Machine(machine) = &own.op
            && machine.top
        {
            let state = machine.states[machine.start].name;
            self.revival.agent.state = Some((state, self.revival.times.next()));
        }
    }

    /// Has a task of the new brain run.
    fn task(&mut self, part: usize) -> Result<(), Error> {
        let written = &self.program.brain.parts()[part];
        let (own, outermost) = (written.nodes.start, written.nodes.end - 1);
        let saved = self.tasks.get(&part).copied().filter(|task| task.stage != Stage::Due);
        let pairing = self.revival.pairing;
        let is_live_inside = pairing.new.children[part].iter().any(|it| self.live.contains(it));
        let old = saved.map(|task| &pairing.old.parts[task.part as usize]);
        let new = &pairing.new.parts[part];
        let is_the_same = old.is_some_and(|old| {
            old.kind == new.kind
                && (old.subject == new.subject || self.with_new_facts(&old.subject) == new.subject)
        });
        let going_on = saved.filter(|task| task.stage == Stage::Running && is_the_same);
        if saved.is_none() && !is_live_inside {
            self.leave_unstarted(part, outermost, Status::Running);
            return Ok(());
        }
        self.kept.outsides.extend(saved.map(|task| task.part as usize));
        for (_, node) in layers(self.nodes(), written).filter(|(id, _)| *id != own) {
            if let Op::Guard(guard) = &node.op {
                let Revival { id, services, .. } = &mut *self.revival;
                guard.token.into_iter().for_each(|token| services.squads.take(*id, token));
            }
            match &node.op {
                Op::Again(again) => {
                    let ended =
                        |it: &saved::Task| if again.after_done { it.passes } else { it.tries };
                    write(
                        self.words,
                        node.at,
                        Passes { ended: saved.map_or(0, ended), is_between: 0 },
                    );
                }
                Op::Timeout(_, span) => {
                    let fresh = self.revival.times.next().saturating_add(self.program.ticks(*span));
                    let timer = saved.and_then(|task| task.timeout);
                    let tick = timer.map_or(fresh, |timer| self.end(timer, *span));
                    write(self.words, node.at, Deadline { tick });
                }
                _ if old.is_some_and(|old| old.name.is_some()) => {}
                _ => self.started.extend(node.activity),
            }
        }
        let started = self.started.len();
        let runs = match going_on {
            _ if !pairing.new.children[part].is_empty() => self.composite(part, own, going_on)?,
            Some(task) => self.revival.leaf(self.program, own, task, self.words)?,
            None => false,
        };
        match going_on {
            _ if !runs => self.leave_unstarted(part, own, Status::Running),
            Some(task) => _ = self.kept.insides.insert(task.part as usize),
            None => _ = self.started.splice(started..started, self.nodes()[own].activity),
        }
        Ok(())
    }

    /// The text, with each fact that has been renamed under its new name.
    fn with_new_facts(&self, text: &str) -> String {
        let is_break = |c: char| !unicode_ident::is_xid_continue(c);
        let renamed = |piece: &str| {
            let word = piece.trim_end_matches(is_break);
            let rename = self.program.brain.renamed_facts().iter().find(|(_, was)| *was == word);
            rename.map_or(piece.to_owned(), |(name, _)| format!("{name}{}", &piece[word.len()..]))
        };
        text.split_inclusive(is_break).map(renamed).collect()
    }

    /// Says whether it runs. If not, it starts at the next decision.
    fn composite(
        &mut self,
        part: usize,
        own: NodeId,
        saved: Option<&saved::Task>,
    ) -> Result<bool, Error> {
        let (Node { op, at, .. }, pairing) = (&self.nodes()[own], self.revival.pairing);
        let children = &pairing.new.children[part];
        // A child that ran in this very task comes before one that has moved in.
        let was_its_child = |child: &usize| {
            let old = pairing.old_of[*child].and_then(|old| pairing.old.parent(old));
            saved.is_some_and(|task| old == Some(task.part as usize))
        };
        let is_saved =
            |child: &usize| self.tasks.contains_key(child) || self.states.contains_key(child);
        let running = (children.iter().position(|child| is_saved(child) && was_its_child(child)))
            .or_else(|| children.iter().position(|child| self.live.contains(child)));
        let place = match (op, running) {
            (Op::Plan(plan), _) if saved.is_some() || running.is_some() => {
                let failed = |action: &&Action| {
                    let old = pairing.old_of[action.part.index()];
                    old.is_some_and(|old| self.revival.saved.left_out.contains(&(old as u32)))
                };
                for action in plan.actions.iter().filter(failed) {
                    self.words[self.program.lasting(action.left_out)] = RESTORED;
                }
                // What follows the running action is planned again.
                let (steps, len) = ([running.unwrap_or(0) as u8; 32], running.is_some().into());
                write(
                    self.words,
                    *at,
                    PlanState { steps, next: 0, len, is_acting: len, is_searching: 0 },
                );
                return running.map_or(Ok(()), |place| self.task(children[place])).map(|()| true);
            }
            (Op::Machine(machine), Some(place)) => return self.machine(*at, machine, place),
            (Op::All(_) | Op::Race(_), _) if saved.is_some() || running.is_some() => {
                for (place, child) in children.iter().enumerate() {
                    let is_done = matches!(op, Op::All(_))
                        && was_its_child(child)
                        && !self.live.contains(child);
                    self.words[at + place] = u64::from(!is_done);
                    if !is_done {
                        self.task(*child)?;
                    }
                }
                return Ok(true);
            }
            (_, Some(place)) => place,
            (Op::Sequence(_) | Op::Fallback(_), None) => {
                let Some(task) = saved else { return Ok(false) };
                let place = self.place_after(part, task);
                if let (None, Some(&last)) = (children.get(place), children.last()) {
                    let end =
                        if matches!(op, Op::Sequence(_)) { Status::Done } else { Status::Failed };
                    let outermost = self.program.brain.parts()[last].nodes.end - 1;
                    self.revival.agent.unstarted.push((outermost, end));
                    RunningChild::set(self.words, *at, place - 1);
                    return Ok(true);
                }
                place
            }
            (_, None) => return Ok(false),
        };
        match op {
            Op::Guard(_) => {}
            Op::Priority(_) => {
                let (revival, rests) = (
                    &*self.revival,
                    &mut self.words[PriorityState::rests(*at)..][..children.len()],
                );
                rests.fill(0);
                for &(old, until) in revival.saved.rests.iter().filter(|_| saved.is_some()) {
                    let place =
                        revival.new_of(old).and_then(|new| children.binary_search(&new).ok());
                    place.into_iter().for_each(|place| rests[place] = revival.times.at(until));
                }
                // With rests, its next step asks each child, and so finds any that is unstarted.
                write(self.words, *at, PriorityState { child: place as u32, has_rests: 1 });
            }
            Op::Utility(utility) => {
                let due =
                    saved.and_then(|task| task.timer).map_or(0, |it| self.end(it, utility.every));
                write(self.words, *at, UtilityState { option: place as u64, scores_next: due });
            }
            _ => RunningChild::set(self.words, *at, place),
        }
        self.task(children[place]).map(|()| true)
    }

    /// Where a sequence goes on whose running child is gone: after the last that it had been through.
    fn place_after(&self, part: usize, saved: &saved::Task) -> usize {
        let (pairing, running) = (self.revival.pairing, &self.revival.saved.tasks);
        let old = pairing.old.children[saved.part as usize].iter();
        let behind =
            old.take_while(|&&child| running.iter().all(|task| task.part as usize != child));
        let places = behind.filter_map(|&old| {
            pairing.new.children[part].binary_search(&pairing.new_of[old]?).ok()
        });
        places.max().map_or(0, |place| place + 1)
    }

    fn machine(&mut self, at: usize, machine: &Machine, place: usize) -> Result<bool, Error> {
        let Some(state) = machine.states.get(place) else { return Ok(false) };
        let (part, pairing) = (state.part.index(), self.revival.pairing);
        let (Some(saved), StateBody::Task(node)) = (self.states.get(&part).copied(), state.body)
        else {
            return Ok(false);
        };
        let (since, old) = (self.revival.times.past(saved.since), saved.part as usize);
        let (task, old_task) =
            (pairing.new.children[part].first(), pairing.old.children[old].first());
        // A task that had ended stays so, unless the state has been given another.
        let is_the_same = task.is_some_and(|&task| {
            pairing
                .new
                .within(task)
                .any(|part| pairing.old_of[part].is_some_and(|it| Some(&it) == old_task))
        });
        let phase = match saved.ended.filter(|_| is_the_same) {
            None => Phase::Running,
            Some(saved::Outcome::Failed(reason)) => {
                self.revival.agent.failures[machine.index] = reason.into();
                Phase::Failed
            }
            Some(_) => Phase::Done,
        };
        Position { state: place, since, phase }.write(self.words, at);
        self.kept.states.insert(old);
        if machine.top {
            self.revival.agent.state = Some((state.name, since));
        }
        match task {
            _ if phase != Phase::Running => {}
            Some(&task) => self.task(task)?,
            None if old_task.is_none() && !saved.is_due => _ = self.kept.idlers.insert(old),
            None => self.revival.agent.unstarted.push((node, Status::Running)),
        }
        Ok(true)
    }
}
