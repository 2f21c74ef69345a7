//! Reports as text.

use std::fmt;

use itertools::Itertools;

use super::comparison::Comparison;
use super::enclosed;
use super::figures::{extended_figure, figure, in_full};
use super::magnitude::ceiling;
use super::precision::Precision;
use super::report::Report;
use super::threshold::lapack_allowance;
use super::tolerance::Measure;
use super::verdict::Verdict;
use crate::{Extended, Rational, Real};

/// Longer inputs are left to [`Report::input_statements`].
const LONGEST_INPUT: usize = 10_000;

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
            error
                .finite()
                .is_some_and(|error| ceiling(error) <= lapack_allowance(Precision::Single, 1))
        };
        self.got.precision == Precision::Double
            && self.got.table.entries.iter().all(is_single)
            && self.error(Measure::Normwise).is_ok_and(is_near)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdicts = self.verdicts();
        let verdict = verdicts.iter().max().copied().unwrap_or(Verdict::Pass);
        let passed = verdict == Verdict::Pass;
        if let Some(name) = self.name {
            self.write_heading(f, name, verdict)?;
            if passed {
                return self.write_borrowers(f);
            }
        }
        let Some(at) = self.worst(&verdicts) else {
            return line(f, "note", "there are no entries");
        };
        let index = self.got.table.index(at);
        if self.as_a_whole.is_some() {
            line(f, "worst", format!("entry {index:?}"))?;
        } else if !index.is_empty() {
            let beyond = verdicts.iter().filter(|&&verdict| verdict != Verdict::Pass).count();
            let total = verdicts.len();
            line(
                f,
                "worst",
                format!("entry {index:?}; {beyond} of {total} not within the tolerance"),
            )?;
        }
        line(f, "got", format!("{} ({})", self.got_at(at), self.got.precision))?;
        line(f, "exact", self.exact[at].clone().map(|value| in_full(&value)))?;
        self.write_errors(f, at)?;
        if self.as_a_whole.is_none() {
            line(f, "tolerance", &self.tolerance)?;
        }
        self.write_borrowers(f)?;
        if !passed && self.looks_single() {
            line(f, "note", "the result fits in f32, and is about as accurate as f32 is")?;
        }
        Ok(())
    }

    /// One line on one of the several things that an audit compares.
    fn write_heading(
        &self,
        f: &mut fmt::Formatter<'_>,
        name: &str,
        verdict: Verdict,
    ) -> fmt::Result {
        let label = match verdict {
            Verdict::Pass => "holds",
            Verdict::Fail => "BROKEN",
            Verdict::Undecided | Verdict::Invalid => "unsure",
        };
        if let Some(finding) = &self.as_a_whole {
            return line(f, label, format!("{name}: {}", finding.reason));
        }
        let error = self.error(Measure::Normwise);
        let error = error.map_or_else(|error| error.to_string(), extended_figure);
        line(f, label, format!("{name}, to {error} normwise"))
    }

    fn write_borrowers(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let borrowers = self.borrowers();
        let size = |at: &&usize| {
            self.got.table.entries[**at].as_ref().and_then(Extended::finite).map(Rational::abs)
        };
        let Some(&at) = borrowers.iter().max_by_key(size) else { return Ok(()) };
        let others = match borrowers.len() - 1 {
            0 => String::new(),
            count => format!(", like {count} more,"),
        };
        let text = format!(
            "entry {:?} is {} where 0 is exact, and{others} passes only on a scale borrowed from \
             the largest exact entry, {}; a strict audit lends none",
            self.got.table.index(at),
            self.got_at(at),
            figure(&self.scale),
        );
        line(f, "warning", text)
    }

    fn write_errors(&self, f: &mut fmt::Formatter<'_>, at: usize) -> fmt::Result {
        let is_zero = |value: &Real| value.as_rational().is_some_and(Rational::is_zero);
        let is_exact_zero = self.exact[at].finite().is_some_and(is_zero);
        let has_no_scale = is_zero(&self.scale) || (self.tolerance.is_strict && is_exact_zero);
        let measures = match (has_no_scale, self.exact.len()) {
            (true, _) => &[Measure::Absolute],
            (false, 1) => &Measure::ALL[..3],
            (false, _) => &Measure::ALL[..],
        };
        let errors = measures.iter().map(|&measure| {
            measure.of(&self.error_at(at, measure).map_or("unknown".into(), extended_figure))
        });
        line(f, "error", errors.format(", "))?;
        let got = self.got.table.entries[at].as_ref().and_then(Extended::finite);
        if got.is_none_or(Rational::is_zero) || !is_exact_zero {
            return Ok(());
        }
        line(
            f,
            "note",
            if is_zero(&self.scale) {
                "only an absolute tolerance can allow an error where every exact value is 0"
            } else if has_no_scale {
                "in a strict audit, only an absolute tolerance can allow an error at an exact 0"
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
        let needs_explaining =
            |verdict| verdict != Verdict::Pass || self.accuracy() != Verdict::Pass;
        if let Some(stability) =
            self.stability.as_ref().filter(|stability| needs_explaining(stability.verdict))
        {
            line(f, "stability", &stability.reason)?;
        } else if let Some(error) = &self.backward_error {
            line(f, "stability", format!("the backward error is {}", figure(error)))?;
        }
        if let Some(condition) = self.matrix.as_ref().and_then(enclosed::condition_to_show) {
            line(f, "condition", extended_figure(condition))?;
        }
        if let Some(hint) = self.hint() {
            line(f, "hint", hint)?;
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
