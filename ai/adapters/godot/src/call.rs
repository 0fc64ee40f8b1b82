//! A call of a game task, as a script holds it.

use std::cell::RefCell;
use std::rc::Weak;

use godot::prelude::*;
use stakeout_ai::Name;
use stakeout_ai::brain::CallId;

use crate::cast::Cast;

/// A brain's call of one of the game's tasks.
///
/// The brain waits until a script ends it with `done()` or `fail()`.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct StakeoutCall {
    /// The task's name.
    #[var(no_set)]
    pub(crate) task: StringName,
    /// What the brain gave under `with`. An actor is its body, and a time is seconds.
    #[var(no_set)]
    pub(crate) arguments: VarDictionary,
    /// There is none once the call has ended.
    pub(crate) id: Option<CallId>,
    pub(crate) cast: Weak<RefCell<Cast>>,
}

#[godot_api]
impl StakeoutCall {
    /// The task has done its work. Nothing happens if the call has ended already.
    #[func]
    fn done(&mut self) {
        self.end(Ok(()));
    }

    /// The task could not, for this reason.
    #[func]
    pub(crate) fn fail(&mut self, reason: StringName) {
        self.end(Err(Name::new(&reason.to_string())));
    }

    /// Whether the brain still waits for it. Ask this after an `await`.
    #[func]
    fn is_open(&self) -> bool {
        self.id.is_some() && self.cast.strong_count() > 0
    }

    fn end(&mut self, result: Result<(), Name>) {
        if let Some((id, cast)) = self.id.take().zip(self.cast.upgrade()) {
            let cast = &mut *cast.borrow_mut();
            cast.calls.remove(&id);
            cast.runtime.answer(id, result);
        }
    }
}
