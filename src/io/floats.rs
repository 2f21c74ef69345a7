//! Floats that another program saved, read back as that program held them.

use std::path::Path;

use super::grid::{Entry, Grid};
use super::options::Options;
use super::source::{self, Loaded};
use super::{formats, spelling};
use crate::error::require;
use crate::{Error, Rational, Result};

/// A scalar, a vector or a matrix of floats, NaN and infinities included.
#[derive(Clone, Debug)]
pub(crate) struct Floats {
    /// No sides for a scalar, one for a vector, two for a matrix. Delimited text always has two.
    pub(crate) shape: Vec<usize>,
    /// By rows. Narrower floats are widened, which is exact.
    pub(crate) values: Vec<f64>,
    /// The bytes of each float in a `.npy` file: 2, 4 or 8. Other files do not say.
    pub(crate) float_bytes: Option<usize>,
    /// Why the first line may be a header, though it was read as floats. If the shape turns out as
    /// expected, that settles it.
    pub(crate) doubt: Option<Error>,
}

/// The float nearest to a text, rounded once.
fn nearest(text: &str, single: bool) -> Result<f64> {
    if let Some(value) = spelling::non_finite(text) {
        return Ok(value);
    }
    let decimal = if single { text.parse::<f32>().map(f64::from) } else { text.parse() };
    decimal.or_else(|_| {
        let fraction: Rational = text.parse().map_err(|_| spelling::not_a_number(text))?;
        Ok(if single { fraction.to_f32().into() } else { fraction.to_f64() })
    })
}

/// Reads floats from any format that `load` reads. Text gives the nearest `f32`
/// if `single` is set, and the nearest `f64` otherwise; a `.npy` file gives its own bits.
pub(crate) fn load_floats(path: &Path, options: &Options, single: bool) -> Result<Loaded<Floats>> {
    let mut convert = |entry: Entry| match entry {
        Entry::Text(text) => nearest(text, single),
        Entry::Float(value) => Ok(value),
        Entry::Integer(value) => {
            require!(value as f64 as i128 == value, "no float holds the integer {value}");
            Ok(value as f64)
        }
    };
    source::read(path, |bytes, warnings| {
        let mut read = |options: &Options, doubt: Option<Error>| {
            warnings.clear();
            let Grid { shape, entries, float_bytes, .. } =
                formats::read(bytes, options, &mut convert, warnings)?;
            Ok(Floats { shape, values: entries, float_bytes, doubt })
        };
        match read(options, None) {
            Err(Error::Invalid(reason)) if options.header.is_none() => {
                let doubt = Error::Invalid(format!("{}: {reason}", path.display()));
                let all_floats =
                    read(&Options { header: Some(false), ..options.clone() }, Some(doubt));
                all_floats.map_err(|error| match error {
                    Error::Invalid(_) => Error::Invalid(reason),
                    other => other,
                })
            }
            result => result,
        }
    })
}
