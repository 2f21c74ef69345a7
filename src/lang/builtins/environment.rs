//! What lasts through one claim or expression: where its files are, what it has cached, and what it
//! has gathered besides its value.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::cross_check::CrossCheck;
use super::recent::RecentSettings;
use crate::calibration::SymbolicSetting;
use crate::certificate::Certificate;
use crate::lang::arithmetic::Arithmetic;
use crate::lang::value::Value;
use crate::poly::RationalFunction;
use crate::{Error, Matrix, Result};

/// A claim may make a million calls, and a certificate costs more than its value.
const CERTIFIED_CALLS: usize = 100;

/// What to gather besides the verdict, which none of it changes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub(crate) floats: bool,
    pub(crate) steps: bool,
    pub(crate) certificates: bool,
}

/// A symbolic setting, with the loss and the scores that it was made from.
type LastSymbolic = (Value, Matrix, Rc<SymbolicSetting<RationalFunction>>);

pub(crate) struct Environment {
    pub(crate) arithmetic: Arithmetic,
    /// Where relative paths start.
    pub(super) folder: RefCell<PathBuf>,
    pub(super) settings: Arc<RecentSettings>,
    /// Claims ask about each pair of one loss in turn.
    pub(super) last_symbolic: Cell<Option<LastSymbolic>>,
    pub(super) cross_check: Option<RefCell<CrossCheck>>,
    pub(super) refuses_lone_numbers: bool,
    certified: Option<RefCell<Certified>>,
    warnings: RefCell<Vec<String>>,
}

#[derive(Default)]
struct Certified {
    /// In order, without repeats.
    certificates: Vec<Certificate>,
    texts: HashSet<String>,
    calls: usize,
}

impl Environment {
    pub(crate) fn new(folder: &Path, settings: &Arc<RecentSettings>, wanted: Wanted) -> Self {
        let arithmetic = Arithmetic::default();
        arithmetic.explorer.borrow_mut().proof =
            (wanted.steps || wanted.certificates).then(Default::default);
        Self {
            arithmetic,
            folder: folder.to_owned().into(),
            settings: settings.clone(),
            last_symbolic: Cell::new(None),
            cross_check: wanted.floats.then(Default::default),
            refuses_lone_numbers: false,
            certified: wanted.certificates.then(Default::default),
            warnings: RefCell::default(),
        }
    }

    /// A new one for the same files, which gathers nothing.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(&self.folder.borrow(), &self.settings, Wanted::default())
    }

    /// Runs `work` for a file in another folder.
    pub(crate) fn in_folder<T>(&self, folder: &Path, work: impl FnOnce() -> T) -> T {
        let outer = self.folder.replace(folder.to_owned());
        let result = work();
        self.folder.replace(outer);
        result
    }

    /// Makes `max(x)` and its like errors when x is one number. That shows which functions are
    /// written for vectors: `x - max(x)` has a value on a number too, but not the one meant.
    pub(crate) fn refusing_lone_numbers(self) -> Self {
        Self { refuses_lone_numbers: true, ..self }
    }

    /// Tells the user something, once.
    pub(super) fn warn(&self, message: String) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.contains(&message) {
            warnings.push(message);
        }
    }

    pub(crate) fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    /// Keeps the certificate of a value of the function `name`, if certificates are wanted.
    pub(super) fn certify(
        &self,
        name: &str,
        make: impl FnOnce() -> Result<Certificate>,
    ) -> Result<()> {
        let Some(mut certified) = self.certified.as_ref().map(RefCell::borrow_mut) else {
            return Ok(());
        };
        certified.calls += 1;
        if certified.calls > CERTIFIED_CALLS {
            self.warn(format!(
                "only the first {CERTIFIED_CALLS} values of a claim get certificates"
            ));
            return Ok(());
        }
        match make() {
            Ok(found) if certified.texts.insert(found.text().into()) => {
                certified.certificates.push(found)
            }
            Ok(_) => {}
            Err(error @ (Error::Bug(_) | Error::Stopped(_))) => return Err(error),
            Err(error) => self.warn(format!("a value of `{name}` has no certificate: {error}")),
        }
        Ok(())
    }

    pub(crate) fn take_certificates(&self) -> Vec<Certificate> {
        self.certified.as_ref().map(|certified| certified.take().certificates).unwrap_or_default()
    }
}
