//! A query's answer is the same in slices as at once, and is what a naive scorer gives.

use std::task::Poll;

use arbitrary::Arbitrary;
use stakeout_ai::geometry::{Channel, Shape, Wall, Walls, maths};
use stakeout_ai::query::{
    Anchor, Fan, Generator, Ground, Knowledge, Located, Queries, Query, Report, Test,
};
use stakeout_ai::scoring::{Curve, Factor};
use stakeout_ai::{ActorId, Budget, Meter, Pose, Vec3, Work};

/// A query, some agents that ask it, their world and their budget.
#[derive(Arbitrary, Debug)]
pub struct Input {
    walls: [(Spot, Spot); 3],
    generators: (Source, Option<Source>, Option<Source>),
    filters: [Option<Rule>; 3],
    scorer: (Reader, Scorer),
    minds: [Mind; 3],
    limits: [Option<u8>; 3],
    at_once: u8,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Spot(i8, i8);

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Mind {
    position: Spot,
    target: Option<Spot>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Source {
    Here,
    Known,
    Points([Spot; 3]),
    Grid { on_target: bool, extent: u8, spacing: u8 },
    Donut { inner: u8, width: u8, rings: u8, count: u8 },
    Cone { degrees: u16, range: u8, spacing: u8 },
    Posts { degrees: u16, steps: u8, depth: u8 },
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Reader {
    Navigable,
    Clearance,
    Angle,
    PathCost,
    Distance { to_target: bool },
    LineOfSight { to_target: bool },
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Filter {
    Flag(bool),
    Between { low: u8, width: u8 },
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Scorer {
    top: u8,
    falling: bool,
    halved: bool,
}

impl Spot {
    fn point(self) -> Vec3 {
        Vec3::xz(f32::from(self.0 / 4) / 2.0, f32::from(self.1 / 4) / 2.0)
    }
}

impl Knowledge for Mind {
    fn pose(&self) -> Pose {
        Pose::new(self.position.point(), Vec3::EAST).unwrap()
    }

    fn locate(&self, _: Anchor) -> Option<Located> {
        self.target.map(|target| target.point().into())
    }

    fn known(&self, visit: &mut dyn FnMut(ActorId, Vec3)) {
        self.target.into_iter().for_each(|target| visit(ActorId::new(9, 0), target.point()));
    }
}

fn anchor(is_target: bool) -> Anchor {
    if is_target { Anchor::Target } else { Anchor::Agent }
}

impl Source {
    fn build(self) -> Generator {
        let metres = |byte: u8| f64::from(byte % 16);
        let spacing = |byte: u8| if byte == u8::MAX { 0.01 } else { 2.0 + metres(byte) / 4.0 };
        let fan = |degrees: u16, range| Fan::new((degrees % 361).into(), range).unwrap();
        let few = |byte: u8| u32::from(byte % 8) + 1;
        match self {
            Self::Here => Ok(Generator::here()),
            Self::Known => Ok(Generator::known()),
            Self::Points(spots) => Ok(Generator::points(spots.map(Spot::point))),
            Self::Grid { on_target, extent, spacing: gap } => {
                Generator::grid(anchor(on_target), metres(extent), spacing(gap))
            }
            Self::Donut { inner, width, rings, count } => {
                let outer = metres(inner) + metres(width);
                Generator::donut(Anchor::Agent, metres(inner), outer, few(rings), few(count))
            }
            Self::Cone { degrees, range, spacing: gap } => {
                Generator::cone(fan(degrees, metres(range) + 1.0), spacing(gap))
            }
            Self::Posts { degrees, steps, depth } => {
                Generator::posts(fan(degrees, 20.0), 2 * few(steps), few(depth) - 1, 1.5)
            }
        }
        .unwrap()
    }
}

/// Floor that ends at x = -10, where a route runs along the axes and takes three steps to find.
#[derive(Default)]
struct Streets {
    steps_taken: [u8; 3],
}

impl Ground for Streets {
    fn is_walkable(&self, point: Vec3) -> bool {
        point.x > -10.0
    }

    fn clearance(&self, point: Vec3) -> f64 {
        f64::from(point.x + 10.0).abs()
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        self.is_walkable(to).then(|| ((to.x - from.x).abs() + (to.z - from.z).abs()).into())
    }

    fn poll_cost(
        &mut self,
        agent: ActorId,
        from: Vec3,
        to: Vec3,
        meter: &mut Meter,
    ) -> Poll<Option<f64>> {
        while self.steps_taken[agent.slot()] < 3 {
            if !meter.spend(Work::Steps) {
                return Poll::Pending;
            }
            self.steps_taken[agent.slot()] += 1;
        }
        self.steps_taken[agent.slot()] = 0;
        Poll::Ready(self.path_cost(from, to))
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Rule(Reader, Option<Filter>, Option<Scorer>);

impl Filter {
    fn bounds(low: u8, width: u8) -> (f64, f64) {
        (f64::from(low % 4), f64::from(low % 4) + f64::from(width % 64))
    }
}

impl Rule {
    fn build(self) -> Test {
        let test = match self.0 {
            Reader::Navigable => Test::navigable(),
            Reader::Clearance => Test::clearance(),
            Reader::Angle => Test::angle(),
            Reader::PathCost => Test::path_cost(),
            Reader::Distance { to_target } => Test::distance().to(anchor(to_target)),
            Reader::LineOfSight { to_target } => {
                Test::line_of_sight(1.5).unwrap().to(anchor(to_target))
            }
        };
        let test = match self.1 {
            None => test,
            Some(Filter::Flag(flag)) => test.keep(flag),
            Some(Filter::Between { low, width }) => {
                let (low, high) = Filter::bounds(low, width);
                test.keep_between(low, high).unwrap()
            }
        };
        let Some(Scorer { top, falling, halved }) = self.2 else { return test };
        let factor = Factor::default().range(0.0, f64::from(top) + 1.0).unwrap();
        let factor = factor.curve(if falling { Curve::FALLING } else { Curve::RISING });
        test.score(factor.weight(if halved { 0.5 } else { 1.0 }).unwrap())
    }

    fn read(self, point: Vec3, mind: &Mind, walls: &Walls) -> Option<f64> {
        let (own, ground) = (mind.position.point(), Streets::default());
        let end = |to_target| if to_target { mind.target.map(Spot::point) } else { Some(own) };
        Some(match self.0 {
            Reader::Navigable => ground.is_walkable(point).into(),
            Reader::Clearance => ground.clearance(point),
            Reader::PathCost => ground.path_cost(own, point)?,
            Reader::Distance { to_target } => point.distance(end(to_target)?),
            Reader::Angle => {
                let ([x, _, z], [own_x, _, own_z]) = (point.to_f64(), own.to_f64());
                maths::degrees(maths::atan2(z - own_z, x - own_x)).abs()
            }
            Reader::LineOfSight { to_target } => {
                let (from, to) = (point.with_y(1.5), end(to_target)?.with_y(1.5));
                walls.first_hit(from, to, Channel::Sight, &[]).is_none().into()
            }
        })
    }

    fn keeps(self, reading: f64) -> bool {
        match (self.1, self.2) {
            (None, None) => reading != 0.0,
            (None, Some(_)) => true,
            (Some(Filter::Flag(flag)), _) => (reading != 0.0) == flag,
            (Some(Filter::Between { low, width }), _) => {
                let (low, high) = Filter::bounds(low, width);
                reading >= low - 5e-4 && reading <= high + 5e-4
            }
        }
    }

    fn factor(self, reading: f64) -> Option<f64> {
        let Scorer { top, falling, halved } = self.2?;
        let x = (reading / (f64::from(top) + 1.0)).min(1.0);
        let shaped = if falling { 1.0 - x } else { x };
        Some(1.0 - if halved { 0.5 } else { 1.0 } * (1.0 - shaped))
    }
}

/// Scores the report's points again, a whole test at a time, and compares every step.
fn check_against_naive(report: &Report, rules: &[Rule], mind: &Mind, walls: &Walls) {
    let mut alive: Vec<_> = report.points().iter().map(|tried| (tried, Vec::new())).collect();
    for (index, rule) in rules.iter().enumerate() {
        alive.retain_mut(|(tried, factors)| {
            let reading = tried.readings[index].value;
            match (reading, rule.read(tried.point, mind, walls)) {
                (Some(reading), Some(exact)) => assert!((reading - exact).abs() < 1e-4),
                (reading, exact) => assert_eq!(reading, exact),
            }
            let kept = reading.filter(|&reading| rule.keeps(reading));
            factors.extend(kept.and_then(|reading| rule.factor(reading)));
            assert_eq!(tried.rejected_by() == Some(index), kept.is_none());
            kept.is_some()
        });
    }
    let mut best = (None, 0.0);
    for (tried, factors) in &alive {
        let mean = maths::pow(factors.iter().product(), 1.0 / factors.len() as f64);
        let score = tried.score.unwrap();
        assert!((score - mean).abs() < 1e-9, "{score} is not {mean}");
        if score > best.1 * (1.0 + 1e-12) {
            best = (Some(tried.point), score);
        }
    }
    let answer = report.answer();
    assert_eq!(answer.best.map(|best| best.point), best.0);
    assert_eq!(usize::from(answer.kept), alive.len());
    assert_eq!(usize::from(answer.generated), report.points().len());
    assert!(report.points().len() <= Query::MAX_POINTS);
}

impl Input {
    fn budget(&self) -> Budget {
        let limits = [Work::Candidates, Work::Rays, Work::Steps].into_iter().zip(self.limits);
        limits.fold(
            Budget::default().with_queries((self.at_once % 3 + 1).into()),
            |budget, (work, limit)| {
                limit.map_or(budget, |limit| budget.with_limit(work, (limit % 8 + 1).into()))
            },
        )
    }
}

/// Panics if the three ways differ, or if the sliced one allocates or stalls.
pub fn check(input: Input) {
    let boxes = input.walls.iter().filter_map(|&(a, b)| {
        Shape::rect(a.point(), a.point() + b.point() * 0.25).ok().map(Wall::new)
    });
    let mut walls = Walls::new(boxes).unwrap();
    let mut rules: Vec<_> = input.filters.into_iter().flatten().collect();
    rules.push(Rule(input.scorer.0, None, Some(input.scorer.1)));
    let (first, second, third) = input.generators;
    let generators = [Some(first), second, third].into_iter().flatten().map(Source::build);
    let query = Query::new(generators, rules.iter().map(|rule| rule.build())).unwrap();

    let (mut queries, mut ground, budget) =
        (Queries::default(), Streets::default(), input.budget());
    let agents = [0, 1, 2].map(|slot| ActorId::new(slot, 0));
    queries.set_budget(&budget);
    agents.iter().for_each(|&agent| queries.add(agent, [&query], 1).unwrap());
    let mut candidates = 0;
    let counted = allocation_counter::measure(|| {
        for (&agent, mind) in agents.iter().zip(&input.minds) {
            queries.request(agent, 0, &query, mind).unwrap();
        }
        while agents.iter().any(|&agent| queries.is_pending(agent)) {
            let (mut meter, mut ended) = (Meter::new(&budget), false);
            queries.tick(&mut meter, &mut walls, &mut ground, &mut |_, _| ended = true);
            assert!(ended || Work::ALL.iter().any(|&work| meter.used(work) > 0), "it stalled");
            candidates += meter.used(Work::Candidates);
        }
    });
    assert_eq!(counted.count_total, 0);

    for (&agent, mind) in agents.iter().zip(&input.minds) {
        let report = query.explain(agent, mind, &mut walls, &ground);
        assert_eq!(queries.answer(agent).map(|it| it.answer), Some(report.answer()));
        assert_eq!(query.run(agent, mind, &mut walls, &ground), report.answer());
        check_against_naive(&report, &rules, mind, &walls);
        candidates -= report.points().len() as u64;
    }
    assert_eq!(candidates, 0);
}

#[test]
fn a_sliced_query_equals_one_run_at_once_and_a_naive_scorer() {
    crate::drive(400, 128, check);
}
