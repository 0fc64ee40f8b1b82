//! The words of a brain's expressions.

use super::fact_type;
use crate::brain::Catalog;
use crate::brain::author::Text;
use crate::brain::condition::{FACING, Term};
use crate::brain::definition::Definition;
use crate::brain::squad::words_of;
use crate::expression::{Expression, Path, Problem, Subexpression, Type, Vocabulary};
use crate::words::is_name;
use crate::{Name, Value};

/// A game task's argument that is none of these is passed as a name. A word that a later release
/// adds must leave that so, or it would change what stored brains mean.
const WORDS: [(&str, Term, Type); 9] = [
    ("sees_target", Term::SeesTarget, Type::Flag),
    ("sees_target_now", Term::SeesTargetNow, Type::Flag),
    ("knows_target", Term::KnowsTarget, Type::Flag),
    ("heard_noise", Term::HeardNoise, Type::Flag),
    ("awareness", Term::Awareness, Type::Number),
    ("target", Term::Target, Type::Actor),
    ("noise", Term::Noise, Type::Point),
    ("home", Term::Home, Type::Point),
    ("self", Term::Myself, Type::Point),
];

/// As an argument it is a name, and `suspect.position` is the point.
const SUSPECT: &str = "suspect";

pub(in crate::brain) struct Words<'a> {
    definition: &'a mut Definition,
    catalog: &'a Catalog,
    text: &'a Text,
}

impl<'a> Words<'a> {
    pub(in crate::brain) fn new(
        definition: &'a mut Definition,
        catalog: &'a Catalog,
        text: &'a Text,
    ) -> Self {
        Self { definition, catalog, text }
    }

    fn squad_fact(&mut self, path: &mut Path<'_>) -> Found {
        let step = path.advance("squad.NAME")?;
        let step = if step.key() == "facts" { path.advance("squad.NAME")? } else { step };
        let name = Name::new(&step.word);
        let kind = self.catalog.squad_fact(name).ok_or_else(|| {
            let known = self.catalog.squad_facts().map(|(name, _)| name.as_str());
            Problem::new(step.span, format!("no squad has a fact called `{name}`"))
                .suggest(&step.word, known)
        })?;
        place_in(&mut self.definition.squad_facts, name);
        Ok(Some(Subexpression::term(Term::Squad(name), kind, Vec::new())))
    }
}

/// The place of the name in the list, which gains it if it is new.
pub(in crate::brain) fn place_in(list: &mut Vec<Name>, name: Name) -> usize {
    list.iter().position(|known| *known == name).unwrap_or_else(|| {
        list.push(name);
        list.len() - 1
    })
}

type Found = Result<Option<Subexpression<Term>>, Problem>;

