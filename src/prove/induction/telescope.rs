//! Finds a combination of some terms that is a difference G(k + 1) − G(k), and so is easily summed.
//!
//! With one term this is the problem of Gosper 1978, and with several that of Zeilberger 1991. G is
//! sought as a sum of rational multiples of the products and sums that the terms have, so harmonic
//! numbers may occur too. Its denominator is that of Abramov 1995, and its numerator comes from a
//! linear system.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::quantity::{Fold, Name, Quantity};
use super::ring::Ring;
use super::setback::{Attempted, OrStuck};
use super::spelling::{Powers, by_powers, cancelled, over, product_of};
use crate::Rational;
use crate::number::Field;
use crate::poly::{Factors, Monomial, Polynomial, RationalFunction, Work};

const STEPS: u64 = 6_000_000;
/// How far apart two factors may be that cancel in a sum, as k and k + 3 do.
const SHIFTS: i64 = 12;
const UNKNOWNS: usize = 80;

pub(super) struct Telescope {
    /// One for each term. None has the index in it, and not all are 0.
    pub(super) weights: Vec<RationalFunction>,
    /// G(k).
    pub(super) antidifference: RationalFunction,
}

/// What multiplies one product of hypergeometric generators in the terms.
#[derive(Default)]
struct Component {
    divisors: Factors,
    /// In the index, numerator less denominator.
    degree: i64,
    /// Products of powers of sums.
    sums: BTreeSet<Powers>,
}

struct Search<'a> {
    ring: &'a mut Ring,
    name: &'a Name,
    index: usize,
    work: Work,
}

pub(super) fn telescope(
    ring: &mut Ring,
    name: &Name,
    terms: &[RationalFunction],
) -> Attempted<Telescope> {
    let mut search = Search { index: ring.index_of(name), ring, name, work: Work::new(STEPS) };
    // If the terms cancel as they are, G is 0, and has no divisor that could vanish.
    let mut solve = |has_shapes: bool| {
        let shapes = if has_shapes { search.shapes(terms)? } else { Vec::new() };
        let columns = search.columns(&shapes, terms)?;
        let solution = search.solve(&columns, columns.len() - terms.len()).or_stuck()?;
        Attempted::Ok((shapes, solution))
    };
    let (shapes, solution) = solve(false).or_else(|_| solve(true))?;

    let work = &search.work;
    let (coefficients, weights) = solution.split_at(solution.len() - terms.len());
    let common = weights
        .iter()
        .try_fold(Polynomial::default(), |common, it| common.gcd(it, work))
        .or_stuck()?;
    let mut coefficients = coefficients.iter();
    let mut antidifference = RationalFunction::constant(0);
    for (shape, degree) in &shapes {
        let mut above = Polynomial::default();
        for (power, coefficient) in (0..=*degree).zip(&mut coefficients) {
            above.add_multiple(&Rational::ONE, &Monomial::power(search.index, power), coefficient);
        }
        let above = match above.over(&common, work) {
            Some(quotient) => quotient.into(),
            None => cancelled(&over(above, [(&common, &1)])?)?,
        };
        antidifference = antidifference + above * shape;
    }
    let weights = weights.iter().map(|weight| Some(weight.over(&common, work)?.into()));
    Ok(Telescope {
        weights: weights.collect::<Option<_>>().or_stuck()?,
        antidifference: antidifference.normalised(),
    })
}

