//! Linear systems of traced numbers.

use super::traced::Traced;
use crate::{Error, Result};

/// The solution of a square system, for each row of the matrix with its right-hand sides appended.
///
/// A pivot that is not 0 at the point is not 0 around it, so its choice is no branch.
pub(crate) fn solve(mut rows: Vec<Vec<Traced>>) -> Result<Vec<Vec<Traced>>> {
    let size = rows.len();
    for col in 0..size {
        let mut pivots = (col..size).map(|row| {
            let entry = rows[row][col].known().value?;
            let entry =
                entry.finite().ok_or_else(|| Error::Invalid("an entry is infinite".into()))?;
            Ok(entry.sign()?.is_ne().then_some(row))
        });
        let pivot = pivots.find_map(Result::<_>::transpose).transpose()?;
        let singular = "`solve` has slopes only where the matrix is invertible";
        rows.swap(col, pivot.ok_or_else(|| Error::Undecided(singular.into()))?);
        let scaled: Vec<Traced> = rows[col].iter().map(|entry| entry / rows[col][col]).collect();
        for row in &mut rows {
            let factor = row[col];
            row.iter_mut()
                .zip(&scaled)
                .skip(col)
                .for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        rows[col] = scaled;
    }
    Ok(rows.into_iter().map(|row| row[size..].to_vec()).collect())
}
