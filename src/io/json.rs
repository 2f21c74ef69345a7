//! A matrix in JSON. Values stay text until they are converted, so that no digit is lost.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde_json::value::RawValue;

use super::grid::{Convert, Entry, Grid};
use super::source::{fault, place_of, quoted, within};
use super::{Axis, FILE_ENTRIES, Options};
use crate::{Error, Result};

pub(super) fn recognizes(text: &str) -> bool {
    text.trim_start().starts_with(['[', '{'])
}

/// Puts in quotes the bare `NaN` and `Infinity` that Python writes, which JSON does not have.
fn quote_non_finite(text: &str) -> String {
    let (mut result, mut rest) = (String::with_capacity(text.len()), text);
    let (mut in_string, mut escaped) = (false, false);
    while let Some(letter) = rest.chars().next() {
        let words = ["NaN", "Infinity", "-Infinity"];
        if !in_string && let Some(word) = words.iter().find(|&word| rest.starts_with(word)) {
            result.extend(["\"", word, "\""]);
            rest = &rest[word.len()..];
            continue;
        }
        in_string ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
        result.push(letter);
        rest = &rest[letter.len_utf8()..];
    }
    result
}

/// A valid JSON value, as a slice of its document.
#[derive(Clone, Copy)]
struct Node<'a> {
    document: &'a str,
    text: &'a str,
}

impl<'a> Node<'a> {
    fn child(self, value: &'a RawValue) -> Self {
        Self { text: value.get(), ..self }
    }

    fn offset(self) -> usize {
        self.text.as_ptr().addr() - self.document.as_ptr().addr()
    }

    fn fault(self, cause: impl std::fmt::Display) -> Error {
        fault(place_of(self.document, self.offset()), cause)
    }

    fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    fn is_scalar(self) -> bool {
        !recognizes(self.text)
    }

    /// A string's contents, or any other value as it is written.
    fn content(self) -> String {
        let string = self.text.starts_with('"').then(|| serde_json::from_str(self.text).ok());
        string.flatten().unwrap_or_else(|| self.text.to_owned())
    }

