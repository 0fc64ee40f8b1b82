//! Expressions in YAML.

use std::cell::Cell;

use super::{Expression, Op, Parameters, Problem, Subexpression, Type, Vocabulary};
use crate::Value;
use crate::yaml::{MAX_COORDINATE, Node, Params, Reader};

/// Parameters that count the text that they bring in.
struct Measured<'a> {
    params: &'a Params,
    bytes: Cell<usize>,
}

impl Parameters for Measured<'_> {
    fn text(&self, name: &str) -> Option<String> {
        let text = self.params.get(name)?.to_string();
        self.bytes.update(|bytes| bytes + text.len());
        Some(text)
    }

    fn names(&self) -> Vec<String> {
        self.params.names().map(String::from).collect()
    }
}

/// Reads an expression that fits `wanted`. Where a flag is wanted a list means all of its items,
/// and elsewhere a list is a point.
pub fn read<V: Vocabulary>(
    reader: &mut Reader<'_>,
    node: &Node,
    vocabulary: &mut V,
    wanted: Type,
) -> Option<Expression<V::Term>> {
    let node = reader.resolve(node);
    if node.is_map() || node.is_null() || node.is_invalid() {
        return reader.expected(&node, "an expression");
    }
    let text = match node.items() {
        Some(_) if wanted == Type::Flag => {
            let items =
                reader.each(&node, |reader, item| read(reader, item, vocabulary, wanted))?;
            match items.as_slice() {
                [] => return reader.expected(&node, "an expression"),
                [only] => only.text().to_owned(),
                _ => items.iter().map(as_operand).collect::<Vec<_>>().join(" and "),
            }
        }
        _ => node.to_string(),
    };
    if !reader.spend(&node, text.len()) {
        return None;
    }
    let params = Measured { params: reader.params(), bytes: Cell::new(0) };
    let compiled = Expression::compile(&text, &params, vocabulary, wanted);
    reader.spend(&node, params.bytes.get());
    compiled
        .and_then(Expression::within_reach)
        .map_err(|problem| {
            let place = match node.text() {
                Some(_) if problem.span.start < problem.span.end => {
                    node.place_of(problem.span.start..problem.span.end)
                }
                _ => node.place().clone(),
            };
            reader.error(place, problem.message).fix(problem.help);
        })
        .ok()
}

impl<T> Expression<T> {
    /// Itself, unless a point is written in it with a coordinate that no file may hold.
    pub(crate) fn within_reach(self) -> Result<Self, Problem> {
        let coordinates = |part: &Subexpression<T>| match part.op {
            Op::Constant(Value::Point(point)) => point.to_f64(),
            Op::Point => [0, 1, 2].map(|axis| match part.operands.get(axis).map(|it| &it.op) {
                Some(Op::Constant(Value::Number(number))) => *number,
                _ => 0.0,
            }),
            _ => [0.0; 3],
        };
        let mut problem = None;
        self.root().walk(&mut |part| {
            if let Some(far) = coordinates(part).into_iter().find(|it| it.abs() > MAX_COORDINATE) {
                let message = format!("this has a coordinate of {far}; the limit is ±8,192");
                problem.get_or_insert(Problem::new(part.span, message));
            }
        });
        problem.map_or(Ok(self), Err)
    }
}

fn as_operand<T>(expression: &Expression<T>) -> String {
    match expression.root().op {
        Op::Or => format!("({})", expression.text()),
        _ => expression.text().to_owned(),
    }
}
