//! Expressions in YAML.

use std::cell::Cell;

use super::{Expression, Parameters, Type, Vocabulary};
use crate::yaml::{Node, Params, Reader};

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

fn as_operand<T>(expression: &Expression<T>) -> String {
    match expression.root().op {
        super::Op::Or => format!("({})", expression.text()),
        _ => expression.text().to_owned(),
    }
}
