//! The regularised incomplete gamma and beta functions on intervals, and their derivatives in the
//! shapes. What is computed is monotone in each argument, so two corners of the intervals bound it.

use super::gamma::polygamma_of_positive;
use super::tail::{Point, Side};
use super::working::{Working, guarded};
use crate::number::Integer;
use crate::number::dyadic::{Direction, Dyadic};
use crate::number::interval::Interval;
use crate::{Error, Result};

/// A parameter of the density tᵃ⁻¹ e⁻ᵗ or tᵃ⁻¹ (1 − t)ᵇ⁻¹.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    A,
    B,
}

/// An operation on the operands (a, x), or on (a, b, x) with x ≤ ½. They are known to be in the domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::number) enum Incomplete {
    /// The probability on one side of x.
    Tail(Side),
    /// The derivative in a shape of the probability below x.
    Derivative(Shape),
}

impl Incomplete {
    /// `None` if the operands are too wide.
    pub(in crate::number) fn enclose(
        self,
        operands: &[Interval],
        bits: u64,
    ) -> Result<Option<Interval>> {
        let arguments = match operands {
            [a, x] => Arguments { a, b: None, x },
            [a, b, x] => Arguments { a, b: Some(b), x },
            _ => return Err(Error::Bug("a distribution has the wrong number of operands".into())),
        };
        if !arguments.are_narrow() {
            return Ok(None);
        }
        let result = match self {
            Self::Tail(side) => arguments.tail(side, bits)?,
            Self::Derivative(shape) => arguments.derivative(shape, bits)?,
        };
        Ok(result.into_interval())
    }
}

struct Arguments<'a> {
    a: &'a Interval,
    b: Option<&'a Interval>,
    x: &'a Interval,
}

impl Arguments<'_> {
    /// Whether the corners are fit to be [`Point`]s, and are of the size of the true arguments.
    fn are_narrow(&self) -> bool {
        let is_narrow = |value: &Interval| value.width() < *value.ends()[0];
        let is_x_small = *self.x.ends()[1] <= Dyadic::new(5.into(), -3);
        is_narrow(self.a)
            && self.b.map_or(is_x_small || is_narrow(self.x), |b| is_x_small && is_narrow(b))
    }

    /// The point at these ends of a, b and x, where 0 is the lower end and 1 the upper.
    fn corner(&self, [a_end, b_end, x_end]: [usize; 3]) -> Point {
        Point {
            a: self.a.ends()[a_end].clone(),
            b: self.b.map(|b| b.ends()[b_end].clone()),
            x: self.x.ends()[x_end].clone(),
        }
    }

    /// The probability below x falls with a, and rises with b and x.
    fn tail(&self, side: Side, bits: u64) -> Result<Working> {
        let [least, most] = [[1, 0, 0], [0, 1, 1]].map(|ends| self.corner(ends));
        let first = least.tail(side, bits)?;
        Ok(if least == most { first } else { first.hull(&most.tail(side, bits)?) })
    }

    /// A tail is J/Z, where J is the integral of the density over one side and Z over both. So its
    /// derivative is the tail times (log J)′ − (log Z)′, and the second of these is in digammas.
    ///
    /// (log J)′ is the mean over that side of log t for a, and of log(1 − t) for b. The one rises and
    /// the other falls as the mass moves up: that is, as a and x grow and as b shrinks. So (log J)′
    /// rises with the shape itself, and lies between a backward and a forward difference quotient.
    fn derivative(&self, shape: Shape, bits: u64) -> Result<Working> {
        let [down, up] = [[0, 1, 0], [1, 0, 1]].map(|ends| self.corner(ends));
        let (value, least, most) = match (shape, self.b) {
            (Shape::A, _) => (self.a, down, up),
            (Shape::B, Some(b)) => (b, up, down),
            (Shape::B, None) => return Err(Error::Bug("a gamma density has one shape".into())),
        };
        // The two logarithmic derivatives differ most on the side of the smaller tail.
        let is_below_smaller = (1 - least.tail(Side::Below, 16)?.shift(1)).is_positive();
        let side = if is_below_smaller { Side::Below } else { Side::Above };
        let step_bits = guarded(bits, value.ends()[0].magnitude())?;
        let long = guarded(step_bits, bits as i64 + 16)?;

        let quotient = |start: &Point, sign: i64| -> Result<Working> {
            let mut end = start.clone();
            let moved = end.b.as_mut().filter(|_| shape == Shape::B).unwrap_or(&mut end.a);
            let step =
                Dyadic::new(sign.into(), moved.exact_magnitude() - Integer::from(step_bits + 2));
            // There are bits enough for the sum to be exact.
            *moved = moved.add(&step, moved.bits() + long, Direction::Down);
            let log_ratio = (end.tail(side, long)? / start.tail(side, long)?).log();
            let change = end.log_total(long)? - start.log_total(long)? + log_ratio;
            Ok(change / Working::point(&step, long))
        };
        let of_side = quotient(&least, -1)?.hull(&quotient(&most, 1)?);

        let digamma = |x: Working| polygamma_of_positive(0, &x);
        let mut of_total = digamma(Working::new(value, long))?;
        if let Some(b) = self.b {
            of_total = of_total - digamma(Working::new(self.a, long) + Working::new(b, long))?;
        }
        let derivative = self.tail(side, bits)? * (of_side - of_total);
        Ok(if is_below_smaller { derivative } else { -derivative })
    }
}
