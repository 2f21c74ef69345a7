//! The order in which the methods are tried.

use std::sync::Arc;

use itertools::Itertools;

use super::application::as_integer;
use super::elimination::{Weights, margins_after};
use super::inductor::{Inductor, Proved};
use super::plan::{Citation, Instance, Margin, Plan};
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Fold, Form, Name, Quantity};
use super::reductions::Restatement;
use super::ring::Ring;
use super::samples::FIRST_CASES;
use super::setback::{Attempted, OrStuck, Setback, optional};
use super::spelling::by_powers;
use crate::Result;
use crate::number::Relation;
use crate::prove::derivation::Established;

/// The lemmas that may wait for one another.
const DEPTH: u32 = 16;
/// The first cases that are set apart, in turn. n² ≥ n is false between 0 and 1.
const MARGINS: [i64; 10] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256];

/// Each stage restates the goal, if it can, for those after it.
#[derive(Clone, Copy)]
enum Stage {
    NormalForm,
    Divisors,
    /// nⁿ has no simple step from n − 1 to n.
    MovingBases,
    Induction,
}

enum Method {
    Elimination(Weights),
    Bounds,
}

/// The first proof that a method finds. A need for cases is passed on.
macro_rules! attempt {
    ($method:expr) => {
        if let Some(proof) = optional($method)? {
            return Ok(proof);
        }
    };
}

