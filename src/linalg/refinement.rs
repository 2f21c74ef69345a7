//! The solution of a large regular system to any number of digits, without its fractions, which
//! have tens of thousands. An inverse in floats corrects a guess, and the exact residual bounds its
//! error.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::{Itertools, izip};

use super::doubles::exponent_above;
use super::near_inverse::NearInverse;
use super::product::{DIGIT_BITS, Digits};
use super::{IntMatrix, Matrix};
use crate::number::doubles::power_of_two;
use crate::number::{Enclosure, Integer, integer};
use crate::{Rational, Real, Result};

/// A correction is rounded to two digits.
const CORRECTION_BITS: i64 = 2 * DIGIT_BITS as i64 - 1;
/// An unknown that may be a fraction this short, times a power of two, is left to exact solving.
const SIMPLE_BITS: u64 = 56;
/// With this many bits, an unknown that is no such fraction seldom looks like one.
const FIRST_BITS: u64 = 2 * SIMPLE_BITS + 48;
/// An unknown that is still short of them when the largest has this many may be zero.
const MOST_FIRST_BITS: u64 = 2 * FIRST_BITS;

/// A square matrix that an inverse in floats has proved regular.
///
/// With N its numerators, that inverse is of M, where Mᵢⱼ = Nᵢⱼ · 2^(`lifts`ⱼ − `drops`ᵢ).
pub(crate) struct Regular {
    numerators: Digits,
    denominator: Integer,
    drops: Vec<i64>,
    lifts: Vec<i64>,
    near: NearInverse,
    /// M⁻¹ maps a vector with entries below 1 to one with entries below 2^`gain`.
    gain: i64,
}

/// The solution of Ny = c is about `guess` / 2^`places`.
struct Column {
    guess: Vec<Integer>,
    places: i64,
    /// c · 2^`places` − N · `guess`.
    residual: Vec<Integer>,
    /// The error of `guess`ⱼ is at most 2^(`radius` + `lifts`ⱼ). There is none if it is exact.
    radius: Option<i64>,
}

impl Regular {
    /// `None` if the matrix is singular or too near it, or its entries are too long for doubles.
    pub(crate) fn prove(matrix: &Matrix) -> Result<Option<Arc<Self>>> {
        matrix.check_elimination()?;
        let Some(mut scaled) = matrix.numerators().to_doubles() else { return Ok(None) };
        let mut largest = vec![0.0_f64; matrix.cols()];
        let drop_row = |row: &mut [f64]| {
            let exponent = exponent_above(&*row);
            let unit = power_of_two(-exponent);
            for (entry, largest) in row.iter_mut().zip(&mut largest) {
                *entry *= unit;
                *largest = largest.max(entry.abs());
            }
            exponent
        };
        let drops = scaled.rows_mut().map(drop_row).collect();
        let lifts = largest.iter().map(|largest| -exponent_above([largest])).collect_vec();
        let units = lifts.iter().map(|&lift| power_of_two(lift)).collect_vec();
        for row in scaled.rows_mut() {
            row.iter_mut().zip(&units).for_each(|(entry, unit)| *entry *= unit);
        }
        let Some(near) = NearInverse::of(&scaled, 0.0)? else { return Ok(None) };
        // Such a vector is shorter than √n. The factor 2 covers the defect and all rounding.
        let gain =
            exponent_above([&(2.0 * near.inverse.frobenius() * (units.len() as f64).sqrt())]);
        let numerators = Digits::new(matrix.numerators());
        let denominator = matrix.denominator().clone();
        Ok(Some(Arc::new(Self { numerators, denominator, drops, lifts, near, gain })))
    }

