//! Applies exp, log, roots and the circular functions to symbols, in normal form.
//!
//! An application becomes a new atom only if it cannot be written with the atoms that there are.
//! So exp(x + y) is exp(x)·exp(y), and log(p/q) is log(p) − log(q) where both are known to be
//! positive. An identity between such values is then one between rational functions.

use std::collections::BTreeSet;

use itertools::Itertools;
use num_integer::Integer;

use super::derivation::{LawSide, Step};
use super::region::{Ground, Region, condition};
use super::symbols::{Atom, Primitive};
use crate::number::{Field, Relation};
use crate::poly::{Polynomial, RationalFunction, Work};
use crate::{Matrix, Rational};

/// exp(n·x) is written as a power of exp(x) up to this n.
pub(super) const POWER: i64 = 32;
/// The logarithm of a number is split among its prime factors up to this one.
const PRIME: i64 = 97;
const FACTORING_STEPS: u64 = 200_000;

/// The law of exp and log: a difference of products has the sign of the difference of their
/// logarithms.
pub(super) struct Law {
    sides: [LawSide; 2],
    pub(super) products: RationalFunction,
    pub(super) logarithms: RationalFunction,
}

impl Atom {
    pub(super) fn new(function: Primitive, argument: &RationalFunction) -> Self {
        Self { function, argument: argument.normalised() }
    }
}

impl Region {
    /// The value of a function, if the argument can be shown to lie in its domain.
    pub(super) fn apply(
        &mut self,
        function: Primitive,
        argument: &RationalFunction,
    ) -> Option<RationalFunction> {
        let atom = Atom::new(function, argument);
        self.admit(&atom.argument)?;
        if let Some(value) = self.value_of(&atom) {
            return Some(value);
        }
        if let Some(relation) = domain(function) {
            self.establish(&condition(&atom.argument, relation)?)?;
        }
        match function {
            Primitive::Exp => self.exponential(&atom),
            Primitive::Log => self.logarithm(&atom),
            Primitive::Root(degree) => self.root(&atom, degree),
            Primitive::Sin | Primitive::Cos => self.circular(&atom),
            Primitive::Atan => self.new_atom(&atom).and_then(|_| self.settle_at_zero(&atom, 0)),
        }?;
        self.value_of(&atom)
    }

    pub(crate) fn has_exp_or_log(&self) -> bool {
        let mut functions = self.applications.iter().map(|(atom, _)| atom.function);
        functions.any(|function| matches!(function, Primitive::Exp | Primitive::Log))
    }

    fn value_of(&self, atom: &Atom) -> Option<RationalFunction> {
        let is_same = |(known, _): &&(Atom, _)| {
            known.function == atom.function && known.argument.has_value_of(&atom.argument)
        };
        self.applications.iter().find(is_same).map(|(_, value)| value.clone())
    }

    fn new_symbol(&mut self, atom: &Atom) -> Option<RationalFunction> {
        let symbol = self.symbols.add_atom(atom.clone()).ok()?;
        self.extend_witness();
        self.applications.push((atom.clone(), symbol.clone()));
        Some(symbol)
    }

    fn new_atom(&mut self, atom: &Atom) -> Option<RationalFunction> {
        let symbol = self.new_symbol(atom)?;
        self.record(Step::Atom(atom.clone()));
        Some(symbol)
    }

    /// Notes a fact that the checker attaches to the newest atom.
    fn define(&mut self, value: &RationalFunction, relation: Relation) -> Option<()> {
        self.learn(&condition(value, relation)?, Ground::Defines(self.symbols.len() - 1));
        Some(())
    }

    /// Gives an application the value that the law finds for it, with these terms on the other side.
    fn rewrite(&mut self, atom: &Atom, weight: i64, others: LawSide, value: RationalFunction) {
        self.record(Step::Atom(atom.clone()));
        self.record(Step::Law([vec![(weight, atom.clone())], others]));
        self.record(Step::ReplaceAtom(atom.clone(), value.clone()));
        self.applications.push((atom.clone(), value.normalised()));
    }

    /// Replaces a symbol that has just been made by a value that it is known to equal.
    fn retire(&mut self, atom: &Atom, value: RationalFunction) {
        self.record(Step::ReplaceAtom(atom.clone(), value.clone()));
        let own = self.applications.iter_mut().rfind(|(known, _)| known.function == atom.function);
        own.expect("it has just been applied").1 = value;
    }

