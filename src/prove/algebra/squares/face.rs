//! Reads from the dual matrix which polynomials can occur in the squares (facial reduction).
//!
//! Where an inequality is tight, every square vanishes: at points, along curves, at infinity, and
//! perhaps to a higher order. The dual matrix Z tends to one whose range holds those conditions.
//! Its reduced echelon form is recognised as rational, and the squares are confined to the kernel.

use itertools::Itertools;

use super::dense::Square;
use super::float::{Float, add_multiple, scale};
use super::quotient::Sparse;
use super::relation::Numbers;
use crate::poly::Work;
use crate::{Matrix, Rational, control};

/// The range ends only where a pivot is this much smaller than the one before.
const GAP: f64 = 30.0;

/// A basis of the kernel of the limit of Z, or of a part of its range. It is `None` if no condition
/// is recognised. Z is given at two times, between which the gap fell by the factor `progress`, and
/// for a basis that was multiplied by the `scales`.
pub(super) fn kernel<T: Float>(
    mut duals: [Square<T>; 2],
    progress: f64,
    scales: &[Rational],
    work: &Work,
) -> Option<Vec<Sparse>> {
    let size = scales.len();
    work.spend(size * size)?;
    let (mut pivots, mut free) = (Vec::new(), (0..size).collect_vec());
    let mut candidates = Vec::new();
    let mut last_pivot = 0.0;
    loop {
        let diagonal = |index: usize| duals.each_ref().map(|dual| dual[(index, index)].rough());
        let largest =
            free.iter().position_max_by(|&&a, &&b| diagonal(a)[1].total_cmp(&diagonal(b)[1]));
        let [early, late] = largest.map_or([0.0; 2], |place| diagonal(free[place]));
        if last_pivot > GAP * late {
            candidates.push(Echelon {
                pivots: pivots.clone(),
                free: free.clone(),
                duals: duals.clone(),
            });
        }
        // Outside the range, Z falls as fast as the gap.
        let Some(place) = largest.filter(|_| early > 0.0 && late > 3.0 * progress * early) else {
            break;
        };
        let pivot = free.remove(place);
        duals.iter_mut().for_each(|dual| eliminate(dual, pivot));
        pivots.push(pivot);
        last_pivot = late;
    }
    // The late matrix is at least as good as the difference says, and at best better by `progress`.
    let trusts = [0.5, 30.0 * progress];
    candidates.iter().rev().find_map(|echelon| {
        let mut tries = [1, T::FIELD_DEGREE].into_iter().dedup().cartesian_product(trusts);
        let conditions = tries.find_map(|(degree, trust)| {
            echelon.conditions(Numbers::at_most(degree), trust, scales, work)
        });
        // With the pivots first, the kernel's basis has small entries.
        let order = [&echelon.pivots[..], &echelon.free].concat();
        let conditions = conditions?;
        let rows =
            conditions.iter().map(|row| order.iter().map(|&at| row[at].clone()).collect_vec());
        work.spend(size * size * conditions.len() / 4)?;
        let kernel = control::unless_bug(Matrix::from_rows(rows).ok()?.nullspace())?;
        let member = |col| order.iter().copied().zip(kernel.column(col)).collect();
        Some((0..kernel.cols()).map(member).collect())
    })
}

/// The dual matrix at both times, with the rows of the pivots in reduced echelon form.
struct Echelon<T> {
    pivots: Vec<usize>,
    free: Vec<usize>,
    duals: [Square<T>; 2],
}

impl<T: Float> Echelon<T> {
    /// Rational rows whose span holds those of the pivots. A rational polynomial that vanishes at
    /// an irrational point vanishes at its conjugates too, so such a row gives several.
    fn conditions(
        &self,
        mut numbers: Numbers<T>,
        trust: f64,
        scales: &[Rational],
        work: &Work,
    ) -> Option<Vec<Vec<Rational>>> {
        let [early, late] = &self.duals;
        let mut conditions = Vec::new();
        for &row in &self.pivots {
            let mut parts = vec![vec![Rational::ZERO; scales.len()]];
            parts[0][row] = Rational::ONE;
            let change = |&col: &usize| (late[(row, col)] - early[(row, col)]).size();
            for col in &self.free {
                let ratio = T::of(&(&scales[row] / &scales[*col]));
                let error = (trust * change(col) + 1e4 * T::EPSILON) * ratio.rough();
                let coordinates = numbers.express(late[(row, *col)] * ratio, error, work)?;
                parts
                    .resize(parts.len().max(coordinates.len()), vec![Rational::ZERO; scales.len()]);
                parts.iter_mut().zip(coordinates).for_each(|(part, value)| part[*col] = value);
            }
            conditions.extend(parts);
        }
        Some(conditions)
    }
}

/// One step of Gauss and Jordan, on the diagonal.
fn eliminate<T: Float>(matrix: &mut Square<T>, pivot: usize) {
    let inverse = matrix[(pivot, pivot)].inverse();
    scale(matrix.row_mut(pivot), inverse);
    let source = matrix.row(pivot).to_vec();
    for row in (0..matrix.size).filter(|&row| row != pivot) {
        let factor = -matrix[(row, pivot)];
        add_multiple(matrix.row_mut(row), factor, &source);
    }
}
