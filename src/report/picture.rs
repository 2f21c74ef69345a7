//! The plot of a value that is a curve.

use super::value::Value;
use crate::Result;
use crate::lang::value as language;
use crate::plot::{self, Plot, Series, Stroke};

/// The values of a smooth surrogate's curve that are drawn. Each takes a search.
const POINTS: i64 = 12;

impl Value {
    fn plot(&self) -> Result<Plot> {
        match &self.exact {
            language::Value::Curve(curve) => {
                let subtitle = "The grey band stands for +∞";
                let mut plot = Plot::of_curves("The curve, from exact values", subtitle);
                plot.series.push(Series::curve("", 0, Stroke::Bold, curve));
                Ok(plot)
            }
            language::Value::SmoothCurve(curve) => {
                let samples = curve.samples(POINTS, None)?.into_iter();
                let points =
                    samples.filter_map(|sample| Some((sample.eps, sample.lower.finite()?.clone())));
                let subtitle = "Each dot is a proved lower bound; where H is +∞ there is none";
                let mut plot = Plot::of_curves("Points of H(ε)", subtitle);
                let line = Series::line("", 0, Stroke::Bold, points);
                plot.series.push(line.with_dots([]).without_line());
                Ok(plot)
            }
            other => Err(other.mismatch("a curve to plot")),
        }
    }

    /// The points of a curve's plot, from left to right. At a jump there are two.
    #[doc(hidden)]
    pub fn plotted_points(&self) -> Result<Vec<(f64, f64)>> {
        Ok(self.plot()?.series.iter().flat_map(Series::points).collect())
    }

    /// The plot of a curve, as an SVG document. A smooth surrogate's curve is drawn as points.
    pub fn to_svg(&self) -> Result<String> {
        plot::render(&[self.plot()?])
    }

    /// The plot of [`to_svg`](Self::to_svg), as a PDF of one page.
    #[cfg(feature = "pdf")]
    pub fn to_pdf(&self) -> Result<Vec<u8>> {
        plot::render_pdf(vec![self.plot()?])
    }
}
