//! Plans that trade an inequality for another in the same variable.

use std::cmp::Ordering;

use itertools::Itertools;

use super::piece::Piece;
use super::positive::{Behaviour, Focus, Plan, behaviour, is_transcendental, positive};
use super::survey::Survey;
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::{Polynomial, RationalFunction};
use crate::prove::algebra::Effort;
use crate::prove::atoms::POWER;
use crate::prove::calculus::arithmetic::{product, raise, sum};
use crate::prove::calculus::ranges::Side;
use crate::prove::calculus::spans::simplest;
use crate::prove::region::{Region, condition};
use crate::prove::symbols::{Atom, Primitive};

/// The distances from its limit at which bounds on an atom are tried.
const TOLERANCES: [f64; 3] = [0.1, 1e-2, 1e-4];

/// A root is positive where its argument is.
pub(super) fn of_root(region: &mut Region, piece: &Piece, value: &RationalFunction) -> Option<()> {
    let (index, atom) = piece.atoms_in(region, value).into_iter().exactly_one().ok()?;
    let (Primitive::Root(degree), root) = (atom.function, RationalFunction::variable(index)) else {
        return None;
    };
    value.divide(&root).ok()?.normalised().as_constant()?;
    positive(region, piece, &atom.argument)?;
    region.by_pattern(&[root, atom.argument], |u| {
        vec![
            (u[0].clone(), Relation::AtLeast),
            (raise(&u[0], degree.into()) - &u[1], Relation::Equal),
            (u[1].clone(), Relation::Greater),
            (u[0].clone(), Relation::Greater),
        ]
    })
}

/// The value as a difference, with the terms that have the atom on one side. The first side is the
/// one that is positive near the end, if either is.
fn sides(region: &Region, focus: &Focus, atom: usize) -> Option<[RationalFunction; 2]> {
    let without = RationalFunction::from(focus.value.as_polynomial()?.coefficient_in(atom, 0));
    let with = (focus.value - &without).normalised();
    let sign = Survey::new(region, focus.piece, &with)?.nearest(focus.side)?.1;
    let [larger, other] = if sign == Ordering::Greater { [with, without] } else { [without, with] };
    Some([larger, (-&other).normalised()])
}

/// The one power of a symbol that occurs in a value.
fn only_power(value: &RationalFunction, symbol: usize) -> Option<u32> {
    let exponents = value.as_polynomial()?.terms().map(|(term, _)| term.exponent(symbol));
    exponents.filter(|&exponent| exponent > 0).unique().exactly_one().ok()
}

/// Whether a value is a constant multiple of the variable, plus a constant.
pub(super) fn is_linear(region: &Region, piece: &Piece, value: &RationalFunction) -> bool {
    piece.atoms_in(region, value).is_empty()
        && value.parts().is_ok_and(|(above, below)| {
            above.degree_in(piece.variable) == 1
                && below.keys().all(|factor| factor.degree_in(piece.variable) == 0)
        })
}

/// Logarithms of both sides for an exponential of a curved exponent, and powers of both for a root.
pub(super) fn that_remove_atoms<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, .. } = *focus;
    let atoms = piece.atoms_in(region, value);
    let is_algebraic = atoms.iter().all(|(_, atom)| !is_transcendental(atom.function));
    let plan = |(index, atom): &(usize, Atom)| match atom.function {
        Primitive::Exp if !is_linear(region, piece, &atom.argument) => {
            logarithms(region, focus, *index)
        }
        Primitive::Root(degree) if is_algebraic => powers(region, focus, *index, degree),
        _ => None,
    };
    atoms.iter().find_map(plan).into_iter().collect()
}

fn logarithms<'a>(region: &Region, focus: &'a Focus<'a>, atom: usize) -> Option<Plan<'a>> {
    only_power(focus.value, atom)?;
    let sides = sides(region, focus, atom)?;
    // At a zero of both sides their logarithms would have no value.
    let at_end = behaviour(region, focus.piece, &sides[0], focus.side);
    (at_end != Behaviour::Zero).then_some(())?;
    let sign = Survey::new(region, focus.piece, &sides[1])?.nearest(focus.side)?.1;
    if sign == Ordering::Less {
        return Some(both_positive(&sides));
    }
    Some(Plan::new(sides.to_vec(), move |region, zone| {
        let zone = &zone.on_trust()?;
        sides.iter().try_for_each(|side| positive(region, zone, side))?;
        let law =
            region.law(sides.each_ref().map(|side| vec![(1, Atom::new(Primitive::Log, side))]))?;
        positive(region, zone, &law.logarithms)?;
        region.transfer(&law)
    }))
}

