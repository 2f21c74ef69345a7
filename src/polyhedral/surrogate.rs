//! The definition of a polyhedral surrogate, and its value.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::error::require;
use crate::linalg::dot;
use crate::loss::Symmetry;
use crate::optimize::Polyhedron;
use crate::{Limit, Matrix, Rational, Result};

const SIDE: Limit = Limit::new("the scores or labels of a polyhedral surrogate", 32);
pub(super) const PIECES: Limit = Limit::new("the affine pieces of a polyhedral surrogate", 2048);

/// The function f ↦ slopeᵀf + offset of the scores.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Affine {
    pub(super) slope: Vec<Rational>,
    pub(super) offset: Rational,
}

impl Affine {
    /// The slope has one entry for each prediction.
    pub fn new<T: Into<Rational>>(
        slope: impl IntoIterator<Item = T>,
        offset: impl Into<Rational>,
    ) -> Self {
        Self { slope: slope.into_iter().map(Into::into).collect(), offset: offset.into() }
    }

    fn over(self, divisor: &Rational) -> Self {
        Self::new(self.slope.iter().map(|entry| entry / divisor), self.offset / divisor)
    }
}

/// A surrogate Φ(f, y) that is, for each label y, a sum of maxima of [`Affine`] pieces. It may
/// confine the scores f to a subspace.
///
/// ```
/// use calibrex::calibration::{Setting, Surrogate};
/// use calibrex::polyhedral::{Affine, Polyhedral};
/// use calibrex::{Matrix, Rational, loss};
///
/// // One against all: (1 − f_y)₊ + Σ_{c≠y} (1 + f_c)₊.
/// let mut hinge = Polyhedral::new(3, 3)?;
/// for y in 0..3 {
///     for c in 0..3 {
///         let mut slope = [0; 3];
///         slope[c] = if c == y { -1 } else { 1 };
///         hinge.add_max(y, [Affine::new(slope, 1), Affine::new([0; 3], 0)])?;
///     }
/// }
/// let setting = Setting::new(loss::zero_one_loss(3)?, &Matrix::identity(3)?)?
///     .with_surrogate(Surrogate::Custom(hinge));
/// assert_eq!(setting.level()?.value, Rational::new(1, 2));
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polyhedral {
    pub(super) predictions: usize,
    pub(super) labels: usize,
    /// Each distinct maximum, with its weight for each label. Its pieces are sorted and scaled,
    /// so that positive multiples of one maximum share an entry.
    pub(super) terms: BTreeMap<Vec<Affine>, Vec<Rational>>,
    constraints: Vec<Vec<Rational>>,
}

/// The pieces in their standard form, and the positive factor that was taken out.
fn standardised(pieces: impl Iterator<Item = Affine>) -> (Vec<Affine>, Rational) {
    let pieces = pieces.sorted().dedup().collect_vec();
    let numbers = pieces.iter().flat_map(|piece| piece.slope.iter().chain([&piece.offset]));
    let size = numbers.map(Rational::abs).max().filter(Rational::is_positive);
    let size = size.unwrap_or(Rational::ONE);
    (pieces.into_iter().map(|piece| piece.over(&size)).collect(), size)
}

impl Polyhedral {
    /// The surrogate that is 0, for one score a prediction and so many labels.
    pub fn new(predictions: usize, labels: usize) -> Result<Self> {
        require!(predictions >= 1 && labels >= 1, "a surrogate needs a prediction and a label");
        SIDE.check(predictions.max(labels))?;
        Ok(Self { predictions, labels, terms: BTreeMap::new(), constraints: Vec::new() })
    }

    /// Adds the maximum of the pieces to Φ(·, `label`).
    pub fn add_max(
        &mut self,
        label: usize,
        pieces: impl IntoIterator<Item = Affine>,
    ) -> Result<()> {
        require!(label < self.labels, "there is no label {label} among {}", self.labels);
        let pieces = pieces.into_iter().collect_vec();
        require!(!pieces.is_empty(), "a maximum for label {label} has no piece");
        pieces.iter().try_for_each(|piece| self.check_length("a slope", piece.slope.len()))?;
        let (pieces, weight) = standardised(pieces.into_iter());
        if !self.terms.contains_key(&pieces) {
            PIECES.check(self.terms.keys().map(Vec::len).sum::<usize>() + pieces.len())?;
        }
        self.terms.entry(pieces).or_insert_with(|| vec![Rational::ZERO; self.labels])[label] +=
            weight;
        Ok(())
    }

    /// Confines the scores to those with `normal`ᵀf = 0.
    pub fn add_constraint<T: Into<Rational>>(
        &mut self,
        normal: impl IntoIterator<Item = T>,
    ) -> Result<()> {
        let normal = normal.into_iter().map(Into::into).collect_vec();
        self.check_length("a constraint", normal.len())?;
        self.constraints.push(normal);
        Ok(())
    }

    /// Σ_y q_y Φ(f, y), for scores that meet the constraints and a distribution q.
    pub fn risk(&self, f: &[Rational], q: &[Rational]) -> Result<Rational> {
        check_distribution(q, self.labels)?;
        dot(&self.losses(f)?, q)
    }

