//! The value of a part. Nothing here allocates.

use std::cmp::Ordering;

use super::{Arithmetic, Comparison, Op, Subexpression, Value};
use crate::{ActorId, Rate, Vec3};

/// How far apart the sides of a `~=` with no `+-` may be.
const DEFAULT_TOLERANCE: f64 = 0.001;

/// Reads the terms of a vocabulary at one moment.
pub trait Context<T> {
    /// The rate that turns times into ticks.
    fn rate(&self) -> Rate;

    /// The value of a term. It evaluates the operands that it needs.
    fn read(&self, term: &T, operands: &[Subexpression<T>]) -> Value;

    /// The point that an actor stands for, if there is one.
    fn position(&self, actor: ActorId) -> Option<Vec3>;

    /// The floor at a point, on the storey nearest to a height, if there are storeys.
    fn floor(&self, _point: Vec3, _near: f32) -> Option<Vec3> {
        None
    }

    /// The two points, with each that has no height put on the floor nearest to the other.
    #[inline]
    fn grounded(&self, one: Vec3, other: Vec3) -> [Vec3; 2] {
        let ground = |point: Vec3, near: Vec3| {
            if point.has_height() { point } else { self.floor(point, near.y).unwrap_or(point) }
        };
        let one = ground(one, other);
        [one, ground(other, one)]
    }

    /// Metres between two points, once they are [`grounded`](Self::grounded).
    #[inline]
    fn distance(&self, one: Vec3, other: Vec3) -> f64 {
        let [one, other] = self.grounded(one, other);
        one.distance(other)
    }
}

impl<T> Subexpression<T> {
    /// Whether it is true now. What does not exist is not.
    #[inline]
    pub fn holds(&self, context: &impl Context<T>) -> bool {
        self.evaluate(context).holds()
    }

    /// Its value now, as a point.
    pub fn point(&self, context: &impl Context<T>) -> Option<Vec3> {
        to_point(self.evaluate(context), context)
    }

    /// Its value now, as a number: a time in seconds, and a flag as 0 or 1.
    pub fn number(&self, context: &impl Context<T>) -> Option<f64> {
        self.evaluate(context).to_number(context.rate())
    }

    /// Its value now.
    #[inline]
    pub fn evaluate(&self, context: &impl Context<T>) -> Value {
        match &self.op {
            Op::Constant(value) => *value,
            Op::Term(term) => context.read(term, &self.operands),
            _ => self.operate(context),
        }
    }

    fn operate(&self, context: &impl Context<T>) -> Value {
        let operands = self.operands.as_slice();
        let operand = |index: usize| operands[index].evaluate(context);
        match &self.op {
            Op::Constant(_) | Op::Term(_) => self.evaluate(context),
            Op::Time(time) => Value::ticks(time.to_ticks(context.rate())),
            Op::Not => (!operand(0).holds()).into(),
            Op::And => operands.iter().all(|operand| operand.holds(context)).into(),
            Op::Or => operands.iter().any(|operand| operand.holds(context)).into(),
            Op::Compare(Comparison::Near) => self.slack(context).is_some_and(|it| it >= 0.0).into(),
            Op::Compare(comparison) => {
                compare(*comparison, &operand(0), &operand(1), context).into()
            }
            Op::Arithmetic(signs) => signs.iter().zip(1..).fold(operand(0), |left, (sign, at)| {
                apply(*sign, left, operand(at), context).unwrap_or_default()
            }),
            Op::Negate => match operand(0) {
                Value::Point(point) => (-point).into(),
                other => map_number(other, |number| 0.0 - number),
            },
            Op::Abs => map_number(operand(0), f64::abs),
            Op::Point => point(operands, context).into(),
            Op::Coordinate(axis) => {
                let point =
                    operands[0].point(context).map(|it| context.grounded(it, Vec3::ZERO)[0]);
                point.map(|it| it.to_f64()[*axis] + 0.0).into()
            }
            Op::Ticks => operands[0].number(context).map_or(Value::None, Value::Time),
        }
    }

    /// By how much a comparison other than `!=` holds: below zero where it is short. `None` if it
    /// is no such comparison, or has nothing to measure.
    pub fn slack(&self, context: &impl Context<T>) -> Option<f64> {
        let Op::Compare(comparison) = self.op else { return None };
        let [left, right] = [0, 1].map(|side| self.operands[side].evaluate(context));
        let (excess, size) = match numbers(left, right, context.rate()) {
            Some((left, right)) => (left - right, left.abs().max(right.abs())),
            None => {
                let (left, right) = (to_point(left, context)?, to_point(right, context)?);
                (context.distance(left, right), left.length().max(right.length()))
            }
        };
        match comparison {
            Comparison::NotEqual => None,
            Comparison::Equal => Some(-excess.abs()),
            Comparison::Less | Comparison::AtMost => Some(-excess),
            Comparison::Greater | Comparison::AtLeast => Some(excess),
            Comparison::Near => {
                let tolerance = match self.operands.get(2) {
                    Some(tolerance) => tolerance.number(context)?,
                    None => DEFAULT_TOLERANCE,
                };
                // What is typed exactly on the edge is inside, however it was rounded.
                let rounding = (size * f64::from(f32::EPSILON) / 2.0).min(tolerance / 100.0);
                Some(tolerance + rounding - excess.abs())
            }
        }
    }
}

