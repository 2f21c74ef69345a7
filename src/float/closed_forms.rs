//! The closed forms of Struminsky et al. 2018.

pub(crate) struct Tree {
    pub(crate) branching: Vec<f64>,
    pub(crate) alpha: Vec<f64>,
    pub(crate) s0: usize,
}

impl Tree {
    pub(crate) fn max_distance(&self) -> f64 {
        self.alpha.iter().skip(self.s0).sum()
    }

    pub(crate) fn mean_distance(&self) -> f64 {
        let parted = |s: usize| 1.0 - self.branching[self.s0..=s].iter().product::<f64>().recip();
        (self.s0..self.alpha.len()).map(|s| self.alpha[s] * parted(s)).sum()
    }

    /// Eq. 14.
    pub(crate) fn bound(&self, eps: f64) -> f64 {
        let (eta, edge) = (self.max_distance(), self.alpha[self.s0 - 1]);
        if eps <= eta {
            return 0.0;
        }
        let blocks: f64 = self.branching[..self.s0].iter().product();
        let coefficient = ((eta - self.mean_distance() + edge) / (eta / 2.0 + edge)).powi(2);
        coefficient * (eps - eta / 2.0).powi(2) / (4.0 * blocks)
    }
}

/// A, B and C of Lemmas 11 and 12. They overflow from about 170 items on.
fn ranking_sums(items: usize) -> [f64; 3] {
    let harmonic = |power| (1..=items).map(|n| (n as f64).powi(power)).sum::<f64>();
    let factorial = |n: usize| (1..=n).map(|n| n as f64).product::<f64>();
    let (h1, h2) = (harmonic(-1), harmonic(-2));
    let mixed = factorial(items.saturating_sub(2)) * (h1 * h1 - h2);
    [factorial(items - 1) * h1, mixed, factorial(items - 1) * h2]
}

/// Lemma 11.
pub(crate) fn sort_gram(items: usize) -> [f64; 2] {
    let [_, b, c] = ranking_sums(items);
    [c, b]
}

/// Lemma 12, for three items or more.
pub(crate) fn sort_cross(relevant: &[bool]) -> Vec<f64> {
    let [a, b, c] = ranking_sums(relevant.len());
    let (r, n) = (relevant.len() as f64, relevant.iter().filter(|&&bit| bit).count() as f64);
    let share = (n - 1.0) / (r - 2.0);
    // Written with the factor r − n, which makes the entry 0 when every item is relevant.
    let inside = (r - n) / n
        * (a * (n * r - n - 1.0) / ((r - 1.0) * (r - 2.0)) - 1.5 * b * share - c / (r - 1.0));
    let outside = a * (1.0 - share) - b * (1.0 - 1.5 * share);
    relevant.iter().map(|&bit| if bit { inside } else { outside }).collect()
}
