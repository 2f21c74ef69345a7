//! Functions of numbers.

use super::{Builtin, Call};
use crate::claim::context::Context;
use crate::claim::value::{Array, Number, Value};
use crate::error::require;
use crate::{Extended, Limit, Rational, Result};

const FACTORIAL: Limit = Limit::new("the argument of a factorial or a binomial", 100_000);

pub(super) const TABLE: &[Builtin] = &[
    Builtin {
        usage: "abs(x)",
        summary: "The magnitude, entry by entry.",
        example: "abs([-1, 2]) == [1, 2]",
        run: |call| each(call, |x| call.context.abs(x)),
    },
    Builtin {
        usage: "floor(x)",
        summary: "The largest integer that is not above x, entry by entry.",
        example: "floor(-1/2) == -1",
        run: |call| each(call, Number::floor),
    },
    Builtin {
        usage: "ceil(x)",
        summary: "The smallest integer that is not below x, entry by entry.",
        example: "ceil(sqrt(2)) == 2",
        run: |call| each(call, |x| Ok(x.negated().floor()?.negated())),
    },
    Builtin {
        usage: "mod(x, m)",
        summary: "`x % m`: the remainder, with the sign of m.",
        example: "mod(-1, 3) == 2",
        run: |call| {
            let modulus = call.get("m")?;
            each(call, |x| call.context.remainder(x, &modulus))
        },
    },
    Builtin {
        usage: "sqrt(x)",
        summary: "The square root, entry by entry.",
        example: "sqrt(8) == 2 * sqrt(2)",
        run: |call| each(call, Number::sqrt),
    },
    Builtin {
        usage: "numerator(x)",
        summary: "The numerator in lowest terms. It carries the sign.",
        example: "numerator(-2/4) == -1",
        run: |call| Ok(Rational::integer(call.get::<Rational>("x")?.numer()).into()),
    },
    Builtin {
        usage: "denominator(x)",
        summary: "The denominator in lowest terms.",
        example: "denominator(0.75) == 4",
        run: |call| Ok(Rational::integer(call.get::<Rational>("x")?.denom()).into()),
    },
    Builtin {
        usage: "factorial(n)",
        summary: "n!",
        example: "factorial(5) == 120",
        run: |call| Ok(factorial(call.get("n")?)?.into()),
    },
    Builtin {
        usage: "binomial(n, k)",
        summary: "The number of ways to choose k of n things.",
        example: "binomial(5, 2) == 10",
        run: binomial,
    },
    Builtin {
        usage: "min(x, …)",
        summary: "The least of several numbers, or of the entries of one list or matrix.",
        example: "min(2, 1/2, 1) == 1/2",
        run: |call| extreme(call, Context::least),
    },
    Builtin {
        usage: "max(x, …)",
        summary: "The largest of several numbers, or of the entries of one list or matrix.",
        example: "max(i * (4 - i) for i in 0..5) == 4",
        run: |call| extreme(call, Context::largest),
    },
    Builtin {
        usage: "indicator(condition)",
        summary: "1 if the condition holds, and 0 if not.",
        example: "indicator(2 > 1) == 1",
        run: |call| Ok(usize::from(call.get::<bool>("condition")?).into()),
    },
    Builtin {
        usage: "f64(x)",
        summary: "The exact value of the nearest double, entry by entry.",
        example: "f64(0.1) == 3602879701896397 / 2^55",
        run: |call| to_float(call, |x| x.to_f64()),
    },
    Builtin {
        usage: "f32(x)",
        summary: "The exact value of the nearest single, entry by entry.",
        example: "f32(0.1) == 13421773 / 2^27",
        run: |call| to_float(call, |x| x.to_f32().map(f64::from)),
    },
];

fn each(call: &Call, function: impl Fn(&Number) -> Result<Number>) -> Result<Value> {
    call.get::<Value>("x")?.map_numbers(&function)
}

fn factorial(n: usize) -> Result<Rational> {
    FACTORIAL.check(n)?;
    Ok((1..=n).map(Rational::from).product())
}

fn binomial(call: &Call) -> Result<Value> {
    let (n, k): (usize, usize) = (call.get("n")?, call.get("k")?);
    let Some(rest) = n.checked_sub(k) else { return Ok(0.into()) };
    let below = factorial(k.min(rest))?;
    Ok(((k.max(rest) + 1..=n).map(Rational::from).product::<Rational>() / below).into())
}

fn extreme(call: &Call, pick: fn(&Context, &[Number]) -> Result<Number>) -> Result<Value> {
    let numbers = match call.each("x").count() {
        1 => call.get::<Array<Number>>("x")?.entries,
        _ => call.each("x").map(Value::to).collect::<Result<_>>()?,
    };
    require!(!numbers.is_empty(), "an empty list has no least or largest entry");
    pick(call.context, &numbers).map(Value::Number)
}

fn to_float(call: &Call, nearest: fn(&crate::Real) -> Result<f64>) -> Result<Value> {
    each(call, |x| match x.exact.extended()? {
        Extended::Finite(real) => Ok(Extended::<Rational>::try_from(nearest(&real)?)?.into()),
        infinite => Ok(infinite.into()),
    })
}
