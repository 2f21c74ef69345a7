//! One eigenvalue of a symmetric integer matrix, from a vector that is refined on exact residuals.
//!
//! For any x, let ρ = xᵀAx / xᵀx and ε = ‖Ax − ρx‖ / ‖x‖. Some eigenvalue is within ε of ρ. If all
//! others are at least δ > ε from ρ, it is within ε²/δ (Parlett 1998, theorems 4.5.1 and 11.7.1).

use itertools::{Itertools, zip_eq};

use crate::linalg::IntMatrix;
use crate::linalg::jacobi::{Triplet, decompose, dot};
use crate::number::{Enclosure, Integer, integer};
use crate::{Error, Rational, Result, control};

/// A guess, and each correction of it, is rounded to so many bits.
const STEP_BITS: i32 = 52;
const MOST_STEPS: usize = 5;

/// Singular values that differ by less than this share of the largest are taken for one.
const CLOSE: f64 = 1.0 / (1_u64 << 42) as f64;

/// A matrix, with its eigenvalues and eigenvectors in floats.
pub(super) struct Guess {
    pub(super) matrix: IntMatrix,
    /// What the floats count.
    pub(super) unit: Integer,
    /// Largest first.
    pub(super) pairs: Vec<(f64, Vec<f64>)>,
    /// For each pair but the last, whether floats cannot tell its value from the next.
    pub(super) is_close: Vec<bool>,
}

/// The singular triplets of the matrix whose columns are these rows, each plus `shift` times its
/// column of the identity. The largest comes first.
fn triplets(entries: &[f64], length: usize, shift: f64) -> Result<Vec<Triplet>> {
    let mut columns = entries.chunks(length).map(<[f64]>::to_vec).collect_vec();
    columns.iter_mut().enumerate().for_each(|(at, column)| column[at] += shift);
    Ok(decompose(columns)?.into_iter().sorted_by(|a, b| b.value.total_cmp(&a.value)).collect())
}

impl Guess {
    /// If the matrix is a multiple of BBᵀ, the wide `factor` B tells small eigenvalues apart far better.
    pub(super) fn new(matrix: &IntMatrix, factor: Option<&IntMatrix>) -> Result<Self> {
        let scaled = |matrix: &IntMatrix| matrix.approximate(&(integer::ONE << matrix.bits()));
        let entries = scaled(matrix);
        let side = matrix.cols();
        let (found, values): (_, Vec<f64>) = if let Some(factor) = factor {
            let found = triplets(&scaled(factor), factor.cols(), 0.0)?;
            let squares = found.iter().map(|triplet| triplet.value.powi(2)).collect_vec();
            let multiple =
                entries.iter().step_by(side + 1).sum::<f64>() / squares.iter().sum::<f64>();
            (found, squares.iter().map(|square| square * multiple).collect())
        } else {
            // After this shift, the singular vectors are the eigenvectors.
            let shift = 1.25 * dot(&entries, &entries).sqrt();
            let found = triplets(&entries, side, shift)?;
            let values = found.iter().map(|triplet| triplet.value - shift).collect();
            (found, values)
        };
        let gaps = found.iter().tuple_windows().map(|(above, below)| above.value - below.value);
        let is_close = gaps.map(|gap| gap < found[0].value * CLOSE).collect();
        let pairs = zip_eq(values, found).map(|(value, triplet)| (value, triplet.right)).collect();
        Ok(Self { matrix: matrix.clone(), unit: integer::ONE << matrix.bits(), pairs, is_close })
    }

    /// What a float of the guess stands for.
    pub(super) fn exact(&self, value: f64) -> Result<Rational> {
        Ok(Rational::try_from(value)? * Rational::integer(self.unit.clone()))
    }
}

fn stalls() -> Error {
    Error::Undecided("an eigenvalue is too close to another to refine".into())
}

fn whole(values: impl IntoIterator<Item = f64>, places: i32) -> Vec<Integer> {
    let factor = 2_f64.powi(places);
    values.into_iter().map(|value| ((value * factor) as i64).into()).collect()
}

/// A vector near one eigenvector.
pub(super) struct Quotient {
    /// Which of the guess's pairs it is near.
    place: usize,
    vector: Vec<Integer>,
    image: Vec<Integer>,
    /// ρ.
    value: Rational,
    /// ε².
    squared_radius: Rational,
}

