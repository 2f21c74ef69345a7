//! Floats that another program saved, read back as that program held them.

use std::path::Path;

use super::grid::{Entry, Grid, Stored, place};
use super::message::fault;
use super::options::Options;
use super::source::{self, Loaded};
use super::{formats, npy, spelling};
use crate::error::require;
use crate::number::{Parts, Precision};
use crate::{Error, Rational, Result};

/// An array of floats, NaN and infinities included.
#[derive(Clone, Debug)]
pub(crate) struct Floats {
    /// The length of each axis. Delimited text always has two.
    pub(crate) shape: Vec<usize>,
    /// With the last index running fastest. Narrower floats are widened, which is exact.
    pub(crate) values: Parts<Vec<f64>>,
    pub(crate) stored: Stored,
    /// Why the first line may be a header, though it was read as floats. If the shape turns out as
    /// expected, that settles it.
    pub(crate) doubt: Option<Error>,
}

/// The float nearest to a text, rounded once.
fn nearest(text: &str, precision: Precision) -> Result<f64> {
    if let Some(value) = spelling::non_finite(text) {
        return Ok(value);
    }
    let decimal = match precision {
        Precision::Double => text.parse().ok(),
        Precision::Single => text.parse::<f32>().ok().map(f64::from),
        // The text lies between the neighbours of its double, and they seldom round apart.
        _ => text.parse::<f64>().ok().and_then(|double| {
            let [low, high] = [double.next_down(), double.next_up()].map(|x| precision.nearest(x));
            (low == high).then(|| precision.nearest(double))
        }),
    };
    decimal.map_or_else(|| exactly(text).map(|value| precision.round_rational(&value)), Ok)
}

fn exactly(text: &str) -> Result<Rational> {
    text.parse().map_err(|_| spelling::not_a_number(text))
}

fn convert(entry: Entry, dtype: Option<Precision>) -> Result<Parts<f64>> {
    Ok(match entry {
        Entry::Text(text) => spelling::parts(text)
            .try_map(|part| nearest(part, dtype.unwrap_or(Precision::Double)))?,
        Entry::Float(value) => value,
        Entry::Integer(value) => {
            require!(value as f64 as i128 == value, "no float holds the integer {value}");
            Parts::real(value as f64)
        }
    })
}

/// Reads floats from any format that `load` reads. Text gives the nearest float of the format
/// `dtype`, by default `f64`. A `.npy` file gives its own bits: see [`Floats::precision`].
pub(crate) fn load_floats(
    path: &Path,
    options: &Options,
    dtype: Option<Precision>,
) -> Result<Loaded<Floats>> {
    source::read(path, |bytes, warnings| {
        if npy::recognizes(bytes)
            && let Some(Grid { shape, entries, stored, .. }) = npy::read_real_floats(bytes)?
        {
            return Ok(Floats { shape, values: Parts::real(entries), stored, doubt: None });
        }
        let mut read = |options: &Options, doubt: Option<Error>| {
            warnings.clear();
            let Grid { shape, entries, stored, .. } =
                formats::read(bytes, options, &mut |entry| convert(entry, dtype), warnings)?;
            let re = entries.iter().map(|entry| entry.re).collect();
            let im = (entries.iter().any(Parts::is_complex))
                .then(|| entries.iter().map(|entry| entry.im.unwrap_or(0.0)).collect());
            Ok(Floats { shape, values: Parts { re, im }, stored, doubt })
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

impl Floats {
    /// The one number that a text spells.
    #[cfg(feature = "cli")]
    pub(crate) fn parse(text: &str, precision: Precision) -> Result<Self> {
        let values = convert(Entry::Text(text), Some(precision))?.map(|part| vec![part]);
        Ok(Self { shape: Vec::new(), values, stored: Stored::Text, doubt: None })
    }

    /// The format of floats that were loaded with this `dtype`. A binary file may hold them in a
    /// wider format, if each fits `dtype` exactly.
    pub(crate) fn precision(&self, dtype: Option<Precision>) -> Result<Precision> {
        self.stored.require_known(dtype)?;
        let (own, wanted) = match (self.stored, dtype) {
            (Stored::Floats(own), Some(wanted)) if own != wanted => (own, wanted),
            (Stored::Floats(own), _) => return Ok(own),
            _ => return Ok(dtype.unwrap_or(Precision::Double)),
        };
        require!(own.bits() > wanted.bits(), "the file holds {own}, but `dtype` is {wanted}");
        for part in self.values.iter() {
            if let Some(at) = part.iter().position(|&value| !wanted.holds(value)) {
                let value = own.spell(part[at]);
                let cause = format!("`dtype` is {wanted}, which does not hold the {own} {value}");
                return Err(fault(place(&self.shape, at), cause));
            }
        }
        Ok(wanted)
    }
}
