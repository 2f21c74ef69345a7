//! Telling a matrix file's format from its contents.

use super::grid::{Convert, Entry, Grid};
use super::options::Options;
use super::{delimited, json, market, npy, source};
use crate::{Result, control};

pub(super) fn read<T: Clone>(
    bytes: &[u8],
    options: &Options,
    convert: Convert<T>,
    warnings: &mut Vec<String>,
) -> Result<Grid<T>> {
    let convert = &mut |entry: Entry| control::poll_after(256).and_then(|()| convert(entry));
    if npy::recognizes(bytes) {
        return npy::read(bytes, convert);
    }
    let text = source::text(bytes, options, warnings)?;
    if market::recognizes(&text) {
        market::read(&text, convert)
    } else if json::recognizes(&text) {
        json::read(&text, options, convert, warnings)
    } else {
        delimited::read(&text, options, convert, warnings)
    }
}
