//! The public face of calibration: a problem, with the solver for its surrogate.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::conventions::{Baseline, Ties};
use super::curve::{Curve, check_eps, check_power};
use super::link::Link;
use super::noise::{Condition, Noise};
use super::order;
use super::outcome::{Attained, Enclosed, Pair};
use super::picks::Allowance;
use super::polyhedral::{HingeEvidence, PolyhedralSolver};
use super::problem::{Problem, cached};
use super::quadratic::{CurveEvidence, Evidence, QuadraticSolver};
use super::smooth::SmoothSolver;
use super::solver::{Question, Solver};
use super::surrogate::Surrogate;
use super::winners::{self, Standing};
use crate::error::require;
use crate::loss::{Loss, Symmetry};
use crate::{Error, Extended, Matrix, Rational, Result};

/// A loss, the scores that a model can produce, and the conventions.
///
/// Build it once and ask it many questions: it keeps what they share, and so do its clones.
#[derive(Clone)]
pub struct Setting {
    problem: Problem,
    surrogate: Surrogate,
    solver: Arc<dyn Solver>,
    answers: Arc<Answers>,
}

#[derive(Default)]
struct Answers {
    level: OnceLock<Attained<Rational>>,
    level_in_any_order: OnceLock<Attained<Rational>>,
    curve: OnceLock<Curve>,
}

/// The one place that tells the kinds of surrogate apart.
fn solver_for(surrogate: &Surrogate) -> Arc<dyn Solver> {
    match QuadraticSolver::new(surrogate) {
        Some(solver) => Arc::new(solver),
        None if surrogate.is_smooth() => Arc::new(SmoothSolver::new(surrogate.clone())),
        None => Arc::new(PolyhedralSolver::new(surrogate.clone())),
    }
}

impl Setting {
    /// The quadratic surrogate for a k×m loss, on the column span of k×d scores of any rank.
    pub fn new(loss: impl Into<Loss>, scores: &Matrix) -> Result<Self> {
        Problem::new(loss.into(), scores).map(Self::of)
    }

    /// As [`new`](Self::new), with another link than argmax. The scores have as many rows as the link
    /// reads, which need not be one for each prediction.
    pub fn linked(loss: impl Into<Loss>, scores: &Matrix, link: Link) -> Result<Self> {
        Problem::linked(loss.into(), scores, link).map(Self::of)
    }

    fn of(problem: Problem) -> Self {
        let surrogate = Surrogate::default();
        Self { problem, solver: solver_for(&surrogate), surrogate, answers: Arc::default() }
    }

    /// For a problem on the same matrices.
    fn with_problem(self, problem: Problem) -> Self {
        Self { problem, solver: self.solver.for_another_contest(), answers: Arc::default(), ..self }
    }

    fn with_conventions(self, ties: Ties, baseline: Baseline) -> Self {
        if (ties, baseline) == (self.ties(), self.baseline()) {
            return self;
        }
        let problem = self.problem.with_conventions(ties, baseline);
        self.with_problem(problem)
    }

    /// Sets how scores become a prediction.
    pub fn with_link(self, link: Link) -> Result<Self> {
        if link == *self.link() {
            return Ok(self);
        }
        self.problem.with_link(link).map(|problem| self.with_problem(problem))
    }

    /// Counts only the distributions whose best prediction has a task risk below every other's by at
    /// least this margin.
    pub fn with_margin(self, margin: Rational) -> Result<Self> {
        let noise = Noise { margin, ..self.noise().clone() };
        self.with_noise(noise)
    }

    /// Counts only the distributions that meet this condition, in place of any earlier one.
    pub fn with_given(self, condition: Condition) -> Result<Self> {
        let noise = Noise { given: Some(condition), ..self.noise().clone() };
        self.with_noise(noise)
    }

    pub(crate) fn with_noise(self, noise: Noise) -> Result<Self> {
        if noise == *self.noise() {
            return Ok(self);
        }
        self.problem.with_noise(noise).map(|problem| self.with_problem(problem))
    }

