use std::sync::Arc;
use std::task::Poll;

use super::*;
use crate::geometry::{Bounds, Shape, Tiles, Wall, WallId, Walls};
use crate::{ActorId, Budget, Error, Meter, Rate, Tick, Vec3, Work};

const FIRST: ActorId = ActorId::new(0, 0);
const DOOR: WallId = WallId::new(0);

fn level(side: f32, boxes: &[[f32; 4]]) -> Level {
    let wall =
        |&[x, z, far_x, far_z]: &[f32; 4]| Wall::new(Shape::rect([x, z], [far_x, far_z]).unwrap());
    Level::new(Bounds::new([0.0; 2], [side; 2]), &Walls::new(boxes.iter().map(wall)).unwrap())
}

/// A wall down the middle of a 12 m floor, with a door near the north end and a gap at the south.
fn divided() -> Level {
    level(12.0, &[[5.0, 1.0, 6.0, 2.0], [5.0, 0.0, 6.0, 1.0], [5.0, 2.0, 6.0, 10.0]])
}

fn on_grid(level: Level) -> Box<dyn Navigator> {
    Box::new(GridNavigator::new(level, GridSettings::default()).unwrap())
}

/// Bodies that do as they are told, and a check that no tick allocates.
struct World {
    navigation: Navigation,
    rate: Rate,
    budget: Budget,
    now: Tick,
    /// Ticks from one call to the next.
    span: Tick,
    /// The part of its old velocity that a body keeps in each tick.
    momentum: f32,
    bodies: Vec<(Vec3, Vec3)>,
    events: Vec<(Tick, usize, RouteEvent)>,
}

impl World {
    fn new(navigator: Box<dyn Navigator>, body: Body, starts: &[[f32; 2]]) -> Self {
        let rate = Rate::default();
        let mut navigation = Navigation::new(rate);
        navigation.set_navigator(navigator);
        for (slot, &start) in (0..).zip(starts) {
            navigation.add(ActorId::new(slot, 0), start.into(), body).unwrap();
        }
        let bodies = starts.iter().map(|&start| (start.into(), Vec3::ZERO)).collect();
        let (budget, events) = (Budget::default(), Vec::with_capacity(8192));
        Self { navigation, rate, budget, now: 0, span: 1, momentum: 0.0, bodies, events }
    }

    fn walker(level: Level, from: [f32; 2], goal: Goal) -> Self {
        let mut world = Self::new(on_grid(level), Body::default(), &[from]);
        world.navigation.go(FIRST, goal).unwrap();
        world
    }

    fn run(&mut self, calls: usize) {
        let Self { navigation, bodies, events, span, momentum, .. } = self;
        let counted = allocation_counter::measure(|| {
            for _ in 0..calls {
                let now = self.now;
                let mut emit = |actor: ActorId, event| events.push((now, actor.slot(), event));
                navigation.observe(now, &mut emit);
                navigation.advance(now, &mut Meter::new(&self.budget), &mut emit);
                for (slot, (position, velocity)) in (0..).zip(bodies.iter_mut()) {
                    let wanted = navigation.velocity(ActorId::new(slot, 0));
                    *velocity = *velocity * *momentum + wanted * (1.0 - *momentum);
                    *position = *position + *velocity * self.rate.seconds(*span) as f32;
                    navigation.set_position(ActorId::new(slot, 0), *position).unwrap();
                }
                self.now += *span;
            }
        });
        assert_eq!(counted.count_total, 0);
    }

    fn position(&self) -> Vec3 {
        self.bodies[0].0
    }

    fn status(&self) -> Status {
        self.navigation.status(FIRST)
    }

    fn plans(&self) -> Vec<(Tick, PlanCause)> {
        let planned = |&(tick, _, event)| match event {
            RouteEvent::Planned { cause, .. } => Some((tick, cause)),
            _ => None,
        };
        self.events.iter().filter_map(planned).collect()
    }

    fn last_tick(&self) -> Tick {
        self.events.last().unwrap().0
    }
}

#[test]
fn open_ground_is_crossed_in_a_straight_line_and_on_time() {
    let mut world = World::walker(level(12.0, &[]), [0.1, 0.1], Goal::new([3.1, 4.1]).within(0.0));
    world.run(1);
    assert_eq!(world.navigation.route(FIRST).unwrap(), [Vec3::xz(0.1, 0.1), Vec3::xz(3.1, 4.1)]);
    world.run(120);
    assert!(world.status() == Status::Arrived && (100..=101).contains(&world.last_tick()));
    assert_eq!((world.navigation.velocity(FIRST), world.navigation.plans(FIRST)), (Vec3::ZERO, 1));
}

