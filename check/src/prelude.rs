//! What nearly every module needs: numbers, limits, the reader, and the means to reject.

pub(super) use std::collections::{BTreeMap, BTreeSet, HashMap};

pub(super) use num_bigint::BigInt;
pub(super) use num_integer::Integer;
pub(super) use num_rational::{BigRational, BigRational as Number};
pub(super) use num_traits::{One, Signed, Zero};

pub(super) use super::limits::*;
pub(super) use super::reader::{Reader, unexpected};
pub(super) use super::rejection::{Checked, check_limit, ensure, fault};
pub(super) use super::work::{Work, same};
