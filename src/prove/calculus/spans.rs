//! Intervals of floats. They guide the search, and prove nothing.
//!
//! They follow the checker's rules and are a little wider than its intervals, so that it accepts
//! what they show.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::Rational;
use crate::poly::{Monomial, Polynomial, RationalFunction};
use crate::prove::symbols::{Primitive, Symbols};

/// The share by which each operation widens its result: several roundings.
const ROUNDING: f64 = 1e-15;
/// An argument of a root that is no further below 0 is taken for 0.
const ROOT_SLACK: f64 = 1e-12;

/// Both ends are NaN where a value is undefined, or too large.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Span {
    pub(super) const UNDEFINED: Self = Self::point(f64::NAN);

    pub(super) const fn point(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// The hull of some rounded results.
    pub(super) fn around<const N: usize>(values: [f64; N]) -> Self {
        if !values.iter().all(|value| value.is_finite()) {
            return Self::UNDEFINED;
        }
        let low = values.into_iter().fold(f64::INFINITY, f64::min);
        let high = values.into_iter().fold(f64::NEG_INFINITY, f64::max);
        Self { low: low - low.abs() * ROUNDING, high: high + high.abs() * ROUNDING }
    }

    pub(super) fn middle(self) -> f64 {
        self.low / 2.0 + self.high / 2.0
    }

    pub(super) fn radius(self) -> f64 {
        self.high / 2.0 - self.low / 2.0
    }

    pub(super) fn is_defined(self) -> bool {
        self.low <= self.high
    }

    pub(super) fn has_zero(self) -> bool {
        self.low <= 0.0 && 0.0 <= self.high
    }

    fn monotone(self, function: impl Fn(f64) -> f64) -> Self {
        Self::around([function(self.low), function(self.high)])
    }

    fn pow(self, exponent: u32) -> Self {
        let [low, high] = [self.low, self.high].map(|end| end.powi(exponent as i32));
        Self::around([low, high, if self.has_zero() && exponent > 0 { 0.0 } else { low }])
    }

    /// sin or cos, which may turn where the other changes sign. It then strays from its chord by at
    /// most an eighth of the squared width.
    fn wave(self, function: fn(f64) -> f64, other: fn(f64) -> f64) -> Self {
        let width = self.high - self.low;
        let may_turn = width > 3.0 || self.monotone(other).has_zero();
        let stray = if may_turn { width * width / 8.0 } else { 0.0 };
        let chord = self.monotone(function);
        Self::around([chord.low - stray, chord.high + stray].map(|end| end.clamp(-1.0, 1.0)))
    }

    fn apply(self, function: Primitive) -> Self {
        match function {
            Primitive::Root(_) if (-ROOT_SLACK..0.0).contains(&self.low) => {
                Self { low: 0.0, ..self }.monotone(|x| function.of_float(x))
            }
            Primitive::Sin => self.wave(f64::sin, f64::cos),
            Primitive::Cos => self.wave(f64::cos, f64::sin),
            _ => self.monotone(|x| function.of_float(x)),
        }
    }
}

impl Add for Span {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::around([self.low + other.low, self.high + other.high])
    }
}

impl Neg for Span {
    type Output = Self;
    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Sub for Span {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Span {
    type Output = Self;
    fn mul(self, Self { low, high }: Self) -> Self {
        Self::around([self.low * low, self.low * high, self.high * low, self.high * high])
    }
}

impl Div for Span {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let Self { low, high } = if other.has_zero() { Self::UNDEFINED } else { other };
        Self::around([self.low / low, self.low / high, self.high / low, self.high / high])
    }
}

/// The range of a value, and of its derivative in one variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jet {
    pub(super) value: Span,
    pub(super) slope: Span,
}

impl Jet {
    fn constant(value: Span) -> Self {
        Self { value, slope: Span::point(0.0) }
    }

    fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: self.slope + other.slope }
    }

    fn times(self, other: Self) -> Self {
        let slope = self.slope * other.value + self.value * other.slope;
        Self { value: self.value * other.value, slope }
    }

    fn over(self, other: Self) -> Self {
        let value = self.value / other.value;
        Self { value, slope: (self.slope - value * other.slope) / other.value }
    }

    fn pow(self, exponent: u32) -> Self {
        if exponent == 1 {
            return self;
        }
        let slope = self.slope * Span::point(exponent.into()) * self.value.pow(exponent - 1);
        Self { value: self.value.pow(exponent), slope }
    }

    fn apply(self, function: Primitive) -> Self {
        let (argument, value) = (self.value, self.value.apply(function));
        if self.slope.low == 0.0 && self.slope.high == 0.0 {
            return Self::constant(value);
        }
        let slope = match function {
            Primitive::Exp => self.slope * value,
            Primitive::Log => self.slope / argument,
            Primitive::Root(degree) => self.slope * value / Span::point(degree.into()) / argument,
            Primitive::Sin => self.slope * argument.apply(Primitive::Cos),
            Primitive::Cos => -self.slope * argument.apply(Primitive::Sin),
            Primitive::Atan => self.slope / (Span::point(1.0) + argument.pow(2)),
        };
        Self { value, slope }
    }
}

/// A polynomial whose coefficients are floats.
struct Terms(Vec<(Span, Monomial)>);

impl Terms {
    fn new(polynomial: &Polynomial) -> Self {
        let term = |(monomial, coefficient): (&Monomial, &Rational)| {
            (Span::around([coefficient.to_f64()]), monomial.clone())
        };
        Self(polynomial.terms().map(term).collect())
    }

    fn at(&self, symbols: &[Jet]) -> Jet {
        let terms = self.0.iter().map(|(coefficient, monomial)| {
            let powers = monomial.powers().map(|(index, exponent)| symbols[index].pow(exponent));
            powers.fold(Jet::constant(*coefficient), Jet::times)
        });
        terms.reduce(Jet::plus).unwrap_or(Jet::constant(Span::point(0.0)))
    }
}

struct Quotient(Terms, Vec<(Terms, u32)>);

impl Quotient {
    fn new(value: &RationalFunction) -> Option<Self> {
        let (above, below) = value.parts().ok()?;
        let below = below.iter().map(|(factor, &exponent)| (Terms::new(factor), exponent));
        Some(Self(Terms::new(above), below.collect()))
    }

    fn at(&self, symbols: &[Jet]) -> Jet {
        let below = self.1.iter().map(|(factor, exponent)| factor.at(symbols).pow(*exponent));
        below.reduce(Jet::times).into_iter().fold(self.0.at(symbols), Jet::over)
    }
}

/// A value, made ready to be estimated many times.
pub(super) struct Estimator {
    symbols: usize,
    atoms: Vec<(usize, Primitive, Quotient)>,
    value: Quotient,
}

impl Estimator {
    pub(super) fn new(symbols: &Symbols, value: &RationalFunction) -> Option<Self> {
        let atoms = symbols.under(value).into_iter().filter_map(|at| Some((at, symbols.atom(at)?)));
        let atoms =
            atoms.map(|(at, atom)| Some((at, atom.function, Quotient::new(&atom.argument)?)));
        let atoms = atoms.collect::<Option<_>>()?;
        Some(Self { symbols: symbols.len(), atoms, value: Quotient::new(value)? })
    }

    /// On the ranges of the variables, with the slope in one of them.
    pub(super) fn on(&self, sides: &[(usize, Span)], moving: Option<usize>) -> Jet {
        let mut symbols = vec![Jet::constant(Span::UNDEFINED); self.symbols];
        for &(variable, value) in sides {
            let slope = Span::point(f64::from(moving == Some(variable)));
            symbols[variable] = Jet { value, slope };
        }
        for (index, function, argument) in &self.atoms {
            symbols[*index] = argument.at(&symbols).apply(*function);
        }
        self.value.at(&symbols)
    }

    pub(super) fn at(&self, variable: usize, place: Span) -> Span {
        self.on(&[(variable, place)], None).value
    }
}

/// The estimate of a value without variables.
pub(super) fn estimate(symbols: &Symbols, constant: &RationalFunction) -> Span {
    Estimator::new(symbols, constant).map_or(Span::UNDEFINED, |ready| ready.on(&[], None).value)
}

/// The fraction with the smallest denominator from one float to another.
pub(super) fn simplest(one: f64, other: f64) -> Option<Rational> {
    let [one, other] = [Rational::try_from(one).ok()?, Rational::try_from(other).ok()?];
    let half = Rational::new(1, 2);
    Some(((&one + &other) * &half).simplest_within(&((one - other) * half)))
}
