//! The built-in functions.
//!
//! Each is one [`Builtin`] record, in the file of its group. To add one, add a record there: the
//! evaluator, the help, the float cross-check, `certify` and the tests all read it.
//! `calibrex functions --markdown` then gives the new `docs/functions.md`.

mod calibration;
mod call;
mod cross_check;
mod environment;
mod families;
mod files;
mod formats;
mod formulas;
mod hinges;
mod linalg;
mod lists;
pub(crate) mod manual;
mod margins;
mod metric;
mod numbers;
mod random;
mod real;
mod recent;
mod record;
pub(crate) mod setting;
mod sorting;
mod spectrum;
mod table;
mod trees;
mod twin;

pub(crate) use call::Call;
pub(crate) use environment::{Environment, Wanted};
pub(crate) use formulas::gradient;
pub(crate) use recent::RecentSettings;
pub(crate) use record::{Entry, OnGenerator};
pub(crate) use table::{entries, find, is_real_function, names};
