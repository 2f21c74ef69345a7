//! The case at hand: a set of points, of which some things are known. Each unknown stands for a
//! real function on that set. No listed divisor is 0 on it, each fact holds throughout it, and a
//! term that has a value is defined, and equal to that value, at each of its points.

use std::rc::Rc;

use super::*;

pub(super) type Value = Rc<Fraction>;

/// `None` if it is not known.
pub(super) type Known<T> = Checked<Option<T>>;

/// A primitive function, or a kind of series and its summand. A variable is a function too, of no
/// arguments, with an empty word.
pub(super) type Function = (&'static str, Option<Term>);

/// A function, some arguments, and its value there.
pub(super) type Entry = (Function, Rc<[Value]>, Value);

/// Facts and entries are in the order in which they were made, each after its fingerprint.
#[derive(Clone)]
pub(super) struct Case<'a> {
    facts: Vec<(u64, Value, Signs)>,
    table: Vec<(u64, Entry)>,
    divisors: Rc<Vec<Polynomial>>,
    pub(super) values: HashMap<Term, Value>,
    pub(super) truths: HashMap<Term, bool>,
    pub(super) is_absurd: bool,
    unknowns: u32,
    depth: usize,
    pub(super) work: &'a Work<'a>,
}

impl<'a> Case<'a> {
    pub(super) fn new(work: &'a Work) -> Self {
        let (facts, table, divisors, values, truths, is_absurd) = Default::default();
        Self { facts, table, divisors, values, truths, is_absurd, unknowns: 0, depth: 0, work }
    }

    /// A copy for a subproof. A deep one costs more, since those around it take memory too.
    pub(super) fn inner(&self) -> Checked<Self> {
        check_limit(self.depth + 1, MAX_NESTING, "nesting")?;
        let size = self.facts.len() + self.table.len() + self.values.len() + self.truths.len();
        self.work.spend(20 + size, 20 + 4 * self.depth as u64)?;
        Ok(Self { depth: self.depth + 1, ..self.clone() })
    }

    pub(super) fn arithmetic(&self) -> Divisors<'_> {
        Divisors(&self.divisors, self.work)
    }

    /// The fingerprint of some values. It pays for a search too.
    fn key(&self, values: &[Value]) -> Checked<u64> {
        self.work.spend(100 + self.facts.len() + self.table.len(), 2)?;
        values.iter().map(|value| fingerprint::of(value, &self.arithmetic())).sum()
    }

    pub(super) fn signs(&self, value: &Value) -> Checked<Signs> {
        if value.numerator.is_zero() || value.numerator.degree() == 0 && value.below.is_empty() {
            return Ok(value.numerator.as_unit().map_or(ZERO, sign));
        }
        let key = self.key(std::slice::from_ref(value))?;
        // With no points there are no signs, and every comparison holds.
        let mut known = if self.is_absurd { 0 } else { ANY };
        for (_, other, signs) in self.facts.iter().filter(|fact| fact.0 == key) {
            let Some(ratio) = self.arithmetic().ratio(value, other)? else { continue };
            known &= if ratio.is_positive() { *signs } else { signs::negated(*signs) };
        }
        Ok(known)
    }

    pub(super) fn assume(&mut self, value: Value, signs: Signs) -> Checked<()> {
        let known = self.signs(&value)?;
        self.is_absurd |= known & signs == 0;
        if known & signs != known {
            self.facts.push((fingerprint::of(&value, &self.arithmetic())?, value, signs));
        }
        Ok(())
    }

    /// The reciprocal of a value, if it is known not to be 0, or the caller knows that.
    pub(super) fn invert(&mut self, value: &Value, is_safe: bool) -> Known<Value> {
        let (rest, mut reciprocal) = self.arithmetic().invert(value.copy(self.work)?)?;
        if rest.degree() == 0 || !is_safe && self.signs(value)? & ZERO != 0 {
            return Ok(rest.as_unit().map(|_| reciprocal.into()));
        }
        check_limit(self.divisors.len() + 1, MAX_DIVISORS, "divisors")?;
        self.divisors.iter().try_for_each(|divisor| divisor.pay(self.work))?;
        reciprocal.below.push(self.divisors.len());
        Rc::make_mut(&mut self.divisors).push(rest);
        Ok(Some(reciprocal.into()))
    }

    /// The value in the earliest entry for the function at these arguments.
    pub(super) fn look_up(&self, function: Function, arguments: &[Value]) -> Known<Value> {
        let wanted = (self.key(arguments)?, function, arguments.len());
        for (key, (function, listed, value)) in &self.table {
            let mut is_same = (*key, *function, listed.len()) == wanted;
            for (a, b) in arguments.iter().zip(if is_same { &listed[..] } else { &[] }) {
                is_same &= self.arithmetic().ratio(a, b)?.is_some_and(|ratio| ratio.is_one());
            }
            if is_same {
                return Ok(Some(value.clone()));
            }
        }
        Ok(None)
    }

    pub(super) fn enter(&mut self, entry: Entry) -> Checked<()> {
        self.key(&entry.1).map(|key| self.table.push((key, entry)))
    }

    /// Gives a new unknown to a function at some arguments, which must be in its domain.
    pub(super) fn declare(&mut self, of: Function, at: &[Value], is_whole: bool) -> Checked<Value> {
        ensure!(self.look_up(of, at)?.is_none(), "the atom or the name is not new");
        self.unknowns += 2;
        let unknown = Value::new(Fraction::unknown(self.unknowns + u32::from(is_whole)));
        self.enter((of, at.into(), unknown.clone())).map(|()| unknown)
    }

    /// The value with another in the place of an unknown. A divisor that becomes 0 is absurd.
    fn image(&mut self, value: &Value, unknown: u32, by: &Fraction) -> Checked<Value> {
        let below = value.below.iter().map(|&place| &self.divisors[place]);
        let monomials = below.chain([&value.numerator]).flat_map(|part| part.0.keys());
        self.work.spend(monomials.clone().map(|monomial| 20 + monomial.len()).sum(), 4)?;
        if !monomials.flatten().any(|&other| other == unknown) {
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
        // The images of the divisors are listed first. The old ones stay, and are still not 0.
        for place in 0..self.divisors.len() {
            let reciprocal = Fraction { numerator: Polynomial::one(), below: vec![place] };
            self.image(&reciprocal.into(), unknown, by)?;
        }
        for (_, (function, arguments, value)) in std::mem::take(&mut self.table) {
            let mut image = |value| self.image(value, unknown, by);
            let arguments = arguments.iter().map(&mut image).collect::<Checked<_>>()?;
            image(&value).and_then(|value| self.enter((function, arguments, value)))?;
        }
        for (_, value, signs) in std::mem::take(&mut self.facts) {
            self.image(&value, unknown, by).and_then(|image| self.assume(image, signs))?;
        }
        self.values = HashMap::new();
        Ok(())
    }
}
