//! Works out where bodies can walk in a level, with `rerecast`.

use std::sync::PoisonError;

use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder,
};
use xxhash_rust::xxh3::xxh3_64;

use super::join::join;
use super::surface::Baked;
use super::{NavMesh, regions};
use crate::geometry::{Bounds, Faces, Shape, Tiles, Wall, height_on, maths};
use crate::navigation::level::{Level, journal};
use crate::{Error, Vec3};

/// The sizes of cell that are tried, in metres, each with the most columns that it is taken for.
/// The first three leave a way down a corridor that is a metre wide.
const CELLS: [(f32, usize); 5] = [
    (0.1, 640_000),
    (0.2, Tiles::MAX),
    (1.0 / 3.0, Tiles::MAX),
    (0.5, Tiles::MAX),
    (1.0, Tiles::MAX),
];
/// Metres to a cell's height, unless the level or its bodies are very tall.
const LAYER: f32 = 0.05;
/// The most cells that the boxes round all triangles and walls may cover.
const MOST_COVERED: usize = 1 << 29;
/// The area of ground that is part of no plain floor or ramp.
const ROUGH: AreaType = AreaType::DEFAULT_WALKABLE;

const TOO_INTRICATE: Error =
    Error::Invalid { what: "the level", must_be: "less intricate, or baked with larger cells" };

struct Bake<'a> {
    level: &'a Level,
    cell: f32,
    /// Each triangle, with its area.
    triangles: Vec<([Vec3; 3], AreaType)>,
    /// A triangle of each plain floor or ramp, by its area less 1. Their heights are then exact.
    planes: Vec<[Vec3; 3]>,
    is_rough: bool,
}

impl NavMesh {
    /// Finds the ground on which the level's bodies fit. Its tiles, triangles and
    /// [`fixed`](Wall::fixed) walls are built in, and other walls are left to the navigator. `cell`
    /// is the metres to which it is exact: by default 0.1, or more on a large level.
    ///
    /// On a large level it takes a second or so. It needs the feature `bake`.
    pub fn bake(level: &Level, cell: Option<f32>) -> Result<Self, Error> {
        level.validate()?;
        let bake = Bake::new(level, cell)?;
        let field = bake.field()?;
        if !field.areas.iter().any(AreaType::is_walkable) {
            let must_be = "wide and high enough, somewhere, for a body to stand on";
            return Err(Error::Invalid { what: "the ground", must_be });
        }
        let joined = join(bake.outlines(field).ok_or(TOO_INTRICATE)?)?;
        let triangles = joined.into_iter().map(|(mut triangle, area)| {
            triangle.corners = triangle.corners.map(|corner| bake.settled(corner, area));
            triangle
        });
        Self::of(triangles.collect(), Some(Baked { source: Self::source(level), cell }))
    }

    /// A hash of all in a level that a bake depends on, but for its clearance.
    #[doc(hidden)]
    pub fn source(level: &Level) -> u64 {
        let walls: Vec<_> = built_in(level).map(journal::form).collect();
        let tiles = level.walls.tiles().map(|tiles| (tiles.bounds(), tiles.size(), tiles.bits()));
        let body = [level.height, level.step, level.slope];
        xxh3_64(
            &postcard::to_allocvec(&(walls, tiles, body, level.floor, level.has_floor))
                .unwrap_or_default(),
        )
    }

    /// The mesh for a level's wider bodies, if this one was baked from that level.
    pub(super) fn widened(&self, level: &Level) -> Option<Result<Self, Error>> {
        let baked = self.0.baked.filter(|it| it.source == Self::source(level))?;
        let mut known = self.0.wider.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, mesh)) = known.iter().find(|(radius, _)| *radius == level.clearance) {
            return Some(Ok(mesh.clone()));
        }
        Some(Self::bake(level, baked.cell).inspect(|it| known.push((level.clearance, it.clone()))))
    }
}