#[test]
fn a_goal_already_reached_needs_no_route() {
    let mut world = World::walker(divided(), [1.0, 1.0], Goal::new([1.5, 1.0]).within(0.5));
    assert_eq!(world.status(), Status::Arrived);
    world.run(2);
    assert_eq!(world.events, [(0, 0, RouteEvent::Arrived { at: Vec3::xz(1.0, 1.0) })]);
}

#[test]
fn each_way_of_failing_has_its_reason() {
    let pen = level(12.0, &[[5.0, 0.0, 6.0, 12.0]]);
    for (from, to, reason) in [
        ([5.5, 1.0], [1.0, 1.0], Failure::StartBlocked),
        ([-1.0, 1.0], [1.0, 1.0], Failure::StartBlocked),
        ([1.0, 1.0], [5.5, 1.0], Failure::GoalBlocked),
        ([1.0, 1.0], [1.0, f32::MAX], Failure::GoalBlocked),
        ([1.0, 1.0], [9.0, 1.0], Failure::NoRoute),
    ] {
        for navigator in
            [on_grid(pen.clone()), Box::new(CornerNavigator::new(pen.clone()).unwrap())]
        {
            let mut world = World::new(navigator, Body::default(), &[from]);
            world.navigation.go(FIRST, Goal::new(to)).unwrap();
            world.run(1);
            assert_eq!(world.events, [(0, 0, RouteEvent::Failed { reason, to: to.into() })]);
        }
    }
}

#[test]
fn a_route_of_too_many_turns_is_too_long() {
    // Each of 2,100 baffles, from alternate sides of a corridor, needs two turns or more.
    let baffle = |column: usize, row: usize| column % 2 == 1 && row != column / 2 % 2 * 2;
    let tiles = Tiles::new(Vec3::ZERO, 1.0, [4201, 3], baffle).unwrap();
    let level = Level::new(tiles.bounds(), &Walls::with_tiles([], tiles).unwrap());
    let mut world = World::walker(level, [0.5, 0.5], Goal::new([4200.5, 0.5]));
    world.run(1);
    assert_eq!(world.status(), Status::Failed(Failure::TooLong));
}

#[test]
fn a_wall_with_no_thickness_blocks_even_between_two_cells() {
    let navigator = on_grid(level(12.0, &[[5.0, 0.0, 5.0, 12.0]]));
    assert_eq!(navigator.path_cost(Vec3::xz(1.5, 1.5), Vec3::xz(9.5, 1.5)), None);
    assert!(navigator.is_walkable(Vec3::xz(4.5, 1.5)));
}

#[test]
fn nearest_settles_for_the_closest_reachable_point() {
    let pen = level(12.0, &[[5.0, 0.0, 6.0, 12.0]]);
    let corners = Box::new(CornerNavigator::new(pen.clone()).unwrap());
    for (navigator, x) in [(on_grid(pen), 4.5), (corners, 4.55)] {
        let mut world = World::new(navigator, Body::default(), &[[1.0, 1.0]]);
        world.navigation.go(FIRST, Goal::new([9.0, 7.5]).with_nearest(true)).unwrap();
        world.run(200);
        assert!(
            world.status() == Status::Arrived
                && world.position().distance(Vec3::xz(x, 7.5)) < 0.011
        );
    }
}

#[test]
fn only_a_door_that_closes_ahead_makes_it_plan_again() {
    for (closes_at, plans) in [(30, 2), (100, 1)] {
        let mut world = World::walker(divided(), [1.5, 1.5], Goal::new([10.5, 1.5]));
        world.navigation.set_wall_open(DOOR, true).unwrap();
        world.run(closes_at);
        world.navigation.set_wall_open(DOOR, false).unwrap();
        world.run(600);
        let expected = [(0, PlanCause::Order), (30, PlanCause::WallClosed)];
        assert_eq!((world.status(), &world.plans()[..]), (Status::Arrived, &expected[..plans]));
    }
}

