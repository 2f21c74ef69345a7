//! Guesses in floating point: of optimal bases, of dual bounds, and of the order of the pairs.
//!
//! Nothing here decides an answer. A guess may be wrong, or NaN, and then only costs time.

mod pair;
mod sketch;
mod tableau;

pub(super) use pair::{Direction, Estimate, Hints, PairGuess, highest_intercept};
pub(super) use sketch::Sketch;
