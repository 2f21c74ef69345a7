//! Computes the parts of a report in turn, the cheap and the important first.

use std::cmp::Reverse;

use itertools::Itertools;

use super::clock::Clock;
use super::request::Request;
use super::results::{
    Analysis, Defeat, LabelMass, MatrixSummary, OrderDependence, PredictionRisk, Section, ValuesAt,
};
use super::{reward, trade_off};
use crate::calibration::{Setting, Surrogate, WorstCase};
use crate::loss::Loss;
use crate::{Matrix, Rational, Result, linalg};

/// Reports on a loss and its scores.
///
/// Each part of the report gets 20 seconds. Under a [`Control`](crate::Control) with a deadline, the
/// parts share that time instead. One that does not finish, or is past a limit, is no error: it is
/// listed in [`Analysis::left_out`].
pub fn analyze(request: &Request) -> Result<Analysis> {
    request.check()?;
    let loss = &request.loss;
    let scores = request.scores.clone().map_or_else(|| Matrix::identity(loss.rows()), Ok)?;
    let summary = |source: &String, matrix: &Matrix| MatrixSummary {
        source: source.clone(),
        rows: matrix.rows(),
        columns: matrix.cols(),
        rank: None,
    };
    let eps = request.eps_to_tabulate()?;
    let is_new =
        |&(at, surrogate): &(usize, &Surrogate)| !request.surrogates[..at].contains(surrogate);
    let surrogates = request.surrogates.iter().enumerate().filter(is_new);
    let mut analysis = Analysis {
        loss: summary(&request.loss_source, loss),
        scores: summary(&request.scores_source, &scores),
        ties: request.ties,
        baseline: request.baseline,
        radius: request.radius.clone(),
        q_max: request.q_max.clone(),
        surrogates: surrogates.map(|(_, surrogate)| Section::empty(surrogate, &eps)).collect(),
        trade_off: Vec::new(),
        left_out: Vec::new(),
        warnings: reward::warning(loss).into_iter().collect(),
    };
    let mut clock = Clock::new();
    if let Some(setting) =
        clock.essential_part("everything but the sizes", || Setting::new(loss, &scores))?
    {
        let setting = setting.with_ties(request.ties).with_baseline(request.baseline);
        analysis.fill(request, &setting, &mut clock)?;
    }
    Ok(Analysis { left_out: clock.omissions, ..analysis })
}

impl Analysis {
    fn fill(&mut self, request: &Request, quadratic: &Setting, clock: &mut Clock) -> Result<()> {
        clock.part("the ranks", || {
            self.loss.rank = Some(quadratic.loss().rank()?);
            self.scores.rank = Some(quadratic.scores().rank()?);
            Ok(())
        })?;
        let sections = self.surrogates.iter_mut();
        let mut sections = sections
            .map(|section| (quadratic.clone().with_surrogate(section.surrogate.clone()), section))
            .collect_vec();
        for (setting, section) in &mut sections {
            section.find_level(setting, clock)?;
        }
        let mut depths = match &request.tree {
            Some(tree) => trade_off::tabulate(tree, quadratic, clock)?,
            None => Vec::new(),
        };
        for (setting, section) in &mut sections {
            section.tabulate(setting, clock)?;
        }
        for (setting, section) in sections.iter_mut().filter(|(_, section)| section.level.is_some())
        {
            let what =
                format!("how the {} surrogate's level depends on the order", section.surrogate);
            clock.part(what, || section.order.find(setting))?;
        }
        for (setting, section) in &mut sections {
            section.trace(setting, request, clock)?;
        }
        if !depths.is_empty() {
            clock.part("how the rest of the trade-off's levels depend on the order", || {
                // The request's own depth is known by now. Deep scores tie few leaves, and are quick.
                let own_blocks = quadratic.scores().cols();
                let rows = depths.iter_mut().rev();
                rows.sorted_by_key(|(row, _)| row.blocks != own_blocks)
                    .try_for_each(|(row, setting)| row.order.find(setting))
            })?;
        }
        self.trade_off = depths.into_iter().map(|(row, _)| row).collect();
        Ok(())
    }
}

