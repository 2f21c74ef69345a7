//! Removes a variable: by an equation, or by pairing its lower bounds with its upper ones.

use std::cmp::Reverse;

use itertools::Itertools;

use super::branch::Branch;
use super::consequence::Consequence;
use super::contradiction::Split;
use super::problem::{Fact, Sign};
use super::rewrite::Rewrite;
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

/// The most facts that may bound a variable which is eliminated.
const BOUNDS: usize = 10;

#[derive(Clone, Debug)]
pub(super) struct Elimination {
    variable: usize,
    /// Without one, every fact is linear in the variable.
    equation: Option<Fact>,
}

pub(super) enum Progress {
    Done,
    /// The elimination can go on in each case of this split.
    Needs(Split),
}

fn leading(fact: &Fact, variable: usize) -> Polynomial {
    fact.polynomial.coefficient_in(variable, fact.polynomial.degree_in(variable))
}

/// The powers of a variable that are left in a fact once its n-th power is replaced.
fn residues(fact: &Fact, variable: usize, n: u32) -> impl Iterator<Item = u32> {
    let exponents = fact.polynomial.terms().map(move |(term, _)| term.exponent(variable) % n);
    exponents.filter(|&exponent| exponent > 0).unique()
}

impl Elimination {
    fn all(branch: &Branch) -> impl Iterator<Item = Self> {
        branch.variables().into_iter().flat_map(|variable| {
            let facts = branch.about(variable).collect_vec();
            let can_solve = |equation: &&&Fact| match equation.polynomial.degree_in(variable) {
                _ if equation.sign != Sign::Zero => false,
                1 | 2 => true,
                n => {
                    residues(equation, variable, n).next().is_none()
                        && facts.iter().all(|fact| residues(fact, variable, n).count() < 2)
                }
            };
            let is_bound =
                |fact: &&Fact| fact.sign != Sign::Zero && fact.polynomial.degree_in(variable) == 1;
            let bounds = (facts.len() <= BOUNDS && facts.iter().all(is_bound)).then_some(None);
            let equations = facts.iter().filter(can_solve).map(|&fact| Some(fact.clone()));
            equations.chain(bounds).map(|equation| Self { variable, equation }).collect_vec()
        })
    }

    /// The one that is likely to leave the simplest facts.
    pub(super) fn best(branch: &Branch) -> Option<Self> {
        Self::all(branch).min_by_key(|Self { variable, equation }| {
            let facts = || branch.about(*variable);
            let varies = |fact: &&Fact| leading(fact, *variable).degree() > 0;
            let (kind, cost) = match equation {
                Some(equation) => {
                    let kind = match (equation.polynomial.degree_in(*variable), varies(&equation)) {
                        (1, false) => 0,
                        (_, false) => 1,
                        (1, true) => 2,
                        (_, true) => 3,
                    };
                    (kind, [facts().filter(|fact| fact.sign == Sign::Zero).count(), 0])
                }
                None => (4, [facts().filter(varies).count(), facts().count()]),
            };
            (kind, cost, Reverse(*variable))
        })
    }

    /// One that needs no split, and makes nothing larger: its variable has little to do with the
    /// rest.
    pub(super) fn harmless(branch: &Branch) -> Option<Self> {
        Self::all(branch).find(|Self { variable, equation }| {
            let facts = branch.about(*variable).collect_vec();
            let slopes = facts.iter().map(|fact| leading(fact, *variable).as_constant());
            let Some(slopes) = slopes.collect::<Option<Vec<_>>>() else { return false };
            let is_linear = |fact: &&Fact| fact.polynomial.degree() == 1;
            match equation {
                Some(equation) if equation.polynomial.degree_in(*variable) > 1 => {
                    let alone = Polynomial::variable(*variable);
                    let n = equation.polynomial.degree_in(*variable);
                    let others = facts.iter().filter(|fact| fact.id != equation.id);
                    residues(equation, *variable, n).next().is_none()
                        && others.exactly_one().is_ok_and(|sign| sign.polynomial == alone)
                }
                Some(_) => facts.len() == 1 || facts.iter().all(is_linear),
                None => {
                    let lower = slopes.iter().filter(|slope| slope.is_positive()).count();
                    let pairs = lower * (facts.len() - lower);
                    pairs == 0 || pairs <= facts.len() && facts.iter().all(is_linear)
                }
            }
        })
    }

    /// One that puts a power in the place of a variable, as x = r² does for r = √x.
    pub(super) fn of_radicand(branch: &Branch) -> Option<Self> {
        let equations = branch.facts.iter().filter(|fact| {
            fact.sign == Sign::Zero && fact.polynomial.len() <= 3 && fact.polynomial.degree() > 1
        });
        equations.sorted_by_key(|fact| fact.polynomial.len()).find_map(|equation| {
            let (first, second) = equation.polynomial.variables().into_iter().collect_tuple()?;
            let is_radicand = |&v: &usize| equation.polynomial.derivative(v).degree() == 0;
            let variable = [first, second].into_iter().find(is_radicand)?;
            Some(Self { variable, equation: Some(equation.clone()) })
        })
    }

