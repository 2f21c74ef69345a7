//! The text of a claim file or an expression, and places in it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::limits;
use crate::{Error, Result};

/// A run of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    pub(super) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    pub(super) name: String,
    /// With every line ending as `\n`.
    pub(super) text: String,
    /// Where relative paths start.
    pub(super) folder: PathBuf,
}

impl Source {
    pub(super) fn new(name: &str, text: &str) -> Result<Self> {
        limits::FILE_BYTES.check(text.len())?;
        // Some Windows tools end a file with Ctrl-Z.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        Ok(Self {
            name: name.to_owned(),
            text: text
                .replace("\r\n", "\n")
                .replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n"),
            folder: Path::new(name).parent().map(Path::to_owned).unwrap_or_default(),
        })
    }

    /// Decodes UTF-8 or UTF-16.
    pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        limits::FILE_BYTES.check(bytes.len())?;
        match crate::io::decode(bytes)? {
            (text, None) => Self::new(name, &text),
            (_, Some(line)) => Err(Error::Invalid(format!(
                "line {line} is not UTF-8 text: save the file as UTF-8"
            ))),
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES.most() + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::Invalid(error.to_string()))?;
        Self::decode(&path.display().to_string(), &bytes)
    }

    pub(super) fn slice(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// The text of a span, on one line.
    pub(super) fn quote(&self, span: Span) -> String {
        let uncommented = |line| match str::split_once(line, '#') {
            Some((code, _)) if !code.contains('"') => code,
            _ => line,
        };
        self.slice(span).lines().map(uncommented).map(str::trim).join(" ")
    }

    /// The line and the column at which a span starts, both from 1.
    pub(super) fn position(&self, span: Span) -> (usize, usize) {
        let before = &self.text[..span.start];
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        (before.matches('\n').count() + 1, column + 1)
    }
}