    fn items(self) -> Result<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.text)
            .map_err(|_| self.fault(format!("expected an array, not {}", quoted(self.text))))?;
        Ok(items.into_iter().map(|item| self.child(item)).collect())
    }

    /// The members of an object, in the order of the file.
    fn members(self) -> Result<Vec<(String, Self)>> {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(self.text)
            .map_err(|_| self.fault(format!("expected an object, not {}", quoted(self.text))))?;
        let members = members.into_iter().map(|(key, value)| (key, self.child(value)));
        let members = members.sorted_by_key(|(_, value)| value.offset()).collect_vec();
        // The map keeps the last value of a repeated key, which leaves more than a key between
        // two of the values kept.
        let mut end = self.offset() + 1;
        for (_, value) in &members {
            let between = self.document[end..value.offset()].trim().trim_matches([',', ':']);
            if serde_json::from_str::<String>(between).is_err() {
                return Err(self.fault("the object has the same key twice"));
            }
            end = value.offset() + value.text.len();
        }
        Ok(members)
    }

    /// The items of an array, or the values of an object with their keys.
    fn children(self) -> Result<(Option<Vec<String>>, Vec<Self>)> {
        let (keys, values) = match self.is_object() {
            true => self.members().map(|members| {
                let (keys, values) = members.into_iter().unzip();
                (Some(keys), values)
            })?,
            false => (None, self.items()?),
        };
        if values.is_empty() { Err(self.fault("there are no entries")) } else { Ok((keys, values)) }
    }

    /// The values of an object that has exactly these keys, in their order.
    fn values_at(self, keys: &[String]) -> Result<Vec<Self>> {
        let mut members: HashMap<String, Self> = self.members()?.into_iter().collect();
        let missing = |key| self.fault(format!("the key {} is missing", quoted(key)));
        let values = keys.iter().map(|key| members.remove(key).ok_or_else(|| missing(key)));
        let values = values.try_collect()?;
        match members.iter().min_by_key(|(_, value)| value.offset()) {
            Some((key, value)) => Err(value.fault(format!("the first row has no {}", quoted(key)))),
            None => Ok(values),
        }
    }

    /// A scalar, or one or two levels of arrays or objects, with the outer level as the rows.
    fn grid(self) -> Result<Grid<Self>> {
        if self.is_scalar() {
            return Ok(Grid::new(Vec::new(), vec![self]));
        }
        let (row_names, rows) = self.children()?;
        if rows[0].is_scalar() {
            return Ok(Grid { row_names, ..Grid::new(vec![rows.len()], rows) });
        }
        let (column_names, first) = rows[0].children()?;
        let mut entries = Vec::new();
        for row in &rows {
            let items = column_names.as_ref().map_or_else(|| row.items(), |k| row.values_at(k))?;
            if items.len() != first.len() {
                let (length, expected) = (items.len(), first.len());
                return Err(
                    row.fault(format!("{length} entries, but the first row has {expected}"))
                );
            }
            entries.extend(items);
        }
        Ok(Grid { row_names, column_names, ..Grid::new(vec![rows.len(), first.len()], entries) })
    }

    fn names(self, expected: usize) -> Result<Vec<String>> {
        let names = self.items()?.into_iter().map(Self::content).collect_vec();
        if names.len() != expected {
            return Err(self.fault(format!("expected {expected} names, not {}", names.len())));
        }
        Ok(names)
    }

    /// An object that wraps a matrix, or one whose keys name its rows or its columns.
    fn object_grid(self, options: &Options) -> Result<Grid<Self>> {
        let members = self.members()?;
        let find = |name: &str| members.iter().find(|(key, _)| key == name).map(|member| member.1);
        if let (None, Some(data)) = (options.keys, find("data").or_else(|| find("value"))) {
            let mut grid = data.grid()?;
            let (rows, cols) = grid.sides();
            let names = |key, count| find(key).map(|names| names.names(count)).transpose();
            grid.row_names = names("index", rows)?.or(grid.row_names);
            grid.column_names = names("columns", cols)?.or(grid.column_names);
            return Ok(grid);
        }
        let grid = self.grid()?;
        let (rows, cols) = grid.sides();
        let text = |row: usize, col: usize| grid.entries[row * cols + col].text;
        let is_symmetric = || {
            grid.row_names == grid.column_names
                && (0..rows).all(|row| (0..row).all(|col| text(row, col) == text(col, row)))
        };
        match options.keys {
            _ if grid.shape.len() < 2 => Ok(grid),
            Some(Axis::Rows) => Ok(grid),
            Some(Axis::Columns) => Ok(grid.transposed()),
            None if is_symmetric() => Ok(grid),
            None => Err(self.fault(
                "the outer keys may name rows or columns: set the option `keys` to \"rows\" or \
                 \"columns\" (pandas writes columns)",
            )),
        }
    }
}

pub(super) fn read<T: Clone>(
    text: &str,
    options: &Options,
    convert: Convert<T>,
) -> Result<Grid<T>> {
    FILE_ENTRIES.check(text.matches(',').count())?;
    let document = &quote_non_finite(text);
    let root: &RawValue = serde_json::from_str(document)
        .map_err(|error| Error::Invalid(format!("not valid JSON: {error}")))?;
    let root = Node { document, text: root.get() };
    let Grid { shape, entries, row_names, column_names, .. } =
        if root.is_object() { root.object_grid(options)? } else { root.grid()? };
    let entries = entries.into_iter().map(|entry| {
        convert(Entry::Text(&entry.content()))
            .map_err(|error| within(place_of(document, entry.offset()), error))
    });
    Ok(Grid { row_names, column_names, ..Grid::new(shape, entries.try_collect()?) })
}
