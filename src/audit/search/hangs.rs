//! Noticing code under test that does not return.
//!
//! Rust cannot stop a thread. So either the closure runs on a thread of its own, which can be left
//! behind, or another thread watches it, and can only end the process.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use super::trial::{Attempt, describe};
use crate::audit::report::Report;
use crate::audit::verdict::warn;
use crate::control::{self, STACK_BYTES};
use crate::pulse::Pulse;
use crate::{Error, Result};

/// Patience is counted in looks at the thread, so that a machine which sleeps uses none up.
const LOOKS: u32 = 60;
/// The watchdog warns after this many.
const LOOKS_TO_WARN: u32 = 10;

/// Counts the looks in a row at which a thread showed no sign of life.
struct Silence {
    pulse: Arc<Pulse>,
    beats: Option<u64>,
    looks: u32,
}

impl Silence {
    fn new(pulse: Arc<Pulse>) -> Self {
        Self { pulse, beats: None, looks: 0 }
    }

    fn look(&mut self) -> u32 {
        let beats = self.pulse.beats();
        self.looks = if beats.is_some() && beats == self.beats { self.looks + 1 } else { 0 };
        self.beats = beats;
        self.looks
    }
}

/// The time between looks. Shorter waits than a millisecond would keep a core busy.
fn interval(patience: Duration) -> Duration {
    (patience / LOOKS).max(Duration::from_millis(1))
}

fn report_hang(patience: Duration) -> Report {
    Report::blaming_the_code(format!(
        "it gave no answer in {patience:?}; `Search::with_patience` sets that time"
    ))
}

/// A thread that ends the process if the code under test hangs. It stops when this is dropped.
pub(super) struct Watchdog {
    pulse: Arc<Pulse>,
    /// The input under test, as text; none between two inputs.
    input: Arc<Mutex<Option<String>>>,
    _alive: Sender<()>,
}

impl Watchdog {
    /// Watches the calling thread. There is no watchdog where threads cannot be started.
    pub(super) fn start(patience: Duration) -> Option<Self> {
        let pulse = Pulse::of_this_thread();
        let input = Arc::new(Mutex::new(None::<String>));
        let (alive, dropped) = mpsc::channel();
        let mut silence = Silence::new(pulse.clone());
        let watched = input.clone();
        let watch = move || {
            while dropped.recv_timeout(interval(patience)) == Err(RecvTimeoutError::Timeout) {
                let input = watched.lock().unwrap_or_else(PoisonError::into_inner);
                match (silence.look(), input.as_ref()) {
                    (LOOKS_TO_WARN, Some(input)) => warn(format_args!(
                        "the code under test is slow on {input}; it may take {patience:?}"
                    )),
                    (LOOKS.., Some(input)) => end_process(input, patience),
                    _ => {}
                }
            }
        };
        thread::Builder::new().spawn(watch).ok()?;
        Some(Self { pulse, input, _alive: alive })
    }

    pub(super) fn watch<T>(&self, input: &impl std::fmt::Debug, work: impl FnOnce() -> T) -> T {
        let set = |text| {
            let mut input = self.input.lock().unwrap_or_else(PoisonError::into_inner);
            *input = text;
            self.pulse.beat();
        };
        set(Some(describe(input)));
        let result = work();
        set(None);
        result
    }
}

/// Not by `eprintln!`, whose output `cargo test` holds back, and would lose with the process.
fn end_process(input: &str, patience: Duration) -> ! {
    _ = writeln!(
        io::stderr(),
        "\nsearch: failed\n  input      {input}\n{}\n  note       the process ends here, since a \
         thread cannot be stopped; `Search::run_detached` would go on",
        report_hang(patience)
    );
    process::exit(1)
}

/// A thread that runs the caller's closure, and is left behind if that hangs.
pub(super) struct Detached<I> {
    inputs: Sender<I>,
    attempts: Receiver<Attempt>,
    pulse: Arc<Pulse>,
}

impl<I: Send + 'static> Detached<I> {
    pub(super) fn start<R: Into<Option<Report>>>(
        mut audit: impl FnMut(&I) -> R + Send + 'static,
    ) -> Result<Self> {
        let (inputs, received) = mpsc::channel();
        let (answers, attempts) = mpsc::channel();
        let (greeting, pulse) = mpsc::channel();
        let serve = move || {
            _ = greeting.send(Pulse::of_this_thread());
            for input in received {
                _ = answers.send(Attempt::of(|| audit(&input)));
            }
        };
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(serve)
            .map_err(|error| Error::Invalid(format!("cannot start a thread: {error}")))?;
        Ok(Self { inputs, attempts, pulse: pulse.recv().map_err(|_| lost())? })
    }

    pub(super) fn attempt(&self, input: I, patience: Option<Duration>) -> Result<Attempt> {
        self.inputs.send(input).map_err(|_| lost())?;
        let mut silence = Silence::new(self.pulse.clone());
        // Without patience to count, the waits still end, so that a `Control` can stop the search.
        let wait = patience.map_or(Duration::from_secs(1), interval);
        loop {
            match self.attempts.recv_timeout(wait) {
                Ok(attempt) => return Ok(attempt),
                Err(RecvTimeoutError::Timeout) => control::poll()?,
                Err(RecvTimeoutError::Disconnected) => return Err(lost()),
            }
            if let Some(patience) = patience.filter(|_| silence.look() >= LOOKS) {
                return Ok(Attempt::Hung(report_hang(patience)));
            }
        }
    }
}

fn lost() -> Error {
    Error::Bug("the thread of a search has ended".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_outside_audits_and_between_polls_counts() {
        let mut silence = Silence::new(Pulse::of_this_thread());
        assert_eq!([(); 3].map(|()| silence.look()), [0, 1, 2]);
        _ = Report::of("an audit", |_| {
            assert_eq!([(); 3].map(|()| silence.look()), [0, 0, 0]);
            Ok(())
        });
        assert_eq!([(); 3].map(|()| silence.look()), [0, 1, 2]);
        control::poll().unwrap();
        assert_eq!(silence.look(), 0);
    }
}