impl Quotient {
    /// It is refined until its interval is well clear of the other guesses.
    pub(super) fn new(guess: &Guess, place: usize) -> Result<Self> {
        let vector = whole(guess.pairs[place].1.iter().copied(), STEP_BITS);
        let image = Self::image(guess, &vector)?;
        let mut quotient = Self::of(place, vector, image);
        let around = &guess.pairs[place.saturating_sub(1)..guess.pairs.len().min(place + 2)];
        let gaps = around.iter().tuple_windows().map(|(above, below)| above.0 - below.0);
        let room = guess.exact(gaps.fold(1.0, f64::min) / 4.0)?.square();
        while quotient.squared_radius > room {
            quotient = quotient.corrected(guess)?;
        }
        Ok(quotient)
    }

    fn image(guess: &Guess, vector: &[Integer]) -> Result<Vec<Integer>> {
        control::poll()?;
        let row = IntMatrix::new(1, vector.len(), vector.to_vec());
        Ok(row.times_transposed(&guess.matrix)?.row(0))
    }

    fn of(place: usize, vector: Vec<Integer>, image: Vec<Integer>) -> Self {
        let squared_length = integer::dot(&vector, &vector);
        let value = Rational::ratio(integer::dot(&vector, &image), squared_length.clone());
        let squared_radius =
            Rational::ratio(integer::dot(&image, &image), squared_length) - value.square();
        Self { place, vector, image, value, squared_radius }
    }

    fn around(&self, radius: &Rational) -> Enclosure {
        Enclosure::between(&self.value - radius, &self.value + radius)
    }

    /// It holds some eigenvalue.
    pub(super) fn interval(&self) -> Enclosure {
        self.around(Enclosure::point(self.squared_radius.clone()).sqrt(16).upper())
    }

    /// Encloses the only eigenvalue that lies strictly inside `room`, to at most this width.
    pub(super) fn enclose(
        &mut self,
        guess: &Guess,
        room: &Enclosure,
        width: &Rational,
    ) -> Result<Enclosure> {
        loop {
            let gap = (&self.value - room.lower()).min(room.upper() - &self.value);
            if gap.is_positive() && self.squared_radius < gap.square() {
                let radius = &self.squared_radius / gap;
                if &radius + &radius <= *width {
                    return Ok(self.around(&radius));
                }
            }
            *self = self.corrected(guess)?;
        }
    }

    /// With a sixteenth of the residual. Where the values have very different sizes, a step along a
    /// small one's vector can leave a residual along a large one's, which only the next step removes.
    fn corrected(&self, guess: &Guess) -> Result<Self> {
        let mut next = self.stepped(guess)?;
        for _ in 0..MOST_STEPS {
            if &next.squared_radius * Rational::from(256) < self.squared_radius {
                return Ok(next);
            }
            next = next.stepped(guess)?;
        }
        Err(stalls())
    }

    /// One step of Newton's method, in which the guess stands in for the inverse of A − ρI.
    fn stepped(&self, guess: &Guess) -> Result<Self> {
        let [numerator, denominator] = [self.value.numer(), self.value.denom()];
        let residual =
            zip_eq(&self.image, &self.vector).map(|(y, x)| y * &denominator - x * &numerator);
        let residual = residual.collect_vec();
        let length = residual.iter().map(integer::bits).max().unwrap_or(0);
        let scale = integer::ONE << length;
        let residual =
            residual.iter().map(|entry| integer::approximate_ratio(entry, &scale)).collect_vec();

        // The step is this, times 2^`exponent`.
        let denominator_bits = integer::bits(&denominator);
        let exponent = length as i64 - denominator_bits as i64 - guess.matrix.bits() as i64;
        let leading = integer::approximate_ratio(&denominator, &(integer::ONE << denominator_bits));
        let own = guess.pairs[self.place].0;
        let mut step = vec![0.0; residual.len()];
        for (_, (value, vector)) in
            guess.pairs.iter().enumerate().filter(|(at, _)| *at != self.place)
        {
            let factor = dot(vector, &residual) / ((own - value) * leading);
            zip_eq(&mut step, vector).for_each(|(step, entry)| *step += factor * entry);
        }
        let largest = step.iter().fold(0.0, |largest: f64, entry| largest.max(entry.abs()));
        if !largest.is_normal() {
            return Err(stalls());
        }
        let places = STEP_BITS - 1 - largest.log2().floor() as i32;
        let shift = i64::from(places) - exponent;
        let [of_old, of_new] = [shift.max(0), shift.min(0)].map(i64::unsigned_abs);
        let step = whole(step, places);
        let added = |old: &[Integer], new: &[Integer]| {
            zip_eq(old, new).map(|(old, new)| (old << of_old) + (new << of_new)).collect()
        };
        let image = added(&self.image, &Self::image(guess, &step)?);
        Ok(Self::of(self.place, added(&self.vector, &step), image))
    }
}
