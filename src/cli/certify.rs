//! `calibrex certify`.

use std::path::PathBuf;

use serde_json::json;

use super::options::Global;
use super::status::{Failure, Status};
use super::{output, paths};
use crate::Engine;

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

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let output = ("--output", arguments.output.as_path());
    paths::require_distinct(paths::named_in(&arguments.expression), [output])?;
    let certificate = output::heed(Engine::new().certify(&arguments.expression)?);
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
