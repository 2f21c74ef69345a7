//! Eigenvalues, singular values and condition numbers.

use super::record::{Builtin, builtin};
use crate::spectrum;

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "singular_values(A)",
        "The singular values, largest first. One whose square is rational is exact; the \
            others are refined as far as a comparison needs.",
        "singular_values([[1, 1], [1, -1], [0, 0]]) == [sqrt(2), sqrt(2)]",
        |call| Ok(spectrum::singular_values(&call.get("A")?)?.into()),
    ),
    builtin(
        "eigenvalues(A)",
        "The eigenvalues of a symmetric matrix, largest first, each as often as it occurs.",
        "eigenvalues(zero_one_loss(3)) == [2, -1, -1]",
        |call| Ok(spectrum::eigenvalues(&call.get("A")?)?.into()),
    ),
    builtin(
        "cond(A)",
        "The largest singular value over the smallest: `inf` unless A has full rank.",
        "cond(sort_scores(3))^2 == 121/13",
        |call| Ok(spectrum::cond(&call.get("A")?)?.into()),
    ),
];
