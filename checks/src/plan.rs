//! However its search is sliced, a `plan` runs the cheapest sequence that brute force finds, and
//! fails only where there is none.

use arbitrary::Arbitrary;
use stakeout_ai::brain::{Call, Catalog, Reply};
use stakeout_ai::geometry::{Hit, Ray, Rays};
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::{ActorType, Budget, Host, Name, Pose, Runtime, Settings, Value, Vec3, Work};

const FLAGS: usize = 5;
/// A state has a bit for each flag, and a count from 0 to 3 above them.
const STATES: usize = 4 << FLAGS;

/// A plan, the state that it starts in, and its budget.
#[derive(Arbitrary, Debug)]
pub struct Input {
    start: u8,
    steps: u8,
    is_saved: bool,
    goal: [Need; 2],
    actions: [Action; 10],
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Need {
    Nothing,
    Flag(u8, bool),
    Either(u8, u8),
    Count(u8),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Action {
    requires: [Need; 2],
    gives: (u8, bool),
    /// A flag that it turns over, and whether it adds to the count.
    flips: Option<u8>,
    counts: bool,
    cost: u8,
    /// Whether the count adds to its cost.
    tires: bool,
}

fn flag(pick: u8) -> usize {
    usize::from(pick) % FLAGS
}

impl Need {
    fn holds(self, state: usize) -> bool {
        let has = |pick| state >> flag(pick) & 1 == 1;
        match self {
            Self::Nothing => true,
            Self::Flag(pick, wanted) => has(pick) == wanted,
            Self::Either(one, other) => has(one) || has(other),
            Self::Count(count) => state >> FLAGS >= usize::from(count % 4),
        }
    }

    fn text(self) -> String {
        match self {
            Self::Nothing => "n >= 0".into(),
            Self::Flag(pick, wanted) => {
                format!("{}f{}", if wanted { "" } else { "not " }, flag(pick))
            }
            Self::Either(one, other) => format!("(f{} or f{})", flag(one), flag(other)),
            Self::Count(count) => format!("n >= {}", count % 4),
        }
    }
}

impl Action {
    fn flipped(self) -> Option<usize> {
        self.flips.map(flag).filter(|&it| it != flag(self.gives.0))
    }

    /// The state that it leads to, and its cost.
    fn taken(self, state: usize) -> Option<(usize, usize)> {
        let (bit, count) = (flag(self.gives.0), state >> FLAGS);
        let may = self.requires.iter().all(|it| it.holds(state)) && !(self.counts && count == 3);
        let next = state & !(1 << bit) | usize::from(self.gives.1) << bit;
        let next = next ^ self.flipped().map_or(0, |it| 1 << it);
        let cost = usize::from(1 + self.cost % 6) + usize::from(self.tires) * count;
        may.then_some((next + (usize::from(self.counts) << FLAGS), cost))
    }

    fn text(self, number: usize) -> String {
        let mut requires = self.requires.map(Need::text).join(" and ");
        let mut gives = format!("f{}: {}", flag(self.gives.0), self.gives.1);
        gives.extend(self.flipped().map(|it| format!(", f{it}: not f{it}")));
        if self.counts {
            (requires, gives) = (requires + " and n < 3", gives + ", n: n + 1");
        }
        let cost = format!("{}{}", 1 + self.cost % 6, if self.tires { " + n" } else { "" });
        format!("{{call: a{number}, requires: {requires}, gives: {{{gives}}}, cost: {cost}}}")
    }
}

impl Input {
    fn start(&self) -> usize {
        usize::from(self.start) % (1 << FLAGS)
    }

    fn is_goal(&self, state: usize) -> bool {
        self.goal.iter().all(|need| need.holds(state))
    }

    /// Relaxes every action in every state until nothing changes.
    fn cheapest(&self) -> Option<usize> {
        let mut costs = [None::<usize>; STATES];
        costs[self.start()] = Some(0);
        loop {
            let before = costs;
            for (state, so_far) in (0..).zip(before).filter_map(|(at, it)| Some((at, it?))) {
                for (next, cost) in self.actions.iter().filter_map(|it| it.taken(state)) {
                    costs[next] = Some(costs[next].unwrap_or(usize::MAX).min(so_far + cost));
                }
            }
            if costs == before {
                return (0..STATES).filter(|&it| self.is_goal(it)).filter_map(|it| costs[it]).min();
            }
        }
    }

    fn kind(&self) -> ActorType {
        let facts = (0..FLAGS).map(|it| format!("f{it}: {}, ", self.start() >> it & 1 == 1));
        let actions: Vec<_> = (0..).zip(self.actions).map(|(number, it)| it.text(number)).collect();
        let text = format!(
            "types:\n  planner:\n    brain:\n      facts: {{{}n: 0, won: false, lost: false}}
      do:
        fallback:
          - sequence: [{{plan: {{goal: {}, actions: [{}]}}}}, {{set: {{won: true}}}}, idle]
          - sequence: [{{set: {{lost: true}}}}, idle]",
            facts.collect::<String>(),
            self.goal.map(Need::text).join(" and "),
            actions.join(", ")
        );
        let catalog = Catalog::default().with_any_task();
        let kinds = ActorType::all_from_yaml("plan.part.yaml", &text, &NoFiles, &catalog);
        kinds.unwrap_or_else(|error| panic!("{error}")).remove("planner").unwrap()
    }
}

/// Notes the tasks that are called.
struct Calls(Vec<Name>);

impl Rays for Calls {
    fn cast(&mut self, _: &Ray<'_>) -> Option<Hit> {
        None
    }
}

impl Host for Calls {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        self.0.push(call.task());
        Reply::Done
    }
}

/// Panics if the property fails.
pub fn check(input: Input) {
    let (kind, mut calls) = (input.kind(), Calls(Vec::with_capacity(STATES)));
    let mut runtime = Runtime::new(Settings::default().with_actors(4));
    runtime.set_budget(Budget::default().with_limit(Work::Steps, 1 + u32::from(input.steps % 8)));
    let id = runtime.spawn("planner", &kind, Pose::new(Vec3::ZERO, Vec3::EAST).unwrap()).unwrap();
    let has =
        |runtime: &Runtime, fact| runtime.agent(id).unwrap().fact(fact) == Some(Value::Flag(true));
    for tick in 0.. {
        crate::without_allocation(|| runtime.tick(1, &mut calls));
        if has(&runtime, "won") || has(&runtime, "lost") {
            break;
        }
        assert!(tick < 10 * STATES, "it never ended");
        if input.is_saved && tick % 3 == 0 {
            runtime.restore(&runtime.snapshot(), |_| Some(&kind)).unwrap();
        }
    }
    let (end, cost) = calls.0.iter().fold((input.start(), 0), |(state, so_far), task| {
        let action = input.actions[task.as_str()[1..].parse::<usize>().unwrap()];
        let (next, cost) = action.taken(state).expect("an action ran without what it requires");
        (next, so_far + cost)
    });
    assert_eq!(has(&runtime, "won").then_some(cost), input.cheapest(), "{:?}", calls.0);
    assert_eq!(has(&runtime, "won"), input.is_goal(end));
}

#[test]
fn a_plan_is_the_cheapest_that_there_is() {
    crate::drive(500, 400, check);
}
