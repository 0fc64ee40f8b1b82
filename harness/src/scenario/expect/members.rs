//! The words that can follow an actor and a dot.

use stakeout_ai::Name;
use stakeout_ai::expression::{Path, Problem, Span, Syntax, Type};
use stakeout_ai::yaml::same_word;

use super::names::Label;
use super::words::{NAMES_SUGGESTED, Resolved, Words, only_the_runtime};
use super::{Happening, Property, Subexpression, Term};
use crate::scenario::Thing;

#[rustfmt::skip]
pub(super) const MEMBERS: [&str; 40] = [
    "exists", "position", "facing", "speed", "travelled", "inside", "facts", "sees", "sees_now",
    "senses", "knows", "last_known", "age", "awareness", "target", "tracks", "waited", "state",
    "time_in_state", "active", "score", "last_failure", "route", "plans", "noticed", "lost",
    "forgot", "heard", "entered", "left", "transitioned", "started", "done", "cancelled", "failed",
    "planned", "arrived", "did", "holds", "squad",
];

/// Those that a game's reports can't answer.
#[rustfmt::skip]
const OF_THE_RUNTIME: [&str; 18] = [
    "sees_now", "senses", "last_known", "age", "awareness", "waited", "score", "last_failure",
    "route", "plans", "heard", "cancelled", "canceled", "failed", "planned", "arrived", "holds", "squad",
];

/// A term, its type, and the other actor if it has one.
type Meaning = Result<Option<(Term, Type, Option<Subexpression>)>, Problem>;

fn value(property: Property, kind: Type) -> Meaning {
    Ok(Some((Term::Property(property), kind, None)))
}

fn event(happening: Happening) -> Meaning {
    Ok(Some((Term::Event(happening), Type::Flag, None)))
}

