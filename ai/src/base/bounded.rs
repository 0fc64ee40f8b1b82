//! A list that never grows by itself.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// No list in a snapshot is longer, so a damaged one can't ask for gigabytes.
pub(crate) const MOST_SAVED: usize = 1 << 16;

/// Whether restored counts and ticks are so far from overflowing that no run could get there.
pub(crate) fn has_headroom(counts: impl IntoIterator<Item = u64>) -> bool {
    counts.into_iter().all(|count| count < 1 << 62)
}

/// A list whose storage is taken up front. Unlike a `Vec`, it keeps that storage through a clone
/// or a snapshot, so a tick can fill it without allocating.
#[derive(Debug, PartialEq)]
pub(crate) struct Bounded<T> {
    items: Vec<T>,
    capacity: usize,
}

impl<T> Bounded<T> {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), capacity }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(crate) fn is_full(&self) -> bool {
        self.items.len() >= self.capacity
    }

    /// Raises the capacity to at least `capacity`. It may allocate, so never call it in a tick.
    pub(crate) fn grow_to(&mut self, capacity: usize) {
        if capacity > self.capacity {
            if self.items.is_empty() && capacity > self.items.capacity() {
                // Growing in place may copy all of the old storage, though nothing is in it.
                self.items = Vec::with_capacity(capacity.max(2 * self.items.capacity()));
            }
            self.items.reserve(capacity - self.items.len());
            self.capacity = capacity;
        }
    }

    /// Says whether there was room.
    #[inline(always)]
    #[must_use]
    pub(crate) fn push(&mut self, item: T) -> bool {
        // The second test follows from the first. It shows the compiler that the list can't grow,
        // so that the item is written in place.
        let room = !self.is_full() && self.items.len() < self.items.capacity();
        if room {
            self.items.push(item);
        }
        room
    }

    pub(crate) fn remove(&mut self, index: usize) -> T {
        self.items.remove(index)
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }
}

impl<T> Default for Bounded<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T: Clone> Clone for Bounded<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.capacity);
        copy.items.extend_from_slice(&self.items);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        self.items.clear();
        self.items.reserve_exact(other.capacity);
        self.items.extend_from_slice(&other.items);
        self.capacity = other.capacity;
    }
}

impl<T> Deref for Bounded<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Bounded<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Serialize> Serialize for Bounded<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.capacity, &self.items).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Bounded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (capacity, mut items) = <(usize, Vec<T>)>::deserialize(deserializer)?;
        let spare = capacity.checked_sub(items.len()).filter(|_| capacity <= MOST_SAVED);
        match spare.map(|spare| items.try_reserve_exact(spare)) {
            Some(Ok(())) => Ok(Self { items, capacity }),
            _ => Err(de::Error::custom("a list has an impossible capacity")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_and_a_snapshot_keep_the_room() {
        let mut list = Bounded::new(3);
        assert!(list.push(1_u8));
        let restored: Bounded<u8> =
            postcard::from_bytes(&postcard::to_allocvec(&list).unwrap()).unwrap();
        for mut copy in [list.clone(), restored] {
            let counted = allocation_counter::measure(|| {
                assert!(copy.push(2) && copy.push(3) && !copy.push(4));
            });
            assert_eq!((&*copy, counted.count_total), (&[1, 2, 3][..], 0));
        }
    }
}
