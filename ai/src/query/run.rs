//! The one evaluator. It takes each point through all the tests before it makes the next, so a
//! run of any size is a few hundred bytes, and can stop wherever the budget does.

use std::task::{Poll, ready};

use serde::{Deserialize, Serialize};

use super::claims::Claims;
use super::layout::{self, Cursor};
use super::scene::{Ground, Knowledge, Scene};
use super::{Query, Reading, Tried};
use crate::geometry::Rays;
use crate::scoring::{Score, beats};
use crate::{ActorId, Meter, Vec3, Work};

/// A point and its score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoredPoint {
    /// The point.
    pub point: Vec3,
    /// Above 0, and at most 1.
    pub score: f64,
}

/// What a query found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The point with the highest score above 0; of equals, the first generated.
    pub best: Option<ScoredPoint>,
    /// How many points were generated.
    pub generated: u16,
    /// How many of them no test rejected.
    pub kept: u16,
}

impl Query {
    /// Answers it at once, with no budget. It may allocate; in a tick, use
    /// [`Queries`](super::Queries).
    pub fn run(
        &self,
        agent: ActorId,
        knowledge: &impl Knowledge,
        rays: &mut impl Rays,
        ground: &impl Ground,
    ) -> Answer {
        Run::at_once(
            self,
            (&Scene::of(agent, self, knowledge), &Claims::default()),
            rays,
            ground,
            &mut (),
        )
    }
}

/// Follows a run, point by point.
pub(super) trait RunObserver {
    fn generated(&mut self, _point: Vec3, _generator: usize) {}
    fn claimed(&mut self, _by: ActorId) {}
    fn read(&mut self, _reading: Reading) {}
    fn kept(&mut self, _score: f64) {}
}

impl RunObserver for () {}

impl RunObserver for Vec<Tried> {
    fn generated(&mut self, point: Vec3, generator: usize) {
        self.push(Tried { point, generator, readings: Vec::new(), score: None, claimed_by: None });
    }

    fn claimed(&mut self, by: ActorId) {
        self.last_mut().into_iter().for_each(|tried| tried.claimed_by = Some(by));
    }

    fn read(&mut self, reading: Reading) {
        if let Some(tried) = self.last_mut() {
            tried.readings.push(reading);
        }
    }

