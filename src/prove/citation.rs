//! Applies a user's theorem at some values, so that the region knows what it says there.
//!
//! The checker learns from the theorem's formula, with the values put in. For that each term must
//! have a value as it was written, and each condition must be decided. So this follows the
//! theorem's own statement, and not the text that it came from.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::attempt::renew;
use super::derivation::{Lemma, Step, Theorem};
use super::explorer::{Explorer, Role, required};
use super::image::Image;
use super::region::{Ground, Region};
use super::signs::Condition;
use super::statement::{Comparison, Node, Place};
use super::symbols::Symbols;
use crate::number::Field;
use crate::poly::{Expression, Operator, RationalFunction};
use crate::{Result, control};

/// Computes a function, or `/`, from its name in certificates.
pub(crate) type Functions<'a> = &'a dyn Fn(&str, &[RationalFunction]) -> Result<RationalFunction>;

struct Citation<'a> {
    explorer: &'a RefCell<Explorer>,
    functions: Functions<'a>,
    theorem: &'a Arc<Theorem>,
    /// By the names of the variables in certificates.
    values: HashMap<String, RationalFunction>,
    computed: HashMap<*const Expression, RationalFunction>,
}

/// `given` has the claim's variables in the order of their declaration.
pub(crate) fn cite(
    explorer: &RefCell<Explorer>,
    theorem: &Arc<Theorem>,
    given: &[(String, RationalFunction)],
    functions: Functions,
) -> Result<()> {
    let mut declared = Symbols::default();
    let mut values = HashMap::new();
    for (index, (name, value)) in given.iter().enumerate() {
        declared.add_variable(name)?;
        values.extend(declared.name(index).map(|spelt| (spelt.to_owned(), value.normalised())));
    }
    Citation { explorer, functions, theorem, values, computed: HashMap::new() }.follow()
}

impl Citation<'_> {
    fn follow(&mut self) -> Result<()> {
        let nodes = &self.theorem.statement.nodes;
        let mut pending = vec![Place::default()];
        while let Some(place) = pending.pop() {
            control::poll()?;
            let (comparison, places) = match &nodes[place.0] {
                Node::Unreached | Node::True => continue,
                Node::Both([part, rest]) => {
                    pending.extend([rest, part]);
                    continue;
                }
                Node::If(comparison, places) => (comparison, places),
            };
            // An outcome that the theorem's proof never met is one that it rules out.
            let truth = match places.map(|place| matches!(nodes[place.0], Node::Unreached)) {
                [_, true] if comparison.is_exception => false,
                [true, _] => self.learn(comparison, true)?,
                [_, true] => self.learn(comparison, false)?,
                _ => {
                    let [left, right] = self.sides(comparison)?;
                    let mut explorer = self.explorer.borrow_mut();
                    explorer.decide(&left, comparison.relation, &right, Role::Hidden)?
                }
            };
            pending.push(places[usize::from(truth)]);
        }
        Ok(())
    }

    /// Each fact is learnt at once, since a later term may need it to have a value.
    fn learn(&mut self, comparison: &Comparison, truth: bool) -> Result<bool> {
        let [left, right] = self.sides(comparison)?;
        let difference = (left - right).within_limits()?;
        let fact = Condition::new(&difference, comparison.relation)?.being(truth);
        let values = self.theorem.variables.iter().map(|name| self.value_of(name)).collect_vec();
        self.in_region(|region| {
            values.iter().chain([&difference]).try_for_each(|value| region.admit(value))?;
            if difference.as_constant().is_none() {
                region.record(Step::Use(Lemma::Theorem(self.theorem.clone()), values));
                region.learn(&fact, Ground::Cited);
            }
            Some(truth)
        })
    }

    /// A variable of another listed case may have any value.
    fn value_of(&self, name: &str) -> RationalFunction {
        self.values.get(name).cloned().unwrap_or_else(|| Field::constant(0))
    }

    fn in_region<T>(&self, work: impl FnOnce(&mut Region) -> Option<T>) -> Result<T> {
        let region = &mut self.explorer.borrow_mut().region;
        renew(region);
        required(work(region), || "a term of the lemma is not known to have a value".into())
    }

    fn sides(&mut self, comparison: &Comparison) -> Result<[RationalFunction; 2]> {
        let Comparison { sides: [left, right], symbols, .. } = comparison;
        Ok([self.compute(left, symbols)?, self.compute(right, symbols)?])
    }

    fn compute(&mut self, term: &Arc<Expression>, symbols: &Symbols) -> Result<RationalFunction> {
        if let Some(known) = self.computed.get(&Arc::as_ptr(term)) {
            return Ok(known.clone());
        }
        let value = match &**term {
            Expression::Polynomial(polynomial) => {
                let given = |index| Some((index, self.value_of(symbols.name(index)?)));
                let mut image = Image::new(symbols, 0, (0..symbols.len()).filter_map(given));
                self.in_region(|region| image.of(region, &polynomial.clone().into()))?
            }
            Expression::Power(base, power) => self.compute(base, symbols)?.pow((*power).into())?,
            Expression::Binary(operator, left, right) => {
                let (left, right) = (self.compute(left, symbols)?, self.compute(right, symbols)?);
                match operator {
                    Operator::Add => left + right,
                    Operator::Subtract => left - right,
                    Operator::Multiply => left * right,
                    Operator::Divide => (self.functions)("/", &[left, right])?,
                }
            }
            Expression::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| self.compute(argument, symbols));
                let arguments: Vec<_> = arguments.try_collect()?;
                (self.functions)(name, &arguments)?
            }
        };
        let value = value.within_limits()?;
        self.computed.insert(Arc::as_ptr(term), value.clone());
        Ok(value)
    }
}
