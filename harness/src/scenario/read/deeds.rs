//! A stand-in task's `then`.

use std::cell::RefCell;

use stakeout_ai::Name;
use stakeout_ai::expression::Type;
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Node, Reader};

use super::scope::Scope;
use crate::scenario::brains::Library;
use crate::scenario::{Deed, Scenario, expect};
use crate::script::ACTIONS;

keys! {
    pub(super) DEED("action", "an action") {
        each = TEXT, "Runs it for each member of this group, as `it`.";
        when = CONDITION, "Runs it only if this holds.";
        ..ACTIONS;
    }
}

/// The expressions of one action. They may name any noise, so they are read after all actions.
pub(super) struct PendingDeed {
    task: usize,
    deed: usize,
    /// The names of the task's arguments, if any brain calls it.
    arguments: Option<Vec<Name>>,
    when: Option<Node>,
    computed: Vec<Node>,
}

/// Adds an action to the task at that place.
pub(super) fn read(
    reader: &mut Reader<'_>,
    node: &Node,
    task: usize,
    library: &Library<'_>,
    scenario: &mut Scenario,
) -> Option<PendingDeed> {
    let fields = DEED.fields(reader, node)?;
    let each = match fields.get(DEED.each) {
        Some(group) => Some(scenario.names.group_named(reader, group)?),
        None => None,
    };
    let (each, computed) =
        (each.and_then(|it| scenario.names.group(it.as_str())), RefCell::default());
    let scope =
        Scope { scenario, library, each, task: Some((scenario.tasks[task].name, &computed)) };
    let action = scope.action(reader, &fields)?;
    let arguments = scope.is_called().then(|| scope.calls().flatten().collect());
    let (place, each) = (node.place().clone(), each.map(Into::into));
    super::script::note(&action, scenario);
    let then = &mut scenario.tasks[task].then;
    then.push(Deed { place, action, each, when: None, computed: Vec::new() });
    let (when, computed) = (fields.get(DEED.when).cloned(), computed.into_inner());
    Some(PendingDeed { task, deed: then.len() - 1, arguments, when, computed })
}

impl PendingDeed {
    /// A part may hold tasks that this scenario never calls, whose names are another's.
    pub(super) fn resolve(
        self,
        reader: &mut Reader<'_>,
        names: &expect::Names,
        scenario: &mut Scenario,
    ) {
        let Some(arguments) = &self.arguments else { return };
        let deed = &mut scenario.tasks[self.task].then[self.deed];
        let mut read = |node, wanted| {
            expect::of_call(reader, node, names, deed.each.clone(), arguments, wanted)
        };
        let when = self.when.as_ref().and_then(|node| read(node, Type::Flag));
        let computed =
            self.computed.iter().filter_map(|it| Some((it.text()?.into(), read(it, Type::Any)?)));
        (deed.computed, deed.when) = (computed.collect(), when);
    }
}
