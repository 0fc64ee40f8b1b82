use super::*;

pub(super) const RETRACE: Word = (
    key!(retrace = KEYS, "Has an actor take one exact pose in each of the ticks that follow."),
    read,
);

keys! {
    KEYS("retrace", "`retrace`") {
        ..OF_ACTOR;
        poses: Arc<[Pose]> = POINTS.by(poses), "Each `[x, z, dx, dz]` or `[x, y, z, dx, dy, dz]`: a position and a facing.";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = KEYS.fields(r, node)?;
    let actor = scope.actor(r, &fields, OF_ACTOR.actor);
    let (actor, poses) = actor.zip(KEYS.poses.require(r, &fields))?;
    let (items, points) = (poses.len(), poses.iter().map(Pose::position).collect());
    action(Summary { items, points, ..Summary::default() }.needing(&[actor]), move |now| {
        let (id, end) = (now.present(actor)?, [poses[items - 1].position()]);
        now.body(id).retrace(poses.clone());
        now.tell(|now| {
            let numbers = |it: &Pose| [it.position(), it.facing()].map(point).into_iter().flatten();
            let poses: Vec<Vec<_>> = poses.iter().map(|pose| numbers(pose).collect()).collect();
            json!({"actor": now.name(id), "poses": poses})
        });
        done(None, move |it| {
            it.did_to("retraced", id).along(&end).with(format!("in {items} steps"))
        })
    })
}

fn poses(r: &mut Reader<'_>, node: &Node) -> Option<Arc<[Pose]>> {
    let poses: Vec<_> = r.point_nodes(node).iter().map(|node| pose(r, node)).collect();
    if poses.is_empty() {
        r.expected(node, "one pose or more")
    } else {
        poses.into_iter().collect()
    }
}

fn pose(r: &mut Reader<'_>, node: &Node) -> Option<Pose> {
    let pose = match r.each(node, Reader::coordinate)?[..] {
        [x, z, dx, dz] => Pose::new([x, z], [dx, dz]),
        [x, y, z, dx, dy, dz] => Pose::new([x, y, z], [dx, dy, dz]),
        _ => return r.expected(node, "a pose, `[x, z, dx, dz]` or `[x, y, z, dx, dy, dz]`"),
    };
    r.check(node, pose)
}
