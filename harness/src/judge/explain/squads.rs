//! Who has a squad's tokens.

use stakeout_ai::{ActorId, Name};

use crate::judge::Scene;

const MOST_NAMES: usize = 6;

/// Who holds a token and who waits for it, as that bears on one actor.
pub(super) fn token(scene: Scene<'_>, actor: usize, token: Name) -> String {
    let (name, id) = (scene.name(actor), scene.id(actor));
    let Some(squad) = id.and_then(|id| scene.frame.runtime()?.squad_of(id)) else {
        return format!("{name} is in no squad, so it can't hold `{token}`");
    };
    let names = |actors: &[ActorId]| {
        let names = actors.iter().take(MOST_NAMES).map(|it| scene.name(it.slot()).as_str());
        names.chain((actors.len() > MOST_NAMES).then_some("…")).collect::<Vec<_>>().join(", ")
    };
    let count = squad.squad().token_counts().iter().find(|it| it.0 == token).map_or(0, |it| it.1);
    let (holders, line) = (Vec::from_iter(squad.holders(token)), squad.waiting(token));
    let held = if holders.is_empty() { "nobody".to_owned() } else { names(&holders) };
    let wait = match line.iter().position(|it| Some(*it) == id) {
        Some(0) => format!("; {name} is next"),
        Some(place) => format!("; {name} waits behind {}", names(&line[..place])),
        None if line.is_empty() => String::new(),
        None => format!("; in line: {}", names(line)),
    };
    format!("{} has {count} of `{token}`, held by {held}{wait}", squad.squad().name())
}
