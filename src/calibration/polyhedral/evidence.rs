//! The reasons behind all of H for a convex surrogate, from which a certificate is written.

use std::cmp::Reverse;

use itertools::{Itertools, zip_eq};
use rayon::prelude::*;

use super::frontier::{Excesses, Frontier};
use crate::calibration::cover::{Cover, cover};
use crate::calibration::outcome::Pair;
use crate::calibration::problem::Problem;
use crate::linalg::{delta, dot, mixture};
use crate::number::integer;
use crate::optimize::{Constraints, Domain, Outcome, Relation, Simplex};
use crate::polyhedral::{Patchwork, Polyhedral, Subdivision};
use crate::{Error, Limit, Matrix, Rational, Result, control};

const CORNERS: Limit =
    Limit::new("the vertices of a surrogate's optimal risk in a certificate", 5000);

/// A surrogate as the checker reads it.
pub(crate) struct Maxima {
    /// The number of pieces in each maximum. A shorter one repeats its last.
    pub(crate) width: usize,
    /// For each piece, its slopes and then its offset.
    pub(crate) pieces: Matrix,
    /// For each label, the weight of each maximum.
    pub(crate) weights: Matrix,
}

impl Maxima {
    fn new(surrogate: &Polyhedral) -> Result<Self> {
        let (terms, (scores, labels)) = (surrogate.maxima(), surrogate.shape());
        let width = terms.iter().map(|(pieces, _)| pieces.len()).max().unwrap_or(1);
        let pieces = Matrix::from_fn(terms.len() * width, scores + 1, |row, col| {
            let own = &terms[row / width].0;
            own[(row % width).min(own.len() - 1)][col].clone()
        })?;
        let weights = Matrix::from_fn(labels, terms.len(), |y, term| terms[term].1[y].clone())?;
        Ok(Self { width, pieces, weights })
    }
}

/// A least risk, with scores that attain it and multipliers that prove it.
pub(crate) struct Floor {
    risk: Rational,
    f: Vec<Rational>,
    /// One for each piece.
    pub(crate) shares: Vec<Rational>,
    /// The positive `(c, λ_c)`.
    pub(crate) rivals: Vec<(usize, Rational)>,
}

/// The least risk of the scores that choose a prediction, or of all. The variables are the
/// coordinates of the scores, and then a bound on each maximum.
pub(crate) struct Program {
    basis: Matrix,
    weights: Matrix,
    pieces: usize,
    simplex: Simplex,
}

impl Program {
    fn new(maxima: &Maxima, basis: &Matrix, chosen: Option<usize>) -> Result<Self> {
        let (transposed, terms) = (basis.transpose(), maxima.weights.cols());
        let mut constraints = Constraints::new(vec![Domain::Free; basis.cols() + terms]);
        for piece in 0..maxima.pieces.rows() {
            let mut slope = maxima.pieces.row(piece);
            let offset = slope.pop().expect("a piece ends with its offset");
            let bound = (0..terms).map(|term| i64::from(term == piece / maxima.width).into());
            let row = transposed.apply(&slope)?.into_iter().map(|entry| -entry).chain(bound);
            constraints.add(row, Relation::AtLeast, offset)?;
        }
        for (chosen, rival) in chosen.into_iter().cartesian_product(0..basis.rows()) {
            let mut lead = transposed.apply(&delta(basis.rows(), chosen, rival)?)?;
            lead.resize(constraints.variables(), Rational::ZERO);
            constraints.add(lead, Relation::AtLeast, 0)?;
        }
        let (weights, pieces) = (maxima.weights.transpose(), maxima.pieces.rows());
        Ok(Self { basis: basis.clone(), weights, pieces, simplex: Simplex::new(constraints)? })
    }

    pub(crate) fn floor(&mut self, q: &[Rational]) -> Result<Floor> {
        control::poll()?;
        let cost = [vec![Rational::ZERO; self.basis.cols()], self.weights.apply(q)?].concat();
        let Outcome::Optimal { value, point, mut multipliers } = self.simplex.minimize(&cost)?
        else {
            return Err(Error::Bug("a risk that had a minimum has none".into()));
        };
        let rivals = multipliers.split_off(self.pieces).into_iter().enumerate();
        Ok(Floor {
            risk: value,
            f: self.basis.apply(&point[..self.basis.cols()])?,
            shares: multipliers,
            rivals: rivals.filter(|(_, weight)| weight.is_positive()).collect(),
        })
    }
}

/// A new point on an edge, which is the first end plus `weight` times the second, scaled.
pub(crate) struct Split {
    pub(crate) edge: [usize; 2],
    pub(crate) weight: Rational,
    pub(crate) floor: Floor,
}

pub(crate) struct HingeEvidence {
    pub(crate) maxima: Maxima,
    pub(crate) cover: Cover,
    /// For the floors under the optimal risk that the arcs need.
    pub(crate) overall: Program,
    /// Optimal scores for each cell.
    pub(crate) scores: Vec<Vec<Rational>>,
    /// For each prediction that counts, a floor at each vertex, in the checker's order.
    pub(crate) floors: Vec<(usize, Vec<Floor>)>,
    pub(crate) splits: Vec<(Pair, Vec<Split>)>,
}

/// A vertex or a point of a split, with the best scores that choose one prediction.
#[derive(Clone)]
struct Point {
    q: Vec<Rational>,
    optimal_risk: Rational,
    risk: Rational,
    f: Vec<Rational>,
}

impl Point {
    fn new(q: Vec<Rational>, optimal_risk: Rational, floor: &Floor) -> Self {
        Self { q, optimal_risk, risk: floor.risk.clone(), f: floor.f.clone() }
    }

