//! Matrices and trees from files.

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::Result;
use crate::io::{self, Loaded, Options};
use crate::lang::value::Value;

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "load(path, header?, row_names?, delimiter?, decimal?, skip?, keys?, snap?, comments?, skip_empty?)",
        "The matrix in a CSV, TSV, text, Matrix Market, JSON or .npy file, exactly, with \
            its names. The options settle an ambiguous file; `snap=1e-6` reads 0.333333 as 1/3.",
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
    let table = heed(call, io::load(call.path("path")?, &options(call)?)?);
    Ok(match table.axes {
        0 => table.matrix().get(0, 0).into(),
        1 => table.matrix().column(0).into(),
        _ => table.into_named()?.into(),
    })
}