impl Search<'_> {
    fn next(&mut self, value: &RationalFunction) -> Attempted<RationalFunction> {
        self.ring.at(value, self.name, &Quantity::variable(self.name).plus(1))
    }

    fn moves(&self, index: usize) -> bool {
        index != self.index && self.ring.moves(index, self.name)
    }

    /// Values of which G may have multiples, each with the degree of that multiple in the index.
    fn shapes(&mut self, terms: &[RationalFunction]) -> Attempted<Vec<(RationalFunction, u32)>> {
        let moving =
            terms.iter().flat_map(RationalFunction::variables).filter(|&it| self.moves(it));
        let mut ratios = BTreeMap::new();
        let mut sums = BTreeSet::new();
        for index in BTreeSet::from_iter(moving) {
            let own = RationalFunction::variable(index);
            let next = self.next(&own)?;
            match self.ring.generators[index].fold() {
                Some(Fold::Sum) if next.variables().contains(&index) => _ = sums.insert(index),
                Some(Fold::Sum) => {}
                Some(Fold::Product) | None => {
                    let ratio = next.divide(&own)?.normalised();
                    let is_rational = !ratio.variables().into_iter().any(|it| self.moves(it));
                    ratios.extend(is_rational.then_some((index, ratio)));
                }
            }
        }

        let mut components = BTreeMap::<Powers, Component>::new();
        for term in terms {
            for (powers, coefficient) in by_powers(term, |it| self.moves(it))? {
                let (products, others): (Powers, Powers) =
                    powers.iter().partition(|(it, _)| ratios.contains_key(it));
                let is_rational = !coefficient.variables().into_iter().any(|it| self.moves(it));
                if is_rational
                    && others.iter().all(|(it, exponent)| sums.contains(it) && *exponent > 0)
                {
                    components.entry(products).or_default().add(
                        &coefficient,
                        &others,
                        self.index,
                    )?;
                }
            }
        }
        let mut shapes = Vec::new();
        for (products, component) in components {
            let divisors = self.denominator(&products, &ratios, &component.divisors)?;
            let below: u32 = divisors.iter().map(|it| it.degree_in(self.index)).sum();
            let shape = product_of(&products)?
                * over(Polynomial::one(), divisors.iter().map(|it| (it, &1)))?;
            for sums in &component.sums {
                shapes.push((
                    (&shape * &product_of(sums)?).normalised(),
                    below + 1 + component.degree as u32,
                ));
            }
        }
        let unknowns: usize = shapes.iter().map(|(_, degree)| 1 + *degree as usize).sum();
        (unknowns <= UNKNOWNS).then_some(shapes).or_stuck()
    }

    /// The factors of a denominator that serves every rational y with ρ·y(k + 1) − y(k) = r, where ρ
    /// is the ratio of neighbouring products and r has these divisors.
    fn denominator(
        &self,
        products: &Powers,
        ratios: &BTreeMap<usize, RationalFunction>,
        divisors: &Factors,
    ) -> Attempted<Vec<Polynomial>> {
        let work = &self.work;
        let listed = |factors: &Factors, times: i64| {
            let moving = factors.iter().filter(|(factor, _)| factor.degree_in(self.index) > 0);
            let repeat = |(factor, &exponent): (&Polynomial, &u32)| {
                vec![factor.clone(); exponent as usize * times.unsigned_abs() as usize]
            };
            moving.flat_map(repeat).collect_vec()
        };
        let mut sides = [listed(divisors, 1), listed(divisors, 1)];
        for (index, exponent) in products {
            let (above, below) = ratios[index].parts()?;
            sides[usize::from(*exponent < 0)].extend(listed(&above.factors(work).1, *exponent));
            sides[usize::from(*exponent > 0)].extend(listed(below, *exponent));
        }
        let shifted = |factor: &Polynomial, step: i64| {
            let moved = Polynomial::variable(self.index) + Polynomial::from(Rational::from(step));
            factor.substitute(self.index, &moved, work).or_stuck()
        };
        let [mut leading, mut trailing] = sides;
        let mut found = Vec::new();
        for (shift, a, b) in
            itertools::iproduct!((0..=SHIFTS).rev(), 0..leading.len(), 0..trailing.len())
        {
            let common =
                shifted(&leading[a], -1)?.gcd(&shifted(&trailing[b], shift)?, work).or_stuck()?;
            if common.degree_in(self.index) > 0 {
                leading[a] = leading[a].over(&shifted(&common, 1)?, work).or_stuck()?;
                trailing[b] = trailing[b].over(&shifted(&common, -shift)?, work).or_stuck()?;
                for step in 0..=shift {
                    found.push(shifted(&common, -step)?);
                }
            }
        }
        Ok(found)
    }

    /// Over one denominator: the difference that each unknown of G makes, negated, and then the terms.
    fn columns(
        &mut self,
        shapes: &[(RationalFunction, u32)],
        terms: &[RationalFunction],
    ) -> Attempted<Vec<Polynomial>> {
        let nexts: Vec<_> = shapes.iter().map(|(shape, _)| self.next(shape)).try_collect()?;
        let mut common = Factors::new();
        for value in shapes.iter().map(|(shape, _)| shape).chain(&nexts).chain(terms) {
            for (factor, &exponent) in value.parts()?.1 {
                let most = common.entry(factor.clone()).or_default();
                *most = exponent.max(*most);
            }
        }
        let work = &self.work;
        let cleared = |value: &RationalFunction| {
            let (above, below) = value.parts().ok()?;
            common.iter().try_fold(above.clone(), |product, (factor, exponent)| {
                product.times(&factor.pow(exponent - below.get(factor).unwrap_or(&0), work)?, work)
            })
        };
        let index = Polynomial::variable(self.index);
        let mut columns = Vec::new();
        for ((shape, degree), next) in shapes.iter().zip(&nexts) {
            let mut pair = cleared(shape).zip(cleared(next));
            for _ in 0..=*degree {
                let (own, next) = pair.or_stuck()?;
                columns.push(&own - &next);
                pair =
                    own.times(&index, work).zip(next.times(&(&index + &Polynomial::one()), work));
            }
        }
        for term in terms {
            columns.push(cleared(term).or_stuck()?);
        }
        Ok(columns)
    }

    /// Multiples of the columns that add up to 0, none with the index in it, and not all from
    /// `unknowns` on being 0.
    fn solve(&self, columns: &[Polynomial], unknowns: usize) -> Option<Vec<Polynomial>> {
        let work = &self.work;
        let mut rows = BTreeMap::<Monomial, Vec<Polynomial>>::new();
        for (at, column) in columns.iter().enumerate() {
            for (monomial, coefficient) in column.terms() {
                let part = |is_moving| {
                    let others = monomial
                        .powers()
                        .filter(|&(it, _)| self.ring.moves(it, self.name) != is_moving);
                    others.fold(monomial.clone(), |rest, (it, _)| rest.with_exponent(it, 0))
                };
                let row = rows
                    .entry(part(true))
                    .or_insert_with(|| vec![Polynomial::default(); columns.len()]);
                row[at].add_term(part(false), coefficient.clone());
            }
        }
        // With numbers for the parameters, it is soon seen whether there is a solution, and which
        // columns it has.
        let numbers = (0..self.ring.generators.len() as i64)
            .map(|it| Rational::from(1009 + 211 * it * it + 37 * it))
            .collect_vec();
        let fixed = rows
            .values()
            .map(|row| row.iter().map(|it| it.fix(|at| numbers.get(at), work)).collect());
        let (guess, independent) =
            relation(fixed.collect::<Option<_>>()?, columns.len(), unknowns, work)?;
        let used = guess.iter().positions(|it| !it.is_zero()).collect_vec();
        let rows = rows.values().collect_vec();
        let rows =
            independent.iter().map(|&row| used.iter().map(|&at| rows[row][at].clone()).collect());
        let (found, _) = relation(rows.collect(), used.len(), used.len() - 1, work)?;
        let mut solution = vec![Polynomial::default(); columns.len()];
        used.into_iter().zip(found).for_each(|(at, value)| solution[at] = value);
        Some(solution)
    }
}

