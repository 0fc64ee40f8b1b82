//! Squads, as a host deals with them.

use super::Runtime;
use super::record::{RecordedStep, Setting, WorldSetting};
use crate::brain::Squad;
use crate::brain::executor::{Band, Flags, unless_gone};
use crate::{ActorId, Error, Name, Value};

/// One squad, as it stands.
#[derive(Clone, Copy, Debug)]
pub struct SquadView<'a> {
    runtime: &'a Runtime,
    band: &'a Band,
}

impl Runtime {
    /// Adds a squad that has no member yet, or changes the one of that name. A type's own squad is
    /// added as an actor spawns from it.
    pub fn add_squad(&mut self, squad: &Squad) -> Result<(), Error> {
        self.services.squads.define(squad).map(drop)
    }

    /// Moves an actor to the squad of that name, or to none. Its claim ends, and any task that
    /// holds a token of its old squad fails with `no_token`.
    pub fn set_squad(&mut self, actor: ActorId, squad: Option<Name>) -> Result<(), Error> {
        self.actors.get(actor)?;
        let number = squad.map(|name| self.services.squads.number(name)).transpose()?;
        self.actors.get_mut(actor)?.0.overridden.squad = true;
        self.enlist(actor, number);
        self.note(|| RecordedStep::Set(actor, Setting::Squad(squad)));
        Ok(())
    }

    pub(super) fn enlist(&mut self, actor: ActorId, squad: Option<u32>) {
        if self.services.squads.number_of(actor) != squad {
            self.services.squads.assign(actor, squad);
            self.services.queries.set_squad(actor, squad);
            if self.actors.get_mut(actor).is_ok_and(|(it, brain)| it.enabled && brain.is_some()) {
                self.schedule.wake(actor.slot());
            }
        }
    }

    /// Changes one of a squad's facts, to a value of the same type.
    pub fn set_squad_fact(
        &mut self,
        squad: impl Into<Name>,
        fact: impl Into<Name>,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        let (squad, fact, value) = (squad.into(), fact.into(), value.into());
        let facts = &mut self.services.squads.named_mut(squad)?.facts;
        if facts.set(facts.index(fact)?, value, &mut Flags::default())? {
            self.note(|| RecordedStep::World(WorldSetting::SquadFact(squad, fact, value)));
        }
        Ok(())
    }

    /// The squad of that name.
    pub fn squad(&self, name: impl Into<Name>) -> Option<SquadView<'_>> {
        Some(SquadView { runtime: self, band: self.services.squads.named(name.into())? })
    }

    /// The squad that an actor is in.
    pub fn squad_of(&self, actor: ActorId) -> Option<SquadView<'_>> {
        self.actors.get(actor).ok()?;
        Some(SquadView { runtime: self, band: self.services.squads.of(actor)? })
    }
}

impl<'a> SquadView<'a> {
    /// What it is like.
    pub fn squad(&self) -> &'a Squad {
        &self.band.squad
    }

    /// One of its facts, if it has it.
    pub fn fact(&self, name: impl Into<Name>) -> Option<Value> {
        let value = self.band.facts.named(name.into(), Flags::default())?;
        Some(unless_gone(value, self.runtime.perception()))
    }

    /// Those who hold a token of this kind.
    pub fn holders(&self, token: Name) -> impl Iterator<Item = ActorId> + use<'a> {
        self.band.token(token).into_iter().flat_map(|it| it.holders.iter().map(|(actor, _)| *actor))
    }

    /// Those who wait for one. The first is next.
    pub fn waiting(&self, token: Name) -> &'a [ActorId] {
        self.band.token(token).map_or(&[], |token| &token.line)
    }
}
