//! One pair's problem, solved exactly through its optimality conditions.
//!
//! With D_c = B_j − B_c for each rival c of the chosen j, K = DG⁻¹Dᵀ and E = DW, they are a
//! monotone linear complementarity problem. Each variable, or else its slack, is zero:
//!
//! | variable | slack, for the excess | slack, for the level |
//! |---|---|---|
//! | λ_c | (Kλ − Eq)_c, which is f_j − f_c | −(Eq)_c |
//! | q_y | (Eᵀλ)_y − v(a_y − ε) − μ | (Eᵀλ)_y − a_y + μ |
//! | v | (a − ε)·q | |
//! | μ | Σq − 1 | 1 − Σq |
//!
//! Few variables are ever positive, so only a small part of that matrix is formed.

use std::sync::Arc;

use itertools::Itertools;

use crate::calibration::geometry::{Geometry, Sparse};
use crate::calibration::outcome::{Pair, WorstCase};
use crate::calibration::piecewise::Piece;
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::number::{Integer, integer};
use crate::optimize::{Complementarity, lemke};
use crate::{Error, Matrix, Rational, Result, control};

/// Of each kind of violated condition, this many join the working set at a time.
const ADDED_PER_ROUND: usize = 6;

/// The `(c, λ_c)`, with no λ_c negative. Their scale does not matter.
pub(super) type Weights = Arc<[(usize, Integer)]>;

/// What is minimised over the pairs.
#[derive(Clone, Debug)]
pub(super) enum Goal {
    /// The excess surrogate risk, subject to a gap of at least this positive ε.
    Excess(Rational),
    /// Minus the gap, subject to no excess surrogate risk.
    Level,
}

/// Multipliers that bound one pair; `dual` derives the bounds.
///
/// With u = Σ λ_c (e_chosen − e_c), a = L(chosen, :) − L(better, :) and b = LᵀPu:
///
/// - for H, the excess is at least t₊² / (2k‖Pu‖²), where t = vε + min (b − va). A pair that
///   cannot reach ε has no λ and a positive t, so that this is +∞;
/// - for the level, v is 1 and the gap is at most max (a − b).
#[derive(Clone, Debug)]
pub(crate) struct DualBound {
    pub(crate) pair: Pair,
    /// The positive `(c, λ_c)`.
    pub(crate) weights: Vec<(usize, Rational)>,
    pub(crate) v: Rational,
}

impl DualBound {
    pub(super) fn new(pair: Pair, weights: &Weights, factor: &Rational, v: Rational) -> Self {
        let scaled = weights
            .iter()
            .map(|(rival, weight)| (*rival, Rational::integer(weight.clone()) * factor));
        Self { pair, weights: scaled.filter(|(_, weight)| weight.is_positive()).collect(), v }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    /// λ_c.
    Rival(usize),
    /// q_y.
    Label(usize),
    /// v.
    Gap,
    /// μ.
    Mass,
}

/// The variables that may be positive at a solution.
pub(super) type Basis = Vec<Variable>;

pub(super) struct PairProblem<'a> {
    geometry: &'a Geometry,
    pair: Pair,
    /// The numerators of a.
    gaps: Vec<Integer>,
}

/// The solution of a basis's equations: numerators over one denominator.
#[derive(Clone, Default)]
struct BasicPoint {
    lambda: Sparse,
    q: Sparse,
    v: Integer,
    /// What is subtracted in each label's slack, with a − ε written as a.
    offset: Integer,
    denominator: Integer,
}

/// An optimal point, all of whose conditions have been checked.
pub(super) struct Solution {
    pub(super) value: Rational,
    pub(super) basis: Basis,
    point: BasicPoint,
}

impl BasicPoint {
    fn weights(&self) -> Weights {
        self.lambda.iter().filter(|(_, weight)| *weight > 0).cloned().collect()
    }
}

impl Solution {
    pub(super) fn weights(&self) -> Weights {
        self.point.weights()
    }
}

impl<'a> PairProblem<'a> {
    pub(super) fn new(geometry: &'a Geometry, pair: Pair) -> Self {
        Self { geometry, pair, gaps: geometry.gaps(pair) }
    }

    fn gap(&self, label: usize) -> Rational {
        Rational::ratio(self.gaps[label].clone(), self.geometry.loss.denominator().clone())
    }

