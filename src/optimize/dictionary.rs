//! The fraction-free tableau that both solvers pivot on (Edmonds 1967).

use std::cmp::Ordering;

use crate::control::poll_after;
use crate::number::{Integer, integer};
use crate::{Rational, Result};

/// Where a variable is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// Basic.
    Row(usize),
    /// Non-basic, and so zero.
    Column(usize),
}

/// Equations `scale · basic[r] = Σ_c rows[r][c] · nonbasic[c] + rows[r].last()`.
///
/// Every entry is a minor of the first tableau, so that it stays short and divisions are exact.
#[derive(Clone, Debug)]
pub(super) struct Dictionary {
    pub(super) rows: Vec<Vec<Integer>>,
    /// The objective, in the form of a row.
    pub(super) cost: Vec<Integer>,
    /// Positive.
    pub(super) scale: Integer,
    pub(super) basic: Vec<usize>,
    pub(super) nonbasic: Vec<usize>,
    pub(super) places: Vec<Place>,
    /// A pivot was stopped half-way, so the rows mean nothing.
    pub(super) is_torn: bool,
}

/// Compares a/|b| with c/|d|.
pub(super) fn compare_ratios([a, b]: [&Integer; 2], [c, d]: [&Integer; 2]) -> Ordering {
    let over =
        |top: &Integer, other: &Integer| if *other < 0 { -(top * other) } else { top * other };
    over(a, d).cmp(&over(c, b))
}

/// `entry ← (pivot · entry + factor · other) / previous`, in machine words where they suffice.
fn eliminate(entry: &mut Integer, other: &Integer, step: [&Integer; 3], words: Option<[i64; 3]>) {
    if let Some([pivot, factor, previous]) = words
        && let (Ok(own), Ok(other)) = (i64::try_from(&*entry), i64::try_from(other))
    {
        // The pivot is positive, so the sum stays below 2¹²⁷.
        let sum = i128::from(pivot) * i128::from(own) + i128::from(factor) * i128::from(other);
        *entry = match i64::try_from(sum) {
            Ok(sum) => (sum / previous).into(),
            Err(_) => (sum / i128::from(previous)).into(),
        };
        return;
    }
    let [pivot, factor, previous] = step;
    *entry *= pivot;
    integer::add_product(entry, factor, other);
    *entry = integer::div_exact(entry, previous);
}

impl Dictionary {
    /// Variables `0..width` start non-basic, and variable `width + r` is basic in row r.
    pub(super) fn new(width: usize, rows: Vec<Vec<Integer>>) -> Self {
        let height = rows.len();
        Self {
            rows,
            cost: vec![integer::ZERO; width + 1],
            scale: integer::ONE,
            basic: (width..width + height).collect(),
            nonbasic: (0..width).collect(),
            places: (0..width).map(Place::Column).chain((0..height).map(Place::Row)).collect(),
            is_torn: false,
        }
    }

    /// The number of non-basic variables, which is also the index of the constant column.
    pub(super) fn width(&self) -> usize {
        self.nonbasic.len()
    }

    pub(super) fn constant(&self, row: usize) -> &Integer {
        &self.rows[row][self.width()]
    }

    /// The value of a variable in the basic solution.
    pub(super) fn value(&self, variable: usize) -> Result<Rational> {
        self.rate(variable, self.width())
    }

    /// How fast a variable changes as the one in column `col` grows.
    pub(super) fn rate(&self, variable: usize, col: usize) -> Result<Rational> {
        poll_after(integer::cost(&self.scale))?;
        Ok(match self.places[variable] {
            Place::Row(row) => Rational::ratio(self.rows[row][col].clone(), self.scale.clone()),
            Place::Column(own) => u8::from(own == col).into(),
        })
    }

    /// Exchanges the variables of a row and a column, which meet at an entry that is not zero.
    pub(super) fn pivot(&mut self, row: usize, col: usize) -> Result<()> {
        self.is_torn = true;
        // Solved for the entering variable, with a positive scale.
        let mut solved = std::mem::take(&mut self.rows[row]);
        let mut pivot = std::mem::replace(&mut solved[col], -&self.scale);
        if pivot < 0 {
            pivot = -pivot;
        } else {
            solved.iter_mut().for_each(|entry| *entry = -std::mem::take(entry));
        }
        // Entries are minors of one matrix, so they are about as long as the pivot.
        let cost = integer::cost(&pivot) + integer::cost(&self.scale);
        let word = |value: &Integer| i64::try_from(value).ok();
        for other in self.rows.iter_mut().chain([&mut self.cost]).filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut other[col]);
            if factor == 0 && pivot == self.scale {
                continue;
            }
            let step = [&pivot, &factor, &self.scale];
            let words = match step.map(word) {
                [Some(pivot), Some(factor), Some(previous)] => Some([pivot, factor, previous]),
                _ => None,
            };
            poll_after(16 * solved.len() as u64)?;
            for (entry, solved) in itertools::zip_eq(other, &solved) {
                if words.is_none() {
                    poll_after(cost)?;
                }
                if *entry != 0 || (*solved != 0 && factor != 0) {
                    eliminate(entry, solved, step, words);
                }
            }
        }
        self.rows[row] = solved;
        self.scale = pivot;
        self.places.swap(self.basic[row], self.nonbasic[col]);
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[col]);
        self.is_torn = false;
        Ok(())
    }
}
