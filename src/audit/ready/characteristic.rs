//! The characteristic polynomial and the determinant of a real or complex matrix.

use super::complex::Complex;
use super::operand::Operand;
use crate::number::Parts;
use crate::{Matrix, Rational, Result, spectrum};

/// Up to this side³ × bits, the polynomial and its zeros take a few seconds.
const AFFORDABLE_STEPS: u64 = 100_000_000;

pub(super) fn is_affordable(a: &Operand) -> bool {
    let bits = a.iter().map(Matrix::bits).max().unwrap_or(0).max(32) * a.copies() as u64;
    (a.rows() as u64).saturating_pow(3).saturating_mul(bits) <= AFFORDABLE_STEPS
}

/// det(xI − A), lowest power first.
pub(super) fn characteristic_polynomial(a: &Operand) -> Result<Vec<Complex>> {
    let (numerators, denominator) = a.numerators();
    let terms = spectrum::characteristic_terms(numerators.as_ref())?;
    let unit = Rational::ONE / Rational::integer(denominator);
    let term = |power: usize| {
        let integer = terms.as_ref().map(|part| Rational::integer(part[power].clone()));
        Ok(Complex::from(integer).scale(&unit.pow((a.rows() - power) as i64)?))
    };
    (0..=a.rows()).map(term).collect()
}

pub(super) fn determinant(a: &Operand) -> Result<Parts<Rational>> {
    if !a.is_complex() {
        return a.re.det().map(Parts::real);
    }
    a.side()?;
    let Complex { re, im } = characteristic_polynomial(&a.scale(&-Rational::ONE))?.swap_remove(0);
    Ok(Parts::complex(re, im))
}
