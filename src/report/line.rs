//! A line of a report, in pieces that a terminal may colour.

use std::fmt;

use crate::text::one_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Good,
    Bad,
    Doubtful,
    Faint,
    Strong,
}

/// Colour is kept apart from the text, so that all of the text can be escaped: a title in a claim
/// file cannot paint a verdict of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct TextLine(Vec<(Tone, String)>);

impl TextLine {
    pub(crate) fn new(tone: Tone, text: impl fmt::Display) -> Self {
        Self::default().then(tone, text)
    }

    pub(crate) fn plain(text: impl fmt::Display) -> Self {
        Self::new(Tone::Plain, text)
    }

    pub(crate) fn then(mut self, tone: Tone, text: impl fmt::Display) -> Self {
        self.0.push((tone, one_line(&text.to_string()).into_owned()));
        self
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Tone, &str)> {
        self.0.iter().map(|(tone, text)| (*tone, text.as_str()))
    }
}

impl fmt::Display for TextLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|(_, text)| f.write_str(text))
    }
}
