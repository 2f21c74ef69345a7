//! Walks through the cases of a claim, and through the regions of its variables.

use std::cell::RefMut;
use std::collections::{BTreeMap, HashSet};

use super::claim::{Claim, Theorems};
use super::replay::Replay;
use super::uses::{self, Prover};
use crate::lang::builtins::Environment;
use crate::lang::eval::{Bindings, Blame, Evaluator, Judgement, Sequence, list_bindings};
use crate::lang::limits::VALUE_SIZE;
use crate::lang::syntax::{
    At, Clause, Diagnostic, Expr, ExprKind, Located, Pattern, Step, Unknown, Use,
};
use crate::lang::value::{Number, Value};
use crate::number::Relation;
use crate::prove::Explorer;
use crate::{Error, Matrix, Rational, Result};

/// What naming a variable and drawing its value count as in a search.
const ENTRY_STEPS: u64 = 30;

/// The most that is known of whether a clause ever applied.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    None,
    /// Only in a region that may be empty.
    Doubtful,
    /// Only to an empty list.
    Vacuous,
    Seen,
}

/// Why a walk ended early. The walk is left as it was at that moment.
pub(super) enum Halt {
    Fails(Box<Blame>),
    Error(Diagnostic),
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

type Flow = Result<(), Halt>;

/// A walk takes one value from each endless `for`.
#[derive(Default)]
pub(super) struct Endless<'a> {
    /// How far each value lies past the start of its range.
    pub(super) offsets: &'a [Rational],
    /// The starts that the first endless range has had.
    pub(super) starts: Vec<Rational>,
    /// Whether a check of plain numbers was undecided. The walk goes on past it.
    pub(super) has_doubt: bool,
}

