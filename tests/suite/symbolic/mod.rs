//! Claims with `forall`.

mod export;
mod oracle;
mod verdicts;
