//! Looking for a small input on which an audit fails.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::generators::Generator;
use super::report::Report;
use super::verdict::{BORROWED, Failure, Finding, Verdict, warn};
use crate::{Error, control};

/// Shrinking stops after this many audits.
const SHRINKING_BUDGET: usize = 5_000;
/// A failure this many times over its tolerance ends the search for a worse one.
const GLARING: f64 = 1e6;

/// Runs `audit` on every small input and on 500 seeded hard ones, and shrinks the worst failure.
///
/// Shrinking keeps the failure about as bad, since one that barely fails convinces nobody.
///
/// The closure runs the code under test and audits its result. It may return `None` for an input
/// that the code declines; that, like an invalid audit, is skipped. A panic is a failure. The
/// search passes if no input fails and some input passes. It warns if most inputs were skipped or
/// undecided, and [`Search::with_required_share`] makes it insist on a share that passed.
///
/// ```
/// use calibrex::audit::{self, Rankings};
/// use calibrex::metric::Metric;
///
/// // Takes the first of several best scores, where the default lets them share a threshold.
/// fn precision_at_1(labels: &[u8], scores: &[f64]) -> f64 {
///     let best = (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
///     labels[best.unwrap()].into()
/// }
///
/// let outcome = audit::search(Rankings::new(1..=20), |(labels, scores)| {
///     audit::metric(Metric::precision_at(1), labels, scores, precision_at_1(labels, scores))
/// });
/// assert_eq!(outcome.counterexample().unwrap().1, [0.0, 0.0]);
/// ```
pub fn search<G: Generator, R: Into<Option<Report>>>(
    generator: G,
    audit: impl FnMut(&G::Input) -> R,
) -> Outcome<G::Input> {
    Search::new(generator).run(audit)
}

/// A [`search()`] with a seed, a length or a required share of one's own.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<G> {
    generator: G,
    seed: u64,
    cases: usize,
    required_share: f64,
}

impl<G: Generator> Search<G> {
    /// The search that [`search()`] runs.
    pub fn new(generator: G) -> Self {
        Self { generator, seed: 0, cases: 500, required_share: 0.0 }
    }

    /// Sets the seed of the hard inputs.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of hard inputs.
    pub fn with_cases(self, cases: usize) -> Self {
        Self { cases, ..self }
    }

    /// Leaves the search undecided unless this share of the inputs passed, so that code cannot pass
    /// by declining them. With 1, every input must pass.
    ///
    /// # Panics
    ///
    /// Unless the share is between 0 and 1.
    pub fn with_required_share(self, required_share: f64) -> Self {
        assert!((0.0..=1.0).contains(&required_share), "{required_share} is no share from 0 to 1");
        Self { required_share, ..self }
    }

    /// Runs the search.
    pub fn run<R: Into<Option<Report>>>(
        &self,
        mut audit: impl FnMut(&G::Input) -> R,
    ) -> Outcome<G::Input> {
        let mut outcome = Outcome {
            passed: 0,
            undecided: 0,
            skipped: 0,
            failed: 0,
            borrowed: 0,
            required_share: self.required_share,
            counterexample: None,
            report: None,
            reported_input: None,
            interruption: None,
        };
        let audit = |input: &G::Input| {
            control::poll()?;
            let report = catch_unwind(AssertUnwindSafe(|| audit(input).into()))
                .unwrap_or_else(|panic| Some(report_panic(&*panic)));
            let interruption = report.as_ref().and_then(Report::interruption).cloned();
            interruption.map_or(Ok(report), Err)
        };
        outcome.interruption = self.explore(audit, &mut outcome).err();
        outcome
    }

