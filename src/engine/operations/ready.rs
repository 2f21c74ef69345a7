//! The ready audits, by name.

use itertools::Itertools;

use super::batch::Batch;
use super::operation::Operation;
use super::plan::{Due, Plan};
use crate::audit::{self, Report, SavedFloats};
use crate::error::require;
use crate::lang::eval::Definitions;
use crate::{Error, Result};

use Kind::{Either, Matrix, Number, Vector};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Vector,
    Matrix,
    /// As an input, a matrix if it has two axes, as in NumPy 2. As a result, what is left of two
    /// inputs when an axis of each is summed over.
    Either,
}

struct Ready {
    /// Ours, and then those of NumPy and SciPy.
    names: &'static [&'static str],
    inputs: &'static [(&'static str, Kind)],
    /// In the order in which NumPy or SciPy returns them.
    results: &'static [(&'static str, Kind)],
    audit: fn(&[SavedFloats], &[SavedFloats]) -> Report,
}

const A: (&str, Kind) = ("A", Matrix);

/// Rows of one name differ in their number of inputs.
const TABLE: &[Ready] = &[
    Ready {
        names: &["solve"],
        inputs: &[A, ("b", Either)],
        results: &[("x", Either)],
        audit: |x, got| audit::solve(x[0].input(), x[1].input(), &got[0]),
    },
    Ready {
        names: &["lstsq"],
        inputs: &[A, ("b", Either)],
        results: &[("x", Either)],
        audit: |x, got| audit::lstsq(x[0].input(), x[1].input(), &got[0]),
    },
    Ready {
        names: &["inverse", "inv"],
        inputs: &[A],
        results: &[("X", Matrix)],
        audit: |x, got| audit::inverse(x[0].input(), &got[0]),
    },
    Ready {
        names: &["pinv"],
        inputs: &[A],
        results: &[("X", Matrix)],
        audit: |x, got| audit::pinv(x[0].input(), &got[0]),
    },
    Ready {
        names: &["projector"],
        inputs: &[A],
        results: &[("P", Matrix)],
        audit: |x, got| audit::projector(x[0].input(), &got[0]),
    },
    Ready {
        names: &["det"],
        inputs: &[A],
        results: &[("d", Number)],
        audit: |x, got| audit::det_of(x[0].input(), &got[0]),
    },
    Ready {
        names: &["cond"],
        inputs: &[A],
        results: &[("k", Number)],
        audit: |x, got| audit::cond_of(x[0].input(), &got[0]),
    },
    Ready {
        names: &["rank", "matrix_rank"],
        inputs: &[A],
        results: &[("r", Number)],
        audit: |x, got| audit::rank_of(x[0].input(), x[0].precision(), None, &got[0]),
    },
    Ready {
        names: &["rank", "matrix_rank"],
        inputs: &[A, ("threshold", Number)],
        results: &[("r", Number)],
        audit: |x, got| {
            audit::rank_of(x[0].input(), x[0].precision(), x[1].entries().next(), &got[0])
        },
    },
    Ready {
        names: &["matmul"],
        inputs: &[("A", Either), ("B", Either)],
        results: &[("C", Either)],
        audit: |x, got| audit::matmul(x[0].input(), x[1].input(), &got[0]),
    },
    Ready {
        names: &["cholesky"],
        inputs: &[A],
        results: &[("L", Matrix)],
        audit: |x, got| audit::cholesky(x[0].input(), &got[0]),
    },
    Ready {
        names: &["lu"],
        inputs: &[A],
        results: &[("P", Either), ("L", Matrix), ("U", Matrix)],
        audit: |x, got| audit::lu(x[0].input(), got[0].input(), &got[1], &got[2]),
    },
    Ready {
        names: &["qr"],
        inputs: &[A],
        results: &[("Q", Matrix), ("R", Matrix)],
        audit: |x, got| audit::qr_of(x[0].input(), &got[0], &got[1]),
    },
    Ready {
        names: &["singular_values", "svdvals"],
        inputs: &[A],
        results: &[("s", Vector)],
        audit: |x, got| audit::singular_values(x[0].input(), &got[0]),
    },
    Ready {
        names: &["svd"],
        inputs: &[A],
        results: &[("U", Matrix), ("s", Vector), ("Vh", Matrix)],
        audit: |x, got| audit::svd_of(x[0].input(), &got[0], &got[1], &got[2]),
    },
    Ready {
        names: &["eigenvalues", "eigvals", "eigvalsh"],
        inputs: &[A],
        results: &[("w", Vector)],
        audit: |x, got| audit::general_eigenvalues(x[0].input(), &got[0]),
    },
    Ready {
        names: &["eigen", "eig"],
        inputs: &[A],
        results: &[("w", Vector), ("V", Matrix)],
        audit: |x, got| audit::eigen(x[0].input(), &got[0], &got[1]),
    },
    Ready {
        names: &["symmetric_eigen", "eigh"],
        inputs: &[A],
        results: &[("w", Vector), ("V", Matrix)],
        audit: |x, got| audit::symmetric_eigen_of(x[0].input(), &got[0], &got[1]),
    },
    Ready {
        names: &["roots"],
        inputs: &[("coefficients", Vector)],
        results: &[("roots", Vector)],
        audit: |x, got| audit::roots(x[0].input(), &got[0]),
    },
    Ready {
        names: &["real_roots"],
        inputs: &[("coefficients", Vector)],
        results: &[("roots", Vector)],
        audit: |x, got| audit::real_roots(x[0].input(), &got[0]),
    },
    Ready {
        names: &["dft", "fft"],
        inputs: &[("x", Vector)],
        results: &[("y", Vector)],
        audit: |x, got| audit::dft(x[0].input(), &got[0]),
    },
];

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    TABLE.iter().flat_map(|ready| ready.names).copied()
}

