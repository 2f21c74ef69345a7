//! Picks the method for a smooth surrogate.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::convex::{Kernel, Model, Softmax, power_of, shortened};
use super::kind::Kind;
use super::recognition::recognize;
use super::search::Search;
use super::{named, tree};
use crate::calibration::curve::Curve;
use crate::calibration::link::Link;
use crate::calibration::outcome::{Attained, Enclosed};
use crate::calibration::problem::{Problem, cached};
#[cfg(feature = "files")]
use crate::calibration::solver::Searched;
use crate::calibration::solver::{Question, Solver};
use crate::calibration::surrogate::Surrogate;
use crate::error::require;
use crate::linalg::norm_inf;
use crate::loss::Paths;
use crate::{Error, Extended, Rational, Result};

/// Enough to tell whether a value is exact.
const FIRST_BITS: u32 = 4;

/// A convex program gives so many bits for the price of a few.
const CHEAP_BITS: u32 = 26;

/// Up to this accuracy a regret constant does cost less.
const ROUGH_CONSTANT_BITS: u32 = 12;

pub(in crate::calibration) struct SmoothSolver {
    surrogate: Surrogate,
    knowledge: OnceLock<Option<Knowledge>>,
    search: OnceLock<Search>,
}

/// What is known of a surrogate that has a name, or was recognised.
struct Knowledge {
    kind: Kind,
    /// The surrogate's excess is this multiple of the kind's.
    factor: Rational,
    /// Its own, or for any other kind that of cross-entropy, which has the same level.
    model: Option<Model>,
    /// The last question, with its bits and its answer. A real number asks again as it refines.
    last: Mutex<Option<(Question, u32, Enclosed)>>,
}

impl Knowledge {
    fn new(kind: Kind, factor: Rational, problem: &Problem) -> Result<Self> {
        let model = match &kind {
            Kind::Convex(kernel) => Model::new(problem, kernel)?,
            // A shift of all scores changes this sum, so it needs the constants among them.
            Kind::MarginSum(sum)
                if !sum.is_pairwise && problem.scores().rank()? < problem.scores().rows() =>
            {
                None
            }
            Kind::Pointwise(_) | Kind::MarginSum(_) => {
                let plain = Softmax::plain(problem.scores().rows(), problem.loss().cols())?;
                Model::new(problem, &Kernel::Softmax(plain))?
                    .filter(|model| model.factors().are_free())
            }
        };
        Ok(Self { kind, factor, model, last: Mutex::default() })
    }

    /// `None` if the question is left to the general search.
    fn answer(
        &self,
        problem: &Problem,
        question: &Question,
        bits: u32,
    ) -> Result<Option<Enclosed>> {
        let is_rough_constant =
            matches!(question, Question::RegretConstant(_)) && bits <= ROUGH_CONSTANT_BITS;
        let bits = if is_rough_constant { bits } else { bits.max(CHEAP_BITS) };
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., answer)) =
            last().as_ref().filter(|last| (&last.0, last.1) == (question, bits))
        {
            return Ok(Some(answer.clone()));
        }
        let answer = self.compute(problem, question, bits)?;
        *last() = answer.clone().map(|answer| (question.clone(), bits, answer));
        Ok(answer)
    }

    fn compute(
        &self,
        problem: &Problem,
        question: &Question,
        bits: u32,
    ) -> Result<Option<Enclosed>> {
        let Some(model) = &self.model else { return Ok(None) };
        let level = match &self.kind {
            Kind::Convex(_) => model.level()?.clone(),
            Kind::Pointwise(pointwise) => pointwise.level(model, problem.scores().rows())?,
            Kind::MarginSum(sum) => sum.level(model)?,
        };
        let enclosed = match (question, &self.kind) {
            (Question::Level, _) => return Ok(Some(level.into())),
            (Question::Calibration(eps), _) if eps.is_positive() && *eps <= level.value => {
                Attained { value: Extended::ZERO, worst_case: level.worst_case }.into()
            }
            (Question::Calibration(eps) | Question::Envelope(eps), kind) => match kind {
                _ if *eps <= level.value => Enclosed::exactly(Extended::ZERO),
                _ if eps > model.largest_gap()? => Enclosed::exactly(Extended::Infinity),
                Kind::Pointwise(_) | Kind::MarginSum(_) => return Ok(None),
                Kind::Convex(_) if matches!(question, Question::Envelope(_)) => {
                    model.envelope(eps, bits)?
                }
                Kind::Convex(_) => model.calibration(eps, bits)?,
            },
            (Question::RegretConstant(_), _) if level.value.is_positive() => {
                Attained { value: Extended::Infinity, worst_case: level.worst_case }.into()
            }
            (Question::RegretConstant(power), Kind::Convex(_)) => {
                model.regret_constant(power, bits)?
            }
            (Question::RegretConstant(_), Kind::MarginSum(_)) => return Ok(None),
            (Question::RegretConstant(power), Kind::Pointwise(pointwise)) => {
                pointwise.regret_constant(problem, model, power)?
            }
        };
        let factor = match question {
            Question::RegretConstant(_) => Rational::ONE / &self.factor,
            _ => self.factor.clone(),
        };
        let [lower, upper] =
            [enclosed.lower, enclosed.upper].map(|end| end.map(|end| end * &factor));
        Ok(Some(Enclosed { lower, upper, ..enclosed }))
    }
}