impl Component {
    fn add(
        &mut self,
        coefficient: &RationalFunction,
        sums: &Powers,
        index: usize,
    ) -> Attempted<()> {
        let (above, below) = coefficient.parts()?;
        let mut degree = i64::from(above.degree_in(index));
        for (factor, &exponent) in below {
            degree -= i64::from(factor.degree_in(index) * exponent);
            let most = self.divisors.entry(factor.clone()).or_default();
            *most = exponent.max(*most);
        }
        self.degree = self.degree.max(degree);
        let lower = sums.iter().map(|&(sum, exponent)| (0..=exponent).map(move |it| (sum, it)));
        self.sums.extend(
            lower
                .multi_cartesian_product()
                .map(|it| it.into_iter().filter(|it| it.1 > 0).collect()),
        );
        Ok(())
    }
}

/// Writes the first column from `first` on that depends on those before it, by elimination without
/// fractions. Returns the multiples, and the rows that they were found from.
fn relation(
    mut rows: Vec<Vec<Polynomial>>,
    width: usize,
    first: usize,
    work: &Work,
) -> Option<(Vec<Polynomial>, Vec<usize>)> {
    let mut pivots = Vec::<(usize, usize)>::new();
    let mut last = Polynomial::one();
    for column in 0..width {
        let free = (0..rows.len()).filter(|&row| pivots.iter().all(|&(used, _)| used != row));
        let size = |&row: &usize| rows[row][column].len();
        let Some(pivot) = free.filter(|row| size(row) > 0).min_by_key(size) else {
            if column < first {
                continue;
            }
            let mut multiples = vec![Polynomial::default(); width];
            pivots.iter().for_each(|&(row, at)| multiples[at] = -&rows[row][column]);
            multiples[column] = last;
            return Some((multiples, pivots.into_iter().map(|(row, _)| row).collect()));
        };
        let own = rows[pivot].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|&(at, _)| at != pivot) {
            for at in column + 1..width {
                let minor =
                    row[at].times(&own[column], work)? - own[at].times(&row[column], work)?;
                row[at] = minor.over(&last, work)?;
            }
        }
        last = own[column].clone();
        pivots.push((pivot, column));
    }
    None
}
