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
    pub(super) weight: Option<Weight>,
}

/// The weight of ε² in Theorem 3. On a regular tree it is the coefficient of Eq. 14.
pub(super) struct Weight {
    pub(super) value: Extended,
    /// The least entry of the loss at which the bound is positive. With none, the weight is 0.
    pub(super) eps: Option<Rational>,
}

impl Depth {
    /// A row that has no weight yet.
    pub(super) fn new(depth: usize, setting: &Setting) -> Result<Self> {
        let level = setting.level()?.value;
        Ok(Self { depth, blocks: setting.scores().cols(), level, weight: None })
    }
}

impl Weight {
    pub(super) fn new(setting: &Setting, level: &Rational) -> Result<Self> {
        let loss = setting.loss();
        let floor = (level * Rational::integer(loss.denominator().clone())).floor().numer();
        let entries = (0..loss.rows()).flat_map(|row| loss.numerators().row(row));
        let mut distances = BTreeSet::new();
        distances.extend(entries.filter(|entry| *entry > floor));
        let distances = Vec::from_iter(distances);
        // The bound is zero up to the level, and on an uneven tree somewhat beyond. The first
        // distance is the likeliest; after it, bisect.
        let (mut untried, mut next) = (0..distances.len(), 0);
        let mut weight = Self { value: Extended::ZERO, eps: None };
        while !untried.is_empty() {
            let eps = Rational::ratio(distances[next].clone(), loss.denominator().clone());
            let bound = setting.lower_bound(&eps)?;
            if bound.value == Extended::ZERO {
                untried.start = next + 1;
            } else {
                (untried.end, weight) = (next, Self { value: bound.weight, eps: Some(eps) });
            }
            next = untried.start.midpoint(untried.end);
        }
        Ok(weight)
    }
}

/// One row for each depth that splits a block, with the loss and conventions of `setting`.
pub(super) fn tabulate(
    tree: &Arc<Tree>,
    setting: &Setting,
    clock: &mut Clock,
) -> Result<Vec<Depth>> {
    let mut rows: Vec<(Depth, Setting)> = Vec::new();
    let mut part = clock.part("the rest of the trade-off's levels");
    for depth in 1..=tree.depth() {
        let (tree, model) = (tree.clone(), setting.clone());
        let blocks_above = rows.last().map_or(1, |(row, _)| row.blocks);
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
            Ok(Some((Depth::new(depth, &watch.over(setting.clone()))?, setting)))
        })?;
        let Some(row) = row else { break };
        rows.extend(row);
    }
    let mut part = clock.part("the rest of the trade-off's weights");
    let with_weight = |(row, setting): (Depth, Setting)| {
        let level = row.level.clone();
        Ok(Depth { weight: part.ask(&setting, move |s| Weight::new(s, &level))?, ..row })
    };
    rows.into_iter().map(with_weight).collect()
}

pub(super) fn plot(rows: &[Depth]) -> Plot {
    let point = |row: &Depth| {
        let weight = row.weight.as_ref()?.value.finite()?;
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
