//! NumPy's `.npy` format: floats of 2, 4 or 8 bytes, integers and booleans, in either byte order.

use itertools::Itertools;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::grid::{Convert, Entry, Grid};
use super::limits::FILE_ENTRIES;
use super::message::within;
use crate::error::require;
use crate::{Error, Result};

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
    require!(sides.len() <= 2, "the array has {} axes, but a matrix has two", sides.len());
    require!(!sides.contains(&0), "the array has no entries");
    FILE_ENTRIES.check_product(sides)?;
    let parsed = NpyHeader::from_reader(&[&bytes[..start], &header].concat()[..])
        .map_err(|error| Error::Invalid(format!("the .npy header is malformed: {error}")))?;
    Ok((parsed, &bytes[start + header.len()..]))
}

/// The value of an IEEE 754 binary16.
fn half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let magnitude = match bits >> 10 & 0x1f {
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => f64::NAN,
        0 => fraction / f64::from(1 << 24),
        exponent => (1024.0 + fraction) * f64::from(1 << exponent) / f64::from(1 << 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

pub(super) fn read<T: Clone>(bytes: &[u8], convert: Convert<T>) -> Result<Grid<T>> {
    let (header, data) = split_header(bytes)?;
    let unsupported = || {
        let kind = header.dtype().descr();
        Error::Invalid(format!("the array has the type {kind}: save it as float64 or as integers"))
    };
    let DType::Plain(kind) = header.dtype() else { return Err(unsupported()) };
    let size = kind.size_field() as usize;
    let decode: fn(u64, usize) -> Entry<'static> = match (kind.type_char(), size) {
        (TypeChar::Float, 8) => |bits, _| Entry::Float(f64::from_bits(bits)),
        (TypeChar::Float, 4) => |bits, _| Entry::Float(f32::from_bits(bits as u32).into()),
        (TypeChar::Float, 2) => |bits, _| Entry::Float(half(bits as u16)),
        (TypeChar::Bool, 1) => |bits, _| Entry::Integer((bits != 0).into()),
        (TypeChar::Uint, 1 | 2 | 4 | 8) => |bits, _| Entry::Integer(bits.into()),
        (TypeChar::Int, 1 | 2 | 4 | 8) => |bits, size| {
            let spare = 128 - 8 * size;
            Entry::Integer(i128::from(bits) << spare >> spare)
        },
        _ => return Err(unsupported()),
    };
    let shape = header.shape().iter().map(|&side| side as usize).collect_vec();
    let mut grid = Grid::new(shape, Vec::new());
    let (rows, cols) = grid.sides();
    require!(
        data.len() == rows * cols * size,
        "the header promises {} bytes of data, but {} follow it",
        rows * cols * size,
        data.len()
    );
    for (row, col) in (0..rows).cartesian_product(0..cols) {
        let index = if header.order() == Order::C { row * cols + col } else { col * rows + row };
        let stored = data[index * size..][..size].iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match kind.endianness() {
            Endianness::Big => stored.fold(0, append),
            _ => stored.rfold(0, append),
        };
        let at_place = |error| within(format_args!("row {}, column {}", row + 1, col + 1), error);
        grid.entries.push(convert(decode(bits, size)).map_err(at_place)?);
    }
    grid.float_bytes = (kind.type_char() == TypeChar::Float).then_some(size);
    Ok(grid)
}
