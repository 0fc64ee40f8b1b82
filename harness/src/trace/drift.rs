//! How far the events that two traces share have moved.

use std::collections::BTreeMap;

use stakeout_ai::Rate;

use super::meaning::Event;
use super::words::number;
use crate::scenario::Topic;
use crate::text::counted;

/// More repeats than this, and than a quarter of the rest, are another pace and no drift.
const FEW: usize = 4;

/// An event in the golden trace, and in this run.
type Pair<'a> = (&'a Event<'a>, &'a Event<'a>);

pub(super) struct Drift<'a> {
    rate: Rate,
    /// The seconds at which each trace ends.
    ends: [f64; 2],
    first: Option<Pair<'a>>,
    /// The most ticks later, ticks earlier and metres away.
    most: [(f64, Option<Pair<'a>>); 3],
    /// Each actor's latest event, and the most that its delay has grown from one event to the next.
    latest: BTreeMap<&'a str, (Pair<'a>, f64)>,
    last: Option<Pair<'a>>,
    /// The repeats that only one trace has room for.
    cut: usize,
}

fn delay((was, is): Pair<'_>) -> f64 {
    is.seconds - was.seconds
}

impl<'a> Drift<'a> {
    pub(super) fn new(rate: Rate, ends: [f64; 2]) -> Self {
        Self {
            rate,
            ends,
            first: None,
            most: [(0.0, None); 3],
            latest: BTreeMap::new(),
            last: None,
            cut: 0,
        }
    }

    fn ticks(&self, seconds: f64) -> f64 {
        (seconds * f64::from(self.rate.hertz())).round()
    }

    /// Takes in the pairs of each lane, in order.
    pub(super) fn add(&mut self, was: &'a Event<'a>, is: &'a Event<'a>) {
        let (pair, ticks) = ((was, is), self.ticks(delay((was, is))));
        for (most, size) in self.most.iter_mut().zip([ticks, -ticks, was.distance(is)]) {
            if size > most.0 {
                *most = (size, Some(pair));
            }
        }
        if ticks != 0.0 && self.first.is_none_or(|(first, _)| was.index < first.index) {
            self.first = Some(pair);
        }
        let before = self
            .last
            .replace(pair)
            .filter(|(it, _)| (it.actor, it.topic) == (was.actor, was.topic));
        if was.topic != Topic::Positions {
            let (latest, growth) = self.latest.entry(was.actor).or_insert((pair, 0.0));
            *growth = growth.max((delay(pair) - before.map_or(0.0, delay)).abs());
            *latest = if latest.0.index < was.index { pair } else { *latest };
        }
    }

    /// Whether what is left of a lane is nothing, or repeats that the drift has put past an end.
    pub(super) fn explains(
        &mut self,
        left: [&[&Event<'_>]; 2],
        lane: &[Vec<&Event<'_>>; 2],
    ) -> bool {
        let (rest, other, sign) = match left {
            [[], []] => return true,
            [rest, []] => (rest, 1, 1.0),
            [[], rest] => (rest, 0, -1.0),
            _ => return false,
        };
        let Some(&(latest, growth)) = self.latest.get(rest[0].actor) else { return false };
        let late = sign * delay(latest);
        let is_repeat =
            |event: &&Event<'_>| lane[other].iter().rev().any(|it| it.what == event.what);
        let is_cut = late > 0.0
            && rest.len() <= FEW.max(lane[other].len() / 4)
            && rest[0].seconds + late + growth > self.ends[other]
            && rest.iter().all(is_repeat);
        self.cut += if is_cut { rest.len() } else { 0 };
        is_cut
    }

    /// Places are written to the centimetre.
    pub(super) fn is_within(&self, seconds: f64, metres: f64) -> bool {
        let [later, earlier, away] = self.most.map(|(size, _)| size);
        later.max(earlier) <= self.ticks(seconds) && away <= metres + 0.005
    }

    /// `up to 6 ticks later and 0.3 m away`
    pub(super) fn words(&self) -> Option<String> {
        let [later, earlier, away] = self.most.map(|(size, _)| Some(size).filter(|it| *it > 0.0));
        let ticks =
            |count: Option<f64>, way| Some(format!("{} {way}", counted(count? as u64, "tick")));
        let away = away.map(|it| format!("{} m away", number((it * 100.0).round() / 100.0)));
        let mut parts: Vec<_> = [ticks(later, "later"), ticks(earlier, "earlier"), away]
            .into_iter()
            .flatten()
            .collect();
        let last = parts.pop()?;
        let listed =
            if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) };
        let cut = (self.cut > 0).then(|| {
            format!(", which moves {} across the end of the run", counted(self.cut, "repeat"))
        });
        Some(format!("up to {listed}{}", cut.unwrap_or_default()))
    }

    /// The first event that moved in time.
    pub(super) fn first(&self) -> Option<String> {
        let (was, is) = self.first?;
        let (ticks, line) = (self.ticks(delay((was, is))), is.line);
        let (by, way) =
            (counted(ticks.abs() as u64, "tick"), if ticks > 0.0 { "later" } else { "earlier" });
        Some(format!(
            "first, {} {by} {way} (at {} s, not {} s)",
            line.gist, line.seconds, was.line.seconds
        ))
    }

    /// That event, and those that moved most.
    pub(super) fn examples(&self) -> Vec<Pair<'a>> {
        let mut pairs: Vec<_> =
            self.most.iter().filter_map(|(_, pair)| *pair).chain(self.first).collect();
        pairs.sort_by_key(|(was, _)| was.index);
        pairs.dedup_by_key(|(was, _)| was.index);
        pairs
    }
}
