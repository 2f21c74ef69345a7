//! From a path to text, and errors that say where in it they are.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{FILE_BYTES, Loaded, Options};
use crate::error::require;
use crate::{Error, Result};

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
    file.take(FILE_BYTES.most() + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    FILE_BYTES.check(bytes.len())?;
    Ok(bytes)
}

/// Puts a place before an error's message. A limit stays what it is, for callers to match on.
pub(super) fn within(place: impl Display, error: Error) -> Error {
    match error {
        Error::Limit(_) => error,
        _ => Error::Invalid(format!("{place}: {error}")),
    }
}

pub(super) fn fault(place: impl Display, cause: impl Display) -> Error {
    Error::Invalid(format!("{place}: {cause}"))
}

/// The line and column of a byte offset.
pub(super) fn place_of(text: &str, offset: usize) -> String {
    let before = &text[..offset];
    let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
    format!("line {}, column {column}", before.matches('\n').count() + 1)
}

/// A user's text as a message shows it: quoted, escaped and not too long.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The file as text with `\n` line ends. Skipped lines and Markdown fences are left blank, so
/// that the other lines keep their numbers.
pub(super) fn decode(
    bytes: &[u8],
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<String> {
    if let Some((_, kind)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::Invalid(format!("this is {kind}: save it as CSV or .npy")));
    }
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, 1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, 0, 1..=255, ..]) => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            warnings.push("the file is not UTF-8, and was read as Windows-1252".into());
            WINDOWS_1252
        }
    };
    let (text, malformed) = encoding.decode_with_bom_removal(bytes);
    require!(!malformed, "the file is not valid {}", encoding.name());
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(offset) = text.find('\0') {
        return Err(fault(place_of(&text, offset), "a NUL byte, so this is not a text file"));
    }
    let mut kept = String::with_capacity(text.len() + 1);
    for (index, line) in text.lines().enumerate() {
        if index >= options.skip && !line.starts_with("```") {
            kept.push_str(line);
        }
        kept.push('\n');
    }
    require!(!text.trim().is_empty(), "the file is empty");
    require!(!kept.trim().is_empty(), "nothing is left below the lines that were skipped");
    Ok(kept)
}