impl Inductor<'_> {
    /// A proof that the checker has accepted. The hints may be cited in it.
    pub(crate) fn prove(
        &mut self,
        proposition: &Proposition,
        hints: &[Instance],
    ) -> Result<Option<Arc<Established>>> {
        self.certified(|this| {
            // What is false only far out would cost a whole search at every turn.
            let is_inequality =
                |it: &Assertion| !matches!(it, Assertion::Compare(_, Relation::Equal, _));
            match is_inequality(&proposition.goal) && this.far_failure(proposition, 1).is_ok() {
                true => Err(Setback::Refuted),
                false => this.lemma(proposition, hints),
            }
        })
    }

    pub(super) fn lemma(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        (self.depth < DEPTH).or_stuck()?;
        self.remembered(proposition, |this| {
            if proposition.context.refutes(&proposition.goal) {
                return Err(Setback::Refuted);
            }
            this.depth += 1;
            let outcome = match this.search(proposition, hints) {
                Err(Setback::Depends(form)) => this.by_cases(proposition, hints, &form),
                outcome => outcome,
            };
            this.depth -= 1;
            outcome
        })
    }

    fn search(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        if !proposition.goal.has_sequence() {
            return self.directly(proposition, hints, &MARGINS);
        }
        if let Some(margin) = short_range(&proposition.context) {
            let needs = self.needs(proposition);
            return self
                .follow(proposition, &Plan { margins: vec![margin], ..Plan::citing(&needs) });
        }
        if !hints.is_empty() {
            attempt!(self.citing(proposition, hints, &MARGINS[..4]));
        }
        attempt!(self.by_parts(proposition, hints));
        if matches!(proposition.goal, Assertion::Compare(..)) {
            attempt!(self.in_stages(proposition, hints, Stage::NormalForm));
            attempt!(self.term_by_term(proposition, hints));
            attempt!(self.apart_from_zero(proposition, hints));
        }
        self.directly(proposition, &[], &MARGINS[..1])
            .or_else(|_| self.by_plain_induction(proposition, hints))
    }

    fn in_stages(&mut self, proposition: &Proposition, hints: &[Instance], stage: Stage) -> Proved {
        let context = &proposition.context;
        let moves = |base: &Quantity| context.wholes().any(|name| base.has(name));
        let (restated, next) = match stage {
            Stage::NormalForm => (self.in_normal_form(proposition), Stage::Divisors),
            Stage::Divisors => (self.without_divisors(proposition), Stage::MovingBases),
            Stage::MovingBases => (self.with_exponentials(proposition, &moves), Stage::Induction),
            Stage::Induction => return self.by_induction(proposition, hints),
        };
        match optional(restated)?.flatten() {
            Some(restated) => {
                self.by_restating(proposition, restated, |this, it| this.in_stages(it, hints, next))
            }
            None => self.in_stages(proposition, hints, next),
        }
    }

    fn by_restating(
        &mut self,
        proposition: &Proposition,
        Restatement { goal, lemmas, weight }: Restatement,
        prove: impl FnOnce(&mut Self, &Proposition) -> Proved,
    ) -> Proved {
        let restated = proposition.context.claims(goal);
        let proof = Instance::of(&prove(self, &restated)?);
        let needs = [self.needs(&restated), self.needs(proposition)].concat();
        let mut plan = Plan::citing(lemmas.iter().chain(&needs));
        plan.citations.push(proof.cited(weight));
        self.follow(proposition, &plan)
    }

    fn by_induction(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        let Proposition { context, goal } = proposition;
        if !goal.has_sequence() {
            return self.directly(proposition, hints, &MARGINS);
        }
        attempt!(self.directly(proposition, hints, &MARGINS[..1]));
        for method in methods(proposition) {
            match method {
                Method::Bounds => attempt!(self.by_bounds(proposition, hints)),
                Method::Elimination(weights) => {
                    for name in stepping_variables(context, goal) {
                        attempt!(self.by_elimination(proposition, hints, name, weights));
                    }
                }
            }
        }
        if let Some(restated) = self.with_exponentials(proposition, &|_| true)? {
            attempt!(
                self.by_restating(proposition, restated, |this, it| this.by_induction(it, hints))
            );
        }
        Err(Setback::Stuck)
    }

    /// By the prover for real numbers, to which each series is a variable.
    fn directly(
        &mut self,
        proposition: &Proposition,
        hints: &[Instance],
        margins: &[i64],
    ) -> Proved {
        if !hints.is_empty() {
            attempt!(self.citing(proposition, hints, margins));
        }
        self.citing(proposition, &[], margins)
    }

    fn citing(&mut self, proposition: &Proposition, hints: &[Instance], margins: &[i64]) -> Proved {
        let context = &proposition.context;
        let plan = Plan::citing(&self.background(proposition, hints)?);
        let most = match context.wholes().count() {
            0 => 0,
            1 => FIRST_CASES,
            _ => 2,
        };
        let plans = margins.iter().take_while(|count| **count <= most).map(|&count| Plan {
            margins: context.wholes().map(|name| Margin::first(name, count)).collect(),
            ..plan.clone()
        });
        self.first_of(proposition, plans)
    }

    /// What is cited beside the hints: the signs that are needed, that (−1)ⁿ is ±1, and the normal
    /// forms of the hints' series.
    fn background(
        &mut self,
        proposition: &Proposition,
        hints: &[Instance],
    ) -> Attempted<Vec<Instance>> {
        let context = &proposition.context;
        let mut lemmas = Vec::new();
        for hint in hints {
            self.rewritten_sides(context, &hint.goal(), &mut lemmas).ok();
        }
        for hint in hints {
            lemmas.append(&mut self.needs(&context.claims(hint.goal())));
        }
        lemmas.append(&mut self.needs(proposition));
        for part in proposition.goal.descendants().unique() {
            if let Form::Call("power", parts) = part.form()
                && Ring::generic(context).simplified(&parts[0])? == (-1).into()
            {
                let name = Name::from("n");
                let sign = Quantity::call("power", [(-1).into(), Quantity::variable(&name)]);
                let law = Context::default()
                    .with_range(&name, &0.into(), None)
                    .claims((&sign * &sign).compared(Relation::Equal, &1.into()));
                let proof = self
                    .remembered(&law, |this| this.follow(&law, &Plan::default().stepping(&name)))?;
                lemmas.push(Instance::of(&proof).at(&name, &parts[1]));
            }
        }
        Ok([lemmas, hints.into()].concat())
    }

    /// Goes on to a plan with more first cases if the last one was refuted, and once if it was not.
    fn first_of(&mut self, proposition: &Proposition, plans: impl Iterator<Item = Plan>) -> Proved {
        let mut failures = 0;
        for plan in plans {
            match self.follow(proposition, &plan) {
                Err(Setback::Refuted) => {}
                Err(_) if failures == 0 => failures += 1,
                outcome => return outcome,
            }
        }
        Err(Setback::Stuck)
    }

    /// Gives the prover for real numbers the goal at n − 1, and then at n − 2 too. Where k ≤ n, it
    /// also has the goal at n − 1 and k − 1, as Pascal's rule needs.
    fn by_plain_induction(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        let Proposition { context, goal } = proposition;
        let background = self.background(proposition, hints)?;
        let needs = self.needs(proposition);
        let orders = if self.inductions == 0 { 2 } else { 1 };
        for (name, order) in
            stepping_variables(context, goal).into_iter().cartesian_product(1..=orders)
        {
            let back = |name: &Name, steps: i64| Quantity::variable(name).plus(-steps);
            let earlier = (1..=order)
                .cartesian_product(&needs)
                .map(|(steps, need)| need.at(name, &back(name, steps)));
            let mut plan = Plan::citing(&earlier.chain(background.clone()).collect_vec());
            plan.induction = Some(name.clone());
            plan.citations.extend((1..=order).rev().map(|steps| Citation::earlier(name, steps)));
            for margin in margins_after(context, name, order) {
                let mut diagonal = Citation::earlier(name, 1);
                diagonal.values.insert(margin.variable.clone(), back(&margin.variable, 1));
                plan.citations.push(diagonal);
                plan.margins.extend([Margin::first(&margin.variable, 1), margin]);
            }
            let with_margin = |more| Plan {
                margins: [vec![Margin::first(name, order + more)], plan.margins.clone()].concat(),
                ..plan.clone()
            };
            attempt!(self.first_of(proposition, [0, 2, 8].map(with_margin).into_iter()));
        }
        Err(Setback::Stuck)
    }
}