fn built_in(level: &Level) -> impl Iterator<Item = &Wall> {
    level.walls.list().iter().filter(|wall| wall.is_fixed() && wall.stops_routes() && !wall.open)
}

/// Whether a triangle is no steeper than some degrees.
fn is_gentle(triangle: &[Vec3; 3], degrees: f32) -> bool {
    let [a, b, c] = triangle.map(Vec3::to_f64);
    let [[ux, uy, uz], [vx, vy, vz]] = [b, c].map(|to| [0, 1, 2].map(|axis| to[axis] - a[axis]));
    let [x, y, z] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    y != 0.0
        && maths::degrees(maths::atan2((x * x + z * z).sqrt(), y.abs()))
            <= f64::from(degrees) + 1e-3
}

fn lie_in(plane: &[Vec3; 3], corners: &[Vec3]) -> bool {
    corners.iter().all(|&corner| (height_on(plane, corner) - corner.y).abs() < 1e-3)
}

impl<'a> Bake<'a> {
    fn new(level: &'a Level, cell: Option<f32>) -> Result<Self, Error> {
        let [width, depth] = level.floor.size();
        let columns = |cell: f32| [width, depth].map(|side| libm::ceil(side / f64::from(cell)));
        let fits = |&(cell, most): &(f32, usize)| {
            let [across, down] = columns(cell);
            cell > 0.0 && across * down <= most as f64 && across.max(down) < 16_000.0
        };
        let usual = CELLS.into_iter().filter(|(cell, _)| level.clearance < cell * 120.0);
        let cell =
            cell.map_or_else(|| usual.clone().find(fits), |it| Some((it, Tiles::MAX)).filter(fits));
        let (cell, _) =
            cell.ok_or(Error::Full { what: "cells in a bake", capacity: Tiles::MAX })?;
        let (triangles, planes) = Default::default();
        let mut bake = Self { level, cell, triangles, planes, is_rough: false };
        if level.has_floor {
            let Bounds { min, max } = level.floor;
            bake.add(&[[min, Vec3::xz(max.x, min.z), max], [min, max, Vec3::xz(min.x, max.z)]]);
        }
        built_in(level)
            .flat_map(|wall| &wall.faces)
            .map(Faces::triangles)
            .for_each(|it| bake.add(it));
        if !bake.triangles.iter().any(|(_, area)| area.is_walkable()) {
            return Err(Error::Invalid {
                what: "some of the ground",
                must_be: "no steeper than the slope",
            });
        }
        let faces = bake.triangles.iter().map(|(corners, _)| Bounds::of_triangle(corners));
        let boxes = faces.chain(built_in(level).flat_map(|it| &it.shapes).map(Shape::bounds));
        let cells = boxes
            .map(|it| it.size().map(|side| side / f64::from(cell) + 1.0).iter().product::<f64>());
        if cells.sum::<f64>() > MOST_COVERED as f64 {
            return Err(Error::Full {
                what: "cells under a bake's triangles",
                capacity: MOST_COVERED,
            });
        }
        Ok(bake)
    }

    fn add(&mut self, triangles: &[[Vec3; 3]]) {
        let (corners, slope) = (triangles.as_flattened(), self.level.slope);
        let plane =
            triangles.iter().find(|it| is_gentle(it, slope)).filter(|it| lie_in(it, corners));
        let area = plane.and_then(|plane| {
            let known =
                self.planes.iter().position(|it| lie_in(it, corners)).unwrap_or(self.planes.len());
            let area = u8::try_from(known + 1).ok().filter(|&it| it < ROUGH.0)?;
            self.planes.resize(self.planes.len().max(known + 1), *plane);
            Some(AreaType(area))
        });
        for corners in triangles {
            let area = if is_gentle(corners, slope) {
                area.unwrap_or(ROUGH)
            } else {
                AreaType::NOT_WALKABLE
            };
            self.is_rough |= area == ROUGH;
            self.triangles.push((*corners, area));
        }
    }

