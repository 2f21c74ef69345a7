//! The case at hand: a set of points, of which some things are known. Each unknown stands for a
//! real function on that set. No listed divisor is 0 on it, each fact holds throughout it, and a
//! term that has a value is defined, and equal to that value, at each of its points.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use num_rational::BigRational;
use num_traits::{One, Signed};

use super::algebra::{Divisors, Fraction, Polynomial};
use super::fingerprint::fingerprint;
use super::limits::MAX_DIVISORS;
use super::rejection::{Checked, ensure};
use super::term::{Head, Term, Terms};
use super::work::Work;

pub(super) type Value = Rc<Fraction>;

/// A set of signs.
pub(super) type Signs = u8;
pub(super) const NEGATIVE: Signs = 1;
pub(super) const ZERO: Signs = 2;
pub(super) const POSITIVE: Signs = 4;
pub(super) const ANY: Signs = 7;

/// A primitive function, with the degree of a root. A variable is a function of its own, at 0.
pub(super) type Function = (&'static str, Option<Term>);

#[derive(Clone)]
struct Atom {
    function: Function,
    key: u64,
    argument: Value,
    value: Value,
}

/// What is known beyond the outer case, which a subproof thus cannot change.
pub(super) struct Case<'a> {
    outer: Option<&'a Case<'a>>,
    work: &'a Work<'a>,
    unknowns: u32,
    divisors: Rc<Vec<Polynomial>>,
    atoms: Vec<Atom>,
    facts: BTreeMap<u64, Vec<(Value, Signs)>>,
    values: HashMap<Term, Value>,
    pub(super) truths: HashMap<Term, bool>,
    pub(super) is_absurd: bool,
}

impl<'a> Case<'a> {
    pub(super) fn new(outer: Option<&'a Case<'a>>, work: &'a Work) -> Self {
        Self {
            outer,
            work,
            unknowns: outer.map_or(0, |outer| outer.unknowns),
            divisors: outer.map(|outer| outer.divisors.clone()).unwrap_or_default(),
            atoms: Vec::new(),
            facts: BTreeMap::new(),
            values: HashMap::new(),
            truths: HashMap::new(),
            is_absurd: outer.is_some_and(|outer| outer.is_absurd),
        }
    }

