//! Rewrites series in normal form, with a lemma for each.
//!
//! A range is cut wherever a `max` or an `if` in the term changes. On each piece the total up to k
//! has a closed form, or a form with simpler series, which an induction on k confirms.

use itertools::Itertools;

use super::application::as_integer;
use super::closed_forms::Piece;
use super::conditions::Boundary;
use super::inductor::Inductor;
use super::plan::{Instance, Plan};
use super::proposition::{Context, Variable};
use super::quantity::{Assertion, Form, Name, Quantity, Series};
use super::ring::Ring;
use super::setback::{Attempted, OrStuck, Setback, optional};
use crate::number::Relation;

const PIECES: usize = 16;
/// A series of constant length is written out up to this one, and left alone up to the next.
const WRITTEN_OUT: i64 = 12;
const LEFT_ALONE: i64 = 1000;

/// The total of a series so far, and the lemmas that show it.
#[derive(Clone)]
struct Progress {
    total: Option<Quantity>,
    lemmas: Vec<Instance>,
}

impl Progress {
    fn total_with(&self, series: &Series, more: &Quantity) -> Quantity {
        let joined = |total: &Quantity| total.joined(series.summand.fold.operator(), more);
        self.total.as_ref().map_or_else(|| more.clone(), joined)
    }
}

