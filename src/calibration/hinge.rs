//! Calibration of polyhedral surrogates.

use super::{Attained, Curve, Setting};
use crate::{Error, Extended, Rational, Result};

/// What a setting computes once for a surrogate other than the quadratic one.
#[derive(Clone)]
pub(super) struct Hinge;

fn unsupported<T>() -> Result<T> {
    Err(Error::Invalid("only the quadratic surrogate is supported".into()))
}

impl Hinge {
    pub(super) fn new(_: &Setting) -> Result<Self> {
        unsupported()
    }

    /// H at a positive ε.
    pub(super) fn calibration(&self, _: &Rational) -> Result<Attained<Extended>> {
        unsupported()
    }

    pub(super) fn level(&self) -> Result<Attained<Rational>> {
        unsupported()
    }

    pub(super) fn curve(&self) -> Result<Curve> {
        unsupported()
    }
}
