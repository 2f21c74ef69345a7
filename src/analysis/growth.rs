//! Figure 1c of Struminsky et al. 2018: how the level of mAP with sort scores grows.

use std::iter::repeat_n;

use itertools::Itertools;

use crate::calibration::Setting;
use crate::loss::{map_loss, sort_block_case, sort_max_xi, sort_scores};
use crate::plot::{Axis, Plot, Scale, Series, Stroke};
use crate::{Rational, Result};

const MOST_ITEMS: usize = 1000;

/// The items, the sizes of the large blocks, and the number of single items after them. A local
/// search found these. Any others would give a lower bound too.
const BLOCKS: &[(usize, &[usize], usize)] = &[
    (2, &[], 2),
    (3, &[2], 1),
    (4, &[3], 1),
    (5, &[3], 2),
    (6, &[4], 2),
    (7, &[4, 2], 1),
    (8, &[5, 2], 1),
    (10, &[5, 3], 2),
    (14, &[4, 8], 2),
    (20, &[6, 12], 2),
    (30, &[8, 18], 4),
    (50, &[12, 33], 5),
    (70, &[15, 50], 5),
    (100, &[20, 74], 6),
    (140, &[26, 108], 6),
    (200, &[36, 158], 6),
    (300, &[49, 245], 6),
    (500, &[28], 15),
    (700, &[31], 17),
    (MOST_ITEMS, &[37], 20),
];

/// A value for each of some numbers of items.
type Points = Vec<(usize, Rational)>;

/// A line with dots, and the value beside those whose number of items `has_caption`.
fn series(
    name: &str,
    colour: usize,
    stroke: Stroke,
    points: &[(usize, Rational)],
    has_caption: fn(usize) -> bool,
) -> Series {
    let captions = points.iter().map(|(items, value)| {
        if has_caption(*items) && !value.is_zero() { value.to_decimal(3) } else { String::new() }
    });
    let points = points.iter().map(|(items, value)| (Rational::from(*items), value.clone()));
    Series::line(name, colour, stroke, points).with_dots(captions)
}

/// Bounds on the level from both sides, and the level itself for up to `most_listed` items.
pub(super) fn levels_of_map(most_listed: usize) -> Result<Vec<Plot>> {
    let mut upper = Points::new();
    let mut lower = Points::new();
    for &(r, large, singles) in BLOCKS {
        let sizes = large.iter().copied().chain(repeat_n(1, singles)).collect_vec();
        upper.push((r, sort_max_xi(r, &Rational::ONE)?.value));
        lower.push((r, sort_block_case(r, &sizes)?.value));
    }
    let mut levels = Points::new();
    for r in 2..=most_listed {
        levels.push((r, Setting::new(&map_loss(r)?, &sort_scores(r)?)?.level()?.value));
    }

    let xi_name = "max ξ(1), exact: an upper bound";
    let level_name = "level η, exact";
    let is_round = |items| matches!(items, 10 | 100 | 1000);
    let whole = Plot {
        title: "The level of mAP with sort scores".into(),
        subtitle: "It lies between the two curves. The paper draws a lower bound on the upper one"
            .into(),
        x: Axis { end: Some(1.4 * MOST_ITEMS as f64), ..Axis::new("items r", Scale::Logarithmic) },
        y: Axis { end: Some(1.0), ..Axis::new("excess task risk", Scale::Linear) },
        series: vec![
            series(xi_name, 1, Stroke::Thin, &upper, is_round),
            series("regret of an explicit q: a lower bound", 2, Stroke::Thin, &lower, is_round),
            series(level_name, 0, Stroke::Bold, &levels, |_| false),
        ],
        rules: Vec::new(),
    };
    upper.retain(|(r, _)| *r <= most_listed);
    let meets = levels.iter().all(|point| lower.contains(point));
    let detail = Plot {
        title: "Where the rankings can be listed".into(),
        subtitle: format!(
            "The lower bound {} the level at these sizes",
            if meets { "equals" } else { "is at most" }
        ),
        x: Axis::new("items r", Scale::Counting),
        y: Axis::new("excess task risk", Scale::Linear),
        series: vec![
            series(xi_name, 1, Stroke::Thin, &upper, |_| true),
            series(level_name, 0, Stroke::Bold, &levels, |_| true),
        ],
        rules: Vec::new(),
    };
    Ok(vec![whole, detail])
}
