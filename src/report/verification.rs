//! What became of many claims, as text and as JSON.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::impasse::Impasse;
use super::line::{TextLine, Tone};
use super::verdict::{Counterexample, Report, Verdict, counted, reach};
use crate::lang::arithmetic::FloatSummary;
use crate::lang::syntax::Diagnostic;
use crate::lang::verify::Claim;
use crate::typeset::{Phrase, Table, latex};

/// A claim, and what became of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The claim.
    pub claim: Claim,
    /// It is an error if the claim has no case, or if a case has no value. A claim that was stopped
    /// is undecided.
    pub result: Result<Report, Diagnostic>,
    /// How long it ran.
    pub time: Duration,
}

/// What became of some claims, in their order. It displays as `calibrex verify` prints it, and
/// serialises as `calibrex verify --json` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    /// One for each claim.
    pub findings: Vec<Finding>,
}

/// The headings of the summary, in its order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Category {
    Proved,
    Verified,
    RefutedAsExpected,
    Undecided,
    NotRefuted,
    Refuted,
    InError,
}

impl Category {
    fn heading(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Verified => "verified",
            Self::RefutedAsExpected => "refuted as expected",
            Self::Undecided => "undecided",
            Self::NotRefuted => "not refuted as expected",
            Self::Refuted => "refuted",
            Self::InError => "in error",
        }
    }
}

fn rough(error: f64) -> String {
    if error == 0.0 { "0".to_owned() } else { format!("{error:.0e}") }
}

impl Finding {
    /// Whether the claim holds, or is refuted if it says `expect refuted`.
    pub fn passed(&self) -> bool {
        self.result.as_ref().is_ok_and(Report::passed)
    }

    fn category(&self) -> Category {
        let Ok(report) = &self.result else { return Category::InError };
        match (report.verdict(), report.passed()) {
            (Verdict::Proved, true) => Category::Proved,
            (Verdict::Verified, true) => Category::Verified,
            (Verdict::Refuted, true) => Category::RefutedAsExpected,
            (Verdict::Refuted, false) => Category::Refuted,
            (Verdict::Undecided, _) => Category::Undecided,
            (Verdict::Proved | Verdict::Verified, false) => Category::NotRefuted,
        }
    }

    fn verdict(&self) -> String {
        self.result.as_ref().map_or("error".to_owned(), |report| report.verdict().to_string())
    }

    fn floats(&self) -> Option<&FloatSummary> {
        self.result.as_ref().ok().map(|report| &report.floats).filter(|floats| !floats.is_empty())
    }

    fn grounds(&self) -> impl Iterator<Item = TextLine> {
        let lines = self
            .result
            .as_ref()
            .map_or_else(|error| vec![error.cause().to_string()], Report::grounds);
        lines.into_iter().map(|line| TextLine::plain(format_args!("      {line}")))
    }

    fn headline(&self, &Listing { name_width, cases_width, .. }: &Listing) -> TextLine {
        let tone = match self.category() {
            _ if self.passed() => Tone::Good,
            Category::Undecided => Tone::Doubtful,
            _ => Tone::Bad,
        };
        let cases = match (self.category(), &self.result) {
            (Category::RefutedAsExpected, _) => "as expected".to_owned(),
            (Category::Undecided, _) | (_, Err(_)) => String::new(),
            (_, Ok(report)) => report.extent(),
        };
        let checked = self.floats().filter(|floats| floats.values > 0);
        let error =
            checked.map(|floats| format!("f64 {}", rough(floats.worst_error))).unwrap_or_default();
        let name = self.claim.name();
        let title = self.claim.title().unwrap_or("");
        let rest = format!("  {name:name_width$}  {cases:>cases_width$}  {error:9}  {title}");
        let line = TextLine::plain("  ").then(tone, format_args!("{:9}", self.verdict()));
        match self.claim.coq_theorems() {
            [] => line.then(Tone::Plain, rest.trim_end()),
            theorems => line
                .then(Tone::Plain, rest)
                .then(Tone::Plain, if title.is_empty() { "" } else { "  " })
                .then(Tone::Faint, format_args!("[Coq: {}]", theorems.join(", "))),
        }
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            name: &'a str,
            verdict: String,
            cases: usize,
            passed: bool,
            expect_refuted: bool,
            file: &'a str,
            title: Option<&'a str>,
            source: Option<&'a str>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            coq: &'a [String],
            floats: Option<&'a FloatSummary>,
            seconds: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            counterexample: Option<&'a Counterexample>,
            #[serde(skip_serializing_if = "Option::is_none")]
            reason: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            impasse: Option<&'a Impasse>,
            #[serde(skip_serializing_if = "Option::is_none")]
            searched: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<&'a Diagnostic>,
        }
        let report = self.result.as_ref().ok();
        let fields = Fields {
            name: self.claim.name(),
            verdict: self.verdict(),
            cases: report.map_or(0, Report::cases),
            passed: self.passed(),
            expect_refuted: self.claim.expects_refutation(),
            file: self.claim.file(),
            title: self.claim.title(),
            source: self.claim.citation(),
            coq: self.claim.coq_theorems(),
            floats: self.floats(),
            seconds: self.time.as_millis() as f64 / 1000.0,
            counterexample: report.and_then(Report::counterexample),
            reason: report.and_then(Report::reason),
            impasse: report.and_then(Report::impasse),
            searched: report.and_then(Report::searched),
            error: self.result.as_ref().err(),
        };
        fields.serialize(serializer)
    }
}

