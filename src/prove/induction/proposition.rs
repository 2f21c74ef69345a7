//! What is to be proved about all integers and all reals.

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
/// `n <= to` whose ends have only earlier variables.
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

    pub(in crate::prove) fn wholes(&self) -> impl DoubleEndedIterator<Item = &Name> {
        self.variables.iter().filter(|variable| variable.is_whole).map(|variable| &variable.name)
    }

    /// The lower end of a variable's range for `AtLeast`, and the upper end for `AtMost`.
    pub(super) fn end(&self, name: &Name, side: Relation) -> Option<&Quantity> {
        let earlier = self.variables.iter().map(|it| &it.name).take_while(|it| *it != name);
        let is_end = |end: &Quantity| {
            end.variables().iter().all(|own| earlier.clone().any(|it| it == own))
                && end.as_number().is_none_or(|number| number.is_integer())
        };
        self.hypotheses.iter().find_map(|hypothesis| match hypothesis {
            Assertion::Compare(left, relation, end)
                if *relation == side && *left == Quantity::variable(name) && is_end(end) =>
            {
                Some(end)
            }
            _ => None,
        })
    }

    /// A name like this one that no variable has.
    pub(super) fn fresh(&self, name: &str) -> Name {
        match self.variables.iter().any(|variable| *variable.name == *name) {
            true => self.fresh(&format!("{name}_")),
            false => name.into(),
        }
    }

    /// With one more whole variable, from one end to the other.
    pub(super) fn with_range(&self, name: &Name, from: &Quantity, to: Option<&Quantity>) -> Self {
        let mut wider = self.clone();
        let variable = Quantity::variable(name);
        wider.variables.push(Variable { name: name.clone(), is_whole: true });
        wider.hypotheses.push(variable.compared(Relation::AtLeast, from));
        wider.hypotheses.extend(to.map(|to| variable.compared(Relation::AtMost, to)));
        wider
    }

    /// With a new end for a variable's range, which is to lie within the old one.
    pub(super) fn with_end(&self, name: &Name, side: Relation, end: &Quantity) -> Self {
        let bound = |end| Quantity::variable(name).compared(side, end);
        let old = self.end(name, side).map(bound);
        let mut narrower = self.clone();
        match narrower.hypotheses.iter_mut().find(|hypothesis| Some(&**hypothesis) == old.as_ref())
        {
            Some(hypothesis) => *hypothesis = bound(end),
            None => narrower.hypotheses.insert(0, bound(end)),
        }
        narrower
    }

    /// Without so many values at one end of a variable's range.
    pub(super) fn trimmed(&self, name: &Name, side: Relation, count: i64) -> Self {
        let inward = if side == Relation::AtLeast { count } else { -count };
        let end = self.end(name, side).map(|end| end.plus(inward));
        end.map_or_else(|| self.clone(), |end| self.with_end(name, side, &end))
    }

    pub(super) fn claims(&self, goal: Assertion) -> Proposition {
        Proposition { context: self.clone(), goal }
    }
}

impl Proposition {
    /// What is left where one variable has this value.
    pub(super) fn at(&self, name: &Name, value: &Quantity) -> Self {
        let values = Substitution::from([(name.clone(), value.clone())]);
        let Context { mut variables, hypotheses } = self.context.clone();
        variables.retain(|variable| variable.name != *name);
        let hypotheses = hypotheses.iter().map(|it| it.substituted(&values)).collect();
        Context { variables, hypotheses }.claims(self.goal.substituted(&values))
    }

    /// As one formula.
    pub(in crate::prove) fn assertion(&self) -> Assertion {
        let premise = match &self.context.hypotheses[..] {
            [] => return self.goal.clone(),
            [only] => only.clone(),
            several => Assertion::All(several.into()),
        };
        Assertion::Any(vec![Assertion::Not(premise.into()), self.goal.clone()])
    }
}
