//! The engine's options, and how it runs a piece of work.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;

use crate::lang::builtins::{Environment, RecentSettings, Wanted};
use crate::lang::limits::STACK_BYTES;
use crate::lang::syntax::Located;
use crate::{Control, Error};

/// Evaluates expressions, verifies claims, and certifies, analyses and audits. See the
/// [module](crate::engine) for examples.
///
/// It keeps what successive questions about one loss have in common, and its clones share that.
/// No method panics: a fault of our own is an [`Error::Bug`].
#[derive(Clone)]
pub struct Engine {
    pub(super) control: Control,
    pub(super) wanted: Wanted,
    settings: Arc<RecentSettings>,
}

impl Default for Engine {
    fn default() -> Self {
        let wanted = Wanted { floats: true, ..Wanted::default() };
        Self { control: Control::new(), wanted, settings: Arc::default() }
    }
}

impl Engine {
    /// No deadline, the float cross-check on, and neither steps nor certificates.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has all work run under this control.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Whether claims are also computed in floats, to show how those would have fared.
    #[must_use]
    pub fn with_floats(self, floats: bool) -> Self {
        Self { wanted: Wanted { floats, ..self.wanted }, ..self }
    }

    /// Whether the report on a proved claim lists the steps of its proof.
    #[must_use]
    pub fn with_steps(self, steps: bool) -> Self {
        Self { wanted: Wanted { steps, ..self.wanted }, ..self }
    }

    /// Whether the report on a claim has certificates, for its steps and for the values computed.
    #[must_use]
    pub fn with_certificates(self, certificates: bool) -> Self {
        Self { wanted: Wanted { certificates, ..self.wanted }, ..self }
    }

    pub(super) fn environment(&self, folder: &Path, wanted: Wanted) -> Environment {
        Environment::new(folder, &self.settings, wanted)
    }

    /// Does `work` under the control, with room for the deepest evaluation that the limits allow.
    pub(super) fn run<T: Send>(&self, work: impl FnOnce() -> Located<T> + Send) -> Located<T> {
        let result = self.control.run_on_stack(STACK_BYTES, || without_panic(work));
        self.clear_if_stopped();
        result
    }

    /// Whoever stops the engine wants its memory back too.
    pub(super) fn clear_if_stopped(&self) {
        if self.control.under_current().reason_to_stop().is_some() {
            self.settings.clear();
        }
    }
}

/// Reports a panic as the bug that it is.
pub(super) fn without_panic<T>(work: impl FnOnce() -> Located<T>) -> Located<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| payload.downcast_ref::<&str>().copied());
        Err(Error::Bug(message.unwrap_or("a panic").to_owned()).into())
    })
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("control", &self.control).finish_non_exhaustive()
    }
}
