//! The game's side of a `call`: stand-in tasks, registered ones, and the calls that wait.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use stakeout_ai::brain::{
    Activity, Call, CallId, Decision, Outcome, PartId, Reply, Role, TaskCode,
};
use stakeout_ai::geometry::{Hit, Ray, Rays, Walls};
use stakeout_ai::{ActorId, Event, EventKind, Host, Name, Phase, Runtime, Tick, Value};

use super::allocator::{Suspect, suspect, turn_to};
use crate::Registry;
use crate::scenario::{Scenario, StandIn};

/// A call, from its start until its answer has been acted on.
#[derive(Clone)]
struct Open {
    id: CallId,
    /// By its index, as everywhere here.
    stand_in: Option<usize>,
    arguments: Vec<(Name, Value)>,
}

/// The `then` of a stand-in that is done.
#[derive(Clone)]
pub(super) struct Sequel {
    pub(super) stand_in: usize,
    pub(super) caller: usize,
    pub(super) arguments: Vec<(Name, Value)>,
}

/// What the runtime said in a tick. It is only noted there, and acted on afterwards.
enum Note {
    Started { call: CallId, task: Name, arguments: Range<usize> },
    Replied { call: CallId, task: Name, reply: Reply },
    Cancelled { call: CallId, task: Name },
}

/// One actor's calls of one task, oldest first.
type Queues = BTreeMap<(usize, Name), VecDeque<Open>>;

pub(crate) struct Calls<'s> {
    stand_ins: &'s [StandIn],
    registered: Vec<(Name, Box<dyn TaskCode>)>,
    /// The tasks that some `finish` names. Only their cancelled calls are worth keeping.
    finishable: BTreeSet<Name>,
    notes: Vec<Note>,
    arguments: Vec<(Name, Value)>,
    /// Where the arguments of each of the last tick's calls are.
    started: BTreeMap<CallId, Range<usize>>,
    pub(super) ledger: Ledger,
}

/// All that is carried from one tick to the next.
#[derive(Clone, Default)]
pub(super) struct Ledger {
    unanswered: Queues,
    /// Stand-ins' calls that were answered as done. The brain may yet cancel one unread.
    done: Queues,
    /// The call that each `call` task of each actor made last: events name a task, not a call.
    latest: BTreeMap<(usize, Option<PartId>), CallId>,
    /// When each timed stand-in answers, by tick and then by order of calling.
    timers: BTreeMap<(Tick, u64), (CallId, usize)>,
    timers_set: u64,
    cancelled: BTreeSet<CallId>,
    /// The replies that await calls yet to be made.
    arranged: BTreeMap<(ActorId, Name), VecDeque<Reply>>,
    sequels: Vec<Sequel>,
}

impl<'s> Calls<'s> {
    pub(super) fn new(scenario: &'s Scenario, registry: &Registry) -> Self {
        let finishable = scenario.actions().filter_map(|action| Some(action.summary.answers?.0));
        let mut registered = registry.new_tasks();
        registered.retain(|(name, _)| scenario.tasks.iter().all(|task| task.name != *name));
        Self {
            stand_ins: &scenario.tasks,
            registered,
            finishable: finishable.collect(),
            notes: Vec::new(),
            arguments: Vec::new(),
            started: BTreeMap::new(),
            ledger: Ledger::default(),
        }
    }

