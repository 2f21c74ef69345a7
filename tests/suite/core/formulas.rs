//! Exact values and gradients of formulas written in Rust.

use calibrex::formula::{self, Traced};
use calibrex::{Error, Extended, Rational, Real};
use num_traits::Float;

type Scalar = fn(Traced) -> Traced;
type OfVector = fn(&[Traced]) -> Traced;
type InFloats = fn(f64) -> f64;

fn slope(function: Scalar, x: f64) -> Result<Real, Error> {
    Ok(formula::gradient_at(|x| function(x[0]), &[x])?.remove(0))
}

fn exact(x: &Rational, function: impl Fn(Traced) -> Traced) -> Real {
    formula::value(x, function).unwrap().finite().unwrap().clone()
}

/// A central difference with a step of 2⁻¹⁰⁰ is right to about 60 digits.
#[track_caller]
fn assert_matches_difference(name: &str, function: impl Fn(Traced) -> Traced + Copy, x: f64) {
    let step = Rational::from(2).pow(-100).unwrap();
    let x = Rational::try_from(x).unwrap();
    let rise = exact(&(&x + &step), function) - exact(&(&x - &step), function);
    let difference = rise / Real::from(&step + &step);
    let derivative = exact(&x, |x| formula::derivative(function, x));
    assert_eq!(derivative.to_decimal(40), difference.to_decimal(40), "{name} at {x}");
}

const FUNCTIONS: &[(&str, Scalar, InFloats)] = &[
    ("exp", Traced::exp, f64::exp),
    ("exp_m1", Traced::exp_m1, f64::exp_m1),
    ("exp2", Float::exp2, f64::exp2),
    ("ln", Traced::ln, f64::ln),
    ("ln_1p", Traced::ln_1p, f64::ln_1p),
    ("log2", Traced::log2, f64::log2),
    ("log10", Float::log10, f64::log10),
    ("sqrt", Traced::sqrt, f64::sqrt),
    ("cbrt", |x| (-x).cbrt(), |x| (-x).cbrt()),
    ("sin", Traced::sin, f64::sin),
    ("cos", Traced::cos, f64::cos),
    ("tan", Traced::tan, f64::tan),
    ("asin", Traced::asin, f64::asin),
    ("acos", Traced::acos, f64::acos),
    ("atan", Traced::atan, f64::atan),
    ("sinh", Traced::sinh, f64::sinh),
    ("cosh", Traced::cosh, f64::cosh),
    ("tanh", Traced::tanh, f64::tanh),
    ("asinh", |x| (-x).asinh(), |x| (-x).asinh()),
    ("acosh", |x| (x + 1.0).acosh(), |x| (x + 1.0).acosh()),
    ("atanh", Float::atanh, f64::atanh),
    ("atan2", |x| x.atan2(0.25 - x), |x| x.atan2(0.25 - x)),
    ("atan2 below", |x| (-x).atan2(-2.0 * x * x), |x| (-x).atan2(-2.0 * x * x)),
    ("sigmoid", Traced::sigmoid, |x| 1.0 / (1.0 + (-x).exp())),
    ("softplus", Traced::softplus, |x| x.exp().ln_1p()),
    ("powf", |x| x.powf(x + 1.0), |x| x.powf(x + 1.0)),
    ("powi", |x| (-x).powi(-3), |x| (-x).powi(-3)),
    ("fract", |x| (-7.0 * x).fract(), |x| (-7.0 * x).fract()),
    ("round", |x| (-7.0 * x).round() * x, |x| (-7.0 * x).round() * x),
    ("remainder", |x| (-7.0 * x) % (x + 1.0), |x| (-7.0 * x) % (x + 1.0)),
];

#[test]
fn each_function_agrees_with_floats_and_its_derivatives_with_differences() {
    for &(name, traced, float) in FUNCTIONS {
        for x in [0.015625, 0.375, 0.8125] {
            let value = exact(&Rational::try_from(x).unwrap(), traced).to_f64().unwrap();
            assert!((value - float(x)).abs() <= 1e-13 * value.abs(), "{name}({x}) = {value}");
            assert_matches_difference(name, traced, x);
            if !["fract", "round", "remainder"].contains(&name) {
                assert_matches_difference(name, |x| formula::derivative(traced, x), x);
            }
        }
    }
}

#[test]
fn the_gradients_of_vector_functions_match_differences() {
    let functions: [(&str, OfVector); 9] = [
        ("logsumexp", formula::logsumexp),
        ("softmax", |x| formula::softmax(x)[1]),
        ("cross_entropy", |x| formula::cross_entropy(x, 2)),
        ("sparsemax", |x| formula::sparsemax(x)[2].exp() * x.iter().product::<Traced>()),
        ("entropy", formula::entropy),
        ("kl", |x| formula::kl(&x[..2], &x[2..])),
        ("variance", |x| formula::variance(x, 1).ln()),
        ("correlation", |x| formula::correlation(&x[..3], &x[1..])),
        ("quantile", |x| formula::quantile(x, 0.375) * x.iter().product::<Traced>()),
    ];
    let point = [0.25, 0.05, 0.9, 0.7];
    for (name, function) in functions {
        let gradient = formula::gradient_at(function, &point).unwrap();
        for (at, slope) in gradient.iter().enumerate() {
            let along = |x: Traced| {
                let mut point = point.map(Traced::from);
                point[at] = x;
                function(&point)
            };
            assert_matches_difference(name, along, point[at]);
            let partial = exact(&point[at].try_into().unwrap(), |x| formula::derivative(along, x));
            assert_eq!(slope.to_decimal(40), partial.to_decimal(40), "{name}");
        }
    }
}

