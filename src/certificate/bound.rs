//! Evidence for Theorem 3's bound: a v for each pair, and why no v helps the least pair further.

use itertools::zip_eq;
use rayon::prelude::*;

use super::setting::{subject, symmetries};
use super::span::SpanEvidence;
use super::text::{Certificate, entries};
use crate::calibration::{Bound, Pair, Setting};
use crate::linalg::{dot, norm_inf};
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::{Extended, Matrix, Rational, Result, control};

/// A certificate of [`Setting::lower_bound`].
pub fn lower_bound(setting: &Setting, eps: &Rational) -> Result<Certificate> {
    let subject = subject(setting)?;
    write(setting, &subject, eps, None, &setting.lower_bound(eps)?)
}

/// A certificate of [`Setting::lower_bound_at`].
pub fn lower_bound_at(setting: &Setting, eps: &Rational, v: &Rational) -> Result<Certificate> {
    let subject = subject(setting)?;
    write(setting, &subject, eps, Some(v), &setting.lower_bound_at(eps, v)?)
}

fn write(
    setting: &Setting,
    subject: &str,
    eps: &Rational,
    fixed: Option<&Rational>,
    bound: &Bound,
) -> Result<Certificate> {
    let named = fixed.map_or(String::new(), |v| format!(" v {v}"));
    let mut text = format!("lower_bound {subject}{eps}{named}\n= {}\n", bound.value);
    if eps.is_zero() {
        return Certificate::new(&text);
    }
    let span = SpanEvidence::new(setting.scores())?;
    let projected = span.basis.times(&span.coordinates(setting.loss())?)?;
    let terms = Terms { loss: setting.loss(), projected, span: &span, eps };
    text += &span.text;
    if let (Some(pair), Extended::Finite(_)) = (bound.pair, &bound.value) {
        text += &format!("least {} {}", pair.better, pair.chosen);
        text += &match terms.best(pair)?.filter(|_| fixed.is_none()) {
            Some((_, z)) => format!(" {}", entries(&Matrix::from_rows([z])?)),
            None => "\n".into(),
        };
    }
    text += &symmetries(setting.symmetries()?);
    let line = |&pair: &Pair| {
        control::poll()?;
        let v = match fixed {
            Some(_) => String::new(),
            None => format!(" {}", terms.sufficient_v(pair, &bound.value)?),
        };
        Ok(format!("pair {} {}{v}\n", pair.better, pair.chosen))
    };
    Certificate::new(
        &(text + &setting.all_pairs()?.par_iter().map(line).collect::<Result<String>>()?),
    )
}

struct Terms<'a> {
    loss: &'a Matrix,
    /// PL.
    projected: Matrix,
    span: &'a SpanEvidence,
    eps: &'a Rational,
}

fn difference(matrix: &Matrix, pair: Pair) -> Vec<Rational> {
    zip_eq(matrix.row(pair.chosen), matrix.row(pair.better)).map(|(a, b)| a - b).collect()
}

impl Terms<'_> {
    /// The best v and its dual z, from min z·b over ‖z‖₁ ≤ 1 and z·a ≥ ε. There is none if the
    /// term grows without end.
    fn best(&self, pair: Pair) -> Result<Option<(Rational, Vec<Rational>)>> {
        let both_signs = |matrix| {
            let row = difference(matrix, pair);
            Vec::from_iter(row.iter().cloned().chain(row.iter().map(|entry| -entry)))
        };
        let labels = self.loss.cols();
        let mut constraints = Constraints::new(vec![Domain::NonNegative; 2 * labels]);
        constraints.add(both_signs(self.loss), Relation::AtLeast, self.eps.clone())?;
        constraints.add(vec![1; 2 * labels], Relation::AtMost, 1)?;
        Ok(match LinearProgram::new(both_signs(&self.projected), constraints)?.solve()? {
            Outcome::Optimal { point, multipliers, .. } => {
                let z =
                    zip_eq(&point[..labels], &point[labels..]).map(|(plus, minus)| plus - minus);
                Some((multipliers[0].clone(), z.collect()))
            }
            _ => None,
        })
    }

    /// A v at which the pair's term is at least `value`: 1 if that will do.
    fn sufficient_v(&self, pair: Pair, value: &Extended) -> Result<Extended> {
        if let Extended::Finite(value) = value {
            let errors = zip_eq(difference(self.loss, pair), difference(&self.projected, pair));
            let excess = self.eps - norm_inf(&Vec::from_iter(errors.map(|(a, b)| a - b)));
            let moments = difference(&self.span.basis, pair);
            let norm_sq = dot(&moments, &self.span.inverse_gram.apply(&moments)?)?;
            if excess.positive_part().square()
                >= value * norm_sq * Rational::from(2 * self.loss.rows())
            {
                return Ok(Rational::ONE.into());
            }
        }
        Ok(self.best(pair)?.map_or(Extended::Infinity, |(v, _)| v.into()))
    }
}
