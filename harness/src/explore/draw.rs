//! Draws a variation: afresh, or by a small change to one that showed something new.

use stakeout_ai::geometry::{Bounds, Shape};
use stakeout_ai::yaml::MAX_COORDINATE;
use stakeout_ai::{Name, Tick, Vec3};

use super::Subject;
use super::behaviour::Moment;
use super::dice::Dice;
use super::variation::{Choice, DECIMALS, Point, Variation, rounded};
use crate::scenario::{Range, Scenario};

/// The most disturbances in one run.
const MOST_ADDED: usize = 12;
/// The most that a fresh variation starts with.
const FIRST_ADDED: usize = 4;
/// Points drawn before giving up on one that fits.
const PATIENCE: usize = 200;
/// Edges drawn before settling for any point.
const EDGES_TRIED: usize = 12;

pub(super) struct Draw<'a> {
    pub(super) subject: &'a Subject<'a>,
    /// The case, as written.
    pub(super) scenario: &'a Scenario,
    pub(super) dice: Dice<'a>,
    /// Those of the run that it starts from.
    pub(super) moments: &'a [Moment],
    /// With this off, every choice is uniform.
    pub(super) seeks_edges: bool,
    /// Changes to the script are drawn from about this tick on.
    pub(super) earliest: Tick,
    /// The tick of the moment that the latest point was an edge of.
    pub(super) occasion: Option<Tick>,
}

/// Where a point may lie.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    /// The floor, if there is none.
    pub(super) region: Option<&'a Shape>,
    /// The radius of the actor that will stand there.
    pub(super) room: Option<f32>,
}

impl Site<'_> {
    fn area(self, scenario: &Scenario) -> Bounds {
        self.region.map_or(scenario.world.floor, Shape::bounds)
    }

    pub(super) fn admits(self, point: Point, scenario: &Scenario) -> bool {
        let (at, world) = (point.position(), &scenario.world);
        point.0.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE)
            && self.region.map_or(world.floor.contains(at), |region| region.contains(at))
            && (world.has_floor
                || world
                    .ground(at, at.y)
                    .is_some_and(|it| point.1.is_some() && (it.y - at.y).abs() < 0.5))
            && self.room.is_none_or(|radius| world.walls.can_sweep(at, at, radius.into()))
    }
}

impl<'a> Draw<'a> {
    pub(super) fn fresh(&mut self, start: &Variation) -> Variation {
        let mut variation =
            Variation { case: start.case, rate: start.rate, ..Variation::default() };
        for (name, range) in &self.scenario.exploring.vary {
            variation.values.extend(self.choice(*name, range).map(|choice| (*name, choice)));
        }
        let least = u64::from(variation.values.is_empty());
        let count = self.dice.whole(least, FIRST_ADDED as u64) as usize;
        while variation.added.len() < count
            || (self.dice.has_dictation() && variation.added.len() < MOST_ADDED)
        {
            let Some(added) = self.disturbance() else { break };
            variation.added.push(added);
        }
        variation
    }

    pub(super) fn changed(&mut self, parent: &Variation) -> Variation {
        let (mut variation, exploring) = (parent.clone(), &self.scenario.exploring);
        loop {
            match self.subject.disturb.is_empty()
                || (!exploring.vary.is_empty() && self.dice.chance(0.4))
            {
                true => self.change_value(&mut variation),
                false => self.change_script(&mut variation),
            }
            if self.dice.chance(0.7) {
                return variation;
            }
        }
    }

    fn change_value(&mut self, variation: &mut Variation) {
        let Some((name, range)) = self.dice.pick(&self.scenario.exploring.vary) else { return };
        let old = variation.values.iter().position(|(varied, _)| varied == name);
        let old = old.map(|index| variation.values.remove(index).1);
        let near =
            old.filter(|_| self.dice.chance(0.6)).and_then(|old| self.near(*name, range, &old));
        variation.values.extend(near.or_else(|| self.choice(*name, range)).map(|new| (*name, new)));
    }

    fn change_script(&mut self, variation: &mut Variation) {
        let added = &mut variation.added;
        let (index, change) = (self.dice.below(added.len()), self.dice.below(8));
        match change {
            _ if added.is_empty()
                || (change < 4 || added[index].at < self.earliest) && added.len() < MOST_ADDED =>
            {
                added.extend(self.disturbance())
            }
            ..=4 => _ = added.remove(index),
            5 => added[index].at = self.tick(),
            _ => self.adjust(&mut added[index]),
        }
    }

    pub(super) fn wants_edge(&mut self) -> bool {
        self.seeks_edges && self.dice.chance(0.6)
    }

    /// A moment of the run that it starts from, or an actor as it starts.
    pub(super) fn moment(&mut self) -> Option<Moment> {
        if !self.moments.is_empty() && self.dice.chance(0.75) {
            return self.dice.pick(self.moments).copied();
        }
        let actor = self.dice.below(self.scenario.actors.len());
        Some(Moment { tick: 0, actor, pose: self.scenario.actors.get(actor)?.pose })
    }

