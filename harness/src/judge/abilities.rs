//! What an actor could do in any run of a scenario, by its settings and the script alone.
//!
//! In doubt it can. Where it stands, the walls, the budget and a filter that keeps it out are what
//! tests are about, so none of them counts here, but for a wall that it never leaves.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use stakeout_ai::brain::{PartKind, Reason};
use stakeout_ai::perception::{Profile, Sensor};
use stakeout_ai::yaml::listed;
use stakeout_ai::{Brain, Name};

use crate::scenario::expect::{Happening, Property, Term};
use crate::scenario::{Disturbance, Scenario, Trigger, Who};
use crate::script::{Ability, Action};

/// The kinds of task that take the body somewhere.
const MOVES: [&str; 6] = ["move_to", "chase", "patrol", "follow", "wander", "flee"];

/// Why something can't happen, and the likely fix.
#[derive(Clone)]
pub(super) struct Lack {
    pub(super) cause: String,
    pub(super) fix: String,
}

/// What a brain holds.
struct Repertoire {
    /// Every word that one of its tasks or states goes by.
    names: BTreeSet<Name>,
    has_states: bool,
    has_top_machine: bool,
    /// A task of the game's own may report any state, and move the body.
    runs_game_code: bool,
}

pub(super) struct Abilities<'s> {
    scenario: &'s Scenario,
    /// With no actor, it may be done to any.
    scripted: BTreeSet<(Ability, Option<usize>)>,
    /// The names of the noises that the script may make.
    noises: BTreeSet<Option<Name>>,
    /// Those whose eyes were inside a wall for the whole run, lowest first.
    walled_in: Vec<usize>,
    has_sharer: bool,
    has_noisy_brain: bool,
    /// By the address of the brain's parts.
    repertoires: RefCell<BTreeMap<usize, Rc<Repertoire>>>,
}

impl<'s> Abilities<'s> {
    pub(super) fn new(scenario: &'s Scenario, walled_in: Vec<usize>) -> Self {
        let mut abilities = Self {
            scenario,
            walled_in,
            scripted: BTreeSet::new(),
            noises: BTreeSet::new(),
            has_sharer: scenario.actors.iter().any(|actor| actor.kind.profile.share.is_some()),
            has_noisy_brain: false,
            repertoires: RefCell::default(),
        };
        for entry in &scenario.script {
            let at = if let Trigger::At(tick) = entry.trigger { tick } else { 0 };
            if at.saturating_add(entry.after) <= scenario.duration {
                abilities.add(&entry.action, entry.it);
            }
        }
        for action in scenario.tasks.iter().flat_map(|task| &task.then).map(|deed| &deed.action) {
            abilities.add(action, None);
        }
        // An invariant is also about the runs that `explore` makes.
        for (disturbance, _) in &scenario.exploring.disturb {
            match disturbance {
                Disturbance::Despawn => _ = abilities.scripted.insert((Ability::Spawn, None)),
                Disturbance::Noise => {
                    abilities.scripted.insert((Ability::Noise, None));
                    abilities.noises.insert(None);
                }
                Disturbance::Player => _ = abilities.scripted.insert((Ability::Walk, None)),
                _ => {}
            }
        }
        abilities.has_noisy_brain = (0..scenario.actors.len()).any(|it| abilities.has(it, "noise"));
        abilities
    }

    fn add(&mut self, action: &Action, it: Option<usize>) {
        let summary = &action.summary;
        let group = summary.spawns_from.and_then(|it| self.scenario.names.group(it.as_str()));
        self.scripted.extend(group.into_iter().flatten().map(|&it| (Ability::Spawn, Some(it))));
        self.noises.extend(summary.noise.map(|(name, _)| name));
        self.scripted.extend(summary.abilities.iter().map(|&(ability, who)| match who {
            Who::Actor(actor) => (ability, Some(actor)),
            Who::It => (ability, it),
            Who::Caller | Who::Argument(_) => (ability, None),
        }));
    }

    fn is_scripted(&self, what: Ability, actor: usize) -> bool {
        [Some(actor), None].iter().any(|&who| self.scripted.contains(&(what, who)))
    }

    fn name(&self, actor: usize) -> Name {
        self.scenario.actors[actor].name
    }

