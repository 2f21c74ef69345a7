//! Subdivision of the variables' ranges. On a box, a polynomial is a combination of the products
//! Π (x − low)ⁱ (high − x)ᵈ⁻ⁱ, and it is not positive if no coefficient is (Bernstein's basis).

use itertools::Itertools;

use super::branch::Branch;
use super::contradiction::Split;
use super::identity::{Identity, Summand};
use super::problem::{Fact, Sign};
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

/// The most coefficients that a polynomial may have on a box.
const COEFFICIENTS: usize = 3000;

pub(super) enum Finding {
    Empty(Identity),
    Cut(Split),
}

/// A fact `size` · |x − `place`| ≥ 0 that bounds a variable on one side.
struct End<'a> {
    fact: &'a Fact,
    place: Rational,
    size: Rational,
}

/// One variable's range. With one end only, the basis is the powers of the distance from it.
struct Side<'a> {
    variable: usize,
    degree: u32,
    low: Option<End<'a>>,
    high: Option<End<'a>>,
}

impl<'a> Side<'a> {
    fn new(branch: &'a Branch, variable: usize) -> Self {
        let end = |fact: &'a Fact| {
            let (slope, offset) = fact.polynomial.as_line(variable)?;
            let end = End { fact, place: -offset / &slope, size: slope.abs() };
            (fact.sign != Sign::Zero).then_some((slope.is_positive(), end))
        };
        let (lows, highs): (Vec<_>, Vec<_>) = branch.held().filter_map(end).partition(|end| end.0);
        let is_strict = |end: &End| end.fact.sign == Sign::Positive;
        let low = lows.into_iter().map(|end| end.1).max_by_key(|e| (e.place.clone(), is_strict(e)));
        let high = highs.into_iter().map(|end| end.1).max_by_key(|e| (-&e.place, is_strict(e)));
        let degree = branch.facts.iter().map(|fact| fact.polynomial.degree_in(variable)).max();
        Self { variable, degree: degree.unwrap_or(0), low, high }
    }

    /// Writes coefficients of powers of x, from the constant up, in the basis.
    fn convert(&self, row: &mut [Rational]) {
        let shift = |row: &mut [Rational], by: &Rational| {
            for start in 0..row.len() {
                for place in (start..row.len() - 1).rev() {
                    row[place] = &row[place] + &row[place + 1] * by;
                }
            }
        };
        let stretch = |row: &mut [Rational], by: &Rational| {
            let mut power = Rational::ONE;
            for value in row {
                *value *= &power;
                power *= by;
            }
        };
        match (&self.low, &self.high) {
            (Some(low), Some(high)) => {
                shift(row, &low.place);
                stretch(row, &(&high.place - &low.place));
                row.reverse();
                shift(row, &Rational::ONE);
                row.reverse();
            }
            (Some(low), None) => shift(row, &low.place),
            (None, Some(high)) => {
                shift(row, &high.place);
                stretch(row, &Rational::from(-1));
            }
            (None, None) => {}
        }
    }

    /// A member of the basis, as a weight and powers of facts. On a bounded range, the distances
    /// from the ends are in units of its width.
    fn member(&self, index: u32) -> Option<(Rational, Vec<(usize, u32)>)> {
        let (width, powers) = match (&self.low, &self.high) {
            (Some(low), Some(high)) => {
                (&high.place - &low.place, vec![(low, index), (high, self.degree - index)])
            }
            (Some(end), None) | (None, Some(end)) => (Rational::ONE, vec![(end, index)]),
            (None, None) => return None,
        };
        let mut weight = Rational::ONE;
        for (end, exponent) in &powers {
            weight *= (&end.size * &width).pow(-i64::from(*exponent)).ok()?;
        }
        let powers = powers.into_iter().filter(|&(_, exponent)| exponent > 0);
        Some((weight, powers.map(|(end, exponent)| (end.fact.id, exponent)).collect()))
    }

    /// Where to cut the range, and how badly it needs that.
    fn cut(&self) -> (Rational, Rational) {
        let reach = |end: &End| end.place.abs() + Rational::ONE;
        let urgency = |end: &End| Rational::ONE / reach(end);
        match (&self.low, &self.high) {
            (Some(low), Some(high)) => {
                let width = &high.place - &low.place;
                let middle = (&low.place + &high.place) * Rational::new(1, 2);
                let cut = middle.simplest_within(&(&width * Rational::new(1, 8)));
                (cut, width / (reach(low) + reach(high)))
            }
            (Some(low), None) => ((&low.place + reach(low)).floor(), urgency(low)),
            (None, Some(high)) => ((&high.place - reach(high)).ceil(), urgency(high)),
            (None, None) => (Rational::ZERO, Rational::ONE),
        }
    }
}

struct Cell<'a>(Vec<Side<'a>>);