/// The whole variables on which the length of some series depends, the last first.
fn stepping_variables<'a>(context: &'a Context, goal: &Assertion) -> Vec<&'a Name> {
    let steps = |name: &&Name| goal.descendants().any(|part| part.is_sequence() && part.has(name));
    context.wholes().rev().filter(steps).collect()
}

/// The likeliest first. Bounds on a nested sum are hard to prove. Where sums are multiplied, the
/// rest of an induction is hardly smaller than the goal.
fn methods(proposition: &Proposition) -> [Method; 3] {
    let [plain, with_sums] = [Weights::Plain, Weights::WithSums].map(Method::Elimination);
    let mut series = proposition.goal.descendants().filter_map(Quantity::as_series);
    if series.any(|it| it.summand.body.has_series()) {
        [plain, with_sums, Method::Bounds]
    } else if multiplies_sums(proposition) {
        [Method::Bounds, plain, with_sums]
    } else {
        [plain, Method::Bounds, with_sums]
    }
}

/// Whether the goal is an inequality with a product of sums in it.
fn multiplies_sums(Proposition { context, goal }: &Proposition) -> bool {
    let mut ring = Ring::generic(context);
    let excess = goal.excess().filter(|(_, relation)| *relation != Relation::Equal);
    let Some(value) = excess.and_then(|(excess, _)| ring.value(&excess).ok()) else { return false };
    let groups = by_powers(&value, |it| ring.generators[it].fold() == Some(Fold::Sum));
    groups
        .iter()
        .flatten()
        .any(|(powers, _)| powers.iter().map(|(_, exponent)| exponent).sum::<i64>() > 1)
}

/// All the values of a variable that has only a few.
fn short_range(context: &Context) -> Option<Margin> {
    context.wholes().find_map(|name| {
        let span = context.end(name, Relation::AtMost)? - context.end(name, Relation::AtLeast)?;
        let span = as_integer(&Ring::generic(context).value(&span).ok()?)?;
        (span < FIRST_CASES).then(|| Margin::first(name, span + 1))
    })
}
