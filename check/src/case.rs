//! The case at hand: a set of points, of which some things are known. Each unknown stands for a
//! real function on that set. No listed divisor is 0 on it, each fact holds throughout it, and a
//! term that has a value is defined, and equal to that value, at each of its points.

use std::collections::HashMap;
use std::rc::Rc;

use num_traits::{One, Signed};

use super::algebra::{Divisors, Fraction, Polynomial};
use super::fingerprint::fingerprint;
use super::limits::MAX_DIVISORS;
use super::rejection::{Checked, ensure, fault};
use super::term::{Head, Term, Terms};
use super::work::Work;

pub(super) type Value = Rc<Fraction>;

/// A set of signs.
pub(super) type Signs = u8;
pub(super) const NEGATIVE: Signs = 1;
pub(super) const ZERO: Signs = 2;
pub(super) const POSITIVE: Signs = 4;
pub(super) const ANY: Signs = 7;

/// A variable is a function of no arguments.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    Variable(Term),
    Primitive(&'static str),
}

/// The value of a function at some arguments.
#[derive(Clone)]
struct Entry {
    function: Function,
    arguments: Vec<Value>,
    value: Value,
}

/// What is known beyond the outer case, which a subproof thus cannot change. Facts and entries are
/// in the order in which they were made, each after its fingerprint.
#[derive(Default)]
pub(super) struct Known {
    facts: Vec<(u64, (Value, Signs))>,
    entries: Vec<(u64, Entry)>,
    values: HashMap<Term, Value>,
    pub(super) truths: HashMap<Term, bool>,
}

pub(super) struct Case<'a> {
    outer: Option<&'a Case<'a>>,
    work: &'a Work<'a>,
    pub(super) depth: usize,
    unknowns: u32,
    divisors: Rc<Vec<Polynomial>>,
    pub(super) is_absurd: bool,
    pub(super) known: Known,
}

impl<'a> Case<'a> {
    pub(super) fn new(work: &'a Work) -> Self {
        let (divisors, known) = Default::default();
        Self { outer: None, work, depth: 0, unknowns: 0, divisors, is_absurd: false, known }
    }

