//! Values as text and as JSON.

use std::fmt::{self, Write};

use itertools::Itertools;
use serde_json::Value as Json;

use super::{Number, Scalar, Value};
use crate::Result;

impl Number {
    /// The exact form, or the nearest decimal with so many significant digits.
    fn written(&self, digits: Option<usize>) -> Result<String> {
        match (&self.exact, digits) {
            (Scalar::Rational(value), Some(digits)) => Ok(value.to_decimal(digits)),
            (Scalar::Real(value), Some(digits)) => value.to_decimal(digits),
            (exact, _) => Ok(exact.to_string()),
        }
    }
}

/// Text that refuses to grow past its room, so that the rest of a large value is never formatted.
struct Excerpt {
    text: String,
    room: usize,
}

impl Write for Excerpt {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for c in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(c);
        }
        Ok(())
    }
}

impl Value {
    /// What kind of value this is, for messages.
    pub(crate) fn describe(&self) -> String {
        match (self, self.shape().as_deref()) {
            (_, Some([length])) => format!("a vector of length {length}"),
            (_, Some([rows, cols])) => format!("a {rows}×{cols} matrix"),
            (Self::Number(_), _) if !self.is_symbolic() => format!("the number {}", self.brief()),
            (Self::Text(_), _) => format!("the string {}", self.brief()),
            (Self::List(list), _) => format!("a list of length {}", list.items.len()),
            (Self::Curve(_), _) => "a curve".to_owned(),
            (Self::Record(_), _) => "a record".to_owned(),
            _ => self.brief(),
        }
    }

    /// The value, cut short if it is long.
    pub(crate) fn brief(&self) -> String {
        self.excerpt(80)
    }

    pub(crate) fn excerpt(&self, room: usize) -> String {
        let mut excerpt = Excerpt { text: String::new(), room };
        if write!(excerpt, "{self}").is_err() {
            excerpt.text.push('…');
        }
        excerpt.text
    }

    /// As [`Display`](fmt::Display) writes it, or in decimals with so many significant digits.
    pub(crate) fn to_text(&self, digits: Option<usize>) -> Result<String> {
        let text = |value: &Self| value.to_text(digits);
        Ok(match self {
            Self::Number(number) => number.written(digits)?,
            Self::List(_) | Self::Matrix(_) => {
                format!(
                    "[{}]",
                    self.items()?
                        .map(|item| text(&item))
                        .process_results(|mut items| items.join(", "))?
                )
            }
            Self::Record(fields) => {
                let fields =
                    fields.iter().map(|(name, value)| Ok(format!("{name}: {}", text(value)?)));
                format!("{{{}}}", fields.collect::<Result<Vec<_>>>()?.join(", "))
            }
            Self::Curve(curve) if digits.is_some() => curve
                .pieces()
                .iter()
                .map(|piece| text(&piece.into()))
                .collect::<Result<Vec<_>>>()?
                .join("\n"),
            _ => self.to_string(),
        })
    }

    /// Numbers become strings, so that no reader rounds them.
    pub(crate) fn to_json(&self, digits: Option<usize>) -> Result<Json> {
        Ok(match self {
            Self::Bool(truth) => (*truth).into(),
            Self::Number(number) => number.written(digits)?.into(),
            Self::Text(text) => (**text).into(),
            Self::List(_) | Self::Matrix(_) => {
                self.items()?.map(|item| item.to_json(digits)).collect::<Result<_>>()?
            }
            Self::Record(fields) => fields
                .iter()
                .map(|(name, value)| Ok((*name, value.to_json(digits)?)))
                .collect::<Result<_>>()?,
            Self::Curve(curve) => {
                let pieces: Self = curve.pieces().iter().map(Self::from).collect();
                Self::record([("pieces", pieces), ("end", curve.end().into())]).to_json(digits)?
            }
            Self::Tree(tree) => {
                serde_json::json!({"depth": tree.depth(), "leaves": tree.leaf_names()})
            }
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(f),
            Self::Number(number) => number.exact.fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(list) => write!(f, "[{}]", list.items.iter().format(", ")),
            Self::Curve(curve) => curve.fmt(f),
            Self::Matrix(loss) => loss.matrix().fmt(f),
            Self::Tree(tree) => {
                write!(
                    f,
                    "a tree of depth {} with {} leaves",
                    tree.depth(),
                    tree.leaf_names().len()
                )
            }
            Self::Record(fields) => {
                let fields = fields
                    .iter()
                    .format_with(", ", |(name, value), f| f(&format_args!("{name}: {value}")));
                write!(f, "{{{fields}}}")
            }
        }
    }
}
