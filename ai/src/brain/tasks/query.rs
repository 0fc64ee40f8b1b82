use super::*;
use crate::brain::compile::{fact_type, place_in};
use crate::brain::definition::{Definition, Search};
use crate::brain::executor::{Scope, Services};
use crate::brain::{FACING, PartId, PartKind, Term};
use crate::query::Test;
use crate::saved::{Fate, Thing};

#[cfg(feature = "yaml")]
keys! {
    KEYS("query_task", "`query`") {
        run = TEXT, "The name of the query.";
        into = TEXT, "The fact that gets the best point.";
        every: Time = TIME, "Keeps running it, this often.";
        claim: f32 = POSITIVE, "Keeps its squadmates' queries this many metres from the point." => Drop;
    }
}

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    word(key!(query = KEYS, "Puts the best point of a query in a fact."), |reading, r, node| {
        let fields = settings(r, node, &KEYS)?;
        let run = fields.require(r, KEYS.run, |r, it| reading.reference(r, it));
        let into = fields.require(r, KEYS.into, |r, it| reading.variable(r, it));
        let every = KEYS.every.read(r, &fields);
        Some(query(run?, into?, every, KEYS.claim.read(r, &fields)))
    });

impl Task {
    /// Runs one of the brain's queries and puts the best point in a fact. With `every` it keeps
    /// running, and refreshes the fact that often.
    pub fn query(run: &str, into: &str, every: Option<Time>) -> Self {
        query(run.into(), into.into(), every, None)
    }

    /// The same, and it keeps its squadmates' queries `claim` metres from that point: until the agent
    /// claims again, or the task round this one ends.
    pub fn claim(run: &str, into: &str, every: Option<Time>, claim: f32) -> Self {
        query(run.into(), into.into(), every, Some(claim))
    }
}

fn query(run: Reference, into: Reference, every: Option<Time>, claim: Option<f32>) -> Task {
    leaf("query", move |compiler, origin| {
        let (query, fact) = (find(compiler, run), compiler.variable(into));
        let (index, kind) = fact?;
        if !kind.fits(Type::Point) {
            let message = format!("a query gives a point, but `{}` is {kind}", into.name);
            compiler.error(into.origin, message);
        }
        let every = every.map(|time| compiler.span(time));
        let claim = claim.map(|it| (compiler.amount(origin, "claim", it), claimant(compiler)));
        Some(Ask { query: query?, into: index, every, claim })
    })
    .about(run.name.to_string())
}

/// The task round the one in hand, with whose end its claim ends.
fn claimant(compiler: &mut Compiler<'_>) -> Option<PartId> {
    let Definition { parts, claims, claimants, .. } = &mut compiler.definition;
    *claims = true;
    let is_task = |id: &PartId| matches!(parts[id.index()].kind, PartKind::Task { kind, .. } if kind != "use");
    let task =
        std::iter::successors(parts.last()?.parent, |id| parts[id.index()].parent).find(is_task);
    task.inspect(|task| _ = claimants.insert(*task))
}

/// A brain's own queries come first, then those of the brains that use it, then the game's.
fn find(compiler: &mut Compiler<'_>, run: Reference) -> Option<usize> {
    let own = compiler.scopes.iter().rev().flat_map(|brain| &brain.queries);
    let own = own.map(|(name, query)| (*name, query.as_ref()));
    let shared = compiler.catalog.queries.iter().map(|(name, query)| (*name, Some(query)));
    let (names, queries): (Vec<Name>, Vec<_>) = own.chain(shared).unzip();
    let query = queries[compiler.find(run, "query", &names)?]?;
    let facts = &compiler.definition.facts;
    let is_point = |(_, first): &&(Name, _)| fact_type(*first).fits(Type::Point);
    let points: Vec<_> = facts.iter().filter(is_point).map(|(name, _)| *name).collect();
    for name in query.names().filter(|name| !points.contains(name)) {
        let message = format!("the query `{}` names `{name}`", run.name);
        compiler
            .error(run.origin, format!("{message}, which is no fact that holds a point"))
            .suggest(name, &points);
    }
    if query.tests().iter().any(Test::reads_facing) {
        place_in(&mut compiler.definition.sensed_facts, FACING.into());
    }
    compiler.note((run.name, query.fingerprint()));
    compiler.definition.queries.push(Search { name: run.name, query: query.clone() });
    Some(compiler.definition.queries.len() - 1)
}

