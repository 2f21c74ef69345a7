//! The one door to the claim language and to all that the command does.
//!
//! ```
//! use calibrex::claim::Verdict;
//! use calibrex::{Engine, Rational};
//!
//! let engine = Engine::new();
//!
//! // Evaluate, with values of your own.
//! let loss = vec![vec![0, 1], vec![3, 0]];
//! let rank = engine.eval_with("rank(L)", [("L", loss.into())])?;
//! assert_eq!(rank.value.to_rational()?, Rational::from(2));
//!
//! // Verify, and read the counterexample.
//! let claims = engine.parse("example.claim", "claim small  for n in 1..9  check n^2 < 20")?;
//! let verification = engine.verify(&claims);
//! let report = verification.findings[0].result.clone()?;
//! assert_eq!(report.verdict(), Verdict::Refuted);
//! let (name, value) = &report.counterexample().unwrap().case[0];
//! assert_eq!(format!("{name} = {value}"), "n = 5");
//!
//! // Certify.
//! assert_eq!(engine.certify("rank(map_loss(4))")?.value.statement(), "rank(map_loss(4)) = 9");
//! # Ok::<(), calibrex::claim::Diagnostic>(())
//! ```

mod claims;
mod core;
mod expressions;
mod functions;
#[cfg(feature = "cli")]
mod named;
mod operations;
mod schedule;
#[cfg(feature = "cli")]
mod subject;

pub use self::core::Engine;
pub use self::functions::OwnFunctions;
pub use self::operations::Operation;
pub use crate::prove::ProofStep;
pub use crate::report::{Answer, Counterexample, Finding, Value, Verification};

// What is hidden serves the command and the Python package, and may change in any release.
#[doc(hidden)]
pub use self::functions::{Description, Form};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use self::named::Named;
#[doc(hidden)]
pub use self::operations::{Operand, Response};
#[doc(hidden)]
pub use crate::report::ValueKind;
