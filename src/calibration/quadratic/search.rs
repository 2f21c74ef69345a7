//! The least value over all pairs: surveyed in floats, then established exactly.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::dual::{Dual, theorem_weights};
use super::guess::{Direction, Estimate, Hints, PairGuess, Sketch};
use super::pair_problem::{Basis, Goal, PairProblem, Solution, Variable, Weights};
use crate::calibration::outcome::{Attained, Pair};
use crate::calibration::problem::Problem;
use crate::{Error, Extended, Result, control};

/// How many recent directions are tried on a pair before it is solved.
const REMEMBERED: usize = 48;
/// How many rivals are priced before all are.
const SUSPECTS: usize = 512;
const LARGEST_BATCH: usize = 256;

/// Splits work into batches that double in size. They do not depend on the number of threads,
/// so neither does the answer.
pub(super) fn batches<T>(mut items: &[T], largest: usize) -> impl Iterator<Item = &[T]> {
    let sizes = std::iter::successors(Some(1), move |size| Some(largest.min(2 * size)));
    sizes.map_while(move |size| {
        items.split_off(..size.min(items.len())).filter(|batch| !batch.is_empty())
    })
}

/// What floats suggest about a pair.
struct Lead {
    pair: Pair,
    /// `None` for Theorem 3's.
    weights: Option<Weights>,
    estimate: Option<Estimate>,
}

pub(super) struct Survey {
    leads: Vec<Lead>,
    /// The pair that seems least, with its basis.
    pub(super) favourite: Option<(Pair, Basis)>,
    /// The value that it seems to have.
    cutoff: f64,
    /// By chosen prediction.
    memories: HashMap<usize, Memory>,
}

/// What was learnt from earlier pairs with one chosen prediction.
#[derive(Default)]
struct Memory {
    directions: VecDeque<Arc<Direction>>,
    hints: Hints,
}

impl Memory {
    fn remember(&mut self, direction: Arc<Direction>) {
        self.directions.retain(|known| !Arc::ptr_eq(known, &direction));
        self.directions.push_front(direction);
        self.directions.truncate(REMEMBERED);
    }

    /// Notes the rivals in a pair's basis, but for the pair's own, which every pair starts with.
    fn learn(&mut self, pair: Pair, basis: &[Variable], is_favourite: bool) {
        let rivals = basis.iter().filter_map(|variable| match variable {
            Variable::Rival(rival) if *rival != pair.better => Some(*rival),
            _ => None,
        });
        let Hints { seeds, suspects } = &mut self.hints;
        for rival in rivals.clone() {
            if suspects.len() < SUSPECTS && !suspects.contains(&rival) {
                suspects.push(rival);
            }
        }
        if is_favourite {
            *seeds = rivals.map(Variable::Rival).collect();
        }
    }
}

pub(super) struct Search<'a> {
    problem: &'a Problem,
    sketch: &'a Sketch,
    pairs: &'a [Pair],
    goal: Goal,
}

impl<'a> Search<'a> {
    pub(super) fn new(problem: &'a Problem, sketch: &'a Sketch, goal: Goal) -> Result<Self> {
        Ok(Self::among(problem, sketch, problem.pairs()?, goal))
    }

    /// Over some of the problem's pairs.
    pub(super) fn among(
        problem: &'a Problem,
        sketch: &'a Sketch,
        pairs: &'a [Pair],
        goal: Goal,
    ) -> Self {
        Self { problem, sketch, pairs, goal }
    }

