//! The report on a tree that is too large to list as a matrix.

use super::clock::Clock;
use super::effort::ORDERS;
use super::entries::{Entry, Role};
use super::request::{Request, Scores, Subject};
use super::results::{Analysis, Defeat, OrderDependence, Section};
use super::trade_off;
use crate::calibration::{Blocks, Link, Surrogate};
use crate::loss::{Paths, Tree};
use crate::number::{Integer, integer};
use crate::{Limit, Rational, Result};

const LISTED: Limit = Limit::new("the leaves of a tree whose H is in a report", 2048);
/// A tree with much symmetry may have twice as many, if it has no more pairs than this.
const FEW_PAIRS: usize = 500_000;

impl Request {
    /// The tree and the depth of the scores, if the report is to do without the matrix.
    pub(super) fn unlisted(&self) -> Option<(&Tree, &Paths, usize)> {
        let Subject::Tree(tree, paths) = &self.subject else { return None };
        let depth = match self.scores {
            Scores::Free => tree.depth(),
            Scores::Blocks(depth) => depth,
            Scores::Given(_) => return None,
        };
        let leaves = paths.leaves.len();
        let most = LISTED.most() as usize;
        let is_small = leaves <= most
            || leaves <= 2 * most && paths.unlike_rows().count() * leaves <= FEW_PAIRS;
        let is_quadratic =
            self.is_plain() && !self.compare && self.surrogates == [Surrogate::Quadratic];
        (is_quadratic && !is_small).then_some((tree, paths, depth))
    }
}

pub(super) fn analyze(
    request: &Request,
    tree: &Tree,
    paths: &Paths,
    depth: usize,
) -> Result<Analysis> {
    let leaves = paths.leaves.len();
    let diameter = paths.diameter(0).map_or(integer::ZERO, |(distance, _)| distance);
    let length = |distance: Integer| Rational::integer(distance) * &paths.unit;
    let entry = Entry { surrogate: Surrogate::Quadratic, link: Link::Argmax, role: Role::Required };
    let eps = request.eps_to_tabulate(|| Ok(length(diameter)))?;
    let mut section = Section::empty(&entry, matches!(request.scores, Scores::Free), &eps);
    let count = (0..paths.parents.len())
        .filter(|&node| {
            paths.depths[node] == depth || paths.depths[node] < depth && paths.rows[node].is_some()
        })
        .count();
    let mut analysis = Analysis::empty(request, [leaves, leaves], [leaves, count]);
    // The distances between two or more distinct points of a tree make a regular matrix.
    analysis.loss.rank = Some(Some(paths.distinct_leaves()).filter(|&rank| rank > 1).unwrap_or(0));
    analysis.scores.rank = Some(count);

    let mut clock = Clock::new();
    let rules = (request.ties, request.baseline);
    let limit = clock.unless_timed(ORDERS);
    clock.essential_part("the level of the quadratic surrogate", || {
        let blocks = Blocks::new(paths, depth)?;
        let level = blocks.level(request.ties, request.baseline)?;
        let names = tree.leaf_names();
        let name = |row: usize| names[row].to_owned();
        let row = |row: usize| {
            paths
                .leaves
                .iter()
                .map(|&label| length(paths.distance(paths.leaves[row], label)))
                .collect()
        };
        let defeat = |case| Defeat::new(case, [&name, &name], row, false);
        section.worst_case = level.worst_case.map(defeat).transpose()?;
        section.consistent = Some(level.value.is_zero());
        let level = section.level.insert(level.value);
        section.order = OrderDependence::on_tree(&blocks, rules, level, limit)?;
        Ok(())
    })?;
    analysis.trade_off = trade_off::tabulate(paths, rules, &mut clock)?;
    clock.refuse("H, Theorem 3's bound and the sample complexity", LISTED);
    Ok(Analysis { surrogates: vec![section], left_out: clock.omissions, ..analysis })
}
