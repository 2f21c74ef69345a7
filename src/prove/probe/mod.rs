//! Looks at a region in floating point. What it sees is a guess, until it is confirmed exactly.

mod closest;
mod conditions;
mod samples;
mod search;

pub(crate) use closest::Approach;
pub(super) use closest::closest;
pub(super) use samples::{samples, seems};
pub(super) use search::{Sighting, search};
