//! Noticing that rounding has raised the rank of a matrix, as 0.333333 for 1/3 does.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{Error, Matrix, Rational, Result, control};

/// The check is skipped if entries × the shorter side × the bits of an entry is more than this.
const MOST_WORK: u128 = 1 << 37;

/// The simplest fraction near each value, or `None` if one of them is no simpler than chance would
/// make it. Any number is within t of a fraction whose denominator is about 1/√t.
fn simple_fractions<'a>(
    values: &[&'a Rational],
    tolerance: &Rational,
) -> Result<Option<HashMap<&'a Rational, Rational>>> {
    let simplify = |&value: &&'a Rational| {
        control::poll()?;
        let simplest = value.simplest_within(tolerance);
        let chance = Rational::integer(simplest.denom()).square() * tolerance;
        Ok((chance <= Rational::new(1, 4) || simplest == *value).then_some((value, simplest)))
    };
    values.iter().map(simplify).collect()
}

/// A warning if the entries are all close to simple fractions that have a lower rank. It ends
/// with `remedy` and a tolerance.
pub(super) fn rank_warning(
    matrix: &Matrix,
    entries: &[Rational],
    remedy: &str,
) -> Result<Option<String>> {
    match compare_ranks(matrix, entries, remedy) {
        Err(Error::Limit(_)) => Ok(None),
        outcome => outcome,
    }
}

fn compare_ranks(matrix: &Matrix, entries: &[Rational], remedy: &str) -> Result<Option<String>> {
    let (rows, cols) = (matrix.rows(), matrix.cols());
    let is_affordable = |matrix: &Matrix| {
        (entries.len() * rows.min(cols)) as u128 * u128::from(matrix.bits()) <= MOST_WORK
    };
    if *matrix.denominator() < 1000 || rows.min(cols) < 2 || !is_affordable(matrix) {
        return Ok(None);
    }
    let values: Vec<_> =
        entries.iter().unique().map(|v| control::poll().map(|()| v)).try_collect()?;
    let largest = values.iter().map(|value| value.abs()).max().unwrap_or(Rational::ZERO);
    let mut previous = matrix.clone();
    let mut known_rank = None;
    for digits in (3..=15).rev() {
        let tolerance = Rational::new(1, 10_i64.pow(digits));
        if &tolerance * Rational::from(100) > largest {
            break;
        }
        let Some(fractions) = simple_fractions(&values, &tolerance)? else { continue };
        let Some(example) = values.iter().find(|&&value| fractions[value] != *value) else {
            continue;
        };
        let snapped =
            Matrix::from_fn(rows, cols, |i, j| fractions[&entries[i * cols + j]].clone())?;
        if snapped == previous || !is_affordable(&snapped) {
            continue;
        }
        let rank = *known_rank.insert(known_rank.map_or_else(|| matrix.rank(), Ok)?);
        let lower = snapped.rank()?;
        if lower < rank {
            return Ok(Some(format!(
                "the rank is {rank}, but {lower} if the entries are rounded fractions, such as {} \
                 for {}; to read them so, {remedy} 1e-{digits}",
                example.to_f64(),
                fractions[example]
            )));
        }
        previous = snapped;
    }
    Ok(None)
}
