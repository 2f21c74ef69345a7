//! Which float code stands beside which built-in function, and what it costs.

use itertools::Itertools;

use crate::calibration::Surrogate;
use crate::claim::builtins::{self, Call};
use crate::claim::value::Value;
use crate::float::{self, FloatMatrix, closed_forms};
use crate::{Matrix, Rational};

/// Gives the entries of the result by rows, with ε shifted by the second argument.
type Compute = Box<dyn Fn(&mut Caches, f64) -> Option<Vec<f64>>>;

pub(super) struct Twin {
    /// The shape of the main argument.
    pub(super) size: [usize; 2],
    pub(super) work: usize,
    pub(super) uses_solver: bool,
    pub(super) compute: Compute,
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

#[derive(Default)]
pub(super) struct Caches {
    span: Last<Matrix, float::Span>,
    setting: Last<[Matrix; 2], float::Setting>,
}

impl Caches {
    fn span(&mut self, scores: &Matrix) -> Option<&float::Span> {
        self.span.get(scores, || float::Span::new(&rounded(scores)?))
    }

    fn setting(&mut self, matrices: &[Matrix; 2]) -> Option<&float::Setting> {
        self.setting
            .get(matrices, || float::Setting::new(rounded(&matrices[0])?, &rounded(&matrices[1])?))
    }
}

fn rounded(matrix: &Matrix) -> Option<FloatMatrix> {
    let entries = matrix.approximate();
    let is_usable = !entries.is_empty() && entries.iter().all(|entry| entry.abs() < 1e150);
    is_usable.then(|| FloatMatrix::new(matrix.rows(), matrix.cols(), entries))
}

fn product(factors: &[usize]) -> usize {
    factors.iter().copied().fold(1, usize::saturating_mul)
}

fn decomposition_work(matrix: &Matrix) -> usize {
    product(&[matrix.rows(), matrix.cols(), 30 + 10 * matrix.rows().min(matrix.cols())])
}

impl Twin {
    fn new(
        size: [usize; 2],
        work: usize,
        compute: impl Fn(&mut Caches, f64) -> Option<Vec<f64>> + 'static,
    ) -> Self {
        Self {
            size,
            work: work.saturating_add(2000),
            uses_solver: false,
            compute: Box::new(compute),
        }
    }

