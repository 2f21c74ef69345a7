//! A loss with its scores and conventions, and what every solver needs to know of them.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::contest::Contest;
use super::conventions::{Baseline, Ties};
use super::decoding::{self, Estimates};
use super::geometry::Geometry;
use super::link::Link;
use super::noise::Noise;
use super::outcome::Pair;
use super::winners::Faces;
use super::{orbits, winners};
use crate::error::require;
use crate::loss::{Loss, Paths, Symmetry};
use crate::optimize::{LinearForm, Polyhedron};
use crate::{Error, Matrix, Result, control};

type Progress = dyn Fn(usize, usize) + Send + Sync;

/// On a tree with no more leaves, the methods for any loss are quick enough.
const FEW_LEAVES: usize = 48;

/// Clones share what has been computed.
#[derive(Clone)]
pub(super) struct Problem {
    ties: Ties,
    baseline: Baseline,
    link: Link,
    noise: Noise,
    pub(super) progress: Option<Arc<Progress>>,
    of_matrices: Arc<OfMatrices>,
    of_contest: Arc<OfContest>,
}

/// What depends on the loss and the scores alone.
struct OfMatrices {
    loss: Loss,
    scores: Matrix,
    /// If the scores have a row for each prediction.
    geometry: Option<Geometry>,
    symmetries: OnceLock<Vec<Symmetry>>,
    all_pairs: OnceLock<Vec<Pair>>,
    faces: OnceLock<Faces>,
}

