use super::*;
use crate::scenario::{Actor, Thing};

pub(super) const RELOAD: Word = (
    key!(
        reload = KEYS,
        "Saves, gives an actor another brain, and restores by name, as a patch to the game does."
    ),
    read,
);

keys! {
    KEYS("reload", "`reload`") {
        actor = TEXT, "The actor or the group.";
        brain = TEXT.or(stakeout_ai::brain::BRAIN), "Its new brain: a file, or one written in place.";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    scope.require_runtime(r, node)?;
    let fields = KEYS.fields(r, node)?;
    let (only, patches) = match fields.iter().next() {
        Some(_) => patches(scope, r, &fields)?,
        None => (None, Vec::new()),
    };
    action(Summary { patches: patches.clone(), ..Summary::default() }, move |now| {
        let only = only.map(|who| now.index(who)).transpose()?;
        let (host, mut patched) = (&mut *now.host, Vec::new());
        for (actor, kind) in patches.iter().filter(|it| only.is_none_or(|only| only == it.0)) {
            host.kinds[*actor] = kind.clone();
            patched.push(*actor);
        }
        let kinds: Vec<_> = host.runtime.actors().map(|id| &*host.kinds[id.slot()]).collect();
        let (saved, mut kinds) = (host.runtime.snapshot(), kinds.into_iter());
        host.runtime.restore_by_name(&saved, |_| kinds.next())?;
        host.calls.follow(&host.runtime);
        let changes = host.runtime.restore_report().changes.clone();
        done(Some(Effect::Reloaded { patched: patched.clone(), changes }), move |it| {
            it.did("saved and restored").with(match patched[..] {
                [] => None,
                [actor] => Some(format!("a new brain for {}", it.name(actor))),
                _ => Some(format!("new brains for {} actors", patched.len())),
            })
        })
    })
}

/// The one actor that is meant, unless a group is; and all that it can be, each with its new type.
fn patches(
    scope: &Scope<'_>,
    r: &mut Reader<'_>,
    fields: &Fields,
) -> Option<(Option<Who>, Vec<Patch>)> {
    let whom = fields.require(r, KEYS.actor, |r, node| whom(scope, r, node));
    let brain = fields.require(r, KEYS.brain, |_, node| Some(node));
    let ((only, actors), brain) = whom.zip(brain).filter(|_| !r.is_partial())?;
    let mut patches: Vec<Patch> = Vec::new();
    for index in actors {
        let Actor { kind, params, .. } = &scope.scenario.actors[index];
        // The members of a crowd stand together, and share one type.
        let is_alike = |(last, _): &&Patch| Arc::ptr_eq(&scope.scenario.actors[*last].kind, kind);
        let patched = match patches.last().filter(is_alike) {
            Some((_, patched)) => patched.clone(),
            None => {
                let brain = scope.library.read(r, brain, params.as_ref(), true)?;
                Arc::new(ActorType::clone(kind).with_brain(brain))
            }
        };
        patches.push((index, patched));
    }
    Some((only, patches))
}

fn whom(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<(Option<Who>, Vec<usize>)> {
    let (names, word) = (&scope.scenario.names, r.resolve(node));
    let word = word.text().unwrap_or_default();
    match (names.get(word), names.group(word)) {
        (Some(Thing::Actor(_)), _) | (_, None) => {
            scope.who(r, node).map(|who| (Some(who), scope.possible(who)))
        }
        (_, Some([])) if !r.is_partial() => {
            r.fail(node, format!("nobody starts in `{word}`, so this would reload no brain"))
        }
        (_, Some(members)) => Some((None, members.to_vec())),
    }
}
