//! Values, with the cases that attain them.

use crate::{Extended, Rational};

/// Two predictions, by their rows in the loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    /// The prediction with the lower risk: the papers' i.
    pub better: usize,
    /// The prediction that the scores pick: the papers' j.
    pub chosen: usize,
}

/// A distribution and scores on which the surrogate does worst.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorstCase {
    /// The prediction that is picked, and one that would have been better.
    pub pair: Pair,
    /// The probability of each label.
    pub q: Vec<Rational>,
    /// The score of each prediction, which is largest at the chosen one. Under
    /// [`Ties::First`](super::Ties::First) an earlier prediction may tie with it: these scores
    /// are then the limit of scores that pick it.
    pub f: Vec<Rational>,
}

/// A value of the calibration function, or the level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attained<T> {
    /// The exact value.
    pub value: T,
    /// What attains it. There is nothing to show for H(0), an infinite H, or a level of 0.
    pub worst_case: Option<WorstCase>,
}

impl Attained<Extended> {
    /// H(0), which is 0 for every surrogate.
    pub(super) const AT_ZERO: Self = Self { value: Extended::ZERO, worst_case: None };
}
