//! The variables and hypotheses under which goals are stated.

use super::goal::{Extent, Goal, Hint, Purpose};
use super::loops::{Body, Loop};
use super::needs::{Read, has_value};
use super::partial::{Partial, conjunction};
use super::translator::Translator;
use crate::Limit;
use crate::lang::syntax::Located;
use crate::number::Relation;
use crate::prove::induction::{Assertion, Fold, Proposition, Quantity};

const GOALS: Limit = Limit::new("the checks times the listed cases in a proof about every n", 2000);

/// A loop in each pass of which the rest of the claim is stated.
#[derive(Clone, Copy)]
pub(super) struct Cases;

impl Loop for Cases {
    type Output = ();
    const LISTED: usize = 500;

    fn listed<'a>(
        self,
        translator: &mut Translator<'a>,
        items: Vec<Partial<'a>>,
        body: Body<'a, '_, Partial<'a>, ()>,
    ) -> Located<()> {
        let hints = translator.hints.len();
        items
            .into_iter()
            .try_for_each(|item| body(translator, item).map(|()| translator.hints.truncate(hints)))
    }

    fn counted<'a>(
        self,
        translator: &mut Translator<'a>,
        index: &str,
        ends: [Quantity; 2],
        body: Body<'a, '_, Partial<'a>, ()>,
    ) -> Located<()> {
        translator.over_integers(index, Extent::Between(ends), body)
    }

    fn filtered<'a>(
        self,
        translator: &mut Translator<'a>,
        condition: Assertion,
        wording: String,
        body: Body<'a, '_, (), ()>,
    ) -> Located<()> {
        translator.state_needs(Read::default())?;
        translator.nested(|this| {
            this.suppose(condition, wording);
            body(this, ())
        })
    }
}

impl<'a> Translator<'a> {
    /// Runs `work`, whose variables, hypotheses and hints end with it.
    pub(super) fn nested(&mut self, work: impl FnOnce(&mut Self) -> Located<()>) -> Located<()> {
        let variables = self.context.variables.len();
        let hypotheses = self.context.hypotheses.len();
        let hints = self.hints.len();
        work(self)?;
        self.state_needs(Read::default())?;
        self.context.variables.truncate(variables);
        self.frame.extents.truncate(variables);
        self.context.hypotheses.truncate(hypotheses);
        self.frame.wording.truncate(hypotheses);
        self.hints.truncate(hints);
        Ok(())
    }

    pub(super) fn state(&mut self, goal: Assertion, purpose: Purpose) -> Located<()> {
        let proposition = Proposition { context: self.context.clone(), goal };
        let parts = proposition.context.hypotheses.iter().chain([&proposition.goal]);
        self.measure_assertion(&Assertion::All(parts.cloned().collect()))?;
        self.spend(self.hints.len() + self.context.variables.len())?;
        let index = self.translation.goals.len();
        GOALS.check(index + 1)?;
        let hints = self.hints.clone();
        self.hints.extend((purpose != Purpose::Value).then_some(Hint::Earlier(index)));
        let frame = self.frame.clone();
        self.translation.goals.push(Goal { proposition, purpose, span: self.span, hints, frame });
        Ok(())
    }

    /// States that all that has been computed has a value, but for what is read anyway.
    pub(super) fn state_needs(&mut self, read: Read) -> Located<()> {
        let (unread, _) = self.take_needs(read)?;
        if unread.is_empty() {
            return Ok(());
        }
        self.state(conjunction(unread.iter().map(has_value).collect()), Purpose::Value)
    }

    pub(super) fn suppose(&mut self, hypothesis: Assertion, wording: String) {
        self.context.hypotheses.push(hypothesis);
        self.frame.wording.push(wording);
    }

    pub(super) fn variable(&mut self, name: &str, extent: Extent) -> Located<Quantity> {
        let spelt = self.declare(name, !matches!(extent, Extent::Real))?;
        self.frame.extents.push((extent, self.context.hypotheses.len()));
        Ok(Quantity::variable(&spelt))
    }

    /// Notes that a number must be an integer, as the ends of a series must.
    pub(super) fn need_whole(&mut self, number: &Quantity) -> Located<()> {
        let ends = [number.clone(), number.clone()];
        Fold::Sum.counted(self, "i", ends, &|_, _| Ok(0.into())).map(drop)
    }

    pub(super) fn over_integers(
        &mut self,
        name: &str,
        extent: Extent,
        body: Body<'a, '_, Partial<'a>, ()>,
    ) -> Located<()> {
        let ends = match &extent {
            Extent::Endless(_, from) => vec![from.clone()],
            Extent::Between(ends) => ends.to_vec(),
            Extent::Real => unreachable!("it is of integers"),
        };
        ends.iter().try_for_each(|end| self.need_whole(end))?;
        self.state_needs(Read::default())?;
        self.nested(|this| {
            let variable = this.variable(name, extent)?;
            for (end, relation) in ends.iter().zip([Relation::AtLeast, Relation::AtMost]) {
                let side = if relation == Relation::AtLeast { "start" } else { "end" };
                let shown =
                    end.as_number().map_or(format!("its range's {side}"), |it| it.to_string());
                this.suppose(
                    variable.compared(relation, end),
                    format!("{name} {relation} {shown}"),
                );
            }
            body(this, Partial::Number(variable))
        })
    }
}
