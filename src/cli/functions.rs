//! `calibrex functions`.

use super::options::Global;
use super::output;
use super::status::{Failure, Status};
use crate::lang::builtins::{self, manual};
use crate::lang::syntax::suggestion;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The function to describe
    name: Option<String>,
    /// Print the whole reference, as Markdown
    #[arg(long, conflicts_with = "name")]
    markdown: bool,
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    if global.json {
        return Err(Failure::bad_input("`functions` has no JSON form"));
    }
    output::print(match arguments.name {
        None if arguments.markdown => manual::markdown(),
        None => manual::overview(),
        Some(name) => builtins::find(&name).map(manual::help_on).ok_or_else(|| {
            let help = suggestion(&name, builtins::names()).map(|help| format!("; {help}"));
            Failure::bad_input(format!("unknown function `{name}`{}", help.unwrap_or_default()))
        })?,
    });
    Ok(Status::Success)
}
