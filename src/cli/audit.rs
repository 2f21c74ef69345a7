//! `calibrex audit`.

use std::path::PathBuf;

use serde_json::json;

use super::options::Global;
use super::output;
use super::reading::Reading;
use super::status::{Failure, Status};
use crate::audit::{self, Float, Measure, Report, Table, Tolerance, Verdict};
use crate::io::{self, Floats};
use crate::lang::builtins::Environment;
use crate::lang::eval::Expression;
use crate::lang::syntax::Located;
use crate::lang::value::Array;
use crate::{Engine, Extended, Rational, Real};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The exact value, such as 'lstsq(f64(load("A.csv")), [1, 2, 3])'. Decimals are exact: f64(…)
    /// gives the floats that your program read
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// The floats under audit: text, CSV, JSON, Matrix Market or .npy
    #[arg(long, value_name = "FILE")]
    got: PathBuf,
    /// Allow each entry this many units in the last place [default: 4]
    #[arg(long, value_name = "N", group = "scaled", value_parser = limit, allow_negative_numbers = true)]
    ulps: Option<Rational>,
    /// Allow each entry this error, relative to its exact value
    #[arg(long, value_name = "X", group = "scaled", value_parser = limit, allow_negative_numbers = true)]
    rel: Option<Rational>,
    /// Allow each entry this error, relative to the largest exact entry
    #[arg(long, value_name = "X", group = "scaled", value_parser = limit, allow_negative_numbers = true)]
    normwise: Option<Rational>,
    /// Allow each entry this absolute error, alone or beside another tolerance
    #[arg(long, value_name = "X", value_parser = limit, allow_negative_numbers = true)]
    abs: Option<Rational>,
    /// The text in FILE holds single-precision floats (a .npy file says so itself)
    #[arg(long)]
    f32: bool,
    #[command(flatten)]
    reading: Reading,
}

fn limit(text: &str) -> Result<Rational, String> {
    let limit: Rational = text.parse().map_err(|error| format!("{error}"))?;
    if limit.is_negative() { Err("a tolerance must not be negative".into()) } else { Ok(limit) }
}

impl Arguments {
    fn tolerance(&self) -> Tolerance {
        let limits = [&self.ulps, &self.rel, &self.abs, &self.normwise];
        let given = std::iter::zip(Measure::ALL, limits)
            .filter_map(|(measure, limit)| Some(Tolerance::new(measure, limit.as_ref()?)));
        given.reduce(Tolerance::or).unwrap_or_default()
    }

    /// The floats, and whether they have single precision.
    fn load(&self) -> Result<(Floats, bool), Failure> {
        let loaded = io::load_floats(&self.got, &self.reading.clone().into(), self.f32)?;
        loaded.warnings.iter().for_each(output::warn);
        let is_single = match loaded.value.float_bytes {
            None => self.f32,
            Some(4) => true,
            Some(8) if !self.f32 => false,
            Some(bytes) => {
                let wanted = if self.f32 { "--f32 asks for 32" } else { "an audit needs 32 or 64" };
                let (path, bits) = (self.got.display(), 8 * bytes);
                return Err(Failure::bad_input(format!(
                    "{path} holds floats of {bits} bits, and {wanted}"
                )));
            }
        };
        Ok((loaded.value, is_single))
    }
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let (floats, is_single) = arguments.load()?;
    let audit = if is_single { compare::<f32> } else { compare::<f64> };
    let report = output::heed(Engine::new().answer(
        &arguments.expression,
        [],
        |expression, environment| {
            Ok(audit(expression, environment, &floats)?
                .within(arguments.tolerance())
                .about(expression.text()))
        },
    )?);
    let status = match report.verdict() {
        Verdict::Pass => Status::Success,
        Verdict::Undecided => Status::Undecided,
        Verdict::Fail => Status::Failed,
        Verdict::Invalid => return Err(Failure::bad_input(report)),
    };
    if global.json {
        output::print_json(&to_json(&report, &arguments.tolerance(), is_single));
    } else {
        output::print(report);
    }
    Ok(status)
}

fn compare<T: Float>(
    expression: &Expression,
    environment: &Environment,
    floats: &Floats,
) -> Located<Report> {
    let entries: Vec<T> = floats.values.iter().map(|&value| T::nearest(value)).collect();
    if let [got] = entries[..]
        && let Some(call) = expression.on_call(environment, |entry| entry.builtin.audit)
    {
        let (metric, labels, scores) = call?;
        return Ok(audit::metric(metric, &labels, &scores, got));
    }
    let exact: Array<Extended<Real>> = expression.evaluate(environment)?.to()?;
    // Text has only rows and columns, so one row or one column may well mean a vector.
    let is_line = floats.float_bytes.is_none() && floats.shape.contains(&1);
    let shape = match exact.shape[..] {
        [] if entries.len() == 1 => Vec::new(),
        [_] if is_line => vec![entries.len()],
        _ => floats.shape.clone(),
    };
    Ok(audit::compare(
        Table { shape, entries },
        Table { shape: exact.shape, entries: exact.entries },
    ))
}

fn to_json(report: &Report, tolerance: &Tolerance, is_single: bool) -> serde_json::Value {
    let decimal = |value: Extended<Real>| {
        value.map(|value| value.to_decimal(6).unwrap_or_else(|_| value.to_string()))
    };
    let errors = Measure::ALL.iter().map(|&measure| {
        (measure.to_string(), json!(report.error(measure).map(|error| decimal(error).to_string())))
    });
    let worst = report.worst_values().map(|(got, exact)| {
        json!({"index": report.worst_entry(), "got": got, "exact": exact.to_string()})
    });
    json!({
        "verdict": report.verdict().to_string(),
        "precision": if is_single { "f32" } else { "f64" },
        "tolerance": tolerance.to_string(),
        "largest_errors": errors.collect::<serde_json::Map<_, _>>(),
        "worst": worst,
        "matching_conventions": report.matching_conventions(),
        "report": report.to_string(),
    })
}
