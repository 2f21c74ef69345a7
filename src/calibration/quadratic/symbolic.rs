//! Theorem 3 and curves where the loss, v or ε holds symbols. The scores are numbers.
//!
//! Arithmetic on symbols is slow, and a structured loss has few distinct entries. So the matrices
//! are kept as indices into those entries, and pairs that are alike are handled once.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use itertools::Itertools;

use super::theorem::{self, Line};
use crate::calibration::curve::Curve;
use crate::error::require;
use crate::number::{Field, Order, Relation};
use crate::{Extended, Matrix, Rational, Result, control};

/// A matrix as indices into its distinct entries.
struct Indexed<N> {
    entries: Vec<N>,
    rows: Vec<Vec<usize>>,
}

/// A loss L whose entries may be symbols, and its projection PL on the span of some scores.
pub(crate) struct SymbolicSetting<N> {
    loss: Indexed<N>,
    projected: Indexed<N>,
    projector: Matrix,
    profiles: OnceCell<Vec<Profile>>,
}

/// All that Theorem 3 needs of a pair. Pairs that are alike have equal profiles.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Profile {
    /// 2k‖PΔ‖².
    divisor: Rational,
    /// For each label, without repeats: the pair's two entries of L, and its two of PL.
    labels: Vec<[[usize; 2]; 2]>,
}

impl<N: Field> Indexed<N> {
    /// Entries with equal keys are equal, and are computed once.
    fn new<K: Hash + Eq>(
        [rows, cols]: [usize; 2],
        key: impl Fn(usize, usize) -> Result<K>,
        entry: impl Fn(&K) -> N,
    ) -> Result<Self> {
        let mut entries = Vec::new();
        let mut known = HashMap::new();
        let mut index = |row, col| {
            control::poll()?;
            Ok(*known.entry(key(row, col)?).or_insert_with_key(|key| {
                entries.push(entry(key));
                entries.len() - 1
            }))
        };
        let rows = (0..rows).map(|row| (0..cols).map(|col| index(row, col)).collect());
        let rows = rows.collect::<Result<_>>()?;
        Ok(Self { entries, rows })
    }

    fn difference(&self, [first, second]: [usize; 2]) -> N {
        self.entries[first].clone() - self.entries[second].clone()
    }
}

impl<N: Field + Hash + Eq> SymbolicSetting<N> {
    /// The loss has this shape, and these entries.
    pub(crate) fn new(
        shape @ [rows, cols]: [usize; 2],
        entry: impl Fn(usize, usize) -> Result<N>,
        scores: &Matrix,
    ) -> Result<Self> {
        let loss = Indexed::new(shape, entry, N::clone)?;
        require!(
            rows >= 1 && cols >= 1 && rows == scores.rows(),
            Shape: "the loss is {rows}×{cols} and the scores are {}: both need a row for each \
                prediction, and the loss a column for each label",
            scores.shape()
        );
        let projector = scores.projector()?;
        let shares = (0..rows).map(|row| projector.row(row)).collect_vec();
        // An entry of PL is a weighted sum of the distinct entries of L.
        let weights = |row: usize, col: usize| {
            let mut weights = BTreeMap::<usize, Rational>::new();
            for (indices, share) in loss.rows.iter().zip_eq(&shares[row]) {
                if !share.is_zero() {
                    *weights.entry(indices[col]).or_default() += share;
                }
            }
            Ok(weights)
        };
        let projected = Indexed::new(shape, weights, |weights| {
            N::total(
                weights
                    .iter()
                    .map(|(&at, weight)| loss.entries[at].clone() * weight.clone().into()),
            )
        })?;
        Ok(Self { loss, projected, projector, profiles: OnceCell::new() })
    }

    pub(crate) fn xi(
        &self,
        order: &impl Order<Number = N>,
        i: usize,
        j: usize,
        v: &N,
    ) -> Result<N> {
        self.check_loss(order)?;
        theorem::check_pair(i, j, self.projector.rows())?;
        theorem::xi(order, &self.lines(&[self.profile([i, j])]), v)
    }