#[test]
fn a_search_that_a_door_makes_stale_runs_again_as_the_same_request() {
    let sealed = || level(12.0, &[[5.0, 8.0, 6.0, 12.0], [5.0, 0.0, 6.0, 8.0]]);
    for (level, open) in [(divided(), false), (sealed(), true)] {
        let goal = Goal::new([10.5, 3.5]).with_nearest(true);
        let mut world = World::walker(level, [1.5, 1.5], goal);
        world.budget = Budget::default().with_limit(Work::Steps, 1);
        world.navigation.set_wall_open(DOOR, !open).unwrap();
        world.run(2);
        world.navigation.set_wall_open(DOOR, open).unwrap();
        world.run(120);
        let route = world.navigation.route(FIRST).unwrap();
        assert!(route.iter().any(|point| point.z > 8.0) && route.last() == Some(&goal.to));
        assert_eq!(world.navigation.plans(FIRST), 1);
    }
}

#[test]
fn a_chase_keeps_pace_with_a_slow_target_and_plans_sparingly() {
    let mut world = World::walker(level(30.0, &[]), [1.0, 5.0], Goal::chase([4.0, 5.0]));
    for tick in 0..600 {
        let target = Vec3::xz(4.0 + tick as f32 / 30.0, 5.0);
        world.navigation.retarget(FIRST, target).unwrap();
        world.run(1);
        assert!(tick < 150 || (world.position().distance(target) - 1.0).abs() < 0.02);
    }
    assert!(world.plans().windows(2).all(|pair| pair[1].0 - pair[0].0 >= 21));
}

#[test]
fn a_goal_that_drifts_a_little_is_reached_with_no_new_route() {
    let mut world = World::walker(level(12.0, &[]), [1.0, 1.0], Goal::new([7.0, 1.0]));
    world.run(10);
    world.navigation.retarget(FIRST, Vec3::xz(7.0, 1.4)).unwrap();
    world.run(130);
    assert_eq!((world.status(), world.navigation.plans(FIRST)), (Status::Arrived, 1));
    assert!(world.position().distance(Vec3::xz(7.0, 1.4)) <= 0.01);
}

#[test]
fn a_body_that_is_held_stalls_two_seconds_after_it_has_a_route() {
    let mut world = World::walker(divided(), [1.5, 1.5], Goal::new([10.5, 1.5]));
    (world.momentum, world.budget) = (1.0, Budget::default().with_limit(Work::Steps, 0));
    world.run(300);
    assert_eq!(world.status(), Status::Planning);
    world.budget = Budget::default();
    world.run(200);
    assert_eq!((world.status(), world.last_tick()), (Status::Failed(Failure::Stalled), 420));
}

#[test]
fn bodies_with_momentum_and_hosts_that_skip_ticks_still_arrive() {
    for (span, momentum) in [(1, 0.8), (2, 0.0), (7, 0.0)] {
        let mut world = World::walker(divided(), [1.5, 1.5], Goal::new([10.5, 1.5]).within(0.05));
        (world.span, world.momentum) = (span, momentum);
        world.run(520 / span as usize);
        assert_eq!(world.status(), Status::Arrived, "{span} {momentum}");
    }
}

#[test]
fn given_points_are_followed_by_exact_distance_far_from_the_origin() {
    let mut world = World::new(on_grid(level(1.0, &[])), Body::default(), &[[999.0, 0.0]]);
    let route = Route::new([[1000.0, 0.0], [1001.0, 0.0], [1001.0, 0.0], [1001.0, 68.0]]).unwrap();
    world.navigation.follow(FIRST, Arc::new(route), Some(0.7)).unwrap();
    world.run(3000);
    assert!(world.position().distance(Vec3::xz(1001.0, 33.0)) < 1e-3);
    world.run(3001);
    assert_eq!((world.status(), world.last_tick()), (Status::Arrived, 6000));
}

#[test]
fn a_heap_in_a_corner_spreads_out_and_stays_on_the_floor() {
    let body = Body::default().with_separation(Separation::new(1.0));
    let mut world = World::new(on_grid(level(12.0, &[])), body, &[[0.2, 0.2]; 12]);
    world.run(300);
    for (index, &(position, _)) in world.bodies.iter().enumerate() {
        assert!(position.x > -1e-4 && position.z > -1e-4);
        assert!(world.bodies[..index].iter().all(|other| other.0.distance(position) >= 0.5));
    }
}