    /// Sets the rule for tied scores.
    #[must_use]
    pub fn with_ties(self, ties: Ties) -> Self {
        let baseline = self.baseline();
        self.with_conventions(ties, baseline)
    }

    /// Sets the predictions that the excess task risk is measured against.
    #[must_use]
    pub fn with_baseline(self, baseline: Baseline) -> Self {
        let ties = self.ties();
        self.with_conventions(ties, baseline)
    }

    /// Sets the surrogate.
    #[must_use]
    pub fn with_surrogate(self, surrogate: Surrogate) -> Self {
        if surrogate == self.surrogate {
            return self;
        }
        Self { solver: solver_for(&surrogate), surrogate, answers: Arc::default(), ..self }
    }

    /// Has long computations call `progress(done, total)` from time to time. It may unwind to
    /// cancel them: the setting stays usable, since it keeps only what is complete.
    #[must_use]
    pub fn with_progress(
        mut self,
        progress: impl Fn(usize, usize) + Send + Sync + 'static,
    ) -> Self {
        self.problem.progress = Some(Arc::new(progress));
        self
    }

    /// The loss L.
    pub fn loss(&self) -> &Loss {
        self.problem.loss()
    }

    /// The scores F.
    pub fn scores(&self) -> &Matrix {
        self.problem.scores()
    }

    /// The rule for tied scores.
    pub fn ties(&self) -> Ties {
        self.problem.ties()
    }

    /// The predictions that the excess task risk is measured against.
    pub fn baseline(&self) -> Baseline {
        self.problem.baseline()
    }

    /// The surrogate.
    pub fn surrogate(&self) -> &Surrogate {
        &self.surrogate
    }

    /// How scores become a prediction.
    pub fn link(&self) -> &Link {
        self.problem.link()
    }

    pub(crate) fn noise(&self) -> &Noise {
        self.problem.noise()
    }

    /// Whether the margin and the condition leave any distribution. If not, H is infinite and the
    /// level is 0 for want of a case.
    pub fn has_distributions(&self) -> Result<bool> {
        let mut polytopes =
            (0..self.loss().rows()).map(|better| self.problem.distributions(better));
        polytopes
            .find(|found| !found.as_ref().is_ok_and(Vec::is_empty))
            .transpose()
            .map(|found| found.is_some())
    }

    /// H(ε): the least excess surrogate risk at which the excess task risk is ε or more
    /// (Definition 1). It is infinite where no excess task risk is that large.
    pub fn calibration(&self, eps: &Rational) -> Result<Attained<Extended>> {
        check_eps(eps)?;
        self.solver.calibration(&self.problem, eps)
    }

    /// The level η: the largest ε with H(ε) = 0 (Definition 2). The surrogate is consistent with
    /// its link exactly when it is 0.
    pub fn level(&self) -> Result<Attained<Rational>> {
        cached(&self.answers.level, || self.solver.level(&self.problem)).cloned()
    }

    /// The largest level that any order of the predictions gives. The order can matter only under
    /// [`Ties::First`]. The worst case is for an order that gives this level, but keeps the indices
    /// of the present one.
    ///
    /// ```
    /// use calibrex::calibration::Setting;
    /// use calibrex::{Matrix, Rational};
    ///
    /// // Equal scores pick the first prediction, which happens to be the better one.
    /// let setting = Setting::new(Matrix::from_rows([[0], [1]])?, &Matrix::from_rows([[1], [1]])?)?;
    /// assert_eq!(setting.level()?.value, Rational::ZERO);
    /// assert_eq!(setting.level_in_any_order()?.value, Rational::ONE);
    /// assert!(setting.level_depends_on_order()?);
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn level_in_any_order(&self) -> Result<Attained<Rational>> {
        let compute = || match order::Orders::new(&self.problem, &*self.solver)? {
            Some(orders) => orders.highest_level(),
            None => self.level(),
        };
        cached(&self.answers.level_in_any_order, compute).cloned()
    }

    /// Whether some other order of the predictions gives another level, higher or lower.
    pub fn level_depends_on_order(&self) -> Result<bool> {
        self.depends_on_order_within(Allowance::unlimited())
    }

