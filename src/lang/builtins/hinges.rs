//! The risks of the hinge surrogates on one distribution.

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::calibration::Surrogate;
use crate::polyhedral::{Optimum, Polyhedral};
use crate::{Matrix, Rational, Result};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "hinge_risk(L, f, q, surrogate)",
        "The risk of the scores f on the distribution q. The surrogate is \
            `\"crammer_singer\"`, `\"weston_watkins\"` or `\"lee_lin_wahba\"`.",
        "hinge_risk(zero_one_loss(2), [1, 0], [3/4, 1/4], \"crammer_singer\") == 1/2",
        |call| Ok(hinge(call)?.risk(&vector(call, "f")?, &vector(call, "q")?)?.into()),
    ),
    builtin(
        "hinge_optimal_risk(L, F, q, surrogate)",
        "The least risk on q, over the scores in the span of F.",
        "hinge_optimal_risk(zero_one_loss(2), identity(2), [3/4, 1/4], \
            \"weston_watkins\") == 1/2",
        |call| Ok(optimum(call)?.risk.into()),
    ),
    builtin(
        "hinge_optimal_scores(L, F, q, surrogate)",
        "Scores in the span of F with the least risk on q. There may be others.",
        "hinge_optimal_scores(zero_one_loss(2), identity(2), [3/4, 1/4], \
            \"lee_lin_wahba\") == [1, -1]",
        |call| Ok(optimum(call)?.f.into()),
    ),
    builtin(
        "hinge_optimal_margin(L, F, q, i, j, surrogate)",
        "The infimum of `f[i] - f[j]` over all scores with the least risk on q.",
        "hinge_optimal_margin(zero_one_loss(2), identity(2), [1/2, 1/2], 0, 1, \
            \"crammer_singer\") == -1",
        |call| {
            let (scores, q) = (call.get("F")?, vector(call, "q")?);
            Ok(hinge(call)?.optimal_margin(&scores, &q, call.get("i")?, call.get("j")?)?.into())
        },
    ),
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
