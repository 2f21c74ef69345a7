//! Enclosures of exp, log, sin, cos and atan. Each brings its argument near 0, sums a Taylor series
//! on a finer grid, and undoes the reduction, all in intervals.

use super::interval::{Grid, Interval};
use super::*;

/// The extra bits that absorb the rounding errors.
const GUARD: u64 = 48;

pub(super) fn enclose(grid: Grid, function: &str, x: &Interval) -> Checked<Interval> {
    let increasing = match function {
        "exp" => exp,
        "log" => log,
        "atan" => atan,
        _ => return wave(grid, x, usize::from(function == "cos")),
    };
    let low = increasing(grid, &x.0)?;
    Ok(if x.0 == x.1 { low } else { low.hull(increasing(grid, &x.1)?) })
}

type Ratio = fn(u64) -> [u64; 2];

/// The sum of a series whose term k is term k − 1 times y, and times a ratio of at most 1. With
/// |y| ≤ 1/2, all that follows a term is no larger than that term.
fn series(grid: Grid, first: Interval, y: &Interval, ratio: Ratio) -> Checked<Interval> {
    ensure!(y.bits() < grid.0, "a series does not converge");
    let (mut sum, mut term, mut k) = (first.clone(), first, 0);
    while term.bits() > 3 {
        k += 1;
        let [above, below] = ratio(k).map(BigInt::from);
        term = grid.times(&term, y)?.scaled(&above, &below);
        sum = sum.plus(&term);
    }
    Ok(sum.plus(&term.negated().hull(term)))
}

/// How often x must be halved to be below 1/16.
fn halvings(grid: Grid, x: &BigInt) -> u64 {
    (x.bits() + 4).saturating_sub(grid.0)
}

fn exp(grid: Grid, x: &BigInt) -> Checked<Interval> {
    // The integer part of the result takes more bits. Too many of them cannot be paid for.
    let whole = u32::try_from(x.max(&BigInt::ZERO) >> grid.0).map_or(MAX_BITS, u64::from);
    grid.1.products(1, whole, 1)?;
    let halvings = halvings(grid, x);
    let extra = GUARD + halvings + 2 * whole;
    let fine = Grid(grid.0 + extra, grid.1);
    let small = Interval::point(x << (extra - halvings));
    let start = series(fine, fine.one(), &small, |k| [1, k])?;
    Ok((0..halvings).try_fold(start, |y, _| fine.power(&y, 2))?.shifted(0, extra))
}

/// The ratios of the series of atanh z and atan z, with y = z² and y = −z².
const ODD: Ratio = |k| [2 * k - 1, 2 * k + 1];

/// log x = 2 log √x, and log x = 2 atanh((x − 1)/(x + 1)).
fn log(grid: Grid, x: &BigInt) -> Checked<Interval> {
    ensure!(x.is_positive(), "the interval under a log is not positive");
    let fine = Grid(grid.0 + GUARD, grid.1);
    let roots = 2 + u64::from(x.bits().abs_diff(grid.0).max(1).ilog2());
    let x = (0..roots).try_fold(Interval::point(x << GUARD), |x, _| fine.root(&x, 2))?;
    let z = fine.over(&x.minus(&fine.one()), &x.plus(&fine.one()))?;
    Ok(series(fine, z.clone(), &fine.power(&z, 2)?, ODD)?.shifted(roots + 1, GUARD))
}

/// atan x = 2 atan(x / (1 + √(1 + x²))).
fn atan(grid: Grid, x: &BigInt) -> Checked<Interval> {
    let (fine, mut z) = (Grid(grid.0 + GUARD, grid.1), Interval::point(x << GUARD));
    for _ in 0..2 {
        let hypotenuse = fine.root(&fine.power(&z, 2)?.plus(&fine.one()), 2)?;
        z = fine.over(&z, &hypotenuse.plus(&fine.one()))?;
    }
    Ok(series(fine, z.clone(), &fine.power(&z, 2)?.negated(), ODD)?.shifted(2, GUARD))
}

/// sin 2x = 2 sin x cos x, and cos 2x = 1 − 2 sin² x.
fn sin_and_cos(grid: Grid, x: &BigInt) -> Checked<[Interval; 2]> {
    let halvings = halvings(grid, x);
    let extra = GUARD + 3 * halvings;
    let fine = Grid(grid.0 + extra, grid.1);
    let small = Interval::point(x << (extra - halvings));
    let y = fine.power(&small, 2)?.negated();
    let mut sin = series(fine, small, &y, |k| [1, 2 * k * (2 * k + 1)])?;
    let mut cos = series(fine, fine.one(), &y, |k| [1, 2 * k * (2 * k - 1)])?;
    for _ in 0..halvings {
        let twice = sin.shifted(1, 0);
        (sin, cos) = (fine.times(&twice, &cos)?, fine.one().minus(&fine.times(&twice, &sin)?));
    }
    Ok([sin, cos].map(|value| value.shifted(0, extra)))
}

/// sin for 0, and cos for 1. Each turns where the other changes sign, which is once in every π.
/// If it may turn, it strays from its chord by at most an eighth of the squared width.
fn wave(grid: Grid, x: &Interval, which: usize) -> Checked<Interval> {
    let (low, high) = (sin_and_cos(grid, &x.0)?, sin_and_cos(grid, &x.1)?);
    let [range, other] = [which, 1 - which].map(|at| low[at].clone().hull(high[at].clone()));
    let (width, one) = (&x.1 - &x.0, grid.one().0);
    let may_turn = width > 3 * &one || other.0.is_negative() && other.1.is_positive();
    let width = Interval::point(if may_turn { width } else { BigInt::ZERO });
    let stray = grid.power(&width, 2)?.shifted(0, 3).1;
    Ok(Interval((range.0 - &stray).max(-&one), (range.1 + stray).min(one)))
}
