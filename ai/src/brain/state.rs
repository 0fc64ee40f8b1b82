//! What running tasks keep for one agent. Each task's state is a plain struct, which lies in the
//! agent's words from its node's [`at`](super::definition::Node::at).

use bytemuck::{Pod, Zeroable};

use crate::Tick;

/// How many words a state takes.
pub(super) const fn words<T: Pod>() -> usize {
    const { assert!(size_of::<T>().is_multiple_of(8), "a state must fill whole words") };
    size_of::<T>() / 8
}

#[inline(always)]
pub(super) fn read<T: Pod>(all: &[u64], at: usize) -> T {
    bytemuck::cast_slice(&all[at..at + words::<T>()]).first().copied().unwrap_or_else(T::zeroed)
}

#[inline(always)]
pub(super) fn write<T: Pod>(all: &mut [u64], at: usize, state: T) {
    bytemuck::cast_slice_mut(&mut all[at..at + words::<T>()]).fill(state);
}

/// The state of `timeout`, `wait` and whatever else only waits for a tick.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Deadline {
    pub(super) tick: Tick,
}

/// The state of `sequence`, `fallback` and `random`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RunningChild {
    place: u64,
}

impl RunningChild {
    #[inline(always)]
    pub(super) fn get(all: &[u64], at: usize) -> usize {
        read::<Self>(all, at).place.try_into().unwrap_or(usize::MAX)
    }

    #[inline(always)]
    pub(super) fn set(all: &mut [u64], at: usize, place: usize) {
        write(all, at, Self { place: place as u64 });
    }
}

/// The state of `priority`. A word for each child follows it: the tick until which that child
/// rests, having failed, or 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PriorityState {
    pub(super) child: u32,
    /// Rests are rare, so their words mean nothing, and need no clearing, while this is 0.
    pub(super) has_rests: u32,
}

impl PriorityState {
    /// Where the children's rests begin.
    pub(super) const fn rests(at: usize) -> usize {
        at + words::<Self>()
    }
}

/// The state of `utility`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct UtilityState {
    pub(super) option: u64,
    pub(super) scores_next: Tick,
}

/// The state of `repeat` and `retry`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Passes {
    pub(super) ended: u64,
    /// Not 0 while the next is yet to start.
    pub(super) is_between: u64,
}

/// The state of a machine.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MachineState {
    pub(super) state: u64,
    pub(super) since: Tick,
    /// How the state's task stands.
    pub(super) phase: u64,
}

/// The state of `plan`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PlanState {
    /// The actions that are still to be done, by their places, from `next` to `len`.
    pub(super) steps: [u8; 32],
    pub(super) next: u16,
    pub(super) len: u16,
    /// Not 0 while the next action runs, and while the plan is in line for a search.
    pub(super) is_acting: u16,
    pub(super) is_searching: u16,
}

impl PlanState {
    pub(super) fn ahead(&self) -> &[u8] {
        self.steps.get(self.next.into()..self.len.into()).unwrap_or_default()
    }
}
