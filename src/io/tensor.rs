//! Exact arrays that need not be real matrices: complex ones, and those of any number of axes.

use std::path::Path;

use itertools::{Either, Itertools};

use super::floats::load_floats;
use super::formats;
use super::grid::{Entry, Grid, place};
use super::message::{attempt, within};
use super::options::Options;
use super::source::{self, Loaded};
use super::table::{Table, exact_reader};
use crate::error::require;
use crate::number::{Parts, Precision};
use crate::{Extended, Result, control};

pub(crate) struct Tensor {
    pub(crate) shape: Vec<usize>,
    /// With the last index running fastest.
    pub(crate) entries: Vec<Parts<Extended>>,
}

/// Reads a real matrix, with its names, if the file holds one, and else any other array.
pub(crate) fn load_array(path: &Path, options: &Options) -> Result<Loaded<Either<Table, Tensor>>> {
    source::read(path, |bytes, warnings| {
        // A fault that has nothing to do with axes or complex entries is met again below.
        if let Some(table) = attempt(Table::read(path, bytes, options, warnings))? {
            return Ok(Either::Left(table));
        }
        warnings.clear();
        let mut exact = exact_reader(options)?;
        let mut convert = |entry: Entry| Ok(exact(entry)?.map(Extended::Finite));
        let Grid { shape, entries, stored, .. } =
            formats::read(bytes, options, &mut convert, warnings)?;
        stored.require_known(None)?;
        Ok(Either::Right(Tensor { shape, entries }))
    })
}

/// Reads the exact values of saved floats of this format. They may be infinite.
pub(crate) fn load_held(
    path: &Path,
    options: &Options,
    dtype: Precision,
) -> Result<Loaded<Tensor>> {
    require!(options.snap.is_none(), "the options `dtype` and `snap` exclude each other");
    let Loaded { value: floats, warnings } = load_floats(path, options, Some(dtype))?;
    if let Some(doubt) = floats.doubt {
        return Err(doubt);
    }
    let in_file = |error| within(path.display(), error);
    floats.precision(Some(dtype)).map_err(in_file)?;
    let entry = |at: usize| {
        control::poll()?;
        let parts = floats.values.as_ref().try_map(|part| Extended::try_from(part[at]));
        parts.map_err(|error| in_file(within(place(&floats.shape, at), error)))
    };
    let entries = (0..floats.values.re.len()).map(entry).try_collect()?;
    Ok(Loaded { value: Tensor { shape: floats.shape, entries }, warnings })
}
