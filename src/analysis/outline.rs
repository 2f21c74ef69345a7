//! The parts of a report, which its text, LaTeX and HTML share.

use crate::typeset::Token::Signs;
use crate::typeset::{Cases, Phrase, Table, phrase};

pub(super) enum Block {
    /// What the report is about, under short names.
    Facts([(&'static str, Phrase); 3]),
    /// The sentence that opens the section on a surrogate.
    Verdict(Phrase),
    /// Lines that go on from the block before.
    Remarks(Vec<Phrase>),
    Table {
        caption: Option<&'static str>,
        table: Table,
    },
    Curve(Shown, Cases),
    Footnotes(Vec<&'static str>),
    NotCompared(Vec<String>),
    LeftOut {
        parts: Vec<String>,
        needs_time: bool,
    },
    Advice(String),
}

/// Which function a curve is.
#[derive(Clone, Copy)]
pub(super) enum Shown {
    Calibration,
    Bound,
    Both,
}

impl Shown {
    pub(super) fn heading(self) -> Phrase {
        match self {
            Self::Calibration => phrase![Signs("H(ε)")],
            Self::Bound => phrase!["Theorem 3's bound"],
            Self::Both => phrase![Signs("H(ε)"), ", which equals Theorem 3's bound"],
        }
    }

    /// The heading, unless the left side says as much.
    pub(super) fn caption(self) -> Option<Phrase> {
        (!matches!(self, Self::Calibration)).then(|| phrase![self.heading(), ":"])
    }

    /// What stands before the cases.
    pub(super) fn left_side(self) -> Phrase {
        phrase![Signs(if matches!(self, Self::Bound) { "H(ε) ≥" } else { "H(ε) =" })]
    }
}
