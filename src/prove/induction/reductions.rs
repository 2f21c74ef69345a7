//! Ways to trade a proposition for others of a simpler form. Each gives `None` if it does not apply.

use itertools::Itertools;

use super::elimination::Weights;
use super::inductor::{Inductor, Proved};
use super::plan::{Instance, Plan};
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Fold, Form, Quantity};
use super::ring::Ring;
use super::setback::{Attempted, OrStuck, Setback, optional};
use crate::number::{Field, Relation};
use crate::poly::{Monomial, Operator, Polynomial};

/// An equivalent goal, and the lemmas that show it to be.
pub(super) struct Restatement {
    pub(super) goal: Assertion,
    pub(super) lemmas: Vec<Instance>,
    /// The old goal's excess is this times the new one's, if they are not equal.
    pub(super) weight: Option<Quantity>,
}

/// Whether it has the sign of its parts that are not powers or factorials.
fn has_plain_sign(quantity: &Quantity) -> bool {
    match quantity.form() {
        Form::Binary(Operator::Multiply | Operator::Divide, ..) | Form::Call("^" | "sqrt", _) => {
            quantity.parts().into_iter().all(has_plain_sign)
        }
        Form::Call("power" | "factorial" | "binomial" | "pow" | "exp", _) => true,
        _ => !quantity.has_sequence(),
    }
}

/// The part whose sign decides whether a quantity has a value, and the signs that will do.
fn domain(quantity: &Quantity) -> Option<(&Quantity, &'static [Relation])> {
    use Relation::{AtLeast, Greater, Less, NotEqual};
    match quantity.form() {
        Form::Binary(Operator::Divide, _, divisor) => Some((divisor, &[Greater, Less, NotEqual])),
        Form::Call("^", parts) if parts[1].as_number()?.is_negative() => {
            Some((&parts[0], &[Greater, Less]))
        }
        Form::Call("^", parts) if !parts[1].as_number()?.is_integer() => {
            Some((&parts[0], &[AtLeast]))
        }
        Form::Call("log" | "log2" | "pow", parts) => Some((&parts[0], &[Greater])),
        Form::Call("sqrt", parts) => Some((&parts[0], &[AtLeast])),
        _ => None,
    }
}

fn given(context: &Context, hypothesis: Assertion) -> Context {
    Context {
        hypotheses: [context.hypotheses.clone(), vec![hypothesis]].concat(),
        ..context.clone()
    }
}

