//! How far floating-point results are from the truth, and on which small input they go wrong.
//!
//! ```
//! use calibrex::audit::{self, Tolerance, Verdict};
//! use calibrex::{Rational, assert_audit, assert_close};
//!
//! // A ready audit works out the exact answer, and what a stable algorithm may lose.
//! let (a, b) = ([[2.0, 1.0], [1.0, 3.0]], [1.0, 1.0]);
//! assert_audit!(audit::solve(&a, &b, [0.4, 0.2]));
//! assert_eq!(audit::solve(&a, &b, [0.2, 0.4]).verdict(), Verdict::Fail);
//!
//! // Or bring your own exact value.
//! assert_close!(0.1 + 0.2, Rational::new(3, 10), Tolerance::ulps(1));
//! ```
//!
//! Inputs mean their exact bits, and every error is computed exactly. Each audit takes the inputs
//! first and the result under test last, and gives a [`Report`].

mod array;
mod comparison;
mod computed;
mod display;
mod enclosed;
mod entry;
mod figures;
mod generators;
mod inputs;
mod magnitude;
mod precision;
mod ready;
mod report;
#[cfg(feature = "files")]
mod saved;
mod search;
#[cfg(feature = "lang")]
mod slices;
mod stable;
#[cfg(feature = "proptest")]
mod strategy;
#[cfg(feature = "lang")]
mod tally;
mod threshold;
mod tolerance;
mod verdict;

pub use array::{Array, Grid, from_fn};
pub use computed::Returned;
pub use entry::{Exact, Numeric};
#[cfg(feature = "complex")]
pub use generators::{ComplexMatrices, Complexes};
pub use generators::{
    Generator, LabelledVectors, Matrices, Rankings, Scalars, Systems, VectorPairs, Vectors,
};
pub use precision::Float;
pub use ready::*;
pub use report::Report;
#[cfg(feature = "files")]
pub use saved::{Expected, SavedFloats, Summary, WorstEntry};
pub use search::{Outcome, Search, Sweep, Trial, search};
#[cfg(feature = "lang")]
pub(crate) use stable::{Candidate, Outputs, Screen, Sifting, stable_call};
pub use stable::{TracedEntry, stable, strictly_stable};
#[cfg(feature = "proptest")]
pub use strategy::strategy;
#[cfg(feature = "lang")]
pub use tally::{Counts, OperationSummary, WorstCase};
#[cfg(feature = "lang")]
pub(crate) use tally::{Subject, Tally};
pub use tolerance::{Measure, Tolerance};
pub use verdict::{Failure, Verdict};

/// Compares floats with exact values of the same shape, entry by entry. The tolerance is 4 ULPs
/// unless [`Report::within`] sets another. The error of a complex entry is the modulus of the
/// difference.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::audit::{Measure, compare};
///
/// let report = compare([0.5_f32, 1.0 / 3.0], [Rational::new(1, 2), Rational::new(1, 3)]);
/// assert_eq!(report.error(Measure::Ulps).unwrap().to_string(), "1/3");
/// report.check()?;
/// # Ok::<(), calibrex::audit::Failure>(())
/// ```
pub fn compare(got: impl Returned, exact: impl Array<Entry: Exact>) -> Report {
    Report::of("comparison", |report| {
        let got = computed::Computed::read_complex("the result", got)?;
        report.compare(&got, exact, Tolerance::default())
    })
}

/// Panics with the report unless an audit, or a [`search`](crate::audit::search()), passes. A
/// message may follow, as in [`assert!`].
#[macro_export]
macro_rules! assert_audit {
    ($report:expr $(,)?) => {
        if let ::std::result::Result::Err(failure) = $report.check() {
            ::std::panic!("{failure}");
        }
    };
    ($report:expr, $($message:tt)+) => {
        if let ::std::result::Result::Err(failure) = $report.check() {
            ::std::panic!("{}\n{failure}", ::std::format_args!($($message)+));
        }
    };
}

/// Panics with a report unless floats are within a [`Tolerance`](crate::audit::Tolerance) of exact
/// values. A message may follow, as in [`assert!`].
#[macro_export]
macro_rules! assert_close {
    ($got:expr, $exact:expr, $tolerance:expr $(, $($message:tt)*)?) => {
        $crate::assert_audit!(
            $crate::audit::compare(&$got, &$exact).within($tolerance) $(, $($message)*)?
        )
    };
}
