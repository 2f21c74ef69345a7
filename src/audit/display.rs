//! Reports as text.

use std::fmt;

use itertools::Itertools;

use super::comparison::Comparison;
use super::enclosed;
use super::figures::{
    BRIEF_DIGITS, FULL_DIGITS, brief, digits_to_exceed, extended_figure, figure, in_full, short,
};
use super::magnitude::ceiling;
use super::precision::Precision;
use super::report::Report;
use super::threshold::lapack_allowance;
use super::tolerance::{Measure, Tolerance};
use super::verdict::Verdict;
use crate::{Extended, Rational, Real};

/// Longer inputs are left to [`Report::input_statements`].
const LONGEST_INPUT: usize = 10_000;

fn line(f: &mut fmt::Formatter<'_>, label: &str, text: impl fmt::Display) -> fmt::Result {
    write!(f, "\n  {label:<10} {text}")
}

impl Comparison {
    /// The correctly rounded float, if the result is a float and another one.
    pub(super) fn correction_at(&self, at: usize) -> Option<String> {
        let precision = self.got.precision;
        let is_float = |part: &&Option<Extended>| {
            let finite = part.as_ref().and_then(Extended::finite);
            finite.is_none_or(|value| precision.literal(value).is_some())
        };
        if !self.got.at(at).iter().all(is_float) || self.is_correctly_rounded(at).ok()? {
            return None;
        }
        let rounded = self.exact[at].as_ref().try_map(|part| self.round(part)).ok()?;
        Some(rounded.map(|float| precision.spell(float)).joined())
    }

    /// A shorter format in which the result seems to have been computed, before it was widened.
    fn shorter_format(&self) -> Option<Precision> {
        let suspects = match self.got.precision {
            Precision::Double => vec![(Precision::Single, lapack_allowance(Precision::Single, 1))],
            Precision::Single => {
                [Precision::BFloat, Precision::Half].map(|format| (format, format.epsilon())).into()
            }
            _ => return None,
        };
        let explains = |(format, allowed): &(Precision, Rational)| {
            let fits = |part: &Option<Extended>| {
                part.as_ref()
                    .and_then(Extended::finite)
                    .is_some_and(|x| format.literal(x).is_some())
            };
            let is_near =
                |error: Extended<Real>| error.finite().is_some_and(|x| ceiling(x) <= *allowed);
            self.got.values().all(fits) && self.error(Measure::Normwise).is_ok_and(is_near)
        };
        let (format, _) = suspects.into_iter().find(explains)?;
        self.whole().ok()?.map_or(Some(format), |whole| whole.shorter_format())
    }

