//! The questions that a piecewise linear surrogate answers. All come from one frontier.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use itertools::{Itertools, zip_eq};
use rayon::prelude::*;

use super::evidence::HingeEvidence;
use super::frontier::{Frontier, Tracer, gap};
use super::hinge::losses_of;
use crate::calibration::conventions::Ties;
use crate::calibration::curve::Curve;
use crate::calibration::link::Link;
use crate::calibration::outcome::{Attained, Pair, WorstCase};
use crate::calibration::problem::{Problem, cached};
use crate::calibration::solver::Solver;
use crate::calibration::surrogate::Surrogate;
use crate::error::require;
use crate::optimize::{LinearForm, Polyhedron};
use crate::polyhedral::{Minimizer, Patchwork, Subdivision};
use crate::{Extended, Rational, Result, control};

pub(in crate::calibration) struct PolyhedralSolver {
    named: Surrogate,
    of_matrices: Arc<OfMatrices>,
    search: OnceLock<Search>,
}

/// What depends on the loss and the scores alone.
#[derive(Default)]
struct OfMatrices {
    surrogate: OnceLock<Patchwork>,
    /// Of the whole simplex.
    subdivision: OnceLock<Subdivision>,
}

struct Search {
    admitted: Problem,
    frontier: Frontier,
}

/// The scores that pick a prediction.
fn picking(problem: &Problem, surrogate: &Patchwork, chosen: usize) -> Result<Vec<Polyhedron>> {
    let regions = problem.picking(chosen)?;
    if surrogate.is_convex() || *problem.link() != Link::Argmax || problem.ties() == Ties::Worst {
        return Ok(regions);
    }
    // A formula may jump at a tie, so it matters who wins one.
    let score = |row| LinearForm::coordinate(row, problem.loss().rows());
    let leads = (0..chosen).map(|earlier| score(chosen).minus(&score(earlier)).positive());
    let winning = regions[0].clone().with_all(leads);
    // If it wins none, it stands here for what it would do in another order.
    Ok(if surrogate.reaches(&winning)? { vec![winning] } else { regions })
}

/// Each polytope of distributions, with the pairs that are compared on it.
fn contests(problem: &Problem) -> Result<Vec<(Polyhedron, Vec<Pair>)>> {
    let pairs = problem.pairs()?;
    let mut contests: Vec<(Polyhedron, Vec<Pair>)> = Vec::new();
    for better in pairs.iter().map(|pair| pair.better).unique() {
        for polytope in problem.distributions(better)? {
            control::poll()?;
            let at =
                contests.iter().position(|(known, _)| *known == polytope).unwrap_or_else(|| {
                    contests.push((polytope, Vec::new()));
                    contests.len() - 1
                });
            contests[at].1.extend(pairs.iter().filter(|pair| pair.better == better));
        }
    }
    for (_, pairs) in &mut contests {
        pairs.sort_by_key(|pair| (pair.chosen, pair.better));
    }
    Ok(contests)
}

/// Lowers the frontier to the functions of these pairs on one subdivision. There is a minimizer for
/// each prediction that is chosen in a pair.
fn trace(
    problem: &Problem,
    subdivision: &Subdivision,
    pairs: &[Pair],
    minimizers: &mut [(usize, Minimizer)],
    frontier: &mut Frontier,
) -> Result<()> {
    let loss = problem.loss().matrix();
    let vertices = &subdivision.vertices;
    let by_chosen = pairs.chunk_by(|a, b| a.chosen == b.chosen).collect_vec();
    let is_chosen = |chosen: &usize| by_chosen.iter().any(|pairs| pairs[0].chosen == *chosen);
    let minimizers = minimizers.iter_mut().filter(|(chosen, _)| is_chosen(chosen));
    let minimizers = minimizers.map(|(_, minimizer)| minimizer).collect_vec();
    let task_risks =
        vertices.iter().map(|vertex| control::poll().and_then(|()| loss.apply(&vertex.q)));
    let task_risks: Vec<Vec<Rational>> = task_risks.try_collect()?;

    let done = AtomicUsize::new(vertices.len());
    let total = vertices.len() * (1 + by_chosen.len());
    let tracers = minimizers.into_par_iter().map(|minimizer| {
        let excesses = vertices.iter().map(|vertex| {
            problem.report(done.fetch_add(1, Ordering::Relaxed) + 1, total)?;
            Ok(minimizer.minimize(&vertex.q)?.risk - &vertex.optimal_risk)
        });
        let excesses = excesses.collect::<Result<_>>()?;
        Ok(Tracer { loss, subdivision, minimizer, excesses })
    });
    for (pairs, mut tracer) in zip_eq(&by_chosen, tracers.collect::<Result<Vec<_>>>()?) {
        pairs.iter().try_for_each(|&pair| tracer.lower(frontier, pair, &task_risks))?;
    }
    Ok(())
}

