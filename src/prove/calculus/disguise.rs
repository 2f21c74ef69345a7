//! Goals that are about one variable in disguise, such as the product λ·x or the ratio a/b.

use itertools::Itertools;

use super::arithmetic::product;
use super::guess::Guess;
use super::subgoals::Search;
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::{Polynomial, RationalFunction};
use crate::prove::algebra::Effort;
use crate::prove::atoms::combination;
use crate::prove::image::Image;
use crate::prove::probe;
use crate::prove::region::{Region, condition};
use crate::prove::rule::{Bound, Draft};
use crate::prove::signs::Condition;
use crate::prove::symbols::{Primitive, float_value};

/// The steps of the search for the place where the goal fails, each twice as long as the last.
const DOUBLINGS: i32 = 40;
const FIRST_STEP: f64 = 1e-6;

/// A line through the space of the variables, along which a value is the parameter u.
struct Line {
    value: RationalFunction,
    /// Each variable at u = 0, and its rate of change.
    variables: Vec<(usize, [Rational; 2])>,
}

pub(super) fn in_one_variable(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    let variables = Vec::from_iter(region.symbols.variables_under(&goal.value));
    let is_alone = |fact: &Condition| region.symbols.variables_under(&fact.value).len() <= 1;
    if guess.is_blind() || variables.len() <= 1 && region.assumptions().all(is_alone) {
        return None;
    }
    let atoms =
        region.symbols.under(&goal.value).into_iter().filter_map(|at| region.symbols.atom(at));
    let arguments = atoms.map(|atom| atom.argument.clone());
    let arguments = arguments.filter(|argument| region.symbols.atoms_in(argument).is_empty());
    let values = match Vec::from_iter(variables.iter().copied().map(RationalFunction::variable)) {
        only if only.len() == 1 => only,
        _ => {
            let arguments = arguments.unique().collect_vec();
            let pairs = arguments.iter().array_combinations().flat_map(|[a, b]| {
                [a.divide(b).ok(), Some(a - b), Some(a * b)].into_iter().flatten()
            });
            arguments.iter().cloned().chain(pairs).map(|value| value.normalised()).collect()
        }
    };
    let covers = |value: &RationalFunction| value.variables().len() == variables.len();
    values.into_iter().filter(covers).unique().find_map(|value| {
        let line =
            [1, 0].into_iter().find_map(|rest| Line::new(&value, &variables, rest.into()))?;
        region.with_part_of_work(|region| {
            region.show(goal, |region| line.prove(search, region, goal, guess))
        })
    })
}

impl Line {
    /// One variable moves, and the others have the value `rest`.
    fn new(value: &RationalFunction, variables: &[usize], rest: Rational) -> Option<Self> {
        let (numerator, below) = value.parts().ok()?;
        let is_linear = |&&at: &&usize| {
            numerator.degree_in(at) == 1 && below.keys().all(|factor| factor.degree_in(at) == 0)
        };
        let moving = *variables.iter().find(is_linear)?;
        let at = |place: Rational| {
            let mut point = vec![rest.clone(); variables.last()? + 1];
            point[moving] = place;
            value.at(&point)
        };
        let offset = at(Rational::ZERO)?;
        let rate = Rational::ONE.checked_div(&(at(Rational::ONE)? - &offset)).ok()?;
        let course = |&variable: &usize| match variable == moving {
            true => (variable, [-&offset * &rate, rate.clone()]),
            false => (variable, [rest.clone(), Rational::ZERO]),
        };
        Some(Self { value: value.clone(), variables: variables.iter().map(course).collect() })
    }

    fn prove(
        &self,
        search: Search,
        region: &mut Region,
        goal: &Condition,
        guess: &Guess,
    ) -> Option<()> {
        region.admit(&self.value)?;
        let seen = guess.points(region).map(|point| float_value(&self.value, &point).0);
        let (least, most) = seen.filter(|value| value.is_finite()).minmax().into_option()?;
        let sides =
            [(least, -1.0), (most, 1.0)].map(|(from, way)| self.ends(region, goal, from, way));
        let inmost = sides.iter().filter_map(|ends| ends.first().cloned()).collect_vec();
        let along = self.draft(region, goal, &inmost)?.value_at(region, &self.value)?;
        let cofactor = condition(&goal.value.divide(&along).ok()?.normalised(), goal.relation)?;
        is_elementary(region, &cofactor.value).then_some(())?;
        search.prove(region, &cofactor)?;

        let mut bounds = Vec::new();
        for ends in sides.iter().filter(|ends| !ends.is_empty()) {
            let is_shown = |(relation, end): &&Bound| {
                let gap = (&self.value - RationalFunction::from(end.clone())).normalised();
                condition(&gap, *relation)
                    .and_then(|at| region.by_algebra(&at, Effort::Brief))
                    .is_some()
            };
            bounds.push(ends.iter().find(is_shown)?.clone());
        }
        let draft = self.draft(region, goal, &bounds)?;
        let rule = draft.prove(|region, goal| search.for_lemma().prove(region, goal))?;
        let fact = region.apply_rule(&rule, &self.value)?;
        product(region, &cofactor.value, &fact.value).map(drop)
    }

