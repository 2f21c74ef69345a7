//! The roots of a monic integer polynomial that has only real ones.

use std::sync::{Arc, Mutex, PoisonError};

use super::polynomial::Monic;
use super::{Spectrum, residues};
use crate::number::{Enclosure, Integer, Surd, integer};
use crate::{Rational, Real};

/// The interval (low, high] / 2^shift.
#[derive(Clone)]
struct Bracket {
    low: Integer,
    high: Integer,
    shift: u64,
}

impl Bracket {
    fn enclosure(&self) -> Enclosure {
        let unit = Rational::power_of_two(-(self.shift as i64));
        let end = |numerator: &Integer| Rational::integer(numerator.clone()) * &unit;
        Enclosure::between(end(&self.low), end(&self.high))
    }

    /// A power of two that the width is below.
    fn width_exponent(&self) -> i64 {
        integer::bits(&(&self.high - &self.low)) as i64 - self.shift as i64
    }

    /// The lower and the upper part. Ends of very different sizes are split by their exponents.
    fn split(&self) -> [Self; 2] {
        let (low, high, shift) = (&self.low << 1_u32, &self.high << 1_u32, self.shift + 1);
        let (low_bits, high_bits) = (integer::bits(&low), integer::bits(&high));
        let middle: Integer = (&low + &high) >> 1_u32;
        let middle = if low_bits.abs_diff(high_bits) > 4 {
            Integer::from(if middle < 0 { -1 } else { 1 }) << low_bits.midpoint(high_bits)
        } else {
            middle
        };
        [Self { low, high: middle.clone(), shift }, Self { low: middle, high, shift }]
    }
}

/// The only root of a square-free polynomial in a bracket.
struct Root {
    polynomial: Arc<Monic>,
    bracket: Bracket,
    /// Whether the polynomial is positive just above the root.
    rises: bool,
}

impl Root {
    /// Whether the root is at or below a point of its bracket other than the lower end.
    fn is_at_most(&self, numerator: &Integer, shift: u64) -> bool {
        let value = self.polynomial.at(numerator, shift);
        value == 0 || (value > 0) == self.rises
    }

    /// Of 2^`bits` equal parts, the one to which the secant points, if the root is in it.
    fn secant_part(&self, bits: u64) -> Option<Bracket> {
        let Bracket { low, high, shift } = &self.bracket;
        let [at_low, at_high] = [low, high].map(|end| self.polynomial.at(end, *shift));
        let fall = Some(&at_low - at_high).filter(|fall| *fall != 0)?;
        let last = (integer::ONE << bits) - integer::ONE;
        let index = ((at_low << bits) / fall).clamp(integer::ZERO, last);
        let (width, shift) = (high - low, shift + bits);
        let low = (low << bits) + &index * &width;
        let high = &low + width;
        let holds = (index == 0 || !self.is_at_most(&low, shift)) && self.is_at_most(&high, shift);
        holds.then_some(Bracket { low, high, shift })
    }

    /// Narrows the bracket below 2^`exponent` by quadratic interval refinement (Abbott 2014).
    fn narrow(&mut self, exponent: i64) -> Enclosure {
        let mut bits = 2;
        while let excess @ 1.. = self.bracket.width_exponent() - exponent {
            bits = bits.min(excess as u64);
            if let Some(part) = self.secant_part(bits) {
                (self.bracket, bits) = (part, bits * 2);
            } else {
                let [lower, upper] = self.bracket.split();
                let is_lower = self.is_at_most(&lower.high, lower.shift);
                (self.bracket, bits) = (if is_lower { lower } else { upper }, bits.div_ceil(2));
            }
        }
        self.bracket.enclosure()
    }

    /// Whether the root is this root of the polynomial.
    fn is(&self, root: &Surd) -> bool {
        let ends = self.bracket.enclosure();
        Surd::from(ends.lower().clone()) < *root && *root <= ends.upper().clone().into()
    }

