//! The verdict on a whole result, and its report.

use std::cmp::Reverse;

use itertools::Itertools;

use super::allowance::{Allowance, is_at_most, magnitude};
use super::entry::{Entry, distance, least_sensitivities, overflows_narrowly};
use super::neighbours::{is_just_outside_domain, tends_to};
use super::problem::{Problem, Reference};
use crate::audit::array::Table;
use crate::audit::comparison::Comparison;
use crate::audit::computed::{Computed, Returned};
use crate::audit::magnitude::ceiling;
use crate::audit::report::Report;
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::formula::{Known, Singularity, Traced};
use crate::number::Parts;
use crate::{Error, Extended, Rational, Real, Result};

/// With more inaccurate entries than this, bounds on their sensitivities are tried first.
const FEW_ENTRIES: usize = 8;
/// Past this share of the allowance for an easy problem, the sensitivity is worked out on a pass too.
pub(super) const CLOSE_CALL: f64 = 0.25;

pub(super) fn judge(
    report: &mut Report,
    x: Vec<Traced>,
    got: &impl Returned,
    reference: Reference,
    is_strict: bool,
) -> Result<(), Finding> {
    let returned = got.unpack("the result").map_err(Finding::blame)?;
    let is_complex = returned.0.as_ref().is_ok_and(|got| got.imaginary.is_some());
    let problem = Problem::new(x, reference, is_complex)?;
    let known = problem.results.iter().map(|result| result.known()).collect_vec();
    if known.is_empty() {
        return Err(Error::Shape("the reference gives no numbers".into()).into());
    }
    let mut errors = known.iter().filter_map(|known| known.value.as_ref().err());
    if let Some(error) = errors.find(|error| !matches!(error, Error::Invalid(_))) {
        return Err(error.clone().into());
    }
    // One NaN, like a refusal, says that the whole has no value.
    let lacks_value =
        |known: &&Known| known.value.is_err() || known.singularity != Singularity::None;
    let lacking = known.iter().filter(lacks_value).collect_vec();
    let is_at_kink = known.iter().any(|known| known.singularity == Singularity::Kink);
    let is_refused = returned.0.is_err()
        || (lacking.len() == known.len() && !is_at_kink && Report::is_refusal_or_nan(got));
    if let Some(first) = lacking.first().filter(|_| is_refused) {
        return report.expect_no_value(why_no_value(first), got);
    }
    let mut got = returned.expect_value("the result")?;
    got.require_shape(&problem.outputs.shape)?;
    let allowance = Allowance::new(got.precision, problem.x.len());
    let judge = Judge { problem: &problem, allowance: &allowance };

    // Numbers without a value are judged at any tolerance, and compare as 0 with 0.
    let parts = 1 + usize::from(problem.are_complex);
    let mut numbers = Vec::new();
    let mut exact = Vec::new();
    for ((which, known), number) in known.iter().enumerate().zip_eq(numbers_mut(&mut got, &problem))
    {
        let finding = judge.without_value(which, known, number)?;
        if finding.is_some() {
            *number = Some(Extended::ZERO);
        }
        exact.push(if finding.is_some() {
            Real::from(Rational::ZERO).into()
        } else {
            known.value.clone()?
        });
        numbers.push(number.clone());
        report.findings.extend(finding);
    }
    let has_values = report.findings.len() < known.len();
    report.findings = report.findings.drain(..).reduce(Finding::or_worse).into_iter().collect();
    if !has_values {
        return Ok(());
    }

    let (which, finding) = match judge.worst(&numbers, &exact, is_strict) {
        // A tolerance may yet replace this judgement, so the comparison is still made.
        Err(error @ Error::Undecided(_)) => (0, error.into()),
        worst => worst?,
    };
    let entries =
        exact.chunks(parts).map(|parts| Parts { re: parts[0].clone(), im: parts.get(1).cloned() });
    let exact = Table { shape: problem.outputs.shape.clone(), entries: entries.collect() };
    let tolerance = if is_strict {
        Tolerance::default().strict()
    } else {
        Tolerance::normwise(ceiling(&allowance.sound))
    };
    let comparison = Comparison::new(&got, exact, tolerance)?;
    if finding.verdict == Verdict::Pass && !finding.reason.is_empty() {
        report.note(&finding.reason);
    }
    report.comparisons.push(Comparison {
        as_a_whole: Some(finding.clone()),
        blamed: Some(which / parts),
        ..comparison
    });
    report.stability = Some(finding);
    Ok(())
}

