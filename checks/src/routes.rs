//! On any level, the grid's cells are blocked by the rule, a route costs what the reference's does,
//! smoothing keeps the clearance and never adds cost, and a changed level is as one built so.

use arbitrary::Arbitrary;
use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Shape, WallId};
use stakeout_ai::navigation::grid::{Cell, Grid, reference};
use stakeout_ai::navigation::{
    Failure, GridNavigator, GridSettings, Level, Navigator, Neighbours, Request, TerrainId,
};

use crate::level::{ORIGIN, Outline, Plan, SIDE, Spot, ask, legs, solids};

/// A level, a change to it, and some journeys.
#[derive(Arbitrary, Debug)]
pub struct Input {
    cell: u8,
    four_neighbours: bool,
    journeys: [(Spot, Spot, bool, u8); 4],
    plan: Plan,
    terrain: [Option<(Outline, u8)>; 2],
    /// A bit for each wall that is opened once the navigator is made.
    opened: u8,
}

/// The level as the rules describe it, worked out a cell at a time from every shape.
struct Oracle {
    level: Level,
    solids: Vec<Shape>,
    terrain: Vec<(Shape, u8)>,
    cell: f32,
}

impl Oracle {
    fn count(&self) -> u32 {
        (SIDE / self.cell).ceil() as u32
    }

    fn centre(&self, cell: Cell) -> Vec3 {
        [cell.column, cell.row].map(|at| ORIGIN + (at as f32 + 0.5) * self.cell).into()
    }

    fn holding(&self, point: Vec3) -> Cell {
        let along = |metres: f32| (((metres - ORIGIN) / self.cell) as u32).min(self.count() - 1);
        Cell::new(along(point.x), along(point.z))
    }

    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let count = self.count();
        (0..count * count).map(move |index| Cell::new(index % count, index / count))
    }

    fn ground(&self, cell: Cell) -> u8 {
        let over = self.terrain.iter().rfind(|(shape, _)| shape.contains(self.centre(cell)));
        over.map_or(1, |&(_, cost)| cost)
    }

    fn gap(&self, from: Vec3, to: Vec3) -> f64 {
        self.solids.iter().map(|it| it.segment_distance(from, to)).fold(f64::INFINITY, f64::min)
    }

    fn keeps_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.gap(from, to) >= f64::from(self.level.clearance) - 2e-5
    }

    fn cost(&self, cell: Cell) -> u8 {
        let (centre, half) = (self.centre(cell), Vec3::from([self.cell / 2.0 - 1e-5; 2]));
        let inside = Shape::rect(centre - half, centre + half).unwrap();
        let near = |shape: &&Shape| shape.bounds().grown(1.0).contains(centre);
        let blocked = self.solids.iter().filter(near).any(|shape| {
            shape.distance(centre) < f64::from(self.level.clearance) - 1e-5
                || shape.edges().any(|(from, to)| inside.touches_segment(from, to))
        });
        let on_floor = self.level.floor.grown(1e-5 - self.level.clearance).contains(centre);
        if on_floor && !blocked { self.ground(cell) } else { 0 }
    }

    /// Metres times the cost of the ground under them, and the error that sampling allows.
    fn toll(&self, route: &[Vec3]) -> f64 {
        let leg = |(from, to): (Vec3, Vec3)| {
            let samples =
                if self.terrain.is_empty() { 1 } else { 1 + (from.distance(to) * 50.0) as u32 };
            let at = |sample| from + (to - from) * ((sample as f32 + 0.5) / samples as f32);
            let costs = (0..samples).map(|sample| f64::from(self.ground(self.holding(at(sample)))));
            costs.sum::<f64>() * from.distance(to) / f64::from(samples)
        };
        legs(route).map(leg).sum()
    }
}

/// Panics if the property fails.
pub fn check(input: Input) {
    let cell = [1.0, 1.0, 0.5, 0.75][usize::from(input.cell % 4)];
    let neighbours = if input.four_neighbours { Neighbours::Four } else { Neighbours::Eight };
    let settings = GridSettings::default().with_cell(cell).with_neighbours(neighbours);
    let mut level = input.plan.level();
    if solids(&level.walls).iter().any(doubles_back) {
        return;
    }
    let patch = |&(outline, cost): &(Outline, u8)| Some((outline.shape()?, 1 + cost % 5));
    let terrain: Vec<_> = input.terrain.iter().flatten().filter_map(patch).collect();
    for (shape, _) in &terrain {
        level.add_terrain(shape.clone(), 3);
    }
    let [mut smooth, mut smooth_twin, mut rough, mut rough_twin] = [true, true, false, false]
        .map(|smooth| GridNavigator::new(level.clone(), settings.with_smoothing(smooth)).unwrap());
    for navigator in [&mut smooth, &mut rough] {
        for wall in (0..level.walls.list().len() as u32).filter(|at| input.opened >> at & 3 == 3) {
            level.walls.set_open(WallId::new(wall), true).unwrap();
            navigator.set_wall_open(WallId::new(wall), true).unwrap();
        }
        for (patch, &(_, cost)) in (0..).zip(&terrain) {
            navigator.set_terrain(TerrainId::new(patch), cost).unwrap();
        }
    }

    let oracle = Oracle { solids: solids(&level.walls), level, terrain, cell };
    let costs = oracle.cells().map(|cell| oracle.cost(cell)).collect();
    let grid = Grid::new(oracle.count(), oracle.count(), neighbours, costs).unwrap();
    for cell in oracle.cells() {
        assert_eq!(smooth.is_walkable(oracle.centre(cell)), grid.cost(cell) != 0, "{cell:?}");
    }
    for (from, to, nearest, slice) in input.journeys {
        let mut request = Request::new(from.point(), to.point());
        request.nearest = nearest;
        let Request { from, to, .. } = request;
        if oracle.level.floor.contains(from) && oracle.level.floor.contains(to) {
            let (outcome, _) = reference(&grid, oracle.holding(from), oracle.holding(to)).unwrap();
            assert_eq!(rough.path_cost(from, to), outcome.cost().map(|it| it * f64::from(cell)));
        }
        let rough_answer = ask(&mut rough, &mut rough_twin, &request, slice);
        match (rough_answer, ask(&mut smooth, &mut smooth_twin, &request, slice)) {
            (Ok((found, rough_route)), Ok((_, smooth_route))) => {
                assert_eq!(found.cost, rough.reference_cost(&request));
                check_end(&oracle, &grid, &request, &rough_route);
                check_smoothing(&oracle, &rough_route, &smooth_route);
            }
            (Err(failure), other) => {
                assert_eq!(other, Err(failure));
                assert!(failure == Failure::StartBlocked || !nearest);
                let in_wall = oracle.gap(from, from) == 0.0 || oracle.gap(to, to) == 0.0;
                assert!(in_wall || rough.path_cost(from, to).is_none());
            }
            (Ok(_), Err(failure)) => panic!("smoothing lost a route, with {failure}"),
        }
    }
}

