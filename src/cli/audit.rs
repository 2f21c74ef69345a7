//! `calibrex audit`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::options::Global;
use super::output;
use super::reading::Reading;
use super::status::{Failure, Status};
use crate::audit::{Measure, SavedFloats, Tolerance, Verdict};
use crate::engine::{Operation, Value};
use crate::io::{self, Loaded};
use crate::number::Precision;
use crate::{Engine, Rational};

const USAGE: &str = "calibrex audit [OPTIONS] <EXPR> --got <FILE>
       calibrex audit [OPTIONS] --op <NAME> <INPUT>... --got <FILE>...";

#[derive(clap::Args)]
#[command(override_usage = USAGE)]
pub(super) struct Arguments {
    /// The exact value, such as 'lstsq(f64(load("A.csv")), [1, 2, 3])'. Decimals are exact: f64(…)
    /// gives the floats that your program read
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    first: Option<OsString>,
    /// With --op, in place of EXPR: a file, a number, or an option such as ddof=1
    #[arg(value_name = "INPUT", allow_negative_numbers = true, requires = "op")]
    rest: Vec<OsString>,
    /// The floats under audit: text, CSV, JSON, Matrix Market or .npy. Give several in NumPy's order
    #[arg(long, value_name = "FILE", required = true, num_args = 1.., allow_negative_numbers = true)]
    got: Vec<PathBuf>,
    /// A ready audit such as solve or svd, or any function such as exp or softmax. It needs no
    /// tolerance
    #[arg(long, value_name = "NAME")]
    op: Option<String>,
    /// The claim file that defines NAME, if it is your own
    #[arg(long, value_name = "FILE.claim", requires = "op")]
    with: Option<PathBuf>,
    /// Audit the gradient of NAME in its first input
    #[arg(long, requires = "op")]
    gradient: bool,
    /// Apply NAME to the numbers (0), rows (1) or matrices (2) of each input, as in 1,0 [default:
    /// the fewest axes that fit]
    #[arg(long, value_name = "N,…", value_delimiter = ',', requires = "op")]
    axes: Option<Vec<usize>>,
    /// Allow each entry this many units in the last place [default without --op: 4]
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
    /// Judge each entry alone: neither an exact 0 nor, with --op, a small entry borrows the scale of
    /// the largest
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
    /// The tolerance that was given, if any.
    fn tolerance(&self) -> Option<Tolerance> {
        let limits = [&self.ulps, &self.rel, &self.abs, &self.normwise];
        let given = std::iter::zip(Measure::ALL, limits)
            .filter_map(|(measure, limit)| Some(Tolerance::new(measure, limit.as_ref()?)));
        let rounding = self.correctly_rounded.then(Tolerance::correctly_rounded);
        given.chain(rounding).reduce(Tolerance::or)
    }

    fn options(&self) -> io::Options {
        self.reading.clone().into()
    }
}

fn heed(loaded: Loaded<SavedFloats>) -> SavedFloats {
    loaded.warnings.iter().for_each(output::warn);
    loaded.value
}

fn conclude(verdict: Verdict, report: &str, summary: &impl Serialize, global: Global) -> Status {
    if global.json {
        output::print_json(summary);
    } else {
        output::print(report);
    }
    match verdict {
        Verdict::Pass => Status::Success,
        Verdict::Undecided => Status::Undecided,
        Verdict::Fail => Status::Failed,
        Verdict::Invalid => Status::BadInput,
    }
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    match &arguments.op {
        Some(name) => audit_operation(name, &arguments, global),
        None => audit_expression(&arguments, global),
    }
}

fn audit_expression(arguments: &Arguments, global: Global) -> Result<Status, Failure> {
    let (expression, path) = match (&arguments.first, &arguments.got[..]) {
        (Some(expression), [path]) => (expression.to_str(), path),
        // An expression right after the file is taken for a second one.
        (None, [path, expression]) => (expression.to_str(), path),
        _ => return Err(Failure::bad_input("without --op, give one EXPR and one --got FILE")),
    };
    let expression = expression.ok_or_else(|| Failure::bad_input("EXPR is not UTF-8 text"))?;
    let saved = heed(match arguments.dtype {
        None => SavedFloats::load(path, &arguments.options(), arguments.f32)?,
        dtype => SavedFloats::load_as(path, &arguments.options(), dtype)?,
    });
    let tolerance = arguments.tolerance().unwrap_or_default();
    let tolerance = if arguments.strict { tolerance.strict() } else { tolerance };
    let summary = output::heed(Engine::new().audit(expression, &saved, tolerance)?);
    Ok(conclude(summary.verdict, &summary.report, &summary, global))
}

/// Reads `ddof=1` or `ties=last`.
fn option(word: &str) -> Option<(String, Value)> {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let (name, value) = word.split_once('=').filter(|(name, _)| is_name(name))?;
    let number = value.parse::<Rational>().map(Value::from).ok();
    let truth = value.parse::<bool>().map(Value::from).ok();
    Some((name.to_owned(), number.or(truth).unwrap_or_else(|| value.trim_matches('"').into())))
}

fn audit_operation(name: &str, arguments: &Arguments, global: Global) -> Result<Status, Failure> {
    let mut operation = Operation {
        definitions: arguments.with.clone().into(),
        tolerance: arguments.tolerance(),
        is_strict: arguments.strict,
        is_gradient: arguments.gradient,
        axes: arguments.axes.clone(),
        ..Operation::new(name)
    };
    let words = arguments.first.iter().chain(&arguments.rest).map(Path::new);
    let mut is_array = |word: &&Path| {
        let option = word.to_str().and_then(option);
        option.map(|option| operation.options.push(option)).is_none()
    };
    let inputs = words.filter(&mut is_array).collect_vec();
    let got = arguments.got.iter().map(PathBuf::as_path).filter(&mut is_array).collect_vec();

    let dtype = arguments.dtype.or(arguments.f32.then_some(Precision::Single));
    let options = arguments.options();
    let read = |words: &[&Path], load: fn(&Path, &io::Options, _) -> _| {
        let read = |&word: &&Path| {
            let number = word.to_str().and_then(|text| SavedFloats::parse(text, dtype));
            number.map_or_else(|| Result::map(load(word, &options, dtype), heed), Ok)
        };
        words.iter().map(read).collect::<crate::Result<Vec<_>>>()
    };
    let inputs = read(&inputs, SavedFloats::load_input)?;
    let got = read(&got, |path, options, dtype| SavedFloats::load_as(path, options, dtype))?;
    let summary = output::heed(Engine::new().audit_operation(&operation, &inputs, &got)?);
    Ok(conclude(summary.verdict, &summary.report, &summary, global))
}