    fn exponential(&mut self, atom: &Atom) -> Option<()> {
        let (weight, others) = self.exponent_in_atoms(&atom.argument).unwrap_or_default();
        let (weight, others) = match self.with_roots(weight, &others) {
            Some(others) => (1, others),
            None => (weight, others),
        };
        if weight == 1 {
            let (product, _) = self.totals(&others)?;
            self.rewrite(atom, 1, others, product.clone());
            self.signs.learn(&condition(&product, Relation::Greater)?);
            return Some(());
        }
        let symbol = self.new_atom(atom)?;
        self.define(&symbol, Relation::Greater)?;
        if weight > 1 {
            let law = self.law([vec![(weight, atom.clone())], others])?;
            self.record(Step::Law(law.sides));
            self.define(&law.products, Relation::Equal)?;
        }
        Some(())
    }

    /// A side of the law over a whole number, if roots make its weights whole: log(x)/2 is log(√x).
    fn with_roots(&mut self, divisor: i64, side: &LawSide) -> Option<LawSide> {
        let fits =
            |(weight, atom): &(i64, Atom)| weight % divisor == 0 || atom.function == Primitive::Log;
        (divisor > 1 && side.iter().all(fits)).then_some(())?;
        let mut divided = |(weight, atom): &(i64, Atom)| {
            let degree = divisor / weight.gcd(&divisor);
            if degree == 1 {
                return Some((weight / divisor, atom.clone()));
            }
            let root = self.apply(Primitive::Root(degree as u32), &atom.argument)?;
            self.apply(Primitive::Log, &root)?;
            Some((weight * degree / divisor, Atom::new(Primitive::Log, &root)))
        };
        side.iter().map(&mut divided).collect()
    }

    /// A small multiple of the exponent as a whole combination of the exponents of atoms, and of
    /// atoms that are logarithms.
    pub(super) fn exponent_in_atoms(&self, exponent: &RationalFunction) -> Option<(i64, LawSide)> {
        if exponent.as_polynomial().is_some_and(Polynomial::is_zero) {
            return Some((1, Vec::new()));
        }
        let candidate = |index| match self.symbols.atom(index)? {
            atom if atom.function == Primitive::Exp => Some((atom.clone(), atom.argument.clone())),
            atom if atom.function == Primitive::Log => {
                Some((atom.clone(), RationalFunction::variable(index)))
            }
            _ => None,
        };
        let (mut atoms, mut logarithms): (Vec<_>, Vec<_>) =
            (0..self.symbols.len()).filter_map(candidate).unzip();
        // An exponential such as exp(x/2) after exp(x) depends on earlier atoms. With it first,
        // more weights are whole.
        atoms.reverse();
        logarithms.reverse();
        let weights = combination(&logarithms, exponent)?;
        let common =
            (1..=POWER).find(|&n| weights.iter().all(|w| (w * Rational::from(n)).is_integer()))?;
        let whole = |weight: &Rational| {
            (weight * Rational::from(common)).to_i64().filter(|n| n.abs() <= POWER)
        };
        let weights: Vec<i64> = weights.iter().map(whole).collect::<Option<_>>()?;
        Some((common, weights.into_iter().zip(atoms).filter(|(weight, _)| *weight != 0).collect()))
    }

    fn logarithm(&mut self, atom: &Atom) -> Option<()> {
        let as_atom = self
            .symbols
            .atoms_in(&atom.argument)
            .into_iter()
            .find(|(index, _)| atom.argument.has_value_of(&RationalFunction::variable(*index)));
        let (weight, others) = match as_atom.map(|(_, inner)| inner) {
            Some(inner) if inner.function == Primitive::Exp => (1, vec![(1, inner)]),
            Some(Atom { function: Primitive::Root(degree), argument })
                if self.apply(Primitive::Log, &argument).is_some() =>
            {
                (degree.into(), vec![(1, Atom::new(Primitive::Log, &argument))])
            }
            _ => match self.positive_factors(&atom.argument) {
                Some(factors) if !matches!(factors[..], [(1, _)]) => {
                    let logarithm = |(exponent, factor): &(i64, RationalFunction)| {
                        self.apply(Primitive::Log, factor)?;
                        Some((*exponent, Atom::new(Primitive::Log, factor)))
                    };
                    (1, factors.iter().map(logarithm).collect::<Option<_>>()?)
                }
                _ => return self.new_atom(atom).map(drop),
            },
        };
        let (_, sum) = self.totals(&others)?;
        self.rewrite(atom, weight, others, sum * RationalFunction::from(Rational::new(1, weight)));
        Some(())
    }