    fn explore(
        &self,
        mut audit: impl FnMut(&G::Input) -> Result<Option<Report>, Error>,
        outcome: &mut Outcome<G::Input>,
    ) -> Result<(), Error> {
        let mut seeds = fastrand::Rng::with_seed(self.seed);
        let hard = (0..self.cases).map(|_| self.generator.hard(seeds.u64(..)));
        let mut worst: Option<(G::Input, Report)> = None;
        let mut largest_excess = 0.0;
        for input in self.generator.small().into_iter().chain(hard) {
            let Some(report) = audit(&input)? else {
                outcome.skipped += 1;
                continue;
            };
            match report.verdict() {
                Verdict::Pass => {
                    outcome.passed += 1;
                    outcome.borrowed += usize::from(report.borrows_scale());
                    continue;
                }
                Verdict::Undecided => outcome.undecided += 1,
                Verdict::Invalid => outcome.skipped += 1,
                Verdict::Fail => {
                    outcome.failed += 1;
                    let excess = report.excess().min(GLARING);
                    if worst.is_none() || excess > largest_excess {
                        largest_excess = excess;
                        worst = Some((input, report));
                    }
                    if excess >= GLARING { break } else { continue }
                }
            }
            // If too few inputs pass in the end, this report shows why.
            outcome.reported_input = Some(format!("{input:?}"));
            outcome.report = Some(report);
        }
        if let Some(failure) = worst {
            let is_as_bad = |report: &Report| {
                report.verdict() == Verdict::Fail && report.excess() >= largest_excess / 2.0
            };
            let (input, report) =
                self.shrink(failure, |input| Ok(audit(input)?.filter(is_as_bad)))?;
            outcome.reported_input = Some(format!("{input:?}"));
            outcome.counterexample = Some(input);
            outcome.report = Some(report);
        } else if outcome.verdict() == Verdict::Pass {
            outcome.reported_input = None;
            outcome.report = None;
        }
        Ok(())
    }

    /// Moves to a simpler input on which the audit `fails`, for as long as there is one.
    fn shrink(
        &self,
        mut failure: (G::Input, Report),
        mut fails: impl FnMut(&G::Input) -> Result<Option<Report>, Error>,
    ) -> Result<(G::Input, Report), Error> {
        let mut candidates = self.generator.simpler(&failure.0).into_iter();
        for _ in 0..SHRINKING_BUDGET {
            let Some(candidate) = candidates.next() else { break };
            if let Some(report) = fails(&candidate)? {
                candidates = self.generator.simpler(&candidate).into_iter();
                failure = (candidate, report);
            }
        }
        Ok(failure)
    }
}

fn report_panic(panic: &(dyn Any + Send)) -> Report {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Report::of("the code under test", |_| Err(Finding::fault(format!("it panicked: {text}"))))
}

/// What a search found. It prints in full; [`check`](Self::check) turns it into a `Result`.
#[derive(Clone, Debug)]
#[must_use = "a search asserts nothing by itself: call `check`, or use `assert_audit!`"]
pub struct Outcome<I> {
    /// The inputs that passed.
    pub passed: usize,
    /// Those that failed. The search stops at one that is a million times over its tolerance.
    pub failed: usize,
    /// Those on which the audit was undecided.
    pub undecided: usize,
    /// Those that were declined, or on which the audit was invalid.
    pub skipped: usize,
    /// Those that passed on a borrowed scale.
    borrowed: usize,
    required_share: f64,
    counterexample: Option<I>,
    report: Option<Report>,
    /// The input that `report` is about, as text, since an outcome prints whatever its input's
    /// type.
    reported_input: Option<String>,
    interruption: Option<Error>,
}

impl<I> Outcome<I> {
    /// `Fail` with a counterexample. Otherwise `Pass`, provided that some input did pass, and the
    /// [required share](Search::with_required_share) of them.
    pub fn verdict(&self) -> Verdict {
        if self.interruption.is_some() || self.tried() == self.skipped {
            Verdict::Invalid
        } else if self.counterexample.is_some() {
            Verdict::Fail
        } else if self.passed == 0 || self.share_passed() < self.required_share {
            Verdict::Undecided
        } else {
            Verdict::Pass
        }
    }

    fn tried(&self) -> usize {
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
        self.counterexample.as_ref()
    }

    /// The report on the counterexample; if too few inputs passed, the last on one that did not.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }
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
        if let Some(warning) = self.warning() {
            write!(f, "\n  warning    {warning}")?;
        }
        if verdict == Verdict::Undecided && self.share_passed() < self.required_share {
            let [passed, required] =
                [self.share_passed(), self.required_share].map(|share| 100.0 * share);
            write!(f, "\n  because    {passed:.1}% of the inputs passed, and {required:.1}% must")?;
        }
        self.reported_input.iter().try_for_each(|input| write!(f, "\n  input      {input}"))?;
        self.report.iter().try_for_each(|report| write!(f, "\n{report}"))
    }
}
