//! ξ and Theorem 3 when the loss, v or ε is symbolic. The scores are numbers.

use std::collections::HashMap;

use itertools::Itertools;

use super::functions::{not_negative, on_curve};
use crate::claim::builtins::{self, Call};
use crate::claim::context::Context;
use crate::claim::value::{Number, Relation, Value};
use crate::error::require;
use crate::poly::RationalFunction;
use crate::{Extended, Matrix, Rational, Result};

/// A loss as indices into its distinct entries, of which a structured loss has few.
struct Setting<'a> {
    context: &'a Context,
    entries: Vec<Number>,
    rows: Vec<Vec<usize>>,
    projector: Matrix,
}

/// All that Theorem 3 needs of a pair. Pairs that are alike have equal profiles.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Profile {
    /// The distinct entries of LᵀΔ, as two indices, each with that of LᵀPΔ, as weights.
    labels: Vec<([usize; 2], Vec<Rational>)>,
    /// 2k‖PΔ‖².
    divisor: Rational,
}

/// v ↦ slope·v − offset.
#[derive(Clone)]
struct Line {
    slope: Number,
    offset: Number,
}

impl Line {
    fn at(&self, v: &Number) -> Result<Number> {
        self.slope.times(v)?.minus(&self.offset)
    }

    fn negated(&self) -> Self {
        Self { slope: self.slope.negated(), offset: self.offset.negated() }
    }
}

fn zero() -> Number {
    Rational::ZERO.into()
}

impl<'a> Setting<'a> {
    fn new(call: &Call<'a>) -> Result<Self> {
        let (loss, scores): (Value, Matrix) = (call.get("L")?, call.get("F")?);
        let fits = matches!(loss.shape().as_deref(), Some(&[rows, cols]) if rows == scores.rows() && rows * cols > 0);
        require!(fits, Shape: "the loss and the scores both need a row for each prediction");
        let (mut entries, mut known) = (Vec::new(), HashMap::<RationalFunction, usize>::new());
        let mut index_of = |entry: Number| {
            let index = *known.entry(entry.exact.symbolic()?).or_insert(entries.len());
            if index == entries.len() {
                require!(
                    call.context.holds(&entry, Relation::AtLeast, &zero())?,
                    "a loss must not be negative"
                );
                entries.push(entry);
            }
            Ok(index)
        };
        let rows = loss.to::<Vec<Vec<Number>>>()?.into_iter();
        let rows =
            rows.map(|row| row.into_iter().map(&mut index_of).collect()).collect::<Result<_>>()?;
        Ok(Self { context: call.context, entries, rows, projector: scores.projector()? })
    }

    fn profile(&self, i: usize, j: usize) -> Result<Profile> {
        let k = self.rows.len();
        self.context.spend((k * self.rows[0].len()) as u64)?;
        let projected = self.projector.apply(&crate::linalg::delta(k, i, j)?)?;
        let label = |label: usize| {
            let mut weights = vec![Rational::ZERO; self.entries.len()];
            for (row, weight) in
                self.rows.iter().zip(&projected).filter(|(_, weight)| !weight.is_zero())
            {
                weights[row[label]] += weight;
            }
            ([i, j].map(|row| self.rows[row][label]), weights)
        };
        let labels = (0..self.rows[0].len()).map(label).sorted().dedup().collect();
        Ok(Profile { labels, divisor: Rational::from(2 * k) * crate::linalg::norm_sq(&projected) })
    }

    fn profiles(&self) -> Result<Vec<Profile>> {
        let pairs = (0..self.rows.len()).array_combinations();
        pairs
            .map(|[i, j]| self.profile(i, j))
            .process_results(|profiles| profiles.unique().collect())
    }

