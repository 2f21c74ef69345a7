//! Trees, their losses and scores, and the closed forms of Struminsky et al. 2018, §5.1.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::call::Call;
use super::record::{Builtin, builtin};
use super::twin::Twin;
use crate::float::closed_forms;
use crate::lang::limits::VALUE_SIZE;
use crate::lang::value::{FromValue, Value};
use crate::loss::{self, ClosedForms, Tree};
use crate::number::{Field, Order, Rationals};
use crate::poly::RationalFunction;
use crate::{Rational, Result, calibration};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "regular_tree(d, alpha)",
        "The tree in which a node at depth s has `d[s]` children, by edges of length \
            `alpha[s]/2`.",
        "tree_loss(regular_tree([2], [1])) == zero_one_loss(2)",
        |call| Ok(regular_tree(call)?.into()),
    ),
    builtin(
        "tree_loss(d, alpha) | tree_loss(tree)",
        "The length of the path between each two leaves, of `regular_tree(d, alpha)` or \
            of any tree.",
        "tree_loss([2, 2], [2/3, 1/3])[0] == [0, 1/3, 1, 1]",
        |call| Ok(loss::tree_loss(&*tree_argument(call)?)?.into()),
    )
    .on_symbols(&["alpha"], loss_of_symbols)
    .of_tree(tree_argument),
    builtin(
        "tree_scores(d, s0) | tree_scores(tree, depth)",
        "Scores that are constant on blocks. A block is the leaves under one node of \
            that depth.",
        "tree_scores([2, 2], 1) == [[1, 0], [1, 0], [0, 1], [0, 1]]",
        tree_scores,
    ),
    builtin(
        "tree_level(tree, depth, ties?, baseline?)",
        "The `level` of the quadratic surrogate for `tree_loss(tree)` and `tree_scores(tree, \
            depth)`. It lists neither, so it is quick on thousands of leaves.",
        "tree_level(regular_tree([2, 2], [2/3, 1/3]), 1) == 1/3",
        tree_level,
    ),
    builtin(
        "tree_blocks(d, s0)",
        "The number of blocks, b. Here and below, `d` may hold any numbers from 1, whole or not.",
        "tree_blocks([2, 3, 2], 2) == 6",
        |call| Ok(forms(&Rationals, call)?.blocks().into()),
    )
    .on_symbols(&["d"], |call| Value::of_symbols(forms(call.arithmetic(), call)?.blocks())),
    builtin(
        "tree_max_distance(d, alpha, s0)",
        "η in closed form: the largest distance within a block, if no level has one \
            child.",
        "tree_max_distance([2, 2], [2/3, 1/3], 1) == 1/3",
        |call| Ok(forms(&Rationals, call)?.max_distance().into()),
    )
    .on_symbols(&["d", "alpha"], |call| {
        Value::of_symbols(forms(call.arithmetic(), call)?.max_distance())
    })
    .in_floats(|call| in_floats(call, |tree, _| tree.max_distance())),
    builtin(
        "tree_mean_distance(d, alpha, s0)",
        "ρ̄ in closed form: the mean distance from a leaf to those of its block, itself \
            included.",
        "tree_mean_distance([2, 2], [2/3, 1/3], 1) == 1/6",
        |call| Ok(forms(&Rationals, call)?.mean_distance()?.into()),
    )
    .on_symbols(&["d", "alpha"], |call| {
        Value::of_symbols(forms(call.arithmetic(), call)?.mean_distance()?)
    })
    .in_floats(|call| in_floats(call, |tree, _| tree.mean_distance())),
    builtin(
        "tree_bound(d, alpha, s0, eps)",
        "Eq. 14: a lower bound on H(ε) for a tree loss with block scores.",
        "tree_bound([3, 2, 3], [1/5, 3/10, 1/2], 2, 9/10) == 8281/653400",
        |call| Ok(forms(&Rationals, call)?.bound(&call.get("eps")?)?.into()),
    )
    .on_symbols(&["d", "alpha", "eps"], |call| {
        Value::of_symbols(forms(call.arithmetic(), call)?.bound(&call.get("eps")?)?)
    })
    .in_floats(|call| in_floats(call, closed_forms::Tree::bound)),
];

