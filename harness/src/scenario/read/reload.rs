//! The action `reload`.

use std::sync::Arc;

use stakeout_ai::ActorType;
use stakeout_ai::yaml::{Node, Reader};

use super::scope::Scope;
use crate::scenario::{Action, Actor, Thing, Who};

impl Scope<'_> {
    pub(super) fn reload(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`reload`", &["actor", "brain"])?;
        if !fields.has("actor") && !fields.has("brain") {
            return Some(Action::Reload { only: None, patches: Vec::new() });
        }
        let whom = fields.require(r, "actor", |r, node| self.whom(r, node));
        let brain = fields.require(r, "brain", |_, node| Some(node));
        let ((only, actors), brain) = whom.zip(brain).filter(|_| !r.is_partial())?;
        let mut patches: Vec<(usize, Arc<ActorType>)> = Vec::new();
        for index in actors {
            let Actor { kind, params, .. } = &self.scenario.actors[index];
            // The members of a crowd stand together, and share one type.
            let is_alike =
                |(last, _): &&(usize, _)| Arc::ptr_eq(&self.scenario.actors[*last].kind, kind);
            let patched = match patches.last().filter(is_alike) {
                Some((_, patched)) => patched.clone(),
                None => {
                    let brain = self.library.read(r, brain, params.as_ref(), true)?;
                    Arc::new(ActorType::clone(kind).with_brain(brain))
                }
            };
            patches.push((index, patched));
        }
        Some(Action::Reload { only, patches })
    }

    /// The one actor that is meant, unless a group is; and all that it can be.
    fn whom(&self, r: &mut Reader<'_>, node: &Node) -> Option<(Option<Who>, Vec<usize>)> {
        let (names, word) = (&self.scenario.names, r.resolve(node));
        let word = word.text().unwrap_or_default();
        match (names.get(word), names.group(word)) {
            (Some(Thing::Actor(_)), _) | (_, None) => {
                self.who(r, node).map(|who| (Some(who), self.possible(who)))
            }
            (_, Some([])) if !r.is_partial() => {
                r.fail(node, format!("nobody starts in `{word}`, so this would reload no brain"))
            }
            (_, Some(members)) => Some((None, members.to_vec())),
        }
    }
}
