//! One pair's problem in floats: the table of `pair_problem`, with variables added as needed.

use itertools::Itertools;

use super::sketch::{Sketch, add_multiple, dot};
use super::tableau::Tableau;
use crate::calibration::geometry::Geometry;
use crate::calibration::outcome::Pair;
use crate::calibration::quadratic::pair_problem::{Basis, Goal, Variable, Weights};
use crate::number::integer;
use crate::{Rational, Result, control};

/// Each slack is relaxed by about this much, which takes the degeneracy out of the problem.
const RELAXATION: f64 = 1e-10;
/// Values this close, relative to their size, are left for exact arithmetic to order.
const TIE: f64 = 1e-10;
const ADDED_PER_ROUND: usize = 4;
/// Weights are rounded to the first of these lengths, in bits, that keeps their bound.
const WEIGHT_BITS: [i32; 3] = [12, 24, 40];
const MOST_VARIABLES: usize = 3000;

/// Weights on the rivals of one chosen prediction. They bound every pair that has it.
pub(in crate::calibration::quadratic) struct Direction {
    pub(in crate::calibration::quadratic) weights: Weights,
    /// b.
    margins: Vec<f64>,
    /// The label with the least margin.
    lowest: usize,
    /// ‖Pu‖.
    norm: f64,
}

/// A dual bound on a pair's value, on a scale of its own that keeps the order.
#[derive(Clone, Copy)]
pub(in crate::calibration::quadratic) struct Estimate {
    pub(in crate::calibration::quadratic) value: f64,
    slope: f64,
}

impl Estimate {
    pub(in crate::calibration::quadratic) fn reaches(self, cutoff: f64) -> bool {
        self.value >= cutoff * (1.0 - TIE.copysign(cutoff)) - TIE * 1e-3
    }

    /// The v or s of the bound, as a short fraction.
    pub(in crate::calibration::quadratic) fn slope(self) -> Option<Rational> {
        Rational::try_from(self.slope as f32).ok()
    }
}

/// What similar pairs needed.
#[derive(Default)]
pub(in crate::calibration::quadratic) struct Hints {
    /// Variables to start with.
    pub(in crate::calibration::quadratic) seeds: Vec<Variable>,
    /// Rivals to look at before all are.
    pub(in crate::calibration::quadratic) suspects: Vec<usize>,
}

/// Where the pivoting ended.
pub(in crate::calibration::quadratic) struct Guessed {
    pub(in crate::calibration::quadratic) basis: Basis,
    pub(in crate::calibration::quadratic) direction: Direction,
    pub(in crate::calibration::quadratic) estimate: Estimate,
}

pub(in crate::calibration::quadratic) struct PairGuess<'a> {
    sketch: &'a Sketch,
    pair: Pair,
    /// a − ε, or a for the level.
    gaps: Vec<f64>,
    /// The label with the largest gap.
    widest: usize,
    is_level: bool,
}

/// A variable of the working set. A rival comes with D_c, G⁻¹D_c and its row of E.
struct Member {
    variable: Variable,
    difference: Vec<f64>,
    dual: Vec<f64>,
    margins: Vec<f64>,
}

impl<'a> PairGuess<'a> {
    pub(in crate::calibration::quadratic) fn new(
        geometry: &Geometry,
        sketch: &'a Sketch,
        pair: Pair,
        goal: &Goal,
    ) -> Self {
        let shift = match goal {
            Goal::Excess(eps) => integer::approximate_ratio(
                &(eps.numer() * geometry.loss.denominator()),
                &(eps.denom() * &sketch.loss_unit),
            ),
            Goal::Level => 0.0,
        };
        let loss = geometry.loss.numerators();
        let mut gaps = loss.approximate_difference(pair.chosen, pair.better, &sketch.loss_unit);
        gaps.iter_mut().for_each(|gap| *gap -= shift);
        let widest = gaps.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap_or(0);
        Self { sketch, pair, gaps, widest, is_level: matches!(goal, Goal::Level) }
    }