    /// The cells on which a body can stand.
    fn field(&self) -> Result<CompactHeightfield, Error> {
        let (&Self { level, cell, .. }, Bounds { min, max }) = (self, self.level.floor);
        let heights = self.triangles.iter().flat_map(|(corners, _)| corners.map(|it| it.y));
        let [low, high] =
            heights.fold([f32::MAX, f32::MIN], |[low, high], y| [low.min(y), high.max(y)]);
        let layer = LAYER.max(level.height / 200.0).max((high - low) / 60_000.0);
        // Round heights then fall in the middles of layers.
        let bottom = (libm::floorf(low / layer) - 2.5) * layer;
        let aabb = Aabb3d {
            min: [min.x, bottom, min.z].into(),
            max: [
                max.x.max(min.x + cell) + cell * 0.49,
                high + 2.0 * layer,
                max.z.max(min.z + cell) + cell * 0.49,
            ]
            .into(),
        };
        let builder = HeightfieldBuilder { aabb, cell_size: cell, cell_height: layer };
        let mut solid = builder.build().map_err(|_| TOO_INTRICATE)?;
        let (sin, cos) = maths::sin_cos_degrees(level.slope.into());
        let is_sloped = self.is_rough || self.planes.iter().any(|it| !is_gentle(it, 0.0));
        let on_a_slope = if is_sloped {
            libm::ceil(f64::from(cell / layer) * sin / cos - 1e-3) as u16
        } else {
            0
        };
        let climb = ((level.step / layer + 1e-3) as u16).max(on_a_slope);
        let headroom = (libm::ceilf(level.height / layer - 1e-3) as u16).max(3) - 1;
        for (corners, area) in &self.triangles {
            let (corners, merge) = (
                corners.map(|it| <[f32; 3]>::from(it).into()),
                if self.is_rough { climb } else { 1 },
            );
            solid.rasterize_triangle(corners, *area, merge).map_err(|_| TOO_INTRICATE)?;
        }
        if self.is_rough {
            solid.filter_low_hanging_walkable_obstacles(climb);
        }
        solid.filter_walkable_low_height_spans(headroom);
        let mut field = solid.into_compact(headroom, climb).map_err(|_| TOO_INTRICATE)?;
        // A triangle fills each cell that it touches, which for a plain floor can be put right.
        let any_height = [f32::NEG_INFINITY, f32::INFINITY];
        self.clear(&mut field, (level.floor.grown(cell), any_height), |centre, is_edge, area| {
            let mut is_borne =
                level.has_floor && level.floor.contains(centre) && centre.y.abs() < 0.5;
            if is_edge && area != ROUGH {
                level.walls.heights_at(centre, |it| is_borne |= (it - centre.y).abs() < 0.5);
            }
            is_edge && area != ROUGH && !is_borne
        });
        let spare = if self.is_rough || level.is_tight { 0.0 } else { 0.5 };
        field.erode_walkable_area(
            (libm::ceilf(level.clearance / cell - spare - 1e-3) as u16).min(127),
        );
        let keep = level.keep().max(f64::from(cell) / 2.0 + level.slack());
        let tiles = level.walls.tiles().into_iter().flat_map(Tiles::blocks);
        let tiles: Vec<_> = tiles.map(|(_, block)| Wall::new(Shape::of_bounds(block))).collect();
        for wall in built_in(level).filter(|wall| wall.faces.is_none()).chain(&tiles) {
            let [base, top] = wall.heights();
            let feet = [base - level.height - layer, top + level.step + layer];
            for shape in &wall.shapes {
                self.clear(
                    &mut field,
                    (shape.bounds().grown(keep as f32), feet),
                    |centre, _, _| {
                        shape.distance(centre) < keep
                            && wall.is_level_with(centre.y, level.height, level.step)
                    },
                );
            }
        }
        Ok(field)
    }