/// The numbers of the result, in the order of the problem's.
fn numbers_mut<'a>(
    got: &'a mut Computed,
    problem: &Problem,
) -> impl Iterator<Item = &'a mut Option<Extended>> + use<'a> {
    if problem.are_complex {
        got.imaginary.get_or_insert_with(|| got.table.map(|_| Some(Extended::ZERO)));
    }
    got.table
        .entries
        .iter_mut()
        .interleave(got.imaginary.iter_mut().flat_map(|part| &mut part.entries))
}

fn why_no_value(known: &Known) -> String {
    known.value.as_ref().err().map_or("the formula has a pole here".into(), Error::to_string)
}

struct Judge<'a> {
    problem: &'a Problem<'a>,
    allowance: &'a Allowance,
}

impl Judge<'_> {
    /// The finding on a number whose exact value is missing, or is a mere limit that it need not
    /// match. `None` if it is to be compared as usual.
    fn without_value(
        &self,
        which: usize,
        known: &Known,
        got: &Option<Extended>,
    ) -> Result<Option<Finding>> {
        let why = why_no_value(known);
        let finding = |verdict, outcome: &str| {
            Some(Finding::new(verdict, format!("no value exists, as {why}, {outcome}")))
        };
        let is_infinite = |got: &Extended| got.finite().is_none();
        Ok(match (&known.value, known.singularity, got) {
            (Ok(_), Singularity::None, _) => None,
            (_, _, None) => finding(Verdict::Pass, "and the result has NaN"),
            (
                Ok(Extended::Infinity | Extended::NegativeInfinity),
                Singularity::UnsignedPole,
                Some(got),
            ) if is_infinite(got) => {
                let has_sign = known.value.clone()?.map(drop) == got.clone().map(drop);
                match has_sign || self.problem.x.iter().any(|x| x.is_negative_zero()) {
                    true => finding(Verdict::Pass, "and the result is infinite"),
                    false => finding(Verdict::Undecided, "and its sign may depend on the side"),
                }
            }
            (Ok(_), ..) => None,
            (_, Singularity::Kink, _) => {
                finding(Verdict::Undecided, "but code may choose a subgradient there")
            }
            (_, _, Some(got))
                if tends_to(self.problem, which, |value| self.is_accurate(got, value))? =>
            {
                finding(Verdict::Undecided, "but the result seems to be its limit")
            }
            _ if is_just_outside_domain(self.problem, which, &self.allowance.sound)? => {
                finding(Verdict::Undecided, "but one does after a few roundings of the inputs")
            }
            (_, _, Some(got)) => {
                let text = self.allowance.precision.spell(got.to_f64());
                finding(Verdict::Fail, &format!("yet the result has {text}, not NaN or a refusal"))
            }
        })
    }

    fn is_accurate(&self, got: &Extended, exact: Extended<Real>) -> Result<bool> {
        let Extended::Finite(exact) = &exact else {
            return Ok(exact.map(drop) == got.clone().map(drop));
        };
        let error = distance(got, exact, self.allowance.precision)?;
        is_at_most(&error, &(&self.allowance.sound * self.allowance.size_of([exact])?))
    }

    /// The number with the worst verdict. The first failure ends the work, so the least accurate
    /// numbers go first.
    fn worst(
        &self,
        got: &[Option<Extended>],
        exact: &[Extended<Real>],
        is_strict: bool,
    ) -> Result<(usize, Finding)> {
        let Self { problem, allowance, .. } = self;
        let norm = allowance.size_of(exact.iter().filter_map(Extended::finite))?;
        let mut worst = (0, Finding::new(Verdict::Pass, ""));
        let mut consider = |which: usize, finding: Finding| {
            // A pass that needs explaining counts for more than one that does not.
            let rank =
                |finding: &Finding| (finding.verdict, !finding.reason.is_empty(), finding.excess);
            if rank(&finding) > rank(&worst.1) {
                worst = (which, finding);
            }
            worst.1.verdict == Verdict::Fail
        };
        let mut inaccurate = Vec::new();
        let mut close_calls = Vec::new();
        for (which, pair) in got.iter().zip_eq(exact).enumerate() {
            match pair {
                (Some(got), Extended::Finite(exact)) => {
                    let size = if is_strict { allowance.size_of([exact])? } else { norm.clone() };
                    let entry =
                        Entry { problem, allowance, which, got, exact: exact.clone(), size };
                    match entry.pass_if_accurate()? {
                        Some(pass) if pass.excess > CLOSE_CALL && pass.reason.is_empty() => {
                            close_calls.push((pass, entry))
                        }
                        Some(pass) => _ = consider(which, pass),
                        None => inaccurate.push((ceiling(&(entry.error()? / &entry.size)), entry)),
                    }
                }
                (Some(Extended::Infinity), Extended::Infinity)
                | (Some(Extended::NegativeInfinity), Extended::NegativeInfinity) => {}
                (got, exact) => _ = consider(which, self.on_non_finite(got.is_none(), exact)?),
            }
        }
        // A search climbs on the share of the allowance that is used, so that must not be overstated.
        if let Some((pass, entry)) =
            close_calls.into_iter().max_by(|a, b| a.0.excess.total_cmp(&b.0.excess))
        {
            consider(entry.which, Finding { excess: entry.share_of_allowance()?, ..pass });
        }
        inaccurate.sort_by_cached_key(|(error, _)| Reverse(error.clone()));
        let mut bounds = None;
        for (rank, (_, entry)) in inaccurate.iter().enumerate() {
            if rank == 1 && inaccurate.len() > FEW_ENTRIES {
                bounds = Some(least_sensitivities(problem)?);
            }
            let bound =
                bounds.as_ref().map(|bounds| entry.pass_to_first_order(&bounds[entry.which]));
            let mut finding = bound.transpose()?.flatten().map_or_else(|| entry.judge(), Ok)?;
            if entry.got.finite().is_none() {
                let reason = "the result is infinite, as the exact value is only after a few roundings of the inputs";
                finding = match finding.verdict {
                    Verdict::Fail => self.on_non_finite(false, &exact[entry.which])?,
                    _ => Finding::new(Verdict::Undecided, reason),
                };
            }
            if consider(entry.which, finding) {
                break;
            }
        }
        Ok(worst)
    }

    /// The finding on a NaN or a wrong infinity, or on any wrong result where the limit is infinite.
    fn on_non_finite(&self, is_nan: bool, exact: &Extended<Real>) -> Result<Finding> {
        let precision = self.allowance.precision;
        let Extended::Finite(exact) = exact else {
            return Ok(Finding::fault(format!("the limit is {exact}")));
        };
        let overflows = !is_at_most(&magnitude(exact), &precision.largest().into())?;
        if self.problem.x.len() > 1 && (overflows || overflows_narrowly(self.problem, precision)?) {
            let reason = format!(
                "the formula passes the largest {precision}, so sound code may overflow too"
            );
            return Ok(Finding::new(Verdict::Undecided, reason));
        }
        let result = if is_nan { "NaN" } else { "infinite" };
        Ok(Finding::fault(format!(
            "a bad algorithm, not a hard problem: the result is {result}, and need not be"
        )))
    }
}
