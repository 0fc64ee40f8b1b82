//! Factors and curves from YAML.

use super::{Curve, Factor};
use crate::yaml::keys::*;
use crate::yaml::{Fields, Node, Reader, listed};
use crate::{Error, Time};

keys! {
    pub SHAPING("shaping", "a test's score") {
        range: Factor = row(TIME).by(range), "The readings that stand for 0 and for 1 (`[0, 1]`)." => DoubleLast;
        curve: Curve = keywords(&SLOPES).or(CURVE).by(curve), "Shapes the reading (rising).";
        weight: f64 = FRACTION, or Factor::default().weight, "From 0, which makes the factor 1, to 1 ({}).";
    }
    CURVE("curve", "a curve") { ..CURVES; }
    LOGISTIC("logistic", "a logistic curve") {
        steepness: f64 = NUMBER, or 10.0, "How sharply it rises ({}).";
        middle: f64 = FRACTION, or 0.5, "Where it passes a half ({}).";
    }
    BELL("bell", "a bell curve") {
        width: f64 = NUMBER, or 0.5, "How wide it is ({}).";
        middle: f64 = FRACTION, or 0.5, "Where it peaks ({}).";
    }
}

static SLOPES: [(&str, Curve); 2] = [("rising", Curve::RISING), ("falling", Curve::FALLING)];
const CURVES: &[(Declaration, Read<Result<Curve, Error>>)] = &[
    (key!(power = NUMBER, "Raises the reading to this power."), |r, node| {
        r.number(node).map(Curve::power)
    }),
    (key!(logistic = LOGISTIC, "An S."), |r, node| {
        let fields = LOGISTIC.fields(r, node)?;
        Some(Curve::logistic(LOGISTIC.steepness.read(r, &fields), LOGISTIC.middle.read(r, &fields)))
    }),
    (key!(bell = BELL, "A hump."), |r, node| {
        let fields = BELL.fields(r, node)?;
        Some(Curve::bell(BELL.middle.read(r, &fields), BELL.width.read(r, &fields)))
    }),
    (key!(step = NUMBER, "0 below this, and 1 from it on."), |r, node| {
        FRACTION.read(r, node).map(Curve::step)
    }),
    (key!(points = row(ANY), "Straight lines between `[x, y]` points."), |r, node| {
        points(r, node).map(Curve::points)
    }),
];

/// Reads the keys of [`SHAPING`] among the fields.
pub(crate) fn factor(r: &mut Reader<'_>, fields: &Fields) -> Option<Factor> {
    let errors = r.errors();
    let ranged = SHAPING.range.read(r, fields).unwrap_or_default();
    let curve = SHAPING.curve.read(r, fields).unwrap_or_default();
    let factor = ranged.curve(curve).weight(SHAPING.weight.read(r, fields));
    r.check(fields, factor).filter(|_| r.errors() == errors)
}

/// A time in a range is taken as its seconds.
fn range(r: &mut Reader<'_>, node: &Node) -> Option<Factor> {
    let [low, high] = r.pair(node, "`[low, high]`", bound)?;
    r.check(node, Factor::default().range(low, high))
}

fn bound(r: &mut Reader<'_>, node: &Node) -> Option<f64> {
    let time = node.text().filter(|_| node.to_number().is_none()).and_then(|t| t.parse().ok());
    let Some::<Time>(time) = time else { return r.number(node) };
    match time.to_string().strip_suffix('s').and_then(|seconds| seconds.parse().ok()) {
        Some(seconds) => Some(seconds),
        None => r.expected(node, "in seconds, as a score is the same at every rate"),
    }
}

fn curve(r: &mut Reader<'_>, node: &Node) -> Option<Curve> {
    if let Some((_, slope)) = SLOPES.iter().find(|(word, _)| node.is(word)) {
        return Some(slope.clone());
    }
    if !node.is_map() {
        let curves = listed(CURVES.iter().map(|(key, _)| key.name), "or");
        return r.expected(node, &format!("`rising`, `falling`, or a map with one of {curves}"));
    }
    let fields = CURVE.fields(r, node)?;
    let ((_, read), node) = fields.word(r, CURVES)?;
    read(r, node).and_then(|curve| r.check(node, curve))
}

/// `[x, y]` pairs, or bare heights that are spread evenly from 0 to 1.
fn points(r: &mut Reader<'_>, node: &Node) -> Option<Vec<[f64; 2]>> {
    if r.list(node).iter().any(Node::is_list) {
        return r.each(node, |r, point| r.pair(point, "`[x, y]`", FRACTION.1));
    }
    let heights = r.each(node, FRACTION.1)?;
    let gaps = heights.len().saturating_sub(1).max(1) as f64;
    Some(heights.into_iter().enumerate().map(|(index, y)| [index as f64 / gaps, y]).collect())
}
