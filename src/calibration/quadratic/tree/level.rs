//! The level with block scores, in the order of the leaves.

use std::collections::HashSet;

use itertools::Itertools;

use super::blocks::Blocks;
use super::kinds::Group;
use crate::calibration::conventions::{Baseline, Ties};
use crate::calibration::outcome::{Attained, Pair, WorstCase};
use crate::error::require;
use crate::loss::{Paths, Tree};
use crate::{Rational, Result, limits};

/// The level of the quadratic surrogate for [`tree_loss`](crate::loss::tree_loss) with
/// [`tree_scores`](crate::loss::tree_scores) at this depth. It lists neither matrix, so it is quick on
/// thousands of leaves.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::calibration::{Baseline, Ties, tree_level};
/// use calibrex::loss::Tree;
///
/// let tree = Tree::regular(&[10; 4], &vec![Rational::new(1, 4); 4])?;
/// assert_eq!(tree_level(&tree, 1, Ties::First, Baseline::All)?.value, Rational::new(3, 4));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn tree_level(
    tree: &Tree,
    depth: usize,
    ties: Ties,
    baseline: Baseline,
) -> Result<Attained<Rational>> {
    tree.check_depth(depth)?;
    let paths = Paths::new(tree)?;
    limits::TREE_LEAVES.check(paths.leaves.len())?;
    Blocks::new(&paths, depth)?.level(ties, baseline)
}

/// A distribution whose optimal scores may pick `chosen`, although `better` is better by `gap`.
pub(super) struct Case {
    pub(super) gap: Rational,
    pub(super) chosen: usize,
    pub(super) better: usize,
    pub(super) masses: Vec<(usize, Rational)>,
}

/// What a search has found.
pub(super) struct Best {
    /// If there is one, the first case that reaches it ends the search.
    goal: Option<Rational>,
    case: Option<Case>,
}

impl Best {
    /// No lower gap is of use.
    pub(super) fn bar(&self) -> &Rational {
        static ZERO: Rational = Rational::ZERO;
        self.case.as_ref().map(|case| &case.gap).or(self.goal.as_ref()).unwrap_or(&ZERO)
    }

    pub(super) fn is_final(&self) -> bool {
        self.goal.is_some() && self.case.is_some()
    }

    pub(super) fn admits(&self, gap: &Rational) -> bool {
        match &self.goal {
            Some(goal) => self.case.is_none() && gap >= goal,
            None => gap > self.bar(),
        }
    }

    /// For a case that it admits.
    pub(super) fn take(&mut self, case: Case) {
        self.case = Some(case);
    }
}

impl Blocks<'_> {
    pub(super) fn group(&self, leaves: &[usize]) -> Group {
        Group::new(self, leaves).expect("some leaf counts")
    }

    /// Where these leaves count. `everyone` is the group of all leaves.
    pub(super) fn search(
        &self,
        counting: &[usize],
        (baseline, everyone): (Baseline, &Group),
        goal: Option<Rational>,
    ) -> Result<Option<Case>> {
        let mut best = Best { goal, case: None };
        if baseline == Baseline::All {
            let counts: HashSet<usize> = counting.iter().copied().collect();
            for top in counting.iter().map(|&leaf| self.top_of[leaf]).unique() {
                self.search_within(top, |leaf| counts.contains(&leaf), &mut best)?;
            }
        }
        if !best.is_final() {
            match baseline {
                Baseline::All => self.search_across(counting, everyone, &mut best)?,
                Baseline::Scores => {
                    self.search_across(counting, &self.group(counting), &mut best)?
                }
            }
        }
        Ok(best.case)
    }

    pub(super) fn attained(
        &self,
        counting: &[usize],
        baseline: Baseline,
    ) -> Result<Attained<Rational>> {
        let everyone = self.group(&self.paths.leaves);
        let Some(case) = self.search(counting, (baseline, &everyone), None)? else {
            return Ok(Attained { value: Rational::ZERO, worst_case: None });
        };
        Ok(Attained {
            value: &case.gap * &self.paths.unit,
            worst_case: Some(self.confirmed(&case)?),
        })
    }

    pub(super) fn risk(&self, leaf: usize, case: &Case) -> Rational {
        let term = |(label, mass): &(usize, Rational)| {
            mass * Rational::integer(self.paths.distance(leaf, *label))
        };
        case.masses.iter().map(term).sum()
    }

    /// The scores are computed afresh, from the distances alone.
    fn confirmed(&self, case: &Case) -> Result<WorstCase> {
        let Case { gap, chosen, better, masses } = case;
        let paths = self.paths;
        let mut q = vec![Rational::ZERO; paths.leaves.len()];
        masses.iter().for_each(|(label, mass)| q[self.row(*label)] += mass);
        let risk = |leaf: usize| self.risk(leaf, case);
        let mut f = q.clone();
        for &top in &self.tops {
            let total: Rational = self.leaves_under(top).map(risk).sum();
            let score = -total * &paths.unit / Rational::from(paths.widths[top]);
            self.leaves_under(top).for_each(|leaf| f[self.row(leaf)] = score.clone());
        }
        let pair = Pair { better: self.row(*better), chosen: self.row(*chosen) };
        let holds = risk(*chosen) - risk(*better) == *gap
            && f.iter().all(|score| *score <= f[pair.chosen])
            && !q.iter().any(Rational::is_negative)
            && q.iter().sum::<Rational>() == Rational::ONE;
        require!(holds, Bug: "the worst case on a tree failed its check");
        Ok(WorstCase { pair, q, f })
    }

    /// As [`Setting::level`](crate::calibration::Setting::level).
    pub(crate) fn level(&self, ties: Ties, baseline: Baseline) -> Result<Attained<Rational>> {
        let leaves = &self.paths.leaves;
        match ties {
            Ties::Worst => self.attained(leaves, Baseline::All),
            Ties::First => {
                let firsts = leaves.iter().copied().unique_by(|&leaf| self.top_of[leaf]);
                self.attained(&firsts.collect_vec(), baseline)
            }
        }
    }
}
