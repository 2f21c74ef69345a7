//! From facts to a homogeneous system, and from an identity in that system back to the facts.
//!
//! A new variable h, which stands for 1, makes each fact homogeneous. An equation such as
//! a + b + c = 3 is solved for h, which keeps its symmetry. Linear facts become the variables where
//! they can: the sides of a triangle give way to b + c − a and its like.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::super::contradiction::{Contradiction, Split};
use super::super::identity::{Identity, Summand, confirmed, positive_sum};
use super::super::problem::{Fact, Sign};
use super::symmetry::{profile, rename_all};
use super::system::{Premise, System};
use crate::number::integer;
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::poly::{Monomial, Polynomial, Work};
use crate::{Rational, control};

const VARIABLES: usize = 24;
const FACTS: usize = 64;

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

/// A premise is `scale` times a fact, or else times 1.
#[derive(Clone)]
struct Origin {
    fact: Option<usize>,
    scale: Rational,
}

pub(super) struct Frame<'a> {
    pub(super) system: System,
    /// Each variable of the system, in the variables of the facts.
    pub(super) meanings: Vec<Polynomial>,
    facts: &'a [Fact],
    origins: Vec<Origin>,
    /// The equation that was solved for h.
    equation: Option<&'a Fact>,
    /// Whether the facts had no need of h. The unit is then a form that vanishes only at the origin.
    is_cone: bool,
}

impl<'a> Frame<'a> {
    pub(super) fn new(facts: &'a [Fact], work: &Work) -> Option<Self> {
        let old = BTreeSet::from_iter(facts.iter().flat_map(|fact| fact.polynomial.variables()));
        if old.len() > VARIABLES || facts.len() > FACTS {
            return None;
        }
        let mut frame = Self {
            system: System { variables: 1 + old.len(), premises: Vec::new() },
            meanings: vec![Polynomial::one()],
            facts,
            origins: Vec::new(),
            equation: None,
            is_cone: false,
        };
        frame.meanings.extend(old.iter().map(|&variable| Polynomial::variable(variable)));
        frame.push(Polynomial::variable(0), Sign::Positive, None);
        let mut names = vec![0; old.last()? + 1];
        old.iter().zip(1..).for_each(|(&variable, name)| names[variable] = name);
        for fact in facts.iter().filter(|fact| fact.polynomial.degree() > 0) {
            let (degree, renamed) =
                (fact.polynomial.degree(), rename_all(&fact.polynomial, &names));
            let terms = renamed.terms();
            let terms = terms.map(|(m, it)| (m.with_exponent(0, degree - m.degree()), it.clone()));
            frame.push(terms.collect(), fact.sign, Some(fact.id));
        }
        frame.solve_for_unit(work)?;
        frame.mark_implied(work)?;
        frame.choose_axes(work)?;
        frame.drop_unused();
        frame.normalise();
        Some(frame)
    }

    fn push(&mut self, polynomial: Polynomial, sign: Sign, fact: Option<usize>) {
        self.system.premises.push(Premise { polynomial, sign, is_implied: false });
        self.origins.push(Origin { fact, scale: Rational::ONE });
    }

    fn retain(&mut self, keep: impl Fn(usize, &Premise) -> bool) {
        let both = self.system.premises.drain(..).zip(self.origins.drain(..)).enumerate();
        let kept = both.filter(|(index, (premise, _))| keep(*index, premise));
        (self.system.premises, self.origins) = kept.map(|(_, both)| both).unzip();
    }

    /// Replaces a variable so that a linear form in which it occurs becomes `value`.
    fn change(
        &mut self,
        variable: usize,
        form: &Polynomial,
        value: Polynomial,
        work: &Work,
    ) -> Option<()> {
        let slope = form.coefficient(&Monomial::power(variable, 1));
        let old = (value - form.coefficient_in(variable, 0)).scale(&(Rational::ONE / slope));
        for premise in &mut self.system.premises {
            premise.polynomial = premise.polynomial.substitute(variable, &old, work)?;
        }
        Some(())
    }

