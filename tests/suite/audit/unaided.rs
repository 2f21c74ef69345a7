//! With default settings, a search finds known faults, and passes the stable forms.

use calibrex::audit::{
    self, Complexes, Generator, Matrices, Report, Scalars, Search, Tolerance, Vectors, Verdict,
    stable,
};
use calibrex::formula::{self, Traced};
use half::f16;
use itertools::Itertools;
use num_complex::Complex;

use super::formulas::*;

/// What a search found, whatever the type of its inputs.
struct Found {
    verdict: Verdict,
    passed: usize,
    failed: usize,
    undecided: usize,
    text: String,
}

/// A named search, which takes a seed, and a number of hard inputs in place of the default.
type Case = (&'static str, Box<dyn Fn(u64, Option<usize>) -> Found>);

fn case<G: Generator + Clone + 'static, R: Into<Option<Report>>>(
    name: &'static str,
    generator: G,
    audit: impl Fn(&G::Input) -> R + 'static,
) -> Case {
    let search = move |seed, cases: Option<usize>| {
        let search = Search::new(generator.clone()).with_seed(seed);
        let outcome = cases.into_iter().fold(search, Search::with_cases).run(&audit);
        let audit::Outcome { passed, failed, undecided, .. } = outcome;
        Found { verdict: outcome.verdict(), passed, failed, undecided, text: outcome.to_string() }
    };
    (name, Box::new(search))
}

/// Cases in both `f32` and `f64`, where `$float` names the format.
macro_rules! in_both {
    ($float:ident: $($name:literal, $generator:expr, $audit:expr;)+) => {[$(
        { type $float = f32; case(concat!($name, ", f32"), $generator, $audit) },
        { type $float = f64; case(concat!($name, ", f64"), $generator, $audit) },
    )+]};
}

/// Each function with its faulty form, or else with its stable one.
fn functions(is_faulty: bool) -> Vec<Case> {
    fn pick<T>(is_faulty: bool, forms: [T; 2]) -> T {
        let [faulty, sound] = forms;
        if is_faulty { faulty } else { sound }
    }
    let in_both = in_both! { T:
        "hypot", (Scalars::<T>::new(), Scalars::<T>::new()), move |&(x, y)| {
            stable(&(x, y), pick(is_faulty, [naive_hypot(x, y), x.hypot(y)]), |(x, y)| naive_hypot(x, y))
        };
        "softmax", Vectors::<T>::new(1..=8), move |x| {
            stable(x, pick(is_faulty, [unshifted_softmax(x), shifted_softmax(x)]), formula::softmax)
        };
        "softplus", Scalars::<T>::new(), move |&x| {
            stable(&x, pick(is_faulty, [naive_softplus(x), softplus(x)]), Traced::softplus)
        };
        "variance", Vectors::<T>::new(1..=20), move |x| {
            let got = pick(is_faulty, [textbook_variance(x), two_pass_variance(x)]);
            stable(x, got, |x| formula::variance(x, 0))
        };
        "variance without overflow", Vectors::<T>::new(2..=20).within(1.0..=1e9), move |x| {
            let got = pick(is_faulty, [textbook_variance(x), welford_variance(x)]);
            stable(x, got, |x| formula::variance(x, 0))
        };
        "complex division", (Complexes::<T>::new(), Complexes::<T>::new()), move |&(a, b)| {
            let got = pick(is_faulty, [naive_quotient(a, b), smith_quotient(a, b)]);
            (b != Complex::ZERO).then(|| stable(&(a, b), got, |(a, b)| a / b))
        };
    };
    let floats = Scalars::<f32>::new;
    // Cancellation alone is to be found, so nothing overflows or underflows, and the roots are real.
    let sizes = || Scalars::<f64>::new().within(1e-30..=1e30);
    let negatives = Scalars::<f64>::new().within(-1e30..=-1e-30);
    let others = [
        case("sum, f16", Vectors::<f16>::new(1..=1000), move |x| {
            let got = pick(is_faulty, [running_sum(x), widened_sum(x)]);
            stable(x, got, |x| x.iter().copied().sum::<Traced>())
        }),
        case("fma, f32", (floats(), floats(), floats()), move |&(a, b, c)| {
            let got = pick(is_faulty, [twice_rounded_fma(a, b, c), a.mul_add(b, c)]);
            stable(&(a, b, c), got, |(a, b, c)| a * b + c).within(Tolerance::correctly_rounded())
        }),
        case("quadratic formula", (sizes(), sizes(), negatives), move |&(a, b, c)| {
            let got = pick(is_faulty, [textbook_root(a, b, c), stable_root(a, b, c)]);
            stable(&(a, b, c), got, |(a, b, c)| textbook_root(a, b, c))
        }),
        case("erf", Scalars::<f64>::new().within(-1.0..=1.0), move |&x| {
            stable(&x, erf(x, pick(is_faulty, [1e-10, 1e-17])), Traced::erf)
        }),
        case("QR", Matrices::<f64>::square(2..=2).with_wide_range(), move |a| {
            let (q, r) = qr(a, pick(is_faulty, [naive_direction, scaled_direction]));
            // Underflow is to be found, and overflow would hide it.
            (!is_faulty || a.concat().iter().all(|x| x.abs() < 1e150)).then(|| audit::qr(a, q, r))
        }),
    ];
    in_both.into_iter().chain(others).collect()
}

