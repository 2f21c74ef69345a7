//! Calibration functions and their bounds.

use std::rc::Rc;

use super::call::Call;
use super::record::{Builtin, builtin};
use super::setting::setting;
use super::twin::{Twin, has_entries, product, unit_of};
use crate::calibration::{Attained, Bound, Curve, Setting, SymbolicSetting, WorstCase};
use crate::certificate::{self, Certificate};
use crate::error::require;
use crate::lang::value::{SmoothCurve, Value};
use crate::number::FIRST_SEARCH_BITS;
use crate::poly::RationalFunction;
use crate::{Error, Extended, Matrix, Rational, Real, Result, float};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "xi(L, F, i, j, v)",
        "ξ_ij(v) = ‖Lᵀ(vI − P)Δ_ij‖∞, where P projects on the span of F.",
        "xi(zero_one_loss(3), identity(3), 0, 1, 3) == 2",
        |call| Ok(setting(call)?.xi(call.get("i")?, call.get("j")?, &call.get("v")?)?.into()),
    )
    .on_symbols(&["L", "v"], |call| {
        let setting = symbolic_setting(call)?;
        Value::of_symbols(setting.xi(
            call.arithmetic(),
            call.get("i")?,
            call.get("j")?,
            &call.get("v")?,
        )?)
    })
    .in_floats(xi_in_floats),
    builtin(
        "max_xi(L, F, v)",
        "The largest ξ_ij(v) over all pairs.",
        "max_xi(map_loss(3), sort_scores(3), 1) >= level(map_loss(3), sort_scores(3))",
        |call| Ok(setting(call)?.max_xi(&call.get("v")?)?.into()),
    )
    .on_symbols(&["L", "v"], |call| {
        Value::of_symbols(symbolic_setting(call)?.max_xi(call.arithmetic(), &call.get("v")?)?)
    })
    .in_floats(max_xi_in_floats),
    builtin(
        "lower_bound(L, F, eps, v?)",
        "Theorem 3's lower bound on H(ε): Eq. 12, with the best v for each pair, or \
            with the v given. `v=1` is Eq. 13.",
        "lower_bound(map_loss(4), map_scores(4), 3/4, v=1) == 69/5728",
        |call| Ok(bound(call)?.value.into()),
    )
    .on_symbols(&["L", "eps", "v"], bound_of_symbols)
    .in_floats(bound_in_floats)
    .certified_by(bound_certificate),
    builtin(
        "deciding_pair(L, F, eps, v?)",
        "What decides `lower_bound`: a record with its `value`, the pair `i` and `j`, \
            `v`, and the `weight` of ε².",
        "deciding_pair(zero_one_loss(2), identity(2), 1/2).weight == 1/8",
        deciding_pair,
    ),
    builtin(
        "calibration(L, F, eps, ties?, baseline?, surrogate?, link?, margin?, given?)",
        "The calibration function H(ε). `ties` is `\"first\"` (the default) or \
            `\"worst\"`. `baseline` is `\"all\"` (the default) or `\"scores\"`. `surrogate` is a \
            name such as `\"quadratic\"` (the default) or `\"cross_entropy\"`, or a function \
            `phi(f, y)`. `link` is `\"argmax\"` (the default), `\"bayes\"` or a function of f. \
            `margin` and `given` restrict the distributions. See [surrogates](surrogates.md).",
        "calibration(zero_one_loss(3), identity(3), 1/2) == 1/48",
        |call| calibration(&setting(call)?, &call.get("eps")?),
    )
    .on_symbols(&["eps"], |call| on_curve(call, &exact_curve(&setting(call)?)?))
    .in_floats(program_in_floats)
    .certified_by(|call| certificate::calibration(&setting(call)?, &call.get("eps")?)),
    builtin(
        "level(L, F, ties?, baseline?, surrogate?, link?, margin?, given?)",
        "The level η: the largest ε with H(ε) = 0.",
        "level(map_loss(3), sort_scores(3)) == 7/166",
        |call| level(&setting(call)?),
    )
    .in_floats(program_in_floats)
    .certified_by(|call| certificate::level(&setting(call)?)),
    builtin(
        "worst_case(L, F, eps, ties?, baseline?, surrogate?, link?, margin?, given?) | worst_case(L, F, ties?, baseline?, surrogate?, link?, margin?, given?)",
        "What attains H(ε), or the level if there is no `eps`: a record with the \
            `value`, the better prediction `i`, the chosen one `j`, the distribution `q` and the \
            scores `f`. For a smooth surrogate it is a case that comes close.",
        "sum(worst_case(map_loss(3), sort_scores(3), 1/4).q) == 1",
        worst_case,
    ),
    builtin(
        "curve(L, F, ties?, baseline?, surrogate?, link?, margin?, given?)",
        "All of H, as exact quadratic pieces. For a smooth surrogate it has none, and only `at` and \
            `envelope` read it.",
        "at(curve(map_loss(3), sort_scores(3)), 1) == inf",
        curve,
    )
    .certified_by(|call| certificate::curve(&setting(call)?)),
    builtin(
        "bound_curve(L, F)",
        "All of Eq. 12, as exact quadratic pieces.",
        "at(bound_curve(zero_one_loss(2), identity(2)), 1) == 1/8",
        |call| Ok(setting(call)?.bound_curve()?.into()),
    ),
    builtin(
        "at(curve, eps)",
        "The value of a curve.",
        "at(curve(zero_one_loss(2), identity(2)), 1/2) == 1/32",
        |call| match call.get("curve")? {
            Value::SmoothCurve(curve) => calibration(&curve.0, &call.get("eps")?),
            _ => Ok(call.get::<Curve>("curve")?.at(&call.get("eps")?)?.into()),
        },
    )
    .on_symbols(&["eps"], |call| on_curve(call, &call.get("curve")?)),
    builtin(
        "breakpoints(curve)",
        "0, and the end of each piece. The curve is infinite past the last.",
        "breakpoints(curve(zero_one_loss(2), identity(2))) == [0, 1]",
        |call| {
            let curve: Curve = call.get("curve")?;
            let ends = curve.pieces().iter().map(|piece| Real::from(piece.end().clone()).into());
            Ok([0.into()].into_iter().chain::<_>(ends).collect::<Vec<Value>>().into())
        },
    ),
    builtin(
        "pieces(curve)",
        "A record for each piece: it is c₀ + c₁ε + c₂ε² on (`start`, `end`], with \
            `coefficients` c.",
        "pieces(curve(zero_one_loss(2), identity(2)))[0].coefficients == [0, 0, 1/8]",
        |call| Ok(call.get::<Curve>("curve")?.pieces().iter().map(Value::from).collect()),
    ),
    builtin(
        "envelope(L, F, eps, ties?, baseline?, surrogate?, link?, margin?, given?) | envelope(curve, eps)",
        "The convex envelope of H, or of any curve, at ε.",
        "envelope(zero_one_loss(2), identity(2), 1/2) == 1/32",
        |call| {
            let eps = call.get("eps")?;
            Ok(Value::from(match call.optional("curve")? {
                None => setting(call)?.envelope(&eps)?,
                Some(Value::SmoothCurve(curve)) => curve.0.envelope(&eps)?,
                Some(_) => call.get::<Curve>("curve")?.envelope(&eps)?,
            }))
        },
    ),
    builtin(
        "regret_constant(L, F, power?, ties?, baseline?, surrogate?, link?, margin?, given?)",
        "The least c with regret^`power` ≤ c · excess for all scores and distributions, or `inf`. \
            `power` is 1 by default.",
        "regret_constant(zero_one_loss(3), identity(3), power=2) == 12",
        |call| {
            let power = call.optional("power")?.unwrap_or(Rational::ONE);
            Ok(setting(call)?.regret_constant(&power)?.into())
        },
    ),
    builtin(
        "sample_complexity(L, F, eps, radius?, q_max?, ties?, baseline?)",
        "N* of Eq. 10, with the convex envelope of H. `radius` is R and `q_max` is \
            Q_max; both are 1 by default.",
        "sample_complexity(zero_one_loss(4), identity(4), 1) == 36864",
        |call| {
            let or_one = |name| call.optional(name).map(|given| given.unwrap_or(Rational::ONE));
            let (eps, radius, q_max) = (call.get("eps")?, or_one("radius")?, or_one("q_max")?);
            Ok(setting(call)?.sample_complexity(&eps, &radius, &q_max)?.into())
        },
    ),
];