    /// A function of one matrix. Its decomposition is cached, so it counts only if it is too much.
    fn on(
        matrix: &Matrix,
        work: usize,
        compute: impl Fn(&mut Caches, f64) -> Option<Vec<f64>> + 'static,
    ) -> Self {
        let once = Some(decomposition_work(matrix)).filter(|&once| once > super::WORK_OF_A_CALL);
        Self::new([matrix.rows(), matrix.cols()], once.unwrap_or(work), compute)
    }
}

fn number(call: &Call, name: &str) -> Option<f64> {
    Some(call.get::<Rational>(name).ok()?.to_f64())
}

fn numbers(call: &Call, name: &str) -> Option<Vec<f64>> {
    Some(call.get::<Vec<Rational>>(name).ok()?.iter().map(Rational::to_f64).collect())
}

/// The twin of a call that has succeeded in exact arithmetic.
pub(super) fn find(name: &str, call: &Call) -> Option<Twin> {
    match name {
        "rank" => {
            let matrix: Matrix = call.get("A").ok().filter(has_entries)?;
            Some(Twin::on(&matrix.clone(), decomposition_work(&matrix), move |_, _| {
                Some(vec![float::rank(&rounded(&matrix)?)? as f64])
            }))
        }
        "projector" | "project" => projection(call),
        "xi" | "max_xi" | "lower_bound" => bound(name, call),
        "calibration" | "level" => program(call),
        "tree_max_distance" => tree(call, |tree, _| tree.max_distance()),
        "tree_mean_distance" => tree(call, |tree, _| tree.mean_distance()),
        "tree_bound" => tree(call, closed_forms::Tree::bound),
        "sort_gram" => {
            let items = call.get("r").ok()?;
            Some(Twin::new([items; 2], items, move |_, _| {
                Some(closed_forms::sort_gram(items).into())
            }))
        }
        "sort_cross" => {
            let bits = call.bits("y").ok().filter(|bits| bits.len() >= 3)?;
            Some(Twin::new([bits.len(), 1], bits.len(), move |_, _| {
                // The factorials can overflow where the result is 0.
                Some(closed_forms::sort_cross(&bits))
                    .filter(|all| all.iter().all(|x| x.is_finite()))
            }))
        }
        _ => None,
    }
}

fn has_entries(matrix: &Matrix) -> bool {
    matrix.rows() > 0 && matrix.cols() > 0
}

fn projection(call: &Call) -> Option<Twin> {
    let scores: Matrix = call.get("F").ok().filter(has_entries)?;
    let points = match call.optional::<Value>("x").ok()? {
        None => None,
        Some(matrix) if matrix.shape_rank() == 2 => Some(matrix.to().ok().filter(has_entries)?),
        Some(vector) => Some(Matrix::from_column(&vector.to::<Vec<_>>().ok()?).ok()?),
    };
    let columns = points.as_ref().map_or(scores.rows(), Matrix::cols);
    let work = product(&[scores.rows(), columns, 100 + scores.cols()]);
    Some(Twin::on(&scores.clone(), work, move |caches, _| {
        let span = caches.span(&scores)?;
        let projected = match &points {
            Some(points) => span.project(&rounded(points)?),
            None => span.projector(),
        };
        Some(projected.into_entries())
    }))
}

/// A function of a loss and its scores.
fn of_setting(
    call: &Call,
    work: usize,
    compute: impl Fn(&float::Setting, f64) -> Option<f64> + 'static,
) -> Option<Twin> {
    let matrices: [Matrix; 2] = [call.get("L").ok()?, call.get("F").ok().filter(has_entries)?];
    let size = [matrices[0].rows(), matrices[0].cols()];
    let twin = Twin::on(&matrices[1].clone(), work, move |caches, shift| {
        Some(vec![compute(caches.setting(&matrices)?, shift)?])
    });
    Some(Twin { size, ..twin })
}

fn bound(name: &str, call: &Call) -> Option<Twin> {
    let (loss, v): (Matrix, _) = (call.get("L").ok()?, number(call, "v"));
    let over_pairs = |steps| product(&[loss.rows(), loss.rows(), 8 + loss.cols(), steps]);
    match name {
        "xi" => {
            let (i, j) = (call.get("i").ok()?, call.get("j").ok()?);
            of_setting(call, loss.cols(), move |setting, _| Some(setting.xi(i, j, v?)))
        }
        "max_xi" => of_setting(call, over_pairs(2), move |setting, _| Some(setting.max_xi(v?))),
        _ => {
            let (eps, work) = (number(call, "eps")?, over_pairs(if v.is_some() { 3 } else { 80 }));
            of_setting(call, work, move |setting, shift| Some(setting.lower_bound(eps + shift, v)))
        }
    }
}

/// Which predictions can win a tie is not a question for floats, so the pairs come from the exact
/// side, which also drops those that a symmetry repeats.
fn program(call: &Call) -> Option<Twin> {
    let exact =
        builtins::setting(call).ok().filter(|exact| *exact.surrogate() == Surrogate::Quadratic)?;
    let pairs = exact.pairs().ok()?.iter().map(|pair| (pair.better, pair.chosen)).collect_vec();
    let (eps, unknowns) = (number(call, "eps"), exact.loss().cols() + exact.scores().cols());
    let each =
        product(&[exact.loss().rows(), unknowns, 400 + 10 * unknowns]).saturating_add(100_000);
    let twin = of_setting(call, product(&[pairs.len(), each]), move |setting, shift| match eps {
        Some(eps) => setting.calibration(&pairs, eps + shift),
        None => setting.level(&pairs),
    })?;
    Some(Twin { uses_solver: true, ..twin })
}

fn tree(call: &Call, form: fn(&closed_forms::Tree, f64) -> f64) -> Option<Twin> {
    let (branching, alpha, s0) =
        (numbers(call, "d")?, numbers(call, "alpha")?, call.get("s0").ok()?);
    let (tree, eps) =
        (closed_forms::Tree { branching, alpha, s0 }, number(call, "eps").unwrap_or(0.0));
    Some(Twin::new([tree.alpha.len(), s0], 0, move |_, shift| Some(vec![form(&tree, eps + shift)])))
}
