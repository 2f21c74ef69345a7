//! Derivatives, and the mean value theorem.

use std::mem::take;

use super::derivation::{Rise, Step};
use super::image::Image;
use super::region::{Ground, Region, condition};
use super::signs::Condition;
use super::symbols::{Atom, Primitive};
use crate::number::{Field, Relation};
use crate::poly::{Polynomial, RationalFunction};

impl Region {
    /// The derivative in a variable, if it can be shown to exist throughout the region.
    pub(super) fn derivative(
        &mut self,
        value: &RationalFunction,
        variable: usize,
    ) -> Option<RationalFunction> {
        self.work.spend(1)?;
        let (numerator, denominator) = value.parts().ok()?;
        // (n / Π dᵏ)′ = (n′ − n·Σ k·d′/d) / Π dᵏ.
        let mut slope = self.slope_of_polynomial(numerator, variable)?;
        let mut reciprocal = RationalFunction::constant(1);
        for (factor, &exponent) in denominator {
            let inverse = self.divide(&Field::constant(1), &factor.clone().into())?;
            let change = self.slope_of_polynomial(factor, variable)? * &inverse;
            slope = slope
                - change * RationalFunction::from(numerator.scale(&i64::from(exponent).into()));
            reciprocal = reciprocal * inverse.pow(exponent.into()).ok()?;
        }
        (slope * reciprocal).normalised().within_limits().ok()
    }

    fn slope_of_polynomial(
        &mut self,
        polynomial: &Polynomial,
        variable: usize,
    ) -> Option<RationalFunction> {
        let mut slope = RationalFunction::from(polynomial.derivative(variable));
        for (index, atom) in self.symbols.atoms_in(&polynomial.clone().into()) {
            if self.symbols.under(&atom.argument).contains(&variable) {
                let inner = self.derivative(&atom.argument, variable)?;
                let outer = self.slope_of_atom(index, &atom)?;
                slope =
                    slope + RationalFunction::from(polynomial.derivative(index)) * outer * inner;
            }
        }
        Some(slope.normalised())
    }

    /// The derivative of an atom in its argument.
    fn slope_of_atom(
        &mut self,
        index: usize,
        Atom { function, argument }: &Atom,
    ) -> Option<RationalFunction> {
        let own = RationalFunction::variable(index);
        let one = RationalFunction::constant(1);
        match function {
            Primitive::Exp => Some(own),
            Primitive::Log => self.divide(&one, argument),
            Primitive::Root(degree) => {
                self.divide(&own, &(argument * &RationalFunction::constant((*degree).into())))
            }
            Primitive::Sin => self.apply(Primitive::Cos, argument),
            Primitive::Cos => Some(-&self.apply(Primitive::Sin, argument)?),
            Primitive::Atan => self.divide(&one, &(&one + &(argument * argument))),
        }
    }

    /// Shows that a function, with its variable at the upper end less its value at the lower one,
    /// stands in the relation to 0, and returns that condition. The ends may hold any symbols, the
    /// variable too, and must be known to be in order. A strict relation is weakened unless they are
    /// known to differ.
    ///
    /// The method gets a region with one more variable, which lies strictly between the ends. It
    /// gets that variable too, and must come to know the condition on the function's slope there.
    pub(super) fn by_slope(
        &mut self,
        function: &RationalFunction,
        variable: usize,
        ends: [&RationalFunction; 2],
        relation: Relation,
        method: impl FnOnce(&mut Self, &Condition, usize) -> Option<()>,
    ) -> Option<Condition> {
        let ends = ends.map(RationalFunction::normalised);
        ends.iter().try_for_each(|end| self.admit(end))?;
        let order = condition(&(&ends[1] - &ends[0]), Relation::AtLeast)?;
        self.knows(&order).then_some(())?;

        let shared = self.symbols.len();
        let mut inner = self.scope();
        inner.witness = None;
        let moving = inner.declare(&format!("t[[{shared}]]")).ok()?;
        let gaps = [&moving - &ends[0], &ends[1] - &moving];
        let first_gap = inner.facts.len();
        for gap in &gaps {
            inner.learn(&condition(gap, Relation::AtLeast)?, Ground::Assumed);
        }
        let function = inner.substitute(function, [(variable, moving)])?;
        let definition = take(&mut inner.steps);
        for (fact, _) in &mut inner.facts[first_gap..first_gap + gaps.len()] {
            *fact = fact.with(Relation::Greater);
            inner.signs.learn(fact);
        }
        let symbols = inner.symbols.clone();
        let slope = condition(&inner.derivative(&function, shared)?, relation)?;
        if !inner.knows(&slope) {
            method(&mut inner, &slope, shared).filter(|()| inner.knows(&slope))?;
        }

        let mut at = |end: &RationalFunction| {
            Image::new(&symbols, shared, [(shared, end.clone())]).of(self, &function)
        };
        let change = at(&ends[1])? - at(&ends[0])?;
        let weakened = match relation {
            _ if self.knows(&order.with(Relation::Greater)) => relation,
            Relation::Greater => Relation::AtLeast,
            Relation::Less => Relation::AtMost,
            weak => weak,
        };
        let fact = condition(&change.normalised(), weakened)?;
        let rise = Rise {
            variable: shared,
            ends,
            function,
            symbols,
            relation,
            definition,
            slope: inner.steps,
        };
        self.record(Step::Rises(rise.into()));
        self.learn(&fact, Ground::Derived);
        Some(fact)
    }
}
