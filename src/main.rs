//! The `calibrex` command.

use std::process::ExitCode;

use calibrex::cli::Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

fn main() -> ExitCode {
    calibrex::cli::main()
}
