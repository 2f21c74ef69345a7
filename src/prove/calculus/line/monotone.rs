//! The mean value theorem: a function that rises from a point where it is not negative is positive.
//!
//! The function is first divided by something that makes its derivative lose a term: by the
//! coefficient of a logarithm, or by one of its exponential terms. So a chain of derivatives ends in
//! a rational function. At a zero of finite order, any chain ends.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::piece::Piece;
use super::positive::{Behaviour, Focus, Plan, Zone, behaviour, is_transcendental, positive, zone};
use super::survey::Survey;
use super::{in_lemma, points, side_condition};
use crate::number::{Field, Relation};
use crate::poly::{Monomial, Polynomial, RationalFunction};
use crate::prove::atoms::factored;
use crate::prove::calculus::arithmetic::{product, sum};
use crate::prove::calculus::ranges::Side;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::Primitive;

/// How many divisors are tried at a singular end. At any other, the best one will do.
const TRIALS: usize = 2;
/// To choose among divisors, one more product of atoms and one more cut count as so many derivatives.
const PRODUCT_COST: usize = 4;
const CUT_COST: usize = 16;

/// How far a function is from being rational: its degree in logarithms and arctangents, the number
/// of products of transcendental atoms in it, and its degree in the variable.
type Difficulty = (u32, usize, u32);

/// The part of a term that is made of these symbols.
pub(super) fn part_in(term: &Monomial, symbols: &[usize]) -> Monomial {
    let keep = |part: Monomial, &symbol: &usize| part.with_exponent(symbol, term.exponent(symbol));
    symbols.iter().fold(Monomial::default(), keep)
}

fn atoms_of_kind(
    region: &Region,
    piece: &Piece,
    value: &RationalFunction,
    is_wanted: fn(Primitive) -> bool,
) -> Vec<usize> {
    let atoms = piece.atoms_in(region, value).into_iter();
    atoms.filter(|(_, atom)| is_wanted(atom.function)).map(|(index, _)| index).collect()
}

/// Whether the function's derivative is free of it.
fn is_integral(function: Primitive) -> bool {
    matches!(function, Primitive::Log | Primitive::Atan)
}

/// That of its hardest factor.
fn difficulty(region: &Region, piece: &Piece, value: &RationalFunction) -> Difficulty {
    let of_factor = |factor: &RationalFunction| {
        let polynomial = factor.as_polynomial()?;
        let integrals = atoms_of_kind(region, piece, factor, is_integral);
        let atoms = atoms_of_kind(region, piece, factor, is_transcendental);
        let products =
            BTreeSet::from_iter(polynomial.terms().map(|(term, _)| part_in(term, &atoms)));
        let degree = integrals.iter().map(|&atom| polynomial.degree_in(atom)).sum();
        Some((degree, products.len(), polynomial.degree_in(piece.variable)))
    };
    let factors = factored(value).into_iter().flat_map(|(_, factors)| factors);
    let above = factors.filter(|(_, exponent)| *exponent > 0);
    above.filter_map(|(factor, _)| of_factor(&factor)).max().unwrap_or_default()
}

/// Divisors of a polynomial, each with a value that has the sign of the quotient's slope. The
/// simplest slope comes first.
pub(super) fn eliminations(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
) -> Vec<(RationalFunction, RationalFunction)> {
    let Some(polynomial) = value.as_polynomial() else { return Vec::new() };
    let integrals = atoms_of_kind(region, piece, value, is_integral).into_iter();
    let leading = integrals.map(|atom| polynomial.coefficient_in(atom, polynomial.degree_in(atom)));
    let exponentials = atoms_of_kind(region, piece, value, |function| function == Primitive::Exp);
    let mut classes = BTreeMap::<Monomial, Polynomial>::new();
    for (term, coefficient) in polynomial.terms() {
        let class = classes.entry(part_in(term, &exponentials)).or_default();
        class.add_term(term.clone(), coefficient.clone());
    }
    if exponentials.is_empty() {
        classes.clear();
    }
    let waves =
        atoms_of_kind(region, piece, value, |f| matches!(f, Primitive::Sin | Primitive::Cos));
    let lone = waves.into_iter().filter(|&atom| polynomial.degree_in(atom) == 1);
    let divisors = [Polynomial::one()]
        .into_iter()
        .chain(leading)
        .chain(classes.into_iter().flat_map(|(product, class)| [class, product.into()]))
        .chain(lone.map(|atom| polynomial.coefficient_in(atom, 1)))
        .map(|divisor| RationalFunction::from(divisor.primitive().1))
        .filter(|divisor| divisor.as_constant().is_some() || piece.moves(region, divisor))
        .unique()
        .collect_vec();

    // The steps that justify these derivatives are of no use to the proof.
    let mut draft = region.scope();
    let Some(slope) = draft.derivative(value, piece.variable) else { return Vec::new() };
    let with_slope = |divisor: RationalFunction| {
        let change = &slope * &divisor - value * &draft.derivative(&divisor, piece.variable)?;
        let is_usable = change.variables().last().is_none_or(|&last| last < region.symbols.len());
        Some((divisor, change.normalised().within_limits().ok().filter(|_| is_usable)?))
    };
    let mut found = divisors.into_iter().filter_map(with_slope).collect_vec();
    found.sort_by_cached_key(|(_, slope)| difficulty(region, piece, slope));
    found
}

