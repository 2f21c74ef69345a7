//! Guesses the total of a series from the start of a piece of its range up to k.
//!
//! Best is a closed form. Next best are series whose terms have no whole variable but the index, as
//! such a series grows by one term when n does: Σ (n − k)/k is n·H(k) − k, and Σ 1/(n + k) is
//! H(n + k) − H(n).

use itertools::Itertools;

use super::proposition::Context;
use super::quantity::{Fold, Name, Quantity, Series};
use super::ring::Ring;
use super::samples::exactly;
use super::setback::{Attempted, OrStuck, optional};
use super::spelling::{by_powers, over, product_of};
use super::telescope::telescope;
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::{Factors, Polynomial, RationalFunction, Work};

const FACTORING_STEPS: u64 = 200_000;
/// An index that is seen below this may have no lower bound.
const LOWEST_START: i64 = -40;

pub(super) struct Piece {
    ring: Ring,
    name: Name,
    index: usize,
    from: Quantity,
    fold: Fold,
    term: RationalFunction,
}

/// A new index: the old one or its negative, and an offset.
struct Reindexing {
    image: Quantity,
    is_rising: bool,
    /// The old index, by the new one under the same name.
    inverse: Quantity,
}

fn sum(terms: impl IntoIterator<Item = Quantity>) -> Option<Quantity> {
    terms.into_iter().reduce(|a, b| a + b)
}

impl Piece {
    /// The index is the last variable of the context.
    pub(super) fn new(
        context: &Context,
        name: &Name,
        fold: Fold,
        term: &Quantity,
    ) -> Attempted<Self> {
        let mut ring = Ring::new(context);
        let term = ring.value(term)?;
        let from = context.end(name, Relation::AtLeast).or_stuck()?.clone();
        Ok(Self {
            index: ring.index_of(name),
            ring: ring.into_generic(),
            name: name.clone(),
            from,
            fold,
            term,
        })
    }

    fn variable(&self) -> Quantity {
        Quantity::variable(&self.name)
    }

    pub(super) fn as_series(&self, term: &Quantity) -> Quantity {
        Series::new(
            self.fold,
            self.name.clone(),
            [self.from.clone(), self.variable()],
            term.clone(),
        )
        .into()
    }

    /// The best first. Any of them may lack a value somewhere.
    pub(super) fn totals(&mut self) -> Attempted<Vec<Quantity>> {
        let term = self.term.clone();
        if self.fold == Fold::Product {
            return Ok(Vec::from_iter(optional(self.factorials(&term))?));
        }
        let mut totals = Vec::new();
        if let Some(total) = optional(self.antidifference(&term))? {
            let first = self.ring.tidy(&term)?.at(&self.name, &self.from);
            totals.push(&total - total.at(&self.name, &self.from.plus(-1)));
            totals.push(&total - total.at(&self.name, &self.from) + first);
        }
        totals.extend(optional(self.separated(&term))?);
        Ok(totals)
    }

    /// What grows by the term as the index comes to it.
    fn antidifference(&mut self, term: &RationalFunction) -> Attempted<Quantity> {
        let found = telescope(&mut self.ring, &self.name, std::slice::from_ref(term))?;
        self.ring.tidy(&(found.antidifference.divide(&found.weights[0])? + term).normalised())
    }

    fn moves(&self, generator: usize) -> bool {
        self.ring.moves(generator, &self.name)
    }

    /// Whether it has a whole variable other than the index.
    fn is_outer(&self, generator: usize) -> bool {
        self.ring
            .context
            .wholes()
            .any(|name| *name != self.name && self.ring.moves(generator, name))
    }

    fn is_moving(&self, polynomial: &Polynomial) -> bool {
        polynomial.variables().into_iter().any(|it| self.moves(it))
    }

    /// Whether the other whole variables can be taken out of the sum.
    fn is_separable(&self, term: &RationalFunction) -> bool {
        let is_mixed = |factor: &Polynomial| {
            self.is_moving(factor) && factor.variables().into_iter().any(|it| self.is_outer(it))
        };
        let generators = term.variables().into_iter().map(Polynomial::variable);
        term.parts().is_ok_and(|(_, below)| {
            !below.keys().cloned().chain(generators).any(|it| is_mixed(&it))
        })
    }

