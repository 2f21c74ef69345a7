//! The outcome of a claim, with its grounds.

use super::claim::Claim;
use super::walk::{Halt, Walk};
use crate::Error;
use crate::lang::eval::{Bindings, Blame};
use crate::lang::syntax::{Located, Span};
use crate::prove::Standstill;

pub(crate) enum Ruling {
    Proved,
    Verified,
    Refuted(Box<Refutation>),
    Undecided(String, Option<Box<Impasse>>),
}

impl Ruling {
    pub(super) fn undecided(reason: String) -> Self {
        Self::Undecided(reason, None)
    }
}

pub(crate) struct Refutation {
    /// The claim's `for` and `forall` variables.
    pub(crate) case: Bindings,
    /// The point in words, if a variable is irrational there.
    pub(crate) root: Option<String>,
    pub(crate) check: String,
    pub(crate) line: usize,
    pub(crate) blame: Blame,
    /// Whether some earlier case of an endless `for` is not known to hold.
    pub(crate) may_follow_others: bool,
    /// Whether a proof shows that the case fails, and it was not evaluated.
    pub(crate) by_proof: bool,
}

impl Refutation {
    pub(super) fn new(walk: &Walk, blame: Blame) -> Self {
        Self::of(walk.claim, walk.case.clone(), blame)
    }

    pub(super) fn of(claim: &Claim, case: Bindings, blame: Blame) -> Self {
        let source = &claim.module.source;
        let check = source.quote(blame.span);
        Self {
            case,
            root: None,
            check,
            line: source.position(blame.span).0,
            blame,
            may_follow_others: false,
            by_proof: false,
        }
    }

    /// Puts a description of the point in the place of all that depends on it.
    pub(super) fn at_root(mut self, description: String) -> Self {
        self.case.retain(|(_, value)| !value.is_symbolic());
        self.blame.bindings.retain(|(_, value)| !value.is_symbolic());
        self.blame.sides = None;
        Self { root: Some(description), ..self }
    }
}

/// What stood in the way of a proof.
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

/// The outcome of a walk that halted on plain numbers.
pub(super) fn halted(walk: &Walk, halt: Halt) -> Located<Ruling> {
    match halt {
        Halt::Fails(blame) => Ok(Ruling::Refuted(Refutation::new(walk, *blame).into())),
        Halt::Error(error) => match error.cause() {
            Error::Undecided(reason) => Ok(Ruling::undecided(format!("{reason}{}", walk.place()))),
            _ => Err(error.with_note(format!(
                "in the claim `{}`{}",
                walk.claim.name(),
                walk.place()
            ))),
        },
    }
}