impl Vocabulary for Words<'_> {
    type Term = Term;

    fn word(&mut self, path: &mut Path<'_>) -> Found {
        let step = path.step();
        let term = |term, kind| Ok(Some(Subexpression::term(term, kind, Vec::new())));
        let facts = &self.definition.facts;
        let fact = facts.iter().position(|(name, _)| name.as_str() == step.word);
        if let Some(index) = fact.filter(|_| !step.is_call()) {
            return term(Term::Fact(index), fact_type(facts[index].1));
        }
        let place = self.text.places.iter().find(|(name, _)| *name == step.word);
        if let Some((_, point)) = place.filter(|_| !step.is_call()) {
            return Ok(Some(Subexpression::constant((*point).into())));
        }
        let key = step.key();
        if let Some((_, word, kind)) = WORDS.iter().find(|(word, ..)| *word == key) {
            return term(*word, *kind);
        }
        if key == "squad" {
            return self.squad_fact(path);
        }
        if key == SUSPECT {
            self.definition.suspects = true;
            return term(Term::Suspect, Type::Point);
        }
        if key == "reachable" {
            let to = path.arguments(1, 1, "reachable(POINT)")?[0].check(self, Type::Point)?;
            if !self.definition.reaches.iter().any(|known| known.means_the_same(&to)) {
                self.definition.reaches.push(to.clone());
            }
            return Ok(Some(Subexpression::term(Term::Reachable, Type::Flag, vec![to])));
        }
        if key == "senses" || key == "knows" {
            let sense = path.arguments(1, 1, &format!("{key}(SENSE)"))?[0].name("a sense")?;
            place_in(&mut self.definition.senses, sense);
            let word = if key == "senses" { Term::Senses(sense) } else { Term::Knows(sense) };
            return term(word, Type::Flag);
        }
        if key == "distance" {
            let ends = path.arguments(2, 2, "distance(a, b)")?.iter();
            let ends = ends.map(|end| end.check(self, Type::Point)).collect::<Result<_, _>>()?;
            return Ok(Some(Subexpression::term(Term::Between, Type::Number, ends)));
        }
        Ok(None)
    }

    fn member(&mut self, of: &Subexpression<Term>, path: &mut Path<'_>) -> Found {
        let is_noise = of.as_term() == Some(&Term::Noise);
        let is_actor = of.kind.fits(Type::Actor);
        let (term, kind) = match path.step().key().as_str() {
            "distance" if of.kind.fits(Type::Point) => (Term::Distance, Type::Number),
            "position" if of.kind.fits(Type::Point) => (Term::Position, Type::Point),
            "facing" if is_actor => {
                let place = place_in(&mut self.definition.sensed_facts, FACING.into());
                (Term::FactOf(place), Type::Point)
            }
            "age" if is_noise => (Term::NoiseAge, Type::Time),
            "category" if is_noise => (Term::NoiseCategory, Type::Name),
            "age" if is_actor => (Term::Age, Type::Time),
            "priority" if is_actor => (Term::Priority, Type::Number),
            "travelled" if is_actor => (Term::Travelled, Type::Number),
            "facts" if is_actor => {
                let name = Name::new(&path.advance("target.facts.NAME")?.word);
                (Term::FactOf(place_in(&mut self.definition.sensed_facts, name)), Type::Any)
            }
            _ => return Ok(None),
        };
        Ok(Some(Subexpression::term(term, kind, vec![of.clone()])))
    }

    fn known(&self, of: Option<&Subexpression<Term>>) -> Vec<String> {
        let words: Vec<&str> = match of {
            None => {
                let facts = self.definition.facts.iter().map(|(name, _)| name.as_str());
                facts
                    .chain(WORDS.map(|(word, ..)| word))
                    .chain(["senses", "knows", "distance", "reachable", "squad", SUSPECT])
                    .collect()
            }
            Some(of) if of.as_term() == Some(&Term::Noise) => vec!["distance", "age", "category"],
            Some(of) if of.kind.fits(Type::Actor) => {
                vec!["distance", "age", "priority", "travelled", "facts", "position", "facing"]
            }
            Some(of) if of.kind.fits(Type::Point) => vec!["distance"],
            Some(_) => Vec::new(),
        };
        words.into_iter().map(str::to_owned).collect()
    }

    /// Another actor's fact may hold a word that this brain has never heard of.
    fn beside(&mut self, other: &Subexpression<Term>, word: &str) -> Option<Value> {
        let term = other.as_term().filter(|_| other.kind == Type::Any)?;
        let is_known = Expression::compile(word, self.text, self, Type::Any).is_ok();
        if is_known || !is_name(word) {
            return None;
        }
        if let Term::FactOf(place) = *term {
            self.definition.sensed_words.push((self.definition.sensed_facts[place], word.into()));
        }
        Some(Name::new(word).into())
    }

    fn names(&self, of: &Subexpression<Term>) -> Option<Vec<Name>> {
        match *of.as_term()? {
            Term::Fact(index) => Some(
                words_of(self.definition.facts[index].0, &self.definition.fact_words).collect(),
            ),
            Term::Squad(name) => {
                Some(self.catalog.squads.iter().flat_map(|it| words_of(name, &it.words)).collect())
            }
            _ => None,
        }
    }
}
