//! One way to run a scenario.

use stakeout_ai::yaml::Node;
use stakeout_ai::{Name, Rate, Tick, Vec3};

use super::yaml::Yaml;
use crate::scenario::World;

/// The decimals of a number that is drawn. A tenth of a millimetre is finer than any rule.
pub(super) const DECIMALS: u32 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Variation {
    /// Which of the file's cases it starts from.
    pub(super) case: usize,
    /// Parameters that are not here have the case's values.
    pub(super) values: Vec<(Name, Choice)>,
    pub(super) added: Vec<Added>,
    /// Ticks a second, in place of the default. All of its ticks are at this rate.
    pub(super) rate: Option<Rate>,
}

/// The value of a parameter or a fact.
#[derive(Clone, Debug)]
pub(super) enum Choice {
    Point(Point),
    Number(f64),
    Time(Tick),
    Flag(bool),
    Word(Name),
    Written(Node),
}

/// `[x, z]` and perhaps a height, in the numbers that a file would hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point(pub(super) [f64; 2], pub(super) Option<f64>);

/// A disturbance.
#[derive(Clone, Debug)]
pub(super) struct Added {
    pub(super) at: Tick,
    pub(super) act: Act,
    /// Ticks until it is undone, or for one that repeats, until it stops.
    pub(super) lasts: Option<Tick>,
    /// Ticks between repeats.
    pub(super) every: Option<Tick>,
}

