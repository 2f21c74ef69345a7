//! The audit of any function against its formula.

use calibrex::audit::{self, Report, Tolerance, Verdict};
use calibrex::formula::{self, Traced};
use half::{bf16, f16};
use num_complex::Complex;
use num_traits::Float;

use super::assert_verdict;

const NAN: f64 = f64::NAN;
const INF: f64 = f64::INFINITY;

fn mean<T: Float>(x: &[T]) -> T {
    x.iter().fold(T::zero(), |sum, &x| sum + x) / T::from(x.len()).unwrap()
}

fn two_pass<T: Float>(x: &[T]) -> T {
    mean(&Vec::from_iter(x.iter().map(|&entry| (entry - mean(x)).powi(2))))
}

fn textbook<T: Float>(x: &[T]) -> T {
    mean(&Vec::from_iter(x.iter().map(|&x| x * x))) - mean(x).powi(2)
}

fn welford(x: &[f64]) -> f64 {
    let (mut mean, mut squares) = (0.0, 0.0);
    for (count, x) in x.iter().enumerate() {
        let step = x - mean;
        mean += step / (count + 1) as f64;
        squares += step * (x - mean);
    }
    squares / x.len() as f64
}

fn variance(x: &[f64], got: f64) -> Report {
    audit::stable(x, got, |x| formula::variance(x, 0))
}

#[test]
fn the_textbook_variance_fails_where_welfords_and_two_passes_pass() {
    let mut random = fastrand::Rng::with_seed(1962);
    for (length, offset) in [(3, 1e9), (30, 1e6), (200, 1e8), (200, 1e12)] {
        let x: Vec<f64> = (0..length).map(|_| offset + random.f64()).collect();
        assert_verdict(&variance(&x, welford(&x)), Verdict::Pass, "stable: passed");
        assert_verdict(&variance(&x, two_pass(&x)), Verdict::Pass, "stable: passed");
        assert_verdict(&variance(&x, textbook(&x)), Verdict::Fail, "a bad algorithm");
    }
    let x = [1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.6];
    assert_verdict(&variance(&x, welford(&x)), Verdict::Pass, "a hard problem");
    assert_eq!(variance(&x, welford(&x)).within(Tolerance::ulps(4)).verdict(), Verdict::Fail);
    // The unstable code is as good a reference as any, since it does not round there.
    assert_eq!(audit::stable(&x, textbook(&x), textbook).verdict(), Verdict::Fail);
    assert_eq!(audit::stable(&x, two_pass(&x), textbook).verdict(), Verdict::Pass);
}

#[test]
fn where_the_gradient_vanishes_second_order_counts() {
    let x = [0.1; 7];
    assert!(two_pass(&x) > 0.0);
    assert_verdict(&variance(&x, two_pass(&x)), Verdict::Pass, "the exact value is 0");
    assert_verdict(&variance(&x, -two_pass(&x)), Verdict::Fail, "a bad algorithm");
    assert_verdict(&variance(&x, 1e-18), Verdict::Fail, "a bad algorithm");
    let deviation = |got: f64| audit::stable(&x, got, |x| formula::variance(x, 0).sqrt()).verdict();
    assert_eq!([two_pass(&x).sqrt(), 1e-9].map(deviation), [Verdict::Pass, Verdict::Fail]);
    // First order alone would let this variance be negative.
    assert_ne!(variance(&[1.0, 1.0 + 2.0 * f64::EPSILON], -1e-32).verdict(), Verdict::Pass);
}

#[test]
fn kinks_are_crossed_but_jumps_excuse_nothing() {
    let hinge =
        |got: f64| audit::stable(&(0.1, 10.0), got, |(w, x)| (1.0 - w * x).max(0.0)).verdict();
    assert_eq!(
        [0.0, 1.1e-16, -1.1e-16, 1e-13].map(hinge),
        [Verdict::Pass, Verdict::Pass, Verdict::Fail, Verdict::Fail]
    );
    let floor = |got: f64| audit::stable(&2.9999999999999996, got, Traced::floor).verdict();
    assert_eq!([2.0, 3.0, 2.5].map(floor), [Verdict::Pass, Verdict::Undecided, Verdict::Fail]);
    let by_label = |(p, y): (Traced, Traced)| if y == 1.0 { -p.ln() } else { -(1.0 - p).ln() };
    assert_eq!(audit::stable(&(0.25, 1.0), -0.25.ln(), by_label).verdict(), Verdict::Pass);
    assert_eq!(audit::stable(&(0.25, 1.0), -0.75.ln(), by_label).verdict(), Verdict::Fail);
}

