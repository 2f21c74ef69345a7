//! A loss with its scores and conventions, and what every solver needs to know of them.

use std::sync::{Arc, OnceLock};

use super::contest::Contest;
use super::conventions::{Baseline, Ties};
use super::geometry::Geometry;
use super::outcome::Pair;
use super::winners::Faces;
use super::{orbits, winners};
use crate::error::require;
use crate::loss::{Loss, Symmetry};
use crate::{Error, Matrix, Result, control};

type Progress = dyn Fn(usize, usize) + Send + Sync;

/// Clones share what has been computed.
#[derive(Clone)]
pub(super) struct Problem {
    ties: Ties,
    baseline: Baseline,
    pub(super) progress: Option<Arc<Progress>>,
    of_matrices: Arc<OfMatrices>,
    of_contest: Arc<OfContest>,
}

/// What depends on the loss and the scores alone.
struct OfMatrices {
    loss: Loss,
    scores: Matrix,
    geometry: Geometry,
    symmetries: OnceLock<Vec<Symmetry>>,
    all_pairs: OnceLock<Vec<Pair>>,
    faces: OnceLock<Faces>,
}

/// What depends on which pairs are compared, too.
#[derive(Default)]
struct OfContest {
    /// Stands in for the conventions.
    given: Option<Contest>,
    by_conventions: OnceLock<Contest>,
    pairs: OnceLock<Vec<Pair>>,
}

/// Computes outside the lock, since a rayon thread that waits inside it may steal a job that
/// wants the same cell.
pub(super) fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = compute()?;
    Ok(cell.get_or_init(|| value))
}

impl OfMatrices {
    fn new(loss: Loss, scores: &Matrix) -> Result<Self> {
        Ok(Self {
            geometry: Geometry::new(&loss, scores)?,
            loss,
            scores: scores.clone(),
            symmetries: OnceLock::new(),
            all_pairs: OnceLock::new(),
            faces: OnceLock::new(),
        })
    }
}

impl Problem {
    pub(super) fn new(loss: Loss, scores: &Matrix) -> Result<Self> {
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
            return Err(Error::Invalid(format!(
                "the loss of prediction {prediction} on label {label} is {}, and must not be negative",
                loss.get(row, col)
            )));
        }
        Ok(Self {
            ties: Ties::default(),
            baseline: Baseline::default(),
            progress: None,
            of_matrices: Arc::new(OfMatrices::new(loss, scores)?),
            of_contest: Arc::default(),
        })
    }

    pub(super) fn with_conventions(&self, ties: Ties, baseline: Baseline) -> Self {
        Self { ties, baseline, of_contest: Arc::default(), ..self.clone() }
    }

    /// The problem on these pairs, whatever the conventions say.
    pub(super) fn with_contest(&self, contest: Contest) -> Self {
        let of_contest = OfContest { given: Some(contest), ..OfContest::default() };
        Self { of_contest: Arc::new(of_contest), ..self.clone() }
    }

    /// The problem on other scores, with only the symmetries that pass a further test.
    pub(super) fn narrowed(
        &self,
        scores: &Matrix,
        keeps: impl Fn(&Symmetry) -> bool,
    ) -> Result<Self> {
        let mut of_matrices = OfMatrices::new(self.loss().clone(), scores)?;
        let mut symmetries = orbits::checked_symmetries(self.loss(), &of_matrices.geometry)?;
        symmetries.retain(keeps);
        of_matrices.symmetries = symmetries.into();
        let of_contest = OfContest { given: self.of_contest.given.clone(), ..OfContest::default() };
        Ok(Self { of_matrices: of_matrices.into(), of_contest: of_contest.into(), ..self.clone() })
    }

    pub(super) fn loss(&self) -> &Loss {
        &self.of_matrices.loss
    }

    pub(super) fn scores(&self) -> &Matrix {
        &self.of_matrices.scores
    }

    pub(super) fn ties(&self) -> Ties {
        self.ties
    }

    pub(super) fn baseline(&self) -> Baseline {
        self.baseline
    }

    pub(super) fn geometry(&self) -> &Geometry {
        &self.of_matrices.geometry
    }

    /// Tells of progress, and fails if the work is to stop.
    pub(super) fn report(&self, done: usize, total: usize) -> Result<()> {
        if let Some(progress) = &self.progress {
            progress(done, total);
        }
        control::report(done, total)
    }

    /// Symmetries that have been checked on the loss and on the span of the scores.
    pub(super) fn symmetries(&self) -> Result<&[Symmetry]> {
        let check = || orbits::checked_symmetries(self.loss(), self.geometry());
        Ok(cached(&self.of_matrices.symmetries, check)?)
    }

    pub(super) fn faces(&self) -> Result<&Faces> {
        cached(&self.of_matrices.faces, || Faces::new(self.geometry(), self.symmetries()?))
    }

    /// One of each orbit of the pairs of different predictions, whatever the contest.
    pub(super) fn all_pairs(&self) -> Result<&[Pair]> {
        let list = || Contest::open(self.loss().rows()).pairs(self.symmetries()?);
        Ok(cached(&self.of_matrices.all_pairs, list)?)
    }

    pub(super) fn contest(&self) -> Result<&Contest> {
        if let Some(given) = &self.of_contest.given {
            return Ok(given);
        }
        cached(&self.of_contest.by_conventions, || {
            let counting = match self.ties {
                Ties::Worst => vec![true; self.loss().rows()],
                Ties::First => winners::counting(self.geometry(), self.symmetries()?)?,
            };
            Ok(Contest::new(counting, self.baseline))
        })
    }

    /// At least one of each orbit of the pairs in the contest.
    pub(super) fn pairs(&self) -> Result<&[Pair]> {
        Ok(cached(&self.of_contest.pairs, || self.contest()?.pairs(self.symmetries()?))?)
    }
}