fn branching(call: &Call) -> Result<Vec<usize>> {
    call.get("d")
}

fn regular_tree(call: &Call) -> Result<Tree> {
    Tree::regular(&branching(call)?, &call.get::<Vec<_>>("alpha")?)
}

/// The tree in a call of `tree_loss`.
fn tree_argument(call: &Call) -> Result<Arc<Tree>> {
    call.optional("tree")?.map_or_else(|| regular_tree(call).map(Arc::new), Ok)
}

fn tree_level(call: &Call) -> Result<Value> {
    let tree: Arc<Tree> = call.get("tree")?;
    let ties = call.parsed("ties")?.unwrap_or_default();
    let baseline = call.parsed("baseline")?.unwrap_or_default();
    Ok(calibration::tree_level(&tree, call.get("depth")?, ties, baseline)?.value.into())
}

fn tree_scores(call: &Call) -> Result<Value> {
    let depth = call.optional("depth")?.map_or_else(|| call.get("s0"), Ok)?;
    // Arguments given in order fit both forms.
    let tree = match call.optional("d")? {
        None => call.get("tree")?,
        Some(Value::Tree(tree)) => tree,
        Some(_) => {
            let branching = branching(call)?;
            Arc::new(Tree::regular(&branching, &vec![Rational::ONE; branching.len()])?)
        }
    };
    Ok(loss::tree_scores(&tree, depth)?.into())
}

fn forms<'a, O: Order<Number: FromValue>>(order: &'a O, call: &Call) -> Result<ClosedForms<'a, O>> {
    let branching: Vec<_> = call.get("d")?;
    let alpha =
        call.optional("alpha")?.unwrap_or_else(|| vec![Field::constant(1); branching.len()]);
    ClosedForms::new(order, branching, alpha, call.get("s0")?)
}

/// A path's length is linear in the weights, so the loss is a sum of losses with one weight each.
fn loss_of_symbols(call: &Call) -> Result<Value> {
    let branching = branching(call)?;
    let alpha: Vec<RationalFunction> = call.get("alpha")?;
    let as_symbols = branching.iter().map(|&children| Rational::from(children).into()).collect();
    ClosedForms::new(call.arithmetic(), as_symbols, alpha.clone(), 0)?;
    VALUE_SIZE.check_product(branching.iter().chain(&branching).copied())?;
    let of_level = |level| {
        let unit = (0..alpha.len()).map(|at| Rational::from(u8::from(at == level))).collect_vec();
        loss::tree_loss(&Tree::regular(&branching, &unit)?)
    };
    let parts: Vec<_> = (0..alpha.len()).map(of_level).try_collect()?;
    let mut known = HashMap::new();
    let mut entry = |row, col| {
        let counts = parts.iter().map(|part| part.get(row, col)).collect_vec();
        let length = |counts: &Vec<Rational>| {
            let terms = counts.iter().zip_eq(&alpha);
            Value::of_symbols(Field::total(
                terms.map(|(count, weight)| RationalFunction::from(count.clone()) * weight),
            ))
        };
        known.entry(counts).or_insert_with_key(length).clone()
    };
    let leaves = branching.iter().product();
    Value::try_list((0..leaves).map(|row| Value::try_list((0..leaves).map(|col| entry(row, col)))))
}

fn in_floats(call: &Call, form: fn(&closed_forms::Tree, f64) -> f64) -> Option<Twin> {
    let floats =
        |name| Some(call.get::<Vec<Rational>>(name).ok()?.iter().map(Rational::to_f64).collect());
    let tree = closed_forms::Tree {
        branching: floats("d")?,
        alpha: floats("alpha")?,
        s0: call.get("s0").ok()?,
    };
    let eps = call.float("eps").unwrap_or(0.0);
    Some(Twin::new([tree.alpha.len(), tree.s0], 0, move |_, shift| {
        Some(vec![form(&tree, eps + shift)])
    }))
}
