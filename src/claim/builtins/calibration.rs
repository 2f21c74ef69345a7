//! Calibration functions and their bounds.

use std::sync::{Mutex, PoisonError};

use super::{Builtin, Call};
use crate::calibration::{Attained, Bound, Curve, Piece, Setting, WorstCase};
use crate::claim::value::Value;
use crate::loss::Loss;
use crate::{Error, Matrix, Rational, Real, Result};

pub(super) const TABLE: &[Builtin] = &[
    Builtin {
        usage: "xi(L, F, i, j, v)",
        summary: "ξ_ij(v) = ‖Lᵀ(vI − P)Δ_ij‖∞, where P projects on the span of F.",
        example: "xi(zero_one_loss(3), identity(3), 0, 1, 3) == 2",
        run: |call| Ok(setting(call)?.xi(call.get("i")?, call.get("j")?, &call.get("v")?)?.into()),
    },
    Builtin {
        usage: "max_xi(L, F, v)",
        summary: "The largest ξ_ij(v) over all pairs.",
        example: "max_xi(map_loss(3), sort_scores(3), 1) >= level(map_loss(3), sort_scores(3))",
        run: |call| Ok(setting(call)?.max_xi(&call.get("v")?)?.into()),
    },
    Builtin {
        usage: "lower_bound(L, F, eps, v?)",
        summary: "Theorem 3's lower bound on H(ε): Eq. 12, with the best v for each pair, or \
            with the v given. `v=1` is Eq. 13.",
        example: "lower_bound(map_loss(4), map_scores(4), 3/4, v=1) == 69/5728",
        run: |call| Ok(bound(call)?.value.into()),
    },
    Builtin {
        usage: "deciding_pair(L, F, eps, v?)",
        summary: "What decides `lower_bound`: a record with its `value`, the pair `i` and `j`, \
            `v`, and the `weight` of ε².",
        example: "deciding_pair(zero_one_loss(2), identity(2), 1/2).weight == 1/8",
        run: deciding_pair,
    },
    Builtin {
        usage: "calibration(L, F, eps, ties?, baseline?, surrogate?)",
        summary: "The calibration function H(ε). `ties` is `\"first\"` (the default) or \
            `\"worst\"`. `baseline` is `\"all\"` (the default) or `\"scores\"`. `surrogate` is \
            `\"quadratic\"` (the default), `\"crammer_singer\"`, `\"weston_watkins\"` or \
            `\"lee_lin_wahba\"`.",
        example: "calibration(zero_one_loss(3), identity(3), 1/2) == 1/48",
        run: |call| Ok(setting(call)?.calibration(&call.get("eps")?)?.value.into()),
    },
    Builtin {
        usage: "level(L, F, ties?, baseline?, surrogate?)",
        summary: "The level η: the largest ε with H(ε) = 0.",
        example: "level(map_loss(3), sort_scores(3)) == 7/166",
        run: |call| Ok(setting(call)?.level()?.value.into()),
    },
    Builtin {
        usage: "worst_case(L, F, eps, ties?, baseline?, surrogate?) | worst_case(L, F, ties?, baseline?, surrogate?)",
        summary: "What attains H(ε), or the level if there is no `eps`: a record with the \
            `value`, the better prediction `i`, the chosen one `j`, the distribution `q` and the \
            scores `f`.",
        example: "sum(worst_case(map_loss(3), sort_scores(3), 1/4).q) == 1",
        run: worst_case,
    },
    Builtin {
        usage: "curve(L, F, ties?, baseline?, surrogate?)",
        summary: "All of H, as exact quadratic pieces.",
        example: "at(curve(map_loss(3), sort_scores(3)), 1) == inf",
        run: |call| Ok(setting(call)?.curve()?.into()),
    },
    Builtin {
        usage: "bound_curve(L, F)",
        summary: "All of Eq. 12, as exact quadratic pieces.",
        example: "at(bound_curve(zero_one_loss(2), identity(2)), 1) == 1/8",
        run: |call| Ok(setting(call)?.bound_curve()?.into()),
    },
    Builtin {
        usage: "at(curve, eps)",
        summary: "The value of a curve.",
        example: "at(curve(zero_one_loss(2), identity(2)), 1/2) == 1/32",
        run: |call| Ok(call.get::<Curve>("curve")?.at(&call.get("eps")?)?.into()),
    },
    Builtin {
        usage: "breakpoints(curve)",
        summary: "0, and the end of each piece. The curve is infinite past the last.",
        example: "breakpoints(curve(zero_one_loss(2), identity(2))) == [0, 1]",
        run: |call| {
            let curve: Curve = call.get("curve")?;
            let ends = curve.pieces().iter().map(|piece| Real::from(piece.end().clone()).into());
            Ok([0.into()].into_iter().chain::<_>(ends).collect::<Vec<Value>>().into())
        },
    },
    Builtin {
        usage: "pieces(curve)",
        summary: "A record for each piece: it is c₀ + c₁ε + c₂ε² on (`start`, `end`], with \
            `coefficients` c.",
        example: "pieces(curve(zero_one_loss(2), identity(2)))[0].coefficients == [0, 0, 1/8]",
        run: |call| Ok(call.get::<Curve>("curve")?.pieces().iter().map(Value::from).collect()),
    },
    Builtin {
        usage: "envelope(L, F, eps, ties?, baseline?, surrogate?) | envelope(curve, eps)",
        summary: "The convex envelope of H, or of any curve, at ε.",
        example: "envelope(zero_one_loss(2), identity(2), 1/2) == 1/32",
        run: |call| {
            let curve = call.optional("curve")?.map_or_else(|| setting(call)?.curve(), Ok)?;
            Ok(curve.envelope(&call.get("eps")?)?.into())
        },
    },
    Builtin {
        usage: "sample_complexity(L, F, eps, radius?, q_max?, ties?, baseline?)",
        summary: "N* of Eq. 10, with the convex envelope of H. `radius` is R and `q_max` is \
            Q_max; both are 1 by default.",
        example: "sample_complexity(zero_one_loss(4), identity(4), 1) == 36864",
        run: |call| {
            let or_one = |name| call.optional(name).map(|given| given.unwrap_or(Rational::ONE));
            let (eps, radius, q_max) = (call.get("eps")?, or_one("radius")?, or_one("q_max")?);
            Ok(setting(call)?.sample_complexity(&eps, &radius, &q_max)?.into())
        },
    },
];