#[test]
fn two_who_meet_head_on_pass_each_other() {
    let (body, ends) =
        (Body::default().with_separation(Separation::new(1.0)), [[1.0, 6.0], [11.0, 6.0]]);
    let mut world = World::new(on_grid(level(12.0, &[])), body, &ends);
    for (slot, &end) in (0..).zip(ends.iter().rev()) {
        world.navigation.go(ActorId::new(slot, 0), Goal::new(end)).unwrap();
    }
    for _ in 0..240 {
        world.run(1);
        assert!(world.bodies[0].0.distance(world.bodies[1].0) > 0.4);
        assert!(world.bodies[0].1.length() < 3.0001);
    }
    assert_eq!(world.status(), Status::Arrived);
}

#[test]
fn more_agents_than_a_planner_queues_are_served_in_order() {
    let mut world = World::new(on_grid(level(12.0, &[])), Body::default(), &[[1.0, 1.0]; 1100]);
    world.budget = Budget::default().with_limit(Work::Steps, 200);
    for slot in (0..1100).rev() {
        world.navigation.go(ActorId::new(slot, 0), Goal::new([9.0, 9.0])).unwrap();
    }
    world.run(11);
    assert!(world.events.iter().map(|&(_, slot, _)| slot).eq(0..1100));
}

#[test]
fn a_full_planner_says_so_but_still_replaces_a_request() {
    let mut planner = Planner::new(on_grid(divided()));
    let request = Request::new([1.0, 1.0], [9.0, 9.0]);
    let answers: Vec<_> = (0..=1024)
        .map(|slot| ActorId::new(slot, 0))
        .map(|agent| planner.add(agent).and_then(|()| planner.request(agent, request)))
        .collect();
    assert!(answers[..1024].iter().all(Result::is_ok));
    assert_eq!(answers[1024], Err(Error::Full { what: "route requests", capacity: 1024 }));
    assert_eq!((planner.request(FIRST, request), planner.waiting()), (Ok(()), 1024));
}

#[test]
fn a_cost_waits_its_turn_and_equals_the_exact_one() {
    let mut world = World::walker(divided(), [1.5, 1.5], Goal::new([1.5, 9.5]));
    let (from, to) = (Vec3::xz(1.5, 1.5), Vec3::xz(6.0, 1.5));
    let exact = world.navigation.navigator().unwrap().path_cost(from, to);
    let one_step = || Meter::new(&Budget::default().with_limit(Work::Steps, 1));
    let mut polls =
        std::iter::repeat_with(|| world.navigation.poll_cost(FIRST, from, to, &mut one_step()));
    assert_eq!(polls.next(), Some(Poll::Pending));
    assert!(exact.is_some() && polls.take(99).any(|poll| poll == Poll::Ready(exact)));
}

#[test]
fn a_snapshot_in_any_tick_continues_with_the_same_bits() {
    for (corners, radius) in [(false, 0.3), (true, 0.3), (false, 0.5), (true, 0.6)] {
        let body = Body::new(3.0, radius).with_separation(Separation::new(1.0));
        let make = || {
            let by_corners = || Box::new(CornerNavigator::new(divided()).unwrap()) as _;
            let navigator = if corners { by_corners() } else { on_grid(divided()) };
            let mut world = World::new(navigator, body, &[[1.5, 1.5], [1.5, 2.0], [2.0, 8.0]]);
            world.budget = Budget::default().with_limit(Work::Steps, 2);
            for slot in 0..3 {
                world.navigation.go(ActorId::new(slot, 0), Goal::new([10.5, 1.5])).unwrap();
            }
            world
        };
        let (mut plain, mut restored) = (make(), make());
        for tick in 0..300 {
            let saved = postcard::to_allocvec(&restored.navigation.save()).unwrap();
            restored.navigation = make().navigation;
            restored.navigation.restore(postcard::from_bytes(&saved).unwrap()).unwrap();
            for world in [&mut plain, &mut restored] {
                world.navigation.set_wall_open(DOOR, tick % 22 < 11).unwrap();
                world.run(1);
            }
        }
        assert!(plain.plans().len() >= 3);
        assert_eq!((plain.bodies, plain.events), (restored.bodies, restored.events));
    }
}

#[test]
fn a_snapshot_of_a_long_search_is_small_and_fits_only_its_own_level() {
    let mut large = level(200.0, &[[100.0, 0.0, 101.0, 190.0]]);
    large.add_terrain(Shape::rect([20.0, 20.0], [60.0, 200.0]).unwrap(), 4);
    let mut navigator = on_grid(large);
    navigator.begin(&Request::new([1.5, 1.5], [190.5, 1.5]));
    assert!(
        navigator
            .step(&mut Meter::new(&Budget::default().with_limit(Work::Steps, 300)))
            .is_pending()
    );
    assert!(navigator.save().len() < 100);
    assert!(on_grid(divided()).restore(&navigator.save()).is_err());
}

