//! The clause `use`: finds the goals of a lemma that the given values fit, states its hypotheses
//! there, and makes hints of the goals.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::rc::Rc;

use super::goal::{Goal, Hint, Purpose, Translation};
use super::needs::{Read, has_value};
use super::partial::{Partial, Scope, conjunction, constant_truth};
use super::translator::Translator;
use crate::Error;
use crate::lang::eval::file_of_lemma;
use crate::lang::syntax::{At, Diagnostic, Located, Use};
use crate::number::Relation;
use crate::prove::induction::{Form, Quantity, Substitution};

type Given<'a> = BTreeMap<&'a str, Partial<'a>>;

impl<'a> Translator<'a> {
    /// The clause is no part of what the claim says, so the translation goes on if it fails.
    pub(super) fn use_lemma(&mut self, scope: &Scope<'a>, using: &'a Use) -> Located<()> {
        let needs = mem::take(&mut self.needs);
        let variables = self.context.variables.len();
        let outcome = self.apply_lemma(scope, using).at(using.lemma.span);
        self.needs = needs;
        self.context.variables.truncate(variables);
        match outcome {
            Err(error) if matches!(error.cause(), Error::Bug(_) | Error::Stopped(_)) => Err(error),
            outcome => {
                self.translation.unusable = self.translation.unusable.take().or(outcome.err());
                Ok(())
            }
        }
    }

    fn apply_lemma(&mut self, scope: &Scope<'a>, using: &'a Use) -> Located<()> {
        let name = using.lemma.text.as_str();
        let module = file_of_lemma(self.root, name)?.map_or(self.root, |file| file);
        let statement = &module.statements[module.claim(name).expect("names were checked")];
        let lemma = self.lemma(module, statement).inspect_err(|error| self.mistaken(error))?;
        if let Some(error) = lemma.obstacle.as_ref().or(lemma.unusable.as_ref()) {
            let why = match error.cause() {
                Error::Undecided(reason) => reason.clone(),
                cause => cause.to_string(),
            };
            return Err(
                Error::Undecided(format!("the lemma `{name}` cannot be used: {why}")).into()
            );
        }
        let mut given = Given::new();
        for (variable, value) in &using.values {
            given.insert(&variable.text, self.value(scope, value)?);
        }
        let cases = self.fitting_goals(&lemma, &given).map_err(|misfit| {
            let message = format!("no case of `{name}` fits: {misfit}");
            Diagnostic::invalid(using.lemma.span, message)
        });
        let cases = cases.inspect_err(|error| self.mistaken(error))?;
        self.state_premises(name, &lemma, &cases)?;
        let hint = |(goal, values)| Hint::Lemma {
            name: &using.lemma,
            lemma: Rc::clone(&lemma),
            goal,
            values,
        };
        self.hints.extend(cases.into_iter().map(hint));
        if self.context.variables.is_empty() {
            // No goal may follow, and the lemma must be proved all the same.
            let doubt = format!("`{name}` cannot be used");
            self.state(constant_truth(true), Purpose::Premise(doubt))?;
        }
        Ok(())
    }

    fn mistaken(&mut self, error: &Diagnostic) {
        self.mistake.get_or_insert_with(|| error.clone());
    }

    /// Each goal that fits with the values of its variables, or else why the last does not.
    fn fitting_goals(
        &self,
        lemma: &Translation<'a>,
        given: &Given<'a>,
    ) -> Result<Vec<(usize, Substitution)>, String> {
        let mut misfit = "it has none".to_owned();
        let mut cases = Vec::new();
        for (index, goal) in lemma.goals.iter().enumerate() {
            match self.fit(goal, given) {
                _ if !matches!(goal.purpose, Purpose::Check(_)) => {}
                Ok(values) => cases.push((index, values)),
                Err(reason) => misfit = reason,
            }
        }
        if cases.is_empty() { Err(misfit) } else { Ok(cases) }
    }

    fn fit(&self, goal: &Goal<'a>, given: &Given<'a>) -> Result<Substitution, String> {
        let mut values = Substitution::new();
        for (name, own) in &goal.frame.case {
            let Some(given) = given.get(name) else { continue };
            if let Partial::Known(listed) = own {
                let arithmetic = self.evaluator.arithmetic();
                let is_listed =
                    |given| arithmetic.compare(given, Relation::Equal, listed) == Ok(true);
                if !given.known().is_some_and(is_listed) {
                    return Err(format!("the value of `{name}` is not one that it lists"));
                }
                continue;
            }
            let wrong_shape = || format!("`{name}` has another shape, or is not real");
            let (shape, variables) = own.array().map_err(|_| wrong_shape())?;
            let (_, entries) =
                given.array().ok().filter(|it| it.0 == shape).ok_or_else(wrong_shape)?;
            for (variable, entry) in variables.iter().zip(entries) {
                let Form::Variable(variable) = variable.form() else {
                    return Err(format!("`{name}` cannot be given a value"));
                };
                values.insert(variable.clone(), entry);
            }
        }
        match goal.proposition.context.variables.iter().find(|it| !values.contains_key(&it.name)) {
            Some(missing) => Err(format!(
                "`{}` needs a value, which only the variable of a clause can have",
                missing.name
            )),
            None => Ok(values),
        }
    }

    /// States that the values exist, and that they meet the hypotheses of the goals.
    fn state_premises(
        &mut self,
        name: &str,
        lemma: &Translation<'a>,
        cases: &[(usize, Substitution)],
    ) -> Located<()> {
        let context = |index: usize| &lemma.goals[index].proposition.context;
        let mut wholes = HashSet::<&Quantity>::new();
        for (index, values) in cases {
            for variable in context(*index).variables.iter().filter(|it| it.is_whole) {
                if wholes.insert(&values[&variable.name]) {
                    self.need_whole(&values[&variable.name])?;
                }
            }
        }
        let (unread, _) = self.take_needs(Read::default())?;
        if !unread.is_empty() {
            let doubt = format!(
                "a value that is given to `{name}` may not exist, or not be the integer that it must be"
            );
            self.state(
                conjunction(unread.iter().map(has_value).collect()),
                Purpose::Premise(doubt),
            )?;
        }
        let mut known: HashSet<_> = self.context.hypotheses.iter().cloned().collect();
        for (index, values) in cases {
            let wordings = &lemma.goals[*index].frame.wording;
            for (hypothesis, wording) in context(*index).hypotheses.iter().zip(wordings) {
                let hypothesis = hypothesis.substituted(values);
                self.measure_assertion(&hypothesis)?;
                if known.insert(hypothesis.clone()) {
                    let doubt = format!("the hypothesis `{wording}` of `{name}` is not proved");
                    self.state(hypothesis, Purpose::Premise(doubt))?;
                }
            }
        }
        Ok(())
    }
}
