//! Formulas and proofs as text: SMT-LIB for other solvers, and certificates for the checker.

use std::fmt::Write;

use itertools::Itertools;

use super::contradiction::{Contradiction, Split};
use super::domain::Domain;
use super::identity::Summand;
use super::problem::{Cleared, Problem};
use crate::number::Relation;
use crate::poly::{Algebraic, Expression, Monomial, Polynomial};
use crate::prove::formula::Comparison;
use crate::prove::formula::Formula;
use crate::prove::words;
use crate::{Rational, check};

/// The two languages share their prefix notation.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Smt,
    Certificate,
}

struct Printer {
    dialect: Dialect,
    names: Vec<String>,
}

pub(in crate::prove) fn prefix(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "<",
        Relation::AtMost => "<=",
        Relation::Equal => "=",
        Relation::NotEqual => "distinct",
        Relation::AtLeast => ">=",
        Relation::Greater => ">",
    }
}

pub(in crate::prove) fn smt_polynomial(polynomial: &Polynomial, names: Vec<String>) -> String {
    Printer { dialect: Dialect::Smt, names }.polynomial(polynomial)
}

/// An associative operation on any number of operands.
fn apply(operator: &str, neutral: &str, operands: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(operands)[..] {
        [] => neutral.to_owned(),
        [only] => only.clone(),
        operands => format!("({operator} {})", operands.join(" ")),
    }
}

impl Printer {
    fn number(&self, value: &Rational) -> String {
        match self.dialect {
            Dialect::Certificate => value.to_string(),
            Dialect::Smt if value.is_negative() => format!("(- {})", self.number(&-value)),
            Dialect::Smt if value.is_integer() => format!("{value}.0"),
            Dialect::Smt => format!("(/ {}.0 {}.0)", value.numer(), value.denom()),
        }
    }

    fn power(&self, base: String, exponent: u32) -> String {
        let repeated = |base: &str| apply("*", "1.0", (0..exponent).map(|_| base.to_owned()));
        match self.dialect {
            _ if exponent == 1 => base,
            Dialect::Certificate => format!("(^ {base} {exponent})"),
            Dialect::Smt if base.starts_with('(') => {
                format!("(let ((b {base})) {})", repeated("b"))
            }
            Dialect::Smt => repeated(&base),
        }
    }

    fn polynomial(&self, polynomial: &Polynomial) -> String {
        let term = |(monomial, value): (&Monomial, &Rational)| {
            let powers = monomial.powers().map(|(v, n)| self.power(self.names[v].clone(), n));
            let coefficient = (*value != Rational::ONE).then(|| self.number(value));
            apply("*", &self.number(&Rational::ONE), coefficient.into_iter().chain(powers))
        };
        apply("+", &self.number(&Rational::ZERO), polynomial.terms().rev().map(term))
    }

    fn expression(&self, expression: &Expression) -> String {
        match expression {
            Expression::Polynomial(polynomial) => self.polynomial(polynomial),
            Expression::Power(base, exponent) => self.power(self.expression(base), *exponent),
            Expression::Binary(operator, left, right) => {
                format!("({operator} {} {})", self.expression(left), self.expression(right))
            }
            Expression::Call(..) => unreachable!("`expression` gives arithmetic alone"),
        }
    }

    fn comparison(&self, Comparison { left, relation, right }: &Comparison) -> String {
        let [left, right] = [left, right].map(|side| self.expression(&side.expression()));
        format!("({} {left} {right})", prefix(*relation))
    }

    /// In SMT-LIB, that the formula is defined and has this truth value.
    fn has_truth(&self, formula: &Formula, truth: bool) -> String {
        match formula {
            Formula::Compare(comparison) => {
                let text = self.comparison(comparison);
                let nonzero =
                    comparison.divisors().map(|d| format!("(distinct {} 0.0)", self.polynomial(d)));
                apply(
                    "and",
                    "true",
                    nonzero.chain([if truth { text } else { format!("(not {text})") }]),
                )
            }
            Formula::Not(inner) => self.has_truth(inner, !truth),
            Formula::All(members) | Formula::Any(members) => {
                let members = members.iter().map(|member| self.has_truth(member, truth));
                if matches!(formula, Formula::All(_)) == truth {
                    apply("and", "true", members)
                } else {
                    apply("or", "false", members)
                }
            }
        }
    }