/// The oracle knows nothing of walls with no thickness, such as the spike of this outline.
fn doubles_back(shape: &Shape) -> bool {
    let next_edges = shape.edges().skip(1).chain(shape.edges());
    shape.edges().zip(next_edges).any(|((from, tip), (_, to))| {
        let (back, on) = (from - tip, to - tip);
        back.x * on.z == back.z * on.x && back.x * on.x + back.z * on.z > 0.0
    })
}

/// A route ends on its goal, or else on the reachable centre that is nearest to it.
fn check_end(oracle: &Oracle, grid: &Grid, request: &Request, route: &[Vec3]) {
    let end = route[route.len() - 1];
    assert_eq!(route[0], request.from);
    if end != request.to {
        assert!(request.nearest);
        let reachable = oracle.cells().filter(|&cell| grid.connects(cell, oracle.holding(end)));
        let gaps = reachable.map(|cell| oracle.centre(cell).distance(request.to));
        assert_eq!(gaps.fold(f64::INFINITY, f64::min), end.distance(request.to));
    }
}

fn check_smoothing(oracle: &Oracle, rough: &[Vec3], smooth: &[Vec3]) {
    let (start, goal) = (rough[0], rough[rough.len() - 1]);
    assert_eq!((smooth[0], smooth[smooth.len() - 1]), (start, goal));
    assert!(legs(rough).chain(legs(smooth)).all(|(from, to)| oracle.gap(from, to) > 0.0));
    // A leg may lack clearance only where the search's own route does.
    let is_rough = |from: Vec3, to: Vec3| {
        let holds = |a, b, at| Shape::rect(at, at).unwrap().segment_distance(a, b) < 1e-4;
        legs(rough).any(|(a, b)| holds(a, b, from) && holds(a, b, to))
    };
    // An end whose first leg would brush a wall goes by the centre of its own cell instead.
    let own_centres = [start, goal].map(|end| oracle.centre(oracle.holding(end)));
    let mut detour = 0.0;
    for (end, centre) in [start, goal].into_iter().zip(own_centres) {
        let brushes = legs(rough).any(|(a, b)| (a == end || b == end) && !oracle.keeps_clear(a, b));
        detour += if brushes { 2.0 * 5.0 * end.distance(centre) } else { 0.0 };
    }
    // The leg that joins an end near a wall may be in line with the next, and merge with it.
    let past_joint = |end: Vec3, other: Vec3| {
        let joint = [(start, rough.get(1)), (goal, rough.iter().nth_back(1))];
        let on_leg =
            |at: &&Vec3| Shape::rect(**at, **at).unwrap().segment_distance(end, other) < 1e-4;
        joint
            .into_iter()
            .find_map(|(it, next)| next.filter(|_| it == end).filter(on_leg))
            .map_or(end, |at| *at)
    };
    let brushing =
        legs(smooth).filter(|&(from, to)| !oracle.keeps_clear(from, to) && !is_rough(from, to));
    let trimmed = brushing.map(|(from, to)| (past_joint(from, to), past_joint(to, from)));
    for (from, to) in trimmed.filter(|&(from, to)| !oracle.keeps_clear(from, to)) {
        let by_centre = own_centres.iter().any(|&centre| from == centre || to == centre);
        assert!(is_rough(from, to) || by_centre, "{from:?} to {to:?} brushes a wall");
    }
    let sampling = if oracle.terrain.is_empty() { 1e-4 } else { 0.15 };
    assert!(oracle.toll(smooth) <= oracle.toll(rough) + sampling + detour, "{rough:?} {smooth:?}");
    if oracle.terrain.is_empty() && oracle.gap(start, goal) >= oracle.level.clearance.into() {
        assert!(smooth.len() <= 2, "{smooth:?} should be straight");
    }
}

#[test]
fn routes_on_a_grid_keep_the_rules() {
    crate::drive(150, 240, check);
}

#[test]
fn a_joint_in_line_with_the_route_is_no_brush() {
    crate::repeat(include_bytes!("../found/routes-joint-in-line"), check);
}

#[test]
fn an_outline_that_crosses_itself_in_the_middle_of_an_edge_is_no_spike() {
    crate::repeat(include_bytes!("../found/routes-bow-tie"), check);
}
