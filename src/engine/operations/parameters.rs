//! What an operation takes and gives, found before there is any input.

use itertools::Itertools;

use super::formula::Formula;
use super::operation::Operation;
use super::{function, ready};
use crate::audit::SavedFloats;
use crate::engine::core::Engine;
use crate::lang::builtins::{Environment, Wanted};
use crate::lang::syntax::{Diagnostic, Located};
use crate::{Error, Limit, Result};

/// Each is tried as each kind.
const PARAMETERS: Limit = Limit::new("the parameters of a function to search", 6);

/// What one case of an operation takes of an input.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    Number,
    Vector,
    /// A whole number, such as the index of a label.
    Index,
    Matrix,
}

impl Operand {
    const ALL: [Self; 4] = [Self::Number, Self::Vector, Self::Index, Self::Matrix];

    fn example(self) -> Result<SavedFloats> {
        match self {
            Self::Number => SavedFloats::of(0.375),
            Self::Vector => SavedFloats::of([0.125, 0.5, 0.375]),
            Self::Index => SavedFloats::of(1.0),
            Self::Matrix => SavedFloats::of([[4.0, 1.0, 0.5], [1.0, 3.0, 0.0], [0.5, 0.0, 2.0]]),
        }
    }
}

/// The language has no types, so the function is tried: first with inputs of one kind, and among
/// those with the smallest.
fn operands(formula: &Formula, environment: Environment) -> Located<Vec<Operand>> {
    let count = formula.function.parameters().len();
    PARAMETERS.check(count)?;
    let environment = environment.refusing_lone_numbers();
    let choices = itertools::repeat_n(Operand::ALL, count).multi_cartesian_product();
    let rank = |kinds: &Vec<Operand>| (kinds.iter().copied().max(), !kinds.iter().all_equal());
    let mut failures = Vec::new();
    for kinds in choices.sorted_by_key(rank) {
        let inputs: Vec<_> = kinds.iter().map(|kind| kind.example()).try_collect()?;
        match formula.shape(&environment, &inputs) {
            Ok(_) => return Ok(kinds),
            Err(error) if matches!(error.cause(), Error::Invalid(_) | Error::Shape(_)) => {
                failures.push(error);
            }
            Err(error) => return Err(error),
        }
    }
    let note = "the function was tried on numbers, and failed on vectors and matrices too";
    Err(failures.swap_remove(0).with_note(note.to_owned()))
}

#[doc(hidden)]
impl Engine {
    /// The names of the results of a ready audit. A function has one result, with no name.
    pub fn results_of(&self, operation: &Operation) -> Result<Vec<&'static str>, Diagnostic> {
        self.run(|| {
            let is_ready = ready::applies(operation, &operation.definitions.read()?);
            Ok(ready::results(&operation.name).filter(|_| is_ready).collect())
        })
    }

    /// The inputs of an operation, by name. Those that its options give are left out.
    pub fn inputs_of(&self, operation: &Operation) -> Result<Vec<(String, Operand)>, Diagnostic> {
        self.run(|| {
            let definitions = operation.definitions.read()?;
            if ready::applies(operation, &definitions) {
                let by_axes = [Operand::Number, Operand::Vector, Operand::Matrix];
                let inputs = ready::inputs(&operation.name);
                return Ok(inputs.map(|(name, axes)| (name.to_owned(), by_axes[axes])).collect());
            }
            let options = || operation.options.iter().map(|(name, _)| name.as_str());
            let required = definitions.required_parameters(&operation.name).into_iter();
            let count = required.filter(|name| !options().contains(name)).count();
            let function = function::callable(operation, &definitions, count)?;
            let names = function.parameters().iter().map(ToString::to_string).collect_vec();
            let kinds = match function::metric_of(operation, &function) {
                Some(_) => {
                    [Operand::Vector; 2].into_iter().pad_using(count, |_| Operand::Index).collect()
                }
                None => {
                    let formula = Formula { function, is_gradient: operation.is_gradient };
                    operands(&formula, self.environment(definitions.folder(), Wanted::default()))?
                }
            };
            Ok(names.into_iter().zip(kinds).collect())
        })
    }
}
