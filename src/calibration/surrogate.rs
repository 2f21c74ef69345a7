//! The surrogate losses that a setting can use.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::error::require;
use crate::polyhedral::Polyhedral;
use crate::{Error, Limit, Matrix, Rational, Result};

const LABELS: Limit = Limit::new("the labels of a hinge's calibration", 16);
const CRAMMER_SINGER: Limit = Limit::new("labels × score dimensions for crammer_singer", 64);
const WESTON_WATKINS: Limit = Limit::new("labels × score dimensions for weston_watkins", 24);
const WESTON_WATKINS_ON_FEW_VALUES: Limit =
    Limit::new("labels × score dimensions for weston_watkins on a loss with few values", 30);
const LEE_LIN_WAHBA: Limit = Limit::new("labels × score dimensions for lee_lin_wahba", 132);

/// The loss Φ(f, y) that is minimised in place of the task loss.
///
/// Each but `Custom` has a name, which it is parsed from and written as: `quadratic`,
/// `crammer_singer`, `weston_watkins` and `lee_lin_wahba`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surrogate {
    /// ‖f + L(:,y)‖² / 2k (Struminsky et al. 2018, Eq. 11).
    #[default]
    Quadratic,
    /// [`Polyhedral::crammer_singer`] for the setting's loss: the structured hinge.
    CrammerSinger,
    /// [`Polyhedral::weston_watkins`] for the setting's loss.
    WestonWatkins,
    /// [`Polyhedral::lee_lin_wahba`] for the setting's loss.
    LeeLinWahba,
    /// A polyhedral surrogate of your own.
    Custom(Polyhedral),
}

impl Surrogate {
    const NAMED: [Self; 4] =
        [Self::Quadratic, Self::CrammerSinger, Self::WestonWatkins, Self::LeeLinWahba];

    fn name(&self) -> &'static str {
        match self {
            Self::Quadratic => "quadratic",
            Self::CrammerSinger => "crammer_singer",
            Self::WestonWatkins => "weston_watkins",
            Self::LeeLinWahba => "lee_lin_wahba",
            Self::Custom(_) => "custom",
        }
    }

    /// Refuses a hinge whose cells would be too many to list. The dimensions of the scores are
    /// counted without the constant, which changes no prediction.
    pub(super) fn check_reach(&self, loss: &Matrix, scores: &Matrix) -> Result<()> {
        LABELS.check(loss.cols())?;
        // With few values, as in the 0-1 and ordinal losses, most of the cells coincide.
        let has_more_values_than = |count| loss.entries().unique().nth(count).is_some();
        let limit = match self {
            Self::CrammerSinger if has_more_values_than(2) => CRAMMER_SINGER,
            Self::WestonWatkins if has_more_values_than(loss.cols()) => WESTON_WATKINS,
            Self::WestonWatkins => WESTON_WATKINS_ON_FEW_VALUES,
            Self::LeeLinWahba => LEE_LIN_WAHBA,
            Self::CrammerSinger | Self::Quadratic | Self::Custom(_) => return Ok(()),
        };
        let constant = Matrix::from_column(&vec![Rational::ONE; scores.rows()])?;
        limit.check_product([loss.cols(), scores.hcat(&constant)?.rank()? - 1])
    }

    /// The surrogate's terms for this loss.
    pub(crate) fn polyhedral(&self, loss: &Matrix) -> Result<Polyhedral> {
        match self {
            Self::Quadratic => Err(Error::Invalid("the quadratic surrogate is no hinge".into())),
            Self::CrammerSinger => Polyhedral::crammer_singer(loss),
            Self::WestonWatkins => Polyhedral::weston_watkins(loss),
            Self::LeeLinWahba => Polyhedral::lee_lin_wahba(loss),
            Self::Custom(surrogate) => {
                let (predictions, labels) = surrogate.shape();
                require!(
                    (predictions, labels) == (loss.rows(), loss.cols()),
                    Shape: "the surrogate is for a {predictions}×{labels} loss, and this one is {}", loss.shape()
                );
                Ok(surrogate.clone())
            }
        }
    }
}

impl FromStr for Surrogate {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::NAMED.into_iter().find(|surrogate| surrogate.name() == name).ok_or_else(|| {
            let names = Self::NAMED.iter().map(Self::name).collect_vec();
            Error::Invalid(format!(
                "surrogate is one of {:?}, not {name:?}",
                names.iter().format(", ")
            ))
        })
    }
}

impl fmt::Display for Surrogate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
