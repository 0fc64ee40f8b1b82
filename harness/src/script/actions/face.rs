use stakeout_ai::Runtime;

use super::*;
use crate::scenario::Facing;
use crate::trace::direction;

pub(super) const FACE: Word = (key!(face = KEYS, "Turns an actor at once."), read);

keys! {
    KEYS("face", "`face`") {
        ..OF_ACTOR;
        toward = DIRECTION, "A direction, or what to look toward.";
    }
}

enum Toward {
    Direction(Vec3),
    Spot(Spot),
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = KEYS.fields(r, node)?;
    let actor = scope.actor(r, &fields, OF_ACTOR.actor);
    let toward = fields.require(r, KEYS.toward, |r, node| match scope.pronoun(r, node) {
        Some(who) => who.map(|who| Toward::Spot(Spot::Actor(who))),
        None => Some(match scope.scenario.facing(r, node)? {
            Facing::Along(direction) => Toward::Direction(direction),
            Facing::Toward(aim) => Toward::Spot(aim.into()),
        }),
    });
    let (actor, toward) = actor.zip(toward)?;
    action(Summary::default().needing(&[actor]), move |now| {
        let (id, here) = (now.present(actor)?, now.point(Spot::Actor(actor))?);
        let facing = match toward {
            Toward::Direction(direction) => Some(direction),
            Toward::Spot(spot) => here.heading_to(now.point(spot)?),
        };
        let facing = facing.ok_or_else(|| now.skip(id.slot(), "stands on that point"))?;
        let pose = &mut now.body(id).pose;
        let tilted = if facing.y == 0.0 { facing.tilted_as(pose.facing()) } else { facing };
        *pose = Pose::new(here, tilted)?;
        now.host.tell_pose(id, Runtime::set_pose)?;
        now.tell(|now| json!({"actor": now.name(id), "toward": point(facing)}));
        done(None, move |it| it.did_to("turned", id).with(format!("to face {}", direction(facing))))
    })
}
