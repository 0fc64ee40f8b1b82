//! Opens scenario files and what they name, and keeps what several of them share.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use stakeout_ai::brain::{self, Catalog};
use stakeout_ai::query;
use stakeout_ai::yaml::{Diagnostics, Node, Parsed, Place, Reader};

use super::brains::Brains;
use super::cases::{self, Case};
use super::disk::{Disk, Store};
use super::level::mesh::{Model, Placing};
use super::level::{self, Choice, Fault, Level};
use super::read::{self, Sources};
use super::{Actor, Scenario, unused};
use crate::game::{Games, Log};

/// The [`weight`] of the cases that a file keeps once they are read. The rest are read again.
const WEIGHT_KEPT: usize = 20_000;
/// The [`weight`] of the cases that are validated before any runs: about a second's work.
const WEIGHT_VALIDATED: usize = 1_000_000;
/// The same for `check`, which has no run in which to validate the rest.
const WEIGHT_CHECKED: usize = 5 * WEIGHT_VALIDATED;
/// How many values a reader gets through for each unit of [`weight`].
const VALUES_A_MICROSECOND: usize = 16;
/// After this many invalid cases, the rest would only say the same.
const INVALID_CASES: usize = 20;
/// The cells of all the levels that are kept.
const CELLS_KEPT: usize = 1 << 25;
const MODELS_KEPT: usize = 8;

/// Reads files for any number of threads. It keeps the brains, parts and maps that it has read,
/// so after files have changed it takes a new one.
pub(crate) struct Loader<'a> {
    catalog: &'a Catalog,
    store: &'a dyn Store,
    /// With any, a file has a case for each.
    logs: Vec<Arc<Log>>,
    is_in_engine: bool,
    parsed: Parsed,
    brains: Brains,
    levels: Mutex<BTreeMap<(PathBuf, Choice), Shared<Level>>>,
    /// The latest few, each with its path and its placing.
    models: Mutex<Vec<(PathBuf, Placing, Shared<Model>)>>,
}

type Shared<T> = Arc<LevelFile<T>>;

struct LevelFile<T> {
    level: Result<Arc<T>, Fault>,
    /// The other files that it named.
    beside: Vec<PathBuf>,
}

/// A file that has been read.
pub(crate) struct ScenarioFile {
    pub(crate) name: String,
    pub(crate) tags: Vec<String>,
    /// Whether its YAML parsed, so that its name and tags are its own.
    pub(crate) parsed: bool,
    pub(crate) diagnostics: Diagnostics,
    /// Every other file that was asked for, found or not.
    pub(crate) dependencies: Vec<PathBuf>,
    /// The file's own tree, if it is a valid scenario.
    pub(crate) root: Option<Node>,
    pub(crate) cases: Vec<Case>,
    /// The first few cases.
    kept: Vec<Arc<Scenario>>,
}

impl ScenarioFile {
    /// How many runs it asks for: none if it is invalid or no scenario.
    pub(crate) fn cases(&self) -> usize {
        self.cases.len()
    }
}