impl Inductor<'_> {
    pub(super) fn rewritten_sides(
        &mut self,
        context: &Context,
        assertion: &Assertion,
        lemmas: &mut Vec<Instance>,
    ) -> Attempted<Assertion> {
        let is_identity = matches!(assertion, Assertion::Compare(_, Relation::Equal, _));
        let sides = assertion.sides().into_iter().map(|side| {
            let rewritten = self.rewritten(context, side, lemmas)?;
            if is_identity || rewritten == *side {
                return Ok(rewritten);
            }
            // Bounds on a series would not cancel where the series itself does.
            let short = Ring::new(context).simplified(&rewritten).ok();
            Ok(short
                .filter(|it| context.seems(&it.compared(Relation::Equal, &rewritten)))
                .unwrap_or(rewritten))
        });
        let mut sides = sides.collect::<Attempted<Vec<_>>>()?.into_iter();
        Ok(assertion.with_sides(&mut |_| sides.next().expect("there is one for each")))
    }

    /// An equal quantity. The lemmas that show it to be are added to the list.
    fn rewritten(
        &mut self,
        context: &Context,
        quantity: &Quantity,
        lemmas: &mut Vec<Instance>,
    ) -> Attempted<Quantity> {
        if !quantity.has_sequence() {
            return Ok(quantity.clone());
        }
        if let Form::Series(series) = quantity.form() {
            let Some(mut found) = optional(self.normal_form(context, series))? else {
                return Ok(quantity.clone());
            };
            lemmas.append(&mut found.lemmas);
            return Ok(found.total.unwrap_or_else(|| series.summand.fold.neutral().into()));
        }
        if let Form::If(condition, then, otherwise) = quantity.form()
            && let Some(truth) = Ring::new(context).truth(condition)?
        {
            return self.rewritten(context, if truth { then } else { otherwise }, lemmas);
        }
        let parts = quantity.parts().into_iter().map(|part| self.rewritten(context, part, lemmas));
        let mut parts = parts.collect::<Attempted<Vec<_>>>()?.into_iter();
        Ok(quantity.with_parts(&mut |_| parts.next().expect("there is one for each")))
    }

    /// It is stuck if the series is best left as it is.
    fn normal_form(&mut self, context: &Context, series: &Series) -> Attempted<Progress> {
        self.may_go_on()?;
        let mut ring = Ring::new(context);
        let mut simplified = |end: &Quantity| match end.parts().is_empty() {
            true => Ok(end.clone()),
            false => ring.simplified(end),
        };
        let series = &series.between(&simplified(&series.from)?, &simplified(&series.to)?);
        let mut progress = Progress { total: None, lemmas: Vec::new() };
        let length = ring.value(&(&series.to - &series.from).plus(1))?;
        if as_integer(&length).is_some_and(|length| (WRITTEN_OUT..=LEFT_ALONE).contains(&length)) {
            return Err(Setback::Stuck);
        }
        if ring.is_natural(&length)? == Some(false) {
            return Ok(progress);
        }

        let index = context.fresh(&series.summand.index);
        let mut pending = vec![[series.from.clone(), series.to.clone()]];
        for _ in 0..PIECES {
            let Some([from, to]) = pending.pop() else { return Ok(progress) };
            let is_whole_range = pending.is_empty() && progress.total.is_none();
            match self.advance(context, series, &index, [&from, &to], &progress, is_whole_range) {
                Err(Setback::Depends(form)) if form.has(&index) => {
                    let Boundary { side, end, .. } =
                        Ring::generic(&context.with_range(&index, &from, Some(&to)))
                            .boundary(&form)?;
                    let cut = if side == Relation::AtMost { end } else { end.plus(-1) };
                    let is_inside = [
                        cut.compared(Relation::AtLeast, &from.plus(-1)),
                        cut.compared(Relation::AtMost, &to),
                    ];
                    (ring.truth(&Assertion::All(is_inside.into()))? == Some(true)).or_stuck()?;
                    pending.extend([[cut.plus(1), to], [from, cut]]);
                }
                advanced => progress = advanced?,
            }
        }
        Err(Setback::Stuck)
    }

    /// Takes the total to the end of one more piece.
    fn advance(
        &mut self,
        context: &Context,
        series: &Series,
        index: &Name,
        [from, to]: [&Quantity; 2],
        progress: &Progress,
        is_whole_range: bool,
    ) -> Attempted<Progress> {
        let mut outer = Ring::new(context);
        let mut progress = progress.clone();
        if let Some(length @ ..WRITTEN_OUT) = as_integer(&outer.value(&(to - from).plus(1))?) {
            for step in 0..length {
                let term = self.rewritten(
                    context,
                    &series.term_at(&from.plus(step)),
                    &mut progress.lemmas,
                )?;
                progress.total = Some(progress.total_with(series, &term));
            }
            return Ok(progress);
        }
        let inner = context.with_range(index, from, Some(to));
        if inner.lattice().is_empty() {
            return Ok(progress);
        }
        let variable = Quantity::variable(index);
        let mut lemmas = Vec::new();
        let term = self.rewritten(&inner, &series.term_at(&variable), &mut lemmas)?;
        let term = self.with_products(&inner, index, &term, &mut lemmas);
        let so_far = Quantity::from(series.between(&series.from, &variable));
        let is_as_it_was = is_whole_range && lemmas.is_empty();

        let mut piece = Piece::new(&inner, index, series.summand.fold, &term)?;
        let unchanged = piece.as_series(&term);
        let totals = piece.totals()?.into_iter().chain((!is_as_it_was).then_some(unchanged));
        for (total, start) in totals.cartesian_product([from.plus(-1), from.clone()]) {
            let total = progress.total_with(series, &total);
            if total == so_far {
                return (!is_whole_range)
                    .then(|| Progress { total: Some(total.at(index, to)), ..progress })
                    .or_stuck();
            }
            let lemma = context
                .with_range(index, &start, Some(to))
                .claims(so_far.compared(Relation::Equal, &total));
            if !lemma.context.seems(&lemma.goal)
                || outer.truth(&start.compared(Relation::AtMost, to))? != Some(true)
            {
                continue;
            }
            let plan = Plan::citing(progress.lemmas.iter().chain(&lemmas)).stepping(index);
            let Ok(lemma) = self.remembered(&lemma, |this| this.follow(&lemma, &plan)) else {
                continue;
            };
            return Ok(Progress {
                total: Some(total.at(index, to)),
                lemmas: vec![Instance::of(&lemma).at(index, to)],
            });
        }
        Err(Setback::Stuck)
    }

    /// Writes the inner sums whose terms have the outer index as products, where they are such.
    fn with_products(
        &mut self,
        context: &Context,
        index: &Name,
        term: &Quantity,
        lemmas: &mut Vec<Instance>,
    ) -> Quantity {
        let Form::Series(series) = term.form() else {
            return term.with_parts(&mut |part| self.with_products(context, index, part, lemmas));
        };
        let start = context.end(index, Relation::AtLeast).filter(|it| it.as_number().is_some());
        let start = start.filter(|_| series.arguments.iter().any(|it| it.has(index)));
        match start.and_then(|start| self.as_product(context, series, index, start).ok()) {
            Some((product, lemma)) => {
                lemmas.push(lemma);
                product
            }
            None => term.clone(),
        }
    }

    /// That xⁿ is exp(n·log x), where x > 0 and n ≥ 0.
    pub(super) fn power_as_exponential(
        &mut self,
        [base, exponent]: [&Quantity; 2],
    ) -> Attempted<Instance> {
        let [x, n] = ["x", "n"].map(Name::from);
        let operands = [&x, &n].map(Quantity::variable);
        let positive = Context {
            variables: vec![Variable { name: x.clone(), is_whole: false }],
            hypotheses: vec![operands[0].to_zero(Relation::Greater)],
        };
        let [power, exponential] =
            ["power", "pow"].map(|name| Quantity::call(name, operands.clone()));
        let law = positive
            .with_range(&n, &0.into(), None)
            .claims(power.compared(Relation::Equal, &exponential));
        let lemma =
            self.remembered(&law, |this| this.follow(&law, &Plan::default().stepping(&n)))?;
        Ok(Instance { lemma, values: [(x, base.clone()), (n, exponent.clone())].into() })
    }
}