impl SmoothSolver {
    pub(in crate::calibration) fn new(surrogate: Surrogate) -> Self {
        Self { surrogate, knowledge: OnceLock::new(), search: OnceLock::new() }
    }

    fn knowledge(&self, problem: &Problem) -> Result<Option<&Knowledge>> {
        let find = || {
            let surrogate = &self.surrogate;
            let scores = problem.scores().rows();
            let labels = problem.loss().cols();
            named::check(surrogate, scores, labels)?;
            let found = match surrogate {
                Surrogate::Formula(formula) => recognize(formula.graph())?,
                _ => Kind::of_named(surrogate, scores, labels)?.map(|kind| (kind, Rational::ONE)),
            };
            if *problem.link() == Link::Bayes {
                require!(
                    scores == labels,
                    Shape: "link=\"bayes\" needs a score for each of the {labels} labels, and F has {scores} rows"
                );
                require!(
                    found.as_ref().is_some_and(|(kind, _)| kind.has_estimate()),
                    "link=\"bayes\" needs an estimate of q, and {surrogate} gives none that calibrex knows"
                );
            }
            found.map(|(kind, factor)| Knowledge::new(kind, factor, problem)).transpose()
        };
        Ok(cached(&self.knowledge, find)?.as_ref())
    }

    /// The paths of a tree that answer for cross-entropy: every question under Bayes decoding, and
    /// the level under argmax.
    fn tree<'a>(&self, problem: &'a Problem) -> Option<&'a Paths> {
        let applies = |paths: &&Paths| match problem.link() {
            Link::Argmax => true,
            Link::Bayes => paths.distinct_leaves() == paths.leaves.len(),
            Link::Function(_) => false,
        };
        problem
            .large_free_tree()
            .filter(|_| self.surrogate == Surrogate::CrossEntropy)
            .filter(applies)
    }

    /// `None` if the question is left to the general search.
    fn answer(
        &self,
        problem: &Problem,
        question: &Question,
        bits: u32,
    ) -> Result<Option<Enclosed>> {
        match (self.tree(problem), problem.link(), question) {
            (Some(paths), Link::Bayes, _) => {
                let solver = Self::new(Surrogate::CrossEntropy);
                tree::by_farthest_leaves(paths, |two| solver.enclose(two, question, bits)).map(Some)
            }
            (Some(paths), _, Question::Level) => Ok(Some(tree::level(paths)?.into())),
            _ => self
                .knowledge(problem)?
                .map_or(Ok(None), |known| known.answer(problem, question, bits)),
        }
    }

    /// The method of last resort.
    fn search(&self, problem: &Problem) -> Result<&Search> {
        cached(&self.search, || {
            let labels = problem.loss().cols();
            Search::check_size(problem)?;
            let formula = named::formula(&self.surrogate, problem.scores().rows(), labels)?;
            match self.knowledge(problem)?.filter(|_| *problem.link() == Link::Bayes) {
                Some(Knowledge { kind, .. }) => {
                    Search::new(&kind.decoded(problem)?, &formula, Some(&kind.estimate(labels)?))
                }
                None => Search::new(problem, &formula, None),
            }
        })
    }

    /// Without a proof that holds down to ε = 0, values of H bound the constant only from below.
    fn regret_constant_from_below(&self, problem: &Problem, power: &Rational) -> Result<Enclosed> {
        let level = self.enclose(problem, &Question::Level, FIRST_BITS)?;
        if level.lower > Extended::ZERO {
            return Ok(Attained { value: Extended::Infinity, worst_case: level.worst_case }.into());
        }
        let loss = problem.loss();
        let largest_loss =
            (0..loss.rows()).map(|row| norm_inf(&loss.row(row))).max().unwrap_or_default();
        let mut lower = Extended::ZERO;
        for divisor in [2, 8].into_iter().filter(|_| largest_loss.is_positive()) {
            let eps = &largest_loss / Rational::from(divisor);
            let excess =
                match self.enclose(problem, &Question::Calibration(eps.clone()), FIRST_BITS) {
                    // The level may be known at sizes where H is not.
                    Err(Error::Limit(_)) => break,
                    enclosed => enclosed?.upper,
                };
            let [raised, _] = power_of(&eps, power, FIRST_BITS);
            lower = lower.max(match excess {
                Extended::Finite(excess) if excess.is_zero() => Extended::Infinity,
                Extended::Finite(excess) => raised.map(|raised| raised / excess),
                _ => Extended::ZERO,
            });
        }
        Ok(shortened([lower, Extended::Infinity], FIRST_BITS, None))
    }

    fn not_exact(&self, what: &str, method: &str) -> Error {
        let surrogate = &self.surrogate;
        Error::Invalid(format!("{what} has no exact form for {surrogate}; `{method}` bounds it"))
    }
}

