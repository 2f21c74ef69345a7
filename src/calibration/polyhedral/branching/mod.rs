//! A named hinge whose cells are too many to list: branch and bound on the scores.
//!
//! By duality, the excess is the least of Σ weight · slack over some multipliers. The weights are
//! linear in q and the multipliers, the slacks depend on the scores alone, and none is negative
//! ([`model`]). That is not convex in both together. But on a [`region`] of scores each slack has a
//! least value, and with those in place it is a linear program, which bounds the region from below
//! and is exact for a single point ([`relaxation`]). Only that program is averaged over symmetries.
//! Regions are split until no bound is below what single points attain ([`search`]).

mod guess;
mod model;
mod region;
mod relaxation;
mod scan;
mod search;
mod swaps;

pub(super) use model::Model;
pub(super) use search::{admitted, excess, frontier};
