//! The file that is explored, and the scenario that each variation makes of it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use stakeout_ai::geometry::Bounds;
use stakeout_ai::yaml::{Diagnostics, MapEntry, Node};
use stakeout_ai::{Name, Rate};

use super::defaults;
use super::variation::{Choice, Point, Variation};
use crate::Registry;
use crate::game::Start;
use crate::run::{Problem, play};
use crate::scenario::{
    Case, Disk, Disturbance, Footprint, Loader, Range, Scenario, ScenarioFile, Store,
};

/// The cases that are read only once at each rate.
const CASES_KEPT: usize = 64;
/// The bytes, as reckoned for their runs, past which fewer are.
const ROOM_KEPT: u64 = 256 << 20;

pub(crate) struct Subject<'r> {
    pub(super) path: PathBuf,
    pub(super) registry: &'r Registry,
    pub(super) loader: Loader<'r>,
    pub(super) file: ScenarioFile,
    pub(super) root: Node,
    /// The first case, as written.
    pub(crate) first: Arc<Scenario>,
    /// The parameters that must be whole numbers, such as a `count`.
    pub(super) whole: BTreeSet<Name>,
    /// The parameters at which an actor starts, each with its radius.
    starts: Vec<(Name, f32)>,
    /// The ranges of senses, and the numbers in brains' conditions.
    pub(super) thresholds: Vec<f64>,
    /// The file's own, or if it neither varies nor disturbs, those that suit it.
    pub(crate) disturb: Vec<(Disturbance, Vec<Name>)>,
    /// The actors and crowds that have no mind of their own.
    pub(super) pawns: Vec<Name>,
    /// Points that no agent can walk to.
    pub(super) refuges: Vec<Point>,
    /// Those to draw from, with the file's own as nothing.
    pub(super) rates: Vec<Option<Rate>>,
    /// By case and by the hertz of each of those.
    kept: BTreeMap<(usize, Option<u32>), OnceLock<Arc<Scenario>>>,
}

impl<'r> Subject<'r> {
    pub(crate) fn load(path: &Path, registry: &'r Registry) -> Result<Self, Diagnostics> {
        Self::load_from(path, registry, &Disk)
    }

    pub(crate) fn load_from(
        path: &Path,
        registry: &'r Registry,
        store: &'r dyn Store,
    ) -> Result<Self, Diagnostics> {
        let loader = Loader::with_store(registry.catalog(), store).for_games(&registry.games);
        let file = loader.load(path);
        let Some(root) = file.root.clone() else { return Err(file.diagnostics) };
        let first = loader.case(&file, 0)?;
        let (path, thresholds) = (path.to_owned(), thresholds(&first));
        let (whole, starts, refuges) = Default::default();
        let (pawns, merged) = (defaults::pawns(&first), loader.merged(&root, &file.cases[0]));
        let (disturb, rates) =
            (defaults::disturbances(&first, &pawns), defaults::rates(&first, &merged));
        let size = (ROOM_KEPT / Footprint::of(&first).total().max(1)) as usize;
        let cases = 0..file.cases().min(CASES_KEPT).min(size.max(1));
        let keys = cases.flat_map(|case| rates.iter().map(move |it| (case, it.map(Rate::hertz))));
        let kept = keys.map(|key| (key, OnceLock::new())).collect();
        let mut subject = Self {
            path,
            registry,
            loader,
            file,
            root,
            first,
            whole,
            starts,
            thresholds,
            disturb,
            pawns,
            refuges,
            rates,
            kept,
        };
        if subject.disturb.iter().any(|(kind, _)| *kind == Disturbance::Player) {
            subject.refuges = defaults::refuges(&subject.first, registry).unwrap_or_default();
        }
        subject.probe();
        Ok(subject)
    }

    /// Learns what each parameter is used for, by giving it an odd value.
    fn probe(&mut self) {
        let first = Arc::clone(&self.first);
        for (name, range) in &first.exploring.vary {
            let with = |value| {
                self.read(&Variation { values: vec![(*name, value)], ..Variation::default() })
            };
            match range {
                &Range::Between([low, high]) if high.floor() > low.ceil() => {
                    let is_refused = |number: f64| with(Choice::Number(number)).is_err();
                    if is_refused(high.floor() - 0.5) && !is_refused(high.floor()) {
                        self.whole.insert(*name);
                    }
                }
                Range::Inside(region) => {
                    let Bounds { min, max } = region.bounds();
                    let point = Point::from(min + (max - min) * 0.4321);
                    let actors = with(Choice::Point(point)).map(|it| it.actors).unwrap_or_default();
                    let there = actors.iter().filter(|it| it.pose.position() == point.position());
                    self.starts.extend(
                        there.map(|it| it.kind.radius).reduce(f32::max).map(|it| (*name, it)),
                    );
                }
                _ => {}
            }
        }
    }

    /// Why its game can't get through even the first tick, which no search would add to.
    pub(crate) fn false_start(&self) -> Option<Problem> {
        let first = self
            .first
            .origin
            .is_game()
            .then(|| Scenario { duration: 0, ..Scenario::clone(&self.first) })?;
        let take = self.registry.games.play(&first, Start::Any);
        play(&take, &self.path, self.registry, |_| ControlFlow::Continue(())).err().map(|it| *it)
    }

    pub(crate) fn cases(&self) -> usize {
        self.file.cases()
    }

    pub(crate) fn warnings(&self) -> &Diagnostics {
        &self.file.diagnostics
    }

