//! Convexity. The graph of exp lies above its tangent at 0, and a sum of such bounds, each at the
//! right place, gives the inequalities of Gibbs, Jensen and Young.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::arithmetic::{product, sum};
use super::factors::one;
use super::guess::Guess;
use super::subgoals::Search;
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::{Monomial, Polynomial, RationalFunction};
use crate::prove::atoms::combination;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::{Primitive, float_value};

/// A function of u and exp(u) that is never negative.
type Slack = fn(&RationalFunction, &RationalFunction) -> Option<RationalFunction>;

const TANGENT: Slack = |u, power| Some(power - u - one());
/// Padé's bound on the logarithm, which touches it to the third order. It gives Pinsker's
/// inequality.
const PADE: Slack = |u, power| {
    let [two, four, five] = [2, 4, 5].map(RationalFunction::constant);
    Some(((power - one()) * (power + five)).divide(&(power * four + two)).ok()? - u)
};

/// A multiple of a slack, at one place.
struct Part {
    weight: RationalFunction,
    at: RationalFunction,
}

/// Takes the parts from the goal, and proves what is left.
fn by_parts(
    search: Search,
    region: &mut Region,
    (goal, guess): (&Condition, &Guess),
    parts: &[Part],
    slack: Slack,
) -> Option<()> {
    let slack_at = |region: &mut Region, u: &RationalFunction| {
        condition(&slack(u, &region.apply(Primitive::Exp, u)?)?.normalised(), Relation::AtLeast)
    };
    region.show(goal, |region| {
        let mut rest = goal.clone();
        for part in parts {
            let taken = &part.weight * &slack_at(region, &part.at)?.value;
            rest = condition(&(rest.value - taken).normalised(), goal.relation)?;
        }
        guess.allows(region, &rest).then_some(())?;
        search.prove(region, &rest)?;
        let draft = region.draft(&[], slack_at)?;
        let rule = draft.prove(|region, goal| search.for_lemma().prove(region, goal))?;
        for part in parts {
            let weight = condition(&part.weight, Relation::AtLeast)?;
            search.prove(region, &weight)?;
            let slack = region.apply_rule(&rule, &part.at)?;
            let taken = product(region, &weight.value, &slack.value)?;
            rest = condition(&sum(region, &rest.value, &taken)?, goal.relation)?;
        }
        Some(())
    })
}

/// Gathers the logarithms that have one coefficient, and bounds the logarithm of their product:
/// p·log(p) − p·log(q) ≥ p − q.
pub(super) fn of_logarithms(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    (region.symbols.variables_under(&goal.value).len() > 1).then_some(())?;
    let atoms = region.symbols.atoms_in(&goal.value).into_iter();
    let logarithms =
        atoms.filter(|(_, atom)| atom.function == Primitive::Log).map(|(at, _)| at).collect_vec();
    (!logarithms.is_empty()).then_some(())?;
    // A variable is a logarithm too, if its exponential is an atom.
    let under = region.symbols.under(&goal.value).into_iter();
    let exponents = under.filter_map(|index| {
        let atom = region.symbols.atom(index).filter(|atom| atom.function == Primitive::Exp)?;
        let exponent = atom.argument.as_polynomial()?;
        exponent.variables().pop_first().filter(|_| exponent.len() == 1 && exponent.degree() == 1)
    });
    let with_exponents = logarithms.iter().copied().chain(exponents).unique().collect_vec();

    let polynomial = goal.value.as_polynomial()?;
    let mut choices = Vec::new();
    for symbols in [&logarithms, &with_exponents].into_iter().dedup() {
        let terms = linear_terms(polynomial, symbols);
        choices.extend(terms.and_then(|terms| gathered(region, &terms, guess)));
    }
    let alone = linear_terms(polynomial, &logarithms).into_iter().flatten();
    let alone = alone.filter(|(_, symbol)| !region.symbols.variables_under(symbol).is_empty());
    choices
        .extend(alone.map(|(c, symbol)| part(region, &c, &symbol, guess)).collect::<Option<_>>());

    let half = Rational::new(1, 2);
    let ways = [(TANGENT, Rational::ONE), (TANGENT, half), (PADE, Rational::ONE)];
    ways.into_iter().cartesian_product(&choices).find_map(|((slack, scale), parts)| {
        let scaled = |part: &Part| Part {
            weight: (&part.weight * RationalFunction::from(Rational::ONE / &scale)).normalised(),
            at: (&part.at * RationalFunction::from(scale.clone())).normalised(),
        };
        let parts = parts.iter().map(scaled).collect_vec();
        region.with_part_of_work(|region| by_parts(search, region, (goal, guess), &parts, slack))
    })
}

/// Each symbol's coefficient and the symbol, if none multiplies another.
fn linear_terms(
    polynomial: &Polynomial,
    symbols: &[usize],
) -> Option<Vec<(RationalFunction, RationalFunction)>> {
    let degree = |term: &Monomial| symbols.iter().map(|&symbol| term.exponent(symbol)).sum::<u32>();
    polynomial.terms().all(|(term, _)| degree(term) <= 1).then_some(())?;
    let present = symbols.iter().filter(|&&symbol| polynomial.degree_in(symbol) == 1);
    let term = |&at| (polynomial.coefficient_in(at, 1).into(), RationalFunction::variable(at));
    Some(present.map(term).collect())
}

