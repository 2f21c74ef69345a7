//! The text of a claim file or an expression, and places in it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use itertools::Itertools;

use crate::lang::limits;
use crate::{Error, Result};

/// A run of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// With every line ending as `\n`.
    pub(crate) text: String,
    /// Where each line starts, so that reporting many errors does not read the text many times.
    line_starts: Vec<usize>,
}

impl Source {
    pub(crate) fn new(name: &str, text: &str) -> Result<Self> {
        limits::FILE_BYTES.check(text.len())?;
        // Some Windows tools end a file with Ctrl-Z.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        let text =
            text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
        let later_lines = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(later_lines).collect();
        Ok(Self { name: name.to_owned(), text, line_starts })
    }

    /// Decodes UTF-8 or UTF-16.
    pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        limits::FILE_BYTES.check(bytes.len())?;
        match crate::io::decode(bytes)? {
            (text, None) => Self::new(name, &text),
            (_, Some(line)) => Err(Error::Invalid(format!(
                "line {line} is not UTF-8 text: save the file as UTF-8"
            ))),
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES.most() + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::Invalid(error.to_string()))?;
        Self::decode(&path.display().to_string(), &bytes)
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// The text of a span, on one line.
    pub(crate) fn quote(&self, span: Span) -> String {
        let uncommented = |line| match str::split_once(line, '#') {
            Some((code, _)) if !code.contains('"') => code,
            _ => line,
        };
        self.slice(span).lines().map(uncommented).map(str::trim).join(" ")
    }

    /// The line and the column at which a span starts, both from 1.
    pub(crate) fn position(&self, span: Span) -> (usize, usize) {
        let line = self.line_at(span.start);
        (line + 1, self.text[self.line_starts[line]..span.start].chars().count() + 1)
    }

    /// The index of the line that holds this byte.
    fn line_at(&self, byte: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= byte) - 1
    }

    /// The lines that a span touches, without what lies far from it in a very long line.
    pub(crate) fn surroundings(&self, span: Span) -> Span {
        const REACH: usize = 1000;
        let start = self.line_starts[self.line_at(span.start)];
        let next = self.line_starts.get(self.line_at(span.end) + 1);
        let end = next.map_or(self.text.len(), |next| next - 1);
        Span {
            start: start.max(self.text.floor_char_boundary(span.start.saturating_sub(REACH))),
            end: end.min(self.text.ceil_char_boundary(span.end + REACH)),
        }
    }

    /// Where the relative paths in it start.
    pub(crate) fn folder(&self) -> &Path {
        Path::new(&self.name).parent().unwrap_or(Path::new(""))
    }
}
