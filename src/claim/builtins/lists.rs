//! Functions of lists, and the lists that losses are indexed by.

use itertools::Itertools;

use super::{Builtin, Call};
use crate::claim::limits::VALUE_SIZE;
use crate::claim::syntax::Operator;
use crate::claim::value::{Number, Relation, Value};
use crate::error::require;
use crate::{Error, Result, loss};

pub(super) const TABLE: &[Builtin] = &[
    Builtin {
        usage: "len(list)",
        summary: "The number of items. A matrix is the list of its rows.",
        example: "len(2..=5) == 4",
        run: |call| Ok(call.get::<Value>("list")?.items()?.len().into()),
    },
    Builtin {
        usage: "sum(list)",
        summary: "The sum of numbers, vectors or matrices, or 0 if there are none.",
        example: "sum(1/i for i in 1..=3) == 11/6",
        run: |call| fold(call, Operator::Add, 0),
    },
    Builtin {
        usage: "product(list)",
        summary: "The product of numbers or matrices, or 1 if there are none.",
        example: "product([2, 3, 4]) == 24",
        run: |call| fold(call, Operator::Multiply, 1),
    },
    Builtin {
        usage: "all(list)",
        summary: "Whether every item is true. A generator stops at the first that is not.",
        example: "all(n^2 >= n for n in 0..10)",
        run: |call| Ok((!truths(call)?.contains(&false)).into()),
    },
    Builtin {
        usage: "any(list)",
        summary: "Whether some item is true. A generator stops at the first that is.",
        example: "any(n^2 == 49 for n in 0..10)",
        run: |call| Ok(truths(call)?.contains(&true).into()),
    },
    Builtin {
        usage: "count(list)",
        summary: "The number of items that are true.",
        example: "count(n % 2 == 0 for n in 0..5) == 3",
        run: |call| Ok(truths(call)?.into_iter().filter(|&truth| truth).count().into()),
    },
    Builtin {
        usage: "argmax(x)",
        summary: "The index of the first largest entry.",
        example: "argmax([1, 3, 3]) == 1",
        run: |call| first_extreme(call, Relation::Greater),
    },
    Builtin {
        usage: "argmin(x)",
        summary: "The index of the first least entry.",
        example: "argmin([2, 1, 1]) == 1",
        run: |call| first_extreme(call, Relation::Less),
    },
    Builtin {
        usage: "argsort(x)",
        summary: "The indices in order of increasing entry. Equal entries keep their order.",
        example: "argsort([2, 1, 2]) == [1, 0, 2]",
        run: |call| Ok(order(call)?.into()),
    },
    Builtin {
        usage: "sort(x)",
        summary: "The entries in increasing order.",
        example: "sort([2, 1, 2]) == [1, 2, 2]",
        run: |call| {
            let entries: Value = call.get("x")?;
            Ok(order(call)?.into_iter().map(|index| entries.item(index)).collect())
        },
    },
    Builtin {
        usage: "reverse(list)",
        summary: "The items from last to first.",
        example: "reverse(1..=3) == [3, 2, 1]",
        run: |call| Ok(items(call)?.into_iter().rev().collect()),
    },
    Builtin {
        usage: "concat(list, …)",
        summary: "Lists one after another. It stacks matrices.",
        example: "concat([1], [2, 3]) == [1, 2, 3]",
        run: |call| Value::try_list(call.each("list").map(Value::items).flatten_ok()),
    },
    Builtin {
        usage: "index_of(list, item)",
        summary: "The index of the first item that is equal, and an error if none is.",
        example: "index_of(permutations(3), [2, 1, 3]) == 2",
        run: index_of,
    },
    Builtin {
        usage: "zip(list, …)",
        summary: "The lists of the first items, of the second items, and so on. The lengths must \
            agree.",
        example: "zip([1, 2], [3, 4]) == [[1, 3], [2, 4]]",
        run: zip,
    },
    Builtin {
        usage: "permutations(r)",
        summary: "The orders of 1, …, r, lexicographically. Given a list, the orders of its \
            items.",
        example: "permutations(2) == [[1, 2], [2, 1]]",
        run: permutations,
    },
    Builtin {
        usage: "bit_vectors(n)",
        summary: "The vectors of n zeros and ones, lexicographically.",
        example: "bit_vectors(2) == [[0, 0], [0, 1], [1, 0], [1, 1]]",
        run: |call| tuples(vec![0.into(), 1.into()], call.get("n")?),
    },
    Builtin {
        usage: "tuples(list, n)",
        summary: "The lists of n items from the list, with repeats, lexicographically.",
        example: "tuples([2, 3], 2) == [[2, 2], [2, 3], [3, 2], [3, 3]]",
        run: |call| tuples(items(call)?, call.get("n")?),
    },
    Builtin {
        usage: "cartesian(list, …)",
        summary: "The lists with one item from each list, lexicographically.",
        example: "cartesian(0..2, [5]) == [[0, 5], [1, 5]]",
        run: |call| cartesian(call.each("list").map(Value::to).try_collect()?),
    },
];

