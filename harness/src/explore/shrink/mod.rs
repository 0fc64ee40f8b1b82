//! Cuts a finding down to what it needs.
//!
//! The danger is to arrive at another fault, or at none: with no walls left, any guard sees any
//! thief. So a part of the scenario goes only if the failure keeps its tick and its cause, and if
//! the *controls*, variations that passed, still do.

use std::cell::Cell;
use std::path::Path;
use std::time::Instant;

use stakeout_ai::Tick;
use stakeout_ai::yaml::same_word;

use super::disturb::footing;
use super::draft::{Draft, Inline, name_places};
use super::draw::Site;
use super::search::Found;
use super::trial::{Symptom, Wanted};
use super::variation::{Act, Choice, DECIMALS, Point, Variation, rounded, time};
use super::yaml::{Yaml, parse};
use super::{Finding, Subject};
use crate::scenario::{Case, Range, Scenario, Thing};

/// The work that one finding may take, in ticks of one actor and bytes read. Unlike a time, it is
/// the same on every machine.
const WORK: u64 = 60_000_000;

/// The maps and lists from which entries may go, by their keys. `*` is any key.
const PRUNED: [&[&str]; 15] = [
    &["script"],
    &["actors"],
    &["actors", "*"],
    &["types"],
    &["types", "*"],
    &["world", "walls"],
    &["world", "terrain"],
    &["world", "legend"],
    &["world"],
    &["tasks"],
    &["queries"],
    &["places"],
    &["regions"],
    &["params"],
    &[],
];

struct Shrinker<'a> {
    subject: &'a Subject<'a>,
    draft: Draft,
    variation: Variation,
    symptom: Symptom,
    controls: Vec<Variation>,
    work: Cell<u64>,
    deadline: Option<Instant>,
}

impl Subject<'_> {
    pub(super) fn shrink(
        &self,
        found: &Found,
        controls: Vec<Variation>,
        deadline: Option<Instant>,
    ) -> Finding {
        let (variation, symptom) = (found.variation.clone(), found.symptom.clone());
        let scenario = self.read(&variation).unwrap_or_else(|_| Scenario::clone(&self.first));
        let draft = |(brains, level)| {
            Draft::new(self, (&variation, &scenario), found.symptom.broke, Inline { brains, level })
        };
        let mut shrinker = Shrinker {
            subject: self,
            draft: draft((true, true)),
            variation: variation.clone(),
            symptom,
            controls,
            work: Cell::new(0),
            deadline: None,
        };
        // What can't be said in place keeps its file, which is copied.
        let mut others = [(true, false), (false, true), (false, false)].into_iter();
        while !shrinker.try_variation(variation.clone()) {
            match others.next() {
                Some(inline) => shrinker.draft = draft(inline),
                None => return Finding::new(found, &shrinker.draft, &variation, None),
            }
        }
        shrinker.deadline = deadline;
        shrinker.run();
        Finding::new(found, &shrinker.draft, &shrinker.variation, Some(shrinker.symptom))
    }
}

