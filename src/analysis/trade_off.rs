//! The trade-off on a tree (Struminsky et al. 2018, §5.1). Coarser scores raise the level, so the
//! model ends up less accurate. They also raise the weight of ε² in the bound, so it gets there sooner.

use itertools::Itertools;
use rayon::prelude::*;

use super::clock::Clock;
use super::effort::{DEPTHS, ORDERS};
use super::results::{Depth, OrderDependence};
use crate::calibration::{Allowance, Baseline, Blocks, Ties};
use crate::loss::Paths;
use crate::{Error, Limit, Rational, Result, control};

/// So many depths are worked on side by side.
const BATCH: usize = 4;

impl OrderDependence {
    /// Whether the order matters is left open if the search for another order passes the limit.
    pub(super) fn on_tree(
        blocks: &Blocks,
        (ties, baseline): (Ties, Baseline),
        level: &Rational,
        limit: Option<Limit>,
    ) -> Result<Self> {
        if ties == Ties::Worst {
            return Ok(Self {
                depends_on_order: Some(false),
                level_in_any_order: Some(level.clone()),
            });
        }
        let highest = blocks.level_in_any_order(baseline)?;
        // Only leaves of the picked blocks are tried as the chosen one.
        let cost = if baseline == Baseline::All { 1000 } else { blocks.count().pow(2).max(1000) };
        let depends = match *level < highest.value {
            true => Ok(true),
            false => blocks.can_be_below(&highest, baseline, Allowance::new(limit, cost)),
        };
        let depends_on_order = match depends {
            Err(Error::Limit(_)) => None,
            depends => Some(depends?),
        };
        Ok(Self { depends_on_order, level_in_any_order: Some(highest.value) })
    }
}

impl Depth {
    /// On a regular tree, the weight is the coefficient of Eq. 14.
    pub(super) fn new(
        paths: &Paths,
        depth: usize,
        rules: (Ties, Baseline),
        limit: Option<Limit>,
    ) -> Result<Self> {
        let blocks = Blocks::new(paths, depth)?;
        let level = blocks.level(rules.0, rules.1)?.value;
        let (eps, weight) = blocks.weight()?.unzip();
        Ok(Self {
            depth,
            blocks: blocks.count(),
            order: OrderDependence::on_tree(&blocks, rules, &level, limit)?,
            level,
            weight: Some(weight.unwrap_or_default().into()),
            eps,
        })
    }
}

/// A row for each depth that splits a block.
pub(super) fn tabulate(
    paths: &Paths,
    rules: (Ties, Baseline),
    clock: &mut Clock,
) -> Result<Vec<Depth>> {
    let [size_limit, order_limit] = [DEPTHS, ORDERS].map(|limit| clock.unless_timed(limit));
    let forks = (0..paths.parents.len()).filter(|&node| paths.children(node).nth(1).is_some());
    let depths = forks.map(|node| paths.depths[node] + 1).sorted().dedup().collect_vec();
    let mut rows = Vec::new();
    clock.part("the rest of the trade-off", || {
        let size: usize = paths.leaves.iter().map(|&leaf| paths.depths[leaf].pow(2)).sum();
        size_limit.map_or(Ok(()), |limit| limit.check(size))?;
        for batch in depths.chunks(BATCH) {
            control::report(rows.len(), depths.len())?;
            let found = batch.par_iter().map(|&depth| Depth::new(paths, depth, rules, order_limit));
            for row in found.collect::<Vec<_>>() {
                rows.push(row?);
            }
        }
        Ok(())
    })?;
    if rows.iter().any(|row| row.order.depends_on_order.is_none()) {
        clock.refuse("whether each of the trade-off's levels depends on the order", ORDERS);
    }
    Ok(rows)
}
