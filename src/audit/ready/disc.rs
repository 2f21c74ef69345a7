//! Complex numbers that are known to lie in small discs, and their pairing with computed ones.

use std::fmt;

use itertools::Itertools;

use super::complex::Complex;
use super::operand::entries_of;
use crate::audit::array::Table;
use crate::audit::computed::Computed;
use crate::audit::verdict::Finding;
use crate::number::{Enclosure, Parts};
use crate::{Extended, Rational, Real};

#[derive(Clone, Debug)]
pub(super) struct Disc {
    pub(super) centre: Complex,
    pub(super) radius: Rational,
}

impl Disc {
    pub(super) fn point(centre: Complex) -> Self {
        Self { centre, radius: Rational::ZERO }
    }

    /// The most that the number can differ from `other`.
    pub(super) fn distance(&self, other: &Complex) -> Rational {
        (&self.centre - other).modulus() + &self.radius
    }

    /// The parts as reals that cannot be refined: a question that the discs leave open is
    /// undecided.
    pub(super) fn to_reals(discs: &Table<Self>) -> Parts<Table<Real>> {
        let real = |part: &Rational, radius: &Rational| {
            if radius.is_zero() {
                return part.clone().into();
            }
            let ends = Enclosure::between(part - radius, part + radius);
            Real::refinable(move |_| Ok(ends.clone()))
        };
        Parts::complex(
            discs.map(|disc| real(&disc.centre.re, &disc.radius)),
            discs.map(|disc| real(&disc.centre.im, &disc.radius)),
        )
    }
}

impl fmt::Display for Disc {
    /// The centre to the digits of a double, without a part that may be 0.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |part: &Rational| (part.abs() > self.radius).then(|| short_decimal(part));
        let re = text(&self.centre.re).unwrap_or_else(|| "0".into());
        f.write_str(&Parts { re, im: text(&self.centre.im) }.joined())
    }
}

fn short_decimal(value: &Rational) -> String {
    let float = value.to_f64();
    if float.is_normal() { format!("{float:?}") } else { value.to_decimal(17) }
}

/// Gives each computed number one of the `centres`, of which there are at least as many, nearest
/// pairs first. An infinity counts as the largest float, and NaN as 0.
pub(super) fn pair_off(got: &Computed, centres: &[&Complex]) -> Vec<usize> {
    let stand_in = |value: &Option<Extended>| match value {
        Some(Extended::Finite(value)) => value.clone(),
        Some(Extended::Infinity) => got.precision.largest(),
        Some(Extended::NegativeInfinity) => -got.precision.largest(),
        None => Rational::ZERO,
    };
    let count = got.table.entries.len();
    let values = (0..count).map(|at| Complex::from(got.at(at).map(stand_in))).collect_vec();
    let mut pairs = (0..count).cartesian_product(0..centres.len()).collect_vec();
    pairs.sort_by_cached_key(|&(at, other)| (&values[at] - centres[other]).squared_modulus());
    let mut partners = vec![None; count];
    let mut is_taken = vec![false; centres.len()];
    for (at, other) in pairs {
        if partners[at].is_none() && !is_taken[other] {
            partners[at] = Some(other);
            is_taken[other] = true;
        }
    }
    partners.into_iter().flatten().collect()
}

/// The entries of a finite result.
pub(super) fn finite_values(name: &str, got: &Computed) -> Result<Vec<Complex>, Finding> {
    Ok(entries_of(&got.finite_parts(name)?))
}

/// A point on the way from one number to another. It avoids the midpoint, which in a regular
/// pattern of roots is often another root.
pub(super) fn between(from: &Complex, to: &Complex) -> Complex {
    from + &(to - from).scale(&Rational::new(27, 64))
}
