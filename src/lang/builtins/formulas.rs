//! Functions of vectors for learning and statistics, and gradients.

use std::iter::once;

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::formula::{self, Traced};
use crate::lang::arithmetic::learning;
use crate::lang::value::{Array, FromValue, Number, Scalar, Value};
use crate::poly::RationalFunction;
use crate::{Error, Extended, Rational, Result};

pub(super) const LEARNING: &[Builtin] = &[
    builtin(
        "logsumexp(x)",
        "log Σ exp(xᵢ). An entry may be `-inf`.",
        "logsumexp([-inf, 0, 0]) == log(2)",
        |call| traced(call, || Ok(formula::logsumexp(&vector(call, "x")?))),
    )
    .on_symbols(&["x"], |call| {
        Ok(learning::logsumexp(call.arithmetic(), &call.get::<Vec<_>>("x")?)?.into())
    }),
    builtin(
        "softmax(x)",
        "exp(xᵢ) / Σ exp(xⱼ).",
        "softmax([0, log(3)]) == [1/4, 3/4]",
        |call| traced(call, || Ok(formula::softmax(&vector(call, "x")?))),
    )
    .on_symbols(&["x"], |call| {
        Ok(learning::softmax(call.arithmetic(), &call.get::<Vec<_>>("x")?)?.into())
    }),
    builtin("log_softmax(x)", "x − logsumexp(x).", "log_softmax([5, 5])[0] == -log(2)", |call| {
        traced(call, || Ok(formula::log_softmax(&vector(call, "x")?)))
    })
    .on_symbols(&["x"], |call| {
        Ok(learning::log_softmax(call.arithmetic(), &call.get::<Vec<_>>("x")?)?.into())
    }),
    builtin(
        "sparsemax(x)",
        "The probability vector nearest to x.",
        "sparsemax([1, 1/2, -1]) == [3/4, 1/4, 0]",
        |call| traced(call, || Ok(formula::sparsemax(&vector(call, "x")?))),
    )
    .on_symbols(&["x"], |call| {
        let extended = |entry: Number| match entry.exact {
            Scalar::Infinite { positive: true } => Ok(Extended::Infinity),
            Scalar::Infinite { positive: false } => Ok(Extended::NegativeInfinity),
            finite => finite.symbolic().map(Extended::Finite),
        };
        let entries: Result<Vec<_>> =
            call.get::<Vec<Number>>("x")?.into_iter().map(extended).collect();
        let projection = formula::sparsemax_of(call.arithmetic(), &entries?)?;
        Value::try_list(projection.into_iter().map(Value::of_symbols))
    }),
    builtin(
        "cross_entropy(logits, label)",
        "logsumexp(logits) − logits[label].",
        "cross_entropy([0, 0, 0], 2) == log(3)",
        |call| {
            traced(call, || {
                Ok(formula::cross_entropy(&vector(call, "logits")?, call.get("label")?))
            })
        },
    )
    .on_symbols(&["logits"], |call| {
        let logits: Vec<_> = call.get("logits")?;
        Ok(learning::cross_entropy(call.arithmetic(), &logits, call.get("label")?)?.into())
    }),
    builtin(
        "entropy(p)",
        "−Σ pᵢ log pᵢ, with 0·log 0 = 0. It does not scale p to sum to 1.",
        "entropy([1/2, 1/2, 0]) == log(2)",
        |call| traced(call, || Ok(formula::entropy(&vector(call, "p")?))),
    )
    .on_symbols(&["p"], |call| {
        let p: Vec<_> = call.get("p")?;
        let ones = vec![Rational::ONE.into(); p.len()];
        Ok(learning::kl(call.arithmetic(), &p, &ones)?.negated().into())
    }),
    builtin(
        "kl(p, q)",
        "Σ pᵢ log(pᵢ/qᵢ), with 0·log 0 = 0. It is `inf` if some qᵢ is 0 where pᵢ is not.",
        "kl([1, 0], [1/2, 1/2]) == log(2)",
        |call| traced(call, || Ok(formula::kl(&vector(call, "p")?, &vector(call, "q")?))),
    )
    .on_symbols(&["p", "q"], |call| {
        let [p, q]: [Vec<_>; 2] = [call.get("p")?, call.get("q")?];
        Ok(learning::kl(call.arithmetic(), &p, &q)?.into())
    }),
    builtin(
        "gradient(f, x, …)",
        "The gradient of the function named f at x, which is a number, a vector or a matrix. \
            Further arguments go to f, and are held fixed. At a kink it is an error.",
        "gradient(logsumexp, [0, log(3)]) == [1/4, 3/4]",
        |call| {
            let arguments = call.each("x").cloned().collect();
            traced(call, || gradient(call.function("f")?, arguments))
        },
    ),
];