#[test]
fn cancellation_passes_but_a_hopeless_problem_is_undecided() {
    let sum = |got: f64| audit::stable(&[1e16, 1.0, -1e16], got, |x| x.iter().sum::<Traced>());
    assert_verdict(&sum(0.0), Verdict::Pass, "a hard problem");
    assert_verdict(&sum(100.0), Verdict::Fail, "a bad algorithm");
    assert_verdict(&audit::stable(&1e22, 1e22.sin(), Traced::sin), Verdict::Pass, "passed");
    for wrong in [0.46, -0.85] {
        assert_verdict(&audit::stable(&1e22, wrong, Traced::sin), Verdict::Undecided, "too hard");
    }
    let swept = audit::stable(&[1e7_f32; 2], [0.9_f32; 2], formula::softmax);
    assert_verdict(&swept, Verdict::Undecided, "too hard");
    assert_verdict(&audit::stable(&1e22, NAN, Traced::sin), Verdict::Fail, "NaN");
}

#[test]
fn overflow_and_lost_tails_fail() {
    let softplus = |x: f32, got: f32| audit::stable(&x, got, |x| (1.0 + x.exp()).ln()).verdict();
    for x in [95.0, -20.0, 3e38] {
        assert_eq!(softplus(x, (1.0 + x.exp()).ln()), Verdict::Fail, "{x}");
        assert_eq!(softplus(x, x.max(0.0) + (-x.abs()).exp().ln_1p()), Verdict::Pass, "{x}");
    }
    for (x, y) in [(3e200, 4e200), (3e-200, 4e-200), (1e308, 1e308)] {
        let hypot = |got: f64| audit::stable(&(x, y), got, |(x, y)| x.hypot(y)).verdict();
        assert_eq!([x.hypot(y), (x * x + y * y).sqrt()].map(hypot), [Verdict::Pass, Verdict::Fail]);
    }
    let exp = |x: f64, got: f64| audit::stable(&x, got, Traced::exp).verdict();
    assert_eq!([exp(1e300, INF), exp(-1e300, 0.0), exp(-740.0, 0.0)], [Verdict::Pass; 3]);
    let wrong =
        [exp(1e3, NAN), exp(1e3, f64::MAX), exp(709.0, INF), exp(-700.0, 0.0), exp(-1e300, 1e-300)];
    assert_eq!(wrong, [Verdict::Fail; 5]);
    assert_verdict(&variance(&[1e200; 3], INF), Verdict::Undecided, "is infinite");
    let x = [1.2e154, -1.2e154, 0.0];
    assert_verdict(&variance(&x, welford(&x)), Verdict::Undecided, "may overflow too");
}

