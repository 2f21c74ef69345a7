//! The clause `use`: finds the cases of a lemma that the given values fit, requires its hypotheses
//! there, and hands its theorems to the prover.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::claim::{Claim, Lemma};
use crate::Error;
use crate::lang::builtins::Environment;
use crate::lang::eval::{Evaluator, list_bindings, names_in};
use crate::lang::syntax::{At, Clause, Diagnostic, Expr, Located, Pattern, Step, Unknown, Use};
use crate::lang::value::{Number, Value};
use crate::number::Relation;

/// Tries to prove the cases of a claim whose routes start with this one.
pub(super) type Prover = fn(&Claim, &Environment, &[usize]) -> Located<Lemma>;

/// The value of each entry of each `forall` variable, under a name such as `p[0]`.
type Entries = Vec<(String, Number)>;

/// The inner error is a mistake in the `use` itself, whatever the claim's variables are.
pub(super) fn apply<'a>(
    evaluator: &mut Evaluator<'a>,
    claim: &Claim,
    using: &'a Use,
    prover: Prover,
    is_symbolic: bool,
) -> Located<Result<(), Diagnostic>> {
    let (environment, arithmetic) = (evaluator.environment, evaluator.arithmetic());
    let (name, span) = (&using.lemma.text, using.lemma.span);
    let lemma = claim.lemma(name)?;
    // None of this is part of what the claim says.
    arithmetic.explorer.borrow_mut().is_aside = true;
    let cases = fitting_cases(evaluator, &lemma, using);
    arithmetic.explorer.borrow_mut().is_aside = false;
    // A value that does not exist is a fault of the proof, and not of the claim.
    if let Err(error) = &cases
        && let cause @ (Error::DivisionByZero | Error::NoSolution) = error.cause()
    {
        let reason = format!("a value that is given to `{name}` may not exist ({cause})");
        return Err(Error::Undecided(reason)).at(span);
    }
    let cases = match cases? {
        Ok(cases) => cases,
        Err(reason) => return Ok(Err(Diagnostic::invalid(span, reason))),
    };
    for (route, entries) in cases {
        // The standard library is known to be true, so a case of it need not wait for the others.
        let needed = if lemma.is_standard()? { &route[..] } else { &[] };
        let theorems = match lemma.as_lemma(needed, || prover(&lemma, environment, needed)) {
            Ok(Lemma::Proved(theorems)) => theorems,
            Ok(Lemma::Unproved(why)) => {
                return Err(Error::Undecided(format!("the lemma `{name}` is {why}"))).at(span);
            }
            Err(error) => return Ok(Err(error)),
        };
        if let Some(theorem) = theorems.get(&route).filter(|_| is_symbolic) {
            arithmetic.cite(theorem, &entries).at(span)?;
        }
    }
    Ok(Ok(()))
}

/// The entries for each route to the lemma's first `forall`, or else why no case fits.
fn fitting_cases<'a>(
    evaluator: &mut Evaluator<'a>,
    lemma: &Claim,
    using: &'a Use,
) -> Located<Result<BTreeMap<Vec<usize>, Entries>, String>> {
    let value = |(name, value): &'a (_, Expr)| Located::Ok((name, evaluator.evaluate(value)?));
    let given: Vec<_> = using.values.iter().map(value).try_collect()?;
    let environment = evaluator.environment;
    let mut fitting = Fitting {
        evaluator: Evaluator::new(&lemma.module, environment),
        lemma,
        given: given.into_iter().map(|(name, value)| (name.text.as_str(), value)).collect(),
        route: Vec::new(),
        entries: Vec::new(),
        cases: BTreeMap::new(),
        misfit: None,
    };
    let clauses = &lemma.statement().clauses;
    let is_condition = |clause: &_| {
        !matches!(clause, Clause::Check(_) | Clause::Use(_) | Clause::Step(Step::Let(..)))
    };
    let count = clauses.iter().rposition(is_condition).map_or(0, |last| last + 1);
    match environment.in_folder(lemma.folder(), || fitting.follow(&clauses[..count], false)) {
        Err(Setback::Error(error)) => Err(error.within(&lemma.module.source)),
        Err(Setback::Unmet(reason)) => Err(Error::Undecided(reason)).at(using.lemma.span),
        Ok(()) if fitting.cases.is_empty() => {
            let reason = fitting.misfit.unwrap_or_else(|| "it has none".into());
            Ok(Err(format!("no case of `{}` fits: {reason}", lemma.name())))
        }
        Ok(()) => Ok(Ok(fitting.cases)),
    }
}

enum Setback {
    /// What to say of a hypothesis that is not known to hold.
    Unmet(String),
    Error(Diagnostic),
}

impl From<Diagnostic> for Setback {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

/// A walk through the clauses of a lemma, in which its variables have the given values.
struct Fitting<'a> {
    evaluator: Evaluator<'a>,
    lemma: &'a Claim,
    given: BTreeMap<&'a str, Value>,
    /// The position in each loop around the first `forall`.
    route: Vec<usize>,
    entries: Entries,
    cases: BTreeMap<Vec<usize>, Entries>,
    /// Why a case was passed over, of those that the given `for` variables select.
    misfit: Option<String>,
}

