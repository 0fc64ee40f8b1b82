//! Finds each part of a saved brain again in a patched one.
//!
//! A name that stands once in each settles it. For the rest it works down from the top: among the
//! children of a pair it goes by names, then by being written alike, then by what is inside them,
//! and last by kind and place. What is left over has been wrapped, unwrapped or moved, and is looked
//! for further afield.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Brain;
use crate::saved::{self, STATE, TRANSITION};
use crate::{Error, Name, SnapshotFault};

/// Parts that stand in one another. The index after the last part's is the whole brain's.
#[derive(Debug)]
pub(crate) struct Outline {
    pub(crate) parts: Vec<saved::Part>,
    pub(crate) children: Vec<Vec<usize>>,
    /// For each part, a hash of it and all in it.
    wholes: Vec<u64>,
}

impl Outline {
    pub(crate) fn new(parts: Vec<saved::Part>) -> Result<Self, Error> {
        let (mut children, mut wholes) = (vec![Vec::new(); parts.len() + 1], vec![0; parts.len()]);
        for (index, part) in parts.iter().enumerate() {
            match part.parent.map(|parent| parent as usize) {
                Some(parent) if parent >= index => return Err(SnapshotFault::Damaged.into()),
                parent => children[parent.unwrap_or(parts.len())].push(index),
            }
        }
        for index in (0..parts.len()).rev() {
            wholes[index] = children[index].iter().fold(own(&parts[index]), |hash, &child| {
                mix(parts[child].name.map_or("", Name::as_str), hash.rotate_left(7) ^ wholes[child])
            });
        }
        Ok(Self { parts, children, wholes })
    }

    pub(crate) fn of(brain: Option<&Brain>) -> Self {
        let parts = brain.map(Brain::outline).unwrap_or_default();
        Self::new(parts).expect("each part comes after the one that it stands in")
    }

    pub(crate) fn parent(&self, part: usize) -> Option<usize> {
        self.parts[part].parent.map(|parent| parent as usize)
    }

    /// A part and all in it.
    pub(crate) fn within(&self, part: usize) -> impl Iterator<Item = usize> {
        let mut open = vec![part];
        std::iter::from_fn(move || open.pop().inspect(|&part| open.extend(&self.children[part])))
    }

    /// Whether nothing but `use` stands above the machine of a state.
    pub(crate) fn is_top(&self, state: usize) -> bool {
        let above = std::iter::successors(self.parent(state), |&part| self.parent(part));
        above.skip(1).all(|part| self.parts[part].kind == "use")
    }

    fn nearest_named(&self, part: usize, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let mut above = std::iter::successors(self.parent(part), |&part| self.parent(part));
        above.find(|&part| self.parts[part].name.is_some() && counts(part))
    }
}

fn mix(text: &str, seed: u64) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), seed)
}

fn kind(part: &saved::Part) -> u64 {
    mix(part.kind.as_str(), 0)
}

fn errand(part: &saved::Part) -> u64 {
    mix(&part.subject, kind(part))
}

fn own(part: &saved::Part) -> u64 {
    errand(part) ^ part.settings
}

/// A state, a transition and a task may have one name and be three things.
fn title(part: &saved::Part, name: Name) -> u64 {
    let class = if part.kind == STATE || part.kind == TRANSITION { kind(part) } else { 0 };
    mix(name.as_str(), class)
}

/// Which part of the new brain each of the old one has become.
#[derive(Debug)]
pub(crate) struct Pairing {
    pub(crate) old: Outline,
    pub(crate) new: Outline,
    pub(crate) new_of: Vec<Option<usize>>,
    pub(crate) old_of: Vec<Option<usize>>,
    /// For each new part, the names that it had before.
    was: Vec<Vec<Name>>,
    /// Pairs whose children are yet to be paired.
    open: Vec<(usize, usize)>,
}

/// The parts of each brain that are being paired.
type Sides<'a> = [&'a [usize]; 2];

impl Pairing {
    pub(crate) fn new(old: Outline, brain: Option<&Brain>) -> Self {
        let new = Outline::of(brain);
        let was = brain.iter().flat_map(|it| it.parts()).map(|part| part.was.clone()).collect();
        let counts = (old.parts.len(), new.parts.len());
        let (new_of, old_of) = (vec![None; counts.0], vec![None; counts.1]);
        let mut pairing = Self { old, new, new_of, old_of, was, open: vec![counts] };
        let all: [Vec<_>; 2] = [counts.0, counts.1].map(|count| (0..count).collect());
        pairing.by_name([&all[0], &all[1]], Self::unique);
        pairing.descend();
        pairing.by_name([&all[0], &all[1]], Self::unique);
        pairing.descend();
        pairing.by_what_is_inside([&all[0], &all[1]]);
        for key in [Self::whole, Self::errand] {
            pairing.unique([&all[0], &all[1]], &|it, side, part| it.in_scope(side, part, key));
            pairing.descend();
        }
        pairing
    }

