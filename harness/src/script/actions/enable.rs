use super::*;

pub(super) const DISABLE: Word =
    (key!(disable = TEXT, "Stops an actor's senses, brain and movement."), read::<false>);
pub(super) const ENABLE: Word = (key!(enable = TEXT, "Starts them again."), read::<true>);

fn read<const ON: bool>(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let actor = scope.who(r, node)?;
    action(Summary::default().needing(&[actor]), move |now| {
        let id = now.present(actor)?;
        now.body(id).enabled = ON;
        if !ON {
            now.body(id).halt();
        }
        now.host.runtime.set_enabled(id, ON)?;
        now.tell(|now| json!(now.name(id)));
        let effect = if ON { Effect::Changed(id) } else { Effect::Stopped };
        done(Some(effect), move |it| it.did_to(if ON { "enabled" } else { "disabled" }, id))
    })
}
