//! `calibrex eval`.

use super::options::Global;
use super::output;
use super::status::{Failure, Status};
use crate::Engine;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An expression of the claim language, such as 'rank(map_loss(4))'
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Print decimals, correctly rounded to N significant digits
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    digits: Option<u32>,
    /// Print the value for LaTeX's math mode
    #[arg(long)]
    latex: bool,
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    global.check_latex(arguments.latex)?;
    let mut answer = Engine::new().eval(&arguments.expression)?;
    answer.warnings.iter().for_each(output::warn);
    if let Some(digits) = arguments.digits {
        answer.value = answer.value.with_digits(digits as usize)?;
    }
    if global.json {
        output::print_with(|out| Ok(serde_json::to_writer(out, &answer)?));
    } else if arguments.latex {
        output::print(answer.value.to_latex()?);
    } else {
        output::print(answer.value);
    }
    Ok(Status::Success)
}
