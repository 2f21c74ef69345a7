//! Recognises floats as rational numbers, or as rational combinations of a few irrational ones.

use itertools::Itertools;

use super::dense::{length, reject};
use super::float::{Float, add_multiple, scale};
use crate::Rational;
use crate::poly::Work;

/// A relation is believed if one as simple would hold as closely only with about this probability.
/// A wrong belief can only lose a proof.
const CHANCE: f64 = 0.02;
/// A number is taken for irrational only if it is known as well as this.
const IRRATIONAL_ERROR: f64 = 1e-9;
/// The most rounds of a lattice reduction.
const ROUNDS: usize = 2000;

/// Numbers that seem independent over the rationals. The first is 1.
pub(super) struct Numbers<T> {
    basis: Vec<(T, f64)>,
    most: usize,
}

impl<T: Float> Numbers<T> {
    pub(super) fn at_most(most: usize) -> Self {
        Self { basis: vec![(T::from(1.0), 0.0)], most }
    }

    /// The coordinates of a value with this error. If it has none, it joins the basis.
    pub(super) fn express(&mut self, value: T, error: f64, work: &Work) -> Option<Vec<Rational>> {
        work.spend(10)?;
        let simplest = value.exact()?.simplest_within(&error.exact()?);
        let denominator = Rational::integer(simplest.denom()).to_f64();
        if denominator * denominator * error < CHANCE {
            return Some(vec![simplest]);
        }
        if self.basis.len() > 1 {
            let values = self.basis.iter().map(|&(value, _)| value).chain([value]).collect_vec();
            let error = self.basis.iter().map(|&(_, error)| error).fold(error, f64::max);
            if let Some(mut relation) = relation(&values, error, work) {
                let own = relation.pop().filter(|own| !own.is_zero())?;
                return Some(relation.iter().map(|other| -other / &own).collect());
            }
        }
        let mut coordinates = vec![Rational::ZERO; self.basis.len()];
        coordinates.push(Rational::ONE);
        self.basis.push((value, error));
        (self.basis.len() <= self.most && error < IRRATIONAL_ERROR).then_some(coordinates)
    }
}

/// Small whole numbers with which the values add up to about zero (Lenstra, Lenstra, Lovász 1982).
fn relation<T: Float>(values: &[T], error: f64, work: &Work) -> Option<Vec<Rational>> {
    let count = values.len();
    let vector = |(index, &value): (usize, &T)| {
        let unit = (0..count).map(|at| T::from(f64::from(at == index)));
        unit.chain([value / error.into()]).collect_vec()
    };
    let mut lattice = values.iter().enumerate().map(vector).collect_vec();
    // The directions and heights of the vectors before the current one, by Gram and Schmidt.
    let (mut directions, mut heights) = (Vec::<Vec<T>>::new(), Vec::<f64>::new());
    for _ in 0..ROUNDS {
        work.spend(2 * count)?;
        let current = directions.len();
        let (earlier, later) = lattice.split_at_mut(current);
        let Some(vector) = later.first_mut() else { break };
        let mut overlap = 0.0;
        for at in (0..current).rev() {
            let share = T::dot(vector, &directions[at]).rough() / heights[at];
            add_multiple(vector, T::from(-share.round()), &earlier[at]);
            if at + 1 == current {
                overlap = (share - share.round()) * heights[at];
            }
        }
        let mut direction = vector.clone();
        reject(&mut direction, &directions);
        reject(&mut direction, &directions);
        let height = length(&direction);
        let projected = height.rough() * height.rough() + overlap * overlap;
        if heights.last().is_some_and(|last| projected < 0.9 * last * last) {
            lattice.swap(current - 1, current);
            directions.pop();
            heights.pop();
        } else {
            scale(&mut direction, height.inverse());
            directions.push(direction);
            heights.push(height.rough());
        }
    }
    // The shortest vector of a random lattice is about the root of its volume.
    let shortest = length(&lattice[0]).rough();
    let chance = (0..count).map(|_| shortest).product::<f64>() * error / length(values).rough();
    lattice[0][..count]
        .iter()
        .map(|entry| entry.exact().filter(|_| chance < CHANCE / 10.0))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::float::Double;
    use super::*;

    #[test]
    fn members_of_a_field_get_their_coordinates_and_others_get_none() {
        let (mut numbers, work) = (Numbers::at_most(2), Work::new(1 << 20));
        let mut express = |value| numbers.express(value, 1e-24, &work);
        let [one, two, three] = [1.0, 2.0, 3.0].map(Double::from);
        assert_eq!(express(two / three), Some(vec![Rational::new(2, 3)]));
        assert_eq!(express(two.sqrt()), Some(vec![Rational::ZERO, Rational::ONE]));
        let inverse = vec![Rational::new(3, 7), Rational::new(-1, 7)];
        assert_eq!(express(one / (three + two.sqrt())), Some(inverse));
        assert_eq!(express(three.sqrt()), None);
    }
}
