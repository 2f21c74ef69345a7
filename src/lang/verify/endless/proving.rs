//! Gives the goals of a claim to the prover, each after the lemmas that it uses.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::Error;
use crate::lang::arithmetic::Arithmetic;
use crate::lang::builtins::Environment;
use crate::lang::eval::Blame;
use crate::lang::syntax::{At, Diagnostic, Located};
use crate::lang::translate::{Goal, Hint, Purpose, Translation};
use crate::lang::verify::claim::{Claim, Lemma};
use crate::lang::verify::ruling::Refutation;
use crate::lang::verify::uses::Prover;
use crate::prove::induction::{Established, Inductor, Instance, Substitution};

/// A goal that has no proof is `Error::Undecided`, at its place.
pub(super) struct Proving<'a> {
    environment: &'a Environment,
    /// It gives the verdict of a lemma that has no proof here.
    prover: Prover,
    established: HashMap<*const Goal<'a>, Arc<Established>>,
}

impl<'a> Proving<'a> {
    pub(super) fn new(environment: &'a Environment, prover: Prover) -> Self {
        Self { environment, prover, established: HashMap::new() }
    }

    /// The proofs of all that the claim says.
    pub(super) fn claim(
        &mut self,
        claim: &Claim,
        translation: &Translation<'a>,
    ) -> Located<Vec<Arc<Established>>> {
        if let Some(error) = translation.obstacle.as_ref().or(translation.unusable.as_ref()) {
            return Err(error.clone());
        }
        let mut proofs = Vec::new();
        Arithmetic::with_inductor(|inductor| {
            for goal in &translation.goals {
                let proof = self.goal(inductor, claim, translation, goal)?;
                proofs.extend((!matches!(goal.purpose, Purpose::Premise(_))).then_some(proof));
            }
            Ok(proofs)
        })
    }

    fn goal(
        &mut self,
        inductor: &mut Inductor,
        claim: &Claim,
        translation: &Translation<'a>,
        goal: &Goal<'a>,
    ) -> Located<Arc<Established>> {
        if let Some(known) = self.established.get(&(goal as *const _)) {
            return Ok(known.clone());
        }
        let mut hints = Vec::new();
        for hint in &goal.hints {
            hints.push(match hint {
                Hint::Earlier(index) => Instance {
                    lemma: self.goal(inductor, claim, translation, &translation.goals[*index])?,
                    values: Substitution::new(),
                },
                Hint::Lemma { name, lemma, goal: index, values } => Instance {
                    lemma: self.lemma(&claim.lemma(&name.text)?, lemma, *index).at(name.span)?,
                    values: values.clone(),
                },
            });
        }
        let proof = inductor.prove(&goal.proposition, &hints).at(goal.span)?.ok_or_else(|| {
            let reason = match &goal.purpose {
                Purpose::Check(_) => "neither a proof nor a counterexample was found",
                Purpose::Value => "no proof was found that all that is computed has a value",
                Purpose::Premise(doubt) => doubt,
            };
            Diagnostic::from(Error::Undecided(format!("{reason}{}", goal.place()))).at(goal.span)
        })?;
        self.established.insert(goal, proof.clone());
        Ok(proof)
    }

    /// One goal of a lemma. The others must have proofs too, except in the standard library.
    fn lemma(
        &mut self,
        lemma: &Claim,
        translation: &Rc<Translation<'a>>,
        index: usize,
    ) -> Located<Arc<Established>> {
        let goal = &translation.goals[index];
        if let Some(known) = self.established.get(&(goal as *const _)) {
            return Ok(known.clone());
        }
        let others =
            if lemma.is_standard()? { Ok(Vec::new()) } else { self.claim(lemma, translation) };
        let proof = others.and_then(|_| {
            Arithmetic::with_inductor(|inductor| self.goal(inductor, lemma, translation, goal))
        });
        match proof {
            Err(error) if matches!(error.cause(), Error::Undecided(_)) => {
                Err(self.unproved(lemma)?)
            }
            proof => proof.map_err(|error| error.within(&lemma.module.source)),
        }
    }

    fn unproved(&self, lemma: &Claim) -> Located<Diagnostic> {
        let verdict = match lemma.is_standard()? {
            true => None,
            false => Some(lemma.as_lemma(&[], || (self.prover)(lemma, self.environment, &[]))?),
        };
        let why = match verdict {
            Some(Lemma::Unproved(why)) => why,
            _ => "not proved in the form that a claim about all integers needs".into(),
        };
        Ok(Error::Undecided(format!("the lemma `{}` is {why}", lemma.name())).into())
    }

    /// A point at which the first check without a proof fails, with the proof of that. A point where
    /// some other part has no value would be an error and no counterexample, so those need proofs.
    pub(super) fn refutation(
        &mut self,
        claim: &Claim,
        translation: &Translation<'a>,
    ) -> Located<Option<(Refutation, Arc<Established>)>> {
        let mut goals =
            translation.goals.iter().filter(|it| matches!(it.purpose, Purpose::Check(_)));
        let open = goals.find(|&goal| !self.established.contains_key(&(goal as *const _)));
        let Some(goal) = open.filter(|_| translation.obstacle.is_none()) else { return Ok(None) };
        Arithmetic::with_inductor(|inductor| {
            let Some((point, proof)) = inductor.refute(&goal.proposition).at(goal.span)? else {
                return Ok(None);
            };
            for value in translation.goals.iter().filter(|it| it.purpose == Purpose::Value) {
                match self.goal(inductor, claim, translation, value) {
                    Err(error) if matches!(error.cause(), Error::Undecided(_)) => return Ok(None),
                    proof => proof?,
                };
            }
            let value = point.value().map(|value| (point.variable.clone(), value));
            let root = value.is_none().then(|| format!("{} = 10^{}", point.variable, point.digits));
            let [case, bindings] = goal.bindings(&value.into_iter().collect());
            let blame = Blame { span: goal.span, bindings, sides: None, entry: Vec::new() };
            let found = Refutation { by_proof: true, root, ..Refutation::of(claim, case, blame) };
            Ok(Some((found, proof)))
        })
    }
}
