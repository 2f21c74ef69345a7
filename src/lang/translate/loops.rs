//! Ranges, comprehensions, and the sums and products over them.

use std::rc::Rc;

use itertools::Itertools;

use super::partial::{LISTED_TERMS, Partial, Run, Scope};
use super::translator::{Need, Translator};
use crate::lang::syntax::{Diagnostic, Expr, ExprKind, Located, Operator, Pattern, Step};
use crate::lang::value::Value;
use crate::prove::induction::{Assertion, Fold, Form, Quantity, Series};
use crate::{Rational, poly};

/// What is done with an item or in a scope.
pub(super) type Body<'a, 'b, Input, Output> =
    &'b dyn Fn(&mut Translator<'a>, Input) -> Located<Output>;

/// What a loop makes of its passes.
pub(super) trait Loop: Copy {
    type Output;
    /// A longer range gets an index, even if its ends are known.
    const LISTED: usize;

    fn listed<'a>(
        self,
        translator: &mut Translator<'a>,
        items: Vec<Partial<'a>>,
        body: Body<'a, '_, Partial<'a>, Self::Output>,
    ) -> Located<Self::Output>;

    /// A pass for each integer between the ends, which are included.
    fn counted<'a>(
        self,
        translator: &mut Translator<'a>,
        index: &str,
        ends: [Quantity; 2],
        body: Body<'a, '_, Partial<'a>, Self::Output>,
    ) -> Located<Self::Output>;

    /// One pass where the condition holds, and none elsewhere.
    fn filtered<'a>(
        self,
        translator: &mut Translator<'a>,
        condition: Assertion,
        wording: String,
        body: Body<'a, '_, (), Self::Output>,
    ) -> Located<Self::Output>;
}

impl Loop for Fold {
    type Output = Quantity;
    const LISTED: usize = LISTED_TERMS;

    fn listed<'a>(
        self,
        translator: &mut Translator<'a>,
        items: Vec<Partial<'a>>,
        body: Body<'a, '_, Partial<'a>, Quantity>,
    ) -> Located<Quantity> {
        let operator = if self == Self::Sum { Operator::Add } else { Operator::Multiply };
        let neutral = Quantity::from(self.neutral());
        let mut total = neutral.clone();
        for item in items {
            total = match body(translator, item)? {
                term if total == neutral => term,
                term if term == neutral => total,
                term => translator.on_numbers(&total, operator, &term)?,
            };
        }
        Ok(total)
    }

    fn counted<'a>(
        self,
        translator: &mut Translator<'a>,
        index: &str,
        ends: [Quantity; 2],
        body: Body<'a, '_, Partial<'a>, Quantity>,
    ) -> Located<Quantity> {
        let has_whole_ends = ends.iter().all(|end| translator.context.is_whole(end));
        let index = translator.declare(index, true)?;
        let item = Partial::Number(Quantity::variable(&index));
        let (term, is_total) = translator.apart(|this| body(this, item).map(Partial::Number))?;
        translator.context.variables.pop();
        let series = Series::new(self, index, ends, term.quantity()?);
        Ok(translator.built(series.into(), is_total && has_whole_ends)?)
    }

    fn filtered<'a>(
        self,
        translator: &mut Translator<'a>,
        condition: Assertion,
        _: String,
        body: Body<'a, '_, (), Quantity>,
    ) -> Located<Quantity> {
        let (term, is_total) = translator.apart(|this| body(this, ()).map(Partial::Number))?;
        let form = Form::If(condition, term.quantity()?, self.neutral().into());
        Ok(translator.built(form.into(), is_total)?)
    }
}

/// `end - 1`, as one would write it.
fn last_before(end: Quantity) -> Quantity {
    let (rest, constant) = match end.form() {
        Form::Number(number) => return (number - Rational::ONE).into(),
        Form::Binary(poly::Operator::Add, rest, last) if let Some(number) = last.as_number() => {
            (rest, number.clone())
        }
        Form::Binary(poly::Operator::Subtract, rest, last)
            if let Some(number) = last.as_number() =>
        {
            (rest, -number)
        }
        _ => (&end, Rational::ZERO),
    };
    match constant - Rational::ONE {
        shift if shift.is_zero() => rest.clone(),
        shift if shift.is_negative() => rest - &Quantity::from(-shift),
        shift => rest + &Quantity::from(shift),
    }
}

/// The name for the index of a loop.
pub(super) fn index_name(pattern: &Pattern) -> &str {
    match pattern {
        Pattern::Name(name) if name.text != "_" => &name.text,
        _ => "i",
    }
}

