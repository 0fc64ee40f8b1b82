//! A list whose first item needs no visit to the heap.

use std::iter::once;
use std::ops::{Index, IndexMut};

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::geometry::lanes::prefetch;

/// A list of fixed length, which is at least one.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
#[repr(C)]
pub(crate) struct Inline<T> {
    first: T,
    rest: Box<[T]>,
}

impl<T: Default> Inline<T> {
    pub(crate) fn new(len: usize) -> Self {
        Self { first: T::default(), rest: (1..len).map(|_| T::default()).collect() }
    }
}

impl<T> Inline<T> {
    /// Asks the cache for the start of the second item.
    #[inline(always)]
    pub(crate) fn prefetch_second(&self) {
        self.rest.first().into_iter().for_each(prefetch);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        once(&self.first).chain(&self.rest)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        once(&mut self.first).chain(&mut self.rest)
    }
}

impl<T> Index<usize> for Inline<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        index.checked_sub(1).map_or(&self.first, |index| &self.rest[index])
    }
}

impl<T> IndexMut<usize> for Inline<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index == 0 { &mut self.first } else { &mut self.rest[index - 1] }
    }
}
