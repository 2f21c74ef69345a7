//! Formulas for the points at which a function is 0.

use super::eliminations::eliminations;
use super::piece::Piece;
use crate::Rational;
use crate::number::Field;
use crate::poly::RationalFunction;
use crate::prove::atoms::factored;
use crate::prove::calculus::ranges::Side;
use crate::prove::calculus::spans::{Estimator, Span, estimate, simplest};
use crate::prove::region::Region;
use crate::prove::symbols::{Atom, Primitive};

/// How many derivatives are searched for a factor that can be solved.
const DERIVATIVES: usize = 2;
/// A fraction p/q is taken for a zero if q² times the uncertainty is below this, or q is tiny.
const CHANCE: f64 = 1e-3;
const TINY: i64 = 12;

/// A guess at a formula for the zero of a function in a short stretch.
pub(super) fn zero_within(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
    within: Span,
) -> Option<RationalFunction> {
    // Around a zero of high order the stretch is not short.
    let is_tiny = |fraction: &Rational| Rational::integer(fraction.denom()) <= TINY.into();
    let fraction = plausible(within).or_else(|| simplest(within.low, within.high).filter(is_tiny));
    fraction
        .map(RationalFunction::from)
        .or_else(|| solve(region, piece, value, within, DERIVATIVES))
        .or_else(|| where_an_atom_is_rational(region, piece, value, within))
        .or_else(|| multiple_of_constant(region, piece, value, within))
}

/// A fraction in the span that is too simple to lie there by chance.
fn plausible(within: Span) -> Option<Rational> {
    let fraction = simplest(within.low, within.high)?;
    let denominator = Rational::integer(fraction.denom()).to_f64();
    (denominator.powi(2) * within.radius() < CHANCE).then_some(fraction)
}

fn where_an_atom_is_rational(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
    within: Span,
) -> Option<RationalFunction> {
    piece.atoms_under(region, value).into_iter().find_map(|(index, _)| {
        let atom = RationalFunction::variable(index);
        let range = Estimator::new(&region.symbols, &atom)?.at(piece.variable, within);
        solve(region, piece, &(atom - RationalFunction::from(plausible(range)?)), within, 0)
    })
}

fn multiple_of_constant(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
    within: Span,
) -> Option<RationalFunction> {
    let atoms = region.symbols.under(value).into_iter().map(RationalFunction::variable);
    let mut constants = Vec::from_iter(atoms.filter(|atom| !piece.moves(region, atom)));
    let is_wave =
        |(_, atom): &(usize, Atom)| matches!(atom.function, Primitive::Sin | Primitive::Cos);
    if piece.atoms_under(region, value).iter().any(is_wave) {
        constants.push(region.apply(Primitive::Atan, &Field::constant(1))?);
    }
    constants.iter().find_map(|unit| {
        let share = plausible(within / estimate(&region.symbols, unit))?;
        Some((unit * &share.into()).normalised())
    })
}

/// Looks for a factor of the function, or of a derivative that has lost a term, with one symbol.
fn solve(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
    within: Span,
    derivatives: usize,
) -> Option<RationalFunction> {
    let (_, factors) = factored(value)?;
    factors.into_iter().filter(|(_, exponent)| *exponent > 0).find_map(|(factor, _)| {
        let moving = |&symbol: &usize| piece.moves(region, &RationalFunction::variable(symbol));
        if let [symbol] = Vec::from_iter(factor.variables().into_iter().filter(moving))[..] {
            let target =
                piece.estimate(region, &RationalFunction::variable(symbol), within.middle());
            let root = root_near(region, &factor, symbol, target.middle())?;
            let Some(atom) = region.symbols.atom(symbol).cloned() else {
                let place = estimate(&region.symbols, &root);
                return (place - within).has_zero().then_some(root);
            };
            let argument = match atom.function {
                Primitive::Exp => region.apply(Primitive::Log, &root)?,
                Primitive::Log => region.apply(Primitive::Exp, &root)?,
                Primitive::Root(degree) => root.pow(degree.into()).ok()?,
                _ => return None,
            };
            return solve(region, piece, &(atom.argument - argument), within, derivatives);
        }
        let fewer = derivatives.checked_sub(1)?;
        let slopes = eliminations(region, piece, &factor);
        slopes.iter().find_map(|found| solve(region, piece, &found.slope, within, fewer))
    })
}

/// The root near a float of a polynomial in one symbol, if it is quadratic or has two terms.
fn root_near(
    region: &mut Region,
    polynomial: &RationalFunction,
    symbol: usize,
    target: f64,
) -> Option<RationalFunction> {
    let polynomial = polynomial.as_polynomial()?;
    let degree = polynomial.degree_in(symbol);
    let coefficient = |power| RationalFunction::from(polynomial.coefficient_in(symbol, power));
    let lead = coefficient(degree);
    let last = region.divide(&-&coefficient(0), &lead)?;
    let (centre, power) = match degree {
        1 => return Some(last),
        2 => {
            let centre =
                region.divide(&coefficient(1), &(lead * RationalFunction::constant(-2)))?;
            (centre.clone(), centre.squared() + last)
        }
        _ if (1..degree).all(|power| polynomial.coefficient_in(symbol, power).is_zero()) => {
            (Field::constant(0), if target < 0.0 && degree % 2 == 1 { -&last } else { last })
        }
        _ => return None,
    };
    (estimate(&region.symbols, &power).low > 0.0).then_some(())?;
    let side =
        if target > estimate(&region.symbols, &centre).middle() { Side::Low } else { Side::High };
    Some((centre + side.orient(&region.apply(Primitive::Root(degree), &power)?)).normalised())
}