    fn kept(&mut self, score: f64) {
        if let Some(tried) = self.last_mut() {
            tried.score = Some(score);
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Run {
    /// The most points that one generator may give.
    share: u32,
    generator: u8,
    cursor: Option<Cursor>,
    trial: Option<Trial>,
    answer: Answer,
}

/// A point on its way through the tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Trial {
    point: Vec3,
    /// Whether its candidate has been spent.
    paid: bool,
    test: u8,
    score: Score,
}

impl Run {
    pub(super) fn new(query: &Query, scene: &Scene) -> Self {
        let mut wanted = [0; super::definition::MAX_PARTS];
        for (points, generator) in wanted.iter_mut().zip(query.generators()) {
            *points = layout::wanted(generator, query, scene);
        }
        let share = layout::share(wanted[..query.generators().len()].iter().copied());
        Self { share, generator: 0, cursor: None, trial: None, answer: Answer::default() }
    }

    pub(super) fn at_once(
        query: &Query,
        (scene, claims): (&Scene, &Claims),
        rays: &mut impl Rays,
        ground: &impl Ground,
        watch: &mut impl RunObserver,
    ) -> Answer {
        let (mut run, mut meter) = (Self::new(query, scene), Meter::default());
        loop {
            let step =
                run.step(query, (scene, claims), &mut meter, rays, &mut Unsliced(ground), watch);
            if let Poll::Ready(Some(answer)) = step {
                return answer;
            }
        }
    }

    /// Settles one point, and gives the answer if that was the last. It is pending if the meter
    /// runs out first, and then goes on from there the next time.
    pub(super) fn step(
        &mut self,
        query: &Query,
        (scene, claims): (&Scene, &Claims),
        meter: &mut Meter,
        rays: &mut impl Rays,
        ground: &mut impl Ground,
        watch: &mut impl RunObserver,
    ) -> Poll<Option<Answer>> {
        if let Some(trial) = &mut self.trial {
            if let Some(score) = ready!(trial.judge(query, scene, meter, rays, ground, watch)) {
                watch.kept(score);
                self.answer.kept += 1;
                if beats(score, self.answer.best.map_or(0.0, |best| best.score)) {
                    self.answer.best = Some(ScoredPoint { point: trial.point, score });
                }
            }
            self.trial = None;
        }
        let Some(point) = ready!(self.generate(query, scene, meter, rays)) else {
            return Poll::Ready(Some(self.answer));
        };
        let is_listed = matches!(self.cursor, Some(Cursor::List { .. })) && point.has_height();
        let settled = if is_listed {
            point
        } else {
            ground.settle(scene.agent, point, scene.pose.position())
        };
        let point = settled + Vec3::ZERO;
        watch.generated(point, self.generator.into());
        self.answer.generated += 1;
        match claims.over(point, scene) {
            Some(squadmate) => watch.claimed(squadmate),
            None => {
                self.trial = Some(Trial { point, paid: false, test: 0, score: Score::default() })
            }
        }
        Poll::Ready(None)
    }

    fn generate(
        &mut self,
        query: &Query,
        scene: &Scene,
        meter: &mut Meter,
        rays: &mut impl Rays,
    ) -> Poll<Option<Vec3>> {
        // A generator of the game's may have grown since the shares were settled.
        while usize::from(self.answer.generated) < Query::MAX_POINTS
            && let Some(generator) = query.generators().get(usize::from(self.generator))
        {
            let open = || Cursor::new(generator, query, scene, self.share);
            let cursor = self.cursor.get_or_insert_with(open);
            if let Some(point) = ready!(cursor.next(generator, query, scene, meter, rays)) {
                return Poll::Ready(Some(point));
            }
            (self.generator, self.cursor) = (self.generator + 1, None);
        }
        Poll::Ready(None)
    }
}

impl Trial {
    /// The point's score, unless a test rejects it.
    fn judge(
        &mut self,
        query: &Query,
        scene: &Scene,
        meter: &mut Meter,
        rays: &mut impl Rays,
        ground: &mut impl Ground,
        watch: &mut impl RunObserver,
    ) -> Poll<Option<f64>> {
        self.paid = self.paid || meter.spend(Work::Candidates);
        if !self.paid {
            return Poll::Pending;
        }
        while let Some(test) = query.tests().get(usize::from(self.test)) {
            let value = ready!(test.read(self.point, (query, scene), meter, rays, ground));
            let kept = value.filter(|&value| test.keeps(value));
            let factor = kept.zip(test.factor.as_ref()).map(|(value, factor)| factor.value(value));
            watch.read(Reading { value, factor });
            if kept.is_none() {
                return Poll::Ready(None);
            }
            factor.into_iter().for_each(|factor| self.score.add(factor));
            self.test += 1;
        }
        Poll::Ready(Some(self.score.value()))
    }
}

/// Ground that works out each cost at once, and so is never changed by being asked.
struct Unsliced<'a, G>(&'a G);

impl<G: Ground> Ground for Unsliced<'_, G> {
    fn is_walkable(&self, point: Vec3) -> bool {
        self.0.is_walkable(point)
    }

    fn clearance(&self, point: Vec3) -> f64 {
        self.0.clearance(point)
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        self.0.path_cost(from, to)
    }

    fn settle(&self, agent: ActorId, point: Vec3, from: Vec3) -> Vec3 {
        self.0.settle(agent, point, from)
    }

    fn is_walkable_for(&self, agent: ActorId, point: Vec3) -> bool {
        self.0.is_walkable_for(agent, point)
    }

    fn path_cost_for(&self, agent: ActorId, from: Vec3, to: Vec3) -> Option<f64> {
        self.0.path_cost_for(agent, from, to)
    }
}
