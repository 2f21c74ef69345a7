//! The audit of a discrete Fourier transform.
//!
//! With the chirp cⱼ = exp(−πij²/n), the transform is yₖ = cₖ Σ xⱼcⱼ c̄ₖ₋ⱼ (Bluestein 1970). That
//! sum is a product of polynomials, which one product of long integers gives exactly. So the only
//! errors come from cutting x, the chirp and their products to a fixed point.

use itertools::Itertools;

use super::blank::{self, Blank};
use super::complex::Complex;
use super::cyclotomic::rational_parts;
use super::disc::{Disc, finite_values};
use super::operand::entries_of;
use crate::audit::array::{Array, Table};
use crate::audit::comparison::Comparison;
use crate::audit::computed::{Computed, Returned};
use crate::audit::entry::Numeric;
use crate::audit::magnitude::root;
use crate::audit::report::Report;
use crate::audit::threshold::Threshold;
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::error::require;
use crate::number::{Enclosure, Integer, integer};
use crate::{Limit, Rational, Real, Result, control};

const LENGTH: Limit = Limit::new("the length of a Fourier transform that is audited", 1 << 20);
/// The binary places of the fixed point. Errors below are in units of the last.
const PLACES: u64 = 128;
/// The further places with which roots of unity are multiplied up.
const GUARD: u64 = 32;

/// Audits the discrete Fourier transform yₖ = Σ xⱼ exp(−2πijk/n), as `numpy.fft.fft` gives it: of
/// any length n, along the last axis, for real or complex x.
///
/// The error ‖y − exact‖₂ / ‖exact‖₂ passes within 4(1 + log₂ n)ε. It is undecided up to nε/4 (at
/// most 2⁻¹⁴), which plain sums can lose.
///
/// ```
/// use calibrex::audit::{Verdict, dft};
///
/// dft([2, 1, 0, 1], [4.0, 2.0, 0.0, 2.0]).check()?;
/// assert_eq!(dft([2, 1, 0, 1], [2.0, 1.0, 0.0, 1.0]).verdict(), Verdict::Fail);
/// # Ok::<(), calibrex::audit::Failure>(())
/// ```
pub fn dft(x: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("dft", |report| {
        let x = report.complex_input("x", x)?;
        let shape = x.re.shape.clone();
        let length = shape.last().copied().unwrap_or(0);
        require!(length > 0, Shape: "x must have at least one entry along its last axis");
        LENGTH.check(length)?;
        let x = entries_of(&x);
        let chirp = chirp(length)?;
        let rows: Vec<_> = x.chunks(length).map(|row| transform(row, &chirp)).try_collect()?;
        let exact = Table { shape, entries: rows.concat() };
        match blank::read("y", &got)? {
            Ok(got) => {
                got.require_shape(&exact.shape)?;
                judge(report, &got, &exact.entries, length)?;
                report.postpone(move || compare(&got, &x, &exact, length));
            }
            Err(blank) => {
                let sum = |row: &[Complex]| row.iter().map(Complex::larger_part).sum::<Rational>();
                let finding =
                    blank.unless_overflow(&x.chunks(length).map(sum).max().unwrap_or_default());
                if let Some(got) = blank.floats.filter(|_| finding.verdict != Verdict::Fail) {
                    report.comparisons.push(compare(&got, &x, &exact, length)?);
                }
                Blank::conclude(report, finding);
            }
        }
        Ok(())
    })
}

fn compare(
    got: &Computed,
    x: &[Complex],
    exact: &Table<Disc>,
    length: usize,
) -> Result<Comparison, Finding> {
    let limit = Threshold::for_transforms(got.precision, length).limit;
    let mut reals = Disc::to_reals(exact);
    for (at, Complex { re, im }) in x.chunks(length).flat_map(rational_parts).enumerate() {
        for (table, part) in std::iter::once(&mut reals.re).chain(&mut reals.im).zip([re, im]) {
            if let Some(part) = part {
                table.entries[at] = part.into();
            }
        }
    }
    Comparison::new(got, reals, Tolerance::normwise(limit))
}

/// Judges each row by its own norm.
fn judge(
    report: &mut Report,
    got: &Computed,
    exact: &[Disc],
    length: usize,
) -> Result<(), Finding> {
    let errors = finite_values("y", got)?.into_iter().zip(exact);
    let errors = errors.map(|(got, exact)| (&got - &exact.centre).squared_modulus()).collect_vec();
    let root_length = root(length.into());
    // Each entry may underflow, and in the long formats so may each term of it.
    let underflows = if got.precision.is_short() { root_length.clone() } else { length.into() };
    let floor = got.precision.smallest_normal() * underflows;
    let of_row = |(errors, exact): (&[Rational], &[Disc])| {
        let norm = root(exact.iter().map(|exact| exact.centre.squared_modulus()).sum());
        let error = root(errors.iter().sum());
        // Twice the radius covers its effect on both norms, and their rounding.
        let slack = Rational::from(2) * &root_length * &exact[0].radius;
        let ends = Enclosure::between((&error - &slack).positive_part(), error + slack);
        ends.map_monotone(|end| end / (&norm).max(&floor))
    };
    let rows = errors.chunks(length).zip(exact.chunks(length)).map(of_row).enumerate();
    let Some((row, error)) = rows.max_by(|a, b| a.1.upper().cmp(b.1.upper())) else {
        return Ok(());
    };
    let threshold = Threshold::for_transforms(got.precision, length);
    let stability = threshold.judge_enclosed("relative error", &error).about("in the 2-norm");
    if stability.verdict != Verdict::Pass {
        let at = (row * length..(row + 1) * length).max_by_key(|&at| &errors[at]).unwrap_or(0);
        let index = got.table.index(at);
        let [got, exact] = [got.text_at(at), exact[at].to_string()];
        report.note(format!("entry {index:?} is furthest off: {got} for {exact}"));
    }
    report.stability = Some(stability);
    // The transform is a multiple of a unitary map, so its error is also its backward error.
    report.backward_error = Some(error.upper().clone().into());
    Ok(())
}

