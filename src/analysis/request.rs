//! What to report on.

use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;

use super::results::NotCompared;
use crate::calibration::{Baseline, Condition, Link, Surrogate, Ties};
use crate::error::require;
use crate::loss::{Loss, Paths, Tree, tree_loss, tree_scores};
use crate::number::integer;
use crate::{Error, Matrix, Rational, Result, control, limits};

#[derive(Clone, Debug)]
pub(super) enum Subject {
    Loss(Loss),
    Tree(Arc<Tree>, Arc<Paths>),
}

#[derive(Clone, Debug)]
pub(super) enum Scores {
    Free,
    Given(Matrix),
    /// Those of a tree, at this depth.
    Blocks(usize),
}

/// A request, with its matrices.
pub(super) struct Listed<'a> {
    request: &'a Request,
    pub(super) loss: Loss,
    /// `None` for free scores.
    pub(super) scores: Option<Matrix>,
}

impl Deref for Listed<'_> {
    type Target = Request;

    fn deref(&self) -> &Request {
        self.request
    }
}

/// A loss and its scores, with the options of [`analyze`](super::analyze). The defaults are those of
/// the command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    pub(super) subject: Subject,
    pub(super) scores: Scores,
    /// What the report calls the loss.
    pub loss_source: String,
    /// What the report calls the scores.
    pub scores_source: String,
    /// The rule for tied scores.
    pub ties: Ties,
    /// The predictions that the excess task risk is measured against.
    pub baseline: Baseline,
    /// The surrogates to report on.
    pub surrogates: Vec<Surrogate>,
    /// How their scores become a prediction.
    pub link: Link,
    /// Only distributions count whose best prediction leads every other by this much.
    pub margin: Rational,
    /// Only distributions count that meet this condition.
    pub given: Option<Condition>,
    /// What the report calls that condition.
    pub given_source: String,
    /// Whether to add every built-in surrogate and link that applies, and recommend one.
    pub compare: bool,
    /// Surrogates that join a comparison if they apply.
    pub(crate) offered: Vec<Surrogate>,
    /// Functions of the user's that were not taken for surrogates.
    pub(crate) passed_over: Vec<NotCompared>,
    /// The text of a comparison does not show H, so that can be spared.
    pub(crate) needs_curves: bool,
    /// Where to tabulate H. If this is empty, at five shares of the largest excess task risk.
    pub eps: Vec<Rational>,
    /// For the sample complexity: the bound R on the norm of the features.
    pub radius: Rational,
    /// For the sample complexity: the bound on the summed norms of the labels' probabilities.
    pub q_max: Rational,
}

impl Request {
    /// The quadratic surrogate for this loss, with free scores: one for each prediction.
    pub fn new(loss: impl Into<Loss>) -> Self {
        Self::of(Subject::Loss(loss.into()))
    }

    fn of(subject: Subject) -> Self {
        Self {
            subject,
            scores: Scores::Free,
            loss_source: "given".into(),
            scores_source: "free".into(),
            ties: Ties::default(),
            baseline: Baseline::default(),
            surrogates: vec![Surrogate::default()],
            link: Link::default(),
            margin: Rational::ZERO,
            given: None,
            given_source: "the condition".into(),
            compare: false,
            offered: Vec::new(),
            passed_over: Vec::new(),
            needs_curves: true,
            eps: Vec::new(),
            radius: Rational::ONE,
            q_max: Rational::ONE,
        }
    }

    /// As [`new`](Self::new), for the distance between a tree's leaves. The report then compares
    /// the scores of all depths too.
    pub fn for_tree(tree: impl Into<Arc<Tree>>) -> Result<Self> {
        let tree = tree.into();
        let paths = Paths::new(&tree)?;
        limits::TREE_LEAVES.check(paths.leaves.len())?;
        Ok(Self::of(Subject::Tree(tree, paths.into())))
    }