    /// The form, or its negative if that is the positive one, as a new index.
    fn reindexing(&self, form: &RationalFunction) -> Option<Reindexing> {
        let is_negative = self.ring.is_natural(form).ok()? == Some(false);
        let form = if is_negative { (-form).normalised() } else { form.clone() };
        let linear = form.as_polynomial().filter(|_| self.ring.is_linear(&form))?;
        let slope = linear
            .coefficient_in(self.index, 1)
            .as_constant()
            .filter(|it| it.abs() == Rational::ONE)?;
        let inverse =
            (Polynomial::variable(self.index) - linear.coefficient_in(self.index, 0)).scale(&slope);
        let image = self.ring.quantity(&form).ok().filter(|it| self.ring.context.is_whole(it))?;
        Some(Reindexing {
            image,
            is_rising: slope.is_positive(),
            inverse: self.ring.quantity(&inverse.into()).ok()?,
        })
    }

    /// The divisors, if the term is a rational function whose poles are at integers.
    fn poles(&self, term: &RationalFunction) -> Option<Vec<(RationalFunction, u32)>> {
        term.variables().into_iter().all(|it| it == self.index || !self.moves(it)).then_some(())?;
        let moving = term.parts().ok()?.1.iter().filter(|(factor, _)| self.is_moving(factor));
        let poles = moving
            .map(|(factor, &exponent)| (RationalFunction::from(factor.clone()), exponent))
            .collect_vec();
        poles.iter().all(|(factor, _)| self.reindexing(factor).is_some()).then_some(poles)
    }

    fn partial_fractions(&mut self, term: &RationalFunction) -> Attempted<Vec<RationalFunction>> {
        let mut rest = term.clone();
        let mut fractions = Vec::new();
        for (factor, order) in self.poles(term).unwrap_or_default() {
            let root = self.reindexing(&factor).or_stuck()?.inverse.at(&self.name, &0.into());
            for exponent in (1..=order).rev() {
                let power = factor.pow(exponent.into())?;
                let residue = self.ring.at(&(&rest * &power).normalised(), &self.name, &root)?;
                let fraction = residue.divide(&power)?.normalised();
                rest = (rest - &fraction).normalised();
                fractions.push(fraction);
            }
        }
        fractions.push(rest);
        Ok(fractions)
    }

    fn separated(&mut self, term: &RationalFunction) -> Attempted<Quantity> {
        let mut parts = Vec::new();
        if self.is_separable(term) {
            parts = self.partial_fractions(term)?;
        } else {
            for (powers, coefficient) in by_powers(term, |it| it != self.index && self.moves(it))? {
                parts.append(
                    &mut self
                        .partial_fractions(&(coefficient * product_of(&powers)?).normalised())?,
                );
            }
        }
        let zero = RationalFunction::constant(0);
        let mut totals = Vec::new();
        let mut rest = zero.clone();
        for part in parts.into_iter().filter(|part| *part != zero) {
            match optional(self.reindexed(&part))? {
                Some(total) => totals.push(total),
                None => rest = (rest + part).normalised(),
            }
        }
        if rest != zero {
            let (factor, inner) = self.with_factor_outside(&rest)?;
            if factor != 1.into() || !totals.is_empty() {
                totals.push(factor * self.as_series(&inner));
            }
        }
        sum(totals).or_stuck()
    }

    /// Takes out a factor such as n! that has no index, if that leaves fewer variables.
    fn with_factor_outside(&mut self, term: &RationalFunction) -> Attempted<(Quantity, Quantity)> {
        let whole = self.ring.tidy(term)?;
        let groups =
            by_powers(term, |it| !self.moves(it) && self.ring.generators[it].series.is_some())?;
        if let [(powers, inner)] = &groups[..]
            && let inner = self.ring.tidy(inner)?
            && inner.variables().len() < whole.variables().len()
        {
            return Ok((self.ring.tidy(&product_of(powers)?)?, inner));
        }
        Ok((1.into(), whole))
    }

    /// Sums a term under an index in which it is separable.
    fn reindexed(&mut self, term: &RationalFunction) -> Attempted<Quantity> {
        let mut forms = self
            .poles(term)
            .unwrap_or_default()
            .into_iter()
            .map(|(factor, _)| factor)
            .collect_vec();
        forms.push(RationalFunction::variable(self.index));
        forms.extend(term.parts()?.1.keys().cloned().map(RationalFunction::from));
        let generators = term
            .variables()
            .into_iter()
            .map(|it| self.ring.generators[it].quantity.clone())
            .collect_vec();
        for part in generators.iter().flat_map(|it| it.descendants().into_iter().rev()) {
            forms.extend(
                self.ring.context.is_whole(part).then(|| self.ring.value(part)).transpose()?,
            );
        }
        for reindexing in
            forms.iter().unique().filter_map(|form| self.reindexing(form)).collect_vec()
        {
            let moved = self.ring.at(term, &self.name, &reindexing.inverse)?;
            if self.is_separable(&moved) {
                return self.linearly(&moved, &reindexing);
            }
        }
        None.or_stuck()
    }

