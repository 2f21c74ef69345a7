//! The figures of Struminsky et al. 2018, from exact values.

use itertools::Itertools;

use super::growth::levels_of_map;
use super::pictures::{level_rule, trade_off_plot};
use super::results::Depth;
use crate::calibration::Setting;
use crate::error::require;
use crate::loss::{Paths, Tree, map_loss, map_scores, sort_scores, tree_loss, tree_scores};
use crate::plot::{self, Plot, Series, Stroke};
use crate::{Matrix, Rational, Result};

/// The points at which a bound with a fixed v is drawn.
const STEPS: i64 = 80;

/// One of the [`figures`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// A name for its file, such as `figure-1a.svg`.
    pub file_name: &'static str,
    /// The document.
    pub svg: String,
}

#[cfg(feature = "pdf")]
impl Figure {
    /// The figure as a PDF of one page.
    pub fn to_pdf(&self) -> Result<Vec<u8>> {
        plot::svg_to_pdf(&self.svg)
    }
}

/// Points on Theorem 3's bound with v = 1 (Eq. 13). For mAP it has no jump up to `end`, so a line
/// may join them.
fn bound_at_one(setting: &Setting, end: &Rational) -> Result<Vec<(Rational, Rational)>> {
    let point = |step| -> Result<_> {
        let eps = end * Rational::new(step, STEPS);
        let bound = setting.lower_bound_at(&eps, &Rational::ONE)?.value;
        Ok(bound.finite().map(|value| (eps, value.clone())))
    };
    (0..=STEPS).map(point).flatten_ok().collect()
}

/// Figures 1a and 1b.
fn calibration_of_map(r: usize) -> Result<[Vec<Plot>; 2]> {
    let loss = map_loss(r)?;
    let consistent = Setting::new(&loss, &map_scores(r)?)?;
    let sorting = Setting::new(&loss, &sort_scores(r)?)?;
    let free = Setting::new(&loss, &Matrix::identity(loss.rows())?)?;
    let exact = consistent.curve()?;
    let sorted = sorting.curve()?;
    let sorted_bound = sorting.bound_curve()?;
    let end = exact.end();

    let mut first = Plot::of_curves(
        format!("mAP on {r} items, with the scores that span it"),
        format!("The level is {}, so the surrogate is consistent", exact.level()),
    );
    first.series = vec![
        Series::curve("H(ε), exact", 0, Stroke::Bold, &exact),
        Series::line(
            "Osokin et al.'s bound (v = 1)",
            2,
            Stroke::Thin,
            bound_at_one(&consistent, &end)?,
        ),
        Series::curve("Theorem 3, best v (Eq. 12)", 1, Stroke::Dashed, &consistent.bound_curve()?),
        Series::line("Their bound with free scores", 3, Stroke::Thin, bound_at_one(&free, &end)?),
        Series::curve("To compare: Eq. 12 with sort scores", 4, Stroke::Dashed, &sorted_bound),
    ];

    let panel = |title: String, subtitle: &str, end: &Rational| -> Result<Plot> {
        let mut plot = Plot::of_curves(title, subtitle);
        plot.series = vec![
            Series::curve("H(ε), exact", 0, Stroke::Bold, &sorted),
            Series::curve("Theorem 3, best v (Eq. 12)", 1, Stroke::Thin, &sorted_bound),
            Series::line(
                "Theorem 3, v = 1 (Eq. 13)",
                2,
                Stroke::Thin,
                bound_at_one(&sorting, end)?,
            ),
            Series::curve("To compare: H(ε) with mAP scores", 4, Stroke::Dashed, &exact),
        ];
        plot.rules.extend(level_rule(&sorted.level()));
        Ok(plot)
    };
    let subtitle = "Up to the level H is zero, and the surrogate guarantees nothing";
    let whole = panel(format!("mAP on {r} items, with sort scores"), subtitle, &end)?;
    let near = Rational::from(3) * sorted.level();
    let mut detail = panel("Near the level".into(), "The same curves, magnified", &near)?;
    detail.x.end = Some(near.to_f64());
    detail.y.end = Some(sorted.at(&near)?.to_f64());
    Ok([vec![first], vec![whole, detail]])
}

fn tree_trade_off() -> Result<Vec<Plot>> {
    let tree = Tree::regular(&[3; 4], &vec![Rational::new(1, 4); 4])?;
    let loss = tree_loss(&tree)?;
    let paths = Paths::new(&tree)?;
    let mut curves = Plot::of_curves(
        "The tree loss on 81 labels, with block scores",
        "Three children to a node, and equal weights on four levels",
    );
    let mut rows = Vec::new();
    for depth in 1..=tree.depth() {
        let setting = Setting::new(&loss, &tree_scores(&tree, depth)?)?;
        let name = format!("H(ε) at depth {depth}: {} blocks", setting.scores().cols());
        curves.series.push(Series::curve(name, depth - 1, Stroke::Bold, &setting.curve()?));
        rows.push(Depth::new(&paths, depth, Default::default(), None)?);
    }
    Ok(vec![curves, trade_off_plot(&rows)])
}

/// Figure 1 of Struminsky et al. 2018 from exact values, and their trade-off on a tree.
///
/// Figures 1a and 1b rank `items` items, from 3 to 6. Figure 1c has the level itself for up to
/// two more, and bounds on it up to 1000 items.
pub fn figures(items: usize) -> Result<Vec<Figure>> {
    require!((3..=6).contains(&items), "the figures rank 3 to 6 items, not {items}");
    let [consistent, sorting] = calibration_of_map(items)?;
    let named = [
        ("figure-1a.svg", consistent),
        ("figure-1b.svg", sorting),
        ("figure-1c.svg", levels_of_map(items + 2)?),
        ("tree-trade-off.svg", tree_trade_off()?),
    ];
    named
        .into_iter()
        .map(|(file_name, plots)| Ok(Figure { file_name, svg: plot::render(&plots)? }))
        .collect()
}
