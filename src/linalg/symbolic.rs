//! The determinant of entries that may be symbols or traced. It divides by no entry, so no case has
//! to be split.

use itertools::Itertools;

use crate::error::require;
use crate::number::Field;
use crate::{Rational, Result, control};

fn dot<N: Field>(a: impl IntoIterator<Item = N>, b: &[N]) -> Result<N> {
    control::poll()?;
    Ok(N::total(a.into_iter().zip_eq(b).map(|(a, b)| a * b.clone())))
}

/// The determinant, by the Faddeev–LeVerrier recurrence.
pub(crate) fn determinant_of_symbols<N: Field>(rows: &[Vec<N>]) -> Result<N> {
    let size = rows.len();
    require!(rows.iter().all(|row| row.len() == size), Shape: "a determinant needs a square matrix");
    let unit = |col: usize| (0..size).map(|row| N::constant((row == col).into())).collect_vec();
    // By columns. After the last step but one it is the adjugate.
    let mut adjugate = (0..size).map(unit).collect_vec();
    let mut coefficient = N::constant(1);
    for step in 1..=size {
        let times_matrix =
            |column: &Vec<N>| rows.iter().map(|row| dot(row.iter().cloned(), column)).collect();
        let product: Vec<Vec<N>> = adjugate.iter().map(times_matrix).collect::<Result<_>>()?;
        let trace = N::total((0..size).map(|at| product[at][at].clone()));
        coefficient = trace.divide(&Rational::from(step).into())?;
        for (col, row) in itertools::iproduct!(0..size, 0..size) {
            let diagonal = if row == col { coefficient.clone() } else { N::constant(0) };
            adjugate[col][row] = diagonal - product[col][row].clone();
        }
    }
    Ok(coefficient)
}
