//! The report of `calibrex verify`, as text or as JSON.

use annotate_snippets::Renderer;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::Finding;
use crate::claim::{Claim, FloatSummary, Report, Verdict};
use crate::cli::Status;
use crate::cli::output::{self, BAD, DOUBTFUL, FAINT, GOOD, STRONG};

/// Text is printed claim by claim, and JSON at the end.
pub(super) struct Printer {
    json: bool,
    name_width: usize,
    findings: Vec<Finding>,
    warned: Vec<String>,
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn rough(error: f64) -> String {
    if error == 0.0 { "0".to_owned() } else { format!("{error:.0e}") }
}

impl Finding {
    fn verdict(&self) -> String {
        self.result.as_ref().map_or("error".to_owned(), |report| report.verdict().to_string())
    }

    /// Its heading in the summary.
    fn category(&self) -> String {
        let verdict = self.result.as_ref().ok().map(Report::verdict);
        match (self.claim.expects_refutation(), verdict) {
            (true, Some(Verdict::Refuted)) => "refuted as expected".to_owned(),
            (true, Some(Verdict::Proved | Verdict::Verified)) => {
                "not refuted as expected".to_owned()
            }
            (_, None) => "in error".to_owned(),
            _ => self.verdict(),
        }
    }

    fn is_expected_refutation(&self) -> bool {
        self.claim.expects_refutation() && self.status() == Status::Success
    }

    fn floats(&self) -> Option<&FloatSummary> {
        let floats = self.result.as_ref().ok().map(|report| &report.floats);
        floats.filter(|floats| floats.values + floats.skipped > 0)
    }

    fn grounds(&self) -> Vec<String> {
        self.result.as_ref().map_or_else(|error| vec![error.cause().to_string()], Report::grounds)
    }

    fn print_line(&self, name_width: usize) {
        let style = match self.status() {
            Status::Success => GOOD,
            Status::Undecided => DOUBTFUL,
            _ => BAD,
        };
        let cases = match &self.result {
            _ if self.is_expected_refutation() => "as expected".to_owned(),
            Ok(report) if report.verdict() != Verdict::Undecided => counted(report.cases(), "case"),
            _ => String::new(),
        };
        let checked = self.floats().filter(|floats| floats.values > 0);
        let error =
            checked.map(|floats| format!("f64 {}", rough(floats.worst_error))).unwrap_or_default();
        let (verdict, name) = (self.verdict(), self.claim.name());
        let title = self.claim.title().unwrap_or("");
        let line = format!(
            "  {style}{verdict:9}{style:#}  {name:name_width$}  {cases:>11}  {error:9}  {title}"
        );
        output::print(line.trim_end());
    }

    fn print_grounds(&self) {
        self.grounds().iter().for_each(|line| output::print(format_args!("      {line}")));
    }

    fn to_json(&self) -> Json {
        let claim = &self.claim;
        let mut object = json!({
            "name": claim.name(),
            "verdict": self.verdict(),
            "cases": self.result.as_ref().map_or(0, Report::cases),
            "passed": self.status() == Status::Success,
            "expect_refuted": claim.expects_refutation(),
            "file": claim.file(),
            "title": claim.title(),
            "source": claim.citation(),
            "floats": self.floats().map(FloatSummary::to_json),
            "seconds": self.time.as_millis() as f64 / 1000.0,
        });
        match &self.result {
            Ok(report) => {
                report.json_fields().into_iter().for_each(|(key, value)| object[key] = value)
            }
            Err(error) => {
                let (line, column) = error.position().unzip();
                let message = error.cause().to_string();
                object["error"] = json!({"message": message, "line": line, "column": column, "notes": error.notes()});
            }
        }
        object
    }
}

impl Printer {
    pub(super) fn new(claims: &[Claim], json: bool) -> Self {
        let widths = claims.iter().map(|claim| claim.name().chars().count());
        Self {
            json,
            name_width: widths.max().unwrap_or(0).min(40),
            findings: Vec::new(),
            warned: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, finding: Finding) {
        if !self.json {
            let previous = self.findings.last().map(|last| last.claim.file());
            if previous != Some(finding.claim.file()) {
                let gap = if previous.is_some() { "\n" } else { "" };
                output::print(format_args!("{gap}{STRONG}{}{STRONG:#}", finding.claim.file()));
            }
            finding.print_line(self.name_width);
            if !finding.is_expected_refutation() {
                finding.print_grounds();
            }
            for remark in finding.floats().map(FloatSummary::remarks).unwrap_or_default() {
                output::print(format_args!("      {FAINT}{remark}{FAINT:#}"));
            }
        }
        match &finding.result {
            Err(error) => output::print_error(error.render(&Renderer::styled())),
            Ok(report) => {
                for warning in &report.warnings {
                    if !self.warned.contains(warning) {
                        output::warn(warning);
                        self.warned.push(warning.clone());
                    }
                }
            }
        }
        self.findings.push(finding);
    }

    fn print_expected_refutations(&self) {
        let expected = self.findings.iter().filter(|finding| finding.is_expected_refutation());
        for (index, finding) in expected.enumerate() {
            if index == 0 {
                output::print(format_args!("\n{STRONG}Refuted, as expected{STRONG:#}"));
            }
            let citation = finding.claim.citation().map(|citation| format!(" ({citation})"));
            output::print(format_args!(
                "  {}{}",
                finding.claim.name(),
                citation.unwrap_or_default()
            ));
            finding.print_grounds();
        }
    }

    fn print_float_totals(&self) {
        let summaries = || self.findings.iter().filter_map(Finding::floats);
        if summaries().next().is_some() {
            let total = |count: fn(&FloatSummary) -> usize| summaries().map(count).sum::<usize>();
            output::print(format_args!(
                "floats: {} cross-checked, worst error {}; {} misjudged; {} skipped",
                counted(total(|floats| floats.values), "value"),
                rough(summaries().map(|floats| floats.worst_error).fold(0.0, f64::max)),
                total(|floats| floats.misjudged),
                total(|floats| floats.skipped),
            ));
        }
    }

    pub(super) fn finish(self, status: Status) {
        if self.json {
            let claims: Json = self.findings.iter().map(Finding::to_json).collect();
            output::print_json(&json!({"claims": claims, "passed": status == Status::Success}));
            return;
        }
        self.print_expected_refutations();
        let categories = self.findings.iter().map(|finding| {
            (
                finding.status(),
                finding.claim.expects_refutation() && finding.status() == Status::Success,
                finding.category(),
            )
        });
        let counts = categories.sorted().dedup_with_count();
        let counts = counts.map(|(count, (.., category))| format!("{count} {category}")).join(", ");
        output::print(format_args!("\n{}: {counts}", counted(self.findings.len(), "claim")));
        self.print_float_totals();
    }
}
