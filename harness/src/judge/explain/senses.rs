//! Why an agent does or does not sense another actor.

use stakeout_ai::geometry::{Hit, Ray, Rays};
use stakeout_ai::perception::{Attitude, Explanation, Look, Miss, Sensor, SensorStatus, Sight};
use stakeout_ai::{ActorId, Name, Time, Work};

use super::Witness;
use super::nearness::margin;
use super::noises::is_noise;
use super::past::Topic;
use crate::judge::Scene;
use crate::judge::wording::apart;
use crate::judge::wording::{quoted, rounded};
use crate::text::{Point, counted};

/// What each sensor of that sense, or of any, would make of the other actor now.
pub(in crate::judge) fn looks<'a>(
    scene: Scene<'a>,
    actor: usize,
    other: usize,
    sense: Option<Name>,
) -> Vec<Explanation<'a>> {
    let Some((percepts, other)) = scene.frame.modelled(actor).zip(scene.id(other)) else {
        return Vec::new();
    };
    let mut looks = percepts.explain(other, &mut scene.frame.rays());
    looks.retain(|look| sense.is_none_or(|sense| look.status.sensor.name == sense));
    looks
}

pub(super) fn names(names: &[Name]) -> String {
    stakeout_ai::words::listed(names.iter().map(|name| name.as_str()), "and")
}

pub(super) fn inability(scene: Scene<'_>, actor: usize) -> Option<String> {
    match scene.body(actor) {
        None => Some(format!("{} does not exist", scene.name(actor))),
        Some(body) => (!body.enabled).then(|| format!("{} is disabled", scene.name(actor))),
    }
}

fn blocked(scene: Scene<'_>, hit: Hit) -> String {
    format!(
        "{} blocks the line at {}",
        scene.scenario().describe(hit.wall),
        Point(hit.at.with_y(0.0))
    )
}

pub(super) fn missed(scene: Scene<'_>, miss: Miss, sensor: Option<&Sensor>) -> String {
    match (miss, sensor) {
        (Miss::Own, _) => "nobody senses itself or its own noise".to_owned(),
        (Miss::Group, Some(sensor)) => {
            format!("it is in none of the sensor's `groups` ({})", names(&sensor.groups))
        }
        (Miss::Group, None) => "it is in none of the sensor's `groups`".to_owned(),
        (Miss::Attitude(attitude), _) => {
            format!("it is {}, which the sensor's `attitudes` leave out", word(attitude))
        }
        (Miss::Range { distance, range }, _) => {
            let [distance, range] = apart(distance.into(), range.into(), 1);
            format!("out of range ({distance} of {range} m)")
        }
        (Miss::Cone { off_axis, limit }, _) => {
            let [angle, limit] = apart(off_axis.into(), limit.into(), 0);
            format!("outside the cone ({angle}° of {limit}°)")
        }
        (Miss::Blocked(hit), _) => blocked(scene, hit),
        _ => "the sense's own rule turns it down".to_owned(),
    }
}

pub(super) fn word(attitude: Attitude) -> &'static str {
    match attitude {
        Attitude::Hostile => "hostile",
        Attitude::Neutral => "neutral",
        Attitude::Friendly => "friendly",
    }
}

/// The tests that a look passed, and the one that it failed.
pub(super) fn describe(scene: Scene<'_>, look: &Explanation<'_>) -> String {
    let sensor = look.status.sensor;
    let [distance, range] = apart(look.distance, look.range, 1);
    let limit = sensor
        .sense_as::<Sight>()
        .map(|sight| f64::from(sight.fov()) / 2.0)
        .filter(|it| *it < 180.0);
    let in_range = format!("in range ({distance} of {range} m)");
    let in_view = match limit {
        _ if !look.in_field => format!("in the `near` zone ({distance} m)"),
        Some(limit) => {
            let [angle, limit] = apart(look.off_axis.min(limit), limit, 0);
            format!("{in_range} and in the cone ({angle}° of {limit}°)")
        }
        None => in_range.clone(),
    };
    match look.look {
        Look::Missed(miss @ Miss::Cone { .. }) => {
            format!("{in_range}, but {}", missed(scene, miss, None))
        }
        Look::Missed(Miss::Blocked(hit)) => format!("{in_view}, but {}", blocked(scene, hit)),
        Look::Missed(miss) => missed(scene, miss, Some(sensor)),
        _ if sensor.through_walls => in_view,
        _ => format!("{in_view}, with no wall in the way"),
    }
}

/// What keeps a sensor from looking in this tick, to follow what a look would find.
pub(super) fn delay(scene: Scene<'_>, status: &SensorStatus<'_>) -> Option<String> {
    let meter = scene.frame.runtime()?.meter();
    let lacking = match (status.awaiting_ray, status.awaiting_turn) {
        (Some(_), _) => Work::Rays,
        (_, Some(_)) if meter.left(Work::Sensors) == 0 => Work::Sensors,
        (_, Some(_)) => Work::Candidates,
        _ if status.sensor.every == Time::ZERO || status.idle == 0 => return None,
        _ => {
            return Some(format!(
                ", but it runs only `every` {}, and last ran {} ago",
                status.sensor.every,
                scene.span(status.idle)
            ));
        }
    };
    let limit = scene.limit(lacking)?;
    Some(format!(", but the budget ran out first (`{}: {limit}`)", lacking.name()))
}

