//! The two conventions that change the calibration function.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// Which prediction is made when several scores are maximal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ties {
    /// The first (Struminsky et al. 2018, Eq. 1). A prediction that no scores pick does not count.
    #[default]
    First,
    /// Any of them, so that every prediction counts.
    Worst,
}

/// The predictions that the excess task risk is measured against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Baseline {
    /// Every prediction (Struminsky et al. 2018).
    #[default]
    All,
    /// Those that the scores can pick (Osokin et al. 2017).
    Scores,
}

macro_rules! spelled {
    ($type:ty as $argument:literal: $first:ident $first_name:literal, $second:ident $second_name:literal) => {
        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                match name {
                    $first_name => Ok(Self::$first),
                    $second_name => Ok(Self::$second),
                    _ => Err(Error::Invalid(format!(
                        "{} is {:?} or {:?}, not {name:?}",
                        $argument, $first_name, $second_name
                    ))),
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    Self::$first => $first_name,
                    Self::$second => $second_name,
                })
            }
        }
    };
}

spelled!(Ties as "ties": First "first", Worst "worst");
spelled!(Baseline as "baseline": All "all", Scores "scores");