impl OrderDependence {
    fn find(&mut self, setting: &Setting) -> Result<()> {
        self.level_in_any_order = Some(setting.level_in_any_order()?.value);
        self.depends_on_order = Some(setting.level_depends_on_order()?);
        Ok(())
    }
}

impl Defeat {
    fn new(loss: &Loss, WorstCase { pair, q, f }: WorstCase) -> Result<Self> {
        let with_risk = |index| {
            let name = loss.prediction_name(index);
            linalg::dot(&loss.row(index), &q).map(|risk| PredictionRisk { index, name, risk })
        };
        let support = q.iter().enumerate().filter(|(_, mass)| mass.is_positive());
        let labels = support.sorted_by_key(|&(_, mass)| Reverse(mass)).map(|(index, mass)| {
            LabelMass { index, name: loss.label_name(index), probability: mass.clone() }
        });
        let labels = labels.collect();
        Ok(Self { chosen: with_risk(pair.chosen)?, better: with_risk(pair.better)?, labels, q, f })
    }
}

impl Section {
    fn empty(surrogate: &Surrogate, eps: &[Rational]) -> Self {
        let row = |eps: &Rational| ValuesAt {
            eps: eps.clone(),
            calibration: None,
            bound: None,
            sample_complexity: None,
        };
        Self {
            surrogate: surrogate.clone(),
            consistent: None,
            level: None,
            order: OrderDependence::default(),
            worst_case: None,
            values: eps.iter().map(row).collect(),
            curve: None,
            bound_curve: None,
        }
    }

    fn find_level(&mut self, setting: &Setting, clock: &mut Clock) -> Result<()> {
        let what = format!("the level and H for the {} surrogate", self.surrogate);
        let found = clock.essential_part(what, || {
            let level = setting.level()?;
            let defeat = level.worst_case.map(|case| Defeat::new(setting.loss(), case));
            Ok((level.value, defeat.transpose()?))
        })?;
        if let Some((level, defeat)) = found {
            self.consistent = Some(level.is_zero());
            self.level = Some(level);
            self.worst_case = defeat;
        }
        Ok(())
    }

    fn tabulate(&mut self, setting: &Setting, clock: &mut Clock) -> Result<()> {
        if setting.has_bounds() {
            clock.part("values of Theorem 3's bound", || {
                for row in &mut self.values {
                    row.bound = Some(setting.lower_bound(&row.eps)?.value);
                }
                Ok(())
            })?;
        }
        // Each value of H is at least as hard as the level.
        if self.level.is_some() {
            clock.part(format!("values of H for the {} surrogate", self.surrogate), || {
                for row in &mut self.values {
                    row.calibration = Some(setting.calibration(&row.eps)?.value);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn trace(&mut self, setting: &Setting, request: &Request, clock: &mut Clock) -> Result<()> {
        if setting.has_bounds() {
            let is_in_reach = self.values.iter().all(|row| row.bound.is_some());
            let what = "Theorem 3's bound as a formula";
            self.bound_curve = clock.part_if(is_in_reach, what, || setting.bound_curve())?;
        }
        if self.level.is_some() {
            let is_in_reach = self.values.iter().all(|row| row.calibration.is_some());
            let what = format!("H as a formula for the {} surrogate", self.surrogate);
            self.curve = clock.part_if(is_in_reach, what, || setting.curve())?;
        }
        if setting.has_bounds() {
            let Request { radius, q_max, .. } = request;
            let best = self.curve.as_ref().or(self.bound_curve.as_ref());
            clock.part_if(best.is_some(), "the sample complexity", || {
                for row in &mut self.values {
                    let steps =
                        |curve| setting.sample_complexity_from(curve, &row.eps, radius, q_max);
                    row.sample_complexity = best.map(steps).transpose()?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
