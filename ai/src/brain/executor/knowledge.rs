//! What an agent knows, as its expressions and queries read it.

use super::instance::Signals;
use super::squads::Turn;
use super::{Agent, Alarm, Flags, Program, Scope, Services, Squads, WakeOn, unless_gone};
use crate::brain::condition::{BUILT_IN_FLAGS, Condition, FACING, FACT_BITS, Term};
use crate::brain::definition::Scoring;
use crate::expression::{Context, Subexpression};
use crate::navigation::Navigation;
use crate::perception::{HeardNoise, Perception, Percepts, Track};
use crate::query::{self, Anchor, Located};
use crate::scoring::Score;
use crate::{ActorId, Name, Pose, Rate, Tick, Value, Vec3};

/// One agent's knowledge at one moment. Each reading notes on the alarm what could change it.
#[derive(Clone, Copy)]
pub struct Knowledge<'a> {
    pub(in crate::brain) id: ActorId,
    pub(super) program: &'a Program,
    pub(super) signals: &'a Signals,
    pub(in crate::brain) agent: &'a Agent,
    pub(super) perception: &'a Perception,
    pub(super) navigation: &'a Navigation,
    pub(super) squads: &'a Squads,
    pub(super) now: Tick,
    pub(super) rate: Rate,
    pub(super) alarm: Option<&'a Alarm>,
    /// The actor that stands as `target` while targets are being scored.
    pub(super) candidate: Option<ActorId>,
    /// Whether it is read to weigh a choice, and not to allow a task.
    pub(super) is_scoring: bool,
    pub(super) supposition: Option<&'a Supposition<'a>>,
}

/// The values that some facts would have, part of the way through a plan.
pub(in crate::brain) struct Supposition<'a> {
    pub(in crate::brain) facts: &'a [Term],
    pub(in crate::brain) values: &'a [Value],
}

impl Scope<'_> {
    #[inline]
    pub(in crate::brain) fn knowledge(&self) -> Knowledge<'_> {
        let Services { perception, navigation, squads, now, rate, .. } = &*self.services;
        let plain = Knowledge::new(
            self.id,
            self.program,
            self.signals,
            self.agent,
            (perception, navigation, squads),
            (*now, *rate),
        );
        Knowledge { alarm: Some(self.alarm), ..plain }
    }

    #[inline(always)]
    pub(in crate::brain) fn holds(&self, condition: &Condition) -> bool {
        if condition.only_facts {
            self.alarm.watch(WakeOn::FACTS);
            return condition.matches(self.signals.flags.0);
        }
        self.evaluate(condition)
    }

    #[inline(never)]
    fn evaluate(&self, condition: &Condition) -> bool {
        self.knowledge().holds(condition)
    }
}

