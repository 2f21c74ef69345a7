//! Claims and certificates.

use std::path::PathBuf;

use calibrex::certificate::{Certificate, check_under_control};
use calibrex::check::Fault;
use calibrex::claim::{self, Counterexample};
use calibrex::engine::{Finding, Value};
use calibrex::{Error, check as checker};
use pyo3::prelude::*;

use crate::errors::Located;
use crate::given::{Arguments, Source, by_name};
use crate::json;
use crate::results::Converter;
use crate::runner::Runner;

#[pyclass(frozen, from_py_object, module = "calibrex._native")]
#[derive(Clone)]
pub(crate) struct Claim(claim::Claim);

#[pymethods]
impl Claim {
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn line(&self) -> usize {
        self.0.line()
    }
}

/// The built-in claims if there is no source. It is an error if there is no claim.
#[pyfunction]
pub(crate) fn find_claims(
    py: Python<'_>,
    runner: &Runner,
    source: Option<Source>,
) -> PyResult<Vec<Claim>> {
    let claims = runner.run(py, move |worker| match source {
        None => worker.engine.built_in(),
        Some(Source::Path(path)) => worker.engine.read(path),
        Some(Source::Text(text)) => match worker.engine.parse("text", &text)? {
            none if none.is_empty() => {
                Err(Error::Invalid("there is no claim in the text".into()).into())
            }
            claims => Ok(claims),
        },
    })?;
    Ok(claims.into_iter().map(Claim).collect())
}

/// A file of definitions alone has none.
#[pyfunction]
pub(crate) fn claims_in_file(
    py: Python<'_>,
    runner: &Runner,
    path: PathBuf,
) -> PyResult<Vec<Claim>> {
    let claims = runner.run(py, move |worker| worker.engine.read_file(&path))?;
    Ok(claims.into_iter().map(Claim).collect())
}

fn text_and_statement(certificate: &Certificate) -> (String, String) {
    (certificate.text().to_owned(), certificate.statement().to_owned())
}

/// Puts exact values in place of the strings of a counterexample's JSON.
fn make_exact(record: &Bound<'_, PyAny>, found: &Counterexample) -> PyResult<()> {
    let mut converter = Converter::new(record.py())?;
    let mut exact = |part: &Bound<'_, PyAny>, name: &str, value: &Value| {
        part.set_item(name, converter.value(value)?)
    };
    for (field, bindings) in [("case", &found.case), ("with", &found.with)] {
        let part = record.get_item(field)?;
        bindings.iter().try_for_each(|(name, value)| exact(&part, name, value))?;
    }
    for (field, side) in [("left", &found.left), ("right", &found.right)] {
        side.iter().try_for_each(|value| exact(record, field, value))?;
    }
    Ok(())
}

/// The finding's JSON, with exact values, its text and its evidence.
fn finding_record<'py>(
    py: Python<'py>,
    finding: &Finding,
    (fields, text): &(serde_json::Value, String),
) -> PyResult<Bound<'py, PyAny>> {
    let record = json::to_python(py, fields)?;
    record.set_item("report", text)?;
    let Ok(report) = &finding.result else { return Ok(record) };
    if let Some(found) = report.counterexample() {
        make_exact(&record.get_item("counterexample")?, found)?;
    }
    let certificates = report.proof().into_iter().chain(report.certificates());
    record.set_item("certificates", certificates.map(text_and_statement).collect::<Vec<_>>())?;
    record.set_item("smt", report.smt())?;
    Ok(record)
}

/// The text and the LaTeX of the whole, and a record for each claim.
#[pyfunction]
pub(crate) fn verify<'py>(
    py: Python<'py>,
    runner: &Runner,
    claims: Vec<Claim>,
    floats: bool,
    certificates: bool,
    smt: bool,
) -> PyResult<(String, String, Vec<Bound<'py, PyAny>>)> {
    let (verification, text, written) = runner.run(py, move |worker| {
        let claims: Vec<_> = claims.into_iter().map(|claim| claim.0).collect();
        let engine = worker.engine.clone().with_floats(floats).with_certificates(certificates);
        let verification = engine.with_steps(smt).verify(&claims);
        let write = |finding: &Finding| -> Located<_> {
            let text = match &finding.result {
                Ok(report) => {
                    worker.warn(report.warnings().to_vec());
                    report.to_string()
                }
                Err(error) => error.to_string(),
            };
            Ok((json::of(finding)?, text))
        };
        let written = verification.findings.iter().map(write).collect::<Located<Vec<_>>>()?;
        let text = verification.to_string();
        Ok((verification, text, written))
    })?;
    let records = verification.findings.iter().zip(&written);
    let records = records.map(|(finding, written)| finding_record(py, finding, written));
    Ok((text, verification.to_latex(), records.collect::<PyResult<_>>()?))
}

#[pyfunction]
pub(crate) fn certify(
    py: Python<'_>,
    runner: &Runner,
    call: String,
    values: Arguments,
) -> PyResult<(String, String)> {
    runner.run(py, move |worker| {
        let values = values.to_values(worker)?;
        Ok(text_and_statement(&worker.heed(worker.engine.certify_with(&call, by_name(&values))?)))
    })
}

/// Whether the checker accepts a certificate, and its statement or else the reason. One that cannot
/// be read is an error.
#[pyfunction]
pub(crate) fn check(py: Python<'_>, runner: &Runner, source: Source) -> PyResult<(bool, String)> {
    runner.run(py, move |worker| {
        let text = match source {
            Source::Text(text) => text,
            Source::Path(path) => checker::read(&path).map_err(|error| {
                Error::Invalid(format!("cannot read {}: {error}", path.display()))
            })?,
        };
        match worker.control.run(|| check_under_control(&text))? {
            Ok(statement) => Ok((true, statement)),
            Err(rejection) if rejection.fault == Fault::Unjustified => {
                Ok((false, rejection.to_string()))
            }
            Err(rejection) => Err(Error::Invalid(format!("no certificate: {rejection}")).into()),
        }
    })
}
