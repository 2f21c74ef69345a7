//! What a search found.

use std::fmt;

use super::trial::Trial;
use crate::audit::figures::brief;
use crate::audit::report::Report;
use crate::audit::verdict::{BORROWED, Failure, Verdict, warn};
use crate::{Error, Rational};

/// The line on a worst error cuts its input short after this many characters.
const LONGEST_INPUT: usize = 400;

/// What a search found. It prints in full; [`check`](Self::check) turns it into a `Result`.
#[derive(Clone, Debug)]
#[must_use = "a search asserts nothing by itself: call `check`, or use `assert_audit!`"]
pub struct Outcome<I> {
    /// The inputs that passed.
    pub passed: usize,
    /// Those that failed. Unless it is exhaustive, the search stops at one that is a million times
    /// over its tolerance.
    pub failed: usize,
    /// Those on which the audit was undecided.
    pub undecided: usize,
    /// Those that were declined, or on which the audit was invalid.
    pub skipped: usize,
    /// Those that passed on a borrowed scale.
    borrowed: usize,
    required_share: f64,
    pub(super) is_exhaustive: bool,
    /// The counterexample; or else the last input that was undecided or invalid, which shows why
    /// too few passed.
    pub(super) reported: Option<Trial<I>>,
    worst: Option<Trial<I>>,
    least_accurate: Option<Trial<I>>,
    pub(super) interruption: Option<Error>,
}

impl<I: Clone> Outcome<I> {
    pub(super) fn new(required_share: f64) -> Self {
        Self {
            passed: 0,
            failed: 0,
            undecided: 0,
            skipped: 0,
            borrowed: 0,
            required_share,
            is_exhaustive: false,
            reported: None,
            worst: None,
            least_accurate: None,
            interruption: None,
        }
    }

    pub(super) fn interrupted(error: Error) -> Self {
        Self { interruption: Some(error), ..Self::new(0.0) }
    }

    pub(super) fn count(&mut self, trial: &Trial<I>) {
        match trial.verdict {
            Verdict::Pass => {
                self.passed += 1;
                self.borrowed += usize::from(trial.report.borrows_scale());
            }
            Verdict::Fail => self.failed += 1,
            Verdict::Undecided => self.undecided += 1,
            Verdict::Invalid => self.skipped += 1,
        }
        if matches!(trial.verdict, Verdict::Pass | Verdict::Fail) {
            self.note_errors(trial);
        } else {
            self.reported = Some(trial.clone());
        }
    }

    /// Keeps a trial that passed or failed, if it is the worst so far by either measure.
    pub(super) fn note_errors(&mut self, trial: &Trial<I>) {
        let badness = |trial: &Trial<I>| (trial.verdict, trial.share);
        if self.worst.as_ref().is_none_or(|worst| badness(trial) > badness(worst)) {
            self.worst = Some(trial.clone());
        }
        if trial.ulps > self.least_accurate.as_ref().and_then(Trial::ulps) {
            self.least_accurate = Some(trial.clone());
        }
    }
}

impl<I> Outcome<I> {
    /// `Fail` with a counterexample. Otherwise `Pass`, provided that some input did pass, and the
    /// [required share](super::Search::with_required_share) of them.
    pub fn verdict(&self) -> Verdict {
        if self.interruption.is_some() || self.tried() == self.skipped {
            Verdict::Invalid
        } else if self.counterexample().is_some() {
            Verdict::Fail
        } else if self.passed == 0 || self.share_passed() < self.required_share {
            Verdict::Undecided
        } else {
            Verdict::Pass
        }
    }

    pub(super) fn tried(&self) -> usize {
        self.passed + self.failed + self.undecided + self.skipped
    }

    /// The share of the inputs that passed, from 0 to 1.
    pub fn share_passed(&self) -> f64 {
        self.passed as f64 / self.tried().max(1) as f64
    }

    /// A warning if the search passed although most inputs were skipped or undecided, and no share
    /// was required; or if some passed only on a [borrowed scale](Report::borrows_scale).
    pub fn warning(&self) -> Option<String> {
        let is_thin = self.required_share == 0.0 && self.share_passed() < 0.5;
        let warning = if is_thin {
            format!(
                "{} of {} inputs were skipped or undecided, so this pass says little; \
                 `Search::with_required_share` sets the share that must pass",
                self.skipped + self.undecided,
                self.tried()
            )
        } else {
            format!("{} inputs {BORROWED}", self.borrowed)
        };
        ((is_thin || self.borrowed > 0) && self.verdict() == Verdict::Pass).then_some(warning)
    }

