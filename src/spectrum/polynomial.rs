//! Monic polynomials with integer coefficients.

use itertools::Itertools;

use crate::number::{Integer, integer};

/// The coefficients, from the constant term up to the leading 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Monic(pub(super) Vec<Integer>);

impl Monic {
    pub(super) fn degree(&self) -> usize {
        self.0.len() - 1
    }

    pub(super) fn derivative(&self) -> Vec<Integer> {
        self.0.iter().enumerate().skip(1).map(|(power, term)| term * Integer::from(power)).collect()
    }

    /// `dividend / self`, if that leaves no remainder.
    pub(super) fn divide(&self, dividend: &[Integer]) -> Option<Vec<Integer>> {
        let mut rest = dividend.to_vec();
        for top in (self.degree()..rest.len()).rev() {
            let factor = -&rest[top];
            for (entry, term) in rest[top - self.degree()..top].iter_mut().zip(&self.0) {
                integer::add_product(entry, &factor, term);
            }
        }
        let quotient = rest.split_off(self.degree().min(rest.len()));
        rest.iter().all(|term| *term == 0).then_some(quotient)
    }

    /// The coefficients of the polynomial whose roots are 2^`shift` times these, leading first.
    fn stretched(&self, shift: u64) -> impl Iterator<Item = Integer> {
        self.0.iter().rev().zip(0..).map(move |(term, place)| term << (shift * place))
    }

    /// The value at `numerator` / 2^`shift`, times 2^(`shift` · degree).
    pub(super) fn at(&self, numerator: &Integer, shift: u64) -> Integer {
        self.stretched(shift).fold(integer::ZERO, |total, term| total * numerator + term)
    }

    /// How many roots exceed `numerator` / 2^`shift`, with multiplicity. Descartes' rule of signs
    /// is exact when every root is real.
    pub(super) fn roots_above(&self, numerator: &Integer, shift: u64) -> usize {
        let mut terms = self.stretched(shift).collect_vec();
        for end in (1..terms.len()).rev() {
            for place in 0..end {
                let (done, rest) = terms.split_at_mut(place + 1);
                integer::add_product(&mut rest[0], &done[place], numerator);
            }
        }
        terms.iter().filter(|term| **term != 0).map(|term| *term < 0).dedup().count() - 1
    }
}
