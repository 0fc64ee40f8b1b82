//! Who gives way to whom, and when to give up.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{COMFORT, Flat, Member, Pace, Situation, Walker};
use crate::navigation::Avoid;
use crate::{ActorId, Tick, Time, Vec3};

/// How long a body is slowed before it presses on, and for how long it then does.
const POLITE: Time = Time::millis(250);
const INSISTS: Time = Time::secs(1);
/// How long the first in rank presses in vain before it lets the others go first.
const STUBBORN: Time = Time::secs(2);
/// How much later a body may set off than the head of its file. So an endless stream has gaps.
const FILE: Time = Time::secs(2);
/// How long it waits among bodies of which none gets anywhere, and among any.
pub(super) const PATIENCE: Time = Time::millis(4500);
const HOPE: Time = Time::secs(120);
/// Metres that count as getting somewhere.
const HEADWAY: f32 = 0.2;
/// The most bodies through which one can press.
const DEPTH: u8 = 40;

/// The greater goes first. In order: under way, not stuck at the front, its priority, the older
/// order and the lower slot at the head of its file, its own lower slot.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(super) struct Rank(bool, bool, f32, Reverse<Tick>, Reverse<usize>, Reverse<usize>);

/// A body's call for others to clear its way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Claim {
    rank: Rank,
    /// Through how many bodies it has been passed on.
    depth: u8,
    way: Flat,
    /// Metres that it means to go.
    length: f32,
}

impl Claim {
    pub(super) fn is_borrowed(self) -> bool {
        self.depth > 0
    }
}

/// How an order is getting on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The tick from which its rank counts.
    since: Option<Tick>,
    has_stood_down: bool,
    /// When the first of its file set off, and that one's slot.
    head: Option<(Tick, usize)>,
    /// Metres along its way: now, the most since it last gave way, and the most ever.
    along: f32,
    lately: f32,
    farthest: f32,
    /// The last tick in which it, or one that it waits among, made headway.
    pub(super) flow: Tick,
    /// The last tick in which it got farther than ever.
    hope: Tick,
    /// The same, but for the time that it has waited among a pack.
    gained: Tick,
    /// The last tick in which it made headway, or was not the first in rank of those who wait.
    outranked: Tick,
    /// The last tick in which it was not slowed, and the one until which it presses on.
    free: Tick,
    presses_until: Tick,
}

impl Progress {
    /// Takes in the metres that it has gained since the last tick.
    pub(super) fn note(&mut self, gained: f32, now: Tick) {
        self.along += gained;
        if self.along >= self.lately + HEADWAY {
            (self.lately, self.flow) = (self.along, now);
        }
        if self.along >= self.farthest + HEADWAY {
            (self.farthest, self.hope, self.gained) = (self.along, now, now);
        }
    }

    pub(super) fn rank(&self, avoid: Avoid, is_under_way: bool, id: ActorId) -> Rank {
        let (since, head) = self.head.unwrap_or((self.since.unwrap_or(Tick::MAX), id.slot()));
        let (since, head, slot) = (Reverse(since), Reverse(head), Reverse(id.slot()));
        Rank(is_under_way, !self.has_stood_down, avoid.priority, since, head, slot)
    }

    /// Whether it has looked for a gap for long enough.
    pub(super) fn is_weary(&self, pace: &Pace) -> bool {
        let since = self.since.unwrap_or(pace.now).max(self.gained);
        pace.now.saturating_sub(since) >= STUBBORN.to_ticks(pace.rate)
    }

    pub(super) fn waited(&self, now: Tick) -> Tick {
        self.since.map_or(0, |_| now.saturating_sub(self.hope))
    }
}

/// What a body makes of another's claim.
#[derive(Clone, Copy)]
pub(super) struct Deference {
    to: ActorId,
    claim: Claim,
    /// The way to step, or zero to wait. There is none where its own way will do.
    pub(super) aside: Option<Flat>,
}

/// What came of one body's steering in a tick.
pub(super) struct Outcome<'a> {
    pub(super) rank: Rank,
    pub(super) deference: Option<Deference>,
    pub(super) obstacle: Option<&'a Member>,
    pub(super) wanted: Flat,
    pub(super) velocity: Flat,
    /// Metres to the point that it heads for.
    pub(super) left: f32,
    pub(super) quarry: Option<Vec3>,
}

impl Situation<'_> {
    /// The highest claim above its own rank in whose lane it stands, and how to get out of that.
    pub(super) fn deference(&self, rank: Rank, own: Flat, is_deferring: bool) -> Option<Deference> {
        /// Metres beside a lane in which it waits rather than step back in.
        const VERGE: f32 = 0.2;
        let range = if is_deferring { 0.8 } else { 0.4 };
        let claims =
            self.others().take_while(|(near, _)| near.gap < range).filter_map(|(near, other)| {
                let claim = other
                    .claim
                    .filter(|it| it.rank > rank && it.rank.5 != rank.5 && it.depth < DEPTH)?;
                let (ahead, right) = (-near.to.dot(claim.way), -near.to.dot(claim.way.right()));
                let width = near.reach + COMFORT;
                let is_in_lane =
                    (0.0..claim.length + width).contains(&ahead) && right.abs() < width + VERGE;
                is_in_lane.then_some((other.id, claim, [ahead, right, width]))
            });
        let order = |claim: &Claim| (claim.rank, Reverse(claim.depth));
        let (to, claim, [ahead, right, width]) =
            claims.reduce(|best, it| if order(&it.1) > order(&best.1) { it } else { best })?;
        let outward = claim.way.right() * if right > 0.0 { 1.0 } else { -1.0 };
        let aside = if own.dot(claim.way) > 0.6 && ahead > right.abs() {
            None
        } else if right.abs() >= width {
            (own.dot(outward) < 0.0).then_some(Flat::ZERO).map(Some)?
        } else if self.has_room(outward * (width - right.abs())) {
            // One that is in front goes a little with it, and one that is abreast falls back.
            (outward + claim.way * (ahead / width - 0.6).min(0.3)).unit()
        } else if self.has_room(outward * -(width + right.abs())) {
            (claim.way * 0.8 - outward).unit()
        } else {
            Some(claim.way)
        };
        Some(Deference { to, claim, aside })
    }
}

