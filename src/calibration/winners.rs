//! Which predictions the scores can pick, when the first maximal score wins.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::geometry::{Geometry, sparse};
use super::orbits;
use crate::error::require;
use crate::loss::Symmetry;
use crate::number::Integer;
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::{Error, Matrix, Rational, Result, control};

/// Why a prediction j counts, or why it does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Scores in the span of F whose first maximum is at j.
    Wins(Vec<Rational>),
    /// Positive `(c, w_c)` with Σ w_c (F_j − F_c) = 0, and some c < j. Scores that are maximal at
    /// j then tie with that c.
    Loses(Vec<(usize, Rational)>),
}

/// For each row of the scores, the first that equals it.
fn first_copies(geometry: &Geometry) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let first = |row| *firsts.entry(geometry.basis.row(row)).or_insert(row);
    (0..geometry.predictions()).map(first).collect()
}

/// Applies a test that symmetries respect to one row of each orbit, and answers for all rows.
fn by_orbit(
    geometry: &Geometry,
    symmetries: &[Symmetry],
    test: impl Fn(usize) -> Result<bool> + Sync,
) -> Result<Vec<bool>> {
    let leader_of = orbits::leaders(geometry.predictions(), symmetries);
    let of_leader = |(row, &leader)| {
        control::poll()?;
        Ok(row == leader && test(row)?)
    };
    let passes: Vec<bool> =
        leader_of.par_iter().enumerate().map(of_leader).collect::<Result<_>>()?;
    Ok(leader_of.iter().map(|&leader| passes[leader]).collect())
}

/// Whether each prediction counts.
pub(super) fn counting(geometry: &Geometry, symmetries: &[Symmetry]) -> Result<Vec<bool>> {
    let k = geometry.predictions();
    if geometry.rank() == k {
        return Ok(vec![true; k]);
    }
    let is_exposed =
        by_orbit(geometry, symmetries, |row| Ok(exposing_scores(geometry, row).is_some()))?;
    let first_copy = first_copies(geometry);
    let counts = |row: usize| {
        Ok(first_copy[row] == row
            && (is_exposed[row] || can_beat(geometry, row, |rival| rival < row)?))
    };
    (0..k).into_par_iter().map(counts).collect()
}

/// The *face* of a prediction is the set of those that tie with it whenever its score is maximal.
/// They are the rows of F in the smallest face of their convex hull that holds its own row.
pub(super) struct Faces {
    /// For each prediction, the first that has the same face.
    pub(super) face_of: Arc<[usize]>,
    /// The faces that contain no other: the sets of equal rows at the vertices of the hull.
    pub(super) corners: Vec<Vec<usize>>,
}

impl Faces {
    pub(super) fn new(geometry: &Geometry, symmetries: &[Symmetry]) -> Result<Self> {
        let k = geometry.predictions();
        if geometry.rank() == k {
            return Ok(Self {
                face_of: (0..k).collect(),
                corners: (0..k).map(|row| vec![row]).collect(),
            });
        }
        let first_copy = first_copies(geometry);
        let is_corner = by_orbit(geometry, symmetries, |row| {
            Ok(exposing_scores(geometry, row).is_some()
                || can_beat(geometry, row, |rival| first_copy[rival] != first_copy[row])?)
        })?;
        let mut face_of = Vec::from_iter(0..k);
        let mut wider: Vec<(usize, Vec<bool>)> = Vec::new();
        'rows: for row in (0..k).filter(|&row| first_copy[row] == row && !is_corner[row]) {
            // Two faces are the same if each holds the other's prediction.
            for &(earlier, _) in wider.iter().filter(|(_, members)| members[row]) {
                if !can_beat(geometry, row, |rival| rival == earlier)? {
                    face_of[row] = earlier;
                    continue 'rows;
                }
            }
            wider.push((row, face(geometry, row, &first_copy)?));
        }
        let in_corners = (0..k).filter(|&row| is_corner[row]);
        let corners = in_corners.into_group_map_by(|&row| first_copy[row]).into_values().sorted();
        Ok(Self {
            face_of: first_copy.iter().map(|&first| face_of[first]).collect(),
            corners: corners.collect(),
        })
    }
}

/// Whether each first copy of a row is in the face of this one.
fn face(geometry: &Geometry, row: usize, first_copy: &[usize]) -> Result<Vec<bool>> {
    let mut members = Vec::from_iter((0..first_copy.len()).map(|other| other == row));
    while let Standing::Loses(tied) =
        by_program(geometry, row, |rival| !members[first_copy[rival]])?
    {
        tied.iter().for_each(|&(rival, _)| members[first_copy[rival]] = true);
    }
    Ok(members)
}

pub(super) fn standing(geometry: &Geometry, row: usize) -> Result<Standing> {
    if let Some(earlier) = (0..row).find(|&earlier| is_same_row(geometry, earlier, row)) {
        return Ok(Standing::Loses(vec![(earlier, Rational::ONE)]));
    }
    match exposing_scores(geometry, row) {
        Some(scores) => Ok(Standing::Wins(scores.into_iter().map(Rational::integer).collect())),
        None => by_program(geometry, row, |rival| rival < row),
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

/// Whether some scores are maximal at this row, and strictly lower at every rival.
fn can_beat(geometry: &Geometry, row: usize, is_rival: impl Fn(usize) -> bool) -> Result<bool> {
    Ok(matches!(by_program(geometry, row, is_rival)?, Standing::Wins(_)))
}

/// Writes this row as an average of rows, with as much weight on the rivals as can be. If that is
/// none, the multipliers are scores that beat them all (Motzkin's theorem).
fn by_program(
    geometry: &Geometry,
    row: usize,
    is_rival: impl Fn(usize) -> bool,
) -> Result<Standing> {
    let k = geometry.predictions();
    let mut constraints = Constraints::new(vec![Domain::NonNegative; k]);
    for col in 0..geometry.rank() {
        control::poll()?;
        let column = geometry.basis_transposed.row(col);
        let differences = column.iter().map(|entry| Rational::integer(entry - &column[row]));
        constraints.add(differences, Relation::Equal, 0)?;
    }
    constraints.add(vec![1; k], Relation::AtMost, 1)?;
    let cost = (0..k).map(|rival| -i64::from(is_rival(rival)));
    let Outcome::Optimal { value, point, multipliers } =
        LinearProgram::new(cost, constraints)?.solve()?
    else {
        return Err(Error::Bug("a program on a simplex has no optimum".into()));
    };
    if value.is_negative() {
        let weights = point.into_iter().enumerate();
        return Ok(Standing::Loses(
            weights.filter(|(rival, weight)| *rival != row && weight.is_positive()).collect(),
        ));
    }
    let scores = Matrix::from(geometry.basis.clone()).apply(&multipliers[..geometry.rank()])?;
    let is_behind = |(other, score): (usize, &Rational)| {
        *score < scores[row] || *score == scores[row] && !is_rival(other)
    };
    require!(scores.iter().enumerate().all(is_behind), Bug: "scores fail to pick prediction {row}");
    Ok(Standing::Wins(scores))
}
