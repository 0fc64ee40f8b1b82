//! A tile layer's data, in each of its encodings.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use stakeout_ai::yaml::{grouped, quoted};

use super::{Fault, Result};

/// A rectangle of tiles, which is unpacked only if its layer is solid.
#[derive(Clone, Default)]
pub(super) struct Chunk {
    pub(super) corner: [i32; 2],
    pub(super) size: [u64; 2],
    pub(super) packing: Packing,
    pub(super) data: String,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Packing {
    #[default]
    Csv,
    Base64,
    Zlib,
    Gzip,
    Zstd,
}

impl Packing {
    /// An absent attribute is empty.
    pub(super) fn new(encoding: &str, compression: &str) -> Result<Self> {
        Ok(match (encoding, compression) {
            ("" | "csv", _) => Self::Csv,
            ("base64", "") => Self::Base64,
            ("base64", "zlib") => Self::Zlib,
            ("base64", "gzip") => Self::Gzip,
            ("base64", "zstd") => Self::Zstd,
            ("base64", other) | (other, _) => {
                return Err(Fault::new(format!(
                    "tiles are stored in an unknown way, {}",
                    quoted(other)
                ))
                .help("save them as CSV, or as base64 with zlib, gzip, zstd or no compression"));
            }
        })
    }
}

impl Chunk {
    /// The global id in each of its `count` cells. No more than that is ever unpacked.
    pub(super) fn gids(&self, count: usize) -> Result<Vec<u32>> {
        let cells: Vec<u32> = match self.packing {
            Packing::Csv => {
                let ids = self.data.split([',', '\n']).map(str::trim).filter(|id| !id.is_empty());
                let gid = |id: &str| {
                    let fault =
                        |_| Fault::new(format!("{} is not the number of a tile", quoted(id)));
                    id.strip_suffix(".0").unwrap_or(id).parse().map_err(fault)
                };
                ids.take(count + 1).map(gid).collect::<Result<_>>()?
            }
            _ => {
                let bytes = self.bytes(4 * (count as u64 + 1));
                let bytes =
                    bytes.map_err(|error| Fault::new(format!("its data is damaged: {error}")))?;
                bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect()
            }
        };
        let found = match cells.len() {
            found if found == count => return Ok(cells),
            found if found < count => format!("only {} of", grouped(found)),
            _ => "more than".to_owned(),
        };
        Err(Fault::new(format!("its data holds {found} its {} cells", grouped(count))))
    }

    fn bytes(&self, most: u64) -> io::Result<Vec<u8>> {
        let text: Vec<u8> = self.data.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let packed = STANDARD.decode(text).map_err(io::Error::other)?;
        let packed = packed.as_slice();
        let unpacked: Box<dyn Read> = match self.packing {
            Packing::Zlib => Box::new(ZlibDecoder::new(packed)),
            Packing::Gzip => Box::new(GzDecoder::new(packed)),
            Packing::Zstd => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
            Packing::Csv | Packing::Base64 => Box::new(packed),
        };
        let mut bytes = Vec::new();
        unpacked.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