    /// Whether no distribution seems to have a gap of ε.
    pub(in crate::calibration::quadratic) fn is_out_of_reach(&self) -> bool {
        !self.is_level && self.gaps[self.widest] < -1e-14
    }

    fn difference(&self, rival: usize) -> Vec<f64> {
        let mut difference = self.sketch.basis.row(self.pair.chosen).to_vec();
        add_multiple(&mut difference, -1.0, self.sketch.basis.row(rival));
        difference
    }

    /// The direction of these weights, rounded to integers of so many bits.
    fn direction(&self, weights: &[(usize, f64)], bits: i32) -> Direction {
        let largest = weights.iter().map(|&(_, weight)| weight).fold(0.0, f64::max);
        let scale = 2_f64.powi(bits) / largest;
        let rounded =
            weights.iter().map(|&(rival, weight)| (rival, (weight * scale).round() as i64));
        let rounded = rounded.filter(|&(_, weight)| weight > 0).collect_vec();
        let mut moments = vec![0.0; self.sketch.basis.row(0).len()];
        for &(rival, weight) in &rounded {
            add_multiple(&mut moments, weight as f64, &self.difference(rival));
        }
        let margins = self.sketch.projected_loss.combine(&moments);
        Direction {
            weights: rounded.into_iter().map(|(rival, weight)| (rival, weight.into())).collect(),
            lowest: margins.iter().position_min_by(|a, b| a.total_cmp(b)).unwrap_or(0),
            margins,
            norm: dot(&moments, &self.sketch.inverse_gram.combine(&moments)).max(0.0).sqrt(),
        }
    }

    /// Theorem 3's direction.
    pub(in crate::calibration::quadratic) fn direct(&self) -> Direction {
        self.direction(&[(self.pair.better, 1.0)], 0)
    }

    /// The best bound in this direction; or, as soon as it is plain that it cannot reach the
    /// cutoff, some other value below that.
    pub(in crate::calibration::quadratic) fn estimate(
        &self,
        direction: &Direction,
        cutoff: f64,
    ) -> Estimate {
        let points = self.gaps.iter().copied().zip(direction.margins.iter().copied());
        let [lowest, widest] = [direction.lowest, self.widest]
            .map(|label| (self.gaps[label], direction.margins[label]));
        if self.is_level {
            let reflected = |(gap, margin): (f64, f64)| (-margin, -gap);
            let ends = [widest, lowest].map(reflected);
            let (value, slope) = highest_intercept(points.map(reflected), ends, cutoff - TIE);
            return Estimate { value: value.min(0.0), slope };
        }
        let (height, slope) =
            highest_intercept(points, [lowest, widest], (cutoff - TIE) * direction.norm);
        Estimate { value: if height > 0.0 { height / direction.norm } else { 0.0 }, slope }
    }

    /// Pivots until the pair is solved, or its bound reaches the cutoff.
    pub(in crate::calibration::quadratic) fn solve(
        &self,
        hints: &Hints,
        cutoff: f64,
    ) -> Result<Guessed> {
        let first =
            [Variable::Mass, Variable::Label(self.widest), Variable::Rival(self.pair.better)];
        let gap = (!self.is_level).then_some(Variable::Gap);
        let mut wanted =
            first.into_iter().chain(gap).chain(hints.seeds.iter().copied()).unique().collect_vec();
        let mut members = Vec::new();
        let mut tableau = Tableau::new();
        let mut solution = Vec::new();
        while !wanted.is_empty() && members.len() < MOST_VARIABLES {
            for &variable in &wanted {
                control::poll()?;
                self.admit(variable, &mut members, &mut tableau);
            }
            if !tableau.solve()? {
                break;
            }
            solution = tableau.solution().collect();
            wanted = self.violated_labels(&members, &solution);
            if wanted.is_empty() {
                // With every label priced the weights give a bound, whichever rivals are missing.
                if cutoff.is_finite() {
                    let outcome = self.outcome(&members, &solution, cutoff);
                    if outcome.estimate.reaches(cutoff) {
                        return Ok(outcome);
                    }
                }
                wanted = self.violated_rivals(&members, &solution, &hints.suspects);
            }
        }
        Ok(self.outcome(&members, &solution, cutoff))
    }

