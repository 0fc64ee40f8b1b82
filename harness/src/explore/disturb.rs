//! Draws the actions that `disturb` allows.

use crate::scenario::words_of_kind;
use stakeout_ai::brain::{Squad, words_of};
use stakeout_ai::geometry::WallId;
use stakeout_ai::perception::Hearing;
use stakeout_ai::{Budget, Name, Tick, Time, Value, Work};

use super::defaults::is_door;
use super::draw::{Draw, Site};
use super::variation::{Act, Added, Choice, DECIMALS, rounded};
use crate::scenario::{Actor, Disturbance, Thing};

const ANYWHERE: Site<'_> = Site { region: None, room: None };
/// Where any player fits.
pub(super) const FOOTING: Site<'_> = Site { region: None, room: Some(0.5) };
/// Kinds drawn before concluding that none applies: there may be no wall to open.
const KINDS_TRIED: usize = 24;

/// Where a teleport may put the actor.
pub(super) fn footing(actor: &Actor) -> Site<'static> {
    Site { region: None, room: Some(actor.kind.radius) }
}

impl<'a> Draw<'a> {
    pub(super) fn disturbance(&mut self) -> Option<Added> {
        let mut every = None;
        let act = (0..KINDS_TRIED).find_map(|_| {
            let (kind, whom) = self.dice.pick(&self.subject.disturb)?;
            (every, self.occasion) = (None, None);
            match kind {
                Disturbance::Player => self.pawn(whom).and_then(|it| self.play(it, &mut every)),
                Disturbance::Noise => {
                    every = self.dice.chance(0.25).then(|| self.seconds(0.3, 4.0));
                    self.noise()
                }
                Disturbance::Doors => self.door(),
                Disturbance::Despawn => {
                    let actor = self.pawn(whom)?;
                    Some(Act::Presence {
                        actor: actor.name,
                        present: !actor.spawned && self.dice.chance(0.7),
                    })
                }
                Disturbance::Teleport => {
                    let actor = self.pawn(whom)?;
                    Some(Act::Teleport { actor: actor.name, to: self.point(footing(actor))? })
                }
                Disturbance::Budget => self.budget(),
                Disturbance::Facts => self.fact(whom),
            }
        })?;
        let stops = every.is_some() && self.dice.chance(0.4);
        let lasts =
            if stops { Some(self.dice.whole(0, self.scenario.duration)) } else { self.lasts(&act) };
        // A point is an edge only while the actor is about where it was.
        let at = match self.occasion.filter(|it| *it >= self.earliest && self.dice.chance(0.5)) {
            Some(tick) => tick + self.dice.whole(0, self.scenario.rate.hertz().into()),
            None => self.tick(),
        };
        Some(Added { at: at.min(self.scenario.duration), lasts, every, act })
    }

    /// Some ticks, which are a whole number of tenths of a second.
    pub(super) fn seconds(&mut self, least: f64, most: f64) -> Tick {
        let tenths = (self.dice.between(least, most) * 10.0) as u64;
        Time::millis(100 * tenths).to_ticks(self.scenario.rate).max(1)
    }

