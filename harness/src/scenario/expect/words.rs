//! The words that can start a path: a scenario's own names, and then the built-in ones.

use std::sync::Arc;

use stakeout_ai::brain::{Squad, words_of};
use stakeout_ai::expression::{Op, Path, Problem, Step, Syntax, Type, Vocabulary};
use stakeout_ai::yaml::same_word;
use stakeout_ai::{Name, Value, Work};

use super::members::MEMBERS;
use super::names::Label;
use super::term::Group;
use super::{Names, Property, Quantifier, Subexpression, Term, Total, handle};
use crate::scenario::{COMPASS, Thing};

/// How many of a scenario's names are searched for the one that an unknown word is a slip for.
pub(super) const NAMES_SUGGESTED: usize = 5000;

pub(super) type Resolved = Result<Option<Subexpression>, Problem>;

const BUILT_IN: [&str; 16] = [
    "time",
    "tick",
    "used",
    "total",
    "distance",
    "clearance",
    "line_of_sight",
    "reachable",
    "path_cost",
    "best",
    "count",
    "any",
    "all",
    "min",
    "max",
    "changed",
];

/// The words that the grammar itself knows.
const CONSTANTS: [&str; 7] = ["true", "false", "yes", "no", "on", "off", "none"];

const COUNTS: [(&str, Total); 5] = [
    ("deferred", Total::Deferred),
    ("evicted", Total::Evicted),
    ("rejected", Total::Rejected),
    ("overflowed", Total::Overflowed),
    ("dropped", Total::Dropped),
];

/// A scenario's vocabulary, at one place in one expression.
pub(super) struct Words<'a> {
    pub(super) names: &'a Names,
    /// The actors that `it` can stand for here.
    it: Option<Arc<[usize]>>,
    /// Whether `other` can stand for those too.
    pub(super) has_other: bool,
    /// The names of the arguments, in a stand-in task.
    pub(super) arguments: Option<&'a [Name]>,
}

impl<'a> Words<'a> {
    pub(super) fn new(names: &'a Names, it: Option<Arc<[usize]>>) -> Self {
        Self { names, it, has_other: false, arguments: None }
    }

    /// The names of one kind that the actor could have, or `None` if it could have any.
    pub(super) fn labels(&self, actor: &Subexpression, label: Label) -> Option<Vec<Name>> {
        self.names.labels(self.who(actor).as_deref(), label)
    }

    /// The actors that a part can be, or `None` if it can be any.
    pub(super) fn who(&self, actor: &Subexpression) -> Option<Arc<[usize]>> {
        match actor.op {
            Op::Constant(Value::Actor(actor)) => Some([actor.slot()].into()),
            Op::Term(Term::It | Term::Other) => self.it.clone(),
            _ => None,
        }
    }

    pub(super) fn region(&self, argument: &Syntax) -> Result<usize, Problem> {
        let name = argument.name("a region")?;
        let message = match self.names.scenario.get(name.as_str()) {
            Some(Thing::Region(region)) => return Ok(region),
            Some(other) => format!("`{name}` is {}, not a region", other.kind()),
            None => format!("there is no region called `{name}`"),
        };
        let regions = self.names.things(|thing| matches!(thing, Thing::Region(_)));
        Err(Problem::new(argument.span(), message).suggest(name.as_str(), regions))
    }

    fn own_name(&self, path: &mut Path<'_>) -> Resolved {
        let step = path.step();
        let word = step.word.as_str();
        let problem = |message: String| Problem::new(step.span, message);
        match self.names.scenario.get(word).filter(|_| !step.is_call()) {
            Some(Thing::Actor(actor)) => Ok(Some(Subexpression::constant(handle(actor).into()))),
            Some(Thing::Place(place)) => {
                Ok(Some(Subexpression::constant(self.names.places[place].into())))
            }
            Some(Thing::Wall(wall)) if path.advance("").is_ok_and(|next| next.key() == "open") => {
                Ok(Some(Subexpression::term(Term::IsOpen(wall), Type::Flag, Vec::new())))
            }
            Some(Thing::Wall(_)) => Err(problem(format!("`{word}` is a wall, which is no value"))
                .help(format!(
                    "measure to it with `distance(…, {word})`, or ask for `{word}.open`"
                ))),
            Some(other) => Err(problem(format!("`{word}` is {}, which is no value", other.kind()))
                .help(format!("measure to it with `distance(…, {word})`"))),
            None => Ok(None),
        }
    }

