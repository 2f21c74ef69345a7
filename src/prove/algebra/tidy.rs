//! Changes that never make a case harder: they merge facts, cancel factors of known sign, and drop
//! what has nothing to do with the rest.

use itertools::Itertools;

use super::consequence::Consequence;
use super::contradiction::Contradiction;
use super::coordinates::Coordinates;
use super::eliminate::{Elimination, Progress};
use super::problem::{Fact, Sign};
use super::rewrite::Rewrite;
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

impl Rewrite {
    /// The coordinates are those of the branch as it is now.
    pub(super) fn tidy(&mut self, system: &Coordinates, work: &Work) -> Option<()> {
        self.set_aside_evident(system);
        self.merge_multiples(work)?;
        for fact in self.branch.facts.clone() {
            self.cancel_factors(fact, work)?;
        }
        for fact in self.branch.facts.clone() {
            self.take_root(&fact, work);
        }
        while let Some(elimination) =
            Elimination::harmless(&self.branch).or_else(|| Elimination::of_radicand(&self.branch))
        {
            work.spend(self.branch.facts.iter().map(|fact| fact.polynomial.len()).sum())?;
            let Progress::Done = elimination.run(self, work)? else { break };
        }
        Some(())
    }

    /// A strict fact whose terms are not negative may still say that they are not all zero. That
    /// seldom matters beside another strict fact.
    fn set_aside_evident(&mut self, system: &Coordinates) {
        let terms = |fact: &Fact| {
            let terms = fact.polynomial.terms().map(|(term, value)| {
                value.is_positive().then(|| system.summand(Rational::ONE, term, vec![]))?
            });
            terms.collect::<Option<Vec<_>>>()
        };
        let has_axis = |fact: &Fact| {
            let is_weak = |v| system.axis(v).is_some_and(|axis| axis.sign == Sign::NonNegative);
            fact.polynomial.variables().into_iter().any(is_weak)
        };
        let is_strict = |fact: &Fact| fact.sign == Sign::Positive;
        let has_strict = system.others.iter().any(|fact| is_strict(fact) && terms(fact).is_none());
        for fact in &system.others {
            let is_evident = terms(fact).is_some_and(|terms| match fact.sign {
                Sign::Zero => terms.is_empty(),
                Sign::NonNegative => true,
                // Cancelling will tell which variables of a product are not zero.
                Sign::Positive if terms.len() == 1 && has_axis(fact) => false,
                Sign::Positive => has_strict || terms.iter().any(|t| t.is_positive(&system.facts)),
            });
            if is_evident && !self.branch.needed.contains(&fact.id) {
                self.branch.set_aside(fact.id);
            }
        }
    }

    /// Keeps the stronger of two facts about the same polynomial, and makes p ≥ 0 ≥ p an equation.
    fn merge_multiples(&mut self, work: &Work) -> Option<()> {
        let facts = self.branch.facts.clone();
        work.spend(facts.len() * facts.len() / 8)?;
        for (first, second) in facts.iter().cartesian_product(&facts) {
            let Some(ratio) = first.polynomial.ratio_to(&second.polynomial) else { continue };
            if first.id == second.id
                || !self.branch.holds(first.id)
                || !self.branch.holds(second.id)
            {
                continue;
            }
            match (first.sign, second.sign, ratio.is_positive()) {
                (Sign::Zero, Sign::Zero | Sign::NonNegative, _)
                | (Sign::Positive, Sign::Positive | Sign::NonNegative, true)
                | (Sign::NonNegative, Sign::NonNegative, true) => {}
                (Sign::NonNegative, Sign::NonNegative, false) => {
                    let sides = [&Consequence::of(first), &Consequence::scaled(second, -ratio)];
                    self.equate(&first.polynomial, &Consequence::one(), sides, work)?;
                    self.branch.remove(first.id);
                }
                _ => continue,
            }
            self.branch.remove(second.id);
        }
        Some(())
    }

    /// Turns a comparison of xⁿ and yⁿ into one of x and y. Each is a number or a multiple of a
    /// variable, and is not negative.
    fn take_root(&mut self, fact: &Fact, work: &Work) -> Option<()> {
        let degree = Some(fact.polynomial.degree()).filter(|&degree| degree > 1)?;
        let ((below, minus), (above, plus)) =
            fact.polynomial.terms().sorted_by_key(|(_, value)| value.sign()).collect_tuple()?;
        let ratio = Some(-minus / plus).filter(Rational::is_positive)?.exact_root(degree.into())?;
        let root = |power: &Monomial, factor: &Rational| {
            let base = match power.powers().at_most_one().ok()? {
                None => Polynomial::one(),
                Some((variable, own)) => (own == degree).then(|| Polynomial::variable(variable))?,
            };
            self.branch.shows(&base.scale(factor))
        };
        let (x, y) = (root(above, &Rational::ONE)?, root(below, &ratio)?);
        let weight = Rational::ONE / plus;
        let sign = if fact.sign == Sign::Zero { Sign::NonNegative } else { fact.sign };
        self.compare_bases(&x, &y, sign, degree, &Consequence::scaled(fact, weight.clone()), work)?;
        if fact.sign == Sign::Zero {
            self.compare_bases(&y, &x, sign, degree, &Consequence::scaled(fact, -weight), work)?;
        }
        self.branch.remove(fact.id).map(drop)
    }

    /// Gives x − y the sign that the `reason` gives to xⁿ − yⁿ.
    fn compare_bases(
        &mut self,
        x: &Consequence,
        y: &Consequence,
        sign: Sign,
        degree: u32,
        reason: &Consequence,
        work: &Work,
    ) -> Option<Fact> {
        let polynomial = &y.polynomial - &x.polynomial;
        let excess =
            Consequence::of(&Fact { id: self.branch.next_id, polynomial, sign: sign.of_failure() });
        let otherwise = excess.difference_of_powers(x, degree, work)?.plus(reason).absurd()?;
        Some(self.establish(-&excess.polynomial, sign, Contradiction::Identity(otherwise)))
    }

    /// Divides a fact by other facts, as often as that goes.
    pub(super) fn cancel_factors(&mut self, mut fact: Fact, work: &Work) -> Option<()> {
        let degree = fact.polynomial.degree();
        let can_cancel = |factor: &&Fact| {
            (1..degree).contains(&factor.polynomial.degree())
                && (factor.sign == Sign::Positive
                    || (factor.sign, fact.sign) == (Sign::NonNegative, Sign::Positive))
        };
        for factor in self.branch.held().filter(can_cancel).cloned().collect_vec() {
            while self.branch.holds(fact.id)
                && self.branch.holds(factor.id)
                && work.spend(1 + fact.polynomial.len() / 4).is_some()
                && let Some(rest) = fact.polynomial.over(&factor.polynomial, work)
                && rest.degree() > 0
            {
                let whole = Consequence::of(&fact);
                let scale = Consequence::of(&factor);
                let rest = self.derive_from_multiple(&rest, &scale, &whole, work)?;
                self.branch.remove(fact.id);
                fact = self.branch.facts.last()?.clone();
                if factor.sign == Sign::NonNegative {
                    // The product had said that the factor is not zero.
                    self.derive_from_multiple(&factor.polynomial, &rest, &whole, work)?;
                    self.branch.set_aside(self.branch.next_id - 1);
                }
            }
        }
        Some(())
    }
}