    /// In a certificate, the formula; its comparisons are listed on the way.
    fn statement<'a>(
        &self,
        formula: &'a Formula,
        indent: usize,
        seen: &mut Vec<&'a Comparison>,
    ) -> String {
        let (connective, members) = match formula {
            Formula::Compare(comparison) => {
                seen.push(comparison);
                return self.comparison(comparison);
            }
            Formula::Not(inner) => return format!("(not {})", self.statement(inner, indent, seen)),
            Formula::All(members) => ("and", members),
            Formula::Any(members) => ("or", members),
        };
        let line =
            |member| format!("\n{:indent$}  {}", "", self.statement(member, indent + 2, seen));
        format!("({connective}{})", members.iter().map(line).join(""))
    }

    fn normal_form(
        &self,
        comparison: &Comparison,
        Cleared { polynomial, root }: &Cleared,
    ) -> String {
        let divisors = comparison.divisors().map(|divisor| self.polynomial(divisor)).join(" ");
        let root =
            root.iter().map(|(factor, exponent)| self.power(self.polynomial(factor), *exponent));
        format!("form ({divisors}) {} {}\n", self.polynomial(polynomial), apply("*", "1", root))
    }

    fn proof(&self, proof: &Contradiction, text: &mut String) -> std::fmt::Result {
        match proof {
            Contradiction::Line { nodes, points } => {
                writeln!(text, "line ({}) ({})", nodes.iter().join(" "), points.iter().join(" "))
            }
            Contradiction::Identity(summands) => {
                writeln!(text, "sum")?;
                summands.iter().try_for_each(|summand| match summand {
                    Summand::Multiple { factor, fact } => {
                        writeln!(text, "  multiple {} {fact}", self.polynomial(factor))
                    }
                    Summand::Product { weight, root, facts } => {
                        let facts =
                            facts.iter().flat_map(|&(id, n)| (0..n).map(move |_| id)).join(" ");
                        writeln!(text, "  product {weight} {} ({facts})", self.polynomial(root))
                    }
                })
            }
            Contradiction::Cases { node, cases } => {
                writeln!(text, "cases {node}")?;
                cases.iter().try_for_each(|case| self.proof(case, text))
            }
            Contradiction::Split { id, split, cases } => {
                let (rule, polynomial) = match split {
                    Split::Signs(polynomial) => ("signs", polynomial),
                    Split::Halves(polynomial) => ("halves", polynomial),
                };
                writeln!(text, "{rule} {id} {}", self.polynomial(polynomial))?;
                cases.iter().try_for_each(|case| self.proof(case, text))
            }
        }
    }
}

fn numbered(names: &[String]) -> Vec<String> {
    (0..names.len()).map(|index| format!("x{index}")).collect()
}

impl Domain {
    /// An SMT-LIB script that is `unsat` exactly if the formula is always true. Users' names
    /// appear only in comments.
    pub(crate) fn smt(&self, formula: &Formula) -> String {
        let printer = Printer { dialect: Dialect::Smt, names: numbered(&self.names) };
        let declare = |(symbol, name): (&String, &String)| {
            format!("(declare-const {symbol} Real) ; {}\n", name.escape_default())
        };
        let declarations = printer.names.iter().zip(&self.names).map(declare).join("");
        let claim = printer.has_truth(formula, true);
        format!("(set-logic QF_NRA)\n{declarations}(assert (not {claim}))\n(check-sat)\n")
    }

    /// A point in words, such as `x = 1/3, y = 0`.
    pub(super) fn describe(&self, point: &Algebraic) -> String {
        let name = |variable| self.name(variable).to_owned();
        let value = |(variable, value)| match point.root(variable) {
            Some(root) => words::root(root, &name),
            None => format!("{} = {value}", name(variable)),
        };
        point.values.iter().enumerate().map(value).join(", ")
    }

    /// The statement and its proof, as they follow `forall` in a certificate.
    pub(super) fn evidence(
        &self,
        statement: &Formula,
        problem: &Problem,
        proof: &Contradiction,
    ) -> String {
        let keeps_names = self.names.iter().all(|name| check::is_name_in_version_2(name))
            && self.names.iter().all_unique();
        let names = if keeps_names { self.names.clone() } else { numbered(&self.names) };
        let mut text = format!("({})\n", names.join(" "));
        let (printer, mut comparisons) = (Printer { dialect: Dialect::Certificate, names }, vec![]);
        text += &(printer.statement(statement, 0, &mut comparisons) + "\n");
        for (comparison, cleared) in comparisons.into_iter().zip_eq(&problem.cleared) {
            text += &printer.normal_form(comparison, cleared);
        }
        printer.proof(proof, &mut text).expect("a string takes any text");
        text
    }
}
