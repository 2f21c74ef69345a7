//! The stages of a search: sampling, closing in on zeros, climbing and shrinking.

use fastrand::Rng;

use super::outcome::Outcome;
use super::trial::{Attempt, Trial};
use super::zeros::{Bracket, Point};
use crate::audit::generators::Generator;
use crate::audit::verdict::Verdict;
use crate::{Error, control};

/// Shrinking stops after this many audits.
const SHRINKING_BUDGET: usize = 5_000;
/// An input counts as one more audit for each so many floats, since a long one takes long.
const FLOATS_IN_AN_AUDIT: usize = 16;
/// A failure this many times over its tolerance ends the search for a worse one.
const GLARING: f64 = 1e6;
/// The climb starts from this many inputs. After each round, the better half go on.
const CLIMBERS: usize = 8;
/// The steps that one zero or pole may take: one for each bit of a double, and some to spare.
const STEPS_TO_A_ZERO: usize = 100;

/// Why a stage ended early.
enum Halt {
    /// There is a failure, and no use in looking for a worse one.
    Found,
    Hung,
    Interrupted(Error),
}

/// An input to climb from, and its error as a share of what is allowed.
struct Climber<I> {
    input: I,
    share: f64,
}

/// A search under way.
pub(super) struct Exploration<'a, G: Generator> {
    generator: &'a G,
    attempt: &'a mut dyn FnMut(&G::Input) -> Result<Attempt, Error>,
    outcome: Outcome<G::Input>,
    /// The first of the worst failures, where all glaring ones count as equal.
    failure: Option<Trial<G::Input>>,
    /// The inputs with the largest errors, largest first.
    climbers: Vec<Climber<G::Input>>,
    /// The audits made so far, with long inputs counted as several.
    spent: usize,
}

impl<'a, G: Generator> Exploration<'a, G> {
    pub(super) fn new(
        generator: &'a G,
        attempt: &'a mut dyn FnMut(&G::Input) -> Result<Attempt, Error>,
        outcome: Outcome<G::Input>,
    ) -> Self {
        Self { generator, attempt, outcome, failure: None, climbers: Vec::new(), spent: 0 }
    }

    /// Each stage after the small inputs has `cases` audits to spend.
    pub(super) fn run(mut self, seed: u64, cases: usize) -> Outcome<G::Input> {
        let explored = match self.generator.every_input() {
            Some(inputs) => self.exhaust(inputs),
            None => self.explore(&mut Rng::with_seed(seed), cases),
        };
        let shrunk = match explored {
            Ok(()) | Err(Halt::Found) => self.shrink(),
            halted => halted,
        };
        match (shrunk, self.failure) {
            (Err(Halt::Interrupted(error)), _) => self.outcome.interruption = Some(error),
            (_, Some(failure)) => self.outcome.reported = Some(failure),
            (_, None) if self.outcome.verdict() == Verdict::Pass => self.outcome.reported = None,
            (_, None) => {}
        }
        self.outcome
    }

    fn exhaust(&mut self, inputs: Vec<G::Input>) -> Result<(), Halt> {
        for input in inputs {
            self.count(input)?;
        }
        self.outcome.is_exhaustive = true;
        Ok(())
    }

    fn explore(&mut self, seeds: &mut Rng, cases: usize) -> Result<(), Halt> {
        let mut samples = Vec::new();
        let mut sample = |this: &mut Self, input: G::Input| {
            let point = this.sample(input.clone())?.filter(|point| !point.floats.is_empty());
            samples.extend(point.map(|point| (input, point)));
            Ok(())
        };
        for input in self.generator.small() {
            sample(self, input)?;
        }
        // A pass needs every hard input, however long they are. A failure does not.
        let limit = self.spent.saturating_add(cases);
        for _ in 0..cases {
            if self.failure.is_some() && self.spent >= limit {
                break;
            }
            sample(self, self.generator.hard(seeds.u64(..)))?;
        }
        self.close_in_on_zeros(samples, cases)?;
        self.climb(seeds, cases)
    }

    /// Tries an input that a climb may later start from.
    fn sample(&mut self, input: G::Input) -> Result<Option<Point>, Halt> {
        let Some(trial) = self.try_input(input)? else { return Ok(None) };
        let floats = self.generator.floats(&trial.input);
        let point = trial.value().map(|value| Point { floats, value });
        let place = self.climbers.partition_point(|climber| climber.share >= trial.share);
        // Equal errors mostly come from one input met again, or from its mirror image.
        let is_new = self.climbers[..place].last().is_none_or(|last| last.share > trial.share);
        if is_promising(&trial) && is_new {
            self.climbers.insert(place, Climber { input: trial.input, share: trial.share });
            self.climbers.truncate(CLIMBERS);
        }
        Ok(point)
    }

