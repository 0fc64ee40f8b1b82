//! The actions of the script and of stand-in tasks.

use stakeout_ai::geometry::WallId;
use stakeout_ai::yaml::{Fields, Node, Reader};
use stakeout_ai::{ActorType, Name, Pose, Vec3};

use super::lookup::Facing;
use super::scope::Scope;
use super::{budget, world};
use crate::scenario::{Action, Changes, Given, Spot, Thing, Toward, Who};

pub(super) const ACTIONS: &[&str] = &[
    "noise", "stimulus", "move", "retrace", "walk", "teleport", "face", "open", "close", "spawn",
    "despawn", "disable", "enable", "set", "add", "forget", "finish", "budget", "reload",
];

impl Scope<'_> {
    /// The one action among an entry's keys.
    pub(super) fn action(&self, r: &mut Reader<'_>, entry: &Fields) -> Option<Action> {
        match entry.one_of(r, ACTIONS)? {
            ("noise", node) => self.noise(r, node),
            ("stimulus", node) => self.stimulus(r, node),
            ("move", node) => self.slide(r, node),
            ("retrace", node) => self.retrace(r, node),
            ("walk", node) => self.walk(r, node),
            ("teleport", node) => self.teleport(r, node),
            ("face", node) => self.face(r, node),
            ("open", node) => self.wall(r, node).map(Action::Open),
            ("close", node) => self.wall(r, node).map(Action::Close),
            ("spawn", node) => self.spawn(r, node),
            ("despawn", node) => self.who(r, node).map(Action::Despawn),
            ("disable", node) => self.who(r, node).map(Action::Disable),
            ("enable", node) => self.who(r, node).map(Action::Enable),
            ("set", node) if node.get("terrain").is_some() => self.set_terrain(r, node),
            ("set", node) => self.set(r, node),
            ("add", node) => self.add(r, node),
            ("forget", node) => self.forget(r, node),
            ("reload", node) => self.reload(r, node),
            ("finish", node) => self.finish(r, node),
            (_, node) => budget(r, node).map(Action::Budget),
        }
    }

    fn noise(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields =
            r.fields(node, "`noise`", &["position", "radius", "name", "category", "by"])?;
        let by = fields.read(r, "by", |r, node| self.who(r, node));
        let position = self.position(r, &fields, by);
        let radius = fields.require(r, "radius", |r, node| self.given(r, node, Reader::length));
        let category = fields.read(r, "category", Reader::name).unwrap_or_else(|| "noise".into());
        let name = fields.read(r, "name", Reader::name);
        // Even a faulty noise keeps its name, so that its uses are not errors too.
        let position = position.unwrap_or(Spot::Point(Vec3::ZERO));
        Some(Action::Noise {
            position,
            radius: radius.unwrap_or(Given::Fixed(0.0)),
            name,
            category,
            by,
        })
    }

    /// The `position` of a noise or a stimulus, which defaults to that of whoever made it.
    fn position(&self, r: &mut Reader<'_>, fields: &Fields, by: Option<Who>) -> Option<Spot> {
        match fields.get("position") {
            Some(node) => self.spot(r, node),
            None if fields.has("by") => by.map(Spot::Actor),
            None => fields.missing(r, "`position` or `by`"),
        }
    }

    fn stimulus(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`stimulus`", &["sense", "to", "by", "position"])?;
        let [to, by] = ["to", "by"].map(|key| self.actor(r, &fields, key));
        let position = fields.read(r, "position", |r, node| self.spot(r, node));
        let sense = fields.require(r, "sense", |r, node| {
            let senses = |kind: &ActorType| kind.profile.sensors.iter().map(|it| it.name).collect();
            self.owned_name(r, node, to?, "sense", senses)
        });
        Some(Action::Stimulus {
            sense: sense?,
            to: to?,
            by: by?,
            position: position.or(by.map(Spot::Actor))?,
        })
    }

    fn slide(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`move`", &["actor", "to", "speed", "loop"])?;
        let (actor, speed) = (self.actor(r, &fields, "actor"), self.speed(r, &fields));
        let looped = fields.read(r, "loop", Reader::flag).unwrap_or(false);
        let to = fields.require(r, "to", |r, node| {
            let nodes = self.scenario.names.point_nodes(r, node);
            let spots: Vec<_> = nodes.iter().map(|node| self.spot(r, node)).collect();
            if spots.is_empty() {
                r.expected(node, "one point or more")
            } else {
                spots.into_iter().collect()
            }
        });
        Some(Action::Move { actor: actor?, to: to?, speed, looped })
    }

    fn retrace(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`retrace`", &["actor", "poses"])?;
        let actor = self.actor(r, &fields, "actor");
        let poses = fields.require(r, "poses", |r, node| {
            let nodes = r.point_nodes(node);
            let poses: Vec<_> = nodes.iter().map(|node| pose(r, node)).collect();
            if poses.is_empty() {
                r.expected(node, "one pose or more")
            } else {
                poses.into_iter().collect()
            }
        });
        Some(Action::Retrace { actor: actor?, poses: poses? })
    }

    fn walk(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`walk`", &["actor", "to", "speed"])?;
        let (actor, speed) = (self.actor(r, &fields, "actor"), self.speed(r, &fields));
        let to = fields.require(r, "to", |r, node| self.spot(r, node))?;
        Some(Action::Walk { actor: actor?, to, speed })
    }

    fn teleport(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`teleport`", &["actor", "to"])?;
        let actor = self.actor(r, &fields, "actor");
        let to = fields.require(r, "to", |r, node| self.spot(r, node))?;
        Some(Action::Teleport { actor: actor?, to })
    }

    fn face(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`face`", &["actor", "toward"])?;
        let actor = self.actor(r, &fields, "actor");
        let toward = fields.require(r, "toward", |r, node| match self.pronoun(r, node) {
            Some(who) => who.map(|who| Toward::Spot(Spot::Actor(who))),
            None => Some(match self.scenario.facing(r, node)? {
                Facing::Along(direction) => Toward::Direction(direction),
                Facing::Toward(aim) => Toward::Spot(aim.into()),
            }),
        })?;
        Some(Action::Face { actor: actor?, toward })
    }

    fn wall(&self, r: &mut Reader<'_>, node: &Node) -> Option<Given<WallId>> {
        self.given(r, node, |r, node| self.scenario.names.wall(r, node))
    }

    fn spawn(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let (names, word) = (&self.scenario.names, node.text().unwrap_or_default());
        match (names.get(word), names.group(word)) {
            (Some(Thing::Actor(_)), _) | (_, None) => self.who(r, node).map(Action::Spawn),
            (_, Some(_)) => Some(Action::SpawnFrom(word.into())),
        }
    }

    fn set(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields =
            r.fields(node, "`set`", &["actor", "facts", "groups", "team", "priority", "speed"])?;
        let actor = self.actor(r, &fields, "actor");
        if fields.iter().all(|(key, _)| key == "actor") {
            return fields.missing(r, "one of `facts`, `groups`, `team`, `priority` or `speed`");
        }
        let signed = |r: &mut Reader<'_>, node: &Node| r.number(node).map(|number| number as f32);
        let changes = Changes {
            facts: fields
                .read(r, "facts", |r, node| self.facts(r, node, actor?, false))
                .unwrap_or_default(),
            groups: fields.read(r, "groups", Reader::names),
            team: fields.read(r, "team", Reader::name),
            priority: fields.read(r, "priority", |r, node| self.given(r, node, signed)),
            speed: self.speed(r, &fields),
        };
        Some(Action::Set { actor: actor?, changes })
    }

    fn set_terrain(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "a `set` of terrain", &["terrain", "cost"])?;
        let names = || self.scenario.world.terrain.iter().map(|terrain| terrain.name.as_str());
        let terrain = fields.require(r, "terrain", |r, node| {
            names()
                .position(|name| Some(name) == node.text())
                .or_else(|| r.unknown(node, "terrain", names()))
        });
        let cost = fields.require(r, "cost", world::cost)?;
        Some(Action::SetTerrain { terrain: terrain?, cost })
    }

    fn add(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`add`", &["actor", "facts"])?;
        let actor = self.actor(r, &fields, "actor");
        let facts = fields.require(r, "facts", |r, node| self.facts(r, node, actor?, true))?;
        Some(Action::Add { actor: actor?, facts })
    }

    fn forget(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`forget`", &["actor", "about"])?;
        let [actor, about] = ["actor", "about"].map(|key| self.actor(r, &fields, key));
        Some(Action::Forget { actor: actor?, about: about? })
    }

    fn finish(&self, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
        let fields = r.fields(node, "`finish`", &["actor", "task", "fails", "next"])?;
        let (actor, fails) =
            (self.actor(r, &fields, "actor"), fields.read(r, "fails", Reader::name));
        let known = || self.library.catalog.tasks().iter().map(|task| task.name());
        let task = fields.require(r, "task", |r, node| match r.name(node)? {
            name if known().any(|task| task == name) => Some(name),
            _ => r.unknown(node, "task", known().map(Name::as_str)),
        })?;
        let next = fields.read(r, "next", Reader::flag).unwrap_or(false);
        Some(Action::Finish { actor: actor?, task, fails, next })
    }

    fn speed(&self, r: &mut Reader<'_>, fields: &Fields) -> Option<Given<f32>> {
        fields.read(r, "speed", |r, node| self.given(r, node, Reader::length))
    }

    fn actor(&self, r: &mut Reader<'_>, fields: &Fields, key: &str) -> Option<Who> {
        fields.require(r, key, |r, node| self.who(r, node))
    }
}

fn pose(r: &mut Reader<'_>, node: &Node) -> Option<Pose> {
    let pose = match r.each(node, Reader::coordinate)?[..] {
        [x, z, dx, dz] => Pose::new([x, z], [dx, dz]),
        [x, y, z, dx, dy, dz] => Pose::new([x, y, z], [dx, dy, dz]),
        _ => return r.expected(node, "a pose, `[x, z, dx, dz]` or `[x, y, z, dx, dy, dz]`"),
    };
    r.check(node, pose)
}
