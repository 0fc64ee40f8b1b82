//! Maps in every format, read to one form. Lengths here are in tiles, from the level's top-left.

mod drawn;
mod ldtk;
mod moving_ai;
#[cfg(test)]
mod tests;
mod tiled;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use stakeout_ai::geometry::Tiles;
use stakeout_ai::yaml::{decode, grouped, is_name, listed, quoted, suggest};

pub(super) use drawn::{Legend, Tile, draw};

/// The most walls that a world may have, not counting a map's tiles.
pub(super) const MAX_WALLS: usize = 100_000;
/// The most objects, layers and corners that a level file may have.
const MAX_PARTS: usize = 1_000_000;
/// The cost of a tile that can't be entered.
pub(super) const SOLID: u8 = 0;

pub(super) type Point = [f64; 2];

/// A grid of tiles, and what stands on it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Level {
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// Each tile's cost or [`SOLID`], row by row.
    pub(super) costs: Vec<u8>,
    /// The walls that are not whole tiles, and those that have names.
    pub(super) walls: Vec<LevelWall>,
    /// In file order. A name may repeat.
    pub(super) places: Vec<(String, Point)>,
    pub(super) warnings: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct LevelWall {
    pub(super) name: Option<String>,
    /// The layer that it is on, which names it when it has no name of its own.
    pub(super) layer: String,
    pub(super) outlines: Vec<Outline>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Outline {
    Box(Point, Point),
    Polygon(Vec<Point>),
    /// An open chain of straight lines.
    Line(Vec<Point>),
}

/// Which part of a level file to read, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Choice {
    pub(super) level: Option<String>,
    pub(super) solid: Option<Vec<String>>,
    pub(super) legend: Legend,
}

/// What is wrong with a level.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fault {
    /// The key of the scenario to point at.
    pub(super) key: &'static str,
    pub(super) message: String,
    pub(super) help: Option<String>,
    /// The line and column of the level's text, from 1.
    pub(super) at: Option<[usize; 2]>,
}

type Result<T> = std::result::Result<T, Fault>;

/// Gets the bytes of a file, by its path from the level file's folder.
pub(super) type Beside<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

impl Fault {
    fn new(message: impl Into<String>) -> Self {
        Self { key: "path", message: message.into(), help: None, at: None }
    }

