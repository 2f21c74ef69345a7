//! Normalised discounted cumulative gain.

use super::logarithm::{Logarithm, logarithms};
use super::ranking::Ranking;
use crate::control::poll_after;
use crate::number::{Enclosure, integer};
use crate::{Rational, Real, Result};

/// Σ weights\[n\] / ln n, in which no n with a weight is a perfect power.
struct Dcg {
    weights: Vec<Rational>,
}

impl Dcg {
    /// Since 1/ln(bᵉ) = (1/e)/ln b, the gains at all powers of b gather in one weight. A ratio of
    /// two such sums is then plainly rational when their weights are in proportion.
    fn new(gains: impl Iterator<Item = Rational>) -> Self {
        let mut weights: Vec<Rational> = [Rational::ZERO; 2].into_iter().chain(gains).collect();
        for base in 2..=weights.len().isqrt() {
            let powers = (2..).map_while(|exponent| Some((base.checked_pow(exponent)?, exponent)));
            for (power, exponent) in powers {
                let Some(weight) = weights.get_mut(power).map(std::mem::take) else { break };
                weights[base] += weight / Rational::from(exponent);
            }
        }
        Self { weights }
    }

    /// Encloses the sum, in a unit that depends only on `bits` and on the logarithms' own unit.
    fn enclosure(&self, logarithms: &[Logarithm], bits: u64) -> Result<Enclosure> {
        let (mut lower, mut upper) = (integer::ZERO, integer::ZERO);
        for (weight, log) in
            self.weights.iter().zip(logarithms).filter(|(weight, _)| !weight.is_zero())
        {
            poll_after(bits)?;
            let (numerator, denominator) = (weight.numer() << bits, weight.denom());
            lower += &numerator / (log.upper() * &denominator);
            upper += numerator / (&log.lower * denominator) + integer::ONE;
        }
        Ok(Enclosure::between(Rational::integer(lower), Rational::integer(upper)))
    }
}

pub(super) fn ndcg(ranking: &Ranking, mut gains: Vec<Rational>, cutoff: usize) -> Option<Real> {
    let largest = gains.iter().max().filter(|largest| largest.is_positive())?.clone();
    gains.iter_mut().for_each(|gain| *gain /= &largest);
    let shared = ranking.groups.iter().flat_map(|positions| {
        let total: Rational =
            ranking.items[positions.clone()].iter().map(|&item| &gains[item]).sum();
        std::iter::repeat_n(total / Rational::from(positions.len()), positions.len())
    });
    let actual = Dcg::new(shared.take(cutoff));
    gains.sort_unstable_by(|a, b| b.cmp(a));
    let ideal = Dcg::new(gains.into_iter().take(cutoff));

    let ratio = &actual.weights[2] / &ideal.weights[2];
    if actual.weights.iter().zip(&ideal.weights).all(|(actual, ideal)| *actual == ideal * &ratio) {
        return Some(ratio.into());
    }
    Some(Real::refinable(move |bits| {
        // The spare bits absorb the roundings of every term.
        let bits = bits + 48;
        let logarithms = logarithms(ideal.weights.len(), bits)?;
        let [actual, ideal] = [&actual, &ideal].map(|sum| sum.enclosure(&logarithms, 2 * bits));
        Ok(&actual? * &ideal?.map_monotone(|end| Rational::ONE / end))
    }))
}
