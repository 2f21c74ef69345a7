//! A formula at one input, with the slopes that tell how hard it is there.

use itertools::Itertools;

use super::allowance::magnitude;
use crate::formula::{self, Traced};
use crate::number::Parts;
use crate::{Error, Real, Result};

/// What a formula gives: a shape, and the entries by rows.
pub(crate) struct Outputs {
    pub(crate) shape: Vec<usize>,
    pub(crate) entries: Vec<Parts<Traced>>,
}

impl Outputs {
    /// Each real number in turn: with `are_complex`, two for each entry.
    pub(super) fn numbers(&self, are_complex: bool) -> Vec<Traced> {
        let parts = |entry: &Parts<Traced>| [entry.re, entry.im.unwrap_or_default()];
        self.entries
            .iter()
            .flat_map(|entry| parts(entry).into_iter().take(1 + usize::from(are_complex)))
            .collect()
    }
}

/// A formula on the numbers of its input. An error is a fault in the formula, not a lack of value.
pub(crate) type Reference<'a> = &'a dyn Fn(Vec<Traced>) -> Result<Outputs>;

/// An input that a relative change moves: one that is finite and not 0.
pub(super) struct Variable {
    /// Its place among the numbers of the input.
    pub(super) place: usize,
    pub(super) value: Real,
}

pub(super) struct Problem<'a> {
    pub(super) reference: Reference<'a>,
    /// The numbers of the input, as they were given.
    pub(super) x: Vec<Traced>,
    pub(super) variables: Vec<Variable>,
    /// The variables as the formula got them.
    pub(super) traced: Vec<Traced>,
    pub(super) outputs: Outputs,
    pub(super) are_complex: bool,
    /// The real numbers of the outputs.
    pub(super) results: Vec<Traced>,
}

impl<'a> Problem<'a> {
    pub(super) fn new(
        x: Vec<Traced>,
        reference: Reference<'a>,
        got_is_complex: bool,
    ) -> Result<Self> {
        let variable = |(place, number): (usize, &Traced)| {
            let value = number.known().finite()?.clone();
            (!num_traits::Zero::is_zero(&value)).then_some(Variable { place, value })
        };
        let variables = x.iter().enumerate().filter_map(variable).collect_vec();
        let traced = variables.iter().map(|variable| x[variable.place].variable()).collect_vec();
        let outputs = reference(replaced(&x, &variables, &traced))?;
        let are_complex = got_is_complex || outputs.entries.iter().any(Parts::is_complex);
        let results = outputs.numbers(are_complex);
        Ok(Self { reference, x, variables, traced, outputs, are_complex, results })
    }

    /// The magnitude of each variable.
    pub(super) fn sizes(&self) -> Vec<Real> {
        self.variables.iter().map(|variable| magnitude(&variable.value)).collect()
    }

    /// The result number `which` of the formula at other inputs.
    pub(super) fn result_at(&self, x: Vec<Traced>, which: usize) -> Result<Traced> {
        let outputs = (self.reference)(x)?;
        let result = outputs.numbers(self.are_complex).get(which).copied();
        result.ok_or_else(|| Error::Invalid("the shape of the result changes".into()))
    }

    /// The slope of one result in each variable.
    pub(super) fn slopes(&self, which: usize) -> Result<Vec<Slope>> {
        formula::record(|| Ok(Slope::all(self.results[which], &self.traced)))
    }
}

/// The input with other numbers in the places of its variables.
pub(super) fn replaced(x: &[Traced], variables: &[Variable], others: &[Traced]) -> Vec<Traced> {
    let mut x = x.to_vec();
    variables.iter().zip_eq(others).for_each(|(variable, other)| x[variable.place] = *other);
    x
}

pub(super) enum Slope {
    /// The result was not computed from the variable, though a branch may have looked at it.
    Unused,
    /// Infinite, or not known.
    Missing,
    Finite(Real),
}

impl Slope {
    pub(super) fn all(result: Traced, variables: &[Traced]) -> Vec<Self> {
        let read =
            |slope: Traced| slope.known().finite().cloned().map_or(Self::Missing, Self::Finite);
        let slopes = formula::slopes(result, variables).into_iter();
        slopes.map(|slope| slope.map_or(Self::Unused, read)).collect()
    }

    pub(super) fn finite(&self) -> Option<&Real> {
        if let Self::Finite(slope) = self { Some(slope) } else { None }
    }
}
