//! Lemke's method in floats, on a problem that gains variables between solves.

use super::sketch::add_multiple;
use crate::{Result, control};

/// An entry below this is taken for a rounded zero, and is never a pivot.
const SMALLEST_PIVOT: f64 = 1e-11;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unknown {
    Variable(usize),
    Slack(usize),
    Artificial,
}

/// The basic unknowns as affine functions of the others.
pub(super) struct Tableau {
    basic: Vec<Unknown>,
    values: Vec<f64>,
    nonbasic: Vec<Unknown>,
    rows: Vec<Vec<f64>>,
}

impl Tableau {
    pub(super) fn new() -> Self {
        let nonbasic = vec![Unknown::Artificial];
        Self { basic: Vec::new(), values: Vec::new(), nonbasic, rows: Vec::new() }
    }

    /// Adds a variable, given its row and its column of the matrix, each ending on the diagonal,
    /// and the constant term of its slack.
    pub(super) fn push(&mut self, row: &[f64], column: &[f64], constant: f64) {
        let index = self.basic.len();
        let (mut through_slacks, mut new_row) = (Vec::new(), Vec::new());
        for (col, &unknown) in self.nonbasic.iter().enumerate() {
            new_row.push(if let Unknown::Variable(other) = unknown { row[other] } else { 0.0 });
            if let Unknown::Slack(other) = unknown {
                through_slacks.push((col, column[other]));
            }
        }
        new_row.push(row[index]);
        let mut value = constant;
        for ((entries, &unknown), known) in self.rows.iter_mut().zip(&self.basic).zip(&self.values)
        {
            let direct = if let Unknown::Slack(other) = unknown { column[other] } else { 0.0 };
            let indirect: f64 =
                through_slacks.iter().map(|&(col, entry)| entries[col] * entry).sum();
            entries.push(direct - indirect);
            if let Unknown::Variable(other) = unknown {
                add_multiple(&mut new_row, row[other], entries);
                value += row[other] * known;
            }
        }
        self.rows.push(new_row);
        self.values.push(value);
        self.basic.push(Unknown::Slack(index));
        self.nonbasic.push(Unknown::Variable(index));
    }

    /// The basic variables, with their values.
    pub(super) fn solution(&self) -> impl Iterator<Item = (usize, f64)> {
        self.basic.iter().zip(&self.values).filter_map(|(unknown, &value)| match unknown {
            Unknown::Variable(index) => Some((*index, value)),
            _ => None,
        })
    }

    /// Pivots from the present basis to a feasible one. `false` if rounding led it astray.
    pub(super) fn solve(&mut self) -> Result<bool> {
        let lowest =
            (0..self.values.len()).min_by(|&a, &b| self.values[a].total_cmp(&self.values[b]));
        let Some(mut row) = lowest.filter(|&row| self.values[row] < 0.0) else { return Ok(true) };
        let Some(mut col) = self.column_of(Unknown::Artificial) else { return Ok(false) };
        // Covering only the violated rows keeps the path close to the last solution.
        for (entries, &value) in self.rows.iter_mut().zip(&self.values) {
            entries[col] = if value < 0.0 { 1.0 } else { 0.0 };
        }
        for _ in 0..20 * self.rows.len() + 50 {
            control::poll()?;
            self.pivot(row, col);
            let entering = match self.nonbasic[col] {
                Unknown::Artificial => return Ok(true),
                Unknown::Variable(index) => Unknown::Slack(index),
                Unknown::Slack(index) => Unknown::Variable(index),
            };
            let Some(next) = self.pivot_for(entering) else { break };
            (row, col) = next;
        }
        Ok(false)
    }

    /// The row that first blocks the rise of an unknown, and that unknown's column.
    fn pivot_for(&self, entering: Unknown) -> Option<(usize, usize)> {
        let col = self.column_of(entering)?;
        let blocking = (0..self.rows.len()).filter(|&row| self.rows[row][col] < -SMALLEST_PIVOT);
        let steps = blocking.map(|row| (self.values[row].max(0.0) / -self.rows[row][col], row));
        Some((steps.min_by(|a, b| a.0.total_cmp(&b.0))?.1, col))
    }

    fn column_of(&self, unknown: Unknown) -> Option<usize> {
        self.nonbasic.iter().position(|&other| other == unknown)
    }

    fn pivot(&mut self, row: usize, col: usize) {
        let mut solved = std::mem::take(&mut self.rows[row]);
        let scale = -1.0 / std::mem::replace(&mut solved[col], -1.0);
        solved.iter_mut().for_each(|entry| *entry *= scale);
        let step = self.values[row] * scale;
        for (entries, value) in self.rows.iter_mut().zip(&mut self.values) {
            if let Some(entry) = entries.get_mut(col).filter(|entry| **entry != 0.0) {
                let factor = std::mem::take(entry);
                add_multiple(entries, factor, &solved);
                *value += factor * step;
            }
        }
        (self.rows[row], self.values[row]) = (solved, step);
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[col]);
    }
}