    /// `Ok` if the search passed, and on no other verdict. A [`warning`](Self::warning) goes to
    /// standard error.
    pub fn check(&self) -> Result<(), Failure> {
        self.warning().into_iter().for_each(warn);
        Failure::unless_passed(self.verdict(), self)
    }

    /// The failing input, after shrinking.
    pub fn counterexample(&self) -> Option<&I> {
        self.reported.as_ref().filter(|trial| trial.verdict == Verdict::Fail).map(Trial::input)
    }

    /// The report on the counterexample; if too few inputs passed, the last on one that did not.
    pub fn report(&self) -> Option<&Report> {
        self.reported.as_ref().map(Trial::report)
    }

    /// Of the inputs that passed or failed, the one whose error is the largest share of what its
    /// audit allows. Unless the search [is exhaustive](Self::is_exhaustive), there may be worse.
    pub fn worst(&self) -> Option<&Trial<I>> {
        self.worst.as_ref()
    }

    /// Of the same inputs, the one whose error is the most ULPs. It differs from the
    /// [`worst`](Self::worst) where an audit allows more error on an ill-conditioned input.
    pub fn least_accurate(&self) -> Option<&Trial<I>> {
        self.least_accurate.as_ref()
    }

    /// What cut the search short: a stop, or a bug of ours.
    #[cfg(feature = "lang")]
    pub(crate) fn interruption(&self) -> Option<&Error> {
        self.interruption.as_ref()
    }

    /// Whether every input of the generator was tried.
    pub fn is_exhaustive(&self) -> bool {
        self.is_exhaustive
    }

    fn write_worst(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The counterexample says all that there is to say of a NaN, a panic or a hang.
        let Some(worst) = self.worst().filter(|worst| worst.share < f64::MAX) else {
            return Ok(());
        };
        write!(f, "\n  worst      {}", summary(worst))?;
        let other = self.least_accurate().filter(|other| other.ulps > worst.ulps);
        other.iter().try_for_each(|other| write!(f, "\n  most ULPs  {}", summary(other)))
    }
}

fn summary<I>(trial: &Trial<I>) -> String {
    let figure = |value: f64| Rational::try_from(value).map_or("inf".into(), |exact| brief(&exact));
    let ulps = trial.ulps.map(|ulps| format!("{} ULPs, ", figure(ulps))).unwrap_or_default();
    let end = trial.text.floor_char_boundary(LONGEST_INPUT);
    let ellipsis = if end < trial.text.len() { "…" } else { "" };
    format!(
        "{ulps}{} times what is allowed, at {}{ellipsis}",
        figure(trial.share),
        &trial.text[..end]
    )
}

impl<I> fmt::Display for Outcome<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { passed, failed, undecided, skipped, .. } = self;
        let verdict = self.verdict();
        write!(
            f,
            "search: {verdict} ({passed} inputs passed, {failed} failed, {undecided} undecided, {skipped} skipped)"
        )?;
        if let Some(error) = &self.interruption {
            return write!(f, "\n  because    {error}");
        }
        if self.is_exhaustive {
            write!(f, "\n  exhaustive all {} inputs were tried", self.tried())?;
        }
        self.write_worst(f)?;
        if let Some(warning) = self.warning() {
            write!(f, "\n  warning    {warning}")?;
        }
        if verdict == Verdict::Undecided && self.required_share == 1.0 {
            write!(f, "\n  because    every input must pass")?;
        } else if verdict == Verdict::Undecided && self.share_passed() < self.required_share {
            let [passed, required] =
                [self.share_passed(), self.required_share].map(|share| 100.0 * share);
            write!(f, "\n  because    {passed:.1}% of the inputs passed, and {required:.1}% must")?;
        }
        let Some(Trial { text, report, .. }) = &self.reported else { return Ok(()) };
        write!(f, "\n  input      {text}\n{report}")
    }
}