/// For a positive side less a negative one.
fn both_positive<'a>([larger, smaller]: &[RationalFunction; 2]) -> Plan<'a> {
    let parts = [larger.clone(), (-smaller).normalised()];
    Plan::new(parts.to_vec(), move |region, zone| {
        parts.iter().try_for_each(|part| positive(region, zone, part))?;
        sum(region, &parts[0], &parts[1]).map(drop)
    })
}

fn powers<'a>(region: &Region, focus: &'a Focus<'a>, atom: usize, degree: u32) -> Option<Plan<'a>> {
    only_power(focus.value, atom)?;
    let sides = sides(region, focus, atom)?;
    if Survey::new(region, focus.piece, &sides[1])?.nearest(focus.side)?.1 == Ordering::Less {
        return Some(both_positive(&sides));
    }
    let gap =
        move |u: &[RationalFunction]| raise(&u[0], degree.into()) - raise(&u[1], degree.into());
    let raised = gap(&sides).normalised().within_limits().ok()?;
    Some(Plan::new(vec![sides[0].clone(), raised.clone()], move |region, zone| {
        positive(region, zone, &sides[0])?;
        positive(region, &zone.on_trust()?, &raised)?;
        region.by_pattern(&sides, |u| {
            [u[0].clone(), gap(u), &u[0] - &u[1]].map(|part| (part, Relation::Greater)).into()
        })
    }))
}

/// Where an angle grows without bound, its sine and cosine are known only to lie in [−1, 1].
pub(super) fn for_waves<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, side, .. } = *focus;
    let waves = |(_, atom): &(usize, Atom)| {
        matches!(atom.function, Primitive::Sin | Primitive::Cos)
            && piece.at_end(region, &atom.argument, side).is_none()
    };
    let wave = piece.atoms_in(region, value).into_iter().find(waves);
    let Some((index, Atom { argument, .. })) = wave else { return Vec::new() };
    let limits = [-1, 1].map(Rational::from);
    let plan = between(focus, index, limits, move |region, _, gap| {
        let [sine, cosine] = [Primitive::Sin, Primitive::Cos].map(|f| region.apply(f, &argument));
        let unit = sine?.squared() + cosine?.squared() - RationalFunction::constant(1);
        let premise = condition(&unit.normalised(), Relation::Equal)?;
        region.by_algebra_from(&[premise], &condition(gap, Relation::AtLeast)?, Effort::Brief)
    });
    let by_squares = Plan::new(Vec::new(), move |region, _| {
        region.by_algebra(&condition(value, Relation::Greater)?, Effort::Brief)
    });
    plan.into_iter().chain([by_squares]).collect()
}

/// Puts each of two bounds in the place of one power of an atom. The method shows that the distance
/// of the atom from a bound is not negative.
fn between<'a>(
    focus: &'a Focus<'a>,
    atom: usize,
    limits: [Rational; 2],
    method: impl Fn(&mut Region, &Piece, &RationalFunction) -> Option<()> + 'a,
) -> Option<Plan<'a>> {
    let (value, symbol) = (focus.value, RationalFunction::variable(atom));
    let without = RationalFunction::from(value.as_polynomial()?.coefficient_in(atom, 0));
    let weight = (value - &without).divide(&symbol).ok()?.normalised();
    let limits = limits.map(RationalFunction::from);
    let bounds = limits.each_ref().map(|limit| (&without + &(&weight * limit)).normalised());
    Some(Plan::new(bounds.to_vec(), move |region, zone| {
        let goal = &condition(value, Relation::Greater)?;
        let from = |region: &mut Region, side: Side| {
            let gap = side.orient(&(&symbol - &limits[side as usize]));
            method(region, zone, &gap)?;
            positive(region, zone, &bounds[side as usize])?;
            let excess = product(region, &side.orient(&weight), &gap)?;
            sum(region, &bounds[side as usize], &excess).map(drop)
        };
        match weight.as_constant() {
            Some(weight) => from(region, if weight.is_positive() { Side::Low } else { Side::High }),
            None => {
                let rising = condition(&weight, Relation::AtLeast)?;
                region.dispose_of(&rising, goal, |region| from(region, Side::Low))?;
                from(region, Side::High)
            }
        }
    }))
}

