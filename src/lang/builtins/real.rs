//! The real functions, which work entry by entry.

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::lang::value::{Number, Value};
use crate::number::Function;
use crate::{Real, Result};

pub(super) const TABLE: &[Builtin] = &[
    builtin("pi", "The number π.", "3.14159 < pi < 3.1416", |_| Ok(Real::pi().into())),
    builtin("exp(x)", "eˣ.", "exp(0) == 1 and 2.718 < exp(1) < 2.719", |call| {
        each(call, Function::Exp)
    }),
    builtin("expm1(x)", "eˣ − 1.", "expm1(1e-300) > 1e-300", |call| each(call, Function::Expm1)),
    builtin("log(x)", "The natural logarithm, for x > 0.", "log(exp(3)) == 3", |call| {
        each(call, Function::Log)
    }),
    builtin("log1p(x)", "log(1 + x), for x > −1.", "log1p(1) == log(2)", |call| {
        each(call, Function::Log1p)
    }),
    builtin("log2(x)", "The logarithm to base 2, for x > 0.", "log2(1/8) == -3", |call| {
        each(call, Function::Log2)
    }),
    builtin("sin(x)", "The sine of an angle in radians.", "sin(pi / 6) == 1/2", |call| {
        each(call, Function::Sin)
    }),
    builtin("cos(x)", "The cosine.", "cos(pi) == -1", |call| each(call, Function::Cos)),
    builtin("tan(x)", "The tangent.", "tan(pi / 3) == sqrt(3)", |call| each(call, Function::Tan)),
    builtin(
        "asin(x)",
        "The angle from −π/2 to π/2 whose sine is x.",
        "asin(1) == pi / 2",
        |call| each(call, Function::Asin),
    ),
    builtin("acos(x)", "The angle from 0 to π whose cosine is x.", "acos(1/2) == pi / 3", |call| {
        each(call, Function::Acos)
    }),
    builtin(
        "atan(x)",
        "The angle between −π/2 and π/2 whose tangent is x.",
        "4 * atan(1) == pi",
        |call| each(call, Function::Atan),
    ),
    builtin("sinh(x)", "The hyperbolic sine.", "1.175 < sinh(1) < 1.176", |call| {
        each(call, Function::Sinh)
    }),
    builtin("cosh(x)", "The hyperbolic cosine.", "cosh(0) == 1", |call| each(call, Function::Cosh)),
    builtin("tanh(x)", "The hyperbolic tangent.", "tanh(1e300) < 1", |call| {
        each(call, Function::Tanh)
    }),
    builtin("sigmoid(x)", "1/(1 + e⁻ˣ).", "sigmoid(0) == 1/2", |call| {
        each(call, Function::Sigmoid)
    }),
    builtin("softplus(x)", "log(1 + eˣ).", "softplus(0) == log(2)", |call| {
        each(call, Function::Softplus)
    }),
    builtin(
        "erf(x)",
        "The error function, (2/√π) ∫₀ˣ exp(−t²) dt.",
        "0.5204 < erf(1/2) < 0.5205",
        |call| each(call, Function::Erf),
    ),
    builtin("erfc(x)", "1 − erf(x).", "0 < erfc(26) < 1e-295", |call| each(call, Function::Erfc)),
    builtin(
        "normal_cdf(x)",
        "The probability that a standard normal variable is below x.",
        "normal_cdf(2) + normal_cdf(-2) == 1",
        |call| each(call, Function::NormalCdf),
    ),
    builtin("gamma(x)", "Γ(x), for any x but 0, −1, −2, …", "gamma(5) == 24", |call| {
        each(call, Function::Gamma)
    }),
    builtin(
        "log_gamma(x)",
        "The logarithm of the magnitude of Γ(x).",
        "log_gamma(3) == log(2)",
        |call| each(call, Function::LogGamma),
    ),
    builtin(
        "gamma_inc(a, x)",
        "The regularised lower incomplete gamma function, for a > 0 and x ≥ 0.",
        "0.5939 < gamma_inc(2, 2) < 0.594",
        |call| incomplete(call, &["a", "x"]),
    ),
    builtin(
        "beta_inc(a, b, x)",
        "The regularised incomplete beta function, for a > 0, b > 0 and 0 ≤ x ≤ 1.",
        "beta_inc(2, 3, 1/2) == 11/16",
        |call| incomplete(call, &["a", "b", "x"]),
    ),
];

fn each(call: &Call, function: Function) -> Result<Value> {
    call.get::<Value>("x")?.map_numbers(&|x| call.arithmetic().function(function, x))
}

fn incomplete(call: &Call, names: &[&str]) -> Result<Value> {
    let arguments = names.iter().map(|name| call.get(name)).collect::<Result<Vec<_>>>()?;
    Value::zip_numbers(&arguments, "arguments", &|numbers| Number::incomplete(&numbers))
}