/// The part that removes the term coefficient·logarithm.
fn part(
    region: &Region,
    coefficient: &RationalFunction,
    logarithm: &RationalFunction,
    guess: &Guess,
) -> Option<Part> {
    let (weight, at) = match guess.sign(region, coefficient)? {
        Relation::AtLeast => (coefficient.clone(), -logarithm),
        _ => (-coefficient, logarithm.clone()),
    };
    Some(Part { weight: weight.normalised(), at: at.normalised() })
}

/// The same sum over a basis of the coefficients. The smallest make the basis: with p and 1 − p
/// rather than 1, the others are positive combinations.
fn gathered(
    region: &Region,
    terms: &[(RationalFunction, RationalFunction)],
    guess: &Guess,
) -> Option<Vec<Part>> {
    let primitive = |value: &RationalFunction| Some(value.as_polynomial()?.primitive().1.into());
    let size = |value: &RationalFunction| {
        guess.points(region).map(|point| float_value(value, &point).0.abs()).sum::<f64>()
    };
    let candidates = terms.iter().filter_map(|(coefficient, _)| primitive(coefficient));
    let candidates = candidates.filter(|value| guess.sign(region, value).is_some());
    let mut basis: Vec<RationalFunction> = Vec::new();
    for candidate in candidates.sorted_by(|a, b| size(a).total_cmp(&size(b))) {
        if combination(&basis, &candidate).is_none() {
            basis.push(candidate);
        }
    }
    let mut sums = vec![RationalFunction::constant(0); basis.len()];
    for (coefficient, symbol) in terms {
        for (sum, share) in sums.iter_mut().zip(combination(&basis, coefficient)?) {
            *sum = &*sum + symbol * RationalFunction::from(share);
        }
    }
    let whole = |(coefficient, sum): (&RationalFunction, &RationalFunction)| {
        let (scale, logarithm) = sum.as_polynomial()?.primitive();
        part(region, &(coefficient * RationalFunction::from(scale)), &logarithm.into(), guess)
    };
    basis.iter().zip(&sums).map(whole).collect()
}

/// Bounds each exponential that is added by the tangent at one that is taken away:
/// exp(x) ≥ exp(m)·(1 + x − m).
pub(super) fn of_exponentials(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    (region.symbols.variables_under(&goal.value).len() > 1).then_some(())?;
    // The logarithm of each exponential, and of each variable that has one among the atoms.
    let mut exponents = BTreeMap::new();
    let mut logarithms = BTreeMap::new();
    for index in region.symbols.under(&goal.value) {
        let Some(atom) = region.symbols.atom(index) else { continue };
        let is_argument = |&at: &usize| atom.argument.has_value_of(&RationalFunction::variable(at));
        match (atom.function, atom.argument.variables().into_iter().find(is_argument)) {
            (Primitive::Exp, _) => exponents.insert(index, atom.argument.clone()),
            (Primitive::Log, Some(at)) => logarithms.insert(at, RationalFunction::variable(index)),
            _ => None,
        };
    }
    goal.value.variables().iter().any(|symbol| exponents.contains_key(symbol)).then_some(())?;
    logarithms.extend(exponents.clone());
    [exponents, logarithms].iter().dedup_by(|a, b| a.len() == b.len()).find_map(|logarithms| {
        let powers = by_powers(goal.value.as_polynomial()?, logarithms);
        let signed = |sign| {
            let has_sign = |(c, _): &&(RationalFunction, _)| guess.sign(region, c) == Some(sign);
            powers.iter().filter(has_sign).cloned().collect_vec()
        };
        let [added, taken] = [Relation::AtLeast, Relation::AtMost].map(signed);
        let centres = taken.into_iter().map(|(_, exponent)| exponent);
        centres.chain([Field::constant(0)]).unique().take(3).find_map(|centre| {
            region.with_part_of_work(|region| {
                region.show(goal, |region| {
                    let power = region.apply(Primitive::Exp, &centre)?;
                    let part =
                        |(coefficient, exponent): &(RationalFunction, RationalFunction)| Part {
                            weight: (coefficient * &power).normalised(),
                            at: (exponent - &centre).normalised(),
                        };
                    let parts =
                        added.iter().map(part).filter(|part| part.at.as_constant().is_none());
                    let parts = Some(parts.collect_vec()).filter(|parts| !parts.is_empty())?;
                    by_parts(search, region, (goal, guess), &parts, TANGENT)
                })
            })
        })
    })
}

/// The polynomial as a sum of coefficient·exp(exponent), given the logarithms of some symbols.
fn by_powers(
    polynomial: &Polynomial,
    logarithms: &BTreeMap<usize, RationalFunction>,
) -> Vec<(RationalFunction, RationalFunction)> {
    let mut coefficients = BTreeMap::<Vec<u32>, Polynomial>::new();
    for (term, value) in polynomial.terms() {
        let exponents = logarithms.keys().map(|&symbol| term.exponent(symbol)).collect();
        let rest = logarithms.keys().fold(term.clone(), |rest, &at| rest.with_exponent(at, 0));
        coefficients.entry(exponents).or_default().add_term(rest, value.clone());
    }
    let exponent = |powers: Vec<u32>| {
        let terms = logarithms.values().zip(powers);
        let terms = terms.map(|(logarithm, n)| logarithm * RationalFunction::constant(n.into()));
        RationalFunction::total(terms).normalised()
    };
    coefficients.into_iter().map(|(powers, c)| (c.into(), exponent(powers))).collect()
}