impl Words<'_> {
    pub(super) fn actor_member(&mut self, actor: &Subexpression, path: &mut Path<'_>) -> Resolved {
        let meaning = self.meaning(actor, path)?;
        Ok(meaning.map(|(term, kind, other)| {
            Subexpression::term(term, kind, [actor.clone()].into_iter().chain(other).collect())
        }))
    }

    fn meaning(&mut self, actor: &Subexpression, path: &mut Path<'_>) -> Meaning {
        let (key, is_runtime) = (path.step().key(), self.names.origin.is_runtime());
        if !is_runtime && OF_THE_RUNTIME.contains(&key.as_str()) {
            return Err(only_the_runtime(path.step()));
        }
        let mut named = |labels: &[Label]| {
            let usage = format!("A.{key}({})", labels[0].noun());
            self.label(actor, &path.arguments(1, 1, &usage)?[0], labels)
        };
        match key.as_str() {
            "exists" => value(Property::Exists, Type::Flag),
            "position" => value(Property::Position, Type::Point),
            "facing" => value(Property::Facing, Type::Point),
            "speed" => value(Property::Speed, Type::Number),
            "travelled" | "traveled" => value(Property::Travelled, Type::Number),
            "target" => value(Property::Target, Type::Actor),
            "tracks" => value(Property::Tracks, Type::Number),
            "waited" => value(Property::Waited, Type::Time),
            "state" => value(Property::State, Type::Name),
            "time_in_state" => value(Property::TimeInState, Type::Time),
            "last_failure" => value(Property::LastFailure, Type::Name),
            "plans" => value(Property::Plans, Type::Number),
            "active" => value(Property::Active(named(&[Label::State, Label::Task])?), Type::Flag),
            "holds" => value(Property::Holds(named(&[Label::Token])?), Type::Flag),
            "squad" => value(Property::Squad, Type::Name),
            "score" => value(Property::Score(named(&[Label::Option])?), Type::Number),
            "entered" => event(Happening::Entered(named(&[Label::State])?)),
            "left" => event(Happening::Left(named(&[Label::State])?)),
            "started" => event(Happening::Started(named(&[Label::Task])?)),
            "done" => event(Happening::Done(named(&[Label::Task])?)),
            "cancelled" | "canceled" => event(Happening::Cancelled(named(&[Label::Task])?)),
            "failed" => event(Happening::Failed(named(&[Label::Task, Label::Reason])?)),
            "transitioned" => event(Happening::Transitioned),
            "planned" => event(Happening::Planned),
            "arrived" => event(Happening::Arrived),
            "did" if is_runtime => {
                let message = "`did` is an event of a game's own, and this scenario has no `game`";
                Err(Problem::new(path.step().span, message).help("ask with `started` or `done`"))
            }
            "did" => {
                event(Happening::Did(path.arguments(1, 1, "A.did(event)")?[0].name("an event")?))
            }
            "inside" => {
                let region = self.region(&path.arguments(1, 1, "A.inside(region)")?[0])?;
                value(Property::Inside(region), Type::Flag)
            }
            "facts" => self.fact(actor, path),
            "route" => self.route(path),
            "heard" => self.heard(&path.arguments(1, 1, "A.heard(noise)")?[0]),
            _ => self.about_another(actor, path),
        }
    }

    fn about_another(&mut self, actor: &Subexpression, path: &mut Path<'_>) -> Meaning {
        let key = path.step().key();
        let (least, most) = match key.as_str() {
            "sees" | "sees_now" | "last_known" | "age" | "awareness" => (1, 1),
            "knows" | "noticed" | "lost" | "forgot" => (1, 2),
            "senses" => (2, 2),
            _ => return Ok(None),
        };
        let usage = format!("A.{key}({})", if least == 2 { "B, sense" } else { "B" });
        let arguments = path.arguments(least, most, &usage)?;
        let other = arguments[0].check(self, Type::Actor)?;
        let sense = arguments.get(1).map(|sense| self.sense(actor, sense)).transpose()?;
        let is_sighting = matches!(key.as_str(), "noticed" | "lost");
        if !self.names.origin.is_runtime() && sense.is_some_and(|it| it != "sight" || !is_sighting)
        {
            let message = "a game does not report by which sense an actor is known";
            return Err(Problem::new(arguments[1].span(), message).help("leave the sense out"));
        }
        let (term, kind) = match (key.as_str(), sense) {
            ("sees", _) => (Term::Property(Property::Sees), Type::Flag),
            ("sees_now", _) => (Term::Property(Property::SeesNow), Type::Flag),
            ("last_known", _) => (Term::Property(Property::LastKnown), Type::Point),
            ("age", _) => (Term::Property(Property::Age), Type::Time),
            ("awareness", _) => (Term::Property(Property::Awareness), Type::Number),
            ("senses", Some(sense)) => (Term::Property(Property::Senses(sense)), Type::Flag),
            ("knows", _) => (Term::Property(Property::Knows(sense)), Type::Flag),
            ("noticed", _) => (Term::Event(Happening::Noticed(sense)), Type::Flag),
            ("lost", _) => (Term::Event(Happening::Lost(sense)), Type::Flag),
            _ => (Term::Event(Happening::Forgot(sense)), Type::Flag),
        };
        Ok(Some((term, kind, Some(other))))
    }

    fn sense(&self, actor: &Subexpression, argument: &Syntax) -> Result<Name, Problem> {
        self.label(actor, argument, &[Label::Sense])
    }

    /// The argument as a name of one of these kinds, which the actor must be able to have.
    fn label(
        &self,
        actor: &Subexpression,
        argument: &Syntax,
        labels: &[Label],
    ) -> Result<Name, Problem> {
        let name = argument.name(&format!("a {}", labels[0].noun()))?;
        let mut known = Vec::new();
        for label in labels {
            match self.labels(actor, *label) {
                Some(names) if !names.contains(&name) => known.extend(names),
                _ => return Ok(name),
            }
        }
        // Built-in names are keywords, and may be in any letter case.
        let built_in = labels.iter().flat_map(|label| label.built_in());
        let mut spelt = built_in.filter(|word| same_word(name.as_str(), word));
        spelt.find(|word| known.contains(&Name::new(word))).map(Name::new).ok_or_else(|| {
            let nouns: Vec<_> = labels.iter().map(|label| label.noun()).collect();
            self.lacks(actor, argument.span(), &nouns.join(" or "), name, &known)
        })
    }

    fn lacks(
        &self,
        actor: &Subexpression,
        span: Span,
        noun: &str,
        name: Name,
        known: &[Name],
    ) -> Problem {
        let message = match self.who(actor).as_deref() {
            Some(&[only]) => format!("{} has no {noun} called `{name}`", self.names.actor(only)),
            _ => format!("there is no {noun} called `{name}`"),
        };
        Problem::new(span, message).suggest(name.as_str(), known.iter().map(|it| it.as_str()))
    }

    fn fact(&self, actor: &Subexpression, path: &mut Path<'_>) -> Meaning {
        let step = path.advance("A.facts.NAME")?;
        let name = Name::new(&step.word);
        match self.names.fact_type(self.who(actor).as_deref(), name) {
            Some(kind) => value(Property::Fact(name), kind),
            None => {
                let known = self.labels(actor, Label::Fact).unwrap_or_default();
                Err(self.lacks(actor, step.span, "fact", name, &known))
            }
        }
    }

    fn route(&self, path: &mut Path<'_>) -> Meaning {
        let step = path.advance("A.route.length")?;
        match step.key().as_str() {
            "length" => value(Property::RouteLength, Type::Number),
            "end" => value(Property::RouteEnd, Type::Point),
            "crosses" => {
                let region = self.region(&path.arguments(1, 1, "A.route.crosses(region)")?[0])?;
                value(Property::RouteCrosses(region), Type::Flag)
            }
            _ => Err(Problem::new(step.span, format!("a route has no `{}`", step.word))
                .suggest(&step.word, ["length", "end", "crosses"])),
        }
    }

    fn heard(&mut self, argument: &Syntax) -> Meaning {
        let scenario = &self.names.scenario;
        let word = argument.word();
        let noise = word.map(Name::new).filter(|name| scenario.noises.contains(name));
        // A word that is unknown as an actor would start a search of all names for a suggestion.
        let is_plain = |word: &str| scenario.get(word).is_none() && !same_word(word, "it");
        if noise.is_some() && word.is_some_and(is_plain) {
            return event(Happening::Heard(noise));
        }
        let source = match (argument.check(self, Type::Actor), word) {
            (Ok(source), _) => Some(source),
            (Err(_), _) if noise.is_some() => None,
            (Err(problem), None) => return Err(problem),
            (Err(_), Some(word)) => {
                let actors = self.names.things(|thing| matches!(thing, Thing::Actor(_)));
                let known = scenario.noises.iter().map(|name| name.as_str()).chain(actors);
                let known = known.take(NAMES_SUGGESTED);
                let message = format!("there is no noise or actor called `{word}`");
                return Err(Problem::new(argument.span(), message).suggest(word, known));
            }
        };
        Ok(Some((Term::Event(Happening::Heard(noise)), Type::Flag, source)))
    }
}
