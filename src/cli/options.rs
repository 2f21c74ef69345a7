//! The options that every command takes.

use std::time::Duration;

use super::status::Failure;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Options of every command", about = None, long_about = None)]
pub(super) struct Global {
    /// Report as JSON, with exact numbers as strings
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Give up after this many seconds, with exit status 3
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(super) timeout: Option<Duration>,
}

impl Global {
    /// clap would miss the conflict where `--json` stands before the command's name.
    pub(super) fn check_latex(self, latex: bool) -> Result<(), Failure> {
        match self.json && latex {
            true => Err(Failure::bad_input("--latex cannot be used with --json".to_owned())),
            false => Ok(()),
        }
    }
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok();
    // A century is as good as for ever, and the clock can still count to it.
    let seconds = seconds.filter(|&seconds| seconds > 0.0).map(|seconds| seconds.min(3e9));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected a positive number of seconds".into())
}
