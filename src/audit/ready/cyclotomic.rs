//! The parts of a Fourier transform that are rational, such as its zeros, which no enclosure proves.
//!
//! Entry k of the transform is a polynomial's value at a root of unity ζ of order d = n / gcd(n, k).
//! Multiplying by 1 − t^(d/p) for each prime p of d clears the polynomial's values at the other dth
//! roots of unity. So the value at ζ is a rational c exactly if the product is c times that of 1.

use std::collections::HashMap;

use itertools::Itertools;
use num_integer::gcd;

use super::complex::Complex;
use crate::Rational;

/// Each entry of the transform of x, with the parts that are found to be rational.
pub(super) fn rational_parts(x: &[Complex]) -> Vec<Complex<Option<Rational>>> {
    let of_re = of_real(&x.iter().map(|entry| &entry.re).collect_vec());
    let of_im = of_real(&x.iter().map(|entry| &entry.im).collect_vec());
    let combined = |(a, b): (Complex<Option<Rational>>, Complex<Option<Rational>>)| Complex {
        re: a.re.zip(b.im).map(|(a, b)| a - b),
        im: a.im.zip(b.re).map(|(a, b)| a + b),
    };
    of_re.into_iter().zip(of_im).map(combined).collect()
}

fn of_real(x: &[&Rational]) -> Vec<Complex<Option<Rational>>> {
    let mut by_order = HashMap::new();
    let entry = |index: usize| {
        let common = gcd(x.len(), index);
        let order = x.len() / common;
        let Complex { re, im } = by_order.entry(order).or_insert_with(|| at_first_root(x, order));
        // The other roots of this order give the same rationals, but may turn i into −i.
        let sign = Rational::from(if index / common % 4 == 3 { -1 } else { 1 });
        Complex { re: re.clone(), im: im.as_ref().map(|im| im * sign) }
    };
    (0..x.len()).map(entry).collect()
}

/// The value at ζ = exp(−2πi/`order`). The even terms give its real part. The odd terms give i
/// times its imaginary part, and where 4 divides the order, ζ^(order/4) = −i takes that factor off.
fn at_first_root(x: &[&Rational], order: usize) -> Complex<Option<Rational>> {
    let fold = |start: usize| x[start..].iter().copied().step_by(order).sum::<Rational>();
    let folded = (0..order).map(fold).collect_vec();
    let half = Rational::new(1, 2);
    let even = (0..order).map(|at| (&folded[at] + &folded[(order - at) % order]) * &half);
    let even = even.collect_vec();
    let mut odd = folded.iter().zip(&even).map(|(term, even)| term - even).collect_vec();
    if order.is_multiple_of(4) {
        odd.rotate_right(order / 4);
    }
    Complex { re: rational_value(even), im: rational_value(odd) }
}

/// The value at a root of unity whose order is the number of terms, if it is rational.
fn rational_value(terms: Vec<Rational>) -> Option<Rational> {
    let one = (0..terms.len()).map(|at| Rational::from(usize::from(at == 0))).collect();
    let [terms, one] = [terms, one].map(without_other_roots);
    let value = terms[0].clone();
    terms.iter().zip(one).all(|(term, unit)| *term == unit * &value).then_some(value)
}

fn without_other_roots(mut terms: Vec<Rational>) -> Vec<Rational> {
    let order = terms.len();
    let is_prime = |number: &usize| (2..=number.isqrt()).all(|other| !number.is_multiple_of(other));
    for prime in (2..=order).filter(|&divisor| order.is_multiple_of(divisor)).filter(is_prime) {
        let difference = |at: usize| &terms[at] - &terms[(at + order - order / prime) % order];
        terms = (0..order).map(difference).collect();
    }
    terms
}
