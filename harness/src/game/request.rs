//! The lines that a game is sent.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};
use stakeout_ai::geometry::{Channel, Gate, Shape, Tiles, Wall};
use stakeout_ai::{Name, Tick, Value, Vec3};

use super::VERSION;
use super::cast::Cast;
use crate::frame::Frame;
use crate::scenario::{Actor, Game, Scenario};

/// A number with the digits that it was typed with: 0.1, and not 0.10000000149011612.
pub(crate) struct Decimal(pub(crate) f32);

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.to_string().parse::<f64>().ok().filter(|it| it.is_finite()).serialize(to)
    }
}

pub(crate) fn point(point: Vec3) -> [Decimal; 3] {
    <[f32; 3]>::from(point + Vec3::ZERO).map(Decimal)
}

pub(crate) fn value(scenario: &Scenario, value: Value) -> Json {
    match value {
        Value::Flag(flag) => flag.into(),
        Value::Number(number) if number == f64::from(number as i32) => (number as i32).into(),
        Value::Point(at) => json!(point(at)),
        Value::Actor(actor) => json!(scenario.actors[actor.slot()].name),
        Value::Name(name) => json!(name),
        _ => json!(value.to_number(scenario.rate)),
    }
}

#[derive(Serialize)]
struct First<'a> {
    stakeout: u32,
    rate: u32,
    seed: u64,
    ticks: Tick,
    with: &'a Json,
    #[serde(serialize_with = "in_order")]
    actors: Vec<(Name, Json)>,
    #[serde(serialize_with = "in_order")]
    absent: Vec<(Name, Json)>,
    #[serde(serialize_with = "in_order")]
    walls: Vec<(String, Json)>,
    #[serde(serialize_with = "in_order", skip_serializing_if = "Vec::is_empty")]
    floors: Vec<(Name, Json)>,
    #[serde(serialize_with = "in_order", skip_serializing_if = "Vec::is_empty")]
    links: Vec<(Name, Json)>,
}

#[derive(Serialize)]
struct Step<'a> {
    tick: Tick,
    #[serde(serialize_with = "in_order")]
    poses: Vec<(Name, Stance)>,
    actions: &'a [Json],
}

#[derive(Serialize)]
struct Stance {
    position: [f32; 3],
    facing: [f32; 3],
}

fn in_order<S: Serializer>(
    entries: &[(impl Serialize, impl Serialize)],
    to: S,
) -> Result<S::Ok, S::Error> {
    to.collect_map(entries.iter().map(|(key, value)| (key, value)))
}

fn write(line: &mut Vec<u8>, message: &impl Serialize) {
    line.clear();
    serde_json::to_writer(&mut *line, message).expect("plain data");
    line.push(b'\n');
}

pub(super) fn first(line: &mut Vec<u8>, scenario: &Scenario, game: &Game) {
    let actors = |spawned| {
        let chosen = scenario.actors.iter().filter(|it| it.spawned == spawned);
        let named = chosen.filter(|it| scenario.names.get(it.name.as_str()).is_some());
        named.map(|it| (it.name, actor(scenario, it))).collect()
    };
    let message = First {
        stakeout: VERSION,
        rate: scenario.rate.hertz(),
        seed: scenario.seed,
        ticks: scenario.duration + 1,
        with: &game.with,
        actors: actors(true),
        absent: actors(false),
        walls: walls(scenario),
        floors: floors(scenario),
        links: Vec::from_iter(scenario.world.links.iter().map(|link| {
            let from = scenario.world.grounded(link.from, link.to.y + 0.0);
            let to = scenario.world.grounded(link.to, from.y);
            let ends = json!({"from": point(from), "to": point(to), "one_way": link.one_way});
            (link.name, with_gate(ends, "needs", &link.gate, scenario))
        })),
    };
    write(line, &message);
}