    /// A positive value as a product of powers of positive factors, if their signs are plain.
    fn positive_factors(
        &mut self,
        value: &RationalFunction,
    ) -> Option<Vec<(i64, RationalFunction)>> {
        let (constant, powers) = factored(value)?;
        let mut factors = prime_powers(&constant.abs());
        for (factor, exponent) in powers {
            let is_positive = self.evident_sign(&factor)? == Relation::Greater;
            factors.push((exponent, if is_positive { factor } else { -&factor }));
        }
        // In an empty region the signs may be at odds.
        let power = |(exponent, factor): &(i64, RationalFunction)| factor.pow(*exponent).ok();
        let product = factors
            .iter()
            .try_fold(Field::constant(1), |all: RationalFunction, f| Some(all * power(f)?))?;
        product.has_value_of(value).then_some(factors)
    }

    fn root(&mut self, atom: &Atom, degree: u32) -> Option<()> {
        let split = self.split_root(&atom.argument, degree);
        let symbol = self.new_atom(atom)?;
        self.define(&symbol, Relation::AtLeast)?;
        self.define(&(symbol.pow(degree.into()).ok()? - &atom.argument), Relation::Equal)?;
        let Some([outside, inside, root]) = split else { return Some(()) };
        let value = (&outside * &root).normalised();
        let power = |base: &RationalFunction| (1..degree).fold(base.clone(), |all, _| all * base);
        let is_signed = self.by_pattern(&[outside.clone(), root.clone()], |u| {
            [u[0].clone(), u[1].clone(), &u[0] * &u[1]].map(|part| (part, Relation::AtLeast)).into()
        });
        let has_power =
            self.by_pattern(&[power(&symbol), power(&outside), inside, power(&root)], |u| {
                let sides = [&u[0] - &(&u[1] * &u[2]), &u[3] - &u[2], &u[0] - &(&u[1] * &u[3])];
                sides.map(|side| (side, Relation::Equal)).into()
            });
        let are_equal = |u: &[RationalFunction]| {
            vec![
                (u[0].clone(), Relation::AtLeast),
                (u[1].clone(), Relation::AtLeast),
                (power(&u[0]) - power(&u[1]), Relation::Equal),
                (&u[0] - &u[1], Relation::Equal),
            ]
        };
        if is_signed.and(has_power).is_some()
            && self.by_pattern(&[symbol, value.clone()], are_equal).is_some()
        {
            self.retire(atom, value);
        }
        Some(())
    }

    /// What can be taken out from under a root, if the signs are plain; what stays; and its root.
    fn split_root(
        &mut self,
        value: &RationalFunction,
        degree: u32,
    ) -> Option<[RationalFunction; 3]> {
        let one = RationalFunction::constant(1);
        if value.as_polynomial().is_some_and(Polynomial::is_zero) {
            return Some([value.clone(), one.clone(), one]);
        }
        let (constant, mut powers) = factored(value)?;
        let mut outside = match constant.abs().exact_root(degree.into()) {
            Some(root) => root.into(),
            None => {
                powers
                    .extend(prime_powers(&constant.abs()).into_iter().map(|(n, prime)| (prime, n)));
                one.clone()
            }
        };
        for (factor, exponent) in powers {
            outside = outside * factor.pow(exponent / i64::from(degree)).ok()?;
        }
        let mut is_plain = |value: &RationalFunction| {
            let sign = condition(value, Relation::AtLeast);
            sign.and_then(|sign| self.by_algebra(&sign, super::algebra::Effort::Glance)).is_some()
        };
        let outside =
            [outside.normalised(), (-&outside).normalised()].into_iter().find(&mut is_plain)?;
        let inside = match outside.pow(degree.into()).ok()? {
            power if power.has_value_of(value) => return Some([outside, one.clone(), one]),
            power => value.divide(&power).ok()?.normalised(),
        };
        (!outside.has_value_of(&one) && is_plain(&inside)).then_some(())?;
        let root = self.apply(Primitive::Root(degree), &inside)?;
        Some([outside, inside, root])
    }

    /// The sine and the cosine of an angle are made together.
    fn circular(&mut self, atom: &Atom) -> Option<()> {
        let [sine, cosine] = [Primitive::Sin, Primitive::Cos].map(|f| Atom::new(f, &atom.argument));
        let squares = self.new_symbol(&sine)?.squared() + self.new_symbol(&cosine)?.squared();
        self.record(Step::Atom(sine.clone()));
        let pythagoras = condition(&(squares - RationalFunction::constant(1)), Relation::Equal)?;
        for back in [2, 1] {
            self.learn(&pythagoras, Ground::Defines(self.symbols.len() - back));
        }
        self.settle_at_zero(&sine, 0)?;
        self.settle_at_zero(&cosine, 1)
    }

    fn settle_at_zero(&mut self, atom: &Atom, value: i64) -> Option<()> {
        if self.known_sign(&atom.argument) == Some(Relation::Equal) {
            self.retire(atom, Field::constant(value));
        }
        Some(())
    }

