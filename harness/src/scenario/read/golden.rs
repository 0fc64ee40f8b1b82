//! The key `golden`.

use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Node, Reader};

use crate::scenario::{Matters, Topic};

keys! {
    pub(super) GOLDEN("golden", "`golden`") {
        keep: Vec<Topic> = each(keywords(&Topic::ALL)), "The kinds of event that are compared (all).";
        tolerance = list(NUMBER.or(TIME)), "How far an event may move: a time, metres, or a list of both (0).";
    }
}

pub(super) fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Matters> {
    let fields = GOLDEN.fields(reader, node)?;
    let keep = GOLDEN.keep.read(reader, &fields);
    if keep.as_ref().is_some_and(Vec::is_empty) {
        return reader.expected(fields.get(GOLDEN.keep)?, "a list of one kind of event or more");
    }
    let mut matters = Matters { keep: keep.unwrap_or_default(), ..Matters::default() };
    for item in fields.get(GOLDEN.tolerance).map_or(Vec::new(), |it| reader.list(it)) {
        let is_repeated = match item.to_number() {
            Some(_) => matters.distance.replace(reader.length(&item)?.into()).is_some(),
            None => matters.time.replace(reader.time(&item)?).is_some(),
        };
        if is_repeated {
            return reader
                .fail(&item, "`tolerance` takes one time and one distance, as in `[0.25s, 0.5]`");
        }
    }
    Some(matters)
}
