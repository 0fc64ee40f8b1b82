//! Maps drawn as rows of characters.

use std::collections::BTreeMap;

use stakeout_ai::yaml::{grouped, quoted};

use super::{Fault, Level, LevelWall, MAX_PARTS, Outline, Result, SOLID, runs};

/// What a character stands for, beyond the built-in ones or in their place.
pub(in crate::scenario) type Legend = BTreeMap<char, Tile>;

/// What one character stands for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scenario) struct Tile {
    pub(in crate::scenario) cost: u8,
    /// The named wall that it is part of.
    pub(in crate::scenario) wall: Option<String>,
    pub(in crate::scenario) place: Option<String>,
}

/// The level that a scenario draws in place. A fault's line and column are those among the rows.
pub(in crate::scenario) fn draw(rows: &[&str], legend: &Legend) -> Result<Level> {
    let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let mut level = Level::new(columns as u64, rows.len() as u64)?;
    let built_in = |character: char| match character {
        '#' => Some(SOLID),
        '1'..='9' => Some(character as u8 - b'0'),
        _ => (matches!(character, '.' | ' ') || character.is_alphabetic()).then_some(1),
    };
    paint(&mut level, rows, legend, built_in, char::is_alphabetic)?;
    Ok(level)
}

/// Fills a level that is large enough for the rows.
pub(super) fn paint(
    level: &mut Level,
    rows: &[&str],
    legend: &Legend,
    cost: impl Fn(char) -> Option<u8>,
    is_place: impl Fn(char) -> bool,
) -> Result<()> {
    for (row, text) in rows.iter().enumerate() {
        for (column, character) in text.chars().enumerate() {
            let tile = legend.get(&character);
            let cost = tile.map(|tile| tile.cost).or_else(|| cost(character));
            let cost = cost.ok_or_else(|| unknown(character).at(row + 1, column + 1))?;
            level.costs[row * level.columns + column] = cost;
            let place = match tile {
                Some(tile) => tile.place.clone(),
                None => is_place(character).then(|| character.to_string()),
            };
            let centre = [column as f64 + 0.5, row as f64 + 0.5];
            level.places.extend(place.map(|name| (name.into(), centre)));
        }
        if level.places.len() > MAX_PARTS {
            let (count, limit) = (grouped(level.places.len()), grouped(MAX_PARTS));
            return Err(Fault::new(format!(
                "this makes {count} places or more; the limit is {limit}"
            ))
            .help("a letter names a place, unless `legend` gives it a cost"));
        }
    }
    name_walls(level, rows, legend);
    Ok(())
}

fn unknown(character: char) -> Fault {
    let text = quoted(&character.to_string());
    let help = match character {
        _ if character.is_whitespace() => "draw floor with `.` or plain spaces".to_owned(),
        _ => {
            format!("say what it is in `legend`, as in `{:?}: {{cost: 3}}`", character.to_string())
        }
    };
    Fault::new(format!("the map has a character with no meaning, {text}")).help(help)
}

/// Makes one wall of all the tiles that the legend gives one name.
fn name_walls(level: &mut Level, rows: &[&str], legend: &Legend) {
    if legend.values().all(|tile| tile.wall.is_none()) {
        return;
    }
    let mut indexes = BTreeMap::new();
    for (row, text) in rows.iter().enumerate() {
        let names: Vec<_> = text.chars().map(|c| legend.get(&c)?.wall.as_deref()).collect();
        for run in runs(&names, |name| name.is_some()) {
            let name = names[run.start];
            let index = *indexes.entry(name).or_insert_with(|| {
                let name = name.map(|name| name.to_owned().into());
                level.walls.push(LevelWall { name, layer: String::new(), outlines: Vec::new() });
                level.walls.len() - 1
            });
            let (min, max) = ([run.start as f64, row as f64], [run.end as f64, row as f64 + 1.0]);
            level.walls[index].outlines.push(Outline::Box(min, max));
        }
    }
}
