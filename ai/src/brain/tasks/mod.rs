//! The tasks that have no children. Each is one file here and one line of [`WORDS`].
//!
//! A task's file has its builder on [`Task`], its keys, the check that compiles it, and a [`Leaf`]
//! that runs it. `wander` is a full example, and `forget` a small one.

mod call;
mod chase;
mod check;
mod face;
mod flee;
mod follow;
mod forget;
mod idle;
mod legs;
mod look_around;
mod move_to;
mod noise;
mod patrol;
mod query;
mod set;
mod travel;
mod wait;
mod wander;

pub use call::GameCall;
pub(super) use call::Invocation;
pub(super) use idle::Idle;
pub(super) use noise::MakeNoise;
pub use travel::Travel;
pub(super) use wait::Wait;

use std::any::Any;
use std::fmt::Debug;

use bytemuck::{Pod, Zeroable};

use super::author::{Origin, Reference, Task, Text};
use super::compile::Compiler;
use super::condition::{Condition, Expression};
use super::definition::{NodeId, Op, Span};
use super::executor::explain::Knowledge;
use super::executor::{Describer, Executor, Reviving, Status, WakeOn};
#[cfg(feature = "yaml")]
use super::read::{Reading, Word, settings, word};
use super::state::{self, Deadline};
use super::{Decision, Reason};
use crate::expression::Type;
#[cfg(feature = "yaml")]
use crate::yaml::{Node, Reader, keys::*};
use crate::{Error, Name, Time, Value, Vec3, saved};

/// In the order in which messages list them.
#[cfg(feature = "yaml")]
pub(super) const WORDS: &[Word] = &[
    idle::WORD,
    wait::WORD,
    move_to::WORD,
    chase::WORD,
    patrol::WORD,
    follow::WORD,
    look_around::WORD,
    face::WORD,
    wander::WORD,
    flee::WORD,
    check::WORD,
    set::SET,
    set::ADD,
    noise::WORD,
    forget::WORD,
    query::WORD,
    call::WORD,
];

/// A compiled task with no children, which all agents with the brain share.
///
/// However it ends, the executor takes back the body and the gaze.
pub(super) trait Leaf: Any + Debug + Send + Sync + Sized {
    /// What one agent keeps while it runs. It starts as zeros.
    type State: Pod;

    /// Whether it plans routes, and so needs a navigator.
    const NEEDS_ROUTES: bool;

    /// Takes one step. With `fresh` it is the first. The brain then sleeps until something that the
    /// step has read or watched changes.
    fn step(
        &self,
        it: &mut Executor<'_>,
        id: NodeId,
        state: &mut Self::State,
        fresh: bool,
    ) -> Status;

    /// False if it would surely fail as it started, so that a `priority` need cancel nothing for it.
    fn is_able(&self, _: &Knowledge<'_>) -> bool {
        true
    }

    /// The condition, if testing one is all that it does.
    fn condition(&self) -> Option<&Condition> {
        None
    }

    /// Lets go of anything else that it holds.
    fn end(&self, _: &mut Executor<'_>, _: NodeId, _is_cancelled: bool) {}

    /// Puts its progress in a snapshot. Its route and its gaze are put there for it.
    fn describe(&self, _: Self::State, _: &Describer<'_>, _: NodeId, _: &mut saved::Task) {}

    /// Goes on from what [`describe`](Self::describe) saved, perhaps under other settings. With no
    /// state it starts again at the next decision.
    fn revive(&self, _: &mut Reviving<'_, '_>) -> Result<Option<Self::State>, Error> {
        Ok(None)
    }

    /// Its place in the executor.
    fn into_op(self) -> Op {
        Op::Leaf(Box::new(self))
    }
}

/// A [`Leaf`] of any type, whose state is in the agent's words from `at`.
pub(super) trait AnyLeaf: Any + Debug + Send + Sync {
    fn words(&self) -> usize;
    fn needs_routes(&self) -> bool;
    fn step(&self, it: &mut Executor<'_>, id: NodeId, at: usize, fresh: bool) -> Status;
    fn is_able(&self, knowledge: &Knowledge<'_>) -> bool;
    fn condition(&self) -> Option<&Condition>;
    fn end(&self, it: &mut Executor<'_>, id: NodeId, is_cancelled: bool);
    fn describe(&self, it: &Describer<'_>, id: NodeId, at: usize, saved: &mut saved::Task);
    /// Says whether it goes on.
    fn revive(&self, it: &mut Reviving<'_, '_>, words: &mut [u64]) -> Result<bool, Error>;
}

impl<T: Leaf> AnyLeaf for T {
    fn words(&self) -> usize {
        state::words::<T::State>()
    }

    fn needs_routes(&self) -> bool {
        T::NEEDS_ROUTES
    }

    #[inline(always)]
    fn step(&self, it: &mut Executor<'_>, id: NodeId, at: usize, fresh: bool) -> Status {
        let mut state = if fresh { Zeroable::zeroed() } else { state::read(it.words, at) };
        let status = Leaf::step(self, it, id, &mut state, fresh);
        state::write(it.words, at, state);
        status
    }

    fn is_able(&self, knowledge: &Knowledge<'_>) -> bool {
        Leaf::is_able(self, knowledge)
    }

    fn condition(&self) -> Option<&Condition> {
        Leaf::condition(self)
    }

    fn end(&self, it: &mut Executor<'_>, id: NodeId, is_cancelled: bool) {
        Leaf::end(self, it, id, is_cancelled);
    }

    fn describe(&self, it: &Describer<'_>, id: NodeId, at: usize, saved: &mut saved::Task) {
        Leaf::describe(self, state::read(&it.instance.words, at), it, id, saved);
    }

    fn revive(&self, it: &mut Reviving<'_, '_>, words: &mut [u64]) -> Result<bool, Error> {
        Ok(Leaf::revive(self, it)?.map(|state| state::write(words, 0, state)).is_some())
    }
}

/// A task as it is written. `compile` checks it, and gives nothing if it has reported a fault.
fn leaf<T: Leaf>(
    word: &'static str,
    compile: impl Fn(&mut Compiler<'_>, Origin) -> Option<T> + Send + Sync + 'static,
) -> Task {
    Task::of_leaf(word, move |compiler, origin| compile(compiler, origin).map(T::into_op))
}
