//! Polynomials and their quotients in floating point, with a measure of the rounding error.

use crate::Rational;
use crate::poly::{Monomial, Polynomial, RationalFunction};

/// A value below this share of its size may be nothing but rounding error.
pub(super) const ROUNDING: f64 = 1e-15;

/// A float, and how large it would be if nothing had cancelled on the way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rough {
    pub(super) value: f64,
    pub(super) size: f64,
}

impl From<f64> for Rough {
    fn from(value: f64) -> Self {
        Self { value, size: value.abs() }
    }
}

impl Rough {
    /// The value as a share of the size, between −1 and 1.
    pub(super) fn relative(self) -> f64 {
        self.value / (self.size + f64::MIN_POSITIVE)
    }

    fn excess(self) -> f64 {
        self.size - self.value.abs()
    }

    fn times(self, other: Self) -> Self {
        let size = self.size * other.value.abs() + self.value.abs() * other.excess();
        Self { value: self.value * other.value, size }
    }

    fn over(self, divisor: Self) -> Self {
        let value = self.value / divisor.value;
        Self { value, size: (self.size + value.abs() * divisor.excess()) / divisor.value.abs() }
    }
}

/// A polynomial, as coefficients and powers.
pub(super) struct Terms(Vec<(f64, Vec<(usize, u32)>)>);

impl Terms {
    /// Each variable is looked up at the `place` that is given for it.
    pub(super) fn new(polynomial: &Polynomial, place: impl Fn(usize) -> usize) -> Self {
        let term = |(monomial, value): (&Monomial, &Rational)| {
            (value.to_f64(), monomial.powers().map(|(v, n)| (place(v), n)).collect())
        };
        Self(polynomial.terms().map(term).collect())
    }

    /// What an evaluation costs.
    pub(super) fn steps(&self) -> usize {
        1 + self.0.len() / 4
    }

    pub(super) fn at(&self, point: &[impl Into<Rough> + Copy]) -> Rough {
        self.0.iter().fold(Rough::default(), |sum, (coefficient, powers)| {
            let term = powers.iter().fold(Rough::from(*coefficient), |term, &(place, exponent)| {
                (0..exponent).fold(term, |term, _| term.times(point[place].into()))
            });
            Rough { value: sum.value + term.value, size: sum.size + term.size }
        })
    }
}

pub(super) struct Quotient {
    above: Terms,
    below: Vec<(Terms, u32)>,
}

impl Quotient {
    /// `None` for a value that was too large to compute.
    pub(super) fn new(value: &RationalFunction) -> Option<Self> {
        let terms = |polynomial| Terms::new(polynomial, |symbol| symbol);
        let (above, below) = value.parts().ok()?;
        let below = below.iter().map(|(factor, &exponent)| (terms(factor), exponent));
        Some(Self { above: terms(above), below: below.collect() })
    }

    pub(super) fn steps(&self) -> usize {
        self.above.steps() + self.below.iter().map(|(factor, _)| factor.steps()).sum::<usize>()
    }

    pub(super) fn at(&self, point: &[Rough]) -> Rough {
        self.below.iter().fold(self.above.at(point), |quotient, (factor, exponent)| {
            let divisor = factor.at(point);
            (0..*exponent).fold(quotient, |quotient, _| quotient.over(divisor))
        })
    }
}