impl Solver for SmoothSolver {
    fn enclose(&self, problem: &Problem, question: &Question, bits: u32) -> Result<Enclosed> {
        if let Some(enclosed) = self.answer(problem, question, bits)? {
            return Ok(enclosed);
        }
        match question {
            // With no bits, only an upper bound is wanted.
            Question::RegretConstant(_) if bits == 0 => {
                Ok(Enclosed { lower: Extended::ZERO, upper: Extended::Infinity, worst_case: None })
            }
            Question::RegretConstant(power) => self.regret_constant_from_below(problem, power),
            Question::Calibration(eps) => self.search(problem)?.calibration(eps, bits),
            Question::Level => self.search(problem)?.level(bits),
            Question::Envelope(eps) => self.search(problem)?.envelope(eps, bits),
        }
    }

    fn calibration(&self, problem: &Problem, eps: &Rational) -> Result<Attained<Extended>> {
        let enclosed = self.enclose(problem, &Question::Calibration(eps.clone()), FIRST_BITS)?;
        let value = enclosed.exact().ok_or_else(|| self.not_exact("H", "enclose_calibration"))?;
        Ok(Attained { value: value.clone(), worst_case: enclosed.worst_case })
    }

    fn level(&self, problem: &Problem) -> Result<Attained<Rational>> {
        // A search is left out: its bounds seldom meet, and it needs every prediction in the contest.
        let enclosed = self.answer(problem, &Question::Level, FIRST_BITS)?;
        let enclosed = enclosed.ok_or_else(|| self.not_exact("the level", "enclose_level"))?;
        let value = enclosed.exact().and_then(Extended::finite);
        let value = value.ok_or_else(|| self.not_exact("the level", "enclose_level"))?;
        Ok(Attained { value: value.clone(), worst_case: enclosed.worst_case })
    }

    fn curve(&self, _: &Problem) -> Result<Curve> {
        Err(self.not_exact("H", "enclose_calibration"))
    }

    #[cfg(feature = "files")]
    fn searched(&self, problem: &Problem) -> Result<Searched> {
        if self.tree(problem).is_some() {
            return Ok(Searched::Nothing);
        }
        Ok(match self.knowledge(problem)? {
            Some(Knowledge { kind: Kind::Convex(_), model: Some(_), .. }) => Searched::Nothing,
            Some(Knowledge { model: Some(_), .. }) => Searched::Values,
            _ => Searched::Everything,
        })
    }

    fn admitted(&self, problem: &Problem) -> Result<Problem> {
        problem.narrowed(problem.scores(), |_| false)
    }

    fn for_another_contest(&self) -> Arc<dyn Solver> {
        Arc::new(Self::new(self.surrogate.clone()))
    }
}
