//! On a mesh with two storeys, links and doors, the sliced search finds what a plain one does, and
//! its routes can be walked.

use arbitrary::Arbitrary;
use stakeout_ai::geometry::{Faces, Gate, Wall, WallId, Walls};
use stakeout_ai::navigation::{Level, Link, MeshNavigator, NavMesh, Navigator, Request};
use stakeout_ai::{Name, Time, Vec3};

use crate::level::{ORIGIN, Outline, Spot, ask, legs};

const UPSTAIRS: f32 = 4.0;

/// A level, and what is asked of it.
#[derive(Arbitrary, Debug)]
pub struct Input {
    journeys: [Journey; 6],
    walls: [Option<(Outline, Kind, bool)>; 8],
    links: [Option<Jump>; 2],
    marsh: Option<(Outline, u8)>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Journey {
    from: Place,
    to: Place,
    has_keys: bool,
    nearest: bool,
    slice: u8,
    /// The wall that opens or closes first.
    toggle: u8,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Jump {
    from: Place,
    to: Place,
    one_way: bool,
    is_locked: bool,
    tenths: u8,
}

/// A point, and whether it is upstairs.
#[derive(Arbitrary, Clone, Copy, Debug)]
struct Place(Spot, bool);

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq)]
enum Kind {
    Fixed,
    Movable,
    Door,
}

impl Place {
    /// The balcony covers the north half of the floor.
    fn point(self) -> Vec3 {
        let at = self.0.point();
        if self.1 { Vec3::new(at.x, UPSTAIRS, at.z.midpoint(ORIGIN)) } else { at.with_y(0.0) }
    }
}

fn slab([west, east]: [f32; 2], [north, south]: [f32; 2], [high, low]: [f32; 2]) -> Wall {
    let [a, b, c, d] =
        [[west, high, north], [east, high, north], [east, low, south], [west, low, south]];
    Wall::of_faces(Faces::new([[a, b, c], [a, c, d]]).unwrap())
}

impl Input {
    fn level(&self) -> Level {
        let walls = self.walls.iter().flatten().filter_map(|&(outline, kind, is_upstairs)| {
            let base = if is_upstairs { UPSTAIRS } else { 0.0 };
            let mut wall = Wall::new(outline.shape()?).with_base(base).with_height(3.0);
            wall.fixed = kind == Kind::Fixed;
            wall.door = (kind == Kind::Door).then(|| Gate::default().with_need("keys"));
            Some(wall)
        });
        let floors = [
            slab([-3.0, 13.0], [-3.0, 13.0], [0.0; 2]),
            slab([-3.0, 13.0], [-3.0, 5.0], [UPSTAIRS; 2]),
            slab([10.0, 13.0], [5.0, 11.0], [UPSTAIRS, 0.0]),
        ];
        let mut level = Level::of_faces(&Walls::new(walls.chain(floors)).unwrap());
        for (name, &Jump { from, to, one_way, is_locked, tenths }) in
            ["drop", "lift"].into_iter().zip(self.links.iter().flatten())
        {
            let gate = if is_locked { Gate::default().with_need("keys") } else { Gate::default() };
            let takes = Time::millis(100 * u64::from(1 + tenths % 40));
            let link = Link::new(name, from.point(), to.point()).with_one_way(one_way);
            level.links.push(link.with_gate(gate.with_time(takes)));
        }
        if let Some((Some(shape), cost)) = self.marsh.map(|(it, cost)| (it.shape(), cost)) {
            level.add_terrain(shape, 1 + cost % 5);
        }
        level
    }
}

/// Panics if the property fails.
pub fn check(input: Input) {
    let mut level = input.level();
    let mesh = NavMesh::bake(&level, Some(0.25)).unwrap();
    let mut navigator = MeshNavigator::new(level.clone(), mesh.clone()).unwrap_or_else(|_| {
        // A link ends where there is no ground.
        level.links.clear();
        MeshNavigator::new(level.clone(), mesh).unwrap()
    });
    let mut twin = navigator.clone();
    for journey in input.journeys {
        let index = usize::from(journey.toggle) % level.walls.list().len();
        if !level.walls.list()[index].fixed && level.walls.list()[index].faces.is_none() {
            let wall = WallId::new(index as u32);
            let open = !level.walls.is_open(wall);
            level.walls.set_open(wall, open).unwrap();
            crate::without_allocation(|| navigator.set_wall_open(wall, open).unwrap());
        }
        let mut request = Request::new(journey.from.point(), journey.to.point());
        request.can = navigator.abilities(&[Name::from("keys")][..usize::from(journey.has_keys)]);
        let expected = navigator.reference_cost(&request);
        request.nearest = journey.nearest;
        let Ok((found, route)) = ask(&mut navigator, &mut twin, &request, journey.slice) else {
            assert_eq!(expected, None);
            assert!(!(request.nearest && navigator.is_walkable(request.from)));
            continue;
        };
        if expected.is_some() || !request.nearest {
            let (cost, expected) = (found.cost.unwrap(), expected.unwrap());
            assert!((cost - expected).abs() <= 1e-4 * (1.0 + expected), "{cost} for {expected}");
            assert!(route.last().is_some_and(|end| end.floor_distance(request.to) == 0.0));
        }
        for (from, to) in legs(&route) {
            if navigator.link(from, to, request.can).is_none() {
                walk(&navigator, &level, [from, to], journey.has_keys);
            }
        }
    }
}

/// A body that goes straight over the ground comes to the leg's end, and is never in a closed wall.
fn walk(navigator: &MeshNavigator, level: &Level, [from, to]: [Vec3; 2], has_keys: bool) {
    let mut here = from;
    for step in 1..=64_u8 {
        here = navigator.along(here, from + (to - from) * (f32::from(step) / 64.0), false);
        for (id, wall) in (0..).map(WallId::new).zip(level.walls.list()) {
            let (stops, [low, high]) = (!(has_keys && wall.door.is_some()), wall.heights());
            let is_in = wall.faces.is_none()
                && wall.shapes[0].contains(here)
                && (low - 1.0..high - 1.0).contains(&here.y);
            assert!(!(is_in && stops && !level.walls.is_open(id)), "{here:?} is in {id:?}");
        }
    }
    // An end that is off the mesh has the height of the ground that it is joined to.
    let most = if navigator.is_walkable(from) && navigator.is_walkable(to) { 0.5 } else { 1.8 };
    assert!((here.y - to.y).abs() < most, "{from:?} leads to {here:?}, not {to:?}");
}

#[test]
fn the_sliced_mesh_search_agrees_with_a_plain_one_while_doors_move() {
    crate::drive(60, 300, check);
}