    /// One of the actors that the file names, or else one that has no mind of its own.
    fn pawn(&mut self, named: &[Name]) -> Option<&'a Actor> {
        let (scenario, names) = (self.scenario, &self.scenario.names);
        let actor =
            match self.dice.pick(named).or_else(|| self.dice.pick(&self.subject.pawns))?.as_str() {
                name if names.group(name).is_some() => {
                    Thing::Actor(*self.dice.pick(names.group(name)?)?)
                }
                name => names.get(name)?,
            };
        if let Thing::Actor(actor) = actor { scenario.actors.get(actor) } else { None }
    }

    /// A squeeze of the budget always ends in time, or `starved` would report the squeeze itself.
    fn lasts(&mut self, act: &Act) -> Option<Tick> {
        let longest = match act {
            Act::Budget(_) => crate::judge::longest_wait(self.scenario) / 4,
            Act::Door { .. } | Act::Presence { .. } if self.dice.chance(0.6) => {
                self.scenario.duration / 2
            }
            _ => return None,
        };
        Some(if self.wants_edge() {
            self.dice.step(longest as f64).abs() as Tick
        } else {
            self.dice.whole(0, longest)
        })
    }

    /// Moves a disturbance a little, in time or in space.
    pub(super) fn adjust(&mut self, added: &mut Added) {
        match &mut added.act {
            _ if self.dice.chance(0.3) => {
                added.at = self.tick_near(added.at, [0, self.scenario.duration])
            }
            _ if added.every.is_some() && self.dice.chance(0.3) => {
                added.every = Some(self.seconds(0.3, 4.0));
            }
            Act::Noise { position, .. } => {
                *position = self.point_near(*position, ANYWHERE).unwrap_or(*position)
            }
            Act::Teleport { actor, to } => {
                if let Some(Thing::Actor(actor)) = self.scenario.names.get(actor.as_str()) {
                    *to =
                        self.point_near(*to, footing(&self.scenario.actors[actor])).unwrap_or(*to);
                }
            }
            Act::Walk { to, .. } => {
                let index = self.dice.below(to.len());
                to[index] = self.point_near(to[index], FOOTING).unwrap_or(to[index]);
            }
            Act::Fact { value: Choice::Number(number), .. } => {
                *number = rounded(*number + self.dice.step(number.abs()), DECIMALS);
            }
            act => added.lasts = self.lasts(act),
        }
    }

    fn actor(&mut self) -> Option<&'a Actor> {
        self.dice.pick(&self.scenario.actors)
    }

    fn noise(&mut self) -> Option<Act> {
        let (position, scenario) = (self.point(ANYWHERE)?, self.scenario);
        let [width, depth] = scenario.world.floor.size();
        let radius = match self.moment() {
            Some(moment) if self.wants_edge() && self.dice.chance(0.3) => {
                moment.pose.position().distance(position.position()) + self.dice.hair()
            }
            _ => self.dice.between(0.0, width + depth),
        };
        let sensors = self.actor()?.kind.profile.sensors.iter();
        let heeded =
            sensors.filter_map(|it| it.sense_as::<Hearing>()).flat_map(Hearing::categories);
        let made = scenario.actions().filter_map(|action| Some(&action.summary.noise.as_ref()?.1));
        let plain = Name::new("noise");
        let categories: Vec<_> = heeded.chain(made).copied().chain([plain]).collect();
        let category = self.dice.pick(&categories).copied().filter(|it| *it != plain);
        let by = Some(self.actor()?.name).filter(|_| self.dice.chance(0.3));
        Some(Act::Noise { position, radius: rounded(radius.max(0.0), DECIMALS), category, by })
    }

    /// The doors are the walls that have `opens_for` or the tag `door`, or if there are none, all that have a name.
    fn door(&mut self) -> Option<Act> {
        let (world, names) = (&self.scenario.world, &self.scenario.names);
        let is_named = |&index: &usize| {
            names.get(world.wall_names[index].as_str())
                == Some(Thing::Wall(WallId::new(index as u32)))
        };
        let named = (0..world.wall_names.len())
            .filter(|&it| !world.walls.list()[it].fixed)
            .filter(is_named);
        let (tagged, others): (Vec<_>, Vec<_>) =
            named.partition(|&index| is_door(&world.walls.list()[index]));
        let index = *self.dice.pick(if tagged.is_empty() { &others } else { &tagged })?;
        // Mostly the opposite of how it starts, but the script may have moved it since.
        let open = world.walls.list()[index].open != self.dice.chance(0.8);
        Some(Act::Door { wall: world.wall_names[index], open })
    }

    fn budget(&mut self) -> Option<Act> {
        let usual = self.scenario.budget;
        let limit = *self.dice.pick(&[0, 1, 1, 2, 3, 8, 64])?;
        let shares = self.scenario.actors.iter().any(|it| it.kind.profile.share.is_some());
        let works: Vec<_> = Work::ALL.iter().filter(|&&it| shares || it != Work::Sharing).collect();
        let squeezed = match works.get(self.dice.below(works.len() + 1)) {
            Some(&&work) => usual.with_limit(work, limit.min(usual.limit(work).unwrap_or(limit))),
            None => usual.with_queries(limit.min(usual.queries())),
        };
        Some(Act::Budget([squeezed, usual].map(|budget| {
            let limits =
                Work::ALL.iter().filter_map(|&work| Some((work.name(), budget.limit(work)?)));
            let queries = Some(budget.queries()).filter(|it| *it != Budget::default().queries());
            limits.chain(queries.map(|limit| ("queries", limit))).collect()
        })))
    }

    fn fact(&mut self, named: &[Name]) -> Option<Act> {
        let Actor { name, kind, .. } =
            if named.is_empty() { self.actor()? } else { self.pawn(named)? };
        let own =
            kind.brain.iter().flat_map(|it| it.facts()).chain(&kind.facts).map(|it| (None, it));
        let shared = kind
            .squad
            .iter()
            .flat_map(|squad| squad.first_facts().iter().map(move |it| (Some(squad), it)));
        let &(squad, &(fact, first)) = self.dice.pick(&own.chain(shared).collect::<Vec<_>>())?;
        let value = match first {
            Value::Flag(first) => Choice::Flag(first != self.dice.chance(0.7)),
            Value::Number(first) => {
                let most =
                    self.subject.thresholds.last().map_or(1.0, |it| it.max(1.0)).max(first.abs());
                let number = self.number([if first < 0.0 { -2.0 * most } else { 0.0 }, 2.0 * most]);
                Choice::Number(if self.dice.chance(0.5) { number.round() + 0.0 } else { number })
            }
            Value::Point(_) => Choice::Point(self.point(ANYWHERE)?),
            Value::Name(_) => {
                let all = squad.map_or_else(
                    || words_of_kind(kind).copied().collect(),
                    |it| it.fact_words().to_vec(),
                );
                Choice::Word(*self.dice.pick(&words_of(fact, &all).collect::<Vec<_>>())?)
            }
            // Nothing says what kind of value it is meant to hold.
            _ => return None,
        };
        Some(Act::Fact { actor: *name, squad: squad.map(Squad::name), fact, value })
    }
}
