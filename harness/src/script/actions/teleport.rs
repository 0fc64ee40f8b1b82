use stakeout_ai::Runtime;

use super::*;

pub(super) const TELEPORT: Word = (key!(teleport = KEYS, "Puts an actor somewhere at once."), read);

keys! {
    KEYS("teleport", "`teleport`") {
        ..OF_ACTOR;
        to = POINT, "Where to put it.";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = KEYS.fields(r, node)?;
    let actor = scope.actor(r, &fields, OF_ACTOR.actor);
    let (actor, to) = actor.zip(fields.require(r, KEYS.to, |r, node| scope.spot(r, node)))?;
    action(Summary::at(&[to]).needing(&[actor]), move |now| {
        let (id, to) = (now.present(actor)?, now.point(to)?);
        let body = now.body(id);
        body.halt();
        body.pose = Pose::new(to, body.pose.facing())?;
        now.host.tell_pose(id, Runtime::teleport)?;
        now.tell(|now| json!({"actor": now.name(id), "to": point(to)}));
        done(Some(Effect::Placed(id)), move |it| it.did_to("teleported", id).along(&[to]))
    })
}
