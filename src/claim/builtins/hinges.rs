//! The risks of the hinge surrogates on one distribution.

use super::{Builtin, Call};
use crate::calibration::Surrogate;
use crate::polyhedral::{Optimum, Polyhedral};
use crate::{Matrix, Rational, Result};

pub(super) const TABLE: &[Builtin] = &[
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
