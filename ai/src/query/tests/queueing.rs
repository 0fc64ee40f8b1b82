use super::*;
use crate::{Budget, Error, Meter, Work};

struct Bench {
    queries: Queries,
    budget: Budget,
    walls: Walls,
    /// The slots that were answered, in order.
    answered: Vec<usize>,
}

fn agent(slot: usize) -> ActorId {
    ActorId::new(slot as u32, 0)
}

fn ring(count: u32) -> Query {
    query(&format!("ring: {{radius: 8, count: {count}}}"), &format!("line_of_sight, {ANY}"))
}

impl Bench {
    /// Each agent in turn has asked its query.
    fn new(budget: Budget, asked: &[Query]) -> Self {
        let mut queries = Queries::default();
        queries.set_budget(&budget);
        for (slot, query) in asked.iter().enumerate() {
            queries.add(agent(slot), [query], 4).unwrap();
            queries.request(agent(slot), slot as u32, query, &Knows::default()).unwrap();
        }
        Self { queries, budget, walls: pillar(), answered: Vec::with_capacity(16) }
    }

    fn tick(&mut self) -> Meter {
        let mut meter = Meter::new(&self.budget);
        let emit = &mut |actor: ActorId, _| self.answered.push(actor.slot());
        self.queries.tick(&mut meter, &mut self.walls, &mut Streets, emit);
        meter
    }

    /// The ticks that it takes to answer every request.
    fn finish(&mut self) -> usize {
        (0..1000).take_while(|_| self.tick().used(Work::Candidates) > 0).count()
    }
}

fn candidates(limit: u32) -> Budget {
    Budget::default().with_limit(Work::Candidates, limit)
}

#[test]
fn a_point_costs_a_candidate_and_a_rejected_one_no_ray() {
    let tests = format!("{{test: angle, keep: [0, 90]}}, line_of_sight, {ANY}");
    let meter = Bench::new(candidates(4), &[query("ring: {radius: 8, count: 4}", &tests)]).tick();
    let used = [Work::Candidates, Work::Rays].map(|work| meter.used(work));
    assert_eq!((used, meter.deferred(Work::Candidates)), ([4, 3], 0));
}

#[test]
fn those_under_way_take_turns_and_the_rest_wait() {
    for (at_once, order) in [(1, [0, 1, 2]), (2, [1, 2, 0]), (3, [2, 1, 0])] {
        let budget = candidates(2).with_queries(at_once);
        let mut bench = Bench::new(budget, &[ring(20), ring(3), ring(1)]);
        assert_eq!((bench.finish(), bench.answered), (12, order.into()));
    }
}

#[test]
fn an_allowance_of_zero_does_no_work() {
    for budget in [candidates(0), Budget::default().with_queries(0)] {
        let mut bench = Bench::new(budget, &[ring(3)]);
        assert_eq!((bench.tick().used(Work::Rays), bench.answered.len()), (0, 0));
    }
}

#[test]
fn a_second_request_is_refused_and_the_last_answer_stays() {
    let (mut bench, asker) = (Bench::new(candidates(2), &[ring(4)]), agent(0));
    let again = |bench: &mut Bench| bench.queries.request(asker, 7, &ring(3), &Knows::default());
    assert!(matches!(again(&mut bench), Err(Error::Full { .. })));
    bench.finish();
    again(&mut bench).unwrap();
    bench.tick();
    assert_eq!(bench.queries.answer(asker).map(|it| (it.key, it.answer.generated)), Some((0, 4)));
    bench.tick();
    assert_eq!(bench.queries.answer(asker).map(|it| (it.key, it.answer.generated)), Some((7, 3)));
}

#[test]
fn a_cancelled_request_costs_nothing_and_a_reused_slot_inherits_nothing() {
    let mut bench = Bench::new(candidates(1), &[ring(9), ring(9), ring(2)]);
    bench.queries.cancel(agent(0), &mut Streets);
    bench.queries.remove(agent(1), &mut Streets).unwrap();
    let heir = ActorId::new(1, 1);
    bench.queries.add(heir, [&ring(1)], 0).unwrap();
    assert_eq!((bench.finish(), bench.queries.answer(heir)), (2, None));
    let stale = bench.queries.request(agent(1), 0, &ring(1), &Knows::default());
    assert_eq!(stale, Err(Error::StaleHandle(agent(1))));
}

#[test]
fn an_early_share_leaves_half_and_splits_a_single_unit_by_ticks() {
    let used = |limit| {
        let Bench { mut queries, budget, mut walls, .. } =
            Bench::new(candidates(limit), &[ring(99)]);
        [(); 4].map(|()| {
            let mut meter = Meter::new(&budget);
            queries.tick_early(&mut meter, &mut walls, &mut Streets, &mut |_, _| {});
            meter.used(Work::Candidates)
        })
    };
    assert_eq!([used(8), used(1)], [[4, 4, 4, 4], [0, 1, 0, 1]]);
}

#[test]
fn a_snapshot_after_any_tick_goes_on_alike_and_nothing_allocates() {
    let asked = [query("posts: {range: 9}, known, cone: {range: 3}", ANY), ring(9), ring(5)];
    let budget = candidates(3).with_limit(Work::Rays, 2).with_queries(2);
    let (mut plain, mut restored) = (Bench::new(budget, &asked), Bench::new(budget, &asked));
    let mind = Knows { known: vec![(ENEMY, Vec3::SOUTH)], ..Knows::default() };
    for _ in 0..60 {
        let bytes = postcard::to_allocvec(&restored.queries.save()).unwrap();
        let state = postcard::from_bytes(&bytes).unwrap();
        restored.queries =
            Queries::restore(state, |_, key| asked.get(key as usize).cloned()).unwrap();
        let counted = allocation_counter::measure(|| {
            let [expected, found] = [&mut plain, &mut restored].map(|bench| {
                let _ = bench.queries.request(agent(0), 0, &asked[0], &mind);
                (bench.tick(), [0, 1, 2].map(|slot| bench.queries.answer(agent(slot))))
            });
            assert_eq!(found, expected);
        });
        assert_eq!(counted.count_total, 0);
    }
    assert!(plain.answered.len() > 3);
    assert!(Queries::restore(plain.queries.save(), |_, _| None).is_err());
}
