//! Matrices of integers, kept in machine words while every entry fits in one or two.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use crate::Result;
use crate::control::poll_after;
use crate::number::{Integer, integer};

/// Entries by rows. They take the first form that holds them all, so that equal matrices compare equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entries {
    Words(Vec<i64>),
    /// Magnitudes below 2¹²⁷, as those of most matrices of doubles are.
    Wide(Vec<i128>),
    Big(Vec<Integer>),
}

/// Does the same with the list of entries in each of its forms.
macro_rules! in_any_form {
    ($matrix:expr, |$entries:ident| $work:expr) => {
        match &$matrix.entries {
            Entries::Words($entries) => $work,
            Entries::Wide($entries) => $work,
            Entries::Big($entries) => $work,
        }
    };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IntMatrix {
    rows: usize,
    cols: usize,
    /// The bit length of the largest magnitude, from which each kernel proves it cannot overflow.
    bits: u64,
    pub(super) entries: Entries,
}

impl IntMatrix {
    pub(crate) fn from_words(rows: usize, cols: usize, words: Vec<i64>) -> Self {
        assert_eq!(words.len(), rows * cols);
        let magnitudes = words.iter().fold(0, |all, word| all | word.unsigned_abs());
        let bits = u64::from(u64::BITS - magnitudes.leading_zeros());
        Self { rows, cols, bits, entries: Entries::Words(words) }
    }

    /// For magnitudes below 2¹²⁷.
    pub(super) fn from_wide(rows: usize, cols: usize, words: Vec<i128>) -> Self {
        assert_eq!(words.len(), rows * cols);
        if words.iter().all(|&word| i64::try_from(word).is_ok()) {
            return Self::from_words(rows, cols, words.iter().map(|&word| word as i64).collect());
        }
        let magnitudes = words.iter().fold(0, |all, word| all | word.unsigned_abs());
        let bits = u64::from(u128::BITS - magnitudes.leading_zeros());
        assert!(bits < 128);
        Self { rows, cols, bits, entries: Entries::Wide(words) }
    }

    pub(crate) fn new(rows: usize, cols: usize, entries: Vec<Integer>) -> Self {
        assert_eq!(entries.len(), rows * cols);
        if let Ok(words) = entries.iter().map(i64::try_from).collect() {
            return Self::from_words(rows, cols, words);
        }
        let bits = entries.iter().map(integer::bits).max().unwrap_or(0);
        if bits >= 128 {
            return Self { rows, cols, bits, entries: Entries::Big(entries) };
        }
        let wide = |entry: &Integer| i128::try_from(entry).expect("it has fewer than 128 bits");
        Self { rows, cols, bits, entries: Entries::Wide(entries.iter().map(wide).collect()) }
    }

    pub(crate) fn from_fn(
        rows: usize,
        cols: usize,
        mut entry: impl FnMut(usize, usize) -> Integer,
    ) -> Self {
        Self::new(rows, cols, (0..rows * cols).map(|at| entry(at / cols, at % cols)).collect())
    }

    /// As [`new`](Self::new), for many or costly entries. They take no more room than they need.
    pub(crate) fn collect(
        rows: usize,
        cols: usize,
        mut entries: impl Iterator<Item = Integer>,
    ) -> Result<Self> {
        let mut words = Vec::with_capacity(rows * cols);
        while let Some(entry) = entries.next() {
            poll_after(64)?;
            let Ok(word) = i64::try_from(&entry) else {
                let mut all: Vec<Integer> = words.into_iter().map(Integer::from).collect();
                all.reserve_exact(rows * cols - all.len());
                for entry in [entry].into_iter().chain(entries) {
                    poll_after(integer::cost(&entry))?;
                    all.push(entry);
                }
                return Ok(Self::new(rows, cols, all));
            };
            words.push(word);
        }
        Ok(Self::from_words(rows, cols, words))
    }

    /// As [`from_fn`](Self::from_fn), for many or costly entries.
    pub(crate) fn try_from_fn(
        rows: usize,
        cols: usize,
        entry: impl Fn(usize, usize) -> Integer,
    ) -> Result<Self> {
        let entry = &entry;
        Self::collect(
            rows,
            cols,
            (0..rows).flat_map(|row| (0..cols).map(move |col| entry(row, col))),
        )
    }

    /// The same on several threads, where there are enough entries to share.
    pub(crate) fn par_from_fn(
        rows: usize,
        cols: usize,
        entry: impl Fn(usize, usize) -> Integer + Sync,
    ) -> Result<Self> {
        const SHARED_ENTRIES: usize = 1 << 13;
        let block_rows = SHARED_ENTRIES.div_ceil(cols.max(1));
        if rows <= block_rows {
            return Self::try_from_fn(rows, cols, entry);
        }
        let block = |first: usize| {
            Self::try_from_fn(block_rows.min(rows - first), cols, |row, col| {
                entry(first + row, col)
            })
        };
        let blocks = (0..rows).into_par_iter().step_by(block_rows).map(block);
        Ok(Self::stack(blocks.collect::<Result<_>>()?, cols))
    }

    pub(crate) fn from_word_fn(
        rows: usize,
        cols: usize,
        entry: impl Fn(usize, usize) -> i64,
    ) -> Result<Self> {
        let mut words = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            poll_after(4 * cols as u64)?;
            words.extend((0..cols).map(|col| entry(row, col)));
        }
        Ok(Self::from_words(rows, cols, words))
    }

    pub(crate) fn identity(size: usize) -> Self {
        let mut words = vec![0; size * size];
        words.iter_mut().step_by(size + 1).for_each(|word| *word = 1);
        Self::from_words(size, size, words)
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn cols(&self) -> usize {
        self.cols
    }

    pub(crate) fn bits(&self) -> u64 {
        self.bits
    }

    fn position(&self, row: usize, col: usize) -> usize {
        assert!(
            row < self.rows && col < self.cols,
            "({row}, {col}) is outside a {}×{} matrix",
            self.rows,
            self.cols
        );
        row * self.cols + col
    }

    pub(crate) fn get(&self, row: usize, col: usize) -> Integer {
        self.entry(self.position(row, col)).into_owned()
    }

    /// The entry at a place in the order by rows. A long one is not copied.
    #[inline]
    pub(super) fn entry(&self, at: usize) -> Cow<'_, Integer> {
        match &self.entries {
            Entries::Words(words) => Cow::Owned(words[at].into()),
            Entries::Wide(words) => Cow::Owned(words[at].into()),
            Entries::Big(entries) => Cow::Borrowed(&entries[at]),
        }
    }

    pub(crate) fn is_zero_at(&self, row: usize, col: usize) -> bool {
        let at = self.position(row, col);
        in_any_form!(self, |entries| entries[at] == 0)
    }

    pub(super) fn count_nonzero(&self) -> usize {
        in_any_form!(self, |entries| entries.iter().filter(|entry| **entry != 0).count())
    }

    pub(crate) fn row(&self, row: usize) -> Vec<Integer> {
        (0..self.cols).map(|col| self.get(row, col)).collect()
    }

    pub(super) fn row_span(&self, row: usize) -> Range<usize> {
        row * self.cols..(row + 1) * self.cols
    }

    /// Row `first` minus row `second`.
    pub(crate) fn row_difference(&self, first: usize, second: usize) -> Vec<Integer> {
        let positions = self.row_span(first).zip(self.row_span(second));
        match &self.entries {
            Entries::Words(words) => positions
                .map(|(a, b)| match words[a].checked_sub(words[b]) {
                    Some(difference) => difference.into(),
                    None => Integer::from(words[a]) - Integer::from(words[b]),
                })
                .collect(),
            _ => positions.map(|(a, b)| &*self.entry(a) - &*self.entry(b)).collect(),
        }
    }

    /// [`row_difference`](Self::row_difference) over `denominator`, to within a few ULPs of it.
    pub(crate) fn approximate_difference(
        &self,
        first: usize,
        second: usize,
        denominator: &Integer,
    ) -> Vec<f64> {
        if let Entries::Words(words) = &self.entries {
            let scale = integer::approximate_ratio(&integer::ONE, denominator);
            let columns = words[self.row_span(first)].iter().zip(&words[self.row_span(second)]);
            return columns.map(|(&a, &b)| (a as f64 - b as f64) * scale).collect();
        }
        let difference = self.row_difference(first, second);
        difference.iter().map(|entry| integer::approximate_ratio(entry, denominator)).collect()
    }

    /// The largest entry; 0 if there is none.
    pub(crate) fn largest(&self) -> Integer {
        let at = in_any_form!(self, |entries| entries.iter().position_max());
        at.map(|at| self.entry(at).into_owned()).unwrap_or_default()
    }

    /// The row and the column of the first negative entry.
    pub(crate) fn first_negative(&self) -> Option<(usize, usize)> {
        let at = in_any_form!(self, |entries| entries.iter().position(|entry| *entry < 0))?;
        Some((at / self.cols, at % self.cols))
    }

    /// Whether two entries are equal, without copying either.
    pub(crate) fn same_entry(&self, first: (usize, usize), second: (usize, usize)) -> bool {
        let (first, second) = (self.position(first.0, first.1), self.position(second.0, second.1));
        in_any_form!(self, |entries| entries[first] == entries[second])
    }

    pub(crate) fn is_diagonal(&self) -> bool {
        let is_diagonal = |at: usize| at / self.cols == at % self.cols;
        in_any_form!(self, |entries| entries.iter().positions(|entry| *entry != 0).all(is_diagonal))
    }

    /// A matrix of the given shape, filled from the positions listed.
    fn gather(&self, rows: usize, cols: usize, positions: impl Iterator<Item = usize>) -> Self {
        fn collect<T: Clone>(
            entries: &[T],
            len: usize,
            positions: impl Iterator<Item = usize>,
        ) -> Vec<T> {
            let mut gathered = Vec::with_capacity(len);
            positions.for_each(|at| gathered.push(entries[at].clone()));
            gathered
        }
        match &self.entries {
            Entries::Words(words) => {
                Self::from_words(rows, cols, collect(words, rows * cols, positions))
            }
            Entries::Wide(words) => {
                Self::from_wide(rows, cols, collect(words, rows * cols, positions))
            }
            Entries::Big(entries) => {
                Self::new(rows, cols, collect(entries, rows * cols, positions))
            }
        }
    }

    pub(crate) fn select(&self, rows: &[usize], cols: &[usize]) -> Self {
        assert!(cols.iter().all(|&col| col < self.cols));
        let positions =
            rows.iter().flat_map(|&row| cols.iter().map(move |&col| row * self.cols + col));
        self.gather(rows.len(), cols.len(), positions)
    }

    pub(crate) fn select_rows(&self, rows: &[usize]) -> Self {
        self.select(rows, &Vec::from_iter(0..self.cols))
    }

    pub(crate) fn select_cols(&self, cols: &[usize]) -> Self {
        self.select(&Vec::from_iter(0..self.rows), cols)
    }

    pub(crate) fn transpose(&self) -> Self {
        let positions =
            (0..self.cols).flat_map(|col| (0..self.rows).map(move |row| row * self.cols + col));
        self.gather(self.cols, self.rows, positions)
    }

    /// Blocks of `cols` columns, one under another.
    pub(super) fn stack(blocks: Vec<Self>, cols: usize) -> Self {
        let rows = blocks.iter().map(Self::rows).sum();
        if blocks.iter().any(|block| matches!(block.entries, Entries::Big(_))) {
            let mut entries = Vec::with_capacity(rows * cols);
            blocks.into_iter().for_each(|block| entries.extend(block.into_entries()));
            return Self::new(rows, cols, entries);
        }
        let mut words = Vec::with_capacity(rows * cols);
        for block in &blocks {
            let Entries::Words(more) = &block.entries else {
                return Self::stack_wide(blocks, cols);
            };
            words.extend(more);
        }
        Self::from_words(rows, cols, words)
    }

    fn stack_wide(blocks: Vec<Self>, cols: usize) -> Self {
        let rows = blocks.iter().map(Self::rows).sum();
        let mut words = Vec::with_capacity(rows * cols);
        for block in blocks {
            match block.entries {
                Entries::Words(more) => words.extend(more.into_iter().map(i128::from)),
                Entries::Wide(more) => words.extend(more),
                Entries::Big(_) => unreachable!("long entries are stacked as they are"),
            }
        }
        Self::from_wide(rows, cols, words)
    }

    pub(super) fn into_entries(self) -> Vec<Integer> {
        match self.entries {
            Entries::Words(words) => words.into_iter().map(Integer::from).collect(),
            Entries::Wide(words) => words.into_iter().map(Integer::from).collect(),
            Entries::Big(entries) => entries,
        }
    }

    /// The entries over `denominator`, by rows, each to within a few ULPs.
    pub(crate) fn approximate(&self, denominator: &Integer) -> Vec<f64> {
        match (&self.entries, i64::try_from(denominator)) {
            (Entries::Words(words), Ok(small)) => {
                words.iter().map(|&word| word as f64 / small as f64).collect()
            }
            _ => (0..self.rows * self.cols)
                .map(|at| integer::approximate_ratio(&self.entry(at), denominator))
                .collect(),
        }
    }
}
