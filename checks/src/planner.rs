//! The planner serves requests in order and within its budget, starves nobody while doors move,
//! and hands out no route that a closed wall cuts.

use arbitrary::Arbitrary;
use stakeout_ai::geometry::{WallId, Walls};
use stakeout_ai::navigation::{
    CornerNavigator, GridNavigator, GridSettings, Navigator, Planner, Request,
};
use stakeout_ai::{ActorId, Work};

use crate::level::{Plan, Spot, legs, steps};

const AGENTS: u32 = 5;

/// A level, and what happens in each tick.
#[derive(Arbitrary, Debug)]
pub struct Input {
    corners: bool,
    plan: Plan,
    actions: [Action; 48],
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Action {
    Request(u8, Spot, Spot),
    Cancel(u8),
    Respawn(u8),
    Toggle(u8),
    Run(u8),
    RunLong,
}

struct Bench {
    planner: Planner,
    /// Has the same doors, and is asked only between searches.
    witness: Box<dyn Navigator>,
    walls: Walls,
    agents: Vec<ActorId>,
    /// The requests that have no answer, oldest first, and whether a wall has moved since each.
    waiting: Vec<(ActorId, Request, bool)>,
    /// Whether the oldest has had any steps.
    begun: bool,
    /// Whether a stale answer may have sent a request to the back.
    shuffled: bool,
}

impl Bench {
    fn act(&mut self, action: Action) {
        let agent = |pick: u8| self.agents[usize::from(pick) % self.agents.len()];
        match action {
            Action::Request(pick, from, to) => {
                self.request(agent(pick), Request::new(from.point(), to.point()));
            }
            Action::Cancel(pick) => {
                let agent = agent(pick);
                self.planner.cancel(agent).unwrap();
                self.leave(agent);
                assert_eq!(self.planner.result(agent), None);
            }
            Action::Respawn(pick) => {
                let old = agent(pick);
                let new = ActorId::new(old.slot() as u32, old.generation() + 1);
                self.planner.remove(old).and_then(|()| self.planner.add(new)).unwrap();
                self.leave(old);
                self.agents[old.slot()] = new;
                assert!(self.planner.cancel(old).is_err() && self.planner.route(new).is_empty());
            }
            Action::Toggle(pick) => self.toggle(pick),
            Action::Run(most) => self.run(u32::from(most % 32)),
            Action::RunLong => self.run(500),
        }
        assert_eq!(self.planner.waiting(), self.waiting.len());
    }

    fn request(&mut self, agent: ActorId, request: Request) {
        crate::without_allocation(|| self.planner.request(agent, request).unwrap());
        match self.waiting.iter().position(|waiting| waiting.0 == agent) {
            Some(place) if place > 0 || !self.begun => {
                self.waiting[place] = (agent, request, false)
            }
            _ => {
                self.leave(agent);
                self.waiting.push((agent, request, false));
            }
        }
    }

    fn leave(&mut self, agent: ActorId) {
        self.begun &= self.waiting.first().is_some_and(|first| first.0 != agent);
        self.waiting.retain(|waiting| waiting.0 != agent);
        self.shuffled &= !self.waiting.is_empty();
    }

    fn toggle(&mut self, pick: u8) {
        let Some(index) = u32::from(pick).checked_rem(self.walls.list().len() as u32) else {
            return;
        };
        let (wall, open) = (WallId::new(index), !self.walls.is_open(WallId::new(index)));
        self.walls.set_open(wall, open).unwrap();
        self.witness.set_wall_open(wall, open).unwrap();
        self.planner.set_wall_open(wall, open).unwrap();
        self.shuffled |= self.begun && self.waiting[0].2;
        self.waiting.iter_mut().for_each(|waiting| waiting.2 = true);
    }

    /// Runs a step at a time, so that the order of the answers shows.
    fn run(&mut self, most: u32) {
        for _ in 0..most {
            let mut meter = steps(1);
            crate::without_allocation(|| self.planner.run(&mut meter));
            let spent = meter.used(Work::Steps) == 1;
            assert!(spent || self.planner.waiting() == 0, "a step went unused");
            let answered = |bench: &Self| {
                bench.waiting.iter().position(|it| bench.planner.result(it.0).is_some())
            };
            // A straight line costs no step, so the step may have gone to the request behind it.
            let mut all_free = true;
            while let Some(place) = answered(self) {
                assert!(place == 0 || self.shuffled, "a request jumped the queue");
                all_free &= self.witness.is_direct(&self.waiting[place].1);
                self.collect(self.waiting[place]);
            }
            self.begun = spent && all_free && !self.waiting.is_empty();
        }
    }

    fn collect(&mut self, (agent, request, disturbed): (ActorId, Request, bool)) {
        self.leave(agent);
        let answer = self.planner.result(agent);
        assert_eq!((self.planner.acknowledge(agent), self.planner.result(agent)), (answer, None));
        let route = self.planner.route(agent);
        assert!(legs(route).all(|(from, to)| self.walls.can_sweep(from, to, 0.0)));
        if !disturbed {
            let cost = answer.and_then(|answer| answer.ok()?.cost);
            assert_eq!(cost, self.witness.reference_cost(&request));
            assert_eq!(route.last(), cost.map(|_| &request.to));
        }
    }
}

/// Panics if the property fails.
pub fn check(input: Input) {
    let level = input.plan.level();
    let navigator = || -> Box<dyn Navigator> {
        let unsmoothed = GridSettings::default().with_smoothing(false);
        match input.corners {
            true => Box::new(CornerNavigator::new(level.clone()).unwrap()),
            false => Box::new(GridNavigator::new(level.clone(), unsmoothed).unwrap()),
        }
    };
    let mut bench = Bench {
        planner: Planner::new(navigator()),
        witness: navigator(),
        walls: level.walls.clone(),
        agents: (0..AGENTS).map(|slot| ActorId::new(slot, 0)).collect(),
        waiting: Vec::new(),
        begun: false,
        shuffled: false,
    };
    bench.agents.iter().for_each(|&agent| bench.planner.add(agent).unwrap());
    input.actions.iter().for_each(|&action| bench.act(action));
    // A search that a closing door cuts runs again with that door closed, so the queue drains.
    for _ in 0..20_000 {
        if bench.waiting.is_empty() {
            return;
        }
        bench.act(Action::Toggle(0));
        bench.act(Action::Run(7));
    }
    panic!("a moving door starved {:?}", bench.waiting);
}

#[test]
fn the_planner_is_fair_and_its_routes_are_fresh() {
    crate::drive(150, 400, check);
}

#[test]
fn a_door_that_moves_in_step_with_a_search_does_not_starve_it() {
    crate::repeat(include_bytes!("../found/planner-door-in-step"), check);
}

#[test]
fn a_door_that_was_closed_when_a_search_began_does_not_cut_its_route() {
    crate::repeat(include_bytes!("../found/planner-door-beside-the-goal"), check);
}

#[test]
fn a_door_that_opens_during_one_try_and_cuts_the_next_does_not_starve_a_search() {
    crate::repeat(include_bytes!("../found/planner-door-spoils-both-tries"), check);
}