impl<'a> Translator<'a> {
    fn run(&mut self, run: Run<'a>) -> Partial<'a> {
        let run = Rc::new(run);
        self.needs.push(Need::Items(run.clone()));
        Partial::Run(run)
    }

    /// What a loop runs over. A range is written out if its ends are known and it is short enough.
    pub(super) fn sequence(
        &mut self,
        scope: &Scope<'a>,
        over: &'a Expr,
        longest: usize,
    ) -> Located<Partial<'a>> {
        let ExprKind::Range { start, end, inclusive } = &over.kind else {
            return self.value(scope, over);
        };
        let (Some(start), Some(end)) = (start, end) else {
            return Err(Diagnostic::invalid(over.span, "this range lacks an end"));
        };
        let (from, end) = (self.quantity(scope, start)?, self.quantity(scope, end)?);
        let to = if *inclusive { end } else { last_before(end) };
        let whole = |end: &Quantity| end.as_number().filter(|end| end.is_integer()).cloned();
        if let Some((from, to)) = whole(&from).zip(whole(&to))
            && let Some(length) = (to - &from + Rational::ONE).positive_part().to_i64()
            && length <= longest as i64
        {
            let items = (0..length).map(|at| Value::from(&from + Rational::from(at)));
            return Ok(Partial::Known(items.collect()));
        }
        Ok(self.run(Run::Range([from, to])))
    }

    pub(super) fn comprehension(
        &mut self,
        scope: &Scope<'a>,
        element: &'a Expr,
        steps: &'a [Step],
    ) -> Located<Partial<'a>> {
        self.spend(self.needs.len())?;
        let needs = self.needs.clone();
        let mut items = Vec::new();
        if self.write_out(scope, element, steps, &mut items)? {
            return Ok(Partial::list(items)?);
        }
        self.needs = needs;
        Ok(self.run(Run::Comprehension(scope.clone(), element, steps)))
    }

    /// Adds the items of a comprehension, and returns whether their number is fixed.
    fn write_out(
        &mut self,
        scope: &Scope<'a>,
        element: &'a Expr,
        steps: &'a [Step],
        items: &mut Vec<Partial<'a>>,
    ) -> Located<bool> {
        let Some((step, rest)) = steps.split_first() else {
            items.push(self.value(scope, element)?);
            return Ok(true);
        };
        let (pattern, values) = match step {
            Step::Where(condition) => {
                return match self.value(scope, condition)? {
                    Partial::Known(Value::Bool(true)) => {
                        self.write_out(scope, element, rest, items)
                    }
                    Partial::Known(Value::Bool(false)) => Ok(true),
                    _ => Ok(false),
                };
            }
            Step::Let(pattern, value) => (pattern, vec![self.value(scope, value)?]),
            Step::For(pattern, over) => match self.sequence(scope, over, LISTED_TERMS)? {
                Partial::Run(_) => return Ok(false),
                list => (pattern, list.items()?),
            },
        };
        self.spend(values.len())?;
        let passes = values
            .into_iter()
            .map(|value| self.write_out(&scope.with(pattern, value)?, element, rest, items));
        passes.process_results(|mut passes| passes.all(|is_fixed| is_fixed))
    }

    /// A loop over any list. `index` is the name to give to the index of a range.
    pub(super) fn for_each<L: Loop>(
        &mut self,
        how: L,
        list: &Partial<'a>,
        index: &str,
        body: Body<'a, '_, Partial<'a>, L::Output>,
    ) -> Located<L::Output> {
        let Partial::Run(run) = list else {
            let items = list.items()?;
            self.spend(items.len())?;
            return how.listed(self, items, body);
        };
        self.spend(self.needs.len())?;
        self.needs.retain(|need| !matches!(need, Need::Items(own) if Rc::ptr_eq(own, run)));
        match &**run {
            Run::Range(ends) => how.counted(self, index, ends.clone(), body),
            Run::Comprehension(scope, element, steps) => self.deeper(|this| {
                this.follow(how, scope, steps, &|this, inner| {
                    let item = this.value(&inner, element)?;
                    body(this, item)
                })
            }),
        }
    }

    /// A loop over the cases of some steps.
    pub(super) fn follow<L: Loop>(
        &mut self,
        how: L,
        scope: &Scope<'a>,
        steps: &'a [Step],
        body: Body<'a, '_, Scope<'a>, L::Output>,
    ) -> Located<L::Output> {
        let Some((step, rest)) = steps.split_first() else { return body(self, scope.clone()) };
        match step {
            Step::Let(pattern, value) => {
                let inner = scope.with(pattern, self.value(scope, value)?)?;
                self.follow(how, &inner, rest, body)
            }
            Step::For(pattern, over) => {
                let list = self.sequence(scope, over, L::LISTED)?;
                self.for_each(how, &list, index_name(pattern), &|this, item| {
                    this.follow(how, &scope.with(pattern, item)?, rest, body)
                })
            }
            Step::Where(condition) => {
                self.filter(how, scope, condition, &|this, ()| this.follow(how, scope, rest, body))
            }
        }
    }

    pub(super) fn filter<L: Loop>(
        &mut self,
        how: L,
        scope: &Scope<'a>,
        condition: &'a Expr,
        body: Body<'a, '_, (), L::Output>,
    ) -> Located<L::Output> {
        match self.value(scope, condition)? {
            Partial::Known(Value::Bool(true)) => body(self, ()),
            Partial::Known(Value::Bool(false)) => {
                how.listed(self, Vec::new(), &|this, _| body(this, ()))
            }
            other => {
                let wording = scope.module.source.quote(condition.span);
                how.filtered(self, other.assertion()?, wording, body)
            }
        }
    }
}
