//! Claims about every n: those with an endless `for`, and those that use one as a lemma.

mod decide;
mod estimates;
mod far;
mod proving;
mod search;
mod trier;

pub(super) use decide::{Decision, decide};
pub(crate) use search::Progress;
