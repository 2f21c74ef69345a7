//! What became of one claim.

use std::fmt;
use std::ops::Not;

use serde::{Serialize, Serializer};

use super::impasse::Impasse;
use super::value::Value;
use crate::certificate::Certificate;
use crate::lang::arithmetic::FloatSummary;
use crate::lang::eval::{Bindings, list_bindings};
use crate::lang::verify::{Claim, Conclusion, Refutation, Ruling};
use crate::prove::{Export, ProofStep};
use crate::text::one_line;
use crate::{Rational, Real, lang};

/// The characters of a list that a text report shows. Numbers are shown whole,
/// except the long ones of a claim about every n, which can have thousands of digits.
const LIST_ROOM: usize = 400;
const LONG_BITS: u64 = 600;
const ROUNDED_DIGITS: usize = 20;

/// The answer to a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds for all real values of its `forall` variables and all integers of an endless `for`,
    /// in each enumerated case.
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

/// Where a claim is false.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The values of the claim's `for` and `forall` variables.
    #[serde(serialize_with = "as_object")]
    pub case: Vec<(String, Value)>,
    /// The point in words, if a variable or a matrix is irrational there, or too long to write.
    /// `case` then lacks the `forall` variables, and there are no sides.
    pub irrational: Option<String>,
    /// The part of the check that is false, as it was written.
    pub check: String,
    /// Its line in the file, from 1.
    pub line: usize,
    /// The variables that are bound inside the check, on the way to that part.
    #[serde(serialize_with = "as_object")]
    pub with: Vec<(String, Value)>,
    /// The left side, if that part is a comparison.
    pub left: Option<Value>,
    /// The right side.
    pub right: Option<Value>,
    /// Whether some earlier case of an endless `for` is not known to hold. [`Report::searched`] says
    /// which are.
    #[serde(skip_serializing_if = "Not::not")]
    pub may_follow_others: bool,
    /// Whether the case is too far out to evaluate, and a proof shows that it fails. There are then no
    /// sides.
    #[serde(skip_serializing_if = "Not::not")]
    pub by_proof: bool,
    /// The first entry at which the sides differ, if they are lists.
    #[serde(skip)]
    entry: Vec<usize>,
}