    /// Φ(f, y) for each label y.
    pub(crate) fn losses(&self, f: &[Rational]) -> Result<Vec<Rational>> {
        self.check_length("f", f.len())?;
        for normal in &self.constraints {
            require!(
                dot(normal, f)?.is_zero(),
                "the surrogate needs f to be orthogonal to [{}]",
                normal.iter().format(", ")
            );
        }
        let mut losses = vec![Rational::ZERO; self.labels];
        for (pieces, weights) in &self.terms {
            let values = pieces.iter().map(|piece| Ok(dot(&piece.slope, f)? + &piece.offset));
            let largest = values.process_results::<_, _, crate::Error, _>(|values| values.max())?;
            let largest = largest.expect("a maximum has a piece");
            for (loss, weight) in losses.iter_mut().zip(weights) {
                *loss += weight * &largest;
            }
        }
        Ok(losses)
    }

    /// Each maximum as rows of slopes with an offset last, and its weight for each label, in a form
    /// for people to read. What serves one label has the weight 1, and an affine term joins a maximum.
    pub(crate) fn maxima(&self) -> Vec<(Vec<Vec<Rational>>, Vec<Rational>)> {
        let mut maxima: Vec<(Vec<Vec<Rational>>, Vec<Rational>)> = Vec::new();
        for (pieces, weights) in self.terms.iter().sorted_by_key(|(pieces, _)| pieces.len() == 1) {
            let factor = weights.iter().filter(|weight| !weight.is_zero()).exactly_one();
            let factor = &factor.cloned().unwrap_or(Rational::ONE);
            let row = |piece: &Affine| {
                piece.slope.iter().chain([&piece.offset]).map(|entry| entry * factor).collect_vec()
            };
            let rows = pieces.iter().map(row).collect_vec();
            let weights = weights.iter().map(|weight| weight / factor).collect_vec();
            match (&rows[..], maxima.iter_mut().find(|(_, own)| *own == weights)) {
                ([affine], _) if affine.iter().all(Rational::is_zero) => {}
                ([affine], Some((host, _))) => {
                    let entries = host.iter_mut().flatten().zip(affine.iter().cycle());
                    entries.for_each(|(entry, term)| *entry += term);
                }
                _ => maxima.push((rows, weights)),
            }
        }
        let first_rising = |row: &Vec<Rational>| row.iter().position(Rational::is_positive);
        maxima.iter_mut().for_each(|(rows, _)| rows.sort_by_key(first_rising));
        maxima.sort_by_key(|(rows, _)| rows.iter().map(first_rising).collect_vec());
        maxima
    }

    /// The numbers of predictions and of labels.
    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.predictions, self.labels)
    }

    /// The size of the linear program for its least risk on a region, within the span of a basis.
    pub(super) fn entries(&self, region: &Polyhedron, basis: &Matrix) -> usize {
        let rows = self.terms.keys().map(Vec::len).sum::<usize>() + region.half_spaces().len();
        rows * (basis.cols() + self.terms.len())
    }

    /// Columns that are a basis of the scores in the span of `scores` that meet the constraints.
    pub(crate) fn admissible(&self, scores: &Matrix) -> Result<Matrix> {
        self.check_length("a column of the scores", scores.rows())?;
        if scores.rank()? == self.predictions && self.constraints.is_empty() {
            return Matrix::identity(self.predictions);
        }
        let basis = Matrix::from(scores.column_basis()?).transpose();
        let normals =
            Matrix::new(self.constraints.len(), self.predictions, &self.constraints.concat())?;
        basis.times(&normals.times(&basis)?.nullspace()?)
    }

    /// Whether renaming predictions and labels gives the same terms again.
    pub(crate) fn is_preserved_by(&self, symmetry: &Symmetry) -> bool {
        let (Some(rows), Some(cols)) =
            (symmetry.predictions.images(self.predictions), symmetry.labels.images(self.labels))
        else {
            return false;
        };
        let pulled_back = |entries: &[Rational], images: &[usize]| {
            images.iter().map(|&image| entries[image].clone()).collect_vec()
        };
        self.terms.iter().all(|(pieces, weights)| {
            let renamed =
                pieces.iter().map(|p| Affine::new(pulled_back(&p.slope, &rows), &p.offset));
            self.terms.get(&renamed.sorted().collect_vec()) == Some(&pulled_back(weights, &cols))
        })
    }

    fn check_length(&self, what: &str, length: usize) -> Result<()> {
        require!(
            length == self.predictions,
            Shape: "{what} has {length} entries for {} predictions", self.predictions
        );
        Ok(())
    }
}

pub(crate) fn check_distribution(q: &[Rational], labels: usize) -> Result<()> {
    require!(q.len() == labels, Shape: "q has {} entries for {labels} labels", q.len());
    if let Some((label, mass)) = q.iter().find_position(|mass| mass.is_negative()) {
        return Err(crate::Error::Invalid(format!("q gives label {label} the probability {mass}")));
    }
    let total: Rational = q.iter().sum();
    require!(total == Rational::ONE, "the probabilities in q add up to {total}, not to 1");
    Ok(())
}
