//! From an identity in a system back to a proof about the facts.

use std::collections::BTreeMap;

use super::super::contradiction::{Contradiction, Split};
use super::super::identity::{Identity, Summand, positive_sum};
use super::super::problem::{Fact, Sign};
use super::frame::{Frame, Origin, Source};
use crate::Rational;
use crate::number::integer;
use crate::poly::{Monomial, Polynomial, Work};

/// Polynomials in place of all variables at once.
struct Substitution<'a> {
    values: &'a [Polynomial],
    known: BTreeMap<Monomial, Polynomial>,
}

impl<'a> Substitution<'a> {
    fn new(values: &'a [Polynomial]) -> Self {
        Self { values, known: [(Monomial::default(), Polynomial::one())].into() }
    }

    fn apply(&mut self, polynomial: &Polynomial, work: &Work) -> Option<Polynomial> {
        let mut sum = Polynomial::default();
        for (term, value) in polynomial.terms() {
            self.learn(term, work)?;
            work.spend(self.known[term].len())?;
            sum.add_multiple(value, &Monomial::default(), &self.known[term]);
        }
        Some(sum)
    }

    fn learn(&mut self, term: &Monomial, work: &Work) -> Option<()> {
        if !self.known.contains_key(term) {
            let (variable, power) = term.powers().next()?;
            let lower = term.with_exponent(variable, power - 1);
            self.learn(&lower, work)?;
            let value = self.known[&lower].times(&self.values[variable], work)?;
            self.known.insert(term.clone(), value);
        }
        Some(())
    }
}

fn with(facts: &[Fact], id: usize, polynomial: Polynomial, sign: Sign) -> Vec<Fact> {
    [facts, &[Fact { id, polynomial, sign }]].concat()
}