pub(super) fn step(line: &mut Vec<u8>, cast: &Cast<'_>) {
    let stage = &cast.stage;
    let poses = cast.posed.iter().filter_map(|&actor| {
        let pose = stage.bodies[actor].as_ref()?.pose;
        let stance = Stance { position: pose.position().into(), facing: pose.facing().into() };
        Some((stage.scenario().actors[actor].name, stance))
    });
    let actions = stage.outbox.as_deref().unwrap_or_default();
    write(line, &Step { tick: stage.tick, poses: poses.collect(), actions });
}

fn actor(scenario: &Scenario, actor: &Actor) -> Json {
    let plain = actor.kind.facts.iter().map(|&(fact, first)| (fact, value(scenario, first)));
    let others =
        actor.actor_facts.iter().map(|&(fact, it)| (fact, json!(scenario.actors[it].name)));
    let home = actor.pose.position();
    let facts: Map<_, _> = plain.chain(others).map(|(fact, it)| (fact.to_string(), it)).collect();
    let mut told = json!({
        "type": actor.type_name,
        "position": point(actor.pose.position()),
        "facing": point(actor.pose.facing()),
        "facts": facts,
        "patrol": Vec::from_iter(actor.kind.patrol.points(home).map(|it| point(scenario.world.grounded(it, home.y)))),
    });
    if let Some(likeness) = actor.likeness {
        let profile = &actor.kind.profile;
        told["engine"] =
            json!({"team": profile.team, "groups": profile.groups, "likeness": likeness});
    }
    told
}

fn walls(scenario: &Scenario) -> Vec<(String, Json)> {
    let (world, mut all) = (&scenario.world, Vec::new());
    for (name, wall) in world.wall_names.iter().zip(world.walls.list()) {
        for (shape, number) in wall.shapes.iter().zip(1..) {
            let name = if number == 1 { name.to_string() } else { format!("{name}#{number}") };
            let plain = outline(wall, shape);
            all.push((
                name,
                wall.door.iter().fold(plain, |it, door| with_gate(it, "opens_for", door, scenario)),
            ));
        }
    }
    let blocks = world.walls.tiles().map(Tiles::blocks).unwrap_or_default().into_iter();
    let shapes = blocks.filter_map(|(_, it)| Shape::rect(it.min, it.max).ok());
    for (shape, number) in shapes.zip(1..) {
        all.push((format!("tiles#{number}"), outline(&Wall::new(shape.clone()), &shape)));
    }
    all
}

fn outline(wall: &Wall, shape: &Shape) -> Json {
    let corners = shape.outline().iter().map(|corner| [corner.x, corner.z].map(Decimal));
    let channels =
        [("sight", Channel::Sight), ("sound", Channel::Sound), ("movement", Channel::Movement)];
    let blocks = channels.iter().filter(|(_, it)| wall.blocks.contains(it)).map(|(word, _)| word);
    let mut outline = json!({
        "polygon": Vec::from_iter(corners),
        "height": Decimal(wall.height),
        "open": wall.open,
        "blocks": Vec::from_iter(blocks),
        "tags": wall.tags,
    });
    wall.base.into_iter().for_each(|base| outline["base"] = json!(Decimal(base)));
    outline
}

fn with_gate(mut told: Json, needs: &str, gate: &Gate, scenario: &Scenario) -> Json {
    told[needs] = json!(gate.needs);
    told["takes"] = json!(gate.takes.map(|it| scenario.rate.seconds(it.to_ticks(scenario.rate))));
    told
}

/// Each floor and ramp, as triangles. A mesh is the game's own, so it has that already.
fn floors(scenario: &Scenario) -> Vec<(Name, Json)> {
    let (world, is_written) = (&scenario.world, |noun: &&str| ["floor", "ramp"].contains(noun));
    let floors =
        world.nouns.iter().filter(|(_, noun)| is_written(noun)).filter_map(|(&index, _)| {
            let triangles = world.walls.list()[index].faces.as_ref()?.triangles().iter();
            Some((
                world.wall_names[index],
                json!(Vec::from_iter(triangles.map(|it| it.map(point)))),
            ))
        });
    floors.collect()
}
