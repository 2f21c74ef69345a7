//! One product of premises, with the polynomials that the squares beside it are made of.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::dense::{triangle, triangle_len};
use super::float::Float;
use super::quotient::{Quotient, Sparse};
use super::system::System;
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

pub(super) struct Block {
    /// Sorted premises, and their product.
    pub(super) factors: Vec<usize>,
    pub(super) product: Polynomial,
    /// Whether the block is a number that multiplies a positive product. An identity needs one.
    pub(super) is_witness: bool,
    pub(super) monomials: Vec<Monomial>,
    /// Combinations of the monomials, with whole coefficients.
    pub(super) basis: Vec<Sparse>,
    /// For each pair of monomials, where in `images` their product with the premises is.
    pairs: Vec<Vec<usize>>,
    images: Vec<Sparse>,
}

/// The squared length of a form in Bombieri's norm, in which the monomials of (Σx²)ⁿ weigh alike.
fn weight<'a>(terms: impl Iterator<Item = (&'a Monomial, &'a Rational)>) -> f64 {
    let of_term = |(term, value): (&Monomial, &Rational)| {
        let factors = term.powers().flat_map(|(_, power)| 1..=power).zip(1..);
        let share: f64 = factors.map(|(a, b)| f64::from(a) / f64::from(b)).product();
        share * value.to_f64() * value.to_f64()
    };
    terms.map(of_term).sum()
}

impl Block {
    pub(super) fn new(
        system: &System,
        factors: Vec<usize>,
        monomials: Vec<Monomial>,
        quotient: &mut Quotient,
        work: &Work,
    ) -> Option<Self> {
        let product = system.product(&factors, work)?;
        let size = monomials.len();
        work.spend(triangle_len(size))?;
        let (mut places, mut images) = (BTreeMap::new(), Vec::new());
        let mut pairs = vec![vec![0; size]; size];
        for (a, b) in triangle(size) {
            let monomial = monomials[a].times(&monomials[b]);
            let place = *places.entry(monomial.clone()).or_insert(images.len());
            if place == images.len() {
                images.push(quotient.image(&monomial, &product, work)?);
            }
            (pairs[a][b], pairs[b][a]) = (place, place);
        }
        let basis = (0..size).map(|at| vec![(at, Rational::ONE)]).collect();
        Some(Self { factors, product, is_witness: false, monomials, basis, pairs, images })
    }

    pub(super) fn polynomial(&self, combination: &Sparse) -> Polynomial {
        combination.iter().map(|(at, value)| (self.monomials[*at].clone(), value.clone())).collect()
    }

    /// For each member of the basis, a power of two that makes its square's term about 1 in size.
    pub(super) fn scales(&self) -> Option<Vec<Rational>> {
        let product = weight(self.product.terms()).sqrt();
        let scale = |member: &Sparse| {
            let size = product * weight(member.iter().map(|(at, it)| (&self.monomials[*at], it)));
            let size = size.sqrt().exact().filter(Rational::is_positive)?;
            Some(Rational::power_of_two(-size.binary_exponent()))
        };
        self.basis.iter().map(scale).collect()
    }

    /// The coordinates of the product of two monomials with the premises.
    pub(super) fn image(&self, a: usize, b: usize) -> &Sparse {
        &self.images[self.pairs[a][b]]
    }

    /// Writes the block's part of each linear condition, from a column on.
    pub(super) fn write<T: Float>(
        &self,
        rows: &mut [Vec<T>],
        first: usize,
        work: &Work,
    ) -> Option<()> {
        let floats = |entries: &Sparse, scale: &Rational| {
            entries.iter().map(|(at, value)| (*at, T::of(&(value * scale)))).collect_vec()
        };
        let images = self.images.iter().map(|image| floats(image, &Rational::ONE)).collect_vec();
        let basis = self.basis.iter().zip(self.scales()?);
        let basis = basis.map(|(member, scale)| floats(member, &scale)).collect_vec();
        let root_two = T::from(2.0).sqrt();
        for (column, (i, j)) in (first..).zip(triangle(basis.len())) {
            // Each sum comes with the size of its terms, to tell a zero from its rounding error.
            let mut sums = vec![(T::default(), 0.0); rows.len()];
            let mut products = rows.len();
            for (&(a, left), &(b, right)) in basis[i].iter().cartesian_product(&basis[j]) {
                let (factor, image) = (left * right, &images[self.pairs[a][b]]);
                products += image.len();
                for &(row, value) in image {
                    let term = factor * value;
                    sums[row] = (sums[row].0 + term, sums[row].1 + term.size());
                }
            }
            work.spend(1 + 8 * products / T::PRODUCTS_PER_STEP)?;
            for (row, (sum, size)) in rows.iter_mut().zip(sums) {
                if sum.size() > 100.0 * T::EPSILON * size {
                    row[column] = if i == j { sum } else { sum * root_two };
                }
            }
        }
        Some(())
    }

    /// Keeps these combinations of the basis.
    pub(super) fn restrict(&mut self, combinations: &[Sparse]) {
        let member = |combination: &Sparse| {
            let mut sum = Polynomial::default();
            for (index, factor) in combination.iter().filter(|(_, factor)| !factor.is_zero()) {
                let part = self.polynomial(&self.basis[*index]);
                sum.add_multiple(factor, &Monomial::default(), &part);
            }
            let sum = sum.primitive().1;
            let values = self.monomials.iter().map(|monomial| sum.coefficient(monomial));
            values.enumerate().filter(|(_, value)| !value.is_zero()).collect()
        };
        self.basis = combinations.iter().map(member).collect();
    }
}
