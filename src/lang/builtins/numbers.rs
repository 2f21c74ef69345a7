//! Functions of numbers.

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::error::require;
use crate::lang::arithmetic::Arithmetic;
use crate::lang::value::{Number, Value};
use crate::{Extended, Limit, Rational, Real, Result};

const FACTORIAL: Limit = Limit::new("the argument of a factorial or a binomial", 100_000);

pub(super) const TABLE: &[Builtin] = &[
    builtin("abs(x)", "The magnitude, entry by entry.", "abs([-1, 2]) == [1, 2]", |call| {
        each(call, |x| call.arithmetic().abs(x))
    }),
    builtin(
        "floor(x)",
        "The largest integer that is not above x, entry by entry.",
        "floor(-1/2) == -1",
        |call| each(call, Number::floor),
    ),
    builtin(
        "ceil(x)",
        "The smallest integer that is not below x, entry by entry.",
        "ceil(sqrt(2)) == 2",
        |call| each(call, |x| Ok(x.negated().floor()?.negated())),
    ),
    builtin(
        "mod(x, m)",
        "`x % m`: the remainder, with the sign of m.",
        "mod(-1, 3) == 2",
        |call| {
            let modulus = call.get("m")?;
            each(call, |x| call.arithmetic().remainder(x, &modulus))
        },
    ),
    builtin("sqrt(x)", "The square root, entry by entry.", "sqrt(8) == 2 * sqrt(2)", |call| {
        each(call, |x| call.arithmetic().sqrt(x))
    }),
    builtin(
        "numerator(x)",
        "The numerator in lowest terms. It carries the sign.",
        "numerator(-2/4) == -1",
        |call| Ok(Rational::integer(call.get::<Rational>("x")?.numer()).into()),
    ),
    builtin(
        "denominator(x)",
        "The denominator in lowest terms.",
        "denominator(0.75) == 4",
        |call| Ok(Rational::integer(call.get::<Rational>("x")?.denom()).into()),
    ),
    builtin("factorial(n)", "n!", "factorial(5) == 120", |call| {
        Ok(factorial(call, call.get("n")?)?.into())
    }),
    builtin(
        "binomial(n, k)",
        "The number of ways to choose k of n things.",
        "binomial(5, 2) == 10",
        binomial,
    ),
    builtin(
        "min(x, …)",
        "The least of several numbers, or of the entries of one list or matrix.",
        "min(2, 1/2, 1) == 1/2",
        |call| extreme(call, Arithmetic::least),
    ),
    builtin(
        "max(x, …)",
        "The largest of several numbers, or of the entries of one list or matrix.",
        "max(i * (4 - i) for i in 0..5) == 4",
        |call| extreme(call, Arithmetic::largest),
    ),
    builtin(
        "indicator(condition)",
        "1 if the condition holds, and 0 if not.",
        "indicator(2 > 1) == 1",
        |call| Ok(usize::from(call.get::<bool>("condition")?).into()),
    ),
    builtin(
        "bounds(x, digits) | bounds(x)",
        "Proved bounds on x: a record with `lower` and `upper`, which are decimals of so many \
            significant digits, 6 by default. Where that many cannot be proved, they are further apart.",
        "bounds(pi, 3).lower == 3.14 and bounds(pi, 3).upper == 3.15",
        bounds,
    ),
];

fn each(call: &Call, function: impl Fn(&Number) -> Result<Number>) -> Result<Value> {
    call.get::<Value>("x")?.map_numbers(&function)
}

fn factorial(call: &Call, n: usize) -> Result<Rational> {
    FACTORIAL.check(n)?;
    call.arithmetic().exert(|| 2 * n as u64)?;
    Ok((1..=n).map(Rational::from).product())
}

fn binomial(call: &Call) -> Result<Value> {
    let (n, k): (usize, usize) = (call.get("n")?, call.get("k")?);
    let Some(rest) = n.checked_sub(k) else { return Ok(0.into()) };
    let below = factorial(call, k.min(rest))?;
    Ok(((k.max(rest) + 1..=n).map(Rational::from).product::<Rational>() / below).into())
}

fn extreme(call: &Call, pick: fn(&Arithmetic, &[Number]) -> Result<Number>) -> Result<Value> {
    let numbers = match call.each("x").count() {
        1 => call.entries("x")?,
        _ => call.each("x").map(Value::to).collect::<Result<_>>()?,
    };
    require!(!numbers.is_empty(), "an empty list has no least or largest entry");
    pick(call.arithmetic(), &numbers).map(Value::Number)
}

fn bounds(call: &Call) -> Result<Value> {
    let digits = call.optional("digits")?.unwrap_or(6);
    let [lower, upper] = match call.get::<Extended<Real>>("x")? {
        Extended::Finite(x) => {
            let bounds = x.bounds(digits)?;
            [bounds.lower(), bounds.upper()].map(|end| Value::from(end.clone()))
        }
        infinite => [infinite.clone().into(), infinite.into()],
    };
    Ok(Value::record([("lower", lower), ("upper", upper)]))
}