    /// `alpha.facts.alarm`
    fn squad(&self, path: &mut Path<'_>) -> Resolved {
        let step = path.step();
        let Some(squad) =
            self.names.squads.iter().find(|it| it.name() == step.word.as_str() && !step.is_call())
        else {
            return Ok(None);
        };
        if !self.names.origin.is_runtime() {
            return Err(only_the_runtime(step));
        }
        let usage = format!("{}.facts.NAME", squad.name());
        let member = path.advance(&usage)?;
        if member.key() != "facts" {
            return Err(Problem::new(member.span, format!("a squad has no `{}`", member.word))
                .help(format!("write `{usage}`")));
        }
        let (fact, known) = (path.advance(&usage)?, squad.first_facts());
        let Some(&(name, first)) = known.iter().find(|(name, _)| *name == fact.word.as_str())
        else {
            let message = format!("{} has no fact called `{}`", squad.name(), fact.word);
            return Err(Problem::new(fact.span, message)
                .suggest(&fact.word, known.iter().map(|it| it.0.as_str())));
        };
        let kind = if first.is_none() { Type::Any } else { first.kind() };
        Ok(Some(Subexpression::term(Term::SquadFact(squad.name(), name), kind, Vec::new())))
    }

    fn argument(&self, path: &mut Path<'_>) -> Result<Subexpression, Problem> {
        let (step, known) = (path.advance("with.NAME")?, self.arguments.unwrap_or_default());
        let name = known.iter().find(|name| **name == step.word.as_str()).ok_or_else(|| {
            Problem::new(
                step.span,
                format!("no call of this task has an argument called `{}`", step.word),
            )
            .suggest(&step.word, known.iter().map(|name| name.as_str()))
        })?;
        Ok(Subexpression::term(Term::Argument(*name), Type::Any, Vec::new()))
    }

    fn stranger(&self, step: &Step) -> Option<Subexpression> {
        let is_free = !step.is_call() && !CONSTANTS.contains(&step.key().as_str());
        let actor = is_free.then(|| self.names.stranger(&step.word))??;
        Some(Subexpression::constant(handle(actor).into()))
    }

    /// A game's fact may hold any text, which stands for an actor only if the file names one so.
    fn text(&self, word: &str) -> Option<Value> {
        let key = word.to_ascii_lowercase();
        let is_taken = ["it", "time", "tick"].iter().chain(&CONSTANTS).any(|it| *it == key)
            || word.starts_with(|it: char| it.is_ascii_digit() || it == '.');
        match self.names.scenario.get(word) {
            Some(Thing::Actor(actor)) => Some(handle(actor).into()),
            _ if is_taken => None,
            _ => Some(Name::new(word).into()),
        }
    }

    /// What to say of a word that names several things and none in particular.
    fn several(&self, path: &Path<'_>) -> Resolved {
        let step = path.step();
        let word = &step.word;
        let problem = Problem::new(step.span, format!("`{word}` stands for more than one"));
        let scenario = &self.names.scenario;
        match (scenario.get(&format!("{word}[0]")), scenario.group(word)) {
            _ if step.is_call() => Ok(None),
            (Some(_), None) => Err(problem.help(format!("pick one, as in `{word}[0]`"))),
            (_, Some(_)) => Err(problem.help(format!("ask of each, as in `any({word}, it.…)`"))),
            (None, None) => Ok(None),
        }
    }

    fn points(&mut self, path: &mut Path<'_>, usage: &str) -> Result<Vec<Subexpression>, Problem> {
        let count = usage.split(',').count();
        let arguments = path.arguments(count, count, usage)?;
        arguments.iter().map(|argument| argument.check(self, Type::Point)).collect()
    }

    fn distance(&mut self, path: &mut Path<'_>) -> Result<Subexpression, Problem> {
        let arguments = path.arguments(2, 2, "distance(a, b)")?;
        for (point, shape) in [(&arguments[0], &arguments[1]), (&arguments[1], &arguments[0])] {
            let term = match shape.word().and_then(|word| self.names.scenario.get(word)) {
                Some(Thing::Wall(wall)) => Term::DistanceToWall(wall),
                Some(Thing::Region(region)) => Term::DistanceToRegion(region),
                _ => continue,
            };
            return Ok(Subexpression::term(
                term,
                Type::Number,
                vec![point.check(self, Type::Point)?],
            ));
        }
        Ok(Subexpression::term(Term::Distance, Type::Number, self.points(path, "distance(a, b)")?))
    }