    /// Whether a run can differ from one of the file's cases.
    pub(crate) fn varies(&self) -> bool {
        !(self.first.exploring.vary.is_empty() && self.disturb.is_empty())
    }

    /// The room that a parameter's point needs, if an actor starts there.
    pub(super) fn room(&self, parameter: Name) -> Option<f32> {
        self.starts.iter().find(|(name, _)| *name == parameter).map(|(_, radius)| *radius)
    }

    /// A variation's case as it is written, at its rate. One that proves invalid says so when it is run.
    pub(super) fn written(&self, variation: &Variation) -> Arc<Scenario> {
        self.kept(variation).cloned().unwrap_or_else(|| self.read_case(variation))
    }

    /// The same, if it is one that is kept.
    pub(super) fn kept(&self, variation: &Variation) -> Option<&Arc<Scenario>> {
        let kept = self.kept.get(&(variation.case, variation.rate.map(Rate::hertz)))?;
        Some(kept.get_or_init(|| self.read_case(variation)))
    }

    fn read_case(&self, &Variation { case, rate, .. }: &Variation) -> Arc<Scenario> {
        let written = match rate {
            None => self.loader.case(&self.file, case),
            Some(_) => self.read(&Variation { case, rate, ..Variation::default() }).map(Arc::new),
        };
        written.unwrap_or_else(|_| Arc::clone(&self.first))
    }

    pub(super) fn rate(&self, variation: &Variation) -> Rate {
        let own = || if self.cases() == 1 { self.first.rate } else { self.written(variation).rate };
        variation.rate.unwrap_or_else(own)
    }

    /// The variation's case, with its values.
    pub(super) fn case(&self, variation: &Variation) -> Case {
        let (mut case, rate) = (self.file.cases[variation.case].clone(), self.rate(variation));
        let vary = self.root.get("vary");
        for (name, choice) in &variation.values {
            // An error in a value that was drawn points at its range.
            let range = vary.and_then(|vary| vary.get(name.as_str())).or(vary);
            let place = range.unwrap_or(&self.root).place();
            let value = match choice {
                Choice::Written(node) => node.clone(),
                _ => choice.to_yaml(rate).to_node(place),
            };
            case.params.retain(|entry| entry.name() != name.as_str());
            case.params.push(MapEntry::new(Node::scalar(place, name.as_str()), value));
        }
        case
    }

    /// As `read`, after dropping each disturbance that a file could not hold: its actor has yet to
    /// spawn, or the values have done away with it.
    pub(super) fn settle(&self, variation: &mut Variation) -> Result<Scenario, Diagnostics> {
        self.read(variation).or_else(|_| {
            let mut drawn = std::mem::take(&mut variation.added);
            drawn.sort_by_key(|it| it.at);
            let mut scenario = self.read(variation)?;
            for added in drawn {
                variation.added.push(added);
                match self.read(variation) {
                    Ok(with_it) => scenario = with_it,
                    Err(_) => _ = variation.added.pop(),
                }
            }
            Ok(scenario)
        })
    }

    pub(super) fn read(&self, variation: &Variation) -> Result<Scenario, Diagnostics> {
        let case = self.case(variation);
        let (root, place) = (self.loader.merged(&self.root, &case), self.root.place());
        let script = root.get("script").filter(|script| !script.is_null());
        let named = script.and_then(|it| self.first.params.get(it.text()?.strip_prefix('$')?));
        let script = named.or(script).map(|it| it.items().unwrap_or(std::slice::from_ref(it)));
        let added = variation.script(self.rate(variation));
        let added = added.iter().map(|entry| entry.to_node(place));
        let script: Vec<_> = script.unwrap_or_default().iter().cloned().chain(added).collect();
        let kept = root.entries().unwrap_or_default().iter().cloned();
        let entries = kept.filter(|entry| !entry.key.is("script") && !entry.key.is("include"));
        let script = MapEntry::new(Node::scalar(place, "script"), Node::list(place, script));
        let rate = variation.rate.map(|rate| Node::scalar(place, &rate.hertz().to_string()));
        let rate = rate.map(|rate| MapEntry::new(Node::scalar(place, "rate"), rate));
        let root = Node::map(place, entries.chain([script]).chain(rate).collect::<Vec<_>>());
        let is_alike = variation.values.is_empty() && !variation.added.is_empty();
        let alike = is_alike.then(|| self.kept(variation)).flatten().filter(|it| {
            it.origin.is_runtime() && it.case == case.label && it.rate == self.rate(variation)
        });
        self.loader.read(&root, &case, self.cases(), alike.map_or(&[], |it| &it.actors))
    }
}

fn thresholds(scenario: &Scenario) -> Vec<f64> {
    let mut numbers = Vec::new();
    for kinds in scenario.actors.chunk_by(|a, b| Arc::ptr_eq(&a.kind, &b.kind)) {
        let kind = &kinds[0].kind;
        let ranges = kind.profile.sensors.iter().flat_map(|it| [it.range, it.lose_range]);
        numbers.extend(ranges.chain([kind.profile.share]).flatten().map(f64::from));
        let conditions = kind.brain.iter().flat_map(|it| it.parts()).flat_map(|it| &it.condition);
        let words =
            conditions.flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '.'));
        numbers.extend(words.filter_map(|word| word.parse::<f64>().ok()));
    }
    numbers.retain(|number| number.abs() < 1e9);
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers
}
