//! Keeps large runs from all taking their memory at once.

use std::sync::{Condvar, Mutex, PoisonError};

/// The bytes that the runs under way may take together. One that needs more runs alone.
pub(super) const ROOM: u64 = 1 << 30;

#[derive(Default)]
pub(super) struct Room {
    taken: Mutex<u64>,
    freed: Condvar,
}

/// Gives its bytes back when it is dropped.
pub(super) struct Claim<'a> {
    room: &'a Room,
    bytes: u64,
}

impl Room {
    /// Waits until there is room. Whoever holds a claim must not wait for other work of its pool,
    /// which may be waiting here.
    pub(super) fn claim(&self, bytes: u64) -> Claim<'_> {
        let bytes = bytes.min(ROOM);
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = self.freed.wait_while(taken, |taken| *taken + bytes > ROOM);
        *taken.unwrap_or_else(PoisonError::into_inner) += bytes;
        Claim { room: self, bytes }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        *self.room.taken.lock().unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        self.room.freed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::SeqCst;
    use std::thread;

    use super::*;

    #[test]
    fn small_runs_share_the_room_and_large_ones_take_turns() {
        let room = Room::default();
        drop([room.claim(ROOM / 2), room.claim(ROOM / 2)]);
        let inside = AtomicU64::new(0);
        let run = |bytes| {
            let _claim = room.claim(bytes);
            assert_eq!(inside.fetch_add(1, SeqCst), 0);
            thread::yield_now();
            inside.fetch_sub(1, SeqCst);
        };
        thread::scope(|scope| {
            for bytes in [ROOM / 2 + 1, ROOM / 2 + 1, 10 * ROOM] {
                scope.spawn(move || (0..20).for_each(|_| run(bytes)));
            }
        });
    }
}
