//! A run up to one tick, as an SVG picture. Its units are centimetres.

use stakeout_ai::Vec3;

use super::Subject;
use super::camera::record;
use super::cones::Fan;
use super::film::{Actor, Film, Presence, Set, Spot, Storey, Tiles, centimetres};
use super::markup::{escaped, filled};
use crate::frame::Frame;
use crate::scenario::Scenario;

/// Pixels.
const WIDTH: f64 = 880.0;
const TALLEST: f64 = 560.0;
const MARGIN: f64 = 20.0;
const HEADING: f64 = 62.0;
/// With more actors, names and cones would hide all else.
const FEW: usize = 40;

pub(crate) fn still(subject: Subject<'_>) -> String {
    let mut cones = Vec::new();
    let until = subject.moment().unwrap_or(subject.scenario.duration);
    let (film, _) = record(subject, (until, None), |frame| cones = clipped_cones(frame));
    let seconds = subject.scenario.rate.seconds(film.end);
    let verdict = film.failures.first().map(|failure| format!(" · failed: {}", failure.message));
    let storey_of = |actor: &Actor| film.set.storey(actor.y.last().copied().unwrap_or(0));
    let storey = film
        .actors
        .iter()
        .find(|it| it.thinks)
        .or(film.actors.first())
        .map_or(film.set.storeys.first(), storey_of);
    let height = storey
        .filter(|_| film.set.storeys.len() > 1)
        .map(|it| format!(" · the storey at {} m", f64::from(it.y) / 100.0));
    let caption =
        format!("at {seconds:.3} s{}{}", height.unwrap_or_default(), verdict.unwrap_or_default());
    framed(&film.set, [&film.title, &caption], true, |pixel| {
        let picture = Picture { film: &film, pixel };
        let here = || {
            film.actors.iter().filter(|it| storey_of(it).map(|it| it.y) == storey.map(|it| it.y))
        };
        let layers = [
            ground(&film.set, storey),
            cones
                .iter()
                .filter(|(y, _)| film.set.storey(*y).map(|it| it.y) == storey.map(|it| it.y))
                .map(|(_, cone)| polygon("cone", cone))
                .collect(),
            walls(&film.set, storey),
            picture.noises(),
            here().map(|actor| picture.paths(actor)).collect(),
            here().filter_map(|actor| picture.actor(actor)).collect(),
        ];
        layers.concat()
    })
}

/// The level alone, with an SVG path shaded on it.
pub(crate) fn plan_with(scenario: &Scenario, y: f32, caption: &str, shaded: &str) -> String {
    let (set, shade) =
        (super::set::set(scenario), format!("<path class=\"shade\" d=\"{shaded}\"/>\n"));
    let storey = set.storey(centimetres(y));
    framed(&set, [&scenario.name, caption], false, |_| {
        [ground(&set, storey), shade, walls(&set, storey)].concat()
    })
}

/// `layers` is told the centimetres in a pixel.
fn framed(
    set: &Set,
    [title, caption]: [&str; 2],
    has_legend: bool,
    layers: impl FnOnce(f64) -> String,
) -> String {
    let [[west, north], [east, south]] = set.floor.map(|corner| corner.map(f64::from));
    let (across, down) = ((east - west).max(1.0), (south - north).max(1.0));
    let scale = ((WIDTH - 2.0 * MARGIN) / across).min(TALLEST / down);
    let number = |value: f64| format!("{value:.1}");
    filled(
        include_str!("../../page/still.svg"),
        &[
            ("title", &escaped(title)),
            ("caption", &escaped(caption)),
            ("height", &number(HEADING + down * scale + 2.0 * MARGIN + 12.0)),
            ("legend", &number(HEADING + down * scale + 2.0 * MARGIN - 6.0)),
            ("hidden", if has_legend { "" } else { " display=\"none\"" }),
            ("left", &number((WIDTH - across * scale) / 2.0)),
            ("top", &number(HEADING)),
            ("across", &number(across * scale)),
            ("down", &number(down * scale)),
            ("view", &format!("{west} {north} {across} {down}")),
            ("font", &number(12.0 / scale)),
            ("layers", &layers(1.0 / scale)),
        ],
    )
}

fn clipped_cones(frame: &dyn Frame) -> Vec<(i32, Vec<Spot>)> {
    let looking = frame.bodies().iter().flatten().filter(|body| body.enabled);
    let sensors = looking.flat_map(|body| {
        frame.sensors(body.id.slot()).map(|it| (centimetres(body.position().y), it))
    });
    let cones = sensors.filter_map(|(y, it)| Some((y, Fan::of(&it)?.outline(&it, frame.walls()))));
    cones.take(FEW).collect()
}

fn points(spots: &[Spot]) -> String {
    spots.iter().map(|[x, z]| format!("{x},{z}")).collect::<Vec<_>>().join(" ")
}

fn polygon(class: &str, outline: &[Spot]) -> String {
    format!("<polygon class=\"{class}\" points=\"{}\"/>\n", points(outline))
}

fn polyline(class: &str, spots: &[Spot]) -> String {
    if spots.len() < 2 {
        String::new()
    } else {
        format!("<polyline class=\"{class}\" points=\"{}\"/>\n", points(spots))
    }
}

