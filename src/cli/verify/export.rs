//! Writes what a verdict rests on, for other checkers.
//!
//! A claim's files are named `STEM.PART.smt2` and `STEM.PART.cert`. Those of an earlier run would
//! still be accepted though the claim has changed, so they are removed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::claim::{Claim, Report};
use crate::cli::output;
use crate::cli::status::Failure;
use crate::engine::Finding;

const SCRIPT: &str = "smt2";
const CERTIFICATE: &str = "cert";

pub(super) struct Export {
    smt: Option<PathBuf>,
    certificates: Option<PathBuf>,
    /// One for each claim.
    stems: Vec<String>,
    /// By stem, earlier files of the kind that is not being written. They stay if the claim passes.
    others: HashMap<String, Vec<PathBuf>>,
}

/// What each claim's files start with: its file and its name, made distinct even where letter
/// case does not count.
fn stems(claims: &[Claim]) -> Vec<String> {
    let mut uses = HashMap::<String, usize>::new();
    let stem = |claim: &Claim| {
        let file = Path::new(claim.file()).file_stem().unwrap_or_default().to_string_lossy();
        let plain = format!("{file:.24}.{:.60}", claim.name());
        match *uses.entry(plain.to_lowercase()).and_modify(|count| *count += 1).or_insert(1) {
            1 => plain,
            count => format!("{plain}-{count}"),
        }
    };
    claims.iter().map(stem).collect()
}

/// The plain stem and the ending of a name that an export could have written.
fn exported(name: &str) -> Option<(&str, &str)> {
    let (rest, ending) = name.rsplit_once('.')?;
    let (stem, part) = rest.rsplit_once('.')?;
    let number = part.strip_prefix("value-").unwrap_or(part);
    let is_part = matches!(part, "proved" | "refuted" | "undecided")
        || (number.len() >= 3 && number.bytes().all(|byte| byte.is_ascii_digit()));
    (is_part && [SCRIPT, CERTIFICATE].contains(&ending)).then(|| (unnumbered(stem), ending))
}

/// The number that tells equal stems apart depends on which files a run is given. So the files of
/// all of them count as each claim's own.
fn unnumbered(stem: &str) -> &str {
    let numbered = stem.rsplit_once('-').filter(|(_, number)| number.parse::<usize>().is_ok());
    numbered.map_or(stem, |(plain, _)| plain)
}

fn remove(path: &Path) -> Result<(), Failure> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Failure::bad_input(format!("cannot remove {}: {error}", path.display())))
        }
        _ => Ok(()),
    }
}

impl Export {
    /// Removes the claims' earlier files now, so that none is left however the command ends.
    pub(super) fn begin(
        claims: &[Claim],
        smt: Option<PathBuf>,
        certificates: Option<PathBuf>,
    ) -> Result<Self, Failure> {
        let stems = stems(claims);
        let ours: HashSet<&str> = stems.iter().map(String::as_str).collect();
        let mut others = HashMap::<String, Vec<PathBuf>>::new();
        for (folder, kind) in [(&smt, SCRIPT), (&certificates, CERTIFICATE)] {
            // A folder that cannot be read is either new, or reported when it is written to.
            for entry in folder.iter().flat_map(fs::read_dir).flatten().flatten() {
                match exported(&entry.file_name().to_string_lossy()) {
                    Some((stem, ending)) if ours.contains(stem) && ending == kind => {
                        remove(&entry.path())?
                    }
                    Some((stem, _)) if ours.contains(stem) => {
                        others.entry(stem.to_owned()).or_default().push(entry.path());
                    }
                    _ => {}
                }
            }
        }
        Ok(Self { smt, certificates, stems, others })
    }

    /// Writes the files of the claim with this index.
    pub(super) fn write(&self, index: usize, finding: &Finding) -> Result<(), Failure> {
        let stem = &self.stems[index];
        if !finding.passed() || finding.claim.expects_refutation() {
            self.others
                .get(unnumbered(stem))
                .into_iter()
                .flatten()
                .try_for_each(|path| remove(path))?;
        }
        let Ok(report) = &finding.result else { return Ok(()) };
        if let Some(folder) = &self.smt {
            for (part, script) in scripts(report) {
                let name = finding.claim.name().escape_default();
                let text = format!("; claim {name}: {}\n{script}", report.verdict());
                output::write_file(&folder.join(format!("{stem}.{part}.{SCRIPT}")), text)?;
            }
        }
        if let Some(folder) = &self.certificates {
            let values = (1..).zip(report.certificates());
            let values = values.map(|(number, value)| (format!("value-{number:03}"), value));
            let whole = report.proof().map(|proof| (report.verdict().to_string(), proof));
            // The whole holds every step, so a step's own certificate only goes beside its script.
            let steps = (1..).zip(report.steps()).filter(|_| self.smt.is_some());
            let steps = steps
                .filter_map(|(number, step)| Some((format!("{number:04}"), step.certificate()?)));
            for (part, certificate) in values.chain(whole).chain(steps) {
                let path = folder.join(format!("{stem}.{part}.{CERTIFICATE}"));
                output::write_file(&path, certificate.text())?;
            }
        }
        Ok(())
    }
}

fn scripts(report: &Report) -> impl Iterator<Item = (String, &str)> {
    let steps =
        (1..).zip(report.steps()).map(|(number, step)| (format!("{number:04}"), step.smt()));
    let obstacle = report.obstacle().filter(|_| !report.passed());
    steps.chain(report.smt().or(obstacle).map(|script| (report.verdict().to_string(), script)))
}