    /// The product of the powers on one side of the law, and its logarithm.
    fn totals(&mut self, side: &LawSide) -> Option<(RationalFunction, RationalFunction)> {
        let mut product = RationalFunction::constant(1);
        let mut sum = RationalFunction::constant(0);
        for (weight, atom) in side {
            let value = self.apply(atom.function, &atom.argument)?;
            let [base, logarithm] = match atom.function {
                Primitive::Exp => [&value, &atom.argument],
                _ => [&atom.argument, &value],
            };
            let power = base.pow(*weight).ok()?;
            self.admit(&power)?;
            product = product * power;
            sum = sum + logarithm * &RationalFunction::constant(*weight);
        }
        Some((product.normalised().within_limits().ok()?, sum.normalised().within_limits().ok()?))
    }

    /// An instance of the law, which [`transfer`](Self::transfer) puts to use.
    pub(super) fn law(&mut self, sides: [LawSide; 2]) -> Option<Law> {
        let left = self.totals(&sides[0])?;
        let right = self.totals(&sides[1])?;
        Some(Law {
            sides,
            products: (left.0 - right.0).normalised(),
            logarithms: (left.1 - right.1).normalised(),
        })
    }

    /// Gives each of the law's two differences the sign that is known of the other.
    pub(super) fn transfer(&mut self, law: &Law) -> Option<()> {
        self.record(Step::Law(law.sides.clone()));
        for [from, to] in [[&law.products, &law.logarithms], [&law.logarithms, &law.products]] {
            if let Some(relation) = self.known_sign(from)
                && let fact = condition(to, relation)?
                && !self.knows(&fact)
            {
                self.learn(&fact, Ground::Derived);
            }
        }
        Some(())
    }
}

/// How a function's argument must compare with 0.
pub(super) fn domain(function: Primitive) -> Option<Relation> {
    match function {
        Primitive::Log => Some(Relation::Greater),
        Primitive::Root(_) => Some(Relation::AtLeast),
        _ => None,
    }
}

/// A constant, and polynomials with whole exponents, whose product is the value.
pub(super) fn factored(
    value: &RationalFunction,
) -> Option<(Rational, Vec<(RationalFunction, i64)>)> {
    let (numerator, below) = value.parts().ok()?;
    let (constant, above) = numerator.factors(&Work::new(FACTORING_STEPS));
    let above = above.into_iter().map(|(factor, exponent)| (factor.into(), i64::from(exponent)));
    let below =
        below.iter().map(|(factor, &exponent)| (factor.clone().into(), -i64::from(exponent)));
    Some((constant, above.chain(below).collect()))
}

/// A positive number as powers of small primes, and of what is left above and below.
fn prime_powers(number: &Rational) -> Vec<(i64, RationalFunction)> {
    let mut powers = Vec::new();
    for (whole, sign) in [(number.numer(), 1), (number.denom(), -1)] {
        let mut rest = Rational::integer(whole);
        for prime in (2..=PRIME).map(Rational::from) {
            let mut exponent = 0;
            while !rest.is_zero() && (&rest / &prime).is_integer() {
                rest /= &prime;
                exponent += sign;
            }
            powers.extend((exponent != 0).then(|| (exponent, prime.into())));
        }
        powers.extend((rest != Rational::ONE).then(|| (sign, rest.into())));
    }
    powers
}

/// Weights under which the parts add up to the target.
pub(super) fn combination(
    parts: &[RationalFunction],
    target: &RationalFunction,
) -> Option<Vec<Rational>> {
    let all = parts.iter().chain([target]).collect_vec();
    let powers = all.iter().filter_map(|part| part.parts().ok()).flat_map(|(_, below)| below);
    let mut common = RationalFunction::constant(1);
    for (factor, exponent) in powers.into_grouping_map().max() {
        common = common * RationalFunction::from(factor.clone()).pow((*exponent).into()).ok()?;
    }
    let cleared = |part: &&RationalFunction| (*part * &common).as_polynomial().cloned();
    let mut columns: Vec<Polynomial> = all.iter().map(cleared).collect::<Option<_>>()?;
    let terms =
        BTreeSet::from_iter(columns.iter().flat_map(|c| c.terms().map(|(term, _)| term.clone())));
    let target = columns.pop().filter(|_| !parts.is_empty())?;
    let rows = terms
        .iter()
        .map(|term| columns.iter().map(|column| column.coefficient(term)).collect_vec());
    let values = terms.iter().map(|term| target.coefficient(term)).collect_vec();
    Matrix::from_rows(rows).ok()?.solve(&values).ok()
}