fn symbolic_setting(call: &Call) -> Result<Rc<SymbolicSetting<RationalFunction>>> {
    let loss: Value = call.get("L")?;
    let scores: Matrix = call.get("F")?;
    let setting = match call.environment.last_symbolic.take() {
        Some((last_loss, last_scores, last)) if last_loss.is(&loss) && last_scores == scores => {
            last
        }
        _ => {
            let shape @ [rows, cols] = loss.sides()?;
            call.arithmetic().spend(product(&[rows, rows, cols]) as u64)?;
            SymbolicSetting::new(shape, |row, col| loss.entry(row, col).to(), &scores)?.into()
        }
    };
    call.environment.last_symbolic.set(Some((loss, scores, setting.clone())));
    Ok(setting)
}

fn bound(call: &Call) -> Result<Bound> {
    let (setting, eps) = (setting(call)?, call.get("eps")?);
    match call.optional("v")? {
        Some(v) => setting.lower_bound_at(&eps, &v),
        None => setting.lower_bound(&eps),
    }
}

fn bound_certificate(call: &Call) -> Result<Certificate> {
    match call.optional("v")? {
        Some(v) => certificate::lower_bound_at(&setting(call)?, &call.get("eps")?, &v),
        None => certificate::lower_bound(&setting(call)?, &call.get("eps")?),
    }
}