    fn close_in_on_zeros(
        &mut self,
        samples: Vec<(G::Input, Point)>,
        budget: usize,
    ) -> Result<(), Halt> {
        let limit = self.spent.saturating_add(budget);
        for mut bracket in Bracket::among(samples.iter().map(|(_, point)| point.clone()).collect())
        {
            if self.spent >= limit {
                break;
            }
            let start = bracket.probe().1[0];
            let start = samples.iter().find(|(_, point)| point.floats == start.floats);
            let Some((start, _)) = start else { continue };
            for _ in 0..STEPS_TO_A_ZERO {
                let (floats, ends) = bracket.probe();
                let Some(input) = self.generator.with_floats(start, &floats) else { break };
                let rounded = self.generator.floats(&input);
                if self.spent >= limit || ends.iter().any(|end| end.floats == rounded) {
                    break;
                }
                let narrowed = self.sample(input)?.and_then(|probe| bracket.narrowed(probe));
                let Some(narrowed) = narrowed else { break };
                bracket = narrowed;
            }
        }
        Ok(())
    }

    fn climb(&mut self, seeds: &mut Rng, budget: usize) -> Result<(), Halt> {
        let mut climbers = std::mem::take(&mut self.climbers);
        let rounds = CLIMBERS.ilog2() as usize + 1;
        for round in 0..rounds {
            climbers.sort_by(|a, b| b.share.total_cmp(&a.share));
            climbers.truncate(CLIMBERS >> round);
            let limit = self.spent + budget / rounds;
            for at in (0..climbers.len()).cycle().take(budget / rounds) {
                if self.spent >= limit {
                    break;
                }
                let step = self.generator.nearby(&climbers[at].input, seeds.u64(..));
                let Some(input) = step else { continue };
                let trial = self.try_input(input)?.filter(is_promising);
                if let Some(trial) = trial.filter(|trial| trial.share >= climbers[at].share) {
                    climbers[at] = Climber { input: trial.input, share: trial.share };
                }
            }
        }
        Ok(())
    }

    /// Moves to a simpler input that fails about as badly, for as long as there is one.
    fn shrink(&mut self) -> Result<(), Halt> {
        let Some(failure) = &self.failure else { return Ok(()) };
        let least_share = failure.share.min(GLARING) / 2.0;
        let mut candidates = self.generator.simpler(&failure.input).into_iter();
        let limit = self.spent + SHRINKING_BUDGET;
        while let Some(input) = candidates.next().filter(|_| self.spent < limit) {
            let (Attempt::Audited(report) | Attempt::Panicked(report)) = self.audit(&input)? else {
                continue;
            };
            if report.verdict() == Verdict::Fail && report.excess() >= least_share {
                candidates = self.generator.simpler(&input).into_iter();
                let trial = Trial::new(input, report);
                self.outcome.note_errors(&trial);
                self.failure = Some(trial);
            }
        }
        Ok(())
    }

    /// Counts an input, and halts at a glaring failure.
    fn try_input(&mut self, input: G::Input) -> Result<Option<Trial<G::Input>>, Halt> {
        match self.count(input)? {
            Some(trial) if trial.verdict == Verdict::Fail && trial.share >= GLARING => {
                Err(Halt::Found)
            }
            trial => Ok(trial),
        }
    }

    /// Audits an input and enters it in the outcome. A panic halts even an exhaustive search, since
    /// each one prints a message.
    fn count(&mut self, input: G::Input) -> Result<Option<Trial<G::Input>>, Halt> {
        let (report, has_panicked) = match self.audit(&input)? {
            Attempt::Audited(report) => (report, false),
            Attempt::Panicked(report) => (report, true),
            _ => {
                self.outcome.skipped += 1;
                return Ok(None);
            }
        };
        let trial = Trial::new(input, report);
        self.outcome.count(&trial);
        let is_worse = |failure: &Trial<_>| trial.share.min(GLARING) > failure.share.min(GLARING);
        if trial.verdict == Verdict::Fail && self.failure.as_ref().is_none_or(is_worse) {
            self.failure = Some(trial.clone());
        }
        if has_panicked { Err(Halt::Found) } else { Ok(Some(trial)) }
    }

    /// Runs the caller's closure. A hang becomes the failure to report, and ends the search.
    fn audit(&mut self, input: &G::Input) -> Result<Attempt, Halt> {
        control::poll().map_err(Halt::Interrupted)?;
        self.spent += 1 + self.generator.floats(input).len() / FLOATS_IN_AN_AUDIT;
        match (self.attempt)(input).map_err(Halt::Interrupted)? {
            Attempt::Hung(report) => {
                let trial = Trial::new(input.clone(), report);
                self.outcome.count(&trial);
                self.failure = Some(trial);
                Err(Halt::Hung)
            }
            Attempt::Audited(report) => match report.interruption() {
                Some(error) => Err(Halt::Interrupted(error.clone())),
                None => Ok(Attempt::Audited(report)),
            },
            other => Ok(other),
        }
    }
}

/// Whether a failure may be near: an undecided input is, only if its error is beyond the allowance.
fn is_promising<I>(trial: &Trial<I>) -> bool {
    match trial.verdict {
        Verdict::Pass | Verdict::Fail => true,
        Verdict::Undecided => trial.share > 1.0,
        Verdict::Invalid => false,
    }
}
