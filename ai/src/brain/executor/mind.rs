//! The executor's state for one agent, and the ways in to the executor.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::{Agent, Alarm, Executor, Host, Scope, Services, Status, Watch};
use crate::brain::condition::FACT_BITS;
use crate::brain::definition::{Definition, Lasting, Span};
use crate::brain::{Brain, Reason};
use crate::{ActorId, Rate, Tick, Value};

/// A brain, with its times in the ticks of one rate.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) brain: Brain,
    ticks: Box<[Tick]>,
}

impl Program {
    pub(crate) fn new(brain: Brain, rate: Rate) -> Self {
        Self { ticks: brain.0.times.iter().map(|time| time.to_ticks(rate)).collect(), brain }
    }

    #[inline]
    pub(super) fn definition(&self) -> &Definition {
        &self.brain.0
    }

    #[inline]
    pub(super) fn ticks(&self, span: Span) -> Tick {
        self.ticks[span.0]
    }

    /// The place of the word among all of a mind's.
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
pub(super) struct Signals {
    /// A copy of the first facts that are flags.
    pub(super) flags: u64,
    /// A noise has been heard since the brain last decided.
    pub(super) heard: bool,
    /// The decision under way leaves `heard` for the next.
    pub(super) keep_heard: bool,
    /// Whether the top task has started and not ended.
    pub(super) running: bool,
    watch: Watch,
}

impl Signals {
    pub(super) fn note_fact(&mut self, index: usize, value: Value) {
        if index < FACT_BITS {
            self.flags = self.flags & !(1 << index) | u64::from(value.holds()) << index;
        }
    }
}

/// All that a decision which only waits or branches need touch. The rest is in [`Agent`].
#[derive(Debug)]
pub(crate) struct Mind {
    pub(super) program: Arc<Program>,
    /// A small brain's are in place, which spares each of its decisions a cache miss.
    pub(super) words: SmallVec<[u64; 7]>,
    pub(super) signals: Signals,
}

/// A [`Mind`] in a snapshot.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedMind {
    pub(crate) fingerprint: u64,
    words: Box<[u64]>,
    signals: Signals,
}

impl Mind {
    pub(crate) fn new(program: Arc<Program>, agent: &Agent) -> Self {
        let mut signals = Signals::default();
        for (index, (_, value)) in agent.facts.iter().enumerate() {
            signals.note_fact(index, value);
        }
        Self { words: smallvec![0; program.words()], program, signals }
    }

    #[inline]
    pub(crate) fn brain(&self) -> &Brain {
        &self.program.brain
    }

    #[inline]
    pub(crate) fn watches(&self, watch: Watch) -> bool {
        self.signals.watch.has(watch)
    }

    pub(crate) fn note_fact(&mut self, index: usize, value: Value) {
        self.signals.note_fact(index, value);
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
    #[inline]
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
            signals.heard = signals.keep_heard;
            alarm.stay_awake();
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
        agent.state = None;
    }

    #[inline]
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

    pub(crate) fn save(&self) -> SavedMind {
        let fingerprint = self.brain().fingerprint();
        SavedMind { fingerprint, words: self.words.as_slice().into(), signals: self.signals }
    }

    /// The mind that was saved, unless it could not have come from this program and agent.
    pub(crate) fn restore(saved: SavedMind, program: Arc<Program>, agent: &Agent) -> Option<Self> {
        let definition = program.definition();
        let is_sound = saved.words.len() == program.words()
            && agent.suits(definition)
            && (!saved.signals.running
                || super::active::is_sound(&definition.nodes, definition.root, &saved.words));
        is_sound.then_some(Self {
            program,
            words: SmallVec::from_slice(&saved.words),
            signals: saved.signals,
        })
    }
}

impl Executor<'_> {
    #[inline]
    fn decide(&mut self) {
        let definition = self.scope.program.definition();
        if let Some(targeting) = &definition.targeting {
            self.choose_target(targeting);
        }
        let fresh = !self.scope.signals.running;
        // What refused the top task has been noted, and nothing else can let it start.
        if fresh && self.refusal(definition.root).is_some() {
            return;
        }
        self.scope.signals.running = self.run(definition.root, fresh) == Status::Running;
        if !self.scope.signals.running {
            self.scope.alarm.stay_awake();
        }
    }
}
