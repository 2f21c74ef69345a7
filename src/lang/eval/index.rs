//! Indices and slices.

use super::evaluator::Evaluator;
use crate::Result;
use crate::error::require;
use crate::lang::syntax::{At, Expr, ExprKind, Located, Span};
use crate::lang::value::Value;

enum Index {
    One(usize),
    Several(Vec<usize>),
    Slice { start: usize, end: Option<usize> },
}

fn check_index(index: usize, length: usize) -> Result<usize> {
    require!(
        index < length,
        "index {index} is out of range for length {length}; indices start at 0"
    );
    Ok(index)
}

impl Index {
    fn positions(&self, length: usize) -> Result<Vec<usize>> {
        match self {
            Self::One(index) => Ok(vec![check_index(*index, length)?]),
            Self::Several(indices) => {
                indices.iter().map(|&index| check_index(index, length)).collect()
            }
            &Self::Slice { start, end } => {
                let end = end.unwrap_or(length);
                require!(
                    start <= end && end <= length,
                    "the slice {start}..{end} does not fit length {length}"
                );
                Ok((start..end).collect())
            }
        }
    }
}

/// Applies the first index to `length` items, each of which `item` makes.
fn pick(
    (index, span): &(Index, Span),
    length: usize,
    item: impl Fn(usize) -> Located<Value>,
) -> Located<Value> {
    if let Index::One(index) = index {
        return item(check_index(*index, length).at(*span)?);
    }
    Value::try_list(index.positions(length).at(*span)?.into_iter().map(item))
}

fn select(target: &Value, indices: &[(Index, Span)]) -> Located<Value> {
    match (target, indices) {
        (_, []) => Ok(target.clone()),
        (Value::Matrix(matrix), [rows, cols]) => pick(rows, matrix.rows(), |row| {
            pick(cols, matrix.cols(), |col| Ok(target.entry(row, col)))
        }),
        (_, [first, rest @ ..]) => {
            let unindexable = || target.mismatch("a list or a matrix to index");
            let length = target.length().ok_or_else(unindexable).at(first.1)?;
            pick(first, length, |position| select(&target.item(position), rest))
        }
    }
}

impl<'a> Evaluator<'a> {
    fn read_index(&mut self, index: &'a Expr) -> Located<Index> {
        if let ExprKind::Range { start, end, inclusive } = &index.kind {
            let mut position = |end: &'a Option<Box<Expr>>| {
                end.as_deref().map(|end| self.evaluate_as::<usize>(end)).transpose()
            };
            let start = position(start)?.unwrap_or(0);
            return Ok(Index::Slice {
                start,
                end: position(end)?.map(|end| end + usize::from(*inclusive)),
            });
        }
        match self.evaluate(index)? {
            list @ Value::List(_) => list.to().map(Index::Several),
            one => one.to().map(Index::One),
        }
        .at(index.span)
    }

    fn read_indices(&mut self, indices: &'a [Expr]) -> Located<Vec<(Index, Span)>> {
        indices.iter().map(|index| Ok((self.read_index(index)?, index.span))).collect()
    }

    pub(super) fn index(&mut self, target: &'a Expr, indices: &'a [Expr]) -> Located<Value> {
        let (target, mut all) = match &target.kind {
            ExprKind::Index(inner, first) => (self.evaluate(inner)?, self.read_indices(first)?),
            _ => (self.evaluate(target)?, Vec::new()),
        };
        // `M[i][j]` is `M[i, j]`, which need not copy a row.
        let target = if all.iter().all(|(index, _)| matches!(index, Index::One(_))) {
            target
        } else {
            select(&target, &std::mem::take(&mut all))?
        };
        all.extend(self.read_indices(indices)?);
        let selected = select(&target, &all)?;
        self.arithmetic().spend(selected.length().unwrap_or(0) as u64)?;
        Ok(selected)
    }
}
