//! Decides comparisons of symbols, by a proof or by splitting the region.
//!
//! There are no symbolic truth values. A comparison is either proved to have one outcome throughout
//! the current [`Region`], or splits it in two. Evaluation goes on in one part, and is run again for
//! the other. So `if`, `sort`, `and` and all that is written with them need no symbolic form.
//!
//! On the way the explorer drafts a [`Theorem`]: the comparisons make its statement, and the cases
//! with their steps make its proof.

use std::mem::{replace, take};
use std::rc::Rc;
use std::sync::Arc;

use super::algebra::{Decision, Effort};
use super::derivation::{Derivation, Step, Theorem};
use super::point::Point;
use super::proof::Proof;
use super::region::Region;
use super::signs::Condition;
use super::statement::{Comparison, Place, Statement};
use super::symbols::{Primitive, Symbols};
use super::{calculus, probe, writer};
use crate::number::{Field, Relation};
use crate::poly::{RationalFunction, Work};
use crate::{Error, Limit, Result, control};

/// Past this, a claim is undecided.
const SPLITS: Limit = Limit::new("the splits of one listed case in a proof", 2000);
/// The questions that the prover may leave open in one claim. Each costs its whole allowance.
const OPEN_QUESTIONS: usize = 4;

/// What a comparison is to the statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The evaluation branches on it.
    Branch,
    /// The same, but where it is true a formula does not apply, as p·log(p) does not at p = 0. If
    /// it is never true, the formula says so already.
    Exception,
    /// It only serves the proof: it picks the value of `max`, or its failure is an error.
    Hidden,
}

/// A case of the proof, once its own steps are done.
#[derive(Default)]
struct Case {
    steps: Derivation,
    /// The condition that splits it, and the cases in which that is false and true.
    split: Option<(Condition, Symbols, [usize; 2])>,
}

/// What to go on with after a part of the statement.
pub(crate) struct Rest {
    region: Region,
    case: usize,
    places: [Place; 2],
}

/// The region being evaluated, and those split off from it that are still to come.
pub(crate) struct Explorer {
    pub(crate) region: Region,
    pub(crate) pending: Vec<Region>,
    pub(crate) splits: u64,
    open_questions: usize,
    variables: Vec<String>,
    statement: Statement,
    /// Where the evaluation stands in the statement.
    pub(crate) place: Place,
    cases: Vec<Case>,
    /// It can be large, so it is kept only if it was asked for.
    pub(crate) proof: Option<Proof>,
    /// The SMT-LIB script of the first step that is false or has no proof.
    pub(crate) obstacle: Option<String>,
}

impl Default for Explorer {
    fn default() -> Self {
        Self {
            region: Region::default(),
            pending: Vec::new(),
            splits: 0,
            open_questions: 0,
            variables: Vec::new(),
            statement: Statement::default(),
            place: Place::default(),
            cases: vec![Case::default()],
            proof: None,
            obstacle: None,
        }
    }
}

enum Attempt {
    Proved,
    Refuted(Point),
    Open,
}

impl Explorer {
    pub(crate) fn declare(&mut self, name: &str) -> Result<RationalFunction> {
        let variable = self.region.declare(name)?;
        let symbols = &self.region.symbols;
        let spelt = symbols.name(symbols.len() - 1).map(str::to_owned);
        self.variables.extend(spelt.filter(|spelt| !self.variables.contains(spelt)));
        Ok(variable)
    }

    /// The region, with a new allowance of work.
    fn for_one_proof(&mut self) -> &mut Region {
        self.region.work = Rc::new(Work::new(calculus::WORK));
        self.region.fallback = calculus::prove_side_condition;
        &mut self.region
    }

    /// A function of a value that is known to lie in its domain.
    pub(crate) fn apply(
        &mut self,
        function: Primitive,
        argument: &RationalFunction,
    ) -> Result<RationalFunction> {
        self.admit(argument)?;
        let value = self.for_one_proof().apply(function, argument);
        required(value, || {
            format!("the argument of `{}` is too large for a proof", function.name())
        })
    }

    /// The exact value at a point of the region, given by its variables' values.
    #[cfg(test)]
    pub(crate) fn value_at(
        &self,
        value: &RationalFunction,
        point: &[crate::Rational],
    ) -> Result<crate::Real> {
        let mut point = point.to_vec();
        point.resize(self.region.symbols.len(), crate::Rational::ZERO);
        self.region.symbols.real_at(value, &point)
    }

