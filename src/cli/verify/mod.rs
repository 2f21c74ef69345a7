//! `calibrex verify`: finds the claims, and runs them side by side within the time limit.

mod export;
mod print;

use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::{Failure, Global, Status, output};
use crate::claim::{self, Claim, Diagnostic, Options, Report, Verdict};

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
    /// Write the obligations of `forall` claims into DIR, as SMT-LIB scripts
    #[arg(long, value_name = "DIR")]
    smt: Option<PathBuf>,
    /// Write certificates for `calibrex check` into DIR
    #[arg(long, value_name = "DIR")]
    certificates: Option<PathBuf>,
}

/// A claim, and what became of it.
struct Finding {
    claim: Claim,
    result: Result<Report, Diagnostic>,
    time: Duration,
    /// What could not be written.
    unwritten: Option<Failure>,
}

impl Finding {
    fn status(&self) -> Status {
        match &self.result {
            Err(_) => Status::BadInput,
            Ok(report) if report.passed() => Status::Success,
            Ok(report) if report.verdict() == Verdict::Undecided => Status::Undecided,
            Ok(_) => Status::Failed,
        }
    }
}

/// Adds the claim files under `folder`. Links may form cycles, so no folder is entered twice.
fn search(
    folder: &Path,
    entered: &mut HashSet<PathBuf>,
    files: &mut Vec<PathBuf>,
) -> io::Result<()> {
    if !entered.insert(folder.canonicalize()?) {
        return Ok(());
    }
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    paths.sort_by_cached_key(|path| (path.is_dir(), path.clone()));
    for path in paths {
        if path.is_dir() {
            search(&path, entered, files)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("claim"))
        {
            files.push(path);
        }
    }
    Ok(())
}

fn claims_under(path: &Path) -> Result<Vec<Claim>, Failure> {
    let (mut files, mut claims) = (Vec::new(), Vec::new());
    if path.is_dir() {
        search(path, &mut HashSet::new(), &mut files).map_err(|error| {
            Failure::bad_input(format!("cannot read {}: {error}", path.display()))
        })?;
    } else {
        files.push(path.to_owned());
    }
    for file in files {
        claims.extend(claim::read(file)?);
    }
    if claims.is_empty() {
        return Err(Failure::bad_input(format!("there is no claim in {}", path.display())));
    }
    Ok(claims)
}

fn select(arguments: &Arguments) -> Result<Vec<Claim>, Failure> {
    let mut claims = if arguments.paths.is_empty() { claim::built_in()? } else { Vec::new() };
    for path in &arguments.paths {
        claims.extend(claims_under(path)?);
    }
    if let Some(text) = &arguments.only {
        claims.retain(|claim| claim.name().contains(text) || claim.file().contains(text));
        if claims.is_empty() {
            return Err(Failure::bad_input(format!("no claim's name or file contains {text:?}")));
        }
    }
    Ok(claims)
}

/// Starts the work. Each finding comes with the index of its claim.
fn start(claims: &[Claim], arguments: Arguments) -> io::Result<Receiver<(usize, Finding)>> {
    let (sender, receiver) = mpsc::channel();
    let certificates = arguments.certificates.is_some();
    let obligations = certificates || arguments.smt.is_some();
    let options = Options { floats: !arguments.no_floats, obligations, certificates };
    let queue = Arc::new((claims.to_vec(), AtomicUsize::new(0), export::stems(claims), arguments));
    // With two at least, one slow claim does not keep all others from their verdicts.
    let workers = thread::available_parallelism().map_or(1, NonZero::get).clamp(2, 16);
    for _ in 0..workers.min(claims.len()) {
        let (queue, sender) = (queue.clone(), sender.clone());
        claim::deep_thread().spawn(move || {
            let (claims, next, stems, arguments) = &*queue;
            let take =
                || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < claims.len());
            for index in std::iter::from_fn(take) {
                let (claim, started) = (claims[index].clone(), Instant::now());
                let result = claim.verify_here(options);
                let write = |report| export::write(&claim, report, &stems[index], arguments).err();
                let unwritten = result.as_ref().ok().and_then(write);
                _ = sender
                    .send((index, Finding { claim, result, time: started.elapsed(), unwritten }));
            }
        })?;
    }
    Ok(receiver)
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let deadline = global.timeout.map(|timeout| Instant::now() + timeout);
    let claims = select(&arguments)?;
    let receiver = start(&claims, arguments)
        .map_err(|error| Failure::bad_input(format!("cannot start a thread: {error}")))?;
    let mut arrived: Vec<Option<Finding>> = claims.iter().map(|_| None).collect();
    let mut printer = print::Printer::new(&claims, global.json);
    let mut status = Status::Success;
    for (index, claim) in claims.iter().enumerate() {
        output::progress(index, claims.len());
        let finding = loop {
            if let Some(finding) = arrived[index].take() {
                break finding;
            }
            match super::receive(&receiver, deadline) {
                Ok((index, finding)) => arrived[index] = Some(finding),
                Err(RecvTimeoutError::Disconnected) => return Err(Failure::crashed()),
                Err(RecvTimeoutError::Timeout) => {
                    let result = Ok(Report::undecided("out of time".into()));
                    break Finding {
                        claim: claim.clone(),
                        result,
                        time: Duration::ZERO,
                        unwritten: None,
                    };
                }
            }
        };
        status = status
            .max(finding.status())
            .max(finding.unwritten.as_ref().map_or(status, Failure::report));
        printer.add(finding);
    }
    printer.finish(status);
    Ok(status)
}
