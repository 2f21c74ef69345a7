//! Float formats against the hardware and the crate `half`.

use calibrex::number::Precision::{self, BFloat, Double, Half, Single};
use calibrex::{Rational, Real};
use half::{bf16, f16};
use proptest::prelude::*;

use crate::support::{q, seeded};

fn exact(float: f64) -> Rational {
    float.try_into().unwrap()
}

fn round(precision: Precision, value: Rational) -> f64 {
    precision.round(&value.into()).unwrap()
}

fn is_same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

#[test]
fn every_short_float_is_decoded() {
    for bits in 0..=u16::MAX {
        assert!(is_same(Half.decode(bits.into()), f16::from_bits(bits).into()), "{bits}");
        assert!(is_same(BFloat.decode(bits.into()), bf16::from_bits(bits).into()), "{bits}");
    }
}

#[test]
fn between_short_floats_a_number_goes_to_the_nearer_and_a_tie_to_the_even() {
    for precision in [Half, BFloat] {
        for bits in (0..).take_while(|&bits| precision.decode(bits).is_finite()) {
            let low = precision.decode(bits);
            let high = precision.decode(bits + 1);
            assert_eq!((precision.next_up(low), precision.next_down(high)), (high, low));
            assert_eq!((precision.next_down(-low), precision.next_up(-high)), (-high, -low));

            let middle = low.midpoint(high.min(2_f64.powi(precision.max_exponent() as i32 + 1)));
            let even = if bits % 2 == 0 { low } else { high };
            for (value, nearest) in
                [(middle.next_down(), low), (middle, even), (middle.next_up(), high)]
            {
                assert_eq!(precision.nearest(value), nearest);
                assert_eq!(round(precision, -exact(value)), -nearest);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn long_formats_agree_with_the_hardware(bits: u64, a: i64, b in 1_i64.., shift in -1200_i64..1100) {
        let single = f32::from_bits(bits as u32);
        let double = f64::from_bits(bits);
        prop_assert!(is_same(Double.decode(bits), double));
        prop_assert!(is_same(Single.decode(bits), single.into()));
        prop_assert!(is_same(Single.next_up(single.into()), single.next_up().into()));
        prop_assert!(is_same(Single.nearest(double), (double as f32).into()));
        for shift in [shift, shift / 7] {
            let value = Rational::new(a, b) * q("2").pow(shift).unwrap();
            prop_assert_eq!(round(Double, value.clone()), value.to_f64());
            prop_assert_eq!(round(Single, value.clone()), f64::from(value.to_f32()));
        }
    }
}

#[test]
fn a_real_is_rounded_once() {
    // Through a double, this would become the tie 2049, and then 2048.
    let above_tie = Real::from(q("2049").square() + q("1e-30")).sqrt().unwrap();
    assert_eq!(Half.round(&above_tie).unwrap(), 2050.0);
}

#[test]
fn the_constants_are_those_of_the_types() {
    let constants: [(&str, u32, [f64; 3]); 4] = [
        ("f16", 16, [f16::EPSILON, f16::MIN_POSITIVE, f16::MAX].map(f64::from)),
        ("bf16", 16, [bf16::EPSILON, bf16::MIN_POSITIVE, bf16::MAX].map(f64::from)),
        ("f32", 32, [f32::EPSILON, f32::MIN_POSITIVE, f32::MAX].map(f64::from)),
        ("f64", 64, [f64::EPSILON, f64::MIN_POSITIVE, f64::MAX]),
    ];
    for (name, bits, floats) in constants {
        let format: Precision = name.parse().unwrap();
        assert_eq!((format.to_string().as_str(), format.bits()), (name, bits));
        assert_eq!(
            [format.epsilon(), format.smallest_normal(), format.largest()],
            floats.map(exact)
        );
        assert_eq!(format.unit_roundoff(), exact(floats[0] / 2.0));
    }
    assert!("f8".parse::<Precision>().is_err());
}