impl<'a> Knowledge<'a> {
    /// One whose readings set no alarm.
    #[inline]
    pub(in crate::brain) fn new(
        id: ActorId,
        program: &'a Program,
        signals: &'a Signals,
        agent: &'a Agent,
        (perception, navigation, squads): (&'a Perception, &'a Navigation, &'a Squads),
        (now, rate): (Tick, Rate),
    ) -> Self {
        let (alarm, candidate, is_scoring) = (None, None, false);
        Self {
            id,
            program,
            signals,
            agent,
            perception,
            navigation,
            now,
            rate,
            alarm,
            candidate,
            is_scoring,
            squads,
            supposition: None,
        }
    }

    /// Only expressions read what is supposed: a [`Condition`] may go by the flags themselves.
    pub(in crate::brain) fn supposing(self, supposition: &'a Supposition<'a>) -> Self {
        Self { supposition: Some(supposition), ..self }
    }

    fn supposed(&self, fact: &Term) -> Option<Value> {
        let Supposition { facts, values } = self.supposition?;
        values.get(facts.iter().position(|it| it == fact)?).copied()
    }

    /// Whether a task that holds the token may start. If not, the agent waits in line for it.
    pub(super) fn may_take(&self, token: Name) -> bool {
        let Turn { is_switching, under } = self.squads.turn;
        // Between decisions, a holder that is in line is one that would switch.
        let yields = match self.alarm {
            Some(_) if is_switching => !under,
            Some(_) => 0,
            None => self.squads.waits(self.id),
        };
        let offer = self.squads.offer(self.id, token, yields);
        self.stay_awake();
        offer.err().zip(self.alarm).inspect(|(line, alarm)| alarm.want(*line));
        offer.is_ok()
    }

    fn stay_awake(&self) {
        self.alarm.inspect(|alarm| alarm.stay_awake());
    }

    fn sensed(&self, track: &Track, fact: usize) -> Value {
        self.agent.sensed.get(track.slot(), self.program.definition().sensed_facts.len(), fact)
    }

    pub(in crate::brain) fn holds(&self, condition: &Condition) -> bool {
        if !condition.only_flags {
            return condition.all.iter().all(|expression| expression.holds(self));
        }
        self.watch(WakeOn::FACTS);
        let (read, mut flags) = (condition.set | condition.clear, self.signals.flags.0);
        for (term, place) in BUILT_IN_FLAGS.iter().zip(FACT_BITS..) {
            if read >> place & 1 == 1 && self.read(term, &[]).holds() {
                flags |= 1 << place;
            }
        }
        condition.matches(flags)
    }

    pub(super) fn score(&self, scoring: &Scoring) -> f64 {
        let factors = match scoring {
            Scoring::Constant(score) => return *score,
            Scoring::Factors(factors) => factors,
        };
        let (mut score, scorer) = (Score::default(), Self { is_scoring: true, ..*self });
        for (of, factor) in factors {
            score.add(factor.value(of.root().number(&scorer).unwrap_or(f64::NAN)));
            if score.is_vetoed() {
                break;
            }
        }
        score.value()
    }

    /// A point, or an actor's last known position.
    pub(in crate::brain) fn point_of(&self, value: Value) -> Option<Vec3> {
        match value {
            Value::Point(point) => Some(point),
            Value::Actor(actor) => self.position(actor),
            _ => None,
        }
    }

    #[inline]
    fn watch(&self, watch: WakeOn) {
        self.alarm.inspect(|alarm| alarm.watch(watch));
    }

    #[inline]
    pub(super) fn percepts(&self, watch: WakeOn) -> Option<Percepts<'a>> {
        self.watch(watch);
        self.perception.of(self.id)
    }

