//! What the numbered variables of a rational function stand for.
//!
//! A value such as exp(x) is an *atom*: to the algebra it is one more variable.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::algebra::Domain;
use crate::number::Function;
use crate::poly::{Monomial, Polynomial, RationalFunction};
use crate::{Error, Rational, Real, Result, check};

/// The functions that the checker knows. All others are written with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Primitive {
    Exp,
    Log,
    Root(u32),
    Sin,
    Cos,
    Atan,
}

impl Primitive {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exp => "exp",
            Self::Log => "log",
            Self::Root(_) => "root",
            Self::Sin => "sin",
            Self::Cos => "cos",
            Self::Atan => "atan",
        }
    }

    fn of_real(self, x: &Real) -> Result<Real> {
        match self {
            Self::Exp => x.apply(Function::Exp),
            Self::Log => x.apply(Function::Log),
            Self::Root(degree) => x.powf(&Rational::new(1, degree.into()).into()),
            Self::Sin => x.apply(Function::Sin),
            Self::Cos => x.apply(Function::Cos),
            Self::Atan => x.apply(Function::Atan),
        }
    }

    pub(super) fn of_float(self, x: f64) -> f64 {
        match self {
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Root(degree) => x.powf(1.0 / f64::from(degree)),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Atan => x.atan(),
        }
    }
}

/// A function of an argument, which is a normal form in earlier symbols.
#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub(super) function: Primitive,
    pub(super) argument: RationalFunction,
}

#[derive(Debug)]
pub(super) enum Symbol {
    /// With its name in certificates.
    Variable(String),
    Atom(Atom),
}

/// The symbols in the order of their numbers. A copy is cheap.
#[derive(Clone, Debug, Default)]
pub(super) struct Symbols {
    list: Arc<Vec<Arc<Symbol>>>,
    /// The same symbols as plain variables, under the user's names.
    pub(super) domain: Arc<Domain>,
}

impl Symbols {
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn get(&self, index: usize) -> &Arc<Symbol> {
        &self.list[index]
    }

    pub(super) fn atom(&self, index: usize) -> Option<&Atom> {
        if let Symbol::Atom(atom) = &*self.list[index] { Some(atom) } else { None }
    }

    /// The symbols that are not atoms.
    pub(super) fn variables(&self) -> Vec<usize> {
        (0..self.len()).filter(|&index| self.atom(index).is_none()).collect()
    }

    /// A variable's name in certificates.
    pub(super) fn name(&self, index: usize) -> Option<&str> {
        if let Symbol::Variable(name) = &*self.list[index] { Some(name) } else { None }
    }

    pub(super) fn add_variable(&mut self, name: &str) -> Result<RationalFunction> {
        let spelt = spelt(name, |spelt| (0..self.len()).any(|at| self.name(at) == Some(spelt)));
        self.add(name, Symbol::Variable(spelt))
    }

    pub(super) fn add_atom(&mut self, atom: Atom) -> Result<RationalFunction> {
        self.add(&format!("{}[[{}]]", atom.function.name(), self.len()), Symbol::Atom(atom))
    }

    fn add(&mut self, name: &str, symbol: Symbol) -> Result<RationalFunction> {
        let variable = Arc::make_mut(&mut self.domain).declare(name)?;
        Arc::make_mut(&mut self.list).push(symbol.into());
        Ok(variable)
    }

    /// The symbols of a value, and those inside its atoms.
    pub(super) fn under(&self, value: &RationalFunction) -> BTreeSet<usize> {
        let mut found = value.variables();
        for index in (0..self.len()).rev() {
            if let Some(atom) = self.atom(index).filter(|_| found.contains(&index)) {
                found.extend(atom.argument.variables());
            }
        }
        found
    }

    /// The variables that a value depends on, through its atoms too.
    pub(super) fn variables_under(&self, value: &RationalFunction) -> BTreeSet<usize> {
        self.under(value).into_iter().filter(|&index| self.atom(index).is_none()).collect()
    }