impl Shrinker<'_> {
    fn run(&mut self) {
        self.simplify_variation();
        self.shorten();
        self.explain();
        let mut controls = std::mem::take(&mut self.controls);
        controls.push(Variation { case: self.variation.case, ..Variation::default() });
        controls.retain(|control| self.passes(&self.draft, control));
        self.controls = controls;
        loop {
            let before = self.draft.tree.clone();
            self.thin_crowds();
            self.crop_map();
            PRUNED.iter().for_each(|keys| self.prune(keys));
            if self.draft.tree == before {
                break;
            }
        }
        self.simplify_variation();
        self.shorten();
        self.explain();
    }

    fn is_spent(&self) -> bool {
        self.work.get() > WORK || self.deadline.is_some_and(|it| Instant::now() >= it)
    }

    /// Reads the very text that would be written.
    fn read(&self, draft: &Draft, variation: &Variation) -> Option<Scenario> {
        let text = (!self.is_spent()).then(|| draft.varied(variation).to_string())?;
        self.work.set(self.work.get() + text.len() as u64);
        self.subject.loader.read(&parse(Path::new("finding.yaml"), text)?, &Case::default(), 1).ok()
    }

    fn symptoms(
        &self,
        scenario: &Scenario,
        variation: &Variation,
        wanted: Wanted,
    ) -> Option<Vec<Symptom>> {
        self.work
            .set(self.work.get() + (scenario.duration + 1) * (scenario.actors.len() as u64 + 1));
        Some(
            self.subject
                .trial(scenario, !variation.added.is_empty(), wanted, self.deadline)?
                .symptoms,
        )
    }

    fn shows(&self, draft: &Draft, variation: &Variation, wanted: Wanted) -> Option<Symptom> {
        let symptoms = self.symptoms(&self.read(draft, variation)?, variation, wanted)?;
        symptoms.into_iter().find(|symptom| symptom.reads_as(&self.symptom))
    }

    /// A control that is no longer valid, since it names what has gone, says nothing against that.
    fn passes(&self, draft: &Draft, control: &Variation) -> bool {
        self.shows(draft, control, Wanted::Verdicts).is_none() && !self.is_spent()
    }

    fn explain(&mut self) {
        if let Some(symptom) = self.shows(&self.draft, &self.variation, Wanted::Causes) {
            self.symptom = symptom;
        }
    }

    fn try_variation(&mut self, variation: Variation) -> bool {
        let Some(symptom) = self.shows(&self.draft, &variation, Wanted::Verdicts) else {
            return false;
        };
        (self.variation, self.symptom) = (variation, symptom);
        true
    }

    fn vary(&mut self, change: impl FnOnce(&mut Variation)) -> bool {
        let mut variation = self.variation.clone();
        change(&mut variation);
        self.try_variation(variation)
    }

    /// Keeps an edit of the scenario if it makes no difference to the finding.
    fn edit(&mut self, change: impl FnOnce(&mut Yaml) -> Option<()>) -> bool {
        if self.is_spent() {
            return false;
        }
        let mut draft = self.draft.clone();
        let symptom = change(&mut draft.tree)
            .and_then(|()| self.shows(&draft, &self.variation, Wanted::Causes));
        let symptom = symptom.filter(|symptom| symptom.is_explained_as(&self.symptom));
        let Some(symptom) =
            symptom.filter(|_| self.controls.iter().all(|it| self.passes(&draft, it)))
        else {
            return false;
        };
        (self.draft, self.symptom) = (draft, symptom);
        true
    }

    fn simplify_variation(&mut self) {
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
        let scenario = self.subject.written(self.variation.case);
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
        let scenario = self.subject.written(self.variation.case);
        let added = self.variation.added[index].clone();
        self.first_of(self.ticks(added.at), |it, tick| it.added[index].at = tick);
        if let Some(lasts) = added.lasts {
            let spans = [None].into_iter().chain(self.ticks(lasts).into_iter().map(Some));
            self.first_of(spans, |it, lasts| it.added[index].lasts = lasts);
        }
        for part in 0..3 {
            let acts = simpler(&self.variation.added[index].act, part, &scenario);
            self.first_of(acts, |it, act| it.added[index].act = act);
        }
    }

    /// Ends the run with the failure, or as soon after it as the file allows.
    fn shorten(&mut self) {
        let Some(scenario) = self.read(&self.draft, &self.variation) else { return };
        let (tick, second) = (self.symptom.tick(), Tick::from(self.draft.rate.hertz()));
        let ends = [tick.next_multiple_of((second / 10).max(1)), tick, tick + second];
        for end in ends.into_iter().filter(|end| *end <= scenario.duration) {
            let mut draft = self.draft.clone();
            draft.tree.set("duration", time(end, draft.rate));
            if self
                .shows(&draft, &self.variation, Wanted::Verdicts)
                .is_some_and(|it| it.tick() == tick)
            {
                return self.draft = draft;
            }
        }
    }

    fn thin_crowds(&mut self) {
        fn count(tree: &mut Yaml, index: usize) -> Option<&mut Yaml> {
            child(tree.get_mut("actors")?, index)?.get_mut("count")
        }
        for index in 0..self.draft.tree.get_mut("actors").map_or(0, |actors| size(actors)) {
            let Some(Yaml::Text(text)) = count(&mut self.draft.tree, index) else { continue };
            let Ok(mut enough) = text.parse::<u32>() else { continue };
            let mut too_few = 0;
            while too_few + 1 < enough {
                let tried = if too_few == 0 { 1 } else { too_few.midpoint(enough) };
                match self.edit(|tree| count(tree, index).map(|it| *it = Yaml::text(tried))) {
                    true => enough = tried,
                    false => too_few = tried,
                }
            }
        }
    }

    /// Takes the map away, or else rows from its south and columns from its east.
    fn crop_map(&mut self) {
        let Some(scenario) = self.read(&self.draft, &self.variation) else { return };
        let Some(tiles) = scenario.world.walls.tiles() else { return };
        let is_gone = self.edit(|tree| {
            let world = tree.get_mut("world")?;
            world.take("map").or_else(|| world.take("map_file"))?;
            world.set("size", Yaml::List(scenario.world.floor.size().map(Yaml::text).into()));
            name_places(tree, &scenario);
            Some(())
        });
        for (axis, side) in
            [tiles.rows(), tiles.columns()].into_iter().enumerate().filter(|_| !is_gone)
        {
            // A few rows fewer make a map no easier to read, only less like the original.
            let mut keep = side;
            while keep > 16 && self.edit(|tree| crop(tree, axis, keep * 2 / 3)) {
                keep = keep * 2 / 3;
            }
        }
    }

    /// Removes entries from what lies at the keys: all, then halves, and so on down to each.
    fn prune(&mut self, keys: &[&str]) {
        let (keys, each) = keys.strip_suffix(&["*"]).map_or((keys, false), |keys| (keys, true));
        let Some(outer) = find(&mut self.draft.tree, keys, None).map(|it| size(it)) else { return };
        for inner in if each { (0..outer).map(Some).collect() } else { vec![None] } {
            let left = |tree: &mut Yaml| find(tree, keys, inner).map_or(0, |it| size(it));
            let mut chunk = if each || keys.is_empty() { 1 } else { outer };
            while chunk > 0 {
                let mut end = left(&mut self.draft.tree);
                while end > 0 {
                    let start = end.saturating_sub(chunk);
                    self.edit(|tree| {
                        remove(find(tree, keys, inner)?, start..end, each || keys.is_empty())
                    });
                    end = start;
                }
                chunk /= 2;
            }
        }
    }
}

