//! All the complex zeros of a polynomial, each in a disc that certainly holds it.
//!
//! Aberth's iteration (1973) guesses the zeros of each square-free factor. A polynomial of degree n
//! has a zero within n|p(z)/p′(z)| of any z, so n such discs that are apart hold one each.

use itertools::Itertools;

use super::complex::Complex;
use super::disc::Disc;
use super::wide::{Wide, over_power_of_two};
use crate::audit::array::Table;
use crate::number::{Integer, Parts, integer};
use crate::poly::{Univariate, Work};
use crate::{Error, Rational, Real, Result, control};

/// A disc is at least this many bits smaller than its zero.
const DISC_BITS: i64 = 100;
/// A cluster of zeros resolves at about a bit for each sweep.
const MOST_SWEEPS: usize = 5000;

#[derive(Clone, Debug)]
pub(super) struct Zero {
    pub(super) disc: Disc,
    pub(super) multiplicity: usize,
    /// Whether the zero is known to be real. For a real polynomial, every real zero is.
    pub(super) is_real: bool,
}

impl Zero {
    /// The zeros as exact values to compare with.
    pub(super) fn to_reals(zeros: &[Self]) -> Parts<Table<Real>> {
        let entries = zeros.iter().map(|zero| zero.disc.clone()).collect();
        let mut parts = Disc::to_reals(&Table { shape: vec![zeros.len()], entries });
        let imaginary = parts.im.iter_mut().flat_map(|part| &mut part.entries);
        for (part, _) in imaginary.zip(zeros).filter(|(_, zero)| zero.is_real) {
            *part = Rational::ZERO.into();
        }
        parts.im.take_if(|_| zeros.iter().all(|zero| zero.is_real));
        parts
    }
}

/// Each zero as often as it occurs. The coefficients are lowest first, and the last is not 0.
pub(super) fn zeros(coefficients: &[Complex]) -> Result<Vec<Zero>> {
    let origins = coefficients.iter().take_while(|term| term.is_zero()).count();
    let disc = Disc::point(Complex::default());
    let mut zeros = vec![Zero { disc, multiplicity: origins, is_real: true }; origins];
    // Layer k has each zero of multiplicity k or more, once.
    let mut layers = Vec::new();
    let mut rest = coefficients[origins..].to_vec();
    while rest.len() > 1 {
        let repeated = repeated_part(&rest)?;
        let [layer, _] = divide(&rest, &repeated)?;
        layers.push(layer);
        rest = repeated;
    }
    layers.push(rest);
    for (pair, multiplicity) in layers.windows(2).zip(1..) {
        let [factor, _] = divide(&pair[0], &pair[1])?;
        let has_real_terms = factor.iter().all(|term| term.im.is_zero());
        for mut disc in simple_zeros(&factor)? {
            // The conjugate of such a zero is nearer to its disc than any other zero can be.
            let is_real = has_real_terms && disc.centre.im.abs() <= disc.radius;
            if is_real {
                disc.centre.im = Rational::ZERO;
            }
            zeros.extend(vec![Zero { disc, multiplicity, is_real }; multiplicity]);
        }
    }
    Ok(zeros)
}

pub(super) fn multiply(p: &[Complex], q: &[Complex]) -> Result<Vec<Complex>> {
    let mut product = vec![Complex::default(); p.len() + q.len() - 1];
    for (shift, factor) in p.iter().enumerate() {
        control::poll()?;
        for (sum, term) in product[shift..].iter_mut().zip(q) {
            *sum = &*sum + &(factor * term);
        }
    }
    Ok(product)
}

/// The quotient and the remainder.
fn divide(dividend: &[Complex], divisor: &[Complex]) -> Result<[Vec<Complex>; 2]> {
    let degree = divisor.len() - 1;
    let reciprocal = divisor[degree].reciprocal();
    let mut remainder = dividend.to_vec();
    let mut quotient = vec![Complex::default(); dividend.len().saturating_sub(degree)];
    for shift in (0..quotient.len()).rev() {
        control::poll()?;
        quotient[shift] = &remainder[shift + degree] * &reciprocal;
        for (rest, term) in remainder[shift..].iter_mut().zip(divisor) {
            *rest = &*rest - &(&quotient[shift] * term);
        }
    }
    while remainder.pop_if(|last| last.is_zero()).is_some() {}
    Ok([quotient, remainder])
}