    /// The host for one tick.
    pub(super) fn host<'a>(&'a mut self, walls: &'a Walls) -> impl Host + use<'a, 's> {
        if !self.started.is_empty() {
            self.started.clear();
            self.arguments.clear();
        }
        TickHost { walls, calls: self }
    }

    /// The arguments of a call that was made in the last tick.
    pub(super) fn arguments(&self, id: CallId) -> &[(Name, Value)] {
        &self.arguments[self.started.get(&id).cloned().unwrap_or_default()]
    }

    /// Acts on what the tick just run has started, ended and cancelled.
    pub(super) fn settle(&mut self, now: Tick, events: &[Event]) {
        if self.notes.is_empty() && self.ledger.done.is_empty() {
            return;
        }
        let mut notes = std::mem::take(&mut self.notes);
        for note in notes.drain(..) {
            match note {
                Note::Started { call, task, arguments } => self.open(call, task, arguments, now),
                Note::Replied { call, task, reply } => self.close(call, task, reply == Reply::Done),
                Note::Cancelled { call, task } if self.finishable.contains(&task) => {
                    self.ledger.cancelled.insert(call);
                }
                Note::Cancelled { call, task } => self.close(call, task, false),
            }
        }
        self.notes = notes;
        let mut starting = None;
        for event in events {
            let EventKind::Decision(decision) = event.kind else { continue };
            let caller = event.actor.slot();
            match decision {
                Decision::Started(task) => starting = task.part,
                Decision::Called { call, .. } => {
                    self.ledger.latest.insert((caller, starting), call);
                }
                Decision::Ended(task, outcome) if task.role == Role::Call => {
                    self.conclude(caller, task, outcome);
                }
                _ => {}
            }
        }
    }

    /// The brain has ended a call. If it took a stand-in's answer as done, the `then` is due.
    fn conclude(&mut self, caller: usize, task: Activity, outcome: Outcome) {
        let id = self.ledger.latest.remove(&(caller, task.part));
        let call = take(&mut self.ledger.done, (caller, task.name), |call| Some(call.id) == id);
        if let (Some(Open { stand_in: Some(stand_in), arguments, .. }), Outcome::Done) =
            (call, outcome)
        {
            self.ledger.sequels.push(Sequel { stand_in, caller, arguments });
        }
    }

    fn open(&mut self, id: CallId, task: Name, arguments: Range<usize>, now: Tick) {
        let stand_in = self.stand_in(task);
        if let Some(stand_in) = stand_in
            && let Some(takes @ 1..) = self.stand_ins[stand_in].takes
        {
            self.ledger
                .timers
                .insert((now.saturating_add(takes), self.ledger.timers_set), (id, stand_in));
            self.ledger.timers_set += 1;
        }
        self.started.insert(id, arguments.clone());
        let call = Open { id, stand_in, arguments: self.arguments[arguments].to_vec() };
        self.ledger.unanswered.entry((id.actor().slot(), task)).or_default().push_back(call);
    }

    /// Ends the wait for a call's answer.
    fn close(&mut self, id: CallId, task: Name, done: bool) {
        let key = (id.actor().slot(), task);
        let call = take(&mut self.ledger.unanswered, key, |call| call.id == id);
        let wanted = !self.ledger.cancelled.remove(&id) && done;
        if let Some(call) = call.filter(|call| wanted && call.stand_in.is_some()) {
            self.ledger.done.entry(key).or_default().push_back(call);
        }
    }

    /// The next answer of a stand-in whose time is up. A cancelled one gives none.
    pub(super) fn next_due(&mut self, now: Tick) -> Option<(CallId, Option<Name>)> {
        loop {
            let (id, stand_in) =
                self.ledger.timers.first_entry().filter(|due| due.key().0 <= now)?.remove();
            let stand_in = &self.stand_ins[stand_in];
            let mut waiting = self
                .ledger
                .unanswered
                .get(&(id.actor().slot(), stand_in.name))
                .into_iter()
                .flatten();
            let answers = waiting.any(|call| call.id == id) && !self.ledger.cancelled.contains(&id);
            self.close(id, stand_in.name, stand_in.fails.is_none());
            if answers {
                return Some((id, stand_in.fails));
            }
        }
    }

    /// No stand-in answers or acts before this tick. A game's own task may at any time.
    pub(super) fn next(&self) -> Tick {
        let timer = self.ledger.timers.first_key_value().map_or(Tick::MAX, |((tick, _), _)| *tick);
        if self.registered.is_empty() && self.ledger.sequels.is_empty() { timer } else { 0 }
    }

    pub(crate) fn awaits(&self, actor: usize, task: Name) -> bool {
        self.ledger.unanswered.contains_key(&(actor, task))
    }

    /// Takes the oldest unanswered call, for `finish` to answer.
    pub(crate) fn finish(&mut self, actor: usize, task: Name, done: bool) -> Option<CallId> {
        let id = self.ledger.unanswered.get(&(actor, task))?.front()?.id;
        self.close(id, task, done);
        Some(id)
    }

    /// Has the actor's next call of the task end as it is made.
    pub(crate) fn finish_next(&mut self, actor: ActorId, task: Name, fails: Option<Name>) {
        let reply = fails.map_or(Reply::Done, Reply::Failed);
        self.ledger.arranged.entry((actor, task)).or_default().push_back(reply);
    }

    /// Takes in which task each call is from, in a runtime whose brains have been patched.
    pub(crate) fn follow(&mut self, runtime: &Runtime) {
        let calls =
            runtime.actors().flat_map(|id| runtime.agent(id)).flat_map(|agent| agent.calls());
        self.ledger.latest =
            calls.map(|(part, call)| ((call.actor().slot(), Some(part)), call)).collect();
        let open: BTreeSet<_> = self.ledger.latest.values().copied().collect();
        self.ledger.done.retain(|_, calls| {
            calls.retain(|call| open.contains(&call.id));
            !calls.is_empty()
        });
    }

    /// Forgets the calls of an actor's last life.
    pub(super) fn start_afresh(&mut self, actor: usize) {
        for task in self.finishable.clone() {
            while self.finish(actor, task, false).is_some() {}
        }
    }

    pub(super) fn take_sequels(&mut self) -> Vec<Sequel> {
        std::mem::take(&mut self.ledger.sequels)
    }

    fn stand_in(&self, task: Name) -> Option<usize> {
        self.stand_ins.iter().position(|stand_in| stand_in.name == task)
    }

    fn code(&mut self, task: Name) -> Option<&mut (dyn TaskCode + 'static)> {
        self.registered.iter_mut().find(|(name, _)| *name == task).map(|(_, code)| &mut **code)
    }

    fn note_reply(&mut self, call: &Call<'_>, reply: Reply) -> Reply {
        if matches!(reply, Reply::Done | Reply::Failed(_)) {
            self.notes.push(Note::Replied { call: call.id(), task: call.task(), reply });
        }
        reply
    }
}

