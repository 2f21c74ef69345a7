//! The reasons behind a value of H or a level, from which a certificate is written.

use super::dual::Dual;
use super::pair_problem::DualBound;
use crate::calibration::outcome::Attained;
use crate::calibration::problem::Problem;
use crate::loss::Symmetry;
use crate::{Rational, Result, control};

#[derive(Clone, Debug)]
pub(crate) struct Evidence<T> {
    pub(crate) attained: Attained<T>,
    /// Each preserves L and the span of F, and maps the baseline to itself. It need not preserve
    /// which predictions count, since a pair's problem does not depend on that.
    pub(crate) symmetries: Vec<Symmetry>,
    /// In order of their pairs. Every pair that the conventions allow is mapped to one of these by
    /// some product of the symmetries. H(0) needs none.
    pub(crate) bounds: Vec<DualBound>,
}

impl<T> Evidence<T> {
    /// `split` turns a dual's slope into a factor for its weights, and v.
    pub(super) fn new(
        problem: &Problem,
        attained: Attained<T>,
        mut duals: Vec<Dual>,
        split: impl Fn(Rational) -> (Rational, Rational),
    ) -> Result<Self> {
        duals.sort_by_key(|dual| dual.pair);
        let bound = |Dual { pair, weights, slope }| {
            let (factor, v) = split(slope);
            DualBound::new(pair, &weights, &factor, v)
        };
        let symmetries = problem.contest()?.usable(problem.symmetries()?);
        let bounds = duals.into_iter().map(|dual| control::poll().map(|()| bound(dual)));
        Ok(Self {
            attained,
            symmetries: symmetries.into_iter().cloned().collect(),
            bounds: bounds.collect::<Result<_>>()?,
        })
    }
}
