//! Plans that trade an inequality for another in the same variable.

use std::cmp::Ordering;

use itertools::Itertools;

use super::eliminations::is_transcendental;
use super::piece::Piece;
use super::plan::{Behaviour, Focus, Plan, behaviour};
use super::survey::Survey;
use crate::number::{Field, Relation};
use crate::poly::{Monomial, Polynomial, RationalFunction};
use crate::prove::atoms::POWER;
use crate::prove::calculus::arithmetic::{product, raise, sum};
use crate::prove::region::Region;
use crate::prove::symbols::{Atom, Primitive};

/// A root is positive where its argument is.
pub(super) fn of_root(region: &mut Region, piece: &Piece, value: &RationalFunction) -> Option<()> {
    let (index, atom) = piece.atoms_in(region, value).into_iter().exactly_one().ok()?;
    let (Primitive::Root(degree), root) = (atom.function, RationalFunction::variable(index)) else {
        return None;
    };
    value.divide(&root).ok()?.normalised().as_constant()?;
    piece.positive(region, &atom.argument)?;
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

/// Applies the inverse of an atom's function to both sides, where derivatives would not remove it.
pub(super) fn that_remove_atoms<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, .. } = *focus;
    let atoms = piece.atoms_in(region, value);
    let is_algebraic = atoms.iter().all(|(_, atom)| !is_transcendental(atom.function));
    let is_peeled = focus.compares_one_atom(region);
    let plan = |(index, atom): &(usize, Atom)| match atom.function {
        Primitive::Log if is_peeled && !piece.atoms_in(region, &atom.argument).is_empty() => {
            exponentials(region, focus)
        }
        Primitive::Exp if !is_linear(region, piece, &atom.argument) => {
            logarithms(region, focus, *index)
        }
        Primitive::Root(degree) if is_algebraic || is_peeled => {
            powers(region, focus, *index, degree)
        }
        _ => None,
    };
    atoms.iter().find_map(plan).into_iter().collect()
}

/// The zone, for a step that another may undo.
fn undoable(region: &Region, focus: &Focus, zone: &Piece) -> Option<Piece> {
    if focus.compares_one_atom(region) { Some(zone.clone()) } else { zone.on_trust() }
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
        let zone = &undoable(region, focus, zone)?;
        sides.iter().try_for_each(|side| zone.positive(region, side))?;
        let law =
            region.law(sides.each_ref().map(|side| vec![(1, Atom::new(Primitive::Log, side))]))?;
        zone.positive(region, &law.logarithms)?;
        region.transfer(&law)
    }))
}

/// For a positive side less a negative one.
fn both_positive<'a>([larger, smaller]: &[RationalFunction; 2]) -> Plan<'a> {
    let parts = [larger.clone(), (-smaller).normalised()];
    Plan::new(parts.to_vec(), move |region, zone| {
        parts.iter().try_for_each(|part| zone.positive(region, part))?;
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
        zone.positive(region, &sides[0])?;
        undoable(region, focus, zone)?.positive(region, &raised)?;
        region.by_pattern(&sides, |u| {
            [u[0].clone(), gap(u), &u[0] - &u[1]].map(|part| (part, Relation::Greater)).into()
        })
    }))
}

/// Powers of both sides whatever is in them, and exp of both sides.
pub(super) fn last_resorts<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, .. } = *focus;
    let atoms = piece.atoms_in(region, value);
    let is_algebraic = atoms.iter().all(|(_, atom)| !is_transcendental(atom.function));
    let raised = atoms.iter().find_map(|(index, atom)| match atom.function {
        Primitive::Root(degree) if !is_algebraic => powers(region, focus, *index, degree),
        _ => None,
    });
    [raised, exponentials(region, focus)].into_iter().flatten().collect()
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
    let listed = (0..).map(|power| Monomial::power(0, power)).zip(scales.clone());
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
        let zone = &undoable(region, focus, &undoable(region, focus, zone)?)?;
        zone.positive(region, &unit)?;
        let law = region.law([terms.clone(), Vec::new()])?;
        zone.positive(region, &law.products)?;
        region.transfer(&law)?;
        product(region, &law.logarithms, &unit).map(drop)
    }))
}
