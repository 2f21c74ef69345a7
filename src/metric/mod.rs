//! Ranking metrics on real scores, exactly.
//!
//! A higher score ranks first. Scores are only compared, so ±∞ is allowed and NaN is not. The
//! functions use the default conventions; a [`Metric`] names others.

mod conventions;
mod logarithm;
mod ndcg;
mod precision;
mod ranking;
pub(crate) mod scalar;

use std::fmt;

pub use conventions::{Denominator, Gain, Ties, Undefined};
pub use scalar::Scalar;

use crate::error::require;
use crate::{Error, Limit, Rational, Real, Result};
use ranking::Ranking;

const ITEMS: Limit = Limit::new("the items that a metric ranks", 10_000_000);

/// The mean, over the relevant items, of the precision down to each one's score.
///
/// ```
/// use calibrex::{Rational, metric};
///
/// assert_eq!(metric::average_precision(&[1, 0, 1], &[0.9, 0.8, 0.1])?, Rational::new(5, 6));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn average_precision(labels: &[impl Scalar], scores: &[impl Scalar]) -> Result<Rational> {
    Metric::average_precision().rational(labels, scores)
}

/// The area under the ROC curve: the share of (relevant, irrelevant) pairs that are in order,
/// with a tie counted as half.
pub fn auc(labels: &[impl Scalar], scores: &[impl Scalar]) -> Result<Rational> {
    Metric::auc().rational(labels, scores)
}

/// The share of relevant items among the first `k`, and any that tie with the last of them.
pub fn precision_at(labels: &[impl Scalar], scores: &[impl Scalar], k: usize) -> Result<Rational> {
    Metric::precision_at(k).rational(labels, scores)
}

/// Σ gain / log₂(position + 1), over its largest value in any order. Tied items share their gains.
pub fn ndcg(gains: &[impl Scalar], scores: &[impl Scalar]) -> Result<Real> {
    Metric::ndcg().defined(gains, scores)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    AveragePrecision,
    Auc,
    Precision,
    Ndcg,
}

/// A metric with its conventions. One that the metric does not have is an error when evaluated.
///
/// ```
/// use calibrex::metric::{Denominator, Metric};
///
/// let metric = Metric::average_precision().at(2).with_denominator(Denominator::Hits);
/// let value = metric.evaluate(&[0, 1, 1], &[0.9, 0.8, 0.1])?;
/// assert_eq!(value.expect("an item is relevant").to_string(), "1/2");
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    kind: Kind,
    cutoff: Option<usize>,
    ties: Ties,
    denominator: Denominator,
    gain: Gain,
    pub(crate) undefined: Undefined,
}

impl Metric {
    fn new(kind: Kind) -> Self {
        let (ties, denominator, gain, undefined) = Default::default();
        Self { kind, cutoff: None, ties, denominator, gain, undefined }
    }

    /// See [`average_precision`].
    pub fn average_precision() -> Self {
        Self::new(Kind::AveragePrecision)
    }

    /// See [`auc`].
    pub fn auc() -> Self {
        Self::new(Kind::Auc)
    }

    /// See [`precision_at`].
    pub fn precision_at(k: usize) -> Self {
        Self::new(Kind::Precision).at(k)
    }

    /// See [`ndcg()`].
    pub fn ndcg() -> Self {
        Self::new(Kind::Ndcg)
    }

    /// Counts only the first `k` positions. AUC has no cut-off.
    #[must_use]
    pub fn at(self, k: usize) -> Self {
        Self { cutoff: Some(k), ..self }
    }

    /// Sets how equal scores are ranked.
    #[must_use]
    pub fn with_ties(self, ties: Ties) -> Self {
        Self { ties, ..self }
    }

    /// Sets what average precision at k is divided by.
    #[must_use]
    pub fn with_denominator(self, denominator: Denominator) -> Self {
        Self { denominator, ..self }
    }

    /// Sets how NDCG turns a label into a gain.
    #[must_use]
    pub fn with_gain(self, gain: Gain) -> Self {
        Self { gain, ..self }
    }

    /// Sets the value of 0/0.
    #[must_use]
    pub fn with_undefined(self, undefined: Undefined) -> Self {
        Self { undefined, ..self }
    }

