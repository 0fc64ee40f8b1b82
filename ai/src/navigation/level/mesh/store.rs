//! A mesh as bytes, for a game that bakes ahead of time.

use xxhash_rust::xxh3::xxh3_64;

use super::NavMesh;
use super::surface::{Baked, NONE, Triangle, flat};
use crate::{Error, Vec3};

/// The bytes are this, the version, the postcard of [`Stored`] and a hash of all that.
const MAGIC: &[u8] = b"stakeout navmesh";
const VERSION: u8 = 1;

type Stored = (Vec<([[f32; 3]; 3], [u32; 3])>, Option<(u64, Option<f32>)>);

impl NavMesh {
    /// The mesh in a form that every later release reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let triangles = self.0.triangles.iter().map(|it| (it.corners.map(Into::into), it.beyond));
        let stored: Stored = (triangles.collect(), self.0.baked.map(|it| (it.source, it.cell)));
        let mut bytes =
            [MAGIC, &[VERSION], &postcard::to_allocvec(&stored).unwrap_or_default()].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let refused = |must_be| Error::Invalid { what: "a stored navmesh", must_be };
        let damaged = refused("whole and undamaged");
        let (body, hash) = bytes.split_last_chunk().ok_or(damaged)?;
        let (&version, stored) =
            body.strip_prefix(MAGIC).and_then(<[u8]>::split_first).ok_or(damaged)?;
        if version > VERSION {
            return Err(refused("from this release or an earlier one"));
        }
        let stored = postcard::from_bytes::<Stored>(stored).ok();
        let (triangles, baked) =
            stored.filter(|_| xxh3_64(body).to_le_bytes() == *hash).ok_or(damaged)?;
        let triangle = |(corners, beyond): ([[f32; 3]; 3], _)| Triangle {
            corners: corners.map(Vec3::from),
            beyond,
        };
        let triangles: Vec<_> = triangles.into_iter().map(triangle).collect();
        let is_sound = |edge: usize| {
            let (own, other) =
                (&triangles[edge / 3], triangles[edge / 3].beyond[edge % 3] as usize);
            let [from, to] = own.edge(edge % 3).map(flat);
            let is_shared = |it: &Triangle| {
                it.beyond[other % 3] as usize == edge && it.edge(other % 3).map(flat) == [to, from]
            };
            own.corners[edge % 3].is_finite()
                && own.has_area()
                && (other == NONE as usize || triangles.get(other / 3).is_some_and(is_shared))
        };
        if !(0..3 * triangles.len()).all(is_sound) {
            return Err(damaged);
        }
        Self::of(triangles, baked.map(|(source, cell)| Baked { source, cell }))
    }
}
