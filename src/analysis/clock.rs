//! Gives each part of a report its time, and records the parts that did not finish.

use std::fmt;
use std::panic;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::calibration::Setting;
use crate::{Error, Result, claim};

/// The time that each part gets when there is no deadline.
const ALLOWANCE: Duration = Duration::from_secs(20);

/// Told how many of how many steps of a long computation are done.
pub(crate) type Progress = fn(usize, usize);

/// A part of the report that is missing, in whole or from some row on.
pub(crate) struct Omission {
    pub(crate) what: String,
    pub(crate) reason: Reason,
    /// Whether the report fails its purpose without it.
    pub(crate) is_essential: bool,
}

pub(crate) enum Reason {
    OutOfTime,
    /// It needs a part that is missing, or is harder than one.
    OutOfReach,
    /// A stated limit, or a question that exact arithmetic did not settle.
    Refused(Error),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfTime => f.write_str("out of time"),
            Self::OutOfReach => f.write_str("not tried, since an easier part is missing"),
            Self::Refused(error) => error.fmt(f),
        }
    }
}

/// Passes progress on while there is time, and stops the work afterwards.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    deadline: Instant,
    progress: Progress,
}

impl Watch {
    /// The solvers cannot be cancelled, but they report progress, and a setting caches only what
    /// is complete. So work that nobody waits for is unwound from its next report, silently.
    pub(super) fn over(self, setting: Setting) -> Setting {
        setting.with_progress(move |done, total| {
            if Instant::now() > self.deadline {
                panic::resume_unwind(Box::new(Reason::OutOfTime));
            }
            (self.progress)(done, total);
        })
    }
}

pub(super) struct Clock {
    deadline: Option<Instant>,
    progress: Progress,
    omissions: Vec<Omission>,
}

impl Clock {
    pub(super) fn new(deadline: Option<Instant>, progress: Progress) -> Self {
        Self { deadline, progress, omissions: Vec::new() }
    }

    /// Starts the time of a part. Before a deadline, it leaves a tenth for the parts after it.
    pub(super) fn part(&mut self, what: impl Into<String>) -> Part<'_> {
        let now = Instant::now();
        let time =
            self.deadline.map_or(ALLOWANCE, |end| end.saturating_duration_since(now).mul_f64(0.9));
        let watch = Watch { deadline: now + time, progress: self.progress };
        Part { clock: self, what: Some(what.into()), is_essential: false, watch }
    }

    pub(super) fn into_omissions(self) -> Vec<Omission> {
        self.omissions
    }
}

/// Computations that share one allowance. After the first that fails, no other is tried.
pub(super) struct Part<'a> {
    clock: &'a mut Clock,
    /// Taken when the part is given up.
    what: Option<String>,
    is_essential: bool,
    watch: Watch,
}

impl Part<'_> {
    pub(super) fn essential(self) -> Self {
        Self { is_essential: true, ..self }
    }

    pub(super) fn only_if(mut self, is_in_reach: bool) -> Self {
        if !is_in_reach {
            self.give_up(Reason::OutOfReach);
        }
        self
    }

    fn give_up(&mut self, reason: Reason) {
        let is_essential = self.is_essential;
        self.clock.omissions.extend(self.what.take().map(|what| Omission {
            what,
            reason,
            is_essential,
        }));
    }

    /// The result of `work`, or `None` if it was left out. Bad input is still an error.
    pub(super) fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(Watch) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        if self.what.is_none() {
            return Ok(None);
        }
        let (watch, (sender, receiver)) = (self.watch, mpsc::channel());
        let worker = claim::deep_thread()
            .spawn(move || sender.send(work(watch)).is_ok())
            .map_err(|error| Error::Invalid(format!("cannot start a thread: {error}")))?;
        let reason =
            match receiver.recv_timeout(watch.deadline.saturating_duration_since(Instant::now())) {
                Ok(Ok(value)) => return Ok(Some(value)),
                Ok(Err(error @ (Error::Limit(_) | Error::Undecided(_)))) => Reason::Refused(error),
                Ok(Err(error)) => return Err(error),
                Err(RecvTimeoutError::Timeout) => Reason::OutOfTime,
                Err(RecvTimeoutError::Disconnected) => match worker.join() {
                    Err(fault) if !fault.is::<Reason>() => panic::resume_unwind(fault),
                    _ => Reason::OutOfTime,
                },
            };
        self.give_up(reason);
        Ok(None)
    }

    /// As [`run`](Self::run), for a question to a setting.
    pub(super) fn ask<T: Send + 'static>(
        &mut self,
        setting: &Setting,
        question: impl FnOnce(&Setting) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let setting = setting.clone();
        self.run(move |watch| question(&watch.over(setting)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::loss::{map_loss, sort_scores};

    #[test]
    fn work_past_its_time_stops_and_leaves_the_setting_sound() {
        let setting = Setting::new(map_loss(3).unwrap(), &sort_scores(3).unwrap()).unwrap();
        let watch =
            Watch { deadline: Instant::now() - Duration::from_millis(1), progress: |_, _| () };
        let late = watch.over(setting.clone());
        let stopped = panic::catch_unwind(panic::AssertUnwindSafe(|| late.curve()));
        assert!(stopped.is_err_and(|payload| payload.is::<Reason>()));
        assert_eq!(setting.curve().unwrap().level().to_string(), "7/166");
    }
}
