//! Every float of a format through one function.

use std::fmt::Debug;

use itertools::Itertools;
use rayon::prelude::*;

use super::outcome::Outcome;
use super::trial::Trial;
use crate::audit::precision::{Float, Precision};
use crate::audit::stable::{Case, Screen, Sifting, of_function};
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::Verdict;
use crate::error::require;
use crate::number::Function;
use crate::{Control, Error, Result, control};

/// The sweep ends early once so many full audits have not passed. A billion would take days.
const MOST_SLOW_FAULTS: usize = 1024;
const FULL_AUDITS_AT_ONCE: usize = 256;

/// Audits code on every float of a format of up to 32 bits, NaN and the infinities among them.
///
/// The function is one of `exp`, `expm1`, `log`, `log1p`, `log2`, `sinh`, `cosh`, `tanh`, `sigmoid`
/// and `softplus`. Each result is judged as by [`stable`](crate::audit::stable()), and every one must pass.
///
/// ```
/// use calibrex::assert_audit;
/// use calibrex::audit::{Sweep, Tolerance};
///
/// // Without `shard`, this tries all 2³² inputs.
/// let sweep = Sweep::new("tanh").within(Tolerance::ulps(1)).shard(4071, 8192);
/// assert_audit!(sweep.run(|x: f32| f64::from(x).tanh() as f32));
///
/// let plain = |x: f32| (x.exp() - (-x).exp()) / (x.exp() + (-x).exp());
/// assert!(sweep.run(plain).counterexample().is_some());
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    function: String,
    tolerance: Option<Tolerance>,
    shard: usize,
    shards: usize,
    control: Control,
}

impl Sweep {
    /// For the function of this name.
    pub fn new(function: impl Into<String>) -> Self {
        Self {
            function: function.into(),
            tolerance: None,
            shard: 0,
            shards: 1,
            control: Control::new(),
        }
    }

    /// Judges by this tolerance alone. Its limits must be between 10⁻⁶⁰ and 10⁶⁰.
    pub fn within(self, tolerance: Tolerance) -> Self {
        Self { tolerance: Some(tolerance.lending_no_scale()), ..self }
    }

    /// Keeps to one of `count` parts, which are numbered from 0. The parts take about equally long,
    /// and together they hold each input once.
    pub fn shard(self, index: usize, count: usize) -> Self {
        Self { shard: index, shards: count, ..self }
    }

    /// Has the sweep call `progress(done, total)` as it goes, with counts of inputs.
    pub fn with_progress(self, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { control: self.control.with_progress(progress), ..self }
    }

    /// Runs `code` on all threads. A panic in it is passed on.
    ///
    /// The outcome is invalid if the function, the format, the tolerance or the shard is none that a
    /// sweep takes.
    pub fn run<T: Float>(&self, code: impl Fn(T) -> T + Sync) -> Outcome<T> {
        let on_run = |patterns: std::ops::Range<u64>| {
            let patterns = (patterns.start as usize..patterns.end as usize).into_par_iter();
            Ok(patterns.map(|bits| code(T::of_bits(bits as u64)).into()).collect())
        };
        let outcome = self.run_on_patterns(T::PRECISION, T::nearest, on_run);
        outcome.unwrap_or_else(Outcome::interrupted)
    }

    /// `code` gives the results for the floats with a run of bit patterns.
    #[doc(hidden)]
    pub fn run_on_patterns<I: Clone + Debug + Send>(
        &self,
        precision: Precision,
        as_input: fn(f64) -> I,
        mut code: impl FnMut(std::ops::Range<u64>) -> Result<Vec<f64>> + Send,
    ) -> Result<Outcome<I>> {
        let Self { tolerance, shard, shards, .. } = self;
        require!(
            precision.bits() <= 32,
            "a sweep takes a format of up to 32 bits, unlike {precision}"
        );
        let run_length: usize = if precision.is_short() { 1 << 10 } else { 1 << 18 };
        let runs = ((1_u64 << precision.bits()) / run_length as u64) as usize;
        require!(
            shard < shards && *shards <= runs,
            "there is no shard {shard} of {shards}: they are numbered from 0, and {precision} has \
             at most {runs}"
        );
        let function = self.function()?;
        let screen =
            Screen::new(function.name(), precision, tolerance.as_ref()).ok_or_else(|| {
                Error::Invalid(
                    "the limits of a sweep's tolerance must be between 1e-60 and 1e60".into(),
                )
            })?;
        let audit = |&Case { x, got, .. }: &Case| {
            let report = of_function(function, x, got, precision).about(function.name());
            let report = tolerance.iter().cloned().fold(report, |report, own| report.within(own));
            report.interruption().cloned().map_or_else(|| Ok(Trial::new(as_input(x), report)), Err)
        };

        self.control.run(|| {
            let mut outcome = Outcome::new(1.0);
            let mut sifting = Sifting::default();
            let own_runs = (*shard..runs).step_by(*shards);
            let total = own_runs.len() * run_length;
            let mut x = Vec::new();
            'runs: for (done, run) in own_runs.enumerate() {
                control::report(done * run_length, total)?;
                let first = run * run_length;
                let patterns = (0..run_length).into_par_iter().map(|at| (first + at) as u64);
                patterns.map(|bits| precision.decode(bits)).collect_into_vec(&mut x);
                let got = code(first as u64..first as u64 + run_length as u64)?;
                require!(
                    got.len() == x.len(),
                    Shape: "the code gave {} results for {} inputs", got.len(), x.len()
                );
                sifting.sift(&screen, first, &x, &got)?;
                for cases in std::mem::take(&mut sifting.unsettled).chunks(FULL_AUDITS_AT_ONCE) {
                    let trials = cases.par_iter().map(audit).collect::<Result<Vec<_>>>()?;
                    trials.iter().for_each(|trial| outcome.count(trial));
                    if outcome.failed + outcome.undecided >= MOST_SLOW_FAULTS {
                        break 'runs;
                    }
                }
            }
            outcome.passed += sifting.passed;
            outcome.failed += sifting.failed;
            let candidates =
                [sifting.worst.into_candidates(), sifting.least_accurate.into_candidates()];
            let candidates = candidates.into_iter().flatten().sorted_by_key(|one| one.case.number);
            let confirmed = candidates.collect_vec().into_par_iter().map(|candidate| {
                let trial = audit(&candidate.case)?;
                candidate.confirm(trial.verdict).map(|()| trial)
            });
            confirmed
                .collect::<Result<Vec<_>>>()?
                .iter()
                .for_each(|trial| outcome.note_errors(trial));
            if let Some(worst) = outcome.worst().filter(|worst| worst.verdict == Verdict::Fail) {
                outcome.reported = Some(worst.clone());
            }
            outcome.is_exhaustive = *shards == 1 && outcome.tried() == total;
            control::report(total, total).map(|()| outcome)
        })
    }

    fn function(&self) -> Result<Function> {
        let names = Function::QUICK.map(Function::name).join(", ");
        let found = Function::QUICK.into_iter().find(|function| function.name() == self.function);
        found.ok_or_else(|| {
            Error::Invalid(format!("a sweep takes one of {names}, unlike {:.80?}", self.function))
        })
    }
}