/// Takes the first such call out of a queue. No empty queue is left behind.
fn take(queues: &mut Queues, key: (usize, Name), is: impl Fn(&Open) -> bool) -> Option<Open> {
    let queue = queues.get_mut(&key)?;
    let call = queue.remove(queue.iter().position(is)?);
    if queue.is_empty() {
        queues.remove(&key);
    }
    call
}

struct TickHost<'a, 's> {
    walls: &'a Walls,
    calls: &'a mut Calls<'s>,
}

impl Rays for TickHost<'_, '_> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.walls.cast(ray)
    }

    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        self.walls.is_blocked(ray)
    }
}

/// Runs a game's task, whose allocations are its own. Those of the notes round it are nobody's.
fn as_task<T>(task: Name, work: impl FnOnce() -> T) -> T {
    let _task = suspect(Some(Suspect::Task(task)));
    work()
}

impl Host for TickHost<'_, '_> {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        let _own = suspect(None);
        let (calls, task) = (&mut *self.calls, call.task());
        let first = calls.arguments.len();
        calls.arguments.extend_from_slice(call.arguments());
        calls.notes.push(Note::Started {
            call: call.id(),
            task,
            arguments: first..calls.arguments.len(),
        });
        if let Some(reply) =
            calls.ledger.arranged.get_mut(&(call.actor(), task)).and_then(VecDeque::pop_front)
        {
            return calls.note_reply(call, reply);
        }
        let reply = match calls.stand_in(task).map(|it| &calls.stand_ins[it]) {
            Some(StandIn { takes: Some(0), fails, .. }) => fails.map_or(Reply::Done, Reply::Failed),
            _ => calls.code(task).map_or(Reply::Later, |code| as_task(task, || code.start(call))),
        };
        calls.note_reply(call, reply)
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        let _own = suspect(None);
        let task = call.task();
        let reply =
            self.calls.code(task).map_or(Reply::Later, |code| as_task(task, || code.step(call)));
        self.calls.note_reply(call, reply)
    }

    fn cancel(&mut self, call: CallId, task: Name) {
        let _own = suspect(None);
        self.calls.notes.push(Note::Cancelled { call, task });
        if let Some(code) = self.calls.code(task) {
            as_task(task, || code.cancel(call));
        }
    }

    fn phase(&mut self, phase: Phase) {
        turn_to(Suspect::Phase(phase));
    }
}
