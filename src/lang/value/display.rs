//! Values as text and as JSON.

use std::fmt::{self, Write};

use itertools::Itertools;
use serde::ser::{Error as _, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::kinds::Value;
use super::number::{Number, Scalar};
use crate::{Result, limits};

const SMOOTH_CURVE: &str = "the curve of a smooth surrogate";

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
            (Self::Number(Number { exact: Scalar::Traced(traced), .. }), _)
                if traced.known().value.is_err() =>
            {
                "a number".to_owned()
            }
            (Self::Number(_), _) if !self.is_symbolic() => format!("the number {}", self.brief()),
            (Self::Text(_), _) => format!("the string {}", self.brief()),
            (Self::List(list), _) => format!("a list of length {}", list.items.len()),
            (Self::Curve(_), _) => "a curve".to_owned(),
            (Self::SmoothCurve(_), _) => SMOOTH_CURVE.to_owned(),
            (Self::Record(_), _) => "a record".to_owned(),
            (Self::Function(name), _) => format!("the function `{name}`"),
            _ => self.brief(),
        }
    }

    /// The value, cut short if it is long.
    pub(crate) fn brief(&self) -> String {
        self.excerpt(80)
    }

    pub(crate) fn excerpt(&self, room: usize) -> String {
        let mut excerpt = Excerpt { text: String::new(), room };
        if write!(excerpt, "{}", Written { value: self, digits: Digits::AtHand }).is_err() {
            excerpt.text.push('…');
        }
        excerpt.text
    }

    /// Fails if some number in it cannot be rounded to so many significant digits.
    pub(crate) fn check_digits(&self, digits: usize) -> Result<()> {
        limits::DECIMAL_DIGITS.check(digits)?;
        match self {
            Self::Number(Number { exact: Scalar::Real(real), .. }) => {
                real.to_decimal(digits).map(drop)
            }
            Self::Number(number) if number.is_complex() => {
                number.parts().map(Self::from).iter().try_for_each(|part| part.check_digits(digits))
            }
            Self::List(list) => list.items.iter().try_for_each(|item| item.check_digits(digits)),
            Self::Record(fields) => {
                fields.iter().try_for_each(|(_, value)| value.check_digits(digits))
            }
            _ => Ok(()),
        }
    }
}

/// How many digits numbers are written with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Digits {
    /// Exact forms, and enclosures of numbers that have none.
    Exact,
    /// The same, but no search is taken further. It is for messages.
    AtHand,
    /// The nearest decimals with so many significant digits. Ask [`Value::check_digits`] first.
    Rounded(usize),
}

impl Digits {
    pub(crate) fn count(self) -> Option<usize> {
        if let Self::Rounded(digits) = self { Some(digits) } else { None }
    }
}

/// A value on its way to text or JSON. Nothing is built in memory, however large it is.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub(crate) value: &'a Value,
    pub(crate) digits: Digits,
}

impl Written<'_> {
    fn part<'a>(self, value: &'a Value) -> Written<'a> {
        Written { value, digits: self.digits }
    }
}

impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.value, self.digits.count()) {
            (Value::Bool(truth), _) => truth.fmt(f),
            (Value::Number(number), digits) => match (&number.exact, digits) {
                (Scalar::Rational(value), Some(digits)) => f.write_str(&value.to_decimal(digits)),
                // An interval is still true, should the work be stopped.
                (Scalar::Real(value), Some(digits))
                    if let Ok(decimal) = value.to_decimal(digits) =>
                {
                    f.write_str(&decimal)
                }
                (Scalar::Real(value), _)
                    if self.digits == Digits::AtHand && value.is_searched() =>
                {
                    f.write_str(&value.bounds_so_far())
                }
                (Scalar::Complex(_), _) => {
                    let parts = number.parts().map(Value::from);
                    write!(f, "complex({})", parts.iter().map(|part| self.part(part)).format(", "))
                }
                (exact, _) => exact.fmt(f),
            },
            (Value::Text(text), _) => write!(f, "{text:?}"),
            (Value::List(_) | Value::Matrix(_), _) => {
                let items = self.value.items().map_err(|_| fmt::Error)?;
                write!(f, "[{}]", items.format_with(", ", |item, f| f(&self.part(&item))))
            }
            (Value::Curve(curve), None) => curve.fmt(f),
            (Value::Curve(curve), Some(_)) => {
                let pieces = curve.pieces().iter().map(Value::from);
                pieces.format_with("\n", |piece, f| f(&self.part(&piece))).fmt(f)
            }
            (Value::SmoothCurve(_), _) if self.digits == Digits::AtHand => {
                f.write_str(SMOOTH_CURVE)
            }
            (Value::SmoothCurve(curve), digits) => match curve.shown_samples(digits) {
                Ok(samples) => samples.iter().format("\n").fmt(f),
                Err(error) => write!(f, "unknown ({error})"),
            },
            (Value::Tree(tree), _) => {
                write!(
                    f,
                    "a tree of depth {} with {} leaves",
                    tree.depth(),
                    tree.leaf_names().len()
                )
            }
            (Value::Record(fields), _) => {
                let fields = fields.iter().format_with(", ", |(name, value), f| {
                    f(&format_args!("{name}: {}", self.part(value)))
                });
                write!(f, "{{{fields}}}")
            }
            (Value::Function(name), _) => f.write_str(name),
        }
    }
}

/// Numbers become strings, so that no reader rounds them.
impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Number(_) | Value::Function(_) => serializer.collect_str(self),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(_) | Value::Matrix(_) => {
                let mut list = serializer.serialize_seq(self.value.length())?;
                for item in self.value.items().map_err(S::Error::custom)? {
                    list.serialize_element(&self.part(&item))?;
                }
                list.end()
            }
            Value::Record(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, self.part(value))))
            }
            Value::Curve(curve) => {
                let pieces: Value = curve.pieces().iter().map(Value::from).collect();
                let record = Value::record([("pieces", pieces), ("end", curve.end().into())]);
                self.part(&record).serialize(serializer)
            }
            Value::SmoothCurve(curve) => {
                let samples = curve.shown_samples(self.digits.count()).map_err(S::Error::custom)?;
                serializer.collect_map([("samples", samples)])
            }
            Value::Tree(tree) => {
                let mut fields = serializer.serialize_map(Some(2))?;
                fields.serialize_entry("depth", &tree.depth())?;
                fields.serialize_entry("leaves", &tree.leaf_names())?;
                fields.end()
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Written { value: self, digits: Digits::Exact }.fmt(f)
    }
}
