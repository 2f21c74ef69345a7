//! The loss and the scores that `analyze` is given as text: a file's name, or an expression.

use std::path::Path;

use itertools::Either;

use super::core::Engine;
use crate::analysis::Request;
use crate::io::{self, Loaded};
use crate::lang::syntax::Diagnostic;
use crate::loss::Loss;
use crate::report::Answer;

/// The text as a path, unless it is an expression: that has a bracket, and no file ending.
fn as_path(text: &str) -> Option<&Path> {
    let path = Path::new(text);
    let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
    let has_ending = !ending.is_empty() && ending.chars().all(char::is_alphabetic);
    (path.exists() || has_ending || !text.contains(['(', '['])).then_some(path)
}

#[doc(hidden)]
impl Engine {
    /// What [`analyze`](Self::analyze) needs, for a loss or a tree.
    pub fn subject(
        &self,
        text: &str,
        options: &io::Options,
    ) -> Result<Answer<Request>, Diagnostic> {
        let Some(path) = as_path(text) else { return self.request(text) };
        self.run(|| {
            let Loaded { value, warnings } = io::load_either(path, options)?;
            let value = match value {
                Either::Left(table) => Request::new(table.into_loss()?),
                Either::Right(tree) => Request::for_tree(tree)?,
            };
            Ok(Answer { value, warnings })
        })
    }

    /// A matrix with its names.
    pub fn scores(&self, text: &str, options: &io::Options) -> Result<Answer<Loss>, Diagnostic> {
        self.run(|| {
            let Some(path) = as_path(text) else {
                let Answer { value, warnings } = self.eval(text)?;
                return Ok(Answer { value: value.to_loss()?, warnings });
            };
            let Loaded { value, warnings } = io::load(path, options)?;
            Ok(Answer { value: value.into_named()?, warnings })
        })
    }
}