impl<'a> Loader<'a> {
    /// A loader of files on disk, which may use the game's own parts in `catalog`.
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        Self::with_store(catalog, &Disk)
    }

    pub(crate) fn with_store(catalog: &'a Catalog, store: &'a dyn Store) -> Self {
        let (logs, is_in_engine, parsed, brains, levels, models) = Default::default();
        Self { catalog, store, logs, is_in_engine, parsed, brains, levels, models }
    }

    /// Reads each scenario as one for its `engine`, if the command line asks for that.
    pub(crate) fn for_games(self, games: &Games) -> Self {
        Self { is_in_engine: games.in_engine, ..self }
    }

    /// Reads each file as rules for these logs, if there are any.
    pub(crate) fn judging(self, logs: Vec<Arc<Log>>) -> Self {
        Self { logs, ..self }
    }

    /// Reads a scenario. Of very many large cases, the later ones are validated only when
    /// [asked for](Self::case).
    pub(crate) fn load(&self, path: &Path) -> ScenarioFile {
        self.open(path, |reading, root, file| reading.scenario(root, file, WEIGHT_VALIDATED))
    }

    /// Validates a scenario, a brain, a query or a part, whichever the file's name says it is.
    pub(crate) fn check(&self, path: &Path) -> ScenarioFile {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        self.open(path, |reading, root, file| {
            let Reading { reader, sources } = reading;
            if name.contains(".brain.") {
                brain::read(reader, root, None, false, &self.catalog.clone().with_any_task());
            } else if name.contains(".query.") {
                query::read(reader, root, self.catalog.parts(), None);
            } else if name.contains(".part.") {
                reader.partly(|reader| read::case(reader, sources, root, &Case::default(), 1));
            } else {
                reading.scenario(root, file, WEIGHT_CHECKED);
            }
        })
    }

    pub(crate) fn brain(&self, path: &Path) -> Option<stakeout_ai::Brain> {
        let (mut brain, catalog) = (None, self.catalog.clone().with_any_task());
        self.open(path, |it, root, _| {
            brain = brain::read(&mut it.reader, root, None, false, &catalog)
        });
        brain
    }

    /// One of a valid file's cases.
    pub(crate) fn case(
        &self,
        file: &ScenarioFile,
        index: usize,
    ) -> Result<Arc<Scenario>, Diagnostics> {
        match (file.kept.get(index), &file.root) {
            (Some(scenario), _) => Ok(Arc::clone(scenario)),
            (None, Some(root)) => {
                self.read(root, &file.cases[index], file.cases(), &[]).map(Arc::new)
            }
            (None, None) => Err(file.diagnostics.clone()),
        }
    }

    /// The scenario that a file's tree makes with a case's parameters, as one of `cases` runs. `cast`
    /// is empty, or else has the actors of one that differs only in its script.
    pub(crate) fn read(
        &self,
        root: &Node,
        case: &Case,
        cases: usize,
        cast: &[Actor],
    ) -> Result<Scenario, Diagnostics> {
        let Reading { mut reader, sources } = self.reading();
        let sources = Recorded { cast, ..sources };
        read::case(&mut reader, &sources, root, case, cases).ok_or_else(|| reader.finish())
    }

    /// A valid file's tree, with what it includes in that case merged in.
    pub(crate) fn merged(&self, root: &Node, case: &Case) -> Node {
        read::merged(&mut self.reading().reader, root, case)
    }

    /// The tree of another file, or nothing if it does not parse.
    pub(crate) fn tree(&self, path: &Path) -> Option<Node> {
        self.reading().reader.parse(path, self.store.read(path).ok()?)
    }

    fn reading(&self) -> Reading<'_> {
        let sources = Recorded { loader: self, maps: RefCell::default(), cast: &[] };
        Reading { reader: Reader::new(self.store).sharing(&self.parsed), sources }
    }

    fn open(
        &self,
        path: &Path,
        read: impl FnOnce(&mut Reading<'_>, &Node, &mut ScenarioFile),
    ) -> ScenarioFile {
        let (tags, diagnostics, dependencies, root, cases, kept) = Default::default();
        let name = read::default_name(path);
        let mut file = ScenarioFile {
            name,
            tags,
            parsed: false,
            diagnostics,
            dependencies,
            root,
            cases,
            kept,
        };
        let mut reading = self.reading();
        let root = match self.store.read(path) {
            Ok(bytes) => reading.reader.parse(path, bytes),
            Err(error) => {
                reading.reader.unreadable(&Node::invalid(Place::in_file(path)), path, &error)
            }
        };
        if let Some(root) = root {
            file.parsed = true;
            read(&mut reading, &root, &mut file);
        }
        let Reading { reader, sources } = reading;
        file.dependencies =
            reader.opened().map(Path::to_owned).chain(sources.maps.take()).collect();
        file.diagnostics = reader.finish();
        file
    }

    fn levels(&self) -> MutexGuard<'_, BTreeMap<(PathBuf, Choice), Shared<Level>>> {
        self.levels.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn level_file<T>(
        &self,
        path: &Path,
        read: impl FnOnce(Vec<u8>, level::Beside) -> Result<T, Fault>,
    ) -> io::Result<Shared<T>> {
        let beside = RefCell::new(Vec::new());
        let level = read(self.store.read_map(path)?, &|other| {
            let other = self.store.locate(&path.parent().unwrap_or(path).join(other));
            beside.borrow_mut().push(other.clone());
            self.store.read_map(&other)
        });
        Ok(Arc::new(LevelFile { level: level.map(Arc::new), beside: beside.take() }))
    }

    fn model(&self, path: &Path, placing: Placing) -> io::Result<Shared<Model>> {
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., file)) = models.iter().find(|it| it.0 == path && it.1 == placing) {
            return Ok(Arc::clone(file));
        }
        let file =
            self.level_file(path, |bytes, beside| Model::read(path, bytes, placing, beside))?;
        models.truncate(MODELS_KEPT);
        models.insert(0, (path.to_owned(), placing, Arc::clone(&file)));
        Ok(file)
    }

    fn level(&self, path: &Path, choice: &Choice) -> io::Result<Shared<Level>> {
        let key = (path.to_owned(), choice.clone());
        if let Some(file) = self.levels().get(&key) {
            return Ok(Arc::clone(file));
        }
        let file =
            self.level_file(path, |bytes, beside| level::read(path, bytes, choice, beside))?;
        let mut levels = self.levels();
        let cells = levels
            .values()
            .flat_map(|file| &file.level)
            .map(|level| level.costs.len().max(1 << 16));
        if cells.sum::<usize>() > CELLS_KEPT {
            levels.clear();
        }
        levels.insert(key, Arc::clone(&file));
        Ok(file)
    }
}

