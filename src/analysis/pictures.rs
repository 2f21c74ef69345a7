//! The report as SVG.

use itertools::Itertools;

use super::results::{Analysis, Depth, Section, ValuesAt};
use super::spelling::exact_and_decimal;
use crate::plot::{self, Axis, Plot, Scale, Series, Stroke};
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
        value: fn(&ValuesAt) -> &Option<Extended>,
    ) -> Series {
        let point =
            |row: &ValuesAt| Some((row.eps.clone(), value(row).as_ref()?.finite()?.clone()));
        Series::line(name, colour, stroke, self.values.iter().filter_map(point))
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
        let has_bound = self.values.iter().any(|row| row.bound.is_some());
        let bound = has_bound.then(|| match &self.bound_curve {
            Some(curve) => Series::curve(name, bound_colour, Stroke::Dashed, curve),
            None => self.dots(name, bound_colour, Stroke::Thin, |row| &row.bound),
        });
        [exact].into_iter().chain(bound).collect()
    }
}

pub(super) fn trade_off_plot(rows: &[Depth]) -> Plot {
    let point = |row: &Depth| {
        let weight = row.weight.as_ref()?.finite()?;
        let blocks =
            if rows.len() > 5 { String::new() } else { format!(": {} blocks", row.blocks) };
        let caption = format!("depth {}{blocks}", row.depth);
        Some(((row.level.clone(), weight.clone()), caption))
    };
    let (points, captions): (Vec<_>, Vec<_>) = rows.iter().filter_map(point).unzip();
    let weights = points.iter().map(|(_, weight)| weight).minmax().into_option();
    let is_wide = weights
        .is_some_and(|(least, most)| least.is_positive() && most / least > Rational::from(50));
    Plot {
        title: "The trade-off between the level and the bound".into(),
        subtitle: "A lower level is more accurate; a larger weight needs fewer samples".into(),
        x: Axis::new("level η", Scale::Linear),
        y: Axis::new(
            "weight of ε² in Theorem 3",
            if is_wide { Scale::Logarithmic } else { Scale::Linear },
        ),
        series: vec![Series::line("", 1, Stroke::Bold, points).with_dots(captions)],
        rules: Vec::new(),
    }
}

impl Analysis {
    /// An SVG document with the curves of every surrogate together, and for a tree the trade-off beside them.
    pub fn to_svg(&self) -> Result<String> {
        let mut curves = Plot::of_curves(
            &self.loss.source,
            format!(
                "scores: {}; ties: {}; baseline: {}",
                self.scores.source, self.ties, self.baseline
            ),
        );
        let sections = self.surrogates.iter().enumerate();
        curves.series =
            sections.flat_map(|(index, s)| s.series(index, self.surrogates.len())).collect();
        if let [Section { level: Some(level), .. }] = &self.surrogates[..] {
            curves.rules.extend(level_rule(level));
        }
        let trade_off = (!self.trade_off.is_empty()).then(|| trade_off_plot(&self.trade_off));
        plot::render(&Vec::from_iter([curves].into_iter().chain(trade_off)))
    }
}