    /// One that removes the only root of an inequality, by a power of both sides. The root of a
    /// number does not count as a second one.
    pub(super) fn of_lone_root(branch: &Branch) -> Option<Self> {
        let equations = || branch.facts.iter().filter(|fact| fact.sign == Sign::Zero);
        let is_lone = |equation: &Fact, variable: usize| {
            let degree = equation.polynomial.degree_in(variable);
            let alone = Polynomial::variable(variable);
            let uses = branch.about(variable);
            let uses = uses.filter(|fact| fact.id != equation.id && fact.polynomial != alone);
            let fact = uses.exactly_one().ok().filter(|fact| fact.sign != Sign::Zero)?;
            let is_root_in = |other: &Fact| {
                let variables = other.polynomial.variables();
                let is_left =
                    |&v: &usize| residues(fact, v, other.polynomial.degree_in(v)).count() > 0;
                other.id != equation.id && variables.len() > 1 && variables.iter().any(is_left)
            };
            let is_pure = degree > 1
                && residues(equation, variable, degree).next().is_none()
                && leading(equation, variable).degree() == 0;
            (is_pure && fact.polynomial.degree_in(variable) == 1 && !equations().any(is_root_in))
                .then(|| branch.shows(&alone))?
        };
        // On a sphere, every variable is a root, and to pick one would spoil the symmetry.
        equations().rev().find_map(|equation| {
            let variables = equation.polynomial.variables().into_iter();
            let variable =
                variables.filter(|&v| is_lone(equation, v).is_some()).exactly_one().ok()?;
            Some(Self { variable, equation: Some(equation.clone()) })
        })
    }

    /// Goes as far as the known signs allow.
    pub(super) fn run(&self, rewrite: &mut Rewrite, work: &Work) -> Option<Progress> {
        match &self.equation {
            Some(equation) => self.by_equation(equation, rewrite, work),
            None => self.by_bounds(rewrite, work),
        }
    }

    fn power(&self, exponent: u32) -> Polynomial {
        Monomial::power(self.variable, exponent).into()
    }

    /// Replaces a fact by its lower terms, given that its leading coefficient is zero.
    fn drop_leading(
        &self,
        fact: &Fact,
        zero: &Consequence,
        rewrite: &mut Rewrite,
        work: &Work,
    ) -> Option<()> {
        let power = self.power(fact.polynomial.degree_in(self.variable));
        rewrite.derive(&Consequence::of(fact).plus(&zero.multiple(&-&power, work)?), work)?;
        rewrite.branch.remove(fact.id).map(drop)
    }

    /// The elimination of Fourier and Motzkin.
    fn by_bounds(&self, rewrite: &mut Rewrite, work: &Work) -> Option<Progress> {
        let mut lower = Vec::new();
        let mut upper = Vec::new();
        for fact in rewrite.branch.about(self.variable).cloned().collect_vec() {
            let slope = leading(&fact, self.variable);
            match rewrite.branch.shows_exactly(&slope) {
                None => return Some(Progress::Needs(Split::Signs(slope))),
                Some(zero) if zero.sign == Sign::Zero => {
                    self.drop_leading(&fact, &zero, rewrite, work)?;
                }
                Some(size) if size.polynomial == slope => {
                    lower.push((Consequence::of(&fact), size))
                }
                Some(size) => upper.push((Consequence::of(&fact), size)),
            }
        }
        for ((low, rise), (high, fall)) in lower.iter().cartesian_product(&upper) {
            rewrite.derive(&low.times(fall, work)?.plus(&high.times(rise, work)?), work)?;
        }
        rewrite.eliminate(self.variable);
        Some(Progress::Done)
    }

    fn by_equation(&self, equation: &Fact, rewrite: &mut Rewrite, work: &Work) -> Option<Progress> {
        let variable = self.variable;
        let lead = leading(equation, variable);
        let Some(size) = rewrite.branch.shows_exactly(&lead) else {
            return Some(Progress::Needs(Split::Signs(lead)));
        };
        if size.sign == Sign::Zero {
            return self.drop_leading(equation, &size, rewrite, work).map(|()| Progress::Done);
        }
        let divisor = equation.polynomial.scale(&size.polynomial.ratio_to(&lead)?);
        let degree = divisor.degree_in(variable);
        for fact in rewrite.branch.about(variable).cloned().collect_vec() {
            if fact.id != equation.id && fact.polynomial.degree_in(variable) >= degree {
                let (rest, times) =
                    fact.polynomial.clone().pseudo_remainder(&divisor, variable, work)?;
                let scaled = Consequence::of(&fact).times(&size.pow(times, work)?, work)?;
                rewrite.derive(&scaled.modulo(equation, &rest, work)?, work)?;
                rewrite.branch.remove(fact.id);
            }
        }
        if degree > 1 {
            return self.by_root(equation, &divisor, size, rewrite, work);
        }
        rewrite.eliminate(variable);
        Some(Progress::Done)
    }

