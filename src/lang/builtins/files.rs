//! Matrices and trees from files.

use itertools::Either;

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::Result;
use crate::io::{self, Loaded, Options, Tensor};
use crate::lang::value::{Number, Value};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "load(path, header?, row_names?, delimiter?, decimal?, skip?, keys?, snap?, comments?, skip_empty?, dtype?)",
        "The matrix in a CSV, TSV, text, Matrix Market, JSON or .npy file, exactly, with \
            its names. The options settle an ambiguous file; `snap=1e-6` reads 0.333333 as 1/3, \
            and `dtype=\"bf16\"` reads floats of that format. Entries may be complex, and more than two axes give nested lists.",
        "load(\"examples/data/triage.csv\")[1] == [1/10, 0, 2/5, 4/5]",
        load,
    ),
    builtin(
        "load_tree(path, parent?, header?, delimiter?, decimal?, skip?, layout?, lengths?, row_names?, comments?)",
        "The tree in a Newick file, or in text whose `layout` is \"edges\", \"children\", \
            \"parent_index\" or \"paths\". An edge with no length has length 1, and leaves come in the order of first appearance.",
        "tree_loss(load_tree(\"examples/data/animals.nwk\"))[0][1] == 1/10",
        |call| Ok(heed(call, io::load_tree(call.path("path")?, &options(call)?)?).into()),
    ),
];

fn options(call: &Call) -> Result<Options> {
    Ok(Options {
        header: call.optional("header")?,
        row_names: call.optional("row_names")?,
        delimiter: call.parsed("delimiter")?,
        decimal: call.parsed("decimal")?,
        skip: call.optional("skip")?.unwrap_or(0),
        keys: call.parsed("keys")?,
        snap: call.optional("snap")?,
        parent: call.parsed("parent")?,
        layout: call.parsed("layout")?,
        lengths: call.optional("lengths")?,
        comments: call.optional("comments")?,
        skip_empty: call.optional("skip_empty")?.unwrap_or(false),
    })
}

fn heed<T>(call: &Call, loaded: Loaded<T>) -> T {
    loaded.warnings.iter().for_each(|warning| call.warn(warning));
    loaded.value
}

fn load(call: &Call) -> Result<Value> {
    let path = call.path("path")?;
    let options = options(call)?;
    if let Some(dtype) = call.parsed("dtype")? {
        return nested(heed(call, io::load_held(&path, &options, dtype)?));
    }
    let table = match heed(call, io::load_array(&path, &options)?) {
        Either::Left(table) => table,
        Either::Right(tensor) => return nested(tensor),
    };
    Ok(match table.axes {
        0 => table.matrix().get(0, 0).into(),
        1 => table.matrix().column(0).into(),
        _ => table.into_named()?.into(),
    })
}

fn nested(Tensor { shape, entries }: Tensor) -> Result<Value> {
    let numbers = entries.into_iter().map(|entry| Number::of_parts(entry.map(Number::from)));
    Value::nested(&shape, &mut numbers.map(Value::from))
}