#[test]
fn corner_search_refuses_more_walls_than_it_can_hold() {
    let posts = vec![[1.0, 1.0, 2.0, 2.0]; CornerNavigator::MAX_CORNERS / 4 + 1];
    assert!(CornerNavigator::check(&level(12.0, &posts[1..])).is_ok());
    assert!(matches!(CornerNavigator::new(level(12.0, &posts)), Err(Error::Full { .. })));
}

#[test]
fn corner_search_takes_a_clear_line_with_no_steps() {
    let navigator = Box::new(CornerNavigator::new(divided()).unwrap());
    let mut world = World::new(navigator, Body::default(), &[[1.0, 1.0]]);
    world.budget = Budget::default().with_limit(Work::Steps, 0);
    world.navigation.go(FIRST, Goal::new([4.0, 5.0])).unwrap();
    world.run(101);
    assert_eq!(world.status(), Status::Arrived);
}

#[test]
fn a_large_level_stays_exact_as_doors_and_long_walls_open() {
    let walls = [[64.0, 2.0, 65.0, 3.0], [64.0, 0.0, 65.0, 2.0], [64.0, 3.0, 65.0, 127.0]];
    let mut navigator = on_grid(level(128.0, &walls));
    let request = Request::new([63.5, 20.5], [65.5, 20.5]);
    for (wall, open, cost) in [(0, false, 216.0), (0, true, 38.0), (2, true, 2.0), (2, false, 38.0)]
    {
        navigator.set_wall_open(WallId::new(wall), open).unwrap();
        assert_eq!(navigator.path_cost(request.from, request.to), Some(cost));
    }
}

#[test]
fn a_host_that_adds_velocities_in_f32_keeps_its_speed_far_from_the_origin() {
    let floor = Bounds::new([8170.0, 0.0], [8190.0, 20.0]);
    let (from, to) = (Vec3::xz(8172.0, 2.0), Vec3::xz(8184.0, 7.0));
    for (span, follows) in [(1, false), (1, true), (3, false), (3, true)] {
        let navigator = on_grid(Level::new(floor, &Walls::default()));
        let mut world = World::new(navigator, Body::new(0.012, 0.3), &[[from.x, from.z]]);
        world.span = span;
        let route = Arc::new(Route::new([from, to]).unwrap());
        match follows {
            true => world.navigation.follow(FIRST, route, None).unwrap(),
            false => world.navigation.go(FIRST, Goal::new(to)).unwrap(),
        };
        world.run(6500 / span as usize + 1);
        // A tenth of the 13 m.
        assert!(world.position().distance(Vec3::xz(8173.2, 2.5)) < 0.002, "{span} {follows}");
    }
}

#[test]
fn a_body_that_is_thrown_behind_a_wall_plans_again() {
    let mut world = World::walker(divided(), [7.5, 1.5], Goal::new([7.5, 8.5]));
    world.run(10);
    (world.bodies[0].0, world.momentum) = (Vec3::xz(4.6, 5.0), 1.0);
    world.bodies[0].1 = Vec3::ZERO;
    world.run(30);
    world.momentum = 0.0;
    world.run(300);
    let causes: Vec<_> = world.plans().into_iter().map(|(_, cause)| cause).collect();
    assert_eq!(causes, [PlanCause::Order, PlanCause::LostWay]);
    assert_eq!(world.status(), Status::Arrived);
}

#[test]
fn a_door_that_is_far_from_the_way_costs_no_search() {
    let mut world = World::walker(divided(), [4.0, 9.0], Goal::new([7.0, 9.0]));
    world.run(1);
    world.navigation.set_wall_open(DOOR, true).unwrap();
    let mut meter = Meter::default();
    world.navigation.advance(1, &mut meter, &mut |_, _| {});
    assert_eq!((meter.used(Work::Steps), world.navigation.plans(FIRST)), (0, 1));
}

#[test]
fn a_door_that_opens_during_the_search_is_taken() {
    let mut world = World::walker(divided(), [3.5, 1.5], Goal::new([7.5, 1.5]));
    world.budget = Budget::default().with_limit(Work::Steps, 1);
    world.run(3);
    world.navigation.set_wall_open(DOOR, true).unwrap();
    world.run(220);
    assert_eq!((world.status(), world.navigation.plans(FIRST)), (Status::Arrived, 2));
}

