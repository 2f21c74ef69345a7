//! half 2.7.1.

use calibrex::audit::{Report, Scalars, Tolerance, Vectors, search, stable};
use calibrex::formula::Traced;
use half::{bf16, f16};
use num_traits::Float;

use crate::{assert_finds, assert_sound};

fn rounded(report: Report) -> Report {
    report.within(Tolerance::correctly_rounded())
}

macro_rules! correctly_rounded {
    ($($test:ident: $float:ident;)+) => {$(
        #[test]
        fn $test() {
            let singles = Scalars::<f32>::new();
            assert_sound(search(singles, |&x| rounded(stable(&x, $float::from_f32(x), |x| x))));
            let pairs = || (Scalars::<$float>::new(), Scalars::<$float>::new());
            assert_sound(search(pairs(), |p @ &(x, y)| rounded(stable(p, x + y, |(x, y)| x + y))));
            assert_sound(search(pairs(), |p @ &(x, y)| rounded(stable(p, x * y, |(x, y)| x * y))));
            assert_sound(search(pairs(), |p @ &(x, y)| rounded(stable(p, x / y, |(x, y)| x / y))));
        }
    )+};
}

correctly_rounded! {
    the_arithmetic_of_f16_is_correctly_rounded: f16;
    the_arithmetic_of_bf16_is_correctly_rounded: bf16;
}

#[test]
fn every_square_root_is_correctly_rounded() {
    let positive = Scalars::<f16>::new().positive();
    let outcome = search(positive, |&x| rounded(stable(&x, x.sqrt(), Traced::sqrt)));
    assert!(outcome.is_exhaustive());
    assert_sound(outcome);
}

/// `f16::from_f64` depends on the processor, and `from_f64_const` is its portable form.
#[test]
fn a_double_just_past_a_tie_is_rounded_the_wrong_way() {
    let cut = |x: f64| f64::from_bits(x.to_bits() >> 32 << 32);
    assert_finds(
        Scalars::<f64>::new(),
        |&x| rounded(stable(&x, f16::from_f64_const(x), |x| x)),
        |&x| f16::from_f64_const(cut(x)) != f16::from_f64_const(cut(x) * 1.00001),
        8196.004,
    );
    assert_finds(
        Scalars::<f64>::new(),
        |&x| rounded(stable(&x, bf16::from_f64(x), |x| x)),
        |&x| bf16::from_f64(cut(x)) != bf16::from_f64(cut(x) * 1.00001),
        257.0001,
    );
}

/// On ARM, half adds in 16 bits.
#[test]
#[cfg(not(target_arch = "aarch64"))]
fn a_long_sum_is_stable() {
    assert_sound(search(Vectors::<f16>::new(1..=4096), |x| {
        stable(x, x.iter().sum::<f16>(), |x| x.iter().sum::<Traced>())
    }));
}
