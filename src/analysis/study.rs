//! Computes what a report says of one surrogate and its link.

use std::cmp::Reverse;

use itertools::Itertools;

use super::bounds::{Bounds, RegretBound};
use super::clock::Clock;
use super::effort::{self, Effort, FORMULA, ORDERS, VALUES};
use super::entries::{Entry, Role};
use super::request::Request;
use super::results::{Defeat, LabelMass, OrderDependence, PredictionRisk, Section, ValuesAt};
use crate::calibration::{
    Allowance, Baseline, Link, Noise, Setting, WorstCase, has_consistent_link,
};
use crate::{Error, Extended, Rational, Result, linalg};

/// A section that is being filled in.
pub(super) struct Study<'a> {
    pub(super) request: &'a Request,
    pub(super) role: Role,
    pub(super) setting: Setting,
    pub(super) section: Section,
}

impl Defeat {
    /// `row` gives those of the loss, whose predictions and labels have these `names`.
    pub(super) fn new(
        WorstCase { pair, q, f }: WorstCase,
        [prediction_name, label_name]: [&dyn Fn(usize) -> String; 2],
        row: impl Fn(usize) -> Vec<Rational>,
        is_limit: bool,
    ) -> Result<Self> {
        let with_risk = |index| {
            let name = prediction_name(index);
            linalg::dot(&row(index), &q).map(|risk| PredictionRisk { index, name, risk })
        };
        let support = q.iter().enumerate().filter(|(_, mass)| mass.is_positive());
        let labels = support.sorted_by_key(|&(_, mass)| Reverse(mass)).map(|(index, mass)| {
            LabelMass { index, name: label_name(index), probability: mass.clone() }
        });
        let labels = labels.collect();
        Ok(Self {
            chosen: with_risk(pair.chosen)?,
            better: with_risk(pair.better)?,
            labels,
            q,
            f,
            is_limit,
        })
    }
}

impl Section {
    pub(super) fn empty(entry: &Entry, has_free_scores: bool, eps: &[Rational]) -> Self {
        let row = |eps: &Rational| ValuesAt {
            eps: eps.clone(),
            calibration: None,
            calibration_bounds: None,
            bound: None,
            sample_complexity: None,
        };
        Self {
            surrogate: entry.surrogate.clone(),
            link: entry.link.clone(),
            has_free_scores,
            consistent: None,
            level: None,
            level_bounds: None,
            order: OrderDependence::default(),
            worst_case: None,
            has_consistent_link: None,
            regret_bound: None,
            values: eps.iter().map(row).collect(),
            curve: None,
            bound_curve: None,
        }
    }
}

