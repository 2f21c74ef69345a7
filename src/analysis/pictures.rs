//! The report as SVG.

use super::text::exact_and_decimal;
use super::{Report, Row, Section, trade_off};
use crate::plot::{self, Plot, Series, Stroke};
use crate::{Extended, Rational, Result};

/// The rule that marks a level, unless it is 0.
pub(super) fn level_rule(level: &Rational) -> Option<(f64, String)> {
    level
        .is_positive()
        .then(|| (level.to_f64(), format!("level η {}", exact_and_decimal(level, 14))))
}

impl Section {
    /// The values in the table, for a curve that was left out.
    fn dots(
        &self,
        name: String,
        colour: usize,
        stroke: Stroke,
        value: fn(&Row) -> &Option<Extended>,
    ) -> Series {
        let point = |row: &Row| Some((row.eps.clone(), value(row).as_ref()?.finite()?.clone()));
        Series::line(name, colour, stroke, self.rows.iter().filter_map(point))
            .with_dots([])
            .without_line()
    }

    fn series(&self, colour: usize, bound_colour: usize) -> Vec<Series> {
        let name = format!("H(ε), {}", self.surrogate);
        let exact = match &self.curve {
            Some(curve) => Series::curve(name, colour, Stroke::Bold, curve),
            None => self.dots(name, colour, Stroke::Bold, |row| &row.calibration),
        };
        let name = "Theorem 3's lower bound".to_owned();
        let bound = self.is_quadratic().then(|| match &self.bound_curve {
            Some(curve) => Series::curve(name, bound_colour, Stroke::Dashed, curve),
            None => self.dots(name, bound_colour, Stroke::Thin, |row| &row.bound),
        });
        [exact].into_iter().chain(bound).collect()
    }
}

impl Report {
    /// The curves of every surrogate together, and for a tree the trade-off beside them.
    pub(crate) fn to_svg(&self) -> Result<String> {
        let request = &self.request;
        let mut curves = Plot::of_curves(
            &request.loss_source,
            format!(
                "scores: {}; ties: {}; baseline: {}",
                request.scores_source, request.ties, request.baseline
            ),
        );
        let sections = self.sections.iter().enumerate();
        curves.series =
            sections.flat_map(|(index, s)| s.series(index, self.sections.len())).collect();
        if let [Section { level: Some(level), .. }] = &self.sections[..] {
            curves.rules.extend(level_rule(&level.value));
        }
        let trade_off = (!self.trade_off.is_empty()).then(|| trade_off::plot(&self.trade_off));
        plot::render(&Vec::from_iter([curves].into_iter().chain(trade_off)))
    }
}
