use stakeout_ai::navigation::Goal;

use super::*;

pub(super) const WALK: Word = (key!(walk = KEYS, "Sends an actor along a planned route."), read);

keys! {
    KEYS("walk", "`walk`") {
        ..OF_ACTOR;
        to = POINT, "Where to go.";
        ..OF_SPEED;
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = KEYS.fields(r, node)?;
    let (actor, speed) = (scope.actor(r, &fields, OF_ACTOR.actor), scope.speed(r, &fields));
    let (actor, to) = actor.zip(fields.require(r, KEYS.to, |r, node| scope.spot(r, node)))?;
    action(
        Summary { abilities: vec![(Ability::Walk, actor)], ..Summary::at(&[to]) }.needing(&[actor]),
        move |now| {
            let id = now.present(actor)?;
            if !now.body(id).enabled {
                return Err(now.skip(id.slot(), "is disabled"));
            }
            let (to, speed) = (now.point(to)?, now.speed(speed)?);
            now.body(id).halt();
            now.host.runtime.walk(id, Goal::new(to).with_speed(speed))?;
            now.tell(
                |now| json!({"actor": now.name(id), "to": point(to), "speed": speed.map(Decimal)}),
            );
            done(None, move |it| it.did_to("walked", id).along(&[to]).with(pace(speed)))
        },
    )
}