#[test]
fn no_wide_body_is_routed_between_two_points_that_it_does_not_fit() {
    // The fence is thin and stands between two columns of centres, both of which clear its ends.
    let fence = level(8.0, &[[4.12, 0.0, 4.13, 3.41], [4.12, 4.59, 4.13, 8.0]]);
    let mut planner = Planner::new(on_grid(fence));
    planner.add(FIRST).unwrap();
    for (radius, fits) in [(0.55, true), (0.6, false)] {
        planner.request(FIRST, Request { radius, ..Request::new([1.0, 4.0], [7.0, 4.0]) }).unwrap();
        planner.run(&mut Meter::default());
        assert_eq!(planner.acknowledge(FIRST).unwrap().is_ok(), fits, "{radius}");
    }
}

#[test]
fn a_fleer_looks_for_a_way_out_only_as_fast_as_the_budget_allows() {
    let cell = level(40.0, &[[0.0, 3.0, 4.0, 4.0], [3.0, 0.0, 4.0, 4.0]]);
    let mut world = World::new(on_grid(cell), Body::default(), &[[1.5, 1.5]]);
    world.budget = Budget::default().with_limit(Work::Steps, 1);
    world.navigation.flee(FIRST, Vec3::xz(1.0, 1.0), Vec3::EAST, 20.0).unwrap();
    world.run(200);
    // It tries 96 points and 1,570 round the circle, sixteen to a step.
    assert_eq!((world.status(), world.last_tick()), (Status::Failed(Failure::NoRoute), 103));
}

#[test]
fn a_roll_back_to_before_a_wide_body_came_shuts_its_doors_again() {
    let sealed = level(12.0, &[[5.0, 8.0, 6.0, 12.0], [5.0, 0.0, 6.0, 8.0]]);
    let mut world = World::new(on_grid(sealed), Body::default(), &[]);
    let (mut copy, saved) =
        (Navigation::new(world.rate), world.navigation.navigator().unwrap().save());
    copy.copy_from(&world.navigation);
    let connects = |navigation: &mut Navigation| {
        navigation.add(FIRST, Vec3::xz(2.0, 2.0), Body::new(3.0, 0.9)).unwrap();
        navigation.navigator_for(FIRST).unwrap().connects(Vec3::xz(2.0, 2.0), Vec3::xz(9.0, 2.0))
    };
    world.navigation.set_wall_open(DOOR, true).unwrap();
    assert_eq!(connects(&mut world.navigation), Some(true));
    world.navigation.roll_back(&copy, Some(&saved), &[]).unwrap();
    assert_eq!(connects(&mut world.navigation), Some(false));
}

#[test]
fn each_of_many_doors_that_move_at_once_stops_or_diverts_just_those_that_it_should() {
    // Eight long walls, each with a door in the middle and a walker who would go through that.
    let at = |it: usize| 6.0 + 12.0 * it as f32;
    let doors = (0..8).map(|it| [at(it), 49.0, at(it) + 1.0, 51.0]);
    let sides = (0..8).flat_map(|it| [40.0, 51.0].map(|z| [at(it), z, at(it) + 1.0, z + 9.0]));
    let level = level(100.0, &doors.chain(sides).collect::<Vec<_>>());
    let starts: Vec<_> = (0..8).map(|it| [at(it) - 4.0, 50.0]).collect();
    let mut world = World::new(on_grid(level), Body::default(), &starts);
    for it in 0..8 {
        let goal = Goal::new([at(it) + 5.0, 50.0]);
        world.navigation.go(ActorId::new(it as u32, 0), goal).unwrap();
    }
    world.run(30);
    let moves = [(true, PlanCause::WallOpened), (false, PlanCause::WallClosed)];
    for (open, cause) in moves {
        world.events.clear();
        for door in [0, 1, 2, 4, 5, 7] {
            world.navigation.set_wall_open(WallId::new(door), open).unwrap();
        }
        world.run(2);
        let planned = world.events.iter().filter_map(|&(_, slot, event)| match event {
            RouteEvent::Planned { cause, .. } => Some((slot, cause)),
            _ => None,
        });
        assert_eq!(planned.collect::<Vec<_>>(), [0, 1, 2, 4, 5, 7].map(|slot| (slot, cause)));
    }
}
