//! libm 0.2.16, and the `fmaf` of 0.1.4.

use calibrex::audit::{Report, Scalars, Tolerance, search, stable};
use calibrex::formula::Traced;
use num_traits::Float;

use crate::{assert_finds, assert_sound};

fn doubles() -> Scalars<f64> {
    Scalars::new()
}

fn singles() -> Scalars<f32> {
    Scalars::new()
}

/// A test for each line, of the function in `f64` and in `f32`.
macro_rules! stable_functions {
    ($($double:ident, $single:ident: $reference:expr;)+) => {$(
        #[test]
        fn $double() {
            assert_sound(search(doubles(), |&x| stable(&x, libm::$double(x), $reference)));
            assert_sound(search(singles(), |&x| stable(&x, libm::$single(x), $reference)));
        }
    )+};
}

stable_functions! {
    sqrt, sqrtf: Traced::sqrt;
    cbrt, cbrtf: Traced::cbrt;
    exp, expf: Traced::exp;
    exp2, exp2f: Traced::exp2;
    expm1, expm1f: Traced::exp_m1;
    log, logf: Traced::ln;
    log2, log2f: Traced::log2;
    log10, log10f: Traced::log10;
    log1p, log1pf: Traced::ln_1p;
    sin, sinf: Traced::sin;
    cos, cosf: Traced::cos;
    tan, tanf: Traced::tan;
    asin, asinf: Traced::asin;
    acos, acosf: Traced::acos;
    atan, atanf: Traced::atan;
    sinh, sinhf: Traced::sinh;
    cosh, coshf: Traced::cosh;
    tanh, tanhf: Traced::tanh;
    asinh, asinhf: Traced::asinh;
    atanh, atanhf: Traced::atanh;
    erf, erff: Traced::erf;
    erfc, erfcf: Traced::erfc;
    tgamma, tgammaf: Traced::gamma;
    lgamma, lgammaf: Traced::ln_gamma;
}

#[test]
fn functions_of_two_numbers_are_stable() {
    let pairs = || (doubles(), doubles());
    assert_sound(search(pairs(), |p @ &(x, y)| stable(p, libm::pow(x, y), |(x, y)| x.powf(y))));
    assert_sound(search(pairs(), |p @ &(x, y)| stable(p, libm::hypot(x, y), |(x, y)| x.hypot(y))));
    assert_sound(search(pairs(), |p @ &(y, x)| stable(p, libm::atan2(y, x), |(y, x)| y.atan2(x))));
}

#[test]
fn acosh_gives_numbers_outside_its_domain() {
    let double = |&x: &f64| stable(&x, libm::acosh(x), Traced::acosh);
    let single = |&x: &f32| stable(&x, libm::acoshf(x), Traced::acosh);
    assert_finds(doubles(), double, |&x| x < -1.0, -52000.0);
    assert_finds(singles(), single, |&x| x < -1.0, -100.0);
    assert_sound(search(doubles().positive(), double));
    assert_sound(search(singles().positive(), single));
}

fn audit_fmaf(fmaf: fn(f32, f32, f32) -> f32) -> impl Fn(&(f32, f32, f32)) -> Report {
    move |input @ &(x, y, z)| {
        stable(input, fmaf(x, y, z), |(x, y, z)| x * y + z).within(Tolerance::correctly_rounded())
    }
}

#[test]
fn fmaf_rounds_a_near_tie_the_wrong_way_in_version_0_1() {
    let triples = || (singles(), singles(), singles());
    let is_a_tie_in_f64 = |&(x, y, z): &(f32, f32, f32)| {
        f64::mul_add(x.into(), y.into(), z.into()).to_bits() << 35 == 1 << 63
    };
    let example = (4097.0, 4097.0, -2_f32.powi(-40));
    assert_finds(triples(), audit_fmaf(libm_0_1::fmaf), is_a_tie_in_f64, example);
    assert_sound(search(triples(), audit_fmaf(libm::fmaf)));
}
