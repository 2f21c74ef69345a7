//! These call the method itself, since the prover refutes most false claims before it gets here.

use fastrand::Rng;
use itertools::Itertools;

use super::super::problem::{Fact, Sign};
use super::{Thoroughness, refute};
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

/// Whether `goal` ≥ 0 is proved where the assumptions are not negative.
fn is_proved(assumptions: &[Polynomial], goal: &Polynomial) -> bool {
    let conditions = assumptions.iter().map(|it| (it.clone(), Sign::NonNegative));
    let conditions = conditions.chain([(-goal, Sign::Positive)]).enumerate();
    let facts = conditions.map(|(id, (polynomial, sign))| Fact { id, polynomial, sign });
    let facts = facts.collect_vec();
    refute(&facts, facts.len(), Thoroughness::Full, &Work::new(600_000)).is_some()
}

/// A polynomial in two variables that vanishes at a point.
fn vanishing(degree: u32, point: &[Rational], rng: &mut Rng) -> Polynomial {
    let powers = (0..=degree).cartesian_product(0..=degree).filter(|(i, j)| i + j <= degree);
    let term = |(i, j)| (Monomial::power(0, i).with_exponent(1, j), rng.i64(-5..=5).into());
    let polynomial: Polynomial = powers.map(term).collect();
    &polynomial - Polynomial::from(polynomial.at(point, &Work::new(1000)).unwrap())
}

#[test]
fn a_planted_zero_is_factored_out_and_nothing_below_it_is_proved() {
    let (rng, work) = (&mut Rng::with_seed(14), &Work::new(1_000_000));
    for _ in 0..3 {
        let point = [(); 2].map(|()| Rational::new(rng.i64(-4..=4), rng.i64(1..=3)));
        let mut square = |degree| vanishing(degree, &point, rng).pow(2, work).unwrap();
        let [first, second, third, last] = [2, 2, 2, 1].map(&mut square);
        let assumption = vanishing(2, &point, rng) + Polynomial::one();
        let goal = first + second + third + last.times(&assumption, work).unwrap();
        let assumptions = [assumption];
        assert!(is_proved(&assumptions, &goal), "{goal:?}");
        // The smaller gap is past what either precision can see.
        for exponent in [-20, -200] {
            let stronger = &goal - Polynomial::from(Rational::power_of_two(exponent));
            assert!(!is_proved(&assumptions, &stronger), "{stronger:?}");
        }
    }
}
