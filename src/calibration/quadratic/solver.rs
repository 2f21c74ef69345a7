//! The questions that the quadratic surrogate answers.

use std::sync::{Arc, OnceLock};

use super::curve_evidence::CurveEvidence;
use super::dominance::contenders;
use super::evidence::Evidence;
use super::general::{Cases, Form, QuadraticFormula};
use super::guess::Sketch;
use super::pair_problem::Goal;
use super::search::Search;
use super::trace;
use super::tree::FreeScores;
use crate::calibration::curve::Curve;
use crate::calibration::link::Link;
use crate::calibration::outcome::Attained;
use crate::calibration::problem::{Problem, cached};
use crate::calibration::solver::Solver;
use crate::calibration::surrogate::Surrogate;
use crate::error::require;
use crate::{Extended, Rational, Result};

#[derive(Default)]
pub(in crate::calibration) struct QuadraticSolver {
    /// `None` for the built-in surrogate.
    formula: Option<Arc<QuadraticFormula>>,
    sketch: Arc<OnceLock<Sketch>>,
    on_tree: OnceLock<FreeScores>,
    /// What stands in for a problem with Bayes decoding.
    by_argmax: OnceLock<Problem>,
    cases: OnceLock<Cases>,
}

enum Method<'a> {
    /// For the built-in surrogate with argmax, where every distribution counts.
    Plain(&'a Problem),
    /// The same with free scores on a large tree.
    OnTree(&'a FreeScores),
    General(&'a Cases),
}

/// Scores that span the loss estimate −Lq, so that the largest is that of the least expected loss.
fn bayes_as_argmax(problem: &Problem) -> Result<Problem> {
    let (loss, scores) = (problem.loss(), problem.scores());
    require!(
        scores.hcat(loss)?.rank()? == scores.rank()?,
        "link=\"bayes\" has no meaning for the quadratic surrogate here: its scores estimate the \
         expected losses only if the span of F holds every column of the loss"
    );
    problem.with_link(Link::Argmax)
}

impl QuadraticSolver {
    /// `None` unless the surrogate is quadratic in the scores, with one Hessian for all labels.
    pub(in crate::calibration) fn new(surrogate: &Surrogate) -> Option<Self> {
        let formula = match surrogate {
            Surrogate::Quadratic => None,
            Surrogate::Formula(formula) if surrogate.is_smooth() => {
                Some(Arc::new(QuadraticFormula::recognise(formula)?))
            }
            _ => return None,
        };
        Some(Self { formula, ..Self::default() })
    }

    fn method<'a>(&'a self, problem: &'a Problem) -> Result<Method<'a>> {
        if let Some(formula) = &self.formula {
            let cases = || {
                let form = formula.form(problem)?;
                Cases::new(&self.admitted(problem)?, form)
            };
            return cached(&self.cases, cases).map(Method::General);
        }
        problem.require_geometry("the quadratic surrogate")?;
        let problem = match problem.link() {
            Link::Bayes => cached(&self.by_argmax, || bayes_as_argmax(problem))?,
            _ => problem,
        };
        if let Some(paths) = problem.large_free_tree().filter(|_| problem.is_plain()) {
            return cached(&self.on_tree, || FreeScores::new(problem.loss(), paths))
                .map(Method::OnTree);
        }
        if problem.is_plain() {
            return Ok(Method::Plain(problem));
        }
        let cases = || Cases::new(problem, Form::built_in(problem.geometry())?);
        cached(&self.cases, cases).map(Method::General)
    }

    fn sketch(&self, problem: &Problem) -> Result<&Sketch> {
        cached(&self.sketch, || Sketch::new(problem.geometry()))
    }

    fn search<'a>(&'a self, problem: &'a Problem, goal: Goal) -> Result<Search<'a>> {
        Search::new(problem, self.sketch(problem)?, goal)
    }

    pub(in crate::calibration) fn evidence_for_calibration(
        &self,
        problem: &Problem,
        eps: &Rational,
    ) -> Result<Evidence<Extended>> {
        let (attained, duals) = match eps.is_zero() {
            true => (Attained::AT_ZERO, Vec::new()),
            false => self.search(problem, Goal::Excess(eps.clone()))?.run()?,
        };
        Evidence::new(problem, attained, duals, |v| (Rational::ONE, v))
    }

    pub(in crate::calibration) fn evidence_for_curve(
        &self,
        problem: &Problem,
        curve: &Curve,
    ) -> Result<CurveEvidence> {
        CurveEvidence::new(problem, self.sketch(problem)?, curve)
    }

    pub(in crate::calibration) fn evidence_for_level(
        &self,
        problem: &Problem,
    ) -> Result<Evidence<Rational>> {
        let (attained, duals) = self.search(problem, Goal::Level)?.run()?;
        Evidence::new(problem, as_level(attained), duals, |scale| (scale, Rational::ONE))
    }
}

/// The search minimises, so it finds the level with its sign changed.
fn as_level(least: Attained<Extended>) -> Attained<Rational> {
    let value = least.value.finite().expect("the search for the level starts from 0");
    Attained { value: -value, worst_case: least.worst_case }
}

impl Solver for QuadraticSolver {
    fn calibration(&self, problem: &Problem, eps: &Rational) -> Result<Attained<Extended>> {
        match self.method(problem)? {
            _ if eps.is_zero() => Ok(Attained::AT_ZERO),
            Method::Plain(problem) => Ok(self.search(problem, Goal::Excess(eps.clone()))?.run()?.0),
            Method::OnTree(tree) => tree.calibration(eps),
            Method::General(cases) => cases.calibration(problem, eps),
        }
    }

    fn level(&self, problem: &Problem) -> Result<Attained<Rational>> {
        match self.method(problem)? {
            Method::Plain(problem) if !problem.has_free_scores() => {
                let pairs = contenders(problem)?;
                let search = Search::among(problem, self.sketch(problem)?, &pairs, Goal::Level);
                Ok(as_level(search.run()?.0))
            }
            // The optimal scores are minus the risks.
            Method::Plain(_) | Method::OnTree(_) => {
                Ok(Attained { value: Rational::ZERO, worst_case: None })
            }
            Method::General(cases) => cases.level(problem),
        }
    }

    fn curve(&self, problem: &Problem) -> Result<Curve> {
        match self.method(problem)? {
            Method::Plain(problem) => trace::curve(problem, self.sketch(problem)?),
            Method::OnTree(tree) => tree.curve(),
            Method::General(cases) => cases.curve(problem),
        }
    }

    fn admitted(&self, problem: &Problem) -> Result<Problem> {
        match &self.formula {
            Some(formula) => {
                problem.narrowed(problem.scores(), |symmetry| formula.is_preserved_by(symmetry))
            }
            None => Ok(problem.clone()),
        }
    }

    fn for_another_contest(&self) -> Arc<dyn Solver> {
        let Self { formula, sketch, .. } = self;
        Arc::new(Self { formula: formula.clone(), sketch: sketch.clone(), ..Self::default() })
    }
}
