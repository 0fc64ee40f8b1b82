//! glTF 2, as text or as a GLB. Only its nodes and their triangles are read.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Source;
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Primitive, Semantic};
use percent_encoding::percent_decode_str;
use stakeout_ai::geometry::Faces;
use stakeout_ai::yaml::grouped;
use stakeout_ai::yaml::quoted;

use super::{Beside, Fault, Parts, Point, Result, as_name};
use crate::text::io_cause;

/// The extensions that pack a file's geometry. Any other is about how it looks.
const PACKINGS: [&str; 5] = ["draco", "meshopt", "quantization", "gpu_instancing", "gaussian"];

/// By columns.
type Matrix = [[f64; 4]; 4];

pub(super) fn read(bytes: Vec<u8>, beside: Beside) -> Result<Parts> {
    let bytes =
        if bytes.starts_with(b"glTF") { bytes } else { super::super::text(bytes)?.into_bytes() };
    let invalid = |error: gltf::Error| {
        Fault::new(format!(
            "it is not valid glTF: {}",
            String::from_iter(error.to_string().chars().take(200))
        ))
    };
    // The crate takes a GLB's length to be at least that of its header.
    if bytes.starts_with(b"glTF")
        && bytes.get(8..12).is_some_and(|it| it[1..] == [0; 3] && it[0] < 20)
    {
        return Err(Fault::new("it is not valid glTF: its length is too short"));
    }
    let Gltf { document, mut blob } =
        Gltf::from_slice_without_validation(&bytes).map_err(invalid)?;
    let mut json = document.into_json();
    if let Some(packing) =
        json.extensions_required.drain(..).find(|it| PACKINGS.iter().any(|word| it.contains(word)))
    {
        return Err(Fault::new(format!("its geometry is packed with {}", quoted(&packing)))
            .help("export it with no compression"));
    }
    let primitives = json.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives);
    let mut attributes = primitives.flat_map(|primitive| {
        primitive.material = None;
        primitive.attributes.values()
    });
    if attributes.any(|it| it.value() >= json.accessors.len()) {
        return Err(Fault::new("it is not valid glTF: a mesh names an accessor that is not there"));
    }
    (json.materials, json.textures, json.images, json.animations) = Default::default();
    let document = Document::from_json(json).map_err(invalid)?;
    let buffers = document.buffers().map(|buffer| match buffer.source() {
        Source::Bin => blob.take().ok_or_else(|| Fault::new("its binary part is missing")),
        Source::Uri(uri) => buffer_at(uri, beside),
    });
    let buffers = buffers.collect::<Result<Vec<_>>>()?;

    let mut is_child = vec![false; document.nodes().len()];
    document
        .nodes()
        .flat_map(|node| node.children())
        .for_each(|child| is_child[child.index()] = true);
    let scene = document.default_scene().or(document.scenes().next());
    let roots: Vec<_> = scene
        .map_or(document.nodes().filter(|it| !is_child[it.index()]).collect(), |it| {
            it.nodes().collect()
        });
    let same: Matrix =
        std::array::from_fn(|column| std::array::from_fn(|row| f64::from(u8::from(row == column))));
    let mut open: Vec<_> = roots.into_iter().rev().map(|node| (node, same)).collect();
    let (mut parts, mut is_seen) = (Parts::default(), vec![false; is_child.len()]);
    let mut read = Read::default();
    while let Some((node, outer)) = open.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(Fault::new(format!(
                "node {} is inside itself, or has two parents",
                node.index()
            )));
        }
        let matrix = node.transform().matrix().map(|column| times(&outer, column.map(f64::from)));
        let place = |[x, y, z]: [f32; 3]| {
            let [x, y, z, _] = times(&matrix, [x, y, z, 1.0].map(f64::from));
            [x, y, z]
        };
        let name = node.name().or(node.mesh().and_then(|mesh| mesh.name())).and_then(as_name);
        if let Some(mesh) = node.mesh() {
            let mut all = Vec::new();
            for primitive in mesh.primitives() {
                let within = |fault: Fault| fault.within(&format!("mesh {}", mesh.index()));
                all.extend(
                    triangles(&primitive, &buffers, (&mut parts, &mut read), place)
                        .map_err(within)?,
                );
            }
            parts.meshes.push((name, all));
        } else {
            parts.places.extend(name.map(|name| (name, place([0.0; 3]))));
        }
        parts.count(0)?;
        open.extend(Vec::from_iter(node.children()).into_iter().rev().map(|child| (child, matrix)));
    }
    Ok(parts)
}

