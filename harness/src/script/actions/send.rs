use serde_json::Value as Json;

use super::*;
use crate::scenario::{Origin, Thing, settings};
use crate::text::printable;

pub(super) const SEND: Word =
    (key!(send = TEXT.or(KEYS), "Tells a `game` something for which there is no action."), read);

keys! {
    KEYS("send", "`send`") {
        name: Name = NAME, "What the game calls it.";
        with = named(ANY), "Any values for it. `it` is the member of `each`, and a place is its point.";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let (name, with) = match node.is_map() {
        true => {
            let fields = KEYS.fields(r, node)?;
            (KEYS.name.require(r, &fields)?, fields.read(r, KEYS.with, settings))
        }
        false => (r.name(node)?, None),
    };
    if !matches!(scope.scenario.origin, Origin::Game(_)) && !r.is_partial() {
        return r.fail(node, "`send` tells a game, and this scenario has no `game`");
    }
    let with = with.unwrap_or_else(|| json!({}));
    action(Summary::default(), move |now| {
        let mut with = with.clone();
        resolve(&mut with, now);
        now.tell(|_| json!({"name": name, "with": with}));
        done(None, move |it| {
            let with = (with != json!({})).then(|| printable(&with.to_string()).into_owned());
            it.did(format!("sent {name}")).with(with)
        })
    })
}

fn resolve(value: &mut Json, now: &Performer<'_, '_>) {
    let scenario = now.frame().scenario();
    match value {
        Json::Array(items) => items.iter_mut().for_each(|item| resolve(item, now)),
        Json::Object(keys) => keys.values_mut().for_each(|item| resolve(item, now)),
        Json::String(word) => match (scenario.names.get(word), now.it) {
            (Some(Thing::Place(place)), _) => *value = json!(point(scenario.places[place].1)),
            (None, Some(it)) if word == "it" => *value = json!(scenario.actors[it].name),
            _ => {}
        },
        _ => {}
    }
}
