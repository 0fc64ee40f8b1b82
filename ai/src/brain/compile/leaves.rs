//! The tasks that have no children.

use super::{Compiler, fact_type};
use crate::brain::author::{self, Kind, Origin, Reference, Task, Text};
use crate::brain::condition::Expression;
use crate::brain::definition::{Around, Ask, Face, Op, Path, Search, Travel};
use crate::expression::Type;
use crate::navigation::Route;
use crate::{Name, Time, Vec3};

impl Compiler<'_> {
    /// The op of a leaf and how many words it takes, unless it has a fault.
    pub(super) fn leaf(&mut self, task: &Task) -> Option<(Op, usize)> {
        let origin = task.origin;
        Some(match &task.kind {
            Kind::Wait(time) => (Op::Wait(self.span(*time)), 1),
            Kind::MoveTo(travel) => (Op::MoveTo(self.travel(origin, travel, 0.01)?), 1),
            Kind::Chase(travel) => (Op::Chase(self.travel(origin, travel, 1.0)?), 0),
            Kind::Patrol => (Op::Patrol, 2),
            Kind::Follow { points, speed } => (Op::Follow(self.path(origin, points, *speed)?), 0),
            Kind::LookAround(time) => (Op::LookAround(self.span(*time)), 1),
            Kind::Face { toward, keep } => {
                self.note(keep);
                let compass = self.compass(toward);
                let toward = self.expression(compass.as_ref().unwrap_or(toward), Type::Point)?;
                (Op::Face(Box::new(Face { toward, keep: *keep })), 0)
            }
            Kind::Wander { around, radius } => {
                (Op::Wander(self.around(origin, around, "radius", *radius)?), 4)
            }
            Kind::Flee { from, distance } => {
                (Op::Flee(self.around(origin, from, "distance", *distance)?), 4)
            }
            Kind::Check(texts) => (Op::Check(Box::new(self.condition(texts))), 0),
            Kind::Set(changes) => (Op::Set(self.changes(changes, Self::assignment)), 0),
            Kind::Add(changes) => (Op::Add(self.changes(changes, Self::addition)), 0),
            Kind::Noise { radius, category } => {
                self.note(category);
                (Op::Noise(self.amount(origin, "radius", *radius), *category), 0)
            }
            Kind::Forget(actor) => (Op::Forget(Box::new(self.expression(actor, Type::Actor)?)), 0),
            Kind::Query { run, into, every } => (Op::Query(self.ask(*run, *into, *every)?), 1),
            Kind::Call(call) => (Op::Call(self.invocation(call)?), 0),
            _ => (Op::Idle, 0),
        })
    }

    /// A point far off that way, if the text is a point of the compass and names nothing else.
    fn compass(&self, text: &Text) -> Option<Text> {
        let is_fact = self.definition.facts.iter().any(|(name, _)| *name == text.source.as_str());
        let offset = match text.source.to_ascii_lowercase().as_str() {
            _ if is_fact || !text.places.is_empty() => return None,
            "north" => "[0, -1000]",
            "east" => "[1000, 0]",
            "south" => "[0, 1000]",
            "west" => "[-1000, 0]",
            _ => return None,
        };
        Some(Text { source: format!("self + {offset}"), ..text.clone() })
    }

    fn speed(&mut self, origin: Origin, speed: Option<f32>) -> Option<f32> {
        speed.map(|speed| self.amount(origin, "speed", speed))
    }

    fn travel(
        &mut self,
        origin: Origin,
        travel: &author::Travel,
        within: f32,
    ) -> Option<Box<Travel>> {
        self.note(travel.nearest);
        if travel.across {
            self.note("across");
        }
        Some(Box::new(Travel {
            within: self.amount(origin, "within", travel.within.unwrap_or(within)),
            speed: self.speed(origin, travel.speed),
            nearest: travel.nearest,
            across: travel.across,
            to: self.expression(&travel.to, Type::Point)?,
        }))
    }

    fn path(&mut self, origin: Origin, points: &[Vec3], speed: Option<f32>) -> Option<Box<Path>> {
        self.note(points);
        let speed = self.speed(origin, speed);
        let route = Route::new(points.iter().copied());
        let route = route.map_err(|error| _ = self.error(origin, format!("in `follow`, {error}")));
        Some(Box::new(Path { points: route.ok()?.into(), speed }))
    }

    fn around(
        &mut self,
        origin: Origin,
        point: &Text,
        key: &str,
        metres: f32,
    ) -> Option<Box<Around>> {
        let metres = self.amount(origin, key, metres);
        Some(Box::new(Around { point: self.expression(point, Type::Point)?, metres }))
    }

    fn changes(
        &mut self,
        changes: &[(Reference, Text)],
        value: fn(&mut Self, Reference, Type, &Text) -> Option<Expression>,
    ) -> Box<[(usize, Expression)]> {
        let change = |(fact, text): &(Reference, Text)| {
            let (index, kind) = self.fact(*fact)?;
            Some((index, value(self, *fact, kind, text)?))
        };
        changes.iter().filter_map(change).collect()
    }

    fn assignment(&mut self, fact: Reference, kind: Type, text: &Text) -> Option<Expression> {
        let value = self.expression(text, Type::Any)?;
        let given = value.root().kind;
        let fits = match kind {
            Type::Actor | Type::Point => given == Type::None || given.fits(Type::Point),
            _ => given.fits(kind),
        };
        if !fits {
            let message = format!("the fact `{}` is {kind}, so it can't hold {given}", fact.name);
            self.error(text.origin, message);
        }
        Some(value)
    }

    fn addition(&mut self, fact: Reference, kind: Type, text: &Text) -> Option<Expression> {
        if kind != Type::Number {
            self.error(fact.origin, format!("`add` needs a number, but `{}` is {kind}", fact.name));
        }
        self.expression(text, Type::Number)
    }

    fn ask(&mut self, run: Reference, into: Reference, every: Option<Time>) -> Option<Box<Ask>> {
        let (query, fact) = (self.search(run), self.fact(into));
        let (index, kind) = fact?;
        if !kind.fits(Type::Point) {
            let message = format!("a query gives a point, but `{}` is {kind}", into.name);
            self.error(into.origin, message);
        }
        Some(Box::new(Ask { query: query?, into: index, every: every.map(|time| self.span(time)) }))
    }

    /// A brain's own queries come first, then those of the brains that use it, then the game's.
    fn search(&mut self, run: Reference) -> Option<usize> {
        let own = self.scopes.iter().rev().flat_map(|brain| &brain.queries);
        let own = own.map(|(name, query)| (*name, query.as_ref()));
        let shared = self.catalog.queries.iter().map(|(name, query)| (*name, Some(query)));
        let (names, queries): (Vec<Name>, Vec<_>) = own.chain(shared).unzip();
        let query = queries[self.find(run, "query", &names)?]?;
        let facts = &self.definition.facts;
        let is_point = |(_, first): &&(Name, _)| fact_type(*first).fits(Type::Point);
        let points: Vec<_> = facts.iter().filter(is_point).map(|(name, _)| *name).collect();
        for name in query.names().filter(|name| !points.contains(name)) {
            let message = format!("the query `{}` names `{name}`", run.name);
            self.error(run.origin, format!("{message}, which is no fact that holds a point"))
                .suggest(name, &points);
        }
        self.note((run.name, query.fingerprint()));
        self.definition.queries.push(Search { name: run.name, query: query.clone() });
        Some(self.definition.queries.len() - 1)
    }
}
