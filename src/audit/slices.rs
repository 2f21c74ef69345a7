//! Saved floats as the inputs and results of an operation: made in memory, and cut into cases.

use itertools::Itertools;

use super::array::{Array, Table, describe, nested};
use super::entry::Numeric;
use super::precision::{Float, Precision, Sealed as _};
use super::saved::SavedFloats;
use crate::error::require;
use crate::io::{Floats, Stored};
use crate::number::Parts;
use crate::{Error, Result};

/// A report shows no more entries of an input.
const SHOWN_ENTRIES: usize = 36;

impl SavedFloats {
    /// Floats that are in memory, real or complex.
    pub fn of<A: Array<Entry: Numeric<Part: Float>>>(array: A) -> Result<Self> {
        let precision = <A::Entry as Numeric>::Part::PRECISION;
        let table = Table::read("the array", array)?;
        let values = table.split().map(|part| part.entries.into_iter().map(Into::into).collect());
        let stored = Stored::Floats(precision);
        Ok(Self::new(Floats { shape: table.shape, values, stored, doubt: None }, precision))
    }

    /// Floats of this format that were widened to doubles, or integers if there is no format. The
    /// last index runs fastest.
    #[doc(hidden)]
    pub fn of_doubles(
        shape: &[usize],
        re: Vec<f64>,
        im: Option<Vec<f64>>,
        precision: Option<Precision>,
    ) -> Result<Self> {
        let stored = precision.map_or(Stored::Integers, Stored::Floats);
        let precision = precision.unwrap_or(Precision::Double);
        let values = Parts { re, im };
        let count = values.re.len();
        require!(values.iter().all(|part| part.len() == count), Shape: "the parts differ in length");
        let floats = Floats { shape: vec![count], values, stored, doubt: None };
        let saved = Self::new(floats, precision).reshaped(shape)?;
        for part in saved.floats.values.iter() {
            if let Some(at) = part.iter().position(|&value| !precision.holds(value)) {
                let place = Table { shape: shape.to_vec(), entries: Vec::<()>::new() }.index(at);
                let value = Precision::Double.spell(part[at]);
                return Err(Error::Invalid(format!("no {precision} is {value}, at {place:?}")));
            }
        }
        Ok(saved)
    }

    /// What code gave that said, in these words, that there is no value.
    pub(crate) fn refusal(words: &str, precision: Precision) -> Self {
        let values = Parts::real(vec![f64::NAN]);
        let stored = Stored::Floats(precision);
        let floats = Floats { shape: Vec::new(), values, stored, doubt: None };
        Self { floats, precision, refusal: Some(words.to_owned()) }
    }

    /// The same entries in another shape, with the last index running fastest.
    pub fn reshaped(mut self, shape: &[usize]) -> Result<Self> {
        let count = shape.iter().try_fold(1_usize, |count, &side| count.checked_mul(side));
        require!(
            count == Some(self.floats.values.re.len()),
            Shape: "{} cannot become {}", describe(self.shape()), describe(shape)
        );
        self.floats.shape = shape.to_vec();
        Ok(self)
    }

    /// One number, as the nearest float of the format `dtype`, if `text` is a number.
    #[cfg(feature = "cli")]
    pub(crate) fn parse(text: &str, dtype: Option<Precision>) -> Option<Self> {
        let precision = dtype.unwrap_or(Precision::Double);
        Some(Self::new(Floats::parse(text, precision).ok()?, precision))
    }

    /// As [`load_as`](Self::load_as), but a binary file need not agree with `dtype`: the inputs of
    /// an operation may have another format than its results.
    #[cfg(feature = "cli")]
    pub(crate) fn load_input(
        path: &std::path::Path,
        options: &crate::io::Options,
        dtype: Option<Precision>,
    ) -> Result<crate::io::Loaded<Self>> {
        let loaded = crate::io::load_floats(path, options, dtype)?;
        let dtype = dtype.filter(|_| !matches!(loaded.value.stored, Stored::Floats(_)));
        Self::from_file(path, loaded, dtype)
    }

    /// Why the first line of the file may be a header, though it was read as floats.
    pub(crate) fn doubt(&self) -> Option<&Error> {
        self.floats.doubt.as_ref()
    }

    /// The values, as the input of an audit.
    pub(crate) fn input(&self) -> impl Array<Entry = Parts<f64>> {
        self.values(self.shape())
    }

    /// With the last index running fastest.
    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = Parts<f64>> {
        let values = &self.floats.values;
        (0..values.re.len()).map(|at| values.as_ref().map(|part| part[at]))
    }

    pub(crate) fn real_parts(&self) -> &[f64] {
        &self.floats.values.re
    }

    /// Entries from `start` on, as many as fill `shape`.
    fn slice(&self, start: usize, shape: &[usize]) -> Self {
        let count = shape.iter().product();
        let values = self.floats.values.as_ref().map(|part| part[start..][..count].to_vec());
        let floats =
            Floats { shape: shape.to_vec(), values, stored: self.floats.stored, doubt: None };
        Self::new(floats, self.precision)
    }

    /// What is left when the first axes are fixed at these indices.
    pub(crate) fn item(&self, index: &[usize]) -> Self {
        let (leading, own) = self.shape().split_at(index.len());
        let number = index.iter().zip_eq(leading).fold(0, |number, (at, side)| number * side + at);
        self.slice(number * own.iter().product::<usize>(), own)
    }

    /// The only entry, if there is just one.
    pub(crate) fn as_number(&self) -> Option<Self> {
        (self.floats.values.re.len() == 1).then(|| self.slice(0, &[]))
    }

    /// Text has only rows and columns, so one line of it may mean a vector, and one entry a number.
    /// This drops its axes of length 1, as long as more than `axes` are left.
    pub(crate) fn squeezed_to(&self, axes: usize) -> Self {
        let mut shape = self.shape().to_vec();
        let is_text = self.floats.stored == Stored::Text && shape.len() <= 2;
        while is_text
            && shape.len() > axes
            && let Some(at) = shape.iter().position(|&side| side == 1)
        {
            shape.remove(at);
        }
        self.slice(0, &shape)
    }

    /// The values as nested lists, or else the first few.
    pub(super) fn brief(&self) -> String {
        let spell = |value: f64| match self.holds_integers() {
            true => value.to_string(),
            false => self.precision.spell(value),
        };
        let entries = self.entries().map(|entry| entry.map(spell).joined());
        if entries.len() <= SHOWN_ENTRIES {
            return nested(self.shape(), &entries.collect_vec());
        }
        format!("{}, …: {}", entries.take(4).format(", "), describe(self.shape()))
    }
}
