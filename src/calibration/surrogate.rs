//! The surrogate losses that a setting can use.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// The loss Φ(f, y) that is minimised in place of the task loss.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surrogate {
    /// ‖f + L(:,y)‖² / 2k (Struminsky et al. 2018, Eq. 11).
    #[default]
    Quadratic,
}

impl FromStr for Surrogate {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "quadratic" => Ok(Self::Quadratic),
            _ => Err(Error::Invalid(format!("there is no surrogate named {name:?}"))),
        }
    }
}

impl fmt::Display for Surrogate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("quadratic")
    }
}