impl Inductor<'_> {
    /// Lemmas on the signs that the goal needs to have a value, such as that of a divisor.
    pub(super) fn needs(&mut self, Proposition { context, goal }: &Proposition) -> Vec<Instance> {
        let doubtful = goal
            .descendants()
            .filter_map(domain)
            .filter(|(part, _)| !has_plain_sign(part))
            .unique();
        let mut sign = |(part, relations): (&Quantity, &[Relation])| {
            relations
                .iter()
                .find_map(|&relation| self.lemma(&context.claims(part.to_zero(relation)), &[]).ok())
        };
        doubtful.filter_map(&mut sign).map(|lemma| Instance::of(&lemma)).collect()
    }

    /// Proves a proposition that plainly follows from lemmas, once some equations are known.
    pub(super) fn deduce(
        &mut self,
        proposition: &Proposition,
        equations: &[Instance],
        lemmas: &[Instance],
    ) -> Proved {
        let needs = self.needs(proposition);
        self.follow(proposition, &Plan::citing(equations.iter().chain(&needs).chain(lemmas)))
    }

    /// Takes apart a goal that is not a comparison, or that says two sides differ.
    pub(super) fn by_parts(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        let Proposition { context, goal } = proposition;
        let not = |assertion: &Assertion| Assertion::Not(assertion.clone().into());
        let parts = match goal {
            Assertion::All(members) => {
                members.iter().map(|it| context.claims(it.clone())).collect()
            }
            Assertion::Any(members) => {
                let (last, others) = members.split_last().or_stuck()?;
                vec![
                    others
                        .iter()
                        .map(not)
                        .fold(context.clone(), |it, other| given(&it, other))
                        .claims(last.clone()),
                ]
            }
            Assertion::If(members) => {
                let [condition, then, otherwise] = (**members).clone();
                vec![
                    given(context, not(&condition)).claims(otherwise),
                    given(context, condition).claims(then),
                ]
            }
            Assertion::Not(inner) => vec![context.claims(match &**inner {
                Assertion::Compare(left, relation, right) => {
                    left.compared(relation.opposite(), right)
                }
                Assertion::Not(twice) => (**twice).clone(),
                Assertion::All(members) => Assertion::Any(members.iter().map(not).collect()),
                Assertion::Any(members) => Assertion::All(members.iter().map(not).collect()),
                Assertion::If(_) => return Err(Setback::Stuck),
            })],
            Assertion::Compare(left, Relation::NotEqual, right) => {
                let mut sides = [Relation::Greater, Relation::Less].into_iter();
                let side = sides.find_map(|it| {
                    self.lemma(&context.claims(left.compared(it, right)), hints).ok()
                });
                return self.deduce(proposition, &[], &[Instance::of(&side.or_stuck()?)]);
            }
            Assertion::Compare(..) => return Err(Setback::Stuck),
        };
        let mut lemmas = Vec::new();
        for part in parts {
            lemmas.push(Instance::of(&self.lemma(&part, hints)?));
        }
        self.deduce(proposition, &[], &lemmas)
    }

    pub(super) fn in_normal_form(
        &mut self,
        Proposition { context, goal }: &Proposition,
    ) -> Attempted<Option<Restatement>> {
        let mut lemmas = Vec::new();
        let normal = self.rewritten_sides(context, goal, &mut lemmas)?;
        // A condition that varies, such as k ≤ n for a binomial, is a reason for cases.
        let mut ring = Ring::new(context);
        normal.sides().into_iter().try_for_each(|side| optional(ring.value(side)).map(drop))?;
        Ok((normal != *goal).then_some(Restatement { goal: normal, lemmas, weight: None }))
    }

    /// Multiplies by the divisors that have a series in them.
    pub(super) fn without_divisors(
        &mut self,
        proposition: &Proposition,
    ) -> Attempted<Option<Restatement>> {
        let Some((excess, relation)) = proposition.goal.excess() else { return Ok(None) };
        let divisors = excess.descendants().into_iter().filter_map(|part| match part.form() {
            Form::Binary(Operator::Divide, _, divisor) => Some(divisor),
            _ => None,
        });
        let divisors = divisors.collect_vec();
        let signs = self.needs(proposition).into_iter().map(|need| need.goal());
        let positive = signs
            .filter(|sign| divisors.contains(&sign.sides()[0]))
            .filter_map(|sign| sign.excess());
        let positive =
            positive.filter(|(_, relation)| *relation == Relation::Greater).map(|(it, _)| it);
        let Some(multiplier) = positive.reduce(|a, b| a * b) else { return Ok(None) };
        let mut ring = Ring::generic(&proposition.context);
        let mut cleared = ring.value(&(excess * &multiplier))?;
        let mut weight = Quantity::from(1) / multiplier;
        // A square that every term has only makes the rest harder.
        for index in cleared.variables().into_iter().filter(|_| relation == Relation::AtLeast) {
            let square = Polynomial::from(Monomial::power(index, 2));
            while ring.generators[index].series.is_some()
                && cleared.parts()?.0.terms().map(|(it, _)| it.exponent(index)).min() >= Some(2)
            {
                cleared = cleared.divide(&square.clone().into())?.normalised();
                weight = weight * ring.quantity(&square.clone().into())?;
            }
        }
        let cleared = ring.tidy(&cleared)?;
        let weight = Some(weight);
        Ok(Some(Restatement { goal: cleared.to_zero(relation), lemmas: Vec::new(), weight }))
    }

    /// Writes xⁿ as exp(n·log x), for the bases that `is_chosen` takes and that seem positive.
    pub(super) fn with_exponentials(
        &mut self,
        Proposition { context, goal }: &Proposition,
        is_chosen: &dyn Fn(&Quantity) -> bool,
    ) -> Attempted<Option<Restatement>> {
        let mut lemmas = Vec::new();
        let mut chosen = Vec::new();
        for power in goal.descendants().unique() {
            let Form::Call("power", parts) = power.form() else { continue };
            let applies = Assertion::All(vec![
                parts[0].to_zero(Relation::Greater),
                parts[1].to_zero(Relation::AtLeast),
            ]);
            if !is_chosen(&parts[0]) {
                continue;
            }
            if context.seems(&applies) {
                lemmas.push(self.power_as_exponential([&parts[0], &parts[1]])?);
                chosen.push(power);
            } else if let Some(name) = context.wholes().next()
                && let Some(count @ 1..) = context.threshold(name, &applies)
            {
                let from = context.end(name, Relation::AtLeast).or_stuck()?;
                return Err(Setback::Depends(Quantity::variable(name) - from.plus(count)));
            }
        }
        let changed = goal.with_sides(&mut |side| as_exponentials(side, &chosen));
        Ok((changed != *goal).then_some(Restatement { goal: changed, lemmas, weight: None }))
    }

    /// Sets apart the case where the real base of a power is 0, as it has no logarithm there.
    pub(super) fn apart_from_zero(
        &mut self,
        proposition: &Proposition,
        hints: &[Instance],
    ) -> Proved {
        let Proposition { context, goal } = proposition;
        let touches_zero = |base: &Quantity| {
            !context.is_whole(base)
                && context.seems(&base.to_zero(Relation::AtLeast))
                && context.refutes(&base.to_zero(Relation::Greater))
                && context.refutes(&base.to_zero(Relation::AtMost))
        };
        let (power, base) = goal
            .descendants()
            .find_map(|part| match part.form() {
                Form::Call("power", parts) if touches_zero(&parts[0]) => Some((part, &parts[0])),
                _ => None,
            })
            .or_stuck()?;
        let [positive, zero] =
            [Relation::Greater, Relation::AtMost].map(|it| given(context, base.to_zero(it)));
        let mut lemmas = vec![Instance::of(&self.lemma(&positive.claims(goal.clone()), hints)?)];
        let vanishes = self.lemma(&zero.claims(power.to_zero(Relation::Equal)), &[]).ok();
        let hints = hints.iter().cloned().chain(vanishes.as_ref().map(Instance::of)).collect_vec();
        lemmas.push(Instance::of(&self.lemma(&zero.claims(goal.clone()), &hints)?));
        self.deduce(proposition, &[], &lemmas)
    }

    /// Compares sums over one range term by term, with an equal share of the rest for each term.
    pub(super) fn term_by_term(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        let Proposition { context, goal } = proposition;
        let (excess, relation) = goal.excess().or_stuck()?;
        let mut ranges = excess.descendants().into_iter().filter_map(|part| match part.form() {
            Form::Series(it) if it.summand.fold == Fold::Sum => {
                Some([it.from.clone(), it.to.clone()])
            }
            _ => None,
        });
        let [from, to] = ranges.next_back().or_stuck()?;
        let index = context.fresh("k");
        let up_to = |end: &Quantity| cut_short(&excess, [&from, &to], end);
        let rest = up_to(&from.plus(-1));
        let share = (Quantity::variable(&index) - &to) / (&to - &from).plus(1);
        let partial = up_to(&Quantity::variable(&index)) + rest * share;
        let lemma = context.with_range(&index, &from, Some(&to)).claims(partial.to_zero(relation));
        lemma.context.seems(&lemma.goal).or_stuck()?;
        let lemma = self.by_elimination(&lemma, hints, &index, Weights::Plain)?;
        self.deduce(proposition, &[], &[Instance::of(&lemma).at(&index, &to)])
    }
}

/// The ends of a series stay as they are, since they must be integers.
fn as_exponentials(quantity: &Quantity, chosen: &[&Quantity]) -> Quantity {
    match quantity.form() {
        Form::Series(_) => quantity.clone(),
        Form::Call(_, parts) if chosen.contains(&quantity) => Quantity::call(
            "pow",
            parts.iter().map(|part| as_exponentials(part, chosen)).collect_vec(),
        ),
        _ => quantity.with_parts(&mut |part| as_exponentials(part, chosen)),
    }
}

/// With another end for each sum over a range.
fn cut_short(quantity: &Quantity, range: [&Quantity; 2], end: &Quantity) -> Quantity {
    match quantity.form() {
        Form::Series(it) if it.summand.fold == Fold::Sum && [&it.from, &it.to] == range => {
            it.between(&it.from, end).into()
        }
        _ => quantity.with_parts(&mut |part| cut_short(part, range, end)),
    }
}
