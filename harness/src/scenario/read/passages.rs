//! The key `links`, doors, and which walls a mesh is baked round.

use std::collections::BTreeSet;

use stakeout_ai::geometry::{Gate, Wall};
use stakeout_ai::navigation::Link;
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, Reader};
use stakeout_ai::{Name, Time, Vec3};

use super::world::{Site, WORLD, entries};
use super::{SCENARIO, Sources};
use crate::scenario::{Scenario, Search};

/// With more corners than this, the walls that nothing opens are baked into a mesh.
const FEW_CORNERS: usize = 512;

keys! {
    pub(super) GATE {
        takes: Time = TIME, "How long passing takes (0.5s for a door, and for a link as long as walking).";
        call: Name = NAME, "The game's task that opens the door, or carries the body over the link.";
    }
    pub(super) LINK("link", "a link") {
        from: Vec3 = POINT, "One end.";
        to: Vec3 = POINT, "The other.";
        one_way: bool = FLAG, or false, "Whether it leads only from the one to the other ({}).";
        needs: Vec<Name> = each(NAME), "What an actor must be able to do, to take it.";
        ..GATE;
    }
}

pub(super) fn gate(reader: &mut Reader<'_>, fields: &Fields, needs: Vec<Name>) -> Gate {
    let mut gate = Gate::default();
    (gate.needs, gate.takes, gate.call) =
        (needs, GATE.takes.read(reader, fields), GATE.call.read(reader, fields));
    gate
}

pub(super) fn links(reader: &mut Reader<'_>, world: &Fields, site: &mut Site<'_>) {
    for (name, entry) in entries(reader, world.get(WORLD.links)) {
        let Some(fields) = LINK.fields(reader, &entry.value) else { continue };
        let [from, to] = [LINK.from, LINK.to].map(|key| key.require(reader, &fields));
        let (one_way, needs) =
            (LINK.one_way.read(reader, &fields), LINK.needs.read(reader, &fields));
        let gate = gate(reader, &fields, needs.unwrap_or_default());
        let link = from
            .zip(to)
            .map(|(from, to)| Link::new(name, from, to).with_one_way(one_way).with_gate(gate));
        site.scenario.world.links.extend(link);
    }
}

/// Visits the value of each entry with one of these keys, at any depth.
fn visit(node: &Node, keys: &[&str], found: &mut impl FnMut(&Node)) {
    for entry in node.entries().unwrap_or_default() {
        if keys.iter().any(|key| entry.key.is(key)) {
            found(&entry.value);
        }
        visit(&entry.value, keys, found);
    }
    node.items().unwrap_or_default().iter().for_each(|item| visit(item, keys, found));
}

/// The names that actions open or close. The world must know of them before those are read.
pub(super) fn moved(reader: &mut Reader<'_>, file: &Fields) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for node in [SCENARIO.script, SCENARIO.tasks].into_iter().filter_map(|key| file.get(key)) {
        visit(node, &["open", "close"], &mut |name| {
            names.extend(reader.partly(|reader| reader.resolve(name)).text().map(str::to_owned));
        });
    }
    names
}

/// Settles which navigator the world has, and for a mesh what is baked in. `asked` is its `kind`.
pub(super) fn choose_kind(reader: &mut Reader<'_>, asked: Option<&Node>, site: &mut Site<'_>) {
    let world = &mut site.scenario.world;
    let need = match site.walls.iter().any(|wall| wall.door.is_some()) {
        _ if site.has_storeys => Some("storeys"),
        _ if !world.links.is_empty() => Some("links"),
        has_doors => has_doors.then_some("doors that actors open"),
    };
    if let Some(need) = need {
        if let Some(node) = asked.filter(|_| world.navigation.kind != Search::Mesh) {
            reader
                .error(node, format!("`kind: {node}` can't plan with {need}"))
                .fix("use `kind: mesh`, or leave it out".to_owned());
        }
        world.navigation.kind = Search::Mesh;
    }
    let corners = |wall: &Wall| wall.shapes.iter().map(|it| it.outline().len()).sum::<usize>();
    let are_many =
        site.walls.iter().filter(|wall| !wall.fixed).map(corners).sum::<usize>() > FEW_CORNERS;
    let is_baked = are_many && world.navigation.kind == Search::Mesh && world.navmesh.is_none();
    // In a mesh from a file, the ground may be at any height.
    let has_floors = world.nouns.values().any(|noun| *noun == "floor");
    for (wall, name) in site.walls.iter_mut().zip(&world.wall_names) {
        let is_door =
            wall.open || wall.door.is_some() || wall.tags.iter().any(|tag| *tag == "door");
        wall.fixed |=
            is_baked && !is_door && wall.faces.is_none() && !site.moved.contains(name.as_str());
        wall.base = wall
            .base
            .or((has_floors || site.has_storeys && wall.height.is_finite()).then_some(0.0));
    }
}

/// Checks that the tasks that links and doors call are there. One with no time of its own takes its stand-in's.
pub(super) fn check_calls(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    file: &Fields,
    scenario: &mut Scenario,
) {
    let Scenario { world, tasks, origin, .. } = scenario;
    let registered = sources.catalog().tasks().iter().map(|task| task.name());
    let known: Vec<_> = tasks.iter().map(|task| task.name).chain(registered).collect();
    let called: BTreeSet<_> = world.gates().filter_map(|gate| gate.call).collect();
    let Some(node) = file.get(SCENARIO.world).filter(|_| !called.is_empty() && origin.is_runtime())
    else {
        return;
    };
    visit(node, &[GATE.call.name], &mut |node| {
        let name = reader.resolve(node).text().map(Name::new);
        if name.is_some_and(|name| called.contains(&name) && !known.contains(&name)) {
            reader.unknown::<()>(node, "game task", known.iter().map(|name| name.as_str()));
        }
    });
    for gate in world.links.iter_mut().map(|link| &mut link.gate) {
        let stand_in = tasks.iter().find(|task| Some(task.name) == gate.call);
        let seconds =
            stand_in.and_then(|task| Time::from_secs_f64(scenario.rate.seconds(task.takes?)).ok());
        gate.takes = gate.takes.or(seconds.filter(|it| *it != Time::ZERO));
    }
}
