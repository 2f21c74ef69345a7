//! The geometry in floats, scaled so that the entries of a pair's problem are about 1.

use multiversion::multiversion;

use crate::calibration::geometry::Geometry;
use crate::number::{Integer, integer};
use crate::{Rational, Result, control};

/// A matrix of floats, by rows.
pub(super) struct Rows {
    entries: Vec<f64>,
    cols: usize,
}

impl Rows {
    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.cols..][..self.cols]
    }

    /// Σ weight · row.
    pub(super) fn combine(&self, weights: &[f64]) -> Vec<f64> {
        let mut total = vec![0.0; self.cols];
        for (row, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
            add_multiple(&mut total, weight, self.row(row));
        }
        total
    }

    fn scaled(mut self, factor: f64) -> Self {
        self.entries.iter_mut().for_each(|entry| *entry *= factor);
        self
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn add_multiple(total: &mut [f64], factor: f64, other: &[f64]) {
    for (total, other) in total.iter_mut().zip(other) {
        *total += factor * other;
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(in crate::calibration::quadratic) struct Sketch {
    /// The numerator of the loss that counts as 1.
    pub(super) loss_unit: Integer,
    pub(super) basis: Rows,
    pub(super) basis_transposed: Rows,
    /// G⁻¹, over the largest diagonal entry of P.
    pub(super) inverse_gram: Rows,
    /// The diagonal of P, on the same scale.
    pub(super) leverages: Vec<f64>,
    pub(super) projected_loss: Rows,
}

impl Sketch {
    pub(in crate::calibration::quadratic) fn new(geometry: &Geometry) -> Result<Self> {
        let (k, m, d) = (geometry.predictions(), geometry.labels(), geometry.rank());
        let basis_unit = integer::ONE << geometry.basis.bits();
        let loss_unit = integer::ONE << geometry.loss.numerators().bits();
        let basis = Rows { entries: geometry.basis.approximate(&basis_unit), cols: d };
        let basis_transposed =
            Rows { entries: geometry.basis_transposed.approximate(&basis_unit), cols: k };
        let to_unit_loss =
            Rational::ratio(geometry.loss.denominator() * &basis_unit, loss_unit.clone());
        let projected_loss = geometry.projected_loss.scale(&to_unit_loss).approximate();
        let inverse_gram = geometry.inverse_gram.scale(&Rational::integer(basis_unit).square());
        let inverse_gram = Rows { entries: inverse_gram.approximate(), cols: d };

        let leverage = |row| {
            control::poll().map(|()| dot(basis.row(row), &inverse_gram.combine(basis.row(row))))
        };
        let leverages: Vec<f64> = (0..k).map(leverage).collect::<Result<_>>()?;
        let largest = leverages.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        Ok(Self {
            loss_unit,
            basis,
            basis_transposed,
            inverse_gram: inverse_gram.scaled(1.0 / largest),
            leverages: leverages.into_iter().map(|leverage| leverage / largest).collect(),
            projected_loss: Rows { entries: projected_loss, cols: m },
        })
    }
}
