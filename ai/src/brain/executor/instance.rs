//! The executor's state for one agent, and the ways in to the executor.

use std::sync::Arc;

use educe::Educe;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::{Agent, Alarm, Executor, Facts, Flags, Host, Scope, Services, Status, WakeOn};
use crate::brain::definition::{Definition, Lasting, Op, Span};
use crate::brain::{Brain, Reason};
use crate::{ActorId, Error, Name, Rate, Tick, Value};

/// A brain, with its times in the ticks of one rate.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) brain: Brain,
    ticks: Box<[Tick]>,
    /// How many plans it has, and the most facts that one of them gives.
    plans: [usize; 2],
}

impl Program {
    pub(crate) fn new(brain: Brain, rate: Rate) -> Self {
        let plans = brain
            .0
            .plans()
            .fold([0; 2], |[count, most], (_, it)| [count + 1, it.facts.len().max(most)]);
        Self { ticks: brain.0.times.iter().map(|time| time.to_ticks(rate)).collect(), plans, brain }
    }

    #[inline]
    pub(in crate::brain) fn definition(&self) -> &Definition {
        &self.brain.0
    }

    #[inline]
    pub(super) fn ticks(&self, span: Span) -> Tick {
        self.ticks[span.0]
    }

    /// The place of the word among all of an instance's.
    #[inline]
    pub(super) fn lasting(&self, word: Lasting) -> usize {
        self.definition().running_words + word.0
    }

    fn words(&self) -> usize {
        self.definition().running_words + self.definition().lasting_words
    }

    pub(crate) fn most_arguments(&self) -> usize {
        self.definition().most_arguments
    }
}

/// What conditions read most often.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::brain) struct Signals {
    pub(super) flags: Flags,
    /// A noise has been heard since the brain last decided.
    pub(super) heard: bool,
    /// The decision under way leaves `heard` for the next.
    pub(super) keep_heard: bool,
    /// Whether the top task has started and not ended.
    pub(super) running: bool,
    /// Whether its agent has any [unstarted](Agent::unstarted) tasks.
    pub(super) has_unstarted: bool,
    /// If not, it waits for no token.
    pub(super) may_be_in_line: bool,
    watch: WakeOn,
}

/// All that a decision which only waits or branches need touch. The rest is in [`Agent`].
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct BrainInstance {
    pub(super) program: Arc<Program>,
    /// A small brain's are in place, which spares each of its decisions a cache miss.
    pub(in crate::brain) words: SmallVec<[u64; 7]>,
    pub(super) signals: Signals,
}

/// A [`BrainInstance`] in a snapshot.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedInstance {
    words: Box<[u64]>,
    signals: Signals,
}

impl BrainInstance {
    pub(crate) fn new(program: Arc<Program>, agent: &mut Agent) -> Self {
        let flags = agent.facts.hand_over(program.brain.facts());
        let signals = Signals { flags, ..Signals::default() };
        Self { words: smallvec![0; program.words()], program, signals }
    }

    #[inline]
    pub(crate) fn brain(&self) -> &Brain {
        &self.program.brain
    }

    pub(crate) fn plans(&self) -> [usize; 2] {
        self.program.plans
    }

    #[inline]
    pub(crate) fn watches(&self, watch: WakeOn) -> bool {
        self.signals.watch.has(watch)
    }

    /// Changes one of its agent's facts, and says whether that changed it.
    #[inline]
    pub(crate) fn set_fact(
        &mut self,
        facts: &mut Facts,
        name: Name,
        value: Value,
    ) -> Result<bool, Error> {
        let flags = &mut self.signals.flags;
        // The brain's list of facts is shared, and so likelier to be in the cache than the agent's.
        let bit = Flags::among(self.program.brain.facts()).find(|(_, listed)| *listed == name);
        match (bit, value) {
            (Some((index, _)), Value::Flag(flag)) => Ok(flags.set(index, flag)),
            _ => facts.set(facts.index(name)?, value, flags),
        }
    }

    /// An actor with no instance has no such flags.
    pub(crate) fn flags(instance: Option<&Self>) -> Flags {
        instance.map_or_else(Flags::default, |instance| instance.signals.flags)
    }

    pub(crate) fn note_noise(&mut self) {
        self.signals.heard = true;
    }

    /// The most events that one decision can report. A task may end and start again in it.
    pub(crate) fn most_events(&self) -> usize {
        let definition = self.program.definition();
        6 * definition.nodes.len() + 4 * definition.parts.len()
    }

