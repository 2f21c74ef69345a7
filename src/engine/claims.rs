//! The engine's work on claims: finding them, and verifying them side by side.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::core::{Engine, without_panic};
use super::schedule;
use crate::error::require;
use crate::lang::syntax::{Diagnostic, Located, Source};
use crate::lang::verify::{Claim, Conclusion, Progress, Ruling, claims_in, conclude};
use crate::prove::Export;
use crate::report::{Finding, Report, Verification};
use crate::{Error, control};

const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/proofs.rs"));

/// The claim files under `folder`, with those of each folder before those of its subfolders. Links
/// may lead to a folder twice, and it is entered once.
fn claim_files(folder: &Path) -> crate::Result<Vec<PathBuf>> {
    let is_hidden = |path: &Path| {
        path != folder && path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
    };
    let mut entered = HashSet::new();
    let mut is_new = |path: &Path| path.canonicalize().map_or(true, |real| entered.insert(real));
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_key(|entry| (entry.path().is_dir(), entry.file_name().to_owned()))
        .into_iter()
        .filter_entry(|entry| {
            !is_hidden(entry.path()) && (!entry.file_type().is_dir() || is_new(entry.path()))
        });
    let mut files = Vec::new();
    for entry in walk {
        control::poll()?;
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) if error.loop_ancestor().is_some() => continue,
            // A link to nothing matters only if it is named as a claim file.
            Err(ref error) if let Some(link) = error.path().filter(|path| !path.exists()) => {
                link.into()
            }
            Err(error) => return Err(Error::Invalid(format!("cannot read a folder: {error}"))),
        };
        let is_claim = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("claim"));
        if is_claim && !path.is_dir() && !is_hidden(&path) {
            files.push(path);
        }
    }
    Ok(files)
}

fn claims_of_file(path: &Path) -> Located<Vec<Claim>> {
    claims_in(&path.display().to_string(), Source::read(path))
}

impl Engine {
    /// The claims in `text`. Errors call it `path`, and the files that it loads are found from there.
    pub fn parse(&self, path: &str, text: &str) -> Result<Vec<Claim>, Diagnostic> {
        self.run(|| claims_in(path, Source::new(path, text)))
    }

    /// The claims in a file, or in the `*.claim` files of a folder and its subfolders. Hidden files
    /// are passed over. It is an error if there is no claim.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<Claim>, Diagnostic> {
        let path = path.as_ref();
        self.run(|| {
            let files = if path.is_dir() { claim_files(path)? } else { vec![path.to_owned()] };
            let claims: Vec<Claim> =
                files.iter().map(|file| claims_of_file(file)).flatten_ok().try_collect()?;
            require!(!claims.is_empty(), "there is no claim in {}", path.display());
            Ok(claims)
        })
    }

    /// The claims in one file, which may have none.
    #[doc(hidden)]
    pub fn read_file(&self, path: &Path) -> Result<Vec<Claim>, Diagnostic> {
        self.run(|| claims_of_file(path))
    }

    /// The claims that come with the crate, from its `proofs` folder.
    pub fn built_in(&self) -> Result<Vec<Claim>, Diagnostic> {
        let claims = |&(name, bytes): &(&str, &[u8])| claims_in(name, Source::decode(name, bytes));
        self.run(|| BUILT_IN.iter().map(claims).flatten_ok().collect())
    }

    /// Decides the claims, several at a time. Under a deadline, each gets its share of the time.
    pub fn verify(&self, claims: &[Claim]) -> Verification {
        let mut findings = Vec::with_capacity(claims.len());
        self.verify_each(claims, |finding| findings.push(finding));
        Verification { findings }
    }

    /// As [`verify`](Self::verify), but hands over each finding as soon as those before it are done.
    pub fn verify_each(&self, claims: &[Claim], mut deliver: impl FnMut(Finding)) {
        let control = self.control.under_current();
        let mut arrived = BTreeMap::new();
        let mut delivered = 0;
        let progress = claims.iter().map(|_| Progress::default()).collect_vec();
        let verify = |index: usize| without_panic(|| self.decide(&claims[index], &progress[index]));
        schedule::share_out(&control, claims.len(), verify, |index, result, time| {
            let claim = claims[index].clone();
            let result = result.or_else(|error| match error.cause() {
                Error::Stopped(stop) => Ok(Report::new(
                    &claim,
                    Conclusion::stopped(stop.to_string(), &progress[index]),
                    Export::default(),
                )),
                _ => Err(error),
            });
            arrived.insert(index, Finding { claim, result, time });
            control.tell(delivered + arrived.len(), claims.len());
            while let Some(finding) = arrived.remove(&delivered) {
                deliver(finding);
                delivered += 1;
            }
        });
        self.clear_if_stopped();
    }

    pub(crate) fn report(&self, claim: &Claim) -> Located<Report> {
        self.run(|| self.decide(claim, &Progress::default()))
    }

    fn decide(&self, claim: &Claim, progress: &Progress) -> Located<Report> {
        let conclusion = conclude(claim, &self.environment(claim.folder(), self.wanted), progress)?;
        let export = match (&conclusion.outcome, &conclusion.proof) {
            (Ruling::Proved, Some(proof)) => proof.export(self.wanted.certificates)?,
            (Ruling::Refuted(found), Some(proof)) if found.by_proof => {
                proof.export(self.wanted.certificates)?
            }
            _ => Export::default(),
        };
        Ok(Report::new(claim, conclusion, export))
    }
}
