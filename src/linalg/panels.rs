//! The inner loop of every large product: a tile of sums of doubles, kept in registers.

use std::ops::Range;

use multiversion::target::match_target;
use rayon::prelude::*;

pub(super) const TILE_ROWS: usize = 6;
pub(super) const TILE_COLS: usize = 32;
/// The rows that one thread multiplies at a time. Their panels stay in its cache.
pub(super) const BLOCK_ROWS: usize = 8 * TILE_ROWS;

pub(super) type Tile = [[f64; TILE_COLS]; TILE_ROWS];

/// `WIDTH` rows of a left factor, or columns of a right one, interleaved.
pub(super) struct Panel<const WIDTH: usize> {
    steps: Vec<[f64; WIDTH]>,
    /// The steps outside this range are all zeros.
    busy: Range<usize>,
}

impl<const WIDTH: usize> Panel<WIDTH> {
    /// The panels of some lines, whose entries are `entry(line, step)`. Zeros fill the last one.
    pub(super) fn pack(
        lines: Range<usize>,
        length: usize,
        entry: impl Fn(usize, usize) -> f64 + Sync,
    ) -> Vec<Self> {
        let panel = |first: usize| {
            let mut steps = vec![[0.0; WIDTH]; length];
            for (step, lanes) in steps.iter_mut().enumerate() {
                for (lane, line) in lanes.iter_mut().zip(first..lines.end) {
                    *lane = entry(line, step);
                }
            }
            let is_busy = |lanes: &[f64; WIDTH]| lanes.iter().any(|&lane| lane != 0.0);
            let start = steps.iter().position(is_busy).unwrap_or(0);
            let end = steps.iter().rposition(is_busy).map_or(0, |last| last + 1);
            Self { steps, busy: start..end }
        };
        lines.clone().into_par_iter().step_by(WIDTH).with_min_len(8).map(panel).collect()
    }
}

impl Panel<TILE_ROWS> {
    /// The sums of products over some steps, unless every term is zero.
    pub(super) fn times(&self, right: &Panel<TILE_COLS>, steps: Range<usize>) -> Option<Tile> {
        let start = steps.start.max(self.busy.start).max(right.busy.start);
        let end = steps.end.min(self.busy.end).min(right.busy.end);
        (start < end).then(|| tile(&self.steps[start..end], &right.steps[start..end]))
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+fma", "x86_64+avx2+fma"))]
fn tile(left: &[[f64; TILE_ROWS]], right: &[[f64; TILE_COLS]]) -> Tile {
    match_target! {
        "x86_64+avx512f" => by_strips::<32, true>(left, right),
        "x86_64+fma" | "aarch64+neon" => by_strips::<8, true>(left, right),
        _ => by_strips::<4, false>(left, right),
    }
}

/// A tile, in strips of as many columns as the registers hold.
#[inline(always)]
fn by_strips<const WIDTH: usize, const IS_FUSED: bool>(
    left: &[[f64; TILE_ROWS]],
    right: &[[f64; TILE_COLS]],
) -> Tile {
    let mut tile = [[0.0; TILE_COLS]; TILE_ROWS];
    for strip in 0..TILE_COLS / WIDTH {
        let mut sums = [[0.0; WIDTH]; TILE_ROWS];
        for (left, right) in left.iter().zip(right) {
            let right = &right.as_chunks::<WIDTH>().0[strip];
            // A loop over the rows would keep the sums in memory.
            macro_rules! rows {
                ($($row:literal)+) => {$(
                    for col in 0..WIDTH {
                        sums[$row][col] = match IS_FUSED {
                            true => left[$row].mul_add(right[col], sums[$row][col]),
                            false => left[$row] * right[col] + sums[$row][col],
                        };
                    }
                )+};
            }
            rows!(0 1 2 3 4 5);
        }
        for row in 0..TILE_ROWS {
            tile[row].as_chunks_mut::<WIDTH>().0[strip] = sums[row];
        }
    }
    tile
}