    pub(super) fn inner(&self) -> Case<'_> {
        let (divisors, known) = (self.divisors.clone(), Known::default());
        Case { outer: Some(self), depth: self.depth + 1, divisors, known, ..*self }
    }

    /// What this case and those around it know, from the inside out.
    pub(super) fn layers(&self) -> impl Iterator<Item = &Known> {
        std::iter::successors(Some(self), |case| case.outer).map(|case| &case.known)
    }

    /// Pays for searches through the layers.
    pub(super) fn pay(&self, searches: usize) -> Checked<()> {
        self.work.spend(searches, 200 + 50 * self.depth as u64)
    }

    fn arithmetic(&self) -> Divisors<'_> {
        Divisors(&self.divisors, self.work)
    }

    fn key(&self, values: &[Value]) -> Checked<u64> {
        values.iter().map(|value| fingerprint(value, &self.arithmetic())).sum()
    }

    /// The facts or the entries of all layers, the latest first.
    fn all<'s, T: 's>(&'s self, list: fn(&Known) -> &[T]) -> Checked<impl Iterator<Item = &'s T>> {
        self.work.spend(self.layers().map(|known| 10 + list(known).len()).sum(), 2)?;
        Ok(self.layers().flat_map(move |known| list(known).iter().rev()))
    }

    pub(super) fn signs(&self, value: &Value) -> Checked<Signs> {
        if value.numerator.is_zero() {
            return Ok(ZERO);
        } else if let (Some(constant), []) = (value.numerator.as_unit(), &value.below[..]) {
            return Ok(if constant.is_positive() { POSITIVE } else { NEGATIVE });
        }
        let (key, mut known) = (fingerprint(value, &self.arithmetic())?, ANY);
        for (_, (other, signs)) in self.all(|known| &known.facts)?.filter(|fact| fact.0 == key) {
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
            self.known.facts.push((fingerprint(&value, &self.arithmetic())?, (value, signs)));
        }
        Ok(())
    }

    /// The reciprocal of a value, if it is known not to be 0, or the caller knows that.
    pub(super) fn invert(&mut self, value: &Value, is_safe: bool) -> Checked<Option<Fraction>> {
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
        let numerator = self.arithmetic().multiply_out(above, &value.below)?;
        Ok(Some(Fraction { numerator, below }))
    }

    /// The value in the earliest entry for the function at these arguments.
    fn look_up(&self, function: Function, arguments: &[Value]) -> Checked<Option<Value>> {
        let (key, mut found) = (self.key(arguments)?, None);
        for (_, entry) in self.all(|known| &known.entries)?.filter(|entry| entry.0 == key) {
            let mut is_same =
                entry.function == function && entry.arguments.len() == arguments.len();
            for (a, b) in arguments.iter().zip(&entry.arguments) {
                is_same = is_same && self.arithmetic().ratio(a, b)?.is_some_and(|r| r.is_one());
            }
            self.pay(arguments.len())?;
            found = is_same.then(|| entry.value.clone()).or(found);
        }
        Ok(found)
    }

    /// Records what the function is at these arguments.
    pub(super) fn enter(
        &mut self,
        function: Function,
        arguments: Vec<Value>,
        value: Value,
    ) -> Checked<()> {
        self.known.entries.push((self.key(&arguments)?, Entry { function, arguments, value }));
        Ok(())
    }

    /// Gives a new unknown to a function at some arguments, which must be in its domain.
    pub(super) fn declare(&mut self, function: Function, arguments: Vec<Value>) -> Checked<()> {
        ensure!(self.look_up(function, &arguments)?.is_none(), "the atom or the name is not new");
        self.unknowns += 1;
        self.enter(function, arguments, Fraction::unknown(self.unknowns).into())
    }

    fn recall(&self, term: Term) -> Option<Value> {
        self.layers().find_map(|known| known.values.get(&term)).cloned()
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
            let values: Option<Vec<_>> = parts.iter().map(|&part| self.recall(part)).collect();
            if let Some(values) = values {
                let Some(value) = self.compute(terms, term, &values)? else { return Ok(None) };
                self.known.values.insert(term, value);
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
            Head::Name(_) => return self.look_up(Function::Variable(term), &[]),
            Head::Defined(_) => return Ok(Some(values[0].clone())),
            Head::Apply("^") => self.arithmetic().power(&values[0], terms.degree(parts))?,
            Head::Apply(operator @ ("+" | "-" | "*" | "/")) => {
                let mut result = values[0].copy(self.work)?;
                for next in &values[1..] {
                    result = if operator == "/" {
                        let Some(next) = self.invert(next, false)? else { return Ok(None) };
                        self.arithmetic().combine(result, "*", &next)
                    } else {
                        self.arithmetic().combine(result, operator, next)
                    }?;
                }
                result
            }
            Head::Apply(word) => return self.look_up(Function::Primitive(word), values),
        };
        Ok(Some(Rc::new(value)))
    }

    fn mentions(&self, value: &Fraction, unknown: u32) -> Checked<bool> {
        let below = value.below.iter().map(|&place| &self.divisors[place]);
        let mut monomials = below.chain([&value.numerator]).flat_map(|part| part.0.keys());
        self.work
            .spend(50 + monomials.clone().map(|monomial| 5 + monomial.len()).sum::<usize>(), 4)?;
        Ok(monomials.any(|monomial| monomial.contains(&unknown)))
    }

    /// The value with another in the place of an unknown. A divisor that becomes 0 is absurd.
    fn image(&mut self, value: &Value, unknown: u32, by: &Fraction) -> Checked<Value> {
        if !self.mentions(value, unknown)? {
            return Ok(value.clone());
        }
        let mut image = self.arithmetic().substitute(&value.numerator, unknown, by)?;
        for &place in &value.below {
            let divisor = self.arithmetic().substitute(&self.divisors[place], unknown, by)?;
            let reciprocal = self.invert(&divisor.into(), true)?;
            self.is_absurd |= reciprocal.is_none();
            image = self.arithmetic().combine(image, "*", &reciprocal.unwrap_or_default())?;
        }
        Ok(image.into())
    }

    /// Rewrites all that is known, with a value in the place of an unknown that equals it.
    pub(super) fn replace(&mut self, old: &Fraction, by: &Fraction) -> Checked<()> {
        let unknown = match (&Vec::from_iter(&old.numerator.0)[..], &old.below[..]) {
            ([(monomial, value)], []) if monomial.len() == 1 && value.is_one() => monomial[0],
            _ => return Err(fault!(Unjustified: "only a single unknown can be replaced")),
        };
        ensure!(!self.mentions(by, unknown)?, "the replacement has the unknown in it");
        let truths = HashMap::from_iter(self.layers().flat_map(|known| known.truths.clone()));
        self.work.spend(truths.len(), 100)?;
        let facts = Vec::from_iter(self.all(|known| &known.facts)?.cloned());
        let entries = Vec::from_iter(self.all(|known| &known.entries)?.cloned());
        (self.outer, self.known) = (None, Known { truths, ..Known::default() });

        // The images of the divisors are listed first.
        let mut outdated = Vec::new();
        for place in 0..self.divisors.len() {
            let reciprocal = Fraction { numerator: Polynomial::one(), below: vec![place] }.into();
            if !Rc::ptr_eq(&self.image(&reciprocal, unknown, by)?, &reciprocal) {
                outdated.push(place);
            }
        }
        for (_, Entry { function, arguments, value }) in entries.into_iter().rev() {
            let images = arguments.iter().map(|argument| self.image(argument, unknown, by));
            let (images, value) =
                (images.collect::<Checked<_>>()?, self.image(&value, unknown, by)?);
            self.enter(function, images, value)?;
        }
        for (_, (value, signs)) in facts.into_iter().rev() {
            self.image(&value, unknown, by).and_then(|image| self.assume(image, signs))?;
        }
        // The old ones keep their places as 0, which divides nothing.
        for place in outdated {
            Rc::make_mut(&mut self.divisors)[place] = Polynomial::default();
        }
        Ok(())
    }
}
