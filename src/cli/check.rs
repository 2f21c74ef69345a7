//! `calibrex check`.

use super::{Failure, Global, Status};

#[derive(clap::Args)]
pub(super) struct Arguments {}

pub(super) fn run(_arguments: Arguments, _global: Global) -> Result<Status, Failure> {
    Err(Failure::bad_input("`check` is not built yet"))
}