    /// ξ(v) is the largest magnitude of these lines.
    fn lines(&self, profile: &Profile) -> Result<Vec<Line>> {
        let line = |([i, j], weights): &([usize; 2], Vec<Rational>)| {
            let weights = weights.iter().cloned().map(Number::from).collect_vec();
            let offset = self.context.dot(&weights, &self.entries)?;
            Ok(Line { slope: self.entries[*i].minus(&self.entries[*j])?, offset })
        };
        profile.labels.iter().map(line).collect()
    }

    fn xi(&self, profile: &Profile, v: &Number) -> Result<Number> {
        let heights: Vec<Number> =
            self.lines(profile)?.iter().map(|line| line.at(v)).try_collect()?;
        self.context.norm_inf(&heights)
    }

    /// The supremum of εv − ξ(v) over v ≥ 0. It follows the top line of ξ from v = 0, changing
    /// to the steeper line that overtakes it first, until the slope reaches ε.
    fn best_margin(&self, profile: &Profile, eps: &Number) -> Result<Number> {
        let context = self.context;
        let lines =
            self.lines(profile)?.into_iter().flat_map(|line| [line.negated(), line]).collect_vec();
        let (mut top, mut v) = (&lines[0], zero());
        for line in &lines {
            if !context.holds(&top.offset, Relation::AtMost, &line.offset)? {
                top = line;
            }
        }
        while context.holds(&top.slope, Relation::Less, eps)? {
            let mut next: Option<(&Line, Number)> = None;
            for line in &lines {
                if context.holds(&line.slope, Relation::Greater, &top.slope)? {
                    let crossing = context
                        .divide(&line.offset.minus(&top.offset)?, &line.slope.minus(&top.slope)?)?;
                    let is_later = |(_, first): &(_, Number)| {
                        context.holds(first, Relation::AtMost, &crossing)
                    };
                    if !next.as_ref().map_or(Ok(false), is_later)? {
                        next = Some((line, crossing));
                    }
                }
            }
            let Some(next) = next else { return Ok(Extended::<Rational>::Infinity.into()) };
            (top, v) = next;
        }
        eps.times(&v)?.minus(&top.at(&v)?)
    }

    /// (margin)₊² / divisor, with 0/0 = 0 and x/0 = ∞.
    fn term(&self, margin: &Number, divisor: &Rational) -> Result<Number> {
        if self.context.holds(margin, Relation::AtMost, &zero())? {
            Ok(zero())
        } else if divisor.is_zero() {
            Ok(Extended::<Rational>::Infinity.into())
        } else {
            self.context.divide(&margin.power(2)?, &divisor.clone().into())
        }
    }
}

pub(super) fn xi(call: &Call) -> Result<Value> {
    let (setting, v) = (Setting::new(call)?, call.get("v")?);
    Ok(setting.xi(&setting.profile(call.get("i")?, call.get("j")?)?, &v)?.into())
}

pub(super) fn max_xi(call: &Call) -> Result<Value> {
    let (setting, v) = (Setting::new(call)?, call.get("v")?);
    let larger = |largest: Number, profile| call.context.max(&largest, &setting.xi(profile, &v)?);
    Ok(setting.profiles()?.iter().try_fold(zero(), larger)?.into())
}

pub(super) fn lower_bound(call: &Call) -> Result<Value> {
    let v = call.optional::<Value>("v")?.map(|_| not_negative(call, "v")).transpose()?;
    if v.is_none() && !call.get::<Value>("L")?.is_symbolic() {
        return on_curve(call, &builtins::setting(call)?.bound_curve()?);
    }
    let (setting, eps) = (Setting::new(call)?, not_negative(call, "eps")?);
    let mut least = Number::from(Extended::<Rational>::Infinity);
    for profile in setting.profiles()? {
        let margin = match &v {
            Some(v) => eps.times(v)?.minus(&setting.xi(&profile, v)?)?,
            None => setting.best_margin(&profile, &eps)?,
        };
        least = call.context.min(&least, &setting.term(&margin, &profile.divisor)?)?;
    }
    Ok(least.into())
}