impl PolyhedralSolver {
    pub(in crate::calibration) fn new(named: Surrogate) -> Self {
        Self { named, of_matrices: Arc::default(), search: OnceLock::new() }
    }

    fn surrogate(&self, problem: &Problem) -> Result<&Patchwork> {
        require!(
            *problem.link() != Link::Bayes,
            "link=\"bayes\" needs an estimate of q, and the piecewise linear surrogate {} gives none: \
             its optimal scores stay the same over whole regions of q. Use \"argmax\" or a function",
            self.named
        );
        cached(&self.of_matrices.surrogate, || {
            self.named.patchwork_in_reach(problem.loss(), problem.scores())
        })
    }

    fn search(&self, problem: &Problem) -> Result<&Search> {
        cached(&self.search, || {
            let admitted = self.admitted(problem)?;
            Ok(Search { frontier: self.frontier(&admitted)?, admitted })
        })
    }

    fn frontier(&self, problem: &Problem) -> Result<Frontier> {
        let surrogate = self.surrogate(problem)?;
        let mut overall = Minimizer::new(surrogate)?;
        overall.find_floors()?;

        let chosen = problem.pairs()?.iter().map(|pair| pair.chosen).unique().sorted();
        let regions = chosen.map(|chosen| Ok((chosen, picking(problem, surrogate, chosen)?)));
        let regions = regions.collect::<Result<Vec<_>>>()?;
        surrogate.check_regions(regions.iter().map(|(_, regions)| regions.len()).sum())?;
        let minimizers = regions.par_iter().map(|(chosen, regions)| {
            let mut minimizer = Minimizer::within(surrogate, regions)?;
            if minimizer.programs() > 1 {
                minimizer.find_floors()?;
            }
            Ok((*chosen, minimizer))
        });
        let mut minimizers = minimizers.collect::<Result<Vec<_>>>()?;
        let entries = minimizers.iter().map(|(_, minimizer)| minimizer).chain([&overall]);
        let entries = entries.map(Minimizer::entries).sum();

        let mut frontier = Frontier::default();
        for (polytope, pairs) in contests(problem)? {
            // Each vertex takes one step to confirm, and one for each chosen prediction.
            let steps = 1 + pairs.iter().map(|pair| pair.chosen).dedup().count();
            let report = |done, vertices| {
                self.named.check_work(vertices, entries)?;
                problem.report(done, vertices * steps)
            };
            let own = OnceLock::new();
            let is_whole = polytope.half_spaces().is_empty();
            let cell = if is_whole { &self.of_matrices.subdivision } else { &own };
            let subdivision = cached(cell, || overall.subdivide(&polytope, report))?;
            self.named.check_work(subdivision.vertices.len(), entries)?;
            trace(problem, subdivision, &pairs, &mut minimizers, &mut frontier)?;
        }
        Ok(frontier)
    }

    /// The admitted problem and the reasons for its curve, under argmax with no noise condition.
    pub(in crate::calibration) fn evidence(
        &self,
        problem: &Problem,
    ) -> Result<(&Problem, HingeEvidence)> {
        let surrogate = self.surrogate(problem)?;
        require!(
            surrogate.is_convex(),
            "{} is not convex in the scores, and so has no certificate; `eval` gives its exact value",
            self.named
        );
        let Search { admitted, frontier } = self.search(problem)?;
        let whole = Polyhedron::whole(problem.loss().cols());
        let subdivide = || Minimizer::new(surrogate)?.subdivide(&whole, |_, _| control::poll());
        let subdivision = cached(&self.of_matrices.subdivision, subdivide)?;
        Ok((admitted, HingeEvidence::new(admitted, surrogate, subdivision, frontier)?))
    }

