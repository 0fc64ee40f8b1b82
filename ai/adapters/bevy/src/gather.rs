//! Before a tick: brings the runtime's actors into line with the entities.

use bevy_asset::{Asset, AssetEvent, Assets};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::{GlobalTransform, Transform};
use stakeout_ai::save::Fate;
use stakeout_ai::{ActorId, ActorType, Error, Patrol};

use crate::components::Source;
use crate::resource::Link;
use crate::{
    Actor, ActorTypes, AgentBrain, Ai, BrainAsset, Dormant, PatrolPoints, Refused, Senses, frame,
};

#[derive(QueryData)]
pub(crate) struct Body {
    entity: Entity,
    transform: &'static Transform,
    name: Option<&'static Name>,
    dormant: Has<Dormant>,
    actor: Ref<'static, Actor>,
    senses: Option<Ref<'static, Senses>>,
    brain: Option<Ref<'static, AgentBrain>>,
    patrol: Option<Ref<'static, PatrolPoints>>,
}

impl BodyItem<'_, '_> {
    /// Which of the components that change its type it has. One that was removed leaves no mark.
    fn overrides(&self) -> [bool; 3] {
        [self.senses.is_some(), self.brain.is_some(), self.patrol.is_some()]
    }

    fn has_changed(&self) -> bool {
        self.actor.is_changed()
            || self.senses.as_ref().is_some_and(Ref::is_changed)
            || self.brain.as_ref().is_some_and(Ref::is_changed)
            || self.patrol.as_ref().is_some_and(Ref::is_changed)
    }
}

#[derive(SystemParam)]
pub(crate) struct Library<'w> {
    types: Option<Res<'w, Assets<ActorTypes>>>,
    brains: Option<Res<'w, Assets<BrainAsset>>>,
}

impl Library<'_> {
    /// Nothing until every file of it has loaded.
    fn type_of(&self, body: &BodyItem<'_, '_>, ai: &Ai) -> Option<Result<ActorType, Error>> {
        let mut kind = match &body.actor.0 {
            Source::Built(kind) => ActorType::clone(kind),
            Source::File((file, name)) => match self.types.as_ref()?.get(file)?.0.get(name) {
                Some(kind) => kind.clone(),
                None => {
                    return Some(Err(Error::Unknown { what: "type", name: name.as_str().into() }));
                }
            },
        };
        match body.brain.as_ref().map(|brain| &brain.0) {
            Some(Source::Built(brain)) => kind.brain = Some(brain.clone()),
            Some(Source::File(file)) => {
                kind.brain = Some(self.brains.as_ref()?.get(file)?.0.clone())
            }
            None => {}
        }
        if let Some(senses) = &body.senses {
            kind.profile.sensors.clone_from(&senses.0);
        }
        if let Some(points) = &body.patrol {
            kind.patrol =
                Patrol::Points(points.0.iter().map(|&it| ai.plane.to_floor(it)).collect());
        }
        Some(Ok(kind))
    }
}

pub(crate) fn watch<A: Asset>(mut changes: MessageReader<AssetEvent<A>>, mut ai: ResMut<Ai>) {
    if changes.read().count() > 0 {
        ai.assets_changed = true;
    }
}

/// The frame of each actor that has a parent.
pub(crate) fn frames(
    world: &World,
    ai: Res<Ai>,
    children: Query<(Entity, &ChildOf), With<Actor>>,
) -> EntityHashMap<GlobalTransform> {
    children.iter().map(|(child, of)| (child, frame::of(ai.plane, of.parent(), world))).collect()
}