    fn profile(&self, actor: usize) -> &'s Profile {
        &self.scenario.actors[actor].kind.profile
    }

    fn repertoire(&self, brain: &Brain) -> Rc<Repertoire> {
        let build = || {
            let kinds = || brain.parts().iter().map(|part| &part.kind);
            let stands_in = |task| self.scenario.tasks.iter().any(|it| it.name == task);
            Rc::new(Repertoire {
                names: brain.parts().iter().flat_map(|part| part.names()).collect(),
                has_states: kinds().any(|kind| matches!(kind, PartKind::State { .. })),
                has_top_machine: kinds().any(|it| matches!(it, PartKind::State { top: true, .. })),
                runs_game_code: brain.calls().any(|(task, _)| !stands_in(task)),
            })
        };
        let key = brain.parts().as_ptr().addr();
        self.repertoires.borrow_mut().entry(key).or_insert_with(build).clone()
    }

    fn any_brain(&self, actor: usize, test: impl Fn(&Repertoire) -> bool) -> bool {
        self.scenario.brains_of(actor).any(|brain| test(&self.repertoire(brain)))
    }

    fn has(&self, actor: usize, name: impl Into<Name> + Copy) -> bool {
        self.any_brain(actor, |brain| brain.names.contains(&name.into()))
    }

    fn walks(&self, actor: usize) -> bool {
        self.is_scripted(Ability::Walk, actor)
    }

    fn moves(&self, actor: usize) -> bool {
        self.walks(actor)
            || self.any_brain(actor, |brain| brain.runs_game_code)
            || MOVES.iter().any(|&kind| self.has(actor, kind))
    }

    /// The game's tasks that the links and doors on its routes may call.
    fn calls_on_its_way(&self, actor: usize) -> impl Iterator<Item = Name> {
        self.scenario.world.gates().filter_map(|gate| gate.call).filter(move |_| self.moves(actor))
    }

    /// What keeps a word about an actor from ever being anything but false, 0 or `none`.
    pub(super) fn lack(&self, term: &Term, actor: usize, other: Option<usize>) -> Option<Lack> {
        use {Happening as H, Property as P};
        let is_sight = |sensor: &Sensor| sensor.name == Sensor::SIGHT;
        let lack = match *term {
            // What a game can do is known only from its reports.
            _ if !self.scenario.origin.is_runtime() && other != Some(actor) => return None,
            // That an actor stays away is a fair thing to ask.
            Term::Property(P::Exists) => return None,
            Term::Property(P::Sees | P::SeesNow) => self.to_sense(actor, other, "sight", is_sight),
            Term::Property(P::Awareness) => {
                let fills = |it: &Sensor| is_sight(it) || it.notice != stakeout_ai::Time::ZERO;
                self.to_sense(actor, other, "sight", fills)
            }
            Term::Property(P::Senses(sense)) => self.to_know(actor, other, Some(sense)),
            Term::Property(P::Knows(sense)) | Term::Event(H::Noticed(sense) | H::Forgot(sense)) => {
                self.to_know(actor, other, sense)
            }
            Term::Property(P::LastKnown | P::Age | P::Target | P::Tracks) => {
                self.to_know(actor, other, None)
            }
            Term::Event(H::Lost(sense)) => self.to_lose(actor, other, sense),
            Term::Event(H::Heard(noise)) => self.to_hear(actor, other, noise),
            _ => self.to_act(term, actor),
        };
        lack.or_else(|| [actor].into_iter().chain(other).find_map(|it| self.to_exist(it)))
    }

    fn to_exist(&self, actor: usize) -> Option<Lack> {
        let spawns = self.scenario.actors[actor].spawned || self.is_scripted(Ability::Spawn, actor);
        (!spawns).then(|| Lack {
            cause: format!("{} never spawns", self.name(actor)),
            fix: "`spawn` it in the script, or take away `spawned: false`".to_owned(),
        })
    }

    fn to_know(&self, actor: usize, other: Option<usize>, sense: Option<Name>) -> Option<Lack> {
        let is_shared = sense.is_some_and(|sense| sense == Sensor::SHARED);
        match sense {
            _ if other != Some(actor) && self.has_sharer && (is_shared || sense.is_none()) => None,
            Some(_) if is_shared => Some(Lack {
                cause: "nobody shares what it senses".to_owned(),
                fix: "give a teammate `share`".to_owned(),
            }),
            Some(sense) => self.to_sense(actor, other, sense.as_str(), |it| it.name == sense),
            None => self.to_sense(actor, other, "senses", |_| true),
        }
    }

    fn to_lose(&self, actor: usize, other: Option<usize>, sense: Option<Name>) -> Option<Lack> {
        let sustains = |it: &Sensor| it.sustained && sense.is_none_or(|sense| it.name == sense);
        if self.profile(actor).sensors.iter().any(sustains) {
            return self.to_sense(actor, other, "senses", sustains);
        }
        self.to_know(actor, other, sense).or_else(|| {
            Some(Lack {
                cause: "only a sustained sense, such as sight, ever loses anyone".to_owned(),
                fix: format!("ask whether {} `forgot`", self.name(actor)),
            })
        })
    }

    /// `what` names the sensors that are `wanted`.
    fn to_sense(
        &self,
        actor: usize,
        other: Option<usize>,
        what: &str,
        wanted: impl Fn(&Sensor) -> bool,
    ) -> Option<Lack> {
        if other == Some(actor) {
            let fix = "name another actor".to_owned();
            return Some(Lack { cause: "nobody senses itself".to_owned(), fix });
        }
        let sensors = self.profile(actor).sensors.iter().filter(|sensor| wanted(sensor));
        let lacks: Vec<_> =
            sensors.map(|it| self.to_use(it, actor, other)).collect::<Option<_>>()?;
        lacks.into_iter().next().or_else(|| Some(self.without(actor, what)))
    }

    fn without(&self, actor: usize, sense: &str) -> Lack {
        let fix = match sense {
            "senses" => "give it `sight` or `hearing`".to_owned(),
            Sensor::SIGHT | Sensor::HEARING => format!("give it `{sense}: {{range: …}}`"),
            _ => format!("add `{sense}` to its `senses`"),
        };
        let cause = format!("{} has no {sense}", self.name(actor));
        Lack { cause, fix: fix + ", or ask about another actor" }
    }

    fn to_use(&self, sensor: &Sensor, actor: usize, other: Option<usize>) -> Option<Lack> {
        let its = || format!("the {} of {}", sensor.name, self.name(actor));
        let is_handed = self.is_scripted(Ability::Stimulus(sensor.name), actor);
        let is_silent = self.noises.is_empty() && !self.has_noisy_brain;
        // An actor that is in other groups, or a group that others are in, is the filter at work.
        let is_ungrouped = |&other: &usize| {
            self.profile(other).groups.is_empty() && !self.is_scripted(Ability::Regroup, other)
        };
        let is_unknown = |group: &Name| !self.scenario.names.has_group(*group);
        let takes_nobody = !sensor.groups.is_empty() && sensor.groups.iter().all(is_unknown);
        let is_walled_in =
            sensor.name == Sensor::SIGHT && self.walled_in.binary_search(&actor).is_ok();
        let (cause, fix) = match other.filter(is_ungrouped) {
            _ if sensor.range.is_none() && !is_handed => (
                format!("{} has no `range`, and no `stimulus` is sent to it", its()),
                "give it a `range`, or add a `stimulus` to the script".to_owned(),
            ),
            _ if sensor.sense().senses_noises() && is_silent && !is_handed => (
                format!("nothing makes a noise for {}", its()),
                "add a `noise` to the script".to_owned(),
            ),
            _ if is_walled_in && !is_handed => (
                format!("{} is inside a wall for the whole run", its()),
                "move it out of the wall, or let it `ignore` one of the wall's `tags`".to_owned(),
            ),
            Some(other) if takes_nobody => {
                let groups = listed(sensor.groups.iter().map(|it| it.as_str()), "and");
                let cause = format!("{} takes only {groups}, which nobody is in", its());
                (cause, format!("give {} its `groups`", self.name(other)))
            }
            Some(_) | None if sensor.attitudes.is_empty() && !sensor.sense().senses_noises() => {
                (format!("{} has no `attitudes`", its()), "list one, or leave it out".to_owned())
            }
            _ => return None,
        };
        Some(Lack { cause, fix })
    }

    fn to_hear(&self, actor: usize, source: Option<usize>, noise: Option<Name>) -> Option<Lack> {
        if !self.profile(actor).sensors.iter().any(|sensor| sensor.sense().senses_noises()) {
            return Some(self.without(actor, Sensor::HEARING));
        }
        let (cause, fix) = match (noise, source) {
            (Some(_), _) if self.noises.contains(&noise) => return None,
            (_, Some(it)) if self.is_scripted(Ability::Noise, it) || self.has(it, "noise") => {
                return None;
            }
            (Some(noise), _) => (
                format!("the run ends before `{noise}` is made"),
                "make `duration` longer".to_owned(),
            ),
            (None, source) => {
                let source = self.name(source?);
                (format!("{source} makes no noise"), format!("add a `noise` with `by: {source}`"))
            }
        };
        Some(Lack { cause, fix })
    }

    /// For the words about states, tasks and routes.
    fn to_act(&self, term: &Term, actor: usize) -> Option<Lack> {
        use {Happening as H, Property as P};
        let thinks = self.scenario.brains_of(actor).next().is_some();
        let reports = || self.any_brain(actor, |brain| brain.runs_game_code);
        let runs = |task: Name| {
            self.has(actor, task)
                || task == "move_to" && self.walks(actor)
                || self.calls_on_its_way(actor).any(|it| it == task || task == "call")
        };
        let missing = match *term {
            Term::Property(P::State | P::TimeInState) => {
                self.to_have_a_state(actor).map(|_| "top machine".to_owned())
            }
            Term::Event(H::Transitioned) => (!self.any_brain(actor, |brain| brain.has_states)
                && !reports())
            .then(|| "states".to_owned()),
            Term::Event(H::Entered(state) | H::Left(state)) => {
                (!self.has(actor, state) && !reports()).then(|| format!("state `{state}`"))
            }
            Term::Property(P::Active(name)) => {
                (!runs(name) && !reports()).then(|| format!("state or task `{name}`"))
            }
            Term::Event(H::Started(task) | H::Done(task) | H::Cancelled(task)) => {
                (!runs(task)).then(|| format!("task `{task}`"))
            }
            Term::Property(P::Score(option)) => {
                (!self.has(actor, option)).then(|| format!("option `{option}`"))
            }
            Term::Event(H::Failed(name)) => (!runs(name) && !self.can_fail_with(actor, name))
                .then(|| format!("task that is, or can fail with, `{name}`")),
            Term::Property(P::LastFailure) => {
                (!thinks && !self.walks(actor)).then(|| "task".to_owned())
            }
            Term::Property(P::RouteLength | P::RouteEnd | P::RouteCrosses(_) | P::Plans)
            | Term::Event(H::Planned | H::Arrived) => {
                (!self.moves(actor)).then(|| "task that plans a route".to_owned())
            }
            _ => None,
        };
        Some(self.brain_without(actor, &missing?))
    }

    pub(super) fn to_have_a_state(&self, actor: usize) -> Option<Lack> {
        let has = self.any_brain(actor, |brain| brain.has_top_machine || brain.runs_game_code);
        (!has && self.scenario.origin.is_runtime())
            .then(|| self.brain_without(actor, "top machine"))
    }

    fn brain_without(&self, actor: usize, missing: &str) -> Lack {
        let name = self.name(actor);
        let (cause, fix) = match self.scenario.brains_of(actor).next() {
            None => (format!("{name} has no brain, and so no {missing}"), "give it a `brain`"),
            Some(_) => (format!("the brain of {name} has no {missing}"), "ask what its brain does"),
        };
        Lack { cause, fix: format!("{fix}, or ask about another actor") }
    }

    fn can_fail_with(&self, actor: usize, name: Name) -> bool {
        use Reason as R;
        match Reason::BUILT_IN.iter().find(|reason| name == reason.name()) {
            _ if self.any_brain(actor, |brain| brain.runs_game_code) => true,
            _ if self.scenario.names.reasons.contains(&name) && self.has(actor, "call") => true,
            None if self.calls_on_its_way(actor).next().is_some() => true,
            Some(R::StartBlocked | R::GoalBlocked | R::NoRoute | R::TooLong | R::NoRoom)
            | Some(R::Stalled | R::Replaced) => self.moves(actor),
            Some(R::NotCapable) => self.has(actor, "call"),
            Some(_) => self.scenario.brains_of(actor).next().is_some() || self.walks(actor),
            None => false,
        }
    }
}
