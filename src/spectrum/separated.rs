//! The spectrum of a large matrix, where floats tell its eigenvalues apart.
//!
//! Each guess gives an interval that holds an eigenvalue, or an integer whose multiplicity a rank
//! confirms. If these are disjoint and add up to the side, each interval holds just one.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;

use super::rayleigh::{Guess, Quotient};
use super::roots::Spectrum;
use crate::linalg::IntMatrix;
use crate::number::Enclosure;
use crate::{Error, Limit, Matrix, Rational, Real, Result, control};

const SIDE: Limit = Limit::new("the side of a matrix whose eigenvalues are needed", 1000);
/// Past so many bits in an entry, or so much of side³ × bits², refinement would take minutes.
const MOST_BITS: u64 = 4096;
const MOST_WORK: u128 = 50_000_000_000_000;

/// Eigenvalues are first enclosed to so many binary places, to tell that they have no exact form.
const FIRST_PLACES: i64 = 56;

enum Eigenvalue {
    /// With its multiplicity.
    Whole(Rational, usize),
    Simple(Quotient),
}

impl Eigenvalue {
    fn interval(&self) -> Enclosure {
        match self {
            Self::Whole(value, _) => Enclosure::point(value.clone()),
            Self::Simple(quotient) => quotient.interval(),
        }
    }
}

fn multiplicity(matrix: &IntMatrix, value: &Rational) -> Result<usize> {
    let shift = Matrix::identity(matrix.rows())?.try_scale(value)?;
    Ok(matrix.rows() - Matrix::from(matrix.clone()).minus(&shift)?.rank()?)
}

/// What these neighbouring guesses stand for.
fn identify(guess: &Guess, places: &[usize]) -> Result<Option<Eigenvalue>> {
    if let [place] = places {
        return Quotient::new(guess, *place).map(|quotient| Some(Eigenvalue::Simple(quotient)));
    }
    // Long entries leave the floats too rough to name any integer but 0.
    let nearest = (guess.exact(guess.pairs[places[0]].0)? + Rational::new(1, 2)).floor();
    for value in [Rational::ZERO, nearest].into_iter().dedup() {
        let is_near =
            (value.clone() - guess.exact(guess.pairs[places[0]].0)?).abs() <= guess.exact(1e-9)?;
        if is_near && multiplicity(&guess.matrix, &value)? == places.len() {
            return Ok(Some(Eigenvalue::Whole(value, places.len())));
        }
    }
    Ok(None)
}

/// Whether two of the numbers may add up to an integer, as the roots of one quadratic do.
fn may_be_conjugate(enclosures: &[&Enclosure]) -> bool {
    let places = Rational::power_of_two(FIRST_PLACES - 8);
    let fraction = |enclosure: &&Enclosure| {
        let lower = enclosure.lower();
        ((lower - lower.floor()) * &places).floor().to_i64().expect("it is below 2⁴⁸")
    };
    let modulus = 1 << (FIRST_PLACES - 8);
    let fractions = enclosures.iter().map(fraction).collect_vec();
    fractions.into_iter().array_combinations().any(|[a, b]| (a + b + 3) % modulus <= 3)
}

/// The distinct eigenvalues, times a positive `unit`. `None` if some are too close for floats without
/// being one integer, or if some may be quadratic irrationals.
pub(super) fn separated(
    matrix: &IntMatrix,
    factor: Option<&IntMatrix>,
    unit: &Rational,
) -> Result<Option<Spectrum>> {
    SIDE.check(matrix.rows())?;
    if matrix.bits() > MOST_BITS
        || (matrix.rows() as u128).pow(3) * u128::from(matrix.bits()).pow(2) > MOST_WORK
    {
        return Ok(None);
    }
    match confirmed(Guess::new(matrix, factor)?.into(), unit) {
        Err(Error::Undecided(_)) => Ok(None),
        other => other,
    }
}

