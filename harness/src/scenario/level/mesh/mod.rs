//! The triangles and named points of a glTF, GLB or OBJ file. Lengths here are in metres.

mod gltf;
mod obj;

use std::path::Path;
use std::sync::OnceLock;

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use stakeout_ai::geometry::Faces;
use stakeout_ai::navigation::NavMesh;
use stakeout_ai::yaml::{MAX_COORDINATE, grouped};
use stakeout_ai::{Error, Vec3};

use super::{Beside, Fault, MAX_WALLS, Result, as_name, numbered};

type Point = [f64; 3];

/// How a file's coordinates become the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::scenario) struct Placing {
    pub(in crate::scenario) scale: f32,
    pub(in crate::scenario) up: Up,
    pub(in crate::scenario) offset: Vec3,
}

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::scenario) enum Up {
    Y,
    Z,
}

/// What a file holds. Where a name repeats, it is numbered.
pub(in crate::scenario) struct Model {
    pub(in crate::scenario) meshes: Vec<(Option<String>, Faces)>,
    pub(in crate::scenario) places: Vec<(String, Vec3)>,
    navmesh: OnceLock<std::result::Result<NavMesh, Error>>,
}

/// A model as it is read, in the file's own coordinates.
#[derive(Default)]
struct Parts {
    meshes: Vec<(Option<String>, Vec<[Point; 3]>)>,
    places: Vec<(String, Point)>,
    triangles: usize,
}

impl Parts {
    /// Makes room for more triangles, before they are read.
    fn count(&mut self, triangles: usize) -> Result<()> {
        self.triangles = self.triangles.saturating_add(triangles);
        let (what, limit) = match self.meshes.len() + self.places.len() {
            parts if parts > MAX_WALLS => ("meshes and places", MAX_WALLS),
            _ if self.triangles > Faces::MAX => ("triangles", Faces::MAX),
            _ => return Ok(()),
        };
        let fault =
            Fault::new(format!("it has over {} {what}, which is the limit", grouped(limit)));
        Err(fault.help("export the collision mesh, and not the one that is drawn"))
    }
}

impl Placing {
    fn point(self, [x, y, z]: Point) -> Result<Vec3> {
        let turned = if self.up == Up::Z { [x, z, -y] } else { [x, y, z] };
        let offset = self.offset.to_f64();
        let point = [0, 1, 2].map(|axis| turned[axis] * f64::from(self.scale) + offset[axis]);
        match point.into_iter().find(|it| it.is_nan() || it.abs() > MAX_COORDINATE) {
            None => Ok(Vec3::from_f64(point)),
            Some(far) => {
                Err(Fault::new(format!("it reaches a coordinate of {far}; the limit is ±8,192"))
                    .help("if the file is in centimetres, add `scale: 0.01`"))
            }
        }
    }
}

impl Model {
    /// Reads a file in the format that its name ends with.
    pub(in crate::scenario) fn read(
        path: &Path,
        bytes: Vec<u8>,
        placing: Placing,
        beside: Beside,
    ) -> Result<Self> {
        let Parts { mut meshes, places, .. } =
            match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
                "glb" | "gltf" => gltf::read(bytes, beside)?,
                "obj" => obj::read(&super::text(bytes)?)?,
                _ => {
                    return Err(Fault::new("this is no kind of mesh that can be read")
                        .help("export it as `.glb`, `.gltf` or `.obj`"));
                }
            };
        meshes.retain(|(_, triangles)| !triangles.is_empty());
        if meshes.is_empty() {
            return Err(Fault::new("it has no triangles"));
        }
        let names =
            places.iter().map(|(name, _)| name).chain(meshes.iter().flat_map(|(name, _)| name));
        let mut names = numbered(names.map(String::as_str)).into_iter();
        let places = places
            .iter()
            .zip(names.by_ref())
            .map(|((_, point), name)| Ok((name, placing.point(*point)?)));
        let places = places.collect::<Result<_>>()?;
        let meshes = meshes.into_iter().map(|(name, triangles)| {
            let placed = triangles
                .into_iter()
                .map(|[a, b, c]| Ok([placing.point(a)?, placing.point(b)?, placing.point(c)?]));
            let faces = Faces::new(placed.collect::<Result<Vec<_>>>()?)
                .map_err(|it| Fault::new(it.to_string()))?;
            Ok((name.and_then(|_| names.next()), faces))
        });
        Ok(Self { meshes: meshes.collect::<Result<_>>()?, places, navmesh: OnceLock::new() })
    }

    /// All of its triangles, taken as walkable ground.
    pub(in crate::scenario) fn navmesh(&self) -> std::result::Result<NavMesh, Error> {
        let all =
            || Faces::new(self.meshes.iter().flat_map(|(_, faces)| faces.triangles()).copied());
        self.navmesh.get_or_init(|| NavMesh::new(&all()?)).clone()
    }
}

/// A flat polygon, convex or not, as triangles.
pub(in crate::scenario) fn triangulated(corners: &[Point]) -> Vec<[Point; 3]> {
    if let &[a, b, c] = corners {
        return vec![[a, b, c]];
    }
    let (mut flat, mut numbers) = (Vec::new(), Vec::<u32>::new());
    if corners.len() > 3 && project3d_to_2d(corners, corners.len(), &mut flat) {
        Earcut::new().earcut(flat, &[], &mut numbers);
    }
    numbers.as_chunks::<3>().0.iter().map(|three| three.map(|it| corners[it as usize])).collect()
}