    fn admit(&mut self, value: &RationalFunction) -> Result<()> {
        if value.divisors().is_empty() {
            return Ok(());
        }
        required(self.for_one_proof().admit(value), || "a divisor may be 0".into())
    }

    /// The outcome of a comparison throughout the region, which is narrowed if need be.
    pub(crate) fn decide(
        &mut self,
        left: &RationalFunction,
        relation: Relation,
        right: &RationalFunction,
        role: Role,
    ) -> Result<bool> {
        let difference = (left - right).within_limits()?;
        self.admit(&difference)?;
        let truth = self.outcome(&Condition::new(&difference, relation)?)?;
        if role != Role::Hidden {
            let comparison = Comparison {
                sides: [left, right].map(RationalFunction::as_written),
                relation,
                symbols: self.region.symbols.clone(),
                is_exception: role == Role::Exception,
            };
            self.place = self.statement.compare(self.place, comparison, truth)?;
        }
        Ok(truth)
    }

    /// The index of a number that is at least each of the others throughout the region, which is
    /// narrowed if need be.
    pub(crate) fn largest(&mut self, numbers: &[RationalFunction]) -> Result<usize> {
        numbers.iter().try_for_each(|number| self.admit(number))?;
        let is_same = |members: &[RationalFunction]| {
            let pairs = || members.iter().zip(numbers);
            members.len() == numbers.len()
                && pairs().all(|(a, b)| a.variables() == b.variables())
                && pairs().all(|(a, b)| a.has_value_of(b))
        };
        // Of members that tie, the checker keeps to the one that was picked first.
        if let Some((_, best)) = self.region.maxima.iter().find(|(members, _)| is_same(members)) {
            return Ok(*best);
        }
        let mut best = self.region.likely_largest(numbers);
        for (index, number) in numbers.iter().enumerate() {
            if self.decide(&numbers[best], Relation::AtLeast, number, Role::Hidden)? {
                continue;
            }
            let beaten = replace(&mut best, index);
            // The checker wants each comparison with the winner.
            for earlier in &numbers[..index] {
                let values = [number, &numbers[beaten], earlier].map(RationalFunction::normalised);
                let shown = self.for_one_proof().by_pattern(&values, |u| {
                    let pairs = [[0, 1], [1, 2], [0, 2]];
                    pairs.map(|[a, b]| (&u[a] - &u[b], Relation::AtLeast)).into()
                });
                required(shown, || "the entries of a maximum are too large for a proof".into())?;
            }
        }
        self.region.record(Step::Pick(numbers.to_vec(), best));
        self.region.maxima.push((numbers.into(), best));
        Ok(best)
    }

    fn outcome(&mut self, question: &Condition) -> Result<bool> {
        if let Some(truth) =
            [true, false].into_iter().find(|&truth| self.region.knows(&question.being(truth)))
        {
            return Ok(truth);
        }
        // A point for each answer, false and then true.
        let mut witnesses = [None, None];
        if let Some(Point::Rational(point)) = &self.region.witness
            && let Some(truth) = self.region.truth_at(question, point)
        {
            witnesses[usize::from(truth)] = self.region.witness.clone();
        }
        for truth in [true, false] {
            let other = usize::from(!truth);
            if witnesses[other].is_some() {
                continue;
            }
            match self.attempt(&question.being(truth))? {
                Attempt::Proved => return Ok(truth),
                Attempt::Refuted(point) => witnesses[other] = Some(point),
                Attempt::Open => self.open_questions += 1,
            }
        }
        self.split(question, witnesses)
    }

    fn attempt(&mut self, goal: &Condition) -> Result<Attempt> {
        let region = self.for_one_proof();
        let premises = region.premises(goal);
        let is_algebraic = premises
            .iter()
            .chain([goal])
            .all(|condition| region.symbols.atoms_in(&condition.value).is_empty());
        let effort = if is_algebraic { Effort::Full } else { Effort::Glance };
        match region.ask_algebra(&premises, goal, effort)? {
            Decision::Proved(_) => return Ok(Attempt::Proved),
            Decision::Refuted(found) if is_algebraic && !found.divides_by_zero => {
                return Ok(Attempt::Refuted(found.point));
            }
            _ if is_algebraic => return Ok(Attempt::Open),
            _ => {}
        }
        let attempt = match probe::counterexample(region, goal) {
            Some(point) => Attempt::Refuted(point),
            None if calculus::prove(region, goal).is_some() => Attempt::Proved,
            None => Attempt::Open,
        };
        // A search that was stopped looks like one that found nothing.
        control::poll().map(|()| attempt)
    }