    fn outcome(&self, members: &[Member], solution: &[(usize, f64)], cutoff: f64) -> Guessed {
        let basis: Basis = solution.iter().map(|&(index, _)| members[index].variable).collect();
        let weights =
            basis.iter().zip(solution).filter_map(|(variable, &(_, value))| match variable {
                Variable::Rival(rival) => Some((*rival, value)),
                _ => None,
            });
        let weights = weights.collect_vec();
        let [shorter @ .., longest] = WEIGHT_BITS;
        let rounded = |bits| {
            let direction = self.direction(&weights, bits);
            let estimate = self.estimate(&direction, f64::NEG_INFINITY);
            (direction, estimate)
        };
        let mut best = rounded(longest);
        if best.1.reaches(cutoff) {
            best = shorter
                .into_iter()
                .map(rounded)
                .find(|short| short.1.reaches(cutoff))
                .unwrap_or(best);
        }
        Guessed { basis, direction: best.0, estimate: best.1 }
    }

    fn admit(&self, variable: Variable, members: &mut Vec<Member>, tableau: &mut Tableau) {
        let mut member =
            Member { variable, difference: Vec::new(), dual: Vec::new(), margins: Vec::new() };
        if let Variable::Rival(rival) = variable {
            member.difference = self.difference(rival);
            member.dual = self.sketch.inverse_gram.combine(&member.difference);
            member.margins = self.sketch.projected_loss.combine(&member.difference);
        }
        members.push(member);
        let new = &members[members.len() - 1];
        let row = members.iter().map(|old| self.entry(new, old)).collect_vec();
        // The matrix is skew, but for the symmetric block K.
        let mirrored = |(old, entry): (&Member, &f64)| match (old.variable, variable) {
            (Variable::Rival(_), Variable::Rival(_)) => *entry,
            _ => -entry,
        };
        let column = members.iter().zip(&row).map(mirrored).collect_vec();
        let constant = match variable {
            Variable::Mass => -self.mass_sign(),
            Variable::Label(label) if self.is_level => -self.gaps[label],
            _ => 0.0,
        };
        let jitter = (members.len() as f64 * std::f64::consts::SQRT_2).powi(2).sin().abs();
        tableau.push(&row, &column, constant + RELAXATION * (0.5 + jitter));
    }

    fn mass_sign(&self) -> f64 {
        if self.is_level { -1.0 } else { 1.0 }
    }

    fn entry(&self, row: &Member, col: &Member) -> f64 {
        use Variable::{Gap, Label, Mass, Rival};
        match (row.variable, col.variable) {
            (Rival(_), Rival(_)) if !self.is_level => dot(&row.difference, &col.dual),
            (Rival(_), Label(label)) => -row.margins[label],
            (Label(label), Rival(_)) => col.margins[label],
            (Gap, Label(label)) => self.gaps[label],
            (Label(label), Gap) => -self.gaps[label],
            (Mass, Label(_)) => self.mass_sign(),
            (Label(_), Mass) => -self.mass_sign(),
            _ => 0.0,
        }
    }

