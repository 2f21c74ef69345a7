//! The choices that make a symbolic case a plain one.

use std::vec;

use crate::Rational;
use crate::lang::value::Number;
use crate::number::Relation;
use crate::prove::Approach;

pub(super) struct Replay {
    /// The position to take in each of the outer loops. The others run in full.
    pub(super) route: Vec<usize>,
    /// The first variables' values. The others are drawn at random.
    values: vec::IntoIter<Rational>,
    random: fastrand::Rng,
    /// The variables so far with their values, if the checks' sides are to be measured.
    point: Option<Vec<(String, f64)>>,
    /// The closest of the sides that were measured.
    pub(super) closest: Option<Approach>,
}

impl Replay {
    pub(super) fn new(route: &[usize], values: &[Rational], seed: u64) -> Self {
        Self {
            route: route.into(),
            values: Vec::from(values).into_iter(),
            random: fastrand::Rng::with_seed(seed),
            point: None,
            closest: None,
        }
    }

    pub(super) fn measuring(self) -> Self {
        Self { point: Some(Vec::new()), ..self }
    }

    pub(super) fn is_measuring(&self) -> bool {
        self.point.as_ref().is_some_and(|point| !point.is_empty())
    }

    pub(super) fn measure(&mut self, sides: [f64; 2]) {
        let found = Approach { point: self.point.clone().unwrap_or_default(), sides };
        if found.gap() < self.closest.as_ref().map_or(f64::INFINITY, Approach::gap) {
            self.closest = Some(found);
        }
    }

    /// The value of the next variable. It is likely to meet the bounds, but need not.
    pub(super) fn next_value(&mut self, name: &str, bounds: &[(Relation, Number)]) -> Rational {
        let value = self.values.next().unwrap_or_else(|| self.draw(bounds));
        self.point.iter_mut().for_each(|point| point.push((name.to_owned(), value.to_f64())));
        value
    }

    fn draw(&mut self, bounds: &[(Relation, Number)]) -> Rational {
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
