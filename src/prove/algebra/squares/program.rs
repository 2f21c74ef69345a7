//! The search for an identity of one degree, as a semidefinite program.
//!
//! Each product of premises is multiplied by a sum of squares, bᵀXb for a basis b of polynomials
//! and a semidefinite block X. That the total is zero is a linear condition on the blocks.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::super::identity::Identity;
use super::super::problem::Sign;
use super::block::Block;
use super::dense::{span, triangle, triangle_len};
use super::face::kernel;
use super::float::{Double, Float};
use super::quotient::Quotient;
use super::solver::{Outcome, iteration_steps, solve};
use super::symmetry::{Group, Parities};
use super::system::System;
use crate::poly::{Monomial, Work};

/// No program has a higher degree.
const DEGREE: u32 = 60;
/// Products of ever more premises are added until the blocks have so many entries.
const ENTRIES: usize = 12_000;
/// The most products of strict premises that are listed.
const WITNESSES: usize = 1600;
/// How often the bases may be cut down.
const REDUCTIONS: usize = 8;

pub(super) struct Program<'a> {
    pub(super) blocks: Vec<Block>,
    pub(super) quotient: Quotient<'a>,
}

enum Progress {
    Found(Identity),
    Reduced,
    NeedsPrecision,
}

/// An identity whose degree is so much above that of the system, if one is found.
pub(super) fn search(
    system: &System,
    extras: RangeInclusive<u32>,
    work: &Work,
) -> Option<Identity> {
    system.by_coefficients().or_else(|| {
        let group = Group::of(system, work)?;
        let mut degrees = extras.map(|extra| system.degree() + extra).filter(|&it| it <= DEGREE);
        degrees.find_map(|degree| of_degree(system, &group, degree, work))
    })
}

fn of_degree(system: &System, group: &Group, degree: u32, work: &Work) -> Option<Identity> {
    // An identity that could hold no premise of the highest degree is not worth a search.
    let highest = system.degree();
    let grade = |factors: &[usize]| system.grade(&system.lead(factors));
    let largest = system.places(|premise| premise.polynomial.degree() == highest);
    let has_room = |witness: &Vec<usize>| {
        let room = grade(witness);
        largest
            .iter()
            .any(|&index| grade(&[index]).iter().zip(&room).all(|(own, room)| own <= room))
    };
    let witnesses = witnesses(system, degree, work)?.into_iter().filter(has_room);
    let by_shape = witnesses.into_group_map_by(|witness| shape(system, &system.lead(witness)));
    by_shape.into_values().sorted().find_map(|witnesses| {
        let summands = settle(Program::new(system, group, witnesses, work)?, work)?;
        work.spend(summands.len() * group.order())?;
        Some(group.spread(&summands))
    })
}

/// The terms of an identity have one degree in each cone. The symmetry may exchange the cones.
fn shape(system: &System, monomial: &Monomial) -> Vec<u32> {
    let mut grade = system.grade(monomial);
    grade[..system.cones.len()].sort_unstable();
    grade
}

/// The summands of an identity, up to symmetry.
fn settle(mut program: Program, work: &Work) -> Option<Identity> {
    program.drop_forced_zeros(work)?;
    for _ in 0..REDUCTIONS {
        let progress = match program.advance::<f64>(work)? {
            Progress::NeedsPrecision => program.advance::<Double>(work)?,
            other => other,
        };
        match progress {
            Progress::Found(summands) => return Some(summands),
            Progress::Reduced => {}
            Progress::NeedsPrecision => break,
        }
    }
    None
}

/// An identity needs a positive term, its witness: a product of strict premises. If those of this
/// degree are many, only the products of one premise with units are listed.
fn witnesses(system: &System, degree: u32, work: &Work) -> Option<Vec<Vec<usize>>> {
    let strict = system.places(|premise| premise.sign == Sign::Positive);
    let extend = |mut products: Vec<Vec<usize>>, index: usize| {
        let mut next = 0;
        while let Some(product) = products.get(next).filter(|_| next <= WITNESSES) {
            let longer = [&product[..], &[index]].concat();
            products.extend((system.degree_of(&longer) <= degree).then_some(longer));
            next += 1;
        }
        products
    };
    let mut products = strict.iter().copied().fold(vec![vec![]], extend);
    if products.len() > WITNESSES {
        products =
            (0..system.units).fold(strict.iter().map(|&index| vec![index]).collect(), extend);
    }
    work.spend(products.iter().map(Vec::len).sum())?;
    products.retain(|product| system.degree_of(product) == degree);
    Some(products.into_iter().update(|product| product.sort_unstable()).collect())
}

impl<'a> Program<'a> {
    /// The witnesses have one shape, and so have the other blocks' terms.
    fn new(
        system: &System,
        group: &'a Group,
        witnesses: Vec<Vec<usize>>,
        work: &Work,
    ) -> Option<Self> {
        let lead = system.lead(witnesses.first()?);
        let (degree, wanted) = (lead.degree(), shape(system, &lead));
        let quotient = Quotient::new(system, Some(group), degree, work)?;
        let mut program = Self { blocks: Vec::new(), quotient };
        for factors in witnesses.into_iter().filter(|factors| group.represents(factors)) {
            program.add(system, factors, vec![Monomial::default()], work)?.is_witness = true;
        }

        let parities = Parities::of(system);
        let classes_of_degree = |half| {
            let quotient = Quotient::new(system, None, half, work)?;
            let monomials = system.monomials(half, work)?.into_iter();
            let standard = monomials.filter(|monomial| quotient.is_standard(monomial));
            let classes = standard.into_group_map_by(|it| (parities.class(it), system.grade(it)));
            Some(classes.into_values().sorted().collect_vec())
        };
        let classes = (0..=degree / 2).map(classes_of_degree).collect::<Option<Vec<_>>>()?;
        let wanted = &wanted;
        let classes_for = |factors: &[usize]| {
            let (rest, lead) = (degree - system.degree_of(factors), system.lead(factors));
            classes[rest as usize / 2].iter().filter(move |class| {
                rest % 2 == 0 && shape(system, &lead.times(&class[0]).times(&class[0])) == *wanted
            })
        };

        let usable = system.places(|premise| premise.sign != Sign::Zero && !premise.is_implied);
        let (mut products, mut entries) = (vec![vec![]], 0);
        while let Some(count) = products.first().map(Vec::len) {
            let chosen = products.iter().filter(|factors| group.represents(factors));
            let blocks = chosen.flat_map(|it| classes_for(it).map(move |class| (it, class)));
            let blocks = blocks.collect_vec();
            entries += blocks.iter().map(|(_, class)| 8 + triangle_len(class.len())).sum::<usize>();
            if entries > ENTRIES {
                return (count > 1).then_some(program);
            }
            for (factors, class) in blocks {
                program.add(system, factors.clone(), class.clone(), work)?;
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
        work: &Work,
    ) -> Option<&mut Block> {
        self.blocks.push(Block::new(system, factors, monomials, &mut self.quotient, work)?);
        self.blocks.last_mut()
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
        Some(match solve(&self.sizes(), &rows, &wanted, work)? {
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
