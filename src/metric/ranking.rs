//! Items in the order of their scores, in groups that tie.

use std::cmp::Ordering;
use std::ops::Range;

use super::conventions::Ties;
use super::scalar::Scalar;
use crate::error::require;
use crate::{Error, Rational, Result};

pub(super) struct Ranking {
    /// The item at each position.
    pub(super) items: Vec<usize>,
    /// The positions of each group. A convention that orders ties leaves one item in each.
    pub(super) groups: Vec<Range<usize>>,
}

/// A group of tied items with labels 0 and 1.
#[derive(Clone, Copy)]
pub(super) struct Group {
    /// The items ranked before the group, and how many of them are relevant.
    pub(super) before: usize,
    pub(super) hits_before: usize,
    pub(super) size: usize,
    pub(super) hits: usize,
}

fn require_ordered(what: &str, values: &[impl Scalar]) -> Result<()> {
    match values.iter().position(|value| value.partial_cmp(value).is_none()) {
        Some(item) => Err(Error::Invalid(format!("{what} {item} is NaN"))),
        None => Ok(()),
    }
}

fn decreasing<T: PartialOrd>(a: &T, b: &T) -> Ordering {
    b.partial_cmp(a).expect("NaN has been refused")
}

impl Ranking {
    pub(super) fn new(labels: &[impl Scalar], scores: &[impl Scalar], ties: Ties) -> Result<Self> {
        require!(
            labels.len() == scores.len(),
            Shape: "{} labels do not fit {} scores", labels.len(), scores.len()
        );
        require_ordered("label", labels)?;
        require_ordered("score", scores)?;
        let mut ranked: Vec<_> = scores.iter().cloned().zip(0_usize..).collect();
        ranked.sort_unstable_by(|(score, a), (other, b)| {
            decreasing(score, other).then_with(|| match ties {
                Ties::Threshold | Ties::Mean => Ordering::Equal,
                Ties::First => a.cmp(b),
                Ties::Last => b.cmp(a),
                Ties::Best => decreasing(&labels[*a], &labels[*b]),
                Ties::Worst => decreasing(&labels[*b], &labels[*a]),
            })
        });
        let shares = matches!(ties, Ties::Threshold | Ties::Mean);
        let groups = ranked.chunk_by(|a, b| shares && a.0 == b.0).scan(0, |end, group| {
            *end += group.len();
            Some(*end - group.len()..*end)
        });
        Ok(Self { groups: groups.collect(), items: ranked.iter().map(|&(_, item)| item).collect() })
    }

    pub(super) fn binary_groups(&self, labels: &[impl Scalar]) -> Result<Vec<Group>> {
        let mut relevant = Vec::with_capacity(labels.len());
        for (item, label) in labels.iter().enumerate() {
            let bit = label.exact().ok().as_ref().and_then(Rational::to_i64);
            require!(matches!(bit, Some(0 | 1)), "label {item} is {label:?}, and must be 0 or 1");
            relevant.push(bit == Some(1));
        }
        let groups = self.groups.iter().scan(0, |total, positions| {
            let hits = self.items[positions.clone()].iter().filter(|&&item| relevant[item]).count();
            let hits_before = std::mem::replace(total, *total + hits);
            Some(Group { before: positions.start, hits_before, size: positions.len(), hits })
        });
        Ok(groups.collect())
    }
}
