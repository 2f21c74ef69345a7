//! Polynomials, and quotients whose denominators are products of given polynomials.

use super::*;

/// The variables of a monomial from the greatest down, each as often as its exponent says. The
/// order of such lists is a monomial order.
type Monomial = Vec<u32>;

/// No coefficient is zero.
#[derive(Clone, Default)]
pub(super) struct Polynomial(pub(super) BTreeMap<Monomial, Number>);

impl Polynomial {
    fn term(monomial: Monomial, value: Number) -> Self {
        Self((!value.is_zero()).then_some((monomial, value)).into_iter().collect())
    }

    pub(super) fn constant(value: Number) -> Self {
        Self::term(vec![], value)
    }

    pub(super) fn one() -> Self {
        Self::constant(Number::one())
    }

    pub(super) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn degree(&self) -> usize {
        self.0.keys().map(Vec::len).max().unwrap_or(0)
    }

    /// The value, if it is a constant other than zero.
    pub(super) fn as_unit(&self) -> Option<&Number> {
        self.0.get(&vec![]).filter(|_| self.0.len() == 1)
    }

    /// Pays for a copy, or for a pass over the terms.
    pub(super) fn pay(&self, work: &Work) -> Checked<()> {
        work.spend(1, self.0.iter().map(|(m, c)| 300 + 20 * m.len() as u64 + work::bits(c)).sum())
    }

    pub(super) fn negated(&self) -> Self {
        Self(self.0.iter().map(|(monomial, value)| (monomial.clone(), -value)).collect())
    }

    /// self += a · b.
    pub(super) fn add_product(&mut self, a: &Self, b: &Self, work: &Work) -> Checked<()> {
        let degree = a.degree() + b.degree();
        check_limit(degree, MAX_DEGREE, "a degree")?;
        work.spend((1 + a.0.len()) * (1 + b.0.len()), 400 + 20 * degree as u64)?;
        for (left, x) in &a.0 {
            for (right, y) in &b.0 {
                let mut monomial = [&left[..], &right[..]].concat();
                monomial.sort_by(|a, b| b.cmp(a));
                let mut value = work.mul(x, y)?;
                match self.0.remove(&monomial) {
                    Some(old) => value = work.add(&value, &old)?,
                    // A new term takes memory, which is scarcer than time.
                    None => work.spend(1, 1000 + value.numer().bits())?,
                }
                self.0.extend((!value.is_zero()).then_some((monomial, value)));
            }
            check_limit(self.0.len(), MAX_TERMS, "terms")?;
        }
        Ok(())
    }

    pub(super) fn times(&self, other: &Self, work: &Work) -> Checked<Self> {
        let mut product = Self::default();
        product.add_product(self, other, work).map(|()| product)
    }

    /// A quotient and a rest, whose leading term is no multiple of the divisor's.
    pub(super) fn divide(&self, divisor: &Self, work: &Work) -> Checked<(Self, Self)> {
        let (mut quotient, mut rest) = (Self::default(), self.pay(work).map(|()| self.clone())?);
        while let Some((top, value)) = rest.0.last_key_value()
            && let Some((lead, lead_value)) = divisor.0.last_key_value()
            && let Some(left) = without(top, lead)
        {
            let step = Self::term(left, work.mul(value, &lead_value.recip())?);
            rest.add_product(&step.negated(), divisor, work)?;
            quotient.add_product(&step, &Self::one(), work)?;
        }
        Ok((quotient, rest))
    }

    /// The quotient, if neither is zero and nothing is left over.
    fn divide_exactly(&self, divisor: &Self, work: &Work) -> Checked<Option<Self>> {
        let [own, other] = [self, divisor].map(|polynomial| polynomial.0.keys().next_back());
        work.spend(10 + own.map_or(0, Vec::len), 20)?;
        if own.zip(other).is_none_or(|(own, other)| without(own, other).is_none()) {
            return Ok(None);
        }
        self.divide(divisor, work).map(|(quotient, rest)| rest.is_zero().then_some(quotient))
    }
}

/// The quotient of two monomials, if it is one.
fn without(monomial: &Monomial, factor: &Monomial) -> Option<Monomial> {
    let mut unmatched = factor.iter().peekable();
    let left = monomial.iter().filter(|v| unmatched.next_if_eq(v).is_none()).copied().collect();
    unmatched.peek().is_none().then_some(left)
}

/// The numerator over a product of powers of the divisors.
#[derive(Clone, Default)]
pub(super) struct Fraction {
    pub(super) numerator: Polynomial,
    /// The places of the divisors, each as often as its exponent says.
    pub(super) below: Vec<usize>,
}

impl Fraction {
    pub(super) fn constant(value: Number) -> Self {
        Self { numerator: Polynomial::constant(value), below: vec![] }
    }

    pub(super) fn unknown(number: u32) -> Self {
        Self { numerator: Polynomial::term(vec![number], One::one()), below: vec![] }
    }

    /// Whether it is a polynomial with integer coefficients in whole unknowns, which are the odd ones.
    pub(super) fn is_whole(&self, work: &Work) -> Checked<bool> {
        self.numerator.pay(work)?;
        let mut terms = self.numerator.0.iter();
        Ok(self.below.is_empty() && terms.all(|(m, c)| c.is_integer() && m.iter().all(u32::is_odd)))
    }

    pub(super) fn copy(&self, work: &Work) -> Checked<Self> {
        work.spend(1 + self.below.len(), 50)?;
        self.numerator.pay(work).map(|()| self.clone())
    }
}

