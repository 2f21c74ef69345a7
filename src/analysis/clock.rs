//! Shares a deadline among the parts of a report, and records the parts that are missing.

use std::time::Instant;

use super::results::{Omission, OmissionReason};
use crate::{Control, Error, Limit, Result, Stop};

pub(super) struct Clock {
    deadline: Option<Instant>,
    pub(super) omissions: Vec<Omission>,
}

impl Clock {
    /// Shares out the time of the control that is running.
    pub(super) fn new() -> Self {
        Self { deadline: Control::new().under_current().deadline(), omissions: Vec::new() }
    }

    /// A limit that stands in for a deadline. What it leaves out is the same on every machine.
    pub(super) fn unless_timed(&self, limit: Limit) -> Option<Limit> {
        self.deadline.is_none().then_some(limit)
    }

    pub(super) fn refuse(&mut self, what: &str, limit: Limit) {
        self.omit(what, OmissionReason::Refused(Error::Limit(limit)));
    }

    /// Computes a part, or records why it is missing. What `work` has stored by then is kept.
    /// Bad input, a cancellation and a bug are errors of the whole report.
    pub(super) fn part<T: Send>(
        &mut self,
        what: impl Into<String>,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<Option<T>> {
        // A tenth of what is left is kept for the parts after this one.
        let share = |end: Instant| end.saturating_duration_since(Instant::now()).mul_f64(0.9);
        let control =
            self.deadline.map(share).into_iter().fold(Control::new(), Control::with_timeout);
        let reason = match control.run(work) {
            Ok(value) => return Ok(Some(value)),
            Err(Error::Stopped(Stop::OutOfTime)) => OmissionReason::OutOfTime,
            Err(error @ (Error::Limit(_) | Error::Undecided(_))) => OmissionReason::Refused(error),
            Err(error) => return Err(error),
        };
        self.omit(what, reason);
        Ok(None)
    }

    /// A [`part`](Self::part) without which the report fails its purpose.
    pub(super) fn essential_part<T: Send>(
        &mut self,
        what: impl Into<String>,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<Option<T>> {
        let before = self.omissions.len();
        let value = self.part(what, work)?;
        self.omissions[before..].iter_mut().for_each(|omission| omission.is_essential = true);
        Ok(value)
    }

    /// A [`part`](Self::part) that is tried only if the easier ones before it were found.
    pub(super) fn part_if<T: Send>(
        &mut self,
        is_in_reach: bool,
        what: impl Into<String>,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<Option<T>> {
        if is_in_reach {
            return self.part(what, work);
        }
        self.omit(what, OmissionReason::OutOfReach);
        Ok(None)
    }

    fn omit(&mut self, what: impl Into<String>, reason: OmissionReason) {
        self.omissions.push(Omission { what: what.into(), reason, is_essential: false });
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::control;

    #[test]
    fn a_part_past_its_time_is_stopped_and_left_out() {
        let deadline = Some(Instant::now() + Duration::from_millis(20));
        let mut clock = Clock { deadline, omissions: Vec::new() };
        let endless = || (0_u64..).try_for_each(|_| control::poll());
        assert_eq!(clock.essential_part("it", endless), Ok(None));
        let [omission] = &clock.omissions[..] else { panic!("{:?}", clock.omissions) };
        assert!(omission.reason == OmissionReason::OutOfTime && omission.is_essential);
    }

    #[test]
    fn a_bug_or_a_cancellation_is_never_an_omission() {
        let mut clock = Clock::new();
        for error in [Error::Bug("a witness failed".into()), Error::Stopped(Stop::Cancelled)] {
            assert_eq!(clock.part("it", || Err::<(), _>(error.clone())), Err(error));
        }
        assert!(clock.omissions.is_empty());
    }
}