pub(super) const STATISTICS: &[Builtin] = &[
    builtin("mean(x)", "The mean of a vector.", "mean([1, 2, 6]) == 3", |call| {
        traced(call, || Ok(formula::mean(&vector(call, "x")?)))
    })
    .on_symbols(&["x"], |call| Value::of_symbols(formula::mean_of(&symbols(call, "x")?)?)),
    builtin(
        "variance(x, ddof?) | variance(x, ddof)",
        "Σ (xᵢ − mean)² / (n − ddof). `ddof` is 0 by default, as in `numpy.var`.",
        "variance([1, 2, 6], ddof=1) == 7",
        |call| traced(call, || Ok(formula::variance(&vector(call, "x")?, ddof(call, 0)?))),
    )
    .on_symbols(&["x"], |call| {
        Value::of_symbols(formula::variance_of(&symbols(call, "x")?, ddof(call, 0)?)?)
    }),
    builtin(
        "covariance(x, y, ddof?) | covariance(x, y, ddof)",
        "Σ (xᵢ − mean x)(yᵢ − mean y) / (n − ddof). `ddof` is 1 by default, as in `numpy.cov`.",
        "covariance([1, 2, 6], [1, 0, 2]) == 2",
        |call| {
            traced(call, || {
                Ok(formula::covariance(&vector(call, "x")?, &vector(call, "y")?, ddof(call, 1)?))
            })
        },
    )
    .on_symbols(&["x", "y"], |call| {
        let [x, y] = [symbols(call, "x")?, symbols(call, "y")?];
        Value::of_symbols(formula::covariance_of(&x, &y, ddof(call, 1)?)?)
    }),
    builtin(
        "correlation(x, y)",
        "Pearson's correlation. It is an error if a vector is constant.",
        "correlation([1, 2, 3], [1, 0, 2]) == 1/2",
        |call| traced(call, || Ok(formula::correlation(&vector(call, "x")?, &vector(call, "y")?))),
    ),
    builtin(
        "quantile(x, p)",
        "The quantile at p from 0 to 1, by linear interpolation, as in `numpy.quantile`.",
        "quantile([4, 1, 2, 8], 1/2) == 3",
        |call| {
            traced(call, || Ok(formula::quantile(&vector(call, "x")?, call.get::<Traced>("p")?)))
        },
    )
    .on_symbols(&["x", "p"], |call| {
        let quantile =
            formula::quantile_of(call.arithmetic(), &symbols(call, "x")?, &call.get("p")?);
        Value::of_symbols(quantile?)
    }),
];

fn vector(call: &Call, name: &str) -> Result<Vec<Traced>> {
    call.get(name)
}

fn symbols(call: &Call, name: &str) -> Result<Vec<RationalFunction>> {
    call.get(name)
}

fn ddof(call: &Call, default: usize) -> Result<usize> {
    Ok(call.optional("ddof")?.unwrap_or(default))
}

/// Runs a formula: as part of the one that is running if an argument is traced, and otherwise by
/// itself, for a plain value.
fn traced<T: Into<Value>>(call: &Call, formula: impl FnOnce() -> Result<T>) -> Result<Value> {
    if !call.is_traced() {
        return formula::record(|| formula()?.into().untraced());
    }
    // A lack of value travels on like a NaN, but a misfit of shapes is the caller's mistake.
    formula()?.into().map_numbers(&|number| match number.exact.traced()?.known().value {
        Err(misfit @ Error::Shape(_)) => Err(misfit),
        _ => Ok(number.clone()),
    })
}

/// The gradient of a function in the first of its arguments. A formula must be running.
pub(crate) fn gradient(
    function: impl Fn(Vec<Value>) -> Result<Value>,
    arguments: Vec<Value>,
) -> Result<Value> {
    let (x, fixed) = arguments.split_first().expect("a gradient has a variable");
    let Array { shape, entries } = Array::<Traced>::from_value(x)?;
    let shaped = |entries: &[Traced]| Value::nested(&shape, &mut entries.iter().map(|&x| x.into()));
    let on_entries = |entries: &[Traced]| match function(
        once(shaped(entries)?).chain(fixed.iter().cloned()).collect(),
    )? {
        number @ Value::Number(_) => number.to(),
        other => Err(other.mismatch("a function that gives one number")),
    };
    shaped(&formula::try_gradient(on_entries, &entries)?)
}
