//! Real functions and real powers in the language.

use super::{judge, verify};
use crate::support::calibrex;

fn assert_true(expressions: &[&str]) {
    for expression in expressions {
        let run = calibrex(&["eval", expression]);
        assert_eq!(run.out, "true\n", "{expression}: {run:?}");
    }
}

#[test]
fn what_is_exact_stays_exact() {
    assert_true(&[
        "[log(1), exp(0), log2(8), log2(sqrt(1/8)), sigmoid(0), tanh(0)] == [0, 1, 3, -3/2, 1/2, 0]",
        "[8^(1/3), (27/8)^(-2/3), 2^(1/2), 4^(3/4)] == [2, 4/9, sqrt(2), sqrt(8)]",
        "[0^0.5, 0^pi, 1^pi, pi^0, (-1)^1e300, (-1)^(1e300 + 1)] == [0, 0, 1, 1, 1, -1]",
        "(2^(1/3))^3 == 2 and (3^(2/5))^(5/4) == sqrt(3) and exp(1)^2 == exp(2)",
        "[sin(pi), cos(pi/3), sin(pi/4), tan(pi/4)] == [0, 1/2, sqrt(2)/2, 1]",
        "sin(10^20 * pi) == 0 and cos(1e99999 * pi + pi) == -1 and sin(pi + 1) == -sin(1)",
        "acos(-1) == pi and atan(1) + acos(0) == 3 * pi / 4 and (2 * pi) / (3 * pi) == 2/3",
        "all(log(exp(x)) == x and exp(log(x)) == x for x in [1e-30, 1/3, 1, 5/4, 4/9, 1000])",
        "log(1/4) == -2 * log(2) and log(1000) / log(10) == 3 and exp(-2 * log(3)) == 1/9",
        "exp(2) - exp(2) == 0 and sin(exp(1) + sqrt(2)) == sin(exp(1) + sqrt(2))",
        "exp(1) + pi == pi + exp(1) and pi * sqrt(2) == sqrt(2) * pi and (sqrt(pi) / 2)^2 == pi / 4",
        "acos(1) == 0 and acos(-1/2) == 2 * pi / 3 and atan(sqrt(3) - 2) == -pi / 12",
        "sin(-1) == -sin(1) and cos(-1) == cos(1) and sigmoid(3) + sigmoid(-3) == 1",
        "exp([[0, 1]]) == [[1, exp(1)]] and map(cos, [0, pi]) == [1, -1]",
    ]);
}

#[test]
fn numbers_that_are_nearly_equal_are_told_apart() {
    assert_true(&[
        "exp(pi) > pi^exp(1) and sin(1e-300) < 1e-300 and exp(1) != exp(1 + 1e-500)",
        "0 < exp(-1e300) < 1e-9999 and f64(exp(-1e300)) == 0 and ceil(exp(-1e300)) == 1",
        "exp(pi * sqrt(163)) < 262537412640768744",
        "2.718281827 < (1 + 1e-9)^1e9 < exp(1) and 0 < 0.5^1e300 < 0.5^1e299",
    ]);
}

#[test]
fn a_function_of_infinity_is_its_limit() {
    assert_true(&[
        "[exp(-inf), expm1(-inf), tanh(-inf), sigmoid(inf), softplus(-inf)] == [0, -1, -1, 1, 0]",
        "[exp(inf), log(inf), cosh(-inf), sinh(-inf), atan(inf)] == [inf, inf, inf, -inf, pi/2]",
        "[2^inf, 2^-inf, 0.5^inf, 0.5^-inf, inf^0.5, inf^-0.5] == [inf, 0, 0, inf, inf, 0]",
    ]);
}

#[test]
fn a_refusal_names_its_cause() {
    for (expression, message) in [
        ("log(0)", "log(0) is undefined: the argument must be above 0"),
        ("log2([1, -1/2])", "log2(-1/2) is undefined"),
        ("log1p(-1)", "must be above -1"),
        ("asin(pi / 3)", "must be between -1 and 1"),
        ("acos(-1 - exp(-1e9))", "must be between -1 and 1"),
        ("tan(-3 * pi / 2)", "an odd multiple of pi/2"),
        ("sin(inf)", "sin(inf) is undefined"),
        ("log(-inf)", "log(-inf) is undefined"),
        ("1^inf", "undefined"),
        ("(-2)^inf", "a negative base"),
        ("(-8)^(1/3)", "a negative base needs an integer exponent"),
        ("(-8)^pi", "a negative base needs an integer exponent"),
        ("0^-0.5", "division by zero"),
        ("exp(1e30)", "the binary exponent"),
        ("1 / exp(-1e30)", "the binary exponent"),
        ("2^1e300", "the binary exponent"),
        ("sin(exp(1e9))", "the argument of sin, cos or tan"),
        ("exp(true)", "true"),
    ] {
        let run = calibrex(&["eval", expression]);
        assert!(run.status == 2 && run.err.contains(message), "{expression}: {run:?}");
    }
}

#[test]
fn a_function_may_take_a_variable() {
    for check in ["exp(x) > 0", "sin(x) < 2", "2^x > 0", "x^(1/3) > 0", "x * pi > x", "x > -pi"] {
        let (status, claim) = judge(&format!("forall x > 0 check {check}"));
        assert_eq!((status, claim["verdict"].as_str()), (0, Some("proved")), "{check}: {claim}");
    }
    assert_eq!(judge("forall x check erfc(x) > 0").1["verdict"], "undecided");
    assert_eq!(judge("forall x check sin(x) > 2").1["verdict"], "refuted");
    assert_eq!(judge("forall x check x^2 + cos(pi) >= log(1) - 1").1["verdict"], "proved");
}

#[test]
fn a_file_keeps_its_own_meaning_of_a_built_in_name() {
    for file in [
        "const pi = 3 fn log(x) = x + 1 claim c check log(pi) == 4",
        "fn pi(n) = 2 * n fn exp(a, b) = a^b claim c check map(pi, [exp(2, 3)]) == [16]",
        "claim c for pi in permutations(2) let gamma = 1, log = 2 check sum(pi) == log + gamma",
        "fn variance(mean, pi) = mean * pi claim c forall pi, gamma check variance(pi, 2) == 2 * pi",
        "fn twice(x) = 2 * x const sin = twice const tan = 5 claim c check sin(tan) == 10",
    ] {
        let run = verify(file, &[]);
        assert_eq!(run.status, 0, "{file}: {run:?}");
    }
}