    fn descend(&mut self) {
        while let Some((old, new)) = self.open.pop() {
            let (old, new) = (self.old.children[old].clone(), self.new.children[new].clone());
            let sides = [&old[..], &new[..]];
            self.by_name(sides, Self::unique);
            self.unique(sides, &Self::whole);
            self.by_shared_parts(sides);
            self.unique(sides, &Self::own);
            for key in [Self::whole, Self::own] {
                self.in_gaps(sides, &key);
                self.in_order(sides, &key);
            }
            self.by_name(sides, Self::in_order);
            self.in_gaps(sides, &Self::errand);
            self.unique(sides, &Self::telling_errand);
            self.in_gaps(sides, &Self::kind);
        }
    }

    fn side(&self, side: usize) -> (&Outline, &[Option<usize>]) {
        if side == 0 { (&self.old, &self.new_of) } else { (&self.new, &self.old_of) }
    }

    /// The part of the old brain that a part of either is, if that is known.
    fn as_old(&self, side: usize, part: usize) -> Option<usize> {
        self.side(side).1[part].map(|other| if side == 0 { part } else { other })
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.new_of[old], self.old_of[new]) = (Some(new), Some(old));
        self.open.push((old, new));
    }

    /// Two that both have names are one only by those.
    fn may_be_one(&self, old: usize, new: usize) -> bool {
        match (self.old.parts[old].name, self.new.parts[new].name) {
            (Some(name), Some(now)) => name == now || self.was[new].contains(&name),
            _ => true,
        }
    }

    /// The parts that are not paired yet, by their keys.
    fn groups(&self, sides: Sides<'_>, key: Key<'_>) -> Vec<[Vec<usize>; 2]> {
        let mut groups = BTreeMap::<u64, [Vec<usize>; 2]>::new();
        for (side, parts) in sides.into_iter().enumerate() {
            for &part in parts.iter().filter(|&&part| self.side(side).1[part].is_none()) {
                key(self, side, part)
                    .into_iter()
                    .for_each(|key| groups.entry(key).or_default()[side].push(part));
            }
        }
        groups.into_values().collect()
    }

    fn unique(&mut self, sides: Sides<'_>, key: Key<'_>) {
        for [old, new] in self.groups(sides, key) {
            if let (&[old], &[new]) = (&old[..], &new[..])
                && self.may_be_one(old, new)
            {
                self.pair(old, new);
            }
        }
    }

    fn in_order(&mut self, sides: Sides<'_>, key: Key<'_>) {
        for [old, new] in self.groups(sides, key) {
            for (old, new) in old.into_iter().zip(new) {
                if self.may_be_one(old, new) {
                    self.pair(old, new);
                }
            }
        }
    }

    /// Pairs siblings that come after the same paired one, and then those that come before the same.
    fn in_gaps(&mut self, sides: Sides<'_>, key: Key<'_>) {
        let backwards = sides.map(|parts| parts.iter().rev().copied().collect::<Vec<_>>());
        for sides in [sides, [&backwards[0], &backwards[1]]] {
            let gaps = [0, 1].map(|side| {
                let anchors = sides[side].iter().scan(None, |anchor, &part| {
                    *anchor = self.as_old(side, part).or(*anchor);
                    Some((part, anchor.map_or(0, |old| old as u64 + 1)))
                });
                anchors.collect::<BTreeMap<_, _>>()
            });
            let key =
                |it: &Self, side, part| Some(key(it, side, part)?.wrapping_add(gaps[side][&part]));
            self.in_order(sides, &key);
        }
    }

    /// A `was` counts where the old brain has nothing of the new name.
    fn by_name(&mut self, sides: Sides<'_>, pair: fn(&mut Self, Sides<'_>, Key<'_>)) {
        let titled = |part: &saved::Part| Some(title(part, part.name?));
        let mut titles: Vec<_> =
            sides[0].iter().filter_map(|&it| titled(&self.old.parts[it])).collect();
        titles.sort_unstable();
        let is_old = |title: &u64| titles.binary_search(title).is_ok();
        let former = |it: &Self, side: usize, part: usize| {
            let written = &it.side(side).0.parts[part];
            let own = titled(written)?;
            let mut former =
                it.was.get(part).into_iter().flatten().map(|name| title(written, *name));
            if side == 0 { Some(own) } else { former.find(is_old).filter(|_| !is_old(&own)) }
        };
        pair(self, sides, &former);
        pair(self, sides, &|it, side, part| titled(&it.side(side).0.parts[part]));
    }

    /// Pairs siblings of one kind that have the most in them which no other sibling has.
    fn by_shared_parts(&mut self, sides: Sides<'_>) {
        let mut owners = BTreeMap::<u64, [Vec<usize>; 2]>::new();
        for (side, siblings) in sides.into_iter().enumerate() {
            let (outline, paired) = self.side(side);
            for &sibling in siblings.iter().filter(|&&sibling| paired[sibling].is_none()) {
                for part in outline.within(sibling).map(|part| &outline.parts[part]) {
                    let key = part.name.map_or(own(part), |name| title(part, name));
                    let owners = &mut owners.entry(key).or_default()[side];
                    owners.extend(Some(sibling).filter(|it| owners.last() != Some(it)));
                }
            }
        }
        let votes = owners.into_values().filter_map(|[old, new]| match (&old[..], &new[..]) {
            (&[old], &[new]) => Some((old, new)),
            _ => None,
        });
        self.by_votes(votes.collect());
    }

    /// Pairs parts of one kind whose children have been paired from afar, such as a machine that has
    /// been wrapped in a tree.
    fn by_what_is_inside(&mut self, [old, _]: Sides<'_>) {
        let parents = |&old: &usize| self.old.parent(old).zip(self.new.parent(self.new_of[old]?));
        self.by_votes(old.iter().filter_map(parents).collect());
        self.descend();
    }

    fn by_votes(&mut self, mut votes: Vec<(usize, usize)>) {
        votes.sort_unstable();
        let mut tallies: Vec<_> = votes.chunk_by(|a, b| a == b).collect();
        tallies.sort_by_key(|tally| std::cmp::Reverse(tally.len()));
        for (old, new) in tallies.into_iter().map(|tally| tally[0]) {
            if (self.new_of[old], self.old_of[new]) == (None, None)
                && self.old.parts[old].kind == self.new.parts[new].kind
                && self.may_be_one(old, new)
            {
                self.pair(old, new);
            }
        }
    }
}