    /// The bytes that it takes, in itself and on the heap.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + if self.words.spilled() { size_of_val(&*self.words) } else { 0 }
    }

    /// Decides once, and gives the tick by which it must decide again.
    #[inline(always)]
    pub(crate) fn decide(
        &mut self,
        id: ActorId,
        agent: &mut Agent,
        services: &mut Services,
        host: &mut dyn Host,
    ) -> Tick {
        let alarm = Alarm::default();
        self.executor(id, agent, services, host, &alarm).decide();
        let signals = &mut self.signals;
        if signals.heard {
            (signals.heard, agent.heard_at) = (signals.keep_heard, Some(services.now));
            alarm.stay_awake();
        }
        if signals.may_be_in_line || alarm.wanted() != 0 {
            let (kept, lapses) = services.squads.places_kept(id, services.now, services.rate);
            alarm.wake_at(lapses);
            services.squads.wait_for(id, alarm.wanted() | kept);
            signals.may_be_in_line = alarm.wanted() | kept != 0;
        }
        signals.keep_heard = false;
        let (tick, watch) = alarm.ring();
        signals.watch = watch;
        tick
    }

    /// Cancels all that is running. The next decision starts the top task anew.
    pub(crate) fn halt(
        &mut self,
        id: ActorId,
        agent: &mut Agent,
        services: &mut Services,
        host: &mut dyn Host,
    ) {
        let (root, alarm) = (self.program.definition().root, Alarm::default());
        if self.signals.running {
            self.executor(id, agent, services, host, &alarm).cancel(root);
        }
        self.signals = Signals { flags: self.signals.flags, ..Signals::default() };
        (agent.state, agent.suspect) = (None, None);
        agent.reaches.pending.take().inspect(|_| services.navigation.cancel_cost(id));
        services.squads.leave_lines(id);
        services.queries.release(id);
    }

    #[inline(always)]
    fn executor<'a>(
        &'a mut self,
        id: ActorId,
        agent: &'a mut Agent,
        services: &'a mut Services,
        host: &'a mut dyn Host,
        alarm: &'a Alarm,
    ) -> Executor<'a> {
        let Self { program, words, signals } = self;
        let scope = Scope { id, program, signals, agent, services, alarm };
        Executor {
            scope,
            nodes: &program.definition().nodes,
            words,
            host,
            reason: Reason::NoOption,
            revisiting: None,
        }
    }

    pub(crate) fn save(&self) -> SavedInstance {
        SavedInstance { words: self.words.as_slice().into(), signals: self.signals }
    }

    /// The instance that was saved, unless it could not have come from this program and agent.
    pub(crate) fn restore(
        saved: SavedInstance,
        program: Arc<Program>,
        agent: &Agent,
    ) -> Option<Self> {
        let definition = program.definition();
        let is_sound = saved.words.len() == program.words()
            && agent.suits(definition)
            && saved.signals.has_unstarted != agent.unstarted.is_empty()
            && (saved.signals.running || agent.unstarted.is_empty())
            && agent.unstarted(definition.root).is_none()
            && (!saved.signals.running
                || super::active::is_sound(
                    &definition.nodes,
                    definition.root,
                    &saved.words,
                    agent,
                ));
        is_sound.then_some(Self {
            program,
            words: SmallVec::from_slice(&saved.words),
            signals: saved.signals,
        })
    }
}

impl Executor<'_> {
    #[inline(always)]
    fn decide(&mut self) {
        let definition = self.scope.program.definition();
        let (root, node) = (definition.root, &self.nodes[definition.root]);
        self.scope.look_up_routes();
        if let Some(targeting) = &definition.targeting {
            self.choose_target(targeting);
        }
        let is_running = self.scope.signals.running;
        let status = match &node.op {
            Op::Priority(top) if is_running => self.run_by(
                root,
                false,
                #[inline(always)]
                |it| it.priority(node.at, top, false),
            ),
            Op::Priority(top) => self.run_by(
                root,
                true,
                #[inline(always)]
                |it| it.priority(node.at, top, true),
            ),
            // What refused the top task has been noted, and nothing else can let it start.
            _ if !is_running && self.refusal(root).is_some() => return,
            _ => self.run(root, !is_running),
        };
        self.scope.signals.running = status == Status::Running;
        if status != Status::Running {
            self.scope.alarm.stay_awake();
        }
    }
}
