//! Carries out a plan, case by case.

use super::application::{Scope, plus, polynomial};
use super::argument::Argument;
use super::plan::{Citation, Margin, Plan};
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Name, Quantity};
use super::reckoner::Reckoner;
use super::setback::{Attempted, OrStuck};
use crate::number::Relation;
use crate::prove::derivation::{Derivation, Established, Step};
use crate::prove::region::Region;
use crate::prove::signs::Condition;

/// A part of a proposition's range.
pub(super) struct Part<'a> {
    /// Each of these is not negative.
    within: Vec<Quantity>,
    pinned: Option<(&'a Name, &'a Quantity)>,
}

/// A region with the context's variables and nothing else.
fn start(context: &Context) -> Attempted<(Region, Scope)> {
    let mut region = Region::default();
    let mut scope = Scope::new();
    for (index, variable) in context.variables.iter().enumerate() {
        scope.insert(variable.name.clone(), region.declare(&variable.name)?);
        region.wholes.extend(variable.is_whole.then_some(index));
    }
    Ok((region, scope))
}

/// Proves a proposition in a part where a variable has a value.
pub(super) type FirstCase<'a> = &'a mut dyn FnMut(&Part, &Name, &Quantity) -> Attempted<Derivation>;

impl Reckoner<'_> {
    pub(super) fn carry_out(
        &self,
        proposition: &Proposition,
        plan: &Plan,
        first_case: FirstCase,
    ) -> Attempted<Established> {
        let context = &proposition.context;
        let end = |name, side| context.end(name, side).or_stuck();
        // How far a variable lies inside its range.
        let depth = |name, side| {
            let (variable, end) = (Quantity::variable(name), end(name, side)?);
            Attempted::Ok(if side == Relation::AtLeast { variable - end } else { end - variable })
        };
        let margins = plan.margins.iter().filter(|margin| margin.count > 0);
        // The rest goes first, as it is the likeliest to fail.
        let beyond = margins.clone().map(|it| Ok(depth(&it.variable, it.side)?.plus(-it.count)));
        let rest = Part { within: beyond.collect::<Attempted<_>>()?, pinned: None };
        let mut last = self.prove_in(&rest, proposition, &plan.citations)?;

        let (mut region, scope) = start(context)?;
        for (done, Margin { variable, side, count }) in margins.enumerate() {
            let (depth, end) = (depth(variable, *side)?, end(variable, *side)?);
            let distance = polynomial(&depth, &scope).or_stuck()?;
            let index = context.variables.iter().position(|it| it.name == *variable).or_stuck()?;
            region.record(Step::Case(Condition::new(&distance, Relation::Less)?, Vec::new()));
            for step in 0..*count {
                let value = end.plus(if *side == Relation::AtLeast { step } else { -step });
                let part =
                    Part { within: rest.within[..done].into(), pinned: Some((variable, &value)) };
                let replacement =
                    Step::ReplaceVariable(index, polynomial(&value, &scope).or_stuck()?);
                let mut proof = vec![(replacement, region.symbols.clone())];
                proof.append(&mut first_case(&part, variable, &value)?);
                let left = plus(&distance, -step);
                region.record(Step::Case(Condition::new(&left, Relation::AtMost)?, proof));
                region.record(Step::Gap(left));
            }
        }
        region.steps.append(&mut last);
        let measure =
            plan.induction.as_ref().map(|name| depth(name, Relation::AtLeast)).transpose()?;
        Ok(Established { proposition: proposition.clone(), measure, derivation: region.steps })
    }

    pub(super) fn prove_in(
        &self,
        part: &Part,
        proposition: &Proposition,
        citations: &[Citation],
    ) -> Attempted<Derivation> {
        let (region, mut scope) = start(&proposition.context)?;
        if let Some((name, value)) = part.pinned {
            scope.insert(name.clone(), polynomial(value, &scope).or_stuck()?);
        }
        let within = part.within.iter().map(|depth| depth.to_zero(Relation::AtLeast));
        let premise =
            Assertion::All(within.chain(proposition.context.hypotheses.clone()).collect());
        self.explore(region, &|| {
            if !self.holds(&premise, &scope)? {
                return Ok(());
            }
            Argument::new(*self, proposition, &scope).conclude(citations)
        })
    }
}
