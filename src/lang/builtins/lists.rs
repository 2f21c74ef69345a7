//! Functions of lists, and the lists that losses are indexed by.

use itertools::Itertools;

use super::call::Call;
use super::record::{Builtin, OnGenerator, builtin};
use crate::error::require;
use crate::lang::limits::VALUE_SIZE;
use crate::lang::syntax::Operator;
use crate::lang::value::{Number, Value};
use crate::number::{Relation, argsort};
use crate::{Error, Result, loss};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "len(list)",
        "The number of items. A matrix is the list of its rows.",
        "len(2..=5) == 4",
        |call| Ok(call.get::<Value>("list")?.items()?.len().into()),
    ),
    builtin(
        "sum(list)",
        "The sum of numbers, vectors or matrices, or 0 if there are none.",
        "sum(1/i for i in 1..=3) == 11/6",
        |call| fold(call, Operator::Add, 0),
    )
    .with_generator(OnGenerator::Folds),
    builtin(
        "product(list)",
        "The product of numbers or matrices, or 1 if there are none.",
        "product([2, 3, 4]) == 24",
        |call| fold(call, Operator::Multiply, 1),
    )
    .with_generator(OnGenerator::Folds),
    builtin(
        "all(list)",
        "Whether every item is true. A generator stops at the first that is not.",
        "all(n^2 >= n for n in 0..10)",
        |call| Ok((!truths(call)?.contains(&false)).into()),
    )
    .with_generator(OnGenerator::StopsAt(false)),
    builtin(
        "any(list)",
        "Whether some item is true. A generator stops at the first that is.",
        "any(n^2 == 49 for n in 0..10)",
        |call| Ok(truths(call)?.contains(&true).into()),
    )
    .with_generator(OnGenerator::StopsAt(true)),
    builtin(
        "count(list)",
        "The number of items that are true.",
        "count(n % 2 == 0 for n in 0..5) == 3",
        |call| Ok(truths(call)?.into_iter().filter(|&truth| truth).count().into()),
    ),
    builtin(
        "map(f, list)",
        "The value of the function f at each item. f is the name of your own function or of a \
            built-in one.",
        "map(sum, [[1, 2], [3, 4]]) == [3, 7]",
        |call| {
            let function = call.function("f")?;
            Value::try_list(call.get::<Value>("list")?.items()?.map(|item| function(vec![item])))
        },
    ),
    builtin(
        "argmax(x)",
        "The index of the first largest entry.",
        "argmax([1, 3, 3]) == 1",
        |call| first_extreme(call, Relation::Greater),
    ),
    builtin("argmin(x)", "The index of the first least entry.", "argmin([2, 1, 1]) == 1", |call| {
        first_extreme(call, Relation::Less)
    }),
    builtin(
        "argsort(x)",
        "The indices in order of increasing entry. Equal entries keep their order.",
        "argsort([2, 1, 2]) == [1, 0, 2]",
        |call| Ok(order(call)?.into()),
    ),
    builtin(
        "sort(x)",
        "The entries in increasing order.",
        "sort([2, 1, 2]) == [1, 2, 2]",
        |call| {
            let entries: Value = call.get("x")?;
            Ok(order(call)?.into_iter().map(|index| entries.item(index)).collect())
        },
    ),
    builtin(
        "reverse(list)",
        "The items from last to first.",
        "reverse(1..=3) == [3, 2, 1]",
        |call| Ok(items(call)?.into_iter().rev().collect()),
    ),
    builtin(
        "concat(list, …)",
        "Lists one after another. It stacks matrices.",
        "concat([1], [2, 3]) == [1, 2, 3]",
        |call| Value::try_list(call.each("list").map(Value::items).flatten_ok()),
    ),
    builtin(
        "index_of(list, item)",
        "The index of the first item that is equal, and an error if none is.",
        "index_of(permutations(3), [2, 1, 3]) == 2",
        index_of,
    ),
    builtin(
        "zip(list, …)",
        "The lists of the first items, of the second items, and so on. The lengths must \
            agree.",
        "zip([1, 2], [3, 4]) == [[1, 3], [2, 4]]",
        zip,
    ),
    builtin(
        "permutations(r)",
        "The orders of 1, …, r, lexicographically. Given a list, the orders of its \
            items.",
        "permutations(2) == [[1, 2], [2, 1]]",
        permutations,
    ),
    builtin(
        "bit_vectors(n)",
        "The vectors of n zeros and ones, lexicographically.",
        "bit_vectors(2) == [[0, 0], [0, 1], [1, 0], [1, 1]]",
        |call| tuples(&vec![0, 1].into(), call.get("n")?),
    ),
    builtin(
        "tuples(list, n)",
        "The lists of n items from the list, with repeats, lexicographically.",
        "tuples([2, 3], 2) == [[2, 2], [2, 3], [3, 2], [3, 3]]",
        |call| tuples(&call.get("list")?, call.get("n")?),
    ),
    builtin(
        "cartesian(list, …)",
        "The lists with one item from each list, lexicographically.",
        "cartesian(0..2, [5]) == [[0, 5], [1, 5]]",
        |call| cartesian(&call.each("list").collect_vec()),
    ),
];