#[test]
fn a_kink_a_jump_and_an_infinite_slope_are_named() {
    let cases: [(Scalar, f64, &str); 7] = [
        (Traced::abs, 0.0, "a kink"),
        (|x| (1.0 - x).max(0.0), 1.0, "a kink"),
        (|x| if x > 2.0 { x * x } else { 2.0 * x }, 2.0, "a kink"),
        (|x| x * x.signum(), 0.0, "a kink"),
        (Traced::floor, 3.0, "a jump"),
        (Traced::sqrt, 0.0, "an infinite slope"),
        (Traced::asin, 1.0, "an infinite slope"),
    ];
    for (function, x, phrase) in cases {
        let error = slope(function, x).unwrap_err();
        assert!(matches!(&error, Error::Invalid(text) if text.contains(phrase)), "{error}");
    }
    let doubtful: [Scalar; 4] = [
        |x| (x * x).sqrt(),
        |x| if x == 0.0 { 1.0.into() } else { x },
        |x| if x == 0.0 { 1.0.into() } else { x.sin() / x },
        |x| formula::derivative(|x| x * x.abs(), x),
    ];
    for function in doubtful {
        assert!(matches!(slope(function, 0.0), Err(Error::Undecided(_) | Error::Invalid(_))));
    }
    // Both partial derivatives exist, and are 0.
    assert!(formula::gradient_at(|x| x[0].min(x[1]).max(0.0), &[0.0, 0.0]).is_err());
    assert!(formula::gradient_at(|x| x.iter().map(|x| x.abs()).sum(), &[0.0; 50]).is_err());
}

#[test]
fn pieces_that_meet_smoothly_have_a_gradient() {
    let cases: [(Scalar, f64, &str); 6] = [
        (|x| x.max(0.0).powi(2), 0.0, "0"),
        (|x| x * x.abs(), 0.0, "0"),
        (|x| x.max(0.0) + (-x.abs()).exp().ln_1p(), 0.0, "1/2"),
        (|x| if x.abs() <= 1.0 { x * x / 2.0 } else { x.abs() - 0.5 }, -1.0, "-1"),
        (
            |x| if x >= 0.0 { 1.0 / (1.0 + (-x).exp()) } else { x.exp() / (1.0 + x.exp()) },
            0.0,
            "1/4",
        ),
        (|x| if x == 0.0 { 0.0.into() } else { x }, 0.0, "1"),
    ];
    for (function, x, expected) in cases {
        assert_eq!(slope(function, x).unwrap().to_string(), expected);
    }
    let shifted = |x: &[Traced]| {
        let top = x.iter().copied().reduce(Traced::max).unwrap();
        top + x.iter().map(|x| (x - top).exp()).sum::<Traced>().ln()
    };
    assert_eq!(
        format!("{:?}", formula::gradient_at(shifted, &[1.0; 3]).unwrap()),
        "[1/3, 1/3, 1/3]"
    );
}

#[test]
fn limits_are_values_and_other_gaps_are_errors() {
    let text = |value: Result<Extended<Real>, Error>| {
        value.map_or_else(|e| e.to_string(), |v| v.to_string())
    };
    assert_eq!(text(formula::value(&[f64::NEG_INFINITY, 0.0], formula::logsumexp)), "0");
    assert_eq!(text(formula::value(&[f64::NEG_INFINITY; 2], formula::logsumexp)), "-inf");
    assert_eq!(text(formula::value(&[0.0, 1.0], formula::entropy)), "0");
    assert_eq!(text(formula::value(&([1.0], [0.0]), |(p, q)| formula::kl(p, q))), "inf");
    assert_eq!(text(formula::value(&0.0, Traced::ln)), "-inf");
    assert_eq!(text(formula::value(&0.0, |x| (1.0 / x).atan())), "division by zero");
    assert!(text(formula::value(&-1.0, Traced::ln)).contains("undefined"));
    assert!(text(formula::value(&[2.0; 3], |x| formula::correlation(x, x))).contains("constant"));
    assert!(formula::values(&[f64::NEG_INFINITY; 2], formula::softmax).is_err());
    let slopes = formula::gradient_at(formula::logsumexp, &[f64::NEG_INFINITY, 0.0]);
    assert_eq!(format!("{slopes:?}"), "Ok([0, 1])");
}

#[test]
fn a_formula_cannot_go_on_quietly_after_a_comparison_without_an_answer() {
    let unsettled = |x: Traced| if x.sin().powi(2) + x.cos().powi(2) > 1.0 { x } else { -x };
    assert!(matches!(formula::value(&1.0, unsettled), Err(Error::Undecided(_))));
    assert!(formula::value(&-1.0, |x| if x.sqrt() > 1.0 { x } else { -x }).is_err());
    let rounded = |x: Traced| num_traits::ToPrimitive::to_f64(&(x / 3.0)).unwrap().into();
    assert!(formula::value(&1.0, rounded).unwrap_err().to_string().contains("to a float"));
}

#[test]
fn a_number_from_another_formula_is_an_error() {
    let mut kept = Traced::from(0.0);
    let keep = |x: Traced| {
        kept = x * x;
        x
    };
    formula::value(&2.0, keep).unwrap();
    let error = formula::value(&5.0, |x| x * x + kept).unwrap_err();
    assert!(error.to_string().contains("outside the formula"), "{error}");
}
