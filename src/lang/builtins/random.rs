//! Seeded random values. Claims depend on them, so no seed may ever give another value.

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::error::require;
use crate::lang::limits::VALUE_SIZE;
use crate::lang::value::Value;
use crate::{Matrix, Rational, Result};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "random_vector(n, seed, low?, high?)",
        "n integers from `low` to `high`, which are −9 and 9 by default. A seed gives \
            the same values in every version.",
        "all(0 <= x <= 1 for x in random_vector(5, 1, low=0, high=1))",
        |call| Ok(integers(call, &[call.get("n")?])?.into()),
    ),
    builtin(
        "random_matrix(rows, cols, seed, low?, high?)",
        "A matrix of such integers. Use `low=0` for a loss.",
        "rank(random_matrix(3, 4, 1)) == 3",
        |call| {
            let (rows, cols) = (call.get("rows")?, call.get("cols")?);
            Ok(Matrix::new(rows, cols, &integers(call, &[rows, cols])?)?.into())
        },
    ),
    builtin(
        "random_distribution(n, seed)",
        "n probabilities, in proportion to integers from 0 to 9.",
        "sum(random_distribution(4, 1)) == 1",
        distribution,
    ),
];

/// SplitMix64 (Steele, Lea and Flood 2014).
struct SplitMix(u64);

impl SplitMix {
    /// The shape is part of the seed, so that values of different shapes are unrelated.
    fn new(call: &Call, shape: &[usize]) -> Result<Self> {
        let start = Self(call.get::<i64>("seed")?.cast_unsigned());
        Ok(shape.iter().fold(start, |mut generator, &side| Self(generator.next() ^ side as u64)))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn between(&mut self, low: i64, high: i64) -> Rational {
        let count = u128::from(high.abs_diff(low)) + 1;
        Rational::from(low) + Rational::from((u128::from(self.next()) * count) >> 64)
    }
}

fn integers(call: &Call, shape: &[usize]) -> Result<Vec<Rational>> {
    let (low, high) = (call.optional("low")?.unwrap_or(-9), call.optional("high")?.unwrap_or(9));
    require!(low <= high, "`low` is {low}, which is above `high`, {high}");
    VALUE_SIZE.check_product(shape.iter().copied())?;
    let mut generator = SplitMix::new(call, shape)?;
    let draw = |_: usize| crate::control::poll().map(|()| generator.between(low, high));
    (0..shape.iter().product()).map(draw).collect()
}

fn distribution(call: &Call) -> Result<Value> {
    let length = call.get("n")?;
    require!(length >= 1, "a distribution needs at least one outcome");
    VALUE_SIZE.check(length)?;
    let mut generator = SplitMix::new(call, &[length, 0])?;
    loop {
        let weights: Vec<Rational> = (0..length).map(|_| generator.between(0, 9)).collect();
        let total: Rational = weights.iter().sum();
        if total.is_positive() {
            return Value::try_list(weights.iter().map(|weight| Ok((weight / &total).into())));
        }
    }
}