    /// For an equation c·vⁿ + … = 0 with c > 0. It gives the n-th power of c·v, or for a quadratic
    /// of c·v + b/2.
    fn by_root(
        &self,
        equation: &Fact,
        divisor: &Polynomial,
        lead: Consequence,
        rewrite: &mut Rewrite,
        work: &Work,
    ) -> Option<Progress> {
        let degree = divisor.degree_in(self.variable);
        let shift = divisor.coefficient_in(self.variable, 1).scale(&Rational::new(1, 2));
        let (signed, factor) = match shift.is_zero() {
            true => (self.power(1), lead.clone()),
            false => (lead.polynomial.times(&self.power(1), work)? + shift, Consequence::one()),
        };
        let branch = &rewrite.branch;
        let Some(known) = branch.shows(&signed).or_else(|| branch.shows(&-&signed)) else {
            return Some(Progress::Needs(Split::Halves(signed)));
        };
        let orientation = known.polynomial.ratio_to(&signed)?;
        let base = known.times(&factor, work)?;
        let excess = lead.polynomial.pow(degree - 1, work)?.times(divisor, work)?;
        let excess = excess.scale(&orientation.pow(degree.into()).ok()?);
        let power = base.pow(degree, work)?;
        let radicand = power.modulo(equation, &(&power.polynomial - excess), work)?;
        let root = Radical { equation, degree, base, radicand, lead, orientation };

        for fact in branch.about(self.variable).cloned().collect_vec() {
            if fact.id == equation.id || known.summands.iter().any(|own| own.facts() == [fact.id]) {
                continue;
            }
            if let Progress::Needs(split) = root.remove_from(&fact, self.variable, rewrite, work)? {
                return Some(Progress::Needs(split));
            }
            rewrite.branch.set_aside(fact.id);
        }
        rewrite.derive(&root.radicand, work)?;
        // A point needs the sign, which may have been only a spare fact.
        rewrite.derive(&known, work)?;
        rewrite.eliminate(self.variable);
        Some(Progress::Done)
    }
}

/// A `base` that is not negative, and whose power equals a `radicand` without the variable.
struct Radical<'a> {
    equation: &'a Fact,
    degree: u32,
    /// `orientation` · `lead` · the variable, and perhaps terms without it.
    base: Consequence,
    radicand: Consequence,
    lead: Consequence,
    orientation: Rational,
}

impl Radical<'_> {
    /// Derives facts without the variable that say the same as one about a + b·baseᵏ. Where the two
    /// terms have opposite signs, their powers are compared.
    fn remove_from(
        &self,
        fact: &Fact,
        variable: usize,
        rewrite: &mut Rewrite,
        work: &Work,
    ) -> Option<Progress> {
        let k = residues(fact, variable, self.degree).exactly_one().ok()?;
        let whole = Consequence::of(fact).times(&self.lead.pow(k, work)?, work)?;
        let root = self.base.pow(k, work)?;
        let b = leading(fact, variable).scale(&self.orientation.pow(k.into()).ok()?);
        let a = &whole.polynomial - b.times(&root.polynomial, work)?;
        let power = |p: &Polynomial| p.pow(self.degree, work);
        let radicand = self.radicand.polynomial.pow(k, work)?;
        let mut derive = |reason: Consequence, target: Polynomial| {
            rewrite.derive(&reason.modulo(self.equation, &target, work)?, work)
        };
        if fact.sign == Sign::Zero {
            let opposite = &a - &whole.polynomial;
            let cofactor = (power(&a)? - power(&opposite)?).over(&whole.polynomial, work)?;
            let norm = power(&a)? - power(&-&b)?.times(&radicand, work)?;
            derive(whole.multiple(&cofactor, work)?, norm)?;
            let square = Consequence::square(&b, work)?.times(&root, work)?;
            derive(square.plus(&whole.multiple(&-&b, work)?), -&a.times(&b, work)?)?;
            return Some(Progress::Done);
        }
        let branch = &rewrite.branch;
        let (smaller, difference) = if let Some(size) = branch.shows(&-&b) {
            let smaller = size.times(&root, work)?;
            rewrite.derive(&whole.plus(&smaller), work)?;
            (smaller, power(&a)? - power(&-&b)?.times(&radicand, work)?)
        } else if branch.shows(&b).is_none() {
            return Some(Progress::Needs(Split::Halves(b)));
        } else if let Some(smaller) = branch.shows(&-&a) {
            (smaller, power(&b)?.times(&radicand, work)? - power(&-&a)?)
        } else if branch.shows(&a).is_some_and(|a| a.sign == Sign::Positive || a.sign == fact.sign)
        {
            return Some(Progress::Done);
        } else {
            return Some(Progress::Needs(Split::Halves(a)));
        };
        let powers = whole.difference_of_powers(&smaller, self.degree, work)?;
        let reason = powers.modulo(self.equation, &difference, work)?;
        rewrite.derive(&reason, work).map(|_| Progress::Done)
    }
}
