//! What became of a claim.

use std::fmt;

use serde_json::{Value as Json, json};

use super::eval::{Bindings, Failure, list_bindings};
use super::floats::FloatSummary;
use super::source::Source;
use super::symbolic::Obligations;
use super::value::Value;

/// The characters of a list that a text report shows. Numbers are shown whole.
const LIST_ROOM: usize = 400;

/// The answer to a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds for all real values of its `forall` variables, in each enumerated case.
    Proved,
    /// It holds exactly in each enumerated case. Nothing is said of other cases.
    Verified,
    /// It has a counterexample.
    Refuted,
    /// Neither a proof nor a counterexample was found.
    Undecided,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Verified => "verified",
            Self::Refuted => "refuted",
            Self::Undecided => "undecided",
        })
    }
}

/// A verdict and its grounds. It displays with the counterexample, if there is one.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) outcome: Outcome,
    pub(super) expects_refutation: bool,
    pub(super) cases: usize,
    pub(crate) warnings: Vec<String>,
    pub(crate) floats: FloatSummary,
    pub(crate) obligations: Obligations,
    /// Of the values that were computed.
    pub(crate) certificates: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Outcome {
    Proved,
    Verified,
    Refuted(Box<Counterexample>),
    Undecided(String),
}

#[derive(Clone, Debug)]
pub(super) struct Counterexample {
    /// The claim's `for` and `forall` variables.
    case: Bindings,
    /// A variable that is irrational there, in words.
    root: Option<String>,
    check: String,
    line: usize,
    failure: Failure,
}

impl Counterexample {
    pub(super) fn new(case: Bindings, failure: Failure, source: &Source) -> Self {
        Self {
            case,
            root: None,
            check: source.quote(failure.span),
            line: source.position(failure.span).0,
            failure,
        }
    }

    /// Puts a description of the point in the place of all that depends on it.
    pub(super) fn at_root(mut self, description: String) -> Self {
        self.case.retain(|(_, value)| !value.is_symbolic());
        self.failure.bindings.retain(|(_, value)| !value.is_symbolic());
        self.failure.sides = None;
        Self { root: Some(description), ..self }
    }

    fn lines(&self) -> Vec<String> {
        let listed = |bindings: &Bindings| {
            list_bindings(bindings.iter().map(|(name, value)| (name.as_str(), value)))
        };
        let Failure { bindings, sides, entry, .. } = &self.failure;
        let mut lines = vec![format!("false on line {}: {}", self.line, self.check)];
        lines.extend((!self.case.is_empty()).then(|| format!("case:  {}", listed(&self.case))));
        lines.extend(self.root.iter().map(|root| format!("at:    {root}")));
        lines.extend((!bindings.is_empty()).then(|| format!("with:  {}", listed(bindings))));
        if let Some([left, right]) = sides {
            let shown =
                |side: &Value| side.excerpt(side.length().map_or(usize::MAX, |_| LIST_ROOM));
            lines.extend([format!("left:  {}", shown(left)), format!("right: {}", shown(right))]);
            if !entry.is_empty() {
                let at_entry =
                    |side: &Value| entry.iter().fold(side.clone(), |part, &at| part.item(at));
                lines.push(format!(
                    "entry {entry:?}: {} against {}",
                    at_entry(left),
                    at_entry(right)
                ));
            }
        }
        lines
    }

    fn to_json(&self) -> Json {
        let exact = |value: &Value| value.to_json(None).unwrap_or_default();
        let object = |bindings: &Bindings| -> Json {
            bindings.iter().map(|(name, value)| (name.clone(), exact(value))).collect()
        };
        let side = |index: usize| self.failure.sides.as_ref().map(|sides| exact(&sides[index]));
        json!({
            "case": object(&self.case),
            "irrational": self.root,
            "check": self.check,
            "line": self.line,
            "with": object(&self.failure.bindings),
            "left": side(0),
            "right": side(1),
        })
    }
}

impl Report {
    pub(crate) fn undecided(reason: String) -> Self {
        Self {
            outcome: Outcome::Undecided(reason),
            expects_refutation: false,
            cases: 0,
            warnings: Vec::new(),
            floats: FloatSummary::default(),
            obligations: Obligations::default(),
            certificates: Vec::new(),
        }
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        match self.outcome {
            Outcome::Proved => Verdict::Proved,
            Outcome::Verified => Verdict::Verified,
            Outcome::Refuted(_) => Verdict::Refuted,
            Outcome::Undecided(_) => Verdict::Undecided,
        }
    }

    /// The number of enumerated cases that were checked.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// Whether the claim holds, or is refuted if it says `expect refuted`.
    pub fn passed(&self) -> bool {
        match self.verdict() {
            Verdict::Proved | Verdict::Verified => !self.expects_refutation,
            Verdict::Refuted => self.expects_refutation,
            Verdict::Undecided => false,
        }
    }

    /// Whether the float cross-check stayed within its tolerance. It has no part in the verdict.
    pub fn floats_agree(&self) -> bool {
        self.floats.is_within_tolerance()
    }

    /// What there is to say beyond the verdict.
    pub(crate) fn grounds(&self) -> Vec<String> {
        match &self.outcome {
            Outcome::Refuted(counterexample) => counterexample.lines(),
            Outcome::Undecided(reason) => vec![reason.clone()],
            _ if self.expects_refutation => {
                vec!["a refutation was expected, but the claim holds".into()]
            }
            _ => Vec::new(),
        }
    }

    /// [`grounds`](Self::grounds), as fields of a JSON object.
    pub(crate) fn json_fields(&self) -> Vec<(&'static str, Json)> {
        match &self.outcome {
            Outcome::Refuted(counterexample) => vec![("counterexample", counterexample.to_json())],
            Outcome::Undecided(reason) => vec![("reason", reason.as_str().into())],
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({} case{})",
            self.verdict(),
            self.cases,
            if self.cases == 1 { "" } else { "s" }
        )?;
        self.grounds()
            .into_iter()
            .chain(self.floats.remarks())
            .try_for_each(|line| write!(f, "\n  {line}"))
    }
}
