//! The trade-off on a tree (Struminsky et al. 2018, §5.1): coarser scores raise the level, and
//! with it the weight of ε² in the bound, so that less accuracy is reached sooner.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::clock::Clock;
use crate::calibration::Setting;
use crate::loss::{Tree, tree_scores};
use crate::plot::{Axis, Plot, Scale, Series, Stroke};
use crate::{Extended, Rational, Result};

/// The quadratic surrogate on the block scores of one depth.
pub(super) struct Depth {
    pub(super) depth: usize,
    pub(super) blocks: usize,
    pub(super) level: Rational,
    /// The least entry of the loss at which Theorem 3's bound is positive, and there its weight of
    /// ε². On a regular tree that is the coefficient of Eq. 14.
    pub(super) weight: Option<(Rational, Extended)>,
}

impl Depth {
    pub(super) fn new(depth: usize, setting: &Setting) -> Result<Self> {
        let (loss, level) = (setting.loss(), setting.level()?.value);
        let floor = (&level * Rational::integer(loss.denominator().clone())).floor().numer();
        let entries = (0..loss.rows()).flat_map(|row| loss.numerators().row(row));
        let distances: BTreeSet<_> = entries.filter(|entry| *entry > floor).collect();
        let distances = Vec::from_iter(distances);
        // The bound is zero up to the level, and on an uneven tree somewhat beyond. The first
        // distance is the likeliest; after it, bisect.
        let (mut untried, mut next, mut weight) = (0..distances.len(), 0, None);
        while !untried.is_empty() {
            let eps = Rational::ratio(distances[next].clone(), loss.denominator().clone());
            let bound = setting.lower_bound(&eps)?;
            if bound.value == Extended::ZERO {
                untried.start = next + 1;
            } else {
                (untried.end, weight) = (next, Some((eps, bound.weight)));
            }
            next = untried.start.midpoint(untried.end);
        }
        Ok(Self { depth, blocks: setting.scores().cols(), level, weight })
    }
}

/// One row for each depth that splits a block, with the loss and conventions of `setting`.
pub(super) fn tabulate(
    tree: &Arc<Tree>,
    setting: &Setting,
    clock: &mut Clock,
) -> Result<Vec<Depth>> {
    let mut rows: Vec<Depth> = Vec::new();
    let mut part = clock.part("the rest of the trade-off");
    for depth in 1..=tree.depth() {
        let (tree, model) = (tree.clone(), setting.clone());
        let blocks_above = rows.last().map_or(1, |row| row.blocks);
        let row = part.run(move |watch| {
            let scores = tree_scores(&tree, depth)?;
            if scores.cols() == blocks_above {
                return Ok(None);
            }
            let setting = match scores == *model.scores() {
                true => model,
                false => Setting::new(model.loss(), &scores)?
                    .with_ties(model.ties())
                    .with_baseline(model.baseline()),
            };
            Depth::new(depth, &watch.over(setting)).map(Some)
        })?;
        let Some(row) = row else { break };
        rows.extend(row);
    }
    Ok(rows)
}

pub(super) fn plot(rows: &[Depth]) -> Plot {
    let point = |row: &Depth| {
        let weight = row.weight.as_ref()?.1.finite()?;
        let blocks =
            if rows.len() > 5 { String::new() } else { format!(": {} blocks", row.blocks) };
        let caption = format!("depth {}{blocks}", row.depth);
        Some(((row.level.clone(), weight.clone()), caption))
    };
    let (points, captions): (Vec<_>, Vec<_>) = rows.iter().filter_map(point).unzip();
    let weights = points.iter().map(|(_, weight)| weight).minmax().into_option();
    let is_wide = weights.is_some_and(|(least, most)| most / least > Rational::from(50));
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
