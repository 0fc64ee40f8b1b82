//! The replay page: one file that loads nothing from outside.

use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::Subject;
use super::camera::record;
use super::markup::{escaped, filled};
use super::sides::sides;

pub(super) const THEME: &str = include_str!("../../page/theme.css");

/// The scripts share one scope, in this order.
const SCRIPT: &str = concat!(
    include_str!("../../page/film.js"),
    include_str!("../../page/canvas.js"),
    include_str!("../../page/scenery.js"),
    include_str!("../../page/cast.js"),
    include_str!("../../page/map.js"),
    include_str!("../../page/timeline.js"),
    include_str!("../../page/panels.js"),
    include_str!("../../page/main.js"),
);

pub(crate) fn page(subject: Subject<'_>) -> io::Result<String> {
    let (mut film, mut trace) = record(subject, subject.scenario.duration, |_| {});
    if subject.outcome.failures.iter().any(|failure| !failure.diff.is_empty()) {
        film.sides = sides(subject, &mut trace)?;
    }
    // Compressed, it is a fifth of the size; and in base64, no user's text can end the script.
    let mut packer = io::BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut packer, &film)?;
    let packed = STANDARD.encode(packer.into_inner()?.finish()?);
    Ok(filled(
        include_str!("../../page/replay.html"),
        &[
            ("title", &escaped(&film.title)),
            ("theme", THEME),
            ("style", include_str!("../../page/replay.css")),
            ("film", &packed),
            ("script", SCRIPT),
        ],
    ))
}
