//! The inputs of an audit: their values, and the statements that give them back.

use std::sync::Arc;

use itertools::Itertools;

use super::array::{Table, nested};
use crate::metric::Scalar;
use crate::number::Parts;
use crate::{Matrix, Rational, Result};

/// The exact values of an input.
pub(super) enum Values {
    /// All are finite doubles, which spares a large matrix a fraction for each entry.
    Doubles(Parts<Table<f64>>),
    Fractions(Parts<Table<Rational>>),
}

impl Values {
    pub(super) fn of<T: Scalar>(name: &str, input: &Parts<Table<T>>) -> Result<Self> {
        if input.iter().all(|part| part.entries.iter().all(|entry| entry.double().is_some())) {
            let doubles = |part: &Table<T>| part.map(|entry| entry.double().unwrap_or_default());
            return Ok(Self::Doubles(input.as_ref().map(doubles)));
        }
        fractions(name, input).map(Self::Fractions)
    }

    pub(super) fn shape(&self) -> &[usize] {
        match self {
            Self::Doubles(parts) => &parts.re.shape,
            Self::Fractions(parts) => &parts.re.shape,
        }
    }

    /// A vector becomes a column.
    pub(super) fn to_matrices(&self) -> Result<Parts<Matrix>> {
        match self {
            Self::Doubles(parts) => parts.as_ref().try_map(|part| part.to_matrix()),
            Self::Fractions(parts) => parts.as_ref().try_map(|part| part.to_matrix()),
        }
    }
}

pub(super) fn fractions<T: Scalar>(
    name: &str,
    input: &Parts<Table<T>>,
) -> Result<Parts<Table<Rational>>> {
    input.as_ref().try_map(|part| part.try_map(name, T::exact))
}

/// A statement that is written only when it is asked for.
#[derive(Clone)]
struct Statement {
    /// No more than its length.
    least_length: usize,
    write: Arc<dyn Fn() -> String + Send + Sync>,
}

/// The inputs, as statements for pasting back.
#[derive(Clone, Default)]
pub(super) struct Statements(Vec<Statement>);

impl Statements {
    pub(super) fn push(&mut self, text: String) {
        self.0.push(Statement { least_length: text.len(), write: Arc::new(move || text.clone()) });
    }

    pub(super) fn push_table<T: Scalar>(&mut self, name: &str, input: Parts<Table<T>>) {
        let name = name.to_owned();
        let least_length = input.re.entries.len();
        self.0.push(Statement { least_length, write: Arc::new(move || statement(&name, &input)) });
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Each statement, or `None` if it is longer than `longest`.
    pub(super) fn up_to(&self, longest: usize) -> impl Iterator<Item = Option<String>> {
        self.0.iter().map(move |statement| {
            let text = (statement.least_length <= longest).then(&*statement.write);
            text.filter(|text| text.len() <= longest)
        })
    }
}

/// A Rust statement that gives back these very bits; for rationals, one of the claim language.
fn statement<T: Scalar>(name: &str, input: &Parts<Table<T>>) -> String {
    let constructor = if T::PRIMITIVE.is_some() { "Complex::new" } else { "complex" };
    let literal = |at: usize| match input.as_ref().map(|part| part.entries[at].literal()) {
        Parts { re, im: Some(im) } => format!("{constructor}({re}, {im})"),
        Parts { re, im: None } => re,
    };
    let shape = &input.re.shape;
    let literal = nested(shape, &(0..input.re.entries.len()).map(literal).collect_vec());
    let Some(part) = T::PRIMITIVE else { return format!("let {name} = {literal}") };
    let entry = if input.is_complex() { format!("Complex<{part}>") } else { part.to_owned() };
    let kind = shape.iter().rfold(entry, |kind, length| format!("[{kind}; {length}]"));
    format!("let {name}: {kind} = {literal};")
}