/// By Euclid's algorithm, which is slow unless `q` has a low degree or divides `p`.
fn common_divisor(mut p: Vec<Complex>, mut q: Vec<Complex>) -> Result<Vec<Complex>> {
    while let Some(lead) = q.last() {
        let [monic, _] = divide(&q, std::slice::from_ref(lead))?;
        [_, q] = divide(&p, &monic)?;
        p = monic;
    }
    Ok(p)
}

/// The greatest common divisor of p and p′. It divides that of the real polynomial pp̄ and its
/// derivative, which residues find quickly.
fn repeated_part(p: &[Complex]) -> Result<Vec<Complex>> {
    let conjugate = p.iter().map(|term| term.conjugate()).collect_vec();
    let real = if conjugate == p { conjugate } else { multiply(p, &conjugate)? };
    let real = real.into_iter().map(|term| term.re).collect_vec();
    let real = Univariate::new(integer::clear_denominators(&real)?.0);
    let multiple = Work::unlimited(|work| real.gcd(&real.derivative(), work))?;
    let multiple = multiple.coefficients().iter().cloned().map(Rational::integer);
    let derivative = p.iter().enumerate().skip(1).map(|(power, term)| term.scale(&power.into()));
    let shared = common_divisor(p.to_vec(), multiple.map(Complex::real).collect())?;
    common_divisor(derivative.collect(), shared)
}

/// The corners (k, about log₂|aₖ|) of the least concave function above the coefficients' sizes.
/// Each edge stands for as many zeros as it is long, of a size that its slope gives.
pub(super) fn newton_polygon(coefficients: &[Complex]) -> Vec<[i64; 2]> {
    let mut corners: Vec<[i64; 2]> = Vec::new();
    for (term, power) in coefficients.iter().zip(0..).filter(|(term, _)| !term.is_zero()) {
        let height = term.larger_part().binary_exponent();
        while let [.., [x0, y0], [x1, y1]] = corners[..]
            && (y1 - y0) * (power - x0) <= (height - y0) * (x1 - x0)
        {
            corners.pop();
        }
        corners.push([power, height]);
    }
    corners
}

/// To a multiple of 2^`exponent`.
fn rounded(value: &Complex, exponent: i64) -> Complex {
    let unit = Rational::power_of_two(exponent);
    value.map(|part| (part / &unit + Rational::new(1, 2)).floor() * &unit)
}

/// What Newton's method says at a point.
#[derive(Clone, Copy)]
enum Newton {
    AtZero,
    /// p/p′, whose modulus is below 2^(exponent + 2).
    Step(Wide),
    Flat,
}

fn newton(coefficients: &[Complex<Integer>], point: &Complex) -> Newton {
    let (numerator, places) = over_power_of_two(point);
    let mut value = Complex::default();
    let mut slope = Complex::default();
    for (term, done) in coefficients.iter().rev().zip(0..) {
        slope = &(&slope * &numerator) + &value;
        value = &(&value * &numerator) + &term.map(|part| part << (places * done));
    }
    if value == Complex::default() {
        return Newton::AtZero;
    }
    if slope == Complex::default() {
        return Newton::Flat;
    }
    let step = Wide::of_integer(&value).over(Wide::of_integer(&slope));
    Newton::Step(Wide { exponent: step.exponent - places as i64, ..step })
}