    fn about(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn at(self, line: usize, column: usize) -> Self {
        Self { at: Some([line, column]), ..self }
    }

    fn at_byte(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        self.at(before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    /// Says which part of the level, or which other file, it was found in.
    fn within(self, part: &str) -> Self {
        Self { message: format!("{part}: {}", self.message), ..self }
    }

    /// Moves its line into its message, since the line is one of another file.
    fn in_file(self, path: &str) -> Self {
        let line = self.at.map_or(String::new(), |[line, column]| format!(":{line}:{column}"));
        Self { at: None, ..self.within(&format!("in `{path}{line}`")) }
    }

    /// There is no `what` of that name. The help lists those that there are.
    fn missing(key: &'static str, what: &str, name: &str, known: &[&str]) -> Self {
        let all = match known {
            [] => format!("it has no {what} at all"),
            _ => format!("its {what}s are {}", listed(known.iter().copied(), "and")),
        };
        let guess = suggest(name, known.iter().copied()).filter(|help| help.ends_with('?'));
        let help = guess.map_or(all.clone(), |guess| format!("{guess} {all}"));
        Self::new(format!("there is no {what} called {}", quoted(name))).about(key).help(help)
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        let cause: String = cause.chars().take(200).collect();
        Self::new(format!("the JSON is not that of a level: {cause}"))
            .at(error.line(), error.column().max(1))
    }
}

/// Reads a level file in the format that its name ends with.
pub(super) fn read(path: &Path, bytes: Vec<u8>, choice: &Choice, beside: Beside) -> Result<Level> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let refuse = |given: bool, key: &'static str, why: &str| match given {
        true => Err(Fault::new(format!("`{key}` has no meaning here: {why}")).about(key)),
        false => Ok(()),
    };
    let text = text(bytes)?;
    let no_legend = || refuse(!choice.legend.is_empty(), "legend", "the level has no characters");
    let one_level = || refuse(choice.level.is_some(), "level", "the file holds one level");
    match extension.as_str() {
        "map" => {
            one_level().and(refuse(choice.solid.is_some(), "solid", "the map has no layers"))?;
            moving_ai::read(&text, &choice.legend)
        }
        "tmx" | "tmj" | "json" | "xml" => {
            no_legend().and(one_level())?;
            tiled::read(&text, choice, beside)
        }
        "ldtk" => no_legend().and_then(|()| ldtk::read(&text, choice, beside)),
        _ => Err(Fault::new("this is no kind of map that can be read")
            .help("use a Moving AI `.map`, a Tiled `.tmx` or `.tmj`, or an LDtk `.ldtk`")),
    }
}

fn text(bytes: Vec<u8>) -> Result<String> {
    let text = decode(bytes).map_err(|before| {
        Fault::new("the file is not UTF-8 text, nor UTF-16 with a byte-order mark")
            .help("save it as UTF-8")
            .at_byte(&before, before.len())
    })?;
    if text.trim().is_empty() {
        return Err(Fault::new("the file is empty"));
    }
    if text.starts_with("version https://git-lfs") {
        return Err(Fault::new("the file is only a Git LFS pointer").help("run `git lfs pull`"));
    }
    Ok(text)
}

/// The text of a file that a level names.
fn text_beside(path: &str, beside: Beside) -> Result<String> {
    let bytes = beside(Path::new(&path.replace('\\', "/"))).map_err(|error| {
        let missing = error.kind() == io::ErrorKind::NotFound;
        let cause = if missing { "there is no such file".to_owned() } else { error.to_string() };
        Fault::new(format!("can't read `{path}`: {cause}"))
    })?;
    text(bytes).map_err(|fault| fault.in_file(path))
}

/// A count in JSON. A script that writes levels may spell it `8.0`.
fn whole<'de, D: serde::Deserializer<'de>>(json: D) -> std::result::Result<u64, D::Error> {
    match <f64 as serde::Deserialize>::deserialize(json)? {
        number if number >= 0.0 && number.fract() == 0.0 => Ok(number as u64),
        number => Err(serde::de::Error::custom(format!("{number} is not a whole number"))),
    }
}

/// How many cells a grid of that size has, if it is within the limit.
fn cell_count(columns: u64, rows: u64) -> Result<usize> {
    match u128::from(columns) * u128::from(rows) {
        cells if cells > Tiles::MAX as u128 => Err(Fault::new(format!(
            "{} by {} tiles are {} cells; the limit is {}",
            grouped(columns),
            grouped(rows),
            grouped(cells),
            grouped(Tiles::MAX)
        ))),
        cells => Ok(cells as usize),
    }
}

/// Counts the cells of a file's solid layers, since a small file can unpack to any number of them.
#[derive(Default)]
struct Allowance(usize);

impl Allowance {
    fn take(&mut self, cells: usize) -> Result<usize> {
        const MOST: usize = 16 * Tiles::MAX;
        self.0 += cells;
        if self.0 > MOST {
            let (count, limit) = (grouped(self.0), grouped(MOST));
            return Err(Fault::new(format!(
                "solid layers have {count} cells; the limit is {limit}"
            )));
        }
        Ok(cells)
    }
}

/// A rectangle of cells that are solid or not, which need not line up with the level's tiles.
struct Patch {
    corner: Point,
    /// A cell's width, in tiles.
    cell: f64,
    columns: usize,
    solid: Vec<bool>,
}

impl Level {
    /// Open floor.
    fn new(columns: u64, rows: u64) -> Result<Self> {
        let costs = vec![1; cell_count(columns, rows)?];
        if costs.is_empty() {
            return Err(Fault::new("the map has no tiles"));
        }
        let (columns, rows) = (columns as usize, rows as usize);
        let (walls, places, warnings) = Default::default();
        Ok(Self { columns, rows, costs, walls, places, warnings })
    }

