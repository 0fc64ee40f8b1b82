//! An allocator that tells `audit` who allocated inside a tick.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use stakeout_ai::{Name, Phase};

/// Whose code is running inside a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// With a narrower tag it is copied in overlapping pieces, which stalls the CPU in every tick.
#[repr(u64)]
pub(crate) enum Suspect {
    Phase(Phase),
    Task(Name),
}

// Each thread has its own, so that runs on other threads are not counted. Neither needs to be
// built or dropped, so using one never allocates.
thread_local! {
    static SUSPECT: Cell<Option<Suspect>> = const { Cell::new(None) };
    static CAUGHT: Cell<Option<(Suspect, usize)>> = const { Cell::new(None) };
}

/// The global allocator that `stakeout audit` needs in order to see allocations. It passes each
/// one on, to the system's allocator or to your own.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: stakeout::Audited = stakeout::Audited::SYSTEM;
/// # fn main() {}
/// ```
#[derive(Debug)]
pub struct Audited<A = System>(A);

impl Audited {
    /// The system's allocator, audited.
    pub const SYSTEM: Self = Self(System);
}

impl<A> Audited<A> {
    /// Another allocator, audited.
    pub const fn new(allocator: A) -> Self {
        Self(allocator)
    }
}

// SAFETY: each method hands its arguments unchanged to an allocator, which has the same contract.
#[expect(unsafe_code, reason = "an allocator can't be written without it")]
unsafe impl<A: GlobalAlloc> GlobalAlloc for Audited<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size());
        unsafe { self.0.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(layout.size());
        unsafe { self.0.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size);
        unsafe { self.0.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(pointer, layout) }
    }
}

#[inline]
fn note(bytes: usize) {
    if let Some(suspect) = SUSPECT.get() {
        CAUGHT.set(CAUGHT.get().or(Some((suspect, bytes))));
    }
}

/// Puts back the suspect from before, when it is dropped.
#[must_use]
pub(crate) struct Suspicion(Option<Suspect>);

impl Drop for Suspicion {
    #[inline]
    fn drop(&mut self) {
        SUSPECT.set(self.0);
    }
}

/// Lays this thread's allocations to a suspect, or to nobody, for as long as the result is kept.
#[inline]
pub(crate) fn suspect(suspect: Option<Suspect>) -> Suspicion {
    Suspicion(SUSPECT.replace(suspect))
}

/// Changes the suspect of the suspicion in force.
#[inline]
pub(crate) fn turn_to(suspect: Suspect) {
    SUSPECT.set(Some(suspect));
}

/// The first allocation by a suspect on this thread since the last call, and its bytes.
pub(crate) fn take_caught() -> Option<(Suspect, usize)> {
    CAUGHT.take()
}

/// Whether the program's allocator is [`Audited`].
pub(crate) fn is_installed() -> bool {
    let _trial = suspect(Some(Suspect::Phase(Phase::Decisions)));
    drop(std::hint::black_box(Box::new(0_u8)));
    take_caught().is_some()
}