fn to_fixed_point(value: &Rational, places: i64) -> Integer {
    (value * Rational::power_of_two(places)).floor().numer()
}

/// A product in fixed point. Cutting it errs by less than √2.
fn times(a: &Complex<Integer>, b: &Complex<Integer>, places: u64) -> Complex<Integer> {
    (a * b).map(|part| part >> places)
}

/// The first n terms of the chirp, each with an error below 2.
///
/// With the guard places, exp(−πi/n) is off by less than 3, so each of its 2n ≤ 2²¹ powers is off
/// by less than 5 more than the last. That is under 1/2 once the guard is cut off.
fn chirp(length: usize) -> Result<Vec<Complex<Integer>>> {
    let places = PLACES + GUARD;
    let angle = Real::pi() * Real::from(-Rational::ONE / Rational::from(length));
    let fixed = |value: Real| -> Result<Integer> {
        Ok(to_fixed_point(value.try_enclose(places as u32)?.lower(), places as i64))
    };
    let step = Complex { re: fixed(angle.cos()?)?, im: fixed(angle.sin()?)? };
    let one = Complex::real(integer::ONE << places);
    let powers = std::iter::successors(Some(one), |power| Some(times(power, &step, places)));
    let powers = powers.take(2 * length).collect_vec();
    let term = |at: u64| powers[(at * at % (2 * length as u64)) as usize].map(|part| part >> GUARD);
    Ok((0..length as u64).map(term).collect())
}

/// Discs of one radius that hold the transform's entries.
///
/// x is scaled so that |xⱼ| < √2, and cut with an error below √2. A product with the chirp adds
/// 2√2, and cutting it √2. So each of the n terms is off by less than 9, and after the last product
/// their sum is off by less than 16n.
fn transform(x: &[Complex], chirp: &[Complex<Integer>]) -> Result<Vec<Disc>> {
    let length = x.len();
    let largest = x.iter().map(Complex::larger_part).max().unwrap_or_default();
    if largest.is_zero() || length == 1 {
        return Ok(x.iter().cloned().map(Disc::point).collect());
    }
    let places = PLACES as i64 - largest.binary_exponent() - 1;
    let fixed = x.iter().map(|entry| entry.map(|part| to_fixed_point(part, places)));
    let weighted =
        fixed.zip(chirp).map(|(entry, chirp)| times(&entry, chirp, PLACES)).collect_vec();
    let conjugate = |term: &Complex<Integer>| Complex { re: term.re.clone(), im: -&term.im };
    let kernel = chirp[1..].iter().rev().chain(chirp).map(conjugate).collect_vec();

    let slot = 2 * PLACES + u64::from(length.ilog2()) + 4;
    control::poll()?;
    let product = &pack(&weighted, slot) * &pack(&kernel, slot);
    control::poll()?;
    let [_, sums] = split(product, slot * (length as u64 - 1));
    let [sums, _] = split(sums, slot * length as u64);

    let unit = Rational::power_of_two(-places);
    let radius = &unit * Rational::from(16 * length);
    let disc = |(sum, chirp): (Complex<Integer>, _)| {
        let entry = times(&sum, chirp, 2 * PLACES);
        Disc {
            centre: entry.map(|part| Rational::integer(part.clone()) * &unit),
            radius: radius.clone(),
        }
    };
    Ok(unpack(sums, length, slot).into_iter().zip(chirp).map(disc).collect())
}

/// The value at 2^`slot` of the polynomial with these coefficients, lowest first.
fn pack(coefficients: &[Complex<Integer>], slot: u64) -> Complex<Integer> {
    if let [only] = coefficients {
        return only.clone();
    }
    let (low, high) = coefficients.split_at(coefficients.len() / 2);
    &pack(low, slot) + &pack(high, slot).map(|part| part << (slot * low.len() as u64))
}

/// The inverse of [`pack`], for coefficients whose parts are below 2^(`slot` − 2).
fn unpack(value: Complex<Integer>, count: usize, slot: u64) -> Vec<Complex<Integer>> {
    if count == 1 {
        return vec![value];
    }
    let half = count / 2;
    let [low, high] = split(value, slot * half as u64);
    let mut coefficients = unpack(low, half, slot);
    coefficients.append(&mut unpack(high, count - half, slot));
    coefficients
}

/// The low and the high digit in base 2^`bits`, with the low one as near 0 as it can be.
fn split(value: Complex<Integer>, bits: u64) -> [Complex<Integer>; 2] {
    let high = value.map(|part| ((part >> (bits - 1)) + integer::ONE) >> 1);
    [&value - &high.map(|part| part << bits), high]
}
