//! The parts that certificates about a calibration function share.

use rayon::prelude::*;

use super::names::name;
use super::span::SpanEvidence;
use super::text::{entries, list};
use crate::calibration::{
    Baseline, Piece, Setting, Standing, Surrogate, Ties, WorstArc, WorstCase,
};
use crate::error::require;
use crate::loss::{Permutation, Symmetry};
use crate::number::integer;
use crate::{Error, Matrix, Rational, Result};

/// Refuses a link or a noise condition.
pub(super) fn require_plain(setting: &Setting) -> Result<()> {
    require!(
        setting.is_plain(),
        "certificates are for argmax, with no `margin` or `given`; `eval` gives the exact value"
    );
    Ok(())
}

/// The loss and the scores, of a setting with the quadratic surrogate.
pub(super) fn subject(setting: &Setting) -> Result<String> {
    require!(
        *setting.surrogate() == Surrogate::Quadratic,
        "only the quadratic surrogate and convex piecewise linear ones have certificates, and {} \
         has none here; `eval` gives its value",
        setting.surrogate()
    );
    require_plain(setting)?;
    Ok(name(setting.loss(), None)? + &name(setting.scores(), Some(setting.loss()))?)
}

pub(super) fn conventions(setting: &Setting) -> String {
    format!("ties {} baseline {}", setting.ties(), setting.baseline())
}

pub(super) fn symmetries(symmetries: &[Symmetry]) -> String {
    let moves =
        |permutation: &Permutation| list(permutation.moves().iter().flat_map(|&(a, b)| [a, b]));
    let line = |symmetry: &Symmetry| {
        format!("symmetry {} {}\n", moves(&symmetry.predictions), moves(&symmetry.labels))
    };
    symmetries.iter().map(line).collect()
}

/// The weights as coprime integers, and the factor that made them so.
pub(super) fn whole(weights: &[(usize, Rational)]) -> Result<(String, Rational)> {
    let values = Vec::from_iter(weights.iter().map(|(_, weight)| weight.clone()));
    let (numerators, denominator) = integer::clear_denominators(&values)?;
    let scale = Rational::ratio(denominator, integer::gcd(&numerators).max(integer::ONE));
    Ok((list(weights.iter().map(|(rival, weight)| format!("{rival} {}", weight * &scale))), scale))
}

/// The weights as a factor and coprime integers.
pub(super) fn scaled(weights: &[(usize, Rational)]) -> Result<String> {
    let (weights, scale) = whole(weights)?;
    Ok(format!("{} {weights}", Rational::ONE / scale))
}

/// Why each prediction that does not count is never chosen.
pub(super) fn never(setting: &Setting) -> Result<String> {
    let line = |(prediction, &counts): (usize, &bool)| match counts {
        true => Ok(String::new()),
        false => match setting.standing(prediction)? {
            Standing::Loses(weights) => Ok(format!("never {prediction} {}\n", whole(&weights)?.0)),
            Standing::Wins(_) => Err(contradiction(prediction)),
        },
    };
    setting.counting()?.par_iter().enumerate().map(line).collect()
}

/// The pieces of a curve, each with its arcs. `reason` gives what follows an arc's two cases.
pub(super) fn pieces(
    setting: &Setting,
    span: &SpanEvidence,
    cover: &[(Piece, Vec<WorstArc>)],
    mut reason: impl FnMut(&WorstArc) -> Result<String>,
) -> Result<String> {
    let mut text = String::new();
    for (piece, arcs) in cover {
        let ([c0, c1, c2], (a, b, c)) = (piece.coefficients(), piece.end().parts());
        text += &format!("piece {c0} {c1} {c2} {a} {}\n", b * b.abs() * c);
        for arc in arcs {
            text += &format!("arc {} {}\n", arc.piece.start(), arc.piece.end());
            for case in &arc.cases {
                text += &worst_case(setting, span, case)?;
            }
            text += &reason(arc)?;
        }
    }
    Ok(text)
}

pub(super) fn worst_case(
    setting: &Setting,
    span: &SpanEvidence,
    WorstCase { pair, q, f }: &WorstCase,
) -> Result<String> {
    let q = entries(&Matrix::from_rows([q.clone()])?);
    let mut text = format!("worst {} {} {q}{}", pair.better, pair.chosen, span.theta(f)?);
    let must_count = match (setting.ties(), setting.baseline()) {
        (Ties::Worst, _) => vec![],
        (Ties::First, Baseline::All) => vec![pair.chosen],
        (Ties::First, Baseline::Scores) => vec![pair.chosen, pair.better],
    };
    for prediction in must_count {
        let Standing::Wins(f) = setting.standing(prediction)? else {
            return Err(contradiction(prediction));
        };
        text += &format!("picked {}", span.theta(&f)?);
    }
    Ok(text)
}

fn contradiction(prediction: usize) -> Error {
    Error::Bug(format!("two methods disagree on whether prediction {prediction} counts"))
}
