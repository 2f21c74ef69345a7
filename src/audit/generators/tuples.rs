//! A tuple of generators is a generator of tuples.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::generator::{ATTEMPTS, Generator, with_moved_floats};
use super::moves::{cancel_product, near_one, negligible, ordinary, sign};
use super::shortening::shortened;

/// About the most small inputs that a tuple has.
const SMALL_TUPLES: f64 = 260.0;

/// Makes floats that were drawn apart depend on each other. There must be at least two.
///
/// Independent draws from the whole range are almost never of one size, and never cancel.
fn relate(floats: &mut [f64], rng: &mut Rng) {
    let remoteness = |float: &f64| if *float == 0.0 { 0.0 } else { float.abs().ln().abs() };
    let most_remote = floats.iter().copied().max_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    let size = most_remote.filter(|_| rng.bool()).unwrap_or(floats[0]);
    let family = rng.u8(..6);
    for float in &mut *floats {
        // Keeping the signs keeps most floats in the range of their generator.
        *float = match family {
            0..3 => ordinary(rng),
            3 | 4 => size * (0.25 + rng.f64()),
            _ => *float,
        }
        .copysign(*float);
    }
    match rng.u8(..10) {
        0..3 if floats.len() > 2 => cancel_product(floats, rng),
        // One float, or each of the second half, is about as large as an earlier one.
        3 | 4 => {
            let half = floats.len() / 2;
            let at = rng.usize(1..floats.len());
            let places = if rng.bool() {
                vec![(rng.usize(..at), at)]
            } else {
                (0..half).zip(half..).collect()
            };
            for (from, to) in places {
                floats[to] =
                    sign(rng) * floats[from] * if rng.bool() { 1.0 } else { near_one(rng) };
            }
        }
        // One float is lost beside the others, or dwarfs them.
        5 => floats[rng.usize(..floats.len())] *= (70.0 * sign(rng) * rng.f64()).exp2(),
        // Three times a float often lies half-way between two others. A tiny term breaks the tie.
        6..9 if floats.len() > 2 => {
            let tiny = if rng.bool() { floats.len() - 1 } else { rng.usize(..floats.len()) };
            let short = (tiny + rng.usize(1..floats.len())) % floats.len();
            floats[short] = 3_f64.copysign(floats[short]);
            floats[tiny] *= negligible(rng);
        }
        _ => {}
    }
}

/// Mostly, the input with its floats related to each other.
fn correlated<G: Generator>(generator: &G, input: G::Input, rng: &mut Rng) -> G::Input {
    let floats = generator.floats(&input);
    let attempts = if floats.len() < 2 || rng.u8(..3) == 0 { 0 } else { ATTEMPTS };
    let related = (0..attempts).find_map(|_| {
        let mut floats = floats.clone();
        relate(&mut floats, rng);
        generator.with_floats(&input, &floats)
    });
    related.unwrap_or(input)
}

macro_rules! tuple {
    ($($part:ident $at:tt),+) => {
        /// Each part comes from its generator. Most hard inputs have parts that are related: of one
        /// size, nearly equal, or such that one nearly cancels a product of others.
        impl<$($part: Generator),+> Generator for ($($part,)+) {
            type Input = ($($part::Input,)+);

            fn small(&self) -> Vec<Self::Input> {
                let each = SMALL_TUPLES.powf(1.0 / [$($at),+].len() as f64) as usize;
                iproduct!($(self.$at.small().into_iter().take(each)),+).collect()
            }

            fn hard(&self, seed: u64) -> Self::Input {
                let rng = &mut Rng::with_seed(seed);
                correlated(self, ($(self.$at.hard(rng.u64(..)),)+), rng)
            }

            fn simpler(&self, input: &Self::Input) -> Vec<Self::Input> {
                let mut inputs = Vec::new();
                $(for part in self.$at.simpler(&input.$at) {
                    inputs.push_mut(input.clone()).$at = part;
                })+
                inputs.extend(shortened(self, input));
                inputs.into_iter().unique_by(|input| format!("{input:?}")).collect()
            }

            fn floats(&self, input: &Self::Input) -> Vec<f64> {
                [$(self.$at.floats(&input.$at)),+].concat()
            }

            fn with_floats(&self, input: &Self::Input, mut floats: &[f64]) -> Option<Self::Input> {
                Some(($(match floats.split_off(..self.$at.floats(&input.$at).len())? {
                    [] => input.$at.clone(),
                    own => self.$at.with_floats(&input.$at, own)?,
                },)+))
            }

            fn nearby(&self, input: &Self::Input, seed: u64) -> Option<Self::Input> {
                let rng = &mut Rng::with_seed(seed);
                let mut moved = input.clone();
                let chosen = rng.usize(..2 * [$($at),+].len());
                $(if chosen == $at && let Some(part) = self.$at.nearby(&input.$at, rng.u64(..)) {
                    moved.$at = part;
                    return Some(moved);
                })+
                with_moved_floats(self, input, rng)
            }
        }
    };
}
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
