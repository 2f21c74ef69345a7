//! Gives the prover a lemma's theorem, and the functions that its statement is written with.

use std::sync::Arc;

use itertools::Itertools;

use super::decide::Arithmetic;
use crate::lang::value::Number;
use crate::number::{Field, Function};
use crate::poly::RationalFunction;
use crate::prove::induction::Inductor;
use crate::prove::{self, Theorem};
use crate::{Error, Result};

impl Arithmetic {
    /// Lets the region know what the theorem says at these values of its variables.
    pub(crate) fn cite(&self, theorem: &Arc<Theorem>, values: &[(String, Number)]) -> Result<()> {
        let symbol = |(name, value): &(String, _)| Ok((name.clone(), self.symbol(value)?));
        let values = values.iter().map(symbol).collect::<Result<Vec<_>>>()?;
        prove::cite(&self.explorer, theorem, &values, &|name, parts| self.as_written(name, parts))
    }

    /// Runs `work` with a prover for claims about all integers, which has symbols of its own.
    pub(crate) fn with_inductor<T>(work: impl FnOnce(&mut Inductor) -> T) -> T {
        let fresh = Self::default();
        work(&mut Inductor::new(&fresh.explorer, &|name, parts| fresh.as_written(name, parts)))
    }

    /// It takes no short cut at constants, since the checker takes none.
    fn as_written(&self, name: &str, parts: &[RationalFunction]) -> Result<RationalFunction> {
        match (name, parts, Function::in_certificates(name)) {
            (_, [x], Some(function)) => self.function_of_symbol(function, x),
            ("/", [a, b], _) => self.quotient(a, b),
            ("^", [a, b], _) => self.power_of_symbols(a, b),
            ("pow", [a, b], _) => {
                let logarithm = b * &self.function_of_symbol(Function::Log, a)?;
                self.function_of_symbol(Function::Exp, &logarithm)
            }
            ("sqrt", [x], _) => self.sqrt_of_symbol(x),
            ("abs", [x], _) => self.magnitude(x),
            ("max", ..) => Ok(parts[self.index_of_largest(parts)?].clone()),
            ("min", ..) => {
                let negated = parts.iter().map(Field::negated).collect_vec();
                Ok(parts[self.index_of_largest(&negated)?].clone())
            }
            ("logsumexp", ..) => self.logsumexp_of_symbols(parts),
            ("pi", ..) => {
                let quarter = self.function_of_symbol(Function::Atan, &Field::constant(1))?;
                Ok(quarter * RationalFunction::constant(4))
            }
            _ => Err(Error::Bug(format!("a lemma has the unknown function `{name}`"))),
        }
    }
}
