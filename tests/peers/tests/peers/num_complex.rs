//! num-complex 0.4.6. Its functions are generic, so each is its own reference: that tests the
//! rounding and the range of its formula.

use calibrex::audit::{Complexes, search, stable};
use num_complex::{Complex32, Complex64, c32, c64};

use crate::{assert_finds, assert_sound};

fn any() -> Complexes<f64> {
    Complexes::new()
}

macro_rules! audit {
    ($function:ident) => {
        |z: &Complex64| stable(z, z.$function(), |z| z.$function())
    };
}

#[test]
fn the_product_and_the_polar_functions_are_stable() {
    assert_sound(search((any(), any()), |p @ (a, b)| stable(p, a * b, |(a, b)| a * b)));
    assert_sound(search(any(), audit!(norm)));
    assert_sound(search(any(), audit!(arg)));
    assert_sound(search(any(), audit!(finv)));
}

#[test]
fn division_has_half_the_range() {
    let is_extreme = |z: &Complex32| !(1e-18..1e18).contains(&z.norm());
    assert_finds(
        (Complexes::<f32>::new(), Complexes::<f32>::new()),
        |p @ (a, b)| stable(p, a / b, |(a, b)| a / b),
        |(a, b)| is_extreme(a) || is_extreme(b),
        (c32(3.0, 1.0) * 2_f32.powi(70), c32(1.0, 1.0) * 2_f32.powi(69)),
    );
    assert_finds(any(), audit!(inv), |z| !z.norm_sqr().is_normal(), c64(0.0, 4e154));
    assert_finds(
        (any(), any()),
        |p @ &(a, b)| stable(p, a.fdiv(b), |(a, b)| a / b),
        |(_, b)| b.norm() < f64::MIN_POSITIVE,
        (c64(0.0, 0.0), c64(0.0, 5e-309)),
    );
}

#[test]
fn an_overflow_on_the_way_gives_nan() {
    assert_finds(any(), audit!(tanh), |z| z.re.abs() > 355.0, c64(400.0, 0.0));
    assert_finds(any(), audit!(tan), |z| z.im.abs() > 355.0, c64(0.0, 400.0));
    assert_finds(any(), audit!(exp), |z| z.re > 709.0, c64(800.0, 0.0));
    assert_finds(any(), audit!(sinh), |z| z.re.abs() > 709.0, c64(800.0, 0.0));
    assert_finds(any(), audit!(cosh), |z| z.re.abs() > 709.0, c64(800.0, 0.0));
    assert_finds(any(), audit!(sin), |z| z.im.abs() > 709.0, c64(0.0, 800.0));
    assert_finds(any(), audit!(cos), |z| z.im.abs() > 709.0, c64(0.0, 800.0));
}

#[test]
fn the_inverse_functions_cancel() {
    let is_large = |z: &Complex64| z.norm() > 1e3;
    assert_finds(any(), audit!(asin), is_large, c64(0.0, 1e9));
    assert_finds(any(), audit!(acos), is_large, c64(0.0, -1e9));
    assert_finds(any(), audit!(asinh), is_large, c64(-1e9, 0.0));
    let is_small = |z: &Complex64| z.norm() < 1e-3;
    assert_finds(any(), audit!(atan), is_small, c64(0.0, 1e-20));
    assert_finds(any(), audit!(atanh), is_small, c64(1e-20, 0.0));
}