/// The reading of one file.
struct Reading<'a> {
    reader: Reader<'a>,
    sources: Recorded<'a>,
}

impl Reading<'_> {
    fn scenario(&mut self, root: &Node, file: &mut ScenarioFile, weight_validated: usize) {
        let reader = &mut self.reader;
        let merged = reader.partly(|reader| read::merged(reader, root, &Case::default()));
        let cases = cases::read(reader, &merged);
        let Some(first) = cases.first() else {
            // The parameters that its cases would have given are not missing too.
            reader.partly(|reader| read::case(reader, &self.sources, root, &Case::default(), 1));
            return;
        };
        if reader.errors() == 0 {
            unused::refuse(reader, root, &merged, &cases);
        }
        read::title(reader, &merged, first, &mut file.name, &mut file.tags);
        if merged.get("tags").is_some_and(|tags| tags.to_string().contains('$')) {
            // The file has every tag that one of its cases has.
            let mut all = BTreeSet::new();
            for case in &cases {
                let mut tags = Vec::new();
                reader.partly(|it| read::title(it, &merged, case, &mut String::new(), &mut tags));
                all.extend(tags);
            }
            file.tags = all.into_iter().collect();
        }
        let cases = cases::with_logs(reader, root, cases, &self.sources.loader.logs);
        let (mut read_so_far, mut invalid) = (0, 0);
        for (case, number) in cases.iter().zip(1..) {
            let scenario = read::case(reader, &self.sources, root, case, cases.len());
            read_so_far +=
                reader.spent() / VALUES_A_MICROSECOND + scenario.as_ref().map_or(0, weight);
            let Some(scenario) = scenario else {
                invalid += 1;
                if invalid == INVALID_CASES || read_so_far > WEIGHT_VALIDATED / 10 {
                    break;
                } else {
                    continue;
                }
            };
            if file.kept.is_empty() || read_so_far <= WEIGHT_KEPT {
                file.kept.push(Arc::new(scenario));
            }
            if read_so_far > weight_validated && number < cases.len() {
                // Values are mostly listed in order, so the last case is the likeliest to pass a limit.
                read::case(reader, &self.sources, root, &cases[cases.len() - 1], cases.len());
                if weight_validated == WEIGHT_CHECKED && number + 1 < cases.len() {
                    let message = format!(
                        "of these large cases, only the first {number} and the last are validated ahead"
                    );
                    reader
                        .warn(merged.get("cases").unwrap_or(root), message)
                        .fix("`run` validates each as it comes to it".to_owned());
                }
                break;
            }
        }
        match reader.errors() {
            0 => (file.root, file.cases) = (Some(root.clone()), cases),
            _ => file.kept.clear(),
        }
    }
}

/// Roughly the microseconds that a case takes to build from its values, and in proportion to its
/// memory.
fn weight(scenario: &Scenario) -> usize {
    let walls = &scenario.world.walls;
    let tiles = walls.tiles().map_or(0, |tiles| tiles.columns() * tiles.rows());
    let entries = scenario.script.len() + scenario.expect.len() + scenario.invariants.len();
    50 + scenario.names.things.len() + entries + tiles / 64
}

/// The loader's sources, with a note of each map that was asked for.
struct Recorded<'a> {
    loader: &'a Loader<'a>,
    maps: RefCell<BTreeSet<PathBuf>>,
    cast: &'a [Actor],
}

impl Sources for Recorded<'_> {
    fn catalog(&self) -> &Catalog {
        self.loader.catalog
    }

    fn is_in_engine(&self) -> bool {
        self.loader.is_in_engine
    }

    fn cast(&self) -> &[Actor] {
        self.cast
    }

    fn brains(&self) -> &Brains {
        &self.loader.brains
    }

    fn level(&self, path: &Path, choice: &Choice) -> io::Result<Result<Arc<Level>, Fault>> {
        self.maps.borrow_mut().insert(path.to_owned());
        let file = self.loader.level(path, choice)?;
        self.maps.borrow_mut().extend(file.beside.iter().cloned());
        Ok(file.level.clone())
    }

    fn model(&self, path: &Path, placing: Placing) -> io::Result<Result<Arc<Model>, Fault>> {
        self.maps.borrow_mut().insert(path.to_owned());
        let file = self.loader.model(path, placing)?;
        self.maps.borrow_mut().extend(file.beside.iter().cloned());
        Ok(file.level.clone())
    }
}
