//! The value of each word of a scenario's expressions. Reading one changes nothing in the run.

use stakeout_ai::brain::{Decision, Outcome, Reason};
use stakeout_ai::expression::Context;
use stakeout_ai::geometry::{Channel, Ray, Rays, Shape};
use stakeout_ai::navigation::{Navigator, Request, RouteEvent};
use stakeout_ai::perception::{PerceptionEvent, Profile};
use stakeout_ai::{ActorId, EventKind, Name, Rate, Totals, Value, Vec3};

use super::Scene;
use super::asker::Asker;
use crate::body::ActorBody;
use crate::scenario::expect::{
    Group, Happening, Property, Quantifier, Subexpression, Term, Total, handle,
};

impl Context<Term> for Scene<'_> {
    #[inline]
    fn rate(&self) -> Rate {
        self.scenario().rate
    }

    #[inline]
    fn read(&self, term: &Term, operands: &[Subexpression]) -> Value {
        match term {
            Term::Event(_) if !self.has_events() => false.into(),
            Term::Event(happening) => {
                let (actor, other) = (self.actor(&operands[0]), self.second(operands));
                let mut events = actor.into_iter().flat_map(|actor| self.events(actor));
                events.any(|event| is(*happening, other, event)).into()
            }
            Term::Property(property) => self.property(*property, operands),
            _ => self.measure(term, operands).unwrap_or_default(),
        }
    }

    #[inline]
    fn position(&self, actor: ActorId) -> Option<Vec3> {
        self.body(actor.slot()).map(ActorBody::position)
    }

    fn floor(&self, point: Vec3, near: f32) -> Option<Vec3> {
        self.scenario().world.ground(point, near)
    }
}

/// What a property is when the actor, or the other, does not exist.
pub(super) fn absent(property: Property) -> Value {
    use Property as P;
    match property {
        P::Exists | P::Inside(_) | P::Sees | P::SeesNow | P::Senses(_) | P::Knows(_) => {
            false.into()
        }
        P::Active(_) | P::Holds(_) | P::RouteCrosses(_) => false.into(),
        P::Awareness => 0.into(),
        _ => Value::None,
    }
}

/// Whether the event is the happening, with `other` as the actor that it names.
fn is(happening: Happening, other: Option<usize>, event: &EventKind) -> bool {
    use {Happening as H, PerceptionEvent as P};
    let is_other = |who: ActorId| Some(who.slot()) == other;
    match (happening, *event) {
        (H::Noticed(wanted), EventKind::Perception(P::Noticed { who, sense, .. }))
        | (H::Lost(wanted), EventKind::Perception(P::Lost { who, sense, .. })) => {
            is_other(who) && wanted.is_none_or(|wanted| wanted == sense)
        }
        (H::Forgot(wanted), EventKind::Perception(P::Forgot { who, sense, .. })) => {
            is_other(who) && wanted == sense
        }
        (H::Heard(name), EventKind::Perception(P::Heard { noise, .. })) => {
            (name.is_some() && name == noise.name) || noise.source.is_some_and(is_other)
        }
        (H::Planned, EventKind::Route(RouteEvent::Planned { .. }))
        | (H::Arrived, EventKind::Route(RouteEvent::Arrived { .. })) => true,
        (H::Did(wanted), EventKind::Reported(name)) => wanted == name,
        (_, EventKind::Decision(decision)) => is_decision(happening, decision),
        _ => false,
    }
}

fn is_decision(happening: Happening, decision: Decision) -> bool {
    match (happening, decision) {
        (Happening::Entered(wanted), Decision::Entered(entry)) => entry.state == wanted,
        (Happening::Left(wanted), Decision::Left { state, .. }) => state == wanted,
        (Happening::Transitioned, Decision::Entered(entry)) => entry.from.is_some(),
        (Happening::Started(name), Decision::Started(task))
        | (Happening::Done(name), Decision::Ended(task, Outcome::Done))
        | (Happening::Cancelled(name), Decision::Ended(task, Outcome::Cancelled)) => task.is(name),
        (Happening::Failed(name), Decision::Ended(task, Outcome::Failed(reason))) => {
            task.is(name) || name == reason.name()
        }
        (Happening::Failed(name), Decision::TimedOut(_)) => name == Reason::Timeout.name(),
        _ => false,
    }
}

