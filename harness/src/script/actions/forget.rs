use super::*;

pub(super) const FORGET: Word = (key!(forget = KEYS, "Drops one of an actor's tracks."), read);

keys! {
    KEYS("forget", "`forget`") {
        ..OF_ACTOR;
        about = TEXT, "The actor to forget.";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = KEYS.fields(r, node)?;
    let [actor, about] = [OF_ACTOR.actor, KEYS.about].map(|key| scope.actor(r, &fields, key));
    let (actor, about) = actor.zip(about)?;
    action(Summary::default().needing(&[actor]), move |now| {
        let (id, about) = (now.present(actor)?, now.present(about)?);
        now.host.runtime.forget(id, about)?;
        now.tell(|now| json!({"actor": now.name(id), "about": now.name(about)}));
        done(Some(Effect::Changed(id)), move |it| {
            it.did_to(format!("made {} forget", it.name(id.slot())), about)
        })
    })
}
