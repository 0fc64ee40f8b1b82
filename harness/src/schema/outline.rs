//! The types of `outline.txt`, which stand for keys that no reader declares.

use serde_json::Value;

use stakeout_ai::yaml::keys::*;

use super::Writer;
use super::brain::{BRAIN, first_value};
use crate::scenario::BUDGET;

fn lines() -> impl Iterator<Item = &'static str> {
    include_str!("outline.txt").lines()
}

pub(super) fn define(writer: &mut Writer<'_>, name: &str) -> Option<Value> {
    match lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = ")) {
        Some(kind) => Some(writer.any_of(&choices(kind))),
        None if name == "brain" => Some(writer.map(name, BRAIN.keys())),
        None if name == "first_value" => Some(writer.any_of(&first_value())),
        None => {
            lines().any(|it| it == name).then(|| writer.properties(name, keys(name).into_iter()))
        }
    }
}

fn keys(map: &str) -> Vec<(&'static str, Schema, String)> {
    let own = lines().skip_while(|line| *line != map).skip(1).map_while(|it| it.strip_prefix("  "));
    let of_line = |line: &'static str| match line.splitn(3, "  ").collect::<Vec<_>>()[..] {
        [name, kind, help] => vec![(name, choices(kind), help.to_owned())],
        _ => keys(&line[1..]),
    };
    own.flat_map(of_line).collect()
}

fn choices(text: &'static str) -> Schema {
    let choice = |text: &'static str| match (text.split_once('.'), text) {
        (Some(("list", item)), _) => list(choices(item)),
        (Some(("row", item)), _) => row(choices(item)),
        (Some((_, value)), _) => named(choices(value)),
        _ if text.starts_with('\'') => Schema::Keyword(text.trim_matches('\'')),
        (_, "point") => POINT.into(),
        (_, "points") => POINTS.into(),
        (_, "direction") => DIRECTION,
        (_, "value") => VALUE,
        (_, "condition") => CONDITION,
        (_, "budget") => BUDGET.into(),

        _ => Schema::BuiltIn(text),
    };
    Schema::Either(text.split('|').map(choice).collect())
}