    fn target(&self) -> Option<&'a Track> {
        let percepts = self.percepts(WakeOn::PERCEPTS)?;
        self.candidate.map_or_else(|| percepts.target(), |who| percepts.track(who))
    }

    fn track(&self, who: Value) -> Option<&'a Track> {
        let Value::Actor(who) = who else { return None };
        self.percepts(WakeOn::TRACKS)?.track(who)
    }

    /// What a fact that was given this value holds now.
    #[inline]
    fn fact(&self, value: Value) -> Value {
        let value = unless_gone(value, self.perception);
        if matches!(value, Value::Actor(_)) {
            self.watch(WakeOn::DESPAWNS);
        }
        value
    }

    fn noise(&self) -> Option<&'a HeardNoise> {
        self.percepts(WakeOn::PERCEPTS)?.noise()
    }

    fn is(&self, test: impl FnOnce(Percepts<'a>) -> bool) -> Value {
        self.percepts(WakeOn::PERCEPTS).is_some_and(test).into()
    }

    fn of_target(&self, test: impl Fn(&Percepts<'a>, ActorId) -> bool) -> Value {
        self.is(|percepts| self.target().is_some_and(|target| test(&percepts, target.who())))
    }

    /// An age changes in every tick.
    fn age(&self, since: Option<Tick>) -> Value {
        let Some(since) = since else { return Value::None };
        self.stay_awake();
        Value::ticks(self.now.saturating_sub(since))
    }

    fn here(&self) -> Vec3 {
        self.watch(WakeOn::POSE);
        self.agent.pose.position()
    }
}

impl Context<Term> for Knowledge<'_> {
    fn rate(&self) -> Rate {
        self.rate
    }

    fn read(&self, term: &Term, operands: &[Subexpression<Term>]) -> Value {
        let track = || self.track(operands[0].evaluate(self));
        match *term {
            Term::Fact(index) => {
                self.watch(WakeOn::FACTS);
                let value = || self.agent.facts.get(index, self.signals.flags);
                self.fact(self.supposed(term).unwrap_or_else(value))
            }
            Term::Squad(name) => {
                self.stay_awake();
                let value = || self.squads.facts_of(self.id)?.named(name, Flags::default());
                self.fact(self.supposed(term).or_else(value).unwrap_or_default())
            }
            Term::Eye => self.perception.of(self.id).map(|percepts| percepts.eye()).into(),
            Term::Suspect => {
                self.watch(WakeOn::TRACKS);
                let suspect = self.agent.suspect.filter(|(_, until)| self.now < *until);
                suspect.zip(self.alarm).inspect(|((_, until), alarm)| alarm.wake_at(*until));
                suspect.map(|(point, _)| point).into()
            }
            Term::Reachable => {
                operands[0].point(self).is_some_and(|to| self.is_reachable(to)).into()
            }
            Term::Position => operands[0].point(self).into(),
            Term::SeesTarget => self.of_target(Percepts::sees),
            Term::SeesTargetNow => match self.agent.looks_back.filter(|_| self.is_scoring) {
                Some(since) => self.of_target(|percepts, who| percepts.saw_after(who, since)),
                None => self.of_target(Percepts::sees_now),
            },
            Term::KnowsTarget => self.target().is_some().into(),
            Term::HeardNoise => {
                let is_news = |since| self.agent.heard_at > Some(since);
                (self.signals.heard || self.agent.looks_back.is_some_and(is_news)).into()
            }
            Term::Awareness => {
                let percepts = self.percepts(WakeOn::TRACKS);
                percepts.map_or(0.0, |percepts| percepts.alertness()).into()
            }
            Term::Senses(sense) => self.is(|percepts| {
                let felt = |since| percepts.felt_after(sense, since);
                percepts.senses_hostile(sense) || self.agent.looks_back.is_some_and(felt)
            }),
            Term::Knows(sense) => self.is(|percepts| percepts.knows_hostile(sense)),
            Term::Target => self.target().map(Track::who).into(),
            Term::Noise => self.noise().map(|heard| heard.noise.position).into(),
            Term::NoiseAge => self.age(self.noise().map(|heard| heard.tick)),
            Term::NoiseCategory => self.noise().map(|heard| heard.noise.category).into(),
            Term::Home => self.agent.home.into(),
            Term::Myself => self.here().into(),
            Term::Distance => {
                operands[0].point(self).map(|to| self.distance(self.here(), to)).into()
            }
            Term::Between => {
                let ends = operands[0].point(self).zip(operands[1].point(self));
                ends.map(|(from, to)| self.distance(from, to)).into()
            }
            Term::Age => self.age(track().map(Track::sensed)),
            Term::Priority => track().map(Track::priority).into(),
            Term::Travelled => track().map(Track::travelled).into(),
            Term::FactOf(index) => {
                self.fact(track().map_or(Value::None, |it| self.sensed(it, index)))
            }
        }
    }

    fn position(&self, actor: ActorId) -> Option<Vec3> {
        self.track(actor.into()).map(Track::position)
    }

    fn floor(&self, point: Vec3, near: f32) -> Option<Vec3> {
        self.navigation.navigator()?.ground(point, near)
    }
}

impl query::Knowledge for Knowledge<'_> {
    fn pose(&self) -> Pose {
        self.agent.pose
    }

    fn locate(&self, anchor: Anchor) -> Option<Located> {
        let value = match anchor {
            Anchor::Target => self.read(&Term::Target, &[]),
            Anchor::Noise => self.read(&Term::Noise, &[]),
            Anchor::Home => self.agent.home.into(),
            Anchor::Named(fact) => self.agent.facts.named(fact, self.signals.flags)?,
            Anchor::Agent => self.agent.pose.position().into(),
            Anchor::Point(point) => point.into(),
        };
        let actor = if let Value::Actor(actor) = value { Some(actor) } else { None };
        let place = self.program.definition().sensed_facts.iter().position(|it| *it == FACING);
        let facing = place.and_then(|place| self.point_of(self.sensed(self.track(value)?, place)));
        Some(Located { point: self.point_of(value)?, actor, facing })
    }

    fn known(&self, visit: &mut dyn FnMut(ActorId, Vec3)) {
        let tracks = self.perception.of(self.id).map_or(&[][..], |percepts| percepts.tracks());
        tracks.iter().for_each(|track| visit(track.who(), track.position()));
    }
}
