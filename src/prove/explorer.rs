//! Decides comparisons of symbols, by a proof or by splitting the region.
//!
//! There are no symbolic truth values. A comparison is either proved to have one outcome throughout
//! the current [`Region`], or splits it in two. Evaluation goes on in one part, and is run again for
//! the other. So `if`, `sort`, `and` and all that is written with them need no symbolic form.
//!
//! A comparison gets only cheap attempts. If they fail, the region is split although one part may be
//! empty. The costly methods are kept for when that matters, as where a check fails in such a part.
//!
//! On the way the explorer drafts a [`Theorem`]: the comparisons make its statement, and the cases
//! with their steps make its proof.

use std::mem::{replace, take};
use std::sync::Arc;

use itertools::Itertools;

use super::algebra::Effort;
use super::attempt::{Attempt, is_algebraic, renew, try_cheaply, try_fully};
use super::cases::{Case, Cases, Question, Standing};
use super::derivation::{Derivation, Step, Theorem};
use super::probe::{Approach, Sighting};
use super::proof::Proof;
use super::region::{Ground, Region};
use super::signs::Condition;
use super::statement::{Comparison, Place, Statement};
use super::symbols::Primitive;
use super::{probe, writer};
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::{Error, Limit, Result, control};

/// Past this, a claim is undecided.
const SPLITS: Limit = Limit::new("the splits of one listed case in a proof", 2000);
/// The attempts with every method that may fail in one claim. Each costs its whole allowance.
const FAILURES: usize = 3;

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

/// Where a proof stands that cannot go on.
#[derive(Default)]
pub(crate) struct Standstill {
    /// The conditions of the case, in the order in which they were met.
    pub(crate) conditions: Vec<String>,
    /// What would have to be shown under them, unless the case is known to have a point.
    pub(crate) goal: Option<String>,
    pub(crate) closest: Option<Approach>,
}

/// What to go on with after a part of the statement.
pub(crate) struct Rest {
    region: Region,
    case: usize,
    places: [Place; 2],
}

/// The region being evaluated, and those split off from it that are still to come.
#[derive(Default)]
pub(crate) struct Explorer {
    pub(crate) region: Region,
    pub(crate) pending: Vec<Region>,
    pub(crate) splits: u64,
    failures: usize,
    variables: Vec<String>,
    statement: Statement,
    /// Where the evaluation stands in the statement.
    pub(crate) place: Place,
    /// Whether every comparison only serves the proof, for now.
    pub(crate) is_aside: bool,
    cases: Cases,
    /// It can be large, so it is kept only if it was asked for.
    pub(crate) proof: Option<Proof>,
    /// The SMT-LIB script of the first step that is false or has no proof.
    pub(crate) obstacle: Option<String>,
}

impl Explorer {
    /// For a proof that starts in this region, and whose statement is written elsewhere.
    pub(super) fn within(mut region: Region) -> Self {
        region.case = 0;
        Self { region, ..Self::default() }
    }

    /// The steps of all the cases, each of which has been gone through.
    pub(super) fn take_derivation(&mut self) -> Derivation {
        self.enter(Region::default());
        take(&mut self.cases).remove(0)
    }

    pub(crate) fn declare(&mut self, name: &str) -> Result<RationalFunction> {
        let variable = self.region.declare(name)?;
        let symbols = &self.region.symbols;
        let spelt = symbols.name(symbols.len() - 1).map(str::to_owned);
        self.variables.extend(spelt.filter(|spelt| !self.variables.contains(spelt)));
        Ok(variable)
    }

