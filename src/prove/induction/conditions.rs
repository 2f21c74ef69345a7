//! Splits a proposition where a condition on its whole variables changes.

use super::inductor::{Inductor, Proved};
use super::plan::Instance;
use super::proposition::{Context, Proposition};
use super::quantity::{Name, Quantity};
use super::ring::Ring;
use super::setback::{Attempted, OrStuck, Setback};
use crate::Rational;
use crate::number::Relation;

/// That a linear form is not negative, as a bound on its last variable.
pub(super) struct Boundary {
    pub(super) variable: Name,
    pub(super) side: Relation,
    pub(super) end: Quantity,
}

impl Ring {
    pub(super) fn boundary(&mut self, form: &Quantity) -> Attempted<Boundary> {
        let value = self.value(form)?;
        let linear = value.as_polynomial().or_stuck()?;
        let index = *linear.variables().last().or_stuck()?;
        let slope = linear.coefficient_in(index, 1).as_constant().or_stuck()?;
        let root = linear.coefficient_in(index, 0).scale(&(-Rational::ONE / &slope));
        let side = if slope.is_positive() { Relation::AtLeast } else { Relation::AtMost };
        let end = match root.as_constant() {
            Some(root) if slope.is_positive() => root.ceil().into(),
            Some(root) => root.floor().into(),
            None => self.quantity(&root.into())?,
        };
        self.context.is_whole(&end).or_stuck()?;
        Ok(Boundary { variable: self.context.variables[index].name.clone(), side, end })
    }
}

/// The part of a context in which a linear form is not negative.
fn narrowed(context: &Context, form: &Quantity) -> Attempted<Context> {
    let mut ring = Ring::new(context);
    let Ok(Boundary { variable, side, end }) = ring.boundary(form) else {
        let mut narrower = context.clone();
        narrower.hypotheses.insert(0, form.to_zero(Relation::AtLeast));
        return Ok(narrower);
    };
    if let Some(old) = context.end(&variable, side) {
        (ring.truth(&end.compared(side, old))? == Some(true)).or_stuck()?;
    }
    Ok(context.with_end(&variable, side, &end))
}

impl Inductor<'_> {
    pub(super) fn by_cases(
        &mut self,
        proposition: &Proposition,
        hints: &[Instance],
        form: &Quantity,
    ) -> Proved {
        let context = &proposition.context;
        let opposite = Quantity::from(-1) - form;
        let parts = match narrowed(context, form)
            .and_then(|it| Ok([it, narrowed(context, &opposite)?]))
        {
            // Which end is the tighter depends on an earlier variable.
            Err(Setback::Depends(earlier)) => return self.by_cases(proposition, hints, &earlier),
            parts => parts?,
        };
        let mut lemmas = Vec::new();
        for part in parts {
            lemmas.push(Instance::of(&self.lemma(&part.claims(proposition.goal.clone()), hints)?));
        }
        self.deduce(proposition, &[], &lemmas)
    }
}
