//! The questions that a piecewise linear surrogate answers. All come from one frontier.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use itertools::{Itertools, zip_eq};
use rayon::prelude::*;

use super::branching::{self, Model};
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
use crate::{Error, Extended, Rational, Result, control};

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
    model: OnceLock<Model>,
}

enum Method<'a> {
    Cells(&'a Patchwork),
    /// For a named hinge that is past a limit on the cells.
    Branching(&'a Model),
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

    fn method(&self, problem: &Problem) -> Result<Method<'_>> {
        let model = &self.of_matrices.model;
        if let Some(model) = model.get().filter(|_| *problem.link() == Link::Argmax) {
            return Ok(Method::Branching(model));
        }
        match self.surrogate(problem) {
            Err(refusal @ Error::Limit(_)) if *problem.link() == Link::Argmax => {
                let new = || Model::new(&self.named, problem)?.ok_or(refusal);
                cached(model, new).map(Method::Branching)
            }
            listed => listed.map(Method::Cells),
        }
    }

    fn search(&self, problem: &Problem) -> Result<&Search> {
        cached(&self.search, || {
            let admitted = self.admitted(problem)?;
            let frontier = match self.method(problem)? {
                Method::Cells(surrogate) => self.frontier(&admitted, surrogate)?,
                Method::Branching(model) => branching::frontier(model, &admitted)?,
            };
            Ok(Search { frontier, admitted })
        })
    }

    fn frontier(&self, problem: &Problem, surrogate: &Patchwork) -> Result<Frontier> {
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
        let Method::Cells(surrogate) = self.method(admitted)? else { return Ok(()) };
        let regions = picking(admitted, surrogate, case.pair.chosen)?;
        let is_inside = regions.iter().any(|region| region.contains(&case.f) == Ok(true));
        if !is_inside || !surrogate.is_convex() {
            case.f = Minimizer::within(surrogate, &regions)?.optimum(&case.q)?.f;
        }
        Ok(())
    }

    /// Whether the scores pick the chosen prediction with this excess, or are the limit of such.
    fn has_excess(
        &self,
        admitted: &Problem,
        surrogate: &Patchwork,
        WorstCase { pair, q, f }: &WorstCase,
        excess: &Rational,
    ) -> Result<bool> {
        let risk = surrogate.optimum(q)?.risk + excess;
        let mut is_picked = false;
        for region in picking(admitted, surrogate, pair.chosen)? {
            is_picked = is_picked || surrogate.approaches(&region, f, q, &risk)?;
        }
        let follows_formula = match &self.named {
            Surrogate::Formula(formula) => losses_of(formula, f)? == surrogate.losses(f)?,
            _ => true,
        };
        Ok(is_picked && follows_formula)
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
        let WorstCase { pair, q, f } = case;
        let has_excess = match self.method(admitted)? {
            Method::Cells(surrogate) => self.has_excess(admitted, surrogate, case, value)?,
            Method::Branching(model) => {
                f.iter().all(|score| *score <= f[pair.chosen])
                    && branching::excess(model, admitted, case)?.as_ref() == Some(value)
            }
        };
        let mut counts = false;
        for polytope in admitted.distributions(pair.better)? {
            counts = counts || polytope.closure().contains(q)?;
        }
        let holds = has_excess
            && counts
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
        match self.method(problem)? {
            Method::Cells(surrogate) => {
                problem.narrowed(&surrogate.basis, |symmetry| surrogate.is_preserved_by(symmetry))
            }
            Method::Branching(model) => branching::admitted(model, problem),
        }
    }

    fn for_another_contest(&self) -> Arc<dyn Solver> {
        Arc::new(Self { of_matrices: self.of_matrices.clone(), ..Self::new(self.named.clone()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::calibration::conventions::Baseline;
    use crate::calibration::noise::Noise;
    use crate::loss::zero_one_loss;
    use crate::{Error, Matrix};

    #[test]
    fn branching_finds_the_curve_that_the_cells_give() {
        let mut random = fastrand::Rng::with_seed(1);
        let hinges = [Surrogate::CrammerSinger, Surrogate::WestonWatkins, Surrogate::LeeLinWahba];
        for (round, hinge) in (0..120).cartesian_product(hinges) {
            let side = 2 + round % 3 + usize::from(round % 12 == 2);
            let noise = (0..side * side).map(|_| random.usize(1..side.max(3))).collect_vec();
            let entry = |row: usize, col: usize| match round / 3 % 5 {
                0 => usize::from(row != col),
                1 => row.abs_diff(col),
                2 => usize::from(row != col) + usize::from(row / 2 != col / 2),
                3 => noise[row * side + col] * usize::from(row != col),
                _ => noise[row * side + col] - 1,
            };
            let loss =
                Matrix::from_fn(side, side, |row, col| Rational::new(entry(row, col) as i64, 3));
            let blocks = if random.u8(..4) == 0 { side - 1 } else { side };
            let scores = Matrix::from_fn(side, blocks, |row, col| {
                u8::from(row.min(blocks - 1) == col).into()
            });
            let problem = Problem::new(loss.unwrap().into(), &scores.unwrap()).unwrap();
            let ties = if random.bool() { Ties::First } else { Ties::Worst };
            let baseline = if random.bool() { Baseline::All } else { Baseline::Scores };
            let margin = Rational::new(i64::from(random.u8(..4) == 0), 20);
            let problem = problem.with_conventions(ties, baseline);
            let problem = problem.with_noise(Noise { margin, given: None }).unwrap();

            let branching = PolyhedralSolver::new(hinge.clone());
            let Some(model) = Model::new(&hinge, &problem).unwrap() else { continue };
            assert!(branching.of_matrices.model.set(model).is_ok());
            let cells = PolyhedralSolver::new(hinge.clone());
            let curve = cells.curve(&problem).unwrap();
            assert_eq!(branching.curve(&problem).unwrap(), curve, "{hinge} in round {round}");
            let eps = curve.end() * Rational::new(5, 7);
            assert_eq!(
                branching.calibration(&problem, &eps).unwrap().value,
                curve.at(&eps).unwrap()
            );
        }
    }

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
