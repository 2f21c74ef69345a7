//! How much a report asks of each surrogate. That depends on sizes alone, so a report is the same on
//! every machine.

use itertools::Itertools;

use super::results::OmissionReason;
use crate::calibration::{Searched, Setting, Surrogate};
use crate::{Error, Limit, Result};

const SEARCHED_LABELS: Limit = Limit::new("the labels of a search in a comparison", 3);
const KIN: Limit = Limit::new("pairs × labels for cross-entropy's kin in a comparison", 10_000);
const KIN_VALUES: Limit =
    Limit::new("pairs × labels for slow values of cross-entropy's kin in a comparison", 2000);

pub(super) const VALUES: Limit =
    Limit::new("pairs × labels for values in a report without a timeout", 20_000_000);
pub(super) const FORMULA: Limit =
    Limit::new("pairs × labels for H as a formula in a report without a timeout", 1_000_000);
pub(super) const ORDERS: Limit =
    Limit::new("orders tried × the size of each, in a report without a timeout", 200_000_000);

pub(super) const DEPTHS: Limit = Limit::new(
    "the sum of the leaves' squared depths, for a trade-off without a timeout",
    50_000_000,
);

/// With no more distances than this, a tree's H has few pieces.
const FEW_DISTANCES: usize = 256;

/// Each field is a number of bits: the bounds are asked to agree in so many.
pub(super) struct Effort {
    pub(super) level: u32,
    pub(super) values: u32,
    pub(super) regret: u32,
}

/// A convex surrogate solves a program for each pair of predictions, with a variable for each label.
fn work(setting: &Setting) -> Result<usize> {
    Ok(setting.pairs()?.len() * setting.loss().cols())
}

impl Effort {
    pub(super) fn new(setting: &Setting, is_comparison: bool) -> Result<Self> {
        if setting.is_exact() {
            return Ok(Self { level: 24, values: 24, regret: 24 });
        }
        let searched = setting.searched()?;
        let by_search = if is_comparison { 3 } else { 7 };
        let by_programs = if is_comparison { 7 } else { 16 };
        let regret = match (setting.surrogate(), work(setting)?) {
            (_, ..=50) => 12,
            // Its bounds seldom meet, so more bits cost much and gain little.
            (Surrogate::OneVsAllLogistic, _) => 2,
            (_, ..=1000) => 8,
            _ if !is_comparison => 8,
            (Surrogate::CrossEntropy, _) => 4,
            _ => 2,
        };
        Ok(Self {
            level: if searched == Searched::Everything { by_search } else { by_programs },
            values: if searched == Searched::Nothing { by_programs } else { by_search },
            regret,
        })
    }
}

/// Cross-entropy is what most people train with, so it alone is not held to the limit.
fn check_kin(setting: &Setting, limit: Limit) -> Result<()> {
    match setting.is_exact() || *setting.surrogate() == Surrogate::CrossEntropy {
        true => Ok(()),
        false => limit.check(work(setting)?),
    }
}

/// Refuses a built-in smooth surrogate whose level would hold a comparison up.
pub(super) fn check_level(setting: &Setting) -> Result<()> {
    check_kin(setting, KIN)?;
    if setting.searched()? == Searched::Everything {
        SEARCHED_LABELS.check(setting.loss().cols())?;
    }
    Ok(())
}

/// The same for its values.
pub(super) fn check_values(setting: &Setting) -> Result<()> {
    if setting.searched()? != Searched::Nothing {
        SEARCHED_LABELS.check(setting.loss().cols())?;
    }
    check_kin(setting, KIN_VALUES)
}

/// The same for its regret bound, of which only one is slow.
pub(super) fn check_regret(setting: &Setting) -> Result<()> {
    match setting.surrogate() {
        Surrogate::OneVsAllLogistic => check_kin(setting, KIN_VALUES),
        _ => Ok(()),
    }
}

/// Refuses a part that visits the pairs of the contest.
pub(super) fn check_pairs(setting: &Setting, limit: Option<Limit>) -> Result<()> {
    let has_few_distances = || setting.loss().entries().unique().nth(FEW_DISTANCES).is_none();
    match limit {
        Some(VALUES) if setting.is_solved_on_tree() || !setting.is_exact() => Ok(()),
        Some(FORMULA) if setting.is_solved_on_tree() && has_few_distances() => Ok(()),
        _ => limit.map_or(Ok(()), |limit| limit.check(work(setting)?)),
    }
}

/// The same for one that visits all pairs, unless the scores are free.
pub(super) fn check_all_pairs(setting: &Setting, limit: Option<Limit>) -> Result<()> {
    let check =
        |limit: Limit| limit.check_product([setting.all_pairs()?.len(), setting.loss().cols()]);
    limit.filter(|_| !setting.has_free_scores()).map_or(Ok(()), check)
}

/// Whether a long timeout could bring back a part that is missing.
pub(super) fn needs_time(reason: &OmissionReason) -> bool {
    matches!(
        reason,
        OmissionReason::OutOfTime
            | OmissionReason::Refused(Error::Limit(VALUES | FORMULA | ORDERS | DEPTHS))
    )
}
