//! The families of losses, with their scores and closed forms.

use super::call::Call;
use super::record::{Builtin, builtin};
use super::twin::Twin;
use crate::float::closed_forms;
use crate::loss;

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "zero_one_loss(k)",
        "The 0-1 loss on k classes.",
        "zero_one_loss(3) == 1 - identity(3)",
        |call| Ok(loss::zero_one_loss(call.get("k")?)?.into()),
    ),
    builtin(
        "hamming_loss(T)",
        "The share of differing bits between vectors of T bits.",
        "hamming_loss(2)[0] == [0, 1/2, 1/2, 1]",
        |call| Ok(loss::hamming_loss(call.get("T")?)?.into()),
    ),
    builtin(
        "hamming_scores(T)",
        "Scores that are affine in the bits: the columns are 1 and each bit.",
        "hamming_scores(1) == [[1, 0], [1, 1]]",
        |call| Ok(loss::hamming_scores(call.get("T")?)?.into()),
    ),
    builtin(
        "map_loss(r)",
        "One minus average precision, on r items (Eq. 15). The rows are \
            `permutations(r)`, and the columns `bit_vectors(r)` without the first.",
        "map_loss(2) == [[1/2, 0, 0], [0, 1/2, 0]]",
        |call| Ok(loss::map_loss(call.get("r")?)?.into()),
    ),
    builtin(
        "map_scores(r)",
        "F_mAP(σ, pq) = 1/max(σ(p), σ(q)) for q ≤ p.",
        "map_scores(2)[0] == [1, 1/2, 1/2]",
        |call| Ok(loss::map_scores(call.get("r")?)?.into()),
    ),
    builtin(
        "sort_scores(r)",
        "F_sort(σ, p) = 1/σ(p).",
        "sort_scores(3)[1] == [1, 1/3, 1/2]",
        |call| Ok(loss::sort_scores(call.get("r")?)?.into()),
    ),
    builtin(
        "sort_gram(r)",
        "The entries of F_sortᵀF_sort on and off its diagonal, in closed form (Lemma \
            11).",
        "sort_gram(2) == [5/4, 1]",
        |call| Ok(loss::sort_gram(call.get("r")?)?.to_vec().into()),
    )
    .in_floats(gram_in_floats),
    builtin(
        "sort_cross(y)",
        "F_sortᵀL(:, y) for the mAP loss and a bit vector y, in closed form (Lemma 12).",
        "sort_cross([0, 1]) == map_loss(2)[.., 0] * sort_scores(2)",
        |call| Ok(loss::sort_cross(&call.bits("y")?)?.into()),
    )
    .in_floats(cross_in_floats),
    builtin(
        "ordinal_loss(k)",
        "The absolute difference between two of the grades 0…k − 1.",
        "ordinal_loss(3)[0] == [0, 1, 2]",
        |call| Ok(loss::ordinal_loss(call.get("k")?)?.into()),
    ),
    builtin(
        "ordinal_scores(k)",
        "F(t, s) = 1 where t ≥ s: a constant, and a column for each threshold.",
        "ordinal_scores(3)[1] == [1, 1, 0]",
        |call| Ok(loss::ordinal_scores(call.get("k")?)?.into()),
    ),
    builtin(
        "abstain_loss(k, cost)",
        "The 0-1 loss on k classes, with a last row for abstaining at a fixed cost.",
        "abstain_loss(2, 1/3) == [[0, 1], [1, 0], [1/3, 1/3]]",
        |call| Ok(loss::abstain_loss(call.get("k")?, &call.get("cost")?)?.into()),
    ),
    builtin(
        "abstain_scores(k, cost)",
        "The negated columns of the abstain loss: one parameter for each class.",
        "abstain_scores(2, 1/3) == -abstain_loss(2, 1/3)",
        |call| Ok(loss::abstain_scores(call.get("k")?, &call.get("cost")?)?.into()),
    ),
    builtin(
        "precision_loss(r, k)",
        "One minus precision at k, on r items. The rows are `permutations(r)`, and the \
            columns `bit_vectors(r)`.",
        "precision_loss(2, 1) == [[1, 1, 0, 0], [1, 0, 1, 0]]",
        |call| Ok(loss::precision_loss(call.get("r")?, call.get("k")?)?.into()),
    ),
    builtin(
        "precision_scores(r, k)",
        "F(σ, p) = 1 where σ(p) ≤ k.",
        "precision_scores(3, 2)[1] == [1, 0, 1]",
        |call| Ok(loss::precision_scores(call.get("r")?, call.get("k")?)?.into()),
    ),
    builtin(
        "pairwise_loss(r)",
        "Pairwise disagreement on r items. The rows are `permutations(r)`, and the \
            columns the pairs (a, b), a ≠ b, which cost 1 if a comes after b.",
        "pairwise_loss(3)[0] == [0, 0, 1, 0, 1, 1]",
        |call| Ok(loss::pairwise_loss(call.get("r")?)?.into()),
    ),
    builtin(
        "pairwise_scores(r)",
        "A constant, and for each a < b a column that is 1 where σ(a) < σ(b).",
        "pairwise_scores(3)[1] == [1, 1, 1, 0]",
        |call| Ok(loss::pairwise_scores(call.get("r")?)?.into()),
    ),
    builtin(
        "f1_loss(s)",
        "One minus the F-measure between two of `bit_vectors(s)`. Two empty sets cost 0.",
        "f1_loss(2)[1] == [1, 0, 1, 1/3]",
        |call| Ok(loss::f1_loss(call.get("s")?)?.into()),
    ),
    builtin(
        "f1_scores(s)",
        "A column for the empty set, and one for each tag and size: 1 on the sets of \
            that size with that tag.",
        "f1_scores(2)[3] == [0, 0, 1, 0, 1]",
        |call| Ok(loss::f1_scores(call.get("s")?)?.into()),
    ),
    builtin(
        "jaccard_loss(s)",
        "One minus the intersection over the union of two of `bit_vectors(s)`. Two empty \
            sets cost 0. Only free scores, `identity(2^s)`, span it.",
        "jaccard_loss(2)[1] == [1, 0, 1, 1/2]",
        |call| Ok(loss::jaccard_loss(call.get("s")?)?.into()),
    ),
];

fn gram_in_floats(call: &Call) -> Option<Twin> {
    let items = call.get("r").ok()?;
    Some(Twin::new([items; 2], items, move |_, _| Some(closed_forms::sort_gram(items).into())))
}

fn cross_in_floats(call: &Call) -> Option<Twin> {
    let bits = call.bits("y").ok().filter(|bits| bits.len() >= 3)?;
    Some(Twin::new([bits.len(), 1], bits.len(), move |_, _| {
        // The factorials can overflow where the result is 0.
        Some(closed_forms::sort_cross(&bits)).filter(|all| all.iter().all(|x| x.is_finite()))
    }))
}
