//! Identities found by a linear program over products of the facts (Handelman 1988), with or
//! without squares of binomials. At degree 1 this is Farkas' lemma, and complete.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::coordinates::Coordinates;
use super::identity::{Identity, Summand};
use super::problem::Sign;
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::poly::{Monomial, Polynomial, Work};
use crate::{Rational, control};

/// No program has more candidates than this.
const COLUMNS: usize = 1500;
/// The degree of what may multiply the squares that a formula gives.
const COFACTOR_DEGREE: u32 = 2;

/// Generators with their exponents, and the total degree.
type Product<T> = (Vec<(T, u32)>, u32);

/// The products of generators, with repetition, up to a total degree. No generator has degree 0.
fn products<T: Clone>(generators: &[(T, u32)], degree: u32) -> Option<Vec<Product<T>>> {
    let mut products = vec![(Vec::new(), 0)];
    for (generator, step) in generators {
        for index in 0..products.len() {
            let (factors, used) = products[index].clone();
            for exponent in 1..=(degree - used) / step {
                let factors = [&factors[..], &[(generator.clone(), exponent)]].concat();
                products.push((factors, used + exponent * step));
            }
            if products.len() > COLUMNS {
                return None;
            }
        }
    }
    Some(products)
}

struct Column {
    summand: Summand,
    polynomial: Polynomial,
    is_positive: bool,
}

/// Drops the columns with a term that no other column has with the opposite sign.
fn able_to_cancel(mut columns: Vec<Column>, work: &Work) -> Option<Vec<Column>> {
    loop {
        let terms = columns.iter().flat_map(|column| column.polynomial.terms());
        work.spend(terms.clone().count())?;
        let signed = BTreeSet::from_iter(terms.map(|(term, value)| (term.clone(), value.sign())));
        let cancels = |(term, value): (&Monomial, &Rational)| {
            signed.contains(&(term.clone(), value.sign().reverse()))
        };
        let before = columns.len();
        columns.retain(|column| column.polynomial.terms().all(cancels));
        if columns.len() == before {
            return Some(columns);
        }
    }
}

impl Coordinates {
    /// The summands up to a degree, each with weight 1.
    fn candidates(&self, degree: u32, with_squares: bool) -> Option<Vec<Summand>> {
        let variables = Vec::from_iter(self.variables().into_iter().map(|variable| (variable, 1)));
        let monomial = |powers: Vec<(usize, u32)>| {
            powers.iter().fold(Monomial::default(), |term, &(v, n)| term.with_exponent(v, n))
        };
        let monomials =
            products(&variables, degree)?.into_iter().map(|(p, _)| monomial(p)).collect_vec();
        let up_to = |degree: u32| monomials.iter().filter(move |term| term.degree() <= degree);
        let varying =
            self.others.iter().filter(|fact| (1..=degree).contains(&fact.polynomial.degree()));
        let (equations, inequalities): (Vec<_>, Vec<_>) =
            varying.partition(|fact| fact.sign == Sign::Zero);
        let mut candidates = Vec::new();
        for fact in equations {
            for (term, sign) in up_to(degree - fact.polynomial.degree()).cartesian_product([1, -1])
            {
                let factor = Polynomial::from_iter([(term.clone(), Rational::from(sign))]);
                candidates.push(Summand::Multiple { factor, fact: fact.id });
            }
        }
        let generators =
            inequalities.iter().map(|fact| (fact.id, fact.polynomial.degree())).collect_vec();
        for (facts, used) in products(&generators, degree)? {
            for term in up_to(degree - used) {
                let Some(summand) = self.summand(Rational::ONE, term, facts.clone()) else {
                    continue;
                };
                if let Summand::Product { root, facts, .. } = &summand
                    && with_squares
                    && root.degree() == 0
                {
                    let halves = up_to((degree - used - term.degree()) / 2).collect_vec();
                    for (index, &a) in halves.iter().enumerate().take(COLUMNS.isqrt()) {
                        for (&b, sign) in halves[..index].iter().cartesian_product([1, -1]) {
                            let root = Polynomial::from_iter([
                                (a.clone(), Rational::ONE),
                                (b.clone(), sign.into()),
                            ]);
                            candidates.push(Summand::Product {
                                weight: Rational::ONE,
                                root,
                                facts: facts.clone(),
                            });
                        }
                    }
                }
                candidates.push(summand);
                if candidates.len() > COLUMNS {
                    return None;
                }
            }
        }
        Some(candidates)
    }

