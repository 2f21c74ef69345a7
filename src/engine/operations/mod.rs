//! Audits of a named operation on arrays: `calibrex audit --op`.
//!
//! An operation takes the last few axes of each input. The axes before them list its *cases*, and
//! each case is audited alone.

mod agenda;
mod axes;
mod batch;
mod formula;
mod function;
mod operation;
mod parameters;
mod plan;
mod ready;
mod run;
mod search;

pub use operation::Operation;
pub use parameters::Operand;
pub(super) use ready::has_ready_audit;
pub use search::Response;
