//! Looking for a small input on which an audit fails.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::report::Finding;
use super::{Failure, Generator, Report, Verdict};

/// Shrinking stops after this many audits.
const SHRINKING_BUDGET: usize = 5_000;
/// A failure this many times over its tolerance ends the search for a worse one.
const GLARING: f64 = 1e6;

/// Runs `audit` on every small input and on 500 seeded hard ones, and shrinks the worst failure.
///
/// Shrinking keeps the failure about as bad, since one that barely fails convinces nobody.
///
/// The closure runs the code under test and audits its result. It may return `None` for an input
/// that the code declines; that, like an invalid audit, is skipped. A panic is a failure.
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

/// A [`search()`] with a seed or a length of one's own.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<G> {
    generator: G,
    seed: u64,
    cases: usize,
}

impl<G: Generator> Search<G> {
    /// The search that [`search()`] runs.
    pub fn new(generator: G) -> Self {
        Self { generator, seed: 0, cases: 500 }
    }

    /// Sets the seed of the hard inputs.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of hard inputs.
    pub fn with_cases(self, cases: usize) -> Self {
        Self { cases, ..self }
    }

    /// Runs the search.
    pub fn run<R: Into<Option<Report>>>(
        &self,
        mut audit: impl FnMut(&G::Input) -> R,
    ) -> Outcome<G::Input> {
        let mut audit = |input: &G::Input| {
            catch_unwind(AssertUnwindSafe(|| audit(input).into())).unwrap_or_else(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
                let reason = format!("it panicked on {input:?}: {text}");
                Some(Report::of("the code under test", |_| Err(Finding::fault(reason))))
            })
        };
        let mut seeds = fastrand::Rng::with_seed(self.seed);
        let hard = (0..self.cases).map(|_| self.generator.hard(seeds.u64(..)));
        let mut outcome = Outcome {
            passed: 0,
            undecided: 0,
            skipped: 0,
            failed: 0,
            counterexample: None,
            report: None,
        };
        let mut worst: Option<(G::Input, Report)> = None;
        let mut largest_excess = 0.0;
        for input in self.generator.small().into_iter().chain(hard) {
            let Some(report) = audit(&input) else {
                outcome.skipped += 1;
                continue;
            };
            match report.verdict() {
                Verdict::Pass => outcome.passed += 1,
                Verdict::Undecided => outcome.undecided += 1,
                Verdict::Invalid => outcome.skipped += 1,
                Verdict::Fail => {
                    outcome.failed += 1;
                    let excess = report.excess().min(GLARING);
                    if worst.is_none() || excess > largest_excess {
                        (largest_excess, worst) = (excess, Some((input, report)));
                    }
                    if excess >= GLARING { break } else { continue }
                }
            }
            // Until a case passes, the last report is the best account of why none does.
            outcome.report = (outcome.passed == 0).then_some(report);
        }
        let Some(failure) = worst else { return outcome };
        let is_as_bad = |report: &Report| {
            report.verdict() == Verdict::Fail && report.excess() >= largest_excess / 2.0
        };
        let (input, report) = self.shrink(failure, |input| audit(input).filter(is_as_bad));
        Outcome { counterexample: Some(input), report: Some(report), ..outcome }
    }

    /// Moves to a simpler input on which the audit `fails`, for as long as there is one.
    fn shrink(
        &self,
        mut failure: (G::Input, Report),
        mut fails: impl FnMut(&G::Input) -> Option<Report>,
    ) -> (G::Input, Report) {
        let mut candidates = self.generator.simpler(&failure.0).into_iter();
        for _ in 0..SHRINKING_BUDGET {
            let Some(candidate) = candidates.next() else { break };
            if let Some(report) = fails(&candidate) {
                candidates = self.generator.simpler(&candidate).into_iter();
                failure = (candidate, report);
            }
        }
        failure
    }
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
    counterexample: Option<I>,
    report: Option<Report>,
}

impl<I> Outcome<I> {
    /// `Fail` with a counterexample, and otherwise `Pass`, provided that some input did pass.
    pub fn verdict(&self) -> Verdict {
        match (&self.counterexample, self.passed, self.undecided) {
            (Some(_), ..) => Verdict::Fail,
            (None, 0, 0) => Verdict::Invalid,
            (None, 0, _) => Verdict::Undecided,
            (None, ..) => Verdict::Pass,
        }
    }

    /// `Ok` if the search passed, and on no other verdict.
    pub fn check(&self) -> Result<(), Failure> {
        Failure::unless_passed(self.verdict(), self)
    }

    /// The failing input, after shrinking.
    pub fn counterexample(&self) -> Option<&I> {
        self.counterexample.as_ref()
    }

    /// The report on the counterexample; if no input passed, the last report.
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
        self.report.iter().try_for_each(|report| write!(f, "\n{report}"))
    }
}
