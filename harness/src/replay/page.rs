//! The replay page: one file that loads nothing from outside.

use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use stakeout_ai::Tick;

use super::Subject;
use super::camera::record;
use super::film::Film;
use super::markup::{escaped, filled};
use super::minds::{add_causes, suspect};
use super::sides::sides;

pub(super) const THEME: &str = include_str!("../../page/theme.css");

/// The scripts share one scope, in this order.
const SCRIPT: &str = concat!(
    include_str!("../../page/film.js"),
    include_str!("../../page/canvas.js"),
    include_str!("../../page/scenery.js"),
    include_str!("../../page/before.js"),
    include_str!("../../page/cast.js"),
    include_str!("../../page/map.js"),
    include_str!("../../page/timeline.js"),
    include_str!("../../page/elements.js"),
    include_str!("../../page/events.js"),
    include_str!("../../page/agent.js"),
    include_str!("../../page/brain.js"),
    include_str!("../../page/panels.js"),
    include_str!("../../page/address.js"),
    include_str!("../../page/main.js"),
);

/// What `stakeout play` adds.
const LIVE: &str = concat!(
    include_str!("../../page/live/outline.js"),
    include_str!("../../page/live/handles.js"),
    include_str!("../../page/live/tools.js"),
    include_str!("../../page/live/author.js"),
    include_str!("../../page/live/keep.js"),
    include_str!("../../page/live/bench.js"),
    "new Bench(new Player());",
);

/// The whole run. A `sketch` is quick, and has shadows and causes only near its tick.
pub(crate) fn film(subject: Subject<'_>, sketch: Option<Tick>) -> io::Result<Film> {
    let (mut film, mut trace) = record(subject, (subject.scenario.duration, sketch), |_| {});
    if subject.outcome.failures.iter().any(|failure| !failure.diff.is_empty()) {
        film.sides = sides(subject, &mut trace)?;
    }
    film.suspect = suspect(&film);
    add_causes(&mut film, subject, sketch);
    Ok(film)
}

pub(crate) fn page(subject: Subject<'_>, has_index: bool) -> io::Result<String> {
    let film = Film { has_index, ..film(subject, None)? };
    // Compressed, it is a fifth of the size; and in base64, no user's text can end the script.
    let mut packer = io::BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut packer, &film)?;
    let packed = STANDARD.encode(packer.into_inner()?.finish()?);
    Ok(html(&[("title", &escaped(&film.title)), ("film", &packed), ("start", "playPacked();")]))
}

/// The page that asks its own server for each film.
pub(crate) fn live_page() -> String {
    html(&[
        ("title", "Stakeout"),
        ("allowed", "; connect-src 'self'"),
        ("live", include_str!("../../page/live/live.html")),
        ("start", LIVE),
    ])
}

fn html(own: &[(&str, &str)]) -> String {
    let shared =
        [("theme", THEME), ("style", include_str!("../../page/replay.css")), ("script", SCRIPT)];
    filled(include_str!("../../page/replay.html"), &[&shared, own].concat())
}
