//! Certified natural logarithms of the first integers, in fixed point.

use crate::Result;
use crate::control::poll_after;
use crate::number::{Integer, integer};

/// A number between `lower` and `lower + slack`, in units of 2^−bits.
#[derive(Clone, Default)]
pub(super) struct Logarithm {
    pub(super) lower: Integer,
    slack: u64,
}

impl Logarithm {
    pub(super) fn upper(&self) -> Integer {
        &self.lower + Integer::from(self.slack)
    }

    fn plus(&self, other: &Self) -> Self {
        Self { lower: &self.lower + &other.lower, slack: self.slack + other.slack }
    }

    /// ln(n/(n − 1)) = 2 artanh(1/(2n − 1)), for n ≥ 2.
    fn step(n: usize, bits: u64) -> Self {
        let base = Integer::from(2 * n - 1);
        let square = &base * &base;
        let mut power = (integer::ONE << (bits + 1)) / base;
        let (mut lower, mut terms) = (integer::ZERO, 0_u64);
        while power != 0 {
            lower += &power / Integer::from(2 * terms + 1);
            power /= &square;
            terms += 1;
        }
        // Each term is rounded down by less than 1, and those left out add up to less than 9/8.
        Self { lower, slack: terms + 2 }
    }
}

/// ln n for each n below `count`, with 0 at n = 0. Only a prime needs a series.
pub(super) fn logarithms(count: usize, bits: u64) -> Result<Vec<Logarithm>> {
    let mut factor = vec![0; count];
    let mut logarithms = vec![Logarithm::default(); count];
    for n in 2..count {
        poll_after(bits)?;
        logarithms[n] = if factor[n] == 0 {
            (n.saturating_mul(n)..count).step_by(n).for_each(|multiple| factor[multiple] = n);
            logarithms[n - 1].plus(&Logarithm::step(n, bits))
        } else {
            logarithms[factor[n]].plus(&logarithms[n / factor[n]])
        };
    }
    Ok(logarithms)
}
