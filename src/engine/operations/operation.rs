//! What is to be audited, and how.

use crate::audit::Tolerance;
use crate::engine::functions::OwnFunctions;
use crate::report::Value;

/// What [`Engine::audit_operation`](crate::Engine::audit_operation) holds results to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Operation {
    /// A ready audit such as `"solve"`, or any function of the claim language.
    pub name: String,
    /// Functions of your own. They hide ready audits of the same name.
    pub definitions: OwnFunctions,
    /// Arguments by name, such as `ddof`. They are exact, and the same in every case.
    pub options: Vec<(String, Value)>,
    /// It replaces the audit's own judgement, and an exact 0 then borrows no scale.
    pub tolerance: Option<Tolerance>,
    /// Whether each entry of a function's value is judged alone, and not beside the largest.
    pub is_strict: bool,
    /// Whether the results are those of the function's gradient in its first argument.
    pub is_gradient: bool,
    /// How many of its last axes each input gives to one case: 0 for numbers, 1 for vectors and 2
    /// for matrices. By default that is worked out.
    pub axes: Option<Vec<usize>>,
}

impl Operation {
    /// The operation of this name, judged by its own conditioning.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            definitions: OwnFunctions::None,
            options: Vec::new(),
            tolerance: None,
            is_strict: false,
            is_gradient: false,
            axes: None,
        }
    }

    /// What a report calls it.
    pub(super) fn subject(&self) -> String {
        format!("{}{}", if self.is_gradient { "the gradient of " } else { "" }, self.name)
    }
}
