//! Noticing that rounding has raised the rank of a matrix, as 0.333333 for 1/3 does.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{Matrix, Rational};

/// A warning is not worth a longer elimination than this many steps on single bits.
const MOST_WORK: u128 = 1 << 37;

/// The simplest fraction near each value, if all are simpler than chance would make them: any
/// number is within t of a fraction whose denominator is about 1/√t.
fn simple_fractions<'a>(
    values: &[&'a Rational],
    tolerance: &Rational,
) -> Option<HashMap<&'a Rational, Rational>> {
    let simplify = |&value: &&'a Rational| {
        let simplest = value.simplest_within(tolerance);
        let chance = Rational::integer(simplest.denom()).square() * tolerance;
        (chance <= Rational::new(1, 4) || simplest == *value).then_some((value, simplest))
    };
    values.iter().map(simplify).collect()
}

/// A warning if the entries are all close to simple fractions that have a lower rank.
pub(super) fn rank_warning(matrix: &Matrix, entries: &[Rational]) -> Option<String> {
    let (rows, cols) = (matrix.rows(), matrix.cols());
    let is_affordable = |matrix: &Matrix| {
        (entries.len() * rows.min(cols)) as u128 * u128::from(matrix.bits()) <= MOST_WORK
    };
    if *matrix.denominator() < 1000 || rows.min(cols) < 2 || !is_affordable(matrix) {
        return None;
    }
    let values = entries.iter().unique().collect_vec();
    let largest = values.iter().map(|value| value.abs()).max()?;
    let (mut previous, mut rank) = (matrix.clone(), None);
    for digits in (3..=15).rev() {
        let tolerance = Rational::new(1, 10_i64.pow(digits));
        if &tolerance * Rational::from(100) > largest {
            break;
        }
        let Some(fractions) = simple_fractions(&values, &tolerance) else { continue };
        let snapped = Matrix::from_fn(rows, cols, |i, j| fractions[&entries[i * cols + j]].clone());
        let Some(snapped) = snapped.ok().filter(|m| *m != previous && is_affordable(m)) else {
            continue;
        };
        rank = rank.or_else(|| matrix.rank().ok());
        let (rank, lower) = (rank?, snapped.rank().ok()?);
        if lower < rank {
            let example = values.iter().find(|&&value| fractions[value] != *value)?;
            return Some(format!(
                "the rank is {rank}, but {lower} if the entries are rounded fractions, such as {} \
                 for {}; to read them so, set the option `snap` to 1e-{digits}",
                example.to_f64(),
                fractions[example]
            ));
        }
        previous = snapped;
    }
    None
}
