//! The surrogates and links that a report is about, and the setting of each.

use itertools::iproduct;

use super::request::Listed;
use crate::calibration::{Baseline, Link, Setting, Surrogate, decodes_by_argmax};
use crate::error::require;
use crate::{Limit, Matrix, Result};

/// What a comparison adds to the request's own, in the order in which it recommends them.
const SMOOTH: [&str; 7] = [
    "cross_entropy",
    "sparsemax",
    "one_vs_all_logistic",
    "sum_exponential",
    "label_smoothing",
    "focal",
    "generalized_cross_entropy",
];
const HINGES: [Surrogate; 3] =
    [Surrogate::CrammerSinger, Surrogate::WestonWatkins, Surrogate::LeeLinWahba];

/// Near its own limit a hinge takes most of a minute, which is too long for one row of many.
const HINGE_SIZE: Limit = Limit::new("labels × score dimensions for a hinge in a comparison", 30);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The user named it, and it is an error if it does not apply.
    Required,
    /// The user's choice too, but it is passed over if it does not apply.
    Offered,
    /// A comparison added it. It is passed over if it does not apply, or would take long.
    Added,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) surrogate: Surrogate,
    pub(super) link: Link,
    pub(super) role: Role,
}

impl Entry {
    fn is_like(&self, other: &Self) -> bool {
        (&self.surrogate, &self.link) == (&other.surrogate, &other.link)
    }

    /// How many scores it takes, if nothing restricts them.
    fn free_scores(&self, loss: &Matrix) -> usize {
        match (&self.link, &self.surrogate) {
            (Link::Function(function), _) => function.scores(),
            (Link::Argmax, _) | (Link::Bayes, Surrogate::Quadratic) => loss.rows(),
            (Link::Bayes, _) => loss.cols(),
        }
    }
}

fn built_in(loss: &Matrix) -> Vec<Entry> {
    let entry = |surrogate, link| Entry { surrogate, link, role: Role::Added };
    let links = &[Link::Argmax, Link::Bayes][..if decodes_by_argmax(loss) { 1 } else { 2 }];
    let smooth = iproduct!(SMOOTH, links)
        .map(|(name, link)| entry(name.parse().expect("the name is built in"), link.clone()));
    let mut entries = Vec::from_iter(smooth.chain(HINGES.map(|hinge| entry(hinge, Link::Argmax))));
    entries.insert(links.len(), entry(Surrogate::Quadratic, Link::Argmax));
    entries
}

impl Listed<'_> {
    /// The request's own come first, unless a comparison has them anyway. None comes twice.
    pub(super) fn entries(&self) -> Vec<Entry> {
        let mut built_in = if self.compare { built_in(&self.loss) } else { Vec::new() };
        let own = |surrogate: &Surrogate, role| Entry {
            surrogate: surrogate.clone(),
            link: self.link.clone(),
            role,
        };
        let required = self.surrogates.iter().map(|surrogate| own(surrogate, Role::Required));
        let offered = self.offered.iter().map(|surrogate| own(surrogate, Role::Offered));
        let mut entries = Vec::new();
        for entry in required.chain(offered) {
            if let Some(known) = built_in.iter_mut().find(|known| entry.is_like(known)) {
                known.role = Role::Offered;
            } else if !entries.iter().any(|known| entry.is_like(known)) {
                entries.push(entry);
            }
        }
        [entries, built_in].concat()
    }

    /// Whether the entry takes the request's scores. Those of a link function need not be scores
    /// of the predictions, and then mean nothing to the other links of a comparison.
    pub(super) fn restricts(&self, entry: &Entry) -> bool {
        let is_foreign = matches!(self.link, Link::Function(_)) && entry.link != self.link;
        self.scores.as_ref().is_some_and(|scores| !is_foreign || scores.rows() == self.loss.rows())
    }

    pub(super) fn scores_for(&self, entry: &Entry) -> Result<Matrix> {
        match self.scores.as_ref().filter(|_| self.restricts(entry)) {
            Some(scores) => Ok(scores.clone()),
            None => Matrix::identity(entry.free_scores(&self.loss)),
        }
    }

    /// It shares its work with an `earlier` setting that has the same scores and link.
    pub(super) fn setting_for<'a>(
        &self,
        entry: &Entry,
        mut earlier: impl Iterator<Item = &'a Setting>,
    ) -> Result<Setting> {
        let scores = self.scores_for(entry)?;
        if entry.role == Role::Added {
            self.check_comparable(entry, &scores)?;
        }
        let related =
            earlier.find(|other| *other.link() == entry.link && *other.scores() == scores);
        let setting = match related {
            Some(setting) => setting.clone(),
            None => {
                self.under_conditions(Setting::linked(&self.loss, &scores, entry.link.clone())?)?
            }
        };
        // A link that gives no valid index is at fault with every surrogate.
        if matches!(entry.link, Link::Function(_)) {
            setting.counting()?;
        }
        Ok(setting.with_surrogate(entry.surrogate.clone()))
    }

    fn under_conditions(&self, setting: Setting) -> Result<Setting> {
        let setting = setting.with_ties(self.ties).with_baseline(self.baseline);
        let setting = setting.with_margin(self.margin.clone())?;
        self.given.iter().cloned().try_fold(setting, Setting::with_given)
    }

    /// Gives the commonest reasons why a built-in surrogate is left out, in few words.
    fn check_comparable(&self, entry: &Entry, scores: &Matrix) -> Result<()> {
        let Entry { surrogate, link, .. } = entry;
        let is_square = self.loss.rows() == self.loss.cols();
        let takes_any_loss = matches!(surrogate, Surrogate::Quadratic | Surrogate::LeeLinWahba);
        require!(
            is_square || takes_any_loss || *link == Link::Bayes,
            Shape: "needs one prediction for each label"
        );
        require!(
            scores.rows() == entry.free_scores(&self.loss),
            Shape: "needs a score for each {}", if *link == Link::Bayes { "label" } else { "prediction" }
        );
        if HINGES.contains(surrogate) {
            let constant = Matrix::from_rows(vec![[1]; scores.rows()])?;
            let rank = scores.hcat(&constant)?.rank()?;
            HINGE_SIZE.check_product([self.loss.cols(), rank - 1])?;
            // It would be measured against fewer predictions than the others, perhaps only one.
            require!(
                *surrogate != Surrogate::LeeLinWahba
                    || self.baseline == Baseline::All
                    || rank == scores.rank()?,
                Shape: "takes only scores that sum to 0, which pick fewer predictions"
            );
        }
        Ok(())
    }
}