    /// Replaces scores on the edge of a region by scores inside it, if any are as good.
    fn move_inside(&self, admitted: &Problem, case: &mut WorstCase) -> Result<()> {
        let surrogate = self.surrogate(admitted)?;
        let regions = picking(admitted, surrogate, case.pair.chosen)?;
        let is_inside = regions.iter().any(|region| region.contains(&case.f) == Ok(true));
        if !is_inside || !surrogate.is_convex() {
            case.f = Minimizer::within(surrogate, &regions)?.optimum(&case.q)?.f;
        }
        Ok(())
    }

    /// Checks a worst case against the definitions, with an optimal risk computed afresh.
    fn confirm(
        &self,
        search: &Search,
        case: &WorstCase,
        eps: &Rational,
        value: &Rational,
    ) -> Result<()> {
        let Search { admitted, frontier } = search;
        let surrogate = self.surrogate(admitted)?;
        let WorstCase { pair, q, f } = case;
        let risk = surrogate.optimum(q)?.risk + value;
        let mut is_picked = false;
        for region in picking(admitted, surrogate, pair.chosen)? {
            is_picked = is_picked || surrogate.approaches(&region, f, q, &risk)?;
        }
        let mut counts = false;
        for polytope in admitted.distributions(pair.better)? {
            counts = counts || polytope.closure().contains(q)?;
        }
        let follows_formula = match &self.named {
            Surrogate::Formula(formula) => losses_of(formula, f)? == surrogate.losses(f)?,
            _ => true,
        };
        let holds = is_picked
            && counts
            && follows_formula
            && frontier.least.at(eps).finite() == Some(value)
            && gap(&admitted.loss().apply(q)?, *pair) >= *eps;
        require!(holds, Bug: "the worst case at ε = {eps} failed its check");
        Ok(())
    }
}

impl Solver for PolyhedralSolver {
    fn calibration(&self, problem: &Problem, eps: &Rational) -> Result<Attained<Extended>> {
        // First of all, since a surrogate that is refused has no value even at 0.
        let search = self.search(problem)?;
        if eps.is_zero() {
            return Ok(Attained::AT_ZERO);
        }
        let Some((value, mut case)) = search.frontier.worst_case(eps) else {
            return Ok(Attained { value: Extended::Infinity, worst_case: None });
        };
        self.move_inside(&search.admitted, &mut case)?;
        self.confirm(search, &case, eps, &value)?;
        Ok(Attained { value: value.into(), worst_case: Some(case) })
    }

    fn level(&self, problem: &Problem) -> Result<Attained<Rational>> {
        let value = self.curve(problem)?.level();
        Ok(Attained { worst_case: self.calibration(problem, &value)?.worst_case, value })
    }

    fn curve(&self, problem: &Problem) -> Result<Curve> {
        Ok(Curve::new(self.search(problem)?.frontier.least.clone()))
    }

    fn admitted(&self, problem: &Problem) -> Result<Problem> {
        let surrogate = self.surrogate(problem)?;
        problem.narrowed(&surrogate.basis, |symmetry| surrogate.is_preserved_by(symmetry))
    }

    fn for_another_contest(&self) -> Arc<dyn Solver> {
        Arc::new(Self { of_matrices: self.of_matrices.clone(), ..Self::new(self.named.clone()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::loss::zero_one_loss;
    use crate::{Error, Matrix};

    #[test]
    fn a_worst_case_that_fails_its_check_is_a_bug() {
        let problem =
            Problem::new(zero_one_loss(3).unwrap(), &Matrix::identity(3).unwrap()).unwrap();
        let solver = PolyhedralSolver::new(Surrogate::CrammerSinger);
        let eps = Rational::new(3, 4);
        let search = solver.search(&problem).unwrap();
        let (value, mut case) = search.frontier.worst_case(&eps).unwrap();
        assert_eq!(solver.confirm(search, &case, &eps, &value), Ok(()));
        case.f[case.pair.better] += Rational::ONE;
        assert!(matches!(solver.confirm(search, &case, &eps, &value), Err(Error::Bug(_))));
    }
}
