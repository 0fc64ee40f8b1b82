//! A task: throwing a knife.

use stakeout::ai::brain::{Call, GameTask, ParameterType, Reply, TaskCode};
use stakeout::ai::{Name, Value};

/// Metres that a knife flies.
const REACH: f64 = 6.0;

pub(crate) fn task() -> GameTask {
    GameTask::new("throw").parameter("at", ParameterType::Point).needs("hands")
}

/// Spends one of the agent's `knives`. Its names are made once, since making one may allocate.
pub(crate) struct Throw {
    knives: Name,
    empty: Name,
    too_far: Name,
}

impl Throw {
    pub(crate) fn new() -> Self {
        Self { knives: "knives".into(), empty: "empty".into(), too_far: "too_far".into() }
    }
}

impl TaskCode for Throw {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        let Some(Value::Number(knives @ 1.0..)) = call.fact(self.knives) else {
            return Reply::Failed(self.empty);
        };
        match call.argument("at") {
            Value::Point(at) if at.distance(call.pose().position()) <= REACH => call
                .set_fact(self.knives, knives - 1.0)
                .map_or(Reply::Failed(self.empty), |()| Reply::Done),
            _ => Reply::Failed(self.too_far),
        }
    }
}