    fn guess(&self, pair: Pair) -> PairGuess<'a> {
        PairGuess::new(self.problem.geometry(), self.sketch, pair, &self.goal)
    }

    /// Finds the pair that seems least, and for each other pair a reason why it is not.
    pub(super) fn survey(&self) -> Result<Survey> {
        let by_theorem = |&pair: &Pair| {
            control::poll()?;
            let guess = self.guess(pair);
            let estimate = (!guess.is_out_of_reach())
                .then(|| guess.estimate(&guess.direct(), f64::NEG_INFINITY));
            Ok(Lead { pair, weights: None, estimate })
        };
        let mut leads: Vec<Lead> = self.pairs.par_iter().map(by_theorem).collect::<Result<_>>()?;
        let value = |lead: &Lead| lead.estimate.map_or(f64::INFINITY, |estimate| estimate.value);
        leads.sort_by(|a, b| value(a).total_cmp(&value(b)));

        let mut cutoff = if let Goal::Level = self.goal { 0.0 } else { f64::INFINITY };
        let mut favourite = None;
        let mut memories = HashMap::<usize, Memory>::new();
        for batch in batches(&Vec::from_iter(0..leads.len()), LARGEST_BATCH) {
            self.problem.report(batch[0], 2 * leads.len())?;
            let is_open =
                |&index: &usize| leads[index].estimate.is_some_and(|bound| !bound.reaches(cutoff));
            let open = batch.iter().copied().filter(is_open).collect_vec();
            let examine = |&index: &usize| {
                let pair = leads[index].pair;
                self.examine(pair, memories.get(&pair.chosen).unwrap_or(&Memory::default()), cutoff)
            };
            let findings: Vec<_> = open.par_iter().map(examine).collect::<Result<_>>()?;
            for (index, (direction, estimate, basis)) in open.into_iter().zip(findings) {
                let pair = leads[index].pair;
                leads[index] = Lead {
                    pair,
                    weights: Some(direction.weights.clone()),
                    estimate: Some(estimate),
                };
                let memory = memories.entry(pair.chosen).or_default();
                memory.remember(direction);
                let Some(basis) = basis else { continue };
                let is_favourite = !estimate.reaches(cutoff);
                memory.learn(pair, &basis, is_favourite);
                if is_favourite {
                    (cutoff, favourite) = (estimate.value, Some((pair, basis)));
                }
            }
        }
        Ok(Survey { leads, favourite, cutoff, memories })
    }

    /// A known direction that reaches the cutoff, or else the pair's own, with its basis.
    fn examine(
        &self,
        pair: Pair,
        memory: &Memory,
        cutoff: f64,
    ) -> Result<(Arc<Direction>, Estimate, Option<Basis>)> {
        control::poll()?;
        let guess = self.guess(pair);
        let reused = memory.directions.iter().find_map(|direction| {
            let estimate = guess.estimate(direction, cutoff);
            estimate.reaches(cutoff).then(|| (direction.clone(), estimate, None))
        });
        if let Some(reused) = reused {
            return Ok(reused);
        }
        let own = guess.solve(&memory.hints, cutoff)?;
        Ok((Arc::new(own.direction), own.estimate, Some(own.basis)))
    }

    /// The least value, and for each pair a checked bound that it is no less.
    pub(super) fn run(&self) -> Result<(Attained<Extended>, Vec<Dual>)> {
        let geometry = self.problem.geometry();
        let survey = self.survey()?;
        let leads = &survey.leads;
        let mut least = Least::new(&self.goal);
        if let Some((pair, basis)) = survey.favourite.clone() {
            least.offer(pair, PairProblem::new(geometry, pair).solve(&self.goal, basis)?);
        }
        let mut duals = Vec::with_capacity(leads.len());
        for batch in batches(leads, 8 * LARGEST_BATCH) {
            self.problem.report(leads.len() + duals.len(), 2 * leads.len())?;
            let settled = batch.par_iter().map(|lead| self.settle(lead, &least, &survey));
            for (lead, (dual, solution)) in batch.iter().zip(settled.collect::<Result<Vec<_>>>()?) {
                duals.push(dual);
                least.offer(lead.pair, solution);
            }
        }
        let worst_case = least.attained.map(|(pair, solution)| {
            PairProblem::new(geometry, pair).worst_case(&solution, &self.goal)
        });
        Ok((Attained { value: least.value, worst_case }, duals))
    }

    /// A bound that the pair is no less than the least so far, or else its exact solution and a
    /// bound that it is no less than that.
    fn settle(
        &self,
        lead: &Lead,
        least: &Least,
        survey: &Survey,
    ) -> Result<(Dual, Option<Solution>)> {
        control::poll()?;
        let geometry = self.problem.geometry();
        let pair = lead.pair;
        let reaching = |floor: &Extended, weights: Weights, estimate: Option<Estimate>| {
            let hint = estimate.and_then(Estimate::slope);
            Dual::reaching(floor, geometry, (pair, &self.goal), &weights, hint)
        };
        let rules_out = |weights, estimate| reaching(&least.value, weights, estimate);

        // No excess is below 0, and one that is out of reach is infinite: neither needs weights.
        let is_plain =
            lead.estimate.is_none() || (least.value == Extended::ZERO && least.attained.is_some());
        let surveyed = || lead.weights.clone().unwrap_or_else(|| theorem_weights(pair));
        let incumbent = least.attained.as_ref().filter(|(best, _)| best.chosen == pair.chosen);
        let known = (!is_plain)
            .then(|| rules_out(surveyed(), lead.estimate))
            .flatten()
            .or_else(|| rules_out(Weights::default(), None))
            .or_else(|| rules_out(incumbent?.1.weights(), None));
        if let Some(dual) = known {
            return Ok((dual, None));
        }

        // The pair is close to the least, or ties with it. A tie needs weights that are not rounded.
        let exact = PairProblem::new(geometry, pair);
        let no_memory = Memory::default();
        let hints = &survey.memories.get(&pair.chosen).unwrap_or(&no_memory).hints;
        let clearly_above = survey.cutoff + survey.cutoff.abs() / 1024.0 + 1e-9;
        let guess = self.guess(pair).solve(hints, clearly_above)?;
        let mut dual = rules_out(guess.direction.weights, Some(guess.estimate));
        if dual.is_none() {
            dual = rules_out(exact.weights_of(&guess.basis, &self.goal)?, None);
        }
        if let Some(dual) = dual {
            return Ok((dual, None));
        }

        let solution = exact.solve(&self.goal, guess.basis)?;
        let solution =
            solution.ok_or_else(|| Error::Bug("a pair out of reach has no bound".into()))?;
        let tight = reaching(&solution.value.clone().into(), solution.weights(), None);
        let tight =
            tight.ok_or_else(|| Error::Bug("an optimum's weights fail to bound it".into()))?;
        Ok((tight, Some(solution)))
    }
}

/// The least exact value so far.
struct Least {
    value: Extended,
    attained: Option<(Pair, Solution)>,
}

impl Least {
    fn new(goal: &Goal) -> Self {
        let value = if let Goal::Level = goal { Extended::ZERO } else { Extended::Infinity };
        Self { value, attained: None }
    }

    fn offer(&mut self, pair: Pair, solution: Option<Solution>) {
        let Some(solution) = solution else { return };
        let value = Extended::from(solution.value.clone());
        if value < self.value {
            *self = Self { value, attained: Some((pair, solution)) };
        }
    }
}
