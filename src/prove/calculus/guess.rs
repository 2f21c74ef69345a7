//! What floats suggest about a region.

use itertools::Itertools;

use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::probe;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;

const POINTS: usize = 60;

/// Some points of a region. They serve in its subproofs too, until a case or a variable is added.
pub(super) struct Guess(Vec<Vec<f64>>);

impl Guess {
    pub(super) fn new(region: &Region) -> Self {
        Self(probe::samples(region, POINTS))
    }

    pub(super) fn is_blind(&self) -> bool {
        self.0.is_empty()
    }

    /// The points, with a value for each atom that the region has by now.
    pub(super) fn points<'a>(&'a self, region: &'a Region) -> impl Iterator<Item = Vec<f64>> + 'a {
        self.0.iter().cloned().update(|point| {
            if point.len() != region.symbols.len() {
                region.symbols.fill_floats(point);
            }
        })
    }

    /// Whether no point speaks against the condition. None can against strictness, since floats
    /// cannot tell a tiny value from 0.
    pub(super) fn allows(&self, region: &Region, condition: &Condition) -> bool {
        let weak = condition.with(match condition.relation {
            Relation::Greater => Relation::AtLeast,
            Relation::Less => Relation::AtMost,
            Relation::NotEqual => return true,
            weak => weak,
        });
        self.points(region).all(|point| probe::seems(&weak, &point) != Some(false))
    }

    /// `AtLeast` or `AtMost`, unless the value takes both signs or there are no points.
    pub(super) fn sign(&self, region: &Region, value: &RationalFunction) -> Option<Relation> {
        let sign = condition(value, Relation::AtLeast).filter(|_| !self.is_blind())?;
        let is_allowed = |relation: &Relation| self.allows(region, &sign.with(*relation));
        [Relation::AtLeast, Relation::AtMost].into_iter().find(is_allowed)
    }

    /// Whether the value stands clear of 0 somewhere.
    pub(super) fn is_nonzero(&self, region: &Region, value: &RationalFunction) -> bool {
        condition(value, Relation::Equal).is_some_and(|zero| !self.allows(region, &zero))
    }
}
