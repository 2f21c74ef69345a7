//! From a path to bytes, and from bytes to text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::limits::FILE_BYTES;
use super::message::within;
use super::options::Options;
use crate::error::require;
use crate::{Error, Result, control};

/// The first bytes of files that users mistake for tables, and what those files are.
const FOREIGN: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip archive, such as .xlsx or .npz"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"MATLAB 5.0 MAT", "a MATLAB .mat file"),
    (b"MATLAB 7.3 MAT", "a MATLAB .mat file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"PAR1", "a Parquet file"),
];

/// What a file held, and what its reader should be told about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The contents.
    pub value: T,
    /// What was left out, and doubts that are too slight for an error. Show them.
    pub warnings: Vec<String>,
}

/// Parses a file's bytes, and puts its path before each error and warning.
pub(super) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&[u8], &mut Vec<String>) -> Result<T>,
) -> Result<Loaded<T>> {
    let mut warnings = Vec::new();
    let value = read_bytes(path)
        .and_then(|bytes| parse(&bytes, &mut warnings))
        .map_err(|error| within(path.display(), error))?;
    let with_path = |warning| format!("{}: {warning}", path.display());
    Ok(Loaded { value, warnings: warnings.iter().map(with_path).collect() })
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error| Error::Invalid(format!("cannot be read: {error}"));
    let file = File::open(path).map_err(unreadable)?;
    FILE_BYTES.check(file.metadata().map_err(unreadable)?.len())?;
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    while (&file).take(1 << 20).read_to_end(&mut bytes).map_err(unreadable)? > 0 {
        FILE_BYTES.check(bytes.len())?;
        control::poll()?;
    }
    Ok(bytes)
}

/// Turns bytes into text with `\n` line ends, for every reader of data and of claims.
///
/// Bytes that are neither UTF-8 nor UTF-16 are taken as Windows-1252. The first line that made
/// this necessary is then returned too, so that the caller can warn or refuse.
pub(crate) fn decode(bytes: &[u8]) -> Result<(String, Option<usize>)> {
    let line_after = |before: &[u8]| before.iter().filter(|&&byte| byte == b'\n').count() + 1;
    let (encoding, legacy_line) = match (Encoding::for_bom(bytes), bytes, str::from_utf8(bytes)) {
        (Some((encoding, _)), ..) => (encoding, None),
        (_, [1..=255, 0, 1..=255, 0, ..], _) => (UTF_16LE, None),
        (_, [0, 1..=255, 0, 1..=255, ..], _) => (UTF_16BE, None),
        (.., Ok(_)) => (UTF_8, None),
        (.., Err(error)) => (WINDOWS_1252, Some(line_after(&bytes[..error.valid_up_to()]))),
    };
    let (text, is_malformed) = encoding.decode_with_bom_removal(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find('\0').or_else(|| text.find('\u{fffd}').filter(|_| is_malformed)) {
        Some(at) => Err(Error::Invalid(format!(
            "line {} is not {} text: save the file as UTF-8",
            line_after(&text.as_bytes()[..at]),
            legacy_line.map_or(encoding, |_| UTF_8).name()
        ))),
        None => Ok((text, legacy_line)),
    }
}

/// A data file's text. The lines that `skip` passes over, and Markdown fences, are left blank, so
/// that the other lines keep their numbers.
pub(super) fn text(bytes: &[u8], options: &Options, warnings: &mut Vec<String>) -> Result<String> {
    if let Some((_, kind)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::Invalid(format!("this is {kind}: save it as CSV or .npy")));
    }
    let (text, legacy_line) = decode(bytes)?;
    if let Some(line) = legacy_line {
        warnings.push(format!("line {line} is not UTF-8, so the file was read as Windows-1252"));
    }
    require!(!text.trim().is_empty(), "the file is empty");
    if options.skip == 0 && !text.contains("```") {
        return Ok(text);
    }
    let mut kept = String::with_capacity(text.len() + 1);
    for (index, line) in text.lines().enumerate() {
        control::poll()?;
        if index >= options.skip && !line.starts_with("```") {
            kept.push_str(line);
        }
        kept.push('\n');
    }
    require!(!kept.trim().is_empty(), "nothing is left below the lines that were skipped");
    Ok(kept)
}
