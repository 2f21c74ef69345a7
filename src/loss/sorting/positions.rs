//! One ranking, and where it puts the relevant items.

use itertools::Itertools;

use crate::control::poll_after;
use crate::error::require;
use crate::{Rational, Result};

/// The items from first to last.
pub(super) struct Ranking {
    pub(super) order: Vec<usize>,
}

impl Ranking {
    /// Reads the positions of the items, from 1. Errors call the ranking `name`.
    pub(super) fn new(name: &str, positions: &[usize], items: usize) -> Result<Self> {
        let length = positions.len();
        require!(length == items, Shape: "`{name}` has {length} positions for {items} items");
        let mut order = vec![None; items];
        for (item, &position) in positions.iter().enumerate() {
            require!(
                (1..=items).contains(&position),
                "`{name}` is not a permutation of 1 to {items}: it holds {position}"
            );
            require!(
                order[position - 1].replace(item).is_none(),
                "`{name}` is not a permutation of 1 to {items}: it holds {position} twice"
            );
        }
        Ok(Self { order: order.into_iter().flatten().collect() })
    }

    /// The position of each item, from 1.
    pub(super) fn positions(&self) -> Vec<usize> {
        let mut positions = vec![0; self.order.len()];
        for (&item, position) in self.order.iter().zip(1..) {
            positions[item] = position;
        }
        positions
    }

    /// The positions of the relevant items, in increasing order.
    fn hits(&self, relevant: &[bool]) -> Result<Vec<i64>> {
        poll_after(self.order.len() as u64)?;
        Ok(self.order.iter().positions(|&item| relevant[item]).map(|at| at as i64 + 1).collect())
    }

    /// One minus the loss. Some item must be relevant.
    pub(super) fn average_precision(&self, relevant: &[bool]) -> Result<Rational> {
        let hits = self.hits(relevant)?;
        let precisions = hits.iter().zip(1..).map(|(&hit, found)| Rational::new(found, hit));
        Ok(Rational::try_sum(precisions)? / Rational::from(hits.len()))
    }

    /// This ranking's entry of F_sort y: the sum of 1/position over the relevant items.
    pub(super) fn sort_score(&self, relevant: &[bool]) -> Result<Rational> {
        Rational::try_sum(self.hits(relevant)?.into_iter().map(|hit| Rational::new(1, hit)))
    }
}