#[derive(Clone, Debug)]
pub(super) enum Act {
    Noise {
        position: Point,
        radius: f64,
        category: Option<Name>,
        by: Option<Name>,
    },
    Door {
        wall: Name,
        open: bool,
    },
    Presence {
        actor: Name,
        present: bool,
    },
    Teleport {
        actor: Name,
        to: Point,
    },
    /// To each point in turn, where it repeats.
    Walk {
        actor: Name,
        to: Vec<Point>,
    },
    /// The limits that it sets, and those of the scenario.
    Budget([Vec<(&'static str, u32)>; 2]),
    Fact {
        actor: Name,
        /// The actor's squad, if the fact is that squad's.
        squad: Option<Name>,
        fact: Name,
        value: Choice,
    },
}

pub(super) fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    (number * scale).round() / scale + 0.0
}

impl Point {
    /// The point, on the ground that is nearest to its height if there are storeys.
    pub(super) fn on(world: &World, near: Vec3) -> Self {
        let flat = Self::from(near);
        Self(flat.0, world.ground(flat.position(), near.y).map(|it| rounded(it.y.into(), DECIMALS)))
    }

    pub(super) fn rounded(self, decimals: u32) -> Self {
        Self(self.0.map(|coordinate| rounded(coordinate, decimals)), self.1)
    }

    pub(super) fn position(self) -> Vec3 {
        Vec3::from_f64([self.0[0], self.1.unwrap_or(0.0), self.0[1]])
    }

    fn to_yaml(self) -> Yaml {
        Yaml::List(
            [Some(self.0[0]), self.1, Some(self.0[1])]
                .into_iter()
                .flatten()
                .map(Yaml::text)
                .collect(),
        )
    }
}

impl From<Vec3> for Point {
    fn from(position: Vec3) -> Self {
        Self([position.x.into(), position.z.into()], None).rounded(DECIMALS)
    }
}

/// In seconds if that is short and exact, and otherwise in ticks.
pub(super) fn time(ticks: Tick, rate: Rate) -> Yaml {
    match ticks {
        _ if (u128::from(ticks) * 100).is_multiple_of(rate.hertz().into()) => {
            Yaml::text(format_args!("{}s", rate.seconds(ticks)))
        }
        _ => Yaml::text(crate::text::counted(ticks, "tick")),
    }
}

impl Choice {
    pub(super) fn to_yaml(&self, rate: Rate) -> Yaml {
        match self {
            Self::Point(point) => point.to_yaml(),
            Self::Number(number) => Yaml::text(number),
            Self::Time(ticks) => time(*ticks, rate),
            Self::Word(word) => Yaml::text(word),
            Self::Flag(flag) => Yaml::text(flag),
            Self::Written(node) => node.into(),
        }
    }
}

impl Variation {
    /// The same at the file's own rate, to the nearest tick.
    pub(super) fn at_rate(&self, own: Rate) -> Self {
        let (mut variation, from) = (Self { rate: None, ..self.clone() }, self.rate.unwrap_or(own));
        let scale = |tick: &mut Tick| {
            *tick = (*tick * Tick::from(own.hertz())).div_ceil(from.hertz().into())
        };
        for Added { at, lasts, every, .. } in &mut variation.added {
            [at].into_iter().chain(lasts).chain(every).for_each(scale);
        }
        for (_, choice) in &mut variation.values {
            if let Choice::Time(tick) = choice {
                scale(tick);
            }
        }
        variation
    }

    /// The entries that it adds to the script, in order of time.
    pub(super) fn script(&self, rate: Rate) -> Vec<Yaml> {
        self.timed_script(rate).into_iter().map(|(_, entry)| entry).collect()
    }

    /// The same, each after its tick.
    pub(super) fn timed_script(&self, rate: Rate) -> Vec<(Tick, Yaml)> {
        let mut entries = Vec::new();
        for &Added { at, ref act, lasts, every } in &self.added {
            let Some(every) = every else {
                entries.push((at, vec![act.to_yaml(0, rate)]));
                entries.extend(lasts.map(|lasts| (at + lasts, vec![act.to_yaml(1, rate)])));
                continue;
            };
            let steps = if let Act::Walk { to, .. } = act { to.len() as Tick } else { 1 };
            for step in (0..steps).take_while(|step| lasts.is_none_or(|it| step * every <= it)) {
                let until = lasts.map(|lasts| ("until", time(at + lasts, rate)));
                let keys = [("every", time(every * steps, rate))].into_iter().chain(until);
                entries.push((
                    at + step * every,
                    keys.chain([act.to_yaml(step as usize, rate)]).collect(),
                ));
            }
        }
        entries.sort_by_key(|(tick, _)| *tick);
        entries
            .into_iter()
            .map(|(at, rest)| (at, Yaml::map([("at", time(at, rate))].into_iter().chain(rest))))
            .collect()
    }
}

impl Act {
    /// The key and the value of one of its actions. The second undoes the first, but in a walk.
    fn to_yaml(&self, step: usize, rate: Rate) -> (&'static str, Yaml) {
        let undo = step > 0;
        match self {
            Self::Walk { actor, to } => {
                ("walk", Yaml::map([("actor", Yaml::text(actor)), ("to", to[step].to_yaml())]))
            }
            Self::Noise { position, radius, category, by } => {
                let named = [("category", category), ("by", by)];
                let named =
                    named.into_iter().filter_map(|(key, it)| Some((key, Yaml::text((*it)?))));
                let given = [("position", position.to_yaml()), ("radius", Yaml::text(radius))];
                ("noise", Yaml::map(given.into_iter().chain(named)))
            }
            Self::Door { wall, open } => {
                (if *open != undo { "open" } else { "close" }, Yaml::text(wall))
            }
            Self::Presence { actor, present } => {
                (if *present != undo { "spawn" } else { "despawn" }, Yaml::text(actor))
            }
            Self::Teleport { actor, to } => {
                ("teleport", Yaml::map([("actor", Yaml::text(actor)), ("to", to.to_yaml())]))
            }
            Self::Budget(limits) => {
                let limits = limits[usize::from(undo)].iter();
                ("budget", Yaml::map(limits.map(|(work, limit)| (*work, Yaml::text(limit)))))
            }
            Self::Fact { actor, squad, fact, value } => {
                let facts = Yaml::map([(fact.as_str(), value.to_yaml(rate))]);
                let whose =
                    squad.map_or(("actor", Yaml::text(actor)), |it| ("squad", Yaml::text(it)));
                ("set", Yaml::map([whose, ("facts", facts)]))
            }
        }
    }
}
