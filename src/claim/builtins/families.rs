//! The families of losses, with their scores and closed forms.

use std::sync::Arc;

use super::{Builtin, Call};
use crate::claim::value::Value;
use crate::loss::{self, Tree};
use crate::{Rational, Result};

pub(super) const TABLE: &[Builtin] = &[
    Builtin {
        usage: "zero_one_loss(k)",
        summary: "The 0-1 loss on k classes.",
        example: "zero_one_loss(3) == 1 - identity(3)",
        run: |call| Ok(loss::zero_one_loss(call.get("k")?)?.into()),
    },
    Builtin {
        usage: "hamming_loss(T)",
        summary: "The share of differing bits between vectors of T bits.",
        example: "hamming_loss(2)[0] == [0, 1/2, 1/2, 1]",
        run: |call| Ok(loss::hamming_loss(call.get("T")?)?.into()),
    },
    Builtin {
        usage: "hamming_scores(T)",
        summary: "Scores that are affine in the bits: the columns are 1 and each bit.",
        example: "hamming_scores(1) == [[1, 0], [1, 1]]",
        run: |call| Ok(loss::hamming_scores(call.get("T")?)?.into()),
    },
    Builtin {
        usage: "regular_tree(d, alpha)",
        summary: "The tree in which a node at depth s has `d[s]` children, by edges of length \
            `alpha[s]/2`.",
        example: "tree_loss(regular_tree([2], [1])) == zero_one_loss(2)",
        run: |call| Ok(regular_tree(call)?.into()),
    },
    Builtin {
        usage: "tree_loss(d, alpha) | tree_loss(tree)",
        summary: "The length of the path between each two leaves, of `regular_tree(d, alpha)` or \
            of any tree.",
        example: "tree_loss([2, 2], [2/3, 1/3])[0] == [0, 1/3, 1, 1]",
        run: tree_loss,
    },
    Builtin {
        usage: "tree_scores(d, s0) | tree_scores(tree, depth)",
        summary: "Scores that are constant on blocks. A block is the leaves under one node of \
            that depth.",
        example: "tree_scores([2, 2], 1) == [[1, 0], [1, 0], [0, 1], [0, 1]]",
        run: tree_scores,
    },
    Builtin {
        usage: "tree_blocks(d, s0)",
        summary: "The number of blocks, b.",
        example: "tree_blocks([2, 3, 2], 2) == 6",
        run: |call| Ok(loss::tree_blocks(&branching(call)?, call.get("s0")?)?.into()),
    },
    Builtin {
        usage: "tree_max_distance(d, alpha, s0)",
        summary: "η in closed form: the largest distance within a block, if no level has one \
            child.",
        example: "tree_max_distance([2, 2], [2/3, 1/3], 1) == 1/3",
        run: |call| {
            Ok(loss::tree_max_distance(&branching(call)?, &weights(call)?, call.get("s0")?)?.into())
        },
    },
    Builtin {
        usage: "tree_mean_distance(d, alpha, s0)",
        summary: "ρ̄ in closed form: the mean distance from a leaf to those of its block, itself \
            included.",
        example: "tree_mean_distance([2, 2], [2/3, 1/3], 1) == 1/6",
        run: |call| {
            Ok(loss::tree_mean_distance(&branching(call)?, &weights(call)?, call.get("s0")?)?
                .into())
        },
    },
    Builtin {
        usage: "tree_bound(d, alpha, s0, eps)",
        summary: "Eq. 14: a lower bound on H(ε) for a tree loss with block scores.",
        example: "tree_bound([3, 2, 3], [1/5, 3/10, 1/2], 2, 9/10) == 8281/653400",
        run: |call| {
            let (s0, eps) = (call.get("s0")?, call.get("eps")?);
            Ok(loss::tree_bound(&branching(call)?, &weights(call)?, s0, &eps)?.into())
        },
    },
    Builtin {
        usage: "map_loss(r)",
        summary: "One minus average precision, on r items (Eq. 15). The rows are \
            `permutations(r)`, and the columns `bit_vectors(r)` without the first.",
        example: "map_loss(2) == [[1/2, 0, 0], [0, 1/2, 0]]",
        run: |call| Ok(loss::map_loss(call.get("r")?)?.into()),
    },
    Builtin {
        usage: "map_scores(r)",
        summary: "F_mAP(σ, pq) = 1/max(σ(p), σ(q)) for q ≤ p.",
        example: "map_scores(2)[0] == [1, 1/2, 1/2]",
        run: |call| Ok(loss::map_scores(call.get("r")?)?.into()),
    },
    Builtin {
        usage: "sort_scores(r)",
        summary: "F_sort(σ, p) = 1/σ(p).",
        example: "sort_scores(3)[1] == [1, 1/3, 1/2]",
        run: |call| Ok(loss::sort_scores(call.get("r")?)?.into()),
    },
    Builtin {
        usage: "sort_gram(r)",
        summary: "The entries of F_sortᵀF_sort on and off its diagonal, in closed form (Lemma \
            11).",
        example: "sort_gram(2) == [5/4, 1]",
        run: |call| Ok(loss::sort_gram(call.get("r")?)?.to_vec().into()),
    },
    Builtin {
        usage: "sort_cross(y)",
        summary: "F_sortᵀL(:, y) for the mAP loss and a bit vector y, in closed form (Lemma 12).",
        example: "sort_cross([0, 1]) == map_loss(2)[.., 0] * sort_scores(2)",
        run: |call| Ok(loss::sort_cross(&call.bits("y")?)?.into()),
    },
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
];

fn branching(call: &Call) -> Result<Vec<usize>> {
    call.get("d")
}

fn weights(call: &Call) -> Result<Vec<Rational>> {
    call.get("alpha")
}

fn regular_tree(call: &Call) -> Result<Tree> {
    Tree::regular(&branching(call)?, &weights(call)?)
}

fn tree_loss(call: &Call) -> Result<Value> {
    let tree = call.optional("tree")?.map_or_else(|| regular_tree(call).map(Arc::new), Ok)?;
    Ok(loss::tree_loss(&tree)?.into())
}

fn tree_scores(call: &Call) -> Result<Value> {
    let depth = call.optional("depth")?.map_or_else(|| call.get("s0"), Ok)?;
    // Arguments given in order fit both forms.
    let tree = match call.optional("d")? {
        None => call.get("tree")?,
        Some(Value::Tree(tree)) => tree,
        Some(_) => {
            let branching = branching(call)?;
            Arc::new(Tree::regular(&branching, &vec![Rational::ONE; branching.len()])?)
        }
    };
    Ok(loss::tree_scores(&tree, depth)?.into())
}
