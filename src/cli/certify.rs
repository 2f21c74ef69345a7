//! `calibrex certify`.

use std::path::PathBuf;

use serde_json::json;

use super::{Failure, Global, Status, output};
use crate::calibration::Setting;
use crate::certificate::{self, Certificate};
use crate::claim::Expression;
use crate::claim::value::{FromValue, Value};
use crate::loss::Loss;
use crate::{Matrix, Rational, Result};

const FUNCTIONS: [&str; 6] =
    ["rank", "project", "projector", "lower_bound", "calibration", "level"];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A call of rank, project, projector, lower_bound, calibration or level, such as
    /// 'level(map_loss(4), sort_scores(4))'
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Where to write the certificate
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

/// The evaluated arguments of the call.
struct Given(Vec<(&'static str, Value)>);

impl Given {
    fn optional<T: FromValue>(&self, name: &str) -> Result<Option<T>> {
        let value = self.0.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to());
        value
            .transpose()
            .map_err(|error| crate::Error::Invalid(format!("argument `{name}`: {error}")))
    }

    fn get<T: FromValue>(&self, name: &str) -> Result<T> {
        Ok(self.optional(name)?.expect("the call was matched to its signature"))
    }

    fn setting(&self) -> Result<Setting> {
        let mut setting = Setting::new(self.get::<Loss>("L")?, &self.get("F")?)?;
        if let Some(ties) = self.optional::<String>("ties")? {
            setting = setting.with_ties(ties.parse()?);
        }
        if let Some(baseline) = self.optional::<String>("baseline")? {
            setting = setting.with_baseline(baseline.parse()?);
        }
        if let Some(surrogate) = self.optional::<Value>("surrogate")? {
            crate::error::require!(
                surrogate.to::<String>().is_ok_and(|name| name == "quadratic"),
                "only the quadratic surrogate has certificates; `eval` gives the exact value for others"
            );
        }
        Ok(setting.with_progress(output::progress))
    }

    fn certify(&self, function: &str) -> Result<Certificate> {
        match function {
            "rank" => certificate::rank(&self.get("A")?),
            "projector" => certificate::projector(&self.get("F")?),
            "project" => {
                let column = self.get::<Vec<Rational>>("x").and_then(|x| Matrix::from_column(&x));
                certificate::project(&self.get("F")?, &column.or_else(|_| self.get("x"))?)
            }
            "lower_bound" => match self.optional("v")? {
                Some(v) => certificate::lower_bound_at(&self.setting()?, &self.get("eps")?, &v),
                None => certificate::lower_bound(&self.setting()?, &self.get("eps")?),
            },
            "calibration" => certificate::calibration(&self.setting()?, &self.get("eps")?),
            _ => certificate::level(&self.setting()?),
        }
    }
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let expression = Expression::parse("expression", &arguments.expression)?;
    let Some((function, parts)) = expression.as_call().filter(|(name, _)| FUNCTIONS.contains(name))
    else {
        return Err(Failure::bad_input(format!(
            "only a call of one of these has a certificate: {}; for claims with `forall`, use \
             `verify --certificates`",
            FUNCTIONS.join(", ")
        )));
    };
    let evaluated = parts.iter().map(|(name, part)| Ok((*name, super::evaluate(part)?)));
    let certificate = Given(evaluated.collect::<Result<_, Failure>>()?).certify(function)?;
    output::write_file(&arguments.output, certificate.text())?;
    if global.json {
        output::print_json(&json!({
            "file": arguments.output.display().to_string(),
            "statement": certificate.statement(),
            "value": certificate.statement().rsplit(" = ").next(),
            "bytes": certificate.text().len(),
        }));
    } else {
        output::print(certificate.statement());
    }
    Ok(Status::Success)
}
