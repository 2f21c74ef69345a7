//! Losses beyond those of the paper, and the risks of the hinge surrogates.

use super::{Builtin, Call};
use crate::calibration::Surrogate;
use crate::polyhedral::{Optimum, Polyhedral};
use crate::{Matrix, Rational, Result, loss};

pub(super) const TABLE: &[Builtin] = &[
    Builtin {
        usage: "ordinal_loss(k)",
        summary: "The absolute difference between two of the grades 0…k − 1.",
        example: "ordinal_loss(3)[0] == [0, 1, 2]",
        run: |call| Ok(loss::ordinal_loss(call.get("k")?)?.into()),
    },
    Builtin {
        usage: "ordinal_scores(k)",
        summary: "F(t, s) = 1 where t ≥ s: a constant, and a column for each threshold.",
        example: "ordinal_scores(3)[1] == [1, 1, 0]",
        run: |call| Ok(loss::ordinal_scores(call.get("k")?)?.into()),
    },
    Builtin {
        usage: "abstain_loss(k, cost)",
        summary: "The 0-1 loss on k classes, with a last row for abstaining at a fixed cost.",
        example: "abstain_loss(2, 1/3) == [[0, 1], [1, 0], [1/3, 1/3]]",
        run: |call| Ok(loss::abstain_loss(call.get("k")?, &call.get("cost")?)?.into()),
    },
    Builtin {
        usage: "abstain_scores(k, cost)",
        summary: "The negated columns of the abstain loss: one parameter for each class.",
        example: "abstain_scores(2, 1/3) == -abstain_loss(2, 1/3)",
        run: |call| Ok(loss::abstain_scores(call.get("k")?, &call.get("cost")?)?.into()),
    },
    Builtin {
        usage: "precision_loss(r, k)",
        summary: "One minus precision at k, on r items. The rows are `permutations(r)`, and the \
            columns `bit_vectors(r)`.",
        example: "precision_loss(2, 1) == [[1, 1, 0, 0], [1, 0, 1, 0]]",
        run: |call| Ok(loss::precision_loss(call.get("r")?, call.get("k")?)?.into()),
    },
    Builtin {
        usage: "precision_scores(r, k)",
        summary: "F(σ, p) = 1 where σ(p) ≤ k.",
        example: "precision_scores(3, 2)[1] == [1, 0, 1]",
        run: |call| Ok(loss::precision_scores(call.get("r")?, call.get("k")?)?.into()),
    },
    Builtin {
        usage: "pairwise_loss(r)",
        summary: "Pairwise disagreement on r items. The rows are `permutations(r)`, and the \
            columns the pairs (a, b), a ≠ b, which cost 1 if a comes after b.",
        example: "pairwise_loss(3)[0] == [0, 0, 1, 0, 1, 1]",
        run: |call| Ok(loss::pairwise_loss(call.get("r")?)?.into()),
    },
    Builtin {
        usage: "pairwise_scores(r)",
        summary: "A constant, and for each a < b a column that is 1 where σ(a) < σ(b).",
        example: "pairwise_scores(3)[1] == [1, 1, 1, 0]",
        run: |call| Ok(loss::pairwise_scores(call.get("r")?)?.into()),
    },
    Builtin {
        usage: "f1_loss(s)",
        summary: "One minus the F-measure between two of `bit_vectors(s)`. Two empty sets cost 0.",
        example: "f1_loss(2)[1] == [1, 0, 1, 1/3]",
        run: |call| Ok(loss::f1_loss(call.get("s")?)?.into()),
    },
    Builtin {
        usage: "f1_scores(s)",
        summary: "A column for the empty set, and one for each tag and size: 1 on the sets of \
            that size with that tag.",
        example: "f1_scores(2)[3] == [0, 0, 1, 0, 1]",
        run: |call| Ok(loss::f1_scores(call.get("s")?)?.into()),
    },
    Builtin {
        usage: "jaccard_loss(s)",
        summary: "One minus the intersection over the union of two of `bit_vectors(s)`. Two empty \
            sets cost 0. Only free scores, `identity(2^s)`, span it.",
        example: "jaccard_loss(2)[1] == [1, 0, 1, 1/2]",
        run: |call| Ok(loss::jaccard_loss(call.get("s")?)?.into()),
    },
    Builtin {
        usage: "hinge_risk(L, f, q, surrogate)",
        summary: "The risk of the scores f on the distribution q. The surrogate is \
            `\"crammer_singer\"`, `\"weston_watkins\"` or `\"lee_lin_wahba\"`.",
        example: "hinge_risk(zero_one_loss(2), [1, 0], [3/4, 1/4], \"crammer_singer\") == 1/2",
        run: |call| Ok(hinge(call)?.risk(&vector(call, "f")?, &vector(call, "q")?)?.into()),
    },
    Builtin {
        usage: "hinge_optimal_risk(L, F, q, surrogate)",
        summary: "The least risk on q, over the scores in the span of F.",
        example: "hinge_optimal_risk(zero_one_loss(2), identity(2), [3/4, 1/4], \
            \"weston_watkins\") == 1/2",
        run: |call| Ok(optimum(call)?.risk.into()),
    },
    Builtin {
        usage: "hinge_optimal_scores(L, F, q, surrogate)",
        summary: "Scores in the span of F with the least risk on q. There may be others.",
        example: "hinge_optimal_scores(zero_one_loss(2), identity(2), [3/4, 1/4], \
            \"lee_lin_wahba\") == [1, -1]",
        run: |call| Ok(optimum(call)?.f.into()),
    },
    Builtin {
        usage: "hinge_optimal_margin(L, F, q, i, j, surrogate)",
        summary: "The infimum of `f[i] - f[j]` over all scores with the least risk on q.",
        example: "hinge_optimal_margin(zero_one_loss(2), identity(2), [1/2, 1/2], 0, 1, \
            \"crammer_singer\") == -1",
        run: |call| {
            let (scores, q) = (call.get("F")?, vector(call, "q")?);
            Ok(hinge(call)?.optimal_margin(&scores, &q, call.get("i")?, call.get("j")?)?.into())
        },
    },
];

fn vector(call: &Call, name: &str) -> Result<Vec<Rational>> {
    call.get(name)
}

fn hinge(call: &Call) -> Result<Polyhedral> {
    call.get::<String>("surrogate")?.parse::<Surrogate>()?.polyhedral(&call.get::<Matrix>("L")?)
}

fn optimum(call: &Call) -> Result<Optimum> {
    hinge(call)?.optimum(&call.get("F")?, &vector(call, "q")?)
}
