//! Tries the goals of a claim in interval arithmetic, which costs one term of a sum for each new n.

use crate::Rational;
use crate::lang::translate::{Extent, Goal, Purpose};
use crate::number::{FloatInterval, LongInterval, Scalar};
use crate::prove::induction::{Assignment, Estimator, Form, Quantity};

const LONG_BITS: u64 = 192;
/// An operation on long intervals costs about as much as this many on doubles.
const LONG_COST: u64 = 10;
/// The same for the operations of a claim with such functions as exp and sin, on average.
const SLOW_COST: u64 = 3;

/// What intervals show of some points, from the best case to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Estimate {
    /// None of them meets the hypotheses.
    Vacuous,
    Holds,
    /// One meets the hypotheses, and the goal is not known to hold there.
    Close,
    /// It is not known which points there are.
    Unknown,
    Fails,
}

pub(super) struct Estimates {
    short: Estimator<FloatInterval>,
    long: Estimator<LongInterval>,
    /// The value of every real variable.
    pub(super) real: Rational,
}

impl Estimates {
    pub(super) fn new(goals: &[Goal], steps: u64) -> Self {
        let mut sides = goals.iter().flat_map(|goal| goal.proposition.goal.sides());
        let steps = if sides.any(has_slow_function) { steps / SLOW_COST } else { steps };
        Self {
            short: Estimator::new(u64::from(f64::MANTISSA_DIGITS), steps),
            long: Estimator::new(LONG_BITS, steps / LONG_COST),
            real: Rational::ZERO,
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.short.work.left() == 0
    }

    /// Of all that the claim says, where each endless variable lies so far past its start.
    pub(super) fn of_claim(&mut self, goals: &[Goal], offsets: &[Rational]) -> Estimate {
        let own = goals.iter().filter(|goal| !matches!(goal.purpose, Purpose::Premise(_)));
        own.map(|goal| self.of_goal(goal, offsets)).max().unwrap_or(Estimate::Vacuous)
    }

    pub(super) fn of_goal(&mut self, goal: &Goal, offsets: &[Rational]) -> Estimate {
        let points = Points { goal, offsets, real: &self.real };
        match points.judge(&mut self.short, &mut Assignment::new(), 0) {
            unsure @ (Estimate::Close | Estimate::Unknown) if self.long.work.left() == 0 => unsure,
            Estimate::Close | Estimate::Unknown => {
                points.judge(&mut self.long, &mut Assignment::new(), 0)
            }
            sure => sure,
        }
    }
}

fn has_slow_function(quantity: &Quantity) -> bool {
    quantity.descendants().into_iter().any(|part| match part.form() {
        Form::Call(function, _) => !["abs", "max", "min", "^", "sqrt"].contains(function),
        Form::Series(series) => has_slow_function(&series.summand.body),
        _ => false,
    })
}

/// The points of a goal at one value of each endless variable.
struct Points<'a> {
    goal: &'a Goal<'a>,
    offsets: &'a [Rational],
    real: &'a Rational,
}

impl Points<'_> {
    /// `at` has the variables before the one with this index.
    fn judge<T: Scalar>(
        &self,
        estimator: &mut Estimator<T>,
        at: &mut Assignment,
        index: usize,
    ) -> Estimate {
        let (context, extents) = (&self.goal.proposition.context, self.goal.extents());
        let before = |index: usize| extents.get(index).map_or(context.hypotheses.len(), |it| it.1);
        for hypothesis in &context.hypotheses[index.checked_sub(1).map_or(0, before)..before(index)]
        {
            match estimator.truth(hypothesis, at).flatten() {
                Some(true) => {}
                Some(false) => return Estimate::Vacuous,
                None => return Estimate::Unknown,
            }
        }
        let Some((extent, _)) = extents.get(index) else {
            return match estimator.truth(&self.goal.proposition.goal, at) {
                Some(Some(true)) => Estimate::Holds,
                Some(Some(false)) => Estimate::Fails,
                // Such a goal compares numbers with themselves.
                Some(None) if self.goal.purpose == Purpose::Value => Estimate::Holds,
                Some(None) | None => Estimate::Close,
            };
        };
        let Some([mut value, last]) = self.ends(estimator, at, extent) else {
            return Estimate::Unknown;
        };
        let name = &context.variables[index].name;
        let mut worst = Estimate::Vacuous;
        while value <= last && worst <= Estimate::Holds {
            at.insert(name.clone(), value.clone());
            worst = worst.max(self.judge(estimator, at, index + 1));
            value += Rational::ONE;
        }
        at.remove(name);
        worst
    }

    fn ends<T: Scalar>(
        &self,
        estimator: &mut Estimator<T>,
        at: &Assignment,
        extent: &Extent,
    ) -> Option<[Rational; 2]> {
        let mut whole = |end| estimator.exactly(end, at).filter(Rational::is_integer);
        let only = match extent {
            Extent::Between([from, to]) => return Some([whole(from)?, whole(to)?]),
            Extent::Endless(ordinal, from) => whole(from)? + &self.offsets[*ordinal],
            Extent::Real => self.real.clone(),
        };
        Some([only.clone(), only])
    }
}
