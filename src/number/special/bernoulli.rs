//! The coefficients of Stirling's series, which are computed once and kept.

use std::sync::{PoisonError, RwLock};

use super::working::Working;
use crate::number::{Integer, Rational, integer};
use crate::{Result, control};

struct Table {
    coefficients: Vec<Rational>,
    /// The last column in the triangle of Brent and Harvey (2011). It ends with a tangent number.
    column: Vec<Integer>,
}

impl Table {
    /// Adds the next coefficient. With Tₖ the k-th tangent number, 1, 2, 16, 272, …,
    /// B₂ₖ = (−1)ᵏ⁻¹ 2k Tₖ / (4ᵏ (4ᵏ − 1)).
    fn extend(&mut self) {
        let k = self.column.len() + 1;
        let mut above = if k == 1 { integer::ONE } else { integer::ZERO };
        for (entry, distance) in self.column.iter_mut().zip((1..k).rev()) {
            *entry *= Integer::from(distance);
            integer::add_product(entry, &above, &Integer::from(distance + 2));
            above.clone_from(entry);
        }
        let tangent = if k == 1 { above } else { above << 1_u32 };
        let power = integer::ONE << (2 * k);
        let divisor = Integer::from(2 * k - 1) * (&power - integer::ONE) * power;
        let size = Rational::ratio(tangent.clone(), divisor);
        self.coefficients.push(if k % 2 == 1 { size } else { -size });
        self.column.push(tangent);
    }
}

/// B₂ₖ / (2k (2k − 1)), for k ≥ 1: that is 1/12, −1/360, 1/1260, …
pub(super) fn stirling_coefficient(k: usize, bits: u64) -> Result<Working> {
    static TABLE: RwLock<Table> =
        RwLock::new(Table { coefficients: Vec::new(), column: Vec::new() });
    loop {
        let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(coefficient) = table.coefficients.get(k - 1) {
            return Ok(Working::rational(coefficient, bits));
        }
        drop(table);
        control::poll()?;
        TABLE.write().unwrap_or_else(PoisonError::into_inner).extend();
    }
}