    fn draft(&self, region: &Region, goal: &Condition, bounds: &[Bound]) -> Option<Draft> {
        region.draft(bounds, |inner, u| {
            let place = |(variable, [start, rate]): &(usize, [Rational; 2])| {
                let moved = u * RationalFunction::from(rate.clone());
                (*variable, (moved + RationalFunction::from(start.clone())).normalised())
            };
            let mut image = Image::new(&region.symbols, 0, self.variables.iter().map(place));
            condition(&image.of(inner, &goal.value)?, goal.relation)
        })
    }

    /// The u at which a value is 0, if it is linear in u.
    fn zero_of(&self, value: &RationalFunction) -> Option<Rational> {
        let weights = combination(&[self.value.clone(), Field::constant(1)], value)?;
        (-&weights[1]).checked_div(&weights[0]).ok()
    }

    /// Simple bounds on u between a value that it takes and the first place beyond that where the
    /// goal seems to fail. There are none if it never does.
    fn ends(&self, region: &Region, goal: &Condition, from: f64, way: f64) -> Vec<Bound> {
        let goal = goal.with(Relation::AtLeast);
        let fails = |u: f64| {
            let mut point = vec![1.0; region.symbols.len()];
            for (variable, [start, rate]) in &self.variables {
                point[*variable] = start.to_f64() + rate.to_f64() * u;
            }
            region.symbols.fill_floats(&mut point);
            let is_outside = region.symbols.under(&goal.value).iter().any(|&at| {
                let atom = region.symbols.atom(at).filter(|atom| atom.function != Primitive::Exp);
                atom.is_some_and(|atom| {
                    point[at].is_nan() && float_value(&atom.argument, &point).0 < 0.0
                })
            });
            is_outside || probe::seems(&goal, &point) == Some(false)
        };
        let mut places = (0..DOUBLINGS).map(|n| from + way * FIRST_STEP * 2f64.powi(n));
        let Some(mut bad) = places.find(|&u| fails(u)) else { return Vec::new() };
        let mut good = from;
        for _ in 0..DOUBLINGS {
            let middle = good.midpoint(bad);
            *(if fails(middle) { &mut bad } else { &mut good }) = middle;
        }
        let relations = match way > 0.0 {
            true => [Relation::Less, Relation::AtMost],
            false => [Relation::Greater, Relation::AtLeast],
        };
        let simplest = |share: f64| {
            let ends = [bad + share * (from - bad), bad + way * 1e-9].map(Rational::try_from);
            let [Ok(a), Ok(b)] = ends else { return None };
            let half = Rational::new(1, 2);
            Some(((&a + &b) * &half).simplest_within(&((a - b).abs() * half)))
        };
        let is_between = |end: &Rational| (end.to_f64() - from) * (bad - end.to_f64()) >= 0.0;
        let assumed = region.assumptions().filter_map(|fact| self.zero_of(&fact.value));
        let ends = [1.0, 0.2, 0.01].into_iter().filter_map(simplest);
        let ends = ends.chain(assumed.filter(is_between)).unique();
        ends.flat_map(|end| relations.map(|relation| (relation, end.clone()))).collect()
    }
}

/// Whether the only atoms of a value are exponentials and roots that multiply all of it.
fn is_elementary(region: &Region, value: &RationalFunction) -> bool {
    let Ok((numerator, below)) = value.parts() else { return false };
    let is_common = |polynomial: &Polynomial| {
        region.symbols.atoms_in(&polynomial.clone().into()).iter().all(|(at, atom)| {
            atom.function != Primitive::Log
                && polynomial.terms().map(|(term, _)| term.exponent(*at)).all_equal()
        })
    };
    below.keys().chain([numerator]).all(is_common)
}