fn confirmed(guess: Arc<Guess>, unit: &Rational) -> Result<Option<Spectrum>> {
    let matrix = &guess.matrix;
    let places = Vec::from_iter(0..matrix.rows());
    let clusters = places.chunk_by(|&above, _| guess.is_close[above]).collect_vec();
    let found = clusters.par_iter().map(|places| identify(&guess, places));
    let Some(found) = found.collect::<Result<Option<Vec<_>>>>()? else { return Ok(None) };
    let intervals = found.iter().map(Eigenvalue::interval).collect_vec();
    if !intervals.iter().tuple_windows().all(|(above, below)| above.lower() > below.upper()) {
        return Ok(None);
    }

    let beyond = Rational::integer(guess.unit.clone()) * Rational::from(2 * matrix.rows());
    let room_of = |at: usize| {
        let below = intervals.get(at + 1).map_or(-&beyond, |below| below.upper().clone());
        let above = at.checked_sub(1).map_or(&beyond, |above| intervals[above].lower());
        Enclosure::between(below, above.clone())
    };
    let describe = |(at, eigenvalue): (usize, Eigenvalue)| {
        control::poll()?;
        let mut quotient = match eigenvalue {
            Eigenvalue::Whole(value, count) => {
                return Ok((Some(((value * unit).into(), count)), None));
            }
            Eigenvalue::Simple(quotient) => quotient,
        };
        let room = room_of(at);
        let first = quotient.enclose(&guess, &room, &Rational::power_of_two(-FIRST_PLACES))?;
        let whole = first.upper().floor();
        if first.contains(&whole) {
            let holds = multiplicity(matrix, &whole)? == 1 && intervals[at].contains(&whole);
            return Ok((holds.then(|| ((whole * unit).into(), 1)), None));
        }
        let size = first.lower().abs().min(first.upper().abs());
        let (guess, unit, quotient) = (guess.clone(), unit.clone(), Mutex::new(quotient));
        let value = Real::refinable(move |bits| {
            let mut quotient = quotient.lock().unwrap_or_else(PoisonError::into_inner);
            let width = &size * Rational::power_of_two(-(bits as i64));
            let enclosure = quotient.enclose(&guess, &room, &width)?;
            Ok(enclosure.map_monotone(|end| end * &unit).round_outward(bits + 2))
        });
        Ok((Some((value, 1)), Some(first)))
    };
    let described: Result<Vec<_>> = found.into_par_iter().enumerate().map(describe).collect();
    let (values, irrational): (Vec<_>, Vec<_>) = described?.into_iter().unzip();
    if may_be_conjugate(&irrational.iter().flatten().collect_vec()) {
        return Ok(None);
    }
    Ok(values.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Integer;
    use crate::spectrum::by_polynomial;

    #[test]
    fn the_values_are_the_roots_of_the_characteristic_polynomial() {
        let mut random = fastrand::Rng::with_seed(3);
        let unit = Rational::new(1, 3);
        for (side, rank, bits, shift) in
            [(7, 7, 3, 0), (12, 12, 55, 0), (12, 5, 55, 0), (9, 4, 4, -7), (9, 8, 9, 5)]
        {
            let entries = (0..side * rank).map(|_| random.i64(-(1 << bits)..1 << bits).into());
            let factor = IntMatrix::new(side, rank, entries.collect());
            let gram = Matrix::from(factor.times_transposed(&factor).unwrap());
            let matrix = gram.plus(&Matrix::identity(side).unwrap().scale(&shift.into())).unwrap();
            let describe = |spectrum: Spectrum| {
                let row = |(value, count): (Real, usize)| {
                    (value.to_decimal(120).unwrap(), value.as_surd().cloned(), count)
                };
                spectrum.into_iter().map(row).collect_vec()
            };
            let found = separated(
                matrix.numerators(),
                (shift == 0).then_some(&factor).filter(|_| rank == side),
                &unit,
            )
            .unwrap()
            .unwrap();
            assert_eq!(
                describe(found),
                describe(by_polynomial(matrix.numerators(), &unit).unwrap())
            );
        }
    }

    #[test]
    fn a_factor_tells_tiny_values_apart() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut square = |step: usize| {
            let entry = |at: usize| Integer::from(random.i64(-999..1000)) << (at % 10 * step);
            IntMatrix::new(10, 10, (0..100).map(entry).collect())
        };
        let factor = square(3).times(&square(0)).unwrap();
        let gram = factor.times_transposed(&factor).unwrap();
        let digits = |spectrum: Spectrum| {
            Vec::from_iter(spectrum.iter().map(|(value, _)| value.to_decimal(50)))
        };
        assert!(separated(&gram, None, &Rational::ONE).unwrap().is_none());
        let found = separated(&gram, Some(&factor), &Rational::ONE).unwrap().unwrap();
        assert_eq!(digits(found), digits(by_polynomial(&gram, &Rational::ONE).unwrap()));
    }

    #[test]
    fn a_matrix_with_graded_columns_is_separated() {
        let mut random = fastrand::Rng::with_seed(5);
        let entry = |at: usize| Integer::from(random.i64(-999_999..1_000_000)) << (at % 60 / 2);
        let factor = IntMatrix::new(60, 60, (0..3600).map(entry).collect());
        let gram = factor.times_transposed(&factor).unwrap();
        let found = separated(&gram, Some(&factor), &Rational::ONE).unwrap().unwrap();
        let product = found.into_iter().map(|(value, _)| value).reduce(|a, b| a * b).unwrap();
        let determinant = Real::from(Matrix::from(gram).det().unwrap());
        assert_eq!(product.to_decimal(40), determinant.to_decimal(40));
    }

    #[test]
    fn quadratic_and_repeated_irrationals_are_left_to_the_polynomial() {
        let twice = [[1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 1], [0, 0, 1, 0]];
        for matrix in [Matrix::from_rows([[1, 1], [1, 0]]), Matrix::from_rows(twice)] {
            assert!(
                separated(matrix.unwrap().numerators(), None, &Rational::ONE).unwrap().is_none()
            );
        }
    }
}