fn items(call: &Call) -> Result<Vec<Value>> {
    call.get("list")
}

fn lengths(lists: &[&Value]) -> Result<Vec<usize>> {
    lists.iter().map(|list| Ok(list.items()?.len())).collect()
}

fn truths(call: &Call) -> Result<Vec<bool>> {
    call.get("list")
}

/// Folds as a balanced tree, so that the terms stay short for as long as they can.
fn fold(call: &Call, operator: Operator, empty: usize) -> Result<Value> {
    let list: Value = call.get("list")?;
    let terms = list.items()?.map(|term| match term {
        Value::Number(_) | Value::List(_) | Value::Matrix(_) => Ok(term),
        _ => Err(term.mismatch("numbers, vectors or matrices")),
    });
    let total = terms.tree_reduce(|a, b| call.arithmetic().apply(&a?, operator, &b?));
    total.unwrap_or_else(|| Ok(empty.into()))
}

fn first_extreme(call: &Call, beats: Relation) -> Result<Value> {
    let entries: Vec<Number> = call.get("x")?;
    require!(!entries.is_empty(), "an empty list has no least or largest entry");
    let mut best = 0;
    for (index, entry) in entries.iter().enumerate().skip(1) {
        if call.arithmetic().holds(entry, beats, &entries[best])? {
            best = index;
        }
    }
    Ok(best.into())
}

fn order(call: &Call) -> Result<Vec<usize>> {
    let entries: Vec<Number> = call.get("x")?;
    argsort(entries.len(), |a, b| call.arithmetic().holds(&entries[a], Relation::Less, &entries[b]))
}

fn index_of(call: &Call) -> Result<Value> {
    let (list, wanted): (Value, Value) = (call.get("list")?, call.get("item")?);
    for (index, item) in list.items()?.enumerate() {
        if call.arithmetic().compare(&item, Relation::Equal, &wanted)? {
            return Ok(index.into());
        }
    }
    Err(Error::Invalid(format!("{} is not in the list", wanted.brief())))
}

fn zip(call: &Call) -> Result<Value> {
    let lists = call.each("list").collect_vec();
    let lengths = lengths(&lists)?;
    require!(lengths.iter().all_equal(), Shape: "cannot zip lists of lengths {}", lengths.iter().format(", "));
    Value::try_list(
        (0..lengths[0]).map(|at| Value::try_list(lists.iter().map(|list| Ok(list.item(at))))),
    )
}

fn permutations(call: &Call) -> Result<Value> {
    let given: Value = call.get("r")?;
    let count = given.length().map_or_else(|| call.get("r"), Ok)?;
    VALUE_SIZE.check_product((1..=count.min(20)).chain([count]))?;
    let item =
        |place: usize| if given.length().is_some() { given.item(place - 1) } else { place.into() };
    Value::try_list(
        loss::permutations(count).map(|order| Ok(order.into_iter().map(item).collect())),
    )
}

fn tuples(list: &Value, length: usize) -> Result<Value> {
    VALUE_SIZE.check(length)?;
    list.items().map(drop)?;
    cartesian(&vec![list; length])
}

/// It runs over indices, so that no item is copied before its room has been counted.
fn cartesian(lists: &[&Value]) -> Result<Value> {
    let lengths = lengths(lists)?;
    VALUE_SIZE.check_product(lengths.iter().copied().chain([lists.len()]))?;
    let tuple = |indices: Vec<usize>| {
        Value::try_list(lists.iter().zip_eq(indices).map(|(list, at)| Ok(list.item(at))))
    };
    Value::try_list(
        lengths.into_iter().map(|length| 0..length).multi_cartesian_product().map(tuple),
    )
}
