//! The checker's intervals, derivatives and definitions, against the machine's own functions.

use fastrand::Rng;

use super::theorems::verdict;

/// A term in x, its value, and a range well inside its domain.
type Sample = (&'static str, fn(f64) -> f64, [f64; 2]);

const WIDE: [f64; 2] = [-9.0, 9.0];
const POSITIVE: [f64; 2] = [0.25, 9.0];
const SAMPLES: &[Sample] = &[
    ("(exp x)", f64::exp, [-30.0, 3.0]),
    ("(log x)", f64::ln, [0.25, 1000.0]),
    ("(sin x)", f64::sin, [-100.0, 100.0]),
    ("(cos x)", f64::cos, [-100.0, 100.0]),
    ("(atan x)", f64::atan, [-30.0, 30.0]),
    ("(tan x)", f64::tan, [-1.0, 1.0]),
    ("(root x 3)", f64::cbrt, POSITIVE),
    ("(sqrt x)", f64::sqrt, POSITIVE),
    ("(^ x 2)", |x| x * x, WIDE),
    ("(^ x 3)", |x| x * x * x, [-2.0, 2.0]),
    ("(^ x -2)", |x| x.powi(-2), [-9.0, -1.0]),
    ("(^ x 3/2)", |x| x.powf(1.5), POSITIVE),
    ("(^ x -2/3)", |x| x.powf(-2.0 / 3.0), POSITIVE),
    ("(pow x (/ 1 x))", |x| x.powf(1.0 / x), [1.0, 9.0]),
    ("(/ (- x 1 x x) (+ x 20) 2)", |x| (-1.0 - x) / (x + 20.0) / 2.0, WIDE),
    ("(* x (sin x) (pi))", |x| x * x.sin() * std::f64::consts::PI, WIDE),
    ("(expm1 x)", f64::exp_m1, [-9.0, 2.0]),
    ("(log1p x)", f64::ln_1p, POSITIVE),
    ("(log2 x)", f64::log2, POSITIVE),
    ("(sigmoid x)", |x| 1.0 / (1.0 + (-x).exp()), WIDE),
    ("(softplus x)", |x| x.exp().ln_1p(), WIDE),
    ("(logsumexp x 1)", |x| (x.exp() + 1_f64.exp()).ln(), WIDE),
    ("(sinh x)", f64::sinh, [-3.0, 3.0]),
    ("(cosh x)", f64::cosh, [-3.0, 3.0]),
    ("(tanh x)", f64::tanh, WIDE),
    ("(abs x)", f64::abs, WIDE),
    ("(min x 1 (max -1 (* 2 x)))", |x| x.min(1.0).min((2.0 * x).max(-1.0)), WIDE),
];

fn number(value: f64) -> String {
    format!("{:.0}/{}", value * 2_f64.powi(60), 1_u64 << 60)
}

fn is_shown_positive(term: &str, [low, high]: [f64; 2], bits: u32) -> bool {
    let (low, high) = (number(low), number(high));
    verdict(&format!("box 0 (x {low} {high}) {term} {bits} . theorem 1 () (and) done")).is_ok()
}

fn between([low, high]: [f64; 2], random: &mut Rng) -> f64 {
    low + (high - low) * f64::from(random.u16(..)) / 65536.0
}

#[test]
fn no_enclosure_leaves_out_a_value() {
    let random = &mut Rng::with_seed(14);
    for (term, function, range) in SAMPLES {
        for _ in 0..40 {
            let low = between(*range, random);
            let ends = [low, range[1].min(low + 0.5_f64.powi(random.i32(-3..12)))];
            let points = (0..=64).map(|n| ends[0] + (ends[1] - ends[0]) * f64::from(n) / 64.0);
            let values = Vec::from_iter(points.map(function));
            let least = number(values.iter().copied().fold(f64::MAX, f64::min) + 1e-11);
            let most = number(values.iter().copied().fold(f64::MIN, f64::max) - 1e-11);
            for gap in [format!("(- {term} {least})"), format!("(- {most} {term})")] {
                assert!(!is_shown_positive(&gap, ends, random.u32(..50)), "{gap} on {ends:?}");
            }
        }
    }
}

/// Over a width w, a term stays within w^1.5 of its tangent. Only the right derivative shows that.
#[test]
fn enclosures_are_tight_to_second_order() {
    let (random, width) = (&mut Rng::with_seed(15), 1e-6);
    for (term, function, range) in SAMPLES {
        for _ in 0..10 {
            let x = between(*range, random);
            let slope = (function(x + width) - function(x - width)) / (2.0 * width);
            let [at, value, slope] = [x, function(x), slope].map(number);
            let error = format!("(- {term} {value} (* {slope} (- x {at})))");
            // A maximum has no derivative, and is tried at a point.
            let reach = if term.contains("abs") || term.contains("max") { 0.0 } else { width };
            for gap in ["+", "-"].map(|sign| format!("({sign} 1/1000000000 {error})")) {
                assert!(is_shown_positive(&gap, [x - reach, x + reach], 64), "{term} at {x}");
            }
        }
    }
}
