//! Flat navmeshes with journeys on them: Iron Harvest's, or one that is baked here.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::task::Poll;

use stakeout_ai::geometry::{Bounds, Faces, Shape, Wall, Walls};
use stakeout_ai::navigation::{Level, MeshNavigator, NavMesh, Navigator, Request};
use stakeout_ai::{Budget, Meter, Vec3, Work};

use crate::Dice;

/// Triangles on one floor, and journeys over them.
#[derive(Debug, Default)]
pub struct Mesh {
    /// Each corner's `x` and `z`.
    pub corners: Vec<[f32; 2]>,
    /// Each turns from `x` toward `z`.
    pub triangles: Vec<[usize; 3]>,
    /// Each has a route.
    pub journeys: Vec<Journey>,
}

/// Two points of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Journey {
    /// Where it starts and ends.
    pub ends: [[f32; 2]; 2],
    /// Its shortest length as it was published.
    pub published: Option<f64>,
}

impl Mesh {
    /// Iron Harvest's from the folder in `STAKEOUT_MESHES`, or one made here.
    pub fn benchmark() -> Result<Self, Box<dyn Error>> {
        std::env::var_os("STAKEOUT_MESHES").map_or_else(Self::village, |it| Self::read(it.as_ref()))
    }

    /// Reads Iron Harvest's from the folder of meshes.
    pub fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let rows = |ending: &str, skip: usize| {
            let path = folder.join(format!("iron-harvest/scene_mp_2p_01.{ending}"));
            let text = std::fs::read_to_string(&path);
            let text = text.map_err(|error| format!("{}: {error}", path.display()))?;
            let numbers = |line: &str| line.split_whitespace().flat_map(str::parse).collect();
            Ok::<Vec<Vec<f64>>, String>(text.lines().skip(skip).map(numbers).collect())
        };
        let (mut corners, mut triangles) = (Vec::new(), Vec::new());
        for row in rows("mesh", 3)? {
            match row[..] {
                [x, z] => corners.push([x as f32, z as f32]),
                [1.0, 3.0, a, b, c, ..] => {
                    triangles.push([a, b, c].map(|it| corners[it as usize - 1]))
                }
                [] | [0.0, ..] => {}
                _ => return Err(format!("the mesh has a malformed row: {row:?}").into()),
            }
        }
        let mut mesh = Self::of(triangles);
        for row in rows("mesh.scen", 1)? {
            let [_, _, _, x, z, to_x, to_z, length] = row[..] else {
                return Err(format!("a journey is malformed: {row:?}").into());
            };
            let ends = [[x, z], [to_x, to_z]].map(|end| end.map(|it| it as f32));
            mesh.journeys.push(Journey { ends, published: Some(length) });
        }
        Ok(mesh)
    }

    pub(crate) fn of(triangles: impl IntoIterator<Item = [[f32; 2]; 3]>) -> Self {
        let (mut mesh, mut numbers) = (Self::default(), BTreeMap::new());
        for triangle in triangles {
            mesh.triangles.push(triangle.map(|corner| {
                *numbers.entry(corner.map(f32::to_bits)).or_insert_with(|| {
                    mesh.corners.push(corner);
                    mesh.corners.len() - 1
                })
            }));
        }
        mesh
    }

    /// Houses on a square of 200 m.
    fn village() -> Result<Self, Box<dyn Error>> {
        let mut dice = Dice::new(18);
        let mut point = |side: f32| Vec3::xz(dice.up_to(side), dice.up_to(side));
        let houses = (0..400).map(|_| {
            let corner = point(195.0);
            let shape = Shape::rect(corner, corner + point(12.0) + Vec3::xz(1.0, 1.0))?;
            let mut wall = Wall::new(shape);
            wall.fixed = true;
            Ok(wall)
        });
        let walls = Walls::new(houses.collect::<Result<Vec<_>, stakeout_ai::Error>>()?)?;
        let baked = NavMesh::bake(&Level::new(Bounds::new([0.0; 2], [200.0; 2]), &walls), None)?;
        let mut mesh = Self::of(baked.triangles().map(|it| it.map(|at| [at.x, at.z])));
        let navigator = mesh.navigator()?;
        while mesh.journeys.len() < 2000 {
            let ends @ [from, to] = [point(200.0), point(200.0)];
            if ends.iter().all(|&it| navigator.is_walkable(it))
                && navigator.connects(from, to) == Some(true)
            {
                mesh.journeys.push(Journey { ends: ends.map(|it| [it.x, it.z]), published: None });
            }
        }
        Ok(mesh)
    }

    /// For each triangle, the one that is across the edge from each corner to the next.
    pub fn neighbours(&self) -> Vec<[Option<usize>; 3]> {
        let edges = |&[a, b, c]: &[usize; 3]| [(a, b), (b, c), (c, a)];
        let owned = self.triangles.iter().enumerate();
        let owners: BTreeMap<_, _> =
            owned.flat_map(|(number, it)| edges(it).map(|edge| (edge, number))).collect();
        let across = |(from, to)| owners.get(&(to, from)).copied();
        self.triangles.iter().map(|it| edges(it).map(across)).collect()
    }

    /// Stakeout's navigator on it, as a game that loads an engine's navmesh has.
    pub fn navigator(&self) -> Result<MeshNavigator, stakeout_ai::Error> {
        let faces = Faces::new(self.triangles.iter().map(|it| it.map(|at| self.corners[at])))?;
        let mut level = Level::new(faces.bounds(), &Walls::default());
        level.has_floor = false;
        MeshNavigator::new(level, NavMesh::new(&faces)?)
    }
}

impl Journey {
    /// The length of the route that a search gives.
    pub fn find(&self, navigator: &mut impl Navigator) -> Option<f64> {
        navigator.begin(&Request::new(self.ends[0], self.ends[1]));
        let mut meter = Meter::new(&Budget::default().with_limit(Work::Steps, u32::MAX));
        let Poll::Ready(Ok(_)) = navigator.step(&mut meter) else { return None };
        Some(navigator.route().windows(2).map(|leg| leg[0].distance(leg[1])).sum())
    }
}

/// Whether two lengths are within 0.1%.
pub fn agree(length: Option<f64>, expected: Option<f64>) -> bool {
    length.zip(expected).is_some_and(|(it, expected)| (it - expected).abs() <= expected / 1000.0)
}