    /// The exact value, or `None` where it is 0/0 and the convention gives no number.
    ///
    /// Labels are 0 or 1; those of NDCG are any numbers that are not negative.
    pub fn evaluate(&self, labels: &[impl Scalar], scores: &[impl Scalar]) -> Result<Option<Real>> {
        self.check_conventions()?;
        ITEMS.check(scores.len())?;
        let ranking = Ranking::new(labels, scores, self.ties)?;
        let cutoff = self.cutoff.unwrap_or(scores.len());
        let groups = || ranking.binary_groups(labels);
        let value = match self.kind {
            Kind::Ndcg => ndcg::ndcg(&ranking, self.gain.apply(labels)?, cutoff),
            Kind::Auc => precision::auc(&groups()?).map(Real::from),
            Kind::Precision => Some(precision::at(&groups()?, cutoff, self.ties).into()),
            Kind::AveragePrecision => {
                precision::average(&groups()?, cutoff, self.ties, self.denominator)?.map(Real::from)
            }
        };
        Ok(value.or_else(|| self.undefined.value().map(Real::from)))
    }

    fn check_conventions(&self) -> Result<()> {
        require!(self.cutoff != Some(0), "the cut-off k must be at least 1");
        require!(self.kind != Kind::Auc || self.cutoff.is_none(), "AUC has no cut-off k");
        require!(self.kind == Kind::Ndcg || self.gain == Gain::default(), "only NDCG has a gain");
        require!(
            self.denominator == Denominator::default()
                || (self.kind == Kind::AveragePrecision && self.cutoff.is_some()),
            "only average precision at k has a choice of denominator"
        );
        Ok(())
    }

    pub(crate) fn name(&self) -> &'static str {
        match self.kind {
            Kind::AveragePrecision => "average_precision",
            Kind::Auc => "auc",
            Kind::Precision => "precision_at",
            Kind::Ndcg => "ndcg",
        }
    }

    /// Why the metric is 0/0, when it is.
    pub(crate) fn why_undefined(&self) -> &'static str {
        match self.kind {
            Kind::Auc => "AUC is undefined (0/0) unless both labels occur",
            Kind::Ndcg => "NDCG is undefined (0/0) when every gain is 0",
            _ => "average precision is undefined (0/0) when no item is relevant",
        }
    }

    /// The value, with 0/0 as an error.
    pub(crate) fn defined(&self, labels: &[impl Scalar], scores: &[impl Scalar]) -> Result<Real> {
        self.evaluate(labels, scores)?.ok_or_else(|| {
            Error::Invalid(format!(
                "{}; the convention `undefined` sets a value",
                self.why_undefined()
            ))
        })
    }

    fn rational(&self, labels: &[impl Scalar], scores: &[impl Scalar]) -> Result<Rational> {
        Ok(self.defined(labels, scores)?.as_rational().expect("only NDCG is irrational").clone())
    }

    /// The conventions in which this metric differs from `other`, as named arguments.
    pub(crate) fn changes_from(&self, other: &Self) -> Vec<String> {
        let named = |metric: &Self| {
            [
                format!("ties=\"{}\"", metric.ties),
                format!("denominator=\"{}\"", metric.denominator),
                format!("gain=\"{}\"", metric.gain),
                format!("undefined=\"{}\"", metric.undefined),
            ]
        };
        let theirs = named(other);
        named(self).into_iter().filter(|argument| !theirs.contains(argument)).collect()
    }

    /// The same metric under every set of conventions that can change a value other than 0/0.
    pub(crate) fn variants(self, has_ties: bool) -> impl Iterator<Item = Self> {
        let ties = Ties::ALL.iter().filter(move |&&ties| has_ties || ties == self.ties);
        itertools::iproduct!(ties, Denominator::ALL, Gain::ALL)
            .map(move |(&ties, &denominator, &gain)| Self { ties, denominator, gain, ..self })
            .filter(|variant| variant.check_conventions().is_ok())
    }
}

impl fmt::Display for Metric {
    /// Writes the name, and the conventions that are not the default: `ndcg(k=5, ties="first")`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        let mut arguments = Vec::from_iter(self.cutoff.map(|k| format!("k={k}")));
        arguments.extend(self.changes_from(&Self::new(self.kind)));
        if arguments.is_empty() { Ok(()) } else { write!(f, "({})", arguments.join(", ")) }
    }
}