/// Arithmetic at the points where none of these polynomials is zero. None is constant.
pub(super) struct Divisors<'a>(pub(super) &'a [Polynomial], pub(super) &'a Work<'a>);

impl Divisors<'_> {
    fn multiply_out(&self, start: Polynomial, places: &[usize]) -> Checked<Polynomial> {
        places.iter().try_fold(start, |product, &place| product.times(&self.0[place], self.1))
    }

    /// Both numerators, over a common denominator.
    fn align(&self, a: Fraction, b: Fraction) -> Checked<(Fraction, Polynomial)> {
        self.1.spend(a.below.len(), b.below.len() as u64)?;
        let (mut only_a, mut only_b) = (Vec::new(), b.below);
        for place in &a.below {
            match only_b.iter().position(|other| other == place) {
                Some(shared) => drop(only_b.swap_remove(shared)),
                None => only_a.push(*place),
            }
        }
        let numerator = self.multiply_out(a.numerator, &only_b)?;
        let other = self.multiply_out(b.numerator, &only_a)?;
        Ok((Fraction { numerator, below: [a.below, only_b].concat() }, other))
    }

    fn multiply(&self, a: Fraction, b: Fraction) -> Checked<Fraction> {
        let below = [a.below, b.below].concat();
        check_limit(below.len(), MAX_DEGREE, "a degree")?;
        Ok(Fraction { numerator: a.numerator.times(&b.numerator, self.1)?, below })
    }

    pub(super) fn power(&self, base: &Fraction, exponent: usize) -> Checked<Fraction> {
        let one = Fraction::constant(One::one());
        (0..exponent).try_fold(one, |power, _| self.multiply(power, base.clone()))
    }

    /// Divides the divisors out of the numerator, by falling degree, and gives what is left of it.
    /// The fraction is the reciprocal, times that rest unless the rest is a constant.
    pub(super) fn invert(&self, value: Fraction) -> Checked<(Polynomial, Fraction)> {
        let mut rest = value.numerator;
        self.1.spend(self.0.iter().map(|divisor| 1 + divisor.0.len()).sum(), 10)?;
        let (mut places, mut found) = (Vec::from_iter(0..self.0.len()), Vec::new());
        places.sort_by_cached_key(|&place| std::cmp::Reverse(self.0[place].degree()));
        for place in places {
            while let Some(quotient) = rest.divide_exactly(&self.0[place], self.1)? {
                rest = quotient;
                found.push(place);
            }
        }
        let factor = Polynomial::constant(rest.as_unit().map_or(One::one(), Number::recip));
        Ok((rest, Fraction { numerator: self.multiply_out(factor, &value.below)?, below: found }))
    }

    pub(super) fn apply(&self, a: Fraction, operator: &str, b: Fraction) -> Checked<Fraction> {
        let sign = match operator {
            "+" => Polynomial::one(),
            "-" => Polynomial::one().negated(),
            "*" => return self.multiply(a, b),
            _ => {
                let (rest, reciprocal) = self.invert(b)?;
                ensure!(rest.as_unit().is_some(), "a divisor is no product of the listed ones");
                return self.multiply(a, reciprocal);
            }
        };
        let (mut sum, other) = self.align(a, b)?;
        sum.numerator.add_product(&other, &sign, self.1).map(|()| sum)
    }

    /// Applies the operator, and cancels the divisors that the numerator has too.
    pub(super) fn combine(&self, a: Fraction, word: &str, b: &Fraction) -> Checked<Fraction> {
        let Fraction { mut numerator, below: mut places } = self.apply(a, word, b.copy(self.1)?)?;
        places.sort_unstable();
        let mut below = Vec::new();
        for place in places {
            if below.last() != Some(&place)
                && let Some(quotient) = numerator.divide_exactly(&self.0[place], self.1)?
            {
                numerator = quotient;
            } else if !numerator.is_zero() {
                below.push(place);
            }
        }
        Ok(Fraction { numerator, below })
    }

    /// The constant c, other than 0, with a = c · b, if there is one.
    pub(super) fn ratio(&self, a: &Fraction, b: &Fraction) -> Checked<Option<Number>> {
        let (mut a, b) = self.align(a.copy(self.1)?, b.copy(self.1)?)?;
        let (Some(x), Some(y)) = (a.numerator.0.values().next(), b.0.values().next()) else {
            return Ok((a.numerator.is_zero() && b.is_zero()).then(Number::one));
        };
        let ratio = self.1.mul(x, &y.recip())?;
        a.numerator.add_product(&Polynomial::constant(-&ratio), &b, self.1)?;
        Ok(a.numerator.is_zero().then_some(ratio))
    }

    /// A polynomial with a fraction in the place of one variable, by Horner's rule.
    pub(super) fn substitute(&self, p: &Polynomial, old: u32, by: &Fraction) -> Checked<Fraction> {
        p.pay(self.1)?;
        let mut coefficients = vec![Fraction::default(); p.degree() + 1];
        for (monomial, value) in &p.0 {
            let rest = Vec::from_iter(monomial.iter().copied().filter(|&v| v != old));
            coefficients[monomial.len() - rest.len()].numerator.0.insert(rest, value.clone());
        }
        coefficients.into_iter().try_rfold(Fraction::default(), |sum, coefficient| {
            self.combine(self.multiply(sum, by.copy(self.1)?)?, "+", &coefficient)
        })
    }
}
