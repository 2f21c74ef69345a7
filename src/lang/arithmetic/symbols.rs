//! Comparisons and real functions of symbols.
//!
//! Each function is computed from the prover's primitives exactly as the checker defines it, and
//! keeps its own name in the statement.

use itertools::Itertools;

use super::decide::Arithmetic;
use crate::error::require;
use crate::lang::value::{Number, Scalar};
use crate::number::{Construction, Field, Function, Order, Relation};
use crate::poly::RationalFunction;
use crate::prove::{Primitive, Role};
use crate::{Error, Rational, Real, Result, control};

/// A power whose exponent has a larger denominator goes through exp and log, and not a root.
pub(in crate::lang) const ROOT_DEGREE: i64 = 12;
/// The operations that an irrational constant may be made of, to stand beside a symbol.
const CONSTANT_SIZE: usize = 200;

/// The order of the symbols on the current region. With it, the library's generic formulas run on
/// symbols.
impl Order for Arithmetic {
    type Number = RationalFunction;

    fn decide(
        &self,
        left: &Self::Number,
        relation: Relation,
        right: &Self::Number,
    ) -> Result<bool> {
        self.decide_symbols(left, relation, right, Role::Branch)
    }

    fn show(number: &Self::Number) -> String {
        number.as_constant().map_or("a symbol".to_owned(), |constant| constant.to_string())
    }

    fn is_fault(&self, number: &Self::Number, relation: Relation) -> Result<bool> {
        self.decide_symbols(number, relation, &Field::constant(0), Role::Hidden)
    }

    fn maximum(&self, numbers: &[Self::Number]) -> Result<Option<Self::Number>> {
        self.extreme("max", numbers, RationalFunction::clone)
    }

    fn minimum(&self, numbers: &[Self::Number]) -> Result<Option<Self::Number>> {
        self.extreme("min", numbers, Field::negated)
    }
}

pub(crate) fn unsupported(what: &str) -> Error {
    Error::Undecided(format!("proofs do not support {what}"))
}

impl Arithmetic {
    /// Whether the laws of exp and log give two constants one normal form, as they do log(6) and
    /// log(2) + log(3). No interval can show that, so the checker reads a proof.
    pub(super) fn are_identical(constants: [&Scalar; 2]) -> Result<bool> {
        let fresh = Self::default();
        let proof = || -> Result<bool> {
            let [left, right] = constants.map(|constant| fresh.symbol(&constant.clone().into()));
            let (left, right) = (left?, right?);
            let applies = {
                let explorer = fresh.explorer.borrow();
                explorer.pending.is_empty() && explorer.region.has_exp_or_log()
            };
            if !applies || !left.has_value_of(&right) {
                return Ok(false);
            }
            let is_equal = fresh.decide(&left, Relation::Equal, &right)?;
            let mut explorer = fresh.explorer.borrow_mut();
            explorer.end_path()?;
            explorer.finish().map(|_| is_equal)
        };
        let is_proved = control::unless_bug(proof()) == Some(true);
        control::poll().map(|()| is_proved)
    }

    /// The number whose key is largest, written as a call.
    fn extreme(
        &self,
        name: &'static str,
        numbers: &[RationalFunction],
        key: fn(&RationalFunction) -> RationalFunction,
    ) -> Result<Option<RationalFunction>> {
        let members = numbers.iter().unique().cloned().collect_vec();
        let keys = members.iter().map(key).collect_vec();
        let constants: Option<Vec<_>> = keys.iter().map(RationalFunction::as_constant).collect();
        match constants {
            Some(constants) => Ok(constants.iter().position_max().map(|at| members[at].clone())),
            None if members.len() == 1 => Ok(members.into_iter().next()),
            None => members[self.index_of_largest(&keys)?].written_as(name, &members).map(Some),
        }
    }

    pub(super) fn magnitude(&self, x: &RationalFunction) -> Result<RationalFunction> {
        let signed = [x.clone(), -x];
        signed[self.index_of_largest(&signed)?].written_as("abs", &signed[..1])
    }

    /// Any finite real number as a symbol.
    pub(crate) fn symbol(&self, number: &Number) -> Result<RationalFunction> {
        match &number.exact {
            Scalar::Real(real) => self.constant(real, &mut { CONSTANT_SIZE }),
            other => other.symbolic(),
        }
    }

    /// If one is a symbol and the other irrational, both as symbols.
    pub(super) fn as_symbols(&self, a: &Number, b: &Number) -> Result<Option<[Number; 2]>> {
        match (&a.exact, &b.exact) {
            (Scalar::Symbolic(_), Scalar::Real(_)) | (Scalar::Real(_), Scalar::Symbolic(_)) => {
                Ok(Some([self.symbol(a)?.into(), self.symbol(b)?.into()]))
            }
            _ => Ok(None),
        }
    }

    fn constant(&self, real: &Real, room: &mut usize) -> Result<RationalFunction> {
        let construction = real.construction().filter(|_| *room > 0).ok_or_else(|| {
            unsupported(&format!("the number {real} beside a variable, as it has no short formula"))
        })?;
        *room -= 1;
        let mut part = |real: Real| self.constant(&real, room);
        match construction {
            Construction::Rational(value) => Ok(value.into()),
            Construction::Pi => {
                let quarter = self.primitive(Primitive::Atan, &Field::constant(1))?;
                (quarter * RationalFunction::constant(4)).written_as("pi", &[])
            }
            Construction::Function(function, x) => self.function_of_symbol(function, &part(x)?),
            Construction::Sqrt(x) => self.sqrt_of_symbol(&part(x)?),
            Construction::Sum(a, b) => Ok(part(a)? + part(b)?),
            Construction::Product(a, b) => Ok(part(a)? * part(b)?),
            Construction::Quotient(a, b) => self.quotient(&part(a)?, &part(b)?),
            Construction::Max(a, b) => {
                Ok(self.maximum(&[part(a)?, part(b)?])?.expect("there are two"))
            }
        }
    }