    /// Lays solid cells as tiles where they are whole tiles, and otherwise as walls.
    fn lay(&mut self, patch: &Patch, layer: &str) -> Result<()> {
        let aligned = patch.corner.iter().chain([&patch.cell]).all(|value| value.fract() == 0.0);
        let [left, top] = patch.corner;
        for (row, cells) in patch.solid.chunks(patch.columns.max(1)).enumerate() {
            for run in runs(cells, |solid| solid) {
                let corner = |column: usize, row: usize| {
                    [left + column as f64 * patch.cell, top + row as f64 * patch.cell]
                };
                let (min, max) = (corner(run.start, row), corner(run.end, row + 1));
                if aligned {
                    self.fill(min, max);
                } else {
                    self.add_wall("", layer, Outline::Box(min, max))?;
                }
            }
        }
        Ok(())
    }

    fn fill(&mut self, min: Point, max: Point) {
        let [first, last] = [min[0], max[0]].map(|column| (column as usize).min(self.columns));
        for row in min[1] as usize..(max[1] as usize).min(self.rows) {
            self.costs[row * self.columns..][first..last].fill(SOLID);
        }
    }

    fn add_wall(&mut self, name: &str, layer: &str, outline: Outline) -> Result<()> {
        if self.walls.len() == MAX_WALLS {
            let (count, limit) = (grouped(MAX_WALLS + 1), grouped(MAX_WALLS));
            return Err(Fault::new(format!(
                "this makes {count} walls or more; the limit is {limit}"
            )));
        }
        let wall =
            LevelWall { name: as_name(name), layer: layer.to_owned(), outlines: vec![outline] };
        self.walls.push(wall);
        Ok(())
    }

    fn add_place(&mut self, name: &str, point: Point) {
        self.places.extend(as_name(name).map(|name| (name, point)));
    }

    /// Checks that each solid layer is one of `layers`, and warns if none is named.
    fn check_layers(&mut self, choice: &Choice, layers: &[&str]) -> Result<()> {
        let Some(solid) = &choice.solid else {
            let layers = listed(layers.iter().copied(), "and");
            let help = format!("write `{{path: …, solid: LAYER}}`; its layers are {layers}");
            self.warnings
                .push(Fault::new("no layer is solid, so the level has no walls").help(help));
            return Ok(());
        };
        match solid.iter().find(|name| !layers.contains(&name.as_str())) {
            Some(name) => Err(Fault::missing("solid", "layer", name, layers)),
            None => Ok(()),
        }
    }
}

impl Choice {
    fn is_solid(&self, layer: &str) -> bool {
        self.solid.iter().flatten().any(|name| name == layer)
    }
}

/// Each stretch of equal values for which `counts` holds.
fn runs<T: Copy + PartialEq>(
    values: &[T],
    counts: impl Fn(T) -> bool,
) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut end = 0;
    values.chunk_by(T::eq).filter_map(move |run| {
        end += run.len();
        counts(run[0]).then_some(end - run.len()..end)
    })
}

/// An editor's free text as a name, with `_` for each character that a name can't have.
fn as_name(text: &str) -> Option<String> {
    let text = text.trim();
    let is_allowed = |(at, character): (usize, char)| match character {
        '-' => at > 0 && at + 1 < text.len(),
        _ => is_name(character.encode_utf8(&mut [0; 4])),
    };
    let name = text.char_indices().map(|part| if is_allowed(part) { part.1 } else { '_' });
    (!text.is_empty()).then(|| name.collect())
}

/// The names, with `[0]`, `[1]` and so on after each that repeats.
pub(super) fn numbered<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let mut counts = BTreeMap::<&str, [usize; 2]>::new();
    names.clone().for_each(|name| counts.entry(name).or_default()[0] += 1);
    let number = |name| match counts.get_mut(name) {
        Some([count, next]) if *count > 1 => {
            format!("{name}[{}]", std::mem::replace(next, *next + 1))
        }
        _ => String::from(name),
    };
    names.map(number).collect()
}
