//! Why an attempt at a proof has failed.

use super::quantity::Quantity;
use crate::{Error, control};

#[derive(Clone, Debug)]
pub(super) enum Setback {
    Stuck,
    /// The prover for real numbers has tried all that it has.
    Exhausted,
    /// It is false, at least if the integers and the series may have any real values.
    Refuted,
    /// The way to go on depends on whether this linear form in whole variables is negative.
    Depends(Quantity),
}

pub(super) type Attempted<T> = Result<T, Setback>;

/// A stop or a bug is reported by the next poll.
impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        control::unless_bug::<()>(Err(error));
        Self::Stuck
    }
}

pub(super) trait OrStuck<T> {
    fn or_stuck(self) -> Attempted<T>;
}

impl<T> OrStuck<T> for Option<T> {
    fn or_stuck(self) -> Attempted<T> {
        self.ok_or(Setback::Stuck)
    }
}

impl OrStuck<()> for bool {
    fn or_stuck(self) -> Attempted<()> {
        self.then_some(()).or_stuck()
    }
}

/// The result of an attempt that is free to fail. A need for cases is passed on.
pub(super) fn optional<T>(attempt: Attempted<T>) -> Attempted<Option<T>> {
    match attempt {
        Err(Setback::Stuck | Setback::Exhausted | Setback::Refuted) => Ok(None),
        other => other.map(Some),
    }
}
