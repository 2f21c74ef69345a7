//! An audit that is ready to run.

use itertools::Itertools;

use super::batch::{Batch, spell};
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

impl Plan<'_> {
    /// The results in the shapes that are due, or else why one does not fit.
    pub(super) fn fit(&self, got: &[SavedFloats]) -> Result<Vec<SavedFloats>, String> {
        let batch = &self.batch;
        let fit = |(due, got): (&Due, _)| due.fit(batch, got).ok_or_else(|| due.misfit(batch, got));
        self.results.iter().zip_eq(got).map(fit).collect()
    }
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

    fn misfit(&self, batch: &Batch, got: &SavedFloats) -> String {
        let due = match self {
            Self::Shape(own) => spell(&[batch.shape(), own].concat()),
            Self::Axes(_) | Self::Unknown => {
                format!("one that starts with {}", spell(batch.shape()))
            }
        };
        format!("the result has the shape {}, where {due} is due", spell(got.shape()))
    }
}