    pub(crate) fn depends_on_order_within(&self, allowance: Allowance) -> Result<bool> {
        let Some(orders) = order::Orders::new(&self.problem, &*self.solver)? else {
            return Ok(false);
        };
        let highest = self.level_in_any_order()?;
        Ok(self.level()?.value < highest.value || orders.has_lower(&highest, allowance)?)
    }

    /// All of H, as exact quadratic pieces.
    pub fn curve(&self) -> Result<Curve> {
        cached(&self.answers.curve, || self.solver.curve(&self.problem)).cloned()
    }

    /// Ȟ(ε): the convex envelope of H. See [`Curve::envelope`].
    pub fn envelope(&self, eps: &Rational) -> Result<Extended<crate::Real>> {
        check_eps(eps)?;
        if !self.is_exact() {
            return self
                .refining(format!("the envelope at {eps}"), Question::Envelope(eps.clone()));
        }
        self.curve()?.envelope(eps)
    }

    /// The least c with δℓ^`power` ≤ c · δφ for all scores and distributions, where δℓ and δφ are the
    /// excess task and surrogate risks. It is infinite if there is none.
    pub fn regret_constant(&self, power: &Rational) -> Result<Extended<crate::Real>> {
        check_power(power)?;
        if !self.is_exact() {
            let question = Question::RegretConstant(power.clone());
            return self.refining("the regret constant".to_owned(), question);
        }
        self.curve()?.regret_constant(power)
    }

    /// H(ε) for any surrogate, as a real that is enclosed as tightly as each question needs.
    pub fn real_calibration(&self, eps: &Rational) -> Result<Extended<crate::Real>> {
        check_eps(eps)?;
        self.refining(format!("H({eps})"), Question::Calibration(eps.clone()))
    }

    /// The same for the level.
    pub fn real_level(&self) -> Result<Extended<crate::Real>> {
        self.refining("the level".to_owned(), Question::Level)
    }

    fn refining(&self, what: String, question: Question) -> Result<Extended<crate::Real>> {
        let setting = self.clone();
        Enclosed::refining(what, move |bits| {
            setting.solver.enclose(&setting.problem, &question, bits)
        })
    }

    /// Whether H has an exact form. If not, only the methods that enclose are sure to have answers.
    pub fn is_exact(&self) -> bool {
        !(&*self.solver as &dyn Any).is::<SmoothSolver>()
    }

    /// Proved bounds on H(ε), for any surrogate.
    ///
    /// They differ by at most 2^−`bits` of the value, unless a fixed amount of work does not get
    /// there. They are then wider, and as true.
    pub fn enclose_calibration(&self, eps: &Rational, bits: u32) -> Result<Enclosed> {
        check_eps(eps)?;
        self.solver.enclose(&self.problem, &Question::Calibration(eps.clone()), bits)
    }

    /// The same for the level. A surrogate is proved consistent if the upper bound is 0, and
    /// inconsistent if the lower bound is positive.
    pub fn enclose_level(&self, bits: u32) -> Result<Enclosed> {
        self.solver.enclose(&self.problem, &Question::Level, bits)
    }

    /// The same for the [`envelope`](Self::envelope).
    pub fn enclose_envelope(&self, eps: &Rational, bits: u32) -> Result<Enclosed> {
        check_eps(eps)?;
        self.solver.enclose(&self.problem, &Question::Envelope(eps.clone()), bits)
    }

    /// The same for the [`regret_constant`](Self::regret_constant).
    pub fn enclose_regret_constant(&self, power: &Rational, bits: u32) -> Result<Enclosed> {
        check_power(power)?;
        self.solver.enclose(&self.problem, &Question::RegretConstant(power.clone()), bits)
    }