impl Walker {
    /// Makes its claim for the next tick. If others hold it up, this says whether it goes on waiting.
    pub(super) fn conclude(&mut self, all: &Situation<'_>, outcome: Outcome<'_>) -> Option<bool> {
        let Outcome { rank, deference, obstacle, wanted, velocity, left, quarry } = outcome;
        let (now, progress) = (all.pace.now, &mut self.progress);
        let ticks = |time: Time| time.to_ticks(all.pace.rate);
        let borrowed = deference.filter(|it| it.aside != Some(Flat::ZERO)).map(
            |Deference { claim, aside, .. }| Claim {
                depth: claim.depth + 1,
                way: aside.unwrap_or(self.way),
                length: 1.0,
                ..claim
            },
        );
        // One that is inside another must get out, whoever stands round it.
        let escape = all.way_out().map(|way| Claim {
            rank: Rank(true, true, f32::MAX, Reverse(0), rank.4, rank.5),
            depth: 0,
            way,
            length: 1.0,
        });
        let borrowed = escape.or(borrowed);
        if self.way == Flat::ZERO {
            (self.claim, *progress) =
                (borrowed, Progress { since: progress.since, ..Progress::default() });
            (progress.flow, progress.hope, progress.free) = (now, now, now);
            return None;
        }
        if progress.since.is_none() {
            (progress.since, progress.flow, progress.hope, progress.free) =
                (Some(now), now, now, now);
        }
        let gives_way = deference.filter(|it| it.aside.is_some());
        self.blocker = gives_way.map(|it| it.to).or(obstacle.map(|it| it.id));
        // Those who chase one actor gather round it, and nobody is driven from there.
        let gathers = obstacle.is_some_and(|it| it.chases(quarry))
            && (left < 4.0 || obstacle.is_some_and(|it| it.way == Flat::ZERO))
            || obstacle.is_some_and(|it| it.is_at(quarry));
        if gathers {
            (progress.flow, progress.hope) = (now, now);
        }
        let is_slowed = velocity.dot(self.way) < 0.4 * wanted.length();
        if !is_slowed || self.blocker.is_none() || gathers {
            progress.free = now;
        }
        let is_being_let_by = obstacle
            .and_then(|it| it.claim)
            .is_some_and(|it| it.rank == rank && it.way.dot(self.way) > 0.9);
        if now.saturating_sub(progress.free) >= ticks(POLITE) || is_being_let_by {
            progress.presses_until = now.saturating_add(ticks(INSISTS));
        }
        let own = Claim { rank, depth: 0, way: self.way, length: left };
        self.claim =
            borrowed.or((now < progress.presses_until && gives_way.is_none()).then_some(own));
        if gives_way.is_some() {
            progress.lately = progress.lately.min(progress.along);
        }
        let waiting = || all.others().filter(|(near, it)| near.gap < 1.0 && it.way != Flat::ZERO);
        progress.flow = waiting().fold(progress.flow, |flow, (_, it)| it.flow.max(flow));
        // A file goes through together, so that two files do not take turns to back out.
        let is_free = !is_slowed && deference.is_none();
        let file = waiting()
            .filter(|(_, it)| it.way.dot(self.way) > 0.9 && is_free)
            .filter_map(|(_, it)| it.rank);
        let earliest = progress.since.unwrap_or(now).saturating_sub(ticks(FILE));
        let heads = file.map(|it| (it.3.0, it.4.0)).filter(|(since, _)| *since >= earliest);
        progress.head = heads.chain(progress.head).chain(progress.since.zip(Some(rank.5.0))).min();
        let stood = now.saturating_sub(progress.flow);
        let is_first = waiting()
            .all(|(_, it)| it.rank < Some(rank) && it.claim.is_none_or(|it| it.rank <= rank));
        progress.outranked = if is_first { progress.outranked.max(progress.flow) } else { now };
        if now.saturating_sub(progress.outranked) >= ticks(STUBBORN) && self.blocker.is_some() {
            (progress.since, progress.has_stood_down, progress.outranked) = (Some(now), true, now);
            progress.head = None;
        }
        let is_among_others =
            self.blocker.is_some() || is_slowed && all.near.first().is_some_and(|it| it.gap < 0.5);
        is_among_others.then(|| stood < ticks(PATIENCE) && progress.waited(now) < ticks(HOPE))
    }
}
