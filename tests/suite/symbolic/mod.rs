//! Claims with `forall`.

mod export;
mod oracle;
mod squares;
mod verdicts;
