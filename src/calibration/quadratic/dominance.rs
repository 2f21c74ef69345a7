//! The pairs that may attain a positive level, for a loss with many predictions and few labels.
//!
//! The optimal scores −PLq and the task risks Lq are linear in q. So a prediction is never chosen
//! if another has a higher score on every label. And it never gives the largest gap as the better
//! one if another that may be better has a lower loss on every label.

use std::borrow::Cow;

use itertools::{Itertools, zip_eq};

use crate::calibration::outcome::Pair;
use crate::calibration::problem::Problem;
use crate::linalg::IntMatrix;
use crate::number::Integer;
use crate::{Result, control};

/// With fewer predictions, in all or for each label, there is too little to gain.
const FEWEST_PREDICTIONS: usize = 64;
const FEWEST_FOR_EACH_LABEL: usize = 8;

/// For each row, whether none that may beat it is lower in every column.
fn unbeaten(matrix: &IntMatrix, may_beat: impl Fn(usize) -> bool) -> Result<Vec<bool>> {
    let rows = (0..matrix.rows()).map(|row| matrix.row(row)).collect_vec();
    let mut is_unbeaten = vec![false; rows.len()];
    let mut front: Vec<&[Integer]> = Vec::new();
    // A row that beats another has a lower sum, and so comes first.
    for row in (0..rows.len()).sorted_by_cached_key(|&row| rows[row].iter().sum::<Integer>()) {
        control::poll()?;
        let beats = |other: &&[Integer]| zip_eq(*other, &rows[row]).all(|(other, own)| other < own);
        is_unbeaten[row] = !front.iter().any(beats);
        if is_unbeaten[row] && may_beat(row) {
            front.push(&rows[row]);
        }
    }
    Ok(is_unbeaten)
}

/// In the order of the problem's own pairs.
pub(super) fn contenders(problem: &Problem) -> Result<Cow<'_, [Pair]>> {
    let geometry = problem.geometry();
    let (k, m) = (geometry.predictions(), geometry.labels());
    if k < FEWEST_PREDICTIONS.max(FEWEST_FOR_EACH_LABEL * m) || !problem.symmetries()?.is_empty() {
        return problem.pairs().map(Cow::Borrowed);
    }
    let contest = problem.contest()?;
    let [projected] =
        geometry.basis_transposed.transposed_times([geometry.projected_loss.numerators()])?;
    let may_win = unbeaten(&projected, |_| true)?;
    let may_be_best = unbeaten(geometry.loss.numerators(), |row| contest.is_baseline_for_all(row))?;
    contest.pairs_among(&[], |row| may_win[row], |row| may_be_best[row]).map(Cow::Owned)
}
