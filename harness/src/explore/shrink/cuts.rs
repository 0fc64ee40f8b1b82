//! Cuts from a finding's scenario whatever makes no difference to it.

use stakeout_ai::Tick;
use stakeout_ai::yaml::same_word;

use super::Shrinker;
use crate::explore::draft::name_places;
use crate::explore::trial::Wanted;
use crate::explore::variation::time;
use crate::explore::yaml::Yaml;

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

impl Shrinker<'_> {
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

    /// Ends the run with the failure, or as soon after it as the file allows.
    pub(super) fn shorten(&mut self) {
        let Some(scenario) = self.read(&self.draft, &self.variation) else { return };
        let (tick, second) = (self.symptom.tick(), Tick::from(self.draft.rate.hertz()));
        let ends = [tick.next_multiple_of((second / 10).max(1)), tick, tick + second];
        // One that came after the end is brought inside the run, where a replay can show it.
        for end in
            ends.into_iter().filter(|end| *end <= scenario.duration || tick > scenario.duration)
        {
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

    pub(super) fn thin_crowds(&mut self) {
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
    pub(super) fn crop_map(&mut self) {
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

    pub(super) fn prune_all(&mut self) {
        PRUNED.iter().for_each(|keys| self.prune(keys));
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
    let stays =
        |key: &str| settings && ["allow", "lints", "game"].iter().any(|it| same_word(key, it));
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