    /// Takes away the cells of an area, between two heights, that fail a test. That is given the
    /// middle of the cell's top, whether it lacks a neighbour, and its area.
    fn clear(
        &self,
        field: &mut CompactHeightfield,
        (area, [low, high]): (Bounds, [f32; 2]),
        fails: impl Fn(Vec3, bool, AreaType) -> bool,
    ) {
        let (origin, layer) = (Vec3::from(field.aabb.min.to_array()), field.cell_height);
        let cells = |low: f32, high: f32, count: u16| {
            (low / self.cell) as u16..((high / self.cell) as u16).saturating_add(1).min(count)
        };
        let top = |layers: u16| origin.y + (f32::from(layers) - 0.5) * layer;
        let (min, max) = (area.min - origin, area.max - origin);
        for z in cells(min.z, max.z, field.height) {
            for x in cells(min.x, max.x, field.width) {
                // A column's spans are in order of height.
                let column = field.cell_at(x, z).index_range();
                let below = |y| {
                    column.start + field.spans[column.clone()].partition_point(|it| top(it.y) < y)
                };
                for index in below(low)..below(high) {
                    let span = &field.spans[index];
                    let along = |origin: f32, cell: u16| {
                        f64::from(origin) + (f64::from(cell) + 0.5) * f64::from(self.cell)
                    };
                    let y = top(span.y);
                    let centre = Vec3::from_f64([along(origin.x, x), y.into(), along(origin.z, z)]);
                    if fails(centre, (0..4).any(|way| span.con(way).is_none()), field.areas[index])
                    {
                        field.areas[index] = AreaType::NOT_WALKABLE;
                    }
                }
            }
        }
    }

    /// The cells as few triangles, each with its area.
    fn outlines(&self, mut field: CompactHeightfield) -> Option<Vec<([Vec3; 3], AreaType)>> {
        // Rough ground needs small polygons, as each can have only so many heights.
        let (side, error) = if self.is_rough { (64, 1.3) } else { (u16::MAX, 0.8) };
        regions::assign(&mut field, side)?;
        let mesh = field
            .build_contours(error, 0, BuildContoursFlags::empty())
            .into_polygon_mesh(6)
            .ok()?;
        let mut triangles = Vec::new();
        if self.is_rough {
            let detail =
                DetailNavmesh::new(&mesh, &field, 6.0 * self.cell, 2.0 * field.cell_height).ok()?;
            for (part, &area) in detail.meshes.iter().zip(&mesh.areas) {
                let corner = |it: u8| {
                    detail.vertices[part.base_vertex_index as usize + usize::from(it)]
                        .to_array()
                        .into()
                };
                let own = detail
                    .triangles
                    .iter()
                    .skip(part.base_triangle_index as usize)
                    .take(part.triangle_count as usize);
                triangles.extend(own.map(|it| (it.map(corner), area)));
            }
            return Some(triangles);
        }
        let (origin, size) = (mesh.aabb.min.to_array(), [self.cell, field.cell_height, self.cell]);
        let corner = |it: u16| {
            let cells = mesh.vertices[usize::from(it)].to_array();
            Vec3::from([0, 1, 2].map(|axis| origin[axis] + f32::from(cells[axis]) * size[axis]))
        };
        for (polygon, &area) in mesh.polygons().zip(&mesh.areas) {
            let corners: Vec<_> = polygon.map(corner).collect();
            triangles
                .extend(corners.windows(2).skip(1).map(|it| ([corners[0], it[0], it[1]], area)));
        }
        Some(triangles)
    }

    /// A corner, brought down from the top of its cell to the ground itself.
    fn settled(&self, corner: Vec3, area: AreaType) -> Vec3 {
        if let Some(plane) = self.planes.get(usize::from(area.0).wrapping_sub(1)) {
            return corner.with_y(height_on(plane, corner));
        }
        let likely = corner.y - 1.5 * LAYER;
        let mut best = (self.level.step.max(self.cell) + 2.0 * LAYER, likely);
        self.level.walls.heights_at(corner, |height| {
            if (height - likely).abs() < best.0 {
                best = ((height - likely).abs(), height);
            }
        });
        corner.with_y(best.1)
    }
}
