//! Classification with the option to abstain (Chow 1970).

use super::zero_one::class_swaps;
use super::{Loss, Names};
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::number::integer;
use crate::{Matrix, Rational, Result};

/// The 0-1 loss on `k` classes, with one more prediction in the last row: to abstain, at a fixed
/// `cost`.
pub fn abstain_loss(k: usize, cost: &Rational) -> Result<Loss> {
    require!(k >= 1, "the abstain loss needs at least one class");
    require!(!cost.is_negative(), "the cost of abstaining is {cost}, and must not be negative");
    Matrix::check_size(k.saturating_add(1), k)?;
    crate::limits::MATRIX_BITS.check_product([k + 1, k, cost.bits() as usize])?;
    let [numerator, denominator] = [cost.numer(), cost.denom()];
    let entry = |row, col| match row {
        _ if row == k => numerator.clone(),
        _ if row == col => integer::ZERO,
        _ => denominator.clone(),
    };
    let matrix = Matrix::try_from_integers(IntMatrix::try_from_fn(k + 1, k, entry)?, cost.denom())?;
    let names = (0..k).map(|class| class.to_string()).chain(["abstain".into()]);
    Ok(Loss::family(matrix, Names::Listed(names.collect()), Names::Indices, class_swaps(k)))
}

/// The negated columns of [`abstain_loss`]: one parameter for each class, which fix the score of
/// abstaining too.
pub fn abstain_scores(k: usize, cost: &Rational) -> Result<Matrix> {
    abstain_loss(k, cost)?.try_scale(&-Rational::ONE)
}