fn times(matrix: &Matrix, vector: [f64; 4]) -> [f64; 4] {
    std::array::from_fn(|row| (0..4).map(|column| matrix[column][row] * vector[column]).sum())
}

/// A buffer is in the file itself or in a file by a relative path. Nothing is fetched.
fn buffer_at(uri: &str, beside: Beside) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|it| it.split_once(";base64,")) {
        return STANDARD
            .decode(data)
            .map_err(|error| Fault::new(format!("a buffer is not base64: {error}")));
    }
    let path = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if path.contains(':') || path.starts_with('/') {
        let fault =
            Fault::new(format!("a buffer is at {}, and Stakeout fetches nothing", quoted(uri)));
        return Err(
            fault.help("put it beside the file and give a relative path, or export a `.glb`")
        );
    }
    beside(Path::new(&path))
        .map_err(|error| Fault::new(format!("can't read {}: {}", quoted(&path), io_cause(&error))))
}

/// Whether the crate can read an accessor of this size with no panic.
fn is_sound(accessor: &Accessor<'_>) -> bool {
    let fits = |view: gltf::buffer::View<'_>, offset: usize| {
        let is_small = [view.offset(), view.length(), offset].iter().all(|&it| it < 1 << 31);
        is_small && view.stride().is_none_or(|stride| stride >= accessor.size())
    };
    let sparse = accessor.sparse().is_none_or(|it| {
        (1..=accessor.count()).contains(&it.count())
            && fits(it.values().view(), it.values().offset())
            && it.indices().view().stride().is_none()
    });
    (1..=3 * Faces::MAX).contains(&accessor.count())
        && sparse
        && accessor.view().is_none_or(|it| fits(it, accessor.offset()))
}

/// The corners of each accessor that has been read, since many primitives may share one.
#[derive(Default)]
struct Read {
    points: BTreeMap<usize, Vec<[f32; 3]>>,
    count: usize,
}

fn triangles(
    primitive: &Primitive<'_>,
    buffers: &[Vec<u8>],
    (parts, read): (&mut Parts, &mut Read),
    place: impl Fn([f32; 3]) -> Point,
) -> Result<Vec<[Point; 3]>> {
    let (mode, indices) = (primitive.mode(), primitive.indices());
    let is_solid = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = primitive.get(&Semantic::Positions).filter(|_| is_solid) else {
        return Ok(Vec::new());
    };
    let count = indices.as_ref().unwrap_or(&positions).count();
    let count = if mode == Mode::Triangles { count / 3 } else { count.saturating_sub(2) };
    parts.count(count)?;
    let damaged = || Fault::new("its corners are missing or damaged");
    let is_whole = |it: &Accessor<'_>| {
        it.dimensions() == Dimensions::Scalar
            && matches!(it.data_type(), DataType::U8 | DataType::U16 | DataType::U32)
    };
    if (positions.data_type(), positions.dimensions()) != (DataType::F32, Dimensions::Vec3)
        || !is_sound(&positions)
        || !indices.as_ref().is_none_or(|it| is_whole(it) && is_sound(it))
    {
        return Err(damaged());
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let points = match read.points.entry(positions.index()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(room) => {
            read.count += positions.count();
            if read.count > 3 * Faces::MAX {
                let most = grouped(3 * Faces::MAX);
                return Err(Fault::new(format!("it has over {most} corners, which is the limit")));
            }
            let all = reader.read_positions().ok_or_else(damaged)?;
            room.insert(all.take(positions.count()).collect())
        }
    };
    let order: Vec<u32> = match indices {
        Some(it) => {
            reader.read_indices().ok_or_else(damaged)?.into_u32().take(it.count()).collect()
        }
        None => (0..points.len() as u32).collect(),
    };
    let corner = |at: usize| {
        order
            .get(at)
            .and_then(|&it| points.get(it as usize))
            .map(|&it| place(it))
            .ok_or_else(damaged)
    };
    let triangle = |number: usize| {
        let [a, b, c] = match mode {
            Mode::TriangleStrip => [number, number + 1, number + 2],
            Mode::TriangleFan => [0, number + 1, number + 2],
            _ => [0, 1, 2].map(|at| 3 * number + at),
        };
        Ok([corner(a)?, corner(b)?, corner(c)?])
    };
    (0..count).map(triangle).collect()
}
