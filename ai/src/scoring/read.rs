//! Factors and curves from YAML.

use super::{Curve, Factor};
use crate::Time;
use crate::yaml::{Fields, Node, Reader};

/// The keys of a factor, apart from those that say what it reads.
pub(crate) const FACTOR_KEYS: &[&str] = &["range", "curve", "weight"];

const CURVE_KEYS: &[&str] = &["power", "logistic", "bell", "step", "points"];
const CURVES: &str =
    "`rising`, `falling`, or a map with one of `power`, `logistic`, `bell`, `step` or `points`";

/// Reads the [`FACTOR_KEYS`] among the fields. A time in a range is taken as its seconds.
pub(crate) fn factor(r: &mut Reader<'_>, fields: &Fields) -> Option<Factor> {
    let errors = r.errors();
    let ranged = fields.read(r, "range", |r, node| {
        let [low, high] = r.pair(node, "`[low, high]`", bound)?;
        r.check(node, Factor::default().range(low, high))
    });
    let curve = fields.read(r, "curve", curve).unwrap_or_default();
    let weight = fields.read(r, "weight", fraction).unwrap_or(1.0);
    let factor = r.check(fields, ranged.unwrap_or_default().curve(curve).weight(weight));
    factor.filter(|_| r.errors() == errors)
}

fn bound(r: &mut Reader<'_>, node: &Node) -> Option<f64> {
    let time = node.text().filter(|_| node.to_number().is_none()).and_then(|t| t.parse().ok());
    let Some::<Time>(time) = time else { return r.number(node) };
    match time.to_string().strip_suffix('s').and_then(|seconds| seconds.parse().ok()) {
        Some(seconds) => Some(seconds),
        None => r.expected(node, "in seconds, as a score is the same at every rate"),
    }
}

fn fraction(r: &mut Reader<'_>, node: &Node) -> Option<f64> {
    r.number_in(node, 0.0..=1.0)
}

fn curve(r: &mut Reader<'_>, node: &Node) -> Option<Curve> {
    if node.is("rising") || node.is("falling") {
        return Some(if node.is("rising") { Curve::RISING } else { Curve::FALLING });
    }
    if !node.is_map() {
        return r.expected(node, CURVES);
    }
    let fields = r.fields(node, "a curve", CURVE_KEYS)?;
    let (kind, node) = fields.one_of(r, CURVE_KEYS)?;
    let mut shape = |what, key, default| {
        let fields = r.fields(node, what, &[key, "middle"])?;
        let size = fields.read(r, key, Reader::number).unwrap_or(default);
        Some((size, fields.read(r, "middle", fraction).unwrap_or(0.5)))
    };
    let curve = match kind {
        "logistic" => {
            let (steepness, middle) = shape("a logistic curve", "steepness", 10.0)?;
            Curve::logistic(steepness, middle)
        }
        "bell" => {
            let (width, middle) = shape("a bell curve", "width", 0.5)?;
            Curve::bell(middle, width)
        }
        "power" => Curve::power(r.number(node)?),
        "step" => Curve::step(fraction(r, node)?),
        _ => Curve::points(points(r, node)?),
    };
    r.check(node, curve)
}

/// `[x, y]` pairs, or bare heights that are spread evenly from 0 to 1.
fn points(r: &mut Reader<'_>, node: &Node) -> Option<Vec<[f64; 2]>> {
    if r.list(node).iter().any(Node::is_list) {
        return r.each(node, |r, point| r.pair(point, "`[x, y]`", fraction));
    }
    let heights = r.each(node, fraction)?;
    let gaps = heights.len().saturating_sub(1).max(1) as f64;
    Some(heights.into_iter().enumerate().map(|(index, y)| [index as f64 / gaps, y]).collect())
}
