//! The stability of any function, judged against its formula.

mod allowance;
mod entry;
mod judgement;
mod neighbours;
mod problem;
mod screen;
mod sifting;

use super::array::{Array, Table};
use super::computed::{Computed, Returned};
use super::report::Report;
use crate::formula::{self, Argument, Traced};
use crate::number::{Function, Parts, Precision};
pub(crate) use problem::Outputs;
use problem::Reference;
pub(crate) use screen::Screen;
#[cfg(feature = "lang")]
pub(crate) use sifting::Candidate;
pub(super) use sifting::Case;
pub(crate) use sifting::Sifting;

/// An entry of a formula's result: a [`Traced`]; with the feature `complex`, also a
/// `Complex<Traced>`. The trait is sealed.
pub trait TracedEntry: Clone + Sealed {}

impl<T: Clone + Sealed> TracedEntry for T {}

pub trait Sealed {
    fn parts(&self) -> Parts<Traced>;
}

impl Sealed for Traced {
    fn parts(&self) -> Parts<Self> {
        Parts::real(*self)
    }
}

#[cfg(feature = "complex")]
impl Sealed for num_complex::Complex<Traced> {
    fn parts(&self) -> Parts<Traced> {
        Parts::complex(self.re, self.im)
    }
}

/// Audits any function: `got` is what the code under test returned at `x`, and `reference` is the
/// function's [formula](crate::formula), in its plainest form.
///
/// The result passes if it is *stable*: within a few roundings of the exact value at some input that
/// is within a few roundings of `x` (Higham 2002). So the tolerance follows from how hard the
/// problem is, and there is none to choose. A vector is judged normwise. Where no value exists, NaN
/// or a refusal passes, and a number fails.
///
/// ```
/// use calibrex::audit::{self, Verdict};
/// use calibrex::{assert_audit, formula};
///
/// let x = [1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.6];
/// let mean = x.iter().sum::<f64>() / 3.0;
/// let two_pass = x.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 3.0;
/// let textbook = x.iter().map(|x| x * x).sum::<f64>() / 3.0 - mean * mean;
/// assert_audit!(audit::stable(&x, two_pass, |x| formula::variance(x, 0)));
/// assert_eq!(audit::stable(&x, textbook, |x| formula::variance(x, 0)).verdict(), Verdict::Fail);
///
/// // The reference cannot overflow, so it may be the very formula that floats must avoid.
/// let (a, b) = (3e200_f64, 4e200_f64);
/// assert_audit!(audit::stable(&(a, b), a.hypot(b), |(a, b)| (a * a + b * b).sqrt()));
/// ```
pub fn stable<X: Argument + ?Sized, R: Array<Entry: TracedEntry>>(
    x: &X,
    got: impl Returned,
    reference: impl Fn(X::View<'_>) -> R,
) -> Report {
    audit(x, &got, &reference, false)
}

/// As [`stable`], but each entry of the result is judged alone, and so is each part of a complex
/// one. A small probability must then have digits of its own.
pub fn strictly_stable<X: Argument + ?Sized, R: Array<Entry: TracedEntry>>(
    x: &X,
    got: impl Returned,
    reference: impl Fn(X::View<'_>) -> R,
) -> Report {
    audit(x, &got, &reference, true)
}

fn audit<X: Argument + ?Sized, R: Array<Entry: TracedEntry>>(
    x: &X,
    got: &impl Returned,
    reference: &impl Fn(X::View<'_>) -> R,
    is_strict: bool,
) -> Report {
    let on_numbers = |numbers: Vec<Traced>| {
        let traced = x.rebuild(&mut numbers.into_iter());
        let results = Table::read("the reference", reference(X::view(&traced)))?.map(Sealed::parts);
        Ok(Outputs { shape: results.shape, entries: results.entries })
    };
    let mut report = stable_call(&|| formula::numbers_of(x), got, &on_numbers, is_strict);
    let [kind, literal] = x.source();
    report.inputs.push(format!("let x: {kind} = {literal};"));
    report
}

/// The audit of one value of a named function.
pub(super) fn of_function(function: Function, x: f64, got: f64, precision: Precision) -> Report {
    let got =
        Computed::new(precision, &Parts::real(Table { shape: Vec::new(), entries: vec![got] }));
    let reference = |x: Vec<Traced>| {
        Ok(Outputs { shape: Vec::new(), entries: vec![Parts::real(x[0].apply(function))] })
    };
    stable_call(&|| formula::numbers_of(&x), &got, &reference, false)
}

/// As [`stable`], for an input that is a flat list of numbers.
pub(crate) fn stable_call(
    x: &dyn Fn() -> Vec<Traced>,
    got: &impl Returned,
    reference: Reference,
    is_strict: bool,
) -> Report {
    Report::of("stable", |report| {
        let judged =
            formula::record(|| Ok(judgement::judge(report, x(), got, reference, is_strict)));
        match judged {
            Ok(outcome) => outcome,
            // The formula compared something that has no value.
            Err(crate::Error::Invalid(cause)) => {
                *report = Report::of("stable", |report| report.expect_no_value(cause, got));
                Ok(())
            }
            Err(error) => Err(error.into()),
        }
    })
}
