//! Between Bevy's transforms and the runtime's poses.

use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use stakeout_ai::geometry::{Plane, maths};
use stakeout_ai::{Error, Pose};

pub(crate) fn pose(plane: Plane, world: &Transform) -> Result<Pose, Error> {
    let ahead = world.rotation * if plane.is_2d() { Vec3::X } else { Vec3::NEG_Z };
    Pose::new(plane.to_floor(world.translation), plane.to_floor(ahead))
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
        return about(Vec3::Z, maths::atan2(z, x));
    }
    about(Vec3::Y, maths::atan2(-x, -z)) * about(Vec3::X, maths::atan2(y, (x * x + z * z).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_facing_survives_the_way_to_a_rotation_and_back() {
        for (plane, rise) in [(Plane::XZ, 0.0), (Plane::XZ, 0.7), (Plane::XY, 0.0)] {
            for degrees in (0..360).step_by(15) {
                let way = stakeout_ai::Vec3::new(1.0, rise, 0.0).turned(degrees.into());
                let facing = Pose::new([0.0, 0.0], way).unwrap().facing();
                let back = pose(plane, &Transform::from_rotation(rotation(plane, facing))).unwrap();
                assert!(back.facing().distance(facing) < 1e-6, "{plane:?}, {degrees}°");
            }
        }
    }
}
