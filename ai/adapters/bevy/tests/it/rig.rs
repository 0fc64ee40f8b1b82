//! An app that runs one tick a frame.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use stakeout_bevy::{Ai, StakeoutPlugin, Transitioned};

#[derive(Resource)]
struct Inbox<M>(Vec<M>);

pub(crate) trait Rig {
    fn with_stakeout(self, plugin: StakeoutPlugin) -> Self;
    fn keep<M: Message + Clone>(self) -> Self;
    /// The kept messages that have come since they were last taken.
    fn take<M: Message>(&mut self) -> Vec<M>;
    fn states(&mut self) -> Vec<&'static str>;
    fn ticks(&mut self, ticks: u32);
    fn add(&mut self, bundle: impl Bundle) -> Entity;
    fn ai(&mut self) -> Mut<'_, Ai>;
    fn of<C: Component + Copy>(&self, entity: Entity) -> C;
}

impl Rig for App {
    fn with_stakeout(mut self, plugin: StakeoutPlugin) -> Self {
        self.add_plugins((TimePlugin, plugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        // Bevy's first frame takes no time.
        self.update();
        self.keep::<Transitioned>()
    }

    fn keep<M: Message + Clone>(mut self) -> Self {
        let keep = |mut new: MessageReader<M>, mut inbox: ResMut<Inbox<M>>| {
            inbox.0.extend(new.read().cloned())
        };
        self.insert_resource(Inbox::<M>(Vec::new())).add_systems(Update, keep);
        self
    }

    fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Inbox<M>>().0)
    }

    fn states(&mut self) -> Vec<&'static str> {
        self.take::<Transitioned>().iter().map(|it| it.to.as_str()).collect()
    }

    fn ticks(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.update());
    }

    fn add(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn ai(&mut self) -> Mut<'_, Ai> {
        self.world_mut().resource_mut()
    }

    fn of<C: Component + Copy>(&self, entity: Entity) -> C {
        *self.world().get(entity).unwrap()
    }
}
