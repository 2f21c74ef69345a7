//! The built-in functions: a table for each group, from which the help and the manual are made.
//!
//! To add one, add a [`Builtin`] to a table, and run `calibrex functions --markdown` into
//! `docs/functions.md`.

mod calibration;
mod call;
mod families;
mod files;
mod hinges;
mod linalg;
mod lists;
pub(crate) mod manual;
mod metric;
mod numbers;
mod random;
mod spectrum;

use std::collections::HashMap;
use std::sync::LazyLock;

pub(super) use calibration::setting;
pub(crate) use call::Call;

use super::diagnostic::Located;
use super::signature::Signature;
use super::symbolic;
use super::syntax::Argument;
use super::value::Value;
use crate::Result;

pub(crate) struct Builtin {
    /// `name(a, b, option?)`. An option is given by name only; `…` after the last parameter lets
    /// it repeat; ` | ` separates the forms of a function that has several.
    pub(crate) usage: &'static str,
    /// A sentence or two of Markdown.
    pub(crate) summary: &'static str,
    /// An expression that is `true`. A test evaluates it, at the root of the repository.
    pub(crate) example: &'static str,
    pub(crate) run: fn(&Call) -> Result<Value>,
}

/// Tables with one heading are listed together.
const GROUPS: [(&str, &[&[Builtin]]); 8] = [
    ("Losses, scores and closed forms", &[families::TABLE]),
    ("Calibration", &[calibration::TABLE, hinges::TABLE]),
    ("Linear algebra", &[linalg::TABLE, spectrum::TABLE]),
    ("Metrics", &[metric::TABLE]),
    ("Files", &[files::TABLE]),
    ("Numbers", &[numbers::TABLE]),
    ("Lists", &[lists::TABLE]),
    ("Seeded random values", &[random::TABLE]),
];

/// A built-in function, with its usage read.
pub(super) struct Entry {
    builtin: &'static Builtin,
    forms: Vec<Signature<'static>>,
}

static ENTRIES: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| {
    let mut entries = HashMap::new();
    for builtin in GROUPS.iter().flat_map(|(_, tables)| tables.iter().copied().flatten()) {
        let entry = Entry::new(builtin);
        assert!(
            entries.insert(entry.name(), entry).is_none(),
            "{} is built in twice",
            builtin.usage
        );
    }
    entries
});

pub(super) fn find(name: &str) -> Option<&'static Entry> {
    ENTRIES.get(name)
}

pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    ENTRIES.keys().copied().collect::<Vec<&str>>().into_iter()
}

impl Entry {
    fn new(builtin: &'static Builtin) -> Self {
        Self { builtin, forms: builtin.usage.split(" | ").map(Signature::parse).collect() }
    }

    fn name(&self) -> &'static str {
        self.forms[0].name
    }

    /// The parameter that each argument is for, in the first form that fits.
    pub(super) fn arrange(&self, arguments: &[Argument]) -> Located<Vec<&'static str>> {
        self.forms[0].arrange(arguments).or_else(|error| {
            self.forms[1..].iter().find_map(|form| form.arrange(arguments).ok()).ok_or(error)
        })
    }

    /// Orders the parameters of any one form as its usage does.
    pub(super) fn position(&self, parameter: &str) -> Option<usize> {
        self.forms.iter().find_map(|form| form.parameters().position(|known| known == parameter))
    }

    pub(super) fn run(&self, call: &Call) -> Result<Value> {
        if let Some(symbolic) = symbolic::functions::find(self.name(), call) {
            return symbolic(call);
        }
        let exact = (self.builtin.run)(call)?;
        if let Some(certified) = &mut *call.context.certified.borrow_mut() {
            certified.add(self.name(), call);
        }
        Ok(match &mut *call.context.floats.borrow_mut() {
            Some(floats) => floats.shadow(self.name(), call, exact),
            None => exact,
        })
    }
}
