//! Proves claims about real numbers.
//!
//! A claim is proved one comparison at a time. The [`Explorer`] asks about a region, and splits it
//! where the answer varies. A region (`region`, `atoms`, `image`, `slopes`) offers the steps that
//! the checker accepts, and writes them down as they are taken. Two provers choose the steps:
//! `algebra` for rational functions, and `calculus` where there are atoms such as exp(x). At the
//! end the checker reads the whole proof (`writer`), so none of this has to be trusted.

mod algebra;
mod atoms;
mod attempt;
mod calculus;
mod cases;
mod citation;
mod definite;
mod derivation;
mod explorer;
mod floats;
mod formula;
mod image;
pub(crate) mod induction;
mod landscape;
mod point;
mod probe;
mod proof;
mod reading;
mod region;
mod rule;
mod script;
mod signs;
mod slopes;
mod statement;
mod symbols;
mod words;
mod writer;

pub(crate) use citation::cite;
pub(crate) use derivation::Theorem;
pub(crate) use explorer::{Explorer, Role, Standstill};
pub(crate) use landscape::{Landscape, Range};
pub(crate) use point::Point;
pub(crate) use probe::Approach;
pub use proof::ProofStep;
pub(crate) use proof::{Export, Proof};
pub(crate) use symbols::{Primitive, spelt};