fn bound_of_symbols(call: &Call) -> Result<Value> {
    let v = call.optional("v")?;
    // The curve has few pieces, where following each pair would split ε many times.
    if v.is_none() && !call.get::<Value>("L")?.is_symbolic() {
        return on_curve(call, &setting(call)?.bound_curve()?);
    }
    let setting = symbolic_setting(call)?;
    Value::of_symbols(setting.lower_bound(call.arithmetic(), &call.get("eps")?, v.as_ref())?)
}

fn on_curve(call: &Call, curve: &Curve) -> Result<Value> {
    Value::of_symbols(curve.at_symbol(call.arithmetic(), &call.get("eps")?)?)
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

fn calibration(setting: &Setting, eps: &Rational) -> Result<Value> {
    Ok(match setting.is_exact() {
        true => setting.calibration(eps)?.value.into(),
        false => setting.real_calibration(eps)?.into(),
    })
}

fn level(setting: &Setting) -> Result<Value> {
    Ok(if setting.is_exact() {
        setting.level()?.value.into()
    } else {
        setting.real_level()?.into()
    })
}

fn curve(call: &Call) -> Result<Value> {
    let setting = setting(call)?;
    if setting.is_exact() {
        return Ok(setting.curve()?.into());
    }
    // A surrogate that does not fit the loss is refused now, and not when the curve is shown.
    setting.enclose_calibration(&Rational::ZERO, FIRST_SEARCH_BITS)?;
    Ok(Value::SmoothCurve(SmoothCurve(setting).into()))
}

fn exact_curve(setting: &Setting) -> Result<Curve> {
    require!(
        setting.is_exact(),
        "a smooth surrogate needs a number for eps, and not a `forall` variable"
    );
    setting.curve()
}

fn worst_case(call: &Call) -> Result<Value> {
    /// The case of a smooth surrogate is within about four digits of the worst.
    const CASE_BITS: u32 = 14;
    let setting = setting(call)?;
    let eps: Option<Rational> = call.optional("eps")?;
    let (value, case) = match &eps {
        Some(eps) if setting.is_exact() => {
            let Attained { value, worst_case, .. } = setting.calibration(eps)?;
            (value.into(), worst_case)
        }
        None if setting.is_exact() => (level(&setting)?, setting.level()?.worst_case),
        Some(eps) => {
            (calibration(&setting, eps)?, setting.enclose_calibration(eps, CASE_BITS)?.worst_case)
        }
        None => (level(&setting)?, setting.enclose_level(CASE_BITS)?.worst_case),
    };
    let Some(WorstCase { pair, q, f, .. }) = case else {
        let what = eps.map_or("the level".to_owned(), |eps| format!("H({eps})"));
        return Err(match value.to::<Extended<Real>>()?.finite().is_some_and(Real::is_searched) {
            true => Error::Undecided(format!(
                "{what} is {}, and no case near it was found",
                value.brief()
            )),
            false => Error::Invalid(format!("{what} is {value}, which has no worst case")),
        });
    };
    Ok(Value::record([
        ("value", value),
        ("i", pair.better.into()),
        ("j", pair.chosen.into()),
        ("q", q.into()),
        ("f", f.into()),
    ]))
}

/// The twin of a function of `L` and `F` that is homogeneous of this degree in the loss and ε.
/// `compute` is given both in the loss's own unit.
fn in_floats(
    call: &Call,
    degree: i32,
    work: impl FnOnce(&Matrix) -> usize,
    compute: impl Fn(&float::Setting, f64) -> Option<f64> + 'static,
) -> Option<Twin> {
    let loss: Matrix = call.get("L").ok()?;
    let scores: Matrix = call.get("F").ok().filter(has_entries)?;
    let size = [loss.rows(), loss.cols()];
    let work = work(&loss);
    let unit = unit_of(&loss);
    let eps = call.float("eps").unwrap_or(0.0) / unit;
    let matrices = [loss, scores.clone()];
    let twin = Twin::decomposing(&scores, work, move |decompositions, shift| {
        Some(vec![compute(decompositions.setting(&matrices)?, eps + shift)? * unit.powi(degree)])
    });
    Some(Twin { size, unit: unit.powi(degree), ..twin })
}

/// The work of so many steps on each pair.
fn over_pairs(steps: usize) -> impl Fn(&Matrix) -> usize {
    move |loss| product(&[loss.rows(), loss.rows(), 8 + loss.cols(), steps])
}

fn xi_in_floats(call: &Call) -> Option<Twin> {
    let [i, j] = [call.get("i").ok()?, call.get("j").ok()?];
    let v = call.float("v")?;
    in_floats(call, 1, Matrix::cols, move |setting, _| Some(setting.xi(i, j, v)))
}

fn max_xi_in_floats(call: &Call) -> Option<Twin> {
    let v = call.float("v")?;
    in_floats(call, 1, over_pairs(2), move |setting, _| Some(setting.max_xi(v)))
}

fn bound_in_floats(call: &Call) -> Option<Twin> {
    let v = call.float("v");
    let work = over_pairs(if v.is_some() { 3 } else { 80 });
    in_floats(call, 2, work, move |setting, eps| Some(setting.lower_bound(eps, v)))
}

/// H, or the level if there is no ε. Which predictions can win a tie is not a question for floats,
/// so the pairs come from the exact side, which also drops those that a symmetry repeats.
#[cfg(feature = "float-solvers")]
fn program_in_floats(call: &Call) -> Option<Twin> {
    let exact = setting(call).ok().filter(Setting::has_bounds)?;
    let pairs: Vec<_> = exact.pairs().ok()?.iter().map(|pair| (pair.better, pair.chosen)).collect();
    let unknowns = exact.loss().cols() + exact.scores().cols();
    let each =
        product(&[exact.loss().rows(), unknowns, 400 + 10 * unknowns]).saturating_add(100_000);
    let work = product(&[pairs.len(), each]);
    let twin = match call.float("eps") {
        Some(_) => {
            in_floats(call, 2, |_| work, move |setting, eps| setting.calibration(&pairs, eps))
        }
        None => in_floats(call, 1, |_| work, move |setting, _| setting.level(&pairs)),
    }?;
    Some(Twin { accuracy: super::twin::Accuracy::Solver, ..twin })
}

#[cfg(not(feature = "float-solvers"))]
fn program_in_floats(_: &Call) -> Option<Twin> {
    None
}
