//! Makes a finding's variation plainer: fewer disturbances, and rounder values.

use stakeout_ai::Tick;

use super::Shrinker;
use crate::explore::disturb::{FOOTING, footing};
use crate::explore::draw::Site;
use crate::explore::variation::{Act, Choice, DECIMALS, Point, Variation, rounded};
use crate::scenario::{Range, Scenario, Thing};

impl Shrinker<'_> {
    fn vary(&mut self, change: impl FnOnce(&mut Variation)) -> bool {
        let mut variation = self.variation.clone();
        change(&mut variation);
        self.try_variation(variation)
    }

    pub(super) fn simplify_variation(&mut self) {
        let mut count = usize::MAX;
        while self.variation.added.len() < count {
            count = self.variation.added.len();
            (0..count).rev().for_each(|index| _ = self.vary(|it| _ = it.added.remove(index)));
        }
        for index in (0..self.variation.values.len()).rev() {
            if !self.vary(|it| _ = it.values.remove(index)) {
                self.round_value(index);
            }
        }
        let mut by_time: Vec<_> = (0..self.variation.added.len()).collect();
        by_time.sort_by_key(|&index| self.variation.added[index].at);
        by_time.into_iter().for_each(|index| self.simplify_added(index));
    }

    /// Keeps the first of some values that still shows the finding.
    fn first_of<T>(
        &mut self,
        values: impl IntoIterator<Item = T>,
        put: impl Fn(&mut Variation, T),
    ) {
        let _ = values.into_iter().any(|value| self.vary(|variation| put(variation, value)));
    }

    /// A rounder value that is still within what the file allows.
    fn round_value(&mut self, index: usize) {
        let scenario = self.subject.written(&self.variation);
        let (name, value) = self.variation.values[index].clone();
        let Some((_, range)) = scenario.exploring.vary.iter().find(|(it, _)| *it == name) else {
            return;
        };
        let rounder: Vec<_> = match (value, range) {
            (Choice::Point(point), Range::Inside(region)) => {
                let site = Site { region: Some(region), room: self.subject.room(name) };
                points(point).filter(|it| site.admits(*it, &scenario)).map(Choice::Point).collect()
            }
            (Choice::Number(number), &Range::Between([low, high])) => {
                numbers(number).filter(|it| (low..=high).contains(it)).map(Choice::Number).collect()
            }
            (Choice::Time(tick), &Range::Ticks([low, high])) => {
                let ticks = [low].into_iter().chain(self.ticks(tick));
                ticks.filter(|it| (low..=high).contains(it)).map(Choice::Time).collect()
            }
            _ => return,
        };
        self.first_of(rounder, |variation, value| variation.values[index].1 = value);
    }

    /// Earlier and rounder ticks, the best first.
    fn ticks(&self, tick: Tick) -> Vec<Tick> {
        let second = Tick::from(self.draft.rate.hertz());
        let steps = [second, second / 2, second / 10].map(|step| step.max(1));
        let rounder =
            steps.into_iter().flat_map(|step| [tick / step * step, tick.next_multiple_of(step)]);
        let early = [0, second, tick / 4 / second * second, tick / 2 / second * second];
        let mut ticks: Vec<_> = early
            .into_iter()
            .filter(|it| *it < tick)
            .chain(rounder)
            .take_while(|it| *it != tick)
            .collect();
        ticks.dedup();
        ticks
    }

    fn simplify_added(&mut self, index: usize) {
        let scenario = self.subject.written(&self.variation);
        let added = self.variation.added[index].clone();
        self.first_of(self.ticks(added.at), |it, tick| it.added[index].at = tick);
        if added.every.is_some()
            && self.vary(|it| (it.added[index].every, it.added[index].lasts) = (None, None))
        {
            return self.simplify_added(index);
        }
        if let Some(lasts) = added.lasts {
            let spans = [None].into_iter().chain(self.ticks(lasts).into_iter().map(Some));
            self.first_of(spans, |it, lasts| it.added[index].lasts = lasts);
        }
        for part in 0..4 {
            let acts = simpler(&self.variation.added[index].act, part, &scenario);
            self.first_of(acts, |it, act| it.added[index].act = act);
        }
    }
}

/// Rounder numbers, the roundest first, and last the number itself.
fn numbers(number: f64) -> impl Iterator<Item = f64> {
    let halves = rounded(number * 2.0, 0) / 2.0;
    let whole = [rounded(number, 0), number.floor() + 0.0, number.ceil() + 0.0, halves];
    let mut all: Vec<_> =
        whole.into_iter().chain((1..DECIMALS).map(|it| rounded(number, it))).collect();
    all.truncate(all.iter().position(|it| *it == number).unwrap_or(all.len()));
    all.push(number);
    all.into_iter()
}

fn points(Point([x, z], y): Point) -> impl Iterator<Item = Point> {
    let mut all: Vec<_> =
        numbers(x).flat_map(|x| numbers(z).map(move |z| Point([x, z], y))).collect();
    let decimals = |number: f64| (0..DECIMALS).filter(|it| rounded(number, *it) != number).count();
    all.sort_by_key(|point| point.0.map(decimals).iter().sum::<usize>());
    let mut distinct = Vec::new();
    all.into_iter().filter(move |point| {
        let is_new = !distinct.contains(point);
        distinct.push(*point);
        is_new
    })
}

/// Simpler forms of one of an action's parts, the best first.
fn simpler(act: &Act, part: usize, scenario: &Scenario) -> Vec<Act> {
    match (act.clone(), part) {
        (Act::Noise { position, radius, category, by }, 0) => {
            let plainer = [(None, None), (category, None), (None, by)].into_iter();
            plainer.map(|(category, by)| Act::Noise { position, radius, category, by }).collect()
        }
        (Act::Noise { position, radius, category, by }, 1) => {
            let radii = [(radius / 10.0).ceil() * 10.0].into_iter().chain(numbers(radius));
            radii.map(|radius| Act::Noise { position, radius, category, by }).collect()
        }
        (Act::Noise { position, radius, category, by }, 2) => {
            points(position).map(|position| Act::Noise { position, radius, category, by }).collect()
        }
        (Act::Teleport { actor, to }, 0) => {
            let Some(Thing::Actor(index)) = scenario.names.get(actor.as_str()) else {
                return Vec::new();
            };
            let fits = |to: &Point| footing(&scenario.actors[index]).admits(*to, scenario);
            points(to).filter(fits).map(|to| Act::Teleport { actor, to }).collect()
        }
        (Act::Walk { actor, to }, part) if part < to.len() => {
            let rounder = points(to[part]).filter(|it| FOOTING.admits(*it, scenario));
            let with = |point| [&to[..part], &[point], &to[part + 1..]].concat();
            rounder.map(|point| Act::Walk { actor, to: with(point) }).collect()
        }
        (Act::Fact { actor, squad, fact, value }, 0) => {
            let values = match value {
                Choice::Number(number) => numbers(number).map(Choice::Number).collect(),
                Choice::Point(point) => points(point).map(Choice::Point).collect(),
                _ => Vec::new(),
            };
            values.into_iter().map(|value| Act::Fact { actor, squad, fact, value }).collect()
        }
        _ => Vec::new(),
    }
}
