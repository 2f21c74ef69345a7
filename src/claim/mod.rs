//! Claim files: statements in a small exact language, and their verdicts.
//!
//! ```
//! use calibrex::claim::{self, Verdict};
//!
//! let text = "claim map_rank  for r in 2..=4  check rank(map_loss(r)) == r * (r + 1) / 2 - 1";
//! let report = claim::parse("example.claim", text)?[0].verify()?;
//! assert_eq!((report.verdict(), report.cases()), (Verdict::Verified, 3));
//! # Ok::<(), claim::Diagnostic>(())
//! ```
//!
//! `docs/language.md` describes the language.

pub(crate) mod builtins;
mod certified;
mod context;
mod diagnostic;
mod eval;
mod expression;
mod floats;
mod limits;
mod report;
mod signature;
mod source;
mod symbolic;
mod syntax;
pub(crate) mod value;
mod verify;

use std::path::Path;
use std::sync::Arc;
use std::{fmt, panic, thread};

pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::suggestion;
pub(crate) use expression::Expression;
pub(crate) use floats::FloatSummary;
pub use report::{Report, Verdict};
pub(crate) use verify::Options;

use context::Progress;
use source::Source;
use syntax::{Module, Statement};

const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/proofs.rs"));

/// One claim, with the definitions of its file. Cloning it is cheap.
#[derive(Clone)]
pub struct Claim {
    module: Arc<Module>,
    index: usize,
}

/// A thread with room for the deepest evaluation that the limits allow.
pub(crate) fn deep_thread() -> thread::Builder {
    thread::Builder::new().stack_size(limits::STACK_BYTES)
}

fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let worker = deep_thread().spawn_scoped(scope, work).expect("a thread can be started");
        worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

fn claims_in(name: &str, source: crate::Result<Source>) -> Result<Vec<Claim>, Diagnostic> {
    let source = source.map_err(|error| match error {
        crate::Error::Invalid(cause) => {
            crate::Error::Invalid(format!("cannot read {name}: {cause}")).into()
        }
        error => Diagnostic::from(error).with_note(format!("in {name}")),
    })?;
    let module = Arc::new(on_deep_stack(|| syntax::parse_file(source))?);
    Ok((0..module.statements.len()).map(|index| Claim { module: module.clone(), index }).collect())
}

/// The claims in `text`. Errors call it `path`, and the files that it loads are found from there.
pub fn parse(path: &str, text: &str) -> Result<Vec<Claim>, Diagnostic> {
    claims_in(path, Source::new(path, text))
}

/// The claims in a file.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Claim>, Diagnostic> {
    claims_in(&path.as_ref().display().to_string(), Source::read(path.as_ref()))
}

/// The claims that come with the crate, from its `proofs` folder.
pub fn built_in() -> Result<Vec<Claim>, Diagnostic> {
    let files = BUILT_IN.iter().map(|(name, bytes)| claims_in(name, Source::decode(name, bytes)));
    itertools::Itertools::flatten_ok(files).collect()
}

impl Claim {
    fn statement(&self) -> &Statement {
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

    pub(crate) fn title(&self) -> Option<&str> {
        self.statement().title.as_deref()
    }

    pub(crate) fn citation(&self) -> Option<&str> {
        self.statement().citation.as_deref()
    }

    pub(crate) fn expects_refutation(&self) -> bool {
        self.statement().expects_refutation
    }

    /// Decides the claim. It is an error if it has no case, or if a case has no value.
    pub fn verify(&self) -> Result<Report, Diagnostic> {
        on_deep_stack(|| {
            self.verify_here(Options { floats: true, obligations: false, certificates: false })
        })
    }

    /// [`verify`](Self::verify), for a caller that is on a [`deep_thread`].
    pub(crate) fn verify_here(&self, options: Options) -> Result<Report, Diagnostic> {
        verify::verify(&self.module, self.statement(), options)
            .map_err(|error| error.within(&self.module.source))
    }
}

impl fmt::Debug for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "claim {} in {}", self.name(), self.file())
    }
}