    /// The atoms that stand in a value itself.
    pub(super) fn atoms_in(&self, value: &RationalFunction) -> Vec<(usize, Atom)> {
        let with_atom = |index| Some((index, self.atom(index)?.clone()));
        value.variables().into_iter().filter_map(with_atom).collect()
    }

    /// The exact value at a point, which has an entry for each symbol. Those of atoms are not read.
    pub(super) fn real_at(&self, value: &RationalFunction, point: &[Rational]) -> Result<Real> {
        self.real_among(value, point.iter().cloned().map(Real::from).collect())
    }

    pub(super) fn real_among(
        &self,
        value: &RationalFunction,
        mut reals: Vec<Real>,
    ) -> Result<Real> {
        for index in self.under(value) {
            if let Some(Atom { function, argument }) = self.atom(index) {
                reals[index] = function.of_real(&real_value(argument, &reals)?)?;
            }
        }
        real_value(value, &reals)
    }

    /// Gives the atoms of a point their values. One that has none is NaN.
    pub(super) fn fill_floats(&self, point: &mut Vec<f64>) {
        point.resize(self.len(), 0.0);
        for index in 0..self.len() {
            if let Some(Atom { function, argument }) = self.atom(index) {
                point[index] = function.of_float(float_value(argument, point).0);
            }
        }
    }
}

/// A variable's name as certificates allow it, and unlike any that is taken.
pub(crate) fn spelt(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let spell = |letter: char| match letter.is_ascii_alphanumeric() || "_[]".contains(letter) {
        true => letter.to_string(),
        false => greek(letter).unwrap_or_else(|| format!("u{:x}", u32::from(letter))),
    };
    let mut spelt = String::from_iter(name.chars().map(spell));
    if !spelt.starts_with(|first: char| first.is_ascii_alphabetic()) {
        spelt.insert(0, 'v');
    }
    while !check::is_name_in_version_2(&spelt) || is_taken(&spelt) {
        spelt.push('_');
    }
    spelt
}

/// The name of a Greek letter, since a certificate is ASCII.
fn greek(letter: char) -> Option<String> {
    const NAMES: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
        omicron pi rho varsigma sigma tau upsilon phi chi psi omega";
    let place = ('α'..='ω').position(|small| letter.to_lowercase().eq([small]))?;
    let (first, rest) = NAMES.split(' ').nth(place)?.split_at(1);
    Some(if letter.is_uppercase() { first.to_uppercase() } else { first.to_owned() } + rest)
}

fn real_value(value: &RationalFunction, point: &[Real]) -> Result<Real> {
    let term = |(monomial, coefficient): (&Monomial, &Rational)| {
        monomial.powers().try_fold(Real::from(coefficient.clone()), |product, (index, exponent)| {
            Ok::<_, Error>(product * point[index].pow(exponent.into())?)
        })
    };
    let at = |polynomial: &Polynomial| polynomial.terms().map(term).sum::<Result<Real>>();
    let (numerator, denominator) = value.parts()?;
    denominator.iter().try_fold(at(numerator)?, |quotient, (factor, &exponent)| {
        quotient.checked_div(&at(factor)?.pow(exponent.into())?)
    })
}

/// A guess at the value where the symbols have these, and the size of the terms that add up to it.
/// A value that is tiny beside that size is rounding error.
pub(super) fn float_value(value: &RationalFunction, point: &[f64]) -> (f64, f64) {
    let at = |polynomial: &Polynomial| {
        let terms = polynomial.terms().map(|(monomial, coefficient)| {
            let powers =
                monomial.powers().map(|(index, exponent)| point[index].powi(exponent as i32));
            coefficient.to_f64() * powers.product::<f64>()
        });
        terms.fold((0.0, 0.0), |(sum, size), term: f64| (sum + term, size + term.abs()))
    };
    let Ok((numerator, denominator)) = value.parts() else { return (f64::NAN, f64::NAN) };
    let powers = denominator.iter().map(|(factor, &exponent)| at(factor).0.powi(exponent as i32));
    let below: f64 = powers.product();
    let (sum, size) = at(numerator);
    (sum / below, size / below.abs())
}
