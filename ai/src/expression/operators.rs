//! The types that each operator takes and gives.

use super::check::{Checked, constant, expect};
use super::{
    Arithmetic, Comparison, Op, Problem, Span, Subexpression, Syntax, Type, Value, Vocabulary,
};
use crate::{Name, Time};

pub(super) fn negate<T>(
    operand: Subexpression<T>,
    span: Span,
) -> Result<Subexpression<T>, Problem> {
    if let Op::Constant(Value::Number(number)) = operand.op {
        return Ok(constant((0.0 - number).into(), span));
    }
    let operand =
        if operand.kind == Type::Point { operand } else { expect(operand, Type::Number)? };
    Ok(Subexpression { op: Op::Negate, kind: operand.kind, operands: vec![operand], span })
}

pub(super) fn arithmetic<T>(
    signs: &[Arithmetic],
    mut operands: Vec<Subexpression<T>>,
    span: Span,
) -> Result<Subexpression<T>, Problem> {
    if matches!(signs[0], Arithmetic::Add | Arithmetic::Subtract) {
        operands = beside_times(operands);
    }
    let mut kind = operands[0].kind;
    for (sign, operand) in signs.iter().zip(&operands[1..]) {
        kind = result(*sign, kind, operand.kind).ok_or_else(|| {
            let message = match sign {
                Arithmetic::Add => format!("{} can't be added to {kind}", operand.kind),
                Arithmetic::Subtract => format!("{} can't be taken from {kind}", operand.kind),
                Arithmetic::Multiply => format!("{kind} can't be multiplied by {}", operand.kind),
                Arithmetic::Divide => format!("{kind} can't be divided by {}", operand.kind),
            };
            Problem::new(span.to(operand.span), message)
        })?;
    }
    Ok(Subexpression { op: Op::Arithmetic(signs.to_vec()), operands, kind, span })
}

/// In a product a time is its seconds, so that `speed * time` is metres.
fn result(sign: Arithmetic, left: Type, right: Type) -> Option<Type> {
    let both = |wanted| left.fits(wanted) && right.fits(wanted);
    let either = |kind| left == kind || right == kind;
    let is_sum = matches!(sign, Arithmetic::Add | Arithmetic::Subtract);
    let scales = |point: Type, by: Type| point.fits(Type::Point) && by.fits(Type::Number);
    let is_point = match sign {
        Arithmetic::Add | Arithmetic::Subtract => both(Type::Point),
        Arithmetic::Multiply => scales(left, right) || scales(right, left),
        Arithmetic::Divide => scales(left, right),
    };
    match (both(Type::Number), is_point) {
        (true, true) => Some(Type::Any),
        (true, false) if is_sum && either(Type::Time) => Some(Type::Time),
        (true, false) if is_sum && either(Type::Ticks) => Some(Type::Ticks),
        (true, false) => Some(Type::Number),
        (false, true) => Some(Type::Point),
        (false, false) => None,
    }
}

/// Beside a time, a bare number is a time too, and as exact as one with a unit.
fn beside_times<T>(operands: Vec<Subexpression<T>>) -> Vec<Subexpression<T>> {
    if operands.iter().all(|operand| operand.kind != Type::Time) {
        return operands;
    }
    let as_time = |part: Subexpression<T>| match part.op {
        Op::Constant(Value::Number(seconds)) => match Time::from_secs_f64(seconds) {
            Ok(time) => Subexpression { op: Op::Time(time), kind: Type::Time, ..part },
            Err(_) => part,
        },
        _ if part.kind == Type::Ticks => {
            Subexpression { op: Op::Ticks, kind: Type::Time, span: part.span, operands: vec![part] }
        }
        _ => part,
    };
    operands.into_iter().map(as_time).collect()
}

pub(super) fn compare<V: Vocabulary>(
    vocabulary: &mut V,
    comparison: Comparison,
    sides: &[Syntax],
    span: Span,
) -> Checked<V> {
    // A bare word takes its meaning from the other side, so that side goes first.
    let swapped = sides[0].word().is_some() && sides[1].word().is_none();
    let first = sides[usize::from(swapped)].check(vocabulary, Type::Any)?;
    let second = against(vocabulary, &first, &sides[usize::from(!swapped)])?;
    let mut operands =
        beside_times(if swapped { vec![second, first] } else { vec![first, second] });
    let (left, right) = (operands[0].kind, operands[1].kind);
    let both = |wanted| left.fits(wanted) && right.fits(wanted);
    let has_none = left == Type::None || right == Type::None;
    let is_alike = left.fits(right) || right.fits(left);
    let is_sound = match comparison {
        Comparison::Equal | Comparison::NotEqual => is_alike || has_none,
        Comparison::Near => both(Type::Number) || both(Type::Point),
        _ => both(Type::Number),
    };
    if !is_sound {
        let problem = Problem::new(span, format!("{left} can't be compared with {right}"));
        return Err(match is_alike || has_none {
            true => Problem::new(span, problem.message + " in this way").help("use `==` or `!=`"),
            false => problem,
        });
    }
    if let Some(tolerance) = sides.get(2) {
        let tolerance = tolerance.check(vocabulary, Type::Number)?;
        if matches!(tolerance.op, Op::Constant(Value::Number(..0.0))) {
            return Err(Problem::new(tolerance.span, "a tolerance must be zero or more"));
        }
        if tolerance.kind == Type::Time && (left == Type::Ticks || right == Type::Ticks) {
            return Err(Problem::new(tolerance.span, "ticks are counted here, not timed")
                .help("write the tolerance as a bare number, or compare `time`"));
        }
        operands.push(tolerance);
    }
    Ok(Subexpression { op: Op::Compare(comparison), operands, kind: Type::Flag, span })
}

/// Checks the side of a comparison that faces `other`.
fn against<V: Vocabulary>(
    vocabulary: &mut V,
    other: &Subexpression<V::Term>,
    side: &Syntax,
) -> Checked<V> {
    if let Some(value) = side.word().and_then(|word| vocabulary.beside(other, word)) {
        return Ok(constant(value, side.span));
    }
    if other.kind.fits(Type::Point)
        && other.kind != Type::Any
        && let Some(named) = side.as_named(vocabulary)
    {
        return Ok(named);
    }
    let (Type::Name, Some(word)) = (other.kind, side.word()) else {
        return side.check(vocabulary, Type::Any);
    };
    let names = vocabulary.names(other);
    let name = constant(Name::new(word).into(), side.span);
    match names {
        Some(names) if names.iter().any(|name| *name == word) => Ok(name),
        _ if word.eq_ignore_ascii_case("none") => Ok(constant(Value::None, side.span)),
        None => Ok(name),
        Some(names) => {
            let fact = side.check(vocabulary, Type::Name).ok().filter(|it| it.as_term().is_some());
            fact.ok_or_else(|| {
                Problem::new(side.span, format!("what this is compared with can never be `{word}`"))
                    .suggest(word, names.iter().map(|name| name.as_str()))
            })
        }
    }
}
