//! Classification with the option to abstain (Chow 1970).

use super::{Loss, Names, zero_one_loss};
use crate::error::require;
use crate::{Matrix, Rational, Result};

/// The 0-1 loss on `k` classes, with one more prediction in the last row: to abstain, at a fixed
/// `cost`.
pub fn abstain_loss(k: usize, cost: &Rational) -> Result<Loss> {
    require!(k >= 1, "the abstain loss needs at least one class");
    require!(!cost.is_negative(), "the cost of abstaining is {cost}, and must not be negative");
    Matrix::check_size(k.saturating_add(1), k)?;
    crate::limits::MATRIX_BITS.check_product([k + 1, k, cost.bits() as usize])?;
    let classes = zero_one_loss(k)?;
    // The 0-1 loss is symmetric, so a column beside it becomes a row beneath it.
    let matrix = classes.hcat(&Matrix::from_column(&vec![cost.clone(); k])?)?.transpose();
    let names = (0..k).map(|class| class.to_string()).chain(["abstain".into()]);
    Ok(Loss { matrix, predictions: Names::Listed(names.collect()), ..classes })
}

/// The negated columns of [`abstain_loss`]: one parameter for each class, which fix the score of
/// abstaining too.
pub fn abstain_scores(k: usize, cost: &Rational) -> Result<Matrix> {
    Ok(abstain_loss(k, cost)?.scale(&-Rational::ONE))
}
