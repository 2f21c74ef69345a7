//! The command line: arguments and printing only.
//!
//! A command is a file with clap `Arguments` and a `run`, which calls the [`Engine`](crate::Engine).

mod analyze;
mod audit;
mod certify;
mod check;
mod eval;
mod figures;
mod functions;
mod memory;
mod options;
mod output;
mod paths;
mod reading;
mod status;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use clap::{Parser, Subcommand};

use crate::{Control, control};
pub use memory::Refusing;
use options::Global;
use status::{Failure, Status};

/// How long past `--timeout` the process may live.
const GRACE: Duration = Duration::from_millis(700);

/// Exact verification of surrogate losses, calibration functions and floating-point code
#[derive(Parser)]
#[command(name = "calibrex", version, after_help = status::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Verify claim files, or the built-in suite
    Verify(verify::Arguments),
    /// Print the exact value of an expression
    Eval(eval::Arguments),
    /// Report on a loss and its scores
    Analyze(analyze::Arguments),
    /// Draw the paper's figures from exact values
    Figures(figures::Arguments),
    /// Audit floats saved by any program, against an exact value or a named operation
    Audit(audit::Arguments),
    /// Compute a value and write its certificate
    Certify(certify::Arguments),
    /// Check certificates, and print the statement that each establishes
    Check(check::Arguments),
    /// List the built-in functions, or describe one
    Functions(functions::Arguments),
}

fn run(Cli { command, global }: Cli) -> Result<Status, Failure> {
    match command {
        Command::Verify(arguments) => verify::run(arguments, global),
        Command::Eval(arguments) => eval::run(arguments, global),
        Command::Analyze(arguments) => analyze::run(arguments, global),
        Command::Figures(arguments) => figures::run(arguments, global),
        Command::Audit(arguments) => audit::run(arguments, global),
        Command::Certify(arguments) => certify::run(arguments, global),
        Command::Check(arguments) => check::run(arguments, global),
        Command::Functions(arguments) => functions::run(arguments, global),
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    main_with(std::env::args_os().collect()).into()
}

/// Runs a command, whose name comes first, and gives its status. The process must end after it.
pub fn main_with(arguments: Vec<OsString>) -> u8 {
    let cli =
        Cli::try_parse_from(arguments).unwrap_or_else(|error| output::exit_with_usage(&error));
    let mut control = Control::new().with_progress(output::progress);
    if let Some(timeout) = cli.global.timeout {
        control = control.with_timeout(timeout);
        // Work stops by polling the control. A read or a write that blocks cannot poll.
        thread::spawn(move || {
            thread::sleep(timeout + GRACE);
            output::exit_out_of_time();
        });
    }
    let outcome =
        control.run_on_stack(control::STACK_BYTES, || run(cli).map_err(|failure| failure.0));
    let status = outcome.unwrap_or_else(|error| output::report(&error.into()));
    output::finish().map_or_else(|failure| output::report(&failure).max(status), |()| status).code()
}

/// Writes a whole file or nothing, as the command does.
pub fn write_file(path: &std::path::Path, contents: &[u8]) -> Result<(), crate::claim::Diagnostic> {
    output::write_file(path, contents).map_err(|failure| failure.0)
}
