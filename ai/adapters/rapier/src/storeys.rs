//! Triangles from fixed colliders, for a mesh.

use rapier3d::parry::shape::TypedShape;
use rapier3d::prelude::{ColliderHandle, ColliderSet, Pose, RigidBodySet, Shape};
use stakeout_ai::geometry::{Faces, Gate, Wall};
use stakeout_ai::navigation::Level;
use stakeout_ai::{Error, Vec3};

use crate::Scene;

/// The sides that a round shape is given.
const SIDES: u32 = 16;

impl Scene {
    /// The level that the fixed colliders make in three dimensions, for `NavMesh::bake` and a
    /// `MeshNavigator`. Its walls can also answer rays with no physics.
    ///
    /// Every collider is built into the mesh, but for the `doors` and those that are disabled. Each
    /// of these is the block that holds it, and may open and close. With a [`Gate`], agents open it.
    /// A half-space has no edges to bake, so make the ground a cuboid.
    pub fn bake_storeys(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        doors: &[(ColliderHandle, Option<Gate>)],
    ) -> Result<Level, Error> {
        let wall = |handle, shape: &dyn Shape, pose: &Pose| {
            let mut triangles = Vec::new();
            add(shape, pose, &mut triangles)?;
            let (faces, door) =
                (Faces::new(triangles)?, doors.iter().find(|(it, _)| *it == handle));
            let is_movable = door.is_some() || !colliders[handle].is_enabled();
            let mut wall =
                if is_movable { Wall::of_movable_faces(faces) } else { Wall::of_faces(faces) };
            wall.door = door.and_then(|(_, gate)| gate.clone());
            Ok(wall)
        };
        Ok(Level::of_faces(&self.walls(bodies, colliders, wall)?))
    }
}

fn add(shape: &dyn Shape, pose: &Pose, triangles: &mut Vec<[Vec3; 3]>) -> Result<(), Error> {
    let (corners, faces) = match shape.as_typed_shape() {
        TypedShape::Compound(all) => {
            return all
                .shapes()
                .iter()
                .try_for_each(|(inner, part)| add(&**part, &(*pose * *inner), triangles));
        }
        TypedShape::Cuboid(it) => it.to_trimesh(),
        TypedShape::RoundCuboid(it) => it.inner_shape.to_trimesh(),
        TypedShape::Ball(it) => it.to_trimesh(SIDES, SIDES / 2),
        TypedShape::Capsule(it) => it.to_trimesh(SIDES, SIDES / 2),
        TypedShape::Cylinder(it) => it.to_trimesh(SIDES),
        TypedShape::RoundCylinder(it) => it.inner_shape.to_trimesh(SIDES),
        TypedShape::Cone(it) => it.to_trimesh(SIDES),
        TypedShape::RoundCone(it) => it.inner_shape.to_trimesh(SIDES),
        TypedShape::ConvexPolyhedron(it) => it.to_trimesh(),
        TypedShape::RoundConvexPolyhedron(it) => it.inner_shape.to_trimesh(),
        TypedShape::HeightField(it) => it.to_trimesh(),
        TypedShape::Voxels(it) => it.to_trimesh(),
        TypedShape::TriMesh(it) => (it.vertices().to_vec(), it.indices().to_vec()),
        TypedShape::Triangle(it) => (it.vertices().to_vec(), vec![[0, 1, 2]]),
        _ => {
            return Err(Error::Invalid {
                what: "a collider of a mesh",
                must_be: "a solid with edges, or triangles",
            });
        }
    };
    let corner = |number: u32| Vec3::from((*pose * corners[number as usize]).to_array());
    triangles.extend(faces.into_iter().map(|face| face.map(corner)));
    Ok(())
}
