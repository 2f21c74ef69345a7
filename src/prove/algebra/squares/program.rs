//! The search for an identity of one degree, as a semidefinite program.
//!
//! Each product of premises is multiplied by a sum of squares, bᵀXb for a basis b of polynomials
//! and a semidefinite block X. That the total is zero is a linear condition on the blocks.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::super::identity::Identity;
use super::super::problem::Sign;
use super::dense::{span, triangle, triangle_len};
use super::face::kernel;
use super::float::{Double, Float};
use super::quotient::{Quotient, Sparse};
use super::solver::{Outcome, iteration_steps, solve};
use super::symmetry::{Group, Parities};
use super::system::System;
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

/// Products of more premises are left out once the blocks have so many entries.
const ENTRIES: usize = 12_000;
/// The most positive products that are listed in full.
const WITNESSES: usize = 200;
/// How often the bases may be cut down.
const REDUCTIONS: usize = 8;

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

pub(super) struct Program<'a> {
    pub(super) blocks: Vec<Block>,
    pub(super) quotient: Quotient<'a>,
}

enum Progress {
    Found(Identity),
    Reduced,
    NeedsPrecision,
}

/// An identity of this degree. `None` if there is none, or if none was found.
pub(super) fn search(system: &System, group: &Group, degree: u32, work: &Work) -> Option<Identity> {
    let mut program = Program::new(system, group, degree, work)?;
    program.drop_forced_zeros(work)?;
    for _ in 0..REDUCTIONS {
        let progress = match program.advance::<f64>(work)? {
            Progress::NeedsPrecision => program.advance::<Double>(work)?,
            other => other,
        };
        match progress {
            Progress::Found(summands) => return Some(group.spread(&summands)),
            Progress::Reduced => {}
            Progress::NeedsPrecision => break,
        }
    }
    None
}

