//! A loss with its scores and conventions, and what is computed from them once.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::geometry::Geometry;
use super::guess::Sketch;
use super::hinge::Hinge;
use super::pair_problem::Goal;
use super::search::Search;
use super::{Attained, Baseline, Curve, Pair, Surrogate, Ties, orbits, trace, winners};
use crate::error::require;
use crate::loss::{Loss, Symmetry};
use crate::{Extended, Matrix, Rational, Result};

type Progress = dyn Fn(usize, usize) + Send + Sync;

/// A loss, the scores that a model can produce, and the conventions.
///
/// Build it once and ask it many questions: it keeps what they share, and so do its clones.
#[derive(Clone)]
pub struct Setting {
    loss: Loss,
    scores: Matrix,
    ties: Ties,
    baseline: Baseline,
    surrogate: Surrogate,
    progress: Option<Arc<Progress>>,
    shared: Arc<OfMatrices>,
    conventional: Arc<OfConventions>,
}

/// What depends on the loss and the scores alone.
struct OfMatrices {
    geometry: Geometry,
    sketch: OnceLock<Sketch>,
    symmetries: OnceLock<Vec<Symmetry>>,
    all_pairs: OnceLock<Vec<Pair>>,
}

/// What depends on the conventions and the surrogate too.
#[derive(Default)]
struct OfConventions {
    counting: OnceLock<Vec<bool>>,
    pairs: OnceLock<Vec<Pair>>,
    hinge: OnceLock<Hinge>,
    curve: OnceLock<Curve>,
}

/// Computes outside the lock, since a rayon thread that waits inside it may steal a job that
/// wants the same cell.
fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = compute()?;
    Ok(cell.get_or_init(|| value))
}

pub(super) fn check_eps(eps: &Rational) -> Result<()> {
    require!(!eps.is_negative(), "ε is {eps}, and must not be negative");
    Ok(())
}

impl Setting {
    /// The quadratic surrogate for a k×m loss, on the column span of k×d scores of any rank.
    pub fn new(loss: impl Into<Loss>, scores: &Matrix) -> Result<Self> {
        let loss = loss.into();
        require!(
            loss.rows() >= 1 && loss.cols() >= 1,
            Shape: "a loss needs a prediction and a label, and this one is {}", loss.shape()
        );
        require!(
            loss.rows() == scores.rows(),
            Shape: "the loss is {} and the scores are {}: both need a row for each prediction",
            loss.shape(), scores.shape()
        );
        if let Some((row, col)) = loss.numerators().first_negative() {
            let (prediction, label) = (loss.prediction_name(row), loss.label_name(col));
            return Err(crate::Error::Invalid(format!(
                "the loss of prediction {prediction} on label {label} is {}, and must not be negative",
                loss.get(row, col)
            )));
        }
        let shared = OfMatrices {
            geometry: Geometry::new(&loss, scores)?,
            sketch: OnceLock::new(),
            symmetries: OnceLock::new(),
            all_pairs: OnceLock::new(),
        };
        Ok(Self {
            loss,
            scores: scores.clone(),
            ties: Ties::default(),
            baseline: Baseline::default(),
            surrogate: Surrogate::default(),
            progress: None,
            shared: Arc::new(shared),
            conventional: Arc::default(),
        })
    }

    /// Sets the rule for tied scores.
    #[must_use]
    pub fn with_ties(self, ties: Ties) -> Self {
        if ties == self.ties { self } else { Self { ties, conventional: Arc::default(), ..self } }
    }

    /// Sets the predictions that the excess task risk is measured against.
    #[must_use]
    pub fn with_baseline(self, baseline: Baseline) -> Self {
        if baseline == self.baseline {
            return self;
        }
        Self { baseline, conventional: Arc::default(), ..self }
    }

    /// Sets the surrogate.
    #[must_use]
    pub fn with_surrogate(self, surrogate: Surrogate) -> Self {
        if surrogate == self.surrogate {
            return self;
        }
        Self { surrogate, conventional: Arc::default(), ..self }
    }

