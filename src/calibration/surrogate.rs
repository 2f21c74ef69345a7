//! The surrogate losses that a setting can use.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::formula::Formula;
use crate::error::require;
use crate::polyhedral::Polyhedral;
use crate::{Error, Rational, Result};

/// The loss Φ(f, y) that is minimised in place of the task loss.
///
/// Each but `Custom` and `Formula` has a name, which it is parsed from and written as, such as
/// `quadratic` or `crammer_singer`. A parameter follows in brackets, as in `focal(2)`, and may be
/// left out. Below, p is the softmax of f.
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
    /// Any surrogate of your own.
    Formula(Formula),
    /// −log p_y. On restricted scores it is the objective of a conditional random field.
    CrossEntropy,
    /// The loss whose gradient is sparsemax(f) − e_y (Martins and Astudillo 2016).
    Sparsemax,
    /// Σ_{c≠y} exp(f_c − f_y).
    SumExponential,
    /// softplus(−f_y) + Σ_{c≠y} softplus(f_c).
    OneVsAllLogistic,
    /// Cross-entropy against a target that spreads this share, from 0 to 1, evenly over the classes.
    /// By default it is 1/10.
    LabelSmoothing(Rational),
    /// −(1 − p_y)^γ log p_y, for this γ ≥ 0 (Lin et al. 2017). By default it is 2.
    Focal(Rational),
    /// (1 − p_y^a) / a, for this a above 0 and up to 1 (Zhang and Sabuncu 2018). By default it is 7/10.
    GeneralizedCrossEntropy(Rational),
}

impl Surrogate {
    /// Those that have names, with their default parameters.
    pub(crate) fn named() -> [Self; 11] {
        [
            Self::Quadratic,
            Self::CrossEntropy,
            Self::Sparsemax,
            Self::SumExponential,
            Self::OneVsAllLogistic,
            Self::LabelSmoothing(Rational::new(1, 10)),
            Self::Focal(2.into()),
            Self::GeneralizedCrossEntropy(Rational::new(7, 10)),
            Self::CrammerSinger,
            Self::WestonWatkins,
            Self::LeeLinWahba,
        ]
    }

    fn name(&self) -> &str {
        match self {
            Self::Quadratic => "quadratic",
            Self::CrammerSinger => "crammer_singer",
            Self::WestonWatkins => "weston_watkins",
            Self::LeeLinWahba => "lee_lin_wahba",
            Self::Custom(_) => "custom",
            Self::Formula(formula) => formula.name(),
            Self::CrossEntropy => "cross_entropy",
            Self::Sparsemax => "sparsemax",
            Self::SumExponential => "sum_exponential",
            Self::OneVsAllLogistic => "one_vs_all_logistic",
            Self::LabelSmoothing(_) => "label_smoothing",
            Self::Focal(_) => "focal",
            Self::GeneralizedCrossEntropy(_) => "generalized_cross_entropy",
        }
    }

    fn with_parameter(self, parameter: Rational) -> Result<Self> {
        let surrogate = match self {
            Self::LabelSmoothing(_) => Self::LabelSmoothing(parameter),
            Self::Focal(_) => Self::Focal(parameter),
            Self::GeneralizedCrossEntropy(_) => Self::GeneralizedCrossEntropy(parameter),
            _ => return Err(Error::Invalid(format!("{self} takes no parameter"))),
        };
        surrogate.check_parameter().map(|()| surrogate)
    }

    pub(super) fn check_parameter(&self) -> Result<()> {
        let (is_in_range, range) = match self {
            Self::LabelSmoothing(share) => {
                (!share.is_negative() && *share <= Rational::ONE, "from 0 to 1")
            }
            Self::Focal(gamma) => (!gamma.is_negative(), "0 or more"),
            Self::GeneralizedCrossEntropy(power) => {
                (power.is_positive() && *power <= Rational::ONE, "above 0 and at most 1")
            }
            _ => return Ok(()),
        };
        require!(is_in_range, "the parameter of {self} must be {range}");
        Ok(())
    }

    /// Whether it is piecewise linear.
    pub(crate) fn is_polyhedral(&self) -> bool {
        *self != Self::Quadratic && !self.is_smooth()
    }

    /// Whether it is neither piecewise linear nor the built-in quadratic.
    pub(crate) fn is_smooth(&self) -> bool {
        match self {
            Self::Formula(formula) => !formula.graph().is_piecewise_linear(),
            Self::Quadratic
            | Self::CrammerSinger
            | Self::WestonWatkins
            | Self::LeeLinWahba
            | Self::Custom(_) => false,
            _ => true,
        }
    }
}

impl FromStr for Surrogate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
        let name = call.map_or(text, |(name, _)| name);
        let named = Self::named();
        let surrogate =
            named.iter().find(|surrogate| surrogate.name() == name).ok_or_else(|| {
                let names = named.iter().map(Self::name).format(", ");
                Error::Invalid(format!("surrogate is one of {names:?}, not {text:?}"))
            })?;
        match call {
            Some((_, parameter)) => surrogate.clone().with_parameter(parameter.trim().parse()?),
            None => Ok(surrogate.clone()),
        }
    }
}

impl fmt::Display for Surrogate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LabelSmoothing(parameter)
            | Self::Focal(parameter)
            | Self::GeneralizedCrossEntropy(parameter) => {
                f.pad(&format!("{}({parameter})", self.name()))
            }
            _ => f.pad(self.name()),
        }
    }
}
