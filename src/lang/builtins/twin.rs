//! A twin: the float code that stands beside one call of a built-in function, and what it costs.

use crate::Matrix;
use crate::float::{self, FloatMatrix};

// Work is estimated, in about nanoseconds, and not timed, so that reports are repeatable.
pub(super) const WORK_OF_A_CALL: usize = 600_000_000;

/// Gives the entries of the result by rows, with ε shifted by the second argument.
type Compute = Box<dyn Fn(&mut Decompositions, f64) -> Option<Vec<f64>>>;

pub(crate) struct Twin {
    /// The shape of the main argument.
    pub(super) size: [usize; 2],
    pub(super) work: usize,
    pub(super) accuracy: Accuracy,
    /// The size of result that the arguments lead one to expect. Errors are measured against it.
    pub(super) unit: f64,
    pub(super) compute: Compute,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Accuracy {
    /// Linear algebra, or a closed form.
    Direct,
    /// An interior-point solver is involved.
    #[cfg_attr(not(feature = "float-solvers"), allow(dead_code))]
    Solver,
    /// A whole number, which floats get either right or wrong.
    Count,
}

/// The last thing of its kind that was computed, with its input.
struct Last<K, V>(Option<(K, Option<V>)>);

impl<K, V> Default for Last<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: Clone + PartialEq, V> Last<K, V> {
    fn get(&mut self, key: &K, compute: impl FnOnce() -> Option<V>) -> Option<&V> {
        self.0.take_if(|(known, _)| known != key);
        self.0.get_or_insert_with(|| (key.clone(), compute())).1.as_ref()
    }
}

/// What successive twins share.
#[derive(Default)]
pub(super) struct Decompositions {
    span: Last<Matrix, float::ColumnSpace>,
    setting: Last<[Matrix; 2], float::Setting>,
}

impl Decompositions {
    pub(super) fn span(&mut self, scores: &Matrix) -> Option<&float::ColumnSpace> {
        self.span.get(scores, || float::ColumnSpace::new(&rounded(scores)?))
    }

    /// The setting whose loss is the first matrix in its [`unit_of`].
    pub(super) fn setting(
        &mut self,
        matrices @ [loss, scores]: &[Matrix; 2],
    ) -> Option<&float::Setting> {
        self.setting
            .get(matrices, || float::Setting::new(in_unit(loss, unit_of(loss))?, &rounded(scores)?))
    }
}

/// A power of two that brings the largest entry of a loss near 1, where a solver's tolerances suit
/// it. A loss that is near enough keeps the unit 1.
pub(super) fn unit_of(loss: &Matrix) -> f64 {
    let above = loss.numerators().bits();
    let exponent = above as f64 - crate::number::integer::bits(loss.denominator()) as f64;
    if above > 0 && (7.0..500.0).contains(&exponent.abs()) { exponent.exp2() } else { 1.0 }
}

fn in_unit(matrix: &Matrix, unit: f64) -> Option<FloatMatrix> {
    let entries = matrix.approximate();
    let is_usable = !entries.is_empty() && entries.iter().all(|entry| entry.abs() < 1e150);
    let scaled = entries.into_iter().map(|entry| entry / unit);
    is_usable.then(|| FloatMatrix::new(matrix.rows(), matrix.cols(), scaled.collect()))
}

pub(super) fn rounded(matrix: &Matrix) -> Option<FloatMatrix> {
    in_unit(matrix, 1.0)
}

pub(super) fn has_entries(matrix: &Matrix) -> bool {
    matrix.rows() > 0 && matrix.cols() > 0
}

pub(super) fn product(factors: &[usize]) -> usize {
    factors.iter().copied().fold(1, usize::saturating_mul)
}

pub(super) fn decomposition_work(matrix: &Matrix) -> usize {
    product(&[matrix.rows(), matrix.cols(), 30 + 10 * matrix.rows().min(matrix.cols())])
}

impl Twin {
    pub(super) fn new(
        size: [usize; 2],
        work: usize,
        compute: impl Fn(&mut Decompositions, f64) -> Option<Vec<f64>> + 'static,
    ) -> Self {
        let work = work.saturating_add(2000);
        Self { size, work, accuracy: Accuracy::Direct, unit: 1.0, compute: Box::new(compute) }
    }

    /// A function that starts by decomposing `matrix`. Later calls reuse the decomposition, so its
    /// cost is left out of `work`, unless it is too much for one call all by itself.
    pub(super) fn decomposing(
        matrix: &Matrix,
        work: usize,
        compute: impl Fn(&mut Decompositions, f64) -> Option<Vec<f64>> + 'static,
    ) -> Self {
        let once = Some(decomposition_work(matrix)).filter(|&once| once > WORK_OF_A_CALL);
        Self::new([matrix.rows(), matrix.cols()], once.unwrap_or(work), compute)
    }
}