    /// One column of A⁻¹B. `None` if an unknown may be zero, a float or a short fraction: enclosures
    /// could never tell that it equals another number.
    pub(crate) fn solve(self: &Arc<Self>, b: &Matrix, col: usize) -> Result<Option<Vec<Real>>> {
        let side = b.rows();
        let residual = (0..side).map(|row| b.numerators().get(row, col)).collect_vec();
        let radius = self.radius(&residual);
        let mut column = Column { guess: vec![integer::ZERO; side], places: 0, residual, radius };
        while (0..side).any(|at| self.good_bits(&column, at) < FIRST_BITS) {
            if (0..side).any(|at| self.good_bits(&column, at) >= MOST_FIRST_BITS) {
                return Ok(None);
            }
            self.correct(&mut column)?;
        }
        let scale = Rational::ratio(self.denominator.clone(), b.denominator().clone());
        if (0..side).any(|at| may_be_simple(&self.enclose(&column, at, FIRST_BITS, &scale))) {
            return Ok(None);
        }
        let shared = Arc::new((Arc::clone(self), Mutex::new(column), scale));
        let unknown = |at: usize| {
            let shared = Arc::clone(&shared);
            Real::refinable(move |bits| {
                let (matrix, column, scale) = &*shared;
                let mut column = column.lock().unwrap_or_else(PoisonError::into_inner);
                while matrix.good_bits(&column, at) < bits {
                    matrix.correct(&mut column)?;
                }
                Ok(matrix.enclose(&column, at, bits, scale))
            })
        };
        Ok(Some((0..side).map(unknown).collect()))
    }

    /// The error is N⁻¹ · `residual`, so this is the gain plus the exponent of the scaled residual.
    fn radius(&self, residual: &[Integer]) -> Option<i64> {
        let rows = residual.iter().zip(&self.drops).filter(|(entry, _)| **entry != 0);
        rows.map(|(entry, drop)| integer::bits(entry) as i64 - drop + self.gain).max()
    }

    /// About how many leading bits of an unknown are known.
    fn good_bits(&self, column: &Column, at: usize) -> u64 {
        let Some(radius) = column.radius else { return u64::MAX };
        let doubtful = (radius + self.lifts[at]).max(0) as u64;
        integer::bits(&column.guess[at]).saturating_sub(doubtful)
    }

    /// Encloses an unknown times `scale`, with ends of about so many bits.
    fn enclose(&self, column: &Column, at: usize, bits: u64, scale: &Rational) -> Enclosure {
        let guess = &column.guess[at];
        let Some(radius) = column.radius else {
            let unit = Rational::power_of_two(-column.places) * scale;
            return Enclosure::point(Rational::integer(guess.clone()) * unit);
        };
        let doubtful = (radius + self.lifts[at]).max(0) as u64;
        let dropped = doubtful.max(integer::bits(guess).saturating_sub(bits));
        // The error is at most one unit of what is kept, and rounding down loses less than another.
        let kept = guess >> dropped;
        let unit = Rational::power_of_two(dropped as i64 - column.places) * scale;
        let end = |offset: i32| Rational::integer(&kept + Integer::from(offset)) * &unit;
        Enclosure::between(end(-1), end(2))
    }

    /// One step of iterative refinement. It leaves under half of the error, since its own rounding is
    /// less than what the defect allows for. A stop leaves the column as it was.
    fn correct(&self, column: &mut Column) -> Result<()> {
        let Some(radius) = column.radius else { return Ok(()) };
        let exponent = radius - self.gain;
        let scaled = column.residual.iter().zip(&self.drops).map(|(entry, drop)| {
            integer::approximate_ratio(entry, &(integer::ONE << (drop + exponent).max(0)))
        });
        let step = self.near.inverse.apply(&scaled.collect_vec());
        let step_places = CORRECTION_BITS - exponent_above(&step);
        let unit = power_of_two(step_places);
        let step = step.iter().zip(&self.lifts);
        let step = step.map(|(entry, &lift)| Integer::from((entry * unit) as i64) << lift);
        let step = IntMatrix::new(1, self.lifts.len(), step.collect());
        let image = self.numerators.times_transposed(&Digits::new(&step))?.into_entries();

        let [added_places, shift] =
            [step_places - exponent, exponent - step_places].map(|x| x.max(0));
        let unknowns = izip!(&mut column.guess, &mut column.residual, step.into_entries(), image);
        for (guess, residual, step, image) in unknowns {
            *guess <<= added_places;
            *guess += step << shift;
            *residual <<= added_places;
            *residual -= image << shift;
        }
        column.places += added_places;
        column.radius = self.radius(&column.residual);
        Ok(())
    }
}

/// Whether an enclosure is a point, or holds a short fraction times a power of two.
fn may_be_simple(enclosure: &Enclosure) -> bool {
    let [lower, upper] = [enclosure.lower(), enclosure.upper()];
    if lower == upper || lower.sign() != upper.sign() {
        return true;
    }
    let unit = Rational::power_of_two(-lower.binary_exponent());
    Rational::simplest_between(&(lower * &unit), &(upper * &unit)).bits() <= SIMPLE_BITS
}