    fn widest_label(&self) -> usize {
        self.gaps.iter().position_max().expect("a loss has a label")
    }

    /// The optimum, or `None` if no distribution has so large a gap. A good `guess` of the basis
    /// makes this one linear solve; any other only makes it slower.
    pub(super) fn solve(&self, goal: &Goal, guess: Basis) -> Result<Option<Solution>> {
        let mut working = vec![Variable::Label(self.widest_label()), Variable::Mass];
        if let Goal::Excess(eps) = goal {
            if *eps > self.gap(self.widest_label()) {
                return Ok(None);
            }
            working.push(Variable::Gap);
        }
        let (mut basis, mut is_guess) = (guess, true);
        loop {
            control::poll()?;
            let known = working.len();
            if let Some([point]) = self.points(&basis, [goal])? {
                let conditions = self.conditions(&point, goal);
                if conditions.iter().all(|(_, slack)| *slack >= 0) {
                    return Ok(Some(Solution { value: self.value(&point, goal), basis, point }));
                }
                working.extend(most_violated(conditions));
            }
            working = working.into_iter().chain(basis).unique().collect();
            require!(
                is_guess || working.len() > known,
                Bug: "Lemke's solution fails on its own variables"
            );
            (basis, is_guess) = (self.solve_among(&working, goal)?, false);
        }
    }

    /// The positive weights of a basis, optimal or not.
    pub(super) fn weights_of(&self, basis: &[Variable], goal: &Goal) -> Result<Weights> {
        Ok(self.points(basis, [goal])?.map(|[point]| point.weights()).unwrap_or_default())
    }

    /// The optimal basis of the problem without the other variables, by Lemke's method.
    fn solve_among(&self, variables: &[Variable], goal: &Goal) -> Result<Basis> {
        let shift = if let Goal::Excess(eps) = goal { eps } else { &Rational::ZERO };
        let constants = variables.iter().map(|&variable| match variable {
            Variable::Gap => Rational::ZERO,
            _ => self.constant(variable, goal),
        });
        match lemke(&self.matrix(variables, goal, shift)?, &constants.collect_vec())? {
            Complementarity::Solved { basic, .. } => Ok(variables
                .iter()
                .zip(basic)
                .filter(|(_, basic)| *basic)
                .map(|(v, _)| *v)
                .collect()),
            Complementarity::Infeasible { .. } => {
                Err(Error::Bug("a pair that can reach ε was found infeasible".into()))
            }
        }
    }

