//! A bounded list that needs no visit to the heap while it is short.

use std::mem::take;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::base::Bounded;
use crate::geometry::lanes::prefetch;

/// How many items are kept in place.
const IN_PLACE: usize = 4;

/// Like [`Bounded`], and saved as one. Thousands of agents' lists on the heap would each be on a
/// page of its own, and finding the page costs more than a look does.
#[derive(Debug, Serialize, Deserialize)]
#[serde(from = "Bounded<T>", into = "Bounded<T>")]
#[repr(C)]
pub(crate) struct InlineList<T: Clone> {
    capacity: usize,
    /// Empty storage for all the items, unless they are in it or always fit in place.
    spare: Vec<T>,
    items: SmallVec<[T; IN_PLACE]>,
}

impl<T: Clone> InlineList<T> {
    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Asks the cache for the first item, or for the word that says where it is.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.items);
    }

    pub(crate) fn is_full(&self) -> bool {
        self.items.len() >= self.capacity
    }

    /// Raises the capacity to at least `capacity`. It may allocate, so never call it in a tick.
    pub(crate) fn grow_to(&mut self, capacity: usize) {
        self.capacity = self.capacity.max(capacity);
        if self.items.spilled() {
            self.items.reserve_exact(self.capacity - self.items.len());
        } else if self.capacity > IN_PLACE {
            self.spare.reserve_exact(self.capacity);
        }
    }

    /// Says whether there was room.
    #[must_use]
    pub(crate) fn push(&mut self, item: T) -> bool {
        if self.is_full() {
            return false;
        }
        if self.items.len() == IN_PLACE && !self.items.spilled() {
            self.spare.extend(self.items.drain(..));
            self.items = SmallVec::from_vec(take(&mut self.spare));
        }
        self.items.push(item);
        true
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.items.retain(|item| keep(item));
        if self.items.spilled() && self.items.len() <= IN_PLACE {
            self.spare = take(&mut self.items).into_vec();
            self.items.extend(self.spare.drain(..));
        }
    }

    fn filled(capacity: usize, items: &[T]) -> Self {
        let mut inline_list = Self::default();
        inline_list.grow_to(capacity);
        items.iter().for_each(|item| _ = inline_list.push(item.clone()));
        inline_list
    }
}

impl<T: Clone> Default for InlineList<T> {
    fn default() -> Self {
        Self { items: SmallVec::new(), capacity: 0, spare: Vec::new() }
    }
}

impl<T: Clone> Clone for InlineList<T> {
    fn clone(&self) -> Self {
        Self::filled(self.capacity, self)
    }

    fn clone_from(&mut self, other: &Self) {
        self.retain(|_| false);
        self.grow_to(other.capacity);
        self.capacity = other.capacity;
        other.iter().for_each(|item| _ = self.push(item.clone()));
    }
}

impl<T: Clone> From<Bounded<T>> for InlineList<T> {
    fn from(list: Bounded<T>) -> Self {
        Self::filled(list.capacity(), &list)
    }
}

impl<T: Clone> From<InlineList<T>> for Bounded<T> {
    fn from(inline_list: InlineList<T>) -> Self {
        let mut list = Self::new(inline_list.capacity);
        inline_list.items.into_iter().for_each(|item| _ = list.push(item));
        list
    }
}

impl<T: Clone> Deref for InlineList<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Clone> DerefMut for InlineList<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_fills_empties_and_fills_again_without_allocating() {
        for capacity in 0..=2 * IN_PLACE {
            let mut inline_list = InlineList::filled(capacity, &[]).clone();
            let counted = allocation_counter::measure(|| {
                for kept in 0..=capacity {
                    while inline_list.push(inline_list.len()) {}
                    assert!(inline_list.iter().copied().eq(0..capacity));
                    inline_list.retain(|&item| item < kept);
                    assert!(inline_list.iter().copied().eq(0..kept));
                }
            });
            assert_eq!(counted.count_total, 0);
        }
    }
}
