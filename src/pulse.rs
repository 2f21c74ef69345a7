//! Tells a watcher whether a thread is at work in this crate, so that our own arithmetic is never
//! taken for a caller's code that hangs.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

/// The signs of life of one thread.
#[derive(Default)]
pub(crate) struct Pulse {
    beats: AtomicU64,
    /// The number of calls of [`while_busy`] under way.
    depth: AtomicUsize,
}

thread_local! {
    /// Empty on a thread that nobody has watched.
    static PULSE: OnceCell<Arc<Pulse>> = const { OnceCell::new() };
}

impl Pulse {
    pub(crate) fn of_this_thread() -> Arc<Self> {
        PULSE.with(|pulse| pulse.get_or_init(Arc::default).clone())
    }

    pub(crate) fn beat(&self) {
        self.beats.fetch_add(1, Ordering::Relaxed);
    }

    /// A count that grows with each sign of life. There is none while the thread is busy.
    pub(crate) fn beats(&self) -> Option<u64> {
        (self.depth.load(Ordering::Relaxed) == 0).then(|| self.beats.load(Ordering::Relaxed))
    }
}

/// Gives a sign of life.
pub(crate) fn beat() {
    PULSE.with(|pulse| pulse.get().map(|pulse| pulse.beat()));
}

/// Does work that is known to end, however long it goes without a [`beat`].
pub(crate) fn while_busy<T>(work: impl FnOnce() -> T) -> T {
    struct Busy(Arc<Pulse>);
    impl Drop for Busy {
        fn drop(&mut self) {
            self.0.beat();
            self.0.depth.fetch_sub(1, Ordering::Relaxed);
        }
    }
    let _busy = PULSE.with(|pulse| pulse.get().cloned()).map(|pulse| {
        pulse.depth.fetch_add(1, Ordering::Relaxed);
        Busy(pulse)
    });
    work()
}