fn circle(class: &str, [x, z]: Spot, radius: f64) -> String {
    format!("<circle class=\"{class}\" cx=\"{x}\" cy=\"{z}\" r=\"{radius:.1}\"/>\n")
}

fn tiles(tiles: &Tiles, class: &str, wanted: fn(u8) -> bool) -> String {
    let (mut index, mut path) = (0, String::new());
    for &(cost, count) in &tiles.runs {
        if wanted(cost) {
            path += &format!(
                "M{} {}h{count}v1h-{count}z",
                index % tiles.columns,
                index / tiles.columns
            );
        }
        index += count;
    }
    let ([x, z], size) = (tiles.origin, tiles.size);
    format!(
        "<path class=\"{class}\" transform=\"translate({x} {z}) scale({size})\" d=\"{path}\"/>\n"
    )
}

fn path<const N: usize>(class: &str, pieces: &[[Spot; N]]) -> String {
    let steps = String::from_iter(pieces.iter().map(|piece| format!("M{}z", points(piece))));
    format!("<path class=\"{class}\" d=\"{steps}\"/>\n")
}

fn ground(set: &Set, storey: Option<&Storey>) -> String {
    let mesh = storey.map(|it| path("ground", &it.ground) + &path("mesh", &it.mesh));
    let links = set.links.iter().map(|link| polyline("route", &link.ends.map(|end| end.0)));
    let costly = set.tiles.iter().map(|it| tiles(it, "terrain", |cost| cost > 1));
    let terrain = set.terrain.iter().map(|terrain| polygon("terrain", &terrain.outline));
    let regions = set.regions.iter().map(|(_, outline)| polygon("region", outline));
    mesh.into_iter().chain(costly).chain(terrain).chain(regions).chain(links).collect()
}

fn walls(set: &Set, storey: Option<&Storey>) -> String {
    let is_on_it = |on: &Vec<i32>| storey.is_none_or(|it| on.contains(&it.y));
    let solid = set.tiles.iter().map(|it| tiles(it, "tiles", |cost| cost == 0));
    let walls =
        set.walls.iter().filter(|it| it.storeys.as_ref().is_none_or(is_on_it)).flat_map(|wall| {
            let class = match wall.open.last() {
                Some(true) => "open",
                _ if wall.opaque && wall.height.is_none() => "wall",
                _ => "partial",
            };
            wall.outlines.iter().map(move |outline| polygon(class, outline))
        });
    solid.chain(walls).chain(storey.map(|it| path("partial", &it.cuts))).collect()
}

struct Picture<'a> {
    film: &'a Film,
    /// The centimetres in a pixel.
    pixel: f64,
}

impl Picture<'_> {
    /// Text, that many centimetres and a little more above the spot.
    fn label(&self, class: &str, [x, z]: Spot, above: f64, text: &str) -> String {
        let z = f64::from(z) - above - 6.0 * self.pixel;
        let halo = 3.0 * self.pixel;
        format!(
            "<text class=\"{class}\" x=\"{x}\" y=\"{z:.0}\" stroke-width=\"{halo:.1}\">{}</text>\n",
            escaped(text)
        )
    }

    fn noises(&self) -> String {
        let latest = self.film.noises.iter().rev().take(4);
        let rings = latest.map(|&(_, at, radius, name)| {
            circle("noise", at, radius.into())
                + &circle("noise", at, 5.0 * self.pixel)
                + &self.label("faint", at, -26.0 * self.pixel, name.as_str())
        });
        rings.collect()
    }

    /// Where it has been, where it is going, and where it thinks that those it can't see are.
    fn paths(&self, actor: &Actor) -> String {
        let trail: Vec<_> = actor.poses.keys().map(|[_, x, z, _]| [x as i32, z as i32]).collect();
        let tracks = actor.tracks.last().into_iter().flatten().filter(|track| !track.seen);
        let arm = 5.0 * self.pixel;
        let crosses = tracks.filter_map(|track| track.at).map(|[x, z]| {
            let (twice, across) = (2.0 * arm, format!("m-{arm:.1} -{arm:.1}"));
            format!("<path class=\"known\" d=\"M{x} {z}{across}l{twice:.1} {twice:.1}m0 -{twice:.1}l-{twice:.1} {twice:.1}\"/>\n")
        });
        polyline(if actor.thinks { "trail thinks" } else { "trail" }, &trail)
            + &polyline("route", actor.route.last().map_or(&[], Vec::as_slice))
            + &String::from_iter(crosses)
    }

    fn actor(&self, actor: &Actor) -> Option<String> {
        actor.presence.last().filter(|presence| **presence != Presence::Absent)?;
        let [x, z, degrees] = actor.poses.last()?;
        let (at, radius) = ([x as i32, z as i32], f64::from(actor.radius).max(4.0 * self.pixel));
        let nose = Vec3::EAST.turned(degrees).to_f64().map(|part| part * 1.7 * radius);
        let mut drawn = polyline("nose", &[at, [(x + nose[0]) as i32, (z + nose[2]) as i32]]);
        drawn += &circle(if actor.thinks { "actor thinks" } else { "actor" }, at, radius);
        if self.film.actors.len() <= FEW {
            let state = actor.state.last().copied().flatten().map(|state| format!(": {state}"));
            drawn += &self.label(
                "name",
                at,
                radius,
                &format!("{}{}", actor.name, state.unwrap_or_default()),
            );
        }
        Some(drawn)
    }
}
