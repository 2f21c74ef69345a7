//! statrs 0.19.1.

use calibrex::audit::{Scalars, Vectors, search, stable};
use calibrex::formula::{self, Traced};
use statrs::distribution::{ContinuousCDF, Exp, Normal};
use statrs::function::{beta, erf, gamma, logistic};
use statrs::statistics::Statistics;

use crate::{assert_caught, assert_finds, assert_sound};

fn any() -> Scalars<f64> {
    Scalars::new()
}

fn is_ordinary(x: &f64) -> bool {
    (0.4..40.0).contains(&x.abs())
}

#[test]
fn the_error_function_has_ten_digits() {
    assert_finds(any(), |&x| stable(&x, erf::erf(x), Traced::erf), is_ordinary, 0.5);
    assert_finds(any(), |&x| stable(&x, erf::erfc(x), Traced::erfc), is_ordinary, 0.5);
    assert_caught(
        &stable(&-0.71, Normal::standard().cdf(-0.71), Traced::normal_cdf),
        "1.03e-10 relative",
    );
}

#[test]
fn ln_gamma_loses_its_digits_beside_its_zeros() {
    assert_finds(
        any(),
        |&x| stable(&x, gamma::ln_gamma(x), Traced::ln_gamma),
        |&x| (x - 1.0).abs() < 1e-6 || (x - 2.0).abs() < 1e-6,
        1.0 + 2_f64.powi(-30),
    );
}

#[test]
fn gamma_is_finite_at_its_poles_and_loses_two_digits() {
    let audit = |&x: &f64| stable(&x, gamma::gamma(x), Traced::gamma);
    assert_finds(any(), audit, |&x| x < 0.0 && x.fract() == 0.0, -1.0);
    assert_caught(&audit(&7.8), "274 ULPs");
}

#[test]
fn ln_beta_cancels() {
    let ln_beta = |(a, b): (Traced, Traced)| a.ln_gamma() + b.ln_gamma() - (a + b).ln_gamma();
    assert_finds(
        (any().positive(), any().positive()),
        |input @ &(a, b)| stable(input, beta::ln_beta(a, b), ln_beta),
        |&(a, b)| a.max(b) > 1e6 * a.min(b),
        (1.0, 2e16),
    );
}

#[test]
fn lower_tails_are_lost() {
    assert_finds(
        (any().within(0.01..=100.0), any().positive()),
        |input @ &(a, x)| stable(input, gamma::gamma_lr(a, x), |(a, x)| Traced::gamma_inc(a, x)),
        |&(_, x)| x < 1e-14,
        (0.1, 5e-324),
    );
    let exponential = Exp::new(1.0).unwrap();
    let audit = |&x: &f64| stable(&x, exponential.cdf(x), |x| 1.0 - (-x).exp());
    assert_finds(any().positive(), audit, |&x| x < 1e-6, 1e-20);
}

#[test]
fn the_logistic_functions_and_the_moments_are_stable() {
    assert_sound(search(any(), |&x| stable(&x, logistic::logistic(x), Traced::sigmoid)));
    assert_sound(search(any(), |&p| {
        stable(&p, logistic::checked_logit(p), |p| (p / (1.0 - p)).ln())
    }));
    let samples = || Vectors::<f64>::new(2..=20);
    assert_sound(search(samples(), |x| stable(x, x.mean(), formula::mean)));
    assert_sound(search(samples(), |x| stable(x, x.variance(), |x| formula::variance(x, 1))));
}