    fn split(
        &mut self,
        question: &Condition,
        [if_false, if_true]: [Option<Point>; 2],
    ) -> Result<bool> {
        self.splits += 1;
        if self.open_questions > OPEN_QUESTIONS {
            self.leave_open(&question.being(if_true.is_some() || if_false.is_none()));
            return Err(Error::Undecided("neither a proof nor a counterexample was found".into()));
        }
        if self.splits > SPLITS.most() {
            let most = SPLITS.most();
            return Err(Error::Undecided(format!("a proof would need more than {most} cases")));
        }
        let mut fails = self.region.part(&question.being(false), if_false);
        let mut holds = self.region.part(question, if_true);
        fails.case = self.new_case();
        holds.case = self.new_case();
        let split = (question.clone(), self.region.symbols.clone(), [fails.case, holds.case]);
        self.cases[self.region.case].split = Some(split);
        self.pending.push(fails);
        self.enter(holds);
        Ok(true)
    }

    fn new_case(&mut self) -> usize {
        self.cases.push(Case::default());
        self.cases.len() - 1
    }

    /// Leaves the region for another.
    pub(crate) fn enter(&mut self, region: Region) {
        let left = replace(&mut self.region, region);
        self.cases[left.case].steps = left.steps;
    }

    /// Nothing more is claimed on the path that the evaluation has taken.
    pub(crate) fn end_path(&mut self) -> Result<()> {
        self.statement.end(self.place)
    }

    /// Begins a part of the statement that is proved by itself, so that its cases do not multiply
    /// those of the rest.
    pub(crate) fn begin_part(&mut self) -> Result<Rest> {
        let places = self.statement.conjoin(self.place)?;
        self.place = places[0];
        let mut inner = self.region.scope();
        inner.case = self.new_case();
        Ok(Rest { case: inner.case, region: replace(&mut self.region, inner), places })
    }

    pub(crate) fn end_part(&mut self, Rest { region, case, places }: Rest) {
        self.enter(region);
        let proof = self.derivation(case);
        self.cases.truncate(case);
        self.region.record(Step::ShowPart(places[0], proof));
        self.place = places[1];
    }

    /// The steps of a finished case and of all that it was split into.
    fn derivation(&mut self, case: usize) -> Derivation {
        let Case { mut steps, split } = take(&mut self.cases[case]);
        if let Some((condition, symbols, parts)) = split {
            let mut proofs = parts.map(|part| self.derivation(part));
            // The shorter proof is the one that is nested.
            let nested = proofs[1].len() < proofs[0].len();
            let proof = take(&mut proofs[usize::from(nested)]);
            steps.push((Step::Case(condition.being(nested), proof), symbols));
            steps.append(&mut proofs[usize::from(!nested)]);
        }
        steps
    }

    /// Has the checker read the theorem that every case has now been shown to meet, and starts anew.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.enter(Region::default());
        let theorem = Arc::new(Theorem {
            derivation: self.derivation(0),
            variables: take(&mut self.variables),
            statement: take(&mut self.statement),
        });
        self.place = Place::default();
        self.cases.truncate(1);
        writer::certify(std::slice::from_ref(&theorem)).map_err(|error| match error {
            // A proof may be past the checker's limits, and then it does not count.
            Error::Invalid(reason) => Error::Undecided(format!("the proof is {reason}")),
            other => other,
        })?;
        if let Some(proof) = &mut self.proof {
            proof.theorems.push(theorem);
        }
        Ok(())
    }

    /// Keeps the fact that the region is empty as the goal that stands in the way of a proof.
    pub(crate) fn leave_unrefuted(&mut self) {
        let absurd = Condition::new(&Field::constant(0), Relation::Greater);
        self.leave_open(&absurd.expect("0 is not too large"));
    }

    fn leave_open(&mut self, goal: &Condition) {
        if self.proof.is_some() && self.obstacle.is_none() {
            let formula = self.region.implication(&self.region.premises(goal), goal);
            self.obstacle = Some(self.region.symbols.domain.smt(&formula));
        }
    }
}

/// To the evaluator, a side condition that has no proof is an outcome.
fn required<T>(found: Option<T>, reason: impl FnOnce() -> String) -> Result<T> {
    control::poll()?;
    found.ok_or_else(|| Error::Undecided(reason()))
}
