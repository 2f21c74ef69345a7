//! A report on one setting: as much as can be computed in the time given, cheapest part first.

mod clock;
mod csv;
mod figures;
mod json;
mod pictures;
mod text;
mod trade_off;

use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;

pub(crate) use clock::{Omission, Progress, Reason};
pub(crate) use figures::figures;

use crate::calibration::{Attained, Baseline, Curve, Setting, Surrogate, Ties, WorstCase};
use crate::loss::{Loss, Tree};
use crate::{Extended, Matrix, Rational, Real, Result, linalg};
use clock::Clock;
use trade_off::Depth;

/// What to report on.
pub(crate) struct Request {
    pub(crate) loss: Loss,
    /// Where the loss came from, as the user wrote it.
    pub(crate) loss_source: String,
    pub(crate) scores: Matrix,
    pub(crate) scores_source: String,
    /// The tree whose loss this is, if there is one.
    pub(crate) tree: Option<Arc<Tree>>,
    pub(crate) ties: Ties,
    pub(crate) baseline: Baseline,
    pub(crate) surrogates: Vec<Surrogate>,
    /// Where to tabulate; if there is none, at shares of the largest excess.
    pub(crate) eps: Vec<Rational>,
    pub(crate) radius: Rational,
    pub(crate) q_max: Rational,
}

/// Whatever is `None` or missing from a list has an entry in `left_out`, or does not apply.
pub(crate) struct Report {
    request: Request,
    /// Of the loss, and of the scores.
    ranks: Option<[usize; 2]>,
    sections: Vec<Section>,
    trade_off: Vec<Depth>,
    pub(crate) left_out: Vec<Omission>,
}

/// What was found for one surrogate.
struct Section {
    surrogate: Surrogate,
    level: Option<Attained<Rational>>,
    rows: Vec<Row>,
    curve: Option<Curve>,
    bound_curve: Option<Curve>,
}

/// The values at one ε.
#[derive(Default)]
struct Row {
    eps: Rational,
    calibration: Option<Extended>,
    bound: Option<Extended>,
    /// From the envelope of H, or of the bound if H was left out.
    sample_complexity: Option<Extended<Real>>,
}

/// A worst case in the user's terms.
struct Witness {
    /// The prediction that the scores pick and a better one, each with its risk.
    chosen: (String, Rational),
    better: (String, Rational),
    /// The labels that have any probability, likeliest first, with their indices.
    labels: Vec<(usize, String, Rational)>,
}

impl Witness {
    fn new(loss: &Loss, WorstCase { pair, q, .. }: &WorstCase) -> Self {
        let with_risk = |row| {
            let risk = linalg::dot(&loss.row(row), q).expect("q has an entry for each label");
            (loss.prediction_name(row), risk)
        };
        let support = q.iter().enumerate().filter(|(_, mass)| mass.is_positive());
        let support = support.sorted_by_key(|&(_, mass)| std::cmp::Reverse(mass));
        let labels = support.map(|(col, mass)| (col, loss.label_name(col), mass.clone())).collect();
        Self { chosen: with_risk(pair.chosen), better: with_risk(pair.better), labels }
    }
}

/// Shares of the largest excess task risk, which is the largest spread within a column.
fn default_eps(loss: &Matrix) -> Vec<Rational> {
    let spread = |col| {
        let column = (0..loss.rows()).map(|row| loss.numerators().get(row, col));
        column.minmax().into_option().map(|(least, most)| most - least)
    };
    let largest = (0..loss.cols()).filter_map(spread).max().filter(|spread| *spread > 0);
    let largest =
        largest.map_or(Rational::ONE, |most| Rational::ratio(most, loss.denominator().clone()));
    [2, 5, 10, 15, 20].map(|twentieths| &largest * Rational::new(twentieths, 20)).into()
}

impl Section {
    fn new(surrogate: &Surrogate, eps: &[Rational]) -> Self {
        let rows = eps.iter().map(|eps| Row { eps: eps.clone(), ..Row::default() }).collect();
        Self { surrogate: surrogate.clone(), level: None, rows, curve: None, bound_curve: None }
    }

