//! Forms of one degree, modulo the equations and the symmetry. A form is zero here if its images
//! under the group add up to a combination of the equations.

use std::collections::BTreeMap;

use super::super::identity::{Identity, Summand};
use super::super::problem::Sign;
use super::symmetry::Group;
use super::system::System;
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

/// Numbered coordinates that are not zero.
pub(super) type Sparse = Vec<(usize, Rational)>;

/// A form that counts as zero, with the multiplier of each equation that makes it up.
#[derive(Default)]
struct Relation {
    form: Polynomial,
    multipliers: BTreeMap<usize, Polynomial>,
}

pub(super) struct Quotient<'a> {
    group: Option<&'a Group>,
    representatives: BTreeMap<Monomial, Monomial>,
    /// By their leading monomials.
    relations: BTreeMap<Monomial, Relation>,
    /// The number of each monomial that has occurred in a normal form.
    coordinates: BTreeMap<Monomial, usize>,
    images: BTreeMap<Monomial, Sparse>,
}

impl<'a> Quotient<'a> {
    pub(super) fn new(
        system: &System,
        group: Option<&'a Group>,
        degree: u32,
        work: &Work,
    ) -> Option<Self> {
        let mut quotient = Self {
            group,
            representatives: BTreeMap::new(),
            relations: BTreeMap::new(),
            coordinates: BTreeMap::new(),
            images: BTreeMap::new(),
        };
        for index in system.places(|premise| premise.sign == Sign::Zero) {
            let equation = &system.premises[index].polynomial;
            let Some(rest) = degree.checked_sub(equation.degree()) else { continue };
            for multiplier in system.monomials(rest, work)?.into_iter().map(Polynomial::from) {
                let form = quotient.folded(&equation.times(&multiplier, work)?, work)?;
                let relation = Relation { form, multipliers: [(index, multiplier)].into() };
                let relation = quotient.reduced(relation, work)?;
                let lead = relation.form.terms().next_back().map(|(lead, _)| lead.clone());
                quotient.relations.extend(lead.map(|lead| (lead, relation)));
            }
        }
        Some(quotient)
    }

    /// Whether a monomial can occur in a normal form.
    pub(super) fn is_standard(&self, monomial: &Monomial) -> bool {
        !self.relations.contains_key(monomial)
    }

    /// How many coordinates have occurred.
    pub(super) fn dimension(&self) -> usize {
        self.coordinates.len()
    }

    /// Each monomial replaced by the representative of its orbit.
    fn folded(&mut self, form: &Polynomial, work: &Work) -> Option<Polynomial> {
        let Some(group) = self.group else { return Some(form.clone()) };
        let mut folded = Polynomial::default();
        for (term, value) in form.terms() {
            if !self.representatives.contains_key(term) {
                work.spend(group.order())?;
                self.representatives.insert(term.clone(), group.representative(term));
            }
            folded.add_term(self.representatives[term].clone(), value.clone());
        }
        Some(folded)
    }

    fn reduced(&self, mut rest: Relation, work: &Work) -> Option<Relation> {
        loop {
            let leading = rest.form.terms().rev().find_map(|(term, value)| {
                let relation = self.relations.get(term)?;
                Some((relation, -value / relation.form.coefficient(term)))
            });
            let Some((relation, factor)) = leading else { return Some(rest) };
            let words = 1 + factor.bits() as usize / 64;
            work.spend(relation.form.len() * words)?;
            rest.form.add_multiple(&factor, &Monomial::default(), &relation.form);
            // Multipliers are kept only for a form that came with some.
            if !rest.multipliers.is_empty() {
                for (&index, multiplier) in &relation.multipliers {
                    work.spend(multiplier.len() * words)?;
                    let own = rest.multipliers.entry(index).or_default();
                    own.add_multiple(&factor, &Monomial::default(), multiplier);
                }
            }
        }
    }

    /// The coordinates of `monomial` · `form`.
    pub(super) fn image(
        &mut self,
        monomial: &Monomial,
        form: &Polynomial,
        work: &Work,
    ) -> Option<Sparse> {
        let mut sum = BTreeMap::<usize, Rational>::new();
        for (term, value) in form.terms() {
            let term = term.times(monomial);
            if !self.images.contains_key(&term) {
                let form = self.folded(&term.clone().into(), work)?;
                let normal = self.reduced(Relation { form, ..Relation::default() }, work)?.form;
                let image = normal.terms().map(|(term, value)| {
                    let next = self.coordinates.len();
                    (*self.coordinates.entry(term.clone()).or_insert(next), value.clone())
                });
                self.images.insert(term.clone(), image.collect());
            }
            let image = &self.images[&term];
            work.spend(1 + image.len())?;
            image.iter().for_each(|(row, entry)| *sum.entry(*row).or_default() += entry * value);
        }
        Some(sum.into_iter().filter(|(_, value)| !value.is_zero()).collect())
    }

    /// The multiples of the equations that cancel a form, if it is zero here.
    pub(super) fn cancel(&mut self, form: &Polynomial, work: &Work) -> Option<Identity> {
        let multipliers = [(0, Polynomial::default())].into();
        let form = self.folded(form, work)?;
        let rest = self.reduced(Relation { form, multipliers }, work)?;
        let multiples = rest.multipliers.into_iter().filter(|(_, factor)| !factor.is_zero());
        let multiples = multiples.map(|(fact, factor)| Summand::Multiple { factor, fact });
        rest.form.is_zero().then(|| multiples.collect())
    }
}
