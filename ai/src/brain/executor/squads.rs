//! Squads as they stand: their facts, and who holds or waits for each token.
//!
//! A brain that reads a squad's fact or waits for a token decides in every tick, so it sees what a
//! squadmate does as soon as its own turn comes.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::passing::Asking;
use super::{Facts, Flags};
use crate::base::Bounded;
use crate::brain::Squad;
use crate::saved::{self, Fate, Note, Thing, Times};
use crate::{ActorId, Error, Name, Rate, Tick, Value};

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Squads {
    /// By number. None is ever removed.
    all: Vec<Band>,
    /// In order of name.
    numbers: Vec<(Name, u32)>,
    /// By slot.
    members: Vec<Member>,
    #[serde(skip)]
    pub(super) turn: Turn,
}

/// Where the decision under way has got to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    /// Whether it looks for a task to take the place of one that runs.
    pub(super) is_switching: bool,
    /// A bit for each token that the tasks round it hold.
    pub(super) under: u64,
}

/// One squad.
#[derive(Debug, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Band {
    pub(crate) squad: Squad,
    pub(crate) facts: Facts,
    size: usize,
    /// In the order of the squad's.
    tokens: Vec<Token>,
}

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Token {
    /// Each, with how many of its running tasks need the token.
    pub(crate) holders: Bounded<(ActorId, u32)>,
    /// The one that has waited longest is first.
    pub(crate) line: Bounded<ActorId>,
}

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
struct Member {
    squad: Option<u32>,
    /// A bit for each token whose line it is in.
    waits: u64,
    /// For each of its squad's tokens, how it has asked in passing, if it has.
    asking: Vec<Option<Asking>>,
}

impl Band {
    fn place(&self, token: Name) -> Option<usize> {
        self.squad.tokens.iter().position(|(name, _)| *name == token)
    }

    pub(crate) fn token(&self, name: Name) -> Option<&Token> {
        self.tokens.get(self.place(name)?)
    }

    fn make_room(&mut self) {
        self.tokens.resize_with(self.squad.tokens.len(), Token::default);
        for (token, (_, count)) in self.tokens.iter_mut().zip(&self.squad.tokens) {
            token.holders.grow_to(self.size.min(*count as usize));
            token.line.grow_to(self.size);
        }
    }

    /// Takes the values that facts had under another definition, as far as they fit.
    fn recall(&mut self, facts: impl Iterator<Item = (Name, Value)>, note: Note<'_>) {
        for (old, value) in facts {
            let mut renames = self.squad.renamed_facts.iter().filter(|(_, was)| *was == old);
            let index = self.facts.index(old).or_else(|error| {
                renames.find_map(|(name, _)| self.facts.index(*name).ok()).ok_or(error)
            });
            if index.and_then(|it| self.facts.set(it, value, &mut Flags::default())).is_err() {
                note(Thing::Fact, &format!("{}.{old}", self.squad.name), Fate::Dropped);
            }
        }
    }
}

impl Squads {
    fn find(&self, name: Name) -> Result<usize, usize> {
        let place = self.numbers.binary_search_by_key(&name, |(name, _)| *name)?;
        Ok(self.numbers[place].1 as usize)
    }

    pub(crate) fn named(&self, name: Name) -> Option<&Band> {
        self.find(name).ok().map(|number| &self.all[number])
    }

    pub(crate) fn number(&self, name: Name) -> Result<u32, Error> {
        self.find(name).map(|number| number as u32).or(Err(Error::Unknown { what: "squad", name }))
    }

