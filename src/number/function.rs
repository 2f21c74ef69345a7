//! The real functions of one argument.
//!
//! To add one, give it a variant here, with a name and an enclosure. `Real::apply` checks its domain
//! and returns its exact values, and `Function::limit` gives its values at ±∞.

use super::interval::Interval;
use super::special;
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Exp,
    Expm1,
    Log,
    Log1p,
    Log2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Sigmoid,
    Softplus,
    Erf,
    Erfc,
    NormalCdf,
    Gamma,
    /// log |Γ|.
    LogGamma,
    /// The derivative of log |Γ| of this order plus 1, so that order 0 is the digamma function.
    Polygamma(u32),
}

/// Whether f(−x) is f(x) or −f(x).
#[derive(Clone, Copy)]
pub(super) enum Parity {
    Even,
    Odd,
}

impl Function {
    /// What the language and messages call it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exp => "exp",
            Self::Expm1 => "expm1",
            Self::Log => "log",
            Self::Log1p => "log1p",
            Self::Log2 => "log2",
            Self::Sin => "sin",
            Self::Cos => "cos",
            Self::Tan => "tan",
            Self::Asin => "asin",
            Self::Acos => "acos",
            Self::Atan => "atan",
            Self::Sinh => "sinh",
            Self::Cosh => "cosh",
            Self::Tanh => "tanh",
            Self::Sigmoid => "sigmoid",
            Self::Softplus => "softplus",
            Self::Erf => "erf",
            Self::Erfc => "erfc",
            Self::NormalCdf => "normal_cdf",
            Self::Gamma => "gamma",
            Self::LogGamma => "log_gamma",
            Self::Polygamma(0) => "digamma",
            Self::Polygamma(_) => "polygamma",
        }
    }

    /// The function of this name, if certificates have it.
    #[cfg(feature = "lang")]
    pub(crate) fn in_certificates(name: &str) -> Option<Self> {
        use Function::*;
        [Exp, Expm1, Log, Log1p, Log2, Sin, Cos, Tan, Atan, Sinh, Cosh, Tanh, Sigmoid, Softplus]
            .into_iter()
            .find(|function| function.name() == name)
    }

    pub(super) fn parity(self) -> Option<Parity> {
        match self {
            Self::Cos | Self::Cosh => Some(Parity::Even),
            Self::Sin
            | Self::Tan
            | Self::Asin
            | Self::Atan
            | Self::Sinh
            | Self::Tanh
            | Self::Erf => Some(Parity::Odd),
            _ => None,
        }
    }

    /// Refuses an interval whose every number is too large for the function.
    pub(super) fn require_in_range(self, x: &Interval) -> Result<()> {
        match self {
            Self::Exp | Self::Expm1 | Self::Gamma => x.require_exp_in_range(),
            Self::Sinh | Self::Cosh => x.abs().require_exp_in_range(),
            Self::Sin | Self::Cos | Self::Tan => x.require_angle_in_range(),
            _ => Ok(()),
        }
    }

    /// An interval around the value at a number in `x`, which is known to be in the domain. An error
    /// means that no precision will give one; `None`, that a higher one may.
    pub(super) fn enclose(self, x: &Interval, bits: u64) -> Result<Option<Interval>> {
        self.require_in_range(x)?;
        Ok(match self {
            Self::Exp => x.exp(bits),
            Self::Expm1 => x.expm1(bits),
            Self::Log => x.log(bits),
            Self::Log1p => x.log1p(bits),
            Self::Log2 => x.log2(bits),
            Self::Sin => Some(x.sin(bits)),
            Self::Cos => Some(x.cos(bits)),
            Self::Tan => x.tan(bits),
            Self::Asin => x.asin(bits),
            Self::Acos => x.acos(bits),
            Self::Atan => Some(x.atan(bits)),
            Self::Sinh => x.sinh(bits),
            Self::Cosh => x.cosh(bits),
            Self::Tanh => x.tanh(bits),
            Self::Sigmoid => x.sigmoid(bits),
            Self::Softplus => x.softplus(bits),
            Self::Erf => special::erf(x, bits)?,
            Self::Erfc => special::erfc(x, bits)?,
            Self::NormalCdf => special::normal_cdf(x, bits)?,
            Self::Gamma => special::gamma(x, bits)?,
            Self::LogGamma => special::log_gamma(x, bits)?,
            Self::Polygamma(order) => special::polygamma(order, x, bits)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Function::*;
    use super::*;
    use crate::number::dyadic::{Direction, Dyadic};
    use crate::number::{Integer, integer};

    const ELEMENTARY: [Function; 16] = [
        Exp, Expm1, Log, Log1p, Log2, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Sigmoid,
        Softplus,
    ];

    /// A number near ±1, or with an exponent that is small, a double's, or far beyond any float's.
    fn number(random: &mut fastrand::Rng) -> Dyadic {
        let mantissa = Integer::from(random.i64(..) >> random.u32(..64));
        let magnitude = match random.u32(..8) {
            0 => {
                let one = Dyadic::new(random.choice([-1, 1]).unwrap().into(), 0);
                return one.add(&Dyadic::new(mantissa, -random.i64(64..200)), 300, Direction::Up);
            }
            1..=3 => random.i64(-6..8).into(),
            4 => random.i64(-150..150).into(),
            5 | 6 => random.i64(-1100..1100).into(),
            _ => Integer::from(random.i64(..)) << random.u32(..100),
        };
        let exponent = magnitude - Integer::from(integer::bits(&mantissa));
        Dyadic::new(mantissa, exponent)
    }

    fn enclose(function: Function, x: &Interval, bits: u64) -> Option<Interval> {
        let is_outside = matches!(function, Asin | Acos) && *x.abs().ends()[1] > Dyadic::ONE;
        if is_outside { None } else { function.enclose(x, bits).ok()? }
    }

    fn overlap(a: &Interval, b: &Interval) -> bool {
        a.ends()[0] <= b.ends()[1] && b.ends()[0] <= a.ends()[1]
    }

    /// The two precisions often take different branches, so each checks the other's error bound.
    #[test]
    fn two_precisions_overlap_and_each_is_tight() {
        let mut random = fastrand::Rng::with_seed(2017);
        for function in ELEMENTARY {
            let mut tested = 0;
            for _ in 0..400 {
                let x = Interval::point(number(&mut random));
                let bits = random.u64(10..150);
                let Some(coarse) = enclose(function, &x, bits) else { continue };
                let fine = enclose(function, &x, bits + random.u64(50..1200)).unwrap();
                assert!(overlap(&coarse, &fine), "{function:?} {x:?} at {bits}");
                let allowed = coarse.ends()[0].exact_magnitude() - Integer::from(bits - 8);
                assert!(
                    coarse.is_narrower_than(allowed) || !x.is_smaller_than(4000),
                    "{function:?} {x:?} at {bits} is {coarse:?}"
                );
                tested += 1;
            }
            assert!(tested > 100, "{function:?}");
        }
    }

    #[test]
    fn the_image_of_an_interval_holds_the_values_inside_it() {
        let mut random = fastrand::Rng::with_seed(1966);
        for function in ELEMENTARY {
            let mut tested = 0;
            for _ in 0..200 {
                let start = number(&mut random);
                let scale = start.exact_magnitude() + Integer::from(random.i64(-20..=0));
                let at = |sixteenths: i64| {
                    start.add(&Dyadic::new(sixteenths.into(), scale.clone()), 400, Direction::Up)
                };
                let x = Interval::between(at(0), at(16));
                let Some(image) = enclose(function, &x, random.u64(10..100)) else { continue };
                for inner in [0, random.i64(1..8), 8, random.i64(9..16), 16].map(at) {
                    let Ok(value) = function.enclose(&Interval::point(inner), 300) else {
                        continue;
                    };
                    let value = value.expect("an interval with an image holds no pole");
                    assert!(overlap(&image, &value), "{function:?} {x:?}");
                }
                tested += 1;
            }
            assert!(tested > 30, "{function:?}");
        }
    }
}
