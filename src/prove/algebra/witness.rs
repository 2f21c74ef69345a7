//! Completes a point, one variable at a time, so that some facts hold.

use itertools::{Itertools, iproduct};

use super::line::separators;
use super::problem::{Fact, Sign};
use crate::Rational;
use crate::poly::{Algebraic, Polynomial, Work, isolate};

impl Fact {
    /// False too where the sign cannot be told.
    pub(super) fn holds_at(&self, point: &Algebraic, work: &Work) -> bool {
        point.sign(&self.polynomial, work).is_some_and(|sign| self.sign.admits(sign))
    }
}

/// Gives a variable a value at which the facts hold: a simple one, if there is a choice.
pub(super) fn extend(
    point: &Algebraic,
    variable: usize,
    facts: &[Fact],
    work: &Work,
) -> Option<Algebraic> {
    let fits = |moved: &Algebraic| facts.iter().all(|fact| fact.holds_at(moved, work));
    let on_boundary = |fact: &Fact| {
        let solutions = point.solutions(&fact.polynomial, variable, work)?;
        solutions.into_iter().filter(fits).min_by_key(|solution| solution.roots.len())
    };
    let inside = || {
        let at = |value| point.with_value(variable, value);
        [0, 1, -1, 2].map(Rational::from).into_iter().map(at).find(fits).or_else(|| {
            let lines = facts.iter().map(|fact| point.along(&fact.polynomial, variable, work));
            let roots = isolate(&lines.collect::<Option<Vec<_>>>()?, work)?;
            separators(&roots).into_iter().sorted_by_key(Rational::bits).map(at).find(fits)
        })
    };
    let with_sign = |sign| facts.iter().filter(move |fact| fact.sign == sign);
    let solved = with_sign(Sign::Zero).find_map(on_boundary);
    solved.or_else(inside).or_else(|| with_sign(Sign::NonNegative).find_map(on_boundary))
}

/// Up to `count` values of a variable at which the facts hold: the simplest, and then others ever
/// closer to where a fact changes its sign.
pub(super) fn choices(
    point: &Algebraic,
    variable: usize,
    facts: &[Fact],
    count: usize,
    work: &Work,
) -> Option<Vec<Algebraic>> {
    let simplest = extend(point, variable, facts, work)?;
    if count == 1 || facts.iter().any(|fact| fact.sign == Sign::Zero) {
        return Some(vec![simplest]);
    }
    let lines = facts.iter().map(|fact| point.along(&fact.polynomial, variable, work));
    let roots = isolate(&lines.collect::<Option<Vec<_>>>()?, work)?;
    let places = roots.iter().map(|root| Some(root.enclose(-48, work)?.midpoint()));
    let places: Vec<_> = places.collect::<Option<_>>()?;
    let beside = iproduct!([-2, -8, -40, 3], &places, [1, -1]).map(|(exponent, place, side)| {
        let distance = Rational::power_of_two(exponent);
        (place + &distance * Rational::from(side)).simplest_within(&(distance / Rational::from(2)))
    });
    let values = separators(&roots).into_iter().chain(beside).unique();
    let others = values.filter(|value| *value != simplest.values[variable]);
    let others = others.map(|value| point.with_value(variable, value));
    let others = others.filter(|moved| facts.iter().all(|fact| fact.holds_at(moved, work)));
    Some([simplest.clone()].into_iter().chain(others).take(count).collect())
}

/// Equations, each solved for a variable that the ones before it lack.
pub(in crate::prove) struct Triangle(Vec<(usize, Polynomial)>);

impl Triangle {
    /// By pseudo-division (Wu 1978), which may add solutions.
    pub(in crate::prove) fn new(mut equations: Vec<Polynomial>, work: &Work) -> Option<Self> {
        let mut solved = Vec::new();
        let mut unfinished = None;
        loop {
            equations.retain(|equation| equation.degree() > 0);
            let choices = equations.iter().enumerate().flat_map(|(index, equation)| {
                equation.variables().into_iter().map(move |variable| (index, variable))
            });
            let cost = |&(index, variable): &(usize, usize)| {
                let degree = equations[index].degree_in(variable);
                let uses = equations.iter().filter(|other| other.degree_in(variable) > 0).count();
                let lead = equations[index].coefficient_in(variable, degree).degree();
                (degree > 1 && uses > 1, degree, lead, uses, usize::MAX - variable)
            };
            let allowed = choices.filter(|&(_, own)| unfinished.is_none_or(|only| only == own));
            let Some((index, variable)) = allowed.min_by_key(cost) else { break };
            let pivot = equations.remove(index);
            for other in &mut equations {
                *other = other.clone().pseudo_remainder(&pivot, variable, work)?.0.primitive().1;
            }
            unfinished = equations.iter().any(|e| e.degree_in(variable) > 0).then_some(variable);
            match unfinished {
                Some(_) => equations.push(pivot),
                None => solved.push((variable, pivot)),
            }
        }
        solved.reverse();
        Some(Self(solved))
    }

    pub(in crate::prove) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Moves each variable that has an equation to the nearest solution.
    pub(in crate::prove) fn settle(&self, start: Vec<Rational>, work: &Work) -> Option<Algebraic> {
        self.0.iter().try_fold(Algebraic::from(start), |point, (variable, equation)| {
            if point.sign(equation, work).is_some_and(|sign| sign.is_eq()) {
                return Some(point);
            }
            let distance =
                |to: &Algebraic| (&to.values[*variable] - &point.values[*variable]).abs();
            point.solutions(equation, *variable, work)?.into_iter().min_by_key(distance)
        })
    }
}
