//! Which predictions the scores can pick, when the first maximal score wins.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use super::geometry::{Geometry, sparse};
use super::orbits;
use crate::loss::Symmetry;
use crate::number::Integer;
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::{Rational, Result};

/// Why a prediction j counts, or why it does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Scores in the span of F whose first maximum is at j.
    Wins(Vec<Rational>),
    /// Positive `(c, w_c)` with Σ w_c (F_j − F_c) = 0, and some c < j. Scores that are maximal at
    /// j then tie with that c.
    Loses(Vec<(usize, Rational)>),
}

/// Whether each prediction counts.
pub(super) fn counting(geometry: &Geometry, symmetries: &[Symmetry]) -> Result<Vec<bool>> {
    let k = geometry.predictions();
    if geometry.rank() == k {
        return Ok(vec![true; k]);
    }
    // A vertex of the hull of the rows counts unless it repeats an earlier row, and symmetries
    // map vertices to vertices.
    let leader_of = orbits::leaders(k, symmetries);
    let is_vertex = |row: usize| leader_of[row] == row && exposing_scores(geometry, row).is_some();
    let is_vertex: Vec<bool> = (0..k).into_par_iter().map(is_vertex).collect();
    let mut seen = HashSet::new();
    let is_first = (0..k).map(|row| seen.insert(geometry.basis.row(row))).collect_vec();
    let counts = |row: usize| {
        Ok(is_first[row]
            && (is_vertex[leader_of[row]]
                || matches!(by_program(geometry, row)?, Standing::Wins(_))))
    };
    (0..k).into_par_iter().map(counts).collect()
}

pub(super) fn standing(geometry: &Geometry, row: usize) -> Result<Standing> {
    if let Some(earlier) = (0..row).find(|&earlier| is_same_row(geometry, earlier, row)) {
        return Ok(Standing::Loses(vec![(earlier, Rational::ONE)]));
    }
    match exposing_scores(geometry, row) {
        Some(scores) => Ok(Standing::Wins(scores.into_iter().map(Rational::integer).collect())),
        None => by_program(geometry, row),
    }
}

fn is_same_row(geometry: &Geometry, a: usize, b: usize) -> bool {
    (0..geometry.rank()).all(|col| geometry.basis.same_entry((a, col), (b, col)))
}

/// A multiple of Pe_row, if it is maximal at this row and its repeats alone.
fn exposing_scores(geometry: &Geometry, row: usize) -> Option<Vec<Integer>> {
    let coordinates =
        geometry.inverse_gram.numerators().combine_rows(&sparse(geometry.basis.row(row)));
    let scores = geometry.scores(coordinates);
    let is_behind = |rival: usize| scores[rival] < scores[row] || is_same_row(geometry, rival, row);
    (0..scores.len()).all(is_behind).then_some(scores)
}

/// Puts as much weight on earlier rows as a combination that equals this row can have. If that is
/// none, the multipliers are scores that beat those rows (Motzkin's theorem).
fn by_program(geometry: &Geometry, row: usize) -> Result<Standing> {
    let k = geometry.predictions();
    let mut constraints = Constraints::new(vec![Domain::NonNegative; k]);
    for col in 0..geometry.rank() {
        let column = geometry.basis_transposed.row(col);
        let differences = column.iter().map(|entry| Rational::integer(entry - &column[row]));
        constraints.add(differences, Relation::Equal, 0)?;
    }
    constraints.add(vec![1; k], Relation::AtMost, 1)?;
    let cost = (0..k).map(|rival| -i64::from(rival < row));
    let Outcome::Optimal { value, point, multipliers } =
        LinearProgram::new(cost, constraints)?.solve()?
    else {
        unreachable!("the weights lie in a simplex, and may all be zero");
    };
    if value.is_negative() {
        let weights = point.into_iter().enumerate();
        return Ok(Standing::Loses(
            weights.filter(|(rival, weight)| *rival != row && weight.is_positive()).collect(),
        ));
    }
    let scores =
        crate::Matrix::from(geometry.basis.clone()).apply(&multipliers[..geometry.rank()])?;
    let (earlier, later) = scores.split_at(row);
    assert!(
        earlier.iter().all(|score| *score < later[0])
            && later.iter().all(|score| *score <= later[0])
    );
    Ok(Standing::Wins(scores))
}