    /// Has long computations call `progress(done, total)` from time to time. It may unwind to
    /// cancel them: the setting stays usable, since it keeps only what is complete.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)), ..self }
    }

    /// The loss L.
    pub fn loss(&self) -> &Loss {
        &self.loss
    }

    /// The scores F.
    pub fn scores(&self) -> &Matrix {
        &self.scores
    }

    /// The rule for tied scores.
    pub fn ties(&self) -> Ties {
        self.ties
    }

    /// The predictions that the excess task risk is measured against.
    pub fn baseline(&self) -> Baseline {
        self.baseline
    }

    /// The surrogate.
    pub fn surrogate(&self) -> &Surrogate {
        &self.surrogate
    }

    /// H(ε): the least excess surrogate risk at which the excess task risk is ε or more
    /// (Definition 1). It is infinite where no excess task risk is that large.
    pub fn calibration(&self, eps: &Rational) -> Result<Attained<Extended>> {
        check_eps(eps)?;
        let hinge = self.hinge()?;
        if eps.is_zero() {
            return Ok(Attained { value: Extended::ZERO, worst_case: None });
        }
        match hinge {
            Some(hinge) => hinge.calibration(eps),
            None => Ok(Search::new(self, Goal::Excess(eps.clone()))?.run()?.0),
        }
    }

    /// The level η: the largest ε with H(ε) = 0 (Definition 2). The surrogate is consistent
    /// exactly when it is 0.
    pub fn level(&self) -> Result<Attained<Rational>> {
        match self.hinge()? {
            Some(hinge) => hinge.level(),
            None => Ok(Search::new(self, Goal::Level)?.run()?.0.into_level()),
        }
    }

    /// All of H, as exact quadratic pieces.
    pub fn curve(&self) -> Result<Curve> {
        let compute = || self.hinge()?.map_or_else(|| trace::curve(self), Hinge::curve);
        cached(&self.conventional.curve, compute).cloned()
    }

    /// Ȟ(ε): the convex envelope of H. See [`Curve::envelope`].
    pub fn envelope(&self, eps: &Rational) -> Result<Extended<crate::Real>> {
        check_eps(eps)?;
        self.curve()?.envelope(eps)
    }

    fn hinge(&self) -> Result<Option<&Hinge>> {
        if self.surrogate == Surrogate::Quadratic {
            return Ok(None);
        }
        cached(&self.conventional.hinge, || Hinge::new(self)).map(Some)
    }

    /// Refuses a question that only makes sense for the quadratic surrogate.
    pub(super) fn require_quadratic(&self, what: &str) -> Result<()> {
        require!(
            self.surrogate == Surrogate::Quadratic,
            "{what} is for the quadratic surrogate, not for {}",
            self.surrogate
        );
        Ok(())
    }

    pub(super) fn report(&self, done: usize, total: usize) {
        if let Some(progress) = &self.progress {
            progress(done, total);
        }
    }

    pub(super) fn geometry(&self) -> &Geometry {
        &self.shared.geometry
    }

    pub(super) fn sketch(&self) -> Result<&Sketch> {
        cached(&self.shared.sketch, || Ok(Sketch::new(self.geometry())))
    }

    /// Symmetries that have been checked on the loss and on the span of the scores.
    pub(crate) fn symmetries(&self) -> Result<&[Symmetry]> {
        let check = || Ok(orbits::checked_symmetries(&self.loss, self.geometry()));
        Ok(cached(&self.shared.symmetries, check)?)
    }

    /// One of each orbit of the pairs of different predictions, whatever the conventions.
    pub(super) fn all_pairs(&self) -> Result<&[Pair]> {
        let every = vec![true; self.loss.rows()];
        let list = || orbits::pairs(&self.symmetries()?.iter().collect::<Vec<_>>(), &every, &every);
        Ok(cached(&self.shared.all_pairs, list)?)
    }

    /// Whether each prediction counts under the rule for ties.
    pub(crate) fn counting(&self) -> Result<&[bool]> {
        Ok(cached(&self.conventional.counting, || match self.ties {
            Ties::Worst => Ok(vec![true; self.loss.rows()]),
            Ties::First => winners::counting(self.geometry(), self.symmetries()?),
        })?)
    }

    /// The checked symmetries that also map the baseline to itself.
    pub(super) fn usable_symmetries(&self) -> Result<Vec<&Symmetry>> {
        let counting = self.counting()?;
        let keeps_baseline = |symmetry: &&Symmetry| {
            let mut moves = symmetry.predictions.moves().iter();
            self.baseline == Baseline::All || moves.all(|&(a, b)| counting[a] == counting[b])
        };
        Ok(self.symmetries()?.iter().filter(keeps_baseline).collect())
    }

    /// At least one of each orbit of the pairs that the conventions allow.
    pub(crate) fn pairs(&self) -> Result<&[Pair]> {
        Ok(cached(&self.conventional.pairs, || {
            let (counting, every) = (self.counting()?, vec![true; self.loss.rows()]);
            let baseline = if self.baseline == Baseline::All { &every } else { counting };
            orbits::pairs(&self.usable_symmetries()?, baseline, counting)
        })?)
    }
}

impl fmt::Debug for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setting")
            .field("loss", &self.loss.shape())
            .field("scores", &self.scores.shape())
            .field("ties", &self.ties)
            .field("baseline", &self.baseline)
            .field("surrogate", &self.surrogate)
            .finish_non_exhaustive()
    }
}