/// Points on circles of about the zeros' sizes (Bini 1996).
fn starting_points(coefficients: &[Complex]) -> Vec<Complex> {
    let mut points = Vec::new();
    for ([x0, y0], [x1, y1]) in newton_polygon(coefficients).into_iter().tuple_windows() {
        let size = (y0 - y1) as f64 / (x1 - x0) as f64;
        for at in 0..x1 - x0 {
            // The offset keeps the points off the axes, and apart from those of other circles.
            let angle = std::f64::consts::TAU * at as f64 / (x1 - x0) as f64 + 0.7 + x0 as f64;
            let mantissa = Complex { re: angle.cos(), im: angle.sin() }.scale(size.fract().exp2());
            points.push(Wide { mantissa, exponent: size as i64 }.to_dyadic());
        }
    }
    points
}

/// For a square-free polynomial that is not 0 at 0. The discs are four times their radii apart.
fn simple_zeros(polynomial: &[Complex]) -> Result<Vec<Disc>> {
    if let [constant, lead] = polynomial {
        return Ok(vec![Disc::point((constant * &lead.reciprocal()).scale(&-Rational::ONE))]);
    }
    let parts = polynomial.iter().flat_map(|term| [term.re.clone(), term.im.clone()]).collect_vec();
    let integers = integer::clear_denominators(&parts)?.0.into_iter().tuples();
    let integers = integers.map(|(re, im)| Complex { re, im }).collect_vec();
    let mut points = starting_points(polynomial);
    let degree = Rational::from(points.len());
    let mut radii = vec![None; points.len()];
    let mut bits = DISC_BITS;
    for _ in 0..MOST_SWEEPS {
        for at in radii.iter().positions(Option::is_none).collect_vec() {
            control::poll()?;
            match newton(&integers, &points[at]) {
                Newton::AtZero => radii[at] = Some(Rational::ZERO),
                Newton::Flat => points[at] = &points[at] + &Complex::real(Rational::ONE),
                Newton::Step(step) => {
                    let radius = &degree * Rational::power_of_two(step.exponent + 2);
                    if radius <= points[at].larger_part() * Rational::power_of_two(-bits) {
                        radii[at] = Some(radius);
                    } else {
                        points[at] = moved(&points, at, step);
                    }
                }
            }
        }
        let discs = points
            .iter()
            .zip(&radii)
            .map(|(centre, radius)| Some(Disc { centre: centre.clone(), radius: radius.clone()? }));
        let Some(discs) = discs.collect::<Option<Vec<_>>>() else { continue };
        let is_near = |pair: &[usize; 2]| {
            let [a, b] = pair.map(|at| &discs[at]);
            (&a.centre - &b.centre).larger_part() <= Rational::from(4) * (&a.radius + &b.radius)
        };
        let crowded = (0..discs.len()).array_combinations().filter(is_near).collect_vec();
        if crowded.is_empty() {
            return Ok(discs.into_iter().map(|disc| sharpened(&integers, disc)).collect());
        }
        bits += DISC_BITS;
        crowded.into_iter().flatten().for_each(|at| radii[at] = None);
    }
    Err(Error::Undecided("the exact roots are too close to tell apart".into()))
}

/// Aberth's step: Newton's, with the other points repelling this one.
fn moved(points: &[Complex], at: usize, newton: Wide) -> Complex {
    let gaps = points.iter().map(|other| &points[at] - other).filter(|gap| !gap.is_zero());
    let pulls = gaps.map(|gap| newton.over(Wide::of_dyadic(&gap)).to_float());
    let divisor = pulls.fold(Complex::real(1.0), |divisor, pull| divisor - pull);
    let step = Wide { mantissa: newton.mantissa * divisor.reciprocal(), ..newton }.to_dyadic();
    if step.is_zero() {
        return points[at].clone();
    }
    rounded(&(&points[at] - &step), step.larger_part().binary_exponent() - 52)
}

/// A zero that a float can hold becomes a point, so that it can be compared without tolerance.
fn sharpened(coefficients: &[Complex<Integer>], disc: Disc) -> Disc {
    let short = rounded(&disc.centre, disc.centre.larger_part().binary_exponent() - 64);
    let is_inside = (&short - &disc.centre).larger_part() <= disc.radius;
    if is_inside && matches!(newton(coefficients, &short), Newton::AtZero) {
        return Disc::point(short);
    }
    disc
}