/// The settings used last, newest first. Claims ask many questions of one setting in a row.
static RECENT: Mutex<Vec<Setting>> = Mutex::new(Vec::new());
const RECENT_SETTINGS: usize = 64;
const RECENT_ENTRIES: usize = 4_000_000;

/// The setting that the arguments `L` and `F` and the conventions describe.
pub(in crate::claim) fn setting(call: &Call) -> Result<Setting> {
    let (loss, scores): (Loss, Matrix) = (call.get("L")?, call.get("F")?);
    let ties = call.parsed("ties")?.unwrap_or_default();
    let baseline = call.parsed("baseline")?.unwrap_or_default();
    let surrogate = call.parsed("surrogate")?.unwrap_or_default();
    let same_matrices = |known: &Setting| {
        known.loss().offered_symmetries().len() == loss.offered_symmetries().len()
            && known.loss().matrix() == loss.matrix()
            && *known.scores() == scores
    };
    let same_conventions = |known: &Setting| {
        (known.ties(), known.baseline(), known.surrogate()) == (ties, baseline, &surrogate)
    };
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let related = {
        let mut recent = recent();
        if let Some(at) =
            recent.iter().position(|known| same_conventions(known) && same_matrices(known))
        {
            recent[..=at].rotate_right(1);
            return Ok(recent[0].clone().with_progress(call.context.progress));
        }
        recent.iter().find(|known| same_matrices(known)).cloned()
    };
    let setting = related.map_or_else(|| Setting::new(&loss, &scores), Ok)?;
    let setting = setting.with_ties(ties).with_baseline(baseline).with_surrogate(surrogate);
    let (mut recent, mut entries) = (recent(), 0);
    recent.truncate(RECENT_SETTINGS - 1);
    recent.retain(|known| {
        entries += known.loss().rows() * (known.loss().cols() + known.scores().cols());
        entries <= RECENT_ENTRIES
    });
    recent.insert(0, setting.clone());
    Ok(setting.with_progress(call.context.progress))
}

fn bound(call: &Call) -> Result<Bound> {
    let (setting, eps) = (setting(call)?, call.get("eps")?);
    match call.optional("v")? {
        Some(v) => setting.lower_bound_at(&eps, &v),
        None => setting.lower_bound(&eps),
    }
}

fn deciding_pair(call: &Call) -> Result<Value> {
    let Bound { value, pair, v, weight, .. } = bound(call)?;
    let pair = pair.ok_or_else(|| Error::Invalid("one prediction makes no pair".into()))?;
    Ok(Value::record([
        ("value", value.into()),
        ("i", pair.better.into()),
        ("j", pair.chosen.into()),
        ("v", v.into()),
        ("weight", weight.into()),
    ]))
}

fn worst_case(call: &Call) -> Result<Value> {
    fn record(attained: Attained<impl Into<Value>>, what: &str) -> Result<Value> {
        let value = attained.value.into();
        let nothing = || Error::Invalid(format!("{what} is {value}, which has no worst case"));
        let WorstCase { pair, q, f, .. } = attained.worst_case.ok_or_else(nothing)?;
        Ok(Value::record([
            ("value", value),
            ("i", pair.better.into()),
            ("j", pair.chosen.into()),
            ("q", q.into()),
            ("f", f.into()),
        ]))
    }
    match call.optional("eps")? {
        Some(eps) => record(setting(call)?.calibration(&eps)?, &format!("H({eps})")),
        None => record(setting(call)?.level()?, "the level"),
    }
}

impl From<&Piece> for Value {
    fn from(piece: &Piece) -> Self {
        Self::record([
            ("start", Real::from(piece.start().clone()).into()),
            ("end", Real::from(piece.end().clone()).into()),
            ("coefficients", piece.coefficients().to_vec().into()),
        ])
    }
}
