//! Many agents' queries, queued and run in slices.

use std::collections::VecDeque;
use std::task::Poll;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::claims::{Claim, Claims};
use super::run::Run;
use super::scene::{Ground, Knowledge, Scene};
use super::{Answer, Query, Report};
use crate::base::has_headroom;
use crate::geometry::Rays;
use crate::perception::Profile;
use crate::{ActorId, Budget, Error, Meter, SnapshotFault, Vec3, Work};

/// The event of a query's end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answered {
    /// The number that the request gave.
    pub key: u32,
    /// What it found.
    pub answer: Answer,
}

/// Runs agents' queries under a budget, and allocates only when an agent is added.
///
/// The oldest requests are under way, as many as the budget allows at once, and take turns a
/// point at a time. When one ends, the next starts in the same tick.
#[derive(Debug)]
pub struct Queries {
    /// By slot. Most actors never ask, and cost a word.
    askers: Vec<Option<Box<Asker>>>,
    count: usize,
    /// Each pending request's ticket and slot, oldest first.
    pending: VecDeque<(u64, u32)>,
    tickets: u64,
    /// The place in `pending` of the request that is served next.
    turn: usize,
    at_once: u32,
    /// Whether an odd unit of an allowance goes to queries in the next tick, and not to senses.
    odd_turn: bool,
    claims: Claims,
}

#[derive(Debug, Serialize, Deserialize, Educe)]
#[educe(Clone)]
struct Asker {
    scene: Scene,
    /// The latest request's query and key. They stay after it ends, so that it can be explained.
    #[serde(skip)]
    query: Option<Query>,
    key: Option<u32>,
    ticket: u64,
    run: Option<Run>,
    answered: Option<Answered>,
    claim: Option<Claim>,
}

/// All that a snapshot holds of [`Queries`].
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    askers: Vec<Asker>,
    tickets: u64,
    turn: u32,
    at_once: u32,
    odd_turn: bool,
}

impl State {
    pub(crate) fn agents(&self) -> impl Iterator<Item = ActorId> {
        self.askers.iter().map(|asker| asker.scene.agent)
    }
}

impl Default for Queries {
    fn default() -> Self {
        let (askers, pending) = Default::default();
        Self {
            askers,
            count: 0,
            pending,
            tickets: 0,
            turn: 0,
            at_once: Budget::default().queries(),
            odd_turn: false,
            claims: Claims::default(),
        }
    }
}