    /// The solver of the quadratic surrogate, or an error that refuses `what` to any other.
    pub(super) fn quadratic(&self, what: &str) -> Result<&QuadraticSolver> {
        require!(self.problem.is_plain(), "{what} is for argmax, with no `margin` or `given`");
        let solver = (&*self.solver as &dyn Any).downcast_ref();
        solver.filter(|_| self.surrogate == Surrogate::Quadratic).ok_or_else(|| {
            let surrogate = &self.surrogate;
            Error::Invalid(format!("{what} is for the quadratic surrogate, not for {surrogate}"))
        })
    }

    /// Whether the surrogate has Theorem 3's bound and a sample complexity.
    #[cfg(feature = "files")]
    pub(crate) fn has_bounds(&self) -> bool {
        self.quadratic("a bound").is_ok()
    }

    /// At least one of each orbit of the pairs that the conventions allow.
    #[cfg(feature = "files")]
    pub(crate) fn pairs(&self) -> Result<&[Pair]> {
        self.problem.pairs()
    }

    /// Whether each prediction has a score of its own, with nothing to tie it to the others'.
    #[cfg(feature = "files")]
    pub(crate) fn has_free_scores(&self) -> bool {
        self.problem.has_free_scores()
    }

    /// Whether the quadratic surrogate's H comes from the paths of a tree.
    #[cfg(feature = "files")]
    pub(crate) fn is_solved_on_tree(&self) -> bool {
        self.has_bounds() && self.problem.large_free_tree().is_some()
    }

    #[cfg(feature = "files")]
    pub(crate) fn searched(&self) -> Result<super::solver::Searched> {
        self.solver.searched(&self.problem)
    }

    pub(super) fn problem(&self) -> &Problem {
        &self.problem
    }
}

/// What certificates are written from.
impl Setting {
    pub(crate) fn evidence_for_calibration(&self, eps: &Rational) -> Result<Evidence<Extended>> {
        check_eps(eps)?;
        self.quadratic("a certificate")?.evidence_for_calibration(&self.problem, eps)
    }

    pub(crate) fn evidence_for_level(&self) -> Result<Evidence<Rational>> {
        self.quadratic("a certificate")?.evidence_for_level(&self.problem)
    }

    pub(crate) fn evidence_for_curve(&self) -> Result<CurveEvidence> {
        self.quadratic("a certificate")?.evidence_for_curve(&self.problem, &self.curve()?)
    }

    /// For a piecewise linear surrogate. The setting that comes with the evidence has only the
    /// scores that the surrogate admits.
    pub(crate) fn evidence_for_hinge(&self) -> Result<(Self, HingeEvidence)> {
        let solver: &PolyhedralSolver = (&*self.solver as &dyn Any)
            .downcast_ref()
            .ok_or_else(|| Error::Invalid(format!("{} is no hinge", self.surrogate)))?;
        let (admitted, evidence) = solver.evidence(&self.problem)?;
        Ok((Self::of(admitted.clone()), evidence))
    }

    /// Whether the link is argmax and every distribution counts.
    pub(crate) fn is_plain(&self) -> bool {
        self.problem.is_plain()
    }

    /// Whether each prediction counts under the rule for ties.
    pub(crate) fn counting(&self) -> Result<&[bool]> {
        Ok(&self.problem.contest()?.counting)
    }

    /// Why a prediction counts under [`Ties::First`], or why it does not.
    pub(crate) fn standing(&self, prediction: usize) -> Result<Standing> {
        winners::standing(self.problem.geometry(), prediction)
    }

    /// Symmetries that have been checked on the loss and on the span of the scores.
    pub(crate) fn symmetries(&self) -> Result<&[Symmetry]> {
        self.problem.symmetries()
    }

    /// One of each orbit of the pairs of different predictions, whatever the conventions.
    pub(crate) fn all_pairs(&self) -> Result<&[Pair]> {
        self.problem.all_pairs()
    }
}

impl fmt::Debug for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setting")
            .field("loss", &self.loss().shape())
            .field("scores", &self.scores().shape())
            .field("ties", &self.ties())
            .field("baseline", &self.baseline())
            .field("surrogate", &self.surrogate)
            .field("link", self.link())
            .field("noise", self.noise())
            .finish_non_exhaustive()
    }
}
