//! Gives a series its value in a case of a proof.
//!
//! A series becomes a new variable only if it cannot be written with one that there is. So the sum
//! up to n is the sum up to n − 1 and one term, and most identities are between rational functions.

use std::cell::RefCell;

use itertools::Itertools;

use super::application::{Application, plus, polynomial};
use super::quantity::Fold;
use super::reckoner::{Break, Reckoned, Reckoner};
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::derivation::{Step, Total};
use crate::prove::point::Point;
use crate::prove::region::Region;
use crate::prove::signs::Condition;

impl Region {
    fn value_of_series(&self, series: &Application) -> Option<RationalFunction> {
        let entry = self.series.iter().find(|(known, _)| series.shift_from(known) == Some([0, 0]));
        entry.map(|(_, value)| value.clone())
    }

    /// A new variable, which at the witness has the value of `guess`.
    fn declare_near(&mut self, name: &str, guess: &RationalFunction) -> Reckoned<RationalFunction> {
        let variable = self.declare(&format!("{name}{}", self.symbols.len()))?;
        if let Some(Point::Rational(point)) = &mut self.witness
            && let Some(value) = guess.at(point)
        {
            point[self.symbols.len() - 1] = value;
        }
        Ok(variable)
    }
}

impl Reckoner<'_> {
    pub(super) fn total(&self, series: &Application) -> Reckoned<RationalFunction> {
        if let Some(value) = self.plain_total(series)? {
            return Ok(value);
        }
        match self.nearest(series) {
            Some((known, [0, _])) => self.move_upper_end(&known, series),
            Some((known, [_, 0])) => self.move_lower_end(&known, series),
            Some((known, _)) => {
                let halfway = series.between(&known.from, &series.to);
                self.total(&halfway)?;
                self.move_lower_end(&halfway, series)
            }
            None => self.new_variable(series),
        }
    }

    /// Whether the series would become a new variable.
    pub(super) fn is_new(&self, series: &Application) -> Reckoned<bool> {
        Ok(self.plain_total(series)?.is_none() && self.nearest(series).is_none())
    }

    /// The value that the checker finds with no step.
    fn plain_total(&self, series: &Application) -> Reckoned<Option<RationalFunction>> {
        if !self.is_whole(&series.from) || !self.is_whole(&series.to) {
            return Err(Break::Failed);
        }
        if let Some(known) = self.region().value_of_series(series) {
            return Ok(Some(known));
        }
        let fold = series.summand.fold;
        let mut total = RationalFunction::from(fold.neutral());
        match series.indices() {
            Some(indices) => {
                for index in indices {
                    let term = self.value(&series.summand.body, &series.scope(index))?;
                    total = total.combine(fold.operator(), &term).normalised().within_limits()?;
                }
            }
            None => {
                let span = plus(&series.length(), -1);
                if !self.is_evident(&span, Relation::Less) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(total))
    }

    /// The known series that this one is most easily written with: best of all, a shorter one.
    fn nearest(&self, series: &Application) -> Option<(Application, [i64; 2])> {
        let known = self.region().series.iter().map(|(known, _)| known.clone()).collect_vec();
        let shifted =
            known.into_iter().filter_map(|known| Some((series.shift_from(&known)?, known)));
        let cost = |&([from, to], _): &([i64; 2], _)| {
            (from > 0 || to < 0, from != 0, from.abs() + to.abs())
        };
        let overlaps = |([from, to], known): &([i64; 2], Application)| {
            let common = plus(&known.length(), to.min(&0) - from.max(&0));
            self.is_evident(&common, Relation::AtLeast)
        };
        shifted.sorted_by_key(cost).find(overlaps).map(|(shift, known)| (known, shift))
    }

    fn move_upper_end(
        &self,
        known: &Application,
        series: &Application,
    ) -> Reckoned<RationalFunction> {
        if series.shift_from(known).is_some_and(|[_, to]| to > 0) {
            let extra = series.between(&plus(&known.to, 1), &series.to);
            return self.lengthen(known, &extra, series, &known.to);
        }
        let extra = series.between(&plus(&series.to, 1), &known.to);
        self.shorten(known, &extra, series, &series.to)
    }

    fn move_lower_end(
        &self,
        known: &Application,
        series: &Application,
    ) -> Reckoned<RationalFunction> {
        let cut = |series: &Application| plus(&series.from, -1);
        if series.shift_from(known).is_some_and(|[from, _]| from < 0) {
            return self.lengthen(
                known,
                &series.between(&series.from, &cut(known)),
                series,
                &cut(known),
            );
        }
        self.shorten(known, &series.between(&known.from, &cut(series)), series, &cut(series))
    }

    /// Records that a series is cut after an index, once the checker knows that to lie in its range.
    fn split(&self, whole: &Application, at: &RationalFunction) -> Reckoned<()> {
        for piece in [whole.between(&whole.from, at), whole.between(&plus(at, 1), &whole.to)] {
            if !self.decide(&piece.length(), Relation::AtLeast)? {
                return Err(Break::Failed);
            }
        }
        self.region().record(Step::Split(whole.clone(), at.clone()));
        Ok(())
    }

    pub(super) fn enter(
        &self,
        series: &Application,
        value: &RationalFunction,
    ) -> Reckoned<RationalFunction> {
        let value = value.normalised().within_limits()?;
        self.region().series.push((series.clone(), value.clone()));
        Ok(value)
    }

    fn lengthen(
        &self,
        known: &Application,
        extra: &Application,
        series: &Application,
        cut: &RationalFunction,
    ) -> Reckoned<RationalFunction> {
        let value = self.total(known)?.combine(series.summand.fold.operator(), &self.total(extra)?);
        self.split(series, cut)?;
        self.enter(series, &value)
    }

    fn shorten(
        &self,
        known: &Application,
        extra: &Application,
        series: &Application,
        cut: &RationalFunction,
    ) -> Reckoned<RationalFunction> {
        let (whole, extra) = (self.total(known)?, self.total(extra)?);
        let value = match series.summand.fold {
            Fold::Sum => &whole - &extra,
            Fold::Product if self.is_evident(&extra, Relation::NotEqual) => {
                self.region().divide(&whole, &extra).ok_or(Break::Failed)?
            }
            // A factor may be 0, so the longer product is written with the shorter.
            Fold::Product => {
                let rest = self.new_variable(series)?;
                self.split(known, cut)?;
                return self.equate(&whole, &(&rest * &extra)).map(|()| rest);
            }
        };
        self.split(known, cut)?;
        self.enter(series, &value)
    }

    /// Notes that two values are equal, as the checker knows. If the first is a variable that no
    /// function has been applied to, the second takes its place.
    fn equate(&self, old: &RationalFunction, new: &RationalFunction) -> Reckoned<()> {
        let mut region = self.region();
        let is_free = |&index: &usize| {
            let mut arguments = region.applications.iter().map(|(atom, _)| &atom.argument);
            old.has_value_of(&RationalFunction::variable(index))
                && region.symbols.atom(index).is_none()
                && region.maxima.is_empty()
                && arguments.all(|argument| !argument.variables().contains(&index))
                && region.series.iter().all(|(series, value)| {
                    let mut parts = [&series.from, &series.to].into_iter().chain(&series.arguments);
                    parts.all(|part| !part.variables().contains(&index))
                        && value.divisors().iter().all(|it| it.degree_in(index) == 0)
                })
        };
        let Some(index) = old.variables().into_iter().find(is_free) else {
            region.narrow(&Condition::new(&(old - new), Relation::Equal)?);
            return Ok(());
        };
        for at in 0..region.series.len() {
            let value = region.series[at].1.clone();
            region.series[at].1 =
                region.substitute(&value, [(index, new.clone())]).ok_or(Break::Failed)?;
        }
        region.record(Step::ReplaceVariable(index, new.normalised()));
        Err(Break::Again)
    }

    /// Shows that each term has a value, so that the checker gives the series an unknown. Returns
    /// the sign that they plainly all have.
    pub(super) fn define(&self, series: &Application) -> Reckoned<Option<Relation>> {
        let mut region = self.region().scope();
        let index = region.declare_near("j", &series.from)?;
        let place = region.symbols.len() - 1;
        region.wholes.insert(place);
        region.narrow(&Condition::new(&(&index - &series.from), Relation::AtLeast)?);
        region.narrow(&Condition::new(&(&series.to - &index), Relation::AtLeast)?);
        let name = region.symbols.name(place).unwrap_or_default().to_owned();

        let signs = RefCell::new(match series.summand.fold {
            Fold::Sum => vec![Relation::AtLeast, Relation::AtMost],
            Fold::Product => vec![Relation::Greater, Relation::AtLeast, Relation::NotEqual],
        });
        let proof = self.explore(region, &|| {
            let term = self.value(&series.summand.body, &series.scope(index.clone()))?;
            signs.borrow_mut().retain(|&sign| self.is_evident(&term, sign));
            Ok(())
        });
        let proof = proof.map_err(|_| Break::Failed)?;
        let sign = signs.take().first().copied();
        self.region()
            .record(Step::Total(Total { series: series.clone(), index: name, sign, proof }.into()));
        Ok(sign)
    }

    fn new_variable(&self, series: &Application) -> Reckoned<RationalFunction> {
        let sign = self.define(series)?;
        let term = polynomial(&series.summand.body, &series.scope(series.from.clone()));
        // Only a power or a factorial is of use as an integer, and its body is a variable.
        let is_whole =
            series.summand.body.parts().is_empty() && term.is_some_and(|term| self.is_whole(&term));

        let mut region = self.region();
        let guess = Field::constant(if sign == Some(Relation::AtMost) { -1 } else { 1 });
        let variable = region.declare_near("s", &guess)?;
        let place = region.symbols.len() - 1;
        region.record(Step::Let(place, series.clone()));
        region.wholes.extend(is_whole.then_some(place));
        match sign {
            Some(Relation::Greater) if is_whole => {
                region.signs.learn(&Condition::new(&variable, Relation::Greater)?);
                region.record(Step::Gap(variable.clone()));
                region.narrow(&Condition::new(&plus(&variable, -1), Relation::AtLeast)?);
            }
            Some(sign) => region.narrow(&Condition::new(&variable, sign)?),
            None => {}
        }
        drop(region);
        self.enter(series, &variable)
    }

    /// Where a value must not be 0, takes the first term out of its series. So 1 + 1/2 + … + 1/n is
    /// seen to be positive, and 2ⁿ to be above 1.
    pub(super) fn expose(&self, value: &RationalFunction) -> Reckoned<()> {
        let variables = value.variables().into_iter().map(RationalFunction::variable).collect_vec();
        let occurs = |(_, own): &&(_, RationalFunction)| variables.contains(own);
        let inside = self.region().series.iter().filter(occurs).cloned().collect_vec();
        if inside.is_empty() || self.is_evident(value, Relation::NotEqual) {
            return Ok(());
        }
        for (series, variable) in inside {
            let rest = series.between(&plus(&series.from, 1), &series.to);
            if self.plain_total(&rest)?.is_none()
                && self.is_evident(&rest.length(), Relation::AtLeast)
            {
                let first = self.total(&series.between(&series.from, &series.from))?;
                let whole =
                    first.combine(series.summand.fold.operator(), &self.new_variable(&rest)?);
                self.split(&series, &series.from)?;
                self.region().narrow(&Condition::new(&(variable - whole), Relation::Equal)?);
            }
        }
        Ok(())
    }
}