impl Queries {
    /// Takes from the budget how many queries may be under way at once.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.at_once = budget.queries();
    }

    /// Makes room for an agent that may ask any of `queries`, and knows at most `tracks` actors,
    /// up to 256. To have path costs from a [`Navigation`](crate::navigation::Navigation), it must
    /// be added to that too.
    pub fn add<'q>(
        &mut self,
        agent: ActorId,
        queries: impl IntoIterator<Item = &'q Query>,
        tracks: usize,
    ) -> Result<(), Error> {
        if tracks > Profile::MAX_SLOTS {
            return Err(Error::Full { what: "tracks", capacity: Profile::MAX_SLOTS });
        }
        let (anchors, known) = room(queries, tracks);
        let scene = Scene::new(agent, anchors, known);
        let (query, key, run, answered, claim) = Default::default();
        self.insert(Asker { scene, query, key, ticket: 0, run, answered, claim })
    }

    /// Whether the agent has the room that [`add`](Self::add) would give it.
    pub(crate) fn has_room<'q>(
        &self,
        agent: ActorId,
        queries: impl Iterator<Item = &'q Query>,
        tracks: usize,
    ) -> bool {
        self.asker(agent).is_some_and(|asker| asker.scene.room() == room(queries, tracks))
    }

    fn insert(&mut self, asker: Asker) -> Result<(), Error> {
        let agent = asker.scene.agent;
        if self.askers.len() <= agent.slot() {
            self.askers.resize_with(agent.slot() + 1, || None);
        }
        if self.askers[agent.slot()].is_some() {
            return Err(Error::Repeated(agent));
        }
        self.count += 1;
        self.claims.reserve(self.count);
        asker.claim.into_iter().for_each(|claim| self.claims.add(claim));
        self.askers[agent.slot()] = Some(Box::new(asker));
        self.pending.reserve(self.count - self.pending.len());
        Ok(())
    }

    /// Drops an agent, with its request and its last answer.
    pub fn remove(&mut self, agent: ActorId, ground: &mut impl Ground) -> Result<(), Error> {
        self.asker(agent).ok_or(Error::StaleHandle(agent))?;
        self.cancel(agent, ground);
        self.release(agent);
        self.askers[agent.slot()] = None;
        self.count -= 1;
        Ok(())
    }

    /// Queues a query, and captures what the agent knows now. The `key` is the caller's own
    /// number for the query, and comes back with the answer. An agent's second request is refused
    /// while its first is pending.
    pub fn request(
        &mut self,
        agent: ActorId,
        key: u32,
        query: &Query,
        knowledge: &impl Knowledge,
    ) -> Result<(), Error> {
        let ticket = self.tickets;
        let asker = self.asker_mut(agent).ok_or(Error::StaleHandle(agent))?;
        if asker.run.is_some() {
            return Err(Error::Full { what: "pending query of each agent", capacity: 1 });
        }
        asker.scene.capture(query, knowledge)?;
        asker.run = Some(Run::new(query, &asker.scene));
        (asker.query, asker.key, asker.ticket) = (Some(query.clone()), Some(key), ticket);
        self.pending.push_back((ticket, agent.slot() as u32));
        self.tickets += 1;
        Ok(())
    }

    /// Drops the agent's pending request, if it has one. Its last answer stays.
    pub fn cancel(&mut self, agent: ActorId, ground: &mut impl Ground) {
        let Some(asker) = self.asker_mut(agent).filter(|asker| asker.run.is_some()) else { return };
        (asker.run, asker.query, asker.key) = (None, None, None);
        let ticket = asker.ticket;
        if let Ok(place) = self.pending.binary_search_by_key(&ticket, |&(ticket, _)| ticket) {
            self.pending.remove(place);
            self.turn -= usize::from(place < self.turn);
        }
        ground.cancel_cost(agent);
    }

    /// The point that the agent has claimed.
    pub fn claim_of(&self, agent: ActorId) -> Option<Claim> {
        self.asker(agent)?.claim
    }

    /// Says whose claims the agent's queries keep away from, and ends its own.
    pub(crate) fn set_squad(&mut self, agent: ActorId, squad: Option<u32>) {
        self.release(agent);
        self.asker_mut(agent).into_iter().for_each(|asker| asker.scene.squad = squad);
    }

    pub(crate) fn is_claimed(&self, agent: ActorId, point: Vec3) -> bool {
        self.asker(agent).is_some_and(|asker| self.claims.over(point, &asker.scene).is_some())
    }

    /// Replaces the claim of an agent that is in a squad.
    pub(crate) fn claim(&mut self, actor: ActorId, point: Vec3, radius: f32) {
        self.release(actor);
        let Some(asker) = self.asker_mut(actor) else { return };
        asker.claim = asker.scene.squad.map(|squad| Claim { actor, point, radius, squad });
        asker.claim.into_iter().for_each(|claim| self.claims.add(claim));
    }

    pub(crate) fn release(&mut self, agent: ActorId) {
        let claim = self.asker_mut(agent).and_then(|asker| asker.claim.take());
        claim.into_iter().for_each(|claim| self.claims.remove(claim));
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// Whether the agent has a request that is queued or under way.
    pub fn is_pending(&self, agent: ActorId) -> bool {
        self.asker(agent).is_some_and(|asker| asker.run.is_some())
    }

    /// The end of the agent's last query. It stays until the next one ends.
    pub fn answer(&self, agent: ActorId) -> Option<Answered> {
        self.asker(agent)?.answered
    }

    /// Runs the agent's latest request again, at once, on what the agent knew when it asked and
    /// on the walls as they are now. There is nothing to explain once a request is cancelled.
    pub fn explain(
        &self,
        agent: ActorId,
        rays: &mut impl Rays,
        ground: &impl Ground,
    ) -> Option<Report> {
        let asker = self.asker(agent)?;
        Some(Report::new(asker.query.as_ref()?, (&asker.scene, &self.claims), rays, ground))
    }

    /// Works until nothing is pending, or nothing under way can go on with what the meter has left.
    pub fn tick(
        &mut self,
        meter: &mut Meter,
        rays: &mut impl Rays,
        ground: &mut impl Ground,
        emit: &mut impl FnMut(ActorId, Answered),
    ) {
        let mut blocked = 0;
        while blocked < self.under_way() {
            if self.turn >= self.under_way() {
                self.turn = 0;
            }
            let slot = self.pending[self.turn].1 as usize;
            let Some(asker) = &mut self.askers[slot] else { return };
            match asker.step(&self.claims, meter, rays, ground) {
                Poll::Pending => (blocked, self.turn) = (blocked + 1, self.turn + 1),
                Poll::Ready(None) => (blocked, self.turn) = (0, self.turn + 1),
                Poll::Ready(Some(answered)) => {
                    blocked = 0;
                    self.pending.remove(self.turn);
                    emit(asker.scene.agent, answered);
                }
            }
        }
    }

    /// Works on a request that was just made, if no other is pending. With budget to spare, a
    /// brain so has its answer in the step that asked.
    pub(crate) fn hurry(
        &mut self,
        agent: ActorId,
        meter: &mut Meter,
        rays: &mut impl Rays,
        ground: &mut impl Ground,
        emit: &mut impl FnMut(ActorId, Answered),
    ) {
        if self.pending.len() == 1 && self.is_pending(agent) {
            self.borrow(meter, |left| left, |this, meter| this.tick(meter, rays, ground, emit));
        }
    }

    /// Works with half of each allowance, before senses can take it all. An odd unit is theirs in
    /// every other call.
    pub(crate) fn tick_early(
        &mut self,
        meter: &mut Meter,
        rays: &mut impl Rays,
        ground: &mut impl Ground,
        emit: &mut impl FnMut(ActorId, Answered),
    ) {
        let odd = u64::from(self.odd_turn);
        self.odd_turn ^= true;
        if !self.pending.is_empty() {
            let half = |left| (left + odd) / 2;
            self.borrow(meter, half, |this, meter| this.tick(meter, rays, ground, emit));
        }
    }

    /// Works with part of what the meter has left. It counts no deferral, as the tick's last call
    /// of [`tick`](Self::tick) will.
    fn borrow(
        &mut self,
        meter: &mut Meter,
        part: impl Fn(u64) -> u64,
        work: impl FnOnce(&mut Self, &mut Meter),
    ) {
        let budget = Work::ALL.iter().fold(Budget::default(), |budget, &kind| {
            u32::try_from(meter.left(kind))
                .map_or(budget, |left| budget.with_limit(kind, part(left.into()) as u32))
        });
        let mut borrowed = Meter::new(&budget);
        work(self, &mut borrowed);
        Work::ALL.iter().for_each(|&kind| meter.charge(kind, borrowed.used(kind)));
    }

    fn under_way(&self) -> usize {
        self.pending.len().min(self.at_once as usize)
    }

    fn asker(&self, agent: ActorId) -> Option<&Asker> {
        self.askers.get(agent.slot())?.as_deref().filter(|asker| asker.scene.agent == agent)
    }

    fn asker_mut(&mut self, agent: ActorId) -> Option<&mut Asker> {
        let asker = self.askers.get_mut(agent.slot())?.as_deref_mut();
        asker.filter(|asker| asker.scene.agent == agent)
    }

    /// Becomes as the other is, in its own storage.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let Self { askers, count, pending, tickets, turn, at_once, odd_turn, claims } = other;
        self.claims.reserve(*count);
        self.claims.clone_from(claims);
        self.askers.clone_from(askers);
        self.pending.clear();
        self.pending.reserve(*count);
        self.pending.extend(pending);
        (self.count, self.tickets, self.turn) = (*count, *tickets, *turn);
        (self.at_once, self.odd_turn) = (*at_once, *odd_turn);
    }

    pub(crate) fn save(&self) -> State {
        let askers = self.askers.iter().flatten().map(|asker| Asker::clone(asker)).collect();
        let Self { tickets, turn, at_once, odd_turn, .. } = *self;
        State { askers, tickets, turn: turn as u32, at_once, odd_turn }
    }

    /// The service that was saved. `query_of` gives the query for an agent's key.
    pub(crate) fn restore(
        state: State,
        mut query_of: impl FnMut(ActorId, u32) -> Option<Query>,
    ) -> Result<Self, Error> {
        let damaged = Error::Snapshot(SnapshotFault::Damaged);
        let State { askers, tickets, turn, at_once, odd_turn } = state;
        if !has_headroom([tickets]) {
            return Err(damaged);
        }
        let mut queries =
            Self { tickets, turn: turn as usize, at_once, odd_turn, ..Self::default() };
        for mut asker in askers {
            let agent = asker.scene.agent;
            asker.query = asker.key.map(|key| query_of(agent, key).ok_or(damaged)).transpose()?;
            let place = asker.run.as_ref().map(|_| (asker.ticket, agent.slot() as u32));
            if place.is_some() && asker.query.is_none() {
                return Err(damaged);
            }
            queries.insert(asker).map_err(|_| damaged)?;
            queries.pending.extend(place);
        }
        queries.pending.make_contiguous().sort_unstable();
        Ok(queries)
    }
}

/// How many anchors and known actors a scene must hold.
fn room<'q>(queries: impl IntoIterator<Item = &'q Query>, tracks: usize) -> (usize, usize) {
    queries.into_iter().fold((0, 0), |(anchors, known), query| {
        (anchors.max(query.anchors().len()), if query.reads_known() { tracks } else { known })
    })
}

impl Asker {
    fn step(
        &mut self,
        claims: &Claims,
        meter: &mut Meter,
        rays: &mut impl Rays,
        ground: &mut impl Ground,
    ) -> Poll<Option<Answered>> {
        let (Some(run), Some(query), Some(key)) = (&mut self.run, &self.query, self.key) else {
            return Poll::Pending;
        };
        run.step(query, (&self.scene, claims), meter, rays, ground, &mut ()).map(|answer| {
            self.answered = Some(Answered { key, answer: answer? });
            self.run = None;
            self.answered
        })
    }
}
