//! Facts replaced by simpler ones that follow from them. A proof or a point for the new facts is
//! carried back to the old.

use std::collections::BTreeSet;

use super::branch::Branch;
use super::consequence::Consequence;
use super::contradiction::{Contradiction, Split};
use super::problem::{Fact, Sign};
use super::witness::extend;
use crate::Rational;
use crate::poly::{Algebraic, Polynomial, Work};

/// A new fact is one case of a split whose other cases are closed.
struct Derivation {
    id: usize,
    split: Split,
    /// With a gap for the case that goes on.
    cases: Vec<Option<Contradiction>>,
}

pub(super) struct Rewrite {
    pub(super) branch: Branch,
    derivations: Vec<Derivation>,
    /// Each variable that is gone, with the facts that give it a value, and the spare ones about it.
    eliminated: Vec<(usize, [Vec<Fact>; 2])>,
}

impl Rewrite {
    pub(super) fn new(branch: &Branch) -> Self {
        let branch = Branch { depth: branch.depth + 1, ..branch.clone() };
        Self { branch, derivations: Vec::new(), eliminated: Vec::new() }
    }

    /// Whether the facts differ from those of the branch that this started from.
    pub(super) fn changes(&self, original: &Branch) -> bool {
        let ids = |branch: &Branch| BTreeSet::from_iter(branch.facts.iter().map(|fact| fact.id));
        ids(&self.branch) != ids(original)
    }

    /// Adds the fact p > 0 or p ≥ 0, given a proof that its opposite, under the next number, fails.
    pub(super) fn establish(
        &mut self,
        p: Polynomial,
        sign: Sign,
        otherwise: Contradiction,
    ) -> Fact {
        let (split, cases) = match sign {
            Sign::Positive => (Split::Halves(p.clone()), vec![None, Some(otherwise)]),
            _ => (Split::Halves(-&p), vec![Some(otherwise), None]),
        };
        self.derivations.push(Derivation { id: self.branch.next_id, split, cases });
        self.branch.add(p, sign)
    }

    /// Adds the fact p = 0, given that `scale` · p and its negative are not negative.
    pub(super) fn equate(
        &mut self,
        p: &Polynomial,
        scale: &Consequence,
        [not_below, not_above]: [&Consequence; 2],
        work: &Work,
    ) -> Option<Fact> {
        let above = self.contradict(p.clone(), Sign::Positive, scale, not_above, work)?;
        let below = self.contradict(-p, Sign::Positive, scale, not_below, work)?;
        let cases = vec![Some(above), None, Some(below)];
        let split = Split::Signs(p.clone());
        self.derivations.push(Derivation { id: self.branch.next_id, split, cases });
        Some(self.branch.add(p.clone(), Sign::Zero))
    }

    /// Gives p the sign of the `reason`, which is `scale` · p.
    pub(super) fn derive_from_multiple(
        &mut self,
        p: &Polynomial,
        scale: &Consequence,
        reason: &Consequence,
        work: &Work,
    ) -> Option<Consequence> {
        let size = if p.is_zero() { Rational::ONE } else { p.primitive().0.abs() };
        let p = p.scale(&(Rational::ONE / &size));
        let scale = &scale.times(&Consequence::constant(size.clone()), work)?;
        let fact = match reason.sign {
            Sign::Zero => {
                let negated = reason.multiple(&Rational::from(-1).into(), work)?;
                self.equate(&p, scale, [reason, &negated], work)?
            }
            sign => {
                let otherwise = self.contradict(-&p, sign.of_failure(), scale, reason, work)?;
                self.establish(p, sign, otherwise)
            }
        };
        Some(Consequence::scaled(&fact, size))
    }

    /// Makes a consequence a fact.
    pub(super) fn derive(&mut self, reason: &Consequence, work: &Work) -> Option<Consequence> {
        self.derive_from_multiple(&reason.polynomial, &Consequence::one(), reason, work)
    }

    /// The proof that a sign condition, under the next number, fails.
    fn contradict(
        &self,
        polynomial: Polynomial,
        sign: Sign,
        scale: &Consequence,
        reason: &Consequence,
        work: &Work,
    ) -> Option<Contradiction> {
        let assumed = Consequence::of(&Fact { id: self.branch.next_id, polynomial, sign });
        assumed.times(scale, work)?.plus(reason).absurd().map(Contradiction::Identity)
    }

    /// Forgets all about a variable. The other facts must leave it a value that meets its own.
    pub(super) fn eliminate(&mut self, variable: usize) {
        let occurs = |polynomial: &Polynomial| polynomial.degree_in(variable) > 0;
        let own = self.branch.facts.extract_if(.., |fact| occurs(&fact.polynomial)).collect();
        let spare = self.branch.spare.extract_if(.., |fact| occurs(&fact.polynomial)).collect();
        self.branch.nonzero.retain(|nonzero| !occurs(&nonzero.polynomial));
        self.eliminated.push((variable, [own, spare]));
    }

    /// A proof for the old facts, with those derivations that it needs.
    pub(super) fn old_proof(self, proof: Contradiction) -> Contradiction {
        self.derivations.into_iter().rfold(proof, |proof, Derivation { id, split, cases }| {
            if !proof.uses(&|used| used == id) {
                return proof;
            }
            let mut rest = Some(proof);
            let cases = cases.into_iter().filter_map(|case| case.or_else(|| rest.take())).collect();
            Contradiction::Split { id, split, cases }
        })
    }

    pub(super) fn old_point(&self, point: Algebraic, work: &Work) -> Option<Algebraic> {
        self.eliminated.iter().try_rfold(point, |point, (variable, lists @ [own, spare])| {
            let with_spare = || extend(&point, *variable, &lists.concat(), work);
            (!spare.is_empty())
                .then(with_spare)
                .flatten()
                .or_else(|| extend(&point, *variable, own, work))
        })
    }
}
