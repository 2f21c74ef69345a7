//! Eigenvalues, singular values and condition numbers.

use super::Builtin;
use crate::spectrum;

pub(super) const TABLE: &[Builtin] = &[
    Builtin {
        usage: "singular_values(A)",
        summary: "The singular values, largest first. One whose square is rational is exact; the \
            others are refined as far as a comparison needs.",
        example: "singular_values([[1, 1], [1, -1], [0, 0]]) == [sqrt(2), sqrt(2)]",
        run: |call| Ok(spectrum::singular_values(&call.get("A")?)?.into()),
    },
    Builtin {
        usage: "eigenvalues(A)",
        summary: "The eigenvalues of a symmetric matrix, largest first, each as often as it occurs.",
        example: "eigenvalues(zero_one_loss(3)) == [2, -1, -1]",
        run: |call| Ok(spectrum::eigenvalues(&call.get("A")?)?.into()),
    },
    Builtin {
        usage: "cond(A)",
        summary: "The largest singular value over the smallest: `inf` unless A has full rank.",
        example: "cond(sort_scores(3))^2 == 121/13",
        run: |call| Ok(spectrum::cond(&call.get("A")?)?.into()),
    },
];
