//! The expressions and formulas of version 1: reading and evaluating them.

use num_bigint::BigInt;

use super::algebra::{Divisors, Fraction, Polynomial};
use super::limits::{MAX_EXPONENT, MAX_NESTING, MAX_VARIABLES};
use super::reader::{self, Reader};
use super::rejection::{Checked, ensure, fault};
use super::term::{Head, Term, Terms};
use super::work::Work;

pub(super) const OPERATORS: &[&str] = &["+", "-", "*", "/", "^"];
pub(super) const RELATIONS: &[&str] = &["<", "<=", "=", "distinct", ">=", ">"];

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

/// The variables of a statement, and terms in them.
pub(super) struct Scope<'a> {
    pub(super) names: Vec<&'a str>,
    pub(super) terms: Terms<'a>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(names: Vec<&'a str>, work: &'a Work) -> Checked<Self> {
        ensure!(names.len() <= MAX_VARIABLES, TooLarge: "the limit on variables is {MAX_VARIABLES}");
        for (index, name) in names.iter().enumerate() {
            if !is_name(name) || names[..index].contains(name) {
                return Err(reader::unexpected("a new name", name));
            }
        }
        Ok(Self { names, terms: Terms::new(work) })
    }

    fn expression(&mut self, reader: &mut Reader, depth: usize) -> Checked<Term> {
        check_nesting(depth)?;
        self.terms.pay(4)?;
        let token = reader.token()?;
        if let Some(name) = self.names.iter().find(|&&name| name == token) {
            return Ok(self.terms.make(Head::Name(name), vec![]));
        } else if token != "(" {
            return Ok(self.terms.number(reader::rational(token, self.terms.work)?));
        }
        let operator = reader.one_of(OPERATORS)?;
        let mut parts = vec![self.expression(reader, depth + 1)?];
        if operator == "^" {
            let exponent = BigInt::from(check_exponent(&reader.count()?.into())?);
            parts.push(reader.expect(")").map(|()| self.terms.number(exponent.into()))?);
        } else {
            parts.extend(reader.rest_of_list(|reader| self.expression(reader, depth + 1))?);
        }
        ensure!(parts.len() >= 2, Malformed: "`{operator}` needs two operands or more");
        Ok(self.terms.apply(operator, &parts))
    }

    pub(super) fn formula(&mut self, reader: &mut Reader, depth: usize) -> Checked<Term> {
        check_nesting(depth)?;
        self.terms.pay(4)?;
        reader.expect("(")?;
        let head = reader.one_of(&[&["and", "or", "not"], RELATIONS].concat())?;
        let part = match head {
            "and" | "or" => {
                let members = reader.rest_of_list(|reader| self.formula(reader, depth + 1))?;
                return Ok(self.terms.apply(head, &members));
            }
            "not" => self.formula(reader, depth + 1)?,
            _ => {
                let sides = [self.expression(reader, depth)?, self.expression(reader, depth)?];
                self.terms.apply("-", &sides)
            }
        };
        reader.expect(")").map(|()| self.terms.apply(head, &[part]))
    }

    /// Reads an expression of the evidence, and keeps nothing of it but its value.
    pub(super) fn fraction(&self, reader: &mut Reader, divisors: &Divisors) -> Checked<Fraction> {
        let mut scope = Self { names: self.names.clone(), terms: Terms::new(self.terms.work) };
        let term = scope.expression(reader, 0)?;
        scope.value(term, divisors)
    }

    pub(super) fn polynomial(&self, reader: &mut Reader) -> Checked<Polynomial> {
        Ok(self.fraction(reader, &Divisors(&[], self.terms.work))?.numerator)
    }

    /// With no abbreviations, a term is only as deep as it was written.
    pub(super) fn value(&self, term: Term, divisors: &Divisors) -> Checked<Fraction> {
        match self.terms.node(term) {
            (Head::Apply("^"), parts) => {
                divisors.power(&self.value(parts[0], divisors)?, self.terms.degree(parts))
            }
            (Head::Apply(word), parts) => {
                let next = |left, &right| divisors.apply(left, word, self.value(right, divisors)?);
                parts[1..].iter().try_fold(self.value(parts[0], divisors)?, next)
            }
            (Head::Name(name), _) => {
                let place = self.names.iter().take_while(|other| *other != name).count();
                Ok(Fraction::unknown(place as u32))
            }
            _ => Ok(Polynomial::constant(self.terms.as_number(term).unwrap_or_default()).into()),
        }
    }
}
