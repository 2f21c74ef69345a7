//! Setting up a search, and running it.

use std::time::Duration;

use super::exploration::Exploration;
use super::hangs::{Detached, Watchdog};
use super::outcome::Outcome;
use super::trial::Attempt;
use crate::Result;
use crate::audit::generators::Generator;
use crate::audit::report::Report;

/// Runs `audit` on every small input and on 500 seeded hard ones, climbs from those towards the
/// worst error, and shrinks the worst failure. If the generator has few enough inputs, it tries all.
///
/// Shrinking keeps the failure about as bad, since one that barely fails convinces nobody.
///
/// The closure runs the code under test and audits its result. It may return `None` for an input
/// that the code declines; that, like an invalid audit, is skipped. A panic is a failure. The
/// search passes if no input fails and some input passes. It warns if most inputs were skipped or
/// undecided, and [`Search::with_required_share`] makes it insist on a share that passed.
///
/// Code that gives no answer in a minute is taken to hang. The search then writes the input to
/// standard error and **ends the process**. See [`Search::with_patience`] and
/// [`Search::run_detached`].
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

/// A [`search()`] with a seed, a length, a required share or a patience of one's own.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<G> {
    generator: G,
    seed: u64,
    cases: usize,
    required_share: f64,
    patience: Option<Duration>,
}

impl<G: Generator> Search<G> {
    /// The search that [`search()`] runs.
    pub fn new(generator: G) -> Self {
        let patience = Some(Duration::from_secs(60));
        Self { generator, seed: 0, cases: 500, required_share: 0.0, patience }
    }

    /// Sets the seed of the hard inputs.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of hard inputs. Closing in on zeros and climbing may each take as many more.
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

    /// Sets how long the code under test may take on one input before it counts as hanging: a
    /// minute by default, and for ever with `None`. Time spent in audits does not count.
    pub fn with_patience(self, patience: impl Into<Option<Duration>>) -> Self {
        Self { patience: patience.into(), ..self }
    }

    /// Runs the search. If the code under test hangs, this writes the input to standard error and
    /// ends the process with status 1, since nothing else can stop the closure.
    pub fn run<R: Into<Option<Report>>>(
        &self,
        mut audit: impl FnMut(&G::Input) -> R,
    ) -> Outcome<G::Input> {
        let watchdog = self.patience.and_then(Watchdog::start);
        self.explore(&mut |input| {
            let mut attempt = || Attempt::of(|| audit(input));
            Ok(match &watchdog {
                Some(watchdog) => watchdog.watch(input, attempt),
                None => attempt(),
            })
        })
    }

    /// Runs the search with the closure on a thread of its own. A hang is then a failure like any
    /// other, except that its input is not shrunk. The stuck thread runs on until the process ends.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use calibrex::audit::{self, Scalars, Search};
    ///
    /// let search = Search::new(Scalars::<f64>::new()).with_patience(Duration::from_secs(1));
    /// let outcome = search.run_detached(|&x| {
    ///     let mut mantissa = x.abs();
    ///     while mantissa < 1.0 {
    ///         mantissa *= 2.0;
    ///     }
    ///     audit::compare(x, x)
    /// });
    /// assert_eq!(outcome.counterexample(), Some(&0.0));
    /// ```
    pub fn run_detached<R: Into<Option<Report>>>(
        &self,
        audit: impl FnMut(&G::Input) -> R + Send + 'static,
    ) -> Outcome<G::Input>
    where
        G::Input: Send + 'static,
    {
        let thread = Detached::start(audit);
        self.explore(&mut |input| {
            thread.as_ref().map_err(Clone::clone)?.attempt(input.clone(), self.patience)
        })
    }

    fn explore(&self, attempt: &mut dyn FnMut(&G::Input) -> Result<Attempt>) -> Outcome<G::Input> {
        let outcome = Outcome::new(self.required_share);
        Exploration::new(&self.generator, attempt, outcome).run(self.seed, self.cases)
    }
}
