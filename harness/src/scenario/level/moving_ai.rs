//! The `.map` files of the Moving AI benchmarks: a header, and then rows of characters.

use stakeout_ai::yaml::quoted;

use super::drawn::paint;
use super::{Fault, Legend, Level, Result, SOLID};

pub(super) fn read(text: &str, legend: &Legend) -> Result<Level> {
    let mut lines = text.lines().map(str::trim_end).zip(1..).filter(|(line, _)| !line.is_empty());
    let mut level = header(&mut lines)?;
    let (rows, numbers): (Vec<_>, Vec<usize>) = lines.by_ref().take(level.rows).unzip();
    let found = rows.len() + lines.count();
    if found != level.rows {
        return Err(Fault::new(format!(
            "the map has {found} rows, but its height is {}",
            level.rows
        )));
    }
    for (row, &line) in rows.iter().zip(&numbers) {
        let found = row.chars().count();
        if found != level.columns {
            let message = format!("this row has {found} tiles, but the width is {}", level.columns);
            return Err(Fault::new(message).at(line, 1));
        }
    }
    let cost = |character| match character {
        '.' | 'G' | 'S' => Some(1),
        '@' | 'O' | 'T' | 'W' => Some(SOLID),
        _ => None,
    };
    paint(&mut level, &rows, legend, cost, |_| false).map_err(|fault| Fault {
        at: fault.at.map(|[row, column]| [numbers[row - 1], column]),
        ..fault
    })?;
    Ok(level)
}

fn header<'a>(lines: &mut impl Iterator<Item = (&'a str, usize)>) -> Result<Level> {
    let fault = |message: String| {
        Fault::new(message).help("a Moving AI map starts with `type`, `height`, `width` and `map`")
    };
    let (mut width, mut height) = (None, None);
    for (line, number) in lines {
        let mut words = line.split_whitespace();
        let (key, value) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let size = || {
            let message = || format!("{} is not a whole number", quoted(value));
            value.parse::<u64>().map(Some).map_err(|_| fault(message()).at(number, 1))
        };
        match key.to_ascii_lowercase().as_str() {
            "type" => {}
            "width" => width = size()?,
            "height" => height = size()?,
            "map" => break,
            _ => {
                return Err(fault(format!("{} is no part of a header", quoted(line))).at(number, 1));
            }
        }
    }
    match (width, height) {
        (Some(width), Some(height)) => Level::new(width, height),
        _ => Err(fault("the header does not give the map's size".to_owned())),
    }
}