impl Witness<'_> {
    /// Why a sense, or any, does or does not have the other actor.
    pub(super) fn sensing(self, actor: usize, other: usize, sense: Option<Name>) -> Vec<String> {
        let scene = self.scene;
        if let Some(inability) = inability(scene, actor) {
            return vec![inability];
        } else if scene.frame.internals().is_none() {
            return Vec::new();
        }
        let looks = looks(scene, actor, other, sense);
        let sensors = &scene.scenario().actors[actor].kind.profile.sensors;
        let mut sensors =
            sensors.iter().filter(|sensor| sense.is_none_or(|sense| sensor.name == sense));
        let mut lines: Vec<_> = looks
            .iter()
            .enumerate()
            .map(|(index, look)| {
                let name = look.status.sensor.name;
                let label = match looks.iter().filter(|it| it.status.sensor.name == name).count() {
                    1 if sense.is_some() => String::new(),
                    1 => format!("{name}: "),
                    _ => format!("{name} {}: ", index + 1),
                };
                format!(
                    "{label}{}{}",
                    describe(scene, look),
                    self.lag(actor, other, look).unwrap_or_default()
                )
            })
            .collect();
        if sensors.clone().any(|sensor| sensor.sense().senses_noises()) {
            let has_noise =
                self.past.overheard(actor, |noise| is_noise(noise, None, Some(other))).is_some();
            lines.extend(
                (has_noise || lines.is_empty())
                    .then(|| self.noise(actor, None, Some(other)))
                    .into_iter()
                    .flatten(),
            );
        }
        if lines.is_empty() {
            lines.push(match (sensors.next(), sense) {
                (Some(sensor), _) => {
                    format!("`{}` has no `range`, so it senses only a `stimulus`", sensor.name)
                }
                (None, Some(sense)) if sense == Sensor::SHARED => {
                    "only a teammate's `share` gives this".to_owned()
                }
                (None, Some(sense)) => format!("{} has no {sense}", scene.name(actor)),
                (None, None) => format!("{} has no senses", scene.name(actor)),
            });
        }
        lines
    }

    /// Why what the agent has differs from what a look would find now.
    fn lag(self, actor: usize, other: usize, look: &Explanation<'_>) -> Option<String> {
        let (scene, sensor) = (self.scene, look.status.sensor);
        let (percepts, who) = (scene.frame.percepts(actor)?, scene.id(other)?);
        let (has, finds) = (percepts.senses(who, sensor.name), look.look == Look::Detected);
        if has && finds {
            return delay(scene, &look.status).filter(|_| !percepts.sees_now(who));
        }
        if has == finds {
            return None;
        }
        let slots = scene.scenario().actors[actor].kind.profile.slots;
        if finds && (look.awareness > 0.0 || sensor.gain.is_some()) && look.awareness < 1.0 {
            let awareness = apart(look.awareness, 1.0, 3)[0].clone();
            let gain = percepts.gain(who).filter(|_| sensor.gain.is_some());
            let gain = gain.map(|(gain, value)| {
                format!(", at a `gain` of {} ({})", rounded(value, 3), quoted(gain.text()))
            });
            Some(format!(
                ", but awareness is only {awareness}: `notice` takes {}{}",
                sensor.notice,
                gain.unwrap_or_default()
            ))
        } else if finds && !percepts.knows(who) && percepts.tracks().len() >= slots {
            Some(format!(", but it has {} and none is free", counted(slots, "track slot")))
        } else {
            let late = (sensor.delay != Time::ZERO).then(|| {
                let lost = self.recalled(actor, Topic::Lost(other)).pop().filter(|_| finds);
                let lost = lost.map_or(String::new(), |cause| format!("; earlier: {cause}"));
                format!(", but a look counts only after its `delay` of {}{lost}", sensor.delay)
            });
            delay(scene, &look.status).or(late)
        }
    }

    /// The agent's target, or else the hostile actor that is nearest to being seen, and how near.
    pub(super) fn quarry(self, actor: usize) -> Option<(f64, usize)> {
        let (scene, percepts) = (self.scene, self.scene.frame.percepts(actor)?);
        let rate = |other| {
            let looks = looks(scene, actor, other, Some(Sensor::SIGHT.into()));
            (looks.iter().map(margin).fold(1.0, f64::min), other)
        };
        let is_hostile = |id: Option<ActorId>| {
            id != scene.id(actor)
                && id.and_then(|id| percepts.attitude(id)) == Some(Attitude::Hostile)
        };
        let hostiles =
            (0..scene.scenario().actors.len()).filter(|&other| is_hostile(scene.id(other)));
        let target = percepts.target().map(|track| rate(track.who().slot()));
        target.or_else(|| hostiles.map(rate).min_by(|a, b| a.0.total_cmp(&b.0)))
    }

    /// What the agent's sight makes of its [`quarry`](Self::quarry).
    pub(super) fn nearest_quarry(self, actor: usize) -> String {
        let Some((_, other)) = self.quarry(actor) else { return "nobody is hostile".to_owned() };
        let mut causes = self.sensing(actor, other, Some(Sensor::SIGHT.into()));
        let percepts =
            self.scene.frame.percepts(actor).filter(|percepts| percepts.target().is_none());
        let track = percepts.and_then(|percepts| percepts.track(self.scene.id(other)?));
        causes.extend(track.and_then(|track| self.rating(actor, track)));
        format!("{}: {}", self.scene.name(other), causes.join("; "))
    }

    /// What lies between two points.
    pub(super) fn line(self, ray: &Ray<'_>) -> Vec<String> {
        let line = format!("from {} to {}", Point(ray.from), Point(ray.to));
        vec![match self.scene.frame.rays().cast(ray) {
            Some(hit) => format!("{line}, {}", blocked(self.scene, hit)),
            None => format!("no wall is in the way {line}"),
        }]
    }
}
