//! Turns the clauses of a claim into variables, hypotheses and goals.

use std::cmp::Ordering;
use std::mem;
use std::rc::Rc;
use std::slice;

use itertools::Itertools;

use super::goal::{Extent, Goal, Hint, Purpose, Translation};
use super::loops::{Body, Loop, index_name};
use super::needs::{Read, has_value};
use super::partial::{Partial, Scope, conjunction, constant_truth, unsupported};
use super::translator::{Lemmas, Translator};
use crate::lang::builtins::Environment;
use crate::lang::eval::{Callee, names_in};
use crate::lang::syntax::{
    At, Clause, Expr, ExprKind, Located, Module, Pattern, Statement, Step, Unknown,
};
use crate::lang::value::Value;
use crate::number::Relation;
use crate::prove::induction::{Assertion, Fold, Proposition, Quantity};
use crate::{Error, Limit};

const GOALS: Limit = Limit::new("the checks times the listed cases in such a proof", 2000);
const UNKNOWNS: usize = 1000;

/// A part that cannot be translated is an obstacle. Only a mistake in a `use` is an error.
pub(crate) fn translate<'a>(
    module: &'a Module,
    statement: &'a Statement,
    environment: &'a Environment,
) -> Located<Translation<'a>> {
    Translator::new(module, environment, Lemmas::new()).claim(statement)
}

/// A loop in each pass of which the rest of the claim is stated.
#[derive(Clone, Copy)]
struct Cases;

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
        let mut read = Read::default();
        read.add_truth(&condition);
        let may_lack_value = translator.state_needs(read)?;
        translator.nested(|this| {
            let goals = this.own_goals();
            this.suppose(condition, wording);
            body(this, ())?;
            // Any goal under a hypothesis says that it has a truth value.
            if may_lack_value && this.own_goals() == goals {
                this.state(constant_truth(true), Purpose::Value)?;
            }
            Ok(())
        })
    }
}

impl<'a> Translator<'a> {
    fn claim(&mut self, statement: &'a Statement) -> Located<Translation<'a>> {
        let scope = Scope { module: self.root, variables: Vec::new() };
        let ending = self.nested(|this| this.clauses(&scope, &statement.clauses, 0));
        let mut translation = mem::take(&mut self.translation);
        if let Some(mistake) = self.mistake.take() {
            return Err(mistake.within(&self.root.source));
        }
        match ending.at(self.span) {
            Err(error) if matches!(error.cause(), Error::Bug(_) | Error::Stopped(_)) => Err(error),
            ending => {
                translation.obstacle = ending.err();
                Ok(translation)
            }
        }
    }

    /// The translation of another claim.
    pub(super) fn lemma(
        &mut self,
        module: &'a Module,
        statement: &'a Statement,
    ) -> Located<Rc<Translation<'a>>> {
        if let Some(known) = self.lemmas.get(&(statement as *const _)) {
            return Ok(known.clone());
        }
        let mut inner = Self::new(module, self.evaluator.environment, mem::take(&mut self.lemmas));
        let translation = inner.claim(statement).map(Rc::new);
        self.lemmas = inner.lemmas;
        translation.inspect(|it| _ = self.lemmas.insert(statement, it.clone()))
    }