/// Powers of both sides whatever is in them, bounds on an atom that has a limit, and exp of both sides.
pub(super) fn last_resorts<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, .. } = *focus;
    let atoms = piece.atoms_in(region, value);
    let is_algebraic = atoms.iter().all(|(_, atom)| !is_transcendental(atom.function));
    let raised = atoms.iter().find_map(|(index, atom)| match atom.function {
        Primitive::Root(degree) if !is_algebraic => powers(region, focus, *index, degree),
        _ => None,
    });
    let bounded = atoms.iter().find_map(|(index, _)| near_limit(region, focus, *index));
    [bounded, raised, exponentials(region, focus)].into_iter().flatten().collect()
}

fn near_limit<'a>(region: &Region, focus: &'a Focus<'a>, atom: usize) -> Option<Plan<'a>> {
    let symbol = RationalFunction::variable(atom);
    let limit = focus.piece.estimate(region, &symbol, focus.near).middle();
    TOLERANCES.into_iter().find_map(|tolerance| {
        let bound = |step: f64| simplest(limit + step, limit + 2.0 * step);
        let limits = [bound(-tolerance)?, bound(tolerance)?];
        let gaps =
            Side::BOTH.map(|side| side.orient(&(&symbol - &limits[side as usize].clone().into())));
        // An inequality of this very kind would be reduced to itself.
        (focus.value.variables() != symbol.variables()).then_some(())?;
        let mut plan = between(focus, atom, limits, |region, zone, gap| {
            positive(region, &zone.on_trust()?, gap)
        })?;
        plan.needs.extend(gaps);
        super::positive::zone(region, focus, &plan).map(|_| plan)
    })
}

/// For logarithms whose coefficients are whole multiples of one function.
fn exponentials<'a>(region: &Region, focus: &'a Focus<'a>) -> Option<Plan<'a>> {
    let Focus { piece, value, side, .. } = *focus;
    let polynomial = value.as_polynomial()?;
    let mut atoms = piece.atoms_in(region, value);
    atoms.retain(|(_, atom)| atom.function == Primitive::Log);
    let parts = atoms.iter().map(|(index, _)| polynomial.coefficient_in(*index, 1).primitive());
    let (scales, units): (Vec<_>, Vec<_>) = parts.unzip();
    let unit = units.into_iter().all_equal_value().ok().filter(|unit| !unit.is_zero())?;
    let listed = (0..).map(|power| crate::poly::Monomial::power(0, power)).zip(scales.clone());
    let mut unit = RationalFunction::from(unit.scale(&Polynomial::from_iter(listed).primitive().0));
    if Survey::new(region, piece, &unit)?.nearest(side)?.1 == Ordering::Less {
        unit = (-&unit).normalised();
    }
    let mut rest = value.divide(&unit).ok()?;
    let mut terms = Vec::new();
    for (index, atom) in atoms {
        (polynomial.degree_in(index) == 1).then_some(())?;
        let weight =
            RationalFunction::from(polynomial.coefficient_in(index, 1)).divide(&unit).ok()?;
        let whole = weight.normalised().as_constant()?.to_i64().filter(|n| n.abs() <= POWER)?;
        rest = rest - weight * RationalFunction::variable(index);
        terms.push((whole, atom));
    }
    terms.push((1, Atom::new(Primitive::Exp, &rest)));
    Some(Plan::new(vec![unit.clone()], move |region, zone| {
        let zone = &zone.on_trust()?.on_trust()?;
        positive(region, zone, &unit)?;
        let law = region.law([terms.clone(), Vec::new()])?;
        positive(region, zone, &law.products)?;
        region.transfer(&law)?;
        product(region, &law.logarithms, &unit).map(drop)
    }))
}
