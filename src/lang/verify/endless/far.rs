//! Looks for a counterexample at a few values far out, where those are cheap to evaluate.

use itertools::Itertools;

use super::estimates::{Estimate, Estimates};
use super::search::{Found, Search};
use super::trier::Outcome;
use crate::Rational;
use crate::lang::syntax::Located;
use crate::lang::translate::{Goal, Translation};
use crate::lang::verify::ruling::Refutation;

/// For all the far values, and again for coming closer from one that fails.
const STEPS: u64 = 1_500_000;
/// The farthest power of 2. It is past the largest double.
const BITS: i64 = 1100;

impl Search<'_> {
    /// Moves each endless variable alone, and then all together.
    pub(super) fn look_far(&mut self, translation: &Translation) -> Located<Found> {
        let count = self.claim.endless_variables().count();
        let alone = (0..count).map(|moved| (0..count).map(|at| at == moved).collect_vec());
        let directions = alone.chain((count > 1).then(|| vec![true; count])).collect_vec();
        let distances = self.distances(&translation.goals);
        let goals = self.estimable(translation);
        for direction in &directions {
            self.trier.allowance = STEPS / directions.len() as u64;
            let mut near = Rational::from(self.shells) - Rational::ONE;
            for distance in &distances {
                if self.is_over() {
                    return Ok(None);
                }
                match self.trier.at_random(&offsets(direction, distance), distance.bits())? {
                    Outcome::Fails(found) => {
                        return self
                            .closer(goals, direction, [near, distance.clone()], found)
                            .map(Some);
                    }
                    Outcome::TooLarge => break,
                    Outcome::Holds | Outcome::Unknown => near = distance.clone(),
                }
            }
        }
        Ok(None)
    }

    /// The offsets of the powers of 2 and 10, and of the integers that the claim names, in order.
    fn distances(&self, goals: &[Goal]) -> Vec<Rational> {
        let twos = (0..=BITS).map(Rational::power_of_two);
        let tens = (0..=BITS * 3 / 10).filter_map(|power| Rational::from(10).pow(power).ok());
        let assertions = goals.iter().flat_map(|goal| {
            goal.proposition.context.hypotheses.iter().chain([&goal.proposition.goal])
        });
        let parts = assertions.flat_map(|it| it.sides()).flat_map(|side| side.descendants());
        let named = parts.filter_map(|part| Some(part.as_number()?.abs().floor()));
        let around = named.flat_map(|number| [-1, 0, 1].map(|step| &number + Rational::from(step)));
        let start = self.trier.starts.first().cloned().unwrap_or(Rational::ZERO);
        let offsets = twos.chain(tens).chain(around).map(|value| value - &start);
        offsets.filter(|offset| *offset >= Rational::from(self.shells)).sorted().dedup().collect()
    }

    /// Halves the gap between a distance that was not seen to fail and one that was.
    fn closer(
        &mut self,
        goals: Option<&[Goal]>,
        direction: &[bool],
        [mut near, mut far]: [Rational; 2],
        mut found: Box<Refutation>,
    ) -> Located<Box<Refutation>> {
        self.trier.allowance = STEPS;
        let mut estimates = Estimates::new(goals.unwrap_or_default(), STEPS);
        let mut is_evaluated = true;
        while &far - &near > Rational::ONE {
            let middle = ((&near + &far) * Rational::new(1, 2)).floor();
            let offsets = offsets(direction, &middle);
            match goals.map(|goals| estimates.of_claim(goals, &offsets)) {
                Some(Estimate::Vacuous | Estimate::Holds) => near = middle,
                Some(Estimate::Fails) => (far, is_evaluated) = (middle, false),
                _ => match self.trier.at_random(&offsets, middle.bits())? {
                    Outcome::Fails(nearer) => (far, found, is_evaluated) = (middle, nearer, true),
                    Outcome::TooLarge => break,
                    Outcome::Holds | Outcome::Unknown => near = middle,
                },
            }
        }
        if !is_evaluated && let Outcome::Fails(nearer) = self.confirm(&offsets(direction, &far))? {
            found = nearer;
        }
        Ok(found)
    }
}

fn offsets(direction: &[bool], distance: &Rational) -> Vec<Rational> {
    direction.iter().map(|&moves| if moves { distance.clone() } else { Rational::ZERO }).collect()
}