    /// Runs `work`, whose variables, hypotheses and hints end with it.
    fn nested(&mut self, work: impl FnOnce(&mut Self) -> Located<()>) -> Located<()> {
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

    /// The number of goals that are a part of what the claim says.
    fn own_goals(&self) -> usize {
        let goals = self.translation.goals.iter();
        goals.filter(|goal| !matches!(goal.purpose, Purpose::Premise(_))).count()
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

    /// States that all that has been computed has a value, but for what is read anyway. Returns
    /// whether any of it might have had none.
    fn state_needs(&mut self, read: Read) -> Located<bool> {
        let (unread, was_needy) = self.take_needs(read)?;
        if !unread.is_empty() {
            self.state(conjunction(unread.iter().map(has_value).collect()), Purpose::Value)?;
        }
        Ok(was_needy)
    }

    fn suppose(&mut self, hypothesis: Assertion, wording: String) {
        self.context.hypotheses.push(hypothesis);
        self.frame.wording.push(wording);
    }

    fn variable(&mut self, name: &str, extent: Extent) -> Located<Quantity> {
        let spelt = self.declare(name, !matches!(extent, Extent::Real))?;
        self.frame.extents.push((extent, self.context.hypotheses.len()));
        Ok(Quantity::variable(&spelt))
    }

    /// Notes that a number must be an integer, as the ends of a series must.
    pub(super) fn need_whole(&mut self, number: &Quantity) -> Located<()> {
        let ends = [number.clone(), number.clone()];
        Fold::Sum.counted(self, "i", ends, &|_, _| Ok(0.into())).map(drop)
    }

    fn over_integers(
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

    fn clauses(&mut self, scope: &Scope<'a>, clauses: &'a [Clause], start: usize) -> Located<()> {
        for (index, clause) in clauses.iter().enumerate().skip(start) {
            self.span = clause.span();
            let rest = |this: &mut Self, scope: Scope<'a>| this.clauses(&scope, clauses, index + 1);
            return match clause {
                Clause::Check(check) => {
                    self.check(scope, check, index)?;
                    continue;
                }
                Clause::Use(using) => {
                    self.use_lemma(scope, using)?;
                    continue;
                }
                Clause::Step(Step::For(pattern, _)) if let Some(start) = clause.endless_start() => {
                    let ordinal = clauses[..index].iter().filter_map(Clause::endless_start).count();
                    let extent = Extent::Endless(ordinal, self.quantity(scope, start)?);
                    self.over_integers(index_name(pattern), extent, &|this, item| {
                        this.in_case(pattern, scope.with(pattern, item)?, &rest)
                    })
                }
                Clause::Step(step @ Step::For(pattern, _)) => {
                    self.follow(Cases, scope, slice::from_ref(step), &|this, inner| {
                        this.in_case(pattern, inner, &rest)
                    })
                }
                Clause::Step(step) => self.follow(Cases, scope, slice::from_ref(step), &rest),
                Clause::Assume(condition) => {
                    self.filter(Cases, scope, condition, &|this, ()| rest(this, scope.clone()))
                }
                Clause::Forall(unknown) => self.quantify(scope, unknown, &rest),
            };
        }
        self.translation.cases += 1;
        Ok(())
    }

    /// Goes on in a scope whose newest variables, the pattern's, tell this case from the others.
    fn in_case(
        &mut self,
        pattern: &Pattern,
        scope: Scope<'a>,
        rest: Body<'a, '_, Scope<'a>, ()>,
    ) -> Located<()> {
        let outer = self.frame.case.len();
        let first = scope.variables.len() - names_in(pattern).len();
        self.frame.case.extend_from_slice(&scope.variables[first..]);
        rest(self, scope).map(|()| self.frame.case.truncate(outer))
    }

    fn quantify(
        &mut self,
        scope: &Scope<'a>,
        Unknown { name, shape, bounds }: &'a Unknown,
        rest: Body<'a, '_, Scope<'a>, ()>,
    ) -> Located<()> {
        let mut side = |side: &'a Expr| match self.value(scope, side)? {
            Partial::Known(value) => value.to::<usize>().at(side.span),
            _ => Err(unsupported("a vector whose length varies")).at(side.span),
        };
        let shape: Vec<_> = shape.iter().map(&mut side).try_collect()?;
        let count = shape.iter().fold(1, |count: usize, &side| count.saturating_mul(side));
        if !(1..=UNKNOWNS).contains(&count) {
            return Err(unsupported(&format!("a variable with {count} entries")).into());
        }
        let mut ends = Vec::new();
        for (relation, end) in bounds {
            let value = self.value(scope, end)?;
            if !bounds_nothing(*relation, &value) {
                ends.push((relation, value.quantity().at(end.span)?, end.span));
            }
        }
        self.state_needs(Read::default())?;
        self.nested(|this| {
            let places = shape.iter().map(|&side| 0..side).multi_cartesian_product();
            let suffix = |place: Vec<usize>| place.iter().map(|at| format!("[{at}]")).join("");
            let names = places.map(|place| format!("{}{}", name.text, suffix(place))).collect_vec();
            let entries: Vec<_> =
                names.iter().map(|name| this.variable(name, Extent::Real)).try_collect()?;
            for ((name, entry), (relation, end, span)) in
                names.iter().zip(&entries).cartesian_product(&ends)
            {
                let wording = format!("{name} {relation} {}", scope.module.source.quote(*span));
                this.suppose(entry.compared(**relation, end), wording);
            }
            let binding = (name.text.as_str(), Partial::from_array(&shape, &entries));
            let mut inner = scope.clone();
            inner.variables.push(binding.clone());
            this.frame.case.push(binding);
            rest(this, inner).map(|()| _ = this.frame.case.pop())
        })
    }

    fn check(&mut self, scope: &Scope<'a>, check: &'a Expr, clause: usize) -> Located<()> {
        let stated = self.translation.goals.len();
        let members = self.conjuncts(scope, check, clause)?;
        // A check of known values that holds is left to the evaluator, unless it is all there is.
        let is_idle = self.context.variables.is_empty() || self.translation.goals.len() > stated;
        if members.is_empty() && is_idle {
            return Ok(());
        }
        self.state_check(conjunction(members), clause)
    }

    fn state_check(&mut self, goal: Assertion, clause: usize) -> Located<()> {
        let mut read = Read::default();
        read.add_goal(&goal);
        self.state_needs(read)?;
        self.state(goal, Purpose::Check(clause))
    }

    /// The conditions that make up a check. An `all` over a list whose length varies is none of them:
    /// it is stated on the way, with its index as one more variable.
    fn conjuncts(
        &mut self,
        scope: &Scope<'a>,
        check: &'a Expr,
        clause: usize,
    ) -> Located<Vec<Assertion>> {
        self.spend(1)?;
        let truth = match &check.kind {
            _ if !scope.varies(check) => self.value(scope, check)?,
            ExprKind::And(parts) => return self.conjuncts_of(scope, parts, clause),
            ExprKind::Let { pattern, value, body } => {
                let inner = scope.with(pattern, self.value(scope, value)?)?;
                return self.conjuncts(&inner, body, clause);
            }
            ExprKind::Call(name, given) => match self.callee(scope, name)? {
                callee @ Callee::Defined(name, function) => {
                    let arguments = self.arguments(scope, callee, given)?;
                    let conjuncts = self.in_function(name, arguments, |this, inner| {
                        this.conjuncts(inner, &function.body, clause)
                    });
                    return conjuncts.at(check.span);
                }
                callee if callee.name() == "all" => {
                    callee.arrange(given)?;
                    return self.check_each(scope, &given[0].value, clause).map(|()| Vec::new());
                }
                _ => self.value(scope, check)?,
            },
            _ => self.value(scope, check)?,
        };
        match truth {
            Partial::Known(Value::Bool(true)) => Ok(Vec::new()),
            _ => Ok(vec![truth.assertion().at(check.span)?]),
        }
    }

    fn conjuncts_of(
        &mut self,
        scope: &Scope<'a>,
        parts: &'a [Expr],
        clause: usize,
    ) -> Located<Vec<Assertion>> {
        parts.iter().map(|part| self.conjuncts(scope, part, clause)).flatten_ok().collect()
    }

    fn check_each(&mut self, scope: &Scope<'a>, list: &'a Expr, clause: usize) -> Located<()> {
        if let ExprKind::Comprehension(element, steps) = &list.kind {
            return self
                .follow(Cases, scope, steps, &|this, inner| this.check(&inner, element, clause));
        }
        let list = self.value(scope, list)?;
        self.for_each(Cases, &list, "i", &|this, item| this.state_check(item.assertion()?, clause))
    }
}

/// Whether every real number meets the bound, as in `x < inf`.
fn bounds_nothing(relation: Relation, end: &Partial) -> bool {
    let Some(Value::Number(end)) = end.known() else { return false };
    let side = if end.exact.is_positive_infinity() { Ordering::Less } else { Ordering::Greater };
    end.is_infinite() && relation.holds(side)
}
