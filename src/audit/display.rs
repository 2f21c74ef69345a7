//! Reports as text.

use std::fmt;

use itertools::Itertools;

use super::comparison::{Comparison, ceiling};
use super::precision::Precision;
use super::{Measure, Report, Verdict};
use crate::{Extended, Rational, Real};

/// Longer inputs are left to [`Report::input_statements`].
const LONGEST_INPUT: usize = 10_000;
/// Longer fractions are shown only as decimals.
const LONGEST_FRACTION_BITS: u64 = 40;

/// A decimal without its trailing zeros.
fn trimmed(decimal: &str) -> String {
    let (digits, exponent) = decimal.split_at(decimal.find('e').unwrap_or(decimal.len()));
    let has_point = digits.contains('.');
    let digits =
        if has_point { digits.trim_end_matches('0').trim_end_matches('.') } else { digits };
    format!("{digits}{exponent}")
}

/// Three significant digits, or all those of a small integer.
pub(super) fn brief(value: &Rational) -> String {
    if value.is_integer() && value.bits() < 20 {
        value.to_string()
    } else {
        trimmed(&value.to_decimal(3))
    }
}

pub(super) fn figure(value: &Real) -> String {
    brief(&ceiling(value))
}

fn extended_figure(value: Extended<Real>) -> String {
    value.map(|value| figure(&value)).to_string()
}

/// Enough digits to tell any two floats apart, and the fraction if it is short.
fn in_full(value: &Real) -> String {
    let decimal = value.to_decimal(20).unwrap_or_else(|_| value.to_string());
    match value.as_rational().filter(|fraction| fraction.bits() <= LONGEST_FRACTION_BITS) {
        Some(integer) if integer.is_integer() => integer.to_string(),
        Some(fraction) => format!("{} ({fraction})", trimmed(&decimal)),
        None => decimal,
    }
}

fn line(f: &mut fmt::Formatter<'_>, label: &str, text: impl fmt::Display) -> fmt::Result {
    write!(f, "\n  {label:<10} {text}")
}

impl Comparison {
    pub(super) fn got_at(&self, at: usize) -> String {
        let text = |value: Rational| {
            self.got.precision.literal(&value).unwrap_or_else(|| value.to_decimal(20))
        };
        self.got.table.entries[at].clone().map_or("NaN".into(), |value| value.map(text).to_string())
    }

    /// Whether doubles hold what looks like the output of a computation in single precision.
    fn looks_single(&self) -> bool {
        let is_single = |entry: &Option<Extended>| {
            entry
                .as_ref()
                .and_then(Extended::finite)
                .and_then(|value| Precision::Single.literal(value))
                .is_some()
        };
        let is_near = |error: Extended<Real>| {
            error.finite().is_some_and(|error| ceiling(error) <= Precision::Single.allowance(1))
        };
        self.got.precision == Precision::Double
            && self.got.table.entries.iter().all(is_single)
            && self.error(Measure::Normwise).is_ok_and(is_near)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdicts = self.verdicts();
        let Some(at) = self.worst(&verdicts) else {
            return line(f, "note", "there are no entries");
        };
        let passed = verdicts[at] == Verdict::Pass;
        if let Some(name) = self.name {
            let error = self
                .error(Measure::Normwise)
                .map_or_else(|error| error.to_string(), extended_figure);
            line(
                f,
                if passed { "holds" } else { "BROKEN" },
                format!("{name}, to {error} normwise"),
            )?;
            if passed {
                return Ok(());
            }
        }
        if !self.got.table.shape.is_empty() {
            let beyond = verdicts.iter().filter(|&&verdict| verdict != Verdict::Pass).count();
            let (index, total) = (self.got.table.index(at), verdicts.len());
            line(
                f,
                "worst",
                format!("entry {index:?}; {beyond} of {total} not within the tolerance"),
            )?;
        }
        line(f, "got", format!("{} ({})", self.got_at(at), self.got.precision))?;
        line(f, "exact", self.exact[at].clone().map(|value| in_full(&value)))?;
        self.write_errors(f, at)?;
        line(f, "tolerance", &self.tolerance)?;
        if !passed && self.looks_single() {
            line(f, "note", "the result fits in f32, and is about as accurate as f32 is")?;
        }
        Ok(())
    }

    fn write_errors(&self, f: &mut fmt::Formatter<'_>, at: usize) -> fmt::Result {
        let is_zero = |value: &Real| value.as_rational().is_some_and(Rational::is_zero);
        let measures = match (is_zero(&self.scale), self.exact.len()) {
            (true, _) => &[Measure::Absolute],
            (false, 1) => &Measure::ALL[..3],
            (false, _) => &Measure::ALL[..],
        };
        let errors = measures.iter().map(|&measure| {
            measure.of(&self.error_at(at, measure).map_or("unknown".into(), extended_figure))
        });
        line(f, "error", errors.format(", "))?;
        let got = self.got.table.entries[at].as_ref().and_then(Extended::finite);
        if got.is_none_or(Rational::is_zero) || !self.exact[at].finite().is_some_and(is_zero) {
            return Ok(());
        }
        line(
            f,
            "note",
            if is_zero(&self.scale) {
                "only an absolute tolerance can allow an error where every exact value is 0"
            } else {
                "at an exact 0, errors are relative to the largest exact entry"
            },
        )
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = self.verdict();
        write!(f, "{}: {verdict}", self.subject)?;
        if let Some(Err(error)) = self.chosen_tolerance.as_ref().map(|tolerance| &tolerance.limits)
        {
            return line(f, "because", error);
        }
        for comparison in &self.comparisons {
            comparison.write(f)?;
        }
        for finding in &self.findings {
            line(
                f,
                if finding.verdict == Verdict::Pass { "note" } else { "because" },
                &finding.reason,
            )?;
        }
        if let Some(stability) =
            self.stability.as_ref().filter(|_| self.accuracy() != Verdict::Pass)
        {
            line(f, "stability", &stability.reason)?;
        } else if let Some(error) = &self.backward_error {
            line(f, "stability", format!("the backward error is {}", figure(error)))?;
        }
        if let Some(condition) = self.condition() {
            line(f, "condition", extended_figure(condition))?;
        }
        let conventions = self.matching_conventions();
        if !conventions.is_empty() {
            line(f, "hint", format!("it would pass with {}", conventions.join(", or with ")))?;
        }
        for input in self.inputs.iter().filter(|_| verdict != Verdict::Pass) {
            let shown =
                if input.len() <= LONGEST_INPUT { input } else { "(long: see `input_statements`)" };
            line(f, "input", shown)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