impl<'a> Fitting<'a> {
    fn follow(&mut self, clauses: &'a [Clause], is_quantified: bool) -> Result<(), Setback> {
        let Some((clause, rest)) = clauses.split_first() else {
            self.cases.entry(self.route.clone()).or_insert_with(|| self.entries.clone());
            return Ok(());
        };
        match clause {
            Clause::Check(_) | Clause::Use(_) => {}
            Clause::Step(Step::For(pattern, over)) => {
                return self.enumerate(pattern, over, rest, is_quantified);
            }
            Clause::Step(Step::Let(pattern, value)) => {
                let value = self.evaluator.evaluate(value)?;
                self.evaluator.bind(pattern, value)?;
            }
            Clause::Step(Step::Where(condition)) | Clause::Assume(condition) => {
                if !self.evaluator.evaluate_as::<bool>(condition)? {
                    let text = self.lemma.module.source.quote(condition.span);
                    if is_quantified {
                        return Err(self.unmet(&text));
                    }
                    self.misfit = Some(format!("it needs `{text}`"));
                    return Ok(());
                }
            }
            Clause::Forall(unknown) => {
                return if self.quantify(unknown)? { self.follow(rest, true) } else { Ok(()) };
            }
        }
        self.follow(rest, is_quantified)
    }

    fn unmet(&self, hypothesis: &str) -> Setback {
        let region = &self.evaluator.arithmetic().explorer.borrow().region;
        let outcome = match region.witness.as_ref().map(|point| region.describe(point)) {
            None => "is not proved".into(),
            Some(point) if point.is_empty() => "fails".into(),
            Some(point) => format!("fails at {point}"),
        };
        let name = self.lemma.name();
        Setback::Unmet(format!("the hypothesis `{hypothesis}` of `{name}` {outcome}"))
    }

    fn enumerate(
        &mut self,
        pattern: &'a Pattern,
        over: &'a Expr,
        rest: &'a [Clause],
        is_quantified: bool,
    ) -> Result<(), Setback> {
        let sequence = self.evaluator.sequence(over)?;
        let (variables, entries) = (self.evaluator.variables.len(), self.entries.len());
        let mut is_listed = false;
        for position in 0..sequence.length() {
            self.evaluator.arithmetic().spend(1).at(over.span)?;
            self.evaluator.bind(pattern, sequence.item(position))?;
            if self.are_as_given(variables).at(over.span)? {
                is_listed = true;
                self.route.extend((!is_quantified).then_some(position));
                self.follow(rest, is_quantified)?;
                self.route.pop_if(|_| !is_quantified);
            }
            self.evaluator.variables.truncate(variables);
            self.entries.truncate(entries);
        }
        if !is_listed {
            let names = names_in(pattern).into_iter().map(|name| name.text.as_str());
            let given = list_bindings(names.filter_map(|name| Some((name, self.given.get(name)?))));
            let listed = self.lemma.module.source.quote(over.span);
            self.misfit = Some(format!("{given} is not listed in `{listed}`"));
        }
        Ok(())
    }

    /// Whether the variables from this one on have the values that are given for them, if any.
    fn are_as_given(&self, first: usize) -> crate::Result<bool> {
        for (name, listed) in &self.evaluator.variables[first..] {
            let Some(given) = self.given.get(name) else { continue };
            let arithmetic = self.evaluator.arithmetic();
            if given.is_symbolic() || !arithmetic.compare(given, Relation::Equal, listed)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Binds a `forall` variable, and returns whether its value has the shape for it.
    fn quantify(&mut self, Unknown { name, shape, bounds }: &'a Unknown) -> Result<bool, Setback> {
        let shape: Vec<usize> =
            shape.iter().map(|side| self.evaluator.evaluate_as(side)).try_collect()?;
        let value = self.given[name.text.as_str()].clone();
        let first = self.entries.len();
        if add_entries(&name.text, &value, &shape, &mut self.entries).is_none() {
            let wanted = match shape[..] {
                [] => "a real number".to_owned(),
                [length] => format!("a vector of {length} real numbers"),
                _ => format!("a real {} matrix", shape.iter().join("×")),
            };
            self.misfit = Some(format!("`{}` must be {wanted}", name.text));
            return Ok(false);
        }
        for (relation, bound) in bounds {
            let end: Number = self.evaluator.evaluate_as(bound)?;
            for (entry, number) in &self.entries[first..] {
                if !self.evaluator.arithmetic().holds(number, *relation, &end).at(bound.span)? {
                    let end = self.lemma.module.source.quote(bound.span);
                    return Err(self.unmet(&format!("{entry} {relation} {end}")));
                }
            }
        }
        self.evaluator.variables.push((&name.text, value));
        Ok(true)
    }
}

fn add_entries(name: &str, value: &Value, shape: &[usize], entries: &mut Entries) -> Option<()> {
    let Some((&length, inner)) = shape.split_first() else {
        let number = value.clone().to::<Number>().ok()?;
        let is_real = !number.is_complex() && !number.is_infinite();
        return is_real.then(|| entries.push((name.to_owned(), number)));
    };
    (value.length() == Some(length)).then_some(())?;
    (0..length)
        .try_for_each(|at| add_entries(&format!("{name}[{at}]"), &value.item(at), inner, entries))
}
