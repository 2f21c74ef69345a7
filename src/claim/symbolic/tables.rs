//! A loss that may be symbolic, arranged so that little arithmetic is done on symbols.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use itertools::Itertools;

use crate::claim::context::Context;
use crate::claim::value::{Number, Value};
use crate::error::require;
use crate::{Matrix, Rational, Result};

/// A matrix as indices into its distinct entries, of which a structured one has few.
struct Table {
    entries: Vec<Number>,
    rows: Vec<Vec<usize>>,
}

/// L and PL, with what they were made from.
pub(crate) struct Tables {
    source: (Value, Matrix),
    loss: Table,
    projected: Table,
    projector: Matrix,
    profiles: OnceCell<Vec<Profile>>,
}

/// All that Theorem 3 needs of a pair. Pairs that are alike have equal profiles.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Profile {
    /// 2k‖PΔ‖².
    pub(super) divisor: Rational,
    /// For each label, without repeats: the two entries of L, and the two of PL.
    labels: Vec<[[usize; 2]; 2]>,
}

/// v ↦ slope·v − offset.
#[derive(Clone)]
pub(super) struct Line {
    pub(super) slope: Number,
    pub(super) offset: Number,
}

impl Line {
    pub(super) fn at(&self, v: &Number) -> Result<Number> {
        self.slope.times(v)?.minus(&self.offset)
    }

    pub(super) fn negated(&self) -> Self {
        Self { slope: self.slope.negated(), offset: self.offset.negated() }
    }
}

impl Table {
    /// Entries with equal keys are equal, and are computed once.
    fn new<K: Hash + Eq>(
        [rows, cols]: [usize; 2],
        key: impl Fn(usize, usize) -> Result<K>,
        entry: impl Fn(&K, usize, usize) -> Result<Number>,
    ) -> Result<Self> {
        let (mut entries, mut known) = (Vec::new(), HashMap::new());
        let mut index = |row, col| {
            let key = key(row, col)?;
            if !known.contains_key(&key) {
                entries.push(entry(&key, row, col)?);
            }
            Ok(*known.entry(key).or_insert(entries.len() - 1))
        };
        let rows = (0..rows).map(|row| (0..cols).map(|col| index(row, col)).collect());
        let rows = rows.collect::<Result<_>>()?;
        Ok(Self { entries, rows })
    }

    fn difference(&self, [first, second]: [usize; 2]) -> Result<Number> {
        self.entries[first].minus(&self.entries[second])
    }
}

impl Tables {
    pub(super) fn new(context: &Context, matrix: Value, scores: Matrix) -> Result<Self> {
        let (k, shape) = (scores.rows(), matrix.shape().unwrap_or_default());
        require!(
            matches!(shape[..], [rows, cols] if rows == k && rows * cols > 0),
            Shape: "the loss is {} and the scores are {}: both need a row for each prediction",
            matrix.describe(), scores.shape()
        );
        context.spend((k * k) as u64 * shape[1] as u64)?;
        let entry = |row, col| matrix.entry(row, col).to::<Number>();
        let key = |row, col| entry(row, col)?.exact.symbolic();
        let loss = Table::new([k, shape[1]], key, |_, row, col| entry(row, col))?;
        let projector = scores.projector()?;
        let shares = (0..k).map(|row| projector.row(row)).collect_vec();
        // An entry of PL is a weighted sum of the distinct entries of L.
        let weights = |row: usize, col: usize| {
            let mut weights = BTreeMap::<usize, Rational>::new();
            for (indices, share) in
                loss.rows.iter().zip(&shares[row]).filter(|(_, share)| !share.is_zero())
            {
                *weights.entry(indices[col]).or_default() += share;
            }
            Ok(Vec::from_iter(weights))
        };
        let projected = Table::new([k, shape[1]], weights, |weights, _, _| {
            let term = |(index, weight): &(usize, Rational)| {
                loss.entries[*index].times(&weight.clone().into())
            };
            Number::sum(weights.iter().map(term))
        })?;
        Ok(Self { source: (matrix, scores), loss, projected, projector, profiles: OnceCell::new() })
    }

    pub(super) fn is_of(&self, loss: &Value, scores: &Matrix) -> bool {
        self.source.0.is(loss) && self.source.1 == *scores
    }

    /// The distinct entries of the loss.
    pub(super) fn losses(&self) -> &[Number] {
        &self.loss.entries
    }

    pub(super) fn predictions(&self) -> usize {
        self.projector.rows()
    }

    pub(super) fn profile(&self, [i, j]: [usize; 2]) -> Profile {
        let label = |col: usize| {
            [&self.loss, &self.projected].map(|table| [i, j].map(|row| table.rows[row][col]))
        };
        let entry = |row, col| self.projector.get(row, col);
        let distance = entry(i, i) + entry(j, j) - entry(i, j) - entry(j, i);
        Profile {
            divisor: Rational::from(2 * self.predictions()) * distance,
            labels: (0..self.loss.rows[0].len()).map(label).sorted().dedup().collect(),
        }
    }

    /// The distinct profiles of all pairs, in order of their divisors.
    pub(super) fn profiles(&self) -> &[Profile] {
        self.profiles.get_or_init(|| {
            let profiles =
                (0..self.predictions()).array_combinations().map(|pair| self.profile(pair));
            BTreeSet::from_iter(profiles).into_iter().collect()
        })
    }

    /// ξ(v) is the largest magnitude of these lines.
    pub(super) fn lines(&self, profile: &Profile) -> Result<Vec<Line>> {
        let line = |&[loss, projected]: &[[usize; 2]; 2]| {
            Ok(Line {
                slope: self.loss.difference(loss)?,
                offset: self.projected.difference(projected)?,
            })
        };
        profile.labels.iter().map(line).collect()
    }
}