pub(super) struct Walk<'a> {
    pub(super) evaluator: Evaluator<'a>,
    pub(super) claim: &'a Claim,
    /// With it, `forall` variables are given numbers.
    pub(super) replay: Option<Replay>,
    /// Whether there are symbols in scope.
    pub(super) is_symbolic: bool,
    /// The variables that tell this case from the others.
    pub(super) case: Bindings,
    /// The position in each running loop.
    pub(super) route: Vec<usize>,
    plain_cases: usize,
    /// A symbolic case is reached once for each of its regions.
    symbolic_cases: HashSet<Vec<usize>>,
    /// For each clause that is a check.
    pub(super) checks: Vec<Evidence>,
    /// For each `forall` and `assume`, by clause and route, with the case in words.
    pub(super) assumptions: BTreeMap<(usize, Vec<usize>), (Evidence, String)>,
    /// Some routes and points at which a check was shown to hold on symbols.
    pub(super) samples: Vec<(Vec<usize>, Vec<Rational>)>,
    points_seen: usize,
    /// Without it, `use` is passed over.
    pub(super) prover: Option<Prover>,
    /// In the proof of a lemma: the start of the routes that are wanted, and the theorems so far.
    pub(super) as_lemma: Option<(&'a [usize], Theorems)>,
    pub(super) endless: Endless<'a>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        claim: &'a Claim,
        environment: &'a Environment,
        replay: Option<Replay>,
    ) -> Self {
        Self {
            evaluator: Evaluator::new(&claim.module, environment),
            claim,
            replay,
            is_symbolic: false,
            case: Vec::new(),
            route: Vec::new(),
            plain_cases: 0,
            symbolic_cases: HashSet::new(),
            checks: vec![Evidence::None; claim.statement().clauses.len()],
            assumptions: BTreeMap::new(),
            samples: Vec::new(),
            points_seen: 0,
            prover: None,
            as_lemma: None,
            endless: Endless::default(),
        }
    }

    pub(super) fn run(&mut self) -> Flow {
        self.continue_from(0)
    }

    pub(super) fn finished_cases(&self) -> usize {
        let is_unfinished = self.is_symbolic && self.symbolic_cases.contains(&self.route);
        self.plain_cases + self.symbolic_cases.len() - usize::from(is_unfinished)
    }

    /// ", at r = 3", or nothing if there is one case only.
    pub(super) fn place(&self) -> String {
        let plain = self.case.iter().filter(|(_, value)| !value.is_symbolic());
        let case = list_bindings(plain.map(|(name, value)| (name.as_str(), value)));
        if case.is_empty() { case } else { format!(", at {case}") }
    }

    pub(super) fn explorer(&self) -> RefMut<'a, Explorer> {
        self.evaluator.arithmetic().explorer.borrow_mut()
    }

    /// Keeps the region's point if it is the first, the second, the fourth, the eighth and so on.
    fn sample(&mut self) {
        if let Some(point) = self.explorer().region.rational_point() {
            self.points_seen += 1;
            if self.points_seen.is_power_of_two() {
                self.samples.push((self.route.clone(), point));
            }
        }
    }

    /// `evidence`, unless the region may be empty.
    fn witnessed(&self, evidence: Evidence) -> Evidence {
        if self.explorer().region.witness.is_some() { evidence } else { Evidence::Doubtful }
    }

    /// Runs `work`, and `then` on its result, in each part that `work` splits the region into.
    /// What they bind is unbound again afterwards.
    fn explore<T>(
        &mut self,
        work: impl Fn(&mut Evaluator<'a>) -> Located<T>,
        mut then: impl FnMut(&mut Self, T) -> Flow,
    ) -> Flow {
        let (variables, case) = (self.evaluator.variables.len(), self.case.len());
        let start = self.explorer().place;
        let mut parts = Vec::new();
        loop {
            if !self.explorer().is_empty() {
                let result = work(&mut self.evaluator);
                parts.append(&mut self.explorer().pending);
                match result {
                    Ok(result) => then(self, result)?,
                    Err(error) => self.dismiss(error)?,
                }
            }
            self.evaluator.variables.truncate(variables);
            self.case.truncate(case);
            let Some(part) = parts.pop() else { break };
            self.explorer().take_up(part);
            self.explorer().place = start;
        }
        Ok(())
    }

    /// Finds a point of the region if it can, and returns whether there may be one.
    fn may_have_point(&mut self) -> Result<bool, Halt> {
        self.placed(self.explorer().settle())?;
        Ok(!self.explorer().is_empty())
    }

    /// An error counts unless the region turns out to be empty.
    fn dismiss(&mut self, error: Diagnostic) -> Flow {
        let is_final = matches!(error.cause(), Error::Bug(_) | Error::Stopped(_) | Error::Limit(_));
        if is_final || self.may_have_point()? { Err(error.into()) } else { Ok(()) }
    }

    /// Runs `work` as a part of the statement, after which the region is whole again.
    fn in_part(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Flow {
        if !self.is_symbolic {
            return work(self);
        }
        let rest = self.placed(self.explorer().begin_part())?;
        work(self)?;
        self.explorer().end_part(rest);
        Ok(())
    }

    /// Nothing more is claimed in this region.
    fn end_path(&mut self) -> Flow {
        if self.is_symbolic { self.placed(self.explorer().end_path()) } else { Ok(()) }
    }

    fn placed<T>(&self, result: Result<T>) -> Result<T, Halt> {
        Ok(result.at(self.claim.statement().name.span)?)
    }

    fn continue_from(&mut self, start: usize) -> Flow {
        for (index, clause) in self.claim.statement().clauses.iter().enumerate().skip(start) {
            return match clause {
                Clause::Check(check) => {
                    let reach = self.witnessed(Evidence::Seen);
                    let flow = self.in_part(|walk| walk.check(index, check));
                    // It has no verdict here, but it says something. Running out of steps shows nothing.
                    if flow.is_err() && self.evaluator.arithmetic().allowance() > 0 {
                        self.checks[index] = self.checks[index].max(reach);
                    }
                    match flow {
                        Err(Halt::Error(error)) if self.passes_over(&error) => {
                            self.endless.has_doubt = true;
                        }
                        flow => flow?,
                    }
                    continue;
                }
                Clause::Step(Step::Let(pattern, value)) => self.explore(
                    |evaluator| evaluator.evaluate(value),
                    |walk, value| {
                        walk.evaluator.bind(pattern, value)?;
                        walk.continue_from(index + 1)
                    },
                ),
                Clause::Step(Step::Where(condition)) => self.explore(
                    |evaluator| evaluator.evaluate_as(condition),
                    |walk, holds: bool| match holds {
                        true if walk.may_have_point()? => walk.continue_from(index + 1),
                        true => Ok(()),
                        false => walk.end_path(),
                    },
                ),
                Clause::Step(Step::For(pattern, over)) => self.enumerate(index, pattern, over),
                Clause::Assume(condition) => {
                    self.assume(index, |evaluator| evaluator.evaluate_as(condition))
                }
                Clause::Forall(unknown) => self.quantify(index, unknown),
                Clause::Use(using) => self.use_lemma(index, using),
            };
        }
        if !self.is_symbolic {
            self.plain_cases += 1;
        } else if self.explorer().region.witness.is_some() {
            self.symbolic_cases.insert(self.route.clone());
        }
        self.end_path()
    }

    /// A search goes on past a check that it cannot decide, since a later one may fail.
    fn passes_over(&self, error: &Diagnostic) -> bool {
        let is_search = !self.endless.offsets.is_empty();
        is_search && !self.is_symbolic && matches!(error.cause(), Error::Undecided(_))
    }

    fn use_lemma(&mut self, index: usize, using: &'a Use) -> Flow {
        let Some(prover) = self.prover else { return self.continue_from(index + 1) };
        let (claim, is_symbolic) = (self.claim, self.is_symbolic);
        self.explore(
            |evaluator| uses::apply(evaluator, claim, using, prover, is_symbolic),
            |walk, applied| {
                // A mistake in the clause needs no point to confirm it.
                applied.inspect_err(|_| walk.is_symbolic = false)?;
                walk.continue_from(index + 1)
            },
        )
    }

    fn check(&mut self, index: usize, check: &'a Expr) -> Flow {
        let is_inhabited = self.explorer().region.witness.is_some();
        let mut least = Evidence::Seen;
        // A failure in a region that may be empty waits, in case a sure one follows.
        let mut doubtful = None;
        self.explore(
            |evaluator| evaluator.judge(check),
            |walk, judgement| {
                let evidence = match judgement {
                    Judgement::Holds => Evidence::Seen,
                    Judgement::Vacuous => Evidence::Vacuous,
                    Judgement::Fails(_) if !walk.may_have_point()? => return Ok(()),
                    Judgement::Fails(blame) if walk.explorer().region.witness.is_some() => {
                        return Err(Halt::Fails(blame));
                    }
                    Judgement::Fails(blame) => {
                        walk.explorer().give_up();
                        doubtful.get_or_insert_with(|| (blame, walk.explorer().region.clone()));
                        return Ok(());
                    }
                };
                if walk.is_symbolic && evidence == Evidence::Seen {
                    walk.sample();
                }
                least = least.min(evidence);
                walk.checks[index] = walk.checks[index].max(walk.witnessed(evidence));
                walk.end_path()
            },
        )?;
        if let Some((blame, region)) = doubtful {
            self.explorer().region = region;
            return Err(Halt::Fails(blame));
        }
        // The point lies in one of the parts, even if it is not known in which.
        if is_inhabited {
            self.checks[index] = self.checks[index].max(least);
        }
        self.measure(check);
        Ok(())
    }

    /// Tells a replay that asks for it how close the sides of a comparison are.
    fn measure(&mut self, check: &'a Expr) -> Option<()> {
        let replay = self.replay.as_mut().filter(|replay| replay.is_measuring())?;
        let ExprKind::Comparison(first, rest) = &check.kind else { return None };
        let mut float = |side| {
            let number: Number = self.evaluator.evaluate_as(side).ok()?;
            (!number.is_complex()).then(|| number.exact.nearest_float())
        };
        let mut left = float(first)?;
        for (_, side) in rest {
            let right = float(side)?;
            replay.measure([left, right]);
            left = right;
        }
        Some(())
    }

    /// Binds a pattern whose variables belong to the description of the case.
    fn bind_case(&mut self, pattern: &'a Pattern, value: Value) -> Located<()> {
        let first = self.evaluator.variables.len();
        self.evaluator.bind(pattern, value)?;
        let bound = self.evaluator.variables[first..].iter();
        self.case.extend(bound.map(|(name, value)| ((*name).to_owned(), value.clone())));
        Ok(())
    }

    fn enumerate(&mut self, index: usize, pattern: &'a Pattern, over: &'a Expr) -> Flow {
        let replayed = self.replay.as_ref().map(|replay| &replay.route[..]);
        let route = replayed.or(self.as_lemma.as_ref().map(|(route, _)| *route));
        let pinned = route.and_then(|route| route.get(self.route.len()).copied());
        let clauses = &self.claim.statement().clauses;
        let endless = clauses[index].endless_start().map(|start| {
            let ordinal = clauses[..index].iter().filter_map(Clause::endless_start).count();
            (start, ordinal, &self.endless.offsets[ordinal])
        });
        self.explore(
            |evaluator| match endless {
                Some((start, _, offset)) => {
                    let start = evaluator.range_end(Some(start), over.span)? + offset;
                    Ok(Sequence::Range { start, length: 1 })
                }
                None => evaluator.sequence(over),
            },
            |walk, sequence| {
                if let (Some((_, 0, offset)), Sequence::Range { start, .. }) = (endless, &sequence)
                {
                    walk.endless.starts.push(start - offset);
                }
                let outer_product = walk.evaluator.begin_loop(sequence.length(), over.span)?;
                let positions =
                    pinned.map_or(0..sequence.length(), |pin| pin..sequence.length().min(pin + 1));
                for position in positions {
                    walk.route.push(position);
                    walk.explorer().splits = 0;
                    walk.in_part(|walk| {
                        walk.explore(
                            |_| Ok(sequence.item(position)),
                            |walk, item| {
                                walk.bind_case(pattern, item)?;
                                walk.continue_from(index + 1)
                            },
                        )
                    })?;
                    walk.route.pop();
                }
                walk.evaluator.end_loop(outer_product);
                walk.end_path()
            },
        )
    }

    fn assume(
        &mut self,
        index: usize,
        condition: impl Fn(&mut Evaluator<'a>) -> Located<bool>,
    ) -> Flow {
        let (key, place) = ((index, self.route.clone()), self.place());
        self.explore(condition, |walk, holds| {
            let known =
                walk.assumptions.entry(key.clone()).or_insert((Evidence::None, place.clone())).0;
            if !holds {
                return walk.end_path();
            }
            if known < Evidence::Seen && !walk.may_have_point()? {
                return Ok(());
            }
            let evidence = known.max(walk.witnessed(Evidence::Seen));
            walk.assumptions.insert(key.clone(), (evidence, place.clone()));
            walk.continue_from(index + 1)
        })
    }

    /// A variable for each entry of the shape. They are added to `entries` too.
    fn declare(
        &mut self,
        name: &str,
        shape: &[usize],
        bounds: &[(Relation, Number)],
        entries: &mut Vec<Number>,
    ) -> Result<Value> {
        VALUE_SIZE.check_product(shape.iter().copied())?;
        self.evaluator.arithmetic().exert(|| ENTRY_STEPS)?;
        let entry: Number = match (shape, &mut self.replay) {
            (&[rows, 0], _) if rows > 0 => return Ok(Matrix::new(rows, 0, &[])?.into()),
            (&[length, ref inner @ ..], _) => {
                let item = |at| self.declare(&format!("{name}[{at}]"), inner, bounds, entries);
                return Value::try_list((0..length).map(item));
            }
            ([], Some(replay)) => replay.next_value(name, bounds).into(),
            ([], None) => self.explorer().declare(name)?.into(),
        };
        entries.push(entry.clone());
        Ok(entry.into())
    }

    fn quantify(&mut self, index: usize, Unknown { name, shape, bounds }: &'a Unknown) -> Flow {
        let is_outermost = !self.is_symbolic;
        let describe = |evaluator: &mut Evaluator<'a>| {
            let shape = shape
                .iter()
                .map(|side| evaluator.evaluate_as(side))
                .collect::<Located<Vec<_>>>()?;
            let ends =
                bounds.iter().map(|(relation, end)| Ok((*relation, evaluator.evaluate_as(end)?)));
            Ok((shape, ends.collect::<Located<Vec<(_, Number)>>>()?))
        };
        self.explore(describe, |walk, (shape, bounds)| {
            let mut entries = Vec::new();
            let value = walk.declare(&name.text, &shape, &bounds, &mut entries).at(name.span)?;
            walk.is_symbolic = walk.replay.is_none();
            walk.case.push((name.text.clone(), value.clone()));
            walk.evaluator.variables.push((&name.text, value));
            walk.assume(index, |evaluator| {
                for (entry, (relation, end)) in itertools::iproduct!(&entries, &bounds) {
                    if !evaluator.arithmetic().holds(entry, *relation, end).at(name.span)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            })
        })?;
        if is_outermost && self.is_symbolic {
            self.is_symbolic = false;
            let theorem = self.placed(self.explorer().finish())?;
            if let Some((_, theorems)) = &mut self.as_lemma {
                theorems.insert(self.route.clone(), theorem);
            }
        }
        Ok(())
    }
}
