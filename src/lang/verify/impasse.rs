//! What stood in the way of a proof.

use super::claim::Claim;
use crate::lang::syntax::Span;
use crate::prove::Standstill;

pub(crate) struct Impasse {
    /// The part of the claim at which the proof stopped, as it was written, and its line.
    pub(crate) part: String,
    pub(crate) line: usize,
    pub(crate) standstill: Standstill,
}

impl Impasse {
    pub(super) fn new(claim: &Claim, span: Span, standstill: Standstill) -> Self {
        let source = &claim.module.source;
        Self { part: source.quote(span), line: source.position(span).0, standstill }
    }
}
