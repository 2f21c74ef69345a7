//! Finds proofs of propositions.

use std::cell::RefCell;
use std::sync::Arc;

use super::estimate::Assignment;
use super::proposition::{Established, Instance, Proposition};
use crate::Result;
use crate::prove::citation::Functions;
use crate::prove::explorer::Explorer;

/// It keeps its lemmas and its allowance from one proposition to the next.
pub(crate) struct Inductor<'a> {
    explorer: &'a RefCell<Explorer>,
    functions: Functions<'a>,
}

impl<'a> Inductor<'a> {
    /// The explorer is overwritten, and the functions must compute in it.
    pub(crate) fn new(explorer: &'a RefCell<Explorer>, functions: Functions<'a>) -> Self {
        Self { explorer, functions }
    }

    /// A proof that the checker has accepted. The hints may be cited in it.
    pub(crate) fn prove(
        &mut self,
        proposition: &Proposition,
        hints: &[Instance],
    ) -> Result<Option<Arc<Established>>> {
        let _ = (self.explorer, self.functions, proposition, hints);
        Ok(None)
    }

    /// A point that may be too far out to evaluate, with a proof that the hypotheses hold there and
    /// the goal fails.
    pub(crate) fn refute(
        &mut self,
        proposition: &Proposition,
    ) -> Result<Option<(Assignment, Arc<Established>)>> {
        let _ = proposition;
        Ok(None)
    }
}