pub(crate) fn gather(
    In(frames): In<EntityHashMap<GlobalTransform>>,
    mut ai: ResMut<Ai>,
    bodies: Query<Body>,
    library: Library,
    mut refused: MessageWriter<Refused>,
    mut faults: Local<EntityHashMap<Error>>,
) {
    // Looking for who is gone misses nobody, however many frames have passed since the last step.
    let mut gone: Vec<_> = ai
        .links
        .iter()
        .filter(|(entity, _)| !bodies.contains(**entity))
        .map(|(entity, link)| (link.id, *entity))
        .collect();
    gone.sort_unstable();
    for (id, entity) in gone {
        if let Some(link) = ai.links.remove(&entity) {
            ai.keys.release(&link.key);
        }
        ai.retire(id);
    }

    let assets_changed = std::mem::take(&mut ai.assets_changed);
    let earlier = std::mem::take(&mut *faults);
    let mut note = |entity, result: Result<(), Error>| {
        let Err(error) = result else { return };
        if faults.insert(entity, error).or(earlier.get(&entity).copied()) != Some(error) {
            tracing::warn!("the AI refused {entity}: {error}");
            refused.write(Refused { entity, error });
        }
    };
    let parent = |body: &BodyItem<'_, '_>| frames.get(&body.entity).copied();
    let mut unsettled = Vec::new();
    for body in &bodies {
        let moved = ai.follow(&body, parent(&body));
        let is_settled = |link: &Link| {
            link.overrides == Some(body.overrides()) && !body.has_changed() && !assets_changed
        };
        match moved {
            Ok(()) if ai.links.get(&body.entity).is_some_and(is_settled) => {}
            Ok(()) => unsettled.push(body),
            Err(_) => {
                ai.unsettle(body.entity);
                note(body.entity, moved);
            }
        }
    }
    // Ties between actors go by the order in which they join, and a query has no order.
    unsettled.sort_by_key(|body| (body.name.map(Name::as_str), body.entity.index_u32()));
    for body in unsettled {
        ai.unsettle(body.entity);
        if let Some(kind) = library.type_of(&body, &ai) {
            note(body.entity, kind.and_then(|kind| ai.enrol(&body, parent(&body), kind)));
        }
    }
    ai.tick_due = true;
}

impl Ai {
    /// Tells the runtime where an actor has got to, if it has joined.
    fn follow(
        &mut self,
        body: &BodyItem<'_, '_>,
        parent: Option<GlobalTransform>,
    ) -> Result<(), Error> {
        let Some(link) = self.links.get_mut(&body.entity) else { return Ok(()) };
        let same_frame = std::mem::replace(&mut link.parent, parent) == parent;
        link.steered.take_if(|(given, _)| given != body.transform || !same_frame);
        let pose = match link.steered {
            Some((_, pose)) => pose,
            None => frame::pose(self.plane, body.transform, parent)?,
        };
        self.runtime.set_enabled(link.id, !body.dormant)?;
        match std::mem::take(&mut link.teleported) {
            true => self.runtime.teleport(link.id, pose),
            false => self.runtime.set_pose(link.id, pose),
        }
    }

    /// Has the entity's type looked at again in each step, until it is taken.
    fn unsettle(&mut self, entity: Entity) {
        self.links.get_mut(&entity).into_iter().for_each(|link| link.overrides = None);
    }

    /// Gives an entity an actor of this type, unless it has one.
    fn enrol(
        &mut self,
        body: &BodyItem<'_, '_>,
        parent: Option<GlobalTransform>,
        kind: ActorType,
    ) -> Result<(), Error> {
        let overrides = Some(body.overrides());
        let (id, key) = match self.links.get_mut(&body.entity) {
            Some(link) if link.kind == kind => {
                link.overrides = overrides;
                return Ok(());
            }
            Some(link) => {
                self.runtime.set_type(link.id, &kind)?;
                let changes = self.runtime.restore_report().changes.iter();
                let losses = changes.filter(|change| change.fate == Fate::Dropped);
                losses.for_each(|loss| tracing::info!("on reloading {loss}"));
                (link.kind, link.overrides) = (kind, overrides);
                return Ok(());
            }
            None => {
                let name = body
                    .name
                    .map_or_else(|| format!("entity{}", body.entity.index_u32()), Name::to_string);
                let pose = frame::pose(self.plane, body.transform, parent)?;
                self.keys.take(name, |key| self.runtime.spawn(key, &kind, pose))?
            }
        };
        self.entities.insert(id, body.entity);
        let link = Link { id, key, kind, overrides, parent, steered: None, teleported: false };
        self.links.insert(body.entity, link);
        self.runtime.set_enabled(id, !body.dormant)
    }

    fn retire(&mut self, id: ActorId) {
        // It is gone already if the game despawned it by hand.
        let _ = self.runtime.despawn(id);
        self.departed.push(id);
    }
}