    fn violated_labels(&self, members: &[Member], solution: &[(usize, f64)]) -> Vec<Variable> {
        let mut slacks = vec![0.0; self.gaps.len()];
        let (mut v, mut offset) = (if self.is_level { 1.0 } else { 0.0 }, 0.0);
        for &(index, value) in solution {
            match members[index].variable {
                Variable::Rival(_) => add_multiple(&mut slacks, value, &members[index].margins),
                Variable::Gap => v = value,
                Variable::Mass => offset = self.mass_sign() * value,
                Variable::Label(_) => {}
            }
        }
        add_multiple(&mut slacks, -v, &self.gaps);
        let violated =
            slacks.into_iter().enumerate().filter(|&(_, slack)| slack < offset - RELAXATION);
        newcomers(violated.map(|(label, slack)| (slack, Variable::Label(label))), members)
    }

    fn violated_rivals(
        &self,
        members: &[Member],
        solution: &[(usize, f64)],
        suspects: &[usize],
    ) -> Vec<Variable> {
        let Sketch { basis, basis_transposed, inverse_gram, leverages, projected_loss, .. } =
            self.sketch;
        let chosen = self.pair.chosen;
        let mut coordinates = vec![0.0; basis.row(chosen).len()];
        for &(index, value) in solution {
            match members[index].variable {
                Variable::Rival(_) if !self.is_level => {
                    add_multiple(&mut coordinates, value, &members[index].dual);
                }
                Variable::Label(label) => {
                    for (row, coordinate) in coordinates.iter_mut().enumerate() {
                        *coordinate -= value * projected_loss.row(row)[label];
                    }
                }
                _ => {}
            }
        }
        let (top, towards_chosen) =
            (dot(basis.row(chosen), &coordinates), inverse_gram.combine(basis.row(chosen)));
        // Over ‖P(e_j − e_c)‖², the facets of the cone come before the constraints that they imply.
        let violation = |(rival, score): (usize, f64)| {
            (score > top + RELAXATION).then(|| {
                let overlap = dot(basis.row(rival), &towards_chosen);
                let distance = leverages[chosen] + leverages[rival] - 2.0 * overlap;
                ((top - score) / distance.max(1e-12), Variable::Rival(rival))
            })
        };
        let suspects = suspects.iter().map(|&rival| (rival, dot(basis.row(rival), &coordinates)));
        let found = newcomers(suspects.filter_map(violation), members);
        if !found.is_empty() {
            return found;
        }
        let scores = basis_transposed.combine(&coordinates);
        newcomers(scores.into_iter().enumerate().filter_map(violation), members)
    }
}

/// The few variables with the lowest slacks that are not members yet.
fn newcomers(slacks: impl Iterator<Item = (f64, Variable)>, members: &[Member]) -> Vec<Variable> {
    let lowest = slacks.k_smallest_by(2 * ADDED_PER_ROUND, |a, b| a.0.total_cmp(&b.0));
    let is_new = |variable: &Variable| members.iter().all(|member| member.variable != *variable);
    lowest.map(|(_, variable)| variable).filter(is_new).take(ADDED_PER_ROUND).collect()
}

/// The largest min (y − slope · x) over slopes ≥ 0, and that slope, given the lowest point and the
/// rightmost. It stops early once the largest is known to be below `needed`.
pub(in crate::calibration::quadratic) fn highest_intercept(
    points: impl Iterator<Item = (f64, f64)> + Clone,
    [mut left, mut right]: [(f64, f64); 2],
    needed: f64,
) -> (f64, f64) {
    if left.0 >= 0.0 || right.0 <= left.0 {
        return (left.1, 0.0);
    }
    let mut best = (left.1, 0.0);
    for _ in 0..64 {
        let slope = (right.1 - left.1) / (right.0 - left.0);
        let chord = left.1 - slope * left.0;
        if chord < needed {
            break;
        }
        let (mut height, mut below) = (chord, left);
        for (x, y) in points.clone() {
            if y - slope * x < height {
                (height, below) = (y - slope * x, (x, y));
            }
        }
        best = (height, slope);
        if below == left || below == right {
            break;
        }
        // The rightmost point stands in for x = 0 if rounding left it just short.
        *(if below.0 < right.0.min(0.0) { &mut left } else { &mut right }) = below;
    }
    best
}
