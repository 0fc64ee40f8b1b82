use super::*;
use crate::brain::Host;
use crate::brain::compile::fact_type;
use crate::brain::definition::Search;
use crate::brain::executor::{Scope, Services};
use crate::geometry::{Hit, Ray, Rays};
use crate::saved::{Fate, Thing};

#[cfg(feature = "yaml")]
keys! {
    KEYS("query_task", "`query`") {
        run = TEXT, "The name of the query.";
        into = TEXT, "The fact that gets the best point.";
        every: Time = TIME, "Keeps running it, this often.";
    }
}

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    word(key!(query = KEYS, "Puts the best point of a query in a fact."), |reading, r, node| {
        let fields = settings(r, node, &KEYS)?;
        let [run, into] = [KEYS.run, KEYS.into]
            .map(|key| fields.require(r, key, |r, it| reading.reference(r, it)));
        let every = KEYS.every.read(r, &fields);
        Some(query(run?, into?, every))
    });

impl Task {
    /// Runs one of the brain's queries and puts the best point in a fact. With `every` it keeps
    /// running, and refreshes the fact that often.
    pub fn query(run: &str, into: &str, every: Option<Time>) -> Self {
        query(run.into(), into.into(), every)
    }
}

fn query(run: Reference, into: Reference, every: Option<Time>) -> Task {
    leaf("query", move |compiler, _| {
        let (query, fact) = (find(compiler, run), compiler.fact(into));
        let (index, kind) = fact?;
        if !kind.fits(Type::Point) {
            let message = format!("a query gives a point, but `{}` is {kind}", into.name);
            compiler.error(into.origin, message);
        }
        Some(Ask { query: query?, into: index, every: every.map(|time| compiler.span(time)) })
    })
    .about(run.name.to_string())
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
    compiler.note((run.name, query.fingerprint()));
    compiler.definition.queries.push(Search { name: run.name, query: query.clone() });
    Some(compiler.definition.queries.len() - 1)
}

#[derive(Debug)]
struct Ask {
    /// A place among the brain's queries.
    query: usize,
    into: usize,
    every: Option<Span>,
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
        let Services { rate, now, perception, navigation, queries, meter, .. } = &mut **services;
        let query = &program.definition().queries[self.query].query;
        let knowledge =
            Knowledge::new(*id, program, signals, agent, (perception, navigation), (*now, *rate));
        let made = queries.request(*id, self.query as u32, query, &knowledge);
        debug_assert!(made.is_ok(), "room was made at spawn, and nothing is pending");
        queries.hurry(*id, meter, &mut Borrowed(it.host), navigation, &mut |_, _| {});
        agent.asker = Some(task);
    }
}

/// The host, as something of a size that is known.
struct Borrowed<'a>(&'a mut dyn Host);

impl Rays for Borrowed<'_> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.0.cast(ray)
    }

    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        self.0.is_blocked(ray)
    }
}
