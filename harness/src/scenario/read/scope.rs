//! What the names in an action stand for.

use std::cell::RefCell;
use std::sync::Arc;

use stakeout_ai::yaml::{Node, Reader, is_name};
use stakeout_ai::{ActorType, Name, Time};

use super::lookup::Aim;
use crate::scenario::brains::Library;
use crate::scenario::{Actor, Given, Scenario, Spot, Who};

/// What the names in one action can stand for.
pub(crate) struct Scope<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) library: &'a Library<'a>,
    /// The members of the entry's `each`.
    pub(crate) each: Option<&'a [usize]>,
    /// The stand-in task that it belongs to, and the expressions that have been met in it.
    pub(crate) task: Option<(Name, &'a RefCell<Vec<Node>>)>,
}

impl Scope<'_> {
    pub(crate) fn who(&self, r: &mut Reader<'_>, node: &Node) -> Option<Who> {
        self.pronoun(r, node).unwrap_or_else(|| self.scenario.names.actor(r, node).map(Who::Actor))
    }

    pub(crate) fn spot(&self, r: &mut Reader<'_>, node: &Node) -> Option<Spot> {
        match self.pronoun(r, node) {
            Some(who) => who.map(Spot::Actor),
            None => self.scenario.aim(r, node).map(Spot::from),
        }
    }

    /// If the node is `it`, `self` or `with.NAME`, what that stands for here.
    pub(crate) fn pronoun(&self, r: &mut Reader<'_>, node: &Node) -> Option<Option<Who>> {
        node.text().filter(|word| self.scenario.names.get(word).is_none())?;
        Some(match (node.is("it"), node.is("self")) {
            (true, _) if self.each.is_some() => Some(Who::It),
            (true, _) => r.fail(node, "`it` needs `each: GROUP` in its entry"),
            (_, true) if self.task.is_some() => Some(Who::Caller),
            (_, true) => {
                r.fail(node, "`self` is the caller of a task, and stands only under `then`")
            }
            _ => self.argument(r, node)?.map(Who::Argument),
        })
    }

    /// If the node is `with.NAME`, that name; and if it is an expression in a task, its text.
    pub(crate) fn argument(&self, r: &mut Reader<'_>, node: &Node) -> Option<Option<Name>> {
        if let Some((_, computed)) = self.task.filter(|_| self.is_expression(node)) {
            computed.borrow_mut().push(node.clone());
            return Some(node.text().map(Name::new));
        }
        let (_, name) =
            node.text()?.split_once('.').filter(|(word, _)| word.eq_ignore_ascii_case("with"))?;
        let Some((task, _)) = self.task else {
            return Some(
                r.fail(node, "`with` holds the arguments of a task, and stands only under `then`"),
            );
        };
        let given = || self.calls().flatten().map(Name::as_str);
        Some(match self.is_called() && !given().any(|given| given == name) {
            true => r.unknown(&Node::scalar(node, name), &format!("argument of `{task}`"), given()),
            false => Some(name.into()),
        })
    }

    fn is_expression(&self, node: &Node) -> bool {
        let Some(text) = node.text().filter(|_| node.to_number().is_none()) else { return false };
        let is_argument = text
            .split_once('.')
            .is_some_and(|(with, name)| with.eq_ignore_ascii_case("with") && is_name(name));
        text.contains([' ', '.', '(', '*', '+', '/', '<', '>', '='])
            && !is_argument
            && text.parse::<Time>().is_err()
            && self.scenario.names.get(text).is_none()
    }

    pub(crate) fn given<'f, T>(
        &self,
        r: &mut Reader<'f>,
        node: &Node,
        read: impl FnOnce(&mut Reader<'f>, &Node) -> Option<T>,
    ) -> Option<Given<T>> {
        match self.argument(r, node) {
            Some(name) => name.map(Given::Argument),
            None => read(r, node).map(Given::Fixed),
        }
    }

    /// The actors that someone can be.
    pub(crate) fn possible(&self, who: Who) -> Vec<usize> {
        match who {
            Who::Actor(index) => vec![index],
            Who::It => self.each.unwrap_or_default().to_vec(),
            Who::Caller | Who::Argument(_) => (0..self.scenario.actors.len()).collect(),
        }
    }

    /// The same, but of those that have the same types only the first.
    fn actors(&self, who: Who) -> impl Iterator<Item = &Actor> {
        let mut actors: Vec<_> =
            self.possible(who).into_iter().map(|it| &self.scenario.actors[it]).collect();
        actors.dedup_by(|a, b| a.kinds().map(Arc::as_ptr).eq(b.kinds().map(Arc::as_ptr)));
        actors.into_iter()
    }

    /// Every type that someone can have.
    pub(crate) fn kinds(&self, who: Who) -> impl Iterator<Item = &ActorType> {
        self.actors(who).flat_map(Actor::kinds).map(|kind| &**kind)
    }

    /// The name of something that an actor has, such as a sense or a fact. Where the actor is not
    /// known until a task is called, it is enough that one has it.
    pub(crate) fn owned_name(
        &self,
        r: &mut Reader<'_>,
        node: &Node,
        who: Who,
        what: &str,
        owned: impl Fn(&ActorType) -> Vec<Name>,
    ) -> Option<Name> {
        let name = r.name(node)?;
        let owned = |actor: &Actor| actor.kinds().flat_map(|kind| owned(kind)).collect::<Vec<_>>();
        let lacking = self.actors(who).find(|actor| !owned(actor).contains(&name));
        let is_open = matches!(who, Who::Caller | Who::Argument(_));
        match lacking.filter(|_| !r.is_partial() && !self.may_be_faulty(who)) {
            None => Some(name),
            Some(_) if is_open && self.actors(who).any(|actor| owned(actor).contains(&name)) => {
                Some(name)
            }
            Some(_) if is_open && !self.is_called() => Some(name),
            Some(actor) => {
                let message = match is_open {
                    true => format!("no actor has a {what} called `{name}`"),
                    false => format!("`{}` has no {what} called `{name}`", actor.name),
                };
                let guess = stakeout_ai::yaml::suggest(
                    name.as_str(),
                    owned(actor).into_iter().map(Name::as_str),
                );
                r.error(node, message)
                    .fix(guess.unwrap_or_else(|| format!("add it to the actor's `{what}s`")));
                None
            }
        }
    }

    fn may_be_faulty(&self, who: Who) -> bool {
        let faulty = &self.scenario.names.faulty;
        match who {
            Who::Actor(actor) => faulty.contains(&actor),
            _ => !faulty.is_empty(),
        }
    }

    /// The names of the arguments of each call of this stand-in task.
    pub(super) fn calls(&self) -> impl Iterator<Item = Vec<Name>> {
        let brains = self.kinds(Who::Caller).flat_map(|kind| &kind.brain);
        let calls = brains.flat_map(|brain| brain.calls());
        calls
            .filter(|(called, _)| Some(*called) == self.task.map(|it| it.0))
            .map(|(_, arguments)| arguments)
    }

    /// An included part may hold tasks that this scenario never calls.
    pub(super) fn is_called(&self) -> bool {
        self.calls().next().is_some()
    }
}

impl From<Aim> for Spot {
    fn from(aim: Aim) -> Self {
        match aim {
            Aim::Point(point) => Self::Point(point),
            Aim::Actor(actor) => Self::Actor(Who::Actor(actor)),
        }
    }
}
