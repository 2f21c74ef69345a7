//! The isolator, on polynomials that are built from their roots.

use std::sync::Arc;

use itertools::Itertools;

use super::residues::moduli;
use super::{Univariate, Work, isolate, isolate_all_real};
use crate::Rational;

fn product(factors: &[Vec<Rational>]) -> Univariate {
    let times = |a: Vec<Rational>, b: &Vec<Rational>| {
        let mut product = vec![Rational::ZERO; a.len() + b.len() - 1];
        for ((i, a), (j, b)) in a.iter().enumerate().cartesian_product(b.iter().enumerate()) {
            product[i + j] += a * b;
        }
        product
    };
    Univariate::of_rationals(&factors.iter().fold(vec![Rational::ONE], times))
}

fn linear(root: &Rational) -> Vec<Rational> {
    vec![-root, Rational::ONE]
}

/// Small, huge, tiny and nearly equal numbers, among which repeats are common.
fn awkward_number(random: &mut fastrand::Rng) -> Rational {
    let mut small = || Rational::new(random.i64(-3..=3), random.i64(1..=3));
    let [first, second] = [small(), small()];
    let scale = [0, 0, 0, 200, -200][random.usize(..5)];
    let nudge =
        if random.u8(..4) == 0 { second * Rational::power_of_two(-70) } else { Rational::ZERO };
    (first + nudge) * Rational::power_of_two(scale)
}

#[test]
fn both_counters_find_each_root_once_and_name_its_polynomials() {
    let mut random = fastrand::Rng::with_seed(1829);
    let work = &Work::new(u64::MAX);
    for _ in 0..150 {
        let sets = [(); 2]
            .map(|()| (0..random.usize(..6)).map(|_| awkward_number(&mut random)).collect_vec());
        let no_real_root = vec![Rational::ONE; 3];
        let polynomials = sets.each_ref().map(|set| {
            product(&set.iter().map(linear).chain([no_real_root.clone()]).collect_vec())
        });
        let expected = sets.concat().into_iter().sorted().dedup().collect_vec();
        let roots = isolate(&polynomials, work).unwrap();
        for (mut root, value) in roots.into_iter().zip_eq(&expected) {
            assert!(root.low < *value && *value < root.high);
            assert_eq!(root.zeros, sets.iter().positions(|set| set.contains(value)).collect_vec());
            assert_eq!(root.refine(work), Some(Some(value.clone())));
        }

        let repeated = product(&sets.concat().iter().map(linear).collect_vec());
        let square_free = Arc::new(repeated.square_free(work).unwrap());
        let brackets = isolate_all_real(&square_free, work).unwrap();
        let found =
            brackets.into_iter().map(|mut bracket| bracket.rational_root(work).unwrap().unwrap());
        assert_eq!(found.collect_vec(), expected);
    }
}

#[test]
fn a_repeated_irrational_root_is_narrowed() {
    let square = [-2, 0, 9].map(Rational::from).to_vec();
    let work = &Work::new(u64::MAX);
    let mut roots = isolate(&[product(&[square.clone(), square])], work).unwrap();
    assert_eq!(roots.len(), 2);
    let root = &mut roots[1];
    assert_eq!(root.refine(work), Some(None));
    assert!(root.low.square() < Rational::new(2, 9) && Rational::new(2, 9) < root.high.square());
    assert!(&root.high - &root.low < Rational::power_of_two(-32));
}

#[test]
fn unlucky_primes_change_no_common_divisor() {
    let primes: Rational = moduli().take(3).map(|modulus| Rational::from(modulus.0)).product();
    // The first primes make the other factors agree, or take away a leading coefficient.
    for shared in [Rational::new(2, 3), Rational::ONE / &primes] {
        let [a, b] =
            [Rational::ZERO, primes.clone()].map(|own| product(&[linear(&shared), linear(&own)]));
        assert_eq!(a.gcd(&b, &Work::new(u64::MAX)), Some(product(&[linear(&shared)])));
    }
}
