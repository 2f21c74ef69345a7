//! A claim that has been read.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::lang::eval::read_module;
use crate::lang::syntax::{Located, Module, Source, Statement};

/// One claim, with the definitions of its file. Cloning it is cheap.
#[derive(Clone)]
pub struct Claim {
    pub(super) module: Arc<Module>,
    index: usize,
}

/// The claims of the file `name`, if it could be read.
pub(crate) fn claims_in(name: &str, source: crate::Result<Source>) -> Located<Vec<Claim>> {
    let module = Arc::new(read_module(name, source)?);
    Ok((0..module.statements.len()).map(|index| Claim { module: module.clone(), index }).collect())
}

impl Claim {
    pub(super) fn statement(&self) -> &Statement {
        &self.module.statements[self.index]
    }

    /// The name after `claim`.
    pub fn name(&self) -> &str {
        &self.statement().name.text
    }

    /// The path of its file.
    pub fn file(&self) -> &str {
        &self.module.source.name
    }

    /// The string after its name.
    pub fn title(&self) -> Option<&str> {
        self.statement().title.as_deref()
    }

    /// What its `source` clauses say.
    pub fn citation(&self) -> Option<&str> {
        self.statement().citation.as_deref()
    }

    /// Whether it says `expect refuted`.
    pub fn expects_refutation(&self) -> bool {
        self.statement().expects_refutation
    }

    /// Where the relative paths in it start.
    pub(crate) fn folder(&self) -> &Path {
        self.module.source.folder()
    }
}

impl fmt::Debug for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "claim {} in {}", self.name(), self.file())
    }
}
