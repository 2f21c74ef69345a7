//! What one plot shows.

use super::series::Series;

/// One pair of axes, from 0 to the largest value unless told otherwise.
#[derive(Default)]
pub(crate) struct Plot {
    pub(crate) title: String,
    pub(crate) subtitle: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series>,
    /// Vertical lines, each with its caption.
    pub(crate) rules: Vec<(f64, String)>,
}

#[derive(Default)]
pub(crate) struct Axis {
    pub(crate) label: &'static str,
    pub(crate) scale: Scale,
    /// Where a linear or logarithmic axis ends, if not at a round value past all that is drawn.
    pub(crate) end: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Scale {
    #[default]
    Linear,
    /// From the least value to the largest, with ticks at integers.
    Counting,
    Logarithmic,
}

impl Axis {
    pub(crate) fn new(label: &'static str, scale: Scale) -> Self {
        Self { label, scale, end: None }
    }
}

impl Plot {
    /// Axes for calibration functions and their bounds.
    pub(crate) fn of_curves(title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            subtitle: subtitle.into(),
            x: Axis::new("excess task risk ε", Scale::Linear),
            y: Axis::new("excess surrogate risk", Scale::Linear),
            ..Self::default()
        }
    }
}
