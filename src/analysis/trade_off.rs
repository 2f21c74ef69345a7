//! The trade-off on a tree (Struminsky et al. 2018, §5.1). Coarser scores raise the level, so the
//! model ends up less accurate. They also raise the weight of ε² in the bound, so it gets there sooner.

use std::collections::BTreeSet;

use super::clock::Clock;
use super::results::{Depth, OrderDependence};
use crate::calibration::Setting;
use crate::loss::{Tree, tree_scores};
use crate::{Extended, Rational, Result, control};

impl Depth {
    /// A row that has its level alone.
    pub(super) fn new(depth: usize, setting: &Setting) -> Result<Self> {
        Ok(Self {
            depth,
            blocks: setting.scores().cols(),
            level: setting.level()?.value,
            order: OrderDependence::default(),
            weight: None,
            eps: None,
        })
    }

    /// On a regular tree, the weight is the coefficient of Eq. 14.
    pub(super) fn find_weight(&mut self, setting: &Setting) -> Result<()> {
        let loss = setting.loss();
        let floor = (&self.level * Rational::integer(loss.denominator().clone())).floor().numer();
        let mut distances = BTreeSet::new();
        for row in 0..loss.rows() {
            control::poll()?;
            distances.extend(loss.numerators().row(row).into_iter().filter(|entry| *entry > floor));
        }
        let distances = Vec::from_iter(distances);
        // The bound is zero up to the level, and on an uneven tree somewhat beyond. So try the
        // first distance above the level, and then bisect.
        let mut untried = 0..distances.len();
        let mut next = 0;
        let mut least = None;
        while !untried.is_empty() {
            let eps = Rational::ratio(distances[next].clone(), loss.denominator().clone());
            let bound = setting.lower_bound(&eps)?;
            if bound.value == Extended::ZERO {
                untried.start = next + 1;
            } else {
                untried.end = next;
                least = Some((eps, bound.weight));
            }
            next = untried.start.midpoint(untried.end);
        }
        let (eps, weight) = least.unzip();
        self.eps = eps;
        self.weight = weight.or(Some(Extended::ZERO));
        Ok(())
    }
}

/// A row for each depth that splits a block, with its setting. `model` gives the loss and conventions.
pub(super) fn tabulate(
    tree: &Tree,
    model: &Setting,
    clock: &mut Clock,
) -> Result<Vec<(Depth, Setting)>> {
    let mut rows: Vec<(Depth, Setting)> = Vec::new();
    clock.part("the rest of the trade-off's levels", || {
        for depth in 1..=tree.depth() {
            control::poll()?;
            let scores = tree_scores(tree, depth)?;
            if scores.cols() == rows.last().map_or(1, |(row, _)| row.blocks) {
                continue;
            }
            let setting = match scores == *model.scores() {
                true => model.clone(),
                false => Setting::new(model.loss(), &scores)?
                    .with_ties(model.ties())
                    .with_baseline(model.baseline()),
            };
            rows.push((Depth::new(depth, &setting)?, setting));
        }
        Ok(())
    })?;
    if !rows.is_empty() {
        clock.part("the rest of the trade-off's weights", || {
            rows.iter_mut().try_for_each(|(row, setting)| row.find_weight(setting))
        })?;
    }
    Ok(rows)
}
