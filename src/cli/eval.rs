//! `calibrex eval`.

use super::{Failure, Global, Status, output};
use crate::claim::Expression;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An expression of the claim language, such as 'rank(map_loss(4))'
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Print decimals, correctly rounded to N significant digits
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    digits: Option<u32>,
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let value = super::evaluate(&Expression::parse("expression", &arguments.expression)?)?;
    let digits = arguments.digits.map(|digits| digits as usize);
    if global.json {
        output::print(serde_json::json!({"value": value.to_json(digits)?}));
    } else {
        output::print(value.to_text(digits)?);
    }
    Ok(Status::Success)
}
