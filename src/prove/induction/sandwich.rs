//! The bounds that have been guessed for the series of an assertion, and whether they seem enough.

use itertools::Itertools;

use super::estimate::BETWEEN;
use super::growth::Growth;
use super::proposition::Context;
use super::quantity::{Assertion, Form, Quantity, Series};
use crate::number::Relation;

/// Past this level, a sum of irrational terms has too many atoms.
const IRRATIONAL_LEVEL: i64 = 32;
/// The far points at which the bounds must be seen to be enough.
const NEAR_AND_FAR: usize = 7;
/// How a series compares with its first bound, and with its second.
pub(super) const SIDES: [Relation; 2] = [Relation::AtLeast, Relation::AtMost];

/// The series of an assertion whose growth has been guessed.
pub(super) struct Growths(Vec<Growth>);

/// Bounds on some series, from a level on.
pub(super) struct Sandwich<'a> {
    pub(super) level: i64,
    bounds: Vec<(&'a Growth, [Quantity; 2])>,
}

/// It has no value where intervals cannot tell.
fn certainly(assertion: Assertion) -> Assertion {
    Quantity::from(Form::If(assertion, 1.into(), 0.into())).compared(Relation::Equal, &1.into())
}

impl Growths {
    pub(super) fn of(assertion: &Assertion) -> Self {
        let series = assertion
            .descendants()
            .filter_map(Quantity::as_series)
            .unique_by(|it| (&it.summand, &it.from));
        Self(series.filter_map(Growth::of).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn at(&mut self, level: i64, is_plain: bool) -> Option<Sandwich<'_>> {
        let bound = |growth: &mut Growth| {
            let has_started = *growth.series.from.as_number()? <= level.into();
            (has_started && (level <= IRRATIONAL_LEVEL || growth.is_rational()))
                .then(|| growth.bounds(level, is_plain))?
        };
        let bounds: Vec<_> = self.0.iter_mut().map(bound).collect::<Option<_>>()?;
        Some(Sandwich { level, bounds: self.0.iter().zip(bounds).collect() })
    }
}

impl Sandwich<'_> {
    pub(super) fn find(&self, series: &Series) -> Option<&(&Growth, [Quantity; 2])> {
        self.bounds
            .iter()
            .find(|(growth, _)| series.between(&series.from, &growth.series.to) == growth.series)
    }

    fn hull(&self, quantity: &Quantity) -> Quantity {
        match quantity.as_series().and_then(|series| Some((series, self.find(series)?))) {
            Some((series, (growth, bounds))) => {
                Quantity::call(BETWEEN, bounds.clone()).at(&growth.variable, &series.to)
            }
            None => quantity.with_parts(&mut |part| self.hull(part)),
        }
    }

    /// That the bounds apply, and that the assertion is true all the way between them.
    pub(super) fn assures(&self, assertion: &Assertion) -> Assertion {
        let bounded = assertion
            .descendants()
            .filter_map(Quantity::as_series)
            .filter(|it| self.find(it).is_some());
        let apply = bounded.map(|series| series.to.compared(Relation::AtLeast, &self.level.into()));
        certainly(Assertion::All(
            apply.chain([assertion.with_sides(&mut |side| self.hull(side))]).collect(),
        ))
    }

    /// The first cases that must be left out for the bounds to seem enough.
    pub(super) fn threshold(&self, context: &Context, assertion: &Assertion) -> Option<i64> {
        let assured = self.assures(assertion);
        let Some(name) = context.wholes().next() else {
            return context.seems(&assured).then_some(0);
        };
        // Farther out, intervals may be too wide for a bound that is tight in the limit.
        let has_others = assured.has_sequence();
        let mut far = context.far_out(&assured).take(NEAR_AND_FAR);
        far.all(|truth| truth.map_or(has_others, |it| it == Some(true))).then_some(())?;
        context.threshold(name, &assured).filter(|count| *count <= 2 * self.level + 8)
    }
}
