//! Giving names in the one namespace, and finding what they stand for.

use stakeout_ai::geometry::WallId;
use stakeout_ai::yaml::{Node, Reader, closest, quoted};
use stakeout_ai::{Name, Pose, Vec3};

use crate::scenario::{COMPASS, Names, Scenario, Thing};

impl Names {
    /// Gives a thing its name, and says whether that was free.
    pub(super) fn give(
        &mut self,
        reader: &mut Reader<'_>,
        at: &Node,
        name: Name,
        thing: Thing,
    ) -> bool {
        let owner = *self.things.entry(name.as_str()).or_insert(thing);
        if owner != thing {
            taken(reader, at, name, owner);
        }
        owner == thing
    }

    /// What `pick` makes of the thing that a node names. `what` is the kind that it takes.
    pub(super) fn find<T>(
        &self,
        reader: &mut Reader<'_>,
        node: &Node,
        what: &str,
        pick: impl Fn(Thing) -> Option<T>,
    ) -> Option<T> {
        let node = reader.resolve(node);
        let name = node.text().unwrap_or_default();
        let article = if what.starts_with('a') { "an" } else { "a" };
        let first = format!("{name}[0]");
        match self.get(name) {
            Some(thing) => pick(thing).or_else(|| {
                reader.fail(&node, format!("`{name}` is {}, not {article} {what}", thing.kind()))
            }),
            None if self.get(&first).is_some_and(|thing| pick(thing).is_some()) => {
                let help = format!("pick one, as in `\"{first}\"`");
                reader.error(&node, format!("`{name}` stands for more than one")).fix(help);
                None
            }
            None if self.group(name).is_some() && pick(Thing::Actor(0)).is_some() => {
                let help = format!("add `each: {name}`, and write `it` here");
                reader
                    .error(&node, format!("{} is a group, not one actor", quoted(name)))
                    .fix(help);
                None
            }
            None => {
                let known = self.things.iter().filter(|(_, thing)| pick(**thing).is_some());
                reader.unknown(&node, what, known.map(|(name, _)| *name))
            }
        }
    }

    pub(super) fn actor(&self, reader: &mut Reader<'_>, node: &Node) -> Option<usize> {
        let pick = |thing| if let Thing::Actor(index) = thing { Some(index) } else { None };
        self.find(reader, node, "actor", pick)
    }

    pub(crate) fn wall(&self, reader: &mut Reader<'_>, node: &Node) -> Option<WallId> {
        self.find(
            reader,
            node,
            "wall",
            |thing| if let Thing::Wall(id) = thing { Some(id) } else { None },
        )
    }

    pub(super) fn region(&self, reader: &mut Reader<'_>, node: &Node) -> Option<usize> {
        let pick = |thing| if let Thing::Region(index) = thing { Some(index) } else { None };
        self.find(reader, node, "region", pick)
    }

    pub(super) fn group_named(&self, reader: &mut Reader<'_>, node: &Node) -> Option<Name> {
        match reader.name(node)? {
            name if self.group(name.as_str()).is_some() => Some(name),
            _ => reader.unknown(node, "group", self.groups.keys().copied()),
        }
    }

    /// Whether a value is to be looked up, rather than read as numbers.
    pub(super) fn is_word(&self, node: &Node) -> bool {
        node.text().is_some_and(|text| {
            let is_numbers = node.to_number().is_some() || text.contains(',') || node.is_null();
            self.get(text).is_some() || !is_numbers
        })
    }

    /// The items of a list of points, with each name that repeats, such as a map's `p`, spelt out.
    pub(crate) fn point_nodes(&self, reader: &mut Reader<'_>, node: &Node) -> Vec<Node> {
        let mut points = Vec::new();
        for item in reader.point_nodes(node) {
            let name = item.text().filter(|name| self.get(name).is_none());
            let count = name.map_or(0, |name| self.numbered(name).count());
            if !reader.spend(&item, count) {
                return Vec::new();
            }
            points.extend((0..count).map(|index| Node::scalar(&item, &format!("{item}[{index}]"))));
            points.extend((count == 0).then_some(item));
            if points.len() > stakeout_ai::yaml::MAX_NODES {
                return reader
                    .fail(node, "this makes more than a million points")
                    .unwrap_or_default();
            }
        }
        points
    }
}

pub(super) fn taken(reader: &mut Reader<'_>, at: &Node, name: Name, owner: Thing) {
    reader
        .error(at, format!("`{name}` is already the name of {}", owner.kind()))
        .fix("actors, places, walls and regions share their names; rename one".to_owned());
}

/// What a point stands for.
#[derive(Clone, Copy)]
pub(crate) enum Aim {
    Point(Vec3),
    Actor(usize),
}

/// What a direction stands for.
#[derive(Clone, Copy)]
pub(crate) enum Facing {
    /// A unit vector.
    Along(Vec3),
    Toward(Aim),
}

impl Facing {
    /// The direction from a position, when each actor is at its entry of `positions`.
    pub(super) fn from(self, position: Vec3, positions: &[Vec3]) -> Option<Vec3> {
        match self {
            Self::Along(direction) => Some(direction),
            Self::Toward(Aim::Point(point)) => position.heading_to(point),
            Self::Toward(Aim::Actor(actor)) => position.heading_to(positions[actor]),
        }
    }
}

impl Scenario {
    /// Reads a point: numbers, or the name of a place or an actor.
    pub(super) fn aim(&self, reader: &mut Reader<'_>, node: &Node) -> Option<Aim> {
        if !self.names.is_word(node) {
            return reader.point(node).map(Aim::Point);
        }
        self.names.find(reader, node, "place or actor", |thing| match thing {
            Thing::Place(place) => Some(Aim::Point(self.places[place].1)),
            Thing::Actor(actor) => Some(Aim::Actor(actor)),
            Thing::Wall(_) | Thing::Region(_) => None,
        })
    }

    /// Reads a direction: a point of the compass, `[dx, dz]`, or what to look toward.
    pub(crate) fn facing(&self, reader: &mut Reader<'_>, node: &Node) -> Option<Facing> {
        let word = node.text().unwrap_or_default();
        let is_point = matches!(self.names.get(word), Some(Thing::Place(_) | Thing::Actor(_)));
        if node.is_list() {
            let pose = Pose::new(Vec3::ZERO, reader.point(node)?).ok();
            return pose
                .map(|pose| Facing::Along(pose.facing()))
                .or_else(|| reader.fail(node, "a direction can't be zero"));
        }
        match COMPASS.iter().find(|(word, _)| node.is(word)) {
            Some(&(_, direction)) if !is_point => Some(Facing::Along(direction)),
            _ if !self.names.is_word(node) => {
                reader.expected(node, "`north`, `south`, `east`, `west`, `[dx, dz]` or a name")
            }
            _ if !is_point && closest(word, COMPASS.map(|(word, _)| word)).is_some() => {
                reader.unknown(node, "direction", COMPASS.map(|(word, _)| word))
            }
            _ => self.aim(reader, node).map(Facing::Toward),
        }
    }
}