    fn is_quadratic(&self) -> bool {
        self.surrogate == Surrogate::Quadratic
    }

    fn witness(&self, loss: &Loss) -> Option<Witness> {
        Some(Witness::new(loss, self.level.as_ref()?.worst_case.as_ref()?))
    }

    fn tabulate(&mut self, setting: &Setting, clock: &mut Clock) -> Result<()> {
        if self.is_quadratic() {
            let mut part = clock.part("values of Theorem 3's bound");
            for row in &mut self.rows {
                let eps = row.eps.clone();
                row.bound = part.ask(setting, move |s| Ok(s.lower_bound(&eps)?.value))?;
            }
        }
        // Each value of H is at least as hard as the level.
        if self.level.is_some() {
            let mut part = clock.part(format!("values of H for the {} surrogate", self.surrogate));
            for row in &mut self.rows {
                let eps = row.eps.clone();
                row.calibration = part.ask(setting, move |s| Ok(s.calibration(&eps)?.value))?;
            }
        }
        Ok(())
    }

    fn trace(&mut self, setting: &Setting, request: &Request, clock: &mut Clock) -> Result<()> {
        if self.is_quadratic() {
            let is_in_reach = self.rows.iter().all(|row| row.bound.is_some());
            let mut part = clock.part("Theorem 3's bound as a formula").only_if(is_in_reach);
            self.bound_curve = part.ask(setting, Setting::bound_curve)?;
        }
        if self.level.is_some() {
            let is_in_reach = self.rows.iter().all(|row| row.calibration.is_some());
            let what = format!("H as a formula for the {} surrogate", self.surrogate);
            self.curve = clock.part(what).only_if(is_in_reach).ask(setting, Setting::curve)?;
        }
        if self.is_quadratic() {
            let best = self.curve.as_ref().or(self.bound_curve.as_ref());
            let mut part = clock.part("the sample complexity").only_if(best.is_some());
            for (row, curve) in self.rows.iter_mut().zip(best.into_iter().cycle().cloned()) {
                let [eps, radius, q_max] =
                    [&row.eps, &request.radius, &request.q_max].map(Clone::clone);
                row.sample_complexity = part.ask(setting, move |setting| {
                    setting.sample_complexity_from(&curve, &eps, &radius, &q_max)
                })?;
            }
        }
        Ok(())
    }
}

impl Report {
    /// With no deadline, each part of the report gets a fixed time.
    pub(crate) fn new(
        request: Request,
        deadline: Option<Instant>,
        progress: Progress,
    ) -> Result<Self> {
        let mut clock = Clock::new(deadline, progress);
        let (loss, scores) = (request.loss.clone(), request.scores.clone());
        let setting = clock
            .part("everything but the sizes")
            .essential()
            .run(move |_| Setting::new(loss, &scores))?;
        let eps =
            if request.eps.is_empty() { default_eps(&request.loss) } else { request.eps.clone() };
        let mut sections = request.surrogates.iter().map(|s| Section::new(s, &eps)).collect_vec();
        let (mut ranks, mut trade_off) = (None, Vec::new());
        if let Some(setting) = setting {
            let setting = setting.with_ties(request.ties).with_baseline(request.baseline);
            ranks = clock
                .part("the ranks")
                .ask(&setting, |s| Ok([s.loss().rank()?, s.scores().rank()?]))?;
            let settings = request
                .surrogates
                .iter()
                .map(|s| setting.clone().with_surrogate(s.clone()))
                .collect_vec();
            for (section, setting) in sections.iter_mut().zip(&settings) {
                let what = format!("the level and H for the {} surrogate", section.surrogate);
                section.level = clock.part(what).essential().ask(setting, Setting::level)?;
            }
            if let Some(tree) = &request.tree {
                trade_off = trade_off::tabulate(tree, &setting, &mut clock)?;
            }
            for (section, setting) in sections.iter_mut().zip(&settings) {
                section.tabulate(setting, &mut clock)?;
            }
            for (section, setting) in sections.iter_mut().zip(&settings) {
                section.trace(setting, &request, &mut clock)?;
            }
        }
        Ok(Self { request, ranks, sections, trade_off, left_out: clock.into_omissions() })
    }
}
