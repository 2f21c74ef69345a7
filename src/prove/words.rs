//! Values as a claim would write them, for messages.

use itertools::Itertools;

use super::symbols::{Atom, Primitive, Symbols};
use crate::Rational;
use crate::poly::{Expression, Irrational, Monomial, Operator, Polynomial, RationalFunction};

/// The characters of one value, past which it is cut short.
const ROOM: usize = 200;

type Names<'a> = &'a dyn Fn(usize) -> String;

/// How tightly the outermost operation of a text binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Sum,
    Product,
    Power,
    Single,
}

pub(super) fn value(value: &RationalFunction, symbols: &Symbols) -> String {
    let mut text = String::new();
    write(&value.as_written(), Binding::Sum, &|index| symbol(index, symbols), &mut text);
    match text.char_indices().nth(ROOM) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

pub(super) fn symbol(index: usize, symbols: &Symbols) -> String {
    let Some(Atom { function, argument }) = symbols.atom(index) else {
        return symbols.domain.name(index).to_owned();
    };
    let argument = value(argument, symbols);
    match function {
        Primitive::Root(2) => format!("sqrt({argument})"),
        Primitive::Root(degree) => format!("(({argument})^(1/{degree}))"),
        _ => format!("{}({argument})", function.name()),
    }
}

pub(super) fn root(root: &Irrational, name: Names) -> String {
    format!(
        "{} = the root of {} between {} and {}",
        name(root.variable),
        terms(&root.polynomial, name).join(" + ").replace("+ -", "- "),
        root.interval.lower(),
        root.interval.upper()
    )
}

fn terms<'a>(polynomial: &'a Polynomial, name: Names<'a>) -> impl Iterator<Item = String> + 'a {
    let term = move |(monomial, value): (&Monomial, &Rational)| {
        let powers = monomial.powers().map(|(variable, exponent)| match exponent {
            1 => name(variable),
            _ => format!("{}^{exponent}", name(variable)),
        });
        let size = (value.abs() != Rational::ONE || monomial.degree() == 0)
            .then(|| value.abs().to_string());
        let sign = if value.is_negative() { "-" } else { "" };
        format!("{sign}{}", size.into_iter().chain(powers).join("*"))
    };
    polynomial.terms().rev().map(term).pad_using(1, |_| "0".to_owned())
}

fn is_minus_one(expression: &Expression) -> bool {
    matches!(expression, Expression::Polynomial(it) if it.as_constant() == Some(Rational::from(-1)))
}

fn binding(expression: &Expression) -> Binding {
    match expression {
        Expression::Polynomial(polynomial) => match polynomial.terms().at_most_one() {
            Ok(None) => Binding::Single,
            Ok(Some((monomial, value))) if !value.is_negative() => match monomial.degree() {
                0 if value.is_integer() => Binding::Single,
                1 if *value == Rational::ONE => Binding::Single,
                _ => Binding::Product,
            },
            _ => Binding::Sum,
        },
        Expression::Binary(Operator::Add | Operator::Subtract, ..) => Binding::Sum,
        Expression::Binary(Operator::Multiply, factor, _) if is_minus_one(factor) => Binding::Sum,
        Expression::Binary(..) => Binding::Product,
        Expression::Power(..) | Expression::Call("^" | "pow", _) => Binding::Power,
        Expression::Call(..) => Binding::Single,
    }
}

/// Adds an expression to a text that has room, in brackets if it binds less than is `needed`.
fn write(expression: &Expression, needed: Binding, name: Names, text: &mut String) {
    // No character has more than four bytes.
    if text.len() > 4 * ROOM {
        return;
    }
    let is_bracketed = binding(expression) < needed;
    text.extend(is_bracketed.then_some('('));
    match expression {
        Expression::Polynomial(polynomial) => {
            for (index, term) in terms(polynomial, name).enumerate() {
                match term.strip_prefix('-') {
                    _ if text.len() > 4 * ROOM => break,
                    _ if index == 0 => *text += &term,
                    Some(size) => *text += &format!(" - {size}"),
                    None => *text += &format!(" + {term}"),
                }
            }
        }
        Expression::Binary(Operator::Multiply, factor, operand) if is_minus_one(factor) => {
            *text += "-";
            write(operand, Binding::Product, name, text);
        }
        Expression::Binary(operator, left, right) => {
            let (symbol, on_right) = match operator {
                Operator::Add => (" + ", Binding::Sum),
                Operator::Subtract => (" - ", Binding::Product),
                Operator::Multiply => ("*", Binding::Product),
                Operator::Divide => ("/", Binding::Power),
            };
            write(left, binding(expression), name, text);
            *text += symbol;
            write(right, on_right, name, text);
        }
        Expression::Power(base, exponent) => {
            write(base, Binding::Single, name, text);
            *text += &format!("^{exponent}");
        }
        Expression::Call("^" | "pow", operands) if let [base, exponent] = &operands[..] => {
            write(base, Binding::Single, name, text);
            *text += "^";
            write(exponent, Binding::Single, name, text);
        }
        Expression::Call(constant, arguments) if arguments.is_empty() => *text += constant,
        Expression::Call(function, arguments) => {
            *text += function;
            for (index, argument) in arguments.iter().enumerate() {
                *text += if index == 0 { "(" } else { ", " };
                write(argument, Binding::Sum, name, text);
            }
            *text += ")";
        }
    }
    text.extend(is_bracketed.then_some(')'));
}
