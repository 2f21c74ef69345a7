//! A matrix in JSON. Values stay text until they are converted, so that no digit is lost.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde_json::value::RawValue;

use super::grid::{Convert, Entry, Grid};
use super::limits::FILE_ENTRIES;
use super::message::{attempt, fault, place_of, quoted, within};
use super::options::{Axis, Options};
use super::spelling::{has_word, is_key, is_numeric};
use crate::{Error, Result, control};

/// Whether the text is JSON, sound or not. A table may start with a bracket too, as the header
/// `[0-1),[1-2)` does, but it does not end with one, and its first line is no start of JSON.
pub(super) fn recognizes(text: &str) -> bool {
    let text = text.trim();
    let starts_soundly = || {
        let line = quote_non_finite(text.lines().next().unwrap_or_default());
        serde_json::from_str::<&RawValue>(&line).err().is_none_or(|error| error.is_eof())
    };
    text.starts_with(['[', '{']) && (text.ends_with([']', '}']) || starts_soundly())
}

/// Puts in quotes the bare `NaN` and `Infinity` that Python writes, which JSON does not have.
fn quote_non_finite(text: &str) -> String {
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    let mut in_string = false;
    let mut escaped = false;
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
struct Fragment<'a> {
    document: &'a str,
    text: &'a str,
}

impl<'a> Fragment<'a> {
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
        !self.text.starts_with(['[', '{'])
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
        // The map drops all but the last value of a repeated key. The text between two values that
        // it kept is then more than one key.
        let mut end = self.offset() + 1;
        for (_, value) in &members {
            control::poll()?;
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
            control::poll()?;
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

    /// The sides in an array of integers, if an array of that shape has this many entries.
    fn shape_of(self, entries: usize) -> Option<Vec<usize>> {
        let sides: Vec<usize> = serde_json::from_str(self.text).ok()?;
        (sides.iter().try_fold(1, |count, side| side.checked_mul(count)) == Some(entries))
            .then_some(sides)
    }

    /// The matrix under the key `data` or `value`, with what the other keys say of it. `None` if
    /// there is no such key, or if it is only one row or column among others.
    fn unwrapped(self, warnings: &mut Vec<String>) -> Result<Option<Grid<Self>>> {
        let mut others = self.members()?;
        let mut take = |key: &str, start: &str| {
            let is_wanted =
                |(name, value): &(String, Self)| name == key && value.text.starts_with(start);
            others.iter().position(is_wanted).map(|at| others.remove(at).1)
        };
        let Some(data) = take("data", "").or_else(|| take("value", "")) else { return Ok(None) };
        let mut grid = data.grid()?;
        // Rust's ndarray lists its entries row by row.
        if grid.shape.len() == 1
            && self.text.contains("\"v\"")
            && let Some(sides) = take("dim", "[")
        {
            take("v", "1");
            let shape = sides.shape_of(grid.entries.len()).filter(|shape| shape.len() <= 2);
            grid.shape =
                shape.ok_or_else(|| sides.fault("these sides do not fit a matrix of the data"))?;
        }
        // pandas' orient="table" says which column is the index.
        if let Some(schema) = take("schema", "{") {
            let members = schema.members()?;
            let key = members.iter().find(|(name, _)| name == "primaryKey");
            for key in key.map_or(Ok(Vec::new()), |(_, keys)| keys.items())? {
                grid = key.take_row_names(grid, &key.content())?;
            }
        }
        let index = take("index", "[");
        let columns = take("columns", "[");
        for (key, other) in others.iter().filter(|_| grid.shape.len() < 2) {
            let shape =
                other.shape_of(grid.entries.len()).filter(|_| has_word(key, "shape dim dims size"));
            let is_size = shape.is_some();
            if shape.is_some_and(|shape| shape.len() > 1) || has_word(key, "cols ncols ncol") {
                return Err(other.fault(
                    "the data are a flat list, which may run by rows or by columns: save an array of rows",
                ));
            }
            let is_entry = |entry: &Self| entry.text == "null" || is_numeric(&entry.content());
            let is_peer = |peer: Grid<Self>| {
                peer.shape.len() == grid.shape.len() && peer.entries.iter().any(is_entry)
            };
            if !is_size && attempt(other.grid())?.is_some_and(is_peer) {
                return Ok(None);
            }
        }
        let (rows, cols) = grid.sides();
        grid.row_names = index.map(|names| names.names(rows)).transpose()?.or(grid.row_names);
        grid.column_names =
            columns.map(|names| names.names(cols)).transpose()?.or(grid.column_names);
        if !others.is_empty() {
            let keys = others.iter().map(|(key, _)| quoted(key)).join(", ");
            warnings.push(format!("these keys were left out: {keys}"));
        }
        Ok(Some(grid))
    }

    /// Moves the column of this name out of the entries, and into the names of the rows.
    fn take_row_names(self, mut grid: Grid<Self>, name: &str) -> Result<Grid<Self>> {
        let (rows, cols) = grid.sides();
        let names = grid.column_names.get_or_insert_default();
        let column = names.iter().position(|known| known == name).filter(|_| cols > 1);
        let column = column.ok_or_else(|| {
            self.fault(format!("expected the column {} and others", quoted(name)))
        })?;
        names.remove(column);
        let row_names = grid.row_names.get_or_insert_with(|| vec![String::new(); rows]);
        for (row, name) in row_names.iter_mut().enumerate() {
            *name = format!("{name} {}", grid.entries[row * cols + column].content()).trim().into();
        }
        let kept = grid.entries.iter().enumerate().filter(|(at, _)| at % cols != column);
        Ok(Grid {
            shape: vec![rows, cols - 1],
            entries: kept.map(|(_, entry)| *entry).collect(),
            ..grid
        })
    }

    /// An object that wraps a matrix, or one whose keys name its rows or its columns.
    fn object_grid(self, options: &Options, warnings: &mut Vec<String>) -> Result<Grid<Self>> {
        if options.keys.is_none()
            && let Some(grid) = self.unwrapped(warnings)?
        {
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
    warnings: &mut Vec<String>,
) -> Result<Grid<T>> {
    FILE_ENTRIES.check(text.matches(',').count())?;
    let document = &quote_non_finite(text);
    let root: &RawValue = serde_json::from_str(document)
        .map_err(|error| Error::Invalid(format!("not valid JSON: {error}")))?;
    let root = Fragment { document, text: root.get() };
    let mut grid =
        if root.is_object() { root.object_grid(options, warnings)? } else { root.grid()? };
    // A first column such as `id` may name rows that have no other names.
    if let (None, Some([first, _, ..])) = (&grid.row_names, grid.column_names.as_deref())
        && is_key(first)
        && !grid.entries[0].text.contains('.')
        && grid.entries.iter().step_by(grid.sides().1).map(|entry| entry.text).all_unique()
    {
        let first = first.clone();
        let unclear = || {
            grid.entries[0].fault(format!(
            "{} may hold the names of the rows or entries: set the option `row_names` to true or false",
            quoted(&first)
        ))
        };
        if options.row_names.ok_or_else(unclear)? {
            grid = root.take_row_names(grid, &first)?;
        }
    }
    let Grid { shape, entries, row_names, column_names, .. } = grid;
    let entries = entries.into_iter().map(|entry| {
        convert(Entry::Text(&entry.content()))
            .map_err(|error| within(place_of(document, entry.offset()), error))
    });
    Ok(Grid { row_names, column_names, ..Grid::new(shape, entries.try_collect()?) })
}