/// What parts are paired by: the same number for two that may be one.
type Key<'a> = &'a dyn Fn(&Pairing, usize, usize) -> Option<u64>;

/// The keys.
impl Pairing {
    fn whole(&self, side: usize, part: usize) -> Option<u64> {
        Some(self.side(side).0.wholes[part])
    }

    fn own(&self, side: usize, part: usize) -> Option<u64> {
        Some(own(&self.side(side).0.parts[part]))
    }

    /// Its kind and its subject. A transition's is the state that it leads to, by its old name.
    fn errand(&self, side: usize, part: usize) -> Option<u64> {
        let outline = self.side(side).0;
        let written = &outline.parts[part];
        if written.kind != TRANSITION {
            return Some(errand(written));
        }
        let siblings = &outline.children[outline.parent(part)?];
        let is_goal = |it: &&usize| {
            let sibling = &outline.parts[**it];
            sibling.kind == STATE
                && sibling.name.is_some_and(|name| name == written.subject.as_str())
        };
        Some(kind(written) ^ self.as_old(side, *siblings.iter().find(is_goal)?)? as u64)
    }

    fn telling_errand(&self, side: usize, part: usize) -> Option<u64> {
        self.errand(side, part).filter(|_| !self.side(side).0.parts[part].subject.is_empty())
    }

    fn kind(&self, side: usize, part: usize) -> Option<u64> {
        let written = &self.side(side).0.parts[part];
        (written.kind != TRANSITION).then(|| kind(written))
    }

    /// A key that is the same only under the same named thing.
    fn in_scope(
        &self,
        side: usize,
        part: usize,
        key: fn(&Self, usize, usize) -> Option<u64>,
    ) -> Option<u64> {
        let (outline, paired) = self.side(side);
        // A state is no wrapper: what was in one that is gone has not moved out of it.
        let counts = |part: usize| paired[part].is_some() || outline.parts[part].kind == STATE;
        let scope = match outline.nearest_named(part, counts) {
            Some(named) => self.as_old(side, named)? as u64 + 1,
            None => 0,
        };
        Some(key(self, side, part)?.wrapping_add(scope))
    }
}