fn size(tree: &Yaml) -> usize {
    match tree {
        Yaml::List(items) => items.len(),
        Yaml::Map(entries) => entries.len(),
        _ => 0,
    }
}

fn child(tree: &mut Yaml, index: usize) -> Option<&mut Yaml> {
    let Yaml::Map(entries) = tree else { return None };
    entries.get_mut(index).map(|(_, value)| value)
}

fn find<'t>(tree: &'t mut Yaml, keys: &[&str], inner: Option<usize>) -> Option<&'t mut Yaml> {
    let outer = keys.iter().try_fold(tree, |tree, key| tree.get_mut(key))?;
    match inner {
        Some(index) => child(outer, index),
        None => Some(outer),
    }
}

/// Among `settings`, those that say what is checked stay: a finding must not turn on a lint.
fn remove(tree: &mut Yaml, range: std::ops::Range<usize>, settings: bool) -> Option<()> {
    let stays = |key: &str| settings && ["allow", "lints"].iter().any(|it| same_word(key, it));
    match tree {
        Yaml::List(items) => drop(items.drain(range)),
        Yaml::Map(entries) if !stays(&entries[range.start].0) => drop(entries.drain(range)),
        _ => return None,
    }
    Some(())
}

fn crop(tree: &mut Yaml, axis: usize, keep: usize) -> Option<()> {
    let Yaml::Text(map) = tree.get_mut("world")?.get_mut("map")? else { return None };
    let [rows, columns] = if axis == 0 { [keep, usize::MAX] } else { [usize::MAX, keep] };
    *map = map.lines().take(rows).flat_map(|row| row.chars().take(columns).chain(['\n'])).collect();
    Some(())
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

fn points(Point([x, z]): Point) -> impl Iterator<Item = Point> {
    let mut all: Vec<_> = numbers(x).flat_map(|x| numbers(z).map(move |z| Point([x, z]))).collect();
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
        (Act::Noise { position, radius, category, by }, _) => {
            points(position).map(|position| Act::Noise { position, radius, category, by }).collect()
        }
        (Act::Teleport { actor, to }, 0) => {
            let Some(Thing::Actor(index)) = scenario.names.get(actor.as_str()) else {
                return Vec::new();
            };
            let fits = |to: &Point| footing(&scenario.actors[index]).admits(*to, scenario);
            points(to).filter(fits).map(|to| Act::Teleport { actor, to }).collect()
        }
        (Act::Fact { actor, fact, value }, 0) => {
            let values = match value {
                Choice::Number(number) => numbers(number).map(Choice::Number).collect(),
                Choice::Point(point) => points(point).map(Choice::Point).collect(),
                _ => Vec::new(),
            };
            values.into_iter().map(|value| Act::Fact { actor, fact, value }).collect()
        }
        _ => Vec::new(),
    }
}