    /// Takes what has other whole variables out of the sum.
    fn linearly(
        &mut self,
        term: &RationalFunction,
        reindexing: &Reindexing,
    ) -> Attempted<Quantity> {
        let (above, below) = term.parts()?;
        let (moving, fixed): (Factors, Factors) =
            below.clone().into_iter().partition(|(it, _)| self.is_moving(it));
        let mut totals = Vec::new();
        for (powers, inner) in by_powers(&over(above.clone(), &moving)?, |it| self.is_outer(it))? {
            let scale = inner.parts()?.0.primitive().0;
            let factor = over(scale.clone().into(), &fixed)? * product_of(&powers)?;
            let total = self.of_plain(&inner.divide(&scale.into())?.normalised(), reindexing)?;
            totals.push(match self.ring.tidy(&factor.normalised())? {
                factor if factor == 1.into() => total,
                factor => factor * total,
            });
        }
        sum(totals).or_stuck()
    }

    /// The value at the last of the new indices, and before the first.
    fn ends(&self, Reindexing { image, is_rising, .. }: &Reindexing) -> [Quantity; 2] {
        let first = image.at(&self.name, &self.from);
        if *is_rising { [image.clone(), first.plus(-1)] } else { [first, image.plus(-1)] }
    }

    /// For a term that has no whole variable but the index.
    fn of_plain(
        &mut self,
        term: &RationalFunction,
        reindexing: &Reindexing,
    ) -> Attempted<Quantity> {
        let [last, before] = self.ends(reindexing);
        let context = self.ring.context.clone();
        if let Some(total) = optional(self.antidifference(term))? {
            let total = total.at(&self.name, &last) - total.at(&self.name, &before);
            if context
                .trimmed(&self.name, Relation::AtLeast, -1)
                .seems(&total.compared(Relation::Equal, &total))
            {
                return Ok(total);
            }
        }
        let body = self.ring.tidy(term)?;
        let lowest =
            context.lattice().iter().filter_map(|point| exactly(&reindexing.image, point)).min();
        let lowest = lowest.filter(|it| *it > LOWEST_START.into()).or_stuck()?;
        // Series that all start at 1 are the same series.
        let earlier = (1..-LOWEST_START)
            .take_while(|&it| lowest > it.into())
            .map(|it| body.at(&self.name, &it.into()));
        let has_earlier =
            earlier.into_iter().all(|it| context.seems(&it.compared(Relation::Equal, &it)));
        let start = Quantity::from(if has_earlier { lowest.min(Rational::ONE) } else { lowest });

        let letter = Name::from("i");
        let index = if body.has(&letter) { self.name.clone() } else { letter };
        let body = body.at(&self.name, &Quantity::variable(&index));
        let up_to = |end| {
            Quantity::from(Series::new(
                Fold::Sum,
                index.clone(),
                [start.clone(), end],
                body.clone(),
            ))
        };
        let before = self.ring.simplified(&before)?;
        Ok(if before == start.plus(-1) { up_to(last) } else { up_to(last) - up_to(before) })
    }

    /// A product of linear factors, by factorials and powers.
    fn factorials(&mut self, term: &RationalFunction) -> Attempted<Quantity> {
        let (above, below) = term.parts()?;
        let (constant, above) = above.factors(&Work::new(FACTORING_STEPS));
        let factors = above.iter().map(|(it, &power)| (it, i64::from(power)));
        let mut base = RationalFunction::from(constant);
        let mut total = Quantity::from(1);
        for (factor, exponent) in
            factors.chain(below.iter().map(|(it, &power)| (it, -i64::from(power))))
        {
            let mut value = RationalFunction::from(factor.clone());
            if self.is_moving(factor) {
                let reindexing = self.reindexing(&value).or_stuck()?;
                let [last, before] =
                    self.ends(&reindexing).map(|end| Quantity::call("factorial", [end]));
                total = total * Quantity::call("^", [last / before, exponent.into()]);
                value = value.divide(&self.ring.value(&reindexing.image)?)?;
            }
            base = (base * value.pow(exponent)?).normalised();
        }
        if base != Field::constant(1) {
            total = total
                * Quantity::call(
                    "power",
                    [self.ring.tidy(&base)?, (self.variable() - &self.from).plus(1)],
                );
        }
        self.ring.simplified(&total)
    }
}
