//! What a Rapier world means to the AI.

use std::collections::{BTreeMap, HashMap};

use rapier3d::prelude::{Collider, ColliderHandle, ColliderSet, Group, RigidBodyHandle};
use stakeout_ai::geometry::{Channel, WallId};
use stakeout_ai::{ActorId, Name};

/// Which bodies are actors, and which colliders block sight, sound and movement.
///
/// By default every collider blocks all three, unless it is a sensor. Collision groups narrow
/// that: only the groups that a collider is a member of count, not those that it filters by.
#[derive(Clone, Debug)]
pub struct Scene {
    bodies: BTreeMap<ActorId, RigidBodyHandle>,
    owners: HashMap<RigidBodyHandle, ActorId>,
    blockers: [(Channel, Group); 3],
    tags: Vec<(Name, Group)>,
    pub(crate) actors_block: bool,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            bodies: BTreeMap::new(),
            owners: HashMap::new(),
            blockers: [Channel::Sight, Channel::Sound, Channel::Movement]
                .map(|it| (it, Group::ALL)),
            tags: Vec::new(),
            actors_block: true,
        }
    }
}

impl Scene {
    /// Only the members of these groups block the channel.
    #[must_use]
    pub fn with_blockers(mut self, channel: Channel, groups: Group) -> Self {
        self.blockers.iter_mut().filter(|(it, _)| *it == channel).for_each(|it| it.1 = groups);
        self
    }

    /// Gives a tag, which a sensor may `ignore`, to the members of these groups. A collider that
    /// is in every group, as one is by default, has no tags.
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<Name>, groups: Group) -> Self {
        self.tags.push((tag.into(), groups));
        self
    }

    /// No actor's body blocks a ray, as none does in a scenario. By default a third actor that
    /// stands between two others does.
    #[must_use]
    pub fn through_actors(self) -> Self {
        Self { actors_block: false, ..self }
    }

    /// Says that a body is an actor's, in place of any that it had. Its colliders then block none
    /// of that actor's rays, nor any ray about it. One that ends at the actor is clear on touching them.
    pub fn attach(&mut self, actor: ActorId, body: RigidBodyHandle) {
        self.detach(actor);
        if let Some(earlier) = self.owners.insert(body, actor) {
            self.bodies.remove(&earlier);
        }
        self.bodies.insert(actor, body);
    }

    /// Forgets an actor's body, and gives it back. Call it when the actor despawns.
    pub fn detach(&mut self, actor: ActorId) -> Option<RigidBodyHandle> {
        let body = self.bodies.remove(&actor)?;
        self.owners.remove(&body);
        Some(body)
    }

    /// The actor whose body has this collider.
    pub(crate) fn owner(&self, collider: &Collider) -> Option<ActorId> {
        self.owners.get(&collider.parent()?).copied()
    }

    pub(crate) fn channels(&self, collider: &Collider) -> impl Iterator<Item = Channel> {
        let groups = collider.collision_groups().memberships;
        // A collider in no group collides with nothing, so it blocks nothing either.
        self.blockers.iter().filter(move |(_, it)| it.intersects(groups)).map(|(it, _)| *it)
    }

    pub(crate) fn tags(&self, collider: &Collider) -> impl Iterator<Item = Name> {
        let groups = collider.collision_groups().memberships;
        let has = move |tagged: Group| groups != Group::ALL && tagged.intersects(groups);
        self.tags.iter().filter(move |(_, tagged)| has(*tagged)).map(|(tag, _)| *tag)
    }
}

/// The wall that a collider is: in a ray's hit, and in a [baked](Scene::bake) level.
pub fn wall_of(collider: ColliderHandle) -> WallId {
    WallId::new(collider.into_raw_parts().0)
}

/// The collider that a wall is, if it is still there.
pub fn collider_of(wall: WallId, colliders: &ColliderSet) -> Option<ColliderHandle> {
    Some(colliders.get_unknown_gen(wall.index()?.try_into().ok()?)?.1)
}
