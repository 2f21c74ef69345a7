//! The claim language. `docs/language.md` describes it, and `docs/development.md` follows a claim
//! through these folders. Each uses only those before it:
//!
//! | Folder | Its job |
//! |---|---|
//! | [`syntax`] | From text to a syntax tree, and errors that point at the text |
//! | [`value`] | Numbers, lists, matrices and the other values |
//! | [`arithmetic`] | The operators and comparisons on values |
//! | [`builtins`] | One record for each built-in function |
//! | [`eval`] | From an expression to its value |
//! | [`translate`] | From a claim about every n to propositions for the prover |
//! | [`verify`] | From a claim to its verdict |

pub(crate) mod arithmetic;
pub(crate) mod builtins;
pub(crate) mod eval;
pub(crate) mod limits;
pub(crate) mod syntax;
pub(crate) mod translate;
pub(crate) mod value;
pub(crate) mod verify;

#[cfg(test)]
mod tests;
