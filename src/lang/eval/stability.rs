//! The stability of one call of a function, on floats that another program had.

use std::cell::RefCell;

use super::callable::Callable;
use crate::audit::{self, Outputs, Report, Returned};
use crate::formula::{self, Traced};
use crate::lang::builtins::{self, Environment};
use crate::lang::syntax::{Diagnostic, Located};
use crate::lang::value::{Array, Number, Value};
use crate::number::Parts;
use crate::{Error, Result};

/// A function, or its gradient in the first argument, at floats.
pub(crate) struct FloatCall<'a> {
    pub(crate) function: &'a Callable<'a>,
    pub(crate) environment: &'a Environment,
    pub(crate) arguments: &'a [Array<Parts<f64>>],
    pub(crate) is_gradient: bool,
}

impl FloatCall<'_> {
    fn numbers(&self) -> Vec<Traced> {
        let entries = self.arguments.iter().flat_map(|argument| &argument.entries);
        entries.flat_map(Parts::iter).map(|&float| float.into()).collect()
    }

    /// The call with other numbers in place of the floats. The last error of the function itself is
    /// kept with its place.
    fn run(&self, numbers: Vec<Traced>, placed: &RefCell<Option<Diagnostic>>) -> Result<Outputs> {
        let mut numbers = numbers.into_iter().map(Number::from);
        let mut entry = |like: &Parts<f64>| {
            let parts = like.map(|_| numbers.next().expect("there is a number for each float"));
            Value::from(Number::of_parts(parts))
        };
        let argument =
            |like: &Array<_>| Value::nested(&like.shape, &mut like.entries.iter().map(&mut entry));
        let arguments = self.arguments.iter().map(argument).collect::<Result<_>>()?;
        let call = |arguments| {
            let value = self.function.call(self.environment, arguments);
            value.map_err(|error| placed.borrow_mut().insert(error).cause().clone())
        };
        let value =
            if self.is_gradient { builtins::gradient(call, arguments) } else { call(arguments) };
        let Array { shape, entries } = Array::of_any_axes(&value?)?;
        Ok(Outputs { shape, entries })
    }

    /// The shape of the value, even where its entries do not exist. `None` if the function stops
    /// short because it compares such an entry.
    pub(crate) fn shape(&self) -> Located<Option<Vec<usize>>> {
        let placed = RefCell::default();
        match formula::record(|| Ok(self.run(self.numbers(), &placed))) {
            Ok(Ok(outputs)) => Ok(Some(outputs.shape)),
            Err(Error::Invalid(_) | Error::Undecided(_)) => Ok(None),
            Ok(Err(error)) | Err(error) => Err(with_place(error, placed.take())),
        }
    }

    /// The report of [`audit::stable`]. A mistake in the function, such as a wrong index, is an error.
    pub(crate) fn audit(&self, got: &impl Returned, is_strict: bool) -> Located<Report> {
        let placed = RefCell::default();
        let reference = |numbers| self.run(numbers, &placed);
        let report = audit::stable_call(&|| self.numbers(), got, &reference, is_strict);
        match placed.take() {
            Some(mistake) if report.verdict() == audit::Verdict::Invalid => Err(mistake),
            _ => Ok(report),
        }
    }
}

fn with_place(error: Error, placed: Option<Diagnostic>) -> Diagnostic {
    placed.filter(|placed| *placed.cause() == error).unwrap_or_else(|| error.into())
}
