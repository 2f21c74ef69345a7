//! The choices that make a symbolic case a plain one.

use std::vec;

use crate::Rational;
use crate::lang::value::Number;
use crate::number::Relation;

pub(super) struct Replay {
    /// The position to take in each of the outer loops. The others run in full.
    pub(super) route: Vec<usize>,
    /// The first variables' values. The others are drawn at random.
    values: vec::IntoIter<Rational>,
    random: fastrand::Rng,
}

impl Replay {
    pub(super) fn new(route: &[usize], values: &[Rational], seed: u64) -> Self {
        Self {
            route: route.into(),
            values: Vec::from(values).into_iter(),
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// The value of the next variable. It is likely to meet the bounds, but need not.
    pub(super) fn next_value(&mut self, bounds: &[(Relation, Number)]) -> Rational {
        if let Some(value) = self.values.next() {
            return value;
        }
        let end = |excluded: [Relation; 2]| {
            let mut ends = bounds.iter().filter(|(relation, _)| !excluded.contains(relation));
            ends.find_map(|(_, end)| end.rational())
        };
        let (low, high) =
            (end([Relation::Less, Relation::AtMost]), end([Relation::Greater, Relation::AtLeast]));
        let share = Rational::new(self.random.i64(0..=60), 60);
        let distance = &share * Rational::from([1, 1, 6, 60, 6000][self.random.usize(..5)]);
        match (low, high) {
            (Some(low), Some(high)) => low + share * (high - low),
            (Some(low), None) => low + distance,
            (None, Some(high)) => high - distance,
            (None, None) if self.random.bool() => distance,
            (None, None) => -distance,
        }
    }
}
