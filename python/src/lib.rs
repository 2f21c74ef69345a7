//! `calibrex._native`: the [`Engine`](calibrex::Engine) as Python sees it.
//!
//! This crate moves values between the two languages, and waits for the engine. What users call is
//! written in Python, in `python/calibrex`, where `_native.pyi` lists what is defined here.

mod analysis;
mod audit;
mod claims;
mod errors;
mod generators;
mod given;
mod held;
mod json;
mod reader;
mod results;
mod runner;
mod samples;
mod search;
mod sweep;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: calibrex::cli::Refusing = calibrex::cli::Refusing;

/// Runs the command, and gives its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    drop(std::panic::take_hook());
    py.detach(|| calibrex::cli::main_with(arguments))
}

#[pyfunction]
fn write_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    py.detach(|| calibrex::cli::write_file(&path, contents)).map_err(errors::raised)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // A panic becomes an exception with its message, so nothing need be printed. The hook is this
    // library's own, and no other extension sees it.
    std::panic::set_hook(Box::new(|_| {}));
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MOST_ENTRIES", reader::MOST_ENTRIES)?;
    module.add_class::<claims::Claim>()?;
    module.add_class::<given::Arguments>()?;
    module.add_class::<held::Held>()?;
    module.add_class::<runner::Runner>()?;
    module.add_function(wrap_pyfunction!(analysis::analyze, module)?)?;
    module.add_function(wrap_pyfunction!(analysis::figures, module)?)?;
    module.add_function(wrap_pyfunction!(audit::audit_expression, module)?)?;
    module.add_function(wrap_pyfunction!(audit::audit_operation, module)?)?;
    module.add_function(wrap_pyfunction!(audit::results_of, module)?)?;
    module.add_function(wrap_pyfunction!(claims::certify, module)?)?;
    module.add_function(wrap_pyfunction!(claims::check, module)?)?;
    module.add_function(wrap_pyfunction!(claims::claims_in_file, module)?)?;
    module.add_function(wrap_pyfunction!(claims::find_claims, module)?)?;
    module.add_function(wrap_pyfunction!(claims::verify, module)?)?;
    module.add_function(wrap_pyfunction!(held::write, module)?)?;
    module.add_function(wrap_pyfunction!(search::inputs_of, module)?)?;
    module.add_function(wrap_pyfunction!(search::search, module)?)?;
    module.add_function(wrap_pyfunction!(sweep::sweep, module)?)?;
    module.add_function(wrap_pyfunction!(values::built_in_functions, module)?)?;
    module.add_function(wrap_pyfunction!(values::call, module)?)?;
    module.add_function(wrap_pyfunction!(values::evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(values::exact, module)?)?;
    module.add_function(wrap_pyfunction!(values::hold, module)?)?;
    module.add_function(wrap_pyfunction!(values::own_functions, module)?)?;
    module.add_function(wrap_pyfunction!(values::tree, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(write_file, module)?)
}
