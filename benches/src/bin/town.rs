//! Writes a town as scenario files, to measure how the command's work grows.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use stakeout_benches::town::{BRAIN, BRAIN_FILE, Town};

const USAGE: &str =
    "usage: town FOLDER [guards=N] [ticks=N] [walls=N] [expectations=N] [moments=N] [files=N]";

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (folder, settings) = words.split_first().ok_or(USAGE)?;
    let [mut guards, mut ticks, mut walls, mut expectations, mut files] = [1, 1500, 0, 1, 1];
    let mut moments = 0;
    for setting in settings {
        let (name, value) = setting.split_once('=').ok_or(USAGE)?;
        *match name {
            "guards" => &mut guards,
            "ticks" => &mut ticks,
            "walls" => &mut walls,
            "expectations" => &mut expectations,
            "moments" => &mut moments,
            "files" => &mut files,
            _ => return Err(USAGE.into()),
        } = value.parse::<usize>()?;
    }
    let town = Town::new(guards);
    let mut text = town.scenario(ticks.max(moments) as u64);
    // Posts inside the pillars are indexed and tested like any wall, and change nobody's behaviour.
    text += "  walls:\n";
    for wall in 0..walls {
        let at = town.pillar(wall);
        let shape = format!("min: [{}, {}], max: [{}, {}]", at.x, at.z, at.x + 0.1, at.z + 0.1);
        writeln!(text, "    post{wall}: {{{shape}}}")?;
    }
    text += "expect:\n";
    for index in 0..expectations {
        let guard = index % guards.max(1);
        writeln!(text, "  - always: guard{guard}.speed < {} and guard{guard}.exists", 4 + index)?;
    }
    // One entry for each tick, in each form that can be about a moment.
    for tick in 0..moments {
        let (x, window) = ("guard0.x", format!("from: {tick} ticks, for: 1 tick"));
        let entry = match tick % 8 {
            0 => format!("that: {x} > -1, at: {tick} ticks, margin: 0.5"),
            1 => format!("that: changed({x}) or {x} > -1, at: {tick} ticks"),
            2 => format!("that: {x} > -1, until: {tick} ticks"),
            3 => format!("always: {x} > -1, {window}"),
            4 => format!("never: {x} < -1, {window}"),
            5 => format!("eventually: {x} > -1, {window}"),
            6 => format!("count: {x} < -1, exactly: 0, {window}"),
            _ => format!("unchanged: guard0.y, {window}"),
        };
        writeln!(text, "  - {{{entry}}}")?;
    }
    let folder = Path::new(folder);
    fs::create_dir_all(folder)?;
    fs::write(folder.join(BRAIN_FILE), BRAIN)?;
    for file in 0..files {
        fs::write(folder.join(format!("town{file}.yaml")), format!("seed: {file}\n{text}"))?;
    }
    Ok(())
}