    /// The root, if it is rational: then it is an integer, since the polynomial is monic.
    fn as_integer(&mut self) -> Option<Surd> {
        let candidate = self.narrow(0).upper().floor();
        let is_root = self.polynomial.at(&candidate.numer(), 0) == 0;
        Some(candidate.into()).filter(|candidate| is_root && self.is(candidate))
    }

    /// The root, if it and another root of the polynomial, which add up to `sum`, solve a quadratic.
    fn as_quadratic(&mut self, sum: &Rational, root_bits: u64) -> Option<Surd> {
        let near = self.narrow(-(root_bits as i64) - 4).midpoint();
        let product = (&near * (sum - &near) + Rational::new(1, 2)).floor();
        Monic(vec![product.numer(), -sum.numer(), integer::ONE]).divide(&self.polynomial.0)?;
        let centre = sum * Rational::new(1, 2);
        let side = Rational::from(near.cmp(&centre) as i8);
        let radicand = centre.square() - product;
        Some(Surd::new(centre, side, radicand)).filter(|candidate| self.is(candidate))
    }

    /// The root times `unit`. It must not be zero, so that relative precision can be reached.
    fn into_real(mut self, unit: Rational) -> Real {
        let mut enclosure = self.bracket.enclosure();
        while enclosure.sign().is_none() {
            enclosure = self.narrow(2 * self.bracket.width_exponent().min(-1));
        }
        let size = enclosure.lower().abs().min(enclosure.upper().abs()).binary_exponent();
        let root = Mutex::new(self);
        Real::refinable(move |bits| {
            let mut root = root.lock().unwrap_or_else(PoisonError::into_inner);
            root.narrow(size - bits as i64).map_monotone(|end| end * &unit)
        })
    }
}

/// A bracket for each root of a square-free polynomial, largest first.
fn isolate(polynomial: &Arc<Monic>, root_bits: u64) -> Vec<Root> {
    let bound = integer::ONE << root_bits;
    // Each bracket comes with the number of roots above its lower end and above its upper end.
    let mut pending =
        vec![(Bracket { low: -&bound, high: bound, shift: 0 }, polynomial.degree(), 0)];
    let mut roots = Vec::new();
    while let Some((bracket, above_low, above_high)) = pending.pop() {
        match above_low - above_high {
            0 => {}
            1 => {
                let rises = above_high % 2 == 0;
                roots.push(Root { polynomial: polynomial.clone(), bracket, rises });
            }
            _ => {
                let [lower, upper] = bracket.split();
                let above_middle = polynomial.roots_above(&lower.high, lower.shift);
                pending
                    .extend([(lower, above_low, above_middle), (upper, above_middle, above_high)]);
            }
        }
    }
    roots
}

/// The roots, each below 2^`root_bits` in magnitude, times a positive `unit`.
pub(super) fn real_roots(polynomial: &Monic, root_bits: u64, unit: &Rational) -> Spectrum {
    let square_free = Arc::new(residues::square_free_part(polynomial));
    let mut roots = isolate(&square_free, root_bits);
    // Two roots can solve one quadratic only if their sum is an integer.
    let enclosures: Vec<Enclosure> = roots.iter_mut().map(|root| root.narrow(-24)).collect();
    let integer_sums = |root: usize| {
        let sums = enclosures.iter().map(|other| &enclosures[root] + other);
        let mut sums: Vec<Rational> = sums
            .filter_map(|sum| Some(sum.upper().floor()).filter(|integer| sum.contains(integer)))
            .collect();
        sums.dedup();
        sums
    };
    let mut counted = 0;
    let describe = |(place, mut root): (usize, Root)| {
        let so_far = if square_free.degree() == polynomial.degree() {
            place + 1
        } else {
            polynomial.roots_above(&root.bracket.low, root.bracket.shift)
        };
        let exact = root.as_integer().or_else(|| {
            integer_sums(place).iter().find_map(|sum| root.as_quadratic(sum, root_bits))
        });
        let value = match exact {
            Some(surd) => surd.affine(unit, &Rational::ZERO).into(),
            None => root.into_real(unit.clone()),
        };
        (value, so_far - std::mem::replace(&mut counted, so_far))
    };
    roots.into_iter().enumerate().map(describe).collect()
}