#[test]
fn a_vector_is_judged_normwise_unless_strictly() {
    let logits = [0.0, -50.0];
    let judge = |got: [f64; 2]| {
        [
            audit::stable(&logits, got, formula::softmax),
            audit::strictly_stable(&logits, got, formula::softmax),
        ]
    };
    assert_eq!(judge([1.0, (-50.0).exp()]).map(|report| report.verdict()), [Verdict::Pass; 2]);
    let [normwise, strict] = judge([1.0, 0.0]);
    assert_eq!((normwise.verdict(), strict.verdict()), (Verdict::Pass, Verdict::Fail));
    assert_eq!(strict.worst_entry(), Some(vec![1]));
    assert_verdict(&judge([1.0, 1e-13])[0], Verdict::Fail, "entry [1]");
    assert_verdict(&audit::stable(&logits, [1.0], formula::softmax), Verdict::Fail, "length");

    let masked = audit::stable(&[0.0_f32, 1.0, -1e9], [5.0_f32, 5.0, -1e9], formula::log_softmax);
    assert_verdict(&masked, Verdict::Pass, "no right digit");

    let logits: Vec<f32> = (0..60).map(|at| 0.7 - 1.3 * at as f32).collect();
    let total: f32 = logits.iter().map(|x| (x - 0.7).exp()).sum();
    let mut shares: Vec<f32> = logits.iter().map(|x| (x - 0.7).exp() / total).collect();
    assert_eq!(audit::strictly_stable(&logits, &shares, formula::softmax).verdict(), Verdict::Pass);
    shares[40] *= 1.001;
    let report = audit::strictly_stable(&logits, &shares, formula::softmax);
    assert_eq!((report.verdict(), report.worst_entry()), (Verdict::Fail, Some(vec![40])));
}

#[test]
fn without_a_value_only_nan_or_a_refusal_passes() {
    let x = ([1.0, 2.0, 3.0], [0.1; 3]);
    let correlation =
        |got: Option<f64>| audit::stable(&x, got, |(x, y)| formula::correlation(x, y));
    assert_verdict(&correlation(None), Verdict::Pass, "constant sample");
    assert_verdict(&correlation(Some(NAN)), Verdict::Pass, "constant sample");
    for wrong in [0.0, INF] {
        assert_verdict(&correlation(Some(wrong)), Verdict::Fail, "no value exists");
        assert_eq!(
            correlation(Some(wrong)).within(Tolerance::absolute(9)).verdict(),
            Verdict::Fail
        );
    }
    assert_verdict(&audit::stable(&2.0, None::<f64>, Traced::ln), Verdict::Fail, "refusal");
    let logs =
        |got: [f64; 2]| audit::stable(&[-1.0, 1.0], got, |x| [x[0].ln(), x[1].ln()]).verdict();
    assert_eq!(
        [[NAN, 0.0], [NAN, 1.0], [0.0, 0.0], [NAN, NAN]].map(logs)[..],
        [[Verdict::Pass].as_slice(), &[Verdict::Fail; 3]].concat()
    );
    let log = |got: f64| audit::stable(&0.0, got, Traced::ln).verdict();
    assert_eq!(
        [-INF, NAN, INF, -745.0].map(log),
        [Verdict::Pass, Verdict::Pass, Verdict::Fail, Verdict::Fail]
    );
    let root = |c: f64| {
        audit::stable(&(2.0, c), -1.0, |(b, c)| (-b + (b * b - 4.0 * c).sqrt()) / 2.0).verdict()
    };
    assert_eq!([1.0 + f64::EPSILON, 1.001].map(root), [Verdict::Undecided, Verdict::Fail]);
    let reciprocal = |x: f64, got: f64| audit::stable(&x, got, |x| 1.0 / x).verdict();
    assert_eq!([reciprocal(0.0, INF), reciprocal(-0.0, -INF)], [Verdict::Pass; 2]);
    assert_eq!(audit::stable(&0.0, -INF, |x| 1.0 / (x * x)).verdict(), Verdict::Undecided);
    let mislabelled = audit::stable(&[1.0, 2.0], NAN, |x| formula::cross_entropy(x, 2));
    assert_verdict(&mislabelled, Verdict::Invalid, "the label is 2");
}

#[test]
fn infinite_inputs_have_their_limits() {
    let logsumexp = |x: [f64; 2], got: f64| audit::stable(&x, got, formula::logsumexp).verdict();
    assert_eq!([logsumexp([-INF, 0.0], 0.0), logsumexp([-INF; 2], -INF)], [Verdict::Pass; 2]);
    assert_eq!([logsumexp([-INF, 0.0], NAN), logsumexp([-INF; 2], NAN)], [Verdict::Fail; 2]);
    let softmax = |got: [f64; 2]| audit::stable(&[-INF; 2], got, formula::softmax).verdict();
    assert_eq!([[NAN; 2], [0.5; 2]].map(softmax), [Verdict::Pass, Verdict::Fail]);
    assert_verdict(&audit::stable(&-INF, INF, Traced::ln_gamma), Verdict::Undecided, "limit");
    let swish = |got: f64| audit::stable(&-INF, got, |x| x * x.sigmoid()).verdict();
    assert_eq!([0.0, 1.0].map(swish), [Verdict::Undecided, Verdict::Fail]);
}

