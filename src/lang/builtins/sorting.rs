//! The mAP loss with sort scores, at sizes that cannot be listed.

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::Result;
use crate::lang::value::Value;
use crate::loss::{self, BlockCase, LargestXi};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "sort_xi_entry(pi, omega, y, v)",
        "Entry y of Lᵀ(vI − P)Δ for the mAP loss with sort scores, where Δ = e_π − e_ω, \
            [without listing the rankings](families.md#rankings-too-large-to-list).",
        "sort_xi_entry([1, 3, 2], [1, 2, 3], [1, 1, 0], 1) == 7/104",
        |call| {
            let pi: Vec<usize> = call.get("pi")?;
            let omega: Vec<usize> = call.get("omega")?;
            Ok(loss::sort_xi_entry(&pi, &omega, &call.bits("y")?, &call.get("v")?)?.into())
        },
    ),
    builtin(
        "sort_max_xi(r, v)",
        "The largest such entry on r items: a record with its `value`, and the `pi`, `omega` \
            and `y` that attain it.",
        "sort_max_xi(3, 1).value == max_xi(map_loss(3), sort_scores(3), 1)",
        max_xi,
    ),
    builtin(
        "sort_optimum(Y, weights)",
        "The θ with F_sort θ = −PLq for the mAP loss. The distribution q is on the bit vectors \
            in Y, in proportion to the weights.",
        "sort_scores(2) * sort_optimum([[0, 1]], [1]) == -map_loss(2)[.., 0]",
        |call| {
            let weights: Vec<_> = call.get("weights")?;
            Ok(loss::sort_optimum(&call.bit_rows("Y")?, &weights)?.into())
        },
    ),
    builtin(
        "sort_regret(Y, weights, better, chosen)",
        "The expected mAP loss of the ranking `chosen` minus that of `better`. It is an error \
            unless `chosen` sorts `sort_optimum(Y, weights)` in decreasing order, so it is a \
            lower bound on the level.",
        "sort_regret([[1, 1, 0], [0, 0, 1]], [52, 31], [1, 2, 3], [1, 3, 2]) == 7/166",
        |call| {
            let weights: Vec<_> = call.get("weights")?;
            let better: Vec<usize> = call.get("better")?;
            let chosen: Vec<usize> = call.get("chosen")?;
            Ok(loss::sort_regret(&call.bit_rows("Y")?, &weights, &better, &chosen)?.into())
        },
    ),
    builtin(
        "sort_block_case(r, sizes)",
        "Such a bound on r items, from disjoint labels of these sizes whose optimal scores tie: \
            a record with its `value`, and the `Y`, `q`, `better` and `chosen` that give it.",
        "sort_block_case(3, [2, 1]).value == level(map_loss(3), sort_scores(3))",
        block_case,
    ),
];

fn zeros_and_ones(bits: Vec<bool>) -> Value {
    bits.into_iter().map(|bit| Value::from(usize::from(bit))).collect()
}

fn max_xi(call: &Call) -> Result<Value> {
    let LargestXi { value, pi, omega, relevant } =
        loss::sort_max_xi(call.get("r")?, &call.get("v")?)?;
    Ok(Value::record([
        ("value", value.into()),
        ("pi", pi.into()),
        ("omega", omega.into()),
        ("y", zeros_and_ones(relevant)),
    ]))
}

fn block_case(call: &Call) -> Result<Value> {
    let sizes: Vec<usize> = call.get("sizes")?;
    let BlockCase { value, labels, q, better, chosen } =
        loss::sort_block_case(call.get("r")?, &sizes)?;
    Ok(Value::record([
        ("value", value.into()),
        ("Y", labels.into_iter().map(zeros_and_ones).collect()),
        ("q", q.into()),
        ("better", better.into()),
        ("chosen", chosen.into()),
    ]))
}