    pub(crate) fn named_mut(&mut self, name: Name) -> Result<&mut Band, Error> {
        self.number(name).map(|number| &mut self.all[number as usize])
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = &Squad> {
        self.all.iter().map(|band| &band.squad)
    }

    /// Adds a squad, or changes the one of that name, and gives its number. Facts, holders and
    /// lines stay, as far as they fit.
    pub(crate) fn define(&mut self, squad: &Squad) -> Result<u32, Error> {
        let found = self.find(squad.name);
        if let Some(number) = found.ok().filter(|number| self.all[*number].squad == *squad) {
            return Ok(number as u32);
        }
        let (facts, squad, tokens) = (squad.check()?, squad.clone(), Vec::new());
        let mut band = Band { squad, facts, size: 0, tokens };
        let number = match found {
            Ok(number) => number,
            Err(place) => {
                self.numbers.insert(place, (band.squad.name, self.all.len() as u32));
                band.make_room();
                self.all.push(band);
                return Ok(self.numbers[place].1);
            }
        };
        let old = &self.all[number];
        band.recall(old.facts.iter(Flags::default()), &mut |_, _, _| {});
        let kept = |(name, _): &(Name, u32)| old.token(*name).cloned().unwrap_or_default();
        (band.size, band.tokens) = (old.size, band.squad.tokens.iter().map(kept).collect());
        band.make_room();
        let waiting = |band: &Band| -> Vec<_> {
            let lines = band.tokens.iter().enumerate();
            lines.flat_map(|(bit, it)| it.line.iter().map(move |it| (it.slot(), bit))).collect()
        };
        waiting(old).into_iter().for_each(|(slot, _)| self.members[slot].waits = 0);
        waiting(&band).into_iter().for_each(|(slot, bit)| self.members[slot].waits |= 1 << bit);
        for member in self.members.iter_mut().filter(|it| it.squad == Some(number as u32)) {
            let kept = |(name, _): &(Name, u32)| *member.asking.get(old.place(*name)?)?;
            member.asking = band.squad.tokens.iter().map(kept).collect();
        }
        self.all[number] = band;
        Ok(number as u32)
    }

    pub(crate) fn number_of(&self, actor: ActorId) -> Option<u32> {
        self.members.get(actor.slot())?.squad
    }

    #[inline]
    pub(crate) fn of(&self, actor: ActorId) -> Option<&Band> {
        self.all.get(self.number_of(actor)? as usize)
    }

    fn of_mut(&mut self, actor: ActorId) -> Option<&mut Band> {
        let number = self.number_of(actor)?;
        self.all.get_mut(number as usize)
    }

    pub(super) fn facts_of(&self, actor: ActorId) -> Option<&Facts> {
        self.of(actor).map(|band| &band.facts)
    }

    pub(super) fn facts_of_mut(&mut self, actor: ActorId) -> Option<&mut Facts> {
        self.of_mut(actor).map(|band| &mut band.facts)
    }

    /// Moves an actor to the squad with that number, or to none. It gives back its tokens.
    pub(crate) fn assign(&mut self, actor: ActorId, squad: Option<u32>) {
        if self.number_of(actor) == squad {
            return;
        }
        self.leave_lines(actor);
        if let Some(old) = self.of_mut(actor) {
            old.size = old.size.saturating_sub(1);
            old.tokens.iter_mut().for_each(|it| it.holders.retain(|(holder, _)| *holder != actor));
        }
        self.members.resize(self.members.len().max(actor.slot() + 1), Member::default());
        self.members[actor.slot()].squad = squad;
        if let Some(new) = self.of_mut(actor) {
            new.size += 1;
            new.make_room();
            let tokens = new.tokens.len();
            self.members[actor.slot()].asking.resize(tokens, None);
        }
    }

    pub(crate) fn holds(&self, actor: ActorId, token: Name) -> bool {
        let token = self.of(actor).and_then(|band| band.token(token));
        token.is_some_and(|it| it.holders.iter().any(|(holder, _)| *holder == actor))
    }

    /// The bit of a token of its squad, or 0 where that has no such token.
    pub(super) fn bit(&self, actor: ActorId, token: Name) -> u64 {
        self.of(actor).and_then(|band| band.place(token)).map_or(0, |place| 1 << place)
    }

    /// Whether it has the token, or is next for one that is free. If not, this gives the token's
    /// [`bit`](Self::bit). A token among those that it `yields` counts as given back.
    pub(super) fn offer(&self, actor: ActorId, token: Name, yields: u64) -> Result<(), u64> {
        let band = self.of(actor).ok_or(0_u64)?;
        let place = band.place(token).ok_or(0_u64)?;
        let (Token { holders, line }, (_, count)) = (&band.tokens[place], band.squad.tokens[place]);
        let holds = self.holds(actor, token);
        let free = (count as usize + usize::from(holds)).saturating_sub(holders.len());
        let is_next = line.get(..free).is_none_or(|next| next.contains(&actor));
        if is_next || (holds && yields >> place & 1 == 0) { Ok(()) } else { Err(1 << place) }
    }

    /// Takes a token for one more task, if there is one.
    pub(super) fn take(&mut self, actor: ActorId, token: Name) {
        let Some((place, band)) = self.of_mut(actor).and_then(|it| Some((it.place(token)?, it)))
        else {
            return;
        };
        let (holders, (_, count)) = (&mut band.tokens[place].holders, band.squad.tokens[place]);
        match holders.iter().position(|(holder, _)| *holder == actor) {
            Some(own) => holders[own].1 = holders[own].1.saturating_add(1),
            None if holders.len() < count as usize => _ = holders.push((actor, 1)),
            None => return,
        }
        self.wait_for(actor, self.waits(actor) & !(1 << place));
        self.members[actor.slot()].asking[place] = None;
    }

    /// Notes that it has asked in passing for these tokens, and got none.
    pub(super) fn refuse(&mut self, actor: ActorId, tokens: u64, now: Tick, rate: Rate) {
        let Some(member) = self.members.get_mut(actor.slot()) else { return };
        for (_, asking) in (0..).zip(&mut member.asking).filter(|(bit, _)| tokens >> bit & 1 == 1) {
            *asking = Some(Asking::again(*asking, now, rate));
        }
    }

    /// The lines in which it has a place while it is away, and the tick in which the first lapses.
    pub(super) fn places_kept(&self, actor: ActorId, now: Tick, rate: Rate) -> (u64, Tick) {
        let asking = self.members.get(actor.slot()).map_or(&[][..], |member| &member.asking);
        let lapses = (0..).zip(asking).filter_map(|(bit, it)| Some((bit, (*it)?.lapses(rate))));
        let kept = lapses.filter(|&(_, tick)| now < tick);
        kept.fold((0, Tick::MAX), |(lines, first), (bit, tick)| (lines | 1 << bit, first.min(tick)))
    }

    pub(super) fn leave_lines(&mut self, actor: ActorId) {
        self.wait_for(actor, 0);
        self.members.get_mut(actor.slot()).into_iter().for_each(|member| member.asking.fill(None));
    }

    pub(super) fn give_back(&mut self, actor: ActorId, token: Name) {
        let Some(band) = self.of_mut(actor) else { return };
        let Some(holders) = band.place(token).map(|it| &mut band.tokens[it].holders) else {
            return;
        };
        for (_, tasks) in holders.iter_mut().filter(|(holder, _)| *holder == actor) {
            *tasks = tasks.saturating_sub(1);
        }
        holders.retain(|(_, tasks)| *tasks > 0);
    }

    pub(super) fn waits(&self, actor: ActorId) -> u64 {
        self.members.get(actor.slot()).map_or(0, |member| member.waits)
    }

    /// Has it join the back of each of these lines that it is not in, and leave all others.
    pub(crate) fn wait_for(&mut self, actor: ActorId, lines: u64) {
        let changed = self.waits(actor) ^ lines;
        let Some(band) = self.of_mut(actor).filter(|_| changed != 0) else { return };
        for (place, token) in band.tokens.iter_mut().enumerate() {
            match (changed >> place & 1, lines >> place & 1) {
                (1, 1) => _ = token.line.push(actor),
                (1, _) => token.line.retain(|other| *other != actor),
                _ => {}
            }
        }
        self.members[actor.slot()].waits = lines;
    }

    /// Whether every number in it refers to something, as after a restore it might not.
    pub(crate) fn is_sound(&self) -> bool {
        let is_member = |number, actor: &ActorId| self.number_of(*actor) == Some(number);
        let fits = |member: &Member| {
            let band = member.squad.and_then(|number| self.all.get(number as usize));
            member.asking.len() <= Squad::MAX_TOKENS
                && band.is_none_or(|band| band.tokens.len() == member.asking.len())
        };
        self.numbers.iter().all(|(_, number)| (*number as usize) < self.all.len())
            && self.members.iter().all(fits)
            && (0..).zip(&self.all).all(|(number, Band { squad, tokens, size, .. })| {
                *size <= self.members.len()
                    && tokens.len() == squad.tokens.len()
                    && squad.check().is_ok()
                    && tokens.iter().all(|it| it.line.iter().all(|it| is_member(number, it)))
            })
    }

    pub(crate) fn describe(&self) -> Vec<saved::Squad> {
        let describe = |Band { squad, facts, tokens, .. }: &Band| saved::Squad {
            name: squad.name,
            facts: facts.iter(Flags::default()).collect(),
            first_facts: squad.facts.clone(),
            words: squad.words.clone(),
            tokens: squad.tokens.clone(),
            lines: (squad.tokens.iter().zip(tokens))
                .map(|((name, _), token)| (*name, token.line.to_vec()))
                .collect(),
            asking: Vec::new(),
        };
        let mut all: Vec<_> = self.all.iter().map(describe).collect();
        for (slot, member) in (0..).zip(&self.members) {
            let Some(squad) = member.squad.and_then(|it| all.get_mut(it as usize)) else {
                continue;
            };
            let each = squad.tokens.iter().zip(&member.asking);
            squad.asking.extend(each.filter_map(|(&(token, _), it)| {
                it.map(|Asking { last, absence }| saved::Asking { slot, token, last, absence })
            }));
        }
        all
    }

    /// Adds a saved squad as it was, unless the game has defined it again.
    pub(crate) fn admit(&mut self, saved: &saved::Squad) -> Result<(), Error> {
        let saved::Squad { name, first_facts, words, tokens, .. } = saved;
        let (facts, words, tokens) = (first_facts.clone(), words.clone(), tokens.clone());
        let squad = Squad { facts, words, tokens, ..Squad::new(*name) };
        if self.named(*name).is_some() { Ok(()) } else { self.define(&squad).map(drop) }
    }

    /// Gives a squad whose members have joined it its facts and its lines.
    pub(crate) fn recall(&mut self, saved: &saved::Squad, times: Times, note: Note<'_>) {
        let Ok(number) = self.find(saved.name) else { return };
        self.all[number].recall(saved.facts.iter().map(|(name, value)| (*name, *value)), note);
        for &saved::Asking { slot, token, last, absence } in &saved.asking {
            let member = self.members.get_mut(slot as usize);
            let member = member.filter(|it| it.squad == Some(number as u32));
            if let Some((member, place)) = member.zip(self.all[number].place(token)) {
                member.asking[place] =
                    Some(Asking { last: times.past(last), absence: times.at(absence) });
            }
        }
        for (token, line) in &saved.lines {
            let Some(place) = self.all[number].place(*token) else { continue };
            for &actor in line {
                if self.number_of(actor) == Some(number as u32) {
                    self.wait_for(actor, self.waits(actor) | 1 << place);
                }
            }
        }
    }
}
