//! NumPy's `.npy` format: real and complex floats, integers and booleans, in either byte order.

use itertools::Itertools;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};

use super::grid::{Convert, Entry, Grid, Stored, indices, place};
use super::limits::FILE_ENTRIES;
use super::message::within;
use crate::error::require;
use crate::number::{Parts, Precision};
use crate::{Error, Result};

/// NumPy's own limit.
const MOST_AXES: usize = 64;

pub(super) fn recognizes(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

/// Parses the header, and returns the data after it. The sizes and the nesting are checked first,
/// since the parser trusts them.
fn split_header(bytes: &[u8]) -> Result<(NpyHeader, &[u8])> {
    let (start, length) = match *bytes {
        [_, _, _, _, _, _, 1, _, a, b, ..] => (10, u32::from_le_bytes([a, b, 0, 0])),
        [_, _, _, _, _, _, _, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d])),
        _ => (0, u32::MAX),
    };
    let header = bytes[start..].get(..length as usize);
    let header = header.ok_or_else(|| Error::Invalid("the .npy header is cut short".into()))?;
    require!(
        header.iter().filter(|byte| b"([{".contains(byte)).count() <= 2,
        "the array holds records: save a plain array of numbers"
    );
    // Python 2 wrote a shape as `(1L, 3L)`.
    let mut header = header.to_vec();
    header.iter_mut().filter(|byte| **byte == b'L').for_each(|byte| *byte = b' ');
    let shape = header.split(|byte| b"()".contains(byte)).nth(1).unwrap_or_default();
    let sides = String::from_utf8_lossy(shape);
    let sides = sides.split(',').map(|side| side.trim()).filter(|side| !side.is_empty());
    let sides: Vec<usize> = sides
        .map(str::parse)
        .try_collect()
        .map_err(|_| Error::Invalid("the .npy header has no valid shape".into()))?;
    require!(sides.len() <= MOST_AXES, "the array has more than {MOST_AXES} axes");
    require!(!sides.contains(&0), "the array has no entries");
    FILE_ENTRIES.check_product(sides)?;
    let parsed = NpyHeader::from_reader(&[&bytes[..start], &header].concat()[..])
        .map_err(|error| Error::Invalid(format!("the .npy header is malformed: {error}")))?;
    Ok((parsed, &bytes[start + header.len()..]))
}

/// Refuses an array that is complex, or has more axes than a matrix.
pub(super) fn require_real_matrix(bytes: &[u8]) -> Result<()> {
    let (header, _) = split_header(bytes)?;
    let axes = header.shape().len();
    require!(axes <= 2, "the array has {axes} axes, but a matrix has two");
    require!(
        !matches!(header.dtype(), DType::Plain(kind) if kind.type_char() == TypeChar::Complex),
        "the array has the complex type {}, and must be real",
        header.dtype().descr()
    );
    Ok(())
}

fn stored(kind: &TypeStr) -> Option<Stored> {
    Some(match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 2) => Stored::Floats(Precision::Half),
        (TypeChar::Float, 4) | (TypeChar::Complex, 8) => Stored::Floats(Precision::Single),
        (TypeChar::Float, 8) | (TypeChar::Complex, 16) => Stored::Floats(Precision::Double),
        (TypeChar::RawData, 2) => Stored::BytePairs,
        (TypeChar::Bool, 1) | (TypeChar::Uint | TypeChar::Int, 1 | 2 | 4 | 8) => Stored::Integers,
        _ => return None,
    })
}

#[inline]
fn bits(bytes: &[u8], kind: &TypeStr) -> u64 {
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    match (kind.endianness(), bytes.try_into()) {
        (Endianness::Big, _) => bytes.iter().fold(0, append),
        (_, Ok(word)) => u64::from_le_bytes(word),
        _ => bytes.iter().rfold(0, append),
    }
}

fn decode(bytes: &[u8], kind: &TypeStr, stored: Stored) -> Entry<'static> {
    let bits = |bytes: &[u8]| bits(bytes, kind);
    match (stored, kind.type_char()) {
        (Stored::Floats(precision), _) => {
            let (re, im) = bytes.split_at(precision.bits() as usize / 8);
            let parts = Parts { re, im: Some(im).filter(|im| !im.is_empty()) };
            Entry::Float(parts.map(|part| precision.decode(bits(part))))
        }
        (Stored::BytePairs, _) => Entry::Float(Parts::real(Precision::BFloat.decode(bits(bytes)))),
        (_, TypeChar::Bool) => Entry::Integer((bits(bytes) != 0).into()),
        (_, TypeChar::Int) => {
            let spare = 128 - 8 * bytes.len();
            Entry::Integer(i128::from(bits(bytes)) << spare >> spare)
        }
        _ => Entry::Integer(bits(bytes).into()),
    }
}

/// Where a file in Fortran's order, with the first index running fastest, holds an entry.
fn fortran_position(shape: &[usize], at: usize) -> usize {
    let mut position = 0;
    let mut stride = 1;
    for (index, length) in indices(shape, at).zip(shape) {
        position += index * stride;
        stride *= length;
    }
    position
}

/// The entries of a file, not yet decoded.
struct Contents<'a> {
    shape: Vec<usize>,
    kind: TypeStr,
    stored: Stored,
    order: Order,
    data: &'a [u8],
}

impl Contents<'_> {
    /// The bytes of each, with the last index running fastest.
    fn entries(&self) -> impl Iterator<Item = &[u8]> {
        let size = self.kind.size_field() as usize;
        (0..self.data.len() / size).map(move |at| {
            let position =
                if self.order == Order::C { at } else { fortran_position(&self.shape, at) };
            &self.data[position * size..][..size]
        })
    }
}

pub(super) fn read<T: Clone>(bytes: &[u8], convert: Convert<T>) -> Result<Grid<T>> {
    let contents = contents(bytes)?;
    let Contents { shape, kind, stored, .. } = &contents;
    let entries = contents.entries().enumerate().map(|(at, bytes)| {
        convert(decode(bytes, kind, *stored)).map_err(|error| within(place(shape, at), error))
    });
    Ok(Grid { stored: *stored, ..Grid::new(shape.clone(), entries.try_collect()?) })
}

/// The same, many times as quickly, if the file holds real floats.
pub(super) fn read_real_floats(bytes: &[u8]) -> Result<Option<Grid<f64>>> {
    let contents = contents(bytes)?;
    let Contents { shape, kind, stored, .. } = &contents;
    let (Stored::Floats(precision), TypeChar::Float) = (*stored, kind.type_char()) else {
        return Ok(None);
    };
    let entries = contents.entries().map(|bytes| precision.decode(bits(bytes, kind))).collect();
    Ok(Some(Grid { stored: *stored, ..Grid::new(shape.clone(), entries) }))
}

fn contents(bytes: &[u8]) -> Result<Contents<'_>> {
    let (header, data) = split_header(bytes)?;
    let unsupported = || {
        let kind = header.dtype().descr();
        Error::Invalid(format!(
            "the array has the type {kind}: save it as float64, as complex128 or as integers"
        ))
    };
    let DType::Plain(kind) = header.dtype() else { return Err(unsupported()) };
    let stored = stored(&kind).ok_or_else(unsupported)?;
    let size = kind.size_field() as usize;
    let shape = header.shape().iter().map(|&side| side as usize).collect_vec();
    let count: usize = shape.iter().product();
    require!(
        data.len() == count * size,
        "the header promises {} bytes of data, but {} follow it",
        count * size,
        data.len()
    );
    Ok(Contents { shape, kind, stored, order: header.order(), data })
}