    pub(super) fn by_products(
        &self,
        degree: u32,
        with_squares: bool,
        work: &Work,
    ) -> Option<Identity> {
        self.combine(self.candidates(degree, with_squares)?, degree, work)
    }

    /// Uses squares that the formula was written with, which its normal form hides.
    pub(super) fn by_given_squares(
        &self,
        roots: &BTreeSet<Polynomial>,
        work: &Work,
    ) -> Option<Identity> {
        let variables = BTreeSet::from_iter(self.variables());
        let roots = roots.iter().filter_map(|root| self.new_polynomial(root, work));
        let roots =
            roots.filter(|root| root.degree() > 0 && root.variables().is_subset(&variables));
        let roots = roots.map(|root| root.primitive().1).unique().collect_vec();
        let squares = roots.iter().map(|root| (root, 2 * root.degree())).collect_vec();
        let degree = self
            .others
            .iter()
            .map(|fact| fact.polynomial.degree())
            .max()
            .filter(|_| !roots.is_empty())?;
        let mut candidates = Vec::new();
        for (powers, used) in products(&squares, degree)? {
            let multiply = |product: Polynomial, &(root, exponent): &(&Polynomial, u32)| {
                product.times(&root.pow(exponent, work)?, work)
            };
            let given = powers.iter().try_fold(Polynomial::one(), multiply)?;
            let rest = (degree - used).min(COFACTOR_DEGREE);
            for summand in self.candidates(rest, false)? {
                if let Summand::Product { weight, root, facts } = summand {
                    candidates.push(Summand::Product {
                        weight,
                        root: root.times(&given, work)?,
                        facts,
                    });
                }
            }
            if candidates.len() > COLUMNS {
                return None;
            }
        }
        let alone = self.others.iter().filter(|fact| fact.sign != Sign::Zero);
        candidates.extend(alone.map(|fact| Summand::product(Rational::ONE, vec![(fact.id, 1)])));
        self.combine(candidates, degree, work)
    }

    /// Weights under which the candidates add up to zero, some of it on a positive one.
    fn combine(&self, candidates: Vec<Summand>, degree: u32, work: &Work) -> Option<Identity> {
        let axes = self.variables().into_iter().filter_map(|variable| self.axis(variable));
        let known = self.others.iter().chain(axes).cloned().collect_vec();
        let expand = |summand: Summand| {
            let (polynomial, sign) = summand.expand(&known, work)?;
            Some(Column { summand, polynomial, is_positive: sign == Sign::Positive })
        };
        let candidates = candidates.into_iter().map(expand);
        let columns = able_to_cancel(candidates.collect::<Option<_>>()?, work)?;
        let rows = BTreeSet::from_iter(
            columns.iter().flat_map(|c| c.polynomial.terms().map(|(term, _)| term)),
        );
        let words = 1 + columns.iter().map(|column| column.polynomial.bits()).max()? as usize / 64;
        // The pivots are not counted one by one: this is about what they cost.
        let pivots =
            if degree == 1 { 1 + rows.len() / 4 } else { rows.len() * (1 + rows.len() / 16) };
        work.spend(rows.len() * columns.len() * pivots * words * words.isqrt())?;

        let mut constraints = Constraints::new(columns.iter().map(|_| Domain::NonNegative));
        for term in rows {
            let coefficients = columns.iter().map(|column| column.polynomial.coefficient(term));
            constraints.add(coefficients, Relation::Equal, 0).ok()?;
        }
        let positive = columns.iter().map(|column| i64::from(column.is_positive));
        constraints.add(positive, Relation::Equal, 1).ok()?;
        let program = LinearProgram::new(columns.iter().map(|_| 0), constraints).ok()?;
        let Outcome::Optimal { point, .. } = control::unless_bug(program.solve())? else {
            return None;
        };
        let used = columns.into_iter().zip(point).filter(|(_, weight)| weight.is_positive());
        let weighted = used.map(|(column, weight)| match column.summand {
            Summand::Product { root, facts, .. } => Summand::Product { weight, root, facts },
            Summand::Multiple { factor, fact } => {
                Summand::Multiple { factor: factor.scale(&weight), fact }
            }
        });
        Some(weighted.collect())
    }
}
