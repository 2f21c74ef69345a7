//! Computes the parts of a report in turn, the cheap and the important first.

use itertools::izip;

use super::clock::Clock;
use super::entries::{Entry, Role};
use super::request::{Listed, Request, Scores, Subject, largest_excess};
use super::results::{Analysis, Comparison, Depth, MatrixSummary, NotCompared, Section};
use super::study::Study;
use super::{reward, trade_off, unlisted};
use crate::calibration::{Setting, decodes_by_argmax};
use crate::error::require;
use crate::{Error, Matrix, Result};

/// Reports on a loss and its scores.
///
/// Under a [`Control`](crate::Control) with a deadline, the parts of the report share that time.
/// Otherwise the slow ones have limits on their sizes, so that the report is the same on every
/// machine. A part that does not finish, or is past a limit, is no error: it is listed in
/// [`Analysis::left_out`].
pub fn analyze(request: &Request) -> Result<Analysis> {
    request.check()?;
    match request.unlisted() {
        Some((tree, paths, depth)) => unlisted::analyze(request, tree, paths, depth),
        None => analyze_listed(&request.listed()?),
    }
}

fn analyze_listed(request: &Listed) -> Result<Analysis> {
    let entries = request.entries();
    let scores = match &request.scores {
        Some(scores) => scores.clone(),
        None => request.scores_for(&entries[0])?,
    };
    let eps = request.eps_to_tabulate(|| largest_excess(&request.loss))?;
    let section = |entry| Section::empty(entry, !request.restricts(entry), &eps);
    let sides = |matrix: &Matrix| [matrix.rows(), matrix.cols()];
    let mut analysis = Analysis {
        surrogates: entries.iter().map(section).collect(),
        warnings: reward::warning(&request.loss).into_iter().collect(),
        ..Analysis::empty(request, sides(&request.loss), sides(&scores))
    };
    let mut clock = Clock::new();
    let settings =
        clock.essential_part("everything but the sizes", || settings(request, &entries))?;
    if let Some(settings) = settings {
        clock.part("the ranks", || {
            analysis.loss.rank = Some(request.loss.rank()?);
            analysis.scores.rank = Some(scores.rank()?);
            Ok(())
        })?;
        let mut studies = Vec::new();
        let mut not_compared = request.passed_over.clone();
        for (entry, setting, section) in izip!(&entries, settings, analysis.surrogates.drain(..)) {
            let mut study =
                setting.map(|setting| Study { request, role: entry.role, setting, section });
            let refusal = match &mut study {
                Ok(study) => study.try_level(&mut clock)?,
                Err(refusal) => Some(refusal.clone()),
            };
            match refusal {
                None => studies.push(study?),
                Some(refusal) => not_compared.push(NotCompared {
                    surrogate: entry.surrogate.to_string(),
                    link: Some(entry.link.to_string()),
                    reason: refusal.to_string(),
                }),
            }
        }
        match request.compare {
            true => analysis.compare(request, studies, not_compared, &mut clock)?,
            false => analysis.fill(request, studies, &mut clock)?,
        }
    }
    Ok(Analysis { left_out: clock.omissions, ..analysis })
}

/// For each entry its setting, or why it does not apply.
fn settings(request: &Listed, entries: &[Entry]) -> Result<Vec<Result<Setting>>> {
    let mut settings: Vec<Result<Setting>> = Vec::new();
    for entry in entries {
        settings.push(match request.setting_for(entry, settings.iter().flatten()) {
            Err(error @ (Error::Shape(_) | Error::Limit(_))) if entry.role != Role::Required => {
                Err(error)
            }
            setting => Ok(setting?),
        });
    }
    // Every surrogate would be consistent, and the report would say so.
    if let Some(setting) = settings.iter().flatten().next() {
        require!(
            setting.has_distributions()?,
            "no distribution of the labels meets {}",
            request.conditions()
        );
    }
    Ok(settings)
}

impl Analysis {
    /// For a loss and scores with these rows and columns.
    pub(super) fn empty(request: &Request, loss: [usize; 2], scores: [usize; 2]) -> Self {
        let summary = |source: &String, [rows, columns]: [usize; 2]| MatrixSummary {
            source: source.clone(),
            rows,
            columns,
            rank: None,
        };
        Self {
            loss: summary(&request.loss_source, loss),
            scores: summary(&request.scores_source, scores),
            ties: request.ties,
            baseline: request.baseline,
            margin: request.margin.clone(),
            given: request.given.as_ref().map(|_| request.given_source.clone()),
            radius: request.radius.clone(),
            q_max: request.q_max.clone(),
            surrogates: Vec::new(),
            comparison: None,
            trade_off: Vec::new(),
            left_out: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn fill(
        &mut self,
        request: &Request,
        mut studies: Vec<Study>,
        clock: &mut Clock,
    ) -> Result<()> {
        if let Subject::Tree(_, paths) = &request.subject
            && request.is_plain()
        {
            self.trade_off = trade_off::tabulate(paths, (request.ties, request.baseline), clock)?;
        }
        // Each depth that is finer than the last has a row, so the number of blocks tells which.
        let is_own = |row: &&Depth| {
            matches!(request.scores, Scores::Blocks(_)) && row.blocks == self.scores.columns
        };
        if let Some(row) = self.trade_off.iter().find(is_own) {
            let quadratic = studies.iter_mut().filter(|study| study.setting.has_bounds());
            quadratic.for_each(|study| study.section.order = row.order.clone());
        }
        for study in &mut studies {
            study.tabulate_bound(clock)?;
            study.tabulate(clock)?;
        }
        for study in &mut studies {
            study.find_order(clock)?;
        }
        for study in &mut studies {
            study.trace_bound(clock)?;
            let has_values = study.section.values.iter().all(|row| row.calibration.is_some());
            study.trace(has_values, clock)?;
            study.find_regret_bound(clock)?;
            study.find_other_link(clock)?;
            study.find_samples(clock)?;
        }
        self.surrogates = studies.into_iter().map(|study| study.section).collect();
        Ok(())
    }

    fn compare(
        &mut self,
        request: &Listed,
        mut studies: Vec<Study>,
        not_compared: Vec<NotCompared>,
        clock: &mut Clock,
    ) -> Result<()> {
        let first_tried = not_compared.get(request.passed_over.len());
        if let Some(NotCompared { surrogate, reason, .. }) =
            first_tried.filter(|_| studies.is_empty())
        {
            return Err(Error::Invalid(format!("no surrogate applies ({surrogate}: {reason})")));
        }
        for study in &mut studies {
            if request.needs_curves || study.section.consistent == Some(true) {
                study.trace(true, clock)?;
            }
            study.find_regret_bound(clock)?;
            study.find_other_link(clock)?;
        }
        for study in studies.iter_mut().filter(|_| request.needs_curves) {
            study.tabulate(clock)?;
        }
        self.surrogates = studies.into_iter().map(|study| study.section).collect();
        self.comparison = Some(Comparison {
            bayes_is_argmax: decodes_by_argmax(&request.loss),
            not_compared,
            advice: self.advice(),
        });
        Ok(())
    }
}