    pub(crate) fn max_xi(&self, order: &impl Order<Number = N>, v: &N) -> Result<N> {
        self.check_loss(order)?;
        theorem::xi(order, &self.lines(self.profiles()?), v)
    }

    pub(crate) fn lower_bound(
        &self,
        order: &impl Order<Number = N>,
        eps: &N,
        v: Option<&N>,
    ) -> Result<Extended<N>> {
        self.check_loss(order)?;
        theorem::check_arguments(order, eps, v)?;
        let mut terms = Vec::new();
        // Of the pairs with one divisor, only the one with the least margin matters. At a given v,
        // that is the margin of all their lines together.
        for profiles in self.profiles()?.chunk_by(|a, b| a.divisor == b.divisor) {
            let mut margins = Vec::new();
            for pooled in profiles.chunks(if v.is_some() { profiles.len() } else { 1 }) {
                let margin = theorem::margin(order, &self.lines(pooled), eps, v)?;
                margins.extend(margin.map(|margin| margin.value));
            }
            terms
                .extend(order.minimum(&margins)?.map(|least| (least, profiles[0].divisor.clone())));
        }
        theorem::least_term(order, &terms, eps)
    }

    /// The setting outlives a region, so the signs are asked for at each use.
    fn check_loss(&self, order: &impl Order<Number = N>) -> Result<()> {
        self.loss.entries.iter().try_for_each(|entry| order.require_not_negative("a loss", entry))
    }

    fn profile(&self, [i, j]: [usize; 2]) -> Profile {
        let label = |col: usize| {
            [&self.loss, &self.projected].map(|table| [i, j].map(|row| table.rows[row][col]))
        };
        let entry = |row, col| self.projector.get(row, col);
        let distance = entry(i, i) + entry(j, j) - entry(i, j) - entry(j, i);
        Profile {
            divisor: Rational::from(2 * self.projector.rows()) * distance,
            labels: (0..self.loss.rows[0].len()).map(label).sorted().dedup().collect(),
        }
    }

    /// The distinct profiles of all pairs, in order of their divisors.
    fn profiles(&self) -> Result<&[Profile]> {
        if let Some(profiles) = self.profiles.get() {
            return Ok(profiles);
        }
        let pairs = (0..self.projector.rows()).array_combinations();
        let profiles = pairs.map(|pair| control::poll().map(|()| self.profile(pair)));
        let distinct: BTreeSet<Profile> = profiles.try_collect()?;
        Ok(self.profiles.get_or_init(|| distinct.into_iter().collect()))
    }

    fn lines(&self, profiles: &[Profile]) -> Vec<Line<N>> {
        let line = |&[loss, projected]: &[[usize; 2]; 2]| Line {
            slope: self.loss.difference(loss),
            offset: self.projected.difference(projected),
        };
        profiles.iter().flat_map(|profile| &profile.labels).map(line).collect()
    }
}

impl Curve {
    /// [`at`](Self::at) for a symbolic ε. The piece is found by bisection, so that each case is
    /// bounded by few facts.
    pub(crate) fn at_symbol<O: Order>(
        &self,
        order: &O,
        eps: &O::Number,
    ) -> Result<Extended<O::Number>> {
        order.require_not_negative("ε", eps)?;
        if order.has_sign(eps, Relation::AtMost)? {
            return Ok(Extended::Finite(Field::constant(0)));
        }
        let mut pieces = self.pieces();
        while pieces.len() > 1 {
            let (before, after) = pieces.split_at(pieces.len() / 2);
            let is_before = order.decide_against_surd(eps, Relation::AtMost, after[0].start())?;
            pieces = if is_before { before } else { after };
        }
        match pieces.first() {
            Some(piece) if order.decide(eps, Relation::AtMost, &self.end().into())? => {
                let [constant, linear, square] = piece.coefficients().clone().map(O::Number::from);
                Ok(Extended::Finite(constant + eps.clone() * (linear + eps.clone() * square)))
            }
            _ => Ok(Extended::Infinity),
        }
    }
}