/// What depends on the conventions, the link and the noise conditions, too.
#[derive(Default)]
struct OfContest {
    /// Stands in for the conventions.
    given: Option<Contest>,
    by_conventions: OnceLock<Contest>,
    pairs: OnceLock<Vec<Pair>>,
    symmetries: OnceLock<Vec<Symmetry>>,
    /// For each prediction, the scores that a link of the user's sends to it.
    regions: OnceLock<Vec<Vec<Polyhedron>>>,
    /// For each best prediction, the distributions that count.
    polytopes: OnceLock<Vec<OnceLock<Vec<Polyhedron>>>>,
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
            geometry: (loss.rows() == scores.rows())
                .then(|| Geometry::new(&loss, scores))
                .transpose()?,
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
        Self::linked(loss, scores, Link::Argmax)
    }

    pub(super) fn linked(loss: Loss, scores: &Matrix, link: Link) -> Result<Self> {
        require!(
            loss.rows() >= 1 && loss.cols() >= 1,
            Shape: "a loss needs a prediction and a label, and this one is {}", loss.shape()
        );
        link.check_shape(&loss, scores)?;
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
            link,
            noise: Noise::default(),
            progress: None,
            of_matrices: Arc::new(OfMatrices::new(loss, scores)?),
            of_contest: Arc::default(),
        })
    }

    pub(super) fn with_conventions(&self, ties: Ties, baseline: Baseline) -> Self {
        Self { ties, baseline, of_contest: Arc::default(), ..self.clone() }
    }

    pub(super) fn with_link(&self, link: Link) -> Result<Self> {
        link.check_shape(self.loss(), self.scores())?;
        Ok(Self { link, of_contest: Arc::default(), ..self.clone() })
    }

    pub(super) fn with_noise(&self, noise: Noise) -> Result<Self> {
        noise.check(self.loss())?;
        Ok(Self { noise, of_contest: Arc::default(), ..self.clone() })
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
        self.narrowed_with(scores, Vec::new(), keeps)
    }

    /// The same, with more symmetries to check than the loss offers.
    pub(super) fn narrowed_with(
        &self,
        scores: &Matrix,
        mut further: Vec<Symmetry>,
        keeps: impl Fn(&Symmetry) -> bool,
    ) -> Result<Self> {
        let mut of_matrices = OfMatrices::new(self.loss().clone(), scores)?;
        let geometry = of_matrices.geometry.as_ref();
        let mut symmetries = orbits::checked_symmetries(self.loss(), geometry)?;
        further.retain(|symmetry| !symmetries.contains(symmetry));
        symmetries.extend(orbits::checked_among(&further, self.loss(), geometry)?);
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

    pub(super) fn link(&self) -> &Link {
        &self.link
    }

    pub(super) fn noise(&self) -> &Noise {
        &self.noise
    }

    /// Whether the link is argmax and every distribution counts.
    pub(super) fn is_plain(&self) -> bool {
        self.link == Link::Argmax && self.noise.is_none()
    }

    /// Whether the scores span all vectors with an entry for each prediction.
    pub(super) fn has_free_scores(&self) -> bool {
        self.of_matrices.geometry.as_ref().is_some_and(|own| own.rank() == own.predictions())
    }

    /// The paths of a tree loss with free scores, where every pair and every distribution counts.
    pub(super) fn large_free_tree(&self) -> Option<&Paths> {
        let is_whole =
            self.has_free_scores() && self.noise.is_none() && self.of_contest.given.is_none();
        self.loss().paths().filter(|paths| is_whole && paths.leaves.len() > FEW_LEAVES)
    }

    /// Refuses `what`, unless there is a [`geometry`](Self::geometry).
    pub(super) fn require_geometry(&self, what: &str) -> Result<()> {
        require!(
            self.of_matrices.geometry.is_some(),
            Shape: "{what} needs a score for each of the {} predictions, and F has {} rows",
            self.loss().rows(), self.scores().rows()
        );
        Ok(())
    }

    /// There is one under argmax. Under another link, [ask](Self::require_geometry) first.
    pub(super) fn geometry(&self) -> &Geometry {
        self.of_matrices.geometry.as_ref().expect("the scores have a row for each prediction")
    }

    /// Tells of progress, and fails if the work is to stop.
    pub(super) fn report(&self, done: usize, total: usize) -> Result<()> {
        if let Some(progress) = &self.progress {
            progress(done, total);
        }
        control::report(done, total)
    }

    fn symmetries_of_matrices(&self) -> Result<&[Symmetry]> {
        let check = || orbits::checked_symmetries(self.loss(), self.of_matrices.geometry.as_ref());
        Ok(cached(&self.of_matrices.symmetries, check)?)
    }

    /// Symmetries that have been checked on the loss, the span of the scores, the link and the noise
    /// conditions. Under Bayes decoding they move the scores as they move the labels.
    pub(super) fn symmetries(&self) -> Result<&[Symmetry]> {
        if self.is_plain() {
            return self.symmetries_of_matrices();
        }
        Ok(cached(&self.of_contest.symmetries, || {
            let scores = self.scores();
            let are_free = self.link == Link::Bayes && scores.rank()? == scores.rows();
            let mut kept = Vec::new();
            for symmetry in self.symmetries_of_matrices()? {
                let suits_link = match self.link {
                    Link::Argmax => true,
                    Link::Bayes => {
                        are_free
                            || self.of_matrices.geometry.is_some()
                                && symmetry.predictions == symmetry.labels
                    }
                    Link::Function(_) => false,
                };
                if suits_link && self.noise.is_preserved_by(symmetry)? {
                    kept.push(symmetry.clone());
                }
            }
            Ok(kept)
        })?)
    }

    /// The scores that pick a prediction, as polyhedra that each meet the span of F. Under argmax it
    /// is the closed cone, whatever the rule for ties.
    pub(super) fn picking(&self, chosen: usize) -> Result<Vec<Polyhedron>> {
        let predictions = self.loss().rows();
        match &self.link {
            Link::Argmax => {
                let score = |row| LinearForm::coordinate(row, predictions);
                let rivals = (0..predictions).filter(|&rival| rival != chosen);
                let leads = rivals.map(|rival| score(chosen).minus(&score(rival)).not_negative());
                Ok(vec![Polyhedron::whole(predictions).with_all(leads)])
            }
            Link::Function(link) => {
                let regions = || link.regions(predictions, self.scores());
                Ok(cached(&self.of_contest.regions, regions)?[chosen].clone())
            }
            Link::Bayes => Err(Error::Invalid(
                "this surrogate gives no estimate of q, which link=\"bayes\" needs".into(),
            )),
        }
    }

    /// The distributions on which others are compared with this prediction, as polytopes that are not
    /// empty. They lie in the simplex, which they do not list.
    pub(super) fn distributions(&self, better: usize) -> Result<Vec<Polyhedron>> {
        let loss = self.loss();
        if self.noise.is_none() {
            return Ok(vec![Polyhedron::whole(loss.cols())]);
        }
        let known = self.of_contest.polytopes.get_or_init(|| vec![OnceLock::new(); loss.rows()]);
        let with_best = |best: usize| cached(&known[best], || self.noise.polytopes(loss, best));
        if self.noise.margin.is_zero() {
            return with_best(0).cloned();
        }
        // Where another prediction is best, comparing with that one gives a larger gap.
        let contest = self.contest()?;
        let bests =
            (0..loss.rows()).filter(|&best| best == better || !contest.is_baseline_for_all(best));
        bests.map(with_best).flatten_ok().map_ok(Polyhedron::clone).collect()
    }

    pub(super) fn faces(&self) -> Result<&Faces> {
        cached(&self.of_matrices.faces, || {
            Faces::new(self.geometry(), self.symmetries_of_matrices()?)
        })
    }

    /// One of each orbit of the pairs of different predictions, whatever the contest.
    pub(super) fn all_pairs(&self) -> Result<&[Pair]> {
        let list = || Contest::open(self.loss().rows()).pairs(self.symmetries_of_matrices()?);
        Ok(cached(&self.of_matrices.all_pairs, list)?)
    }

    pub(super) fn contest(&self) -> Result<&Contest> {
        if let Some(given) = &self.of_contest.given {
            return Ok(given);
        }
        cached(&self.of_contest.by_conventions, || {
            let predictions = self.loss().rows();
            let counting = match (&self.link, self.ties) {
                (Link::Function(_), _) => (0..predictions)
                    .map(|row| self.picking(row).map(|regions| !regions.is_empty()))
                    .try_collect()?,
                (Link::Argmax, Ties::First) => {
                    winners::counting(self.geometry(), self.symmetries_of_matrices()?)?
                }
                (Link::Argmax, Ties::Worst) => vec![true; predictions],
                (Link::Bayes, ties) => decoding::counting(self.loss(), ties, Estimates::Positive)?,
            };
            Ok(Contest::new(counting, self.baseline))
        })
    }

    /// At least one of each orbit of the pairs in the contest.
    pub(super) fn pairs(&self) -> Result<&[Pair]> {
        Ok(cached(&self.of_contest.pairs, || self.contest()?.pairs(self.symmetries()?))?)
    }
}