    /// Confines the scores to the column span of a matrix. Its rows are matched to the loss's by
    /// position, so it is an error if both have the same names in different orders.
    pub fn with_scores(self, scores: impl Into<Loss>) -> Result<Self> {
        let scores = scores.into();
        if let Some(mismatch) = self.loss()?.order_mismatch(&scores)? {
            return Err(Error::Invalid(mismatch));
        }
        Ok(Self {
            scores: Scores::Given(scores.matrix().clone()),
            scores_source: "given".into(),
            ..self
        })
    }

    /// For a tree: one score for all the leaves under each node of this depth.
    pub fn with_depth(self, depth: usize) -> Result<Self> {
        let Subject::Tree(tree, _) = &self.subject else {
            return Err(Error::Invalid("a depth is for a tree, and this loss is a matrix".into()));
        };
        tree.check_depth(depth)?;
        let scores = Scores::Blocks(depth);
        Ok(Self { scores, scores_source: format!("blocks at depth {depth}"), ..self })
    }

    fn loss(&self) -> Result<Loss> {
        match &self.subject {
            Subject::Loss(loss) => Ok(loss.clone()),
            Subject::Tree(tree, _) => tree_loss(tree),
        }
    }

    pub(super) fn listed(&self) -> Result<Listed<'_>> {
        let scores = match (&self.scores, &self.subject) {
            (Scores::Given(scores), _) => Some(scores.clone()),
            (Scores::Blocks(depth), Subject::Tree(tree, _)) => Some(tree_scores(tree, *depth)?),
            _ => None,
        };
        Ok(Listed { request: self, loss: self.loss()?, scores })
    }

    /// The numbers of predictions and of labels.
    #[cfg(feature = "cli")]
    pub(crate) fn sides(&self) -> [usize; 2] {
        match &self.subject {
            Subject::Loss(loss) => [loss.rows(), loss.cols()],
            Subject::Tree(_, paths) => [paths.leaves.len(); 2],
        }
    }

    /// The number of scores, if a matrix of them was given.
    #[cfg(feature = "cli")]
    pub(crate) fn given_scores(&self) -> Option<usize> {
        if let Scores::Given(scores) = &self.scores { Some(scores.rows()) } else { None }
    }

    pub(super) fn check(&self) -> Result<()> {
        require!(self.compare || !self.surrogates.is_empty(), "a report needs a surrogate");
        let numbers = self.eps.iter().map(|eps| ("ε", eps));
        for (name, value) in numbers.chain([("R", &self.radius), ("Q_max", &self.q_max)]) {
            require!(value.is_positive(), "{name} is {value}, and must be positive");
        }
        Ok(())
    }

    /// Whether the link is argmax and every distribution counts.
    pub(super) fn is_plain(&self) -> bool {
        self.link == Link::Argmax && self.margin.is_zero() && self.given.is_none()
    }

    /// The noise conditions, in words.
    pub(super) fn conditions(&self) -> String {
        let margin = self.margin.is_positive().then(|| format!("the margin {}", self.margin));
        margin
            .into_iter()
            .chain(self.given.as_ref().map(|_| self.given_source.clone()))
            .join(" and ")
    }

    /// In increasing order. By default they are shares of the largest excess task risk.
    pub(super) fn eps_to_tabulate(
        &self,
        largest: impl FnOnce() -> Result<Rational>,
    ) -> Result<Vec<Rational>> {
        if !self.eps.is_empty() {
            return Ok(self.eps.iter().cloned().sorted().dedup().collect());
        }
        let largest = Some(largest()?).filter(Rational::is_positive).unwrap_or(Rational::ONE);
        Ok([2, 5, 10, 15, 20].map(|twentieths| &largest * Rational::new(twentieths, 20)).into())
    }
}

/// The largest excess task risk, which is the largest spread within a column.
pub(super) fn largest_excess(loss: &Matrix) -> Result<Rational> {
    let mut largest = integer::ZERO;
    for col in 0..loss.cols() {
        control::poll()?;
        let column = (0..loss.rows()).map(|row| loss.numerators().get(row, col));
        if let Some((least, most)) = column.minmax().into_option() {
            largest = largest.max(most - least);
        }
    }
    Ok(Rational::ratio(largest, loss.denominator().clone()))
}
