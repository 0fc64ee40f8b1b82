//! Maps in every format, read to one form. Lengths here are in widths of a tile, from the level's
//! top-left.

mod builder;
mod drawn;
mod ldtk;
pub(super) mod mesh;
mod moving_ai;
mod solid;
#[cfg(test)]
mod tests;
mod tiled;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use stakeout_ai::geometry::Tiles;
use stakeout_ai::yaml::{decode, grouped, is_name, listed, quoted, suggest};

pub(super) use drawn::{Legend, Tile, draw};
pub(super) use solid::{LayerFilter, Solid};

/// The most walls that a world may have, not counting a map's tiles.
pub(super) const MAX_WALLS: usize = 100_000;
/// The most objects, layers and corners that a level file may have.
const MAX_PARTS: usize = 1_000_000;
/// The cost of a tile that can't be entered.
pub(super) const SOLID: u8 = 0;

pub(super) type Point = [f64; 2];

/// A grid of square tiles, and what stands on it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Level {
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// From north to south. It may end within the last row where the editor's cells are oblong.
    pub(super) depth: f64,
    /// The height of one of the editor's cells.
    cell_height: f64,
    /// Each tile's cost or [`SOLID`], row by row.
    pub(super) costs: Vec<u8>,
    /// The walls that are not whole tiles, and those that have names.
    pub(super) walls: Vec<LevelWall>,
    pub(super) places: Vec<(Label, Point)>,
    pub(super) warnings: Vec<Fault>,
}

/// What a place or a wall is called. Several may have one text.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Label {
    pub(super) text: String,
    /// Whether the text is only the thing's class.
    is_class: bool,
    /// Rises through the file.
    order: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct LevelWall {
    pub(super) name: Option<Label>,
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
    pub(super) solid: Option<Vec<Solid>>,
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
    /// Whether it is that a file which the level names does not exist.
    is_absent: bool,
}

type Result<T> = std::result::Result<T, Fault>;

/// Gets the bytes of a file, by its path from the level file's folder.
pub(super) type Beside<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

impl Fault {
    fn new(message: impl Into<String>) -> Self {
        Self { key: "path", message: message.into(), help: None, at: None, is_absent: false }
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

    fn in_layer(self, name: &str) -> Self {
        self.within(&format!("layer {}", quoted(name)))
    }

    /// Moves its line into its message, since the line is one of another file.
    fn in_file(self, path: &str) -> Self {
        let line = self.at.map_or(String::new(), |[line, column]| format!(":{line}:{column}"));
        Self { at: None, ..self.within(&format!("in `{path}{line}`")) }
    }

    /// There is no `what` of that name. The help lists those that there are.
    fn missing(key: &'static str, [what, plural]: [&str; 2], name: &str, known: &[&str]) -> Self {
        let all = match known {
            [] => format!("it has no {what} at all"),
            _ => format!("its {plural} are {}", listed(known.iter().copied(), "and")),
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
    let ldtk = || no_legend().and_then(|()| ldtk::read(&text, choice, beside));
    match extension.as_str() {
        "map" => {
            one_level().and(refuse(choice.solid.is_some(), "solid", "the map has no layers"))?;
            moving_ai::read(&text, &choice.legend)
        }
        // LDtk may save a project under this ending too, and its first versions always did.
        "json" if text.contains("\"jsonVersion\"") => ldtk(),
        "tmx" | "tmj" | "json" | "xml" => {
            no_legend().and(one_level())?;
            tiled::read(&text, choice, beside)
        }
        "ldtk" => ldtk(),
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
        let is_absent = error.kind() == io::ErrorKind::NotFound;
        let cause = if is_absent { "there is no such file".to_owned() } else { error.to_string() };
        Fault { is_absent, ..Fault::new(format!("can't read `{path}`: {cause}")) }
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

impl Level {
    /// Open floor.
    fn new(columns: u64, rows: u64) -> Result<Self> {
        Self::of_cells([columns, rows], [1.0; 2])
    }

    /// Open floor under that many cells of an editor, each of that width and height.
    fn of_cells([columns, rows]: [u64; 2], [width, height]: Point) -> Result<Self> {
        let depth = rows as f64 * height / width;
        let rows = depth.ceil() as u64;
        let costs = vec![1; cell_count(columns, rows)?];
        if costs.is_empty() {
            return Err(Fault::new("the map has no tiles"));
        }
        let (columns, rows, cell_height) = (columns as usize, rows as usize, height / width);
        let (walls, places, warnings) = Default::default();
        Ok(Self { columns, rows, depth, cell_height, costs, walls, places, warnings })
    }

    /// How many cells of a route's grid to lay across a tile. Oblong tiles need not line up with
    /// square cells, so it is the fewest that leave a free cell in each corridor one tile wide, where
    /// that has room for `clearance`.
    pub(super) fn route_cells(&self, clearance: f64) -> usize {
        const SLACK: f64 = 1e-6;
        let opens = |count: usize, side: f64, length: f64| {
            let cell = 1.0 / count as f64;
            let margin = clearance.max(cell / 2.0) - SLACK;
            let is_open = |corridor: usize| {
                let start = corridor as f64 * side;
                let centre = (((start + margin) / cell - 0.5).ceil() + 0.5) * cell;
                centre <= start + side - margin
            };
            side <= 2.0 * clearance || (0..(length / side).min(64.0) as usize).all(is_open)
        };
        let mut counts =
            (1..=10).take_while(|count| count * count * self.costs.len() <= Tiles::MAX);
        let suits = |&count: &usize| {
            opens(count, 1.0, self.columns as f64) && opens(count, self.cell_height, self.depth)
        };
        counts.find(suits).unwrap_or(1)
    }

    /// The name of each place and then of each wall, numbered where it repeats. A class names
    /// nothing if the scenario has its own use for the word.
    pub(super) fn names(&self, is_taken: impl Fn(&str) -> bool) -> Vec<Option<String>> {
        let places = self.places.iter().map(|(label, _)| Some(label));
        let labels = places.chain(self.walls.iter().map(|wall| wall.name.as_ref()));
        let mut labels: Vec<_> = labels.zip(0..).filter_map(|it| Some((it.0?, it.1))).collect();
        labels.retain(|(label, _)| !(label.is_class && is_taken(&label.text)));
        labels.sort_by_key(|(label, _)| label.order);
        let mut names = vec![None; self.places.len() + self.walls.len()];
        let texts = numbered(labels.iter().map(|(label, _)| label.text.as_str()));
        for (text, &(_, index)) in texts.into_iter().zip(&labels) {
            names[index] = Some(text);
        }
        names
    }
}

impl From<String> for Label {
    fn from(text: String) -> Self {
        Self { text, is_class: false, order: 0 }
    }
}

impl Outline {
    /// Of a box, two opposite corners.
    fn points(&self) -> Cow<'_, [Point]> {
        match self {
            Self::Box(a, b) => vec![*a, *b].into(),
            Self::Polygon(points) | Self::Line(points) => points.into(),
        }
    }

    /// Its least and greatest coordinates.
    fn bounds(&self) -> [Point; 2] {
        let points = self.points();
        [f64::min, f64::max].map(|pick| {
            [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        })
    }

    /// `to` must keep a box's sides along the axes.
    fn moved(&self, to: impl Fn(Point) -> Point) -> Self {
        match self {
            Self::Box(a, b) => Self::Box(to(*a), to(*b)),
            Self::Polygon(points) => Self::Polygon(points.iter().copied().map(to).collect()),
            Self::Line(points) => Self::Line(points.iter().copied().map(to).collect()),
        }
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
fn numbered<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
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
