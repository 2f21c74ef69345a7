//! The command line: arguments and printing only.
//!
//! A command is a file with clap `Arguments` and a `run`. It runs on a worker thread, so that the
//! main thread can keep the time limit.

mod analyze;
mod audit;
mod certify;
mod check;
mod eval;
mod figures;
mod functions;
mod output;
mod paths;
mod reading;
mod status;
mod verify;

use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::{Parser, Subcommand};

use crate::claim::value::Value;
use crate::claim::{self, Expression};
use status::{Failure, Status};

/// Exact verification of surrogate losses, calibration functions and floating-point code
#[derive(Parser)]
#[command(name = "calibrex", version, after_help = status::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

/// The options that every command takes.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Options of every command", about = None, long_about = None)]
struct Global {
    /// Report as JSON, with exact numbers as strings
    #[arg(long, global = true)]
    json: bool,
    /// Give up after this many seconds, with exit status 3
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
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
    /// Compare floats saved by any program with the exact value
    Audit(audit::Arguments),
    /// Compute a value and write its certificate
    Certify(certify::Arguments),
    /// Check certificates, and print the statement that each establishes
    Check(check::Arguments),
    /// List the built-in functions, or describe one
    Functions(functions::Arguments),
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok();
    // A century is as good as for ever, and the clock can still count to it.
    let seconds = seconds.filter(|&seconds| seconds > 0.0).map(|seconds| seconds.min(3e9));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected a positive number of seconds".into())
}

/// Waits for a message, until the deadline if there is one.
fn receive<T>(receiver: &Receiver<T>, deadline: Option<Instant>) -> Result<T, RecvTimeoutError> {
    match deadline {
        Some(deadline) => receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())),
        None => Ok(receiver.recv()?),
    }
}

/// Evaluates an expression, showing its progress and its warnings.
fn evaluate(expression: &Expression) -> Result<Value, Failure> {
    let (value, warnings) = expression.evaluate(output::progress)?;
    warnings.iter().for_each(output::warn);
    Ok(value)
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
    let cli = Cli::parse();
    // `verify` keeps the time itself, so as to report on the claims that it finished.
    let timeout = cli.global.timeout.filter(|_| !matches!(cli.command, Command::Verify(_)));
    let (sender, receiver) = mpsc::channel();
    let outcome = match claim::deep_thread().spawn(move || sender.send(run(cli)).is_ok()) {
        Err(error) => Err(Failure::bad_input(format!("cannot start a thread: {error}"))),
        Ok(_) => match receive(&receiver, timeout.map(|timeout| Instant::now() + timeout)) {
            Ok(outcome) => outcome,
            Err(RecvTimeoutError::Timeout) => Err(Failure::out_of_time()),
            Err(RecvTimeoutError::Disconnected) => Err(Failure::crashed()),
        },
    };
    let status = outcome.unwrap_or_else(|failure| failure.report());
    output::finish().map_or_else(|failure| failure.report(), |()| status).into()
}