    /// The tick of some event or one beside it, or any.
    pub(super) fn tick(&mut self) -> Tick {
        let (first, last) = (self.earliest, self.scenario.duration);
        if !self.wants_edge() {
            return self.dice.whole(first, last);
        }
        // Much happens in the first tick, and that must not make it the likeliest.
        let ticks = self.moments.chunk_by(|a, b| a.tick == b.tick).map(|it| it[0].tick);
        let mut ticks = ticks.filter(|tick| *tick >= first);
        let Some(tick) = ticks.nth(self.dice.below(ticks.clone().count())) else {
            return self.dice.whole(first, last);
        };
        (tick + self.dice.whole(0, 3)).saturating_sub(1).min(last)
    }

    pub(super) fn anywhere(&mut self, Bounds { min, max }: Bounds) -> Vec3 {
        let [x, z] = [(min.x, max.x), (min.z, max.z)]
            .map(|(low, high)| self.dice.between(low.into(), high.into()));
        let heights = self.scenario.world.heights();
        Vec3::from_f64([
            x,
            heights.map_or(0.0, |[low, high]| self.dice.between(low.into(), high.into())),
            z,
        ])
    }

    pub(super) fn point(&mut self, site: Site<'_>) -> Option<Point> {
        let (area, scenario) = (site.area(self.scenario), self.scenario);
        let edges = if self.wants_edge() { EDGES_TRIED } else { 0 };
        (0..PATIENCE).find_map(|tried| {
            self.occasion = None;
            let point = match site.region {
                _ if tried >= edges => self.anywhere(area),
                Some(region) if self.dice.chance(0.02) => {
                    region.nearest_on_outline(self.anywhere(area))
                }
                _ => self.edge(area)?,
            };
            Some(Point::on(&scenario.world, point)).filter(|&point| site.admits(point, scenario))
        })
    }

    pub(super) fn point_near(&mut self, old: Point, site: Site<'_>) -> Option<Point> {
        let [width, depth] = site.area(self.scenario).size();
        let way = Vec3::EAST.turned(self.dice.between(0.0, 360.0));
        let point = old.position() + way * self.dice.step(width.max(depth) / 2.0) as f32;
        Some(Point::on(&self.scenario.world, point))
            .filter(|&point| site.admits(point, self.scenario))
    }

    /// A threshold, a whole number or an end of the span; or any number in it.
    pub(super) fn number(&mut self, [low, high]: [f64; 2]) -> f64 {
        let any = self.dice.between(low, high);
        let edge = self.wants_edge().then(|| match self.dice.below(6) {
            0 => low,
            1 => high,
            2 => any.round(),
            _ => self.dice.pick(&self.subject.thresholds).map_or(any, |it| it + self.dice.hair()),
        });
        rounded(edge.filter(|it| (low..=high).contains(it)).unwrap_or(any), DECIMALS)
            .clamp(low, high)
    }

    fn choice(&mut self, name: Name, range: &Range) -> Option<Choice> {
        Some(match *range {
            Range::Inside(ref region) => {
                let site = Site { region: Some(region), room: self.subject.room(name) };
                Choice::Point(self.point(site).or_else(|| self.point(Site { room: None, ..site }))?)
            }
            Range::Between(span) => {
                let number = self.number(span);
                self.fitted(name, number, span)
            }
            Range::Ticks([low, high]) => {
                let edges = [low, high, self.tick(), self.tick()];
                let edge = self.wants_edge().then(|| edges[self.dice.below(edges.len())]);
                let edge = edge.filter(|tick| (low..=high).contains(tick));
                Choice::Time(edge.unwrap_or_else(|| self.dice.whole(low, high)))
            }
            Range::OneOf(ref values) => Choice::Written(self.dice.pick(values)?.clone()),
        })
    }

    fn near(&mut self, name: Name, range: &Range, old: &Choice) -> Option<Choice> {
        Some(match (range, old) {
            (Range::Inside(region), &Choice::Point(point)) => {
                Choice::Point(self.point_near(
                    point,
                    Site { region: Some(region), room: self.subject.room(name) },
                )?)
            }
            (&Range::Between([low, high]), Choice::Number(number)) => {
                let number = rounded(number + self.dice.step((high - low) / 2.0), DECIMALS);
                self.fitted(name, number, [low, high])
            }
            (&Range::Ticks(span), &Choice::Time(tick)) => Choice::Time(self.tick_near(tick, span)),
            _ => return None,
        })
    }

    pub(super) fn tick_near(&mut self, tick: Tick, [low, high]: [Tick; 2]) -> Tick {
        let step = self.dice.step((high - low) as f64 / 2.0);
        tick.saturating_add_signed((step + step.signum()) as i64).clamp(low, high)
    }

    fn fitted(&self, name: Name, number: f64, [low, high]: [f64; 2]) -> Choice {
        Choice::Number(match self.subject.whole.contains(&name) {
            true => number.round().min(high.floor()).max(low.ceil()) + 0.0,
            false => number.clamp(low, high),
        })
    }
}
