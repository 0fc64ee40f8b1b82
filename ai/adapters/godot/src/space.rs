//! Between Godot's points and bodies, in 2D or 3D, and the runtime's.

use godot::classes::{
    CollisionPolygon2D, CollisionPolygon3D, CollisionShape2D, CollisionShape3D, ProjectSettings,
};
use godot::prelude::*;
use stakeout_ai::geometry::Plane;
use stakeout_ai::{Pose, Value, Vec3};

use crate::Result;

/// The addon for tests reads the same setting.
const PIXELS: &str = "stakeout/pixels_per_metre";

/// Whether a game is 2D or 3D, and its scale.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Space(Plane);

impl Space {
    pub(crate) fn of(body: &Gd<Node>) -> Result<Self> {
        if body.is_class("Node3D") {
            return Ok(Self(Plane::XZ));
        } else if !body.is_class("Node2D") {
            return Err("its parent must be a Node2D or a Node3D".into());
        }
        let pixels = ProjectSettings::singleton()
            .get_setting_ex(PIXELS)
            .default_value(&32.to_variant())
            .done();
        let pixels = pixels.try_to_relaxed().map_err(|_| format!("`{PIXELS}` must be a number"))?;
        Ok(Self(Plane::XY.with_units_per_metre(pixels)?))
    }

    pub(crate) fn is_flat(self) -> bool {
        self.0.is_2d()
    }

    /// The game's units in a metre.
    pub(crate) fn scale(self) -> f32 {
        self.0.units_per_metre()
    }

    pub(crate) fn read_2d(self, point: Vector2) -> Vec3 {
        self.0.to_floor([point.x, point.y, 0.0])
    }

    pub(crate) fn read_3d(self, point: Vector3) -> Vec3 {
        // The runtime takes a height of minus zero for none.
        Vec3::new(point.x, point.y + 0.0, point.z)
    }

    pub(crate) fn read(self, point: &Variant) -> Result<Vec3> {
        match (self.is_flat(), point.try_to_relaxed(), point.try_to_relaxed()) {
            (true, Ok(point), _) => Ok(self.read_2d(point)),
            (false, _, Ok(point)) => Ok(self.read_3d(point)),
            (true, ..) => Err(format!("a point of a 2D game is a Vector2, not {point}").into()),
            (false, ..) => Err(format!("a point of a 3D game is a Vector3, not {point}").into()),
        }
    }

    /// In 2D its `z` is 0.
    pub(crate) fn write_3d(self, point: Vec3) -> Vector3 {
        Vector3::from_array(self.0.from_floor(point))
    }

    pub(crate) fn write_2d(self, point: Vec3) -> Vector2 {
        let point = self.write_3d(point);
        Vector2::new(point.x, point.y)
    }

    pub(crate) fn write(self, point: Vec3) -> Variant {
        match self.is_flat() {
            true => self.write_2d(point).to_variant(),
            false => self.write_3d(point).to_variant(),
        }
    }

    /// A value that is no actor and no time.
    pub(crate) fn write_value(self, value: Value) -> Variant {
        match value {
            Value::Flag(flag) => flag.to_variant(),
            Value::Number(number) => number.to_variant(),
            Value::Point(point) => self.write(point),
            Value::Name(name) => name.as_str().to_variant(),
            _ => Variant::nil(),
        }
    }

    /// The corners of a box round each of a body's collision shapes.
    pub(crate) fn corners(self, body: &Gd<Node>) -> Vec<Vec3> {
        let mut corners = Vec::new();
        for child in body.get_children().iter_shared() {
            let flat = |node: &Node2D, points: &[Vector2]| {
                Vec::from_iter(points.iter().map(|&it| self.read_2d(node.to_global(it))))
            };
            let solid = |node: &Node3D, points: &[Vector3]| {
                Vec::from_iter(points.iter().map(|&it| self.read_3d(node.to_global(it))))
            };
            corners.extend(match_class! { child,
                it @ CollisionShape2D => it.get_shape().map_or(Vec::new(), |shape| {
                    let (low, high) = (shape.get_rect().position, shape.get_rect().end());
                    flat(&it, &[low, high, Vector2::new(low.x, high.y), Vector2::new(high.x, low.y)])
                }),
                it @ CollisionPolygon2D => flat(&it, it.get_polygon().as_slice()),
                it @ CollisionShape3D => match it.get_shape().and_then(|it| it.get_debug_mesh()) {
                    Some(mesh) => solid(&it, &[0, 1, 2, 3, 4, 5, 6, 7].map(|it| mesh.get_aabb().get_corner(it))),
                    None => Vec::new(),
                },
                it @ CollisionPolygon3D => {
                    let sides = [-0.5, 0.5].map(|side| side * it.get_depth());
                    let ends = |point: &Vector2| sides.map(|z| Vector3::new(point.x, point.y, z));
                    solid(&it, &Vec::from_iter(it.get_polygon().as_slice().iter().flat_map(ends)))
                },
                _ => Vec::new(),
            });
        }
        corners
    }
}

/// The node that an agent stands for.
pub(crate) enum Body {
    Flat(Gd<Node2D>),
    /// With the metres from its feet up to its origin.
    Solid(Gd<Node3D>, f32),
}

impl Body {
    /// The node must be of this space.
    pub(crate) fn new(node: Gd<Node>, space: Space) -> Self {
        let feet = space.corners(&node).into_iter().map(|corner| corner.y).reduce(f32::min);
        match node.try_cast::<Node3D>() {
            Ok(node) => {
                let lift = feet.map_or(0.0, |feet| node.get_global_position().y - feet);
                Self::Solid(node, lift)
            }
            Err(node) => Self::Flat(node.cast()),
        }
    }

    pub(crate) fn node(&self) -> Gd<Node> {
        match self {
            Self::Flat(node) => node.clone().upcast(),
            Self::Solid(node, _) => node.clone().upcast(),
        }
    }

    /// It may be asked while the node is being freed.
    pub(crate) fn id(&self) -> InstanceId {
        match self {
            Self::Flat(node) => node.instance_id_unchecked(),
            Self::Solid(node, _) => node.instance_id_unchecked(),
        }
    }

    pub(crate) fn pose(&self, space: Space) -> Result<Pose> {
        Ok(match self {
            Self::Flat(node) => {
                let frame = node.get_global_transform();
                Pose::new(space.read_2d(frame.origin), space.read_2d(frame.a))
            }
            Self::Solid(node, lift) => {
                let frame = node.get_global_transform();
                let feet = frame.origin - Vector3::UP * *lift;
                Pose::new(space.read_3d(feet), space.read_3d(-frame.basis.col_c()))
            }
        }?)
    }

    pub(crate) fn place(&mut self, space: Space, feet: Vec3) {
        match self {
            Self::Flat(node) => node.set_global_position(space.write_2d(feet)),
            Self::Solid(node, lift) => {
                node.set_global_position(space.write_3d(feet) + Vector3::UP * *lift);
            }
        }
    }

    pub(crate) fn turn(&mut self, space: Space, facing: Vec3) {
        match self {
            Self::Flat(node) => node.set_global_rotation(space.write_2d(facing).angle()),
            Self::Solid(node, _) => {
                let (y, old) =
                    (Vector2::new(-facing.z, -facing.x).angle(), node.get_global_rotation());
                node.set_global_rotation(Vector3 { y, ..old });
            }
        }
    }
}
