use stakeout_ai::Runtime;

use super::*;
use crate::body::Line;

pub(super) const MOVE: Word =
    (key!(r#move = KEYS, "Moves an actor in straight lines, through anything."), read);

keys! {
    KEYS("move", "`move`") {
        ..OF_ACTOR;
        to = POINTS, "A point, or a list of them.";
        ..OF_SPEED;
        r#loop: bool = FLAG, or false, "Whether the first point follows the last, for ever ({}).";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = KEYS.fields(r, node)?;
    let (actor, speed) = (scope.actor(r, &fields, OF_ACTOR.actor), scope.speed(r, &fields));
    let looped = KEYS.r#loop.read(r, &fields);
    let to = fields.require(r, KEYS.to, |r, node| {
        let nodes = scope.scenario.names.point_nodes(r, node);
        let spots: Vec<_> = nodes.iter().map(|node| scope.spot(r, node)).collect();
        match spots.is_empty() {
            true => r.expected(node, "one point or more"),
            false => spots.into_iter().collect::<Option<Vec<_>>>(),
        }
    });
    let (actor, to) = actor.zip(to)?;
    action(
        Summary { items: to.len(), waypoints: to.len(), ..Summary::at(&to) }.needing(&[actor]),
        move |now| {
            let points = to.iter().map(|&spot| now.point(spot)).collect::<Result<_, _>>()?;
            let (line, id, speed) =
                (Line { points, looped }, now.present(actor)?, now.speed(speed)?);
            let tick = now.host.tick;
            now.host.runtime.stop(id)?;
            now.body(id).glide(&line, speed, tick)?;
            now.host.tell_pose(id, Runtime::set_pose)?;
            now.tell(|now| {
                let to = match line.points[..] {
                    [only] => json!(point(only)),
                    _ => json!(Vec::from_iter(line.points.iter().copied().map(point))),
                };
                let (speed, looped) = (speed.map(Decimal), looped.then_some(true));
                json!({"actor": now.name(id), "to": to, "speed": speed, "loop": looped})
            });
            done(None, move |it| {
                let looped = looped.then(|| "in a loop".to_owned());
                it.did_to("moved", id).along(&line.points).with(pace(speed)).with(looped)
            })
        },
    )
}
