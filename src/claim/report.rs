//! What became of a claim.

use std::fmt;

use serde_json::{Value as Json, json};

use super::eval::{Bindings, Failure, list_bindings};
use super::source::Source;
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
    check: String,
    line: usize,
    failure: Failure,
}

impl Counterexample {
    pub(super) fn new(case: Bindings, failure: Failure, source: &Source) -> Self {
        Self {
            case,
            check: source.quote(failure.span),
            line: source.position(failure.span).0,
            failure,
        }
    }

    fn lines(&self) -> Vec<String> {
        let listed = |bindings: &Bindings| {
            list_bindings(bindings.iter().map(|(name, value)| (name.as_str(), value)))
        };
        let Failure { bindings, sides, entry, .. } = &self.failure;
        let mut lines = vec![format!("false on line {}: {}", self.line, self.check)];
        lines.extend((!self.case.is_empty()).then(|| format!("case:  {}", listed(&self.case))));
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
        self.grounds().iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}
