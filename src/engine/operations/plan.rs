//! An audit that is ready to run.

use super::batch::Batch;
use crate::audit::{Report, SavedFloats};
use crate::lang::builtins::Environment;
use crate::lang::syntax::Located;

/// Audits one case, from its part of each input and of each result.
type Audit<'a> =
    dyn Fn(&Environment, &[SavedFloats], &[SavedFloats]) -> Located<Report> + Sync + 'a;

pub(super) struct Plan<'a> {
    pub(super) batch: Batch,
    /// What one case should give, for each result.
    pub(super) results: Vec<Due>,
    /// How a case is judged, in words, where there is a choice.
    pub(super) manner: Option<&'static str>,
    pub(super) audit: Box<Audit<'a>>,
}

/// What is known beforehand of the result of one case.
#[derive(Clone)]
pub(super) enum Due {
    Shape(Vec<usize>),
    /// The audit of each case checks their lengths.
    Axes(usize),
    /// No case has a value.
    Unknown,
}

impl Due {
    /// The results of all the cases of a batch, if `got` has the shape for them.
    pub(super) fn fit(&self, batch: &Batch, got: &SavedFloats) -> Option<SavedFloats> {
        let leading = batch.shape();
        let axes = match self {
            Self::Shape(shape) => shape.len(),
            Self::Axes(axes) => *axes,
            Self::Unknown => 0,
        };
        let got = match leading.len() + axes {
            0 => got.as_number().unwrap_or_else(|| got.squeezed_to(0)),
            all => got.squeezed_to(all),
        };
        let own = got.shape().strip_prefix(leading)?;
        let fits = match self {
            Self::Shape(shape) => own == shape,
            Self::Axes(_) | Self::Unknown => true,
        };
        fits.then_some(got)
    }
}