fn to_point<T>(value: Value, context: &impl Context<T>) -> Option<Vec3> {
    match value {
        Value::Point(point) => Some(point),
        Value::Actor(actor) => context.position(actor),
        _ => None,
    }
}

fn point<T>(coordinates: &[Subexpression<T>], context: &impl Context<T>) -> Option<Vec3> {
    let at = |index: usize| coordinates[index].number(context);
    Some(match coordinates.len() {
        2 => on_floor(at(0)?, at(1)?),
        _ => Vec3::from_f64([at(0)?, at(1)?, at(2)?]),
    })
}

pub(super) fn on_floor(x: f64, z: f64) -> Vec3 {
    let Vec3 { x, z, .. } = Vec3::from_f64([x, 0.0, z]);
    Vec3::on_floor(x, z)
}

fn map_number(value: Value, change: impl Fn(f64) -> f64) -> Value {
    match value {
        Value::Number(number) => Value::Number(change(number)),
        Value::Time(ticks) => Value::Time(change(ticks)),
        _ => Value::None,
    }
}

fn number(value: Value, rate: Rate) -> Option<f64> {
    value.to_number(rate).filter(|_| !matches!(value, Value::Flag(_)))
}

fn numbers(left: Value, right: Value, rate: Rate) -> Option<(f64, f64)> {
    number(left, rate).zip(number(right, rate))
}

/// Positions and settings are `f32`, so fractions that agree that far are equal: an actor placed
/// at 0.1 has `x == 0.1`. Whole numbers are compared exactly.
#[inline]
fn order(left: f64, right: f64) -> Option<Ordering> {
    let is_whole = |number: f64| libm::trunc(number) == number;
    if left as f32 == right as f32 && !(is_whole(left) && is_whole(right)) {
        return Some(Ordering::Equal);
    }
    left.partial_cmp(&right)
}

/// It borrows the values, since copying one that was just written stalls the CPU.
fn compare<T>(
    comparison: Comparison,
    left: &Value,
    right: &Value,
    context: &impl Context<T>,
) -> bool {
    let order = match (left, right) {
        (Value::Number(left), Value::Number(right)) | (Value::Time(left), Value::Time(right)) => {
            order(*left, *right)
        }
        _ => numbers(*left, *right, context.rate()).and_then(|(left, right)| order(left, right)),
    };
    let is_equal = || match (left, right) {
        (&Value::Actor(actor), &Value::Point(point))
        | (&Value::Point(point), &Value::Actor(actor)) => {
            context.position(actor).is_some_and(|it| context.distance(it, point) == 0.0)
        }
        (&Value::Point(one), &Value::Point(other)) => context.distance(one, other) == 0.0,
        _ => order.map_or_else(|| left == right, Ordering::is_eq),
    };
    match comparison {
        Comparison::Equal | Comparison::Near => is_equal(),
        Comparison::NotEqual => !is_equal(),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::AtMost => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::AtLeast => order.is_some_and(Ordering::is_ge),
    }
}

/// `None` where an operand does not exist or the result is not finite.
fn apply<T>(
    sign: Arithmetic,
    left: Value,
    right: Value,
    context: &impl Context<T>,
) -> Option<Value> {
    let rate = context.rate();
    let operate = |left: f64, right: f64| {
        let result = match sign {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
        };
        result.is_finite().then_some(result + 0.0)
    };
    let is_sum = matches!(sign, Arithmetic::Add | Arithmetic::Subtract);
    let is_time = |value| matches!(value, Value::Time(_));
    if is_sum && (is_time(left) || is_time(right)) {
        let ticks = |value| match value {
            Value::Time(ticks) => Some(ticks),
            other => Some(number(other, rate)? * f64::from(rate.hertz())),
        };
        return operate(ticks(left)?, ticks(right)?).map(Value::Time);
    }
    if let Some((left, right)) = numbers(left, right, rate) {
        return operate(left, right).map(Value::Number);
    }
    let spread = |value| match number(value, rate) {
        Some(number) => (!is_sum).then_some([number; 3]),
        None => to_point(value, context).map(Vec3::to_f64),
    };
    let (left, right) = (spread(left)?, spread(right)?);
    let [x, y, z] = [0, 1, 2].map(|axis| operate(left[axis], right[axis]));
    Some(Vec3::from_f64([x?, y?, z?]).into())
}
