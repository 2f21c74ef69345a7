//! What is to be proved about all integers and all reals.

use std::sync::Arc;

use super::quantity::{Assertion, Form, Name, Quantity, Substitution};
use crate::number::Relation;
use crate::poly::Operator;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) is_whole: bool,
}

/// The points at which some hypotheses hold. Each hypothesis must have a truth value wherever those
/// before it are true.
///
/// The range of a whole variable n is given by the first hypotheses of the forms `n >= from` and
/// `n <= to`, whose ends have only earlier variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    pub(crate) variables: Vec<Variable>,
    pub(crate) hypotheses: Vec<Assertion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Proposition {
    pub(crate) context: Context,
    pub(crate) goal: Assertion,
}

impl Context {
    /// Whether the quantity is an integer by its form alone.
    pub(crate) fn is_whole(&self, quantity: &Quantity) -> bool {
        let are_whole = |parts: &[Quantity]| parts.iter().all(|part| self.is_whole(part));
        match quantity.form() {
            Form::Number(number) => number.is_integer(),
            Form::Variable(name) => self.wholes().any(|whole| whole == name),
            Form::Binary(operator, left, right) => {
                *operator != Operator::Divide && self.is_whole(left) && self.is_whole(right)
            }
            Form::Call("^", parts) => {
                are_whole(parts) && parts[1].as_number().is_some_and(|power| !power.is_negative())
            }
            Form::Call("max" | "min" | "abs", parts) => are_whole(parts),
            Form::If(_, then, otherwise) => self.is_whole(then) && self.is_whole(otherwise),
            Form::Call(..) | Form::Series(_) => false,
        }
    }

    pub(super) fn wholes(&self) -> impl DoubleEndedIterator<Item = &Name> {
        self.variables.iter().filter(|variable| variable.is_whole).map(|variable| &variable.name)
    }

    /// The lower end of a variable's range for `AtLeast`, and the upper end for `AtMost`.
    pub(super) fn end(&self, name: &Name, side: Relation) -> Option<&Quantity> {
        self.hypotheses.iter().find_map(|hypothesis| match hypothesis {
            Assertion::Compare(left, relation, end)
                if *relation == side && *left == Quantity::variable(name) =>
            {
                Some(end)
            }
            _ => None,
        })
    }
}

impl Proposition {
    /// As one formula.
    pub(super) fn assertion(&self) -> Assertion {
        let premise = match &self.context.hypotheses[..] {
            [] => return self.goal.clone(),
            [only] => only.clone(),
            several => Assertion::All(several.into()),
        };
        Assertion::Any(vec![Assertion::Not(premise.into()), self.goal.clone()])
    }
}

/// A proposition that the checker has accepted a proof of.
#[derive(Debug)]
pub(crate) struct Established {
    pub(crate) proposition: Proposition,
}

/// What is established, at some values of its variables. Any other variable stands for itself.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub(crate) lemma: Arc<Established>,
    pub(crate) values: Substitution,
}