    fn best(&mut self, path: &mut Path<'_>) -> Result<Subexpression, Problem> {
        let arguments = path.arguments(2, 3, "best(query, A)")?;
        let name = arguments[0].name("a query")?;
        let actors = arguments[1..].iter().map(|actor| actor.check(self, Type::Actor));
        let actors: Vec<_> = actors.collect::<Result<_, _>>()?;
        let queries: Vec<_> = self.names.queries(self.who(&actors[0]).as_deref()).collect();
        match queries.iter().find(|(known, _)| *known == name) {
            Some((_, query)) if query.needs_routes() => self.names.need_routes(),
            None if !self.names.is_damaged => {
                let message = format!("there is no query called `{name}`");
                let known = queries.iter().map(|(name, _)| name.as_str());
                return Err(
                    Problem::new(arguments[0].span(), message).suggest(name.as_str(), known)
                );
            }
            _ => {}
        }
        Ok(Subexpression::term(Term::Best(name), Type::Point, actors))
    }

    fn quantified(
        &mut self,
        path: &mut Path<'_>,
        quantifier: Quantifier,
    ) -> Result<Subexpression, Problem> {
        let is_extreme = matches!(quantifier, Quantifier::Min | Quantifier::Max);
        let usage = format!(
            "{}(group, it.{})",
            path.step().key(),
            if is_extreme { "speed" } else { "exists" }
        );
        let arguments = path.arguments(2, 2, &usage)?;
        let name = arguments[0].name("a group")?;
        let group: Group = self.names.group(name).ok_or_else(|| {
            Problem::new(arguments[0].span(), format!("there is no group called `{name}`"))
                .suggest(name.as_str(), self.names.groups())
        })?;
        let mut inside =
            Self { arguments: self.arguments, ..Self::new(self.names, Some(group.actors.clone())) };
        let test =
            arguments[1].check(&mut inside, if is_extreme { Type::Number } else { Type::Flag })?;
        let kind = match quantifier {
            Quantifier::Count => Type::Number,
            _ if is_extreme => test.kind,
            _ => Type::Flag,
        };
        Ok(Subexpression::term(
            Term::Quantified(quantifier, group, self.names.slot()),
            kind,
            vec![test],
        ))
    }

    fn changed(&mut self, path: &mut Path<'_>) -> Result<Subexpression, Problem> {
        let value = path.arguments(1, 1, "changed(value)")?[0].check(self, Type::Any)?;
        if self.arguments.is_some() || value.has_term(&|term| *term == Term::Other) {
            let message = "`changed` can't follow a pair, or be asked in a task's `then`";
            return Err(Problem::new(path.step().span, message));
        }
        let actors = self.it.clone().filter(|_| mentions_it(&value));
        Ok(Subexpression::term(Term::Changed(actors, self.names.slot()), Type::Flag, vec![value]))
    }

    fn built_in(&mut self, path: &mut Path<'_>) -> Resolved {
        let leaf = |term, kind| Subexpression::term(term, kind, Vec::new());
        let key = path.step().key();
        if matches!(key.as_str(), "reachable" | "path_cost") {
            self.names.need_routes();
        }
        let mut of_points =
            |term, kind, usage| Ok(Subexpression::term(term, kind, self.points(path, usage)?));
        let part = match key.as_str() {
            "clearance" => of_points(Term::Clearance, Type::Number, "clearance(A)")?,
            "line_of_sight" => of_points(Term::LineOfSight, Type::Flag, "line_of_sight(a, b)")?,
            "reachable" => of_points(Term::Reachable, Type::Flag, "reachable(a, b)")?,
            "path_cost" => of_points(Term::PathCost, Type::Number, "path_cost(a, b)")?,
            "time" => leaf(Term::Time, Type::Time),
            "tick" => leaf(Term::Tick, Type::Ticks),
            "it" if self.it.is_some() => leaf(Term::It, Type::Actor),
            "it" => {
                return Err(Problem::new(path.step().span, "`it` stands for nobody here")
                    .help("it needs `each: GROUP`, or `count`, `any` or `all` round it"));
            }
            "other" if self.has_other => leaf(Term::Other, Type::Actor),
            "other" if self.names.origin.is_runtime() && self.names.members("other").is_none() => {
                return Err(Problem::new(path.step().span, "`other` stands for nobody here")
                    .help("it needs `pairs: GROUP`, and can't stand inside `count`, `any`, `all`, `min` or `max`"));
            }
            "self" if self.arguments.is_some() => leaf(Term::Caller, Type::Actor),
            "with" if self.arguments.is_some() => self.argument(path)?,
            "min" if path.step().is_call() => self.quantified(path, Quantifier::Min)?,
            "max" if path.step().is_call() => self.quantified(path, Quantifier::Max)?,
            "used" | "total" | "best" if !self.names.origin.is_runtime() => {
                return Err(only_the_runtime(path.step()));
            }
            "used" => leaf(Term::Used(counter(path, works())?), Type::Number),
            "total" => {
                let used = works().map(|(word, work)| (word, Total::Used(work)));
                leaf(Term::Total(counter(path, used.chain(COUNTS))?), Type::Number)
            }
            "distance" => self.distance(path)?,
            "best" => self.best(path)?,
            "count" => self.quantified(path, Quantifier::Count)?,
            "any" => self.quantified(path, Quantifier::Any)?,
            "all" => self.quantified(path, Quantifier::All)?,
            "changed" => self.changed(path)?,
            _ => return self.several(path),
        };
        Ok(Some(part))
    }
}

