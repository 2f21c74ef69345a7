//! The worst error of a search: climbing to it, closing in on zeros, and trying every input.

use calibrex::audit::Verdict::{Fail, Pass};
use calibrex::audit::{self, Generator, Report, Scalars, Search, Tolerance, Vectors};
use calibrex::{Rational, assert_audit};
use half::f16;

fn exact(x: impl Into<f64>) -> Rational {
    Rational::try_from(x.into()).unwrap()
}

/// An audit whose error is this share of what it allows.
fn with_share(share: f64) -> Report {
    audit::compare(share, 0).within(Tolerance::absolute(1))
}

#[test]
fn a_pass_reports_its_worst_error() {
    let audit = |&x: &f32| audit::compare(x / 3.0, exact(x) / Rational::from(3));
    let outcome = audit::search(Scalars::new(), audit);
    assert_audit!(outcome);
    let worst = outcome.worst().unwrap();
    // A third of a float is a multiple of a third of an ULP, and 4 ULPs are allowed.
    assert_eq!((worst.ulps(), worst.share_of_allowance()), (Some(1.0 / 3.0), 1.0 / 12.0));
    assert_eq!(audit(worst.input()).to_string(), worst.report().to_string());
    let line =
        format!("worst      0.333 ULPs, 0.0833 times what is allowed, at {:?}", worst.input());
    assert!(outcome.to_string().ends_with(&line) && !outcome.is_exhaustive(), "{outcome}");
}

#[test]
fn the_worst_error_of_a_correctly_rounded_function_is_nearly_half_an_ulp() {
    let search = Search::new(Scalars::<f64>::new().positive()).with_cases(100);
    let outcome = search.run(|x| audit::stable(x, x.sqrt(), |x| x.sqrt()));
    let ulps = outcome.least_accurate().unwrap().ulps().unwrap();
    assert!((0.49..0.500_001).contains(&ulps), "{outcome}");
    assert!(outcome.worst().unwrap().share_of_allowance() < 0.5, "{outcome}");
}

#[test]
fn the_most_ulps_are_reported_where_they_are_not_the_worst() {
    let outcome = audit::search(Scalars::<f64>::new().within(1.0..=1000.0), |&x| {
        let error = if x < 2.0 { 0.25 } else { 0.375 };
        audit::compare(x + error, x).within(Tolerance::absolute(1))
    });
    assert!(*outcome.worst().unwrap().input() >= 2.0);
    assert!(*outcome.least_accurate().unwrap().input() < 2.0);
    assert!(outcome.to_string().contains("most ULPs  1.13e15 ULPs, 0.25 times"), "{outcome}");
}

/// The same inputs, with no way to move from one to another.
struct Fixed<G>(G);

impl<G: Generator> Generator for Fixed<G> {
    type Input = G::Input;

    fn small(&self) -> Vec<G::Input> {
        self.0.small()
    }

    fn hard(&self, seed: u64) -> G::Input {
        self.0.hard(seed)
    }

    fn simpler(&self, input: &G::Input) -> Vec<G::Input> {
        self.0.simpler(input)
    }
}

/// For how many of five seeds the search fails.
fn finds<G: Generator>(generator: impl Fn() -> G, audit: impl Fn(&G::Input) -> Report) -> usize {
    let outcome = |seed| Search::new(generator()).with_seed(seed).run(&audit);
    (0..5).filter(|&seed| outcome(seed).verdict() == Fail).count()
}

#[test]
fn climbing_finds_a_narrow_peak_that_sampling_misses() {
    let pairs = || (Scalars::<f64>::new(), Scalars::<f64>::new());
    let audit = |&(x, y): &(f64, f64)| with_share(1.2 / (1.0 + (x - 37.3).hypot(y + 11.7)));
    assert!(finds(pairs, audit) >= 4);
    assert_eq!(finds(|| Fixed(pairs()), audit), 0);
}

#[test]
fn zeros_and_poles_that_no_generator_knows_are_found() {
    let functions: [fn(f64) -> f64; 4] = [|d| d, |d| d * d, |d| 1.0 / d, |d| 1.0 / (d * d)];
    for function in functions {
        // No error leads the way: the result is right until the last nine digits of the place.
        let audit = |&x: &f64| {
            let distance = x - 5.4321;
            let value = function(distance).clamp(-1e300, 1e300);
            audit::compare(if distance.abs() < 1e-9 { 7.0 } else { value }, value)
        };
        assert_eq!(finds(Scalars::new, audit), 5);
        assert_eq!(finds(|| Fixed(Scalars::new()), audit), 0);
    }
}

#[test]
fn an_exhaustive_search_finds_the_one_wrong_input() {
    let floats = || Scalars::<f16>::new().within(1.0..4.0);
    let wrong = f16::from_bits(0x41a7);
    let audit = |steps: u16| {
        move |&x: &f16| {
            audit::compare(f16::from_bits(x.to_bits() + if x == wrong { steps } else { 0 }), x)
        }
    };
    let within = audit::search(floats(), audit(3));
    assert!(within.verdict() == Pass && within.is_exhaustive() && within.passed == 2048);
    assert_eq!(
        within.worst().map(|worst| (*worst.input(), worst.ulps())),
        Some((wrong, Some(3.0)))
    );
    assert!(within.to_string().contains("exhaustive all 2048 inputs were tried"));
    assert_eq!(audit::search(floats(), audit(5)).counterexample(), Some(&wrong));
}

#[test]
fn an_exhaustive_search_goes_on_past_a_glaring_failure() {
    let outcome = audit::search(Scalars::<f16>::new(), |&x| audit::compare(x + x - x, x));
    // Each float from 2¹⁵ on, of either sign, overflows when it is doubled.
    assert_eq!((outcome.passed, outcome.failed), (63_488 - 2048, 2048));
    assert!(outcome.is_exhaustive());
}

#[test]
fn a_counterexample_is_short() {
    let outcome = audit::search(Vectors::<f64>::new(3..=50), |x| {
        let largest = x.iter().map(|x| x * x).fold(0.0, f64::max).sqrt();
        audit::compare(largest, x.iter().map(|x| x.abs()).fold(0.0, f64::max))
    });
    let x = outcome.counterexample().unwrap();
    assert!(x.len() == 3 && format!("{x:?}").len() <= "[1e-160, 0.0, 0.0]".len(), "{outcome}");
}