impl Frame<'_> {
    /// No fact has the number `next_id` or a higher one. A size that the identity uses becomes the
    /// fact `next_id` + its place, by a split on whether it is positive.
    pub(super) fn proof(
        &self,
        identity: &Identity,
        next_id: usize,
        work: &Work,
    ) -> Option<Contradiction> {
        let mut meaning = Substitution::new(&self.meanings);
        let mut facts = self.facts.to_vec();
        let mut splits = Vec::new();
        for (index, _) in
            self.origins.iter().enumerate().filter(|(_, it)| it.source == Source::Size)
        {
            if identity.iter().any(|summand| summand.facts().contains(&index)) {
                let size = meaning.apply(&self.system.premises[index].polynomial, work)?;
                let id = next_id + index;
                let origin = with(&facts, id, -&size, Sign::NonNegative);
                facts = with(&facts, id, size.clone(), Sign::Positive);
                splits.push((id, size, self.at_origin(index, id, origin, work)?));
            }
        }
        let away = self.closed(self.old_identity(identity, next_id, work)?, &facts, work)?;
        Some(splits.into_iter().rfold(away, |away, (id, size, origin)| Contradiction::Split {
            id,
            split: Split::Halves(size),
            cases: vec![away, origin],
        }))
    }

    /// Expands an identity again, and adds the multiple of the solved equation that it lacks.
    fn closed(&self, mut identity: Identity, facts: &[Fact], work: &Work) -> Option<Contradiction> {
        let sum = positive_sum(&identity, facts, work)?;
        if !sum.is_zero() {
            let equation = self.equation?;
            let factor = (-&sum).over(&equation.polynomial, work)?;
            identity.push(Summand::Multiple { factor, fact: equation.id });
        }
        Some(Contradiction::Identity(identity))
    }

    /// A premise that comes from a fact, as a summand.
    fn summand(&self, index: usize) -> Option<Summand> {
        let Origin { source: Source::Fact(id), scale } = &self.origins[index] else { return None };
        Some(Summand::product(scale.clone(), vec![(*id, 1)]))
    }

    /// The proof from the fact `id`, that a size is not positive. Each of its variables is then
    /// zero, and with them a strict premise.
    fn at_origin(
        &self,
        size: usize,
        id: usize,
        mut facts: Vec<Fact>,
        work: &Work,
    ) -> Option<Contradiction> {
        let size = &self.system.premises[size].polynomial;
        let (cone, power) = (size.variables(), size.degree());
        let term = |variable: usize| match power {
            1 => self.summand(self.system.axis(variable)?),
            _ => {
                let root = self.meanings[variable].clone();
                Some(Summand::Product { weight: Rational::ONE, root, facts: vec![] })
            }
        };
        let strict = self.system.excluding_origin(&cone)?;
        let mut rest = self.system.premises[strict].polynomial.clone();
        let (mut last, mut splits) = (vec![self.summand(strict)?], Vec::new());
        for (own_id, &variable) in (id + 1..).zip(&cone) {
            let meaning = &self.meanings[variable];
            let own = Summand::product(Rational::ONE, vec![(own_id, power)]);
            let others = cone.iter().filter(|&&other| other != variable).map(|&other| term(other));
            let mut above = others.collect::<Option<Identity>>()?;
            above.extend([own.clone(), Summand::product(Rational::ONE, vec![(id, 1)])]);
            let below = if power == 1 { vec![own, term(variable)?] } else { above.clone() };
            let case = |identity, side| {
                self.closed(identity, &with(&facts, own_id, side, Sign::Positive), work)
            };
            splits.push((own_id, meaning, case(above, meaning.clone())?, case(below, -meaning)?));
            facts = with(&facts, own_id, meaning.clone(), Sign::Zero);

            let without = rest.coefficient_in(variable, 0);
            let factor = (&without - rest).over(&Polynomial::variable(variable), work)?;
            let factor = Substitution::new(&self.meanings).apply(&factor, work)?;
            last.extend((!factor.is_zero()).then_some(Summand::Multiple { factor, fact: own_id }));
            rest = without;
        }
        let last = self.closed(last, &facts, work)?;
        Some(splits.into_iter().rfold(last, |zero, (id, meaning, above, below)| {
            Contradiction::Split {
                id,
                split: Split::Signs(meaning.clone()),
                cases: vec![above, zero, below],
            }
        }))
    }

    /// The identity in the variables of the facts, with like summands merged.
    fn old_identity(&self, identity: &Identity, next_id: usize, work: &Work) -> Option<Identity> {
        let id = |index: usize| match self.origins[index].source {
            Source::One => None,
            Source::Size => Some(next_id + index),
            Source::Fact(id) => Some(id),
        };
        let mut meaning = Substitution::new(&self.meanings);
        let mut products = BTreeMap::<(Vec<(usize, u32)>, Polynomial), Rational>::new();
        let mut multiples = BTreeMap::<usize, Polynomial>::new();
        for summand in identity {
            match summand {
                Summand::Product { weight, root, facts } => {
                    let (size, root) = meaning.apply(root, work)?.primitive();
                    let (mut weight, mut old_facts) = (weight * size.square(), Vec::new());
                    for &(index, power) in facts {
                        weight *= self.origins[index].scale.pow(power.into()).ok()?;
                        old_facts.extend(id(index).map(|id| (id, power)));
                    }
                    old_facts.sort_unstable();
                    *products.entry((old_facts, root)).or_default() += weight;
                }
                Summand::Multiple { factor, fact } => {
                    let (factor, scale) =
                        (meaning.apply(factor, work)?, &self.origins[*fact].scale);
                    multiples.entry(id(*fact)?).or_default().add_multiple(
                        scale,
                        &Monomial::default(),
                        &factor,
                    );
                }
            }
        }
        // Whole weights spare the checker a greatest common divisor at each term.
        let common =
            products.values().fold(integer::ONE, |all, it| integer::lcm(&all, &it.denom()));
        let common = Rational::integer(common);
        let product =
            |((facts, root), weight)| Summand::Product { weight: weight * &common, root, facts };
        let multiple = |(fact, factor): (_, Polynomial)| Summand::Multiple {
            factor: factor.scale(&common),
            fact,
        };
        let multiples = multiples.into_iter().filter(|(_, factor)| !factor.is_zero());
        Some(products.into_iter().map(product).chain(multiples.map(multiple)).collect())
    }
}