    /// A remark on a 16-bit float that passes the default tolerance though it is more than 1 ULP
    /// off. Such floats are usually computed in `f32`, and rounded once.
    fn coarseness_at(&self, at: usize) -> Option<String> {
        let precision = self.got.precision;
        if precision.bits() > 16 || self.tolerance != Tolerance::default() {
            return None;
        }
        let is_far = self.verdict_at(at, &Tolerance::ulps(1)) == Verdict::Fail;
        let allowed = brief(&(precision.epsilon() * Rational::from(400)));
        is_far.then(|| {
            format!("4 ULPs of {precision} are up to {allowed}%; rounding once stays within 0.5")
        })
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
        let index = self.index(at);
        if self.as_a_whole.is_some() && !index.is_empty() {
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
        line(f, "got", format!("{} ({})", self.got.text_at(at), self.got.precision))?;
        let exact = in_full(&self.exact[at]);
        line(f, "exact", &exact)?;
        // A short decimal such as 0.1 already spells its nearest float.
        let is_news = |float: &String| !exact.starts_with(&format!("{float} ("));
        if let Some(float) = self.correction_at(at).filter(is_news) {
            line(f, "rounded", format!("{float} (the correctly rounded {})", self.got.precision))?;
        }
        let digits = if verdicts[at] == Verdict::Fail { self.digits_at(at) } else { BRIEF_DIGITS };
        self.write_errors(f, at, digits)?;
        if self.as_a_whole.is_none() {
            line(f, "tolerance", self.tolerance.describe(digits))?;
        }
        self.write_borrowers(f)?;
        if passed && let Some(note) = self.coarseness_at(at) {
            line(f, "note", note)?;
        }
        if !passed && let Some(format) = self.shorter_format() {
            let note =
                format!("the result fits in {format}, and is about as accurate as {format} is");
            line(f, "note", note)?;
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
            let parts = self.got.at(**at);
            parts.iter().filter_map(|part| part.as_ref()?.finite()).map(Rational::abs).max()
        };
        let Some(&at) = borrowers.iter().max_by_key(size) else { return Ok(()) };
        let others = match borrowers.len() - 1 {
            0 => String::new(),
            count => format!(", like {count} more,"),
        };
        let text = format!(
            "entry {:?} is {} where 0 is exact, and{others} passes only on a scale borrowed from \
             the largest exact entry, {}; a strict audit lends none",
            self.index(at),
            self.got.text_at(at),
            figure(&self.scale),
        );
        line(f, "warning", text)
    }

    /// The error of an entry, with each limit in that measure which it exceeds.
    fn excesses_at(&self, at: usize, measure: Measure) -> Vec<(Real, Rational)> {
        let Ok(Extended::Finite(error)) = self.error_at(at, measure) else { return Vec::new() };
        let is_exceeded =
            |limit: &Rational| Verdict::at_most(&error, &limit.clone().into()) == Verdict::Fail;
        let exceeded =
            self.tolerance.bounds().filter(|(of, limit)| *of == measure && is_exceeded(limit));
        exceeded.map(|(_, limit)| (error.clone(), limit)).collect()
    }

    /// The digits that it takes to show that an entry is beyond the tolerance.
    fn digits_at(&self, at: usize) -> usize {
        let excesses = Measure::ALL.into_iter().flat_map(|measure| self.excesses_at(at, measure));
        let digits = |(error, limit)| digits_to_exceed(&error, &limit).unwrap_or(FULL_DIGITS);
        excesses.map(digits).fold(BRIEF_DIGITS, usize::max)
    }

    /// An error as text. One that exceeds a limit gets `digits` digits, or is written as the limit
    /// plus the rest where no number of them would do.
    fn error_text(&self, at: usize, measure: Measure, digits: usize) -> String {
        let excesses =
            if digits > BRIEF_DIGITS { self.excesses_at(at, measure) } else { Vec::new() };
        match excesses.into_iter().max_by_key(|(_, limit)| limit.clone()) {
            None => self.error_at(at, measure).map_or("unknown".into(), extended_figure),
            Some((error, limit)) if digits_to_exceed(&error, &limit).is_some() => {
                short(&ceiling(&error), digits)
            }
            Some((error, limit)) => {
                let rest = (error - Real::from(limit.clone())).to_decimal(BRIEF_DIGITS);
                format!("{} + {}", short(&limit, digits), rest.as_deref().unwrap_or("a little"))
            }
        }
    }

    fn write_errors(&self, f: &mut fmt::Formatter<'_>, at: usize, digits: usize) -> fmt::Result {
        let is_zero = |value: &Real| value.as_rational().is_some_and(Rational::is_zero);
        let is_zero_part = |part: &Extended<Real>| part.finite().is_some_and(is_zero);
        let is_alone = self.tolerance.judges_alone();
        let is_exact_zero = self.exact[at].iter().all(is_zero_part);
        let has_no_scale = is_zero(&self.scale) || (is_alone && is_exact_zero);
        let measures = match (has_no_scale, self.exact.len()) {
            (true, _) => &[Measure::Absolute],
            (false, 1) => &Measure::ALL[..3],
            (false, _) => &Measure::ALL[..],
        };
        let errors =
            measures.iter().map(|&measure| measure.of(&self.error_text(at, measure, digits)));
        line(f, "error", errors.format(", "))?;
        let misses_zero = self.pairs(at).into_iter().any(|(got, exact)| {
            let got = got.as_ref().and_then(Extended::finite);
            is_zero_part(&exact) && got.is_some_and(|got| !got.is_zero())
        });
        if !misses_zero || !(is_exact_zero || is_alone) {
            return Ok(());
        }
        line(
            f,
            "note",
            if is_zero(&self.scale) {
                "only an absolute tolerance can allow an error where every exact value is 0"
            } else if is_alone {
                "in a strict audit, only an absolute tolerance can allow an error at an exact 0"
            } else {
                "at an exact 0, errors are relative to the largest exact entry"
            },
        )
    }
}

impl Report {
    /// Writes the verdict, then the labelled lines of the `preface`, and then what was found.
    pub(super) fn write(
        &self,
        f: &mut fmt::Formatter<'_>,
        preface: &[(&str, String)],
    ) -> fmt::Result {
        let verdict = self.verdict();
        write!(f, "{}: {verdict}", self.subject)?;
        preface.iter().try_for_each(|(label, text)| line(f, label, text))?;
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
        if let Some(stability) = &self.stability
            && needs_explaining(stability.verdict)
            && !stability.reason.is_empty()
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
        if verdict != Verdict::Pass {
            for input in self.inputs.up_to(LONGEST_INPUT) {
                line(f, "input", input.as_deref().unwrap_or("(long: see `input_statements`)"))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &[])
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