#[derive(Debug)]
struct Ask {
    /// A place among the brain's queries.
    query: usize,
    into: Term,
    every: Option<Span>,
    /// Its radius, and the task with whose end it ends.
    claim: Option<(f32, Option<PartId>)>,
}

impl Leaf for Ask {
    /// When to ask next.
    type State = Deadline;
    /// It is the query that may.
    const NEEDS_ROUTES: bool = false;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, due: &mut Deadline, _: bool) -> Status {
        if it.scope.agent.asker != Some(id) {
            // An agent has one request at a time. The end of another task's wakes the brain.
            if !it.has_come(due.tick) || it.scope.agent.asker.is_some() {
                return Status::Running;
            }
            due.tick = self.every.map_or(0, |every| it.after(every));
            self.request(it, id);
        }
        let queries = &it.scope.services.queries;
        if queries.is_pending(it.scope.id) {
            it.scope.alarm.watch(WakeOn::ANSWER);
            return Status::Running;
        }
        let Some(answer) = queries.answer(it.scope.id).map(|answered| answered.answer) else {
            return it.fail(Reason::NoPoint);
        };
        // A squadmate may have claimed the point while the query was under way.
        if answer.best.is_some_and(|best| queries.is_claimed(it.scope.id, best.point)) {
            self.request(it, id);
            return Leaf::step(self, it, id, due, false);
        }
        if let Some(((radius, task), best)) = self.claim.zip(answer.best) {
            it.scope.services.queries.claim(it.scope.id, best.point, radius);
            it.scope.agent.claimant = task;
        }
        Leaf::end(self, it, id, false);
        let query = it.scope.program.definition().queries[self.query].name;
        it.scope.emit(Decision::Answered { query, answer });
        match answer.best.map(|best| it.scope.set_fact(self.into, best.point.into())) {
            Some(Ok(())) if self.every.is_some() => Status::Running,
            Some(Ok(())) => Status::Done,
            _ => it.fail(Reason::NoPoint),
        }
    }

    fn end(&self, it: &mut Executor<'_>, id: NodeId, _: bool) {
        if it.scope.agent.asker.take_if(|asker| *asker == id).is_some() {
            let Services { queries, navigation, .. } = &mut *it.scope.services;
            queries.cancel(it.scope.id, navigation);
            it.scope.alarm.stay_awake();
        }
    }

    fn describe(&self, due: Deadline, it: &Describer<'_>, id: NodeId, saved: &mut saved::Task) {
        let is_waiting = it.agent.asker != Some(id) && due.tick != 0;
        saved.timer = self.every.filter(|_| is_waiting).map(|every| it.timer(due.tick, every));
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<Deadline>, Error> {
        if it.saved.timer.is_none() {
            let query = it.program.definition().queries[self.query].name;
            (it.revival.note)(Thing::Query, query.as_str(), Fate::Restarted);
        }
        Ok(Some(Deadline { tick: self.every.and_then(|every| it.timer(every)).unwrap_or(0) }))
    }
}

impl Ask {
    fn request(&self, it: &mut Executor<'_>, task: NodeId) {
        let Scope { id, program, signals, agent, services, .. } = &mut it.scope;
        let Services { rate, now, perception, navigation, squads, queries, meter, screens, .. } =
            &mut **services;
        // The query may need the agent's one turn to ask for a cost.
        agent.reaches.pending.take().inspect(|_| navigation.cancel_cost(*id));
        let query = &program.definition().queries[self.query].query;
        let knowledge = Knowledge::new(
            *id,
            program,
            signals,
            agent,
            (perception, navigation, squads),
            (*now, *rate),
        );
        let made = queries.request(*id, self.query as u32, query, &knowledge);
        debug_assert!(made.is_ok(), "room was made at spawn, and nothing is pending");
        queries.hurry(*id, meter, &mut screens.before(&mut *it.host), navigation, &mut |_, _| {});
        agent.asker = Some(task);
    }
}