    fn excesses(&self, gaps: &[Rational]) -> Result<Excesses> {
        Ok(Excesses { gap: dot(gaps, &self.q)?, excess: &self.risk - &self.optimal_risk })
    }
}

/// The vertices in the order in which the checker numbers them, and the edges by those numbers.
fn numbered(
    subdivision: &Subdivision,
    at_zero: &[Rational],
) -> Result<(Vec<usize>, Vec<[usize; 2]>)> {
    let mut keys = Vec::new();
    for vertex in &subdivision.vertices {
        let gain = dot(at_zero, &vertex.q)? - &vertex.optimal_risk;
        let (numerators, denominator) =
            integer::clear_denominators(&[&vertex.q[..], &[gain]].concat())?;
        keys.push((denominator, numerators));
    }
    let order = (0..keys.len()).sorted_by_key(|&vertex| &keys[vertex]).collect_vec();
    let numbers = (0..keys.len()).sorted_by_key(|&number| order[number]).collect_vec();
    let edge = |&[a, b]: &[usize; 2]| [numbers[a].min(numbers[b]), numbers[a].max(numbers[b])];
    Ok((order, subdivision.edges.iter().map(edge).collect()))
}

/// Splits each edge whose chord falls below the frontier, where the risks of its ends' scores cross.
/// That ends once one f is best on all of a part, since the chord is then exact.
fn splits(
    (surrogate, program): (&Patchwork, &mut Program),
    frontier: &Frontier,
    gaps: &[Rational],
    mut points: Vec<Point>,
    mut edges: Vec<[usize; 2]>,
) -> Result<Vec<Split>> {
    let mut plot: Vec<Excesses> = points.iter().map(|point| point.excesses(gaps)).try_collect()?;
    let mut splits = Vec::new();
    while let Some([a, b]) = edges.pop() {
        control::poll()?;
        if !frontier.may_fall(&plot[a], &plot[b]) && !frontier.may_fall(&plot[b], &plot[a]) {
            continue;
        }
        let regret = |of: &Point, on: &Point| -> Result<Rational> {
            Ok(dot(&surrogate.losses(&of.f)?, &on.q)? - &on.risk)
        };
        let (first, second) = (&points[a], &points[b]);
        let weight = regret(second, first)?.checked_div(&regret(first, second)?).ok();
        let weight = weight
            .filter(Rational::is_positive)
            .ok_or_else(|| Error::Bug("an edge falls below H".into()))?;
        let share = &weight / (&weight + Rational::ONE);
        let q = mixture(&first.q, &second.q, &share);
        let optimal_risk =
            &first.optimal_risk + (&second.optimal_risk - &first.optimal_risk) * share;
        let floor = program.floor(&q)?;
        let point = Point::new(q, optimal_risk, &floor);
        edges.extend([[a, points.len()], [b, points.len()]]);
        plot.push(point.excesses(gaps)?);
        points.push(point);
        splits.push(Split { edge: [a, b], weight, floor });
    }
    Ok(splits)
}

impl HingeEvidence {
    /// The checker takes no symmetry of such a surrogate, so this has every pair.
    pub(super) fn new(
        problem: &Problem,
        surrogate: &Patchwork,
        subdivision: &Subdivision,
        frontier: &Frontier,
    ) -> Result<Self> {
        CORNERS.check(subdivision.vertices.len())?;
        let (basis, maxima) = (&surrogate.basis, Maxima::new(&surrogate.patches[0].surrogate)?);
        let mut overall = Program::new(&maxima, basis, None)?;
        let mut scores = Vec::new();
        // Large cells come first, which keeps the checker's polyhedra small on the way.
        for cell in subdivision.cells()?.iter().sorted_by_key(|cell| Reverse(cell.len())) {
            let mass = |y| cell.iter().map(|&at| &subdivision.vertices[at].q[y]).sum();
            scores.push(overall.floor(&(0..surrogate.labels()).map(mass).collect_vec())?.f);
        }
        let at_zero = surrogate.losses(&vec![Rational::ZERO; basis.rows()])?;
        let (order, edges) = numbered(subdivision, &at_zero)?;
        let vertices = order.iter().map(|&at| &subdivision.vertices[at]).collect_vec();

        let of_chosen = |pairs: &[Pair]| {
            let mut program = Program::new(&maxima, basis, Some(pairs[0].chosen))?;
            let floors: Vec<_> =
                vertices.iter().map(|vertex| program.floor(&vertex.q)).try_collect()?;
            let points = zip_eq(&vertices, &floors)
                .map(|(vertex, floor)| {
                    Point::new(vertex.q.clone(), vertex.optimal_risk.clone(), floor)
                })
                .collect_vec();
            let of_pair = |&pair: &Pair| {
                let (gaps, risks) = (pair.gaps(problem.loss()), (surrogate, &mut program));
                Ok((pair, splits(risks, frontier, &gaps, points.clone(), edges.clone())?))
            };
            Ok(((pairs[0].chosen, floors), pairs.iter().map(of_pair).collect::<Result<Vec<_>>>()?))
        };
        let pairs = problem.contest()?.pairs(&[])?;
        let by_chosen = pairs.par_chunk_by(|a, b| a.chosen == b.chosen).map(of_chosen);
        let (floors, splits): (Vec<_>, Vec<_>) = by_chosen.collect::<Result<_>>()?;
        let (cover, splits) =
            (cover(&frontier.least, &frontier.arcs())?, splits.into_iter().flatten().collect());
        Ok(Self { maxima, cover, overall, scores, floors, splits })
    }
}
