//! Every actor as others sense it: where it is, and whose side it is on.

use std::collections::BTreeMap;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::sensor_set::CompiledSensor;
use super::{Attitude, Miss};
use crate::{ActorId, Error, Name, Pose, Vec3};

#[derive(Debug, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(super) struct Perceivable {
    pub(super) id: ActorId,
    pub(super) pose: Pose,
    pub(super) eye: f32,
    pub(super) priority: f32,
    pub(super) travelled: f64,
    pub(super) class: u32,
    pub(super) seen_at: Box<[f32]>,
}

impl Perceivable {
    /// The point so far above its feet.
    #[inline]
    pub(super) fn at_height(&self, height: f32) -> Vec3 {
        let feet = self.pose.position();
        feet.with_y((feet.y + height).clamp(f32::MIN, f32::MAX))
    }

    #[inline]
    pub(super) fn percept(&self) -> Percept {
        let Self { id: who, priority, travelled, .. } = *self;
        Percept { who, position: self.pose.position(), priority, travelled }
    }
}

/// What is learnt of an actor by sensing it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Percept {
    pub(super) who: ActorId,
    pub(super) position: Vec3,
    pub(super) priority: f32,
    pub(super) travelled: f64,
}

/// A team and a set of groups: all that a sensor's filters can tell apart.
#[derive(Debug, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(super) struct Class {
    pub(super) team: Option<Name>,
    pub(super) groups: Vec<Name>,
    pub(super) members: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Roster {
    /// By slot.
    pub(super) bodies: Vec<Option<Perceivable>>,
    /// None is ever removed, since a noise keeps the class of a source that has despawned.
    pub(super) classes: Vec<Class>,
    numbers: BTreeMap<(Option<Name>, Vec<Name>), u32>,
    /// The pairs of teams that were given an attitude, both ways round.
    pub(super) attitudes: Vec<(Name, Name, Attitude)>,
    /// Counts every arrival, departure and change of class or attitude, from 1 at the first.
    pub(super) revision: u64,
}

impl Clone for Roster {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        let Self { bodies, classes, numbers, attitudes, revision } = other;
        self.bodies.clone_from(bodies);
        self.classes.clone_from(classes);
        // A map can't reuse its storage, and this one seldom changes.
        if self.numbers != *numbers {
            self.numbers.clone_from(numbers);
        }
        self.attitudes.clone_from(attitudes);
        self.revision = *revision;
    }
}

impl Roster {
    #[inline]
    pub(super) fn get(&self, id: ActorId) -> Option<&Perceivable> {
        self.bodies.get(id.slot())?.as_ref().filter(|body| body.id == id)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: ActorId) -> Result<&mut Perceivable, Error> {
        let body = self.bodies.get_mut(id.slot()).and_then(Option::as_mut);
        body.filter(|body| body.id == id).ok_or(Error::StaleHandle(id))
    }

    #[inline]
    pub(super) fn class(&self, class: u32) -> &Class {
        &self.classes[class as usize]
    }

    /// Counts one more member of a class, and returns its number.
    pub(super) fn join(&mut self, team: Option<Name>, groups: &[Name]) -> u32 {
        let number = *self.numbers.entry((team, groups.to_vec())).or_insert_with(|| {
            self.classes.push(Class { team, groups: groups.to_vec(), members: 0 });
            self.classes.len() as u32 - 1
        });
        self.classes[number as usize].members += 1;
        self.revision += 1;
        number
    }

    pub(super) fn leave(&mut self, class: u32) {
        self.classes[class as usize].members -= 1;
        self.revision += 1;
    }

    pub(super) fn set_attitude(&mut self, a: Name, b: Name, attitude: Attitude) {
        self.attitudes.retain(|&(one, other, _)| (one, other) != (a, b) && (one, other) != (b, a));
        self.attitudes.extend([(a, b, attitude), (b, a, attitude)]);
        self.revision += 1;
    }

    #[inline]
    pub(super) fn attitude(&self, class: u32, toward: u32) -> Attitude {
        let (Some(a), Some(b)) = (self.class(class).team, self.class(toward).team) else {
            return Attitude::Hostile;
        };
        match self.attitudes.iter().find(|&&(one, other, _)| (one, other) == (a, b)) {
            Some(&(_, _, attitude)) => attitude,
            None if a == b => Attitude::Friendly,
            None => Attitude::Hostile,
        }
    }

    pub(super) fn is_hostile(&self, class: u32, toward: ActorId) -> bool {
        self.get(toward).is_some_and(|body| self.attitude(class, body.class) == Attitude::Hostile)
    }

    /// Whether a sensor of an actor of one class takes any notice of another class.
    #[inline]
    pub(super) fn filter(
        &self,
        sensor: &CompiledSensor,
        class: u32,
        subject: u32,
    ) -> Result<(), Miss> {
        let wanted = &sensor.settings.groups;
        if !wanted.is_empty()
            && !self.class(subject).groups.iter().any(|group| wanted.contains(group))
        {
            return Err(Miss::Group);
        }
        let attitude = self.attitude(class, subject);
        if sensor.accepts(attitude) { Ok(()) } else { Err(Miss::Attitude(attitude)) }
    }

    /// Whether every number in it refers to something, as after a restore it might not.
    pub(super) fn is_sound(&self) -> bool {
        let mut members = vec![0; self.classes.len()];
        let placed = |(slot, body): (usize, &Option<Perceivable>)| {
            let Some(body) = body else { return true };
            members.get_mut(body.class as usize).map(|count| *count += 1).is_some()
                && body.id.slot() == slot
        };
        self.bodies.iter().enumerate().all(placed)
            && self.classes.iter().map(|class| class.members).eq(members)
            && self.numbers.values().all(|&number| (number as usize) < self.classes.len())
    }
}