impl Cell<'_> {
    fn size(&self) -> usize {
        self.0.iter().fold(1, |size, side| size.saturating_mul(side.degree as usize + 1))
    }

    /// The first variable's index changes fastest.
    fn coefficients(&self, polynomial: &Polynomial, work: &Work) -> Option<Vec<Rational>> {
        let mut values = vec![Rational::ZERO; self.size()];
        let place = |term: &Monomial| {
            let digit =
                |place, side: &Side| place * (side.degree + 1) + term.exponent(side.variable);
            self.0.iter().rev().fold(0, digit) as usize
        };
        polynomial.terms().for_each(|(term, value)| values[place(term)] = value.clone());
        let mut stride = 1;
        for side in &self.0 {
            let length = side.degree as usize + 1;
            for start in (0..values.len()).filter(|start| start / stride % length == 0) {
                let places = || (0..length).map(|index| start + index * stride);
                if places().any(|place| !values[place].is_zero()) {
                    work.spend(2 * length * (length + 2))?;
                    let mut row = places().map(|place| values[place].clone()).collect_vec();
                    side.convert(&mut row);
                    places().zip(row).for_each(|(place, value)| values[place] = value);
                }
            }
            stride *= length;
        }
        Some(values)
    }

    /// Summands that cancel a polynomial with these coefficients, of which none is positive.
    fn cancel(&self, coefficients: &[Rational], work: &Work) -> Option<Identity> {
        let summand = |(mut place, value): (usize, &Rational)| {
            work.spend(10 * self.0.len())?;
            let mut weight = -value;
            let mut facts = Vec::new();
            for side in &self.0 {
                let length = side.degree as usize + 1;
                let (factor, powers) = side.member((place % length) as u32)?;
                weight *= factor;
                facts.extend(powers);
                place /= length;
            }
            Some(Summand::product(weight, facts))
        };
        coefficients.iter().enumerate().filter(|(_, value)| !value.is_zero()).map(summand).collect()
    }
}

/// A fact on the box, times a `sign` that is −1 only for an equation.
struct Row<'a> {
    fact: &'a Fact,
    sign: Rational,
    coefficients: Vec<Rational>,
}

impl Row<'_> {
    fn summand(&self, weight: Rational) -> Summand {
        match self.fact.sign {
            Sign::Zero => {
                Summand::Multiple { factor: (weight * &self.sign).into(), fact: self.fact.id }
            }
            _ => Summand::product(weight, vec![(self.fact.id, 1)]),
        }
    }
}

/// A positive λ for which no entry of `first` + λ·`second` is positive.
fn mixture(first: &[Rational], second: &[Rational]) -> Option<Rational> {
    let pairs = || first.iter().zip(second);
    if pairs().any(|(a, b)| a.is_positive() && !b.is_negative() || b.is_positive() && a.is_zero()) {
        return None;
    }
    let ends = |sign| pairs().filter(move |(_, b)| b.sign() == sign).map(|(a, b)| -a / b);
    let least = ends(std::cmp::Ordering::Less).fold(Rational::ZERO, Rational::max);
    let most = ends(std::cmp::Ordering::Greater).min().unwrap_or_else(|| &least + Rational::ONE);
    if least < most {
        return Some(Rational::simplest_between(&least, &most));
    }
    (least == most && most.is_positive()).then_some(most)
}

/// Shows that one fact, or a mixture of two, fails on the whole box; or else says where to cut it.
pub(super) fn examine(branch: &Branch, work: &Work) -> Option<Finding> {
    let cell = Cell(branch.variables().into_iter().map(|v| Side::new(branch, v)).collect());
    let cut = |side: &Side| {
        let polynomial = Polynomial::variable(side.variable) - Polynomial::from(side.cut().0);
        Some(Finding::Cut(Split::Halves(polynomial)))
    };
    let is_flat = |side: &Side| {
        side.low.as_ref().zip(side.high.as_ref()).is_some_and(|(low, high)| low.place >= high.place)
    };
    if cell.size() > COEFFICIENTS || cell.0.iter().any(is_flat) {
        return None;
    }
    if let Some(side) = cell.0.iter().find(|side| side.low.is_none() && side.high.is_none()) {
        return cut(side);
    }
    let mut rows = Vec::new();
    for fact in &branch.facts {
        if cell.0.iter().any(|side| fact.polynomial.as_line(side.variable).is_some())
            && fact.sign != Sign::Zero
        {
            continue;
        }
        let coefficients = cell.coefficients(&fact.polynomial, work)?;
        if fact.sign == Sign::Zero {
            let coefficients = coefficients.iter().map(|value| -value).collect();
            rows.push(Row { fact, sign: Rational::from(-1), coefficients });
        }
        rows.push(Row { fact, sign: Rational::ONE, coefficients });
    }
    // A fact that holds on the whole box is of no use.
    rows.retain(|row| row.coefficients.iter().any(|value| !value.is_positive()));
    let held = branch.held().cloned().collect_vec();
    let one = cell.coefficients(&Polynomial::one(), work)?;
    let add = |first: &[Rational], weight: &Rational, second: &[Rational]| {
        first.iter().zip(second).map(|(a, b)| a + b * weight).collect_vec()
    };
    let finish = |mut own: Identity, mut sum: Vec<Rational>| {
        if !own.iter().any(|summand| summand.is_positive(&held))
            && let Some(margin) = mixture(&sum, &one)
        {
            sum = add(&sum, &margin, &one);
            own.push(Summand::product(margin, vec![]));
        }
        own.extend(cell.cancel(&sum, work)?);
        own.iter().any(|summand| summand.is_positive(&held)).then_some(own)
    };
    let mut alone = rows.iter().filter(|row| !row.coefficients.iter().any(Rational::is_positive));
    let identity =
        alone.find_map(|row| finish(vec![row.summand(Rational::ONE)], row.coefficients.clone()));
    let identity = identity.or_else(|| {
        rows.iter().array_combinations().find_map(|[first, second]| {
            work.spend(cell.size())?;
            let weight = mixture(&first.coefficients, &second.coefficients)?;
            let sum = add(&first.coefficients, &weight, &second.coefficients);
            finish(vec![first.summand(Rational::ONE), second.summand(weight)], sum)
        })
    });
    let matters =
        |side: &&Side| rows.iter().any(|row| row.fact.polynomial.degree_in(side.variable) > 0);
    identity
        .map(Finding::Empty)
        .or_else(|| cut(cell.0.iter().filter(matters).max_by_key(|side| side.cut().1)?))
}
