//! Writes propositions in a certificate, as `docs/induction-certificates.md` specifies.

use std::sync::Arc;

use itertools::Itertools;

use super::application::Application;
use super::proposition::Proposition;
use super::quantity::{Assertion, Form, Quantity, Summand};
use crate::prove::algebra::prefix;
use crate::prove::symbols::Symbols;
use crate::prove::writer::Writer;

impl Writer {
    /// All of an item between its number and its steps.
    pub(in crate::prove) fn heading(
        &mut self,
        proposition: &Proposition,
        measure: Option<&Quantity>,
    ) -> String {
        let context = &proposition.context;
        let names = context.variables.iter().map(|variable| &variable.name).join(" ");
        let formula = self.assertion(&proposition.assertion());
        let induction = measure.map(|measure| format!(" induction {}", self.quantity(measure)));
        format!(
            "({names}) {formula} whole ({}){}",
            context.wholes().join(" "),
            induction.unwrap_or_default()
        )
    }

    pub(in crate::prove) fn series(&mut self, series: &Application, symbols: &Symbols) -> String {
        let parts = [&series.from, &series.to].into_iter().chain(&series.arguments);
        let parts = parts.map(|part| self.value(part, symbols)).join(" ");
        let text = format!("({} {parts})", self.summand(&series.summand));
        self.define('#', text)
    }

    fn summand(&mut self, summand: &Arc<Summand>) -> String {
        if !self.summands.contains_key(summand) {
            let names = [&summand.index].into_iter().chain(&summand.parameters).join(" ");
            let text =
                format!("{} ({names}) {}", summand.fold.name(), self.quantity(&summand.body));
            self.summands.insert(summand.clone(), text);
        }
        self.summands[summand].clone()
    }

    fn quantities<'a>(&mut self, parts: impl IntoIterator<Item = &'a Quantity>) -> String {
        parts.into_iter().map(|part| format!(" {}", self.quantity(part))).collect()
    }

    fn quantity(&mut self, quantity: &Quantity) -> String {
        let (head, parts) = match quantity.form() {
            Form::Number(number) => return number.to_string(),
            Form::Variable(name) => return name.to_string(),
            Form::Binary(operator, ..) => (operator.to_string(), quantity.parts()),
            Form::Call(function, _) => (function.to_string(), quantity.parts()),
            Form::Series(series) => (self.summand(&series.summand), quantity.parts()),
            Form::If(condition, then, otherwise) => {
                (format!("if {}", self.assertion(condition)), vec![then, otherwise])
            }
        };
        let text = format!("({head}{})", self.quantities(parts));
        self.define('#', text)
    }

    fn assertion(&mut self, assertion: &Assertion) -> String {
        let mut join = |connective, members: &[Assertion]| {
            let members = members.iter().map(|member| format!(" {}", self.assertion(member)));
            format!("({connective}{})", String::from_iter(members))
        };
        let text = match assertion {
            Assertion::Not(inner) => join("not", std::slice::from_ref(inner)),
            Assertion::All(members) => join("and", members),
            Assertion::Any(members) => join("or", members),
            Assertion::If(members) => join("if", &members[..]),
            Assertion::Compare(left, relation, right) => {
                format!("({}{})", prefix(*relation), self.quantities([left, right]))
            }
        };
        self.define('@', text)
    }
}