impl<'a> Scene<'a> {
    fn region(self, index: usize) -> &'a Shape {
        &self.scenario().regions[index].1
    }

    /// The actor that a word names in its brackets.
    fn second(self, operands: &[Subexpression]) -> Option<usize> {
        self.actor(operands.get(1)?)
    }

    /// Those of the body are read most often, and so pass through no `Option`, whose copy stalls the CPU.
    #[inline]
    fn property(self, property: Property, operands: &[Subexpression]) -> Value {
        let Some((actor, body)) =
            self.actor(&operands[0]).and_then(|it| Some((it, self.body(it)?)))
        else {
            return absent(property);
        };
        match property {
            Property::Exists => true.into(),
            Property::Position => body.position().into(),
            Property::Facing => body.pose.facing().into(),
            Property::Speed => body.speed.into(),
            Property::Travelled => body.travelled.into(),
            Property::Inside(region) => self.region(region).contains(body.position()).into(),
            _ => self
                .of_ai(property, actor, self.second(operands))
                .unwrap_or_else(|| absent(property)),
        }
    }

    #[inline(never)]
    fn of_ai(self, property: Property, actor: usize, other: Option<usize>) -> Option<Value> {
        let (percepts, agent) = (|| self.frame.percepts(actor), || self.frame.agent(actor));
        let (frame, other) = (self.frame, || self.id(other?));
        let track = || frame.track(actor, other()?);
        Some(match property {
            Property::Exists | Property::Position | Property::Facing => return None,
            Property::Speed | Property::Travelled | Property::Inside(_) => return None,
            Property::Fact(fact) => self.held(frame.fact(actor, fact)?),
            Property::Holds(token) => agent()?.holds(token).into(),
            Property::Squad => self.squad(actor).into(),
            Property::Sees => track()?.is_seen.into(),
            Property::SeesNow => percepts()?.sees_now(other()?).into(),
            Property::Senses(sense) => percepts()?.senses(other()?, sense).into(),
            Property::Knows(None) => track().is_some().into(),
            Property::Knows(Some(sense)) => percepts()?.knows_by(other()?, sense).into(),
            Property::LastKnown => track()?.position.into(),
            Property::Age => Value::ticks(self.tick() - track()?.sensed),
            Property::Awareness => percepts()?.awareness(other()?).into(),
            Property::Target => lasting(frame.target(actor)?).into(),
            Property::Tracks => (frame.tracks(actor).count() as f64).into(),
            Property::Waited => Value::ticks(percepts()?.waited()),
            Property::State => frame.state(actor)?.0.into(),
            Property::TimeInState => Value::ticks(frame.state(actor)?.1),
            Property::Active(name) => frame.is_active(actor, name).into(),
            Property::Score(option) => agent()?.score(option).into(),
            Property::LastFailure => Name::new(agent()?.last_failure()?.name()).into(),
            Property::RouteLength => {
                legs(self.route(actor)?).map(|(a, b)| a.distance(b)).sum::<f64>().into()
            }
            Property::RouteEnd => self.route(actor)?.last().copied().into(),
            Property::RouteCrosses(region) => legs(self.route(actor)?)
                .any(|(a, b)| self.region(region).touches_segment(a, b))
                .into(),
            Property::Plans => (self.navigation()?.plans(self.id(actor)?) as f64).into(),
        })
    }

    /// A fact's value, as an expression holds it.
    fn held(self, value: Value) -> Value {
        match value {
            Value::Actor(id) => self.id(id.slot()).filter(|now| *now == id).map(lasting).into(),
            value => value,
        }
    }

    /// One that is absent is in the squad that it would spawn in.
    fn squad(self, actor: usize) -> Option<Name> {
        match self.id(actor) {
            Some(id) => Some(self.frame.runtime()?.squad_of(id)?.squad().name()),
            None => Some(self.scenario().actors[actor].kind.squad.as_ref()?.name()),
        }
    }

    #[inline(never)]
    fn measure(self, term: &Term, operands: &[Subexpression]) -> Option<Value> {
        let point = |index: usize| operands[index].point(&self);
        let cost = || self.path_cost(self.actor(&operands[0]), point(0)?, point(1)?);
        let standing = |index| Some(self.scenario().world.grounded(point(index)?, 0.0));
        let walls = self.frame.walls();
        Some(match *term {
            Term::Time => Value::ticks(self.tick()),
            Term::Tick => (self.tick() as f64).into(),
            Term::It => handle(self.it()?).into(),
            Term::Other => handle(self.other()?).into(),
            Term::Caller => handle(self.memory.call.as_ref()?.0).into(),
            Term::Argument(name) => self.memory.call.as_ref()?.1.iter().find(|it| it.0 == name)?.1,
            Term::SquadFact(squad, fact) => {
                self.held(self.frame.runtime()?.squad(squad)?.fact(fact)?)
            }
            Term::Used(work) => (self.frame.runtime()?.meter().used(work) as f64).into(),
            Term::Total(total) => (total_of(total, self.frame.runtime()?.totals()) as f64).into(),
            Term::Distance => self.distance(point(0)?, point(1)?).into(),
            Term::IsOpen(wall) => walls.is_open(wall).into(),
            Term::DistanceToRegion(region) => self.region(region).distance(standing(0)?).into(),
            Term::DistanceToWall(wall) => {
                let (wall, point) = (&walls.list()[wall.index()?], standing(0)?);
                let of_faces =
                    wall.faces.as_ref().map(|it| point.floor_distance(it.bounds().nearest(point)));
                let across = wall
                    .shapes
                    .iter()
                    .map(|shape| shape.distance(point))
                    .reduce(f64::min)
                    .or(of_faces)?;
                // A wall of another storey is as far again as it is above or below.
                let [low, high] = wall.faces.as_ref().map_or(wall.heights(), |it| it.heights());
                let rise =
                    (low - point.y - self.scenario().world.navigation.height).max(point.y - high);
                let rise = if walls.has_faces() { f64::from(rise.max(0.0)) } else { 0.0 };
                (across * across + rise * rise).sqrt().into()
            }
            Term::Clearance => self.memory.clearance(standing(0)?, walls).into(),
            Term::LineOfSight => self
                .sight_line(operands)
                .is_some_and(|ray| !self.frame.rays().is_blocked(&ray))
                .into(),
            Term::Reachable => {
                let (actor, ends) = (self.actor(&operands[0]), point(0).zip(point(1)));
                ends.is_some_and(|(a, b)| self.is_reachable(actor, a, b)).into()
            }
            Term::PathCost => cost().into(),
            Term::Best(query) => Asker::new(self, query, operands)?.best().into(),
            Term::Quantified(quantifier, ref group, slot) => {
                let work = || self.quantify(quantifier, group, &operands[0]);
                self.memory.quantified(slot, self.tick(), work)
            }
            Term::Changed(_, slot) => {
                self.memory.readings(slot, self.it()).is_some_and(|[was, is]| was != is).into()
            }
            Term::Property(_) | Term::Event(_) => self.read(term, operands),
        })
    }

    /// The navigator whose routes fit the actor, or else the level's own.
    pub(super) fn navigator(self, actor: Option<usize>) -> Option<&'a dyn Navigator> {
        let navigation = self.navigation()?;
        let id = actor.and_then(|actor| self.id(actor));
        id.map_or_else(|| navigation.navigator(), |id| navigation.navigator_for(id))
    }

    /// What the actor's body, or else the default one, would ask for.
    pub(super) fn request(self, actor: Option<usize>, from: Vec3, to: Vec3) -> Request {
        let own = actor.and_then(|actor| self.navigation()?.request(self.id(actor)?, from, to));
        own.unwrap_or(Request::new(from, to))
    }

    pub(super) fn path_cost(self, actor: Option<usize>, from: Vec3, to: Vec3) -> Option<f64> {
        let request = self.request(actor, from, to);
        self.memory
            .cost(&request, actor.is_some(), false, || self.navigator(actor)?.cost_of(&request))
    }

    /// Whether a route would be planned. Its ends, unlike those of a cost, may be near a wall.
    pub(super) fn is_reachable(self, actor: Option<usize>, from: Vec3, to: Vec3) -> bool {
        let request = self.request(actor, from, to);
        let joined = || {
            let navigator = self.navigator(actor)?;
            let is_near_a_wall = !(navigator.is_walkable(from) && navigator.is_walkable(to));
            is_near_a_wall.then(|| navigator.reference_cost(&request))?
        };
        let cost = self.path_cost(actor, from, to);
        cost.or_else(|| self.memory.cost(&request, actor.is_some(), true, joined)).is_some()
    }

    /// The line between two parts. The body of neither is in its way.
    pub(super) fn sight_line(self, ends: &[Subexpression]) -> Option<Ray<'static>> {
        let mut ray = Ray::new(self.eye(&ends[0])?, self.eye(&ends[1])?, Channel::Sight);
        [ray.observer, ray.target] = [0, 1].map(|end| self.id(self.actor(&ends[end])?));
        Some(ray)
    }

    /// Where a line of sight to or from the part ends. What lies on the floor is raised.
    pub(super) fn eye(self, part: &Subexpression) -> Option<Vec3> {
        let point = part.point(&self)?;
        let raised = match self.actor(part) {
            Some(actor) => self.frame.eye(actor),
            None if point.y != 0.0 || part.has_height() => 0.0,
            None => Profile::default().eye,
        };
        let point = self.scenario().world.grounded(point, 0.0);
        Some(point.with_y(point.y + raised))
    }

    /// Those who are in the group now. One that is absent is in the groups that it would spawn in.
    pub(super) fn members(self, group: &Group) -> impl Iterator<Item = usize> {
        group.actors.iter().copied().filter(move |&actor| {
            let first = || &self.scenario().actors[actor].kind.profile.groups[..];
            !group.changes
                || self
                    .frame
                    .modelled(actor)
                    .map_or_else(first, |it| it.groups())
                    .contains(&group.name)
                || self.squad(actor) == Some(group.name)
        })
    }

    fn quantify(self, quantifier: Quantifier, group: &Group, test: &Subexpression) -> Value {
        let mut results = self.members(group).map(|actor| test.holds(&self.with(Some(actor))));
        let values = || self.members(group).map(|actor| test.evaluate(&self.with(Some(actor))));
        let numbers = || values().filter_map(|value| Some((value.to_number(self.rate())?, value)));
        match quantifier {
            Quantifier::Min => numbers().min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1).into(),
            Quantifier::Max => numbers().max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1).into(),
            Quantifier::Count => (results.filter(|held| *held).count() as f64).into(),
            Quantifier::Any => results.any(|held| held).into(),
            Quantifier::All => results.all(|held| held).into(),
        }
    }
}

/// The actor as an expression holds it.
fn lasting(id: ActorId) -> ActorId {
    handle(id.slot())
}

fn legs(route: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    let only = (route.len() == 1).then(|| (route[0], route[0]));
    route.windows(2).map(|leg| (leg[0], leg[1])).chain(only)
}

fn total_of(total: Total, totals: Totals) -> u64 {
    match total {
        Total::Used(work) => totals.used(work),
        Total::Deferred => totals.deferred,
        Total::Evicted => totals.evicted,
        Total::Rejected => totals.rejected,
        Total::Overflowed => totals.overflowed,
        Total::Dropped => totals.dropped,
    }
}