impl Study<'_> {
    fn effort(&self) -> Result<Effort> {
        Effort::new(&self.setting, self.request.compare)
    }

    /// What the list of missing parts calls it.
    fn subject(&self) -> String {
        match &self.section.link {
            Link::Argmax => format!("the {} surrogate", self.section.surrogate),
            link => format!("the {} surrogate with {link}", self.section.surrogate),
        }
    }

    fn defeat(&self, case: WorstCase) -> Result<Defeat> {
        let loss = self.setting.loss();
        let given = self.setting.noise().given.as_ref();
        let is_limit = !given.map_or(Ok(true), |given| given.holds_at(&case.q))?;
        let names: [&dyn Fn(usize) -> String; 2] =
            [&|row| loss.prediction_name(row), &|col| loss.label_name(col)];
        Defeat::new(case, names, |row| loss.row(row), is_limit)
    }

    fn find_level(&mut self) -> Result<()> {
        if self.role == Role::Added {
            effort::check_level(&self.setting)?;
        }
        let level = self.setting.enclose_level(self.effort()?.level)?;
        let bounds = Bounds::of(&level);
        let is_defeated = bounds.lower > Extended::ZERO;
        let case = level.worst_case.filter(|_| is_defeated);
        self.section.worst_case = case.map(|case| self.defeat(case)).transpose()?;
        self.section.consistent =
            (is_defeated || bounds.upper == Extended::ZERO).then_some(!is_defeated);
        match bounds.exact() {
            Some(level) => self.section.level = level.finite().cloned(),
            None => self.section.level_bounds = Some(bounds),
        }
        Ok(())
    }

    /// Finds the level, or returns why the surrogate has no place in a comparison.
    pub(super) fn try_level(&mut self, clock: &mut Clock) -> Result<Option<Error>> {
        let what = format!("the level and H for {}", self.subject());
        if !self.request.compare {
            return clock.essential_part(what, || self.find_level()).map(|_| None);
        }
        let is_required = self.role == Role::Required;
        let attempt = || match self.find_level() {
            Err(error @ Error::Limit(_)) => Ok(Some(error)),
            Err(error @ (Error::Invalid(_) | Error::Shape(_))) if !is_required => Ok(Some(error)),
            other => other.map(|()| None),
        };
        let refusal = match is_required {
            true => clock.essential_part(what, attempt),
            false => clock.part(what, attempt),
        };
        Ok(refusal?.flatten())
    }

    pub(super) fn find_order(&mut self, clock: &mut Clock) -> Result<()> {
        if self.section.level.is_some()
            && self.section.order.level_in_any_order.is_none()
            && self.setting.is_exact()
            && self.section.link == Link::Argmax
        {
            let what = format!("how {}'s level depends on the order", self.subject());
            let [pairs, orders] = [VALUES, ORDERS].map(|limit| clock.unless_timed(limit));
            let Self { setting, section: Section { order, .. }, .. } = self;
            clock.part(what, || {
                effort::check_all_pairs(setting, pairs)?;
                order.level_in_any_order = Some(setting.level_in_any_order()?.value);
                // A level costs about as much as ten thousand entries do, however few there are.
                let entries = (setting.loss().rows() * setting.loss().cols()).max(10_000);
                let depends = setting.depends_on_order_within(Allowance::new(orders, entries))?;
                order.depends_on_order = Some(depends);
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(super) fn find_regret_bound(&mut self, clock: &mut Clock) -> Result<()> {
        // An exact constant comes from the curve.
        if self.section.consistent == Some(true)
            && (self.section.curve.is_some() || !self.setting.is_exact())
        {
            let what = format!("the regret bound of {}", self.subject());
            let found = clock.part(what, || {
                if self.role == Role::Added {
                    effort::check_regret(&self.setting)?;
                }
                RegretBound::find(&self.setting, self.effort()?.regret)
            })?;
            self.section.regret_bound = found.flatten();
        }
        Ok(())
    }

    pub(super) fn find_other_link(&mut self, clock: &mut Clock) -> Result<()> {
        if self.section.consistent == Some(false) && self.setting.surrogate().is_polyhedral() {
            let what = format!("whether another link makes {} consistent", self.subject());
            let search = || {
                has_consistent_link(
                    self.setting.loss(),
                    self.setting.scores(),
                    self.setting.surrogate(),
                )
            };
            // The search asks for the best of all predictions on all distributions. With less
            // asked, a link may exist although it finds none.
            let asks_less = *self.setting.noise() != Noise::default()
                || self.setting.baseline() != Baseline::All;
            self.section.has_consistent_link =
                clock.part(what, search)?.filter(|exists| *exists || !asks_less);
        }
        Ok(())
    }

    pub(super) fn tabulate_bound(&mut self, clock: &mut Clock) -> Result<()> {
        if self.setting.has_bounds() {
            let limit = clock.unless_timed(VALUES);
            clock.part("values of Theorem 3's bound", || {
                effort::check_all_pairs(&self.setting, limit)?;
                for row in &mut self.section.values {
                    row.bound = Some(self.setting.lower_bound(&row.eps)?.value);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(super) fn tabulate(&mut self, clock: &mut Clock) -> Result<()> {
        // Each value of H is at least as hard as the level.
        if self.section.level_range().is_none() {
            return Ok(());
        }
        let limit = clock.unless_timed(VALUES);
        clock.part(format!("values of H for {}", self.subject()), || {
            effort::check_pairs(&self.setting, limit)?;
            if self.role == Role::Added {
                effort::check_values(&self.setting)?;
            }
            let bits = self.effort()?.values;
            for row in &mut self.section.values {
                if let Some(curve) = &self.section.curve {
                    row.calibration = Some(curve.at(&row.eps)?);
                    continue;
                }
                let bounds = Bounds::of(&self.setting.enclose_calibration(&row.eps, bits)?);
                row.calibration = bounds.exact().cloned();
                row.calibration_bounds = row.calibration.is_none().then_some(bounds);
            }
            Ok(())
        })?;
        Ok(())
    }

    pub(super) fn trace_bound(&mut self, clock: &mut Clock) -> Result<()> {
        if self.setting.has_bounds() {
            let is_in_reach = self.section.values.iter().all(|row| row.bound.is_some());
            let what = "Theorem 3's bound as a formula";
            self.section.bound_curve =
                clock.part_if(is_in_reach, what, || self.setting.bound_curve())?;
        }
        Ok(())
    }

    pub(super) fn trace(&mut self, is_in_reach: bool, clock: &mut Clock) -> Result<()> {
        if self.section.level.is_some() && self.setting.is_exact() {
            let what = format!("H as a formula for {}", self.subject());
            let limit = clock.unless_timed(FORMULA);
            let trace =
                || effort::check_pairs(&self.setting, limit).and_then(|()| self.setting.curve());
            self.section.curve = clock.part_if(is_in_reach, what, trace)?;
        }
        Ok(())
    }

    pub(super) fn find_samples(&mut self, clock: &mut Clock) -> Result<()> {
        if self.setting.has_bounds() {
            let Request { radius, q_max, .. } = self.request;
            let best = self.section.curve.as_ref().or(self.section.bound_curve.as_ref());
            clock.part_if(best.is_some(), "the sample complexity", || {
                for row in &mut self.section.values {
                    let steps =
                        |curve| self.setting.sample_complexity_from(curve, &row.eps, radius, q_max);
                    row.sample_complexity = best.map(steps).transpose()?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