    /// This case and those around it, from the inside out.
    pub(super) fn layers(&self) -> impl Iterator<Item = &Case<'a>> {
        std::iter::successors(Some(self), |case| case.outer)
    }

    /// Pays for searches through the layers.
    pub(super) fn pay(&self, searches: usize) -> Checked<()> {
        self.work.spend(searches, 200 + 50 * self.layers().count() as u64)
    }

    pub(super) fn arithmetic(&self) -> Divisors<'_> {
        Divisors(&self.divisors, self.work)
    }

    fn key(&self, value: &Fraction) -> Checked<u64> {
        let below = value.below.iter().map(|&place| &self.divisors[place]);
        below.chain([&value.numerator]).try_for_each(|part| part.pay(self.work))?;
        self.pay(1).map(|()| fingerprint(value, &self.divisors))
    }

    pub(super) fn signs(&self, value: &Fraction) -> Checked<Signs> {
        if value.numerator.is_zero() {
            return Ok(ZERO);
        } else if let (Some(constant), []) = (value.numerator.as_unit(), &value.below[..]) {
            return Ok(if constant.is_positive() { POSITIVE } else { NEGATIVE });
        }
        let (key, mut known) = (self.key(value)?, ANY);
        for (other, signs) in self.layers().filter_map(|case| case.facts.get(&key)).flatten() {
            known &= match self.arithmetic().ratio(value, other)? {
                Some(ratio) if ratio.is_positive() => *signs,
                Some(_) => signs & ZERO | (signs & NEGATIVE) << 2 | signs >> 2,
                None => ANY,
            };
        }
        Ok(known)
    }

    pub(super) fn assume(&mut self, value: Value, signs: Signs) -> Checked<()> {
        let known = self.signs(&value)?;
        self.is_absurd |= known & signs == 0;
        if known & signs != known {
            self.facts.entry(self.key(&value)?).or_default().push((value, signs));
        }
        Ok(())
    }

    /// The reciprocal of a value, if it is known not to be 0, or the caller knows that.
    pub(super) fn invert(&mut self, value: &Fraction, is_safe: bool) -> Checked<Option<Fraction>> {
        let (mut rest, mut below) = self.arithmetic().factor(value.copy(self.work)?.numerator)?;
        if rest.degree() > 0 && (is_safe || self.signs(value)? & ZERO == 0) {
            let count = self.divisors.len();
            ensure!(count < MAX_DIVISORS, TooLarge: "the limit on divisors is {MAX_DIVISORS}");
            self.divisors.iter().try_for_each(|divisor| divisor.pay(self.work))?;
            Rc::make_mut(&mut self.divisors).push(std::mem::replace(&mut rest, Polynomial::one()));
            below.push(count);
        }
        let Some(unit) = rest.as_unit() else { return Ok(None) };
        let above = Polynomial::constant(unit.recip());
        Ok(Some(Fraction {
            numerator: self.arithmetic().multiply_out(above, &value.below)?,
            below,
        }))
    }

    /// The value of the earliest entry for the function at this argument.
    pub(super) fn atom(&self, function: Function, argument: &Fraction) -> Checked<Option<Value>> {
        let (key, mut found) = (self.key(argument)?, None);
        self.work.spend(self.layers().map(|case| case.atoms.len()).sum(), 10)?;
        for atom in self.layers().flat_map(|case| case.atoms.iter().rev()) {
            if (atom.key, atom.function) == (key, function)
                && self.arithmetic().ratio(argument, &atom.argument)?.is_some_and(|r| r.is_one())
            {
                found = Some(atom.value.clone());
            }
        }
        Ok(found)
    }

    /// Gives a new unknown to a function at an argument, which must be in its domain.
    pub(super) fn enter(&mut self, function: Function, argument: Value) -> Checked<Value> {
        let is_new = self.atom(function, &argument)?.is_none();
        ensure!(is_new, "the atom or the variable is there already");
        let value = Value::new(Polynomial::term(vec![self.unknowns], BigRational::one()).into());
        self.unknowns += 1;
        self.atoms.push(Atom {
            function,
            key: self.key(&argument)?,
            argument,
            value: value.clone(),
        });
        Ok(value)
    }

    pub(super) fn declare(&mut self, name: Term) -> Checked<()> {
        self.enter(("", Some(name)), Value::default()).map(drop)
    }

    fn recall(&self, term: Term) -> Option<Value> {
        self.layers().find_map(|case| case.values.get(&term)).cloned()
    }

    /// A value is remembered, since it stays right as the case narrows. The lack of one is not.
    pub(super) fn value(&mut self, terms: &Terms, root: Term) -> Checked<Option<Value>> {
        let mut pending = vec![root];
        while let Some(term) = pending.pop() {
            if self.recall(term).is_some() {
                continue;
            }
            let parts = terms.node(term).1;
            self.pay(1 + 2 * parts.len())?;
            if let Some(values) = parts.iter().map(|&p| self.recall(p)).collect::<Option<Vec<_>>>()
            {
                let Some(value) = self.compute(terms, term, &values)? else { return Ok(None) };
                self.values.insert(term, value);
            } else {
                pending.extend([term].iter().chain(parts.iter().rev()));
            }
        }
        Ok(self.recall(root))
    }

    fn compute(&mut self, terms: &Terms, term: Term, values: &[Value]) -> Checked<Option<Value>> {
        let (head, parts) = terms.node(term);
        let value = match *head {
            Head::Number(..) => {
                let constant = Polynomial::constant(terms.as_number(term).unwrap_or_default());
                constant.pay(self.work).map(|()| constant.into())?
            }
            Head::Name(_) => return self.atom(("", Some(term)), &Fraction::default()),
            Head::Defined(_) => return Ok(Some(values[0].clone())),
            Head::Apply("^") => self.arithmetic().power(&values[0], terms.degree(parts))?,
            Head::Apply("max") => return self.greatest(values),
            Head::Apply(operator @ ("+" | "-" | "*" | "/")) => {
                let mut result = values[0].copy(self.work)?;
                for next in &values[1..] {
                    let next = match operator {
                        "/" => self.invert(next, false)?,
                        _ => Some(next.copy(self.work)?),
                    };
                    let Some(next) = next else { return Ok(None) };
                    let operator = if operator == "/" { "*" } else { operator };
                    result = self.arithmetic().combine(result, operator, next)?;
                }
                result
            }
            Head::Apply(word) => return self.atom((word, parts.get(1).copied()), &values[0]),
        };
        Ok(Some(Rc::new(value)))
    }

    pub(super) fn difference(&self, a: &Fraction, b: &Fraction) -> Checked<Fraction> {
        self.arithmetic().combine(a.copy(self.work)?, "-", b.copy(self.work)?)
    }

    fn greatest(&self, members: &[Value]) -> Checked<Option<Value>> {
        'members: for member in members {
            for other in members {
                if self.signs(&self.difference(member, other)?)? & NEGATIVE != 0 {
                    continue 'members;
                }
            }
            return Ok(Some(member.clone()));
        }
        Ok(None)
    }

    pub(super) fn mentions(&self, value: &Fraction, unknown: u32) -> Checked<bool> {
        let below = value.below.iter().map(|&place| &self.divisors[place]);
        let mut monomials = below.chain([&value.numerator]).flat_map(|part| part.0.keys());
        self.work.spend(monomials.clone().map(|monomial| 5 + monomial.len()).sum(), 4)?;
        Ok(monomials.any(|monomial| monomial.contains(&unknown)))
    }

    /// Rewrites all that is known, with a value that equals an unknown in the place of it.
    pub(super) fn replace(&mut self, unknown: u32, by: &Fraction) -> Checked<()> {
        let mut reciprocals = BTreeMap::new();
        for (place, divisor) in self.divisors.clone().iter().enumerate() {
            divisor.pay(self.work)?;
            if divisor.0.keys().any(|monomial| monomial.contains(&unknown)) {
                let image = self.arithmetic().substitute(divisor, unknown, by)?;
                let Some(reciprocal) = self.invert(&image, true)? else {
                    self.is_absurd = true;
                    return Ok(());
                };
                reciprocals.insert(place, reciprocal);
            }
        }
        let image = |value: &Value| -> Checked<Option<Value>> {
            if !self.mentions(value, unknown)? {
                return Ok(None);
            }
            let mut image = self.arithmetic().substitute(&value.numerator, unknown, by)?;
            for place in &value.below {
                let kept = Fraction { numerator: Polynomial::one(), below: vec![*place] };
                let factor = reciprocals.get(place).unwrap_or(&kept).copy(self.work)?;
                image = self.arithmetic().combine(image, "*", factor)?;
            }
            Ok(Some(Rc::new(image)))
        };
        let mut new = Case::new(None, self.work);
        let mut changed = Vec::new();
        for case in Vec::from_iter(self.layers()).into_iter().rev() {
            self.work.spend(case.truths.len() + case.facts.len() + case.atoms.len(), 300)?;
            new.truths.extend(&case.truths);
            for mut atom in case.atoms.iter().cloned() {
                if let Some(argument) = image(&atom.argument)? {
                    atom = Atom { key: self.key(&argument)?, argument, ..atom };
                }
                new.atoms.push(Atom { value: image(&atom.value)?.unwrap_or(atom.value), ..atom });
            }
            for (key, facts) in &case.facts {
                for (value, signs) in facts {
                    match image(value)? {
                        Some(value) => changed.push((value, *signs)),
                        None => new.facts.entry(*key).or_default().push((value.clone(), *signs)),
                    }
                }
            }
        }
        let (unknowns, is_absurd) = (self.unknowns, self.is_absurd);
        *self = Case { unknowns, is_absurd, divisors: self.divisors.clone(), ..new };
        // The old divisors keep their places, as 0, which divides nothing.
        for place in reciprocals.into_keys() {
            Rc::make_mut(&mut self.divisors)[place] = Polynomial::default();
        }
        changed.into_iter().try_for_each(|(value, signs)| self.assume(value, signs))
    }
}
