//! Follows the clauses of a claim.

use std::cmp::Ordering;
use std::rc::Rc;
use std::{mem, slice};

use itertools::Itertools;

use super::context::Cases;
use super::goal::{Extent, Translation};
use super::loops::{Body, index_name};
use super::needs::Read;
use super::partial::{Partial, Scope, unsupported};
use super::translator::{Lemmas, Translator};
use crate::Error;
use crate::lang::builtins::Environment;
use crate::lang::eval::names_in;
use crate::lang::syntax::{At, Clause, Expr, Located, Module, Pattern, Statement, Step, Unknown};
use crate::lang::value::Value;
use crate::number::Relation;

/// The entries of one `forall` variable.
const UNKNOWNS: usize = 1000;

/// A part that cannot be translated is an obstacle. Only a mistake in a `use` is an error.
pub(crate) fn translate<'a>(
    module: &'a Module,
    statement: &'a Statement,
    environment: &'a Environment,
) -> Located<Translation<'a>> {
    Translator::new(module, environment, Lemmas::new()).claim(statement)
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
}

/// Whether every real number meets the bound, as in `x < inf`.
fn bounds_nothing(relation: Relation, end: &Partial) -> bool {
    let Some(Value::Number(end)) = end.known() else { return false };
    let side = if end.exact.is_positive_infinity() { Ordering::Less } else { Ordering::Greater };
    end.is_infinite() && relation.holds(side)
}