/// By a derivative that is simpler, or at a zero by any.
pub(super) fn that_simplify<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    plans(region, focus, true)
}

/// By a derivative that is no simpler.
pub(super) fn last_resorts<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    plans(region, focus, false)
}

fn plans<'a>(region: &mut Region, focus: &'a Focus<'a>, is_progress: bool) -> Vec<Plan<'a>> {
    let Focus { piece, value, side, .. } = *focus;
    let is_singular = focus.behaviour == Behaviour::Singular;
    // The function must rise towards a singular end, and away from any other.
    let anchor = if is_singular { side.opposite() } else { side };
    let found = eliminations(region, piece, value);
    let own = difficulty(region, piece, value);
    let rated = |(divisor, slope): (RationalFunction, RationalFunction)| {
        let rating = difficulty(region, piece, &slope);
        (is_progress == (rating < own || focus.behaviour == Behaviour::Zero)).then_some(())?;
        let turn = Survey::new(region, piece, &divisor)?.turn(side);
        let (divisor, slope) = (turn.orient(&divisor), anchor.orient(&turn.orient(&slope)));
        let quotient = value.divide(&divisor).ok()?.normalised();
        let has_anchor = behaviour(region, piece, &quotient, anchor) != Behaviour::Singular;
        (has_anchor || is_singular).then_some(())?;
        let is_other_end_hard =
            behaviour(region, piece, &slope, side.opposite()) != Behaviour::Positive;
        let mut plan = Plan::new(vec![divisor.clone(), slope], move |region, zone| {
            let zone = if is_progress { zone.clone() } else { zone.on_trust()? };
            by_rising(region, &zone, value, &divisor, anchor)
        });
        // With a zero at each end, two derivatives could each rest on the other, as sin and cos do.
        plan.is_local = !has_anchor || rating >= own && !is_singular && is_other_end_hard;
        let is_partial = matches!(zone(region, focus, &plan)?, Zone::UpTo(_));
        let (integrals, products, degree) = rating;
        let derivatives = degree as usize + PRODUCT_COST * products;
        Some(((integrals, derivatives + CUT_COST * usize::from(is_partial)), plan))
    };
    let plans = found.into_iter().filter_map(rated).sorted_by_key(|(key, _)| *key);
    plans.map(|(_, plan)| plan).take(if is_singular { TRIALS } else { 1 }).collect()
}

/// Shows a value positive, because over the divisor it rises from an end of the piece.
fn by_rising(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
    divisor: &RationalFunction,
    anchor: Side,
) -> Option<()> {
    positive(region, piece, divisor)?;
    let function = region.divide(value, divisor)?;
    let end = piece.end(anchor)?;
    let start = region.substitute(&function, [(piece.variable, end.value.clone())])?;
    let relation = if end.is_closed { Relation::Greater } else { Relation::AtLeast };
    points::of_constant(region, &condition(&start, relation)?)?;
    rises(region, piece, &function, anchor)?;
    sum(region, &(&function - &start), &start)?;
    product(region, &function, divisor).map(drop)
}

/// Shows that a function is above its value at an end of the piece, except at that end itself.
pub(super) fn rises(
    region: &mut Region,
    piece: &Piece,
    function: &RationalFunction,
    anchor: Side,
) -> Option<()> {
    let relation = if anchor == Side::Low { Relation::Greater } else { Relation::Less };
    from_end(region, piece, function, anchor, relation, |inner, piece, slope| {
        in_lemma(inner, piece, slope, |inner, piece, slope| positive(inner, piece, &slope.value))
    })
}

/// Compares a function with its value at an end. The method proves the relation of its slope to 0.
pub(super) fn from_end(
    region: &mut Region,
    piece: &Piece,
    function: &RationalFunction,
    anchor: Side,
    relation: Relation,
    method: impl FnOnce(&mut Region, &Piece, &Condition) -> Option<()>,
) -> Option<()> {
    let (end, x) = (&piece.end(anchor)?.value, &piece.x());
    let ends = if anchor == Side::Low { [end, x] } else { [x, end] };
    region.fallback = side_condition;
    let between = |inner: &mut Region, slope: &Condition, moving| {
        let piece = Piece::of(inner, moving, piece.progress);
        method(inner, &piece, slope)
    };
    region.by_slope(function, piece.variable, ends, relation, between).map(drop)
}
