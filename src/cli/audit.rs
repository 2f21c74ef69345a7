//! `calibrex audit`.

use std::path::PathBuf;

use super::options::Global;
use super::output;
use super::reading::Reading;
use super::status::{Failure, Status};
use crate::audit::{Measure, SavedFloats, Tolerance, Verdict};
use crate::number::Precision;
use crate::{Engine, Rational};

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
    /// Allow only the nearest float, ties to even
    #[arg(long, group = "scaled")]
    correctly_rounded: bool,
    /// Judge each entry alone: an exact 0 borrows no scale from the largest entry
    #[arg(long, conflicts_with = "normwise")]
    strict: bool,
    /// The text in FILE holds single-precision floats (a .npy file says so itself)
    #[arg(long)]
    f32: bool,
    /// The format of floats given as text: f16, bf16, f32 or f64. A .npy file needs it only for
    /// bf16, or if its floats were widened
    #[arg(long, value_name = "FORMAT", conflicts_with = "f32")]
    dtype: Option<Precision>,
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
        let rounding = self.correctly_rounded.then(Tolerance::correctly_rounded);
        let tolerance = given.chain(rounding).reduce(Tolerance::or).unwrap_or_default();
        if self.strict { tolerance.strict() } else { tolerance }
    }
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let options = arguments.reading.clone().into();
    let saved = match arguments.dtype {
        None => SavedFloats::load(&arguments.got, &options, arguments.f32)?,
        dtype => SavedFloats::load_as(&arguments.got, &options, dtype)?,
    };
    saved.warnings.iter().for_each(output::warn);
    let summary = output::heed(Engine::new().audit(
        &arguments.expression,
        &saved.value,
        arguments.tolerance(),
    )?);
    if global.json {
        output::print_json(&summary);
    } else {
        output::print(&summary.report);
    }
    Ok(match summary.verdict {
        Verdict::Pass => Status::Success,
        Verdict::Undecided => Status::Undecided,
        Verdict::Fail => Status::Failed,
        Verdict::Invalid => Status::BadInput,
    })
}
