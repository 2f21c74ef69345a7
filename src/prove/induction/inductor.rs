//! What lasts through the search for a proof: its lemmas, and its allowance.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::execution::Part;
use super::plan::{Instance, Plan};
use super::proposition::Proposition;
use super::quantity::{Name, Quantity};
use super::reckoner::Reckoner;
use super::setback::{Attempted, OrStuck, Setback};
use crate::prove::citation::Functions;
use crate::prove::derivation::Established;
use crate::prove::explorer::Explorer;
use crate::prove::writer;
use crate::{Error, Limit, Result, control};

const STEPS: Limit = Limit::new("the steps of the search for a proof about every n", 2500);
/// A plan costs a step, and one more for so many nodes of its goal.
const NODES_IN_A_STEP: u64 = 20;
/// The plans that may end with neither a proof nor a point. Each costs a whole search.
const FAILURES: u32 = 4;

pub(super) type Proved = Attempted<Arc<Established>>;

pub(crate) struct Inductor<'a> {
    reckoner: Reckoner<'a>,
    /// `None` for what has been tried in vain, or is being tried.
    lemmas: HashMap<Proposition, Option<Arc<Established>>>,
    /// The lemmas that are being sought, one for the sake of another.
    pub(super) depth: u32,
    /// The inductions among them.
    pub(super) inductions: u32,
    steps: u64,
    failures: u32,
}

impl<'a> Inductor<'a> {
    /// The functions must compute in the explorer.
    pub(crate) fn new(explorer: &'a RefCell<Explorer>, functions: Functions<'a>) -> Self {
        let reckoner = Reckoner { explorer, functions };
        Self { reckoner, lemmas: HashMap::new(), depth: 0, inductions: 0, steps: 0, failures: 0 }
    }

    /// Runs a search with a new allowance, and has the checker read the proof that it finds.
    pub(super) fn certified(
        &mut self,
        search: impl FnOnce(&mut Self) -> Proved,
    ) -> Result<Option<Arc<Established>>> {
        self.lemmas.retain(|_, proof| proof.is_some());
        self.steps = 0;
        self.failures = 0;
        let found = search(self).ok();
        control::poll()?;
        match found.as_ref().map(|proof| writer::certify(&[], std::slice::from_ref(proof))) {
            // A proof may be past the checker's limits, and then it does not count.
            None | Some(Err(Error::Invalid(_))) => Ok(None),
            Some(accepted) => accepted.map(|_| found),
        }
    }

    /// What a search finds, unless it has been made before.
    pub(super) fn remembered(
        &mut self,
        proposition: &Proposition,
        search: impl FnOnce(&mut Self) -> Proved,
    ) -> Proved {
        if let Some(known) = self.lemmas.get(proposition) {
            return known.clone().or_stuck();
        }
        self.may_go_on()?;
        self.lemmas.insert(proposition.clone(), None);
        let outcome = search(self);
        self.lemmas.insert(proposition.clone(), outcome.clone().ok());
        outcome
    }

    pub(super) fn may_go_on(&self) -> Attempted<()> {
        control::poll()?;
        (self.steps < STEPS.most() && self.failures < FAILURES).or_stuck()
    }

    /// Carries out a plan. A first case may need an induction of its own, on another variable.
    pub(super) fn follow(&mut self, proposition: &Proposition, plan: &Plan) -> Proved {
        self.may_go_on()?;
        self.steps += 1 + proposition.goal.descendants().count() as u64 / NODES_IN_A_STEP;
        let reckoner = self.reckoner;
        let lemmas = plan.citations.iter().filter(|citation| citation.weight.is_none());
        let lemmas = lemmas.filter_map(|it| {
            Some(Instance { lemma: it.lemma.clone()?, values: it.values.clone() })
        });
        let lemmas = lemmas.collect_vec();
        let mut first_case = |part: &Part, name: &Name, value: &Quantity| {
            let citing =
                |lemmas| reckoner.prove_in(part, proposition, &Plan::citing(lemmas).citations);
            let direct = citing(&lemmas[..]);
            let rest = proposition.at(name, value);
            if direct.is_ok() || !rest.goal.has_sequence() {
                return direct;
            }
            let hints = lemmas.iter().map(|lemma| lemma.at(name, value)).collect_vec();
            let lemma = [Instance::of(&self.lemma(&rest, &hints)?)];
            reckoner.prove_in(part, proposition, &Plan::citing(&lemma).citations)
        };
        let outcome = reckoner.carry_out(proposition, plan, &mut first_case);
        self.failures += u32::from(matches!(outcome, Err(Setback::Exhausted)));
        outcome.map(Arc::new)
    }
}
