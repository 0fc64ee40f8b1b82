use super::*;

pub(super) const FINISH: Word =
    (key!(finish = KEYS, "Answers an actor's oldest unanswered call of a game task."), read);

keys! {
    KEYS("finish", "`finish`") {
        ..OF_ACTOR;
        task = TEXT, "The game task.";
        fails: Name = NAME, "The reason that it fails with. Without one it is done.";
        next: bool = FLAG, or false, "Answers the actor's next call as it is made, instead of the oldest ({}).";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    scope.require_runtime(r, node)?;
    let fields = KEYS.fields(r, node)?;
    let (actor, fails) = (scope.actor(r, &fields, OF_ACTOR.actor), KEYS.fails.read(r, &fields));
    let known = || scope.library.catalog.tasks().iter().map(|task| task.name());
    let task = fields.require(r, KEYS.task, |r, node| match r.name(node)? {
        name if known().any(|task| task == name) => Some(name),
        _ => r.unknown(node, "task", known().map(Name::as_str)),
    })?;
    let (next, who) = (KEYS.next.read(r, &fields), actor?);
    action(
        Summary { answers: Some((task, fails)), ..Summary::default() }.needing(&[who]),
        move |now| {
            let actor = now.index(who)?;
            if next {
                now.host.calls.finish_next(now.present(who)?, task, fails);
            } else if !now.host.calls.awaits(actor, task) {
                return Err(now.skip(actor, format!("has no unanswered call of {task}")));
            } else if let Some(call) = now.host.calls.finish(actor, task, fails.is_none()) {
                now.host.runtime.answer(call, fails.map_or(Ok(()), Err));
            }
            done(None, move |it| {
                let (which, name) = (if next { "the next " } else { "" }, it.name(actor));
                let result =
                    fails.map_or("done".to_owned(), |reason| format!("failed with {reason}"));
                it.did(format!("answered {which}{task} for {name}")).with(result)
            })
        },
    )
}