#[test]
fn gradients_are_audited_as_any_function_is() {
    let slope = |x: f32, got: f32| {
        audit::stable(&x, got, |x| formula::derivative(Traced::softplus, x)).verdict()
    };
    for x in [-30.0, 0.3, 95.0] {
        assert_eq!(slope(x, 1.0 / (1.0 + (-x).exp())), Verdict::Pass);
    }
    assert_eq!(slope(95.0, 95.0.exp() / (1.0 + 95_f32.exp())), Verdict::Fail);
    assert_eq!(slope(0.3, 0.5745), Verdict::Fail);
    let at_kink = audit::stable(&0.0, 0.0, |x| formula::derivative(Traced::abs, x));
    assert_verdict(&at_kink, Verdict::Undecided, "subgradient");
    let l1 = |x: &[Traced]| formula::gradient(|x| x[0].abs() + x[1].abs(), x);
    assert_eq!(audit::stable(&[0.0, 2.0], [0.0, NAN], l1).verdict(), Verdict::Undecided);
}

#[test]
fn the_reported_faults_fail_and_the_right_results_pass() {
    let window = |got: f64| audit::stable(&[0.0; 3], got, |x| formula::variance(x, 1)).verdict();
    assert_eq!([0.0, -5.55e-17].map(window), [Verdict::Pass, Verdict::Fail]);

    let sum = |x: &[Traced]| x.iter().sum::<Traced>();
    let ones = |got: f32| audit::stable(&[f16::ONE; 3001], f16::from_f32(got), sum).verdict();
    assert_eq!([3000.0, 2048.0].map(ones), [Verdict::Pass, Verdict::Fail]);
    let ones = |got: f32| audit::stable(&[bf16::ONE; 300], bf16::from_f32(got), sum).verdict();
    assert_eq!([300.0, 256.0].map(ones), [Verdict::Pass, Verdict::Fail]);

    let x = (Complex::new(3.0, 1.0) * 2_f32.powi(70), Complex::new(1.0, 1.0) * 2_f32.powi(69));
    let quotient = |got: Complex<f32>| audit::stable(&x, got, |(a, b)| a / b);
    assert_verdict(&quotient(x.0 / x.1), Verdict::Fail, "let x: (Complex<f32>, Complex<f32>) =");
    assert_verdict(&quotient(Complex::new(4.0, -2.0)), Verdict::Pass, "passed");
    assert_verdict(&quotient(Complex::new(4.0, 2.0)), Verdict::Fail, "a bad algorithm");

    // Smith's division loses the imaginary part here, to an underflow of one subnormal spacing.
    let x = (Complex::new(2e-44_f32, 0.0), Complex::new(1e-9_f32, 9e-12));
    let quotient =
        |im: f32| audit::stable(&x, Complex::new(1.961659e-35, im), |(a, b)| a / b).verdict();
    assert_eq!(
        [-1.7654932e-37, 0.0, 1e-33].map(quotient),
        [Verdict::Pass, Verdict::Undecided, Verdict::Fail]
    );
}

#[test]
fn complex_functions_keep_the_side_of_their_branch_cut() {
    for im in [0.0, -0.0, 1e-300, -2.5] {
        let z = Complex::new(-4.0, im);
        assert_verdict(&audit::stable(&z, z.ln(), |z| z.ln()), Verdict::Pass, "passed");
        assert_verdict(&audit::stable(&z, z.sqrt(), |z| z.sqrt()), Verdict::Pass, "passed");
        assert_verdict(&audit::stable(&z, z.sqrt().conj(), |z| z.sqrt()), Verdict::Fail, "bad");
    }
}