/// The products of strict premises that have this degree. If they are many, only those of one
/// premise and a power of the unit.
fn witnesses(system: &System, degree: u32) -> Vec<Vec<usize>> {
    let strict = system.places(|premise| premise.sign == Sign::Positive);
    let extend = |mut products: Vec<Vec<usize>>, index: usize| {
        let mut next = 0;
        while let Some(product) = products.get(next).filter(|_| next <= 8 * WITNESSES) {
            let longer = [&product[..], &[index]].concat();
            products.extend((system.degree_of(&longer) <= degree).then_some(longer));
            next += 1;
        }
        products
    };
    let mut products = strict.iter().copied().fold(vec![vec![]], extend);
    if products.len() > 8 * WITNESSES {
        products = extend(strict.iter().map(|&index| vec![index]).collect(), 0);
    }
    products.retain(|product| system.degree_of(product) == degree);
    products.into_iter().update(|product| product.sort_unstable()).collect()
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
    fn write<T: Float>(&self, rows: &mut [Vec<T>], first: usize, work: &Work) -> Option<()> {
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
    fn restrict(&mut self, combinations: &[Sparse]) {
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

impl<'a> Program<'a> {
    fn new(system: &System, group: &'a Group, degree: u32, work: &Work) -> Option<Self> {
        let witnesses = Some(witnesses(system, degree)).filter(|all| !all.is_empty())?;
        let quotient = Quotient::new(system, Some(group), degree, work)?;
        let mut program = Self { blocks: Vec::new(), quotient };
        for factors in witnesses.into_iter().filter(|factors| group.represents(factors)) {
            program.add(system, factors, vec![Monomial::default()], true, work)?;
        }

        let parities = Parities::of(system);
        let classes_of_degree = |half| {
            let quotient = Quotient::new(system, None, half, work)?;
            let monomials = system.monomials(half, work)?.into_iter();
            let standard = monomials.filter(|monomial| quotient.is_standard(monomial));
            let classes = standard.into_group_map_by(|monomial| parities.class(monomial));
            Some(classes.into_values().sorted().collect_vec())
        };
        let classes = (0..=degree / 2).map(classes_of_degree).collect::<Option<Vec<_>>>()?;
        let classes_for = |factors: &[usize]| match degree - system.degree_of(factors) {
            rest if rest % 2 == 0 => &classes[rest as usize / 2][..],
            _ => &[],
        };

        let usable = system.places(|premise| premise.sign != Sign::Zero && !premise.is_implied);
        let (mut products, mut entries) = (vec![vec![]], 0);
        while let Some(count) = products.first().map(Vec::len) {
            let chosen = products.iter().filter(|factors| group.represents(factors));
            let blocks = chosen.flat_map(|it| classes_for(it).iter().map(move |class| (it, class)));
            let blocks = blocks.collect_vec();
            entries += blocks.iter().map(|(_, class)| 8 + triangle_len(class.len())).sum::<usize>();
            if entries > ENTRIES {
                return (count > 1).then_some(program);
            }
            for (factors, class) in blocks {
                program.add(system, factors.clone(), class.clone(), false, work)?;
            }
            work.spend(products.len() * (usable.len() + group.order()))?;
            products = (products.iter().cartesian_product(&usable))
                .filter(|(factors, next)| factors.last() < Some(next))
                .map(|(factors, &next)| [&factors[..], &[next]].concat())
                .filter(|factors| system.degree_of(factors) <= degree)
                .collect();
        }
        Some(program)
    }

    fn add(
        &mut self,
        system: &System,
        factors: Vec<usize>,
        monomials: Vec<Monomial>,
        is_witness: bool,
        work: &Work,
    ) -> Option<()> {
        let product = system.product(&factors, work)?;
        let size = monomials.len();
        work.spend(triangle_len(size))?;
        let (mut places, mut images) = (BTreeMap::new(), Vec::new());
        let mut pairs = vec![vec![0; size]; size];
        for (a, b) in triangle(size) {
            let monomial = monomials[a].times(&monomials[b]);
            let place = *places.entry(monomial.clone()).or_insert(images.len());
            if place == images.len() {
                images.push(self.quotient.image(&monomial, &product, work)?);
            }
            (pairs[a][b], pairs[b][a]) = (place, place);
        }
        let basis = (0..size).map(|at| vec![(at, Rational::ONE)]).collect();
        self.blocks.push(Block { factors, product, is_witness, monomials, basis, pairs, images });
        Some(())
    }

    /// Drops monomials whose squares nothing can cancel, while the bases are still monomials. This
    /// leaves at most the Newton polytope, and takes out the zeros on the axes to any order.
    fn drop_forced_zeros(&mut self, work: &Work) -> Option<()> {
        loop {
            // Whether a coordinate can be made negative, and positive.
            let mut signs = vec![[false; 2]; self.quotient.dimension()];
            for block in &self.blocks {
                work.spend(1 + triangle_len(block.basis.len()) / 8)?;
                for (i, j) in triangle(block.basis.len()) {
                    for (row, value) in block.image(block.basis[i][0].0, block.basis[j][0].0) {
                        signs[*row][0] |= i != j || value.is_negative();
                        signs[*row][1] |= i != j || value.is_positive();
                    }
                }
            }
            let before = self.sizes();
            for block in &mut self.blocks {
                let mut basis = std::mem::take(&mut block.basis);
                basis.retain(|member| {
                    let square = block.image(member[0].0, member[0].0);
                    square.iter().all(|&(row, _)| signs[row] == [true; 2])
                });
                block.basis = basis;
            }
            self.blocks.retain(|block| !block.basis.is_empty());
            if self.sizes() == before {
                return Some(());
            }
        }
    }

    fn sizes(&self) -> Vec<usize> {
        self.blocks.iter().map(|block| block.basis.len()).collect()
    }

    /// The linear conditions on the packed blocks, one for each coordinate.
    fn conditions<T: Float>(&self, work: &Work) -> Option<Vec<Vec<T>>> {
        let mut is_used = vec![false; self.quotient.dimension()];
        for block in &self.blocks {
            let used = block.basis.iter().flatten().map(|&(at, _)| at).unique().collect_vec();
            let images = triangle(used.len()).flat_map(|(i, j)| block.image(used[i], used[j]));
            images.for_each(|&(row, _)| is_used[row] = true);
        }
        let count = is_used.iter().filter(|&&is_used| is_used).count();
        work.spend(2 * iteration_steps::<T>(&self.sizes(), count, work)?)?;

        let columns: usize = self.sizes().into_iter().map(triangle_len).sum();
        let row = |is_used| vec![T::default(); if is_used { columns } else { 0 }];
        let mut rows = is_used.into_iter().map(row).collect_vec();
        let mut first = 0;
        for block in &self.blocks {
            block.write(&mut rows, first, work)?;
            first += triangle_len(block.basis.len());
        }
        Some(rows)
    }

    /// Solves the program. If it has no interior, cuts the bases down to what solutions can use.
    fn advance<T: Float>(&mut self, work: &Work) -> Option<Progress> {
        let wanted = self.blocks.iter().positions(|block| block.is_witness).collect_vec();
        wanted.first()?;
        let (independent, rows) = span(self.conditions::<T>(work)?);
        let outcome = solve(&self.sizes(), &rows, &wanted, work);
        Some(match outcome? {
            Outcome::Empty => return None,
            Outcome::Interior { blocks, margin } => {
                let identity = self.round(&blocks, margin, &independent, &rows, work);
                identity.map_or(Progress::NeedsPrecision, Progress::Found)
            }
            Outcome::Boundary { early, late, progress } => {
                let mut result = Progress::NeedsPrecision;
                for (block, duals) in self.blocks.iter_mut().zip(early.into_iter().zip(late)) {
                    if let Some(kept) = kernel(duals.into(), progress, &block.scales()?, work) {
                        block.restrict(&kept);
                        result = Progress::Reduced;
                    }
                }
                self.blocks.retain(|block| !block.basis.is_empty());
                result
            }
        })
    }
}