/// The error for a word that a game's reports can't answer.
pub(super) fn only_the_runtime(step: &Step) -> Problem {
    let message = format!("only Stakeout's runtime can answer `{}`, and not a game", step.word);
    Problem::new(step.span, message).help(match step.key().as_str() {
        "sees_now" => "write `sees`",
        _ => "have the game report it as a fact or an event, and ask with `facts` or `did`",
    })
}

/// Whether the part's value depends on what `it` stands for outside it.
pub(crate) fn mentions_it(part: &Subexpression) -> bool {
    match part.as_term() {
        Some(Term::It) => true,
        Some(Term::Quantified(..)) => false,
        _ => part.operands.iter().any(mentions_it),
    }
}

fn works() -> impl Iterator<Item = (&'static str, Work)> + Clone {
    Work::ALL.iter().map(|work| (work.name(), *work))
}

/// What stands beside the word after `used.` or `total.`.
fn counter<T>(
    path: &mut Path<'_>,
    choices: impl Iterator<Item = (&'static str, T)> + Clone,
) -> Result<T, Problem> {
    let owner = path.step().key();
    let step = path.advance(&format!("{owner}.rays"))?;
    let found = choices.clone().find(|(word, _)| *word == step.key());
    found.map(|(_, choice)| choice).ok_or_else(|| {
        Problem::new(step.span, format!("`{owner}` has no `{}`", step.word))
            .suggest(&step.word, choices.map(|(word, _)| word))
    })
}

impl Vocabulary for Words<'_> {
    type Term = Term;

    fn word(&mut self, path: &mut Path<'_>) -> Resolved {
        match self.squad(path)?.map_or_else(|| self.own_name(path), |fact| Ok(Some(fact)))? {
            Some(part) => Ok(Some(part)),
            None => Ok(self.built_in(path)?.or_else(|| self.stranger(path.step()))),
        }
    }

    fn member(&mut self, of: &Subexpression, path: &mut Path<'_>) -> Resolved {
        if of.kind.fits(Type::Actor) { self.actor_member(of, path) } else { Ok(None) }
    }

    fn known(&self, of: Option<&Subexpression>) -> Vec<String> {
        match of {
            None => {
                let own = self.names.things(|_| true).take(NAMES_SUGGESTED);
                own.chain(self.names.squads.iter().map(|it| it.name().as_str()))
                    .chain(BUILT_IN)
                    .map(String::from)
                    .collect()
            }
            Some(of) if of.kind.fits(Type::Actor) => MEMBERS.map(String::from).into(),
            Some(_) => Vec::new(),
        }
    }

    fn beside(&mut self, other: &Subexpression, word: &str) -> Option<Value> {
        let is_fact = matches!(other.as_term(), Some(Term::Property(Property::Fact(_))));
        if is_fact && other.kind == Type::Any && !self.names.origin.is_runtime() {
            let is_place = matches!(self.names.scenario.get(word), Some(Thing::Place(_)));
            return self.text(word).filter(|_| !is_place);
        }
        let is_facing = matches!(other.as_term(), Some(Term::Property(Property::Facing)));
        let is_own =
            || matches!(self.names.scenario.get(word), Some(Thing::Place(_) | Thing::Actor(_)));
        let (_, direction) = COMPASS.iter().find(|(it, _)| is_facing && same_word(word, it))?;
        (!is_own()).then(|| (*direction).into())
    }

    fn names(&self, of: &Subexpression) -> Option<Vec<Name>> {
        match of.as_term()? {
            Term::Property(Property::State) => self.labels(&of.operands[0], Label::TopState),
            Term::Property(Property::LastFailure) => self.labels(&of.operands[0], Label::Reason),
            Term::Property(Property::Squad) => {
                Some(self.names.squads.iter().map(Squad::name).collect())
            }
            Term::Property(Property::Fact(fact)) => {
                self.names.words(self.who(&of.operands[0]).as_deref(), *fact)
            }
            Term::SquadFact(squad, fact) => Some(
                words_of(
                    *fact,
                    self.names.squads.iter().find(|it| it.name() == *squad)?.fact_words(),
                )
                .collect(),
            ),
            _ => None,
        }
    }
}
