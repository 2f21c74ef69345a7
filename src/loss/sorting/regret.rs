//! The optimal sort scores of a distribution on a few labels, and the regret of their ranking.

use std::collections::HashMap;

use itertools::{Itertools, izip};

use super::positions::Ranking;
use super::projection::{Projection, count_relevant};
use crate::control::poll_after;
use crate::error::require;
use crate::number::integer::{self, Integer};
use crate::{Error, Rational, Result, limits};

/// A distribution on the labels that are listed.
struct Distribution<'a> {
    items: usize,
    projection: Projection,
    labels: &'a [Vec<bool>],
    /// The number of relevant items in each label.
    sizes: Vec<usize>,
    q: Vec<Rational>,
}

impl<'a> Distribution<'a> {
    fn new(labels: &'a [Vec<bool>], weights: &[Rational]) -> Result<Self> {
        require!(!labels.is_empty(), "a distribution needs at least one label");
        let items = labels[0].len();
        limits::CLOSED_FORM_ENTRIES.check_product([labels.len(), items])?;
        let projection = Projection::new(items)?;
        let (given, needed) = (weights.len(), labels.len());
        require!(given == needed, Shape: "there are {given} weights for {needed} labels");
        let mut sizes = Vec::with_capacity(needed);
        for (at, (label, weight)) in labels.iter().zip(weights).enumerate() {
            let length = label.len();
            require!(length == items, Shape: "label {at} has {length} items, and label 0 has {items}");
            require!(!weight.is_negative(), "label {at} has the negative weight {weight}");
            sizes.push(count_relevant(&format!("label {at}"), label)?);
        }
        Ok(Self { items, projection, labels, sizes, q: normalised(weights)? })
    }

    /// q_y times a coefficient that depends on |y|, for each label y.
    fn weighted(&self, coefficient: fn(&Projection, usize) -> Rational) -> Result<Vec<Rational>> {
        let term = |(mass, &size)| Rational::polled(coefficient(&self.projection, size) * mass);
        izip!(&self.q, &self.sizes).map(term).collect()
    }

    /// Σ q_y α_|y| y, which is the optimal θ up to a constant: numerators, and their denominator.
    fn leads(&self) -> Result<(Vec<Integer>, Integer)> {
        let (shares, denominator) =
            integer::clear_denominators(&self.weighted(Projection::slope)?)?;
        limits::MATRIX_BITS.check_product([self.items, integer::bits(&denominator) as usize])?;
        let mut leads = vec![integer::ZERO; self.items];
        for (label, share) in self.labels.iter().zip(&shares) {
            for item in label.iter().positions(|&bit| bit) {
                poll_after(integer::cost(share))?;
                leads[item] += share;
            }
        }
        Ok((leads, denominator))
    }
}

/// The weights, scaled to add up to 1.
pub(super) fn normalised(weights: &[Rational]) -> Result<Vec<Rational>> {
    let total = Rational::try_sum(weights.iter().cloned())?;
    require!(total.is_positive(), "the weights are all 0");
    weights.iter().map(|weight| (weight / &total).polled()).collect()
}

/// The θ with F_sort θ = −PLq: the sort scores with the least quadratic risk for the mAP loss.
///
/// The distribution q is on the `labels`, in proportion to the `weights`. Each label marks the
/// relevant ones among up to 10,000 items.
///
/// ```
/// use calibrex::Rational;
///
/// let theta = calibrex::loss::sort_optimum(&[vec![true, false]], &[Rational::ONE])?;
/// assert_eq!(theta, [Rational::new(1, 3), Rational::new(-2, 3)]);
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn sort_optimum(labels: &[Vec<bool>], weights: &[Rational]) -> Result<Vec<Rational>> {
    let distribution = Distribution::new(labels, weights)?;
    let (leads, denominator) = distribution.leads()?;
    let offset = Rational::try_sum(distribution.weighted(Projection::offset)?.into_iter())?;
    // Most items tie with others, and each fraction is costly to reduce.
    let mut known = HashMap::new();
    let score = |lead: &Integer| Rational::ratio(lead.clone(), denominator.clone()) + &offset;
    leads
        .iter()
        .map(|lead| known.entry(lead).or_insert_with(|| score(lead)).clone().polled())
        .collect()
}

/// The expected mAP loss of the ranking `chosen` minus that of `better`: a lower bound on the
/// level with sort scores.
///
/// The distribution is as for [`sort_optimum`]. It is an error unless `chosen` sorts those optimal
/// scores in decreasing order. It may break their ties in any way, since scores as close as one
/// likes then pick it alone. So the bound holds under every convention.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::loss::sort_regret;
///
/// let labels = [vec![true, true, false], vec![false, false, true]];
/// let weights = [52, 31].map(Rational::from);
/// assert_eq!(sort_regret(&labels, &weights, &[1, 2, 3], &[1, 3, 2])?, Rational::new(7, 166));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn sort_regret(
    labels: &[Vec<bool>],
    weights: &[Rational],
    better: &[usize],
    chosen: &[usize],
) -> Result<Rational> {
    let distribution = Distribution::new(labels, weights)?;
    let better = Ranking::new("better", better, distribution.items)?;
    let chosen = Ranking::new("chosen", chosen, distribution.items)?;
    let (leads, _) = distribution.leads()?;
    let mut neighbours = chosen.order.iter().tuple_windows();
    if let Some((first, second)) = neighbours.find(|&(&a, &b)| leads[a] < leads[b]) {
        return Err(Error::Invalid(format!(
            "the optimal scores do not pick `chosen`: it puts item {first} before item {second}, \
             whose score is higher"
        )));
    }
    let regret = |(label, mass): (&Vec<bool>, &Rational)| -> Result<Rational> {
        Ok(mass * (better.average_precision(label)? - chosen.average_precision(label)?))
    };
    let regrets = labels.iter().zip(&distribution.q).map(regret);
    regrets.process_results(|regrets| Rational::try_sum(regrets))?
}