    /// The table's matrix on these variables, with a − `shift` in place of a − ε.
    fn matrix(&self, variables: &[Variable], goal: &Goal, shift: &Rational) -> Result<Matrix> {
        use Variable::{Gap, Label, Mass, Rival};
        let geometry = self.geometry;
        let (mut rivals, mut labels, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for &variable in variables {
            places.push(if matches!(variable, Rival(_)) { rivals.len() } else { labels.len() });
            match variable {
                Rival(rival) => rivals.push(geometry.basis.row_difference(self.pair.chosen, rival)),
                Label(label) => labels.push(label),
                Gap | Mass => {}
            }
        }
        let rivals = Matrix::from(IntMatrix::new(rivals.len(), geometry.rank(), rivals.concat()));
        let margins = rivals.times(&geometry.projected_loss.select_cols(&labels))?;
        let (products, mass) = match goal {
            Goal::Excess(_) => (
                Some(rivals.times(&geometry.inverse_gram)?.times(&rivals.transpose())?),
                Rational::ONE,
            ),
            Goal::Level => (None, -Rational::ONE),
        };
        Matrix::from_fn(variables.len(), variables.len(), |row, col| {
            match (variables[row], variables[col], &products) {
                (Rival(_), Rival(_), Some(products)) => products.get(places[row], places[col]),
                (Rival(_), Label(_), _) => -margins.get(places[row], places[col]),
                (Label(_), Rival(_), _) => margins.get(places[col], places[row]),
                (Gap, Label(label), _) => self.gap(label) - shift,
                (Label(label), Gap, _) => shift - self.gap(label),
                (Mass, Label(_), _) => mass.clone(),
                (Label(_), Mass, _) => -&mass,
                _ => Rational::ZERO,
            }
        })
    }

    /// The constant term of a slack, when the matrix is not shifted.
    fn constant(&self, variable: Variable, goal: &Goal) -> Rational {
        match (variable, goal) {
            (Variable::Gap, Goal::Excess(eps)) => -eps,
            (Variable::Mass, Goal::Excess(_)) => -Rational::ONE,
            (Variable::Mass, Goal::Level) => Rational::ONE,
            (Variable::Label(label), Goal::Level) => -self.gap(label),
            _ => Rational::ZERO,
        }
    }

    /// The points, over one denominator, at which the slacks of the basis are zero; `None` if it
    /// is singular. Unshifted, the matrix does not depend on ε.
    fn points<const N: usize>(
        &self,
        basis: &[Variable],
        goals: [&Goal; N],
    ) -> Result<Option<[BasicPoint; N]>> {
        let constants =
            Matrix::from_fn(basis.len(), N, |row, col| -self.constant(basis[row], goals[col]))?;
        let solved = self.matrix(basis, goals[0], &Rational::ZERO)?.solve_square(&constants)?;
        Ok(solved.map(|solved| {
            std::array::from_fn(|col| {
                let is_level = matches!(goals[col], Goal::Level);
                let denominator = solved.denominator().clone();
                let v = if is_level { denominator.clone() } else { integer::ZERO };
                let mut point = BasicPoint { v, denominator, ..BasicPoint::default() };
                for (row, &variable) in basis.iter().enumerate() {
                    let value = solved.numerators().get(row, col);
                    match variable {
                        Variable::Rival(rival) => point.lambda.push((rival, value)),
                        Variable::Label(label) => point.q.push((label, value)),
                        Variable::Gap => point.v = value,
                        Variable::Mass => point.offset = if is_level { -value } else { value },
                    }
                }
                point
            })
        }))
    }

    /// f = Pu − PLq, without Pu for the level: numerators, and their denominator.
    fn scores(&self, point: &BasicPoint, goal: &Goal) -> (Vec<Integer>, Integer) {
        let Geometry { inverse_gram, projected_loss, .. } = self.geometry;
        let mut coordinates = vec![integer::ZERO; self.geometry.rank()];
        if let Goal::Excess(_) = goal {
            let moments = self.geometry.combine_rivals(self.pair.chosen, &point.lambda);
            coordinates = inverse_gram.numerators().combine_rows(&moments);
        }
        for (row, coordinate) in coordinates.iter_mut().enumerate() {
            let terms =
                point.q.iter().map(|(label, q)| projected_loss.numerators().get(row, *label) * q);
            *coordinate *= projected_loss.denominator();
            *coordinate -= terms.sum::<Integer>() * inverse_gram.denominator();
        }
        let denominator =
            &point.denominator * inverse_gram.denominator() * projected_loss.denominator();
        (self.geometry.scores(coordinates), denominator)
    }

    /// Everything that must not be negative at an optimum. Each is linear in the point and in ε,
    /// up to a positive factor that depends only on the denominator.
    fn conditions(&self, point: &BasicPoint, goal: &Goal) -> Vec<(Variable, Integer)> {
        let Geometry { loss, projected_loss, .. } = self.geometry;
        let (scores, _) = self.scores(point, goal);
        let top = &scores[self.pair.chosen];
        let rivals =
            scores.iter().enumerate().map(|(rival, score)| (Variable::Rival(rival), top - score));

        let moments = self.geometry.combine_rivals(self.pair.chosen, &point.lambda);
        let margins = projected_loss.numerators().combine_rows(&moments);
        let labels = margins.iter().zip(&self.gaps).enumerate().map(|(label, (margin, gap))| {
            let cost = &point.v * gap + &point.offset * loss.denominator();
            (
                Variable::Label(label),
                margin * loss.denominator() - cost * projected_loss.denominator(),
            )
        });

        let spare_mass = &point.denominator - point.q.iter().map(|(_, q)| q).sum::<Integer>();
        let totals = match goal {
            Goal::Excess(eps) => {
                let gap: Integer = point.q.iter().map(|(label, q)| q * &self.gaps[*label]).sum();
                let spare_gap =
                    gap * eps.denom() - eps.numer() * loss.denominator() * &point.denominator;
                vec![
                    (Variable::Gap, spare_gap),
                    (Variable::Gap, point.v.clone()),
                    (Variable::Mass, -&spare_mass),
                ]
            }
            Goal::Level => vec![(Variable::Mass, -&point.offset)],
        };
        let lambda =
            point.lambda.iter().map(|(rival, value)| (Variable::Rival(*rival), value.clone()));
        let q = point.q.iter().map(|(label, value)| (Variable::Label(*label), value.clone()));
        rivals
            .chain(labels)
            .chain(lambda)
            .chain(q)
            .chain(totals)
            .chain([(Variable::Mass, spare_mass)])
            .collect()
    }

    /// The objective at a point that solves its basis: ‖Pu‖²/2k = (vε + offset)/2k, or minus the gap.
    fn value(&self, point: &BasicPoint, goal: &Goal) -> Rational {
        let exact =
            |numerator: &Integer| Rational::ratio(numerator.clone(), point.denominator.clone());
        match goal {
            Goal::Excess(eps) => {
                (exact(&point.v) * eps + exact(&point.offset)) / self.geometry.normaliser()
            }
            Goal::Level => exact(&point.offset),
        }
    }

    /// The distribution and the scores of a solution whose q has mass 1.
    pub(super) fn worst_case(&self, solution: &Solution, goal: &Goal) -> WorstCase {
        self.case_at(&solution.point, goal)
    }

    /// The worst case and the multipliers at an ε on the [`piece`](Self::piece) of a basis.
    pub(super) fn on_piece(
        &self,
        basis: &[Variable],
        eps: &Rational,
    ) -> Result<(WorstCase, DualBound)> {
        let goal = Goal::Excess(eps.clone());
        let [point] = self.points(basis, [&goal])?.expect("a basis with a piece is regular");
        let scale = Rational::ratio(integer::ONE, point.denominator.clone());
        let v = Rational::integer(point.v.clone()) * &scale;
        Ok((self.case_at(&point, &goal), DualBound::new(self.pair, &point.weights(), &scale, v)))
    }

    fn case_at(&self, point: &BasicPoint, goal: &Goal) -> WorstCase {
        let mut q = vec![Rational::ZERO; self.geometry.labels()];
        for (label, value) in &point.q {
            q[*label] = Rational::ratio(value.clone(), point.denominator.clone());
        }
        let (scores, denominator) = self.scores(point, goal);
        let f = scores.into_iter().map(|score| Rational::ratio(score, denominator.clone()));
        WorstCase { pair: self.pair, q, f: f.collect() }
    }

    /// The excess on the whole interval where a basis is optimal, unless that is one point or
    /// lies below 0.
    pub(super) fn piece(&self, basis: &[Variable]) -> Result<Option<Piece>> {
        let goals = [Rational::ZERO, Rational::ONE].map(Goal::Excess);
        let Some(points) = self.points(basis, goals.each_ref())? else { return Ok(None) };
        let [at_zero, at_one] = [0, 1].map(|end| self.conditions(&points[end], &goals[end]));
        let (mut start, mut end) = (Rational::ZERO, self.gap(self.widest_label()));
        for ((_, constant), (_, at_one)) in at_zero.into_iter().zip_eq(at_one) {
            let slope = at_one - &constant;
            let fails_at = |eps: &Rational| &constant * eps.denom() + &slope * eps.numer() < 0;
            match (fails_at(&start), fails_at(&end)) {
                (true, true) => return Ok(None),
                (true, false) => start = Rational::ratio(-constant, slope),
                (false, true) => end = Rational::ratio(-constant, slope),
                (false, false) => {}
            }
        }
        let [zero, one] = points;
        let scale = Rational::integer(zero.denominator) * self.geometry.normaliser();
        let linear = one.offset - &zero.offset + &zero.v;
        let coefficients =
            [zero.offset, linear, one.v - zero.v].map(|term| Rational::integer(term) / &scale);
        Ok((start < end).then(|| Piece::new(start.into(), end.into(), coefficients)))
    }
}

fn most_violated(conditions: Vec<(Variable, Integer)>) -> impl Iterator<Item = Variable> {
    let violated = conditions.into_iter().filter(|(_, slack)| *slack < 0);
    let (rivals, others): (Vec<_>, Vec<_>) = violated
        .sorted_by(|a, b| a.1.cmp(&b.1))
        .map(|(variable, _)| variable)
        .partition(|variable| matches!(variable, Variable::Rival(_)));
    [rivals, others].into_iter().flat_map(|kind| kind.into_iter().take(ADDED_PER_ROUND))
}