    fn fact_of(&self, index: usize) -> Option<&'a Fact> {
        self.facts.iter().find(|fact| Some(fact.id) == self.origins[index].fact)
    }

    fn solve_for_unit(&mut self, work: &Work) -> Option<()> {
        let is_fit = |premise: &Premise| {
            let form = &premise.polynomial;
            premise.sign == Sign::Zero && form.degree() == 1 && form.degree_in(0) == 1
        };
        let Some(&index) = self.system.places(is_fit).first() else { return Some(()) };
        self.equation = self.fact_of(index);
        let form = self.system.premises[index].polynomial.clone();
        self.change(0, &form, Polynomial::default(), work)?;
        // A fact that is now 0 > 0 is left to simpler methods.
        self.retain(|_, premise| !premise.polynomial.is_zero());
        let (unit, others) = self.system.premises.split_first_mut()?;
        for premise in others {
            while premise.polynomial.degree() > 1
                && let Some(rest) = premise.polynomial.over(&unit.polynomial, work)
            {
                premise.polynomial = rest;
            }
        }
        Some(())
    }

    /// Marks the linear inequalities that are sums of others, and drops those that are not strict.
    fn mark_implied(&mut self, work: &Work) -> Option<()> {
        let linear = self.system.places(|premise| premise.polynomial.degree() == 1);
        let is_strict = |&index: &usize| self.system.premises[index].sign == Sign::Positive;
        for index in linear.iter().copied().sorted_by_key(is_strict) {
            let premises = &self.system.premises;
            if premises[index].sign == Sign::Zero {
                continue;
            }
            let others = linear.iter().filter(|&&other| other != index).map(|&it| &premises[it]);
            let others = others.filter(|other| !other.is_implied).collect_vec();
            work.spend(8 * (1 + others.len()) * self.system.variables)?;
            let is_implied = is_sum(&premises[index], &others, self.system.variables)?;
            self.system.premises[index].is_implied = is_implied;
        }
        self.retain(|_, premise| !premise.is_implied || premise.sign == Sign::Positive);
        Some(())
    }

    /// If the linear inequalities are too many to be the variables, takes only bounds on a single
    /// variable, which keeps the symmetry of a box.
    fn choose_axes(&mut self, work: &Work) -> Option<()> {
        let is_linear = |it: &Premise| it.sign != Sign::Zero && it.polynomial.degree() == 1;
        let mut chosen = self.system.places(|it| is_linear(it) && !it.is_implied);
        chosen.retain(|&index| index > 0 || self.equation.is_none());
        let width =
            |index: usize| self.fact_of(index).map_or(0, |it| it.polynomial.variables().len());
        if chosen.len() > self.system.variables - usize::from(self.equation.is_some()) {
            chosen.retain(|&index| width(index) == 1);
            chosen.extend(self.equation.is_none().then_some(0));
        }
        let is_upper = |index: usize| {
            let lead = self.fact_of(index).and_then(|fact| fact.polynomial.terms().next_back());
            lead.is_some_and(|(_, value)| value.is_negative())
        };
        chosen.sort_by_key(|&index| (width(index), is_upper(index)));
        let mut free = BTreeSet::from_iter(0..self.system.variables);
        for index in chosen {
            let form = self.system.premises[index].polynomial.clone();
            let Some(&variable) = form.variables().intersection(&free).last() else { continue };
            free.remove(&variable);
            let meaning = self.fact_of(index).map_or(Polynomial::one(), |it| it.polynomial.clone());
            // A fact that became linear only by the equation keeps its meaning in the variables.
            let meaning = match meaning.degree() {
                0 | 1 => meaning,
                _ => Substitution::new(&self.meanings).apply(&form, work)?,
            };
            let size = meaning.primitive().0.abs();
            self.meanings[variable] = meaning.scale(&(Rational::ONE / &size));
            self.change(variable, &form, Polynomial::variable(variable).scale(&size), work)?;
        }
        Some(())
    }

    /// Drops h if nothing needs it, and the sign of a variable that has only even powers.
    fn drop_unused(&mut self) {
        for index in 0..self.system.premises.len() {
            self.make_primitive(index);
        }
        let powers = |system: &System, variable: usize| {
            let others = system.premises.iter().filter(|it| !it.is_implied);
            let others = others.filter(|premise| premise.axis() != Some(variable));
            let terms = others.flat_map(|premise| premise.polynomial.terms());
            terms.map(|(term, _)| term.exponent(variable)).collect_vec()
        };
        if let Some(h) = self.system.premises[0].axis()
            && self.equation.is_none()
            && powers(&self.system, h).iter().all(|&power| power == 0)
        {
            self.is_cone = true;
            self.retain(|index, premise| index == 0 || premise.polynomial.degree_in(h) == 0);
            let others = self.system.premises[1..].iter();
            let used =
                others.flat_map(|premise| premise.polynomial.variables()).unique().collect_vec();
            let has_signs = used.iter().all(|&variable| self.system.axis(variable).is_some());
            let power =
                |&it: &usize| (Monomial::power(it, if has_signs { 1 } else { 2 }), Rational::ONE);
            let polynomial = used.iter().map(power).collect();
            self.system.premises[0] =
                Premise { polynomial, sign: Sign::Positive, is_implied: true };
        }
        for index in 0..self.system.premises.len() {
            if let Some(variable) = self.system.premises[index].axis()
                && !self.is_cone
                && powers(&self.system, variable).iter().all(|power| power % 2 == 0)
            {
                self.system.premises[index].is_implied = true;
            }
        }
    }

    fn make_primitive(&mut self, index: usize) {
        let polynomial = &mut self.system.premises[index].polynomial;
        let factor = Rational::ONE / polynomial.primitive().0.abs();
        *polynomial = polynomial.scale(&factor);
        self.origins[index].scale *= factor;
    }

    /// Orders the variables and premises by their looks, so that symmetric cases give equal systems.
    fn normalise(&mut self) {
        let premises = &mut self.system.premises;
        let used = BTreeSet::from_iter(premises.iter().flat_map(|it| it.polynomial.variables()));
        let looks = |&it: &usize| (self.meanings[it].degree(), profile(premises, it, it));
        let order = used.into_iter().sorted_by_cached_key(looks).collect_vec();
        let mut names = vec![0; self.system.variables];
        order.iter().enumerate().for_each(|(name, &variable)| names[variable] = name);
        premises.iter_mut().for_each(|it| it.polynomial = rename_all(&it.polynomial, &names));
        self.meanings = order.iter().map(|&variable| self.meanings[variable].clone()).collect();
        self.system.variables = order.len();

        let mut both = premises.drain(..).zip(self.origins.drain(..)).collect_vec();
        both[1..].sort_by(|(a, _), (b, _)| a.polynomial.cmp(&b.polynomial));
        (*premises, self.origins) = both.into_iter().unzip();
    }

    /// The proof that an identity in the system gives. No fact has the number `next_id` or a higher.
    pub(super) fn proof(
        &self,
        identity: &Identity,
        next_id: usize,
        work: &Work,
    ) -> Option<Contradiction> {
        let uses_unit = identity.iter().any(|summand| summand.facts().contains(&0));
        if !(self.is_cone && uses_unit) {
            return self
                .old_identity(identity, self.facts, None, work)
                .map(Contradiction::Identity);
        }
        let size =
            Substitution::new(&self.meanings).apply(&self.system.premises[0].polynomial, work)?;
        let positive = Fact { id: next_id, polynomial: size.clone(), sign: Sign::Positive };
        let facts = [self.facts, &[positive]].concat();
        let away =
            Contradiction::Identity(self.old_identity(identity, &facts, Some(next_id), work)?);
        let cases = vec![away, self.at_origin(next_id, work)?];
        Some(Contradiction::Split { id: next_id, split: Split::Halves(size), cases })
    }

    /// The proof from the fact `id`, that the unit is not positive. Each variable is then zero, and
    /// so is every premise, of which one is strict.
    fn at_origin(&self, id: usize, work: &Work) -> Option<Contradiction> {
        let strict = *self.system.places(|premise| premise.sign == Sign::Positive).get(1)?;
        let of_premise = |index: usize| {
            let Origin { fact, scale } = &self.origins[index];
            Some(Summand::product(scale.clone(), vec![((*fact)?, 1)]))
        };
        let mut meaning = Substitution::new(&self.meanings);
        let mut rest = self.system.premises[strict].polynomial.clone();
        let mut identity = vec![of_premise(strict)?];
        for variable in 0..self.system.variables {
            let without = rest.coefficient_in(variable, 0);
            let factor = (&without - rest).over(&Polynomial::variable(variable), work)?;
            let factor = meaning.apply(&factor, work)?;
            identity.push(Summand::Multiple { factor, fact: id + 1 + variable });
            rest = without;
        }
        let power = self.system.premises[0].polynomial.degree();
        let term = |variable: usize| match power {
            1 => of_premise(self.system.axis(variable)?),
            _ => {
                let root = self.meanings[variable].clone();
                Some(Summand::Product { weight: Rational::ONE, root, facts: vec![] })
            }
        };
        (0..self.system.variables).rev().try_fold(
            Contradiction::Identity(identity),
            |zero, variable| {
                let own = Summand::product(Rational::ONE, vec![(id + 1 + variable, power)]);
                let others =
                    (0..self.system.variables).filter(|&other| other != variable).map(term);
                let mut above = others.collect::<Option<Identity>>()?;
                above.extend([own.clone(), Summand::product(Rational::ONE, vec![(id, 1)])]);
                let below = if power == 1 { vec![own, term(variable)?] } else { above.clone() };
                Some(Contradiction::Split {
                    id: id + 1 + variable,
                    split: Split::Signs(self.meanings[variable].clone()),
                    cases: vec![
                        Contradiction::Identity(above),
                        zero,
                        Contradiction::Identity(below),
                    ],
                })
            },
        )
    }

    /// The identity among the facts, expanded again. The unit is the fact `unit`, or else 1.
    fn old_identity(
        &self,
        identity: &Identity,
        facts: &[Fact],
        unit: Option<usize>,
        work: &Work,
    ) -> Option<Identity> {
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
                        old_facts.extend(self.origins[index].fact.or(unit).map(|id| (id, power)));
                    }
                    old_facts.sort_unstable();
                    *products.entry((old_facts, root)).or_default() += weight;
                }
                Summand::Multiple { factor, fact } => {
                    let Origin { fact, scale } = &self.origins[*fact];
                    let sum = multiples.entry((*fact)?).or_default();
                    sum.add_multiple(scale, &Monomial::default(), &meaning.apply(factor, work)?);
                }
            }
        }
        // Whole weights spare the checker a greatest common divisor at each term.
        let common =
            products.values().fold(integer::ONE, |all, it| integer::lcm(&all, &it.denom()));
        let common = Rational::integer(common);
        let products = products.into_iter().filter(|(_, weight)| weight.is_positive());
        let mut old: Identity = products
            .map(|((facts, root), weight)| Summand::Product {
                weight: weight * &common,
                root,
                facts,
            })
            .collect();
        let multiples = multiples.into_iter().filter(|(_, factor)| !factor.is_zero());
        old.extend(
            multiples.map(|(fact, it)| Summand::Multiple { factor: it.scale(&common), fact }),
        );
        let Some(equation) = self.equation else { return confirmed(old, facts, work) };
        let factor = (-&positive_sum(&old, facts, work)?).over(&equation.polynomial, work)?;
        old.push(Summand::Multiple { factor, fact: equation.id });
        Some(old)
    }
}

/// Whether a linear premise is a sum of multiples of others, with the signs that they allow.
fn is_sum(premise: &Premise, others: &[&Premise], variables: usize) -> Option<bool> {
    let domain =
        |it: &&Premise| if it.sign == Sign::Zero { Domain::Free } else { Domain::NonNegative };
    let mut constraints = Constraints::new(others.iter().map(domain));
    for term in (0..variables).map(|variable| Monomial::power(variable, 1)) {
        let coefficients = others.iter().map(|other| other.polynomial.coefficient(&term));
        constraints
            .add(coefficients, Relation::Equal, premise.polynomial.coefficient(&term))
            .ok()?;
    }
    let program = LinearProgram::new(others.iter().map(|_| 0), constraints).ok()?;
    Some(matches!(control::unless_bug(program.solve())?, Outcome::Optimal { .. }))
}
