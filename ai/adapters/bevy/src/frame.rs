//! Between Bevy's transforms and the runtime's poses.

use bevy_ecs::prelude::{ChildOf, Entity, World};
use bevy_math::{Mat3, Quat, Vec3, Vec3A};
use bevy_transform::components::{GlobalTransform, Transform};
use stakeout_ai::geometry::{Plane, maths};
use stakeout_ai::{Error, Pose};

/// The frame that an entity's children are in. It is read from the world, since a query would
/// leave out the ancestors that are disabled.
pub(crate) fn of(plane: Plane, entity: Entity, world: &World) -> GlobalTransform {
    let line = std::iter::successors(Some(entity), |&it| Some(world.get::<ChildOf>(it)?.parent()));
    let transforms = line.filter_map(|it| world.get::<Transform>(it));
    let mut whole = transforms.fold(GlobalTransform::IDENTITY, |all, &it| it * all).affine();
    // A 2D game may scale z to nothing, and the frame must still have an inverse.
    if plane.is_2d() && whole.matrix3.z_axis == Vec3A::ZERO {
        whole.matrix3.z_axis = Vec3A::Z;
    }
    whole.into()
}

/// An entity's own ahead and up.
fn axes(plane: Plane) -> [Vec3; 2] {
    if plane.is_2d() { [Vec3::X, Vec3::Z] } else { [Vec3::NEG_Z, Vec3::Y] }
}

/// A parent may mirror or stretch, which no rotation can say, so directions go through its matrix.
pub(crate) fn pose(
    plane: Plane,
    local: &Transform,
    parent: Option<GlobalTransform>,
) -> Result<Pose, Error> {
    let (at, ahead) = (local.translation, local.rotation * axes(plane)[0]);
    let (at, ahead) = parent
        .map_or((at, ahead), |it| (it.transform_point(at), it.affine().transform_vector3(ahead)));
    Pose::new(plane.to_floor(at), plane.to_floor(ahead))
}

/// The rotation with which a child of `parent` faces as this one of the world does.
pub(crate) fn rotation_under(plane: Plane, parent: GlobalTransform, rotation: Quat) -> Quat {
    let inverse = parent.affine().inverse();
    let [ahead, up] = axes(plane).map(|axis| inverse.transform_vector3(rotation * axis));
    let (ahead, left) = (ahead.normalize(), up.cross(ahead).normalize());
    Quat::from_mat3(&match plane.is_2d() {
        true => Mat3::from_cols(ahead, left, ahead.cross(left)),
        false => Mat3::from_cols(-left, ahead.cross(left), -ahead),
    })
}

pub(crate) fn vector(plane: Plane, vector: stakeout_ai::Vec3) -> Vec3 {
    plane.from_floor(vector).into()
}

/// Bevy's own constructors use the platform's trigonometry, whose bits differ between machines.
pub(crate) fn rotation(plane: Plane, facing: stakeout_ai::Vec3) -> Quat {
    let [x, y, z] = facing.to_f64();
    let about = |axis: Vec3, radians: f64| {
        let (sin, cos) = maths::sin_cos_degrees(maths::degrees(radians) / 2.0);
        Quat::from_vec4((axis * sin as f32).extend(cos as f32))
    };
    if plane.is_2d() {
        let [across, along, _] = plane.from_floor(facing).map(f64::from);
        return about(Vec3::Z, maths::atan2(along, across));
    }
    about(Vec3::Y, maths::atan2(-x, -z)) * about(Vec3::X, maths::atan2(y, (x * x + z * z).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_facing_survives_the_way_to_a_rotation_and_back() {
        for (plane, rise) in
            [(Plane::XZ, 0.0), (Plane::XZ, 0.7), (Plane::XY, 0.0), (Plane::XY_UP, 0.0)]
        {
            for degrees in (0..360).step_by(15) {
                let way = stakeout_ai::Vec3::new(1.0, rise, 0.0).turned(degrees.into());
                let facing = Pose::new([0.0, 0.0], way).unwrap().facing();
                let turned = Transform::from_rotation(rotation(plane, facing));
                let back = pose(plane, &turned, None).unwrap();
                assert!(back.facing().distance(facing) < 1e-6, "{plane:?}, {degrees}°");
            }
        }
    }
}
