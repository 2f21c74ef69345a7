//! `calibrex verify`.

mod export;

use std::collections::HashSet;
use std::path::PathBuf;

use super::options::Global;
use super::output;
use super::status::{Failure, Status};
use crate::claim::{Claim, Verdict};
use crate::engine::{Finding, Verification};
use crate::report::Listing;
use crate::{Control, Engine};
use export::Export;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Claim files, or folders to search for *.claim [default: the built-in suite]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Verify only the claims whose name or file contains TEXT
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Leave out the floating-point cross-check
    #[arg(long)]
    no_floats: bool,
    /// Write the steps of each proof into DIR, as SMT-LIB scripts
    #[arg(long, value_name = "DIR")]
    smt: Option<PathBuf>,
    /// Write certificates for `calibrex check` into DIR
    #[arg(long, value_name = "DIR")]
    certificates: Option<PathBuf>,
    /// Print the verdicts as a LaTeX table
    #[arg(long)]
    latex: bool,
}

fn select(engine: &Engine, arguments: &Arguments) -> Result<Vec<Claim>, Failure> {
    let mut claims = if arguments.paths.is_empty() { engine.built_in()? } else { Vec::new() };
    for path in &arguments.paths {
        claims.extend(engine.read(path)?);
    }
    if let Some(text) = &arguments.only {
        claims.retain(|claim| claim.name().contains(text) || claim.file().contains(text));
        if claims.is_empty() {
            return Err(Failure::bad_input(format!("no claim's name or file contains {text:?}")));
        }
    }
    Ok(claims)
}

/// Prints the finding's error, or those of its warnings that are new.
fn status(finding: &Finding, warned: &mut HashSet<String>) -> Status {
    let report = match &finding.result {
        Ok(report) => report,
        // The report names the cause too, and must be out before the process is ended.
        Err(error) if Control::new().under_current().reason_to_stop().is_some() => {
            return Failure::from(error.clone()).status();
        }
        Err(error) => return output::report(&error.clone().into()),
    };
    report
        .warnings()
        .iter()
        .filter(|&warning| warned.insert(warning.clone()))
        .for_each(output::warn);
    match report.verdict() {
        _ if report.passed() => Status::Success,
        Verdict::Undecided => Status::Undecided,
        _ => Status::Failed,
    }
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    global.check_latex(arguments.latex)?;
    let engine = Engine::new()
        .with_floats(!arguments.no_floats)
        .with_steps(arguments.smt.is_some())
        .with_certificates(arguments.certificates.is_some());
    let claims = select(&engine, &arguments)?;
    let export = Export::begin(&claims, arguments.smt, arguments.certificates)?;
    let mut listing = Listing::new(&claims);
    let mut verification = Verification::default();
    let mut warned = HashSet::new();
    let mut worst = Status::Success;
    engine.verify_each(&claims, |finding| {
        if !global.json && !arguments.latex {
            output::print_lines(&listing.lines(&finding));
        }
        worst = worst.max(status(&finding, &mut warned));
        if let Err(failure) = export.write(verification.findings.len(), &finding) {
            worst = worst.max(output::report(&failure));
        }
        verification.findings.push(finding);
        // Here and not after the engine returns, which waits for a claim that is slow to stop.
        match (verification.findings.len() == claims.len(), global.json) {
            (true, true) => output::print_json(&verification),
            (true, false) if arguments.latex => output::print(verification.to_latex()),
            (true, false) => output::print_lines(&verification.summary()),
            (false, _) => {}
        }
    });
    Ok(worst)
}