fn items(call: &Call) -> Result<Vec<Value>> {
    call.get("list")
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
    let total = terms.tree_reduce(|a, b| call.context.apply(&a?, operator, &b?));
    total.unwrap_or_else(|| Ok(empty.into()))
}

fn first_extreme(call: &Call, beats: Relation) -> Result<Value> {
    let entries: Vec<Number> = call.get("x")?;
    require!(!entries.is_empty(), "an empty list has no least or largest entry");
    let mut best = 0;
    for (index, entry) in entries.iter().enumerate().skip(1) {
        if call.context.holds(entry, beats, &entries[best])? {
            best = index;
        }
    }
    Ok(best.into())
}

/// A merge sort, since the standard ones take no comparison that can fail.
fn order(call: &Call) -> Result<Vec<usize>> {
    let entries: Vec<Number> = call.get("x")?;
    let merge = |left: Vec<usize>, right: Vec<usize>| {
        let (mut merged, mut right) = (Vec::new(), right.into_iter().peekable());
        for index in left {
            while let Some(&next) = right.peek()
                && call.context.holds(&entries[next], Relation::Less, &entries[index])?
            {
                merged.extend(right.next());
            }
            merged.push(index);
        }
        merged.extend(right);
        Ok(merged)
    };
    let runs = (0..entries.len()).map(|index| Ok(vec![index]));
    runs.tree_reduce(|left, right| merge(left?, right?)).unwrap_or(Ok(Vec::new()))
}

fn index_of(call: &Call) -> Result<Value> {
    let (list, wanted): (Value, Value) = (call.get("list")?, call.get("item")?);
    for (index, item) in list.items()?.enumerate() {
        if call.context.compare(&item, Relation::Equal, &wanted)? {
            return Ok(index.into());
        }
    }
    Err(Error::Invalid(format!("{} is not in the list", wanted.brief())))
}

fn zip(call: &Call) -> Result<Value> {
    let lists: Vec<Vec<Value>> = call.each("list").map(Value::to).try_collect()?;
    let lengths = lists.iter().map(Vec::len).collect_vec();
    require!(lengths.iter().all_equal(), Shape: "cannot zip lists of lengths {}", lengths.iter().format(", "));
    Ok((0..lengths[0])
        .map(|at| lists.iter().map(|list| list[at].clone()).collect::<Value>())
        .collect())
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

fn tuples(items: Vec<Value>, length: usize) -> Result<Value> {
    VALUE_SIZE.check_product(std::iter::repeat_n(items.len(), length.min(64)).chain([length]))?;
    VALUE_SIZE.check(length)?;
    cartesian(vec![items; length])
}

fn cartesian(lists: Vec<Vec<Value>>) -> Result<Value> {
    VALUE_SIZE.check_product(lists.iter().map(Vec::len).chain([lists.len()]))?;
    Value::try_list(lists.into_iter().multi_cartesian_product().map(|tuple| Ok(tuple.into())))
}
