//! Writes what a verdict rests on, for other checkers.

use std::collections::HashSet;
use std::path::Path;

use super::Arguments;
use crate::claim::{Claim, Report, Verdict};
use crate::cli::{Failure, output};

/// What each claim's files start with: its file and its name, made distinct even where letter
/// case does not count.
pub(super) fn stems(claims: &[Claim]) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |claim: &Claim| {
        let file = Path::new(claim.file()).file_stem().unwrap_or_default().to_string_lossy();
        let plain = format!("{file:.24}.{:.60}", claim.name());
        let candidates = (1..).map(|n| if n == 1 { plain.clone() } else { format!("{plain}-{n}") });
        candidates.into_iter().find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default()
    };
    claims.iter().map(stem).collect()
}

pub(super) fn write(
    claim: &Claim,
    report: &Report,
    stem: &str,
    arguments: &Arguments,
) -> Result<(), Failure> {
    let obligations = &report.obligations;
    let settled = if report.verdict() == Verdict::Proved { &obligations.settled[..] } else { &[] };
    if let Some(folder) = &arguments.smt {
        let heading = format!("; claim {}: {}\n", claim.name().escape_default(), report.verdict());
        for (number, obligation) in (1..).zip(settled) {
            output::write_file(
                &folder.join(format!("{stem}.{number:04}.smt2")),
                heading.clone() + &obligation.smt,
            )?;
        }
        if let Some(script) = obligations.open.as_ref().filter(|_| !report.passed()) {
            output::write_file(
                &folder.join(format!("{stem}.{}.smt2", report.verdict())),
                heading + script,
            )?;
        }
    }
    if let Some(folder) = &arguments.certificates {
        for (number, text) in (1..).zip(&report.certificates) {
            output::write_file(&folder.join(format!("{stem}.value-{number:03}.cert")), text)?;
        }
        for (number, obligation) in (1..).zip(settled) {
            output::write_file(
                &folder.join(format!("{stem}.{number:04}.cert")),
                obligation.certificate()?,
            )?;
        }
    }
    Ok(())
}
