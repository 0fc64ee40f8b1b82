//! An instance's words, as named fields.

use super::layers;
use crate::Tick;
use crate::brain::definition::{Lasting, Machine, Node, NodeId, Op, Span, StateBody};
use crate::brain::executor::machine::{Phase, Position};
use crate::brain::executor::turning::Gaze;
use crate::brain::executor::{Agent, BrainInstance, Driver, Status, active, priority};
use crate::brain::state::{Deadline, Passes, UtilityState, read};
use crate::brain::{Cause, Entry, PartId};
use crate::query::Claim;
use crate::saved::{self, Journey, Stage, Timer};

pub(in crate::brain) struct Describer<'a> {
    pub(in crate::brain) instance: &'a BrainInstance,
    pub(in crate::brain) agent: &'a Agent,
    nodes: &'a [Node],
    journey: Journey,
    saved: saved::Brain,
}

impl BrainInstance {
    /// `journey` is how the body's latest order stands.
    pub(crate) fn describe(
        &self,
        agent: &Agent,
        journey: Journey,
        claim: Option<Claim>,
    ) -> saved::Brain {
        let definition = self.program.definition();
        let history = agent.history.iter().map(|(tick, entry)| describe_entry(*tick, entry));
        let saved = saved::Brain {
            heard: self.signals.heard,
            heard_at: agent.heard_at,
            history: history.collect(),
            suspect: agent.suspect,
            claim: claim.map(|Claim { point, radius, .. }| saved::Claim {
                point,
                radius,
                part: agent.claimant.map(|part| part.0),
            }),
            ..Default::default()
        };
        let mut describer =
            Describer { instance: self, agent, nodes: &definition.nodes, journey, saved };
        if self.signals.running {
            describer.task(definition.root);
        } else if agent.state.is_some() {
            describer.saved.tasks.push(saved::Task { stage: Stage::Due, ..Default::default() });
        }
        definition.nodes.iter().for_each(|node| describer.scores(node));
        let cooldown = |(part, it): (PartId, _)| Some((part.0, describer.kept_timer(it)?));
        let cooldowns = definition.cooldowns().into_iter().filter_map(cooldown).collect();
        let targeting = definition.targeting.as_ref();
        let targeting = targeting.and_then(|it| describer.kept_timer((it.every, it.due)));
        saved::Brain { cooldowns, targeting, ..describer.saved }
    }
}

impl Describer<'_> {
    pub(in crate::brain) fn timer(&self, until: Tick, span: Span) -> Timer {
        Timer { until, length: Some(self.instance.program.ticks(span)) }
    }

    fn kept_timer(&self, (span, word): (Span, Lasting)) -> Option<Timer> {
        let until = self.instance.words[self.instance.program.lasting(word)];
        (until != 0).then(|| self.timer(until, span))
    }

    /// Describes the task of which this is the outermost node, and all that runs in it.
    fn task(&mut self, outermost: NodeId) {
        let part = self.instance.brain().task_at(outermost);
        let mut task = saved::Task { part: part.0, ..Default::default() };
        let written = &self.instance.brain().parts()[part.index()];
        let mut own = None;
        for (id, node) in layers(self.nodes, written) {
            match self.agent.unstarted(id) {
                Some(Status::Running) if id == outermost => task.stage = Stage::Due,
                Some(Status::Running) => task.stage = Stage::Between,
                Some(_) => return,
                None => {}
            }
            match &node.op {
                _ if task.stage != Stage::Running => break,
                _ if id == written.nodes.start => own = Some(id),
                Op::Again(again) => {
                    let Passes { ended, is_between } = read(&self.instance.words, node.at);
                    *if again.after_done { &mut task.passes } else { &mut task.tries } = ended;
                    if is_between != 0 {
                        task.stage = Stage::Between;
                    }
                }
                Op::Timeout(_, span) => {
                    let Deadline { tick } = read(&self.instance.words, node.at);
                    task.timeout = Some(self.timer(tick, *span));
                }
                _ => {}
            }
        }
        own.into_iter().for_each(|id| self.progress(id, &mut task));
        self.saved.tasks.push(task);
        own.into_iter().for_each(|id| self.inside(&self.nodes[id]));
    }

    fn progress(&self, id: NodeId, task: &mut saved::Task) {
        let (agent, node) = (self.agent, &self.nodes[id]);
        if let Some(leaf) = node.leaf() {
            leaf.describe(self, id, node.at, task);
        } else if let Op::Utility(utility) = &node.op {
            let UtilityState { scores_next, .. } = read(&self.instance.words, node.at);
            task.timer = Some(self.timer(scores_next, utility.every));
        }
        task.journey = (agent.driver == Driver::Task(id)).then_some(self.journey);
        task.gaze = agent.gaze.filter(|(owner, _)| *owner == id).map(|(_, gaze)| match gaze {
            Gaze::Toward(point) => saved::Gaze::Toward(point),
            Gaze::Circle(facing, since, _) => saved::Gaze::Circle { facing, since },
        });
    }

    fn inside(&mut self, node: &Node) {
        let words = &self.instance.words;
        match &node.op {
            Op::Machine(machine) if !self.state(node.at, machine) => return,
            Op::Priority(it) => {
                for (place, &child) in it.children.iter().enumerate() {
                    let part = || self.instance.brain().task_at(child).0;
                    let rest =
                        priority::rest_of(words, node.at, place).map(|until| (part(), until));
                    self.saved.rests.extend(rest);
                }
            }
            Op::Plan(plan) => {
                let failed = plan
                    .actions
                    .iter()
                    .filter(|it| words[self.instance.program.lasting(it.left_out)] != 0);
                self.saved.left_out.extend(failed.map(|action| action.part.0));
            }
            _ => {}
        }
        active::children(node, words).for_each(|child| self.task(child));
    }

    /// Says whether the state has a task of its own.
    fn state(&mut self, at: usize, machine: &Machine) -> bool {
        let position = Position::read(&self.instance.words, at);
        let state = &machine.states[position.state];
        let ended = match position.phase {
            Phase::Running => None,
            Phase::Done => Some(saved::Outcome::Done),
            Phase::Failed => {
                Some(saved::Outcome::Failed(self.agent.failures[machine.index].into()))
            }
        };
        let StateBody::Task(task) = state.body else { return false };
        let is_bare = self.nodes[task].activity.is_some_and(|it| it.part == Some(state.part));
        let is_due = is_bare && self.agent.unstarted(task).is_some();
        self.saved.states.push(saved::State {
            part: state.part.0,
            since: position.since,
            ended,
            is_due,
        });
        !is_bare
    }

    fn scores(&mut self, node: &Node) {
        let Op::Utility(utility) = &node.op else { return };
        let tick =
            self.instance.words[self.instance.program.lasting(utility.scored)].saturating_sub(1);
        for option in &utility.options {
            let score = self.instance.last_score(option);
            self.saved.scores.extend(score.map(|score| saved::Score {
                part: option.part.0,
                score,
                tick,
            }));
        }
    }
}

fn describe_entry(tick: Tick, &Entry { state, from, part, top, cause }: &Entry) -> saved::Entry {
    let cause = match cause {
        Cause::Start => saved::Cause::Start,
        Cause::Transition(part) => saved::Cause::Transition(part.0),
        Cause::Done => saved::Cause::Done,
        Cause::Failed(reason) => saved::Cause::Failed(reason.into()),
        Cause::Reported => saved::Cause::Reported,
    };
    saved::Entry { tick, state, from, part: part.map(|part| part.0), top, cause }
}
