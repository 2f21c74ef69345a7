//! Expressions and formulas in prefix notation: reading, evaluating and spelling them.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::algebra::{Divisors, Fraction, Polynomial};
use super::limits::{MAX_EXPONENT, MAX_NESTING, MAX_VARIABLES};
use super::reader::{self, Reader};
use super::rejection::{Checked, ensure, fault};
use super::work::Work;

pub(super) const RELATIONS: &[&str] = &["<", "<=", "=", "distinct", ">=", ">"];

/// How a statement spells a relation or an operator.
pub(super) fn symbol(word: &str) -> &str {
    match word {
        "=" => "==",
        "distinct" => "!=",
        _ => word,
    }
}

/// The size of an exponent, whatever its sign.
pub(super) fn check_exponent(exponent: &BigInt) -> Checked<usize> {
    let size = usize::try_from(exponent.magnitude()).ok().filter(|&size| size <= MAX_EXPONENT);
    size.ok_or_else(|| fault!(TooLarge: "the limit on an exponent is {MAX_EXPONENT}"))
}

pub(super) fn check_nesting(depth: usize) -> Checked<()> {
    ensure!(depth <= MAX_NESTING, TooLarge: "the limit on nesting is {MAX_NESTING}");
    Ok(())
}

/// Whether a variable may have this name: one that cannot pass for anything else in a statement.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_[]".contains(c))
        && !["and", "or", "not", "implies", "true", "false"].contains(&name)
}

pub(super) enum Expression {
    Number(BigRational),
    Variable(u32),
    Power(Box<Self>, usize),
    /// One of + − * /, from left to right.
    Chain(&'static str, Box<Self>, Vec<Self>),
}

pub(super) enum Formula {
    Compare(&'static str, Expression, Expression),
    Not(Box<Self>),
    /// `and` or `or`.
    Join(&'static str, Vec<Self>),
}

/// The variables of a statement.
pub(super) struct Scope<'a> {
    pub(super) names: Vec<&'a str>,
    pub(super) work: &'a Work<'a>,
}

impl<'a> Scope<'a> {
    pub(super) fn read(reader: &mut Reader<'a>, work: &'a Work) -> Checked<Self> {
        let names = reader.list(Reader::token)?;
        ensure!(names.len() <= MAX_VARIABLES, TooLarge: "the limit on variables is {MAX_VARIABLES}");
        for (index, name) in names.iter().enumerate() {
            if !is_name(name) || names[..index].contains(name) {
                return Err(reader::unexpected("a new name", name));
            }
        }
        Ok(Self { names, work })
    }

    pub(super) fn expression(&self, reader: &mut Reader, depth: usize) -> Checked<Expression> {
        check_nesting(depth)?;
        self.work.spend(1, 2000)?;
        let token = reader.token()?;
        if let Some(variable) = self.names.iter().position(|&name| name == token) {
            return Ok(Expression::Variable(variable as u32));
        } else if token != "(" {
            return reader::rational(token, self.work).map(Expression::Number);
        }
        let operator = reader.one_of(&["+", "-", "*", "/", "^"])?;
        let first = Box::new(self.expression(reader, depth + 1)?);
        if operator == "^" {
            let exponent = check_exponent(&reader.count()?.into())?;
            return reader.expect(")").map(|()| Expression::Power(first, exponent));
        }
        let rest = reader.rest_of_list(|reader| self.expression(reader, depth + 1))?;
        ensure!(!rest.is_empty(), Malformed: "`{operator}` needs two operands or more");
        Ok(Expression::Chain(operator, first, rest))
    }

    pub(super) fn polynomial(&self, reader: &mut Reader) -> Checked<Polynomial> {
        Ok(self.expression(reader, 0)?.value(&Divisors(&[], self.work))?.numerator)
    }

    pub(super) fn formula(&self, reader: &mut Reader, depth: usize) -> Checked<Formula> {
        check_nesting(depth)?;
        self.work.spend(1, 2000)?;
        reader.expect("(")?;
        let head = reader.one_of(&[&["and", "or", "not"], RELATIONS].concat())?;
        let formula = match head {
            "and" | "or" => {
                let members = reader.rest_of_list(|reader| self.formula(reader, depth + 1))?;
                return Ok(Formula::Join(head, members));
            }
            "not" => Formula::Not(Box::new(self.formula(reader, depth + 1)?)),
            _ => Formula::Compare(
                head,
                self.expression(reader, depth)?,
                self.expression(reader, depth)?,
            ),
        };
        reader.expect(")").map(|()| formula)
    }
}

impl Expression {
    pub(super) fn value(&self, divisors: &Divisors) -> Checked<Fraction> {
        match self {
            Self::Number(value) => Ok(Polynomial::constant(value.clone()).into()),
            Self::Variable(v) => Ok(Polynomial::term(vec![*v], BigRational::one()).into()),
            Self::Power(base, exponent) => divisors.power(&base.value(divisors)?, *exponent),
            Self::Chain(operator, first, rest) => {
                let next =
                    |left, right: &Self| divisors.apply(left, operator, right.value(divisors)?);
                rest.iter().try_fold(first.value(divisors)?, next)
            }
        }
    }

    /// Infix notation, in parentheses if it binds less tightly than `least`.
    fn spell(&self, names: &[&str], least: u8) -> String {
        let (binding, text) = match self {
            Self::Variable(variable) => (4, names[*variable as usize].to_owned()),
            Self::Number(value) if value.is_negative() => (1, value.to_string()),
            Self::Number(value) => (if value.is_integer() { 4 } else { 2 }, value.to_string()),
            Self::Power(base, exponent) => (3, format!("{}^{exponent}", base.spell(names, 4))),
            Self::Chain(operator, first, rest) => {
                let binding = if matches!(*operator, "+" | "-") { 1 } else { 2 };
                let operand =
                    |next: &Self| format!(" {operator} {}", next.spell(names, binding + 1));
                (
                    binding,
                    first.spell(names, binding) + &String::from_iter(rest.iter().map(operand)),
                )
            }
        };
        if binding < least { format!("({text})") } else { text }
    }
}

impl Formula {
    pub(super) fn spell(&self, names: &[&str]) -> String {
        let part = |formula: &Self| match formula {
            Self::Compare(..) => formula.spell(names),
            _ => format!("({})", formula.spell(names)),
        };
        match self {
            Self::Compare(relation, left, right) => {
                format!("{} {} {}", left.spell(names, 0), symbol(relation), right.spell(names, 0))
            }
            Self::Not(inner) => format!("not ({})", inner.spell(names)),
            Self::Join(connective, members) => match (*connective, &members[..]) {
                (_, []) => (*connective == "and").to_string(),
                ("or", [Self::Not(premise), then]) => {
                    format!("{} implies {}", part(premise), part(then))
                }
                _ => Vec::from_iter(members.iter().map(part)).join(&format!(" {connective} ")),
            },
        }
    }
}
