//! The tasks that end in their first step.

use super::{Executor, Scope, Status};
use crate::brain::condition::{Condition, Expression};
use crate::brain::{Decision, Reason};
use crate::event::EventKind;
use crate::perception::Noise;
use crate::{Error, Name, Value};

impl Scope<'_> {
    pub(super) fn set_fact(&mut self, index: usize, value: Value) -> Result<(), Error> {
        let value = match value {
            Value::Time(_) => value.to_number(self.services.rate).into(),
            Value::Actor(_) if self.agent.facts.holds_only_points(index) => {
                self.knowledge().point_of(value).into()
            }
            _ => value,
        };
        if self.agent.facts.set(index, value, &mut self.signals.flags)? {
            // Something read earlier in this decision may depend on it.
            self.alarm.stay_awake();
        }
        Ok(())
    }
}

impl Executor<'_> {
    pub(super) fn check(&mut self, condition: &Condition) -> Status {
        if self.scope.holds(condition) { Status::Done } else { self.fail(Reason::Condition) }
    }

    pub(super) fn set(&mut self, changes: &[(usize, Expression)]) -> Status {
        self.change(changes, |_, given| given)
    }

    pub(super) fn add(&mut self, changes: &[(usize, Expression)]) -> Status {
        let rate = self.scope.services.rate;
        self.change(changes, |old, given| {
            old.to_number(rate).zip(given.to_number(rate)).map(|(old, more)| old + more).into()
        })
    }

    /// Changes facts in order, and stops at one that can't hold its new value, as a number can't
    /// hold the distance to no target.
    fn change(
        &mut self,
        changes: &[(usize, Expression)],
        new: impl Fn(Value, Value) -> Value,
    ) -> Status {
        for (fact, expression) in changes {
            let given = expression.evaluate(&self.scope.knowledge());
            let value = new(self.scope.agent.facts.get(*fact, self.scope.signals.flags), given);
            if self.scope.set_fact(*fact, value).is_err() {
                return self.fail(Reason::NoValue);
            }
        }
        Status::Done
    }

    pub(super) fn noise(&mut self, radius: f32, category: Name) -> Status {
        let at = self.scope.agent.pose.position();
        let noise = Noise::new(at, radius, category).with_source(self.scope.id);
        let made = self.scope.services.perception.make_noise(noise);
        debug_assert!(made.is_ok(), "its radius was checked, and a pose is finite");
        self.scope.emit(Decision::Noise { at, radius, category });
        Status::Done
    }

    pub(super) fn forget(&mut self, actor: &Expression) -> Status {
        if let Value::Actor(about) = actor.evaluate(&self.scope.knowledge()) {
            let Scope { id, services, alarm, .. } = &mut self.scope;
            let log = &mut services.log;
            let emit = &mut |actor, event| log.push(actor, EventKind::Perception(event));
            // An actor that has gone is forgotten already.
            let _ = services.perception.forget(*id, about, emit);
            alarm.stay_awake();
        }
        Status::Done
    }
}
