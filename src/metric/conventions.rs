//! The choices on which implementations of one metric differ.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::scalar::Scalar;
use crate::error::require;
use crate::{Error, Limit, Rational, Result};

const GAIN_EXPONENT: Limit = Limit::new("a label under exponential gain", 1023);

/// Declares a convention, whose first choice is the default, with the names that text uses.
macro_rules! convention {
    ($(#[$doc:meta])+ $type:ident $argument:literal {
        $($(#[$choice_doc:meta])+ $choice:ident $name:literal,)+
    }) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            #[default]
            $($(#[$choice_doc])+ $choice,)+
        }

        impl $type {
            pub(crate) const ALL: &[Self] = &[$(Self::$choice),+];
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$choice => $name,)+
                })
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                Self::ALL.iter().copied().find(|choice| choice.to_string() == text).ok_or_else(|| {
                    let names = [$($name),+].iter().format(", ");
                    Error::Invalid(format!("`{}` is one of {names:?}, not {text:?}", $argument))
                })
            }
        }
    };
}

convention! {
    /// How items with equal scores are ranked.
    Ties "ties" {
        /// They pass one threshold together, as in scikit-learn, and a cut-off among them moves to
        /// the last of them. For AUC and NDCG this is the same as `Mean`.
        Threshold "threshold",
        /// The metric's mean over all their orders.
        Mean "mean",
        /// The earlier item ranks first, as a stable sort has it.
        First "first",
        /// The later item ranks first, as an increasing stable sort has it when reversed.
        Last "last",
        /// The item with the higher label ranks first.
        Best "best",
        /// The item with the lower label ranks first.
        Worst "worst",
    }
}

convention! {
    /// What the sum of precisions down to k is divided by.
    Denominator "denominator" {
        /// The number of relevant items.
        Relevant "relevant",
        /// That number or k, whichever is less.
        Capped "capped",
        /// The number of relevant items down to k. With none there, the value is 0.
        Hits "hits",
    }
}

convention! {
    /// What an item adds to the DCG before its discount.
    Gain "gain" {
        /// Its label.
        Linear "linear",
        /// 2^label − 1, for a label that is an integer.
        Exponential "exponential",
    }
}

convention! {
    /// The value where the definition gives 0/0: no item is relevant or, for AUC, every item is.
    Undefined "undefined" {
        /// There is none, and an audit accepts no result.
        Refuse "refuse",
        /// There is none, and an audit expects NaN.
        Nan "nan",
        /// It is 0.
        Zero "zero",
        /// It is 1.
        One "one",
    }
}

impl Gain {
    pub(super) fn apply(self, labels: &[impl Scalar]) -> Result<Vec<Rational>> {
        let gain = |(item, label): (usize, Result<Rational>)| {
            let label = label.map_err(|error| Error::Invalid(format!("gain {item}: {error}")))?;
            require!(!label.is_negative(), "gain {item} is {label}, and must not be negative");
            if self == Self::Linear {
                return Ok(label);
            }
            require!(
                label.is_integer(),
                "exponential gain needs integers, but gain {item} is {label}"
            );
            let exponent = label.to_i64().unwrap_or(i64::MAX);
            GAIN_EXPONENT.check(exponent)?;
            Ok(Rational::power_of_two(exponent) - Rational::ONE)
        };
        labels.iter().map(|label| label.exact()).enumerate().map(gain).collect()
    }
}

impl Undefined {
    pub(crate) fn value(self) -> Option<Rational> {
        match self {
            Self::Refuse | Self::Nan => None,
            Self::Zero => Some(Rational::ZERO),
            Self::One => Some(Rational::ONE),
        }
    }
}
