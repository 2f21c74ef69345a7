//! The options that settle how a file is read.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Rational, Result};

/// How to read a file. What is left unset is told from the contents, or is an error if they leave
/// it open. An option that a format has no use for is ignored.
///
/// ```
/// let mut options = calibrex::io::Options::default();
/// options.header = Some(false);
/// options.snap = Some("1e-6".parse()?);
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Whether the first column names the rows.
    pub row_names: Option<bool>,
    /// What separates the fields of a line.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark. The other mark may then group thousands.
    pub decimal: Option<Decimal>,
    /// The number of lines to pass over at the top.
    pub skip: usize,
    /// What the outer keys of a JSON object of objects or of arrays stand for.
    pub keys: Option<Axis>,
    /// Replaces each entry of a matrix by the simplest fraction that is at most this far away.
    pub snap: Option<Rational>,
    /// Which column of a list of edges holds the parent.
    pub parent: Option<ParentColumn>,
    /// What the lines of a tree file hold.
    pub layout: Option<Layout>,
    /// Whether a list of edges has a column of lengths.
    pub lengths: Option<bool>,
    /// Whether a line of delimited text that starts with `#` or `%` is a comment.
    pub comments: Option<bool>,
    /// Whether to leave out the rows of a matrix whose fields are all empty.
    pub skip_empty: bool,
}

/// Declares an enum that is parsed from the words that users write for it.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal $(| $alias:literal)*,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)+
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $word,)+ })
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(word: &str) -> Result<Self> {
                match word {
                    $($word $(| $alias)* => Ok(Self::$variant),)+
                    _ => Err(Error::Invalid(format!("{word:?} is not one of {:?}", [$($word),+]))),
                }
            }
        }
    };
}

choice! {
    /// What separates the fields of a line.
    Delimiter {
        /// `,`
        Comma = "comma" | ",",
        /// `;`
        Semicolon = "semicolon" | ";",
        /// One tab.
        Tab = "tab" | "\t",
        /// `|`
        Bar = "bar" | "|",
        /// Any run of spaces and tabs.
        Space = "space" | " ",
        /// `/`, as in `animal/pet/cat`.
        Slash = "slash" | "/",
        /// `>`, as in `animal > pet > cat`.
        Arrow = "arrow" | ">",
    }
}

choice! {
    /// The mark between the whole part of a number and its fraction.
    Decimal {
        /// `1,234.5`
        Point = "point" | ".",
        /// `1.234,5`
        Comma = "comma" | ",",
    }
}

choice! {
    /// The rows of a matrix, or its columns.
    Axis {
        /// The rows.
        Rows = "rows",
        /// The columns.
        Columns = "columns",
    }
}

choice! {
    /// Where a list of edges has the parent.
    ParentColumn {
        /// Each line is `parent child`.
        First = "first",
        /// Each line is `child parent`.
        Second = "second",
    }
}

choice! {
    /// What each line of a tree file holds.
    Layout {
        /// A parent, a child and perhaps a length.
        Edges = "edges",
        /// A parent, then all its children.
        Children = "children",
        /// A name and the number of its parent's line, from 0; −1 at the top. Several tops hang
        /// under one new root.
        ParentIndex = "parent_index",
        /// One leaf's lineage from the top down, under one new root. A name may recur under
        /// different parents.
        Paths = "paths",
    }
}