fn faulty() -> Vec<Case> {
    let log_gamma = case("log_gamma", Scalars::<f64>::new().within(0.5..=100.0), |&x| {
        stable(&x, shifted_log_gamma(x), Traced::ln_gamma)
    });
    functions(true).into_iter().chain([log_gamma]).collect()
}

fn sound() -> Vec<Case> {
    let others = in_both! { T:
        "Welford's variance", Vectors::<T>::new(1..=20), |x| {
            stable(x, welford_variance(x), |x| formula::variance(x, 0))
        };
        "exp", Scalars::<T>::new(), |x| stable(x, x.exp(), Traced::exp);
        "ln", Scalars::<T>::new(), |x| stable(x, x.ln(), Traced::ln);
        "tanh", Scalars::<T>::new(), |x| stable(x, x.tanh(), Traced::tanh);
        "sin", Scalars::<T>::new(), |x| stable(x, x.sin(), Traced::sin);
    };
    functions(false).into_iter().chain(others).collect()
}

#[track_caller]
fn assert_each(cases: Vec<Case>, length: Option<usize>, verdict: Verdict) {
    let found = cases.iter().map(|(name, search)| (name, search(0, length)));
    let wrong = found.filter(|(_, found)| found.verdict != verdict);
    let text = wrong.map(|(name, found)| format!("{name}: {}", found.text)).join("\n\n");
    assert!(text.is_empty(), "{text}");
}

#[test]
fn each_fault_is_found() {
    assert_each(faulty(), None, Verdict::Fail);
}

/// A pass takes the whole search, so this one is short. The measurement below has the default length.
#[test]
fn each_stable_form_passes() {
    assert_each(sound(), Some(40), Verdict::Pass);
}

#[test]
#[ignore = "a measurement: run it with --nocapture"]
fn faults_are_found_with_nearly_every_seed() {
    let seeds_that_find = |(name, search): &Case| {
        let seeds = (0..20).filter(|&seed| search(seed, None).verdict == Verdict::Fail).count();
        println!("{name:<32} found with {seeds} of 20 seeds");
        seeds
    };
    assert!(faulty().iter().map(seeds_that_find).min() >= Some(18));
}

#[test]
#[ignore = "a measurement: run it with --nocapture"]
fn sound_code_raises_no_false_alarm() {
    let mut total = 0;
    let mut alarms = Vec::new();
    for (name, search) in sound() {
        let found = (1..=4).map(|seed| search(seed, None)).collect_vec();
        let sum = |count: fn(&Found) -> usize| found.iter().map(count).sum::<usize>();
        let [passed, failed, undecided] =
            [sum(|f| f.passed), sum(|f| f.failed), sum(|f| f.undecided)];
        println!("{name:<32} {passed:>6} passed, {undecided:>4} undecided, {failed} failed");
        total += passed + failed + undecided;
        let wrong = found.iter().filter(|found| found.verdict != Verdict::Pass);
        alarms.extend(wrong.map(|found| format!("{name}: {}", found.text)));
    }
    println!("{total} inputs");
    assert!(alarms.is_empty(), "{}", alarms.join("\n\n"));
    assert!(total >= 100_000);
}