pub(in crate::engine) fn has_ready_audit(name: &str) -> bool {
    names().contains(name)
}

/// Whether the operation is a ready audit, and not a function.
pub(super) fn applies(operation: &Operation, definitions: &Definitions) -> bool {
    let name = operation.name.as_str();
    has_ready_audit(name) && !definitions.defines(name) && !operation.is_gradient
}

fn first_form(name: &str) -> impl Iterator<Item = &'static Ready> {
    TABLE.iter().find(|ready| ready.names.contains(&name)).into_iter()
}

/// The name and the least number of axes of each input.
pub(super) fn inputs(name: &str) -> impl Iterator<Item = (&'static str, usize)> {
    let inputs = first_form(name).flat_map(|ready| ready.inputs);
    inputs.map(|&(name, kind)| (name, if kind == Either { 1 } else { kind as usize }))
}

pub(super) fn results(name: &str) -> impl Iterator<Item = &'static str> {
    first_form(name).flat_map(|ready| ready.results).map(|part| part.0)
}

impl Ready {
    fn usage(&self, name: &str) -> String {
        let [inputs, results] =
            [self.inputs, self.results].map(|parts| parts.iter().map(|part| part.0).join(" "));
        format!("`--op {name} {inputs} --got {results}`")
    }

    /// How many axes a case takes of each input.
    fn axes(&self, inputs: &[SavedFloats], got: &SavedFloats) -> Vec<usize> {
        // Text cannot tell a vector from a matrix of one row or column, but the result can.
        let axes_of = |array: &SavedFloats| array.squeezed_to(1).shape().len();
        let gives_matrices = inputs.iter().all(|input| axes_of(got) >= input.shape().len());
        let axes = |(&(_, kind), input): (_, &SavedFloats)| match kind {
            Either if gives_matrices => input.shape().len().clamp(1, 2),
            Either => axes_of(input).clamp(1, 2),
            fixed => fixed as usize,
        };
        self.inputs.iter().zip_eq(inputs).map(axes).collect()
    }
}

/// The plan for an operation that [has a ready audit](has_ready_audit).
pub(super) fn plan(
    operation: &Operation,
    inputs: &[SavedFloats],
    got: &[SavedFloats],
) -> Result<Plan<'static>> {
    let name = operation.name.as_str();
    let forms = || TABLE.iter().filter(|ready| ready.names.contains(&name));
    let usage = forms().map(|ready| ready.usage(name)).join(" or ");
    let counts = [inputs.len(), got.len()];
    let ready = forms().find(|ready| [ready.inputs.len(), ready.results.len()] == counts);
    let ready = ready.ok_or_else(|| {
        let [inputs, results] = counts;
        Error::Invalid(format!("the usage is {usage}; inputs given: {inputs}, results: {results}"))
    })?;
    require!(operation.options.is_empty(), "`{name}` has no options: the usage is {usage}");
    require!(
        !operation.is_strict || operation.tolerance.is_some() || ready.results[0].1 == Number,
        "`{name}` is judged by its residual: to judge each entry alone, give a tolerance too"
    );
    let axes = operation.axes.clone().unwrap_or_else(|| ready.axes(inputs, &got[0]));
    let due = |&(_, kind): &(&str, Kind)| match kind {
        Number => Due::Shape(Vec::new()),
        // LU's P is a matrix or a list of rows. With one row, [[1]] is the matrix.
        Either if let [a] = inputs => {
            Due::Axes(if matches!(a.shape(), [.., 1, _]) { 2 } else { 1 })
        }
        Either => Due::Axes(axes.iter().sum::<usize>().saturating_sub(2)),
        fixed => Due::Axes(fixed as usize),
    };
    Ok(Plan {
        batch: Batch::new(&ready.inputs.iter().map(|part| part.0).collect_vec(), inputs, &axes)?,
        results: ready.results.iter().map(due).collect(),
        manner: None,
        audit: Box::new(|_, inputs, got| Ok((ready.audit)(inputs, got))),
    })
}
