//! Writes the statements of theorems in SMT-LIB, for a second opinion on a whole claim.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::algebra::{prefix, smt_polynomial};
use super::derivation::Theorem;
use super::reading::{self, Literal, Notation};
use super::statement::Comparison;
use super::symbols::Symbols;
use crate::Rational;
use crate::poly::{Expression, Operator};

/// A script that is `unsat` exactly if all the theorems hold. There is none if one of them has a
/// function that is not algebraic.
pub(super) fn of_theorems(theorems: &[Arc<Theorem>]) -> Option<String> {
    let mut script = Script::default();
    let statements =
        theorems.iter().map(|theorem| reading::read(&theorem.statement, &mut script).0);
    let statements = statements.collect_vec();
    let whole = script.join("and", &statements);
    let Script { text, is_transcendental, .. } = script;
    (!is_transcendental)
        .then(|| format!("(set-logic QF_NRA)\n{text}(assert (not {whole}))\n(check-sat)\n"))
}

/// The names of a value, and of the condition that it has one.
#[derive(Clone)]
struct Term {
    value: String,
    is_defined: String,
}

#[derive(Default)]
struct Script {
    text: String,
    /// By the text of a definition, or by a variable's own name.
    names: HashMap<String, String>,
    terms: HashMap<*const Expression, Term>,
    is_transcendental: bool,
}

impl Notation for Script {
    fn literal(&mut self, (comparison, truth): Literal) -> String {
        let [left, right] =
            comparison.sides.each_ref().map(|side| self.term(side, &comparison.symbols));
        let relation = if truth { comparison.relation } else { comparison.relation.opposite() };
        let holds = format!("({} {} {})", prefix(relation), left.value, right.value);
        self.join("and", &[left.is_defined, right.is_defined, holds])
    }

    fn join(&mut self, connective: &str, members: &[String]) -> String {
        let neutral = (connective == "and").to_string();
        match &members.iter().filter(|member| **member != neutral).unique().collect_vec()[..] {
            [] => neutral,
            [only] if !only.starts_with('(') => (*only).clone(),
            [only] => self.define("Bool", (*only).clone()),
            members => self.define("Bool", format!("({connective} {})", members.iter().join(" "))),
        }
    }

    fn implication(&mut self, premises: &[Literal], conclusion: String) -> String {
        let failures =
            premises.iter().map(|&(comparison, truth)| self.literal((comparison, !truth)));
        let members = failures.chain([conclusion]).collect_vec();
        self.join("or", &members)
    }

    fn choice(&mut self, condition: &Comparison, otherwise: String, then: String) -> String {
        let cases = [(false, otherwise), (true, then)].map(|(truth, branch)| {
            let literal = self.literal((condition, truth));
            self.join("and", &[literal, branch])
        });
        self.join("or", &cases)
    }
}

impl Script {
    /// The name of what has this key. `introduce` gives the lines for a new name.
    fn name(&mut self, key: &str, introduce: impl FnOnce(&str) -> String) -> String {
        let fresh = format!("x{}", self.names.len());
        let entry = self.names.entry(key.to_owned()).or_insert_with(|| {
            self.text += &introduce(&fresh);
            fresh
        });
        entry.clone()
    }

    fn define(&mut self, sort: &str, body: String) -> String {
        self.name(&body, |name| format!("(define-fun {name} () {sort} {body})\n"))
    }

    fn term(&mut self, expression: &Arc<Expression>, symbols: &Symbols) -> Term {
        if let Some(known) = self.terms.get(&Arc::as_ptr(expression)) {
            return known.clone();
        }
        let parts = match &**expression {
            Expression::Polynomial(_) => Vec::new(),
            Expression::Power(base, _) => vec![base],
            Expression::Binary(_, left, right) => vec![left, right],
            Expression::Call(_, arguments) => arguments.iter().collect(),
        };
        let parts = parts.into_iter().map(|part| self.term(part, symbols)).collect_vec();
        let mut conditions = parts.iter().map(|part| part.is_defined.clone()).collect_vec();
        let values = parts.into_iter().map(|part| part.value).collect_vec();
        let body = self.body(expression, &values, symbols, &mut conditions);
        let value = if body.starts_with('(') { self.define("Real", body) } else { body };
        let term = Term { value, is_defined: self.join("and", &conditions) };
        self.terms.insert(Arc::as_ptr(expression), term.clone());
        term
    }

    /// The value of an expression from those of its parts. It adds what they must meet.
    fn body(
        &mut self,
        expression: &Expression,
        parts: &[String],
        symbols: &Symbols,
        conditions: &mut Vec<String>,
    ) -> String {
        match expression {
            Expression::Polynomial(polynomial) => {
                let variables = polynomial.variables();
                let name = |index| match symbols.name(index).filter(|_| variables.contains(&index))
                {
                    Some(own) => self.name(&format!("; {own}"), |name| {
                        format!("(declare-const {name} Real) ; {own}\n")
                    }),
                    None => String::new(),
                };
                smt_polynomial(polynomial, (0..symbols.len()).map(name).collect())
            }
            Expression::Power(_, exponent) => power(&parts[0], (*exponent).into()),
            Expression::Binary(operator, ..) => {
                conditions.extend(
                    (*operator == Operator::Divide).then(|| format!("(distinct {} 0.0)", parts[1])),
                );
                format!("({operator} {})", parts.join(" "))
            }
            Expression::Call("abs", _) => format!("(ite (>= {0} 0.0) {0} (- {0}))", parts[0]),
            Expression::Call(name @ ("max" | "min"), _) => {
                let beats = if *name == "max" { ">=" } else { "<=" };
                let better = |a, b| self.define("Real", format!("(ite ({beats} {a} {b}) {a} {b})"));
                parts.iter().cloned().reduce(better).unwrap_or_default()
            }
            Expression::Call("sqrt", _) => {
                self.root_power(&parts[0], &Rational::new(1, 2), conditions)
            }
            Expression::Call("^", arguments)
                if let Expression::Polynomial(exponent) = &*arguments[1]
                    && let Some(exponent) = exponent.as_constant() =>
            {
                self.root_power(&parts[0], &exponent, conditions)
            }
            Expression::Call(..) => {
                self.is_transcendental = true;
                String::new()
            }
        }
    }

    fn root_power(
        &mut self,
        base: &str,
        exponent: &Rational,
        conditions: &mut Vec<String>,
    ) -> String {
        let [above, degree] = [exponent.numer(), exponent.denom()]
            .map(|whole| Rational::integer(whole).to_i64().expect("a root's exponent is short"));
        let root = self.name(&format!("root {degree} {base}"), |name| {
            let defining = format!("(and (>= {name} 0.0) (= {} {base}))", power(name, degree));
            format!("(declare-const {name} Real)\n(assert (=> (>= {base} 0.0) {defining}))\n")
        });
        conditions.push(format!("({} {base} 0.0)", if above < 0 { ">" } else { ">=" }));
        if above < 0 { format!("(/ 1.0 {})", power(&root, -above)) } else { power(&root, above) }
    }
}

fn power(base: &str, exponent: i64) -> String {
    format!("(* 1.0 1.0{})", format!(" {base}").repeat(exponent as usize))
}
