//! The projection of average precision on the span of the sort scores.

use crate::error::require;
use crate::{Rational, Result, limits};

/// For a label y with n relevant items, −PL(:, y) = F_sort (slope(n) · y + offset(n)).
pub(super) struct Projection {
    items: usize,
    /// H₁, the sum of each row of F_sort.
    harmonic: Rational,
    /// γ: up to a constant, 1/max(σ(p), σ(q)) projects to γ (1/σ(p) + 1/σ(q)).
    pair_slope: Rational,
}

impl Projection {
    pub(super) fn new(items: usize) -> Result<Self> {
        require!(items >= 1, "a ranking needs at least one item");
        limits::CLOSED_FORM_ITEMS.check(items)?;
        let reciprocals = || (1..=items as i64).map(|n| Rational::new(1, n));
        let h1 = Rational::try_sum(reciprocals())?;
        let h2 = Rational::try_sum(reciprocals().map(|term| term.square()))?;
        // With two items the only pair is constant, so any γ will do.
        let pair_slope = if items <= 2 {
            Rational::ZERO
        } else {
            let [r, two, three, four] = [items, 2, 3, 4].map(Rational::from);
            let covariance = &r * (h1.square() - &two * &h1 - three * &h2) + four * h1.square();
            let variance = &r * h2 - h1.square();
            covariance / (&two * (r - &two) * variance)
        };
        Ok(Self { items, harmonic: h1, pair_slope })
    }

    pub(super) fn pair_slope(&self) -> &Rational {
        &self.pair_slope
    }

    /// α_n = (1 + γ(n − 1))/n, which is positive.
    pub(super) fn slope(&self, relevant: usize) -> Rational {
        (Rational::ONE + &self.pair_slope * Rational::from(relevant - 1)) / Rational::from(relevant)
    }

    /// What makes the mean of the projection, over all rankings, that of −L(:, y).
    pub(super) fn offset(&self, relevant: usize) -> Rational {
        let (r, n) = (self.items as i64, relevant as i64);
        let others_relevant = Rational::new(n - 1, (r - 1).max(1));
        let mean_loss = (Rational::ONE - others_relevant)
            * (Rational::ONE - &self.harmonic / Rational::from(r));
        -(mean_loss / &self.harmonic + self.slope(relevant) * Rational::new(n, r))
    }
}

/// The number of relevant items. Errors call the label `name`.
pub(super) fn count_relevant(name: &str, relevant: &[bool]) -> Result<usize> {
    let count = relevant.iter().filter(|&&bit| bit).count();
    require!(count >= 1, "the mAP loss is 0/0 when no item is relevant, as in {name}");
    Ok(count)
}
