//! An instance, to and from the named model.

mod describe;
mod farewell;
mod leaf;
mod revive;

pub(in crate::brain) use describe::Describer;
pub(in crate::brain) use leaf::Reviving;
pub(crate) use revive::Revival;

use super::Reply;
use crate::brain::definition::{Node, NodeId};
use crate::brain::{Outcome, Part, Reason, Role};
use crate::saved;

/// The nodes of a task's modifiers, outermost first, and then its own.
fn layers<'a>(
    nodes: &'a [Node],
    task: &Part,
) -> impl Iterator<Item = (NodeId, &'a Node)> + use<'a> {
    let ids = task.nodes.clone().rev();
    ids.map(|id| (id, &nodes[id]))
}

impl From<Reason> for saved::Reason {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Game(name) => Self::Game(name),
            _ => Self::BuiltIn(reason.name().into()),
        }
    }
}

impl From<saved::Reason> for Reason {
    fn from(reason: saved::Reason) -> Self {
        let mut built_in = Self::BUILT_IN.iter().chain(&[Self::NoNavigator]).copied();
        match reason {
            saved::Reason::BuiltIn(word) => {
                built_in.find(|reason| word == reason.name()).unwrap_or(Self::Game(word))
            }
            saved::Reason::Game(name) => Self::Game(name),
        }
    }
}

/// Converts both ways between two enums with the same variants.
macro_rules! alike {
    ($name:ident: $($variant:ident $(($value:ident))?),*) => {
        alike!($name => saved::$name: $($variant $(($value))?),*);
        alike!(saved::$name => $name: $($variant $(($value))?),*);
    };
    ($from:ty => $to:ty: $($variant:ident $(($value:ident))?),*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                type Source = $from;
                match value {
                    $(Source::$variant $(($value))? => Self::$variant $(($value.into()))?,)*
                }
            }
        }
    };
}

alike!(Outcome: Done, Failed(reason), Cancelled);
alike!(Reply: Done, Failed(reason), Later, Running);
alike!(Role: Name, Call, Leaf, Composite);