/// Where a name was bound twice, the inner value counts.
fn as_object<S: Serializer>(
    bindings: &[(String, Value)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let is_hidden = |at: usize| bindings[at + 1..].iter().any(|(name, _)| *name == bindings[at].0);
    let visible = (0..bindings.len()).filter(|&at| !is_hidden(at));
    serializer.collect_map(visible.map(|at| (&bindings[at].0, &bindings[at].1)))
}

impl Counterexample {
    fn new(found: Refutation) -> Self {
        let Refutation { case, root, check, line, blame, may_follow_others, by_proof } = found;
        let named = |bindings: Bindings| {
            bindings.into_iter().map(|(name, value)| (name, Value::new(value))).collect()
        };
        let [left, right] =
            blame.sides.map_or([None, None], |sides| sides.map(Value::new).map(Some));
        let with = named(blame.bindings);
        Self {
            case: named(case),
            irrational: root,
            check,
            line,
            with,
            left,
            right,
            may_follow_others,
            by_proof,
            entry: blame.entry,
        }
    }

    /// With `rounds`, a long number is shown to a few digits.
    fn lines(&self, rounds: bool) -> Vec<String> {
        let listed = |label: &str, bindings: &[(String, Value)]| {
            let named = bindings.iter().map(|(name, value)| (name.as_str(), &value.exact));
            (!bindings.is_empty()).then(|| format!("{label}  {}", list_bindings(named)))
        };
        let mut lines = vec![format!("false on line {}: {}", self.line, self.check)];
        lines.extend(listed("case:", &self.case));
        lines.extend(self.irrational.iter().map(|root| format!("at:    {root}")));
        lines.extend(listed("with:", &self.with));
        if let (Some(left), Some(right)) = (&self.left, &self.right) {
            let sides = [&left.exact, &right.exact];
            let [left, right] = sides.map(|side| match rounded(side).filter(|_| rounds) {
                Some(rounded) => rounded,
                None => side.excerpt(side.length().map_or(usize::MAX, |_| LIST_ROOM)),
            });
            lines.extend([format!("left:  {left}"), format!("right: {right}")]);
            if !self.entry.is_empty() {
                let [left, right] = sides
                    .map(|side| self.entry.iter().fold(side.clone(), |part, &at| part.item(at)));
                lines.push(format!("entry {:?}: {left} against {right}", self.entry));
            }
        }
        if self.by_proof {
            lines.push("a proof shows that this case fails: it is too far out to evaluate".into());
        }
        lines
    }
}

/// The first digits of a fraction that is too long to read.
fn rounded(number: &lang::value::Value) -> Option<String> {
    let long = number.to::<Rational>().ok().filter(|number| number.bits() > LONG_BITS)?;
    Some(format!("about {}", Real::from(long).to_decimal(ROUNDED_DIGITS).ok()?))
}

/// A verdict and its grounds. It displays with the counterexample, if there is one.
#[derive(Clone, Debug)]
pub struct Report {
    verdict: Verdict,
    expects_refutation: bool,
    cases: usize,
    /// Such as "every n >= 2".
    reach: Option<String>,
    searched: Option<String>,
    counterexample: Option<Box<Counterexample>>,
    reason: Option<String>,
    impasse: Option<Box<Impasse>>,
    warnings: Vec<String>,
    pub(super) floats: FloatSummary,
    proof: Export,
    obstacle: Option<String>,
    certificates: Vec<Certificate>,
}

impl Report {
    pub(crate) fn new(claim: &Claim, conclusion: Conclusion, proof: Export) -> Self {
        let Conclusion {
            outcome, cases, searched, warnings, floats, obstacle, certificates, ..
        } = conclusion;
        let (verdict, counterexample, reason, impasse) = match outcome {
            Ruling::Proved => (Verdict::Proved, None, None, None),
            Ruling::Verified => (Verdict::Verified, None, None, None),
            Ruling::Refuted(found) => {
                (Verdict::Refuted, Some(Counterexample::new(*found).into()), None, None)
            }
            Ruling::Undecided(reason, impasse) => {
                (Verdict::Undecided, None, Some(reason), impasse.map(|it| Impasse::new(*it).into()))
            }
        };
        let expects_refutation = claim.expects_refutation();
        Self {
            verdict,
            expects_refutation,
            cases,
            reach: reach(claim),
            searched,
            counterexample,
            reason,
            impasse,
            warnings,
            floats,
            proof,
            obstacle,
            certificates,
        }
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The number of enumerated cases that were checked. With an endless `for`, it is that of the
    /// listed cases if the claim is proved, and otherwise that of the values that were tried in turn.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// The cases of an endless `for` that are known to hold, such as `every n up to 20000`. It is
    /// given if the claim is undecided, or if its counterexample may not be the first.
    pub fn searched(&self) -> Option<&str> {
        self.searched.as_deref()
    }

    /// What the verdict covers, in a few words.
    pub(super) fn extent(&self) -> String {
        match self.reach.as_ref().filter(|_| self.verdict == Verdict::Proved) {
            Some(reach) if self.cases > 1 => format!("{reach}, {}", counted(self.cases, "case")),
            Some(reach) => reach.clone(),
            None => counted(self.cases, "case"),
        }
    }

    /// Whether the claim holds, or is refuted if it says `expect refuted`.
    pub fn passed(&self) -> bool {
        match self.verdict {
            Verdict::Proved | Verdict::Verified => !self.expects_refutation,
            Verdict::Refuted => self.expects_refutation,
            Verdict::Undecided => false,
        }
    }

    /// Where the claim is false, if it is refuted.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.counterexample.as_deref()
    }

    /// Why the claim is undecided, if it is.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// Where the proof stopped, if the claim has a `forall` or an endless `for` and is undecided.
    pub fn impasse(&self) -> Option<&Impasse> {
        self.impasse.as_deref()
    }

    /// Such as that a part of a file was left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether the float cross-check stayed within its tolerance. It has no part in the verdict.
    pub fn floats_agree(&self) -> bool {
        self.floats.is_within_tolerance()
    }

    /// The certificate of the whole claim, if it is proved and the engine makes
    /// [certificates](crate::Engine::with_certificates). It has a statement for each listed case. For a
    /// counterexample that is shown [by a proof](Counterexample::by_proof), it is that of the failure.
    pub fn proof(&self) -> Option<&Certificate> {
        self.proof.certificate.as_ref()
    }

    /// An SMT-LIB script that is `unsat` exactly if the whole claim holds. There is one if the claim
    /// is proved, has no function but roots and maxima, and the engine keeps
    /// [steps](crate::Engine::with_steps).
    pub fn smt(&self) -> Option<&str> {
        self.proof.script.as_deref()
    }

    /// The algebraic steps of the proof, if the claim is proved and the engine keeps steps.
    pub fn steps(&self) -> &[ProofStep] {
        &self.proof.steps
    }

    /// The SMT-LIB script of the step that is false or has no proof, if there is one and the engine
    /// keeps steps.
    pub fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }

    /// The certificates of the values that were computed, if the engine makes
    /// [certificates](crate::Engine::with_certificates).
    pub fn certificates(&self) -> &[Certificate] {
        &self.certificates
    }

    /// What there is to say beyond the verdict.
    pub(super) fn grounds(&self) -> Vec<String> {
        match (&self.counterexample, &self.reason) {
            (Some(counterexample), _) if counterexample.may_follow_others => {
                let known =
                    self.searched.as_ref().map(|cases| format!("; the claim holds for {cases}"));
                let remark =
                    format!("it need not be the first that fails{}", known.unwrap_or_default());
                [counterexample.lines(true), vec![remark]].concat()
            }
            (Some(counterexample), _) => counterexample.lines(self.reach.is_some()),
            (_, Some(reason)) => {
                let details = self.impasse.iter().flat_map(|impasse| impasse.lines());
                let searched = self
                    .searched
                    .iter()
                    .map(|cases| format!("it holds for {cases}, which says nothing of the rest"));
                [reason.clone()].into_iter().chain(details).chain(searched).collect()
            }
            _ if self.expects_refutation => {
                vec!["a refutation was expected, but the claim holds".into()]
            }
            _ => Vec::new(),
        }
    }
}

/// The values of a claim's endless variables, if it has any.
pub(super) fn reach(claim: &Claim) -> Option<String> {
    let ranges = claim.endless_variables().map(|(name, start)| format!("{name} >= {start}"));
    let ranges: Vec<_> = ranges.collect();
    (!ranges.is_empty()).then(|| format!("every {}", ranges.join(", ")))
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.verdict, self.extent())?;
        let mut lines = self.grounds().into_iter().chain(self.floats.remarks());
        lines.try_for_each(|line| write!(f, "\n  {}", one_line(&line)))
    }
}