    pub(crate) fn quotient(
        &self,
        a: &RationalFunction,
        b: &RationalFunction,
    ) -> Result<RationalFunction> {
        if self.is_fault(b, Relation::Equal)? {
            return Err(Error::DivisionByZero);
        }
        a.divide(b)
    }

    fn primitive(&self, function: Primitive, x: &RationalFunction) -> Result<RationalFunction> {
        let name = function.name();
        match function {
            Primitive::Log => require!(
                !self.is_fault(x, Relation::AtMost)?,
                "the argument of {name} must be above 0"
            ),
            Primitive::Root(_) => {
                require!(!self.is_fault(x, Relation::Less)?, "a negative number has no real {name}")
            }
            _ => {}
        }
        self.explorer.borrow_mut().apply(function, x)
    }

    pub(super) fn function_of_symbol(
        &self,
        function: Function,
        x: &RationalFunction,
    ) -> Result<RationalFunction> {
        let exp = |x: &RationalFunction| self.primitive(Primitive::Exp, x);
        let log = |x: &RationalFunction| self.primitive(Primitive::Log, x);
        let [one, two] = [1, 2].map(RationalFunction::constant);
        let value = match function {
            Function::Exp => exp(x)?,
            Function::Expm1 => exp(x)? - one,
            Function::Log => log(x)?,
            Function::Log1p => log(&(one + x))?,
            Function::Log2 => self.quotient(&log(x)?, &log(&two)?)?,
            Function::Sigmoid => self.quotient(&one, &(&one + exp(&-x)?))?,
            Function::Softplus => log(&(one + exp(x)?))?,
            Function::Sinh => (exp(x)? - exp(&-x)?).divide(&two)?,
            Function::Cosh => (exp(x)? + exp(&-x)?).divide(&two)?,
            Function::Tanh => {
                let power = exp(&(two * x))?;
                self.quotient(&(&power - &one), &(&power + &one))?
            }
            Function::Sin => self.primitive(Primitive::Sin, x)?,
            Function::Cos => self.primitive(Primitive::Cos, x)?,
            Function::Tan => self.quotient(
                &self.primitive(Primitive::Sin, x)?,
                &self.primitive(Primitive::Cos, x)?,
            )?,
            Function::Atan => self.primitive(Primitive::Atan, x)?,
            other => {
                return Err(unsupported(&format!("`{}` beside a `forall` variable", other.name())));
            }
        };
        value.written_as(function.name(), std::slice::from_ref(x))
    }

    pub(crate) fn sqrt_of_symbol(&self, x: &RationalFunction) -> Result<RationalFunction> {
        self.primitive(Primitive::Root(2), x)?.written_as("sqrt", std::slice::from_ref(x))
    }

    /// A power whose exponent is not known to be an integer.
    pub(super) fn power_of_symbols(
        &self,
        base: &RationalFunction,
        exponent: &RationalFunction,
    ) -> Result<RationalFunction> {
        let operands = [base.clone(), exponent.clone()];
        let whole = |number| Rational::integer(number).to_i64();
        if let Some(exponent) = exponent.as_constant()
            && let Some((above, degree @ 2..=ROOT_DEGREE)) =
                whole(exponent.numer()).zip(whole(exponent.denom()))
        {
            let power = self.primitive(Primitive::Root(degree as u32), base)?.pow(above.abs())?;
            let value = if above < 0 { self.quotient(&Field::constant(1), &power)? } else { power };
            return value.written_as("^", &operands);
        }
        if self.is_fault(base, Relation::Less)? {
            return Err(unsupported("such a power of a number that may be negative"));
        }
        if self.is_exception(base, Relation::Equal)? {
            return match self.has_sign(exponent, Relation::Greater)? {
                true => Ok(Field::constant(0)),
                false if self.has_sign(exponent, Relation::Equal)? => Ok(Field::constant(1)),
                false => Err(Error::DivisionByZero),
            };
        }
        let logarithm = exponent * &self.primitive(Primitive::Log, base)?;
        self.primitive(Primitive::Exp, &logarithm)?.written_as("pow", &operands)
    }

    /// Whether the number has a sign at which a formula does not apply.
    pub(crate) fn is_exception(
        &self,
        number: &RationalFunction,
        relation: Relation,
    ) -> Result<bool> {
        self.decide_symbols(number, relation, &Field::constant(0), Role::Exception)
    }

    pub(crate) fn logsumexp_of_symbols(
        &self,
        entries: &[RationalFunction],
    ) -> Result<RationalFunction> {
        let powers: Vec<_> =
            entries.iter().map(|entry| self.primitive(Primitive::Exp, entry)).try_collect()?;
        let total = RationalFunction::total(powers.into_iter());
        self.primitive(Primitive::Log, &total)?.written_as("logsumexp", entries)
    }

    /// A real function of any number.
    pub(crate) fn function(&self, function: Function, x: &Number) -> Result<Number> {
        match x.varying() {
            Some(symbol) => Ok(self.function_of_symbol(function, symbol)?.into()),
            None => x.apply(function),
        }
    }

    pub(crate) fn sqrt(&self, x: &Number) -> Result<Number> {
        match &x.exact {
            Scalar::Symbolic(symbol) => Ok(self.sqrt_of_symbol(symbol)?.into()),
            _ => x.sqrt(),
        }
    }
}
