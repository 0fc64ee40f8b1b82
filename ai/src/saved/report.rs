//! What a restore could not carry over as it was.

use std::fmt;

use crate::{ActorId, Name};

/// How the latest [`restore`](crate::Runtime::restore) or [`set_type`](crate::Runtime::set_type) went.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Whether the run goes on with the same bits. If not, things were matched by name.
    pub exact: bool,
    /// All that was dropped, restarted or renamed.
    pub changes: Vec<Change>,
}

/// One thing that did not come through as it was. It prints as "guard: dropped the state `search`".
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The handle and the key of the actor whose it was, unless it was the level's.
    pub actor: Option<(ActorId, String)>,
    /// What kind of thing it is.
    pub thing: Thing,
    /// What the snapshot calls it. A task with no name goes by its game task or its kind, a track by
    /// its actor's key, and a wall with no name by its number.
    pub name: String,
    /// What became of it.
    pub fate: Fate,
}

/// What a [`Change`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Thing {
    /// An actor for whose key the game gave no type.
    Actor,
    /// A fact that is gone, or is of another type.
    Fact,
    /// What an agent knew of an actor, for which it has no sense or no room.
    Track,
    /// A current state.
    State,
    /// A running task.
    Task,
    /// A cooldown that had not run out.
    Cooldown,
    /// The route of the task of this name, which is planned again.
    Route,
    /// A query that was under way.
    Query,
    /// All of a brain's progress but its top state: a format 1 snapshot holds the rest only for the
    /// brain that it was taken with.
    Progress,
    /// A wall that the game had opened or closed.
    Door,
    /// A patch of ground whose cost the game had set.
    Terrain,
    /// What a game's own navigator saved, and now refuses.
    Navigator,
}

/// What became of a [`Thing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It is gone.
    Dropped,
    /// It starts again.
    Restarted,
    /// It goes on under this name.
    Renamed(Name),
    /// It goes on in a changed brain of the same shape, in whichever task now stands in its place.
    Placed,
}

/// Takes a change to one actor, or to the level.
pub(crate) type Note<'a> = &'a mut dyn FnMut(Thing, &str, Fate);

impl Report {
    pub(crate) fn about(
        &mut self,
        actor: Option<(ActorId, &str)>,
    ) -> impl FnMut(Thing, &str, Fate) {
        move |thing, name, fate| {
            let actor = actor.map(|(id, key)| (id, key.to_owned()));
            self.changes.push(Change { actor, thing, name: name.to_owned(), fate });
        }
    }
}

impl Change {
    /// It in words, without its actor.
    #[doc(hidden)]
    pub fn words(&self) -> String {
        let name = &self.name;
        let thing = match self.thing {
            Thing::Actor => "the actor".to_owned(),
            Thing::Fact => format!("the fact `{name}`"),
            Thing::Track => format!("the track of `{name}`"),
            Thing::State => format!("the state `{name}`"),
            Thing::Task => format!("the task `{name}`"),
            Thing::Cooldown => format!("the cooldown of `{name}`"),
            Thing::Route => format!("the route of `{name}`"),
            Thing::Query => format!("the query `{name}`"),
            Thing::Progress => "the progress of its tasks".to_owned(),
            Thing::Door => format!("the door `{name}`"),
            Thing::Terrain => format!("the cost of terrain {name}"),
            Thing::Navigator => "what the navigator saved".to_owned(),
        };
        match self.fate {
            Fate::Dropped => format!("dropped {thing}"),
            Fate::Restarted => format!("restarted {thing}"),
            Fate::Renamed(to) => format!("renamed {thing} to `{to}`"),
            Fate::Placed => format!("matched {thing} by place alone"),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = self.actor.as_ref().map_or("the level", |(_, key)| key);
        write!(f, "{owner}: {}", self.words())
    }
}