    /// The region, with a new allowance of work.
    pub(super) fn for_one_proof(&mut self) -> &mut Region {
        renew(&mut self.region);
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
        let truth = self.outcome(&Question {
            condition: Condition::new(&difference, relation)?,
            sides: [left.clone(), right.clone()],
            symbols: self.region.symbols.clone(),
        })?;
        if role != Role::Hidden && !self.is_aside {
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

    fn outcome(&mut self, question: &Question) -> Result<bool> {
        let is_known = |&truth: &bool| self.region.knows(&question.condition.being(truth));
        if let Some(truth) = [true, false].into_iter().find(is_known) {
            return Ok(truth);
        }
        // For the answer false, and for true.
        let mut sightings = [Sighting::Nothing, Sighting::Nothing];
        if let Some(point) = &self.region.witness
            && let Some(truth) = point.truth(&question.condition, &self.region.symbols)
        {
            sightings[usize::from(truth)] = Sighting::Point(point.clone());
        }
        for truth in [true, false] {
            let other = &mut sightings[usize::from(!truth)];
            if !matches!(other, Sighting::Point(_)) {
                match try_cheaply(&mut self.region, &question.being(!truth))? {
                    Attempt::Proved => return Ok(truth),
                    Attempt::Failed(sighting) => *other = sighting,
                }
            }
        }
        self.split(question, sightings)
    }

    fn split(&mut self, question: &Question, [if_false, if_true]: [Sighting; 2]) -> Result<bool> {
        self.splits += 1;
        if self.splits > SPLITS.most() {
            let most = SPLITS.most();
            return Err(Error::Undecided(format!("a proof would need more than {most} cases")));
        }
        // A part that looks empty goes first. If it is, the other need not assume anything.
        let truth = !matches!(if_false, Sighting::Nothing) || matches!(if_true, Sighting::Nothing);
        let mut parts =
            [self.part(question.being(false), if_false), self.part(question.clone(), if_true)];
        self.cases[self.region.case].split = Some(parts.each_ref().map(|part| part.case));
        parts.rotate_left(usize::from(truth));
        let [first, second] = parts;
        self.pending.push(second);
        self.enter(first);
        Ok(truth)
    }

    fn part(&mut self, premise: Question, sighting: Sighting) -> Region {
        let parent = self.region.case;
        let (witness, standing) = match sighting {
            Sighting::Point(point) => {
                self.cases.note_point_in(parent);
                (Some(point), Standing::Settled)
            }
            _ => (None, Standing::Doubtful(self.region.scope().into())),
        };
        let mut part = self.region.part(&premise.condition, witness);
        let premise = Some(premise);
        part.case =
            self.cases.add(Case { parent: Some(parent), premise, standing, ..Case::default() });
        part
    }

    /// Leaves the region for another.
    fn enter(&mut self, region: Region) {
        let left = replace(&mut self.region, region);
        self.cases[left.case].steps = left.steps;
    }

    /// Leaves the region for one that has been pending.
    pub(crate) fn take_up(&mut self, mut region: Region) {
        if let Some(parent) = self.cases.as_whole_parent(region.case) {
            // Its premise has been proved, and as an assumption it would weigh on every later step.
            let (premise, _) = region.facts.pop().expect("a part has a premise");
            if !region.symbols.atoms_in(&premise.value).is_empty() {
                region.facts.push((premise, Ground::Derived));
            }
            region.witness = region.witness.or_else(|| parent.witness.clone());
            region.witness.iter_mut().for_each(|point| point.resize(region.symbols.len()));
        }
        self.enter(region);
    }

    /// Whether the region has been shown to have no point, so that nothing is left to do in it.
    pub(crate) fn is_empty(&self) -> bool {
        self.cases.is_empty(self.region.case)
    }

    /// Does all that it can to find a point of the region, or to show that there is none.
    pub(crate) fn settle(&mut self) -> Result<()> {
        let cases = self.cases.narrowings(self.region.case).map(|(case, _)| case).collect_vec();
        let Some((&innermost, outer)) = cases.split_first() else { return Ok(()) };
        // The polynomial prover makes use of every premise, and drops those that it does not need.
        if is_algebraic(&self.region) && self.region.witness.is_none() {
            self.settle_case(innermost, true)?;
        }
        // The other methods need the premise that fails, which is that of the first empty case.
        for &case in outer.iter().rev() {
            if self.region.witness.is_some() || self.is_empty() || self.settle_case(case, false)? {
                break;
            }
        }
        if self.region.witness.is_none() && !self.is_empty() {
            self.settle_case(innermost, true)?;
        }
        Ok(())
    }

    /// Returns whether the case still looked empty after a search, so that a proof was tried.
    fn settle_case(&mut self, case: usize, is_last_resort: bool) -> Result<bool> {
        let (Standing::Doubtful(mut parent), Some(premise)) =
            (take(&mut self.cases[case].standing), self.cases[case].premise.clone())
        else {
            return Ok(false);
        };
        let may_prove = self.failures < FAILURES;
        let attempt = match probe::search(&parent, &premise, Effort::Brief) {
            Sighting::Nothing if may_prove => try_fully(&mut parent, &premise)?,
            Sighting::Seeming if may_prove && is_last_resort => try_fully(&mut parent, &premise)?,
            Sighting::Point(point) => Attempt::Failed(Sighting::Point(point)),
            _ => return control::poll().map(|()| false),
        };
        match attempt {
            Attempt::Proved => self.cases[case].standing = Standing::Empty(parent),
            Attempt::Failed(Sighting::Point(mut point)) => {
                self.cases.note_point_in(case);
                point.resize(self.region.symbols.len());
                self.region.witness =
                    Some(point).filter(|it| is_last_resort || self.region.contains(it));
                return Ok(false);
            }
            Attempt::Failed(_) => self.failures += 1,
        }
        Ok(true)
    }

    /// Whether an attempt with every method has come to nothing.
    pub(super) fn has_failed(&self) -> bool {
        self.failures > 0
    }

    /// The claim will have no proof, so from here on only points are sought.
    pub(crate) fn give_up(&mut self) {
        self.failures = FAILURES;
    }

    /// What to tell the user of the region.
    pub(crate) fn standstill(&self) -> Standstill {
        let mut premises =
            self.cases.narrowings(self.region.case).map(|(_, premise)| premise).peekable();
        let last = premises.next_if(|_| self.region.witness.is_none());
        let closest = last.and_then(|last| {
            let mut parent = self.region.clone();
            let own = parent.facts.iter().rposition(|(_, ground)| *ground == Ground::Assumed)?;
            parent.facts.remove(own);
            probe::closest(&parent, last)
        });
        let mut conditions = premises.map(Question::spell).collect_vec();
        conditions.reverse();
        Standstill { conditions, goal: last.map(|last| last.being(false).spell()), closest }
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
        inner.case = self.cases.add(Case { parent: Some(self.region.case), ..Case::default() });
        Ok(Rest { case: inner.case, region: replace(&mut self.region, inner), places })
    }

    pub(crate) fn end_part(&mut self, Rest { region, case, places }: Rest) {
        self.enter(region);
        let proof = self.cases.remove(case);
        self.region.record(Step::ShowPart(places[0], proof));
        self.place = places[1];
    }

    /// Has the checker read the theorem that every case has now been shown to meet, and starts anew.
    pub(crate) fn finish(&mut self) -> Result<Arc<Theorem>> {
        let theorem = Arc::new(Theorem {
            derivation: self.take_derivation(),
            variables: take(&mut self.variables),
            statement: take(&mut self.statement),
        });
        self.place = Place::default();
        writer::certify(std::slice::from_ref(&theorem), &[]).map_err(|error| match error {
            // A proof may be past the checker's limits, and then it does not count.
            Error::Invalid(reason) => Error::Undecided(format!("the proof is {reason}")),
            other => other,
        })?;
        if let Some(proof) = &mut self.proof {
            proof.theorems.push(theorem.clone());
        }
        Ok(theorem)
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
pub(super) fn required<T>(found: Option<T>, reason: impl FnOnce() -> String) -> Result<T> {
    control::poll()?;
    found.ok_or_else(|| Error::Undecided(reason()))
}