/// Lays findings out one by one, under the names of their files.
pub(crate) struct Listing {
    name_width: usize,
    cases_width: usize,
    file: Option<String>,
}

impl Listing {
    pub(crate) fn new<'a>(claims: impl IntoIterator<Item = &'a Claim>) -> Self {
        let (mut name_width, mut cases_width) = (0, 11);
        for claim in claims {
            name_width = claim.name().chars().count().clamp(name_width, 40);
            cases_width = reach(claim).map_or(0, |it| it.chars().count()).clamp(cases_width, 14);
        }
        Self { name_width, cases_width, file: None }
    }

    pub(crate) fn lines(&mut self, finding: &Finding) -> Vec<TextLine> {
        let mut lines = Vec::new();
        let file = finding.claim.file();
        if self.file.as_deref() != Some(file) {
            lines.extend(self.file.replace(file.to_owned()).map(|_| TextLine::default()));
            lines.push(TextLine::new(Tone::Strong, file));
        }
        lines.push(finding.headline(self));
        if finding.category() != Category::RefutedAsExpected {
            lines.extend(finding.grounds());
        }
        let remarks = finding.floats().into_iter().flat_map(FloatSummary::remarks);
        lines.extend(remarks.map(|remark| TextLine::plain("      ").then(Tone::Faint, remark)));
        lines
    }
}

impl Verification {
    /// Whether there are claims, and each holds or is refuted as it expects.
    pub fn passed(&self) -> bool {
        !self.findings.is_empty() && self.findings.iter().all(Finding::passed)
    }

    /// A table of the claims and their verdicts, for a LaTeX document that uses amsmath and booktabs.
    pub fn to_latex(&self) -> String {
        let row = |finding: &Finding| {
            let extent = match (finding.category(), &finding.result) {
                (Category::Proved | Category::Verified, Ok(report)) => report.extent(),
                _ => String::new(),
            };
            vec![finding.claim.name().into(), finding.category().heading().into(), extent.into()]
        };
        let table = Table {
            heading: ["claim", "verdict", "extent"].map(Phrase::from).into(),
            rows: self.findings.iter().map(row).collect(),
        };
        format!("{}\n{}", latex::PACKAGES, latex::table(&table))
    }

    /// What follows the last finding.
    pub(crate) fn summary(&self) -> Vec<TextLine> {
        let categories = self.findings.iter().map(Finding::category).sorted().dedup_with_count();
        let counts = categories
            .map(|(count, category)| format!("{count} {}", category.heading()))
            .join(", ");
        let mut lines = self.expected_refutations();
        lines.push(TextLine::default());
        lines.push(TextLine::plain(format_args!(
            "{}: {counts}",
            counted(self.findings.len(), "claim")
        )));
        lines.extend(self.float_totals());
        if self.findings.iter().any(|finding| !finding.claim.coq_theorems().is_empty()) {
            lines.push(TextLine::plain(
                "Coq: the general theorems that are named are not checked by this command. \
                 Those of the built-in claims are in proofs/coq.",
            ));
        }
        lines
    }

    fn expected_refutations(&self) -> Vec<TextLine> {
        let mut lines = Vec::new();
        for finding in
            self.findings.iter().filter(|finding| finding.category() == Category::RefutedAsExpected)
        {
            if lines.is_empty() {
                lines.extend([
                    TextLine::default(),
                    TextLine::new(Tone::Strong, "Refuted, as expected"),
                ]);
            }
            let citation = finding.claim.citation().map(|citation| format!(" ({citation})"));
            lines.push(TextLine::plain(format_args!(
                "  {}{}",
                finding.claim.name(),
                citation.unwrap_or_default()
            )));
            lines.extend(finding.grounds());
        }
        lines
    }

    fn float_totals(&self) -> Vec<TextLine> {
        let summaries = || self.findings.iter().filter_map(Finding::floats);
        let Some(worst) = summaries().map(|floats| floats.worst_error).reduce(f64::max) else {
            return Vec::new();
        };
        let total = |count: fn(&FloatSummary) -> usize| summaries().map(count).sum::<usize>();
        let mut lines = vec![format!(
            "floats: {} also computed in f64, with a worst error of {}; {} skipped",
            counted(total(|floats| floats.values), "value"),
            rough(worst),
            total(|floats| floats.skipped),
        )];
        let misjudged = total(|floats| floats.misjudged);
        if misjudged > 0 {
            lines.push(format!(
                "  Rounding alone would get {} wrong, as at an exact tie. The verdicts above are \
                 exact, and do not depend on floats.",
                counted(misjudged, "comparison")
            ));
        }
        lines.into_iter().map(TextLine::plain).collect()
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut listing = Listing::new(self.findings.iter().map(|finding| &finding.claim));
        for finding in &self.findings {
            listing.lines(finding).iter().try_for_each(|line| writeln!(f, "{line}"))?;
            finding.result.as_ref().err().map_or(Ok(()), |error| writeln!(f, "{error}"))?;
        }
        write!(f, "{}", self.summary().iter().format("\n"))
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            claims: &'a [Finding],
            passed: bool,
        }
        Fields { claims: &self.findings, passed: self.passed() }.serialize(serializer)
    }
}
