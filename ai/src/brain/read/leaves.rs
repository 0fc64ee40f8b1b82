//! The values of the tasks that have no children.

use super::Reading;
use crate::brain::author::{GameCall, Kind, Reference, Text, Travel};
use crate::yaml::{Entry, Fields, Node, Reader};

pub(super) const MOVE_KEYS: &[&str] = &["to", "within", "across", "speed", "nearest"];
pub(super) const CHASE_KEYS: &[&str] = MOVE_KEYS;
pub(super) const FOLLOW_KEYS: &[&str] = &["points", "speed"];
pub(super) const FACE_KEYS: &[&str] = &["toward", "keep"];
pub(super) const WANDER_KEYS: &[&str] = &["radius", "around"];
pub(super) const FLEE_KEYS: &[&str] = &["from", "distance"];
pub(super) const NOISE_KEYS: &[&str] = &["radius", "category"];
pub(super) const QUERY_KEYS: &[&str] = &["run", "into", "every"];
pub(super) const CALL_KEYS: &[&str] = &["task", "with"];

/// The settings of a leaf. A value that is no map is that of the first key: `move_to: noise`.
fn settings(
    r: &mut Reader<'_>,
    node: &Node,
    what: &'static str,
    keys: &'static [&'static str],
) -> Option<Fields> {
    if node.is_map() || node.is_null() {
        return r.fields(node, what, keys);
    }
    let entry = Entry::new(Node::scalar(node, keys[0]), node.clone());
    r.fields(&Node::map(node, [entry]), what, keys)
}

impl Reading<'_> {
    pub(super) fn leaf(&mut self, r: &mut Reader<'_>, kind: &str, node: &Node) -> Option<Kind> {
        match kind {
            "idle" => nothing(r, node).map(|()| Kind::Idle),
            "patrol" => nothing(r, node).map(|()| Kind::Patrol),
            "wait" => r.time(node).map(Kind::Wait),
            "look_around" => r.time(node).map(Kind::LookAround),
            "move_to" => self.travel(r, node, "`move_to`", MOVE_KEYS).map(Kind::MoveTo),
            "chase" => self.travel(r, node, "`chase`", CHASE_KEYS).map(Kind::Chase),
            "check" => self.condition(r, node).map(Kind::Check),
            "set" => self.changes(r, node).map(Kind::Set),
            "add" => self.changes(r, node).map(Kind::Add),
            "forget" => self.text(r, node).map(Kind::Forget),
            "follow" => follow(r, node),
            "noise" => noise(r, node),
            "face" => self.face(r, node),
            "wander" => self.wander(r, node),
            "flee" => self.flee(r, node),
            "query" => self.query(r, node),
            _ => self.call(r, node),
        }
    }

    fn point(&mut self, r: &mut Reader<'_>, fields: &Fields, key: &str) -> Option<Text> {
        fields.require(r, key, |r, node| self.text(r, node))
    }

    fn travel(
        &mut self,
        r: &mut Reader<'_>,
        node: &Node,
        what: &'static str,
        keys: &'static [&'static str],
    ) -> Option<Travel> {
        let fields = settings(r, node, what, keys)?;
        Some(Travel {
            within: fields.read(r, "within", Reader::length),
            speed: fields.read(r, "speed", Reader::length),
            across: fields.read(r, "across", Reader::flag).unwrap_or(false),
            nearest: fields.read(r, "nearest", Reader::flag).unwrap_or(false),
            to: self.point(r, &fields, "to")?,
        })
    }

    fn face(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Kind> {
        let fields = settings(r, node, "`face`", FACE_KEYS)?;
        let keep = fields.read(r, "keep", Reader::flag).unwrap_or(false);
        Some(Kind::Face { toward: self.point(r, &fields, "toward")?, keep })
    }

    fn wander(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Kind> {
        let fields = settings(r, node, "`wander`", WANDER_KEYS)?;
        let around = fields.read(r, "around", |r, node| self.text(r, node));
        let radius = fields.require(r, "radius", Reader::positive)?;
        Some(Kind::Wander { around: around.unwrap_or_else(|| "self".into()), radius })
    }

    fn flee(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Kind> {
        let fields = settings(r, node, "`flee`", FLEE_KEYS)?;
        let distance = fields.require(r, "distance", Reader::positive);
        Some(Kind::Flee { from: self.point(r, &fields, "from")?, distance: distance? })
    }

    fn query(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Kind> {
        let fields = settings(r, node, "`query`", QUERY_KEYS)?;
        let [run, into] =
            ["run", "into"].map(|key| fields.require(r, key, |r, node| self.reference(r, node)));
        Some(Kind::Query { every: fields.read(r, "every", Reader::time), run: run?, into: into? })
    }

    fn call(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Kind> {
        let fields = settings(r, node, "`call`", CALL_KEYS)?;
        let task = fields.require(r, "task", |r, node| self.reference(r, node));
        let arguments = fields.get("with").map_or(Some(Vec::new()), |it| self.changes(r, it));
        Some(Kind::Call(GameCall { task: task?, arguments: arguments? }))
    }

    /// A map from names to expressions.
    fn changes(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Vec<(Reference, Text)>> {
        let errors = r.errors();
        let changes = r.named(node).into_iter().filter_map(|(name, entry)| {
            let name = Reference { name, origin: self.origin(&entry.key) };
            let none = entry.value.is_null().then(|| "none".into());
            Some((name, none.or_else(|| self.text(r, &entry.value))?))
        });
        let changes = changes.collect();
        (r.errors() == errors).then_some(changes)
    }
}

/// A kind that takes no value must still have one, to stand in a map beside its modifiers.
fn nothing(r: &mut Reader<'_>, node: &Node) -> Option<()> {
    let is_empty = node.is_null() || node.entries().is_some_and(<[Entry]>::is_empty);
    if is_empty || node.to_flag() == Some(true) { Some(()) } else { r.expected(node, "`{}`") }
}

fn follow(r: &mut Reader<'_>, node: &Node) -> Option<Kind> {
    let fields = settings(r, node, "`follow`", FOLLOW_KEYS)?;
    let speed = fields.read(r, "speed", Reader::length);
    Some(Kind::Follow { points: fields.require(r, "points", Reader::points)?, speed })
}

fn noise(r: &mut Reader<'_>, node: &Node) -> Option<Kind> {
    let fields = settings(r, node, "`noise`", NOISE_KEYS)?;
    let category = fields.read(r, "category", Reader::name).unwrap_or_else(|| "noise".into());
    Some(Kind::Noise { radius: fields.require(r, "radius", Reader::length)?, category })
}
