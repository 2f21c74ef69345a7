//! The plots of a report.

use itertools::Itertools;

use super::results::{Analysis, Depth, Section, ValuesAt};
use super::spelling::{exact_and_decimal, link_in_words};
use crate::calibration::Link;
use crate::plot::{self, Axis, Plot, Scale, Series, Stroke};
use crate::{Extended, Rational, Result};

/// The rule that marks a level, unless it is 0.
pub(super) fn level_rule(level: &Rational) -> Option<(f64, String)> {
    level
        .is_positive()
        .then(|| (level.to_f64(), format!("level η {}", exact_and_decimal(level, 14))))
}

/// The values in the table, for a function that has no curve.
fn dots(rows: &[ValuesAt], value: fn(&ValuesAt) -> Option<&Extended>) -> Vec<(Rational, Rational)> {
    rows.iter().filter_map(|row| Some((row.eps.clone(), value(row)?.finite()?.clone()))).collect()
}

impl Section {
    /// A thin line joins a smooth surrogate's values, or their lower bounds, and its level.
    fn calibration_series(&self, name: String, colour: usize) -> Series {
        if let Some(curve) = &self.curve {
            return Series::curve(name, colour, Stroke::Bold, curve);
        }
        let points = dots(&self.values, |row| {
            row.calibration.as_ref().or(row.calibration_bounds.as_ref().map(|bounds| &bounds.lower))
        });
        if points.is_empty() || !self.surrogate.is_smooth() {
            return Series::line(name, colour, Stroke::Bold, points).with_dots([]).without_line();
        }
        let level = self.level_range().and_then(|bounds| bounds.lower.finite().cloned());
        let points = level.map(|level| (level, Rational::ZERO)).into_iter().chain(points);
        Series::line(name, colour, Stroke::Thin, points.sorted()).with_dots([])
    }

    fn bound_series(&self, colour: usize) -> Option<Series> {
        let name = "Theorem 3's lower bound";
        self.values.iter().any(|row| row.bound.is_some()).then(|| match &self.bound_curve {
            Some(curve) => Series::curve(name, colour, Stroke::Dashed, curve),
            None => {
                let points = dots(&self.values, |row| row.bound.as_ref());
                Series::line(name, colour, Stroke::Thin, points).with_dots([]).without_line()
            }
        })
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
    fn rules(&self) -> String {
        let Self { scores, ties, baseline, margin, given, .. } = self;
        let margin = margin.is_positive().then(|| format!("margin: {margin}"));
        let given = given.as_ref().map(|given| format!("given: {given}"));
        let always = format!("scores: {}; ties: {ties}; baseline: {baseline}", scores.source);
        margin.into_iter().chain(given).chain([always]).join("; ")
    }

    fn curves_together(&self) -> Plot {
        let mut plot = Plot::of_curves(&self.loss.source, self.rules());
        for (colour, section) in self.surrogates.iter().enumerate() {
            let name = match &section.link {
                Link::Argmax => format!("H(ε), {}", section.surrogate),
                link => format!("H(ε), {} with {link}", section.surrogate),
            };
            plot.series.push(section.calibration_series(name, colour));
            plot.series.extend(section.bound_series(self.surrogates.len()));
        }
        if let [Section { level: Some(level), .. }] = &self.surrogates[..] {
            plot.rules.extend(level_rule(level));
        }
        plot
    }

    /// A comparison has too many curves for one plot. Those of one link go together, and the
    /// exact ones apart from the enclosed.
    fn curves_in_groups(&self) -> Vec<Plot> {
        let title = |section: &Section| {
            let kind = if section.curve.is_some() { "H(ε)" } else { "Points of H(ε)" };
            format!("{kind}, with {}", link_in_words(&section.link))
        };
        let subtitle = format!("{}; {}", self.loss.source, self.rules());
        let group = |heading: String| {
            let members = self.surrogates.iter().filter(|section| title(section) == heading);
            let series = members.zip(0..).map(|(section, colour)| {
                section.calibration_series(section.surrogate.to_string(), colour)
            });
            let series = series.filter(|series| series.points().next().is_some());
            Plot { series: series.collect(), ..Plot::of_curves(&heading, &subtitle) }
        };
        self.surrogates.iter().map(title).unique().map(group).collect()
    }

    pub(super) fn plots(&self) -> Vec<Plot> {
        let mut plots = match self.comparison {
            Some(_) => self.curves_in_groups(),
            None => vec![self.curves_together()],
        };
        plots.extend((!self.trade_off.is_empty()).then(|| trade_off_plot(&self.trade_off)));
        plots
    }

    /// An SVG document with the curves of the surrogates, and for a tree the trade-off beside them.
    pub fn to_svg(&self) -> Result<String> {
        plot::render(&self.plots())
    }

    /// The plots of [`to_svg`](Self::to_svg), as a PDF of one page.
    #[cfg(feature = "pdf")]
    pub fn to_pdf(&self) -> Result<Vec<u8>> {
        plot::render_pdf(self.plots())
    }
}
