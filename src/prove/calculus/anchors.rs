//! The values of a variable from which a function may be followed: where its slope vanishes, where
//! an atom is simple, and where the variable's range ends.

use itertools::Itertools;

use super::factors::one;
use super::laws;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::atoms::factored;
use crate::prove::region::{Ground, Region, condition};
use crate::prove::symbols::Primitive;

/// The functions that may have to be undone, one inside another, to solve an equation.
const NESTING: u32 = 4;

impl Region {
    pub(super) fn depends(&self, value: &RationalFunction, variable: usize) -> bool {
        self.symbols.under(value).contains(&variable)
    }

    /// The derivative where no assumption is tight, which is where a root has one. It is no step of
    /// the proof.
    pub(super) fn inner_derivative(
        &mut self,
        value: &RationalFunction,
        variable: usize,
    ) -> Option<RationalFunction> {
        let mut interior = self.scope();
        interior.fallback = |_, _| None;
        for divisor in value.divisors() {
            interior
                .learn(&condition(&divisor.clone().into(), Relation::NotEqual)?, Ground::Assumed);
        }
        let atoms = self.symbols.under(value).into_iter().filter_map(|at| self.symbols.atom(at));
        for atom in atoms.filter(|atom| matches!(atom.function, Primitive::Root(_))) {
            interior.learn(&condition(&atom.argument, Relation::Greater)?, Ground::Assumed);
        }
        interior.derivative(value, variable)
    }
}

/// The values that are 0 at an end of the variable's range, the latest first.
pub(super) fn ends(region: &Region, variable: usize) -> Vec<RationalFunction> {
    let values = region.assumptions().map(|fact| fact.value.normalised());
    values.filter(|value| region.depends(value, variable)).collect_vec().into_iter().rev().collect()
}

/// Values at whose zeros the function may be least.
pub(super) fn equations(
    region: &Region,
    [function, slope]: [&RationalFunction; 2],
    variable: usize,
) -> Vec<RationalFunction> {
    let (_, factors) = factored(slope).unwrap_or_default();
    let mut found = Vec::from_iter(factors.into_iter().filter(|(_, n)| *n > 0).map(|(f, _)| f));
    let own = RationalFunction::variable(variable);
    let others = region.symbols.variables_under(function).into_iter();
    found.extend(others.map(|other| &own - RationalFunction::variable(other)));
    let atoms = region.symbols.under(function).into_iter().filter_map(|at| region.symbols.atom(at));
    let atoms = atoms.collect_vec();
    for (at, atom) in atoms.iter().enumerate() {
        found.push(match atom.function {
            Primitive::Log | Primitive::Root(_) => &atom.argument - one(),
            _ => atom.argument.clone(),
        });
        let alike = atoms[..at].iter().filter(|other| other.function == atom.function);
        found.extend(alike.map(|other| &atom.argument - &other.argument));
    }
    found.extend(ends(region, variable));
    let numerator = |value: RationalFunction| Some(value.parts().ok()?.0.clone());
    let found = found.into_iter().filter_map(numerator).filter(|value| !value.is_zero());
    let found = found.map(|value| RationalFunction::from(value.primitive().1)).unique();
    found.filter(|value| region.depends(value, variable)).collect()
}

/// A value of the variable at which another value is 0.
pub(super) fn solve(
    region: &mut Region,
    zero: &RationalFunction,
    variable: usize,
) -> Option<RationalFunction> {
    let fallback = std::mem::replace(&mut region.fallback, |_, _| None);
    let mut zero = Some(zero.clone());
    let mut solution = None;
    for _ in 0..NESTING {
        let Some(value) = zero.take() else { break };
        let Ok((numerator, _)) = value.parts() else { break };
        let numerator = RationalFunction::from(numerator.clone());
        match isolate(region, &numerator, variable) {
            Some((symbol, value)) if symbol == variable => solution = Some(value),
            Some((symbol, value)) => zero = undo(region, symbol, &value),
            None => zero = by_law(region, &numerator, variable),
        }
    }
    region.fallback = fallback;
    solution
}

/// If the variable enters through one symbol, and that linearly: the symbol and its value.
fn isolate(
    region: &mut Region,
    zero: &RationalFunction,
    variable: usize,
) -> Option<(usize, RationalFunction)> {
    let is_moving = |&symbol: &usize| region.depends(&RationalFunction::variable(symbol), variable);
    let symbol = zero.variables().into_iter().filter(is_moving).exactly_one().ok()?;
    let polynomial = zero.as_polynomial().filter(|own| own.degree_in(symbol) == 1)?;
    let [offset, slope] = [0, 1].map(|power| polynomial.coefficient_in(symbol, power));
    Some((symbol, region.divide(&(-&offset).into(), &slope.into())?))
}

/// What is 0 where an atom has this value.
fn undo(region: &mut Region, atom: usize, value: &RationalFunction) -> Option<RationalFunction> {
    let atom = region.symbols.atom(atom)?.clone();
    let argument = match atom.function {
        Primitive::Exp => region.apply(Primitive::Log, value)?,
        Primitive::Log => region.apply(Primitive::Exp, value)?,
        Primitive::Root(degree) => value.pow(degree.into()).ok()?,
        _ => return None,
    };
    Some(atom.argument - argument)
}

/// The same equation, after exp or log of both sides.
fn by_law(
    region: &mut Region,
    zero: &RationalFunction,
    variable: usize,
) -> Option<RationalFunction> {
    let atoms = region.symbols.atoms_in(zero);
    let (latest, atom) =
        atoms.iter().rfind(|(_, atom)| region.depends(&atom.argument, variable))?;
    if atom.function == Primitive::Log {
        let scaled = zero.divide(&super::factors::leading(zero, *latest)?).ok()?.normalised();
        return Some(laws::exponentiated(region, &scaled)?.products);
    }
    let mut sides = laws::two_sides(region, zero).into_iter().next()?;
    if region.evident_sign(&sides[0])? == Relation::Less {
        sides = sides.map(|side| (-&side).normalised());
    }
    Some(laws::between(region, &sides)?.logarithms)
}
